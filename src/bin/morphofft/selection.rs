//! The options by which `bench` and `tune` choose what to time.

use crate::case::{Case, Flag, Kind};
use crate::draw;
use crate::measure::Workload;
use crate::session::DeviceKind;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Selection {
    /// The transforms to time [default: the built-in list for the device's type]
    cases: Vec<Case>,
    /// Time this many random cases of the listed kinds and sizes
    #[arg(long, value_name = "COUNT")]
    random: Option<usize>,
    /// Decides every random choice
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Time the built-in list as well as the other cases asked for
    #[arg(long)]
    listed: bool,
    /// Time the built-in convolutions
    #[arg(long)]
    convolutions: bool,
    /// Run every case in place
    #[arg(long)]
    in_place: bool,
    /// Run every case backward; r2c becomes c2r
    #[arg(long)]
    backward: bool,
}

impl Selection {
    pub fn workloads(&self, device: DeviceKind) -> Result<Vec<Workload>> {
        self.workloads_with(device, draw::listed(device))
    }

    /// With another built-in list.
    pub fn workloads_with(&self, device: DeviceKind, listed: impl IntoIterator<Item = Case>) -> Result<Vec<Workload>> {
        let mut cases = self.cases.clone();
        cases.extend(draw::convolutions().filter(|_| self.convolutions));
        if self.listed || (cases.is_empty() && self.random.is_none()) {
            cases.extend(listed);
        }
        let mut rng = fastrand::Rng::with_seed(self.seed);
        cases.extend((0..self.random.unwrap_or(0)).map(|_| draw::to_time(&mut rng, device)));
        let flags = [self.in_place.then_some(Flag::InPlace), self.backward.then_some(Flag::Backward)];
        let adjust = |mut case: Case| {
            if self.backward && case.kind == Kind::RealToComplex {
                case.kind = Kind::ComplexToReal;
            }
            Workload::new(&case.with(flags.into_iter().flatten()))
        };
        cases.into_iter().map(adjust).collect()
    }
}
