//! What holds for every plan, whichever the cost model prefers. `PROPTEST_CASES` asks for more problems,
//! and `PROPTEST_RNG_SEED` draws others.

use super::budget::tight_cells;
use super::{Plan, Recipe, Route};
use crate::pass::{Buffer, Method, Reuse};
use crate::{
    Axis, Callback, End, Error, Layout, Limits, Operation, Pointwise, Precision, Problem, Trigonometric, Window,
};
use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestError, TestRunner, contextualize_config};
use serde_json::Value;

/// Memory is ample, so that only the shape of a problem can stand in the way.
const SMALL: Limits = Limits { buffer_bytes: 1 << 40, ..Limits::SMALL_GPU };
const DEVICES: [Limits; 6] = [
    Limits { buffer_bytes: SMALL.buffer_bytes, cluster_size: 8, ..Limits::LARGE_GPU },
    Limits { group_size: 8192, local_bytes: 256 << 10, ..SMALL },
    Limits { buffer_bytes: SMALL.buffer_bytes, ..Limits::LARGE_GPU },
    SMALL,
    Limits { group_size: 1, ..SMALL },
    Limits { group_size: 4096, local_bytes: 512 << 10, vector_bytes: 32, ..SMALL },
];

/// A GPU's work-items, KiB of local memory, compute units, KiB of cache and MiB of the largest buffer.
const fn gpu(group_size: u32, local: u64, compute_units: u32, cache: u64, buffer: u64, double: bool) -> Limits {
    let (local_bytes, cache_bytes, buffer_bytes) = (local << 10, cache << 10, buffer << 20);
    Limits { group_size, local_bytes, compute_units, cache_bytes, buffer_bytes, double, ..Limits::SMALL_GPU }
}

/// Typical of what these GPUs report. Caches and buffers vary with the model and the driver.
const OTHER_GPUS: [Limits; 8] = [
    gpu(256, 32, 32, 16, 2048, true),       // AMD GCN on Windows
    gpu(256, 64, 60, 16, 13926, true),      // AMD with ROCm
    gpu(512, 64, 40, 0, 192, false),        // Intel Iris on macOS
    gpu(256, 64, 24, 512, 4095, true),      // Intel UHD 630
    gpu(1024, 64, 512, 16384, 4095, false), // Intel Arc
    gpu(256, 32, 8, 0, 1024, false),        // Apple M1
    gpu(384, 32, 2, 128, 512, false),       // Mali-G52
    gpu(256, 32, 4, 256, 256, true),        // Mali-T860
];

fn lengths() -> impl Strategy<Value = Vec<u64>> {
    let length = |bits: u32| {
        let smooth = prop::collection::vec(select(&[2u64, 2, 3, 5, 7, 13]), 0..=bits as usize / 3);
        prop_oneof![
            (0..=bits).prop_flat_map(|bits| 1..=1u64 << bits),
            (0..=bits).prop_map(|bits| 1 << bits),
            smooth.prop_map(|factors| factors.into_iter().product()),
        ]
    };
    (1..=3usize).prop_flat_map(move |rank| prop::collection::vec(length(24 / rank as u32), rank))
}

/// The order in which a side's axes lie in memory, each with the gap that comes before it.
fn arrangements() -> impl Strategy<Value = Vec<(usize, u64)>> + Clone {
    let in_order = |gaps: [u64; 4]| gaps.into_iter().enumerate().collect::<Vec<_>>();
    prop_oneof![2 => Just(in_order([0; 4])), 1 => [0..2u64, 0..3, 0..3, 0..3].prop_map(in_order).prop_shuffle()]
}

fn arrange(problem: &mut Problem, end: End, arrangement: &[(usize, u64)]) {
    let lens: Vec<_> = problem.extents(end).map(|(len, _)| len).collect();
    let mut axes: Vec<&mut Axis> = problem.axes.iter_mut().chain(&mut problem.loops).collect();
    let mut span = 1;
    for &(at, gap) in arrangement.iter().filter(|(at, _)| *at < lens.len()) {
        *if end == End::Input { &mut axes[at].input_stride } else { &mut axes[at].output_stride } = span + gap;
        span = (span + gap) * lens[at];
    }
}

fn problems() -> impl Strategy<Value = Problem> {
    let layout = select(&[Layout::Interleaved, Layout::Interleaved, Layout::Planar, Layout::Real]);
    let callback =
        select(&[0, 1024]).prop_map(|local_bytes| Callback { name: "f".into(), source: "".into(), local_bytes });
    let side = (layout, arrangements(), prop::option::weighted(0.2, callback));
    let batch = prop_oneof![1..=4u64, 1..=100u64];
    let parts = (select(&[Precision::Single, Precision::Double]), lengths(), batch, side.clone(), side, any::<bool>());
    let assemble = parts.prop_map(|(precision, lengths, batch, input, output, in_place)| {
        let mut problem = Problem { in_place, ..Problem::dense(precision, input.0, output.0, &lengths, batch) };
        arrange(&mut problem, End::Input, &input.1);
        arrange(&mut problem, End::Output, &output.1);
        (problem.input.callback, problem.output.callback) = (input.2, output.2);
        problem
    });
    assemble.prop_filter("the problem is valid", |problem| problem.validate().is_ok())
}

/// Problems of every operation, with windows on some sides.
fn operations() -> impl Strategy<Value = Problem> {
    let reshape = |(mut problem, seed): (Problem, u64)| {
        let mut rng = Rng::with_seed(seed);
        let kinds =
            [Trigonometric::Dct1, Trigonometric::Dst1, Trigonometric::Dct2, Trigonometric::Dst3, Trigonometric::Dct4];
        if problem.real_end().is_some() && rng.bool() {
            (problem.input.layout, problem.output.layout) = (Layout::Real, Layout::Real);
            [End::Input, End::Output]
                .into_iter()
                .for_each(|end| arrange(&mut problem, end, &[(0, 0), (1, 0), (2, 1), (3, 0)]));
            problem.operation =
                Operation::Trigonometric(problem.axes.iter().map(|_| kinds[rng.usize(..kinds.len())]).collect());
        }
        if problem.real_end().is_none() && rng.bool() {
            problem.operation = Operation::Convolution(Pointwise::Product);
        }
        let mut windows = |end| {
            let rank = if rng.bool() { problem.axes.len() } else { 0 };
            let window = |whole: u64| {
                let len = rng.u64(1..=whole);
                Window { start: rng.u64(..=whole - len), len }
            };
            (0..rank).map(|axis| problem.whole_len(end, axis)).map(window).collect()
        };
        (problem.input.windows, problem.output.windows) = (windows(End::Input), windows(End::Output));
        problem
    };
    (problems(), any::<u64>())
        .prop_map(reshape)
        .prop_filter("the problem is valid", |problem| problem.validate().is_ok())
}

fn requests() -> impl Strategy<Value = (Problem, Limits, Route)> {
    let routes = &[Route::Direct, Route::Direct, Route::AvoidScratch, Route::WriteOnly, Route::Isolated];
    (prop_oneof![problems(), operations()], select(&DEVICES), select(routes))
}

fn assert_always<S: Strategy>(cases: u32, inputs: S, property: impl Fn(S::Value) -> Result<(), TestCaseError>) {
    let config = ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
    match TestRunner::new(contextualize_config(config)).run(&inputs, property) {
        Ok(()) => {}
        Err(TestError::Fail(why, input)) => panic!("{why}\nfor {input:?}"),
        Err(TestError::Abort(why)) => panic!("{why}"),
    }
}

fn fits(plan: &Plan, limits: &Limits, route: Route) -> Result<(), TestCaseError> {
    let problem = plan.problem();
    let callbacks = [&problem.input, &problem.output].into_iter().filter_map(|side| side.callback.as_ref());
    let callback_bytes: u64 = callbacks.map(|callback| callback.local_bytes).sum();
    for launch in plan.launches() {
        prop_assert!((1..=limits.group_size).contains(&launch.threads), "{plan}");
        prop_assert!((1..1 << 31).contains(&launch.groups), "{plan}");
        prop_assert!(limits.groups_can_wait || launch.passes.len() == 1, "{plan}");
    }
    for pass in plan.passes() {
        let tile_bytes = (tight_cells(pass) + pass.padding) * problem.precision.complex_bytes();
        prop_assert!(tile_bytes + callback_bytes <= limits.local_bytes, "{plan}");
        prop_assert_ne!(pass.store.buffer, Buffer::Side(End::Input));
    }
    let may_read_output = matches!(route, Route::Direct | Route::AvoidScratch) && problem.output.callback.is_none();
    prop_assert!(may_read_output || !plan.reads_output(), "{plan}");
    prop_assert!(plan.scratch_bytes() <= limits.buffer_bytes);
    Ok(())
}

#[test]
fn every_valid_problem_gets_a_plan_that_fits() {
    assert_always(600, requests(), |(problem, limits, route)| {
        fits(&Plan::choose(&problem, &limits, route)?, &limits, route)
    });
}

#[test]
fn other_vendors_gpus_get_a_plan_that_fits_unless_they_lack_the_precision_or_the_memory() {
    assert_always(400, (requests(), select(&OTHER_GPUS)), |((problem, _, route), limits)| {
        let outcome = Plan::choose(&problem, &limits, route);
        let lacks_precision = problem.precision == Precision::Double && !limits.double;
        prop_assert_eq!(matches!(outcome, Err(Error::NoDouble)), lacks_precision);
        match outcome {
            Err(Error::NoDouble) => {}
            Err(Error::TooLarge(why)) => {
                let plan = Plan::choose(&problem, &Limits { buffer_bytes: SMALL.buffer_bytes, ..limits }, route)?;
                let needs = [problem.bytes(End::Input), problem.bytes(End::Output), plan.scratch_bytes()];
                prop_assert!(needs.iter().any(|&bytes| bytes > limits.buffer_bytes), "{why}\n{plan}");
            }
            outcome => fits(&outcome?, &limits, route)?,
        }
        Ok(())
    });
}

#[test]
fn every_candidate_can_be_followed_and_fits() {
    assert_always(40, requests(), |(problem, limits, route)| {
        let candidates = Plan::candidates(&problem, &limits, route)?;
        prop_assert!(!candidates.is_empty());
        candidates.iter().try_for_each(|it| fits(&Plan::from_recipe(&problem, &limits, route, it)?, &limits, route))
    });
}

#[test]
fn callbacks_cannot_have_more_local_memory_than_there_is() {
    assert_always(100, requests(), |(mut problem, limits, route)| {
        let greedy = Callback { name: "f".into(), source: "".into(), local_bytes: limits.local_bytes + 1 };
        problem.input.callback = Some(greedy);
        let refusal = Plan::choose(&problem, &limits, route).err();
        prop_assert!(matches!(refusal, Some(Error::NoPlan(_) | Error::TooLarge(_))), "{refusal:?}");
        Ok(())
    });
}

/// The bytes of the larger side without its gaps.
fn data_bytes(problem: &Problem) -> u64 {
    let packed = |end| {
        let layout = problem.side(end).layout;
        let elements: u64 = problem.extents(end).map(|(len, _)| len).product();
        elements * problem.side(end).element_bytes(problem.precision) * layout.buffers() as u64
    };
    packed(End::Input).max(packed(End::Output))
}

/// The bytes of the data as complex values, with an axis padded for a convolution that takes several passes.
fn padded_bytes(plan: &Plan) -> Option<u64> {
    let problem = plan.problem();
    let points: u64 = problem.axes.iter().chain(&problem.loops).map(|axis| axis.len).product();
    let padded = plan.passes().flat_map(|pass| &pass.parts).filter_map(|part| match &part.method {
        Method::Bluestein { filter, rows } if rows.len > 1 => Some(points / filter.len * rows.len * part.len),
        _ => None,
    });
    Some(padded.max()? * problem.precision.complex_bytes())
}

/// Whether a real length cannot be taken in pairs.
fn is_folded(problem: &Problem) -> bool {
    problem.real_end().is_some() && (problem.axes[0].len % 2 == 1 || problem.axes[0].len == 2)
}

/// The exceptions are those that `docs/moving-from-clfft.md` lists.
#[test]
fn scratch_is_one_copy_of_the_data_with_two_exceptions() {
    assert_always(600, (problems(), select(&DEVICES)), |(problem, limits)| {
        let plan = Plan::choose(&problem, &limits, Route::Direct)?;
        let data = data_bytes(&problem);
        let odd_excess = if is_folded(&problem) { data / 3 } else { 0 };
        let output_is_closed = problem.output.layout == Layout::Real || problem.output.callback.is_some();
        let between_axes = if output_is_closed && plan.recipe().segments.len() > 1 { data } else { 0 };
        let allowed = padded_bytes(&plan).unwrap_or(0).max(data + odd_excess) + between_axes;
        prop_assert!(plan.scratch_bytes() <= allowed, "{allowed} bytes are allowed\n{plan}");
        Ok(())
    });
}

#[test]
fn an_output_that_can_hold_the_work_makes_scratch_needless() {
    let roomy = problems().prop_map(|mut problem| {
        (problem.in_place, problem.output.callback) = (false, None);
        problem
    });
    assert_always(600, (roomy, select(&DEVICES)), |(problem, limits)| {
        let plan = Plan::choose(&problem, &limits, Route::Direct)?;
        let has_room = padded_bytes(&plan).is_none() && !is_folded(&problem);
        prop_assert!(!has_room || plan.scratch_bytes() == 0, "{plan}");
        Ok(())
    });
}

#[test]
fn a_streamed_load_keeps_its_hint_unless_short_rows_have_gaps() {
    let hint = |input, output, len, gap| {
        let mut problem = Problem::dense(Precision::Single, input, output, &[len], (1 << 25) / len);
        problem.loops[0].input_stride += gap;
        let plan = Plan::new(&problem, &Limits::LARGE_GPU, false).unwrap();
        plan.launches()[0].passes[0].load.reuse
    };
    let complex = |len, gap| hint(Layout::Interleaved, Layout::Interleaved, len, gap);
    assert_eq!([complex(36, 3), complex(36, 0), complex(2048, 3)], [Reuse::Unknown, Reuse::Never, Reuse::Never]);
    assert_eq!(hint(Layout::Interleaved, Layout::Real, 43, 0), Reuse::Never);
}

/// The JSON pointers of a value and of all within it.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), field)).collect(),
        _ => Vec::new(),
    };
    let within = |(name, child)| pointers(child).into_iter().map(move |rest| format!("/{name}{rest}"));
    children.into_iter().flat_map(within).chain([String::new()]).collect()
}

/// Changes one part of a recipe, as a damaged or edited tuning file would. Gives nothing if that is no recipe.
fn mutated(recipe: &Recipe, rng: &mut Rng) -> Option<Recipe> {
    let mut json = serde_json::to_value(recipe).unwrap();
    let pointer = rng.choice(pointers(&json)).unwrap();
    match json.pointer_mut(&pointer).unwrap() {
        Value::Bool(flag) => *flag ^= true,
        Value::Number(number) => {
            let old = number.as_u64().unwrap();
            let near = [old.wrapping_add(1), old.wrapping_sub(1), old.wrapping_mul(2), old / 2];
            *number = rng.choice([near, [0, 1, u32::MAX.into(), u64::MAX]].concat()).unwrap().into();
        }
        Value::Array(items) => match rng.u8(..4) {
            0 => drop(items.pop()),
            1 => items.extend(items.first().cloned()),
            2 => items.reverse(),
            _ => items.clear(),
        },
        other => *other = Value::Null,
    }
    serde_json::from_value(json).ok()
}

#[test]
fn a_mutated_recipe_is_refused_or_still_fits() {
    assert_always(200, (requests(), any::<u64>().no_shrink()), |((problem, limits, route), seed)| {
        let (original, mut rng) = (Plan::choose(&problem, &limits, route)?.recipe().clone(), Rng::with_seed(seed));
        for round in 0..200 {
            let Some(recipe) = (0..=round % 3).try_fold(original.clone(), |it, _| mutated(&it, &mut rng)) else {
                continue;
            };
            match Plan::from_recipe(&problem, &limits, route, &recipe) {
                Ok(plan) => fits(&plan, &limits, route)?,
                Err(error) => prop_assert!(matches!(error, Error::NoPlan(_) | Error::TooLarge(_)), "{error}"),
            }
        }
        Ok(())
    });
}
