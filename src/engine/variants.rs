//! A problem's compiled plans: the usual one, and others for buffers that it cannot serve.

use super::baker::{Baker, Options, Request};
use super::compiled::Compiled;
use crate::device::Backend;
use crate::plan::Route;
use crate::{Error, Problem, Result, Tuning};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy)]
pub enum Variant {
    InPlace,
    Isolated,
    WriteOnly,
}

pub struct Variants<D: Backend> {
    pub usual: Arc<Compiled<D>>,
    /// Each is baked by the first call that needs it.
    others: [OnceLock<Arc<Compiled<D>>>; 3],
    request: Request,
    pub baker: Arc<Baker<D>>,
}

impl<D: Backend> Variants<D> {
    pub fn new(baker: &Arc<Baker<D>>, tuning: &Tuning, problem: &Problem, options: &Options) -> Result<Self> {
        let (usual, request) = baker.follow(tuning, problem, options, |request| baker.bake(request))?;
        Ok(Self { usual, others: Default::default(), request, baker: baker.clone() })
    }

    pub fn get(&self, variant: Variant) -> Result<&Compiled<D>> {
        let slot = &self.others[variant as usize];
        if let Some(compiled) = slot.get() {
            return Ok(compiled);
        }
        let mut request = Request { recipe: None, ..self.request.clone() };
        match variant {
            Variant::InPlace => request.problem.in_place = true,
            Variant::Isolated => request.route = Route::Isolated,
            Variant::WriteOnly => request.route = Route::WriteOnly,
        }
        let compiled = match self.baker.bake(&request) {
            Err(Error::InvalidProblem(_) | Error::NoPlan(_)) if matches!(variant, Variant::InPlace) => {
                self.baker.bake(&Request { route: Route::Isolated, recipe: None, ..self.request.clone() })
            }
            outcome => outcome,
        }?;
        Ok(slot.get_or_init(|| compiled))
    }
}
