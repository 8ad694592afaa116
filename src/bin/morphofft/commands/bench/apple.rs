//! Drives Morpho FFT through the interface of Apple's OpenCL_FFT.
#![allow(unsafe_code)]

use super::library::{Identity, Library, Planned, file_of, sign, succeed};
use crate::measure::{Arena, OpenClArena, Workload};
use anyhow::Result;
use morphofft::capi::apple::*;
use opencl3::memory::ClMem;
use opencl3::types::cl_mem;
use std::ptr::null_mut;

pub struct Apple<'a> {
    identity: Identity,
    arena: &'a OpenClArena<'a>,
}

impl<'a> Apple<'a> {
    pub fn ours(name: String, arena: &'a OpenClArena) -> Result<Self> {
        Ok(Self { identity: Identity { name, details: file_of(clFFT_CreatePlan as *const ())? }, arena })
    }
}

impl Library for Apple<'_> {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn arena(&self) -> &dyn Arena {
        self.arena
    }

    fn plan<'a>(&'a self, workload: &Workload) -> Result<Box<dyn Planned + 'a>> {
        let (case, arena) = (&workload.case, self.arena);
        let [x, y, z] = [0, 1, 2].map(|axis| u32::try_from(case.lengths.get(axis).copied().unwrap_or(1)));
        let (lengths, batch) = (clFFT_Dim3 { x: x?, y: y?, z: z? }, case.batch.try_into()?);
        let (dimension, format) =
            ([clFFT_1D, clFFT_2D, clFFT_3D][case.lengths.len() - 1], clFFT_InterleavedComplexFormat);
        let mut status = 0;
        // SAFETY: the context is live, and `status` is writable.
        let handle = unsafe { clFFT_CreatePlan(arena.session.context.get(), lengths, dimension, format, &mut status) };
        succeed("clFFT_CreatePlan", status)?;
        Ok(Box::new(Plan { arena, handle, batch, direction: sign(workload), output: arena.result(workload).get() }))
    }
}

struct Plan<'a> {
    arena: &'a OpenClArena<'a>,
    handle: clFFT_Plan,
    batch: i32,
    direction: clFFT_Direction,
    output: cl_mem,
}

impl Planned for Plan<'_> {
    fn enqueue(&self) -> Result<()> {
        let Self { arena, handle, batch, direction, output } = *self;
        let (queue, input, none) = (arena.session.queue.get(), arena.input.get(), null_mut());
        // SAFETY: the handles are live.
        let status = unsafe { clFFT_ExecuteInterleaved(queue, handle, batch, direction, input, output, 0, none, none) };
        succeed("clFFT_ExecuteInterleaved", status)
    }

    fn scratch_bytes(&self) -> Result<Option<usize>> {
        Ok(None)
    }
}

impl Drop for Plan<'_> {
    fn drop(&mut self) {
        clFFT_DestroyPlan(self.handle);
    }
}
