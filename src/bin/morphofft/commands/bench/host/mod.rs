//! `morphofft bench --host`: from host memory to host memory, with all transfers counted.

mod contenders;
mod fftw;
mod report;

use super::Arguments;
use super::library::Shared;
use super::timer::PEER_TOLERANCE;
use crate::arena::OpenClArena;
use crate::case::Kind;
use crate::session::Session;
use crate::verify::accuracy::{self, Expected};
use crate::verify::data::POISON;
use crate::workload::{Signals, Workload};
use anyhow::{Context, Result, ensure};
use contenders::{Arrays, Contender, Cuda, Morpho};
use fftw::Fftw;
use morphofft::{End, Plan};
use report::{Outcome, Row};

pub fn run(arguments: &Arguments, session: &Session, workloads: &[Workload]) -> Result<()> {
    let signals = Signals::new(session, workloads)?;
    let (arena, bytes) = (OpenClArena::new(session, &signals)?, signals.buffer_bytes());
    let mut contenders: Vec<Box<dyn Contender>> = Vec::new();
    contenders.push(Box::new(Morpho::new(&arena, bytes, false)?));
    contenders.push(Box::new(Morpho::new(&arena, bytes, true)?));
    let ours = contenders.len();
    for path in &arguments.against {
        let library = Shared::open(path.as_os_str())?;
        ensure!(library.has("cufftExecC2C"), "with --host, {} must have cuFFT's interface", path.display());
        contenders.push(Box::new(Cuda::new(library, session, &signals)?));
    }
    let seconds = arguments.fftw_seconds;
    if seconds > 0.0 {
        let cores = std::thread::available_parallelism()?.get();
        match [1, cores].into_iter().map(|threads| Fftw::new(threads, seconds, bytes)).collect::<Result<Vec<_>>>() {
            Ok(both) => contenders.extend(both.into_iter().map(|fftw| Box::new(fftw) as Box<dyn Contender>)),
            Err(error) => println!("FFTW is left out: {error:#}\n"),
        }
    }
    println!("Device: {}\n", session.listed);
    contenders.iter().map(|it| it.identity()).for_each(|it| println!("- {}: {}", it.name, it.details));
    let names: Vec<_> = contenders.iter().map(|contender| contender.identity().name.as_str()).collect();
    report::print_header(&names, ours);
    let (mut rows, mut failed) = (Vec::new(), Vec::new());
    for workload in workloads {
        let (problem, signal) = (&workload.trial.problem, signals.of(workload));
        let expected = Expected::new(&workload.trial, &[&signal]);
        let convolves = Plan::new(problem, &session.engine.limits(), false).is_ok_and(|plan| plan.convolves());
        let outcomes = contenders.iter().enumerate().map(|(index, contender)| {
            let bound = accuracy::bound(problem, convolves) * if index < ours { 1.0 } else { PEER_TOLERANCE };
            let timing = contender.expresses(workload).then(|| time(&**contender, workload, &signal, &expected));
            match timing.transpose().with_context(|| format!("{} failed on {}", names[index], workload.case)) {
                Ok(Some((seconds, error))) if error <= bound => Outcome::Seconds(seconds),
                Ok(Some(_)) => Outcome::Wrong,
                Ok(None) => Outcome::Absent,
                Err(error) => {
                    eprintln!("{error:#}");
                    Outcome::Refused
                }
            }
        });
        let row = Row { workload, outcomes: outcomes.collect() };
        row.print(ours);
        failed.extend(row.outcomes[..ours].iter().any(|it| it.seconds().is_none()).then(|| workload.case.to_string()));
        rows.push(row);
    }
    report::print_summary(&names, ours, &rows);
    ensure!(failed.is_empty(), "Morpho FFT gave a wrong result, or none, for {}", failed.join(" "));
    Ok(())
}

/// The seconds of a call, and the relative error of its result.
fn time(contender: &dyn Contender, workload: &Workload, signal: &[u8], expected: &Expected) -> Result<(f64, f64)> {
    let (arrays, call) = (contender.arrays(), contender.plan(workload)?);
    let reset = |arrays: &Arrays| {
        arrays.with(workload, End::Output, |output| output.fill(POISON));
        arrays.with(workload, End::Input, |input| input.copy_from_slice(&signal[..input.len()]));
    };
    reset(arrays);
    let seconds = contender.pace().seconds_per_call(&*call, &|| Ok(()))?;
    // These calls consumed their input, so only a fresh one can be judged.
    if workload.in_place() || workload.case.kind == Kind::ComplexToReal {
        reset(arrays);
        call()?;
    }
    let deviation = arrays.with(workload, End::Output, |output| expected.compare(&workload.trial.problem, &[output]));
    Ok((seconds, deviation.relative()))
}
