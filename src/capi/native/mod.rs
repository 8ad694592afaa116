//! morphofft.h: what the vendors' interfaces lack, on clFFT's plans.

mod host;
mod library;
mod operations;
mod shapes;
mod transforms;

mod arguments;
mod types;

pub use host::*;
pub use library::*;
pub use operations::*;
pub use shapes::*;
pub use transforms::*;
pub use types::*;
