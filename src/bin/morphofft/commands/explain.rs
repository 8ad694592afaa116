//! `morphofft explain`

use crate::case::{Case, Flag};
use crate::console::say;
use crate::session::{DeviceChoice, PretendLimits, Session};
use anyhow::{Context, Result};
use morphofft::{Plan, default_cache_folder, kernel_sources};

#[derive(clap::Args)]
pub struct Arguments {
    /// The transforms to plan
    #[arg(required = true)]
    cases: Vec<Case>,
    /// Also print the OpenCL C of each launch
    #[arg(long)]
    source: bool,
    /// Plan for these limits; no device is needed
    #[arg(long, conflicts_with = "device")]
    limits: Option<PretendLimits>,
    #[command(flatten)]
    choice: DeviceChoice,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let limits = match arguments.limits {
        Some(pretend) => pretend.limits(),
        None => {
            let session = Session::open(&arguments.choice, default_cache_folder())?;
            say!("Device: {}", session.listed);
            session.engine.limits()
        }
    };
    say!("{limits:?}");
    for case in &arguments.cases {
        let plan = Plan::new(&case.trial().problem, &limits, case.has(Flag::AvoidScratch))
            .with_context(|| format!("planning {case}"))?;
        say!("\n{case}\n{}", plan.to_string().trim_end());
        if arguments.source {
            for (launch, source) in kernel_sources(&plan).iter().enumerate() {
                say!("\n// Launch {}\n{source}", launch + 1);
            }
        }
    }
    Ok(())
}
