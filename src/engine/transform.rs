//! A baked problem, and the choice of how each call runs it.

use super::baker::{Baker, Request};
use super::buffers::{Aliasing, Demands};
use super::call::Call;
use super::compiled::Compiled;
use super::workspace::Workspaces;
use crate::device::{Event, Queue};
use crate::plan::{Plan, Route};
use crate::{Error, Result};
use opencl3::error_codes::{CL_INVALID_COMMAND_QUEUE, CL_INVALID_CONTEXT};
use opencl3::types::cl_event;
use parking_lot::Mutex;
use std::ptr::null_mut;
use std::sync::{Arc, OnceLock};

/// Another plan for the same problem, for buffers that the usual one cannot serve.
#[derive(Clone, Copy)]
enum Variant {
    InPlace,
    Isolated,
    WriteOnly,
}

/// A compiled plan. Any number of threads and queues of its device may run it at once.
pub struct Transform {
    usual: Arc<Compiled>,
    /// Each is baked by the first call that needs it.
    variants: [OnceLock<Arc<Compiled>>; 3],
    demands: Demands,
    workspaces: Mutex<Workspaces>,
    request: Request,
    baker: Arc<Baker>,
}

impl Transform {
    pub(super) fn new(baker: Arc<Baker>, request: Request) -> Result<Self> {
        let usual = baker.bake(&request)?;
        let demands = Demands::new(&request.problem, usual.plan.scratch_bytes());
        Ok(Self { usual, variants: Default::default(), demands, workspaces: Mutex::default(), request, baker })
    }

    pub fn plan(&self) -> &Plan {
        &self.usual.plan
    }

    /// Makes the checks of [`Self::enqueue`] and queues nothing.
    ///
    /// # Safety
    /// As for [`Self::enqueue`].
    pub unsafe fn check(&self, call: &Call) -> Result<()> {
        unsafe { self.prepare(call) }.map(drop)
    }

    /// Checks the buffers and queues the transform, without waiting or flushing.
    /// Returns the last kernel's event, which the caller owns, or null if none was wanted.
    ///
    /// # Safety
    /// Every handle in `call` that is not null must be live.
    pub unsafe fn enqueue(&self, call: &Call) -> Result<cl_event> {
        let (compiled, call) = unsafe { self.prepare(call) }?;
        let plan = &compiled.plan;
        let needs_workspace = plan.counter_bytes() > 0 || (plan.scratch_bytes() > 0 && call.scratch.is_null());
        // SAFETY: `prepare` has checked the queue and the buffers against this plan.
        let event = unsafe {
            let in_order = Queue::borrow(call.queue).is_in_order()?;
            match needs_workspace {
                true => self.workspaces.lock().launch(&self.baker.device, compiled, &call, in_order),
                false => compiled.launch(&call, null_mut(), in_order),
            }
        }?;
        Ok(event.map_or(null_mut(), Event::into_raw))
    }

    /// The plan that suits the call's buffers, and the call without any scratch that this plan cannot use.
    unsafe fn prepare<'a>(&self, call: &Call<'a>) -> Result<(&Compiled, Call<'a>)> {
        let context = self.baker.device.context();
        let refused = |status| Err(Error::Driver { call: "checking the queue", status });
        if call.queue.is_null() {
            return refused(CL_INVALID_COMMAND_QUEUE);
        }
        if unsafe { Queue::borrow(call.queue) }.context()? != context.get() {
            return refused(CL_INVALID_CONTEXT);
        }
        let found = unsafe { self.demands.check(context, call) }?;
        let compiled = match found.aliasing {
            Aliasing::SameBuffers => self.variant(Variant::InPlace)?,
            Aliasing::Overlapping => self.variant(Variant::Isolated)?,
            Aliasing::AsPlanned if !found.output_is_readable && self.plan().reads_output() => {
                self.variant(Variant::WriteOnly)?
            }
            Aliasing::AsPlanned => &self.usual,
        };
        let scratch =
            if found.scratch_bytes >= compiled.plan.scratch_bytes().max(1) { call.scratch } else { null_mut() };
        Ok((compiled, Call { scratch, ..*call }))
    }

    fn variant(&self, variant: Variant) -> Result<&Compiled> {
        let slot = &self.variants[variant as usize];
        if let Some(compiled) = slot.get() {
            return Ok(compiled);
        }
        let mut request = Request { recipe: None, ..self.request.clone() };
        match variant {
            Variant::InPlace => request.problem.in_place = true,
            Variant::Isolated => request.route = Route::Isolated,
            Variant::WriteOnly => request.route = Route::WriteOnly,
        }
        let compiled = match self.baker.bake(&request) {
            Err(Error::InvalidProblem(_) | Error::NoPlan(_)) if matches!(variant, Variant::InPlace) => {
                self.baker.bake(&Request { route: Route::Isolated, recipe: None, ..self.request.clone() })
            }
            outcome => outcome,
        }?;
        Ok(slot.get_or_init(|| compiled))
    }
}
