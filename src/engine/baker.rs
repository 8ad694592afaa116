//! Turns problems into compiled plans, and keeps the recent ones.

use super::compiled::Compiled;
use super::recipes;
use crate::device::{Backend, reads_files};
use crate::plan::{Plan, Recipe, Route};
use crate::{Error, Limits, Problem, Result, Tuning};
use lru::LruCache;
use parking_lot::Mutex;
use std::num::NonZeroUsize;
use std::sync::Arc;

const PLANS_KEPT: NonZeroUsize = NonZeroUsize::new(64).unwrap();
/// The device memory that kept plans may hold, the newest aside.
const TABLE_BYTES_KEPT: u64 = 64 << 20;

/// Choices that change how a problem is solved, never its result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Plan for these limits, not the device's own.
    #[doc(hidden)]
    pub limits: Option<Limits>,
    /// Prefer a slower plan that needs no scratch.
    pub avoid_scratch: bool,
    /// Follow this recipe, not the planner's choice. The bake fails if it does not fit.
    #[doc(hidden)]
    pub recipe: Option<Recipe>,
}

/// All that decides a plan.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Request {
    pub problem: Problem,
    pub limits: Limits,
    pub route: Route,
    pub recipe: Option<Recipe>,
}

pub struct Baker<D: Backend> {
    recent: Mutex<LruCache<Request, Arc<Compiled<D>>>>,
    pub device: D,
}

impl<D: Backend> Baker<D> {
    pub fn new(device: D) -> Self {
        Self { recent: Mutex::new(LruCache::new(PLANS_KEPT)), device }
    }

    /// Attempts the request that the options and the tuning file make, and says which one that was.
    pub fn follow<T>(
        &self,
        tuning: &Tuning,
        problem: &Problem,
        options: &Options,
        attempt: impl Fn(&Request) -> Result<T>,
    ) -> Result<(T, Request)> {
        let request = Request {
            problem: problem.clone(),
            limits: options.limits.unwrap_or_else(|| self.device.limits()),
            route: if options.avoid_scratch { Route::AvoidScratch } else { Route::Direct },
            recipe: options.recipe.clone(),
        };
        // A stored recipe is only advice: another version or driver may no longer be able to follow it.
        if let Some(recipe) = tuning.recipe(problem).filter(|_| *options == Options::default()) {
            let tuned = Request { recipe: Some(recipe.clone()), ..request.clone() };
            if let Ok(outcome) = attempt(&tuned) {
                return Ok((outcome, tuned));
            }
        }
        Ok((attempt(&request)?, request))
    }

    pub fn bake(&self, request: &Request) -> Result<Arc<Compiled<D>>> {
        if let Some(compiled) = self.recent.lock().get(request) {
            return Ok(compiled.clone());
        }
        let has_both_callbacks = request.problem.input.callback.is_some() && request.problem.output.callback.is_some();
        let compiled = Arc::new(match self.compile(request) {
            // Two callbacks that define the same names compile only in separate programs.
            Err(error @ Error::Compile(_)) if has_both_callbacks && request.route != Route::Isolated => {
                let apart = Request { route: Route::Isolated, recipe: None, ..request.clone() };
                self.compile(&apart).map_err(|second| if matches!(second, Error::Compile(_)) { second } else { error })
            }
            outcome => outcome,
        }?);
        if request.problem.callbacks().any(|callback| reads_files(&callback.source)) {
            return Ok(compiled);
        }
        let (mut recent, mut evicted) = (self.recent.lock(), Vec::new());
        while recent.iter().map(|(_, kept)| kept.table_bytes).sum::<u64>() > TABLE_BYTES_KEPT {
            evicted.extend(recent.pop_lru());
        }
        evicted.extend(recent.push(request.clone(), compiled.clone()));
        // Freeing waits for the device on CUDA, which must not hold up other threads.
        drop(recent);
        drop(evicted);
        Ok(compiled)
    }

    /// Plans again, for smaller work-groups, while a built kernel cannot run in those of its launch.
    fn compile(&self, request: &Request) -> Result<Compiled<D>> {
        let mut limits = request.limits;
        loop {
            let compiled = Compiled::new(&self.device, self.plan(request, &limits)?)?;
            match compiled.exceeded_group_size {
                None => return Ok(compiled),
                Some(allowed) if (1..limits.group_size).contains(&allowed) => limits.group_size = allowed,
                Some(allowed) => return Err(Error::NoPlan(format!("a kernel allows only {allowed} work-items"))),
            }
        }
    }

    pub fn plan(&self, Request { problem, route, recipe, .. }: &Request, limits: &Limits) -> Result<Plan> {
        match recipe {
            Some(recipe) => Plan::from_recipe(problem, limits, *route, recipe),
            None => recipes::choose(self.device.disk(), problem, limits, *route),
        }
    }
}
