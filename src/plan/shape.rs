//! The ways to run one pass: its radices, its width, and whether its ends go through local memory.

use super::budget::{Budget, least_cells};
use super::lengths::{largest_radix, padded_lengths, radices, rough_part};
use super::recipe::Shape;
use super::traffic::Chain;
use crate::math::is_prime;
use crate::pass::{Coordinate, Method, Part, Pass, Stage, Storage};
use crate::problem::End;

const WIDTHS: [u64; 21] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 512, 1024];
const THREADS: [u32; 14] = [32, 64, 96, 128, 160, 192, 256, 320, 384, 448, 512, 640, 768, 1024];
const LEAST_TILE_POINTS: u64 = 256;

/// How many shapes to look at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Glance,
    Full,
}

/// Gives an outlined pass its stages, if these radices transform its parts.
fn with_radices(outline: &Pass, radices: &[Vec<u64>], budget: &Budget) -> Option<Pass> {
    let mut pass = outline.clone();
    (radices.len() == pass.parts.len() && radices.iter().all(|radices| (1..=20).contains(&radices.len())))
        .then_some(())?;
    for (part, radices) in pass.parts.iter_mut().zip(radices) {
        let len = radices.iter().try_fold(1u64, |len, &radix| len.checked_mul(radix)).filter(|&len| len < 1 << 20)?;
        let has_butterfly = |&radix: &u64| {
            rough_part(radix, budget.precision) == 1 && (radix <= largest_radix(budget.precision) || is_prime(radix))
        };
        let fits = match &part.method {
            Method::Bluestein { rows, .. } if rows.len == 1 && len + 1 == part.len && is_prime(part.len) => {
                (part.method, pass.load.chirp, pass.store.chirp) = (Method::Rader, None, None);
                true
            }
            Method::Bluestein { filter, rows } if rows.len == 1 => len >= filter.inputs + filter.outputs - 1,
            _ => len == part.len,
        };
        (fits && (part.method == Method::Carry || radices.iter().all(has_butterfly))).then_some(())?;
    }
    // The ends of a pass cannot have neighbours along their own digit, so they take the most distant one.
    let mut order: Vec<_> = (0..radices.len()).collect();
    order.sort_by_key(|&part| std::cmp::Reverse(pass.load.address.step(Coordinate::Part(part))));
    let stages = order.iter().flat_map(|&part| radices[part].iter().map(move |&radix| Stage { part, radix }));
    pass.stages = stages.collect();
    pass.stages[1..].rotate_left(radices[order[0]].len() - 1);
    Some(pass)
}

fn must_stage(pass: &Pass, end: End, budget: &Budget) -> bool {
    // Only a barrier keeps the stores of one butterfly from the carried points of another.
    let needs_barrier = end == End::Output && pass.moving_stages().count() == 1 && pass.stages.len() > 1;
    let loads_bins = end == End::Input && pass.load.storage == Storage::Interleaved && budget.may_load_twice;
    let can_mirror = loads_bins && pass.stages.len() > 1 && !pass.convolves();
    let is_scattered = end == End::Output && pass.scatters_reals() && !budget.is_cpu();
    let needs_phase = pass.mirror_at(end).is_some_and(|it| !can_mirror || it.axes.len() > 1);
    needs_barrier || needs_phase || is_scattered || pass.parts[0].method == Method::Rader
}

/// Sets the ends that go through local memory. Where both do, a CPU takes the columns as one vector if it can.
fn stage(pass: &mut Pass, staged: [bool; 2], budget: &Budget) {
    pass.load.staged = staged[0] || must_stage(pass, End::Input, budget);
    pass.store.staged = staged[1] || must_stage(pass, End::Output, budget);
    let columns = pass.width * pass.sides();
    let fits =
        columns.is_power_of_two() && columns * budget.precision.real_bytes() <= budget.limits.vector_bytes.into();
    pass.lanes = if pass.load.staged && pass.store.staged && fits && columns <= 16 { columns } else { 1 };
}

/// Gives nothing if the shape does not suit the pass.
pub fn shaped(outline: &Pass, shape: &Shape, budget: &Budget) -> Option<Pass> {
    let mut pass = with_radices(outline, &shape.radices, budget).filter(|_| WIDTHS.contains(&shape.width))?;
    pass.width = shape.width;
    stage(&mut pass, shape.staged, budget);
    pass.cluster = shape.cluster.unwrap_or(1);
    clusters(&pass, budget).any(|size| size == pass.cluster).then_some(pass)
}

/// The numbers of work-groups that could share a tile. Several need plain stages from end to end.
fn clusters(pass: &Pass, budget: &Budget) -> impl Iterator<Item = u64> + use<> {
    let is_plain = pass.parts.iter().all(|part| part.method == Method::Forward) && pass.stages.len() > 1;
    let is_direct = !pass.load.staged && !pass.store.staged;
    let (most, radix) = (if is_plain && is_direct { budget.limits.cluster_size } else { 1 }, pass.stages[0].radix);
    (1..=most.into()).filter(move |&size| radix.is_multiple_of(size))
}

fn radix_choices(pass: &Pass, budget: &Budget, effort: Effort) -> Vec<Vec<Vec<u64>>> {
    let largest = if budget.is_cpu() { 16 } else { largest_radix(budget.precision) };
    let caps = match effort {
        Effort::Glance => &[16, 32][..],
        // There and back, larger butterflies seldom gain, and can take twice the time that the model expects.
        Effort::Full if pass.convolves() => &[8, 16, 32],
        Effort::Full => &[8, 16, 32, 64],
    };
    let caps = caps.iter().map(|&cap| largest.min(cap));
    let mut choices: Vec<Vec<_>> = match &pass.parts[0] {
        Part { method: Method::Bluestein { filter, rows }, len, .. } if rows.len == 1 => {
            let mut lens = padded_lengths(filter.inputs + filter.outputs - 1);
            lens.extend((rough_part(len - 1, budget.precision) == 1).then_some(len - 1));
            lens.into_iter().flat_map(|len| caps.clone().map(move |cap| vec![radices(len, cap)])).collect()
        }
        _ => {
            let split =
                |part: &Part, cap| if part.method == Method::Carry { vec![part.len] } else { radices(part.len, cap) };
            caps.map(|cap| pass.parts.iter().map(|part| split(part, cap)).collect()).collect()
        }
    };
    choices.dedup();
    choices
}

/// The work-group sizes that give each work-item between about half a butterfly and four of them.
fn thread_choices(pass: &Pass, budget: &Budget, effort: Effort) -> Vec<u32> {
    let jobs = pass.tile_points() / pass.largest_radix().max(2);
    let allowed = THREADS.into_iter().filter(|&threads| threads < budget.threads).chain([budget.threads]);
    let target = jobs.min(budget.threads.into()).max(16);
    let fitting = allowed.filter(|&threads| u64::from(threads) <= 2 * target);
    let mut choices: Vec<_> =
        fitting.filter(|&threads| threads == budget.threads || 4 * u64::from(threads) >= target).collect();
    if effort == Effort::Glance {
        let natural = choices.iter().position(|&threads| u64::from(threads) >= target).unwrap_or(choices.len() - 1);
        choices = choices[natural.saturating_sub(2)..=natural].iter().rev().step_by(2).copied().collect();
    }
    choices
}

/// Whether a folded line is one cheap butterfly. It moves lane by lane, which so little work in vectors does not repay.
fn is_slight_fold(pass: &Pass) -> bool {
    let mut folds = [&pass.load.fold, &pass.store.fold].into_iter().flatten();
    folds.any(|fold| fold.is_only_axis && fold.len <= if fold.len.is_multiple_of(2) { 16 } else { 7 })
}

/// Shows `visit` each shape that is worth costing, with its radices and the work-group sizes to try.
pub fn explore(
    outline: &Pass,
    chains: &[Chain; 2],
    budget: &Budget,
    effort: Effort,
    mut visit: impl FnMut(&Pass, &[Vec<u64>], &[u32]),
) {
    let ends = [End::Input, End::Output];
    let columns = outline.unit_columns();
    for radices in radix_choices(outline, budget, effort) {
        let Some(mut pass) = with_radices(outline, &radices, budget) else { continue };
        let widths = WIDTHS.into_iter().filter(|&width| effort == Effort::Full || width.is_power_of_two());
        for width in widths.take_while(|&width| width < 2 * columns) {
            (pass.width, pass.cluster) = (width, 1);
            let points = pass.tile_points();
            if points > (budget.cells(1) * u64::from(budget.limits.cluster_size)).max(LEAST_TILE_POINTS * 2) {
                break;
            }
            if points < LEAST_TILE_POINTS.min(budget.cells(1) / 4) && width < columns && !budget.is_cpu() {
                continue;
            }
            let stagings = ends.map(|end| match must_stage(&pass, end, budget) {
                true => &[true][..],
                false if budget.is_cpu() && is_slight_fold(&pass) => &[false],
                false if budget.is_cpu() || chains[usize::from(end == End::Output)].gains_by_staging(&pass) => {
                    &[false, true]
                }
                false => &[false],
            });

            for (&load, &store) in
                stagings[0].iter().flat_map(|load| stagings[1].iter().map(move |store| (load, store)))
            {
                stage(&mut pass, [load, store], budget);
                // A tile that leaves room for others gains nothing by being shared.
                for cluster in clusters(&pass, budget).filter(|&size| size == 1 || points / size > budget.cells(8)) {
                    pass.cluster = cluster;
                    if least_cells(&pass) <= budget.cells(1) {
                        visit(&pass, &radices, &thread_choices(&pass, budget, effort));
                    }
                }
            }
        }
    }
}
