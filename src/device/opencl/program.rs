//! Programs, built from source or from a binary for one device.

use super::Context;
use super::api::{counted, failed};
use crate::{Error, Result};
use cl3::program::{
    CL_PROGRAM_BINARIES, CL_PROGRAM_BUILD_LOG, CL_PROGRAM_DEVICES, build_program, create_program_with_binary,
    create_program_with_source, get_program_build_data, get_program_info,
};
use opencl3::error_codes::CL_BUILD_PROGRAM_FAILURE;
use opencl3::types::cl_device_id;
use std::ffi::CStr;
use std::ptr::null_mut;

counted!(
    /// A built program.
    Program,
    clReleaseProgram
);

impl Program {
    pub fn from_source(context: &Context, device: cl_device_id, source: &str, options: &CStr) -> Result<Self> {
        let program = create_program_with_source(context.get(), &[source]);
        Self(program.map_err(failed("clCreateProgramWithSource"))?).build(device, options)
    }

    /// # Safety
    /// The binary must be one that this driver made for this device: drivers do not check.
    pub unsafe fn from_binary(context: &Context, device: cl_device_id, binary: &[u8], options: &CStr) -> Result<Self> {
        let program = unsafe { create_program_with_binary(context.get(), &[device], &[binary]) };
        Self(program.map_err(failed("clCreateProgramWithBinary"))?).build(device, options)
    }

    fn build(self, device: cl_device_id, options: &CStr) -> Result<Self> {
        match build_program(self.0, &[device], options, None, null_mut()) {
            Ok(()) => Ok(self),
            Err(CL_BUILD_PROGRAM_FAILURE) => {
                let log = get_program_build_data(self.0, device, CL_PROGRAM_BUILD_LOG).unwrap_or_default();
                Err(Error::from_compiler_log(&log))
            }
            Err(status) => Err(failed("clBuildProgram")(status)),
        }
    }

    pub fn binary(&self, device: cl_device_id) -> Option<Vec<u8>> {
        let devices = get_program_info(self.0, CL_PROGRAM_DEVICES).ok()?.to_vec_intptr();
        let index = devices.iter().position(|&listed| listed == device as isize)?;
        let binaries = get_program_info(self.0, CL_PROGRAM_BINARIES).ok()?.to_vec_vec_uchar();
        binaries.into_iter().nth(index).filter(|binary| !binary.is_empty())
    }
}
