//! Decides whether a transform did what its problem asks, and nothing else.

pub mod accuracy;
pub mod callbacks;
pub mod data;
pub mod harness;
pub mod reference;

use morphofft::{Direction, Problem};

/// A problem, and what is chosen when it runs. Its callbacks, if any, come from [`callbacks::counting`].
#[derive(Clone, Debug)]
pub struct Trial {
    pub problem: Problem,
    pub direction: Direction,
    pub scale: f64,
    /// Decides the input.
    pub seed: u64,
    /// Whether the caller supplies the scratch buffer.
    pub own_scratch: bool,
}
