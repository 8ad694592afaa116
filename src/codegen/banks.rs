//! Lays a tile out in local memory, and orders its phases' work-items, so that banks seldom conflict.

use super::tile::{COLUMN, Phase, Tile};
use crate::pass::Method;
use crate::problem::End;

/// Local memory serves this many bytes at once if they are all in different banks.
const BANK_BYTES: u64 = 128;
/// The groups of neighbouring work-items that are simulated for each phase.
const SAMPLES: u64 = 8;

pub struct Cells {
    /// One for each digit.
    pub strides: Vec<u64>,
    /// Where Rader's algorithm keeps a column's point zero.
    pub spare: u64,
    pub count: u64,
}

fn lay_out(tile: &Tile, nesting: &[usize], pads: &[u64]) -> Cells {
    let mut cells = Cells { strides: vec![0; nesting.len()], spare: 0, count: 1 };
    let keeps_spare =
        nesting.iter().rfind(|&&digit| digit != COLUMN).filter(|_| tile.pass.parts[0].method == Method::Rader);
    for &digit in nesting {
        cells.strides[digit] = cells.count + pads[digit];
        cells.count += cells.strides[digit] * (tile.digits[digit].len - 1);
        if Some(&digit) == keeps_spare {
            cells.spare = cells.count;
            cells.count += if nesting[0] == COLUMN { tile.digits[COLUMN].len + pads[COLUMN] } else { 1 };
        }
    }
    cells
}

/// The digits of some work-items that access local memory together.
struct Sample {
    order: Vec<usize>,
    groups: Vec<Vec<u32>>,
}

impl Sample {
    fn new(tile: &Tile, order: Vec<usize>, lanes: u64) -> Self {
        let items: u64 = order.iter().map(|&digit| tile.digits[digit].len).product();
        let groups = items.div_ceil(lanes);
        let digits_of = |mut item: u64| {
            order.iter().map(move |&digit| {
                let len = tile.digits[digit].len;
                let value = item % len;
                item /= len;
                value as u32
            })
        };
        // An odd step meets every alignment of a group with the digits.
        let group = |sample: u64| sample * ((groups / SAMPLES) | 1) % groups * lanes;
        let groups =
            (0..SAMPLES).map(group).map(|first| (first..items.min(first + lanes)).flat_map(digits_of).collect());
        Self { groups: groups.collect(), order }
    }

    /// The accesses that have to be repeated.
    fn conflicts(&self, strides: &[u64], lanes: u64) -> u64 {
        let strides: Vec<_> = self.order.iter().map(|&digit| strides[digit] as u32).collect();
        let repeats = |group: &Vec<u32>| {
            let mut hits = [0u8; 16];
            for item in group.chunks(strides.len()) {
                let cell: u32 = item.iter().zip(&strides).map(|(value, stride)| value * stride).sum();
                hits[(cell & (lanes as u32 - 1)) as usize] += 1;
            }
            u64::from(hits.into_iter().max().unwrap_or(1) - 1)
        };
        self.groups.iter().map(repeats).sum()
    }
}

/// The orders that a phase may take: its own, and if it is free, the other end's and any digit first.
fn choices(tile: &Tile, phase: &Phase, lanes: u64) -> Vec<Sample> {
    let mut orders = vec![phase.order.clone()];
    if !phase.touches_global {
        orders.push(tile.global_order(End::Output).into_iter().filter(|digit| phase.order.contains(digit)).collect());
        for at in (1..phase.order.len()).filter(|&at| tile.digits[phase.order[at]].len > 1) {
            let mut order = phase.order.clone();
            order[..=at].rotate_right(1);
            if !orders.contains(&order) {
                orders.push(order);
            }
        }
    }
    orders.into_iter().map(|order| Sample::new(tile, order, lanes)).collect()
}

pub fn arrange(tile: &Tile, phases: &mut [Phase], cell_bytes: u64) -> Cells {
    if tile.pass.lanes > 1 {
        // Odd strides keep a butterfly's points out of each other's sets in a CPU's cache.
        let nesting = tile.global_order(End::Input);
        let pads: Vec<_> = tile.digits.iter().map(|digit| u64::from(digit.time > 1 && tile.pass.padding > 0)).collect();
        let (tight, padded) = (lay_out(tile, &nesting, &vec![0; pads.len()]), lay_out(tile, &nesting, &pads));
        return if padded.count <= tight.count + tile.pass.padding / tile.pass.lanes { padded } else { tight };
    }
    let lanes = BANK_BYTES / cell_bytes;
    let choices: Vec<_> = phases.iter().map(|phase| choices(tile, phase, lanes)).collect();
    let best_choice = |at: usize, cells: &Cells| {
        let scores = choices[at].iter().map(|sample| sample.conflicts(&cells.strides, lanes));
        scores.zip(0..).min().expect("a phase has an order")
    };
    // A phase in the middle both reads and writes.
    let score = |cells: &Cells| -> (u64, u64) {
        let each = (0..phases.len()).map(|at| best_choice(at, cells).0 * if phases[at].touches_global { 1 } else { 2 });
        (each.sum(), cells.count)
    };
    let mut best: Option<((u64, u64), Cells)> = None;
    for nesting in [End::Input, End::Output].map(|end| tile.global_order(end)) {
        let mut pads = vec![0; nesting.len()];
        let tight = lay_out(tile, &nesting, &pads);
        let (most, mut reached) = (tight.count + tile.pass.padding, score(&tight));
        let padded: Vec<_> = nesting.iter().copied().filter(|&digit| tile.digits[digit].len > 1).skip(1).collect();
        for &digit in padded.iter().rev().chain(&padded) {
            for pad in 0..lanes {
                if reached.0 == 0 {
                    break;
                }
                let before = std::mem::replace(&mut pads[digit], pad);
                let cells = lay_out(tile, &nesting, &pads);
                match (cells.count <= most).then(|| score(&cells)) {
                    Some(found) if found < reached => reached = found,
                    _ => pads[digit] = before,
                }
            }
        }
        if best.as_ref().is_none_or(|(known, _)| reached < *known) {
            best = Some((reached, lay_out(tile, &nesting, &pads)));
        }
        if reached.0 == 0 {
            break;
        }
    }
    let (_, cells) = best.expect("two nestings were tried");
    for (at, phase) in phases.iter_mut().enumerate() {
        phase.order.clone_from(&choices[at][best_choice(at, &cells).1].order);
    }
    cells
}
