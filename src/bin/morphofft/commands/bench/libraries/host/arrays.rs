//! The host's arrays on which workloads run.
#![allow(unsafe_code)]

use crate::arena::Arena;
use crate::commands::bench::libraries::c_functions;
use crate::session::Session;
use crate::verify::data::POISON;
use crate::workload::Workload;
use anyhow::Result;
use morphofft::End;
use opencl3::types::cl_context;
use std::cell::RefCell;

c_functions!(linked Functions {
    allocate = morphofftAllocateHost(context: cl_context, bytes: usize, memory: *mut *mut u8);
});

/// An input and an output for any of the workloads. They last until the process ends.
pub struct Arrays {
    pointers: [*mut u8; 2],
    signal: RefCell<Vec<u8>>,
}

impl Arrays {
    /// Aligned as the allocators of FFT libraries align.
    pub fn ordinary(bytes: usize) -> Self {
        const ALIGNMENT: usize = 128;
        let pointers = [(); 2].map(|()| {
            let first = vec![0u8; bytes + ALIGNMENT].leak().as_mut_ptr();
            first.wrapping_add(first.align_offset(ALIGNMENT))
        });
        Self { pointers, signal: Default::default() }
    }

    pub fn pinned(session: &Session, bytes: usize) -> Result<Self> {
        let mut pointers = [std::ptr::null_mut(); 2];
        for pointer in &mut pointers {
            // SAFETY: the context is live, and the address has a place to go.
            unsafe { Functions::LINKED.allocate(session.context.get(), bytes, pointer) }?;
        }
        Ok(Self { pointers, signal: Default::default() })
    }

    /// The start and the bytes of a workload's input, and of its result.
    pub fn sides(&self, workload: &Workload) -> [(*mut u8, usize); 2] {
        let output = self.pointers[usize::from(!workload.in_place())];
        [(self.pointers[0], workload.bytes(End::Input)), (output, workload.bytes(End::Output))]
    }

    fn with(&self, workload: &Workload, end: End, visit: impl FnOnce(&mut [u8])) {
        let (start, bytes) = self.sides(workload)[end as usize];
        // SAFETY: the array holds any workload, and no transform runs meanwhile.
        visit(unsafe { std::slice::from_raw_parts_mut(start, bytes) })
    }
}

impl Arena for Arrays {
    fn load(&self, signal: &[u8]) -> Result<()> {
        signal.clone_into(&mut self.signal.borrow_mut());
        Ok(())
    }

    fn reset(&self, workload: &Workload) -> Result<()> {
        self.with(workload, End::Output, |output| output.fill(POISON));
        self.with(workload, End::Input, |input| input.copy_from_slice(&self.signal.borrow()[..input.len()]));
        Ok(())
    }

    fn finish(&self) -> Result<()> {
        Ok(())
    }

    fn read_result(&self, workload: &Workload, bytes: &mut [u8]) -> Result<()> {
        self.with(workload, End::Output, |output| bytes[..output.len()].copy_from_slice(output));
        Ok(())
    }
}
