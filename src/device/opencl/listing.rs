//! The devices of this machine, and the choice among them.

use super::api::failed;
use crate::{Error, Result};
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, Device};
use opencl3::platform::{Platform, get_platforms};
use parking_lot::Mutex;

/// Kinds of device, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceKind {
    Gpu,
    Accelerator,
    Cpu,
}

/// A device with its names.
#[derive(Clone)]
pub struct Listed {
    /// For making a context of your own.
    pub device: Device,
    pub kind: DeviceKind,
    pub name: String,
    pub platform: String,
    pub driver: String,
}

impl std::fmt::Display for Listed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} ({}, driver {})", self.name, self.platform, self.driver)
    }
}

impl Listed {
    fn new(platform: &Platform, device: Device) -> opencl3::Result<Self> {
        let kind = match device.dev_type()? {
            bits if bits & CL_DEVICE_TYPE_GPU != 0 => DeviceKind::Gpu,
            bits if bits & CL_DEVICE_TYPE_CPU != 0 => DeviceKind::Cpu,
            _ => DeviceKind::Accelerator,
        };
        Ok(Self { device, kind, name: device.name()?, platform: platform.name()?, driver: device.driver_version()? })
    }
}

/// Every device of every platform, best kind first. Never empty.
pub fn list_devices() -> Result<Vec<Listed>> {
    const ADVICE: &str = "no OpenCL device found: install your GPU's OpenCL driver, or PoCL to use the CPU";
    // PoCL has no devices for one thread while it sets them up for another.
    static LISTING: Mutex<()> = Mutex::new(());
    let _turn = LISTING.lock();
    let mut listed = Vec::new();
    for platform in get_platforms().unwrap_or_default() {
        // A driver installed without its hardware reports an error here.
        for id in platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default() {
            listed.push(Listed::new(&platform, Device::new(id)).map_err(|error| failed("clGetDeviceInfo")(error.0))?);
        }
    }
    listed.sort_by_key(|entry| entry.kind);
    if listed.is_empty() { Err(Error::NoDevice(ADVICE.into())) } else { Ok(listed) }
}

/// The device with this place in [`list_devices`], or the first with this in its own or its platform's name.
pub fn find_device(wanted: &str) -> Result<Listed> {
    let mut devices = list_devices()?.into_iter();
    let found = match wanted.parse() {
        Ok(number) => devices.nth(number),
        Err(_) => devices.find(|entry| entry.to_string().to_lowercase().contains(&wanted.to_lowercase())),
    };
    found.ok_or_else(|| Error::NoDevice(format!("no device matches `{wanted}`: `morphofft devices` lists them")))
}

/// The device that `MORPHOFFT_DEVICE` names, or else the first one listed.
pub fn best_device() -> Result<Listed> {
    find_device(&std::env::var_os("MORPHOFFT_DEVICE").unwrap_or_default().to_string_lossy())
}
