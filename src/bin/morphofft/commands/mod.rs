//! One module for each subcommand.

pub mod bench;
pub mod check;
pub mod demo;
pub mod devices;
pub mod explain;
#[cfg(target_os = "linux")]
pub mod run;
pub mod stress;
pub mod tune;
