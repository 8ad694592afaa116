//! Random problems against the reference. Each costs a compilation, so few run unless `PROPTEST_CASES`
//! asks for more. `PROPTEST_RNG_SEED` draws others.

use super::session;
use crate::case::{Case, FLAGS, Flag, KINDS, PRECISIONS};
use crate::draw::Family;
use crate::session::{PretendLimits, planning_options};
use crate::verify::harness;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{RngSeed, TestRunner, contextualize_config};

fn cases(families: &'static [Family]) -> impl Strategy<Value = Case> {
    let length = |longest: u64| prop_oneof![1..=16u64, 1..=longest, (0..=longest.ilog2()).prop_map(|bits| 1 << bits)];
    let lengths = prop_oneof![
        2 => prop::collection::vec(length(20000), 1),
        1 => prop::collection::vec(length(150), 2),
        1 => prop::collection::vec(length(24), 3),
    ];
    let flags = subsequence(FLAGS.map(|(_, flag)| flag).to_vec(), 0..=8);
    (select(&KINDS[..3]), select(&PRECISIONS), lengths, 1..=12u64, flags, select(families), 0..1000u64).prop_map(
        |((_, kind), (_, precision), lengths, batch, flags, family, seed)| {
            let plain = Case { seed, ..Case::new(kind, precision, &lengths, batch) };
            family.adapt(plain, &mut fastrand::Rng::with_seed(seed)).with(flags)
        },
    )
}

fn assert_random_cases_right(limits: Option<PretendLimits>, seed: u64) {
    assert_families_right(&[Family::Fourier], 8, limits, seed);
    assert_families_right(&[Family::Windows, Family::Convolution, Family::Trigonometric], 3, limits, seed + 4);
}

fn assert_families_right(families: &'static [Family], count: u32, limits: Option<PretendLimits>, seed: u64) {
    let config = ProptestConfig {
        cases: count,
        max_shrink_iters: 30,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Default::default()
    };
    let session = session();
    let outcome = TestRunner::new(contextualize_config(config)).run(&cases(families), |case| {
        let options = planning_options(limits, case.has(Flag::AvoidScratch));
        let verdict = harness::check(&session, &case.trial(), &options);
        verdict.map(drop).map_err(|error| TestCaseError::fail(format!("{case} with limits {limits:?}: {error:#}")))
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn with_the_devices_own_limits() {
    assert_random_cases_right(None, 1);
}

#[test]
fn with_a_large_gpus_limits() {
    assert_random_cases_right(Some(PretendLimits::LargeGpu), 2);
}

#[test]
fn with_a_small_gpus_limits() {
    assert_random_cases_right(Some(PretendLimits::SmallGpu), 3);
}

#[test]
fn with_one_item_per_group() {
    assert_random_cases_right(Some(PretendLimits::OneItem), 4);
}
