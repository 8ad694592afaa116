//! How contiguous a tile's accesses to global memory are.

use crate::pass::{Coordinate, LINE_BYTES, Method, Part, Pass, Stage, Storage, Term};
use crate::problem::{End, Precision};
use num_integer::Integer;

pub const WARP: u64 = 32;
const SECTOR_BYTES: u64 = 32;
const SHORT_ROW_BYTES: u64 = 4096;
const PAGE_BYTES: f64 = (2 << 20) as f64;

/// A coordinate, or a digit of one, that continues in memory where the previous ones end.
struct Link {
    coordinate: Coordinate,
    /// The columns that pass before it takes a step.
    period: u64,
    len: u64,
    /// Less than `len` where a unit has only some of its values.
    in_unit: u64,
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
    /// From the first point of the parts to the last.
    span_bytes: f64,
}

/// One end of one tile.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub bytes: f64,
    /// The bytes that are contiguous within the tile, and within one access by neighbouring work-items.
    pub run: f64,
    pub request: f64,
    /// The bytes that are contiguous among tiles that run at about the same time.
    pub stretch: f64,
    /// What the starts of the runs are multiples of, up to a cache line.
    pub alignment: f64,
    pub pages: f64,
    /// Whether the tile's lines are dropped from the cache after loading.
    pub can_discard: bool,
}

impl Chain {
    /// `count` is where the open loop ends.
    pub fn new(pass: &Pass, count: u64, end: End, precision: Precision) -> Self {
        let access = pass.access(end);
        let reach = |(at, part): (usize, &Part)| {
            access.address.step(Coordinate::Part(at)).map(|step| step as f64 * (part.len - 1) as f64)
        };
        let span: f64 = pass.parts.iter().enumerate().filter_map(reach).sum();
        let mut terms = access.address.0.clone();
        terms.sort_by_key(|term| term.weight);
        let base = terms.first().map_or(1, |term| term.weight).max(1);
        let (mut links, mut reach, mut grain) = (Vec::new(), base, access.offset);
        for term in terms {
            let (period, whole) = match term.coordinate {
                Coordinate::Part(at) => (1, pass.parts[at].len),
                Coordinate::Loop(at) => (pass.loops[..at].iter().product::<u64>() * term.divisor, pass.loops[at]),
            };
            let all = if term.coordinate == Coordinate::Loop(pass.open_loop) { count } else { whole };
            let len = term.modulus.unwrap_or(all.div_ceil(term.divisor));
            if term.weight == reach {
                links.push(Link {
                    coordinate: term.coordinate,
                    period,
                    len,
                    in_unit: len.min(whole.div_ceil(term.divisor)),
                });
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
            None if access.fold.as_ref().is_some_and(|it| it.residue.0.is_empty()) => 0.5,
            None => 1.0,
        };
        let used = access.bounds.iter().fold(used, |used, bound| used * bound.window.len as f64 / bound.whole as f64);
        // A point of an even cosine or sine transform stands for two reals that are not neighbours.
        let takes_two = access.storage == Storage::Real
            && access.fold.is_none()
            && access.trigonometric().is_some_and(|(_, len)| len % 2 == 0);
        let used = if takes_two { 2.0 * used } else { used };
        let element_bytes = reals * access.format.real_bytes(precision);
        let span_bytes = span * element_bytes as f64;
        Self {
            end,
            links,
            element_bytes,
            span_bytes,
            grain: grain / base,
            point_bytes: used * (planes * element_bytes) as f64,
        }
    }

    /// The contiguous bytes of a tile, leaving out the digit of one stage, and those of the links that it reaches into.
    fn run(&self, pass: &Pass, without: Option<&Stage>) -> (u64, u64) {
        let mut run = self.element_bytes;
        for link in &self.links {
            let held = match link.coordinate {
                // A member of a cluster has only some of the first stage's results, which are neighbours.
                Coordinate::Part(at) if pass.cluster > 1 && self.end == End::Output && at == pass.stages[0].part => {
                    pass.stages[0].radix / pass.cluster
                }
                Coordinate::Part(at) => {
                    link.len / without.filter(|stage| stage.part == at).map_or(1, |stage| stage.radix)
                }
                Coordinate::Loop(_) => (pass.width / link.period).min(link.in_unit),
            };
            if held < link.len {
                return (run * held.max(1), run * link.len);
            }
            run *= held;
        }
        (run, run)
    }

    fn stretch(&self) -> u64 {
        let whole = self.links.iter().take_while(|link| link.in_unit == link.len).count();
        self.links.iter().take(whole + 1).map(|link| link.in_unit).product::<u64>() * self.element_bytes
    }

    /// Whether the data lies in short pieces. A fold or a window breaks the chain even where memory has no gap.
    pub fn has_short_rows(&self, pass: &Pass) -> bool {
        let access = pass.access(self.end);
        access.fold.is_none() && access.bounds.is_empty() && self.stretch() < SHORT_ROW_BYTES
    }

    /// The contiguous bytes of one access by the stage at this end.
    fn direct_run(&self, pass: &Pass) -> u64 {
        let mut stages = pass.moving_stages().map(|(_, stage)| stage);
        let is_first = pass.convolves() || (self.end == End::Input) != (pass.parts[0].method == Method::Backward);
        self.run(pass, if is_first { stages.next() } else { stages.next_back() }).0
    }

    /// Whether each tile takes whole cache lines along its fastest coordinate, and shares none with another.
    pub fn takes_whole_lines(&self, pass: &Pass) -> bool {
        let (access, line) = (pass.access(self.end), LINE_BYTES / self.element_bytes);
        let whole = |len: u64| len.is_multiple_of(line);
        let fills_lines = |term: &Term| match term.coordinate {
            _ if term.divisor > 1 || !term.modulus.is_none_or(whole) => false,
            Coordinate::Part(_) => true,
            Coordinate::Loop(at) => {
                at == 0 && at != pass.open_loop && whole(pass.loops[0]) && whole(pass.width) && pass.sides() == 1
            }
        };
        // Only the step to a further row shows that the end of a row's last line is padding.
        let has_rows = access.address.0.len() > 1;
        let mut finer = access.address.0.iter().filter(|term| !whole(term.weight));
        finer.next().is_some_and(|term| term.weight == 1 && fills_lines(term))
            && finer.next().is_none()
            && has_rows
            && whole(access.offset)
            && access.bounds.is_empty()
    }

    pub fn gains_by_staging(&self, pass: &Pass) -> bool {
        let (direct, run) = (self.direct_run(pass), self.run(pass, None).0);
        pass.mirror_at(self.end).is_some()
            || direct < run && (direct < LINE_BYTES || !direct.is_multiple_of(SECTOR_BYTES))
    }

    pub fn traffic(&self, pass: &Pass) -> Traffic {
        let (run, row) = self.run(pass, None);
        let request = if pass.access(self.end).staged { run } else { self.direct_run(pass) };
        let points = pass.parts.iter().map(|part| part.len).product::<u64>() * pass.width * pass.sides() / pass.cluster;
        let along_columns = self.links.first().is_none_or(|link| matches!(link.coordinate, Coordinate::Loop(_)));
        // Mirror images run downward from one past a multiple of the width.
        let steps = if pass.sides() == 2 && along_columns || pass.mirror_at(self.end).is_some() {
            self.element_bytes
        } else {
            self.grain * self.element_bytes
        };
        let alignment = (steps | run | row | request | LINE_BYTES).isolate_lowest_one();
        let bytes = points as f64 * self.point_bytes;
        Traffic {
            bytes,
            pages: (self.span_bytes / PAGE_BYTES).min(bytes / run as f64),
            can_discard: self.end == End::Input && self.takes_whole_lines(pass),
            run: run as f64,
            stretch: self.stretch() as f64,
            request: request.min(WARP * self.element_bytes) as f64,
            alignment: alignment as f64,
        }
    }
}
