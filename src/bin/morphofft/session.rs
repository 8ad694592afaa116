//! Chooses an OpenCL device, and moves bytes to and from it.
#![allow(unsafe_code)]

use anyhow::{Context as _, Result, anyhow};
use clap::ValueEnum;
use morphofft::{
    Call, Direction, Engine, Filter, FilterSource, Limits, Options, Problem, Transform, best_device, find_device,
};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::kernel::Kernel;
use opencl3::memory::{CL_MEM_READ_WRITE, ClMem};
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, cl_mem};
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::Arc;

pub use morphofft::{DeviceKind, Listed, list_devices};

pub type Buffer = opencl3::memory::Buffer<u8>;

#[derive(clap::Args, Default)]
pub struct DeviceChoice {
    /// A number from `morphofft devices`, or part of a device's or platform's name [default: 0, the best]
    #[arg(long)]
    pub device: Option<String>,
}

impl DeviceChoice {
    /// The options that make a worker, or a user who repeats a failure, plan in the same way.
    pub fn as_options(&self, limits: Option<PretendLimits>) -> Vec<String> {
        let limits = limits.and_then(|limits| limits.to_possible_value());
        let limits = limits.map(|value| format!("--limits={}", value.get_name()));
        self.device.iter().map(|device| format!("--device={device}")).chain(limits).collect()
    }

    pub fn find(&self) -> Result<Listed> {
        Ok(self.device.as_deref().map_or_else(best_device, find_device)?)
    }
}

/// Limits to plan for in place of the device's own, which reach kernels that it would not choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum PretendLimits {
    /// An NVIDIA H100
    LargeGpu,
    /// 16 KiB of local memory and 128 work-items
    SmallGpu,
    /// The small GPU with one work-item per group
    OneItem,
    /// The small GPU with clusters like CUDA's, each played by one work-group
    Clusters,
    /// A CPU with 16 KiB of local memory and vectors of 16 bytes
    SmallCpu,
}

impl PretendLimits {
    pub fn limits(self) -> Limits {
        match self {
            Self::LargeGpu => Limits::LARGE_GPU,
            Self::SmallGpu => Limits::SMALL_GPU,
            Self::Clusters => Limits { cluster_size: 8, group_size: 64, ..Limits::SMALL_GPU },
            Self::SmallCpu => Limits { vector_bytes: 16, ..Limits::SMALL_GPU },
            Self::OneItem => Limits { group_size: 1, ..Limits::SMALL_GPU },
        }
    }
}

pub fn planning_options(pretend: Option<PretendLimits>, avoid_scratch: bool) -> Options {
    Options { limits: pretend.map(PretendLimits::limits), avoid_scratch, recipe: None }
}

/// The buffers of one run of a transform. In place, `output` is not used.
#[derive(Default)]
pub struct Operands<'a> {
    pub input: &'a [Buffer],
    pub output: &'a [Buffer],
    pub scratch: Option<&'a Buffer>,
    pub load_data: Option<&'a Buffer>,
    pub store_data: Option<&'a Buffer>,
    pub filter: Option<&'a Filter>,
    pub pointwise_data: Option<&'a Buffer>,
}

impl<'a> Operands<'a> {
    pub fn call(&self, queue: &CommandQueue, direction: Direction, scale: f64) -> Call<'a> {
        let handle = |buffer: Option<&Buffer>| -> cl_mem { buffer.map_or(null_mut(), ClMem::get) };
        Call {
            queue: queue.get(),
            direction,
            scale,
            input: [0, 1].map(|plane| handle(self.input.get(plane))),
            output: [0, 1].map(|plane| handle(self.output.get(plane))),
            scratch: handle(self.scratch),
            load_data: handle(self.load_data),
            store_data: handle(self.store_data),
            filter: self.filter,
            pointwise_data: handle(self.pointwise_data),
            ..Call::default()
        }
    }
}

/// A context, an in-order queue and an engine on one device.
pub struct Session {
    pub engine: Engine,
    pub queue: CommandQueue,
    pub context: Arc<Context>,
    pub listed: Listed,
}

impl Session {
    pub fn open(choice: &DeviceChoice, cache_folder: Option<PathBuf>) -> Result<Self> {
        let listed = choice.find()?;
        let context = Context::from_device(&listed.device).context("creating an OpenCL context")?;
        let queue = CommandQueue::create_default(&context, 0).context("creating an OpenCL queue")?;
        // SAFETY: the context is live and was made from this device.
        let engine = unsafe { Engine::new(context.get(), listed.device.id(), cache_folder) }?;
        Ok(Self { engine, queue, context: context.into(), listed })
    }

    pub fn with_new_queue(&self) -> Result<Self> {
        let queue = CommandQueue::create_default(&self.context, 0).context("creating an OpenCL queue")?;
        Ok(Self { engine: self.engine.clone(), queue, context: self.context.clone(), listed: self.listed.clone() })
    }

    /// Compiles one of the tool's own kernels.
    pub fn kernel(&self, name: &str, source: &str, options: &str) -> Result<Kernel> {
        let program = Program::create_and_build_from_source(&self.context, source, options)
            .map_err(|log| anyhow!("the {name} kernel did not compile: {log}"))?;
        Ok(Kernel::create(&program, name)?)
    }

    pub fn allocate(&self, bytes: usize) -> Result<Buffer> {
        // SAFETY: no host pointer is given.
        unsafe { Buffer::create(&self.context, CL_MEM_READ_WRITE, bytes, null_mut()) }
            .with_context(|| format!("allocating {bytes} bytes on the device"))
    }

    pub fn upload(&self, bytes: &[u8]) -> Result<Buffer> {
        let buffer = self.allocate(bytes.len())?;
        self.write(&buffer, 0, bytes)?;
        Ok(buffer)
    }

    pub fn write(&self, buffer: &Buffer, offset: usize, bytes: &[u8]) -> Result<()> {
        // SAFETY: the call blocks, so the slice outlives it.
        unsafe { self.queue.enqueue_write_buffer(&mut alias(buffer), CL_BLOCKING, offset, bytes, &[]) }
            .context("writing to the device")?;
        Ok(())
    }

    pub fn read(&self, buffer: &Buffer, offset: usize, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: the call blocks, so the slice outlives it.
        unsafe { self.queue.enqueue_read_buffer(buffer, CL_BLOCKING, offset, bytes, &[]) }
            .context("reading from the device")?;
        Ok(())
    }

    pub fn download(&self, buffer: &Buffer) -> Result<Vec<u8>> {
        let mut bytes = vec![0; buffer.size()?];
        self.read(buffer, 0, &mut bytes)?;
        Ok(bytes)
    }

    /// Queues the setting of a range, whose ends are multiples of four, to one byte.
    pub fn fill(&self, buffer: &Buffer, range: Range<usize>, byte: u8) -> Result<()> {
        // In pieces, so that a driver's fill kernel never counts beyond 32 bits.
        const PIECE: usize = 1 << 30;
        for start in range.clone().step_by(PIECE) {
            // SAFETY: OpenCL copies the pattern and checks the range.
            unsafe {
                self.queue.enqueue_fill_buffer(&mut alias(buffer), &[byte; 4], start, PIECE.min(range.end - start), &[])
            }
            .context("filling a buffer")?;
        }
        Ok(())
    }

    /// Queues a copy to the start of a buffer.
    pub fn copy(&self, from: &Buffer, range: Range<usize>, to: &Buffer) -> Result<()> {
        // SAFETY: OpenCL checks the ranges.
        unsafe { self.queue.enqueue_copy_buffer(from, &mut alias(to), range.start, 0, range.len(), &[]) }
            .context("copying a buffer")?;
        Ok(())
    }

    pub fn filter(&self, problem: &Problem, source: FilterSource, buffer: &Buffer) -> Result<Filter> {
        // SAFETY: both handles are borrowed from their live owners.
        Ok(unsafe { Filter::new(&self.engine, problem, source, (self.queue.get(), &[]), buffer.get()) }?)
    }

    pub fn enqueue(&self, transform: &Transform, direction: Direction, scale: f64, operands: &Operands) -> Result<()> {
        // SAFETY: every handle is null or borrowed from its live owner.
        unsafe { transform.enqueue(&operands.call(&self.queue, direction, scale)) }?;
        Ok(())
    }

    pub fn finish(&self) -> Result<()> {
        self.queue.finish().context("waiting for the device")
    }
}

/// opencl3 wants a destination borrowed exclusively, though only the queue orders what the device does to it.
fn alias(buffer: &Buffer) -> ManuallyDrop<Buffer> {
    ManuallyDrop::new(Buffer::new(buffer.get()))
}
