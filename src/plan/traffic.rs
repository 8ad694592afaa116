//! How contiguous a tile's accesses to global memory are.

use crate::pass::{Coordinate, LINE_BYTES, Method, Pass, Stage, Storage, Term};
use crate::problem::{End, Precision};
use num_integer::Integer;

/// A coordinate, or a digit of one, that continues in memory where the previous ones end.
struct Link {
    coordinate: Coordinate,
    /// The columns that pass before it takes a step.
    period: u64,
    len: u64,
}

/// The contiguous coordinates at one end of a pass.
pub struct Chain {
    end: End,
    links: Vec<Link>,
    element_bytes: u64,
    /// What all steps outside the chain are multiples of, in elements.
    grain: u64,
    /// The bytes that a point of the parts moves on average.
    point_bytes: f64,
}

/// One end of one tile.
#[derive(Clone, Copy)]
pub struct Traffic {
    pub bytes: f64,
    /// The bytes that are contiguous within the tile, and within one access by neighbouring work-items.
    pub run: f64,
    pub request: f64,
    /// What the starts of the runs are multiples of, up to a cache line.
    pub alignment: f64,
}

impl Chain {
    pub fn new(pass: &Pass, end: End, precision: Precision) -> Self {
        let access = pass.access(end);
        let mut terms = access.address.0.clone();
        terms.sort_by_key(|term| term.weight);
        let base = terms.first().map_or(1, |term| term.weight).max(1);
        let (mut links, mut reach, mut grain) = (Vec::new(), base, access.offset);
        for term in terms {
            let (period, whole) = match term.coordinate {
                Coordinate::Part(at) => (1, pass.parts[at].len),
                Coordinate::Loop(at) => (pass.loops[..at].iter().product::<u64>() * term.divisor, pass.loops[at]),
            };
            let len = term.modulus.unwrap_or(whole.div_ceil(term.divisor));
            if term.weight == reach {
                links.push(Link { coordinate: term.coordinate, period, len });
                reach *= len;
            } else {
                grain = grain.gcd(&term.weight);
            }
        }
        let (planes, reals) = match access.storage {
            Storage::Interleaved | Storage::RealPairs { .. } => (1, 2),
            Storage::Planar => (2, 1),
            Storage::Real => (1, 1),
        };
        let part = &pass.parts[0];
        let used = match &access.chirp {
            Some((window, _)) => window.len as f64 / (part.len * part.rest.len) as f64,
            None if access.window.is_some() || access.fold.as_ref().is_some_and(|it| it.residue.0.is_empty()) => 0.5,
            None => 1.0,
        };
        let element_bytes = reals * precision.real_bytes();
        Self { end, links, element_bytes, grain: grain / base, point_bytes: used * (planes * element_bytes) as f64 }
    }

    /// The contiguous bytes of a tile, leaving out the digit of one stage.
    fn run(&self, pass: &Pass, without: Option<&Stage>) -> u64 {
        let mut run = self.element_bytes;
        for link in &self.links {
            let held = match link.coordinate {
                Coordinate::Part(at) => {
                    link.len / without.filter(|stage| stage.part == at).map_or(1, |stage| stage.radix)
                }
                Coordinate::Loop(_) => (pass.width / link.period).min(link.len),
            };
            run *= held.max(1);
            if held < link.len {
                break;
            }
        }
        run
    }

    /// The contiguous bytes of one access by the stage at this end.
    fn direct_run(&self, pass: &Pass) -> u64 {
        let mut stages = pass.stages.iter().filter(|stage| pass.parts[stage.part].method != Method::Carry);
        let is_first = pass.convolves() || (self.end == End::Input) != (pass.parts[0].method == Method::Backward);
        self.run(pass, if is_first { stages.next() } else { stages.next_back() })
    }

    /// Whether each tile takes whole cache lines along its fastest coordinate, and shares none with another.
    pub fn takes_whole_lines(&self, pass: &Pass) -> bool {
        let (access, line) = (pass.access(self.end), LINE_BYTES / self.element_bytes);
        let whole = |len: u64| len.is_multiple_of(line);
        let fills_lines = |term: &Term| match term.coordinate {
            _ if term.divisor > 1 || !term.modulus.is_none_or(whole) => false,
            Coordinate::Part(at) => whole(pass.parts[at].len),
            Coordinate::Loop(at) => at == 0 && at != pass.open_loop && whole(pass.loops[0]) && whole(pass.width),
        };
        let (fastest, others): (Vec<_>, Vec<_>) = access.address.0.iter().partition(|term| term.weight == 1);
        matches!(*fastest, [term] if fills_lines(term))
            && others.iter().all(|term: &&Term| whole(term.weight))
            && whole(access.offset)
            && pass.sides() == 1
            && access.window.is_none()
    }

    pub fn gains_by_staging(&self, pass: &Pass) -> bool {
        self.direct_run(pass) < self.run(pass, None).min(LINE_BYTES)
    }

    pub fn traffic(&self, pass: &Pass) -> Traffic {
        let run = self.run(pass, None);
        let request = if pass.access(self.end).staged { run } else { self.direct_run(pass) };
        let points = pass.parts.iter().map(|part| part.len).product::<u64>() * pass.width * pass.sides();
        // Mirror images run downward from one past a multiple of the width.
        let steps = if pass.sides() == 2 { self.element_bytes } else { self.grain * self.element_bytes };
        let alignment = 1u64 << (steps | run | LINE_BYTES).trailing_zeros();
        Traffic {
            bytes: points as f64 * self.point_bytes,
            run: run as f64,
            request: request as f64,
            alignment: alignment as f64,
        }
    }
}
