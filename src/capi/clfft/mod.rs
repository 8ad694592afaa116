//! clFFT.h. The exports are in `library`, `lifecycle`, `properties` and `transforms`.

mod library;
mod lifecycle;
mod properties;
mod transforms;

mod axes;
pub(super) mod editing;
pub(super) mod filter;
pub(super) mod plan;
pub(super) mod runs;
pub(super) mod session;
pub(super) mod settings;
pub(super) mod status;
mod types;
mod version;

pub use library::*;
pub use lifecycle::*;
pub use properties::*;
pub use transforms::*;
pub use types::*;
pub use version::*;
