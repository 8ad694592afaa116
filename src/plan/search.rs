//! Finds the cheapest recipes for a segment: a glance at every cut, and then a full look at the best ones.

use super::budget::{Budget, least_cells};
use super::cut::Cutter;
use super::launch::{MOST_FUSED_PASSES, Setting, Tiling};
use super::outline::outline;
use super::pieces::Pieces;
use super::recipe::{LaunchRecipe, PassRecipe, Shape};
use super::segment::{Overlap, Segment};
use super::shape::{Effort, explore};
use crate::threads;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// Smaller units would spend their time on the counters.
const LEAST_UNIT_BYTES: u64 = 256 << 10;

/// A cut that looks this much slower than the best gets no full look.
const DOUBTFUL: f64 = 1.12;
/// Where the first few cuts into a number of passes look this much slower, the others get no glance.
const HOPELESS: f64 = 1.3;
const PROBES: usize = 3;

/// Something with its predicted seconds.
pub type Priced<T> = (f64, T);

pub fn keep_cheapest<T>(items: &mut Vec<Priced<T>>, count: usize) {
    items.sort_by(|a, b| a.0.total_cmp(&b.0));
    items.truncate(count);
}

/// Adds an item to a list of the `count` cheapest. It is made only if it belongs there.
fn offer<T>(items: &mut Vec<Priced<T>>, count: usize, seconds: Option<f64>, make: impl FnOnce() -> T) {
    if let Some(seconds) = seconds.filter(|&seconds| items.get(count - 1).is_none_or(|(worst, _)| seconds < *worst)) {
        items.push((seconds, make()));
        keep_cheapest(items, count);
    }
}

/// The cheapest choice from each list, and every choice that differs from that in one list.
pub fn combinations<T: Clone>(lists: &[&[Priced<T>]]) -> Vec<Priced<Vec<T>>> {
    if lists.iter().any(|list| list.is_empty()) {
        return Vec::new();
    }
    let varied =
        lists.iter().enumerate().flat_map(|(at, list)| (usize::from(at > 0)..list.len()).map(move |rank| (at, rank)));
    let combine = |(varied, rank)| {
        let chosen = lists.iter().enumerate().map(|(at, list)| &list[if at == varied { rank } else { 0 }]);
        (chosen.clone().map(|(seconds, _)| seconds).sum(), chosen.map(|(_, item)| item.clone()).collect())
    };
    varied.map(combine).collect()
}

pub struct Search<'a> {
    pub budget: &'a Budget,
    pub avoid_scratch: bool,
    /// The alternatives to keep at each step.
    pub variety: usize,
}

/// One way to run a pass.
#[derive(Clone)]
struct Way {
    shape: Shape,
    tiling: Tiling,
    /// The most work-groups that a compute unit holds, with few registers and with plenty.
    resident: [u32; 2],
}

impl Search<'_> {
    fn residents(ways: &[&Way]) -> impl Iterator<Item = u32> + use<> {
        let [most, easy] = [0, 1].map(|at| ways.iter().map(|way| way.resident[at]).min().unwrap_or(0));
        // Work-groups that stay resident can also be fewer, which leaves more of both caches.
        let [fewer, half] = if ways.len() > 1 { [most * 3 / 4, most / 2] } else { [0; 2] };
        BTreeSet::from([most, easy, fewer, half]).into_iter().filter(|&resident| resident > 0)
    }

    /// The best ways to run a pass alone, for each work-group size.
    fn ways(
        &self,
        setting: &Setting,
        at: usize,
        chunk: Option<u64>,
        effort: Effort,
    ) -> BTreeMap<u32, Vec<Priced<Way>>> {
        let (budget, outline) = (self.budget, setting.unit_pass(at, chunk));
        let (chains, mut ways) = (setting.chains(&outline), BTreeMap::<_, Vec<Priced<Way>>>::new());
        let kept = self.variety.min(4) + usize::from(chunk.is_some());

        explore(&outline, &chains, budget, effort, |pass, radices, thread_choices| {
            for &threads in thread_choices {
                let resident = budget
                    .register_needs(pass, chunk.is_some())
                    .map(|needs| budget.resident(threads, needs, least_cells(pass)));
                if resident[0] == 0 || pass.cluster > 1 && chunk.is_some() {
                    continue;
                }
                let (tiling, list) = (Tiling::new(pass, &chains, threads, budget), ways.entry(threads).or_default());
                // Paired with itself, a pass is costed as it will be when fused.
                let tilings = &[tiling; 2][usize::from(chunk.is_none())..];
                let times =
                    resident.iter().skip(usize::from(resident[0] == resident[1])).filter(|&&resident| resident > 0);
                let times = times.filter_map(|&resident| setting.seconds(tilings, threads, resident, chunk));
                offer(list, kept, times.reduce(f64::min), || {
                    let (radices, staged) = (radices.to_vec(), [pass.load.staged, pass.store.staged]);
                    let cluster = Some(pass.cluster).filter(|&size| size > 1);
                    Way { shape: Shape { radices, width: pass.width, staged, cluster }, tiling, resident }
                });
            }
        });
        ways
    }

    /// The sizes of unit worth trying.
    fn chunks(&self, setting: &Setting, effort: Effort) -> Vec<Option<u64>> {
        let (outline, count) = (setting.outline, setting.outline.count);
        if outline.passes.len() == 1 {
            return vec![None];
        }
        let points = setting.pieces.all.iter().map(|piece| piece.kept).product::<u64>() / count;
        let least = LEAST_UNIT_BYTES.div_ceil(points * self.budget.precision.complex_bytes()).next_power_of_two();
        let gives_columns = outline.passes.iter().any(|pass| pass.open_loop == 0);
        let widths = if gives_columns { &[1, 8, 16, 32][usize::from(effort == Effort::Glance) * 2..] } else { &[1] };
        let mut chunks: Vec<_> = widths.iter().map(|&width| Some(least.max(width).min(count))).collect();
        chunks.dedup();
        chunks
    }

    /// Each choice of a way for every pass, for work-groups of one size.
    fn teams(ways: &[BTreeMap<u32, Vec<Priced<Way>>>], threads: u32) -> Vec<Vec<&Way>> {
        ways.iter().fold(vec![Vec::new()], |teams, ways| {
            let ways = ways.get(&threads).into_iter().flatten();
            ways.flat_map(|(_, way)| teams.iter().map(move |team| [team, &[way][..]].concat())).collect()
        })
    }

    /// The best launches for some neighbouring passes.
    fn launches(&self, pieces: &Pieces, passes: RangeInclusive<usize>, effort: Effort) -> Vec<Priced<LaunchRecipe>> {
        let Some(outline) = outline(pieces, passes.clone(), self.budget) else { return Vec::new() };
        let setting = Setting { pieces, outline: &outline, budget: self.budget };
        let pass_recipe = |(at, way): (usize, &&Way)| PassRecipe {
            factors: pieces.cut.passes[at].clone(),
            carries: pieces.cut.carries && at == 0,
            reorders: pieces.cut.reorders_last && at == pieces.last_pass(),
            shape: way.shape.clone(),
        };
        let mut found = Vec::new();
        for chunk in self.chunks(&setting, effort) {
            let ways: Vec<_> = (0..outline.passes.len()).map(|at| self.ways(&setting, at, chunk, effort)).collect();
            for (threads, team) in
                ways[0].keys().flat_map(|&it| Self::teams(&ways, it).into_iter().map(move |team| (it, team)))
            {
                let tilings: Vec<_> = team.iter().map(|way| way.tiling).collect();
                for resident in Self::residents(&team) {
                    offer(&mut found, self.variety, setting.seconds(&tilings, threads, resident, chunk), || {
                        LaunchRecipe {
                            passes: passes.clone().zip(&team).map(pass_recipe).collect(),
                            threads,
                            resident,
                            chunk,
                        }
                    });
                }
            }
        }
        found
    }

    /// A launch for each pass, or one run of them fused.
    fn groupings(&self, pieces: &Pieces, effort: Effort) -> Vec<Priced<Vec<LaunchRecipe>>> {
        let count = pieces.cut.passes.len();
        let alone: Vec<_> = (0..count).map(|pass| self.launches(pieces, pass..=pass, effort)).collect();
        let alone: Vec<_> = alone.iter().map(Vec::as_slice).collect();
        let mut found = combinations(&alone);
        if self.budget.can_fuse() {
            for (first, last) in (0..count)
                .flat_map(|first| (first + 1..count.min(first + MOST_FUSED_PASSES)).map(move |last| (first, last)))
            {
                let fused = self.launches(pieces, first..=last, effort);
                found.extend(combinations(&[&alone[..first], &[&fused], &alone[last + 1..]].concat()));
            }
        }
        found
    }

    /// The cuts that can run, each with its time at a glance.
    fn glance_at<'p, 'a>(&self, cuts: &'p [Pieces<'a>]) -> Vec<Priced<&'p Pieces<'a>>> {
        let glance = Search { variety: 1, ..*self };
        let price = |pieces| {
            let seconds = glance.groupings(pieces, Effort::Glance).iter().map(|it| it.0).reduce(f64::min)?;
            Some((seconds, pieces))
        };
        threads::map_shares(cuts, 4, &price).into_iter().flatten().collect()
    }

    /// The cuts that look best, from the fewest passes on, until more of them do not pay.
    fn shortlist<'p, 'a>(&self, cuts: &'p [Pieces<'a>]) -> Vec<&'p Pieces<'a>> {
        // Tuning exists to doubt the model.
        let (hopeless, doubtful) = if self.variety == 1 { (HOPELESS, DOUBTFUL) } else { (f64::MAX, f64::MAX) };
        // On a CPU, cuts differ too much in whether they fill its vectors for a few to speak for the rest.
        let hopeless = if self.budget.is_cpu() { f64::MAX } else { hopeless };
        let (mut shortlist, mut best, mut counts) = (Vec::new(), f64::INFINITY, [4, 3, 1].into_iter());
        for level in cuts.chunk_by(|a, b| a.cut.passes.len() == b.cut.passes.len()) {
            let (probes, others) = level.split_at(level.len().min(PROBES));
            let mut priced = self.glance_at(probes);
            if !priced.is_empty() && priced.iter().all(|it| it.0 / best > hopeless) {
                break;
            }
            priced.extend(self.glance_at(others));
            if priced.is_empty() {
                continue;
            }
            keep_cheapest(&mut priced, counts.next().unwrap_or(0) * self.variety.min(2));
            let Some(&(seconds, _)) = priced.first().filter(|it| it.0 / best < doubtful) else { break };
            best = best.min(seconds);
            shortlist.extend(priced);
        }
        shortlist.into_iter().filter(|it| it.0 / best < doubtful).map(|(_, pieces)| pieces).collect()
    }

    /// Cheapest first.
    pub fn recipes(&self, segment: &Segment) -> Vec<Priced<Vec<LaunchRecipe>>> {
        let capacity = (self.budget.cells(1) * u64::from(self.budget.limits.cluster_size) * 31 / 32).max(64);
        let cutter = Cutter { precision: self.budget.precision, capacity, whole: segment.shared_fold().map(|_| 0) };
        let mut cuts = cutter.cuts(segment);
        if self.avoid_scratch && segment.overlap == Overlap::SameBuffer {
            cuts.extend(cutter.carrying_cuts(segment));
        }
        let mut cuts: Vec<_> = cuts.into_iter().filter_map(|cut| Pieces::new(segment, cut)).collect();
        cuts.sort_by_key(|pieces| pieces.cut.passes.len());
        let (wanted, others): (Vec<_>, _) = cuts.into_iter().partition(|it| !self.avoid_scratch || it.scratch == 0);
        let shortlist =
            Some(self.shortlist(&wanted)).filter(|it| !it.is_empty()).unwrap_or_else(|| self.shortlist(&others));
        let mut found = threads::map(&shortlist, &|pieces| self.groupings(pieces, Effort::Full)).concat();
        keep_cheapest(&mut found, if self.variety == 1 { 1 } else { usize::MAX });
        found
    }
}
