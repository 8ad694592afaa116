//! Decides whether a transform did what its problem asks, and nothing else.

pub mod accuracy;
pub mod callbacks;
pub mod data;
pub mod harness;
pub mod operations;
pub mod pointwise;
pub mod reference;

use morphofft::{Direction, Problem};

/// A problem, and what is chosen when it runs. Its callbacks, if any, come from [`callbacks`]
/// and [`pointwise::callback`].
#[derive(Clone, Debug)]
pub struct Trial {
    pub problem: Problem,
    pub direction: Direction,
    pub scale: f64,
    /// The lengths of a filter that is given as taps, and not as a spectrum.
    pub taps: Option<Vec<u64>>,
    /// Decides the input and the filter.
    pub seed: u64,
    /// Whether the caller supplies the scratch buffer.
    pub own_scratch: bool,
}
