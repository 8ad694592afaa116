//! clAmdFft.version.h: the version that clAmdFftGetVersion reports.

pub const clAmdFftVersionMajor: u32 = 2;
pub const clAmdFftVersionMinor: u32 = 12;
pub const clAmdFftVersionPatch: u32 = 2;
