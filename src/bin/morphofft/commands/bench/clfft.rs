//! Drives any library with clFFT's interface. Morpho FFT is called exactly as its peers are.
#![allow(unsafe_code)]

use super::convolution::{self, Address};
use super::library::{Identity, Library, Planned, Shared, c_functions, file_of, sign};
use super::multiply::OpenClWorkbench;
use crate::case::Kind;
use crate::measure::{Arena, OpenClArena, Workload};
use anyhow::{Result, ensure};
use morphofft::Precision;
use opencl3::memory::ClMem;
use opencl3::types::{cl_command_queue, cl_context, cl_event, cl_mem};
use std::ffi::{c_int, c_void};
use std::ptr::{null, null_mut};

c_functions!(linked Functions {
    setup = clfftSetup(data: *const c_void);
    teardown = clfftTeardown();
    version = clfftGetVersion(major: *mut u32, minor: *mut u32, patch: *mut u32);
    create = clfftCreateDefaultPlan(plan: *mut usize, context: cl_context, rank: c_int, lengths: *const usize);
    destroy = clfftDestroyPlan(plan: *mut usize);
    precision = clfftSetPlanPrecision(plan: usize, precision: c_int);
    layout = clfftSetLayout(plan: usize, input: c_int, output: c_int);
    location = clfftSetResultLocation(plan: usize, location: c_int);
    batch = clfftSetPlanBatchSize(plan: usize, batch: usize);
    input_strides = clfftSetPlanInStride(plan: usize, rank: c_int, strides: *const usize);
    output_strides = clfftSetPlanOutStride(plan: usize, rank: c_int, strides: *const usize);
    distances = clfftSetPlanDistance(plan: usize, input: usize, output: usize);
    scale = clfftSetPlanScale(plan: usize, direction: c_int, scale: f32);
    bake = clfftBakePlan(plan: usize, queues: u32, queue: *const cl_command_queue, notify: *const c_void, data: *mut c_void);
    scratch = clfftGetTmpBufSize(plan: usize, bytes: *mut usize);
    enqueue = clfftEnqueueTransform(
        plan: usize, direction: c_int, queues: u32, queue: *const cl_command_queue, waits: u32, wait: *const cl_event,
        event: *mut cl_event, input: *const cl_mem, output: *const cl_mem, scratch: cl_mem
    );
});

pub const COMPLEX_INTERLEAVED: c_int = 1;
const HERMITIAN_INTERLEAVED: c_int = 3;
pub const REAL: c_int = 5;

pub struct ClFft<'a> {
    functions: Functions,
    identity: Identity,
    pub arena: &'a OpenClArena<'a>,
}

impl<'a> ClFft<'a> {
    pub fn ours(name: String, arena: &'a OpenClArena) -> Result<Self> {
        Self::start(Functions::LINKED, name, arena)
    }

    pub fn peer(library: Shared, name: String, arena: &'a OpenClArena) -> Result<Self> {
        let functions = Functions::load(library)?;
        let [theirs, ours] = [&functions, &Functions::LINKED].map(|table| file_of(table.enqueue as *const ()));
        ensure!(theirs? != ours?, "the functions of {name} resolve to this program's own");
        let mut peer = Self::start(functions, name, arena)?;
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
        Ok(Self { functions, identity: Identity { name, details }, arena })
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
            let plan = Plan::new(self, handle, workload, buffers.map(|it| it as cl_mem))?;
            functions.batch(handle, batch.len as usize)?;
            functions.input_strides(handle, rank, input_strides.as_ptr())?;
            functions.output_strides(handle, rank, output_strides.as_ptr())?;
            functions.distances(handle, batch.input_stride as usize, batch.output_stride as usize)?;
            functions.scale(handle, sign(workload), 1.0)?;
            plan.bake()
        }
    }
}

pub struct Plan<'a> {
    library: &'a ClFft<'a>,
    handle: usize,
    direction: c_int,
    buffers: [cl_mem; 2],
}

impl<'a> Plan<'a> {
    /// Takes over a new plan, and sets its precision, layouts and placement.
    ///
    /// # Safety
    /// The handle must be a live one of this library.
    pub unsafe fn new(library: &'a ClFft, handle: usize, workload: &Workload, buffers: [cl_mem; 2]) -> Result<Self> {
        let (plan, functions) = (Self { library, handle, direction: sign(workload), buffers }, &library.functions);
        let (input, output) = match workload.case.kind {
            Kind::Complex => (COMPLEX_INTERLEAVED, COMPLEX_INTERLEAVED),
            Kind::RealToComplex => (REAL, HERMITIAN_INTERLEAVED),
            Kind::ComplexToReal => (HERMITIAN_INTERLEAVED, REAL),
            Kind::Real => (REAL, REAL),
        };
        // SAFETY: the caller vouches for the handle.
        unsafe {
            functions.precision(handle, if workload.precision() == Precision::Single { 1 } else { 2 })?;
            // Only the call that chooses an operation between reals can set these layouts.
            if input != REAL || output != REAL {
                functions.layout(handle, input, output)?;
            }
            functions.location(handle, if workload.in_place() { 1 } else { 2 })?;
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
                &input,
                &output,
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
