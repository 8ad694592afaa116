//! clFFT.h. The exports are in `library`, `lifecycle`, `properties` and `transforms`.

mod library;
mod lifecycle;
mod properties;
mod transforms;

mod axes;
mod plan;
mod pointers;
mod session;
mod settings;
mod status;
mod types;
mod version;

pub use library::*;
pub use lifecycle::*;
pub use properties::*;
pub use transforms::*;
pub use types::*;
pub use version::*;
