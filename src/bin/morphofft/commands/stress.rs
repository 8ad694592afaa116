//! `morphofft stress`

use crate::arena::{Arena, OpenClArena};
use crate::case::Case;
use crate::compare::Comparer;
use crate::console::say;
use crate::json::JsonChoice;
use crate::session::{DeviceChoice, Operands, PretendLimits, Session, planning_options};
use crate::verify::accuracy::{self, Expected};
use crate::verify::data::POISON;
use crate::verify::pointwise::Operand;
use crate::workers::{self, Verdict};
use crate::workload::{Signals, Workload};
use anyhow::{Result, ensure};
use morphofft::{End, Transform};
use serde_json::json;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Arguments {
    /// The transforms to repeat
    #[arg(required = true)]
    cases: Vec<Case>,
    /// The runs of each case on each queue
    #[arg(long, default_value_t = 100)]
    runs: u32,
    /// The queues of each process, which share one plan
    #[arg(long, default_value = "4")]
    queues: NonZeroUsize,
    /// Processes that compete for the device, each with its own case
    #[arg(long, default_value = "3")]
    jobs: NonZeroUsize,
    /// Count a case as failed after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 300)]
    timeout: u64,
    /// Plan for these limits, not the device's own
    #[arg(long)]
    limits: Option<PretendLimits>,
    #[command(flatten)]
    json: JsonChoice,
    #[command(flatten)]
    choice: DeviceChoice,
    #[arg(long, hide = true)]
    worker: bool,
}

/// One queue's runs. The first is compared with the reference, and the others must equal it exactly.
fn repeat(
    session: &Session,
    transform: &Transform,
    workload: &Workload,
    signals: &Signals,
    expected: &Expected,
    runs: u32,
) -> Result<()> {
    let (problem, arena) = (&workload.trial.problem, OpenClArena::new(session, signals)?);
    let scratch_bytes = transform.plan().scratch_bytes() as usize;
    let (scratch, first) = (session.allocate(scratch_bytes.max(4))?, session.allocate(workload.buffer_bytes())?);
    let (comparer, result) = (Comparer::new(session, problem.precision)?, arena.result(workload));
    let operand = Operand::new(session, &workload.trial)?;
    arena.load(&signals.of(workload))?;
    for run in 1..=runs {
        // What an earlier run left would hide a value that is read too early.
        arena.reset(workload)?;
        session.fill(&scratch, 0..scratch_bytes, POISON)?;
        arena.enqueue(transform, workload, Operands { scratch: Some(&scratch), ..operand.operands() })?;
        if run == 1 {
            let mut found = vec![0; workload.bytes(End::Output)];
            session.read(result, 0, &mut found)?;
            let error = expected.compare(problem, &[&found]).relative();
            ensure!(error <= accuracy::bound(problem, transform.plan().convolves()), "the error is {error:.2e}");
            session.copy(result, 0..workload.buffer_bytes(), &first)?;
        }
        let distance = comparer.distance(workload, result, &first)?;
        ensure!(distance == 0.0, "run {run} differs from the first by {distance:.2e}");
    }
    Ok(())
}

/// Returns the recipe that was run.
fn stress(session: &Session, case: &Case, arguments: &Arguments) -> Result<String> {
    let workload = &Workload::plain(case)?;
    let signals = &Signals::new(session, std::slice::from_ref(workload))?;
    let transform = &session.engine.bake(&workload.trial.problem, &planning_options(arguments.limits, false))?;
    let expected = &Expected::new(&workload.trial, &[&signals.of(workload)]);
    let work = || repeat(&session.with_new_queue()?, transform, workload, signals, expected, arguments.runs);
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..arguments.queues.get()).map(|_| scope.spawn(work)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a queue's thread does not panic"))
    })?;
    Ok(transform.plan().recipe().to_string())
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { cases, runs, queues, .. } = arguments;
    let session = Session::open(&arguments.choice, None)?;
    if arguments.worker {
        return workers::serve(|case: Case| stress(&session, &case, arguments));
    }
    say!("Device: {}", session.listed);
    drop(session);
    let mut command = vec!["stress".into(), "--worker".into(), format!("--runs={runs}"), format!("--queues={queues}")];
    command.extend(arguments.choice.as_options(arguments.limits).into_iter().chain([cases[0].to_string()]));
    let (started, timeout, mut failures) = (Instant::now(), Duration::from_secs(arguments.timeout), 0);
    let json = arguments.json.create()?;
    workers::distribute(
        "Repeating",
        cases,
        Some(arguments.jobs),
        &command,
        timeout,
        |case, verdict: Verdict<String>| {
            let (recipe, fault) = (verdict.as_ref().ok(), verdict.as_ref().err());
            json.write(&json!({ "case": case, "right": fault.is_none(), "recipe": recipe, "fault": fault }))?;
            failures += usize::from(verdict.is_err());
            say!(
                "{}",
                verdict.map_or_else(|why| format!("FAILED {case}: {why}"), |recipe| format!("ok {case} {recipe}"))
            );
            Ok(())
        },
    )?;
    ensure!(failures == 0, "{failures} of {} cases failed", cases.len());
    say!("All {} runs were right, in {:.1?}.", cases.len() * queues.get() * *runs as usize, started.elapsed());
    Ok(())
}
