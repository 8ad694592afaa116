//! morphofft.h: what the vendors' interfaces lack, on clFFT's plans.

// The header follows this order.
mod library;

mod shapes;

mod operations;
mod transforms;

mod host;

mod arguments;
mod types;

pub use host::*;
pub use library::*;
pub use operations::*;
pub use shapes::*;
pub use transforms::*;
pub use types::*;
