//! `morphofft tune`

mod candidates;
mod compiler;
mod report;
mod timer;

use crate::console::say;
use crate::json::{self, JsonChoice, JsonLines};
use crate::selection::Selection;
use crate::session::{DeviceChoice, DeviceKind, PretendLimits, planning_options};
use crate::workers::{self, Verdict};
use crate::workload::Workload;
use anyhow::{Context, Result, ensure};
use candidates::Candidate;
use morphofft::{Limits, Recipe, default_tuning_file};
use rayon::prelude::*;
use report::{Destination, Report};
use serde::de::DeserializeOwned;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Time this many of the planner's best guesses for each case
    #[arg(long, value_name = "COUNT", default_value_t = 24)]
    candidates: usize,
    /// Also time this many of its other candidates, drawn at random
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    sample: usize,
    /// Time the cases and recipes in the lines of such a file as --json writes
    #[arg(long, value_name = "FILE", conflicts_with_all = ["Selection", "candidates", "sample"])]
    recipes: Option<PathBuf>,
    #[command(flatten)]
    json: JsonChoice,
    /// As --json, but keep the lines that the file already has
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    log: Option<PathBuf>,
    /// Compare candidates only with the first of their case, and that one with nothing
    #[arg(long)]
    no_reference: bool,
    /// Store no winners
    #[arg(long)]
    dry_run: bool,
    /// Plan for these limits, not the device's own
    #[arg(long, requires = "dry_run")]
    limits: Option<PretendLimits>,
    /// Processes that compile at once [default: one for each core]
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
    /// Count a candidate as failed after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u64,
    #[command(flatten)]
    choice: DeviceChoice,
    #[arg(long, hide = true, requires = "recipes")]
    worker: Option<Role>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Role {
    Compile,
    Time,
}

impl Arguments {
    /// Every candidate, case by case, each case's default first.
    fn all_candidates(&self, device: DeviceKind, limits: &Limits) -> Result<Vec<Candidate>> {
        let requests: Vec<(Workload, Option<Recipe>)> = match &self.recipes {
            None => self.selection.workloads(device)?.into_iter().map(|workload| (workload, None)).collect(),
            Some(file) => {
                let parse = |line: Candidate| Ok((line.workload()?, Some(line.recipe)));
                json::read(file)?.into_iter().map(parse).collect::<Result<_>>()?
            }
        };
        let mut cases: Vec<(Workload, Vec<Recipe>)> = Vec::new();
        for (workload, recipe) in requests {
            match cases.iter_mut().rfind(|(known, _)| known.case == workload.case) {
                Some((_, recipes)) => recipes.extend(recipe),
                None => cases.push((workload, recipe.into_iter().collect())),
            }
        }
        let lists = cases.into_par_iter().enumerate().map(|(index, (workload, mut recipes))| {
            let context = || format!("planning {}", workload.case);
            if self.recipes.is_none() {
                let seed = self.selection.seed ^ (index as u64) << 32;
                recipes =
                    candidates::propose(&workload, limits, self.candidates, self.sample, seed).with_context(context)?;
            }
            candidates::with_default(&workload, limits, recipes).with_context(context)
        });
        Ok(lists.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Has workers of one role go through the candidates, which they get in a file and are then told by number.
    fn distribute<'a, T: DeserializeOwned + Send + 'static>(
        &self,
        (role, activity, processes): (&str, &'static str, Option<NonZeroUsize>),
        candidates: &[&'a Candidate],
        mut report: impl FnMut(&'a Candidate, Verdict<T>) -> Result<()>,
    ) -> Result<()> {
        let list = tempfile::NamedTempFile::new()?;
        let lines = JsonLines::open(list.path(), false)?;
        candidates.iter().try_for_each(|candidate| lines.write(candidate))?;
        let mut command = vec!["tune".into(), format!("--worker={role}"), "--dry-run".into()];
        command.push(format!("--recipes={}", list.path().display()));
        command.extend(self.no_reference.then(|| "--no-reference".into()));
        command.extend(self.choice.as_options(self.limits));
        let (numbers, timeout) = (Vec::from_iter(0..candidates.len()), Duration::from_secs(self.timeout));
        workers::distribute(activity, &numbers, processes, &command, timeout, |&number, verdict| {
            report(candidates[number], verdict)
        })
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let session = compiler::open_session(&arguments.choice)?;
    if let (Some(role), Some(file)) = (arguments.worker, &arguments.recipes) {
        // Bakes run on these threads, and drivers' compilers expect the stack of a C thread.
        rayon::ThreadPoolBuilder::new().stack_size(8 << 20).build_global()?;
        let (candidates, options) = (json::read(file)?, planning_options(arguments.limits, false));
        return match role {
            Role::Compile => compiler::serve(&session, &candidates, &options),
            Role::Time => timer::serve(&session, &candidates, &options, arguments.no_reference),
        };
    }
    say!("Device: {}", session.listed);
    let limits = arguments.limits.map_or_else(|| session.engine.limits(), PretendLimits::limits);
    let candidates = arguments.all_candidates(session.listed.kind, &limits)?;
    let destination = (!arguments.dry_run).then(|| destination(&session.listed.name)).transpose()?;
    drop(session);

    let json = arguments.log.as_deref().map_or_else(|| arguments.json.create(), |file| JsonLines::open(file, true))?;
    let mut report = Report::new(&candidates, limits, json, destination.as_ref());
    let (mut sound, mut broken) = (Vec::from_iter(&candidates), Vec::new());
    arguments.distribute(("compile", "Compiling", arguments.jobs), &sound, |candidate, verdict: Verdict<()>| {
        let Err(why) = verdict else { return Ok(()) };
        broken.push(candidate);
        report.add(candidate, Err(why))
    })?;
    sound.retain(|candidate| !broken.contains(candidate));
    report.print_header();
    // Timing has a worker too, so that a kernel which hangs or ruins its context does not end the run.
    arguments.distribute(("time", "Timing", Some(NonZeroUsize::MIN)), &sound, |candidate, verdict| {
        report.add(candidate, verdict)
    })?;
    report.print_summary();
    ensure!(report.failures == 0, "{} of {} candidates failed", report.failures, candidates.len());
    Ok(())
}

/// Finds out before any timing that the winners can be stored.
fn destination(device: &str) -> Result<Destination> {
    let file =
        default_tuning_file().context("there is no tuning file: name one in MORPHOFFT_TUNING, or use --dry-run")?;
    let destination = Destination { file, device: device.into() };
    destination.store(&[])?;
    Ok(destination)
}
