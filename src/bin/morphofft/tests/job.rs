//! A baked case with its input, for tests that bring their own buffers and queues.

use crate::session::{Buffer, Operands, PretendLimits, Session, planning_options};
use crate::verify::Trial;
use crate::verify::accuracy::{Expected, bound, within_bound};
use crate::verify::data::noise;
use morphofft::{End, Limits, Options, Plan, Transform};

pub struct Job<'a> {
    session: &'a Session,
    pub trial: Trial,
    pub transform: Transform,
    /// One plane of input, long enough for either side.
    pub signal: Vec<u8>,
}

impl<'a> Job<'a> {
    pub fn new(session: &'a Session, case: &str, limits: Option<PretendLimits>) -> Self {
        Self::baked(session, super::trial(case), &planning_options(limits, false))
    }

    /// Follows the first candidate that has what a test is about, whichever the cost model prefers.
    pub fn with_plan(session: &'a Session, case: &str, limits: Limits, suits: impl Fn(&Plan) -> bool) -> Self {
        let trial = super::trial(case);
        let plan = super::candidates(&trial.problem, limits).into_iter().find(suits).expect("no candidate suits");
        let options = Options { limits: Some(limits), recipe: Some(plan.recipe().clone()), avoid_scratch: false };
        Self::baked(session, trial, &options)
    }

    fn baked(session: &'a Session, trial: Trial, options: &Options) -> Self {
        let transform = session.engine.bake(&trial.problem, options).unwrap();
        let mut job = Self { session, trial, transform, signal: Vec::new() };
        job.reseed(0);
        job
    }

    pub fn reseed(&mut self, seed: u64) {
        let problem = &self.trial.problem;
        self.signal =
            noise(problem.precision, problem.bytes(End::Input).max(problem.bytes(End::Output)) as usize, seed);
    }

    pub fn input(&self) -> Buffer {
        self.session.upload(&self.signal).unwrap()
    }

    pub fn run(&self, operands: &Operands) -> anyhow::Result<()> {
        self.session.enqueue(&self.transform, self.trial.direction, self.trial.scale, operands)
    }

    pub fn assert_right(&self, result: &[Buffer]) {
        let planes: Vec<_> = result.iter().map(|plane| self.session.download(plane).unwrap()).collect();
        let (problem, planes) = (&self.trial.problem, Vec::from_iter(planes.iter().map(Vec::as_slice)));
        let deviation = Expected::new(&self.trial, &[&self.signal]).compare(problem, &planes);
        if let Err(error) = within_bound(deviation, bound(problem, self.transform.plan().convolves())) {
            panic!("{error} in {problem:?}");
        }
    }
}
