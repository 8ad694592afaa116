//! What the user can do next.

use crate::session::{DeviceKind, list_devices};
use morphofft::Error;

const LOADER: &str = "\
No OpenCL loader was found. On Windows it comes with the GPU's driver. On Debian or Ubuntu, run
    sudo apt install ocl-icd-libopencl1
If yours is in an unusual place, name its file in OPENCL_DYLIB_PATH.";

const GPU_DRIVERS: &str = "\
A GPU is listed once its OpenCL driver is installed and a file in /etc/OpenCL/vendors names it:
    NVIDIA  part of the GPU's driver; a container may need
            echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd
    AMD     ROCm's OpenCL runtime, or mesa-opencl-icd
    Intel   intel-opencl-icd";

const CPU_DRIVER: &str = "To run on the CPU, install PoCL: sudo apt install pocl-opencl-icd";

pub fn after(error: &anyhow::Error) -> Option<String> {
    Some(match error.chain().find_map(|cause| cause.downcast_ref())? {
        Error::NoOpenCl | Error::NoDevice(_) if cl3::load_library().is_err() => LOADER.into(),
        Error::NoDevice(_) if list_devices().is_err() => format!("{}\n{CPU_DRIVER}", gpu_drivers()),
        Error::NoDouble => "Use f32, or another device: `morphofft devices` says which have double precision.".into(),
        Error::TooLarge(_) => "Try a smaller batch: `morphofft devices` gives each device's memory.".into(),
        _ => return None,
    })
}

fn gpu_drivers() -> &'static str {
    if cfg!(target_os = "linux") { GPU_DRIVERS } else { "A GPU is listed once its maker's driver is installed." }
}

pub fn note_if_no_gpu() {
    if list_devices().is_ok_and(|devices| devices.iter().all(|listed| listed.kind == DeviceKind::Cpu)) {
        eprintln!("\nOpenCL has only the CPU here. Everything works on it, but far more slowly than on a GPU.");
        eprintln!("{}\n", gpu_drivers());
    }
}
