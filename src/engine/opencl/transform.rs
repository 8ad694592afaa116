//! A baked problem, and the choice of how each call runs it.

use super::approvals::Approvals;
use super::buffers::{Aliasing, Demands};
use super::call::{Call, Events};
use super::filter::Filter;
use super::workspace::Workspaces;
use crate::device::Backend;
use crate::device::opencl::{Device, Event, Queue};
use crate::engine::compiled::Compiled;
use crate::engine::variants::{Variant, Variants};
use crate::limits::Dialect;
use crate::{End, Error, Plan, Result};
use opencl3::types::{cl_event, cl_mem};
use parking_lot::Mutex;
use std::ptr::null_mut;

/// A larger transform outlasts its call, so the checks cost nothing.
const MOST_APPROVED_BYTES: u64 = 4 << 20;

/// A compiled plan. Any number of threads and queues of its device may run it at once.
pub struct Transform {
    variants: Variants<Device>,
    demands: Demands,
    /// Only for a small transform of one launch, which takes nothing but one buffer on each side.
    approvals: Option<Approvals>,
    workspaces: Mutex<Workspaces>,
}

impl Transform {
    pub(super) fn new(variants: Variants<Device>) -> Self {
        let (plan, problem) = (&variants.usual.plan, variants.usual.plan.problem());
        let is_simple = [&problem.input, &problem.output].iter().all(|side| side.layout.buffers() == 1)
            && problem.callbacks().next().is_none()
            && !problem.operation.needs_filter()
            && plan.launches().len() == 1
            && plan.work_bytes() == 0;
        // The gain is measured only on this driver, and the library must never be unloaded.
        let can_watch = cfg!(target_os = "linux") && variants.baker.device.dialect() == Dialect::NvidiaOpenCl;
        let approvals =
            (is_simple && can_watch && problem.bytes(End::Input) <= MOST_APPROVED_BYTES).then(Approvals::new);
        Self { demands: Demands::new(problem, plan.scratch_bytes()), approvals, variants, workspaces: Mutex::default() }
    }

    #[doc(hidden)]
    pub fn plan(&self) -> &Plan {
        &self.variants.usual.plan
    }

    /// Does now what the first run with this filter would otherwise wait for.
    pub fn adopt(&self, filter: &Filter) -> Result<()> {
        let (usual, context) = (&self.variants.usual, self.variants.baker.device.context());
        usual.filter_order.iter().try_for_each(|order| filter.in_order(context, usual.plan.problem(), order).map(drop))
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
        unsafe { self.enqueue_with_events(call) }.map(|events| events.last.map_or(null_mut(), Event::into_raw))
    }

    /// # Safety
    /// As for [`Self::enqueue`].
    pub(crate) unsafe fn enqueue_with_events(&self, call: &Call) -> Result<Events> {
        if self.approvals.as_ref().is_some_and(|approvals| approvals.has(self.buffers(call))) {
            // The driver itself refuses a wrong queue, and then nothing is queued.
            return unsafe { call.launch(&self.variants.usual, null_mut(), false) };
        }
        let (compiled, call) = unsafe { self.prepare(call) }?;
        let plan = &compiled.plan;
        let needs_workspace = plan.counter_bytes() > 0 || (plan.scratch_bytes() > 0 && call.scratch.is_null());
        // SAFETY: `prepare` has checked the queue and the buffers against this plan.
        unsafe {
            // Each question to the driver is a noticeable part of a short launch.
            let in_order = (needs_workspace || plan.launches().len() > 1) && Queue::borrow(call.queue).is_in_order()?;
            match needs_workspace {
                true => self.workspaces.lock().launch(&self.variants.baker.device, compiled, &call, in_order),
                false => call.launch(compiled, null_mut(), in_order),
            }
        }
    }

    fn buffers(&self, call: &Call) -> [cl_mem; 2] {
        [call.input[0], if self.plan().problem().in_place { call.input[0] } else { call.output[0] }]
    }

    /// The plan that suits the call's buffers, and the call with the scratch and the pointwise buffer that it is to get.
    ///
    /// # Safety
    /// As for [`Self::enqueue`].
    #[inline(always)]
    unsafe fn prepare<'a>(&self, call: &Call<'a>) -> Result<(&Compiled<Device>, Call<'a>)> {
        let context = self.variants.baker.device.context();
        unsafe { call.check_queue(context) }?;
        let found = unsafe { self.demands.check(context, call) }?;
        let compiled = match found.aliasing {
            Aliasing::SameBuffers => self.variants.get(Variant::InPlace)?,
            Aliasing::Overlapping => self.variants.get(Variant::Isolated)?,
            Aliasing::AsPlanned if !found.output_is_readable && self.plan().reads_output() => {
                self.variants.get(Variant::WriteOnly)?
            }
            Aliasing::AsPlanned => {
                self.approvals.iter().for_each(|approvals| unsafe { approvals.add(self.buffers(call)) });
                &self.variants.usual
            }
        };
        let scratch =
            if found.scratch_bytes >= compiled.plan.scratch_bytes().max(1) { call.scratch } else { null_mut() };
        let pointwise_data = match (&compiled.filter_order, call.filter) {
            (None, _) => call.pointwise_data,
            (Some(order), Some(filter)) => filter.in_order(context, compiled.plan.problem(), order)?,
            (Some(_), None) => return Err(Error::InvalidBuffer("the filter is missing".into())),
        };
        Ok((compiled, Call { scratch, pointwise_data, ..*call }))
    }
}
