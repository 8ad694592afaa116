//! The harness must catch faults. Each test runs a transform that is not quite the one it is judged as.

use super::{session, trial};
use crate::verify::accuracy::Expected;
use crate::verify::data::noise;
use crate::verify::{Trial, harness};
use morphofft::{End, Options, Precision, Problem};

fn assert_caught(judged_as: &Trial, change: impl FnOnce(&mut Problem), complaint: &str) {
    let (session, mut problem) = (session(), judged_as.problem.clone());
    change(&mut problem);
    let transform = session.engine.bake(&problem, &Options::default()).unwrap();
    let error = harness::verify(&session, judged_as, &transform).unwrap_err().to_string();
    assert!(error.contains(complaint), "{error}");
}

#[test]
fn catches_a_misread_input_a_missing_result_and_a_stray_write() {
    let packed = trial("c2c:f32:4:5");
    assert_caught(&packed, |problem| problem.loops[0].input_stride = 3, "above the bound");
    assert_caught(&packed, |problem| problem.loops[0].len = 4, "NaN");
    assert_caught(&packed, |problem| problem.output.offset = 1, "written at offset 20");
}

#[test]
fn catches_a_skipped_callback_and_a_changed_input() {
    let counted = trial("c2c:f32:4:5:load");
    assert_caught(&counted, |problem| problem.input.callback = None, "ran 0 times at offset 0");
    let spoil = |problem: &mut Problem| {
        let source = "float2 counted_load(__global void* data, uint at, __global void* counts) \
                      { return ((__global float2*)data)[at] *= 2; }";
        let callback = problem.input.callback.as_mut().unwrap();
        (callback.source, callback.local_bytes) = (source.into(), 0);
    };
    assert_caught(&counted, spoil, "input of an out-of-place transform was changed");
}

#[test]
fn a_folded_batch_still_shows_one_wrong_or_misplaced_element() {
    // A transform of one point is a copy, so the input is the right result.
    let copies = trial("c2c:f64:1:100000");
    let input = noise(Precision::Double, copies.problem.bytes(End::Input) as usize, 1);
    let expected = Expected::new(&copies, &[&input]);
    let error = |output: &[u8]| expected.compare(&copies.problem, &[output]).relative();
    assert!(error(&input) < 1e-30);
    for (first, second) in [(5, 6), (77, 77 + 8192), (0, 99999)] {
        let mut swapped = input.clone();
        swapped.as_chunks_mut::<16>().0.swap(first, second);
        assert!(error(&swapped) > 1e-6);
    }
}
