//! `morphofft bench`

mod apple;
mod clfft;
mod convolution;
mod cuda;
mod cufft;
mod host;
mod interface;
mod library;
mod loader;
mod multiply;
mod native;
mod report;

use crate::copy::CopyKernel;
use crate::draw;
use crate::measure::{OpenClArena, Pace, Signals, Workload, measure, median};
use crate::selection::Selection;
use crate::session::{DeviceChoice, DeviceKind, Session};
use crate::verify::accuracy::{self, Expected};
use anyhow::{Context, Result, ensure};
use interface::Interface;
use library::{Library, Planned};
use loader::Loader;
use morphofft::Plan;
use report::{Names, Row, Timing};
use std::path::PathBuf;
use std::time::Instant;

/// Peers promise no accuracy, so theirs is wrong only at this many times our bound.
const PEER_TOLERANCE: f64 = 100.0;
/// A job this short is timed by the host, whose speed drifts by more than the libraries differ.
const BRIEF_SECONDS: f64 = 7e-6;
const TURNS: usize = 15;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Time from host memory to host memory, beside FFTW and any cuFFT with its copies
    #[arg(long, conflicts_with = "interfaces")]
    host: bool,
    /// Call Morpho FFT through this interface; may be repeated [default: clfft, or native if a case needs it]
    #[arg(long = "interface", value_name = "NAME")]
    interfaces: Vec<Interface>,
    /// Also time this library, which has clFFT's or cuFFT's interface; may be repeated
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
    /// With --host, the most seconds that FFTW may measure for each plan; 0 leaves FFTW out
    #[arg(long, value_name = "SECONDS", default_value_t = 0.3, requires = "host")]
    fftw_seconds: f64,
    /// Use the recipes that `morphofft tune` has stored
    #[arg(long)]
    tuned: bool,
    /// Keep the caches of compiled kernels; otherwise plan times are those of a first use
    #[arg(long)]
    warm: bool,
    #[command(flatten)]
    choice: DeviceChoice,
}

/// Points the kernel caches of Morpho FFT, clFFT, PoCL and NVIDIA's driver at an empty folder.
#[allow(unsafe_code)]
fn empty_caches() -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    // SAFETY: no other thread has started yet.
    unsafe {
        std::env::remove_var("CLFFT_CACHE_PATH");
        for variable in ["XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"] {
            std::env::set_var(variable, folder.path());
        }
    }
    Ok(folder)
}

#[allow(unsafe_code)]
fn ignore_tuning() {
    // SAFETY: no other thread has started yet.
    unsafe { std::env::set_var("MORPHOFFT_TUNING", "") };
}

/// Leaves out, and names, the workloads that none of the interfaces can express.
fn expressible(workloads: Vec<Workload>, interfaces: &[Interface]) -> Result<Vec<Workload>> {
    let (kept, left_out): (Vec<_>, Vec<_>) =
        workloads.into_iter().partition(|workload| interfaces.iter().any(|it| it.expresses(&workload.case)));
    if !left_out.is_empty() {
        let cases: Vec<_> = left_out.iter().map(|workload| workload.case.to_string()).collect();
        println!("Left out, since the interface cannot express them: {}\n", cases.join(" "));
    }
    ensure!(!kept.is_empty(), "no case is left to time");
    Ok(kept)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if !arguments.tuned {
        ignore_tuning();
    }
    let _caches = (!arguments.warm).then(empty_caches).transpose()?;
    let session = Session::open(&arguments.choice, None)?;
    if session.listed.kind != DeviceKind::Cpu {
        // The reference runs beside the compilers, and leaves them cores so that plan times hold.
        let cores = std::thread::available_parallelism()?.get();
        rayon::ThreadPoolBuilder::new().num_threads(cores - cores / 4).build_global()?;
    }
    if arguments.host {
        return host::run(
            arguments,
            &session,
            &arguments.selection.workloads_with(session.listed.kind, draw::from_host())?,
        );
    }
    let workloads = arguments.selection.workloads(session.listed.kind)?;
    let interfaces = match &arguments.interfaces[..] {
        [] if workloads.iter().all(|workload| Interface::Clfft.expresses(&workload.case)) => &[Interface::Clfft],
        [] => &[Interface::Native],
        chosen => chosen,
    };
    let workloads = expressible(workloads, interfaces)?;
    let signals = Signals::new(&session, &workloads)?;
    let arena = OpenClArena::new(&session, &signals)?;
    let loader = Loader::new(&arena, &signals);
    let libraries = loader.load(interfaces, &arguments.against)?;

    println!("Device: {}\n", session.listed);
    libraries.iter().map(|library| library.identity()).for_each(|it| println!("- {}: {}", it.name, it.details));
    let all = libraries.iter().map(|library| library.identity().name.as_str()).collect();
    let names = Names { all, ours: interfaces.len() };
    report::print_header(&names);
    let copy = CopyKernel::new(&arena)?;
    let bench = Bench { session: &session, signals: &signals, copy, interfaces, libraries: &libraries };
    let (mut rows, mut failed, mut staging) = (Vec::new(), Vec::new(), vec![0; signals.buffer_bytes()]);
    for workload in &workloads {
        let row = bench.row(workload, &mut staging).with_context(|| format!("timing {}", workload.case))?;
        report::print_row(&row);
        for (name, timing) in names.all.iter().zip(&row.ours) {
            if let Some(Err(error)) = timing {
                eprintln!("{name} failed on {}: {error:#}. `morphofft check` says more.", row.case);
            }
        }
        if row.ours.iter().any(|timing| timing.is_some() && report::seconds(timing).is_none()) {
            failed.push(row.case.to_string());
        }
        rows.push(row);
    }
    report::print_summaries(&names, &rows);
    ensure!(failed.is_empty(), "Morpho FFT gave a wrong result, or none, for {}", failed.join(" "));
    Ok(())
}

struct Bench<'a> {
    session: &'a Session,
    signals: &'a Signals,
    copy: CopyKernel<'a>,
    interfaces: &'a [Interface],
    /// Morpho FFT through each of the interfaces, and then the peers.
    libraries: &'a [Box<dyn Library + 'a>],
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

impl Bench<'_> {
    fn prepare_all(&self, workload: &Workload, signal: &[u8]) -> (Expected, Vec<Option<Result<Prepared<'_>>>>) {
        let expected = || Expected::new(&workload.trial, &[signal]);
        let takes_part = |index: usize| match self.interfaces.get(index) {
            Some(interface) => interface.expresses(&workload.case),
            None => convolution::peers_express(&workload.case),
        };
        let plan = |index: usize| takes_part(index).then(|| prepare(&*self.libraries[index], workload));
        let plans = || (0..self.libraries.len()).map(plan).collect();
        if self.session.listed.kind == DeviceKind::Cpu {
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
        workload: &Workload,
        plans: &[Option<Result<Prepared>>],
    ) -> Result<(f64, Vec<Option<f64>>)> {
        let (mut copies, mut times) = (Vec::new(), vec![Vec::new(); plans.len()]);
        for _ in 0..TURNS {
            copies.push(self.copy.seconds(workload, Pace::ONE_TURN)?);
            for ((library, prepared), times) in self.libraries.iter().zip(plans).zip(&mut times) {
                let (Some(Ok(Prepared { plan, .. })), arena) = (prepared, library.arena()) else { continue };
                arena.reset(workload)?;
                times.extend(Pace::ONE_TURN.seconds_per_call(&|| plan.enqueue(), &|| arena.finish()).ok());
            }
        }
        Ok((median(copies), times.into_iter().map(|times| (!times.is_empty()).then(|| median(times))).collect()))
    }

    fn row(&self, workload: &Workload, staging: &mut [u8]) -> Result<Row> {
        let problem = &workload.trial.problem;
        // A problem with no plan is reported as a refusal below, and the run goes on.
        let convolves = Plan::new(problem, &self.session.engine.limits(), false).is_ok_and(|plan| plan.convolves());
        let bound = accuracy::bound(problem, convolves);
        let signal = self.signals.of(workload);
        let mut arenas: Vec<_> = self.libraries.iter().map(|library| library.arena()).collect();
        arenas.push(self.copy.arena);
        arenas.sort_by_key(|&arena| std::ptr::from_ref(arena).addr());
        arenas.dedup_by(|a, b| std::ptr::addr_eq(*a, *b));
        arenas.iter().try_for_each(|arena| arena.load(&signal))?;
        let (expected, plans) = self.prepare_all(workload, &signal);
        let copy_seconds = self.copy.checked_seconds(workload, &signal, staging)?;
        let in_turns = (copy_seconds < BRIEF_SECONDS).then(|| self.time_in_turns(workload, &plans)).transpose()?;
        let copy_seconds = in_turns.as_ref().map_or(copy_seconds, |(copy, _)| *copy);
        let mut time = |library: &dyn Library, index: usize, prepared: Result<Prepared>| {
            let is_ours = index < self.interfaces.len();
            let Prepared { plan, seconds, bake_seconds } = prepared?;
            let repeat = is_ours.then(|| prepare(library, workload).map(|again| again.bake_seconds)).transpose()?;
            let found = measure(library.arena(), workload, &expected, staging, &|| plan.enqueue())?;
            let error = found.deviation.relative();
            Ok(Timing {
                seconds: in_turns.as_ref().and_then(|(_, libraries)| libraries[index]).unwrap_or(found.seconds),
                plan_seconds: (seconds - found.seconds).max(0.0),
                bakes: repeat.map(|repeat| [bake_seconds, repeat]),
                scratch_bytes: plan.scratch_bytes()?,
                error: error / accuracy::epsilon(problem.precision),
                right: error <= if is_ours { bound } else { PEER_TOLERANCE * bound },
            })
        };
        let timings = self
            .libraries
            .iter()
            .zip(plans)
            .enumerate()
            .map(|(index, (library, prepared))| prepared.map(|prepared| time(&**library, index, prepared)));
        let mut ours: Vec<_> = timings.collect();
        let peers = ours.split_off(self.interfaces.len());
        Ok(Row { case: workload.case.clone(), copy_seconds, ours, peers })
    }
}
