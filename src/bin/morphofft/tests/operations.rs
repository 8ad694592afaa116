//! Convolutions, windows, and cosine and sine transforms. `properties` adds random ones.

use super::{assert_right, session, trial};
use crate::case::TRIGONOMETRIC;
use crate::session::PretendLimits;
use crate::verify::harness;
use morphofft::Options;

#[test]
fn every_step_on_complex_and_on_real_data() {
    let cases = [
        "c2c:f32:48:5:correlation:taps=7",
        "c2c:f32:12x5:2x3:pointwise:planar",
        "c2c:f64:16:3:square:inplace",
        "r2r:f32:20x6:3:correlation",
        "r2r:f32:15:4:square:callbacks",
        "r2r:f64:8x3x4:2:pointwise:inplace",
    ];
    assert_right(cases.map(trial), None);
}

/// The step then meets the bins in the order that several passes leave them in.
#[test]
fn convolutions_of_several_passes() {
    let cases =
        ["c2c:f32:8192:2:product:inplace", "r2r:f32:16384:2:pointwise", "r2r:f32:96x80:product:taps=9x9:in=88x72"];
    assert_right(cases.map(trial), Some(PretendLimits::SmallGpu));
}

#[test]
fn every_cosine_and_sine_transform_of_an_even_and_an_odd_length() {
    assert_right(TRIGONOMETRIC.map(|(kind, _)| trial(&format!("r2r:f32:12x5:2:{kind}"))), None);
}

/// A GPU stores neighbouring reals together, whichever points they come from.
#[test]
fn reals_that_are_stored_in_the_order_of_memory() {
    let cases = ["r2r:f32:60:3:dst3:out=7+50", "r2r:f32:45:3:dct3:inplace", "c2r:f32:60:3:store"];
    assert_right(cases.map(trial), Some(PretendLimits::SmallGpu));
}

#[test]
fn windows_of_half_spectra_and_many_axes() {
    let cases = ["r2c:f32:30x8:2:in=3+20x5:out=2+9x1+6", "c2r:f32:16:3:in=1+5:out=3+8:inplace", "c2c:f32:3x4x2x5:2x3"];
    assert_right(cases.map(trial), None);
}

#[test]
fn the_harness_catches_another_step_and_a_moved_window() {
    let session = session();
    for (run, judged_as) in [
        ("c2c:f32:48:5:correlation:taps=7", "c2c:f32:48:5:product:taps=7"),
        ("c2c:f32:8:2:out=1+4", "c2c:f32:8:2:out=4"),
    ] {
        let transform = session.engine.bake(&trial(run).problem, &Options::default()).unwrap();
        let error = harness::verify(&session, &trial(judged_as), &transform).unwrap_err().to_string();
        assert!(error.contains("above the bound"), "{error}");
    }
}
