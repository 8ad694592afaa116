//! Drives any library with clFFT's interface. Morpho FFT is called exactly as its peers are.
#![allow(unsafe_code)]

use super::convolution::{self, Address};
use super::multiply::OpenClWorkbench;
use super::{Identity, Library, Planned, Shared, c_functions, file_of, sign};
use crate::arena::{Arena, OpenClArena};
use crate::case::{Case, Flag, Kind, Task};
use crate::workload::Workload;
use anyhow::{Context, Result, ensure};
use morphofft::{End, Layout, Precision, Problem};
use opencl3::memory::ClMem;
use opencl3::types::{cl_command_queue, cl_context, cl_event, cl_mem};
use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

c_functions!(linked Functions {
    setup = clfftSetup | clAmdFftSetup(data: *const c_void);
    teardown = clfftTeardown | clAmdFftTeardown();
    version = clfftGetVersion | clAmdFftGetVersion(major: *mut u32, minor: *mut u32, patch: *mut u32);
    create = clfftCreateDefaultPlan | clAmdFftCreateDefaultPlan(plan: *mut usize, context: cl_context, rank: c_int, lengths: *const usize);
    destroy = clfftDestroyPlan | clAmdFftDestroyPlan(plan: *mut usize);
    precision = clfftSetPlanPrecision | clAmdFftSetPlanPrecision(plan: usize, precision: c_int);
    layout = clfftSetLayout | clAmdFftSetLayout(plan: usize, input: c_int, output: c_int);
    location = clfftSetResultLocation | clAmdFftSetResultLocation(plan: usize, location: c_int);
    batch = clfftSetPlanBatchSize | clAmdFftSetPlanBatchSize(plan: usize, batch: usize);
    input_strides = clfftSetPlanInStride | clAmdFftSetPlanInStride(plan: usize, rank: c_int, strides: *const usize);
    output_strides = clfftSetPlanOutStride | clAmdFftSetPlanOutStride(plan: usize, rank: c_int, strides: *const usize);
    distances = clfftSetPlanDistance | clAmdFftSetPlanDistance(plan: usize, input: usize, output: usize);
    scale = clfftSetPlanScale | clAmdFftSetPlanScale(plan: usize, direction: c_int, scale: f32);
    bake = clfftBakePlan | clAmdFftBakePlan(plan: usize, queues: u32, queue: *const cl_command_queue, notify: *const c_void, data: *mut c_void);
    scratch = clfftGetTmpBufSize | clAmdFftGetTmpBufSize(plan: usize, bytes: *mut usize);
    enqueue = clfftEnqueueTransform | clAmdFftEnqueueTransform(
        plan: usize, direction: c_int, queues: u32, queue: *const cl_command_queue, waits: u32, wait: *const cl_event,
        event: *mut cl_event, input: *const cl_mem, output: *const cl_mem, scratch: cl_mem
    );
});

c_functions!(linked Callbacks {
    set = clfftSetPlanCallback(
        plan: usize, name: *const c_char, source: *const c_char, local_bytes: c_int, kind: c_int, data: *const cl_mem, count: c_int
    );
});

// The part of morphofft.h by which an adapter offers more than clFFT has.
c_functions!(linked Extras {
    trigonometric = morphofftSetTrigonometric(plan: usize, count: usize, kinds: *const c_int);
    formats = morphofftSetFormats(plan: usize, input: c_int, output: c_int);
});

/// A side's `clfftLayout`.
pub fn layout(problem: &Problem, end: End) -> c_int {
    let hermitian = if problem.real_end().is_some() { 2 } else { 0 };
    match problem.side(end).layout {
        Layout::Interleaved => 1 + hermitian,
        Layout::Planar => 2 + hermitian,
        Layout::Real => 5,
    }
}

pub struct ClFft<'a> {
    functions: Functions,
    callbacks: Option<Callbacks>,
    extras: Option<Extras>,
    /// Whether a convolution is composed of its transforms, as a peer's is.
    composes: bool,
    identity: Identity,
    pub arena: &'a OpenClArena<'a>,
}

impl<'a> ClFft<'a> {
    pub fn by_old_names(name: String, arena: &'a OpenClArena) -> Result<Self> {
        Self::start(Functions::ALIASES, name, arena)
    }

    pub fn ours(name: String, arena: &'a OpenClArena) -> Result<Self> {
        let mut ours = Self::start(Functions::LINKED, name, arena)?;
        ours.callbacks = Some(Callbacks::LINKED);
        Ok(ours)
    }

    pub fn with_extras(mut self) -> Self {
        self.extras = Some(Extras::LINKED);
        self
    }

    pub fn peer(library: Shared, name: String, arena: &'a OpenClArena) -> Result<Self> {
        let functions = Functions::load(library)?;
        let [theirs, ours] = [&functions, &Functions::LINKED].map(|table| file_of(table.enqueue as *const ()));
        ensure!(theirs? != ours?, "the functions of {name} resolve to this program's own");
        let mut peer = Self::start(functions, name, arena)?;
        (peer.callbacks, peer.extras, peer.composes) =
            (Callbacks::load(library).ok(), Extras::load(library).ok(), true);
        peer.identity.note_if_ours(library.has("morphofftGetLastError"));
        Ok(peer)
    }

    fn start(functions: Functions, name: String, arena: &'a OpenClArena) -> Result<Self> {
        let (mut major, mut minor, mut patch) = (0, 0, 0);
        // SAFETY: the set-up data is optional, and the three numbers are writable.
        unsafe {
            functions.setup(null())?;
            functions.version(&mut major, &mut minor, &mut patch)?;
        }
        let details = format!("{}, version {major}.{minor}.{patch}", file_of(functions.enqueue as *const ())?);
        Ok(Self {
            functions,
            callbacks: None,
            extras: None,
            composes: false,
            identity: Identity { name, details },
            arena,
        })
    }
}

impl Drop for ClFft<'_> {
    fn drop(&mut self) {
        // SAFETY: plans borrow the library, so none is left.
        let _ = unsafe { self.functions.teardown() };
    }
}

impl Library for ClFft<'_> {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn arena(&self) -> &dyn Arena {
        self.arena
    }

    fn expresses(&self, case: &Case) -> bool {
        let needs_extras = matches!(case.task, Task::Trigonometric(_)) || case.has_any(&Flag::FORMATS);
        match case.task {
            Task::Convolution { .. } => self.composes && convolution::can_be_composed(case),
            _ if case.has_any(&Flag::CALLBACKS) && self.callbacks.is_none() => false,
            _ => case.has_classic_shape() && (self.extras.is_some() || !needs_extras),
        }
    }

    fn plan<'a>(&'a self, workload: &Workload) -> Result<Box<dyn Planned + 'a>> {
        let buffers = [&self.arena.input, &self.arena.output].map(|buffer| buffer.get() as Address);
        let workbench = Box::new(OpenClWorkbench::new(self.arena.session));
        convolution::plan(workload, buffers, workbench, |workload, buffers| self.transform(workload, buffers))
    }
}

impl ClFft<'_> {
    fn transform(&self, workload: &Workload, buffers: [Address; 2]) -> Result<Box<dyn Planned + '_>> {
        let (functions, session, problem) = (&self.functions, self.arena.session, &workload.trial.problem);
        let per_axis =
            |field: fn(&morphofft::Axis) -> u64| problem.axes.iter().map(|axis| field(axis) as usize).collect();
        let [lengths, input_strides, output_strides]: [Vec<_>; 3] =
            [per_axis(|axis| axis.len), per_axis(|axis| axis.input_stride), per_axis(|axis| axis.output_stride)];
        let (rank, batch) = (lengths.len() as c_int, problem.loops[0]);
        let mut handle = 0;
        // SAFETY: the context and queue are live, and each array has `rank` entries.
        unsafe {
            functions.create(&mut handle, session.context.get(), rank, lengths.as_ptr())?;
            let mut plan = Plan::new(self, handle, workload)?;
            [plan.buffers[0][0], plan.buffers[1][0]] = buffers.map(|it| it as cl_mem);
            functions.batch(handle, batch.len as usize)?;
            functions.input_strides(handle, rank, input_strides.as_ptr())?;
            functions.output_strides(handle, rank, output_strides.as_ptr())?;
            functions.distances(handle, batch.input_stride as usize, batch.output_stride as usize)?;
            functions.scale(handle, sign(workload), workload.trial.scale as f32)?;
            plan.bake()
        }
    }
}

pub struct Plan<'a> {
    library: &'a ClFft<'a>,
    handle: usize,
    direction: c_int,
    buffers: [[cl_mem; 2]; 2],
}

impl<'a> Plan<'a> {
    /// Takes over a new plan, and sets all but its shape, its scale and a convolution.
    ///
    /// # Safety
    /// The handle must be a live one of this library.
    pub unsafe fn new(library: &'a ClFft, handle: usize, workload: &Workload) -> Result<Self> {
        let plan = Self { library, handle, direction: sign(workload), buffers: library.arena.handles(workload) };
        let (functions, problem) = (&library.functions, workload.problem());
        let extras = || library.extras.as_ref().context("the library has only clFFT's functions");
        // SAFETY: the caller vouches for the handle.
        unsafe {
            functions.precision(handle, if workload.precision() == Precision::Single { 1 } else { 2 })?;
            // Only the call that chooses an operation between reals can set these layouts.
            if workload.case.kind != Kind::Real {
                functions.layout(handle, layout(problem, End::Input), layout(problem, End::Output))?;
            }
            functions.location(handle, if workload.in_place() { 1 } else { 2 })?;
            if let Task::Trigonometric(kinds) = &workload.case.task {
                let kinds: Vec<_> = kinds.iter().map(|&kind| kind as c_int + 1).collect();
                extras()?.trigonometric(handle, kinds.len(), kinds.as_ptr())?;
            }
            if workload.case.has_any(&Flag::FORMATS) {
                extras()?.formats(handle, problem.input.format as c_int + 1, problem.output.format as c_int + 1)?;
            }
            for (kind, side) in (0..).zip([&problem.input, &problem.output]) {
                let Some((callback, callbacks)) = side.callback.as_ref().zip(library.callbacks.as_ref()) else {
                    continue;
                };
                // Never freed, since clFFT keeps the texts and tells them apart by their addresses.
                let [name, source] =
                    [&callback.name, &callback.source].map(|text| CString::new(&**text).map(CString::into_raw));
                callbacks.set(handle, name?, source?, 0, kind, null(), 0)?;
            }
        }
        Ok(plan)
    }

    pub fn handle(&self) -> usize {
        self.handle
    }

    pub fn bake(self) -> Result<Box<dyn Planned + 'a>> {
        let ClFft { functions, arena, .. } = self.library;
        // SAFETY: the plan and the queue are live.
        unsafe { functions.bake(self.handle, 1, &arena.session.queue.get(), null(), null_mut()) }?;
        Ok(Box::new(self))
    }
}

impl Planned for Plan<'_> {
    fn enqueue(&self) -> Result<()> {
        let ClFft { functions, arena, .. } = self.library;
        let (queue, [input, output]) = (arena.session.queue.get(), self.buffers);
        // SAFETY: the handles are live, and the arena's buffers are large enough for every workload.
        unsafe {
            functions.enqueue(
                self.handle,
                self.direction,
                1,
                &queue,
                0,
                null(),
                null_mut(),
                input.as_ptr(),
                output.as_ptr(),
                null_mut(),
            )
        }
    }

    fn scratch_bytes(&self) -> Result<Option<usize>> {
        let mut bytes = 0;
        // SAFETY: `bytes` is writable.
        unsafe { self.library.functions.scratch(self.handle, &mut bytes) }?;
        Ok(Some(bytes))
    }
}

impl Drop for Plan<'_> {
    fn drop(&mut self) {
        // SAFETY: the handle is this plan's, and is not used again.
        let _ = unsafe { self.library.functions.destroy(&mut self.handle) };
    }
}
