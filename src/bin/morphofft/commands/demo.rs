//! `morphofft demo`

use crate::advice;
use crate::arena::{Arena, OpenClArena};
use crate::case::{Case, Kind};
use crate::console::say;
use crate::measure::{Pace, measure};
use crate::session::{DeviceChoice, Session};
use crate::verify::accuracy::{Expected, bound, within_bound};
use crate::workload::{Signals, Workload};
use anyhow::Result;
use morphofft::{Options, Precision, default_cache_folder};
use std::time::Instant;

const LENGTH: u64 = 32768;
const BATCH: u64 = 16;

pub fn run(choice: &DeviceChoice) -> Result<()> {
    let session = Session::open(choice, default_cache_folder())?;
    say!("Device: {}", session.listed);
    say!("Job:    {BATCH} complex single-precision transforms of {LENGTH} points");
    let workload = Workload::new(&Case::new(Kind::Complex, Precision::Single, &[LENGTH], BATCH))?;
    let signals = Signals::new(&session, std::slice::from_ref(&workload))?;
    let arena = OpenClArena::new(&session, &signals)?;

    let started = Instant::now();
    let transform = session.engine.bake(&workload.trial.problem, &Options::default())?;
    say!("Bake:   {:.1?}", started.elapsed());

    let signal = signals.of(&workload);
    arena.load(&signal)?;
    let (expected, mut staging) = (Expected::new(&workload.trial, &[&signal]), vec![0; signals.buffer_bytes()]);
    let call = || arena.enqueue(&transform, &workload, Default::default());
    let found = measure(&arena, &workload, &expected, &mut staging, Pace::CAREFUL, &call)?;
    let bound = bound(&workload.trial.problem, transform.plan().convolves());
    within_bound(found.deviation, bound)?;
    let operations = 5.0 * (LENGTH * BATCH) as f64 * (LENGTH as f64).log2();
    say!("Time:   {:.1} µs per call, {:.0} GFLOP/s", found.seconds * 1e6, operations / found.seconds / 1e9);
    say!("Error:  {:.1e}, within the bound of {bound:.1e}", found.deviation.relative());
    advice::note_if_no_gpu();
    Ok(())
}
