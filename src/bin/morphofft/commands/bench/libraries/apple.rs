//! Drives Morpho FFT through the interface of Apple's OpenCL_FFT.
#![allow(unsafe_code)]

use super::{Identity, Library, Planned, file_of, sign, succeed};
use crate::arena::{Arena, OpenClArena};
use crate::case::{Case, Flag, Kind, Task};
use crate::workload::Workload;
use anyhow::Result;
use morphofft::Precision;
use morphofft::capi::apple::*;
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

    fn expresses(&self, case: &Case) -> bool {
        let is_complex =
            case.kind == Kind::Complex && case.precision == Precision::Single && case.task == Task::Fourier;
        let has_one_layout = case.has(Flag::PlanarInput) == case.has(Flag::PlanarOutput);
        is_complex && has_one_layout && case.has_classic_shape() && case.has_only(&Flag::PLANAR)
    }

    fn plan<'a>(&'a self, workload: &Workload) -> Result<Box<dyn Planned + 'a>> {
        let (case, arena) = (&workload.case, self.arena);
        let [x, y, z] = [0, 1, 2].map(|axis| u32::try_from(case.lengths.get(axis).copied().unwrap_or(1)));
        let (lengths, batch) = (clFFT_Dim3 { x: x?, y: y?, z: z? }, case.batch.try_into()?);
        let (dimension, is_planar) =
            ([clFFT_1D, clFFT_2D, clFFT_3D][case.lengths.len() - 1], case.has(Flag::PlanarInput));
        let format = if is_planar { clFFT_SplitComplexFormat } else { clFFT_InterleavedComplexFormat };
        let mut status = 0;
        // SAFETY: the context is live, and `status` is writable.
        let handle = unsafe { clFFT_CreatePlan(arena.session.context.get(), lengths, dimension, format, &mut status) };
        succeed("clFFT_CreatePlan", status)?;
        Ok(Box::new(Plan {
            arena,
            handle,
            batch,
            direction: sign(workload),
            is_planar,
            buffers: arena.handles(workload),
        }))
    }
}

struct Plan<'a> {
    arena: &'a OpenClArena<'a>,
    handle: clFFT_Plan,
    batch: i32,
    direction: clFFT_Direction,
    is_planar: bool,
    buffers: [[cl_mem; 2]; 2],
}

impl Planned for Plan<'_> {
    fn enqueue(&self) -> Result<()> {
        let Self { arena, handle, batch, direction, is_planar, buffers: [from, to] } = *self;
        let (queue, none) = (arena.session.queue.get(), null_mut());
        // SAFETY: the handles are live.
        let status = unsafe {
            match is_planar {
                true => {
                    clFFT_ExecutePlannar(queue, handle, batch, direction, from[0], from[1], to[0], to[1], 0, none, none)
                }
                false => clFFT_ExecuteInterleaved(queue, handle, batch, direction, from[0], to[0], 0, none, none),
            }
        };
        succeed("Apple's execution", status)
    }
}

impl Drop for Plan<'_> {
    fn drop(&mut self) {
        clFFT_DestroyPlan(self.handle);
    }
}
