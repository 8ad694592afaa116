//! Tests of the engine on a device, through the same harness as `morphofft check`.

mod buffers;
mod caches;
mod candidates;
mod cases;
mod definitions;
mod formats;
mod harness;
mod job;
mod known_failures;
mod operations;
mod properties;
mod recipes;
mod strictness;
mod workspaces;

use crate::case::Case;
use crate::session::{DeviceChoice, PretendLimits, Session, planning_options};
use crate::verify::Trial;
use job::Job;
use morphofft::{Limits, Plan, Problem, Route};

fn session() -> Session {
    Session::open(&DeviceChoice::default(), None).expect("the tests need an OpenCL device")
}

fn trial(case: &str) -> Trial {
    case.parse::<Case>().unwrap().trial()
}

fn candidates(problem: &Problem, limits: Limits) -> Vec<Plan> {
    let recipes = Plan::candidates(problem, &limits, Route::Direct).unwrap();
    recipes.iter().map(|recipe| Plan::from_recipe(problem, &limits, Route::Direct, recipe).unwrap()).collect()
}

fn assert_right(trials: impl IntoIterator<Item = Trial>, limits: Option<PretendLimits>) {
    let session = session();
    for trial in trials {
        if let Err(error) = crate::verify::harness::check(&session, &trial, &planning_options(limits, false)) {
            panic!("{error:#}\nwith limits {limits:?} in {trial:?}");
        }
    }
}
