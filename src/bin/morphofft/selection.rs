//! The options by which `bench` and `tune` choose what to time.

use crate::case::{Case, Flag, Kind};
use crate::draw;
use crate::session::DeviceKind;
use crate::workload::Workload;
use anyhow::Result;
use fastrand::Rng;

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
    /// Time the built-in rows for a chart: every power of two and some other shapes, all with the same amount of data
    #[arg(long)]
    lengths: bool,
    /// Run every case in place
    #[arg(long)]
    in_place: bool,
    /// Run every case backward; r2c becomes c2r
    #[arg(long)]
    backward: bool,
}

impl Selection {
    /// Plain ones, as `tune` needs them.
    pub fn workloads(&self, device: DeviceKind) -> Result<Vec<Workload>> {
        self.cases(device, draw::listed(device)).iter().map(Workload::plain).collect()
    }

    pub fn names_cases(&self) -> bool {
        !self.cases.is_empty()
    }

    /// `listed` is the built-in list.
    pub fn cases(&self, device: DeviceKind, listed: impl IntoIterator<Item = Case>) -> Vec<Case> {
        self.choose(device, listed, |rng, _| draw::to_time(rng, device))
    }

    pub fn corners(&self, device: DeviceKind) -> Vec<Case> {
        let mut rng = Rng::with_seed(self.seed);
        let sweep = (0..draw::CORNERS).map(|index| draw::corner(&mut rng, index, device));
        self.choose(device, sweep, |rng, index| draw::corner(rng, index, device))
    }

    fn choose(
        &self,
        device: DeviceKind,
        listed: impl IntoIterator<Item = Case>,
        draw: impl Fn(&mut Rng, usize) -> Case,
    ) -> Vec<Case> {
        let mut cases = self.cases.clone();
        cases.extend(draw::convolutions().filter(|_| self.convolutions));
        cases.extend(draw::by_length(device).filter(|_| self.lengths));
        if self.listed || (cases.is_empty() && self.random.is_none()) {
            cases.extend(listed);
        }
        let mut rng = Rng::with_seed(self.seed);
        cases.extend((0..self.random.unwrap_or(0)).map(|index| draw(&mut rng, index)));
        let flags = [self.in_place.then_some(Flag::InPlace), self.backward.then_some(Flag::Backward)];
        let adjust = |mut case: Case| {
            if self.backward && case.kind == Kind::RealToComplex {
                case.kind = Kind::ComplexToReal;
            }
            case.with(flags.into_iter().flatten())
        };
        cases.into_iter().map(adjust).collect()
    }
}
