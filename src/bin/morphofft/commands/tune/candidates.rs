//! What a run tries.

use crate::workload::Workload;
use anyhow::Result;
use morphofft::{Limits, Plan, Recipe, Route};
use serde::{Deserialize, Serialize};

/// A recipe for a case. Each line of its JSON file starts with these fields.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub case: String,
    pub recipe: Recipe,
}

impl Candidate {
    pub fn workload(&self) -> Result<Workload> {
        Workload::plain(&self.case.parse()?)
    }

    pub fn plan(&self, limits: &Limits) -> Result<Plan> {
        Ok(Plan::from_recipe(&self.workload()?.trial.problem, limits, Route::Direct, &self.recipe)?)
    }
}

/// The planner's `first` best guesses for a workload, and `sampled` of the others at random.
pub fn propose(workload: &Workload, limits: &Limits, first: usize, sampled: usize, seed: u64) -> Result<Vec<Recipe>> {
    let mut recipes = Plan::candidates(&workload.trial.problem, limits, Route::Direct)?;
    let rest = recipes.split_off(first.min(recipes.len()));
    let sampled = sampled.min(rest.len());
    recipes.extend(fastrand::Rng::with_seed(seed).choose_multiple(rest, sampled));
    Ok(recipes)
}

/// The planner's own choice, which the others are compared with, and then each other recipe once.
pub fn with_default(workload: &Workload, limits: &Limits, others: Vec<Recipe>) -> Result<Vec<Candidate>> {
    let default = Plan::new(&workload.trial.problem, limits, false)?.recipe().clone();
    let mut seen = std::collections::HashSet::new();
    let distinct = [default].into_iter().chain(others).filter(|recipe| seen.insert(recipe.clone()));
    Ok(distinct.map(|recipe| Candidate { case: workload.case.to_string(), recipe }).collect())
}
