//! cufft.h.

mod execution;
mod library;
mod planning;
mod settings;
mod sizes;
