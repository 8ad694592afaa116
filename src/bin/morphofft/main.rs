//! The `morphofft` tool: lists devices, starts programs on the library, and explains, checks, times and tunes transforms.

#![cfg_attr(not(test), deny(clippy::print_stdout))]

mod advice;
mod arena;
mod case;
mod commands;
mod compare;
mod console;
mod copy;
mod draw;
mod installed;
mod json;
mod measure;
#[cfg(unix)]
mod preloaded;
mod selection;
mod session;
mod strides;
mod table;
#[cfg(test)]
mod tests;
mod verify;
mod workers;
mod workload;

use clap::Parser;
use commands::{bench, check, demo, devices, explain, stress, tune};
use std::process::ExitCode;

/// Fast Fourier transforms on OpenCL devices.
#[derive(Parser)]
#[command(name = "morphofft", version, after_help = case::SYNTAX)]
enum Command {
    /// List the OpenCL devices.
    Devices,
    /// Run, check and time 16 transforms of 32768 points.
    Demo(session::DeviceChoice),
    /// Start an unmodified program with Morpho FFT in place of clFFT, clAmdFft and cuFFT.
    #[cfg(target_os = "linux")]
    Run(commands::run::Arguments),
    /// Show how transforms are planned.
    #[command(after_help = case::SYNTAX)]
    Explain(explain::Arguments),
    /// Compare transforms with a reference of higher precision, to qualify a driver.
    #[command(after_help = case::SYNTAX)]
    Check(check::Arguments),
    /// Repeat transforms on competing queues and processes, and check every result.
    #[command(after_help = case::SYNTAX)]
    Stress(stress::Arguments),
    /// Time transforms beside a copy of their data and beside other libraries.
    #[command(after_help = case::SYNTAX)]
    Bench(bench::Arguments),
    /// Time the planner's candidates for transforms, and store the fastest for later bakes.
    #[command(after_help = case::SYNTAX)]
    Tune(tune::Arguments),
}

fn main() -> ExitCode {
    #[cfg(unix)]
    #[allow(unsafe_code)]
    // SAFETY: no thread has been started.
    unsafe {
        preloaded::use_as_loader();
    }
    console::while_read(run)
}

fn run() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Devices => devices::run(),
        #[cfg(target_os = "linux")]
        Command::Run(arguments) => return commands::run::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Stress(arguments) => stress::run(&arguments),
        Command::Demo(choice) => demo::run(&choice),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Tune(arguments) => tune::run(&arguments),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    advice::after(&error).inspect(|advice| eprintln!("\n{advice}"));
    ExitCode::FAILURE
}
