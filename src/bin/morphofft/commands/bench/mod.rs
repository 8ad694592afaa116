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
mod ranking;
mod report;
mod results;
mod rust;
mod schedule;
mod timer;

use crate::arena::OpenClArena;
use crate::case::{Flag, Task};
use crate::copy::CopyKernel;
use crate::json::JsonChoice;
use crate::selection::Selection;
use crate::session::{DeviceChoice, DeviceKind, Session};
use crate::workload::{Signals, Workload};
use crate::{draw, workers};
use anyhow::{Result, ensure};
use clap::ValueEnum;
use interface::Interface;
use library::Libraries;
use loader::Loader;
use results::Header;
use schedule::Schedule;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;
use timer::{Job, Timer};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Sweep layouts and features that nobody tuned for through every interface, and rank the worst
    #[arg(long, conflicts_with = "host")]
    corners: bool,
    /// With --corners, how many of the worst cases to list
    #[arg(long, value_name = "COUNT", default_value_t = 10, requires = "corners")]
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

impl Arguments {
    fn workloads(&self, device: DeviceKind) -> Result<Vec<Workload>> {
        let cases = match self.corners {
            true => self.selection.corners(device),
            false => self.selection.cases(device, draw::listed(device)),
        };
        cases.iter().map(Workload::new).collect()
    }

    /// Those that were asked for, or else all that work here for a sweep, and otherwise one that takes every case.
    fn interfaces(&self, loader: &Loader, workloads: &[Workload]) -> Vec<Interface> {
        let works = |interface: &Interface| {
            let fault = loader.ours(*interface, String::new()).err();
            fault.inspect(|error| println!("The interface {} is left out: {error:#}\n", interface.name())).is_none()
        };
        let is_classic = |Workload { case, .. }: &Workload| {
            case.task == Task::Fourier && case.has_classic_shape() && !case.has_any(&Flag::FORMATS)
        };
        match &self.interfaces[..] {
            [] if self.corners => Interface::value_variants().iter().copied().filter(works).collect(),
            [] => vec![if workloads.iter().all(is_classic) { Interface::Clfft } else { Interface::Native }],
            chosen => chosen.into(),
        }
    }

    /// The interfaces and their libraries, which the peers follow.
    fn load<'a>(&self, loader: &'a Loader, workloads: &[Workload]) -> Result<(Vec<Interface>, Libraries<'a>)> {
        let (peers, interfaces) = (loader.peers(&self.against)?, self.interfaces(loader, workloads));
        let name = |interface: Interface| match interfaces[..] {
            [Interface::Clfft | Interface::Native] if !self.corners => "Morpho".into(),
            _ => format!("Morpho {}", interface.name()),
        };
        let ours = interfaces.iter().map(|&interface| loader.ours(interface, name(interface)));
        let libraries = ours.chain(peers.into_iter().map(Ok)).collect::<Result<_>>()?;
        Ok((interfaces, libraries))
    }

    /// This command again, for a worker.
    fn command(&self, role: &str, interfaces: &[Interface]) -> Vec<String> {
        let chosen =
            interfaces.iter().filter(|_| self.interfaces.is_empty()).map(|it| format!("--interface={}", it.name()));
        ["bench".into(), format!("--worker={role}")].into_iter().chain(chosen).chain(std::env::args().skip(2)).collect()
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if !arguments.tuned {
        ignore_tuning();
    }
    let _caches = (!arguments.warm && arguments.worker.is_none()).then(empty_caches).transpose()?;
    let session = Session::open(&arguments.choice, None)?;
    let device = session.listed.kind;
    if arguments.host {
        let cases = arguments.selection.cases(device, draw::from_host());
        return host::run(arguments, &session, &cases.iter().map(Workload::plain).collect::<Result<Vec<_>>>()?);
    }
    let workloads = arguments.workloads(device)?;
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
    let (interfaces, libraries) = arguments.load(&loader, workloads)?;
    let (copy, ours) = (CopyKernel::new(&arena)?, interfaces.len());
    let timer = Timer { workloads, signals, copy, libraries: &libraries, ours, is_sweep: arguments.corners };
    let mut staging = vec![0; signals.buffer_bytes()];
    match role {
        Role::Rehearse => workers::serve(|job| timer.rehearse(&job)),
        Role::Time => workers::serve(|job| timer.time(&job, &mut staging)),
    }
}

/// A job for each workload that an interface can express. The others are named.
fn jobs(workloads: &[Workload], libraries: &Libraries, ours: usize) -> Result<Vec<Job>> {
    let jobs = workloads.iter().enumerate().map(|(workload, Workload { case, .. })| Job {
        workload,
        libraries: (0..libraries.len()).filter(|&index| libraries[index].expresses(case)).collect(),
    });
    let (kept, left_out): (Vec<_>, Vec<_>) = jobs.partition(|job| job.libraries.iter().any(|&index| index < ours));
    if !left_out.is_empty() {
        let cases: Vec<_> = left_out.iter().map(|job| workloads[job.workload].case.to_string()).collect();
        println!("Left out, since the interface cannot express them: {}\n", cases.join(" "));
    }
    ensure!(!kept.is_empty(), "no case is left to time");
    Ok(kept)
}

/// One for each core, if the device has room for their buffers and contexts.
fn rehearsers(session: &Session, buffer_bytes: usize) -> Result<NonZeroUsize> {
    let room = session.listed.device.global_mem_size()? as usize / (10 * buffer_bytes + (1 << 30));
    Ok(NonZeroUsize::new(room).unwrap_or(NonZeroUsize::MIN).min(std::thread::available_parallelism()?))
}

fn direct(arguments: &Arguments, session: &Session, workloads: &[Workload]) -> Result<()> {
    let buffer_bytes = Signals::new(session, workloads)?.buffer_bytes();
    // This process only asks the libraries what they are, so it needs no room for data.
    let no_signals = Signals::new(session, &[])?;
    let arena = OpenClArena::new(session, &no_signals)?;
    let loader = Loader::new(&arena, &no_signals);
    let (interfaces, libraries) = arguments.load(&loader, workloads)?;
    let mut jobs = jobs(workloads, &libraries, interfaces.len())?;
    if arguments.corners && !arguments.selection.names_cases() {
        // The interfaces on OpenCL run the same kernels.
        let sharing: Vec<_> = (0..interfaces.len()).filter(|&index| interfaces[index] != Interface::Cufft).collect();
        schedule::take_turns(&mut jobs, &sharing);
    }
    let header = &Header::new(session.listed.to_string(), libraries.iter().map(|it| it.identity()), interfaces.len());
    let json = arguments.json.create()?;
    json.write(header)?;
    report::print_libraries(header);
    let timeout = Duration::from_secs(arguments.timeout);
    let mut schedule = Schedule { header, workloads, jobs: &jobs, timeout, excused: Default::default() };
    if arguments.corners {
        let started = std::time::Instant::now();
        schedule.rehearse(&arguments.command("rehearse", &interfaces), rehearsers(session, buffer_bytes)?)?;
        println!("The kernels were compiled in {:.0?}.", started.elapsed());
        ranking::print_header(header);
    } else {
        report::print_header(header);
    }
    let (mut rows, mut failed) = (Vec::new(), Vec::new());
    schedule.time(&arguments.command("time", &interfaces), |row| {
        json.write(&row)?;
        if arguments.corners {
            ranking::print_row(header, &row)
        } else {
            report::print_row(header, &row)
        }
        failed
            .extend(row.ours.iter().filter_map(|it| Some(format!("{} on {}: {}", it.library, row.case, it.fault()?))));
        rows.push(row);
        Ok(())
    })?;
    if arguments.corners {
        ranking::print_summary(header, &rows, arguments.worst)
    } else {
        report::print_summary(header, &rows)
    }
    ensure!(
        failed.is_empty(),
        "Morpho FFT gave a wrong result, or none. `morphofft check CASE` says more.\n{}",
        failed.join("\n")
    );
    Ok(())
}
