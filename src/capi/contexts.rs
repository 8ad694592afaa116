//! The engines of each OpenCL context, shared by all of its plans.

use super::opencl::{Device, Opaque, devices_of};
use crate::device::opencl::Context;
use crate::engine::Files;
use crate::{Engine, HostEngine, Result, best_device};
use opencl3::types::cl_context;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// Lives while any plan of the context does.
pub struct SharedContext {
    /// A lock per device, since starting an engine may compile a trial kernel.
    engines: Mutex<HashMap<Device, Arc<Mutex<Option<Engine>>>>>,
    host: Mutex<Option<(Device, HostEngine)>>,
    pub opencl: Context,
}

struct Registry {
    /// With each handle beside it, a search holds no other context, and so never releases one under the lock.
    live: Vec<(Opaque, Weak<SharedContext>)>,
    keeps_latest: bool,
    latest: Option<Arc<SharedContext>>,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry { live: Vec::new(), keeps_latest: false, latest: None });

/// Making a context can take longer than any transform, so this one outlives its plans.
static OWN: Mutex<Option<Arc<SharedContext>>> = Mutex::new(None);

/// Lets the library's own context end with the last of its plans and allocations.
pub fn release_own() {
    let released = OWN.lock().take();
    drop(released);
}

/// While on, the context that last compiled keeps its engines after its last plan has gone,
/// so that a program which makes a plan for every call compiles only once.
pub fn keep_latest(keep: bool) {
    let mut registry = REGISTRY.lock();
    registry.keeps_latest = keep;
    let released = registry.latest.take_if(|_| !keep);
    drop(registry);
    drop(released);
}

impl SharedContext {
    /// # Safety
    /// The context must be live.
    pub unsafe fn of(context: cl_context) -> Result<Arc<Self>> {
        let opencl = unsafe { Context::retain(context) }?;
        let mut registry = REGISTRY.lock();
        registry.live.retain(|(_, shared)| shared.strong_count() > 0);
        let mut same = registry.live.iter().filter(|(handle, _)| handle.get() == context);
        if let Some(shared) = same.find_map(|(_, shared)| shared.upgrade()) {
            return Ok(shared);
        }
        let shared = Arc::new(Self { engines: Mutex::default(), host: Mutex::default(), opencl });
        registry.live.push((Opaque::new(context), Arc::downgrade(&shared)));
        Ok(shared)
    }

    /// # Safety
    /// The device must belong to this context.
    pub unsafe fn engine(self: &Arc<Self>, device: Device, files: &Files) -> Result<Engine> {
        self.become_latest();
        let slot = self.engines.lock().entry(device).or_default().clone();
        let mut slot = slot.lock();
        if let Some(engine) = &*slot {
            return Ok(engine.clone());
        }
        Ok(slot.insert(unsafe { files.engine(self.opencl.get(), device.get()) }?).clone())
    }

    /// The library's own context on the best device if `context` is null.
    ///
    /// # Safety
    /// The context must be null or live.
    pub unsafe fn of_or_own(context: cl_context) -> Result<Arc<Self>> {
        if !context.is_null() {
            return unsafe { Self::of(context) };
        }
        let mut own = OWN.lock();
        if let Some(shared) = &*own {
            return Ok(shared.clone());
        }
        // SAFETY: a listed device is never released, and the context is ours.
        let context = unsafe { Context::on(best_device()?.device.id()) }?;
        Ok(own.insert(unsafe { Self::of(context.get()) }?).clone())
    }

    /// Host memory is transformed on the context's first device.
    pub fn host_engine(self: &Arc<Self>, files: &Files) -> Result<(Device, HostEngine)> {
        let mut host = self.host.lock();
        if let Some(known) = &*host {
            return Ok(known.clone());
        }
        let device = devices_of(&self.opencl)?[0];
        // SAFETY: the device is the context's.
        let engine = unsafe { self.engine(device, files) }?;
        Ok(host.insert((device, HostEngine::new(engine))).clone())
    }

    fn become_latest(self: &Arc<Self>) {
        let mut registry = REGISTRY.lock();
        let released = registry.keeps_latest.then(|| registry.latest.replace(self.clone()));
        drop(registry);
        drop(released);
    }
}
