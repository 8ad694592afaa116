//! The OpenCL queue that a plan runs on, if it does not run on CUDA.

use crate::types::cl_command_queue;
use morphofft::Engine;
use morphofft::capi::Files;
use morphofft::capi::contexts::SharedContext;
use morphofft::capi::failure::Result;
use morphofft::capi::opencl::{Device, OwnedQueue, Queue};
use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::Arc;

pub struct Binding {
    pub queue: OwnedQueue,
    pub engine: Engine,
    device: Device,
    context: Arc<SharedContext>,
}

thread_local! {
    /// Without a destructor of its own, it also serves static destructors, which run after those of the thread.
    static FOR_LATER_PLANS: ManuallyDrop<RefCell<Option<Arc<Binding>>>> = const { ManuallyDrop::new(RefCell::new(None)) };
    static THREAD_END: ThreadEnd = const { ThreadEnd };
}

struct ThreadEnd;

impl Drop for ThreadEnd {
    fn drop(&mut self) {
        FOR_LATER_PLANS.with(|binding| binding.take());
    }
}

impl Binding {
    /// A null queue stands for CUDA.
    ///
    /// # Safety
    /// Any other must be live.
    pub unsafe fn to(queue: cl_command_queue) -> Result<Option<Arc<Self>>> {
        if queue.is_null() {
            return Ok(None);
        }
        let Queue { opencl, device } = unsafe { Queue::new(queue) }?;
        let context = unsafe { SharedContext::of(opencl.context()?) }?;
        let engine = unsafe { context.engine(device, &Files::default()) }?;
        Ok(Some(Arc::new(Self { queue: opencl.retain()?, engine, device, context })))
    }

    /// Whether the same kernels and buffers serve both.
    pub fn shares_engine(&self, other: &Self) -> bool {
        self.device == other.device && Arc::ptr_eq(&self.context, &other.context)
    }

    pub fn for_later_plans() -> Option<Arc<Self>> {
        FOR_LATER_PLANS.with(|binding| binding.borrow().clone())
    }

    pub fn set_for_later_plans(binding: Option<Arc<Self>>) {
        let _ = THREAD_END.try_with(|_| ());
        FOR_LATER_PLANS.with(|known| known.replace(binding));
    }
}
