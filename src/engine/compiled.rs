//! A plan's kernels and tables on a device, and their arguments.

use super::generated;
use super::long_tables::LongTables;
use crate::codegen::{KERNEL_NAME, Parameter};
use crate::device::{Arguments, Backend, Memory, Scalar, Source};
use crate::pass::{Launch, Order};
use crate::plan::Plan;
use crate::{Direction, End, Precision, Problem, Result, threads};
use parking_lot::{Mutex, MutexGuard};

/// Holds no scratch, so that keeping it for a later bake costs little memory.
pub struct Compiled<D: Backend> {
    pub plan: Plan,
    pub table_bytes: u64,
    pub filter_order: Option<Order>,
    /// A work-group size that every kernel allows, if some launch asks for more than its own does.
    pub exceeded_group_size: Option<u32>,
    steps: Mutex<Vec<Step<D>>>,
    _long_tables: LongTables<D>,
}

/// One launch.
pub struct Step<D: Backend> {
    pub kernel: D::Kernel,
    pub grid: (u64, u32),
    parameters: Vec<Parameter>,
    group_size_limit: u32,
    filter_order: Option<Order>,
    _tables: Option<D::Buffer>,
    table_bytes: u64,
}

/// What one run works on. Of each pair, the first is the input's.
pub struct Operands {
    pub direction: Direction,
    pub scale: f64,
    pub sides: [[Memory; 2]; 2],
    pub scratch: Memory,
    pub counters: Memory,
    pub callback_data: [Memory; 2],
    /// The arranged filter, or the data of a pointwise callback.
    pub pointwise: Memory,
    pub callback_origins: [u64; 3],
}

impl<D: Backend> Compiled<D> {
    pub fn new(device: &D, plan: Plan) -> Result<Self> {
        let long_tables = LongTables::new(plan.problem().precision);
        let step = |launch: &Launch| Step::new(device, plan.problem(), launch, &long_tables);
        let steps = match device.builds_in_parallel() {
            true => threads::map(plan.launches(), &step),
            false => plan.launches().iter().map(step).collect(),
        };
        let steps = steps.into_iter().collect::<Result<Vec<_>>>()?;
        let too_wide = steps.iter().filter(|step| step.grid.1 > step.group_size_limit);
        Ok(Self {
            plan,
            table_bytes: steps.iter().map(|step| step.table_bytes).sum::<u64>() + long_tables.bytes(),
            filter_order: steps.iter().find_map(|step| step.filter_order.clone()),
            exceeded_group_size: too_wide.map(|step| step.group_size_limit).min(),
            steps: Mutex::new(steps),
            _long_tables: long_tables,
        })
    }

    /// Sets all arguments before any launch, so that a refused one leaves nothing queued.
    /// They stay set for as long as the result is held.
    ///
    /// # Safety
    /// The memory must be live, and must suit the plan.
    #[inline(always)]
    pub unsafe fn prepare(&self, operands: &Operands) -> Result<MutexGuard<'_, Vec<Step<D>>>> {
        let mut steps = self.steps.lock();
        steps.iter_mut().try_for_each(|step| unsafe { step.set_arguments(self.plan.problem(), operands) })?;
        Ok(steps)
    }
}

impl<D: Backend> Step<D> {
    fn new(device: &D, problem: &Problem, launch: &Launch, long_tables: &LongTables<D>) -> Result<Self> {
        let code = generated::kernel(device.disk(), problem, launch, device.dialect());
        let source =
            Source { text: &code.source, name: KERNEL_NAME, registers: launch.registers, tile_bytes: code.tile_bytes };
        let make_tables = || -> Result<_> {
            let contents = generated::tables(device.disk(), &code);
            let short = (!contents.is_empty()).then(|| device.constant(&contents)).transpose()?;
            let long = code.tables.long.iter().map(|table| long_tables.get(device, table));
            Ok((long.collect::<Result<Vec<_>>>()?, short, contents.len() as u64))
        };
        let has_tables = code.parameters.contains(&Parameter::Tables) || !code.tables.long.is_empty();
        let (kernel, tables) = match has_tables && device.builds_in_parallel() {
            true => threads::join(|| device.kernel(&source), make_tables),
            false => (device.kernel(&source), make_tables()),
        };
        let (mut kernel, (long, tables, table_bytes)) = (kernel?, tables?);
        for (index, parameter) in code.parameters.iter().enumerate() {
            let memory = match (parameter, &tables) {
                (Parameter::Tables, Some(tables)) => D::memory(tables),
                (Parameter::LongTable(number), _) => D::memory(&long[*number]),
                _ => continue,
            };
            // SAFETY: the buffers are kept for as long as the kernel.
            unsafe { kernel.set_buffer(index, memory) }?;
        }
        Ok(Self {
            group_size_limit: device.group_size_limit(&kernel)?,
            kernel,
            parameters: code.parameters,
            filter_order: code.filter_order,
            grid: code.grid,
            _tables: tables,
            table_bytes,
        })
    }

    /// # Safety
    /// As for [`Compiled::prepare`].
    #[inline(always)]
    unsafe fn set_arguments(&mut self, problem: &Problem, operands: &Operands) -> Result<()> {
        let forward = problem.real_end().map_or(operands.direction == Direction::Forward, |end| end == End::Input);
        let factors = [operands.scale, if forward { 1.0 } else { -1.0 }];
        let factors = match problem.precision {
            Precision::Single => {
                let [low, high] = factors.map(|factor| u64::from((factor as f32).to_bits()));
                Scalar::Bits64(if cfg!(target_endian = "little") { low | high << 32 } else { high | low << 32 })
            }
            Precision::Double => Scalar::Bits128(factors.map(f64::to_bits)),
        };
        let (input, output) = (operands.sides[0], operands.sides[usize::from(!problem.in_place)]);
        let kernel = &mut self.kernel;
        for (index, &parameter) in self.parameters.iter().enumerate() {
            let mut set_buffer = |buffer| unsafe { kernel.set_buffer(index, buffer) };
            match parameter {
                Parameter::Input(plane) => set_buffer(input[plane]),
                Parameter::Output(plane) => set_buffer(output[plane]),
                Parameter::Scratch => set_buffer(operands.scratch),
                Parameter::Counters => set_buffer(operands.counters),
                Parameter::LoadData => set_buffer(operands.callback_data[0]),
                Parameter::StoreData => set_buffer(operands.callback_data[1]),
                Parameter::Pointwise => set_buffer(operands.pointwise),
                Parameter::Tables | Parameter::LongTable(_) => Ok(()),
                Parameter::Factors => kernel.set_scalar(index, factors),
                Parameter::Origin(callback) => {
                    kernel.set_scalar(index, Scalar::Bits32(operands.callback_origins[callback] as u32))
                }
                Parameter::Number(number) => kernel.set_scalar(index, Scalar::Bits64(number)),
            }?;
        }
        Ok(())
    }
}
