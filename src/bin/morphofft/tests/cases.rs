//! The case syntax and the sources of cases. These need no device.

use super::trial;
use crate::case::{Case, FLAGS, STEPS, TRIGONOMETRIC};
use crate::draw::{self, Family};
use crate::session::DeviceKind;
use crate::workload::Workload;
use morphofft::{End, Layout, Precision, Problem};

#[test]
fn a_plain_case_is_packed() {
    let packed = Problem::dense(Precision::Double, Layout::Real, Layout::Planar, &[10, 3], 4);
    assert_eq!(trial("r2c:f64:10x3:4:planar").problem, packed);
}

#[test]
fn real_rows_are_padded_in_place() {
    let problem = trial("r2c:f32:10x3:4:inplace").problem;
    assert!(problem.extents(End::Input).eq([(10, 1), (3, 12), (4, 36)]));
    assert!(problem.extents(End::Output).eq([(6, 1), (3, 6), (4, 18)]));
}

#[test]
fn windows_are_packed_and_share_their_rows_in_place() {
    let problem = trial("r2c:f32:16x8:2x3:in=2+5x8:out=4x1+3").problem;
    assert!(problem.extents(End::Input).eq([(5, 1), (8, 5), (2, 40), (3, 80)]));
    assert!(problem.extents(End::Output).eq([(4, 1), (3, 4), (2, 12), (3, 24)]));
    let problem = trial("r2c:f32:16x8:2:in=11x2:out=4x3:inplace").problem;
    assert!(problem.extents(End::Input).eq([(11, 1), (2, 12), (2, 36)]));
    assert!(problem.extents(End::Output).eq([(4, 1), (3, 6), (2, 18)]));
}

#[test]
fn bad_cases_are_refused_with_their_reason() {
    for (text, reason) in [
        ("c2c:f32", "too few fields"),
        ("dct:f32:8", "`dct` is not a kind"),
        ("c2c:f16:8", "`f16` is not a precision"),
        ("c2c:f32:8x0", "`0` is not a positive"),
        ("c2c:f32:8:0", "`0` is not a positive"),
        ("c2c:f32:8:1:fast", "`fast` is not a flag"),
        ("r2c:f32:8:backward", "use r2c or c2r"),
        ("r2c:f32:8:planar:inplace", "both sides must be planar"),
        ("c2c:f64:8:half", "only f32"),
        ("c2c:f32:8:half:bfloat16-out", "only one format"),
        ("c2c:f32:8:half:load", "a side with a callback"),
        ("c2c:f32:8:half-in:inplace", "16 bits or neither"),
        ("r2r:f32:8", "r2r needs an operation"),
        ("r2c:f32:8:square", "both real, or neither"),
        ("c2c:f32:8:dct2", "needs real sides"),
        ("r2r:f32:8:dct5", "`dct5` is not a cosine"),
        ("r2r:f32:8x8x8:dct2xdct3", "a kind for each axis"),
        ("r2r:f32:8:dct2:square", "only one operation"),
        ("c2c:f32:8:square:backward", "only a Fourier transform"),
        ("c2c:f32:8:square:taps=3", "must follow `product`"),
        ("c2c:f32:8:product:taps=9", "no more than the axis's"),
        ("r2c:f32:8:out=2+4", "within the axis"),
        ("c2c:f32:8x8:in=4", "a window for each axis"),
        ("c2c:f32:4194304x4194304x4194304", "too large"),
    ] {
        let error = text.parse::<Case>().unwrap_err().to_string();
        assert!(error.contains(reason), "{text}: {error}");
    }
}

#[test]
fn random_cases_are_valid_varied_and_repeatable_from_their_text() {
    let mut rng = fastrand::Rng::with_seed(1);
    let cases: Vec<_> = (0..2000).map(|_| draw::to_check(&mut rng, &Family::MIX)).collect();
    for case in &cases {
        assert_eq!(case.trial().problem.validate(), Ok(()), "{case}");
        assert_eq!(&case.to_string().parse::<Case>().unwrap(), case);
    }
    for (name, flag) in FLAGS {
        assert!(cases.iter().filter(|case| case.has(flag)).count() >= 50, "{name}");
    }
    let operations = STEPS.map(|(name, _)| name).into_iter().chain(TRIGONOMETRIC.map(|(name, _)| name));
    for word in operations.chain([":taps=", ":in=", ":out=", "+"]) {
        assert!(cases.iter().filter(|case| case.to_string().contains(word)).count() >= 30, "{word}");
    }
}

#[test]
fn benchmark_cases_have_the_size_of_their_list() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (device, rows, mebibytes) in [(DeviceKind::Gpu, 44, 256), (DeviceKind::Cpu, 8, 8)] {
        assert_eq!(draw::listed(device).count(), rows);
        let bytes = |_| Workload::new(&draw::to_time(&mut rng, device)).unwrap().bytes(End::Input);
        let mut sizes: Vec<_> = (0..200).map(bytes).collect();
        sizes.sort();
        assert!((mebibytes * 9 / 10..=mebibytes).contains(&(sizes[100] >> 20)) && sizes[199] >> 20 <= 3 * mebibytes);
    }
}

#[test]
fn the_built_in_convolutions_have_their_documented_sizes() {
    let mebibytes = draw::convolutions().map(|case| Workload::new(&case).unwrap().bytes(End::Input) >> 20);
    assert!(mebibytes.eq([256, 256, 256, 256, 32]));
}

#[test]
fn corners_are_valid_small_or_past_the_cache_and_repeatable_from_their_text() {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        for case in (0..draw::CORNERS).map(|index| draw::corner(&mut rng, index, DeviceKind::Gpu)) {
            assert_eq!(case.to_string().parse::<Case>().unwrap(), case);
            let mebibytes = Workload::new(&case).unwrap().moved_bytes() >> 20;
            assert!(mebibytes <= 8 || (40..=160).contains(&mebibytes), "{case}: {mebibytes}");
        }
    }
}

#[test]
fn pitched_rows_have_a_gap_and_a_batch_can_lie_innermost() {
    let strides = |case| Vec::from_iter(trial(case).problem.extents(End::Input).map(|(_, stride)| stride));
    assert_eq!(strides("c2c:f32:5x3:7:batch-innermost"), [7, 35, 1]);
    let pitched = strides("c2c:f32:5x3:7:pitched");
    assert!(pitched[1] > 5 && pitched == [1, pitched[1], 3 * pitched[1]]);
}
