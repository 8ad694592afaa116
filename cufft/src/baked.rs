//! A shape compiled for CUDA or for an OpenCL device, and its runs.

use crate::areas::Areas;
use crate::binding::Binding;
use crate::shape::Shape;
use morphofft::capi::join;
use morphofft::{Call, CudaCall, CudaEngine, CudaTransform, Direction, Options, Plan, Problem};
use morphofft::{Error, Result, Transform};
use std::ffi::c_void;
use std::ptr::null_mut;

/// One value for each of a shape's problems.
struct Placements<T> {
    apart: T,
    /// A refusal matters only to a program that runs the plan in place.
    in_place: Option<Result<T>>,
}

impl<T: Send> Placements<T> {
    fn new(shape: &Shape, make: impl Fn(&Problem) -> Result<T> + Sync) -> Result<Self> {
        let (apart, in_place) = join(|| make(&shape.apart), || shape.in_place.as_ref().map(&make));
        let apart = apart?;
        match in_place {
            // A driver's failure or a lack of memory may pass, so the plan must not keep it.
            Some(Err(error)) if !matches!(error, Error::InvalidProblem(_) | Error::TooLarge(_) | Error::NoPlan(_)) => {
                Err(error)
            }
            _ => Ok(Self { apart, in_place }),
        }
    }

    fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.apart].into_iter().chain(self.in_place.iter().flatten())
    }

    /// The engine makes a transform between two buffers right in one too, by compiling more.
    fn choose(&self, run: &Run) -> Result<&T> {
        match &self.in_place {
            Some(in_place) if run.input == run.output => in_place.as_ref().map_err(Clone::clone),
            _ => Ok(&self.apart),
        }
    }
}

/// One execution. Its buffers are device pointers or `cl_mem`, and a null `work` is none.
pub struct Run {
    /// A CUDA stream or an OpenCL queue.
    pub queue: *mut c_void,
    pub direction: Direction,
    pub input: *mut c_void,
    pub output: *mut c_void,
    pub work: *mut c_void,
}

#[expect(clippy::large_enum_variant, reason = "a plan holds one, and is on the heap")]
enum Transforms {
    Cuda(Placements<CudaTransform>),
    OpenCl(Placements<Transform>),
}

pub struct Baked {
    transforms: Transforms,
    own_areas: Option<Areas>,
    /// The size that the caller was told. The engine provides for a run that needs more.
    pub work_bytes: u64,
}

fn largest(sizes: impl Iterator<Item = u64>) -> u64 {
    sizes.max().unwrap_or(0)
}

impl Baked {
    /// On OpenCL the engine allocates what a run lacks, so `allocates` counts on CUDA alone.
    pub fn new(shape: &Shape, binding: Option<&Binding>, allocates: bool) -> Result<Self> {
        if let Some(Binding { engine, .. }) = binding {
            let both = Placements::new(shape, |problem| engine.bake(problem, &Options::default()))?;
            let work_bytes = largest(both.iter().map(|transform| transform.plan().scratch_bytes()));
            return Ok(Self { transforms: Transforms::OpenCl(both), own_areas: None, work_bytes });
        }
        let engine = CudaEngine::current()?;
        let both = Placements::new(shape, |problem| engine.bake(problem, &Options::default()))?;
        let work_bytes = largest(both.iter().map(|transform| transform.plan().work_bytes()));
        let own_areas = (allocates && work_bytes > 0).then(|| Areas::new(engine, work_bytes)).transpose()?;
        Ok(Self { transforms: Transforms::Cuda(both), own_areas, work_bytes })
    }

    /// The `work_bytes` that [`Self::new`] would arrive at.
    pub fn predict_work_bytes(shape: &Shape, binding: Option<&Binding>) -> Result<u64> {
        if binding.is_some() {
            // An OpenCL compiler's limits may change the plan, so only compiling tells.
            return Ok(Self::new(shape, binding, false)?.work_bytes);
        }
        let engine = CudaEngine::current()?;
        Ok(largest(Placements::new(shape, |problem| engine.plan(problem))?.iter().map(Plan::work_bytes)))
    }

    /// The plan for two buffers, and then any for one.
    pub fn plans(&self) -> Vec<&Plan> {
        match &self.transforms {
            Transforms::Cuda(both) => both.iter().map(CudaTransform::plan).collect(),
            Transforms::OpenCl(both) => both.iter().map(Transform::plan).collect(),
        }
    }

    pub fn free_own_areas(&mut self) {
        self.own_areas = None;
    }

    /// # Safety
    /// The run's queue and buffers must be live and of this device's kind, and its work area as large as `work_bytes`.
    pub unsafe fn enqueue(&self, run: &Run) -> Result<()> {
        let Run { queue, direction, input, output, work } = *run;
        match &self.transforms {
            Transforms::Cuda(both) => {
                let own = self.own_areas.as_ref().and_then(|areas| unsafe { areas.of(queue) });
                let work = own.as_ref().map_or(work as u64, |area| area.get());
                let (input, output) = (input as u64, output as u64);
                let call = CudaCall { stream: queue, direction, input, output, work, work_bytes: self.work_bytes };
                unsafe { both.choose(run)?.enqueue(&call) }
            }
            Transforms::OpenCl(both) => {
                let call = Call {
                    queue,
                    direction,
                    input: [input, null_mut()],
                    output: [output, null_mut()],
                    scratch: if self.work_bytes > 0 { work } else { null_mut() },
                    ..Call::default()
                };
                unsafe { both.choose(run)?.enqueue(&call) }.map(drop)
            }
        }
    }
}
