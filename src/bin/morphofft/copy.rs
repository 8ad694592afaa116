//! The floor for any transform: a kernel that reads the input once and writes it once.
#![allow(unsafe_code)]

use crate::arena::{Arena, OpenClArena};
use crate::measure::Pace;
use crate::session::Session;
use crate::workload::{GRAIN, Workload};
use anyhow::{Context, Result, ensure};
use opencl3::kernel::Kernel;
use opencl3::memory::ClMem;
use opencl3::types::cl_mem;
use std::ptr::{null, null_mut};

const SOURCE: &str = "__kernel void copy(__global const uint4* from, __global uint4* to) { to[get_global_id(0)] = from[get_global_id(0)]; }";
const ITEM_BYTES: usize = 16;

/// A kernel of two buffers, whose launches cost no more than a library's.
pub struct Launcher<'a> {
    session: &'a Session,
    kernel: Kernel,
    group_size: usize,
}

impl<'a> Launcher<'a> {
    /// # Safety
    /// The buffers must outlive the launcher, and hold all that its launches touch.
    pub unsafe fn new(
        session: &'a Session,
        name: &str,
        source: &str,
        options: &str,
        buffers: [cl_mem; 2],
    ) -> Result<Self> {
        let kernel = session.kernel(name, source, options)?;
        // SAFETY: both arguments are buffers.
        (0..).zip(&buffers).try_for_each(|(index, buffer)| unsafe { kernel.set_arg(index, buffer) })?;
        let group_size = 1 << kernel.get_work_group_size(session.listed.device.id())?.min(GRAIN / ITEM_BYTES).ilog2();
        Ok(Self { session, kernel, group_size })
    }

    /// `items` must be a multiple of 256.
    pub fn launch(&self, items: usize) -> Result<()> {
        let (queue, kernel) = (self.session.queue.get(), self.kernel.get());
        // opencl3's own call always makes an event, which would slow the shortest launches.
        let opencl = cl3::load_library().as_ref().ok().context("OpenCL is not loaded")?;
        let status =
            opencl.clEnqueueNDRangeKernel(queue, kernel, 1, null(), &items, &self.group_size, 0, null(), null_mut());
        ensure!(status == Some(0), "a kernel did not launch: status {status:?}");
        Ok(())
    }
}

pub struct CopyKernel<'a> {
    pub arena: &'a OpenClArena<'a>,
    launcher: Launcher<'a>,
}

impl<'a> CopyKernel<'a> {
    pub fn new(arena: &'a OpenClArena) -> Result<Self> {
        // SAFETY: the borrowed arena keeps the buffers alive, and they hold whole grains of any workload.
        let launcher =
            unsafe { Launcher::new(arena.session, "copy", SOURCE, "", [arena.input.get(), arena.output.get()]) }?;
        Ok(Self { arena, launcher })
    }

    /// Times the copy of as many bytes as a workload moves, and checks that its end equals that of `signal`.
    pub fn checked_seconds(&self, workload: &Workload, signal: &[u8], pace: Pace) -> Result<f64> {
        let (seconds, start, mut last) = (self.seconds(workload, pace)?, workload.moved_bytes() - GRAIN, [0; GRAIN]);
        self.arena.session.read(&self.arena.output, start, &mut last)?;
        ensure!(signal[start..].starts_with(&last), "the device does not copy correctly");
        Ok(seconds)
    }

    pub fn seconds(&self, workload: &Workload, pace: Pace) -> Result<f64> {
        let items = workload.moved_bytes() / ITEM_BYTES;
        self.arena.reset(workload)?;
        pace.seconds_per_call(&|| self.launcher.launch(items), &|| self.arena.finish())
    }
}
