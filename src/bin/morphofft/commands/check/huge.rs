//! Checks one transform too long for the host to hold or transform. The input is a few impulses, whose
//! spectrum is known at any bin. Transforming that back makes each impulse depend on every bin.

use crate::console::say;
use crate::session::{Buffer, Operands, Session};
use crate::verify::accuracy::{self, Deviation, within_bound};
use crate::verify::data::element;
use anyhow::{Context, Result, ensure};
use morphofft::{Direction, End, Layout, Options, Plan, Precision, Problem};
use num_complex::Complex64;
use opencl3::kernel::ExecuteKernel;
use opencl3::memory::ClMem;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Just above 2^32, with small factors.
pub const LENGTH: u64 = 65 << 26;
const IMPULSES: usize = 200;
/// Neighbouring bins that are read together.
const WINDOW: u64 = 64;
const ELEMENT_BYTES: usize = 8;

/// The error as a fraction of the bound, unless the device is too small.
pub fn check(session: &Session, len: u64, options: &Options) -> Result<Option<f64>> {
    ensure!(len >= WINDOW, "--huge needs a length of at least {WINDOW}; give shorter ones as cases");
    let started = std::time::Instant::now();
    let mut problem = Problem::dense(Precision::Single, Layout::Interleaved, Layout::Interleaved, &[len], 1);
    problem.in_place = true;
    let (bytes, limits) = (problem.bytes(End::Input), session.engine.limits());
    let memory = session.listed.device.global_mem_size()?;
    if bytes > limits.buffer_bytes || bytes + Plan::new(&problem, &limits, false)?.scratch_bytes() > memory {
        say!(
            "NOT CHECKED: a transform of {len} points needs a buffer of {} MiB and scratch, \
             but the device has {} MiB and its largest buffer is {} MiB.",
            bytes >> 20,
            memory >> 20,
            limits.buffer_bytes >> 20
        );
        return Ok(None);
    }
    let [forward, back] = round_trip(session, &problem, options).with_context(|| format!("FAILED --huge={len}"))?;
    say!(
        "A transform of {len} points passed in {:.1?}: its error is {forward:.2} of the bound, and {back:.2} there and back.",
        started.elapsed()
    );
    Ok(Some(forward.max(back)))
}

fn round_trip(session: &Session, problem: &Problem, options: &Options) -> Result<[f64; 2]> {
    let len = problem.axes[0].len;
    let transform = session.engine.bake(problem, options)?;
    let bound = accuracy::bound(problem, transform.plan().convolves());
    let mut rng = fastrand::Rng::with_seed(len);
    // Indices and byte offsets of 31 or 32 bits overflow at these places.
    let edges = (28..=32).flat_map(|bits| [(1 << bits) - 1, 1 << bits]).chain([0, len - 1]).filter(|&at| at < len);
    let places: Vec<_> = edges.chain((0..IMPULSES).map(|_| rng.u64(..len))).collect();
    let impulses: BTreeMap<_, _> = places.iter().map(|&at| (at, [rng.f32() + 0.5, rng.f32() - 0.5])).collect();
    let widen = |[re, im]: [f32; 2]| Complex64::new(re.into(), im.into());

    let data = session.allocate(len as usize * ELEMENT_BYTES)?;
    clear(session, &data, len)?;
    for (&at, parts) in &impulses {
        session.write(&data, at as usize * ELEMENT_BYTES, parts.map(f32::to_ne_bytes).as_flattened())?;
    }
    let data = [data];
    let operands = Operands { input: &data, ..Default::default() };

    session.enqueue(&transform, Direction::Forward, 1.0, &operands)?;
    let spectrum = |bin: u64| {
        let turns = |at: u64| (u128::from(at) * u128::from(bin) % u128::from(len)) as f64 / len as f64;
        impulses.iter().map(|(&at, &parts)| widen(parts) * Complex64::cis(-std::f64::consts::TAU * turns(at))).sum()
    };
    let forward = sample(session, &data[0], &places, len, spectrum)?;
    let forward = within_bound(forward, bound).context("forward")?;

    session.enqueue(&transform, Direction::Backward, 1.0, &operands)?;
    let signal = |at| impulses.get(&at).copied().map_or(Complex64::ZERO, widen) * len as f64;
    let back = within_bound(sample(session, &data[0], &places, len, signal)?, 2.0 * bound).context("backward")?;
    Ok([forward, back])
}

/// By a kernel, since NVIDIA's driver fails to fill a buffer this large.
#[allow(unsafe_code)]
fn clear(session: &Session, data: &Buffer, len: u64) -> Result<()> {
    const SOURCE: &str = "kernel void clear(global ulong *data, ulong len) {
        for (ulong at = get_global_id(0); at < len; at += get_global_size(0)) data[at] = 0;
    }";
    let kernel = session.kernel("clear", SOURCE, "")?;
    // SAFETY: the types are the kernel's, and the buffer has `len` elements of eight bytes.
    unsafe {
        ExecuteKernel::new(&kernel)
            .set_arg(&data.get())
            .set_arg(&len)
            .set_global_work_size(1 << 16)
            .enqueue_nd_range(&session.queue)
    }?;
    session.finish().context("clearing the buffer")
}

/// Compares a window of elements at each place with their exact values.
fn sample(
    session: &Session,
    data: &Buffer,
    places: &[u64],
    len: u64,
    exact: impl Fn(u64) -> Complex64 + Sync,
) -> Result<Deviation> {
    let mut found = Vec::new();
    for start in places.iter().map(|&place| place.min(len - WINDOW)) {
        let mut bytes = [0; WINDOW as usize * ELEMENT_BYTES];
        session.read(data, start as usize * ELEMENT_BYTES, &mut bytes)?;
        let value = |index| element(&[&bytes], Layout::Interleaved, Precision::Single.into(), index as usize);
        found.extend((0..WINDOW).map(|index| (start + index, value(index))));
    }
    let deviations = found.into_par_iter().map(|(at, value)| Deviation::between(value, exact(at)));
    Ok(deviations.reduce(Deviation::default, Deviation::plus))
}
