//! Decides which libraries take each case, and has workers compile and time them.

use super::libraries::Libraries;
use super::results::{Cell, Header, Outcome, Row};
use super::timer::{Job, Times};
use crate::console::{self, say};
use crate::session::Session;
use crate::workers::{self, Verdict, Worker};
use crate::workload::Workload;
use anyhow::{Result, ensure};
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::time::Duration;

/// A job for each workload that an interface can express. The others are named.
pub fn jobs(workloads: &[Workload], libraries: &Libraries, ours: usize) -> Result<Vec<Job>> {
    let jobs = workloads.iter().enumerate().map(|(workload, Workload { case, .. })| Job {
        workload,
        libraries: (0..libraries.len()).filter(|&index| libraries[index].expresses(case)).collect(),
    });
    let (kept, left_out): (Vec<_>, Vec<_>) = jobs.partition(|job| job.libraries.iter().any(|&index| index < ours));
    if !left_out.is_empty() {
        let cases: Vec<_> = left_out.iter().map(|job| workloads[job.workload].case.to_string()).collect();
        say!("Left out, since the interface cannot express them: {}\n", cases.join(" "));
    }
    ensure!(!kept.is_empty(), "no case is left to time");
    Ok(kept)
}

/// One for each core, if the device has room for their buffers and contexts.
pub fn rehearsers(session: &Session, buffer_bytes: usize) -> Result<NonZeroUsize> {
    let room = session.listed.device.global_mem_size()? as usize / (10 * buffer_bytes + (1 << 30));
    Ok(NonZeroUsize::new(room).unwrap_or(NonZeroUsize::MIN).min(std::thread::available_parallelism()?))
}

/// Keeps one of the interfaces `sharing` in each job: the one that has had the fewest turns.
pub fn take_turns(jobs: &mut [Job], sharing: &[usize]) {
    let mut turns = HashMap::new();
    for job in jobs {
        let able = job.libraries.iter().copied().filter(|index| sharing.contains(index));
        let Some(next) = able.min_by_key(|index| turns.get(index).copied()) else { continue };
        *turns.entry(next).or_insert(0) += 1;
        job.libraries.retain(|index| *index == next || !sharing.contains(index));
    }
}

fn one_by_one(job: &Job) -> impl Iterator<Item = Job> {
    job.libraries.iter().map(|&index| Job { workload: job.workload, libraries: vec![index] })
}

pub struct Schedule<'a> {
    pub header: &'a Header,
    pub workloads: &'a [Workload],
    pub jobs: &'a [Job],
    pub timeout: Duration,
    /// The peers that refused, crashed or hung in the rehearsal, by workload and library.
    pub excused: HashMap<(usize, usize), Outcome>,
}

impl Schedule<'_> {
    /// Compiles everything in parallel, so that the one worker which times finds it in the caches.
    pub fn rehearse(&mut self, command: &[String], processes: NonZeroUsize) -> Result<()> {
        let is_ours = |job: &Job| job.libraries[0] < self.header.ours.len();
        let (ours, peers): (Vec<_>, Vec<_>) = self.jobs.iter().flat_map(one_by_one).partition(is_ours);
        // Peers come first, since they may be slow. Ours come twice, since a driver may compile a stored binary further.
        let jobs = [peers, ours.clone(), ours].concat();
        workers::distribute(
            "Compiling",
            &jobs,
            Some(processes),
            command,
            self.timeout,
            |job, verdict: Verdict<Option<String>>| {
                let fault = verdict
                    .map_or_else(|why| Some(Outcome::Failed { why }), |it| it.map(|why| Outcome::Refused { why }));
                if let (Some(fault), false) = (fault, is_ours(job)) {
                    self.excused.insert((job.workload, job.libraries[0]), fault);
                }
                Ok(())
            },
        )
    }

    pub fn time(&self, command: &[String], mut report: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let mut worker = Worker::new(command, std::thread::available_parallelism()?.get());
        console::progress("Timing", self.jobs.len())
            .wrap_iter(self.jobs.iter())
            .try_for_each(|job| report(self.row(&mut worker, job)?))
    }

    fn row(&self, worker: &mut Worker<Times>, job: &Job) -> Result<Row> {
        let excuse = |index: usize| self.excused.get(&(job.workload, index));
        let mut outcomes: Vec<_> =
            job.libraries.iter().filter_map(|&index| Some((index, excuse(index)?.clone()))).collect();
        let libraries = job.libraries.iter().copied().filter(|&index| excuse(index).is_none()).collect();
        let (mut attempts, mut copy_seconds) = (vec![Job { workload: job.workload, libraries }], None);
        while let Some(attempt) = attempts.pop() {
            match (worker.run(&attempt, self.timeout)?, &attempt.libraries[..]) {
                (Ok(times), libraries) => {
                    copy_seconds = times.copy_seconds;
                    outcomes.extend(libraries.iter().copied().zip(times.outcomes));
                }
                (Err(why), &[culprit]) => outcomes.push((culprit, Outcome::Failed { why })),
                (Err(_), _) => attempts.extend(one_by_one(&attempt)),
            }
        }
        outcomes.sort_by_key(|&(index, _)| index);
        let (names, count) =
            (self.header.names(), outcomes.partition_point(|&(index, _)| index < self.header.ours.len()));
        let mut ours: Vec<_> =
            outcomes.into_iter().map(|(index, outcome)| Cell { library: names[index].into(), outcome }).collect();
        let peers = ours.split_off(count);
        Ok(Row { case: self.workloads[job.workload].case.clone(), copy_seconds, ours, peers })
    }
}
