//! Turns timings into the table, the JSON lines and the stored winners.

use super::candidates::Candidate;
use super::timer::Timing;
use crate::console::say;
use crate::json::JsonLines;
use crate::table::{geometric_mean, microseconds, print_cells, ratio};
use crate::workers::Verdict;
use anyhow::{Context, Result};
use morphofft::{Limits, Recipe, Tuning};
use serde::Serialize;
use std::collections::HashMap;
use std::path::PathBuf;

#[derive(Serialize)]
struct Line<'a> {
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
    json: JsonLines,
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
        json: JsonLines,
        destination: Option<&'a Destination>,
    ) -> Self {
        let mut standings = HashMap::new();
        for Candidate { case, recipe } in candidates {
            let fresh = Standing { default: recipe, untried: 0, default_seconds: None, best: None };
            standings.entry(case.as_str()).or_insert(fresh).untried += 1;
        }
        Self { limits, json, destination, standings, gains: Vec::new(), failures: 0 }
    }

    pub fn print_header(&self) {
        say!("\nTimes are microseconds per call.\n\n| Case | Copy | Default | Best | Gain | Best recipe |");
        say!("|---|--:|--:|--:|--:|---|");
    }

    pub fn add(&mut self, candidate: &'a Candidate, verdict: Verdict<Timing>) -> Result<()> {
        let standing = self.standings.get_mut(candidate.case.as_str()).context("a result has no case")?;
        let default = candidate.recipe == *standing.default;
        let fault = verdict.as_ref().map_or_else(|why| Some(why.as_str()), |timing| timing.fault.as_deref());
        let timing = verdict.as_ref().ok();
        let line = Line {
            candidate,
            summary: candidate.recipe.to_string(),
            default,
            predicted: candidate.plan(&self.limits).ok().map(|plan| plan.predicted_seconds()),
            measured: timing.map(|timing| timing.seconds),
            copy: timing.map(|timing| timing.copy_seconds),
            right: fault.is_none(),
            fault,
        };
        self.json.write(&line)?;
        if let Some(fault) = fault {
            self.failures += 1;
            say!("FAILED {} with {}: {fault}", candidate.case, candidate.recipe);
            say!("  repeat with this line in --recipes FILE: {}", serde_json::to_string(candidate)?);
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
        let [copy, default, fastest] =
            [Some(best.copy_seconds), standing.default_seconds, Some(best.seconds)].map(microseconds);
        print_cells([last.case.clone(), copy, default, fastest, ratio(gain), recipe.to_string()]);
        self.gains.extend(gain);
        let problem = last.workload()?.trial.problem;
        self.destination.map_or(Ok(()), |destination| destination.store(&[(&problem, recipe)]))
    }

    pub fn print_summary(&self) {
        if let Some(mean) = geometric_mean(&self.gains) {
            say!("\nGain over the defaults, geometric mean: {mean:.3}.");
        }
        if let Some(destination) = self.destination {
            say!("The winners are in {}.", destination.file.display());
        }
    }
}
