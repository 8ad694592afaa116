//! Spreads jobs over copies of this program. Some drivers compile one kernel at a time in each process,
//! and a job that crashes or hangs then takes only its own process with it.

use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::fmt::Display;
use std::io::{BufRead, BufReader, Write};
use std::num::NonZeroUsize;
use std::process::{Child, Command, Stdio};
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

/// A job's result, or why it failed.
pub type Verdict<T> = Result<T, String>;

/// Tells a verdict from whatever a driver prints.
const MARK: &str = "verdict: ";

/// The worker's side: answers each job on the standard input with a verdict.
pub fn serve<J: FromStr, T: Serialize>(mut work: impl FnMut(J) -> Result<T>) -> Result<()> {
    for line in std::io::stdin().lines() {
        let job = line?.parse().ok().context("a job cannot be read")?;
        let verdict: Verdict<T> = work(job).map_err(|error| format!("{error:#}"));
        println!("\n{MARK}{}", serde_json::to_string(&verdict)?);
    }
    Ok(())
}

struct Worker<T> {
    process: Child,
    verdicts: Receiver<Verdict<T>>,
}

impl<T: DeserializeOwned + Send + 'static> Worker<T> {
    fn start(arguments: &[String], threads: usize) -> Result<Self> {
        let mut process = Command::new(std::env::current_exe()?)
            .args(arguments)
            // NVIDIA's driver keeps machine code in a cache of its own, which a long run would overflow.
            .env("CUDA_CACHE_MAXSIZE", (4u64 << 30).to_string())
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

    fn run(&mut self, job: &impl Display, timeout: Duration) -> Result<Verdict<T>> {
        // A worker that has died cannot be written to, and is reported below.
        let _ = writeln!(self.process.stdin.as_ref().expect("the input is piped"), "{job}");
        Ok(match self.verdicts.recv_timeout(timeout) {
            Ok(verdict) => verdict,
            Err(RecvTimeoutError::Timeout) => Err(format!("no result after {timeout:?}")),
            Err(RecvTimeoutError::Disconnected) => Err(format!("the process ended with {}", self.process.wait()?)),
        })
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Calls `report` for every job, in the order in which they finish. `arguments` make a copy call [`serve`].
pub fn distribute<'a, J: Display + Sync, T: DeserializeOwned + Send + 'static>(
    jobs: &'a [J],
    processes: Option<NonZeroUsize>,
    arguments: &[String],
    timeout: Duration,
    mut report: impl FnMut(&'a J, Verdict<T>) -> Result<()>,
) -> Result<()> {
    let cores = std::thread::available_parallelism()?;
    let processes = processes.unwrap_or(cores).get().min(jobs.len());
    let next = &AtomicUsize::new(0);
    let (sender, verdicts) = channel();
    let work = move || -> Result<()> {
        let mut idle = None;
        while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            let mut worker = idle.map_or_else(|| Worker::start(arguments, cores.get().div_ceil(processes)), Ok)?;
            let verdict = worker.run(job, timeout)?;
            // A failure may have damaged the context, so the next job gets a new process.
            idle = verdict.is_ok().then_some(worker);
            if sender.send((job, verdict)).is_err() {
                break;
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = std::iter::repeat_n(work, processes).map(|work| scope.spawn(work)).collect();
        verdicts.into_iter().try_for_each(|(job, verdict)| report(job, verdict))?;
        threads.into_iter().try_for_each(|thread| thread.join().expect("a worker's thread does not panic"))
    })
}
