//! The `morphofft` tool: lists devices, and explains, checks and times transforms.

mod case;
mod commands;
mod draw;
mod session;
mod strides;
mod verify;

use clap::Parser;
use commands::{check, devices, explain};

/// Fast Fourier transforms on OpenCL devices.
#[derive(Parser)]
#[command(name = "morphofft", version, after_help = case::SYNTAX)]
enum Command {
    /// List the OpenCL devices.
    Devices,
    /// Show how transforms are planned.
    #[command(after_help = case::SYNTAX)]
    Explain(explain::Arguments),
    /// Compare transforms with a reference of higher precision, to qualify a driver.
    #[command(after_help = case::SYNTAX)]
    Check(check::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Devices => devices::run(),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
    }
}
