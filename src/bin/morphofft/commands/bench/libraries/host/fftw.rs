//! FFTW, from the system's libraries.
#![allow(unsafe_code)]

use super::Arrays;
use crate::arena::Arena;
use crate::case::{Case, Kind, Task};
use crate::commands::bench::libraries::{Identity, Library, Planned, Shared, sign};
use crate::measure::Pace;
use crate::workload::Workload;
use anyhow::{Result, ensure};
use morphofft::Axis;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

const MEASURE: c_uint = 0;

/// A length, an input stride and an output stride.
type Dimensions = *const [u64; 3];
type PlanComplex =
    unsafe extern "C" fn(c_int, Dimensions, c_int, Dimensions, *mut u8, *mut u8, c_int, c_uint) -> *mut c_void;
type PlanReal = unsafe extern "C" fn(c_int, Dimensions, c_int, Dimensions, *mut u8, *mut u8, c_uint) -> *mut c_void;
type UsePlan = unsafe extern "C" fn(*mut c_void);

/// FFTW has a library, and a prefix of its names, for each precision.
#[derive(Clone, Copy)]
struct Functions(Shared, &'static str);

impl Functions {
    /// # Safety
    /// `F` must be the symbol's pointer type.
    unsafe fn get<F: Copy>(self, name: &str) -> Result<F> {
        unsafe { self.0.function(&format!("{}_{name}", self.1)) }
    }
}

pub struct Fftw<'a> {
    libraries: [Functions; 2],
    threads: usize,
    identity: Identity,
    arrays: &'a Arrays,
}

impl<'a> Fftw<'a> {
    pub fn new(threads: usize, planning_seconds: f64, arrays: &'a Arrays) -> Result<Self> {
        let open = |file: &str, prefix| Shared::open(file.as_ref()).map(|shared| Functions(shared, prefix));
        let libraries = [open("libfftw3f_threads.so.3", "fftwf")?, open("libfftw3_threads.so.3", "fftw")?];
        // SAFETY: the types are those of FFTW's manual.
        let version = unsafe {
            for library in libraries {
                ensure!(library.get::<unsafe extern "C" fn() -> c_int>("init_threads")?() != 0, "FFTW has no threads");
                library.get::<unsafe extern "C" fn(f64)>("set_timelimit")?(planning_seconds);
            }
            CStr::from_ptr(libraries[0].get::<*const c_char>("version")?).to_string_lossy()
        };
        let identity = Identity {
            name: format!("FFTW, {threads} {}", if threads == 1 { "core" } else { "cores" }),
            details: format!("{version}, with FFTW_MEASURE for about {planning_seconds} s a plan at most"),
        };
        Ok(Self { libraries, threads, identity, arrays })
    }
}

struct Plan {
    handle: *mut c_void,
    execute: UsePlan,
    destroy: UsePlan,
}

impl Planned for Plan {
    fn enqueue(&self) -> Result<()> {
        // SAFETY: the plan is live, and its arrays last until the process ends.
        unsafe { (self.execute)(self.handle) };
        Ok(())
    }
}

impl Drop for Plan {
    fn drop(&mut self) {
        // SAFETY: the handle is this plan's, and is not used again.
        unsafe { (self.destroy)(self.handle) }
    }
}

impl Library for Fftw<'_> {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn arena(&self) -> &dyn Arena {
        self.arrays
    }

    fn expresses(&self, case: &Case) -> bool {
        case.task == Task::Fourier && !case.has_windows()
    }

    fn plan<'a>(&'a self, workload: &Workload) -> Result<Box<dyn Planned + 'a>> {
        let (library, problem) = (self.libraries[workload.precision() as usize], &workload.trial.problem);
        let slowest_first =
            |axes: &[Axis]| Vec::from_iter(axes.iter().rev().map(|it| [it.len, it.input_stride, it.output_stride]));
        let lists = [slowest_first(&problem.axes), slowest_first(&problem.loops)];
        let [(rank, axes), (depth, loops)] = lists.each_ref().map(|list| (list.len() as c_int, list.as_ptr()));
        let [(input, _), (output, _)] = self.arrays.sides(workload);
        // SAFETY: the types are those of FFTW's manual, and the arrays hold any workload.
        let plan = unsafe {
            library.get::<unsafe extern "C" fn(c_int)>("plan_with_nthreads")?(self.threads as c_int);
            let real =
                |name| library.get::<PlanReal>(name).map(|plan| plan(rank, axes, depth, loops, input, output, MEASURE));
            let handle = match workload.case.kind {
                Kind::RealToComplex => real("plan_guru64_dft_r2c")?,
                Kind::ComplexToReal => real("plan_guru64_dft_c2r")?,
                _ => library.get::<PlanComplex>("plan_guru64_dft")?(
                    rank,
                    axes,
                    depth,
                    loops,
                    input,
                    output,
                    sign(workload),
                    MEASURE,
                ),
            };
            ensure!(!handle.is_null(), "FFTW has no plan");
            Plan { handle, execute: library.get("execute")?, destroy: library.get("destroy_plan")? }
        };
        Ok(Box::new(plan))
    }

    fn own_pace(&self) -> Option<Pace> {
        Some(Pace::BRISK)
    }
}
