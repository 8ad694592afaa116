//! The worker that times candidates and checks their results. It has the device to itself.

use super::candidates::Candidate;
use crate::arena::{Arena, OpenClArena};
use crate::compare::Comparer;
use crate::copy::CopyKernel;
use crate::measure::Pace;
use crate::session::{Buffer, Operands, Session};
use crate::verify::accuracy::{self, Expected};
use crate::verify::data::POISON;
use crate::verify::pointwise::Operand;
use crate::workers;
use crate::workload::{Signals, Workload};
use anyhow::{Context, Result};
use morphofft::{End, Options, Precision, Transform};
use opencl3::memory::ClMem;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// Candidates that are baked at once, between timings. Their tables all lie on the device.
const BAKED_AHEAD: usize = 32;

#[derive(Serialize, Deserialize)]
pub struct Timing {
    pub seconds: f64,
    pub copy_seconds: f64,
    /// What is wrong with the result, if anything.
    pub fault: Option<String>,
}

/// What the candidates of one case share.
struct Round {
    case: String,
    workload: Workload,
    copy_seconds: f64,
    /// The error bound of the result in [`Timer::baseline`], once a candidate has given a right one.
    baseline_bound: Option<f64>,
    expected: Option<Expected>,
}

struct Timer<'a> {
    candidates: &'a [Candidate],
    options: &'a Options,
    trusts_first: bool,
    signals: &'a Signals,
    arena: &'a OpenClArena<'a>,
    copy: CopyKernel<'a>,
    comparers: HashMap<Precision, Comparer<'a>>,
    baked: HashMap<usize, morphofft::Result<Transform>>,
    baseline: Buffer,
    /// Shared by all candidates, since allocating takes as long as timing.
    scratch: Buffer,
    round: Option<Round>,
}

/// With `trusts_first`, the first candidate of each case is not compared with the reference.
pub fn serve(session: &Session, candidates: &[Candidate], options: &Options, trusts_first: bool) -> Result<()> {
    let cases = candidates.chunk_by(|a, b| a.case == b.case);
    let signals = Signals::new(session, &cases.map(|same| same[0].workload()).collect::<Result<Vec<_>>>()?)?;
    let arena = OpenClArena::new(session, &signals)?;
    let mut timer = Timer {
        candidates,
        options,
        trusts_first,
        signals: &signals,
        arena: &arena,
        copy: CopyKernel::new(&arena)?,
        comparers: HashMap::new(),
        baked: HashMap::new(),
        baseline: session.allocate(signals.buffer_bytes())?,
        scratch: session.allocate(16)?,
        round: None,
    };
    workers::serve(|index| timer.time(index))
}

impl Timer<'_> {
    fn time(&mut self, index: usize) -> Result<Timing> {
        let (arena, session) = (self.arena, self.arena.session);
        let mut round = self.round_of(&self.candidates[index])?;
        let transform = self.bake(index, &round.workload)?;
        let scratch_bytes = transform.plan().scratch_bytes().next_multiple_of(4) as usize;
        if scratch_bytes > self.scratch.size()? {
            self.scratch = session.allocate(scratch_bytes)?;
        }
        // A filter keeps a copy of itself for each plan's order, so candidates do not share one.
        let operand = Operand::new(session, &round.workload.trial)?;
        let others = || Operands { scratch: Some(&self.scratch), ..operand.operands() };
        let call = || arena.enqueue(&transform, &round.workload, others());
        arena.reset(&round.workload)?;
        // The first call allocates, and would spoil the estimate that sizes the bursts.
        call()?;
        let seconds = Pace::BRISK.seconds_per_call(&call, &|| arena.finish())?;
        // Values left by the timed calls could hide one that is read too early.
        arena.reset(&round.workload)?;
        session.fill(&self.scratch, 0..scratch_bytes, POISON)?;
        call()?;
        let is_first = index == 0 || self.candidates[index - 1].case != round.case;
        let fault = self.judge(&mut round, &transform, self.trusts_first && is_first)?;
        let copy_seconds = self.round.insert(round).copy_seconds;
        Ok(Timing { seconds, copy_seconds, fault })
    }

    fn round_of(&mut self, candidate: &Candidate) -> Result<Round> {
        if let Some(round) = self.round.take_if(|round| round.case == candidate.case) {
            return Ok(round);
        }
        let workload = candidate.workload()?;
        let precision = workload.precision();
        if self.round.take().is_none_or(|last| last.workload.precision() != precision) {
            self.arena.load(self.signals.whole(precision))?;
        }
        if !self.comparers.contains_key(&precision) {
            self.comparers.insert(precision, Comparer::new(self.arena.session, precision)?);
        }
        // The first measurement only wakes the device.
        self.copy.seconds(&workload, Pace::BRISK)?;
        let copy_seconds = self.copy.seconds(&workload, Pace::BRISK)?;
        Ok(Round { case: candidate.case.clone(), workload, copy_seconds, baseline_bound: None, expected: None })
    }

    fn bake(&mut self, index: usize, workload: &Workload) -> Result<Transform> {
        if !self.baked.contains_key(&index) {
            let (engine, options, coming) = (&self.arena.session.engine, self.options, &self.candidates[index..]);
            let count = coming.iter().take(BAKED_AHEAD).take_while(|next| next.case == coming[0].case).count();
            let bake = |(ahead, next): (usize, &Candidate)| {
                let options = Options { recipe: Some(next.recipe.clone()), ..options.clone() };
                (index + ahead, engine.bake(&workload.trial.problem, &options))
            };
            self.baked = coming[..count].par_iter().enumerate().map(bake).collect();
        }
        Ok(self.baked.remove(&index).context("the candidate was not baked")??)
    }

    /// Says what is wrong with the result on the device. The first right one becomes the baseline.
    fn judge(&self, round: &mut Round, transform: &Transform, trusted: bool) -> Result<Option<String>> {
        let (session, workload) = (self.arena.session, &round.workload);
        let (problem, result) = (&workload.trial.problem, self.arena.result(workload));
        let distance_from = |known| self.comparers[&problem.precision].distance(workload, result, known);
        let own_bound = accuracy::bound(problem, transform.plan().convolves());
        let (distance, bound, other) = match round.baseline_bound {
            Some(bound) => (distance_from(&self.baseline)?, bound + own_bound, "the first right candidate"),
            None if trusted => (distance_from(result)?, own_bound, "itself"),
            None => {
                let signal = self.signals.whole(problem.precision);
                let expected = round.expected.get_or_insert_with(|| Expected::new(&workload.trial, &[signal]));
                let mut found = vec![0; workload.bytes(End::Output)];
                session.read(result, 0, &mut found)?;
                (expected.compare(problem, &[&found]).relative(), own_bound, "the reference")
            }
        };
        if distance.is_nan() || distance > bound {
            return Ok(Some(format!(
                "the result differs from {other} by {distance:.2e}, and the bound is {bound:.2e}"
            )));
        }
        if round.baseline_bound.is_none() {
            session.copy(result, 0..workload.buffer_bytes(), &self.baseline)?;
            round.baseline_bound = Some(own_bound);
        }
        Ok(None)
    }
}
