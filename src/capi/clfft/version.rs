//! clFFT.version.h: the release of clFFT whose behaviour is kept.

pub const clfftVersionMajor: u32 = 2;
pub const clfftVersionMinor: u32 = 12;
pub const clfftVersionPatch: u32 = 2;
