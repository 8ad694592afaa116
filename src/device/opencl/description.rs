//! What a driver reports of its device.

use super::api::failed;
use crate::device::nvidia::Capability;
use crate::{Limits, Result};
use opencl3::device::{CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, Device};
use opencl3::platform::Platform;
use opencl3::types::cl_device_id;

pub struct Description {
    pub name: String,
    /// Names the device and its compiler. A binary is good only where this is the same.
    pub identity: String,
    /// Set only under NVIDIA's own driver.
    pub nvidia: Option<Capability>,
    pub is_pocl: bool,
    /// Oclgrind corrupts its memory when two threads build at once, and its check of uninitialised values
    /// crashes when a thread other than the context's first fills a buffer.
    pub builds_in_parallel: bool,
    pub host_alignment: Option<usize>,
    pub reaches_host: bool,
    pub limits: Limits,
}

impl Description {
    pub fn of(device: cl_device_id) -> Result<Self> {
        Self::query(Device::new(device)).map_err(|error| failed("clGetDeviceInfo")(error.0))
    }

    fn query(device: Device) -> opencl3::Result<Self> {
        let platform = Platform::new(device.platform()?);
        let (name, platform_name) = (device.name()?, platform.name()?);
        let versions = [platform.version()?, device.version()?, device.driver_version()?];
        let identity = format!("{name}\n{platform_name}\n{}", versions.join("\n"));
        let capability = || {
            let (major, minor) = (device.compute_capability_major_nv(), device.compute_capability_minor_nv());
            Some(Capability(major.ok()?, minor.ok()?))
        };
        let nvidia = platform_name.contains("NVIDIA").then(capability).flatten();
        let is_cpu = device.dev_type()? & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU) == CL_DEVICE_TYPE_CPU;
        let longest_row = device.max_work_item_sizes()?.first().copied().unwrap_or(1);
        let extensions = device.extensions()?;
        let has = |wanted| extensions.split_whitespace().any(|extension| extension == wanted);
        let mut limits = Limits {
            group_size: device.max_work_group_size()?.min(longest_row).try_into().unwrap_or(u32::MAX),
            local_bytes: device.local_mem_size()?,
            compute_units: device.max_compute_units()?.max(1),
            cache_bytes: device.global_mem_cache_size()?,
            buffer_bytes: device.max_mem_alloc_size()?,
            // Wine's OpenCL leaves the extension out of its list.
            double: has("cl_khr_fp64")
                || (device.double_fp_config()? != 0 && device.native_vector_width_double()? != 0),
            groups_can_wait: false,
            cluster_size: 1,
            vector_bytes: if is_cpu { 4 * device.native_vector_width_float()?.max(1) } else { 0 },
        };
        if let Some(capability) = nvidia {
            limits.cache_bytes = capability.cache_bytes(limits.compute_units);
            limits.groups_can_wait = capability.groups_can_wait();
            // The driver reports a quarter of the memory, and allocates all of it.
            limits.buffer_bytes = device.global_mem_size()?;
        }
        let is_pocl = platform_name == "Portable Computing Language";
        let reaches_host = cfg!(target_os = "linux") && nvidia.is_some() && has("cl_nv_create_buffer");
        // OpenCL 2 deprecates the question, so a driver may refuse it.
        let shares_memory = is_cpu || device.host_unified_memory().unwrap_or(false);
        let host_alignment = shares_memory.then_some((device.mem_base_addr_align()? as usize / 8).max(1));
        Ok(Self {
            name,
            identity,
            nvidia,
            is_pocl,
            host_alignment,
            reaches_host,
            builds_in_parallel: platform_name != "Oclgrind",
            limits,
        })
    }
}
