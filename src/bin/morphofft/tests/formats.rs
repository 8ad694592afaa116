//! Sides that are stored in 16 bits.

use super::recipes::{CPU, in_lanes, pass};
use super::{assert_right, session, trial};
use crate::session::{Operands, PretendLimits};
use crate::verify::data::Encoding;
use morphofft::{End, Limits, Options};

#[test]
fn with_the_devices_own_limits() {
    let cases = [
        "c2c:f32:64:20:half",
        "c2c:f32:67:3:inplace:planar:bfloat16",
        "r2c:f32:30x4:3:inplace:half",
        "c2r:f32:15:5:padded:shuffled:bfloat16-in:half-out:seed=2",
    ];
    assert_right(cases.map(trial), None);
}

/// Each of these takes several passes, between which nothing may be rounded to 16 bits.
#[test]
fn with_a_small_gpus_limits() {
    let cases = [
        "c2c:f32:4096:2:inplace:half",
        "c2c:f32:4096:2:bfloat16-in",
        "c2c:f32:2053:1:half",
        "r2c:f32:8192:2:padded:bfloat16:seed=1",
        "c2r:f32:75x64:2:half",
    ];
    assert_right(cases.map(trial), Some(PretendLimits::SmallGpu));
}

/// The transform of a point and a zero is two copies of the point, so it shows the conversions alone.
#[test]
fn stores_round_to_the_nearest_even_and_loads_are_exact() {
    // Every pattern of the upper bits, followed by the ties of both formats and by their neighbours.
    let tails = [0, 1, 0xfff, 0x1000, 0x1001, 0x3000, 0x7fff, 0x8000, 0x8001, 0xffff];
    let singles = (0..1u32 << 16).flat_map(|head| tails.map(|tail| head << 16 | tail));
    let singles: Vec<_> = singles.flat_map(u32::to_ne_bytes).collect();
    let narrow: Vec<_> = (0..=u16::MAX).flat_map(u16::to_ne_bytes).collect();
    let session = session();
    let in_vectors =
        Options { limits: Some(CPU), recipe: Some(in_lanes(&[pass(2, &[2], 8, true)])), avoid_scratch: false };
    for (flag, signal, count) in [
        ("half-out", &singles, singles.len() / 4),
        ("bfloat16-out", &singles, singles.len() / 4),
        ("half-in", &narrow, narrow.len() / 2),
        ("bfloat16-in", &narrow, narrow.len() / 2),
    ] {
        let copy = trial(&format!("c2c:f32:2:{}:batch-innermost:{flag}", count / 2));
        let [from, to] = [End::Input, End::Output].map(|end| Encoding::of(&copy.problem, end));
        let mut expected = vec![0; copy.problem.bytes(End::Output) as usize / 2];
        let mut values = (0..count).map(|index| from.read(signal, index));
        to.fill(&mut expected, || values.next().unwrap());

        let input = [session.upload(&[signal.clone(), vec![0; signal.len()]].concat()).unwrap()];
        let in_scalars = Options { limits: Some(Limits::SMALL_GPU), ..Options::default() };
        for options in [&in_scalars, &in_vectors] {
            let output = [session.allocate(2 * expected.len()).unwrap()];
            let transform = session.engine.bake(&copy.problem, options).unwrap();
            let operands = Operands { input: &input, output: &output, ..Default::default() };
            session.enqueue(&transform, copy.direction, 1.0, &operands).unwrap();
            let found = session.download(&output[0]).unwrap();
            for index in 0..count {
                let [found, expected] = [&found, &expected].map(|bytes| to.read(bytes, index));
                let given = from.read(signal, index);
                assert!(found == expected || found.is_nan() && given.is_nan(), "{flag}: {given:e} became {found:e}");
            }
        }
    }
}
