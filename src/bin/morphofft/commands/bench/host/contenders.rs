//! The ways to transform host memory that use a device.
#![allow(unsafe_code)]

use crate::arena::OpenClArena;
use crate::commands::bench::cuda::CudaArena;
use crate::commands::bench::cufft::CuFft;
use crate::commands::bench::library::{Identity, Library, Shared, c_functions, sign};
use crate::commands::bench::native::Native;
use crate::measure::Pace;
use crate::session::Session;
use crate::workload::{Signals, Workload};
use anyhow::Result;
use morphofft::End;
use opencl3::types::cl_context;
use std::ffi::c_int;
use std::ptr::null_mut;

c_functions!(linked Functions {
    bake = morphofftBakeHost(plan: usize);
    execute = morphofftExecute(
        plan: usize, direction: c_int, input: *const u8, input_bytes: usize, output: *mut u8, output_bytes: usize
    );
    allocate = morphofftAllocateHost(context: cl_context, bytes: usize, memory: *mut *mut u8);
});

/// Transforms its contender's arrays, and returns when the result is there.
pub type Planned<'a> = Box<dyn Fn() -> Result<()> + 'a>;

pub trait Contender {
    fn identity(&self) -> &Identity;
    fn arrays(&self) -> &Arrays;
    fn expresses(&self, workload: &Workload) -> bool;
    /// May overwrite the arrays.
    fn plan<'a>(&'a self, workload: &'a Workload) -> Result<Planned<'a>>;

    fn pace(&self) -> Pace {
        Pace::CAREFUL
    }
}

/// An input and an output array for any of the workloads. They last until the process ends.
pub struct Arrays([*mut u8; 2]);

impl Arrays {
    /// Aligned as the allocators of FFT libraries align.
    pub fn ordinary(bytes: usize) -> Self {
        const ALIGNMENT: usize = 128;
        Self([(); 2].map(|()| {
            let first = vec![0u8; bytes + ALIGNMENT].leak().as_mut_ptr();
            first.wrapping_add(first.align_offset(ALIGNMENT))
        }))
    }

    pub fn pointer(&self, workload: &Workload, end: End) -> *mut u8 {
        self.0[usize::from(end == End::Output && !workload.in_place())]
    }

    pub fn with<R>(&self, workload: &Workload, end: End, visit: impl FnOnce(&mut [u8]) -> R) -> R {
        // SAFETY: the array holds any workload, and no transform runs meanwhile.
        visit(unsafe { std::slice::from_raw_parts_mut(self.pointer(workload, end), workload.bytes(end)) })
    }
}

pub struct Morpho<'a> {
    library: Native<'a>,
    identity: Identity,
    arrays: Arrays,
}

impl<'a> Morpho<'a> {
    pub fn new(arena: &'a OpenClArena, bytes: usize, pinned: bool) -> Result<Self> {
        let (name, memory) =
            if pinned { ("Morpho, pinned", "morphofftAllocateHost's") } else { ("Morpho", "ordinary") };
        let identity = Identity { name: name.into(), details: format!("morphofftExecute on {memory} memory") };
        let mut arrays = if pinned { Arrays([null_mut(); 2]) } else { Arrays::ordinary(bytes) };
        for array in arrays.0.iter_mut().filter(|_| pinned) {
            // SAFETY: the context is live, and the address has a place to go.
            unsafe { Functions::LINKED.allocate(arena.session.context.get(), bytes, array) }?;
        }
        Ok(Self { library: Native::new(name.into(), arena)?, identity, arrays })
    }
}

impl Contender for Morpho<'_> {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn arrays(&self) -> &Arrays {
        &self.arrays
    }

    fn expresses(&self, workload: &Workload) -> bool {
        self.library.expresses(&workload.case)
    }

    fn plan<'a>(&'a self, workload: &'a Workload) -> Result<Planned<'a>> {
        let plan = self.library.unbaked(workload)?;
        let [(input, read), (output, written)] =
            [End::Input, End::Output].map(|end| (self.arrays.pointer(workload, end), workload.bytes(end)));
        // SAFETY: the plan is live, and the arrays hold any workload.
        unsafe {
            Functions::LINKED.bake(plan.handle())?;
            Ok(Box::new(move || Functions::LINKED.execute(plan.handle(), sign(workload), input, read, output, written)))
        }
    }
}

/// cudaMemcpy, cuFFT and cudaMemcpy, from and to ordinary memory.
pub struct Cuda {
    library: CuFft<'static>,
    arena: &'static CudaArena,
    arrays: Arrays,
}

impl Cuda {
    pub fn new(library: Shared, session: &Session, signals: &Signals) -> Result<Self> {
        let arena = Box::leak(Box::new(CudaArena::new(&session.listed, signals)?));
        let library = CuFft::peer(library, "cuFFT with copies".into(), arena)?;
        Ok(Self { library, arena, arrays: Arrays::ordinary(signals.buffer_bytes()) })
    }
}

impl Contender for Cuda {
    fn identity(&self) -> &Identity {
        self.library.identity()
    }

    fn arrays(&self) -> &Arrays {
        &self.arrays
    }

    fn expresses(&self, workload: &Workload) -> bool {
        self.library.expresses(&workload.case)
    }

    fn plan<'a>(&'a self, workload: &'a Workload) -> Result<Planned<'a>> {
        let (plan, arena) = (self.library.plan(workload)?, self.arena);
        let result = if workload.in_place() { arena.input } else { arena.output };
        let [input, output] = [End::Input, End::Output].map(|end| self.arrays.pointer(workload, end));
        // SAFETY: the arrays and the arena hold any workload, and the copies block.
        Ok(Box::new(move || unsafe {
            arena.driver.upload(arena.input, input, workload.bytes(End::Input))?;
            plan.enqueue()?;
            arena.driver.download(output, result, workload.bytes(End::Output))
        }))
    }
}
