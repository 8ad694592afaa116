//! Counts the instructions of a pass's phases.

use super::model::MODEL;
use crate::pass::{Method, ONE_LEVEL_ROOTS, Pass, twiddle_rows};

/// The arithmetic instructions of a butterfly, for each point.
fn arithmetic(mut radix: u64) -> f64 {
    let twos = radix.trailing_zeros();
    radix >>= twos;
    let mut count = (2.75 * f64::from(twos) - 1.5).max(2.0 * f64::from(twos));
    for prime in (3..).step_by(2) {
        if radix == 1 {
            break;
        }
        while radix.is_multiple_of(prime) {
            radix /= prime;
            count += prime as f64 * MODEL.prime_arithmetic + 1.5;
        }
    }
    count
}

/// One job of a phase.
#[derive(Clone, Copy, Default)]
pub struct Job {
    pub points: u64,
    /// Whether it runs for all lanes at once.
    pub is_butterfly: bool,
    pub arithmetic: f64,
    pub other: f64,
    pub local_accesses: f64,
    pub table_loads: f64,
}

/// Shows `visit` the job of each phase.
pub fn jobs(pass: &Pass, mut visit: impl FnMut(Job)) {
    let stages = pass.moving_stages();
    let (count, convolves) = (stages.clone().count(), pass.convolves());
    for (rank, (at, stage)) in stages.enumerate() {
        let (part, points) = (&pass.parts[stage.part], stage.radix as f64);
        let later = pass.stages[at + 1..].iter().filter(|other| other.part == stage.part);
        let roots = later.map(|other| other.radix).product::<u64>() * part.rest.len;
        let mut job = Job {
            points: stage.radix,
            is_butterfly: true,
            arithmetic: points * arithmetic(stage.radix),
            local_accesses: 2.0 * points,
            ..Job::default()
        };
        if roots > 1 {
            let rows = twiddle_rows(stage.radix).1 as f64;
            job.table_loads = if roots > ONE_LEVEL_ROOTS { 2.0 * rows } else { rows };
            job.arithmetic += 4.0 * (2.0 * (points - 1.0 - rows) + job.table_loads);
        }
        let is_filter = convolves && rank + 1 == count && pass.middle_phase().is_none();
        if is_filter {
            job.arithmetic *= 2.0;
        }
        let chirps =
            if rank == 0 { [&pass.load, &pass.store].iter().filter(|it| it.chirp.is_some()).count() } else { 0 };
        let products = points * (f64::from(u8::from(is_filter)) + chirps as f64 / if convolves { 4.0 } else { 2.0 });
        (job.arithmetic, job.table_loads) = (job.arithmetic + 4.0 * products, job.table_loads + products);
        job.other = if stage.radix.is_power_of_two() { MODEL.butterfly_overhead } else { MODEL.odd_butterfly_overhead };
        if pass.parts.len() > 1 {
            job.other += MODEL.part_overhead;
        }
        if pass.load.fold.is_some() && rank == 0 || pass.store.fold.is_some() && rank + 1 == count {
            job.other += points * MODEL.fold_overhead;
        }
        if rank == 0 && pass.loads_twice() {
            job.arithmetic += points * MODEL.twice_arithmetic;
        }
        if convolves && !is_filter {
            visit(job);
        }
        visit(job);
    }
    let is_rader = pass.parts[0].method == Method::Rader;
    let staged = usize::from(pass.load.staged) + usize::from(pass.store.staged);
    let mirror_phase = pass.mirror.as_ref().filter(|_| !pass.loads_twice());
    for _ in usize::from(mirror_phase.is_some())..staged + usize::from(pass.middle_phase().is_some()) {
        let (table_loads, local_accesses) = if is_rader { (0.5, MODEL.scattered_accesses) } else { (0.0, 2.0) };
        visit(Job { points: 1, other: MODEL.transfer_overhead, local_accesses, table_loads, ..Job::default() });
    }
    if let Some(mirror) = mirror_phase {
        let other = MODEL.mirror_overhead[pass.sides() as usize - 1]
            + MODEL.mirrored_axis_overhead * (mirror.axes.len() - 1) as f64;
        visit(Job { points: 2, is_butterfly: false, arithmetic: 16.0, other, local_accesses: 4.0, table_loads: 1.0 });
    }
}
