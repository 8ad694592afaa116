//! cufft.h.

mod execution;
mod library;
mod planning;
mod properties;
mod settings;
mod sizes;
