//! `morphofft bench`

mod clfft;
mod cuda;
mod cufft;
mod library;
mod report;

use crate::copy::CopyKernel;
use crate::measure::{OpenClArena, Signals, Workload, measure};
use crate::selection::Selection;
use crate::session::{DeviceChoice, DeviceKind, Session};
use crate::verify::accuracy::{self, Expected};
use anyhow::{Context, Result, bail, ensure};
use library::{Library, Planned, Shared};
use morphofft::Plan;
use report::{Row, Timing};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Peers promise no accuracy, so theirs is wrong only at this many times our bound.
const PEER_TOLERANCE: f64 = 100.0;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Also time this library, which has clFFT's or cuFFT's interface; may be repeated
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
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

fn load_peer<'a>(path: &Path, arena: &'a OpenClArena, signals: &Signals) -> Result<Box<dyn Library + 'a>> {
    let shared = Shared::open(path.as_os_str())?;
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let name = file.trim_start_matches("lib").split('.').next().unwrap_or_default().to_owned();
    if shared.has("clfftEnqueueTransform") {
        Ok(Box::new(clfft::ClFft::peer(shared, name, arena)?))
    } else if shared.has("cufftExecC2C") {
        Ok(Box::new(cufft::CuFft::new(shared, name, cuda::CudaArena::new(&arena.session.listed, signals)?)?))
    } else {
        bail!("{} has neither clFFT's nor cuFFT's interface", path.display())
    }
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
    let workloads = arguments.selection.workloads(session.listed.kind)?;
    let signals = Signals::new(&session, &workloads)?;
    let arena = OpenClArena::new(&session, &signals)?;
    let mut libraries: Vec<Box<dyn Library>> = vec![Box::new(clfft::ClFft::ours(&arena)?)];
    for path in &arguments.against {
        libraries.push(load_peer(path, &arena, &signals)?);
    }

    println!("Device: {}\n", session.listed);
    libraries.iter().map(|library| library.identity()).for_each(|it| println!("- {}: {}", it.name, it.details));
    let names: Vec<_> = libraries.iter().map(|library| library.identity().name.as_str()).collect();
    report::print_header(&names);
    let bench = Bench { session: &session, signals: &signals, copy: CopyKernel::new(&arena)?, libraries: &libraries };
    let (mut rows, mut staging) = (Vec::new(), vec![0; signals.buffer_bytes()]);
    for workload in &workloads {
        let row = bench.row(workload, &mut staging).with_context(|| format!("timing {}", workload.case))?;
        report::print_row(&row);
        if let Err(error) = &row.timings[0] {
            eprintln!("Morpho FFT failed on {}: {error:#}. `morphofft check` says more.", row.case);
        }
        rows.push(row);
    }
    report::print_summary(&names, &rows);
    let failed: Vec<_> = rows.iter().filter(|row| row.seconds(0).is_none()).map(|row| row.case.to_string()).collect();
    ensure!(failed.is_empty(), "Morpho FFT gave a wrong result, or none, for {}", failed.join(" "));
    Ok(())
}

struct Bench<'a> {
    session: &'a Session,
    signals: &'a Signals,
    copy: CopyKernel<'a>,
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
    fn prepare_all(&self, workload: &Workload, signal: &[u8]) -> (Expected, Vec<Result<Prepared<'_>>>) {
        let expected = || Expected::new(&workload.trial, &[signal]);
        let plans = || self.libraries.iter().map(|library| prepare(&**library, workload)).collect();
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

    fn row(&self, workload: &Workload, staging: &mut [u8]) -> Result<Row> {
        let problem = &workload.trial.problem;
        // A problem with no plan is reported as a refusal below, and the run goes on.
        let convolves = Plan::new(problem, &self.session.engine.limits(), false).is_ok_and(|plan| plan.convolves());
        let bound = accuracy::bound(problem, convolves);
        let signal = self.signals.of(workload);
        let mut arenas: Vec<_> = self.libraries.iter().map(|library| library.arena()).collect();
        arenas.dedup_by(|a, b| std::ptr::addr_eq(*a, *b));
        arenas.iter().try_for_each(|arena| arena.load(&signal))?;
        let (expected, plans) = self.prepare_all(workload, &signal);
        let bakes = match &plans[0] {
            Ok(first) => Some([first.bake_seconds, prepare(&*self.libraries[0], workload)?.bake_seconds]),
            Err(_) => None,
        };
        let copy_seconds = self.copy.checked_seconds(workload, &signal, staging)?;
        let timings = self.libraries.iter().zip(plans).enumerate().map(|(index, (library, prepared))| {
            let Prepared { plan, seconds, .. } = prepared?;
            let found = measure(library.arena(), workload, &expected, staging, &|| plan.enqueue())?;
            let error = found.deviation.relative();
            Ok(Timing {
                seconds: found.seconds,
                plan_seconds: (seconds - found.seconds).max(0.0),
                scratch_bytes: plan.scratch_bytes()?,
                error: error / accuracy::epsilon(problem.precision),
                right: error <= if index == 0 { bound } else { PEER_TOLERANCE * bound },
            })
        });
        Ok(Row { case: workload.case.clone(), copy_seconds, bakes, timings: timings.collect() })
    }
}
