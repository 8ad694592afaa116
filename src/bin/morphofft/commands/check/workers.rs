//! Spreads cases over copies of this program. Some drivers compile one kernel at a time in each process,
//! and a case that crashes or hangs then takes only its own process with it.

use crate::case::Case;
use anyhow::{Context, Result};
use std::io::{BufRead, BufReader, Write};
use std::num::NonZeroUsize;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

/// The error as a fraction of its bound, or why the case failed.
pub type Verdict = Result<f64, String>;

/// Tells a verdict from whatever a driver prints.
const MARK: &str = "verdict: ";

/// The worker's side: answers each case on the standard input with a verdict.
pub fn serve(check: impl Fn(&Case) -> Result<f64>) -> Result<()> {
    for line in std::io::stdin().lines() {
        let verdict: Verdict = check(&line?.parse()?).map_err(|error| format!("{error:#}"));
        println!("\n{MARK}{}", serde_json::to_string(&verdict)?);
    }
    Ok(())
}

struct Worker {
    process: Child,
    verdicts: Receiver<Verdict>,
}

impl Worker {
    fn start(options: &[String], threads: usize) -> Result<Self> {
        let mut process = Command::new(std::env::current_exe()?)
            .args(["check", "--worker"])
            .args(options)
            .env("RAYON_NUM_THREADS", threads.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("starting a worker process")?;
        let lines = BufReader::new(process.stdout.take().expect("the output is piped")).lines();
        let (sender, verdicts) = channel();
        std::thread::spawn(move || {
            let parse = |line: String| serde_json::from_str(line.strip_prefix(MARK)?).ok();
            lines.map_while(Result::ok).filter_map(parse).try_for_each(|verdict| sender.send(verdict))
        });
        Ok(Self { process, verdicts })
    }

    fn check(&mut self, case: &Case, timeout: Duration) -> Result<Verdict> {
        // A worker that has died cannot be written to, and is reported below.
        let _ = writeln!(self.process.stdin.as_ref().expect("the input is piped"), "{case}");
        Ok(match self.verdicts.recv_timeout(timeout) {
            Ok(verdict) => verdict,
            Err(RecvTimeoutError::Timeout) => Err(format!("no result after {timeout:?}")),
            Err(RecvTimeoutError::Disconnected) => Err(format!("the process ended with {}", self.process.wait()?)),
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Calls `report` for every case, in the order in which they finish.
pub fn distribute<'a>(
    cases: &'a [Case],
    jobs: Option<NonZeroUsize>,
    options: &[String],
    timeout: Duration,
    mut report: impl FnMut(&'a Case, Verdict),
) -> Result<()> {
    let cores = std::thread::available_parallelism()?;
    let jobs = jobs.unwrap_or(cores).get().min(cases.len());
    let next = &AtomicUsize::new(0);
    let (sender, verdicts) = channel();
    let work = move || -> Result<()> {
        let mut idle = None;
        while let Some(case) = cases.get(next.fetch_add(1, Ordering::Relaxed)) {
            let mut worker = idle.map_or_else(|| Worker::start(options, cores.get().div_ceil(jobs)), Ok)?;
            let verdict = worker.check(case, timeout)?;
            // A failure may have damaged the context, so the next case gets a new process.
            idle = verdict.is_ok().then_some(worker);
            sender.send((case, verdict)).expect("the receiver outlives the workers");
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = std::iter::repeat_n(work, jobs).map(|work| scope.spawn(work)).collect();
        verdicts.iter().for_each(|(case, verdict)| report(case, verdict));
        threads.into_iter().try_for_each(|thread| thread.join().expect("a worker's thread does not panic"))
    })
}
