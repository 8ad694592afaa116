//! The workers that compile candidates, so that the one which times them finds them in a cache.

use super::candidates::Candidate;
use crate::session::{DeviceChoice, Listed, Operands, Session};
use crate::verify::pointwise::Operand;
use crate::workers;
use anyhow::Result;
use morphofft::{Engine, Options, default_cache_folder};
use std::slice::from_ref;

/// PoCL makes machine code only at a kernel's first launch, and keeps it in a cache of its own.
fn compiles_at_launch(listed: &Listed) -> bool {
    listed.platform == "Portable Computing Language"
}

/// A session with the cache that all workers share.
pub fn open_session(choice: &DeviceChoice) -> Result<Session> {
    let uses_our_cache = !compiles_at_launch(&choice.find()?);
    Session::open(choice, default_cache_folder().filter(|_| uses_our_cache))
}

pub fn serve(session: &Session, candidates: &[Candidate], options: &Options) -> Result<()> {
    #[allow(unsafe_code)]
    // SAFETY: the context is live and was made from this device.
    let reader = unsafe { Engine::new(session.context.get(), session.listed.device.id(), default_cache_folder()) }?;
    workers::serve(|index: usize| {
        let workload = candidates[index].workload()?;
        let options = Options { recipe: Some(candidates[index].recipe.clone()), ..options.clone() };
        let transform = session.engine.bake(&workload.trial.problem, &options)?;
        if !compiles_at_launch(&session.listed) {
            // NVIDIA's binaries are assembly. Loading one puts its machine code into the driver's cache.
            return Ok(reader.bake(&workload.trial.problem, &options).map(drop)?);
        }
        let (input, output) = (session.allocate(workload.buffer_bytes())?, session.allocate(workload.buffer_bytes())?);
        let operand = Operand::new(session, &workload.trial)?;
        let operands = Operands { input: from_ref(&input), output: from_ref(&output), ..operand.operands() };
        session.enqueue(&transform, workload.trial.direction, 1.0, &operands)?;
        session.finish()
    })
}
