//! Turns timings into the table, the log and the stored winners.

use super::candidates::{Candidate, write_line};
use super::timer::Timing;
use crate::workers::Verdict;
use anyhow::{Context, Result};
use morphofft::{Limits, Recipe, Tuning};
use serde::Serialize;
use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
struct LogLine<'a> {
    #[serde(flatten)]
    candidate: &'a Candidate,
    summary: String,
    default: bool,
    predicted: Option<f64>,
    measured: Option<f64>,
    copy: Option<f64>,
    right: bool,
    fault: Option<&'a str>,
}

/// A tuning file and the device whose entries it gets.
pub struct Destination {
    pub file: PathBuf,
    pub device: String,
}

impl Destination {
    /// Stores the winners, if any; with none it only finds whether the file can be updated.
    pub fn store(&self, winners: &[(&morphofft::Problem, &Recipe)]) -> Result<()> {
        Tuning::store(&self.file, &self.device, winners).with_context(|| format!("updating {}", self.file.display()))
    }
}

/// The results so far of one case.
struct Standing<'a> {
    default: &'a Recipe,
    untried: usize,
    default_seconds: Option<f64>,
    best: Option<(&'a Recipe, Timing)>,
}

pub struct Report<'a> {
    limits: Limits,
    log: Option<File>,
    destination: Option<&'a Destination>,
    standings: HashMap<&'a str, Standing<'a>>,
    /// The default's time over the best, for each finished case.
    gains: Vec<f64>,
    pub failures: usize,
}

impl<'a> Report<'a> {
    /// Each case's first candidate must be its default.
    pub fn new(
        candidates: &'a [Candidate],
        limits: Limits,
        log: Option<&Path>,
        destination: Option<&'a Destination>,
    ) -> Result<Self> {
        let open = |path: &Path| {
            File::options().create(true).append(true).open(path).with_context(|| format!("opening {}", path.display()))
        };
        let mut standings = HashMap::new();
        for Candidate { case, recipe } in candidates {
            let fresh = Standing { default: recipe, untried: 0, default_seconds: None, best: None };
            standings.entry(case.as_str()).or_insert(fresh).untried += 1;
        }
        Ok(Self { limits, log: log.map(open).transpose()?, destination, standings, gains: Vec::new(), failures: 0 })
    }

    pub fn print_header(&self) {
        println!("\nTimes are microseconds per call.\n\n| Case | Copy | Default | Best | Gain | Best recipe |");
        println!("|---|--:|--:|--:|--:|---|");
    }

    pub fn add(&mut self, candidate: &'a Candidate, verdict: Verdict<Timing>) -> Result<()> {
        let standing = self.standings.get_mut(candidate.case.as_str()).context("a result has no case")?;
        let default = candidate.recipe == *standing.default;
        let fault = verdict.as_ref().map_or_else(|why| Some(why.as_str()), |timing| timing.fault.as_deref());
        if let Some(log) = &self.log {
            let timing = verdict.as_ref().ok();
            let line = LogLine {
                candidate,
                summary: candidate.recipe.to_string(),
                default,
                predicted: candidate.plan(&self.limits).ok().map(|plan| plan.predicted_seconds()),
                measured: timing.map(|timing| timing.seconds),
                copy: timing.map(|timing| timing.copy_seconds),
                right: fault.is_none(),
                fault,
            };
            write_line(log, &line)?;
        }
        if let Some(fault) = fault {
            self.failures += 1;
            println!("FAILED {} with {}: {fault}", candidate.case, candidate.recipe);
            println!("  repeat with this line in --recipes FILE: {}", serde_json::to_string(candidate)?);
        } else if let Ok(timing) = verdict {
            standing.default_seconds = standing.default_seconds.or(default.then_some(timing.seconds));
            if standing.best.as_ref().is_none_or(|(_, best)| timing.seconds < best.seconds) {
                standing.best = Some((&candidate.recipe, timing));
            }
        }
        standing.untried -= 1;
        if standing.untried == 0 { self.conclude(candidate) } else { Ok(()) }
    }

    fn conclude(&mut self, last: &Candidate) -> Result<()> {
        let standing = &self.standings[last.case.as_str()];
        let Some((recipe, best)) = &standing.best else { return Ok(()) };
        let gain = standing.default_seconds.map(|seconds| seconds / best.seconds);
        let cell = |value: Option<f64>, digits| value.map_or("failed".into(), |value| format!("{value:.digits$}"));
        let times = [Some(best.copy_seconds), standing.default_seconds, Some(best.seconds)];
        let times = times.map(|seconds| cell(seconds.map(|seconds| seconds * 1e6), 1)).join(" | ");
        println!("| {} | {times} | {} | {recipe} |", last.case, cell(gain, 2));
        self.gains.extend(gain);
        let problem = last.workload()?.trial.problem;
        self.destination.map_or(Ok(()), |destination| destination.store(&[(&problem, recipe)]))
    }

    pub fn print_summary(&self) {
        if !self.gains.is_empty() {
            let mean = self.gains.iter().map(|gain| gain.ln()).sum::<f64>() / self.gains.len() as f64;
            println!("\nGain over the defaults, geometric mean: {:.3}.", mean.exp());
        }
        if let Some(destination) = self.destination {
            println!("The winners are in {}.", destination.file.display());
        }
    }
}
