//! Libraries that go from host memory to host memory, with all transfers counted.
#![allow(unsafe_code)]

mod arrays;
mod fftw;

pub use arrays::Arrays;
pub use fftw::Fftw;

use super::cuda::CudaArena;
use super::cufft::CuFft;
use super::native::Native;
use super::{Identity, Library, Planned, Shared, c_functions, sign};
use crate::arena::{Arena, OpenClArena};
use crate::case::Case;
use crate::workload::Workload;
use anyhow::Result;
use std::ffi::c_int;

c_functions!(linked Functions {
    bake = morphofftBakeHost(plan: usize);
    execute = morphofftExecute(
        plan: usize, direction: c_int, input: *const u8, input_bytes: usize, output: *mut u8, output_bytes: usize
    );
});

pub struct Morpho<'a> {
    library: Native<'a>,
    identity: Identity,
    arrays: &'a Arrays,
}

impl<'a> Morpho<'a> {
    pub fn new(name: &str, memory: &str, arena: &'a OpenClArena, arrays: &'a Arrays) -> Result<Self> {
        let identity = Identity { name: name.into(), details: format!("morphofftExecute on {memory} memory") };
        Ok(Self { library: Native::new(name.into(), arena)?, identity, arrays })
    }
}

impl Library for Morpho<'_> {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn arena(&self) -> &dyn Arena {
        self.arrays
    }

    fn expresses(&self, case: &Case) -> bool {
        self.library.expresses(case)
    }

    fn plan<'a>(&'a self, workload: &Workload) -> Result<Box<dyn Planned + 'a>> {
        let (plan, direction) = (self.library.unbaked(workload)?, sign(workload));
        let [(input, read), (output, written)] = self.arrays.sides(workload);
        // SAFETY: the plan is live, and the arrays hold any workload.
        unsafe {
            Functions::LINKED.bake(plan.handle())?;
            Ok(Box::new(move || Functions::LINKED.execute(plan.handle(), direction, input, read, output, written)))
        }
    }
}

/// cudaMemcpy, cuFFT and cudaMemcpy.
pub struct Cuda<'a> {
    library: CuFft<'a>,
    arena: &'a CudaArena,
    arrays: &'a Arrays,
}

impl<'a> Cuda<'a> {
    pub fn new(library: Shared, arena: &'a CudaArena, arrays: &'a Arrays) -> Result<Self> {
        Ok(Self { library: CuFft::peer(library, "cuFFT with copies".into(), arena)?, arena, arrays })
    }
}

impl Library for Cuda<'_> {
    fn identity(&self) -> &Identity {
        self.library.identity()
    }

    fn arena(&self) -> &dyn Arena {
        self.arrays
    }

    fn expresses(&self, case: &Case) -> bool {
        self.library.expresses(case)
    }

    fn plan<'a>(&'a self, workload: &Workload) -> Result<Box<dyn Planned + 'a>> {
        let (plan, arena) = (self.library.plan(workload)?, self.arena);
        let result = if workload.in_place() { arena.input } else { arena.output };
        let [(input, read), (output, written)] = self.arrays.sides(workload);
        // SAFETY: the arrays and the arena hold any workload, and the copies block.
        Ok(Box::new(move || unsafe {
            arena.make_current()?;
            arena.driver.upload(arena.input, input, read)?;
            plan.enqueue()?;
            arena.driver.download(output, result, written)
        }))
    }
}
