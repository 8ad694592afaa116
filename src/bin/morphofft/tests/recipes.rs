//! Recipes that the search seldom makes or never does, but that a tuning file can hold.

use super::{session, trial};
use crate::session::PretendLimits;
use crate::verify::harness;
use morphofft::{Error, Limits, Options, Plan, Recipe, Route, kernel_sources};
use serde_json::{Value, json};
use std::assert_matches;

pub const CPU: Limits = Limits { vector_bytes: 64, ..Limits::SMALL_GPU };

/// A pass over a factor of the first axis.
pub fn pass(len: u64, radices: &[u64], width: u64, staged: bool) -> Value {
    let shape = json!({"radices": [radices], "width": width, "staged": [staged, staged]});
    json!({"factors": [{"axis": 0, "len": len}], "carries": false, "shape": shape})
}

fn launch(passes: &[Value]) -> Value {
    json!({"passes": passes, "threads": 64, "resident": 1, "chunk": (passes.len() > 1).then_some(1)})
}

/// A CPU's launches, one for each pass.
fn cpu_launches(passes: &[Value]) -> Vec<Value> {
    passes.iter().map(|pass| json!({"passes": [pass], "threads": 1, "resident": 1})).collect()
}

pub fn in_lanes(passes: &[Value]) -> Recipe {
    recipe(u64::MAX, &cpu_launches(passes))
}

fn on_axis(axis: usize, mut pass: Value) -> Value {
    pass["factors"][0]["axis"] = axis.into();
    pass
}

fn recipe(padded_above: u64, launches: &[Value]) -> Recipe {
    serde_json::from_value(json!({"padded_above": padded_above, "segments": [launches]})).unwrap()
}

fn assert_right(case: &str, recipe: &Recipe) {
    assert_right_within(Limits::LARGE_GPU, case, recipe);
}

fn assert_right_within(limits: Limits, case: &str, recipe: &Recipe) {
    let options = Options { limits: Some(limits), recipe: Some(recipe.clone()), avoid_scratch: false };
    let (session, trial) = (session(), trial(case));
    let transform = session.engine.bake(&trial.problem, &options).unwrap();
    assert_eq!(transform.plan().recipe(), recipe);
    if let Err(error) = harness::verify(&session, &trial, &transform) {
        panic!("{error:#} in {case}, planned as {recipe}");
    }
}

#[test]
fn a_padded_axis_can_go_through_local_memory() {
    let staged = recipe(1, &[(); 3].map(|()| launch(&[pass(12, &[4, 3], 4, true)])));
    assert_right("c2c:f32:67:3", &staged);
    assert_right("c2c:f32:67:3:callbacks", &staged);
    let staged = recipe(1, &[(); 3].map(|()| launch(&[pass(11, &[11], 4, true)])));
    assert_right("r2c:f32:67:3:callbacks", &staged);
    assert_right("c2r:f32:67:3:callbacks", &staged);
}

#[test]
fn a_first_stage_can_join_the_bins_of_real_data() {
    let alone = recipe(u64::MAX, &[launch(&[pass(30, &[5, 6], 3, false)])]);
    ["c2r:f32:60:7:inplace", "c2r:f64:60:7:padded:in=2+20", "c2r:f32:60:7:load"]
        .into_iter()
        .for_each(|case| assert_right(case, &alone));
    let passes = [pass(12, &[4, 3], 4, false), pass(10, &[10], 4, false)];
    assert_right("c2r:f32:240:3", &recipe(u64::MAX, &[launch(&passes)]));
    let mut launches = passes.map(|it| launch(&[it]));
    launches[0]["passes"][0]["shape"]["cluster"] = 2.into();
    assert_right_within(PretendLimits::Clusters.limits(), "c2r:f32:240:3:inplace:half", &recipe(u64::MAX, &launches));
}

/// A tile holds only the lower half of such a line at one end, unless Rader's algorithm (11 x 6) needs the zeros.
#[test]
fn half_of_an_odd_line_passes_through_local_memory() {
    for (case, len, radices) in [("c2r:f32:15:5", 15, [5, 3]), ("c2r:f32:67:5", 67, [11, 6])] {
        assert_right(case, &recipe(u64::MAX, &[launch(&[pass(len, &radices, 2, true)])]));
    }
}

#[test]
fn vectors_mirror_whole_rows() {
    let recipe = in_lanes(&[pass(30, &[5, 6], 8, true)]);
    for case in ["r2c:f32:60:19", "c2r:f64:60:19:inplace", "r2c:f32:60:19:batch-innermost", "r2r:f32:60:19:product"] {
        assert_right_within(CPU, case, &recipe);
    }
}

/// Rows of 30 points end within a vector, and so do 19 columns.
#[test]
fn vectors_move_planar_and_16_bit_data() {
    assert_no_stray_access("vectors_move_planar_and_16_bit_data", || {
        for (case, width, helper) in [
            ("c2c:f32:30:19:planar:backward", 8, "real_vector(4"),
            ("c2c:f64:30:19:planar:batch-innermost:inplace", 4, "real_vector(2"),
            ("c2c:f32:30:19:half:scaled", 16, "half_vector(16"),
            ("r2c:f32:60:19:planar:half", 4, "half_vector(2"),
            ("c2r:f32:60:19:planar:bfloat16:pitched", 8, "bfloat16_vector(4"),
        ] {
            let recipe = in_lanes(&[pass(30, &[5, 6], width, true)]);
            let plan = Plan::from_recipe(&trial(case).problem, &CPU, Route::Direct, &recipe).unwrap();
            assert!(kernel_sources(&plan)[0].contains(helper), "{case}");
            assert_right_within(CPU, case, &recipe);
        }
    });
}

/// Only some tiles have no column that is its own mirror image, so both ways meet in each transform.
#[test]
fn vectors_mirror_columns_that_lie_in_opposite_orders() {
    assert_no_stray_access("vectors_mirror_columns_that_lie_in_opposite_orders", || {
        let (plain, mirrored) = (pass(36, &[6, 6], 8, true), pass(10, &[5, 2], 4, true));
        assert_right_within(CPU, "r2c:f32:720:3", &in_lanes(&[plain.clone(), mirrored.clone()]));
        assert_right_within(CPU, "c2r:f64:720:3", &in_lanes(&[mirrored.clone(), plain.clone()]));
        assert_right_within(CPU, "r2r:f32:720:3:square", &in_lanes(&[plain.clone(), mirrored.clone(), plain.clone()]));
        assert_right_within(CPU, "r2c:f32:72x10:7", &in_lanes(&[plain.clone(), on_axis(1, mirrored.clone())]));
        assert_right_within(CPU, "c2r:f32:20x36:3:inplace", &in_lanes(&[mirrored, on_axis(1, plain)]));
    });
}

/// In rows of 20 columns, 229 points end within the second tile, and the third reaches into the next transform.
#[test]
fn each_lane_of_a_padded_axis_has_its_own_chirp_and_filter() {
    assert_no_stray_access("each_lane_of_a_padded_axis_has_its_own_chirp_and_filter", || {
        let (outer, middle) = (pass(24, &[6, 4], 8, true), pass(20, &[5, 4], 8, true));
        let padded = recipe(1, &cpu_launches(&[outer.clone(), middle, outer]));
        for case in ["c2c:f32:229:3", "c2c:f64:229:9:batch-innermost", "r2c:f32:229:3", "c2r:f32:229:3:callbacks"] {
            let plan = Plan::from_recipe(&trial(case).problem, &CPU, Route::Direct, &padded).unwrap();
            assert!(kernel_sources(&plan).iter().all(|source| source.contains("DECLARE_TILE(lanes")), "{case}");
            assert_right_within(CPU, case, &padded);
        }
    });
}

fn assert_refused(case: &str, recipe: &Recipe) {
    assert_refused_within(Limits::LARGE_GPU, case, recipe);
}

fn assert_refused_within(limits: Limits, case: &str, recipe: &Recipe) {
    let refusal = Plan::from_recipe(&trial(case).problem, &limits, Route::Direct, recipe).err();
    assert_matches!(refusal, Some(Error::NoPlan(_)), "for {recipe}");
}

#[test]
fn no_more_passes_share_a_launch_than_tickets_can_name() {
    let fused = |passes| recipe(u64::MAX, &[launch(&vec![pass(4, &[4], 4, false); passes])]);
    assert_right("c2c:f32:64:3", &fused(3));
    assert_refused("c2c:f32:256:3", &fused(4));
}

#[test]
fn a_pass_that_carries_must_also_transform() {
    let shape = json!({"radices": [[4], [4]], "width": 1, "staged": [true, false]});
    let (idle, busy) = (json!({"factors": [], "carries": true, "shape": shape}), pass(4, &[4], 4, false));
    assert_refused("c2c:f32:16:3", &recipe(u64::MAX, &[idle, busy.clone(), busy].map(|it| launch(&[it]))));
}

#[test]
fn a_cpu_takes_a_short_even_line_whole_and_never_cuts_it() {
    let whole = in_lanes(&[pass(8, &[8], 16, false)]);
    for case in ["r2c:f32:8:37", "c2r:f64:8:37:inplace", "r2r:f32:8:37:dct2", "r2r:f32:8:37:dct3", "r2r:f32:5:37:dct1"]
    {
        assert_right_within(CPU, case, &whole);
        assert_refused_within(CPU, case, &in_lanes(&[pass(2, &[2], 16, false), pass(4, &[4], 16, false)]));
    }
}

/// Runs the body of the named test in Oclgrind, which has to be preloaded into another process.
/// It does not optimise, since that may move a stray load behind the test that makes it needless.
fn assert_no_stray_access(test: &str, body: impl FnOnce()) {
    if std::env::var_os("OCLGRIND_BUILD_OPTIONS").is_some() {
        return body();
    }
    let mut command = std::process::Command::new("oclgrind");
    command.args(["--build-options", "-cl-opt-disable", "sh", "-c", r#"OPENCL_DYLIB_PATH=$LD_PRELOAD exec "$0" "$@""#]);
    let output = command.arg(std::env::current_exe().unwrap()).arg(test).output().expect("the tests need oclgrind");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
}

#[test]
fn idle_work_items_stay_within_raders_tables() {
    assert_no_stray_access("idle_work_items_stay_within_raders_tables", || {
        let passes = [pass(8, &[8], 4, false), pass(67, &[11, 6], 2, true)];
        let recipe = recipe(u64::MAX, &passes.map(|it| launch(&[it])));
        ["r2c:f32:1072", "c2c:f32:536"].into_iter().for_each(|case| assert_right(case, &recipe));
    });
}

/// Both rows are their own mirror images, and the last tile has room for three transforms more than the batch.
#[test]
fn unused_lanes_load_nothing() {
    assert_no_stray_access("unused_lanes_load_nothing", || {
        let passes = [on_axis(1, pass(2, &[2], 1, false)), pass(32, &[8, 4], 8, true)];
        assert_right_within(CPU, "r2c:f32:64x2:33", &in_lanes(&passes));
    });
}

/// The work-items outnumber the pairs, along a row and across the columns.
#[test]
fn idle_work_items_stay_within_the_mirrors_tables() {
    assert_no_stray_access("idle_work_items_stay_within_the_mirrors_tables", || {
        let alone = recipe(u64::MAX, &[launch(&[pass(15, &[5, 3], 1, true)])]);
        let cut = recipe(u64::MAX, &[pass(6, &[6], 2, true), pass(6, &[6], 2, true)].map(|it| launch(&[it])));
        ["r2c:f32:30", "c2r:f32:30"].into_iter().for_each(|case| assert_right(case, &alone));
        ["r2c:f32:72:inplace", "c2r:f32:72"].into_iter().for_each(|case| assert_right(case, &cut));
    });
}
