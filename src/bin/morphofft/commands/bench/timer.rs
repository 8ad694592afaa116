//! The worker that plans, times and checks. A library that crashes or hangs takes only this process with it.

use super::libraries::{Library, Planned};
use super::results::{Mode, Outcome, Timing};
use crate::arena::Arena;
use crate::copy::CopyKernel;
use crate::measure::{Pace, measure, median};
use crate::session::DeviceKind;
use crate::verify::accuracy::{self, Expected};
use crate::workload::{Signals, Workload};
use anyhow::Result;
use morphofft::{End, Plan};
use serde::{Deserialize, Serialize};
use std::time::Instant;

/// Peers promise no accuracy, so theirs is wrong only at this many times our bound.
const PEER_TOLERANCE: f64 = 100.0;
/// A job this short is timed by the host, whose speed drifts by more than the libraries differ.
const BRIEF_SECONDS: f64 = 7e-6;
const TURNS: usize = 15;

/// Some libraries on one workload, all by their numbers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub workload: usize,
    pub libraries: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Times {
    pub copy_seconds: Option<f64>,
    /// One for each library of the job.
    pub outcomes: Vec<Outcome>,
}

pub struct Timer<'a> {
    pub workloads: &'a [Workload],
    pub signals: &'a Signals,
    pub copy: CopyKernel<'a>,
    /// Morpho FFT through each of the interfaces, and then the peers.
    pub libraries: &'a [Box<dyn Library + 'a>],
    pub ours: usize,
    pub mode: Mode,
}

/// A plan that has run once. Its time includes that run, since some libraries compile or allocate only then.
struct Prepared<'a> {
    plan: Box<dyn Planned + 'a>,
    seconds: f64,
    /// Without the run.
    bake_seconds: f64,
}

fn prepare<'a>(library: &'a dyn Library, workload: &Workload) -> Result<Prepared<'a>> {
    library.arena().reset(workload)?;
    library.arena().finish()?;
    let started = Instant::now();
    let plan = library.plan(workload)?;
    let bake_seconds = started.elapsed().as_secs_f64();
    plan.enqueue()?;
    library.arena().finish()?;
    Ok(Prepared { plan, bake_seconds, seconds: started.elapsed().as_secs_f64() })
}

impl Timer<'_> {
    /// Fills the caches of compiled kernels for a job of one library. Says why if that refuses.
    pub fn rehearse(&self, job: &Job) -> Result<Option<String>> {
        let refusal = prepare(&*self.libraries[job.libraries[0]], &self.workloads[job.workload]).err();
        self.check_health(job)?;
        Ok(refusal.map(|error| format!("{error:#}")))
    }

    /// A stray access can spoil a context for all that follows.
    fn check_health(&self, job: &Job) -> Result<()> {
        self.arenas(job)
            .iter()
            .try_for_each(|arena| arena.reset(&self.workloads[job.workload]).and_then(|()| arena.finish()))
    }

    fn arenas(&self, job: &Job) -> Vec<&dyn Arena> {
        let mut arenas: Vec<_> = job.libraries.iter().map(|&index| self.libraries[index].arena()).collect();
        if self.mode != Mode::Host {
            arenas.push(self.copy.arena);
        }
        arenas.sort_by_key(|&arena| std::ptr::from_ref(arena).addr());
        arenas.dedup_by(|a, b| std::ptr::addr_eq(*a, *b));
        arenas
    }

    fn prepare_all(&self, job: &Job, signal: &[u8]) -> (Expected, Vec<Result<Prepared<'_>>>) {
        let workload = &self.workloads[job.workload];
        let expected = || Expected::new(&workload.trial, &workload.split(End::Input, signal));
        let plans = || job.libraries.iter().map(|&index| prepare(&*self.libraries[index], workload)).collect();
        if self.mode == Mode::Host || self.copy.arena.session.listed.kind == DeviceKind::Cpu {
            // Planners that time their candidates need the cores to themselves.
            return (expected(), plans());
        }
        std::thread::scope(|scope| {
            let expected = scope.spawn(expected);
            let plans = plans();
            (expected.join().expect("the reference does not panic"), plans)
        })
    }

    /// The seconds of the copy and of each library that runs, as medians over rounds in which they take turns.
    fn time_in_turns(
        &self,
        job: &Job,
        plans: &[Result<Prepared>],
        pace: Pace,
    ) -> Result<(Option<f64>, Vec<Option<f64>>)> {
        let workload = &self.workloads[job.workload];
        let (mut copies, mut times) = (Vec::new(), vec![Vec::new(); plans.len()]);
        for _ in 0..TURNS {
            copies.push(self.copy.seconds(workload, pace)?);
            for ((&index, prepared), times) in job.libraries.iter().zip(plans).zip(&mut times) {
                let (Ok(Prepared { plan, .. }), arena) = (prepared, self.libraries[index].arena()) else { continue };
                arena.reset(workload)?;
                times.extend(pace.seconds_per_call(&|| plan.enqueue(), &|| arena.finish()).ok());
            }
        }
        let middle = |times: Vec<f64>| (!times.is_empty()).then(|| median(times));
        Ok((middle(copies), times.into_iter().map(middle).collect()))
    }

    /// `staging` receives the results, and needs [`Signals::buffer_bytes`].
    pub fn time(&self, job: &Job, staging: &mut [u8]) -> Result<Times> {
        let (workload, limits) = (&self.workloads[job.workload], self.copy.arena.session.engine.limits());
        // A problem with no plan is reported as a refusal below, and the run goes on.
        let convolves = Plan::new(workload.problem(), &limits, false).is_ok_and(|plan| plan.convolves());
        let bound = accuracy::bound(workload.problem(), convolves);
        let signal = self.signals.of(workload);
        self.arenas(job).iter().try_for_each(|arena| arena.load(&signal))?;
        let (expected, plans) = self.prepare_all(job, &signal);
        let (mut pace, turn) =
            if self.mode == Mode::Corners { (Pace::SWEEP, Pace::SHORT_TURN) } else { (Pace::CAREFUL, Pace::ONE_TURN) };
        let copy = (self.mode != Mode::Host).then(|| self.copy.checked_seconds(workload, &signal, pace));
        let (mut copy_seconds, mut in_turns) = (copy.transpose()?, vec![None; plans.len()]);
        if copy_seconds.is_some_and(|seconds| seconds < BRIEF_SECONDS) {
            (copy_seconds, in_turns) = self.time_in_turns(job, &plans, turn)?;
            pace = Pace::SHORT_TURN;
        }
        let mut judge = |index: usize, prepared: Result<Prepared>, in_turns: Option<f64>| -> Result<Outcome> {
            let (library, is_ours) = (&*self.libraries[index], index < self.ours);
            let Prepared { plan, seconds, bake_seconds } = prepared?;
            let repeat = (is_ours && self.mode == Mode::Device)
                .then(|| prepare(library, workload).map(|again| again.bake_seconds));
            let found =
                measure(library.arena(), workload, &expected, staging, library.own_pace().unwrap_or(pace), &|| {
                    plan.enqueue()
                })?;
            let error = found.deviation.relative();
            let timing = Timing {
                seconds: in_turns.unwrap_or(found.seconds),
                plan_seconds: (seconds - found.seconds).max(0.0),
                bakes: repeat.transpose()?.map(|repeat| [bake_seconds, repeat]),
                scratch_bytes: plan.scratch_bytes()?,
                // JSON has no infinity.
                error: (error / workload.encoding(End::Output).epsilon()).min(1e99),
            };
            let is_right = error <= if is_ours { bound } else { PEER_TOLERANCE * bound };
            Ok(if is_right { Outcome::Right(timing) } else { Outcome::Wrong(timing) })
        };
        let outcomes = job.libraries.iter().zip(plans).zip(in_turns).map(|((&index, prepared), in_turns)| {
            judge(index, prepared, in_turns).unwrap_or_else(|error| Outcome::Refused { why: format!("{error:#}") })
        });
        let outcomes = outcomes.collect();
        self.check_health(job)?;
        Ok(Times { copy_seconds, outcomes })
    }
}
