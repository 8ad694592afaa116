//! Device memory through NVIDIA's driver, on the GPU that OpenCL is using.
#![allow(unsafe_code)]

use super::{Shared, c_functions};
use crate::arena::Arena;
use crate::session::Listed;
use crate::verify::data::POISON;
use crate::workload::{Signals, Workload};
use anyhow::{Context, Result};
use morphofft::End;
use std::ffi::{CStr, c_char, c_int, c_void};

pub type DevicePointer = u64;
pub type Handle = *mut c_void;

c_functions!(Driver {
    init = cuInit(flags: u32);
    count = cuDeviceGetCount(count: *mut c_int);
    device = cuDeviceGet(device: *mut c_int, ordinal: c_int);
    name = cuDeviceGetName(name: *mut u8, capacity: c_int, device: c_int);
    attribute = cuDeviceGetAttribute(value: *mut c_int, attribute: c_int, device: c_int);
    retain_context = cuDevicePrimaryCtxRetain(context: *mut *mut c_void, device: c_int);
    set_context = cuCtxSetCurrent(context: *mut c_void);
    synchronize = cuCtxSynchronize();
    allocate = cuMemAlloc_v2(pointer: *mut DevicePointer, bytes: usize);
    upload = cuMemcpyHtoD_v2(to: DevicePointer, from: *const u8, bytes: usize);
    download = cuMemcpyDtoH_v2(to: *mut u8, from: DevicePointer, bytes: usize);
    copy = cuMemcpyDtoD_v2(to: DevicePointer, from: DevicePointer, bytes: usize);
    fill = cuMemsetD8_v2(to: DevicePointer, byte: u8, bytes: usize);
    free = cuMemFree_v2(pointer: DevicePointer);
    load_module = cuModuleLoadData(module: *mut Handle, image: *const c_char);
    unload_module = cuModuleUnload(module: Handle);
    function = cuModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char);
    launch = cuLaunchKernel(
        function: Handle, blocks_x: u32, blocks_y: u32, blocks_z: u32, threads_x: u32, threads_y: u32, threads_z: u32,
        shared_bytes: u32, stream: Handle, arguments: *const *const DevicePointer, extra: *mut Handle
    );
});

const PCI_BUS_ATTRIBUTE: c_int = 33;

/// Its context and memory last until the process ends.
pub struct CudaArena {
    pub driver: Driver,
    context: *mut c_void,
    pub input: DevicePointer,
    pub output: DevicePointer,
    signal: DevicePointer,
}

impl CudaArena {
    pub fn new(listed: &Listed, signals: &Signals) -> Result<Self> {
        let driver = Driver::load(Shared::open("libcuda.so.1".as_ref()).context("cuFFT needs NVIDIA's driver")?)?;
        let device = find_device(&driver, listed)?;
        let mut arena = Self { driver, context: std::ptr::null_mut(), input: 0, output: 0, signal: 0 };
        // SAFETY: every result has a place to go.
        unsafe {
            arena.driver.retain_context(&mut arena.context, device)?;
            arena.make_current()?;
            for pointer in [&mut arena.input, &mut arena.output, &mut arena.signal] {
                arena.driver.allocate(pointer, signals.buffer_bytes())?;
            }
        }
        Ok(arena)
    }

    /// OpenCL shares the driver, and does not promise to leave this thread's context alone.
    pub fn make_current(&self) -> Result<()> {
        // SAFETY: the context is retained.
        unsafe { self.driver.set_context(self.context) }
    }
}

/// The CUDA device with the OpenCL device's name, and among several the one on its bus.
fn find_device(driver: &Driver, listed: &Listed) -> Result<c_int> {
    let (mut count, mut namesakes) = (0, Vec::new());
    // SAFETY: every result has a place to go, and the name's capacity is passed.
    unsafe {
        driver.init(0)?;
        driver.count(&mut count)?;
        for ordinal in 0..count {
            let (mut device, mut bus, mut name) = (0, 0, [0; 256]);
            driver.device(&mut device, ordinal)?;
            driver.name(name.as_mut_ptr(), name.len() as c_int, device)?;
            driver.attribute(&mut bus, PCI_BUS_ATTRIBUTE, device)?;
            if CStr::from_bytes_until_nul(&name)?.to_string_lossy().trim() == listed.name.trim() {
                namesakes.push((device, bus as u32));
            }
        }
    }
    let found =
        namesakes.iter().find(|&&(_, bus)| namesakes.len() == 1 || listed.device.pci_bus_id_nv().ok() == Some(bus));
    Ok(found.with_context(|| format!("CUDA does not know {}: choose an NVIDIA GPU with --device", listed.name))?.0)
}

impl Arena for CudaArena {
    fn load(&self, signal: &[u8]) -> Result<()> {
        self.make_current()?;
        // SAFETY: the call reads only the slice, and has done so when it returns.
        unsafe { self.driver.upload(self.signal, signal.as_ptr(), signal.len()) }
    }

    fn reset(&self, workload: &Workload) -> Result<()> {
        self.make_current()?;
        // SAFETY: the driver checks device ranges against its allocations.
        unsafe {
            self.driver.copy(self.input, self.signal, workload.bytes(End::Input))?;
            self.driver.fill(self.output, POISON, workload.bytes(End::Output))
        }
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: it takes no arguments.
        unsafe { self.driver.synchronize() }
    }

    fn read_result(&self, workload: &Workload, bytes: &mut [u8]) -> Result<()> {
        let from = if workload.in_place() { self.input } else { self.output };
        let bytes = &mut bytes[..workload.bytes(End::Output)];
        self.make_current()?;
        // SAFETY: the call blocks, and writes only the slice.
        unsafe { self.driver.download(bytes.as_mut_ptr(), from, bytes.len()) }
    }
}
