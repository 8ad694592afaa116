//! The functions of NVIDIA's driver, loaded at run time so that building needs no toolkit.

use crate::{Error, Result};
use std::ffi::{c_char, c_int, c_void};
use std::sync::LazyLock;

pub type Handle = *mut c_void;

/// Declares a table of C functions that return zero for success. Each becomes a method that returns a `Result`.
macro_rules! functions {
    ($table:ident { $($name:ident($($argument:ident: $type:ty),*);)* }) => {
        #[allow(non_snake_case)]
        pub struct $table {
            $($name: unsafe extern "system" fn($($type),*) -> std::ffi::c_int,)*
            _library: libloading::Library,
        }

        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl $table {
            fn open(file: &std::ffi::OsStr) -> std::result::Result<Self, libloading::Error> {
                // SAFETY: the types are those of NVIDIA's documentation, and the table keeps the library loaded.
                unsafe {
                    let library = libloading::Library::new(file)?;
                    Ok(Self { $($name: *library.get(stringify!($name))?,)* _library: library })
                }
            }

            $(pub unsafe fn $name(&self, $($argument: $type),*) -> $crate::Result<()> {
                match unsafe { (self.$name)($($argument),*) } {
                    0 => Ok(()),
                    status => Err($crate::Error::Cuda { call: stringify!($name), status }),
                }
            })*
        }
    };
}
pub(super) use functions;

functions!(Driver {
    cuInit(flags: u32);
    cuDriverGetVersion(version: &mut c_int);
    cuDeviceGetName(name: *mut c_char, capacity: c_int, device: c_int);
    cuDeviceGetAttribute(value: &mut c_int, attribute: c_int, device: c_int);
    cuDeviceTotalMem_v2(bytes: &mut usize, device: c_int);
    cuDevicePrimaryCtxRetain(context: &mut Handle, device: c_int);
    cuCtxGetCurrent(context: &mut Handle);
    cuCtxSetCurrent(context: Handle);
    cuCtxPushCurrent_v2(context: Handle);
    cuCtxPopCurrent_v2(context: &mut Handle);
    cuCtxGetDevice(device: &mut c_int);
    cuCtxGetId(context: Handle, id: &mut u64);
    cuThreadExchangeStreamCaptureMode(mode: &mut c_int);
    cuPointerGetAttribute(value: &mut u64, attribute: c_int, pointer: u64);
    cuMemAlloc_v2(pointer: &mut u64, bytes: usize);
    cuMemFree_v2(pointer: u64);
    cuMemAllocAsync(pointer: &mut u64, bytes: usize, stream: Handle);
    cuMemFreeAsync(pointer: u64, stream: Handle);
    cuMemcpyHtoDAsync_v2(to: u64, from: *const u8, bytes: usize, stream: Handle);
    cuMemsetD32Async(to: u64, value: u32, words: usize, stream: Handle);
    cuStreamCreate(stream: &mut Handle, flags: u32);
    cuStreamDestroy_v2(stream: Handle);
    cuStreamSynchronize(stream: Handle);
    cuStreamIsCapturing(stream: Handle, status: &mut c_int);
    cuStreamGetId(stream: Handle, id: &mut u64);
    cuModuleLoadData(module: &mut Handle, image: *const u8);
    cuModuleUnload(module: Handle);
    cuModuleGetFunction(function: &mut Handle, module: Handle, name: *const c_char);
    cuFuncGetAttribute(value: &mut c_int, attribute: c_int, function: Handle);
    cuFuncSetAttribute(function: Handle, attribute: c_int, value: c_int);
    cuLaunchKernel(
        function: Handle, groups: u32, groups_y: u32, groups_z: u32, threads: u32, threads_y: u32, threads_z: u32,
        shared_bytes: u32, stream: Handle, arguments: *const *const u64, extra: Handle
    );
});

pub fn driver() -> Result<&'static Driver> {
    static DRIVER: LazyLock<Result<Driver>> = LazyLock::new(|| {
        let file = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };
        Driver::open(file.as_ref())
            .map_err(|_| Error::NoCuda(format!("{file} is missing, or older than CUDA 12: install NVIDIA's driver")))
    });
    DRIVER.as_ref().map_err(Clone::clone)
}

/// The value that a call writes through its pointer.
pub fn output<T: Default>(call: impl FnOnce(&mut T) -> Result<()>) -> Result<T> {
    let mut value = T::default();
    call(&mut value).map(|()| value)
}
