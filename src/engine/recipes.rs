//! Keeps the planner's choices on disk, since the search takes longer than the rest of a warm bake.

use crate::device::{DiskCache, cache_key};
use crate::{Limits, Plan, Problem, Result, Route};
use blake3::Hash;

/// What [`Plan::choose`] gives, without the search if the cache remembers its outcome.
pub fn choose(disk: &DiskCache, problem: &Problem, limits: &Limits, route: Route) -> Result<Plan> {
    let key = key(problem, limits, route);
    let stored = disk.load_value(&key);
    if let Some(plan) = stored.and_then(|recipe| Plan::from_recipe(problem, limits, route, &recipe).ok()) {
        return Ok(plan);
    }
    let plan = Plan::choose(problem, limits, route)?;
    disk.store_value(&key, plan.recipe());
    Ok(plan)
}

fn key(problem: &Problem, limits: &Limits, route: Route) -> Hash {
    cache_key(&[env!("SOURCES_HASH"), &format!("{problem:?} {limits:?} {route:?}")])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Layout::Interleaved, Precision};

    const LIMITS: Limits = Limits::SMALL_GPU;

    fn problem(len: u64) -> Problem {
        Problem::dense(Precision::Single, Interleaved, Interleaved, &[len], 64)
    }

    #[test]
    fn a_stored_recipe_is_followed_for_its_own_request_only() {
        let folder = tempfile::tempdir().unwrap();
        let (disk, problem) = (DiskCache(Some(folder.path().join("cache"))), problem(512));
        let unlikely = Plan::candidates(&problem, &LIMITS, Route::Direct).unwrap().pop().unwrap();
        disk.store(&key(&problem, &LIMITS, Route::Direct), &serde_json::to_vec(&unlikely).unwrap());
        let follows = |problem, limits, route| *choose(&disk, problem, limits, route).unwrap().recipe() == unlikely;
        assert!(follows(&problem, &LIMITS, Route::Direct));
        assert!(!follows(&problem, &LIMITS, Route::WriteOnly));
        assert!(!follows(&problem, &Limits { compute_units: 9, ..LIMITS }, Route::Direct));
        assert!(!follows(&Problem { in_place: true, ..problem.clone() }, &LIMITS, Route::Direct));
    }

    #[test]
    fn a_damaged_recipe_with_a_good_checksum_still_gives_a_plan() {
        let folder = tempfile::tempdir().unwrap();
        let (disk, problem) = (DiskCache(Some(folder.path().join("cache"))), problem(16));
        let good = serde_json::to_vec(Plan::choose(&problem, &LIMITS, Route::Direct).unwrap().recipe()).unwrap();
        for damaged in crate::fuzz::damaged_copies(&good, 200) {
            disk.store(&key(&problem, &LIMITS, Route::Direct), &damaged);
            let plan = choose(&disk, &problem, &LIMITS, Route::Direct).unwrap();
            let stages = plan.launches().iter().flat_map(|launch| &launch.passes).flat_map(|pass| &pass.stages);
            assert_eq!(stages.map(|stage| stage.radix).product::<u64>(), 16);
        }
    }

    #[test]
    fn an_unusable_entry_is_planned_again_and_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let disk = DiskCache(Some(folder.path().join("cache")));
        let json = |plan: Result<Plan>| serde_json::to_vec(plan.unwrap().recipe()).unwrap();
        let [right, misfit] = [512, 100].map(|len| json(Plan::choose(&problem(len), &LIMITS, Route::Direct)));
        let key = key(&problem(512), &LIMITS, Route::Direct);
        for unusable in [&misfit[..], b"[not a recipe"] {
            disk.store(&key, unusable);
            assert_eq!(json(choose(&disk, &problem(512), &LIMITS, Route::Direct)), right);
            assert_eq!(disk.load(&key).unwrap(), right);
        }
    }
}
