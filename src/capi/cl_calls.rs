//! What the interfaces that follow OpenCL's conventions share: its statuses, queues and wait lists.

use super::opencl::Queue;
use crate::{Error, Result};
use opencl3::error_codes::*;
use opencl3::types::{cl_command_queue, cl_event, cl_int};

pub fn status_of(error: &Error) -> cl_int {
    match error {
        Error::InvalidProblem(_) => CL_INVALID_VALUE,
        Error::TooLarge(_) => CL_INVALID_BUFFER_SIZE,
        Error::NoHostMemory(_) => CL_OUT_OF_HOST_MEMORY,
        Error::NoDouble => CL_INVALID_DEVICE,
        Error::InvalidBuffer(_) => CL_INVALID_MEM_OBJECT,
        Error::NoPlan(_) => CL_OUT_OF_RESOURCES,
        Error::Compile(_) => CL_BUILD_PROGRAM_FAILURE,
        Error::NoOpenCl | Error::NoDevice(_) | Error::NoCuda(_) | Error::NoNvrtc(_) | Error::Cuda { .. } => {
            CL_DEVICE_NOT_FOUND
        }
        Error::Driver { status, .. } => *status,
    }
}

pub unsafe fn borrow_queue(handle: cl_command_queue) -> Result<Queue> {
    if handle.is_null() {
        return Err(Error::Driver { call: "checking that the queue is not null", status: CL_INVALID_COMMAND_QUEUE });
    }
    unsafe { Queue::new(handle) }
}

pub unsafe fn wait_list<'a>(first: *const cl_event, count: i64) -> Result<&'a [cl_event]> {
    let events = match usize::try_from(count) {
        Ok(0) => Some(&[][..]),
        Ok(count) if !first.is_null() => Some(unsafe { std::slice::from_raw_parts(first, count) }),
        _ => None,
    };
    let missing =
        Error::Driver { call: "checking that no event to wait for is missing", status: CL_INVALID_EVENT_WAIT_LIST };
    events.filter(|events| !events.iter().any(|event| event.is_null())).ok_or(missing)
}
