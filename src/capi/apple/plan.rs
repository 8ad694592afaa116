//! A plan's settings, and what has been compiled for its recent calls.

use super::status::invalid;
use crate::capi::cl_calls::require_context;
use crate::capi::contexts::SharedContext;
use crate::capi::failure::Result;
use crate::capi::handles::Handles;
use crate::capi::opencl::{Device, Queue, devices_of};
use crate::capi::report::log;
use crate::engine::{Files, Twist};
use crate::{Engine, Layout, Options, Precision, Problem, Transform, kernel_sources};
use lru::LruCache;
use opencl3::types::cl_context;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::Arc;

pub static PLANS: Handles<Plan> = Handles::new();

/// Each may hold scratch. One that has been dropped comes back from the engine's larger cache.
const TRANSFORMS_KEPT: NonZeroUsize = NonZeroUsize::new(8).unwrap();

/// What only a call tells.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Usage {
    device: Device,
    batch: u64,
    in_place: bool,
}

pub struct Plan {
    handle: usize,
    lengths: Vec<u64>,
    pub layout: Layout,
    /// Locked while compiling, so that a call which needs the result waits for it.
    transforms: Mutex<LruCache<Usage, Arc<Transform>>>,
    twists: Mutex<HashMap<Device, Arc<Twist>>>,
    context: Arc<SharedContext>,
}

impl Plan {
    /// # Safety
    /// The context must be null or live.
    pub unsafe fn new(context: cl_context, lengths: Vec<u64>, layout: Layout) -> Result<Self> {
        if context.is_null() {
            return invalid("the context is null");
        }
        let (transforms, context) =
            (Mutex::new(LruCache::new(TRANSFORMS_KEPT)), unsafe { SharedContext::of(context) }?);
        let plan = Self { handle: 0, lengths, layout, transforms, twists: Mutex::default(), context };
        plan.problem(1, false).validate()?;
        Ok(plan)
    }

    pub fn with_handle(self, handle: usize) -> Self {
        Self { handle, ..self }
    }

    pub fn transform(&self, queue: Queue, batch: u64, in_place: bool) -> Result<Arc<Transform>> {
        self.transform_for(Usage { device: self.device_of(queue)?, batch, in_place })
    }

    pub fn twist(&self, queue: Queue) -> Result<Arc<Twist>> {
        let device = self.device_of(queue)?;
        let mut twists = self.twists.lock();
        if let Some(twist) = twists.get(&device) {
            return Ok(twist.clone());
        }
        Ok(twists.entry(device).or_insert(Arc::new(self.engine(device)?.twist()?)).clone())
    }

    pub fn describe(&self) -> Result<String> {
        if self.transforms.lock().is_empty() {
            self.transform_for(Usage { device: devices_of(&self.context.opencl)?[0], batch: 1, in_place: false })?;
        }
        let transforms = self.transforms.lock();
        let texts = transforms.iter().map(|(usage, transform)| {
            format!("{}\n{}\n", self.summary(usage, transform), kernel_sources(transform.plan()).join("\n"))
        });
        Ok(texts.collect())
    }

    fn problem(&self, batch: u64, in_place: bool) -> Problem {
        Problem { in_place, ..Problem::dense(Precision::Single, self.layout, self.layout, &self.lengths, batch) }
    }

    fn device_of(&self, queue: Queue) -> Result<Device> {
        require_context(queue, self.context.opencl.get()).map(|()| queue.device)
    }

    fn engine(&self, device: Device) -> Result<Engine> {
        // SAFETY: every device comes from the plan's context or from one of its queues.
        Ok(unsafe { self.context.engine(device, &Files::default()) }?)
    }

    fn transform_for(&self, usage: Usage) -> Result<Arc<Transform>> {
        let bake = || {
            let problem = self.problem(usage.batch, usage.in_place);
            let transform = self.engine(usage.device)?.bake(&problem, &Options::default())?;
            log(format_args!("baked {}", self.summary(&usage, &transform)));
            Ok(Arc::new(transform))
        };
        self.transforms.lock().try_get_or_insert(usage, bake).cloned()
    }

    fn summary(&self, usage: &Usage, transform: &Transform) -> String {
        format!("plan {}: lengths {:?}, batch {}\n{}", self.handle, self.lengths, usage.batch, transform.plan())
    }
}
