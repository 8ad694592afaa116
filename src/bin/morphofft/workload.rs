//! A case as it is timed, and its input.

use crate::case::{Case, Flag, Kind};
use crate::session::Session;
use crate::verify::data::{Encoding, Grid, noise};
use crate::verify::{Trial, callbacks};
use anyhow::{Result, ensure};
use morphofft::{End, Layout, Precision, Problem};
use std::borrow::Cow;
use std::sync::OnceLock;

/// Buffers are whole multiples of this many bytes.
pub const GRAIN: usize = 4096;

pub struct Workload {
    pub case: Case,
    pub trial: Trial,
}

impl Workload {
    pub fn new(case: &Case) -> Result<Self> {
        let chooses_scratch = case.has_any(&[Flag::OwnScratch, Flag::AvoidScratch]);
        ensure!(!chooses_scratch, "{case} cannot be timed: leave out `own-scratch` and `avoid-scratch`");
        let mut trial = case.trial();
        for end in [End::Input, End::Output] {
            if trial.problem.side(end).callback.is_some() {
                trial.problem.side_mut(end).callback = Some(callbacks::negating(&trial.problem, end));
            }
        }
        if case.kind == Kind::Real && trial.problem.operation.needs_filter() {
            // A random spectrum is not that of real data, and most libraries' c2r is wrong on anything else.
            trial.taps.get_or_insert_with(|| case.lengths.clone());
        }
        Ok(Self { case: case.clone(), trial })
    }

    /// One that is packed, with one buffer for each side.
    pub fn plain(case: &Case) -> Result<Self> {
        ensure!(case.has_only(&[]), "{case} has other flags than `inplace` and `backward`, which this command needs");
        ensure!(!(case.has(Flag::InPlace) && case.has_windows()), "{case} is not packed: windows leave gaps in place");
        Self::new(case)
    }

    pub fn problem(&self) -> &Problem {
        &self.trial.problem
    }

    pub fn precision(&self) -> Precision {
        self.case.precision
    }

    pub fn encoding(&self, end: End) -> Encoding {
        Encoding::of(self.problem(), end)
    }

    pub fn in_place(&self) -> bool {
        self.problem().in_place
    }

    /// Of each of a side's planes.
    pub fn bytes(&self, end: End) -> usize {
        self.problem().bytes(end) as usize
    }

    pub fn planes(&self, end: End) -> usize {
        self.problem().side(end).layout.buffers()
    }

    /// Enough for any one plane.
    fn plane_bytes(&self) -> usize {
        // A row of reals may have to make room for its bins.
        let spare = if self.case.kind == Kind::Real { self.precision().complex_bytes() as usize } else { 0 };
        (self.bytes(End::Input).max(self.bytes(End::Output)) + spare).next_multiple_of(GRAIN)
    }

    /// Enough for all planes of either side.
    pub fn buffer_bytes(&self) -> usize {
        self.plane_bytes() * self.planes(End::Input).max(self.planes(End::Output))
    }

    /// Where a plane lies in a signal, or in a result on the host.
    pub fn plane(&self, index: usize) -> std::ops::Range<usize> {
        index * self.plane_bytes()..(index + 1) * self.plane_bytes()
    }

    pub fn split<'a>(&self, end: End, bytes: &'a [u8]) -> Vec<&'a [u8]> {
        (0..self.planes(end)).map(|index| &bytes[self.plane(index)]).collect()
    }

    /// The mean of the bytes that must be read and those that must be written, in whole grains.
    pub fn moved_bytes(&self) -> usize {
        let held = |end| {
            let elements: usize = Grid::of(self.problem(), end).iter().map(Grid::count).product();
            elements * self.problem().side(end).element_bytes(self.precision()) as usize * self.planes(end)
        };
        held(End::Input).midpoint(held(End::Output)).next_multiple_of(GRAIN).min(self.buffer_bytes())
    }
}

/// Random input for a list of workloads, made once for each encoding. Each workload reads the start of its own.
pub struct Signals {
    noise: [(usize, OnceLock<Vec<u8>>); 4],
    /// Enough for the imaginary parts of any of the workloads.
    pub second_plane_bytes: usize,
}

impl Signals {
    /// Refuses a workload that the session's device cannot hold.
    pub fn new(session: &Session, workloads: &[Workload]) -> Result<Self> {
        let mut signals = Self { noise: Default::default(), second_plane_bytes: GRAIN };
        for workload in workloads {
            let (case, most) = (&workload.case, session.engine.limits().buffer_bytes);
            ensure!(workload.buffer_bytes() as u64 <= most, "{case} exceeds the device's largest buffer, {most} bytes");
            let (bytes, _) = &mut signals.noise[workload.encoding(End::Input) as usize];
            *bytes = workload.buffer_bytes().max(*bytes);
            signals.second_plane_bytes =
                signals.second_plane_bytes.max(workload.buffer_bytes() - workload.plane_bytes());
        }
        Ok(signals)
    }

    pub fn whole(&self, encoding: impl Into<Encoding>) -> &[u8] {
        let encoding = encoding.into();
        let (bytes, made) = &self.noise[encoding as usize];
        made.get_or_init(|| noise(encoding, *bytes, 0))
    }

    pub fn of(&self, workload: &Workload) -> Cow<'_, [u8]> {
        let mut signal = Cow::from(&self.whole(workload.encoding(End::Input))[..workload.buffer_bytes()]);
        if workload.case.kind == Kind::ComplexToReal && workload.case.has_classic_shape() {
            make_hermitian(signal.to_mut(), workload);
        }
        signal
    }

    /// Enough for either side of any of the workloads.
    pub fn buffer_bytes(&self) -> usize {
        self.noise.iter().map(|&(bytes, _)| bytes).fold(GRAIN, usize::max)
    }
}

/// Turns bins into the spectrum of real data, since most libraries' c2r is wrong on anything else.
/// Only the first and the Nyquist bin of each row have their mirror images among the stored bins.
fn make_hermitian(bins: &mut [u8], workload: &Workload) {
    let (case, size) = (&workload.case, workload.encoding(End::Input).bytes());
    let [x, y, z] = [0, 1, 2].map(|axis| case.lengths.get(axis).map_or(1, |&len| len as usize));
    let [within, starts] = Grid::of(workload.problem(), End::Input);
    let is_planar = workload.problem().input.layout == Layout::Planar;
    let (step, to_imaginary) = if is_planar { (size, workload.plane_bytes()) } else { (2 * size, size) };
    let sign_byte = if cfg!(target_endian = "little") { size - 1 } else { 0 };
    for start in (0..starts.count()).map(|transform| starts.address(transform)) {
        for row in 0..y * z {
            let mirror = (z - row / y) % z * y + (y - row % y) % y;
            for bin in [0, x / 2].into_iter().filter(|bin| 2 * bin % x == 0) {
                let [here, there] = [row, mirror].map(|row| (start + within.address(row * (x / 2 + 1) + bin)) * step);
                if row == mirror {
                    bins[here + to_imaginary..][..size].fill(0);
                } else if row > mirror {
                    for part in [0, to_imaginary] {
                        bins.copy_within(there + part..there + part + size, here + part);
                    }
                    bins[here + to_imaginary + sign_byte] ^= 0x80;
                }
            }
        }
    }
}
