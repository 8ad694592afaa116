//! A plan's kernels and tables on the device, and their launches.

use super::call::Call;
use crate::codegen::{self, KERNEL_NAME, Parameter};
use crate::device::{Buffer, Device, Event, Kernel, Queue, Scalar};
use crate::pass::Launch;
use crate::plan::Plan;
use crate::{Direction, End, Precision, Problem, Result, threads};
use opencl3::types::cl_mem;
use parking_lot::Mutex;

/// Holds no scratch, so that keeping it for a later bake costs little memory.
pub struct Compiled {
    pub plan: Plan,
    pub table_bytes: u64,
    /// A work-group size that every kernel allows, if some launch asks for more than its own does.
    pub exceeded_group_size: Option<u32>,
    /// Locked from setting the arguments to the last launch.
    steps: Mutex<Vec<Step>>,
}

/// One launch.
struct Step {
    kernel: Kernel,
    parameters: Vec<Parameter>,
    grid: (u64, u32),
    group_size_limit: u32,
    _tables: Option<Buffer>,
    table_bytes: u64,
}

impl Compiled {
    pub fn new(device: &Device, plan: Plan) -> Result<Self> {
        let steps = threads::map(plan.launches(), &|launch| Step::new(device, plan.problem(), launch));
        let steps = steps.into_iter().collect::<Result<Vec<_>>>()?;
        let too_wide = steps.iter().filter(|step| step.grid.1 > step.group_size_limit);
        Ok(Self {
            plan,
            table_bytes: steps.iter().map(|step| step.table_bytes).sum(),
            exceeded_group_size: too_wide.map(|step| step.group_size_limit).min(),
            steps: Mutex::new(steps),
        })
    }

    /// Queues every launch, and returns the last one's event if `call` wants it.
    ///
    /// # Safety
    /// The handles must be live, and the buffers must suit the plan.
    pub unsafe fn launch(&self, call: &Call, counters: cl_mem, in_order: bool) -> Result<Option<Event>> {
        let mut steps = self.steps.lock();
        // A refused argument must leave nothing queued.
        for step in steps.iter_mut() {
            unsafe { step.set_arguments(self.plan.problem(), call, counters) }?;
        }
        let queue = unsafe { Queue::borrow(call.queue) };
        let mut event: Option<Event> = None;
        for (index, step) in steps.iter().enumerate() {
            let previous = event.as_ref().map(Event::get);
            let wait = if index == 0 { call.wait } else { previous.as_slice() };
            let want_event = if index + 1 == steps.len() { call.want_event } else { !in_order };
            event = unsafe { step.kernel.launch(queue, step.grid, wait, want_event) }?;
        }
        Ok(event)
    }
}

impl Step {
    fn new(device: &Device, problem: &Problem, launch: &Launch) -> Result<Self> {
        let code = codegen::kernel(problem, launch);
        let compile = || device.kernel(&code.source, KERNEL_NAME, launch.registers);
        let tables_at = code.parameters.iter().position(|parameter| matches!(parameter, Parameter::Tables));
        let (kernel, contents) = match tables_at {
            Some(_) => threads::join(compile, || code.table_bytes()),
            None => (compile(), Vec::new()),
        };
        let mut kernel = kernel?;
        let tables = (!contents.is_empty()).then(|| Buffer::constant(device.context(), &contents)).transpose()?;
        if let Some(index) = tables_at {
            // SAFETY: the step keeps the buffer for as long as the kernel.
            unsafe { kernel.set_buffer(index, tables.as_ref().map_or(std::ptr::null_mut(), Buffer::get)) }?;
        }
        Ok(Self {
            group_size_limit: device.group_size_limit(&kernel)?,
            kernel,
            parameters: code.parameters.clone(),
            grid: (launch.groups, launch.threads),
            _tables: tables,
            table_bytes: contents.len() as u64,
        })
    }

    unsafe fn set_arguments(&mut self, problem: &Problem, call: &Call, counters: cl_mem) -> Result<()> {
        let real = |value: f64| match problem.precision {
            Precision::Single => Scalar::Bits32((value as f32).to_bits()),
            Precision::Double => Scalar::Bits64(value.to_bits()),
        };
        let forward = problem.real_end().map_or(call.direction == Direction::Forward, |end| end == End::Input);
        let output = if problem.in_place { call.input } else { call.output };
        let kernel = &mut self.kernel;
        for (index, &parameter) in self.parameters.iter().enumerate() {
            let mut set_buffer = |buffer| unsafe { kernel.set_buffer(index, buffer) };
            match parameter {
                Parameter::Input(plane) => set_buffer(call.input[plane]),
                Parameter::Output(plane) => set_buffer(output[plane]),
                Parameter::Scratch => set_buffer(call.scratch),
                Parameter::Counters => set_buffer(counters),
                Parameter::LoadData => set_buffer(call.load_data),
                Parameter::StoreData => set_buffer(call.store_data),
                Parameter::Tables => Ok(()),
                Parameter::Sign => kernel.set_scalar(index, real(if forward { 1.0 } else { -1.0 })),
                Parameter::Scale => kernel.set_scalar(index, real(call.scale)),
                Parameter::Number(number) => kernel.set_scalar(index, Scalar::Bits64(number)),
            }?;
        }
        Ok(())
    }
}
