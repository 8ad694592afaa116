//! `morphofft bench`

mod environment;
mod interface;
mod libraries;
mod loader;
mod report;
mod results;
mod schedule;
mod timer;

use crate::arena::OpenClArena;
use crate::console::say;
use crate::copy::CopyKernel;
use crate::json::JsonChoice;
use crate::selection::Selection;
use crate::session::{DeviceChoice, DeviceKind, Session};
use crate::workload::{Signals, Workload};
use crate::{advice, draw, workers};
use anyhow::{Result, ensure};
use clap::ValueEnum;
use interface::Interface;
use loader::{Loaded, Loader};
use report::Report;
use results::{Header, Mode};
use schedule::Schedule;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use timer::Timer;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Sweep layouts and features that nobody tuned for through every interface, and rank the worst
    #[arg(long, conflicts_with = "host")]
    corners: bool,
    /// How many of the worst corners to list
    #[arg(long, value_name = "COUNT", default_value_t = 10)]
    worst: usize,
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
    /// Compile everything in parallel first, as --corners does; plan times are then those of a later use
    #[arg(long, conflicts_with = "host")]
    precompile: bool,
    /// Draw speed against length as an SVG picture
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Time nothing, and take the results from a file that --json wrote
    #[arg(long, value_name = "FILE", conflicts_with_all = ["Selection", "corners", "host", "interfaces", "against", "json"])]
    from: Option<PathBuf>,
    /// Give up on a case's libraries after this long, and then on each of them alone
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    timeout: u64,
    #[command(flatten)]
    json: JsonChoice,
    #[command(flatten)]
    choice: DeviceChoice,
    #[arg(long, hide = true)]
    worker: Option<Role>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Role {
    Rehearse,
    Time,
}

impl Arguments {
    fn mode(&self) -> Mode {
        match (self.corners, self.host) {
            (true, _) => Mode::Corners,
            (_, true) => Mode::Host,
            _ => Mode::Device,
        }
    }

    fn workloads(&self, device: DeviceKind) -> Result<Vec<Workload>> {
        match self.mode() {
            Mode::Device => self.selection.cases(device, draw::listed(device)).iter().map(Workload::new).collect(),
            Mode::Corners => self.selection.corners(device).iter().map(Workload::new).collect(),
            Mode::Host => self.selection.cases(device, draw::from_host()).iter().map(Workload::plain).collect(),
        }
    }

    /// This command again, for a worker.
    fn command(&self, role: &str, interfaces: &[Interface]) -> Vec<String> {
        let chosen =
            interfaces.iter().filter(|_| self.interfaces.is_empty()).map(|it| format!("--interface={}", it.name()));
        ["bench".into(), format!("--worker={role}")].into_iter().chain(chosen).chain(std::env::args().skip(2)).collect()
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if let Some(file) = &arguments.from {
        let (header, rows) = results::read(file)?;
        let mut report = Report::start(&header, arguments)?;
        rows.into_iter().try_for_each(|row| report.add(row))?;
        return report.finish().map(drop);
    }
    if !arguments.tuned {
        environment::ignore_tuning();
    }
    let _caches = (!arguments.warm && arguments.worker.is_none()).then(environment::empty_caches).transpose()?;
    let session = Session::open(&arguments.choice, None)?;
    let workloads = arguments.workloads(session.listed.kind)?;
    match arguments.worker {
        Some(role) => serve(arguments, &session, &workloads, role),
        None => direct(arguments, &session, &workloads),
    }
}

fn serve(arguments: &Arguments, session: &Session, workloads: &[Workload], role: Role) -> Result<()> {
    if role == Role::Time && session.listed.kind != DeviceKind::Cpu {
        // The reference runs beside the compilers, and leaves them cores so that plan times hold.
        let cores = std::thread::available_parallelism()?.get();
        rayon::ThreadPoolBuilder::new().num_threads(cores - cores / 4).build_global()?;
    }
    let signals = &Signals::new(session, workloads)?;
    let arena = OpenClArena::new(session, signals)?;
    let loader = Loader::new(&arena, signals);
    let Loaded { libraries, ours, .. } = &loader.load(arguments, workloads)?;
    let timer =
        Timer { workloads, signals, copy: CopyKernel::new(&arena)?, libraries, ours: *ours, mode: arguments.mode() };
    let mut staging = vec![0; signals.buffer_bytes()];
    match role {
        Role::Rehearse => workers::serve(|job| timer.rehearse(&job)),
        Role::Time => workers::serve(|job| timer.time(&job, &mut staging)),
    }
}

fn direct(arguments: &Arguments, session: &Session, workloads: &[Workload]) -> Result<()> {
    let buffer_bytes = Signals::new(session, workloads)?.buffer_bytes();
    // This process only asks the libraries what they are, so it needs no room for data.
    let no_signals = Signals::new(session, &[])?;
    let arena = OpenClArena::new(session, &no_signals)?;
    let loader = Loader::new(&arena, &no_signals);
    let Loaded { libraries, ours, interfaces } = &loader.load(arguments, workloads)?;
    let mut jobs = schedule::jobs(workloads, libraries, *ours)?;
    if arguments.corners && !arguments.selection.names_cases() {
        // The interfaces on OpenCL run the same kernels.
        let sharing: Vec<_> = (0..*ours).filter(|&index| interfaces[index] != Interface::Cufft).collect();
        schedule::take_turns(&mut jobs, &sharing);
    }
    advice::note_if_no_gpu();
    let header =
        &Header::new(arguments.mode(), session.listed.to_string(), libraries.iter().map(|it| it.identity()), *ours);
    let (mut report, timeout) = (Report::start(header, arguments)?, Duration::from_secs(arguments.timeout));
    let mut schedule = Schedule { header, workloads, jobs: &jobs, timeout, excused: Default::default() };
    if arguments.corners || arguments.precompile {
        let started = Instant::now();
        schedule.rehearse(&arguments.command("rehearse", interfaces), schedule::rehearsers(session, buffer_bytes)?)?;
        say!("The kernels were compiled in {:.0?}.", started.elapsed());
    }
    schedule.time(&arguments.command("time", interfaces), |row| report.add(row))?;
    let faults = report.finish()?.join("\n");
    ensure!(faults.is_empty(), "Morpho FFT gave a wrong result, or none. `morphofft check CASE` says more.\n{faults}");
    Ok(())
}
