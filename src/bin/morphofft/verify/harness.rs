//! Runs a transform on poisoned buffers and inspects every byte afterwards.

use super::Trial;
use super::accuracy::{self, Deviation, Expected, within_bound};
use super::data::{Encoding, Grid, POISON, noise, occupancy};
use super::pointwise::Operand;
use crate::session::{Buffer, Operands, Session};
use anyhow::{Result, bail, ensure};
use morphofft::{End, Operation, Options, Problem, Transform};

/// Poisoned bytes after the end of every buffer.
const GUARD_BYTES: usize = 256;
/// Tiny problems are repeated until about this many results make the error a stable statistic.
const STABLE_RESULTS: usize = 256;

/// Bakes and verifies a trial. Returns its error as a fraction of the bound.
pub fn check(session: &Session, trial: &Trial, options: &Options) -> Result<f64> {
    verify(session, trial, &session.engine.bake(&trial.problem, options)?)
}

/// Verifies a transform baked from the trial's problem. Returns its error as a fraction of the bound.
pub fn verify(session: &Session, trial: &Trial, transform: &Transform) -> Result<f64> {
    let problem = &trial.problem;
    let sides = [End::Input, End::Output].map(|end| Footprint::new(problem, end));
    let results: usize = Grid::of(problem, End::Output).iter().map(Grid::count).product();
    // A second run, on other data, finds state left over from the first.
    let rounds = STABLE_RESULTS.div_ceil(results).clamp(2, 32) as u64;
    let operand = Operand::new(session, trial)?;
    let mut deviation = Deviation::default();
    for round in 0..rounds {
        let seed = trial.seed.wrapping_mul(64).wrapping_add(2 * round);
        deviation = deviation.plus(run_once(session, trial, transform, &sides, &operand, seed)?);
    }
    within_bound(deviation, accuracy::bound(problem, transform.plan().convolves()))
}

/// Which bytes of one side's buffers belong to its elements.
struct Footprint {
    buffers: usize,
    buffer_bytes: usize,
    element_bytes: usize,
    occupancy: Vec<u32>,
    has_callback: bool,
    /// A cosine or sine transform loads a point again for its mirror images.
    may_repeat: bool,
}

impl Footprint {
    fn new(problem: &Problem, end: End) -> Self {
        let side = problem.side(end);
        let needed = if problem.in_place {
            problem.bytes(End::Input).max(problem.bytes(End::Output))
        } else {
            problem.bytes(end)
        };
        let buffer_bytes = needed.next_multiple_of(16) as usize + GUARD_BYTES;
        let element_bytes = side.element_bytes(problem.precision) as usize;
        let occupancy = occupancy(problem, end, buffer_bytes / element_bytes);
        let has_callback = side.callback.is_some();
        let may_repeat = end == End::Input && matches!(problem.operation, Operation::Trigonometric(_));
        Self { buffers: side.layout.buffers(), buffer_bytes, element_bytes, occupancy, has_callback, may_repeat }
    }

    /// The byte ranges that hold no element.
    fn gaps(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let empty = self.occupancy.iter().enumerate().filter(|&(_, &count)| count == 0);
        empty.map(|(address, _)| address * self.element_bytes..(address + 1) * self.element_bytes)
    }

    fn counters(&self, session: &Session) -> Result<Option<Buffer>> {
        self.has_callback.then(|| session.upload(&vec![0; 4 * self.occupancy.len()])).transpose()
    }

    fn check_calls(&self, session: &Session, counters: Option<&Buffer>, which: &str) -> Result<()> {
        let Some(counters) = counters else { return Ok(()) };
        let counts = session.download(counters)?;
        for (address, (&count, &expected)) in counts.as_chunks().0.iter().zip(&self.occupancy).enumerate() {
            let count = u32::from_ne_bytes(count);
            let is_repeat = self.may_repeat && (1..count).contains(&expected);
            ensure!(
                count == expected || is_repeat,
                "the {which} callback ran {count} times at offset {address}, not {expected}"
            );
        }
        Ok(())
    }
}

fn run_once(
    session: &Session,
    trial: &Trial,
    transform: &Transform,
    sides: &[Footprint; 2],
    operand: &Operand,
    seed: u64,
) -> Result<Deviation> {
    let (problem, [input_side, output_side]) = (&trial.problem, sides);
    let poisoned = |bytes| session.upload(&vec![POISON; bytes]);
    let signal: Vec<_> = (0..input_side.buffers as u64)
        .map(|plane| {
            let mut bytes = noise(Encoding::of(problem, End::Input), input_side.buffer_bytes, seed + plane);
            input_side.gaps().for_each(|gap| bytes[gap].fill(POISON));
            bytes
        })
        .collect();
    let input = signal.iter().map(|bytes| session.upload(bytes)).collect::<Result<Vec<_>>>()?;
    let output_buffers = if problem.in_place { 0 } else { output_side.buffers };
    let output = (0..output_buffers).map(|_| poisoned(output_side.buffer_bytes)).collect::<Result<Vec<_>>>()?;
    let scratch_bytes = transform.plan().scratch_bytes() as usize;
    let scratch = trial.own_scratch.then(|| poisoned(scratch_bytes + GUARD_BYTES)).transpose()?;
    let (loads, stores) = (input_side.counters(session)?, output_side.counters(session)?);

    let operands = Operands {
        input: &input,
        output: &output,
        scratch: scratch.as_ref(),
        load_data: loads.as_ref(),
        store_data: stores.as_ref(),
        ..operand.operands()
    };
    session.enqueue(transform, trial.direction, trial.scale, &operands)?;
    session.finish()?;

    let download =
        |buffers: &[Buffer]| buffers.iter().map(|buffer| session.download(buffer)).collect::<Result<Vec<_>>>();
    let result = download(if problem.in_place { &input } else { &output })?;
    ensure!(problem.in_place || download(&input)? == signal, "the input of an out-of-place transform was changed");
    // In place, what held input and now holds no output is the transform's to spoil.
    let held_input = |byte: usize| problem.in_place && input_side.occupancy[byte / input_side.element_bytes] > 0;
    for (plane, bytes) in result.iter().enumerate() {
        if let Some(byte) = output_side.gaps().flatten().find(|&byte| bytes[byte] != POISON && !held_input(byte)) {
            bail!(
                "output buffer {plane} was written at offset {}, where no result lies",
                byte / output_side.element_bytes
            );
        }
    }
    if let Some(scratch) = &scratch {
        let mut guard = [0; GUARD_BYTES];
        session.read(scratch, scratch_bytes, &mut guard)?;
        ensure!(
            guard == [POISON; GUARD_BYTES],
            "more than the {scratch_bytes} bytes of scratch asked for were written"
        );
    }
    input_side.check_calls(session, loads.as_ref(), "load")?;
    output_side.check_calls(session, stores.as_ref(), "store")?;
    Ok(Expected::new(trial, &slices(&signal)).compare(problem, &slices(&result)))
}

fn slices(planes: &[Vec<u8>]) -> Vec<&[u8]> {
    planes.iter().map(Vec::as_slice).collect()
}
