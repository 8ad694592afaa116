//! A kernel with its arguments, and its launch.

use super::api::{call, counted, failed, info};
use super::program::Program;
use super::queue::Event;
use crate::Result;
use crate::device::{Arguments, Scalar};
use cl3::kernel::{CL_KERNEL_NUM_ARGS, CL_KERNEL_WORK_GROUP_SIZE, create_kernel};
use opencl3::types::{cl_command_queue, cl_device_id, cl_event, cl_mem};
use std::ffi::CStr;
use std::ptr::null;

counted!(Handle, clReleaseKernel);

pub struct Kernel {
    handle: Handle,
    /// The value that each scalar argument has now. Buffers are always set again,
    /// since a new buffer may have the handle of a released one.
    scalars: Vec<Option<Scalar>>,
}

impl Kernel {
    pub(super) fn new(program: &Program, name: &CStr) -> Result<Self> {
        let handle = Handle(create_kernel(program.get(), name).map_err(failed("clCreateKernel"))?);
        let arguments = info!(u32, clGetKernelInfo(handle.get(), CL_KERNEL_NUM_ARGS))?;
        Ok(Self { handle, scalars: vec![None; arguments as usize] })
    }

    pub(super) fn group_size_limit(&self, device: cl_device_id) -> Result<usize> {
        info!(usize, clGetKernelWorkGroupInfo(self.handle.get(), device, CL_KERNEL_WORK_GROUP_SIZE))
    }

    fn set<T>(&mut self, index: usize, value: &T) -> Result<()> {
        call!(clSetKernelArg(self.handle.get(), index as u32, size_of::<T>(), std::ptr::from_ref(value).cast()))
    }

    /// Sets every argument of a kernel that takes buffers and then numbers.
    ///
    /// # Safety
    /// As for [`Arguments::set_buffer`].
    pub unsafe fn set_all(&mut self, buffers: &[cl_mem], numbers: &[u64]) -> Result<()> {
        (0..).zip(buffers).try_for_each(|(index, &buffer)| unsafe { self.set_buffer(index, buffer) })?;
        (buffers.len()..).zip(numbers).try_for_each(|(index, &number)| self.set_scalar(index, Scalar::Bits64(number)))
    }

    /// Queues `groups` work-groups of `threads` work-items.
    ///
    /// # Safety
    /// The queue and the events must be live, and the kernel must stay inside the buffers that have been set.
    pub unsafe fn launch(
        &self,
        queue: cl_command_queue,
        (groups, threads): (u64, u32),
        wait: &[cl_event],
        want_event: bool,
    ) -> Result<Option<Event>> {
        let (global, local) = (groups as usize * threads as usize, threads as usize);
        let (count, list) = (wait.len() as u32, if wait.is_empty() { null() } else { wait.as_ptr() });
        Event::of(want_event, |event| {
            call!(clEnqueueNDRangeKernel(queue, self.handle.get(), 1, null(), &global, &local, count, list, event))
        })
    }
}

impl Arguments for Kernel {
    unsafe fn set_buffer(&mut self, index: usize, buffer: cl_mem) -> Result<()> {
        self.set(index, &buffer)
    }

    #[inline(always)]
    fn set_scalar(&mut self, index: usize, value: Scalar) -> Result<()> {
        if self.scalars.get(index) != Some(&Some(value)) {
            match value {
                Scalar::Bits32(bits) => self.set(index, &bits),
                Scalar::Bits128(bits) => self.set(index, &bits),
                Scalar::Bits64(bits) => self.set(index, &bits),
            }?;
            self.scalars[index] = Some(value);
        }
        Ok(())
    }
}
