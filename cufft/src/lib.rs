//! cuFFT's C interface. The exports are in `basic`, `xt`, `extensions` and `undocumented`.
//!
//! # Safety
//! Every export trusts its C caller in the same way: a pointer that is not null points to as many
//! values as the header says, and a stream, a queue or a buffer that is not null is live.
#![allow(non_camel_case_types, non_snake_case, clippy::missing_safety_doc)]

mod basic;
mod extensions;
mod undocumented;
mod xt;

mod areas;
mod baked;
mod binding;
mod kind;
mod plan;
mod shape;
mod status;
mod types;
