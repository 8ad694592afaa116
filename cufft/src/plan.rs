//! What a handle stands for, and the steps that the exports share.

use crate::baked::{Baked, Run};
use crate::binding::Binding;
use crate::shape::Shape;
use crate::status::{ALLOC_FAILED, EXEC_FAILED, INVALID_PLAN, INVALID_VALUE, in_execution};
use crate::types::{CUFFT_FORWARD, CUFFT_INVERSE, cudaStream_t, cufftHandle};
use morphofft::Direction;
use morphofft::capi::failure::{Result, refuse};
use morphofft::capi::handles::Handles;
use morphofft::capi::opencl::Opaque;
use morphofft::capi::pointers::required;
use morphofft::capi::report::log;
use parking_lot::RwLock;
use std::ffi::{c_int, c_void};
use std::sync::Arc;

static PLANS: Handles<RwLock<Plan>> = Handles::new();

pub struct Plan {
    handle: cufftHandle,
    made: Option<Made>,
    binding: Option<Arc<Binding>>,
    stream: Opaque,
    work_area: Opaque,
    pub allocates: bool,
    /// Advice for NVIDIA's compiler, which is only kept.
    pub patient_jit: bool,
}

struct Made {
    shape: Shape,
    baked: Baked,
}

pub fn create() -> Result<cufftHandle> {
    let number = PLANS.insert(|number| RwLock::new(Plan::new(number as cufftHandle)));
    number.try_into().or_else(|_| {
        PLANS.remove(number)?;
        refuse(ALLOC_FAILED, "the process has used all 2^31 handles")
    })
}

pub fn destroy(handle: cufftHandle) -> Result<()> {
    PLANS.remove(handle as usize).map(drop)
}

pub fn read<T>(handle: cufftHandle, look: impl FnOnce(&Plan) -> Result<T>) -> Result<T> {
    look(&PLANS.get(handle as usize)?.read())
}

pub fn change<T>(handle: cufftHandle, edit: impl FnOnce(&mut Plan) -> Result<T>) -> Result<T> {
    edit(&mut PLANS.get(handle as usize)?.write())
}

/// Creates a handle and makes its plan. A failure gives 0, which is never a handle.
pub unsafe fn create_made(handle_out: *mut cufftHandle, shape: Result<Shape>) -> Result<()> {
    unsafe { required(handle_out)?.write(0) };
    let (shape, handle) = (shape?, create()?);
    change(handle, |plan| plan.make(Ok(shape))).inspect_err(|_| _ = destroy(handle))?;
    unsafe { handle_out.write(handle) };
    Ok(())
}

pub unsafe fn make(handle: cufftHandle, shape: Result<Shape>, bytes_out: *mut usize) -> Result<()> {
    unsafe { report_size(bytes_out, || change(handle, |plan| plan.make(shape))) }
}

pub unsafe fn get_size(handle: cufftHandle, shape: Result<Shape>, bytes_out: *mut usize) -> Result<()> {
    let predict = |plan: &Plan| Ok(Baked::predict_work_bytes(&shape?, plan.binding.as_deref())?);
    unsafe { report_size(bytes_out, || read(handle, predict)) }
}

pub unsafe fn estimate(shape: Result<Shape>, bytes_out: *mut usize) -> Result<()> {
    unsafe { report_size(bytes_out, || Ok(Baked::predict_work_bytes(&shape?, Binding::for_later_plans().as_deref())?)) }
}

pub unsafe fn report_size(bytes_out: *mut usize, find: impl FnOnce() -> Result<u64>) -> Result<()> {
    unsafe { required(bytes_out)?.write(find()? as usize) };
    Ok(())
}

/// As in cuFFT, the plan alone gives the type of the data, whichever Exec function is called.
pub unsafe fn execute<I, O>(handle: cufftHandle, input: *mut I, output: *mut O, sign: c_int) -> Result<()> {
    read(handle, |plan| {
        let direction = match sign {
            CUFFT_FORWARD => Direction::Forward,
            CUFFT_INVERSE => Direction::Backward,
            _ => return refuse(INVALID_VALUE, format!("{sign} is no direction")),
        };
        let Made { shape, baked } = plan.made()?;
        if shape.kind.fixed_direction().is_some_and(|only| only != direction) {
            return refuse(INVALID_VALUE, format!("a plan for {} runs in the other direction", shape.kind));
        }
        if input.is_null() || output.is_null() {
            return refuse(EXEC_FAILED, "the input or the output is null");
        }
        let queue = plan.binding.as_ref().map_or(plan.stream.get(), |binding| binding.queue.get());
        let run = Run { queue, direction, input: input.cast(), output: output.cast(), work: plan.work_area.get() };
        unsafe { baked.enqueue(&run) }.map_err(in_execution)
    })
}

impl Plan {
    fn new(handle: cufftHandle) -> Self {
        Self {
            handle,
            made: None,
            binding: Binding::for_later_plans(),
            stream: Opaque::NULL,
            work_area: Opaque::NULL,
            allocates: true,
            patient_jit: false,
        }
    }

    pub fn is_made(&self) -> bool {
        self.made.is_some()
    }

    fn made(&self) -> Result<&Made> {
        self.made.as_ref().map_or_else(|| refuse(INVALID_PLAN, "no plan has been made on this handle"), Ok)
    }

    pub fn work_bytes(&self) -> Result<u64> {
        Ok(self.made()?.baked.work_bytes)
    }

    fn make(&mut self, shape: Result<Shape>) -> Result<u64> {
        if self.is_made() {
            return refuse(INVALID_PLAN, "a plan has already been made on this handle");
        }
        self.made = Some(self.bake(shape?, self.binding.as_deref())?);
        if self.allocates {
            self.work_area = Opaque::NULL;
        }
        self.work_bytes()
    }

    fn bake(&self, shape: Shape, binding: Option<&Binding>) -> Result<Made> {
        let baked = Baked::new(&shape, binding, self.allocates)?;
        let lengths: Vec<_> = shape.apart.axes.iter().rev().map(|axis| axis.len).collect();
        let (handle, kind, batch) = (self.handle, shape.kind, shape.apart.loops[0].len);
        let placements = ["Out of place", "In place"].into_iter().zip(baked.plans());
        let plans: String = placements.map(|(placement, plan)| format!("{placement}:\n{plan}")).collect();
        log(format_args!("baked plan {handle}: cuFFT {kind}, lengths {lengths:?}, batch {batch}\n{plans}"));
        Ok(Made { shape, baked })
    }

    pub fn set_stream(&mut self, stream: cudaStream_t) -> Result<()> {
        if self.binding.is_some() && !stream.is_null() {
            return refuse(INVALID_VALUE, "a plan that is bound to an OpenCL queue has no CUDA stream");
        }
        self.stream = Opaque::new(stream);
        Ok(())
    }

    pub fn set_work_area(&mut self, area: *mut c_void) -> Result<()> {
        self.work_area = Opaque::new(area);
        if let Some(made) = self.made.as_mut().filter(|_| !area.is_null()) {
            made.baked.free_own_areas();
        }
        Ok(())
    }

    pub fn do_without_work_area(&mut self) {
        if let Some(made) = &mut self.made {
            made.baked.free_own_areas();
            made.baked.work_bytes = 0;
        }
    }

    /// On another device a made plan is compiled again, and forgets its work area.
    pub fn bind(&mut self, binding: Option<Arc<Binding>>) -> Result<()> {
        let stays = match (&self.binding, &binding) {
            (Some(old), Some(new)) => old.shares_engine(new),
            (old, new) => old.is_none() && new.is_none(),
        };
        if !stays {
            self.made = self.made.as_ref().map(|made| self.bake(made.shape.clone(), binding.as_deref())).transpose()?;
            self.work_area = Opaque::NULL;
        }
        self.binding = binding;
        Ok(())
    }
}
