//! `morphofft check`

mod huge;

use crate::case::{Case, Flag, Kind};
use crate::console::say;
use crate::draw::{self, Family};
use crate::json::{JsonChoice, JsonLines};
use crate::session::{DeviceChoice, PretendLimits, Session, planning_options};
use crate::verify::harness;
use crate::workers::{self, Verdict};
use anyhow::{Context, Result, ensure};
use morphofft::{Options, Plan, Precision, Route};
use serde_json::json;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Arguments {
    /// The transforms to check [default: a short sweep]
    cases: Vec<Case>,
    /// Check every length to 512, 2000 random cases and the huge transform
    #[arg(long)]
    thorough: bool,
    /// Check this many random cases
    #[arg(long, value_name = "COUNT")]
    random: Option<usize>,
    /// Decides the random cases
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Draw only random cases of this family; may be repeated
    #[arg(long = "family", value_name = "NAME")]
    families: Vec<Family>,
    /// Also check this many of the planner's other candidates for each case, drawn at random
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    candidates: usize,
    /// Check every length from 1 to this one, complex and real
    #[arg(long, value_name = "LENGTH")]
    lengths_to: Option<u64>,
    /// Check one transform of more than 2^32 points, or of this length, by samples
    #[arg(long, value_name = "LENGTH", require_equals = true)]
    huge: Option<Option<u64>>,
    /// Plan for these limits, not the device's own
    #[arg(long)]
    limits: Option<PretendLimits>,
    /// Processes that compile and check at once [default: one for each core]
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
    /// Count a case as failed after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 300)]
    timeout: u64,
    /// Print the cases that pass too
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    json: JsonChoice,
    #[command(flatten)]
    choice: DeviceChoice,
    #[arg(long, hide = true)]
    worker: bool,
}

/// One case for each way of solving a transform.
const SWEEP: [&str; 32] = [
    "c2c:f32:1024:16",
    "c2c:f32:32768:16:inplace",
    "c2c:f64:1000:5:backward",
    "c2c:f32:1048576:2",
    "c2c:f32:127:9",
    "c2c:f32:10007:2",
    "c2c:f32:256x256:3",
    "c2c:f64:30x14x22:2:planar",
    "r2c:f32:4096:3:callbacks",
    "c2r:f32:243:5",
    "r2c:f64:96x50:2:inplace",
    "c2r:f32:131072:2",
    "c2c:f32:1024:16:half",
    "c2c:f32:65536:4:inplace:half",
    "c2c:f32:1009:3:padded:shuffled:bfloat16:seed=1",
    "r2c:f32:75x12:3:half",
    "r2c:f32:512x256:2:inplace:bfloat16",
    "c2r:f32:4096:3:half-in",
    "c2c:f64:4096:2:product",
    "c2c:f32:449:3:correlation:taps=449",
    "c2c:f32:65536:16:product:inplace",
    "c2c:f32:1234x1234:product:taps=5x5",
    "c2c:f32:24x10x12:2x3:pointwise",
    "r2r:f64:262144:square:inplace",
    "r2r:f32:640x480:2:correlation:taps=9x9:in=632x472:out=4+632x4+472",
    "r2r:f32:3000x2000:product:taps=3000x2000:half",
    "c2c:f32:1024x768:in=1024x512",
    "c2r:f32:4096:3:in=5+1000:out=100+3000",
    "c2c:f32:6x5x4x3:2x2",
    "r2r:f32:64x45:3:dct2xdst3",
    "r2r:f64:33x31:2:dct1xdst1:inplace",
    "r2r:f32:65536:2:dct4",
];

impl Arguments {
    fn all_cases(&self) -> Result<Vec<Case>> {
        let mut cases = self.cases.clone();
        let asked = !cases.is_empty() || self.random.is_some() || self.lengths_to.is_some() || self.huge.is_some();
        let (random, longest) = match (self.thorough, asked) {
            (true, _) => (2000, 512),
            (false, true) => (0, 0),
            (false, false) => (20, 0),
        };
        if self.thorough || !asked {
            cases.extend(SWEEP.iter().map(|text| text.parse()).collect::<Result<Vec<Case>>>()?);
        }
        for len in 1..=self.lengths_to.unwrap_or(longest) {
            // Kind and precision change at different rates, so each meets odd and even lengths.
            let real = [Kind::RealToComplex, Kind::ComplexToReal][len as usize / 2 % 2];
            let [first, second] =
                [0, 1].map(|turn| [Precision::Single, Precision::Double][(len as usize / 4 + turn) % 2]);
            cases.extend([Case::new(Kind::Complex, first, &[len], 5), Case::new(real, second, &[len], 5)]);
        }
        let mut rng = fastrand::Rng::with_seed(self.seed);
        let families = if self.families.is_empty() { &Family::MIX[..] } else { &self.families[..] };
        cases.extend((0..self.random.unwrap_or(random)).map(|_| draw::to_check(&mut rng, families)));
        Ok(cases)
    }
}

/// The largest error of a case's plans, as a fraction of the bound.
fn check(session: &Session, case: &Case, arguments: &Arguments) -> Result<f64> {
    let (trial, options) = (case.trial(), planning_options(arguments.limits, case.has(Flag::AvoidScratch)));
    let mut worst = harness::check(session, &trial, &options)?;
    if arguments.candidates > 0 {
        let limits = options.limits.unwrap_or_else(|| session.engine.limits());
        let mut recipes = Plan::candidates(&trial.problem, &limits, Route::Direct)?;
        fastrand::Rng::with_seed(case.seed).shuffle(&mut recipes);
        for recipe in recipes.into_iter().take(arguments.candidates) {
            let options = Options { recipe: Some(recipe.clone()), avoid_scratch: false, ..options.clone() };
            worst = worst.max(harness::check(session, &trial, &options).with_context(|| format!("as {recipe}"))?);
        }
    }
    Ok(worst)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.worker {
        // No cache: it is the driver's compiler that is being qualified.
        let session = Session::open(&arguments.choice, None)?;
        return workers::serve(|case| check(&session, &case, arguments));
    }
    let listed = arguments.choice.find()?;
    say!("Device: {listed}");
    let mut cases = arguments.all_cases()?;
    if listed.device.double_fp_config()? == 0 && arguments.cases.is_empty() {
        say!("The device has no double precision, so every case runs in single.");
        cases.iter_mut().for_each(|case| case.precision = Precision::Single);
    }
    let json = arguments.json.create()?;
    let failures = if cases.is_empty() { 0 } else { sweep(arguments, &cases, &json)? };
    if arguments.thorough || arguments.huge.is_some() {
        let session = Session::open(&arguments.choice, None)?;
        let len = arguments.huge.flatten().unwrap_or(huge::LENGTH);
        let verdict = huge::check(&session, len, &planning_options(arguments.limits, false));
        if let Some(verdict) = verdict.as_ref().copied().map_err(|why| format!("{why:#}")).transpose() {
            record(&json, format!("--huge={len}"), &verdict)?;
        }
        verdict?;
    }
    ensure!(failures == 0, "{failures} of {} cases failed", cases.len());
    Ok(())
}

fn record(json: &JsonLines, case: String, verdict: &Verdict<f64>) -> Result<()> {
    json.write(&json!({ "case": case, "right": verdict.is_ok(), "error": verdict.as_ref().ok(), "fault": verdict.as_ref().err() }))
}

/// Prints each failure as it is found, and returns their number.
fn sweep(arguments: &Arguments, cases: &[Case], json: &JsonLines) -> Result<usize> {
    let started = Instant::now();
    let mut options = arguments.choice.as_options(arguments.limits);
    options.extend((arguments.candidates > 0).then(|| format!("--candidates={}", arguments.candidates)));
    let command = [&["check".into(), "--worker".into()], &options[..]].concat();
    let (mut passed, mut failed, mut worst) = (0, 0, None);
    workers::distribute(
        "Checking",
        cases,
        arguments.jobs,
        &command,
        Duration::from_secs(arguments.timeout),
        |case, verdict: Verdict<f64>| {
            record(json, case.to_string(), &verdict)?;
            match verdict {
                Ok(fraction) => {
                    passed += 1;
                    if worst.is_none_or(|(_, largest)| fraction > largest) {
                        worst = Some((case, fraction));
                    }
                    if arguments.verbose {
                        say!("ok {case}: {fraction:.2} of the error bound");
                    }
                }
                Err(why) => {
                    failed += 1;
                    say!("FAILED {case}: {why}\n  {:?}", case.trial());
                    say!("  repeat with: morphofft check {case} {}", options.join(" "));
                }
            }
            Ok(())
        },
    )?;
    say!("{passed} passed and {failed} failed in {:.1?}.", started.elapsed());
    if let Some((case, fraction)) = worst {
        say!("The largest error that passed is {fraction:.2} of its bound, in {case}.");
    }
    Ok(failed)
}
