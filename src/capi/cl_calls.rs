//! What the interfaces that follow OpenCL's conventions share: its statuses, queues and wait lists.

use super::failure::{Result, refuse};
use super::opencl::Queue;
use super::pointers::array;
use crate::Error;
use opencl3::error_codes::*;
use opencl3::types::{cl_command_queue, cl_context, cl_event, cl_int};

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
        return refuse(CL_INVALID_COMMAND_QUEUE, "the queue is null");
    }
    Ok(unsafe { Queue::new(handle) }?)
}

pub fn require_context(queue: Queue, context: cl_context) -> Result<()> {
    match queue.opencl.context()? == context {
        true => Ok(()),
        false => refuse(CL_INVALID_CONTEXT, "the queue belongs to another context than the plan"),
    }
}

pub unsafe fn wait_list<'a>(first: *const cl_event, count: i64) -> Result<&'a [cl_event]> {
    let events = unsafe { array(first, count.max(0) as usize) };
    match events.len() as i64 == count && !events.iter().any(|event| event.is_null()) {
        true => Ok(events),
        false => refuse(CL_INVALID_EVENT_WAIT_LIST, format!("the wait list does not hold {count} events")),
    }
}
