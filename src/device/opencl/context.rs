//! Contexts.

use super::api::{call, counted, failed};
use crate::Result;
use cl3::context::{CL_CONTEXT_DEVICES, create_context, get_context_info};
use opencl3::types::{cl_context, cl_device_id};
use std::ptr::{null, null_mut};

counted!(
    /// A context that stays alive for as long as this does.
    Context,
    clReleaseContext
);

impl Context {
    /// # Safety
    /// The context must be live.
    pub unsafe fn retain(handle: cl_context) -> Result<Self> {
        call!(clRetainContext(handle)).map(|()| Self(handle))
    }

    /// # Safety
    /// The device must be live.
    pub unsafe fn on(device: cl_device_id) -> Result<Self> {
        create_context(&[device], null(), None, null_mut()).map(Self).map_err(failed("clCreateContext"))
    }

    pub fn devices(&self) -> Result<Vec<cl_device_id>> {
        let devices = get_context_info(self.0, CL_CONTEXT_DEVICES).map_err(failed("clGetContextInfo"))?;
        Ok(devices.to_vec_intptr().into_iter().map(|device| device as cl_device_id).collect())
    }
}
