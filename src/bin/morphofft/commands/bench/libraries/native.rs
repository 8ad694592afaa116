//! Drives Morpho FFT through morphofft.h.
#![allow(unsafe_code)]

use super::clfft::{self, ClFft};
use super::{Identity, Library, Planned, c_functions, sign};
use crate::arena::{Arena, OpenClArena};
use crate::case::{Case, Flag, Step, Task};
use crate::verify::pointwise::Table;
use crate::workload::Workload;
use anyhow::Result;
use morphofft::{Axis, End};
use opencl3::types::cl_context;
use std::ffi::c_int;
use std::ptr::null;

c_functions!(linked Functions {
    create = morphofftCreatePlan(plan: *mut usize, context: cl_context, rank: usize, lengths: *const u64);
    axes = morphofftSetAxes(plan: usize, rank: usize, axes: *const [u64; 3]);
    loops = morphofftSetBatchAxes(plan: usize, count: usize, axes: *const [u64; 3]);
    windows = morphofftSetWindows(plan: usize, side: c_int, count: usize, windows: *const [u64; 2]);
    offsets = morphofftSetOffsets(plan: usize, input: u64, output: u64);
    convolution = morphofftSetConvolution(plan: usize, layout: c_int, step: c_int);
    filter = morphofftSetHostFilter(plan: usize, form: c_int, taps: *const u64, values: *const u8, bytes: usize);
    scale = morphofftSetScale(plan: usize, direction: c_int, scale: f64);
});

const TAPS: c_int = 1;
const SPECTRUM: c_int = 2;

/// Its plans are clFFT's, and are baked and run by clFFT's functions.
pub struct Native<'a>(ClFft<'a>);

impl<'a> Native<'a> {
    pub fn new(name: String, arena: &'a OpenClArena) -> Result<Self> {
        Ok(Self(ClFft::ours(name, arena)?.with_extras()))
    }
}

/// # Safety
/// The plan must be live.
unsafe fn set_operation(plan: usize, workload: &Workload) -> Result<()> {
    let (functions, trial) = (Functions::LINKED, &workload.trial);
    // SAFETY: each array is passed with its length, or has one entry for each axis.
    unsafe {
        if let Task::Convolution { step, .. } = workload.case.task {
            functions.convolution(plan, clfft::layout(&trial.problem, End::Input), step as c_int + 1)?;
            if step.has_filter() {
                let (form, taps) = trial.taps.as_ref().map_or((SPECTRUM, null()), |taps| (TAPS, taps.as_ptr()));
                let values = Table::new(trial).bytes;
                functions.filter(plan, form, taps, values.as_ptr(), values.len())?;
            }
        }
        functions.scale(plan, sign(workload), trial.scale)?;
        functions.scale(plan, -sign(workload), 1.0)
    }
}

impl Library for Native<'_> {
    fn identity(&self) -> &Identity {
        self.0.identity()
    }

    fn arena(&self) -> &dyn Arena {
        self.0.arena
    }

    fn expresses(&self, case: &Case) -> bool {
        match case.task {
            Task::Convolution { step, .. } => {
                step != Step::Callback && case.has(Flag::PlanarInput) == case.has(Flag::PlanarOutput)
            }
            _ => true,
        }
    }

    fn plan<'a>(&'a self, workload: &Workload) -> Result<Box<dyn Planned + 'a>> {
        self.unbaked(workload)?.bake()
    }
}

impl Native<'_> {
    pub fn unbaked(&self, workload: &Workload) -> Result<clfft::Plan<'_>> {
        let (functions, arena, problem) = (Functions::LINKED, self.0.arena, &workload.trial.problem);
        let in_c = |axes: &[Axis]| Vec::from_iter(axes.iter().map(|it| [it.len, it.input_stride, it.output_stride]));
        let (axes, loops, mut handle) = (in_c(&problem.axes), in_c(&problem.loops), 0);
        // SAFETY: the context is live, and each array is passed with its length.
        unsafe {
            functions.create(&mut handle, arena.session.context.get(), axes.len(), workload.case.lengths.as_ptr())?;
            let plan = clfft::Plan::new(&self.0, handle, workload)?;
            functions.offsets(handle, problem.input.offset, problem.output.offset)?;
            functions.axes(handle, axes.len(), axes.as_ptr())?;
            functions.loops(handle, loops.len(), loops.as_ptr())?;
            for (side, windows) in (1..).zip(&workload.case.windows) {
                let windows: Vec<_> = windows.iter().map(|window| [window.start, window.len]).collect();
                functions.windows(handle, side, windows.len(), windows.as_ptr())?;
            }
            set_operation(handle, workload)?;
            Ok(plan)
        }
    }
}
