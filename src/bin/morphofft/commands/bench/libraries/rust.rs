//! Drives Morpho FFT through the crate's safe interface.

use super::{Identity, Library, Planned};
use crate::arena::{Arena, OpenClArena};
use crate::case::{Case, Flag, Step, Task};
use crate::session::Session;
use crate::verify::data::Encoding;
use crate::verify::pointwise::Operand;
use crate::workload::Workload;
use anyhow::Result;
use half::{bf16, f16};
use morphofft::{Direction, Element, End, Engine, Run, Transform};
use opencl3::command_queue::CommandQueue;
use opencl3::memory::Buffer;
use opencl3::types::cl_mem;
use std::mem::ManuallyDrop;

pub struct Rust<'a> {
    identity: Identity,
    arena: &'a OpenClArena<'a>,
    /// Has the engine that a program gets. Its queue only prepares filters.
    session: Session,
}

impl<'a> Rust<'a> {
    pub fn new(name: String, arena: &'a OpenClArena) -> Result<Self> {
        let session = Session { engine: Engine::for_queue(&arena.session.queue)?, ..arena.session.with_new_queue()? };
        Ok(Self { identity: Identity { name, details: "the crate's Transform::run".into() }, arena, session })
    }
}

impl Library for Rust<'_> {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn arena(&self) -> &dyn Arena {
        self.arena
    }

    fn expresses(&self, case: &Case) -> bool {
        !case.has_any(&Flag::CALLBACKS) && !matches!(case.task, Task::Convolution { step: Step::Callback, .. })
    }

    fn plan<'a>(&'a self, workload: &Workload) -> Result<Box<dyn Planned + 'a>> {
        let operand = Operand::new(&self.session, &workload.trial)?;
        self.session.finish()?;
        let typed = match workload.encoding(End::Input) {
            Encoding::Half => run_from::<f16>,
            Encoding::BFloat16 => run_from::<bf16>,
            Encoding::Single => run_from::<f32>,
            Encoding::Double => run_from::<f64>,
        };
        Ok(Box::new(Plan {
            transform: self.session.engine.bake(workload.problem(), &Default::default())?,
            queue: &self.arena.session.queue,
            direction: workload.trial.direction,
            scale: workload.trial.scale,
            operand,
            buffers: self.arena.handles(workload),
            planes: [End::Input, End::Output].map(|end| workload.planes(end)),
            run: typed(workload.encoding(End::Output)),
        }))
    }
}

struct Plan<'a> {
    transform: Transform,
    queue: &'a CommandQueue,
    direction: Direction,
    scale: f64,
    operand: Operand,
    buffers: [[cl_mem; 2]; 2],
    planes: [usize; 2],
    run: fn(&Plan) -> Result<()>,
}

fn run_from<I: Element>(output: Encoding) -> fn(&Plan) -> Result<()> {
    match output {
        Encoding::Half => run::<I, f16>,
        Encoding::BFloat16 => run::<I, bf16>,
        Encoding::Single => run::<I, f32>,
        Encoding::Double => run::<I, f64>,
    }
}

fn run<I: Element, O: Element>(plan: &Plan) -> Result<()> {
    let input = plan.buffers[0].map(|handle| ManuallyDrop::new(Buffer::<I>::new(handle)));
    let output = plan.buffers[1].map(|handle| ManuallyDrop::new(Buffer::<O>::new(handle)));
    let (input, output) = (input.each_ref().map(|it| &**it), output.each_ref().map(|it| &**it));
    let run = Run { direction: plan.direction, scale: plan.scale, filter: plan.operand.operands().filter };
    plan.transform.run(plan.queue, run, &input[..plan.planes[0]], &output[..plan.planes[1]])?;
    Ok(())
}

impl Planned for Plan<'_> {
    fn enqueue(&self) -> Result<()> {
        (self.run)(self)
    }

    fn scratch_bytes(&self) -> Result<Option<usize>> {
        Ok(Some(self.transform.plan().scratch_bytes() as usize))
    }
}
