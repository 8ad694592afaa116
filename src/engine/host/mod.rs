//! Transforms of host memory. Uploads, kernels and downloads overlap, and the device never holds more than some chunks.
//!
//! [`chunks`] cuts the batch, and each side of a chunk goes to the device without its gaps ([`packing`]).
//! The [`pipeline`] of a [`run`] queues all commands, while the [`copier`] fills and empties the staging of [`lanes`].

mod call;
mod callbacks;
mod chunks;
mod copier;
mod engine;
mod execute;
mod lanes;
mod pace;
mod packing;
mod pinned;
mod pipeline;
mod run;
mod slot;
#[cfg(test)]
mod tests;
mod transform;

pub use call::{CallbackData, HostCall};
pub use engine::HostEngine;
pub use pinned::Pinned;
pub use transform::{HostOptions, HostTransform};
