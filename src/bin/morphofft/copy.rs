//! The floor for any transform: a kernel that reads the input once and writes it once.
#![allow(unsafe_code)]

use crate::measure::{Arena, GRAIN, OpenClArena, Pace, Workload};
use anyhow::{Context, Result, anyhow, ensure};
use morphofft::End;
use opencl3::kernel::Kernel;
use opencl3::memory::ClMem;
use opencl3::program::Program;
use std::ptr::{null, null_mut};

const SOURCE: &str = "__kernel void copy(__global const uint4* from, __global uint4* to) { to[get_global_id(0)] = from[get_global_id(0)]; }";
const ITEM_BYTES: usize = 16;

pub struct CopyKernel<'a> {
    pub arena: &'a OpenClArena<'a>,
    kernel: Kernel,
    group_size: usize,
}

impl<'a> CopyKernel<'a> {
    pub fn new(arena: &'a OpenClArena) -> Result<Self> {
        let program = Program::create_and_build_from_source(&arena.session.context, SOURCE, "")
            .map_err(|log| anyhow!("the copy kernel did not compile: {log}"))?;
        let kernel = Kernel::create(&program, "copy")?;
        // SAFETY: both arguments are buffers, which the borrowed arena keeps alive.
        unsafe {
            kernel.set_arg(0, &arena.input.get())?;
            kernel.set_arg(1, &arena.output.get())?;
        }
        let group_size =
            1 << kernel.get_work_group_size(arena.session.listed.device.id())?.min(GRAIN / ITEM_BYTES).ilog2();
        Ok(Self { arena, kernel, group_size })
    }

    /// Times the copy of a workload's input, which is the start of `signal`, and checks it.
    pub fn checked_seconds(&self, workload: &Workload, signal: &[u8], staging: &mut [u8]) -> Result<f64> {
        let seconds = self.seconds(workload, Pace::CAREFUL)?;
        let copied = &mut staging[..copied_bytes(workload)];
        self.arena.read(End::Output, copied)?;
        ensure!(signal.starts_with(copied), "the device does not copy correctly");
        Ok(seconds)
    }

    pub fn seconds(&self, workload: &Workload, pace: Pace) -> Result<f64> {
        let bytes = copied_bytes(workload);
        let (queue, kernel, items) = (self.arena.session.queue.get(), self.kernel.get(), bytes / ITEM_BYTES);
        // opencl3's own call always makes an event, which would slow the shortest copies.
        let opencl = cl3::load_library().as_ref().ok().context("OpenCL is not loaded")?;
        let launch = || {
            let status = opencl.clEnqueueNDRangeKernel(
                queue,
                kernel,
                1,
                null(),
                &items,
                &self.group_size,
                0,
                null(),
                null_mut(),
            );
            ensure!(status == Some(0), "the copy kernel did not launch: status {status:?}");
            Ok(())
        };
        self.arena.reset(workload)?;
        pace.seconds_per_call(&launch, &|| self.arena.finish())
    }
}

fn copied_bytes(workload: &Workload) -> usize {
    workload.bytes(End::Input).next_multiple_of(GRAIN)
}
