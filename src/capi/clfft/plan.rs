//! A plan between two changes: fixed settings, and what has been compiled for them.

use super::session;
use super::settings::Settings;
use super::status::DEVICE_MISMATCH;
use super::types::clfftPlanHandle;
use crate::capi::contexts::SharedContext;
use crate::capi::failure::{Result, refuse};
use crate::capi::handles::Handles;
use crate::capi::opencl::{Device, Queue, devices_of};
use crate::capi::queues::{Baked, Share};
use crate::capi::report::log;
use crate::{Direction, Engine, Filter, HostOptions, HostTransform, Operation, Problem, Transform, kernel_sources};
use opencl3::error_codes::{CL_INVALID_CONTEXT, CL_INVALID_OPERATION};
use parking_lot::Mutex;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

pub static PLANS: Handles<Plan> = Handles::new();

/// A setter puts a new `Plan` behind the handle, so nothing compiled can outlive its settings.
pub struct Plan {
    pub handle: clfftPlanHandle,
    pub settings: Settings,
    baked_for: OnceLock<Vec<Device>>,
    /// Locked while compiling, so that a call which needs the result waits for it.
    compiled: Mutex<Vec<(Target, Arc<Baked>)>>,
    /// The whole batch on the device that ran it first, where calls find it without a lock. Then its inverse.
    usual: [OnceLock<(Device, Arc<Baked>)>; 2],
    /// For host memory, and its inverse.
    host: Mutex<[Option<Arc<BakedForHost>>; 2]>,
    pub context: Arc<SharedContext>,
}

pub struct BakedForHost {
    pub transform: HostTransform,
    pub filter: Option<Arc<Filter>>,
}

/// A share of the batch on a device that is known to be in the plan's context.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Target {
    device: Device,
    share: Share,
    /// The backward direction of cosine and sine transforms is a problem of its own.
    inverse: bool,
}

impl Plan {
    pub fn new(handle: clfftPlanHandle, context: Arc<SharedContext>, settings: Settings) -> Self {
        Self {
            handle,
            settings,
            baked_for: OnceLock::new(),
            compiled: Mutex::default(),
            usual: Default::default(),
            host: Mutex::default(),
            context,
        }
    }

    /// The settings as getters, setters and copies see them.
    pub fn visible_settings(&self) -> Settings {
        if self.baked_for.get().is_some() { self.settings.baked() } else { self.settings.clone() }
    }

    /// With no queues, the plan counts as baked for its context's first device.
    pub fn mark_baked(&self, queues: &[Queue]) -> Result<()> {
        if self.baked_for.get().is_none() {
            let devices = match queues {
                [] => devices_of(&self.context.opencl)?.into_iter().take(1).collect(),
                _ => queues.iter().map(|queue| queue.device).collect(),
            };
            self.baked_for.get_or_init(|| devices);
        }
        Ok(())
    }

    /// Checks the settings and the queues, and gives each of the first queues its share.
    pub fn targets(&self, queues: &[Queue], overwrites_input: bool, direction: Direction) -> Result<Vec<Target>> {
        for queue in queues {
            if queue.opencl.context()? == self.context.opencl.get() {
                continue;
            }
            let known_device = devices_of(&self.context.opencl)?.contains(&queue.device);
            let status = if known_device { CL_INVALID_CONTEXT } else { DEVICE_MISMATCH };
            return refuse(status, "a queue belongs to another context than the plan");
        }
        let problem = self.settings.problem()?;
        let shares = Share::split(&problem, queues.len(), overwrites_input);
        let inverse = self.settings.inverts(direction);
        Ok(shares.zip(queues).map(|(share, queue)| Target { device: queue.device, share, inverse }).collect())
    }

    pub fn problem(&self, inverse: bool) -> Result<Problem> {
        let mut problem = self.settings.problem()?;
        if let (true, Operation::Trigonometric(kinds)) = (inverse, &mut problem.operation) {
            kinds.iter_mut().for_each(|kind| *kind = kind.inverse());
        }
        Ok(problem)
    }

    /// The transform of the whole batch. Once compiled, this neither allocates nor calls the driver.
    pub fn whole_transform(&self, queue: Queue, direction: Direction) -> Result<Cow<'_, Arc<Baked>>> {
        let inverse = self.settings.inverts(direction);
        let usual = &self.usual[usize::from(inverse)];
        if let Some((_, baked)) = usual.get().filter(|(device, _)| *device == queue.device) {
            return Ok(Cow::Borrowed(baked));
        }
        let known = find(&self.compiled.lock(), Target { device: queue.device, share: Share::WHOLE, inverse });
        let baked = known.map_or_else(|| self.transform(self.targets(&[queue], false, direction)?[0]), Ok)?;
        usual.get_or_init(|| (queue.device, baked.clone()));
        Ok(Cow::Owned(baked))
    }

    pub fn transforms(&self, targets: &[Target]) -> Result<Vec<Arc<Baked>>> {
        targets.iter().map(|&target| self.transform(target)).collect()
    }

    /// Enough for a run on any one device that the plan has been baked or run on.
    pub fn scratch_bytes(&self) -> Result<u64> {
        let Some(devices) = self.baked_for.get() else {
            return refuse(CL_INVALID_OPERATION, "the plan has not been baked since its last change");
        };
        for &device in devices {
            for inverse in [false, self.settings.inverts(Direction::Backward)] {
                self.transform(Target { device, share: Share::WHOLE, inverse })?;
            }
        }
        let compiled = self.compiled.lock();
        let wholes = compiled.iter().filter(|(target, _)| target.share == Share::WHOLE);
        Ok(wholes.map(|(_, baked)| baked.transform.plan().scratch_bytes()).max().unwrap_or(0))
    }

    fn transform(&self, target: Target) -> Result<Arc<Baked>> {
        let mut compiled = self.compiled.lock();
        if let Some(transform) = find(&compiled, target) {
            return Ok(transform);
        }
        let problem = target.share.of(&self.problem(target.inverse)?);
        let config = session::config();
        // SAFETY: a target's device comes from the plan's context or from one of its queues.
        let engine = unsafe { self.context.engine(target.device, &config.files) }?;
        let transform = engine.bake(&problem, &config.options())?;
        let filter = self.filter(&engine, target.device, &problem)?;
        filter.iter().try_for_each(|filter| transform.adopt(filter))?;
        self.report(&transform, config.dump_kernels);
        let baked = Arc::new(Baked { transform, filter });
        compiled.push((target, baked.clone()));
        Ok(baked)
    }

    pub fn host_transform(&self, direction: Direction) -> Result<Arc<BakedForHost>> {
        let (inverse, mut known) = (self.settings.inverts(direction), self.host.lock());
        let known = &mut known[usize::from(inverse)];
        if let Some(baked) = known {
            return Ok(baked.clone());
        }
        let (problem, config) = (self.problem(inverse)?, session::config());
        let (device, host) = self.context.host_engine(&config.files)?;
        let callback_elements = [&self.settings.input, &self.settings.output].map(|side| side.callback_element);
        let transform = host.bake(&problem, &HostOptions { planning: config.options(), callback_elements })?;
        let filter = self.filter(host.engine(), device, &problem)?;
        for part in transform.device_transforms() {
            filter.iter().try_for_each(|filter| part.adopt(filter))?;
            self.report(part, config.dump_kernels);
        }
        Ok(known.insert(Arc::new(BakedForHost { transform, filter })).clone())
    }

    fn filter(&self, engine: &Engine, device: Device, problem: &Problem) -> Result<Option<Arc<Filter>>> {
        let stored = self.settings.filter.as_ref().filter(|_| problem.operation.needs_filter());
        stored.map(|stored| stored.prepared(engine, device, problem)).transpose()
    }

    fn report(&self, transform: &Transform, dump_kernels: bool) {
        let batch: u64 = transform.plan().problem().loops.iter().map(|batch| batch.len).product();
        let lengths = &self.settings.lengths;
        log(format_args!("baked plan {}: lengths {lengths:?}, batch {batch}\n{}", self.handle, transform.plan()));
        if dump_kernels {
            self.dump(transform);
        }
    }

    /// Some programs always ask for a dump, so one that fails must not fail the bake.
    fn dump(&self, transform: &Transform) {
        for (launch, source) in kernel_sources(transform.plan()).iter().enumerate() {
            let path = format!("clfft.kernel.Launch{launch}Plan{}.cl", self.handle);
            if let Err(error) = std::fs::write(&path, source) {
                log(format_args!("cannot write {path}: {error}"));
            }
        }
    }
}

fn find(compiled: &[(Target, Arc<Baked>)], target: Target) -> Option<Arc<Baked>> {
    compiled.iter().find(|(known, _)| *known == target).map(|(_, transform)| transform.clone())
}
