//! Spreads jobs over copies of this program. Some drivers compile one kernel at a time in each process,
//! and a job that crashes or hangs then takes only its own process with it.

use crate::console::{self, say};
use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::io::{BufRead, BufReader, Write};
use std::num::NonZeroUsize;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::JoinHandle;
use std::time::Duration;

/// A job's result, or why it failed.
pub type Verdict<T> = Result<T, String>;

/// Tells a verdict from whatever a driver prints.
const MARK: &str = "verdict: ";

/// The worker's side: answers each job on the standard input with a verdict.
pub fn serve<J: DeserializeOwned, T: Serialize>(mut work: impl FnMut(J) -> Result<T>) -> Result<()> {
    for line in std::io::stdin().lines() {
        let job = serde_json::from_str(&line?).context("a job cannot be read")?;
        let verdict: Verdict<T> = work(job).map_err(|error| format!("{error:#}"));
        say!("\n{MARK}{}", serde_json::to_string(&verdict)?);
    }
    Ok(())
}

struct Process<T> {
    process: Child,
    verdicts: Receiver<Verdict<T>>,
    relay: Option<JoinHandle<()>>,
}

impl<T: DeserializeOwned + Send + 'static> Process<T> {
    fn start(arguments: &[String], threads: usize) -> Result<Self> {
        let mut process = Command::new(std::env::current_exe()?)
            .args(arguments)
            // NVIDIA's driver keeps machine code in a cache of its own, which a long run would overflow.
            .env("CUDA_CACHE_MAXSIZE", (4u64 << 30).to_string())
            .env("RAYON_NUM_THREADS", threads.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .context("starting a worker process")?;
        let lines = BufReader::new(process.stdout.take().expect("the output is piped")).lines();
        let (sender, verdicts) = channel();
        std::thread::spawn(move || {
            let parse = |line: String| serde_json::from_str(line.strip_prefix(MARK)?).ok();
            lines.map_while(Result::ok).filter_map(parse).try_for_each(|verdict| sender.send(verdict))
        });
        // Peers' kernels have many warnings. Elsewhere the kernels are ours, and a warning is news.
        let has_peers = arguments[0] == "bench";
        let relay = process.stderr.take().map(|errors| std::thread::spawn(move || console::relay(errors, has_peers)));
        Ok(Self { process, verdicts, relay })
    }

    fn run(&mut self, job: &impl Serialize, timeout: Duration) -> Result<Verdict<T>> {
        // A worker that has died cannot be written to, and is reported below.
        let _ = writeln!(self.process.stdin.as_ref().expect("the input is piped"), "{}", serde_json::to_string(job)?);
        Ok(match self.verdicts.recv_timeout(timeout) {
            Ok(verdict) => verdict,
            Err(RecvTimeoutError::Timeout) => Err(format!("no result after {timeout:?}")),
            Err(RecvTimeoutError::Disconnected) => Err(format!("the process ended with {}", self.process.wait()?)),
        })
    }
}

impl<T> Drop for Process<T> {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
        let _ = self.relay.take().map(JoinHandle::join);
    }
}

/// A copy of this program that takes one job at a time. `arguments` make it call [`serve`].
pub struct Worker<'a, T> {
    arguments: &'a [String],
    threads: usize,
    idle: Option<Process<T>>,
}

impl<'a, T: DeserializeOwned + Send + 'static> Worker<'a, T> {
    pub fn new(arguments: &'a [String], threads: usize) -> Self {
        Self { arguments, threads, idle: None }
    }

    pub fn run(&mut self, job: &impl Serialize, timeout: Duration) -> Result<Verdict<T>> {
        let mut process = self.idle.take().map_or_else(|| Process::start(self.arguments, self.threads), Ok)?;
        let verdict = process.run(job, timeout)?;
        // A failure may have damaged the context, so the next job gets a new process.
        self.idle = verdict.is_ok().then_some(process);
        Ok(verdict)
    }
}

/// Calls `report` for every job, in the order in which they finish.
pub fn distribute<'a, J: Serialize + Sync, T: DeserializeOwned + Send + 'static>(
    activity: &'static str,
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
        let mut worker = Worker::new(arguments, cores.get().div_ceil(processes));
        while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            if sender.send((job, worker.run(job, timeout)?)).is_err() {
                break;
            }
        }
        Ok(())
    };
    let bar = console::progress(activity, jobs.len());
    std::thread::scope(|scope| {
        let threads: Vec<_> = std::iter::repeat_n(work, processes).map(|work| scope.spawn(work)).collect();
        bar.wrap_iter(verdicts.into_iter()).try_for_each(|(job, verdict)| report(job, verdict))?;
        threads.into_iter().try_for_each(|thread| thread.join().expect("a worker's thread does not panic"))
    })
}
