//! cufftXt.h.

mod transforms;
mod unsupported;
