//! The device's buffers on which workloads run.

use crate::session::{Buffer, Operands, Session};
use crate::verify::data::POISON;
use crate::workload::{Signals, Workload};
use anyhow::Result;
use morphofft::{End, Transform};
use opencl3::memory::ClMem;
use opencl3::types::cl_mem;

/// An input and an output on a device, allocated once for all workloads.
pub trait Arena {
    /// Keeps a signal on the device.
    fn load(&self, signal: &[u8]) -> Result<()>;
    /// Copies the signal to the input and poisons the output. It may return before that is done.
    fn reset(&self, workload: &Workload) -> Result<()>;
    fn finish(&self) -> Result<()>;
    /// Puts each plane of the result where [`Workload::plane`] says.
    fn read_result(&self, workload: &Workload, bytes: &mut [u8]) -> Result<()>;
}

pub struct OpenClArena<'a> {
    pub session: &'a Session,
    pub input: Buffer,
    pub output: Buffer,
    /// The second planes of a planar input and output.
    imaginary: [Buffer; 2],
    signal: Buffer,
}

impl<'a> OpenClArena<'a> {
    pub fn new(session: &'a Session, signals: &Signals) -> Result<Self> {
        let whole = || session.allocate(signals.buffer_bytes());
        let plane = || session.allocate(signals.second_plane_bytes);
        Ok(Self { session, input: whole()?, output: whole()?, imaginary: [plane()?, plane()?], signal: whole()? })
    }

    fn buffers(&self, workload: &Workload, end: End) -> [&Buffer; 2] {
        let side = usize::from(end == End::Output && !workload.in_place());
        [[&self.input, &self.output][side], &self.imaginary[side]]
    }

    /// The planes of a workload's input and of its result. Only a planar side uses the second.
    pub fn handles(&self, workload: &Workload) -> [[cl_mem; 2]; 2] {
        [End::Input, End::Output].map(|end| self.buffers(workload, end).map(ClMem::get))
    }

    /// The buffer that holds a workload's result, or its real parts.
    pub fn result(&self, workload: &Workload) -> &Buffer {
        self.buffers(workload, End::Output)[0]
    }

    /// Queues a plain workload on the session's engine, with `others` for all but its input and output.
    pub fn enqueue(&self, transform: &Transform, workload: &Workload, others: Operands) -> Result<()> {
        let [input, output] = [&self.input, &self.output].map(std::slice::from_ref);
        let operands = Operands { input, output, ..others };
        self.session.enqueue(transform, workload.trial.direction, workload.trial.scale, &operands)
    }
}

impl Arena for OpenClArena<'_> {
    fn load(&self, signal: &[u8]) -> Result<()> {
        self.session.write(&self.signal, 0, signal)
    }

    fn reset(&self, workload: &Workload) -> Result<()> {
        if workload.planes(End::Input) == 2 {
            self.session.copy(&self.signal, workload.plane(1), &self.imaginary[0])?;
        }
        if workload.planes(End::Output) == 2 {
            self.session.fill(&self.imaginary[1], workload.plane(0), POISON)?;
        }
        self.session.copy(&self.signal, 0..workload.buffer_bytes(), &self.input)?;
        self.session.fill(&self.output, 0..workload.buffer_bytes(), POISON)
    }

    fn finish(&self) -> Result<()> {
        self.session.finish()
    }

    fn read_result(&self, workload: &Workload, bytes: &mut [u8]) -> Result<()> {
        let mut planes = self.buffers(workload, End::Output).into_iter().take(workload.planes(End::Output)).enumerate();
        planes.try_for_each(|(index, buffer)| self.session.read(buffer, 0, &mut bytes[workload.plane(index)]))
    }
}
