//! The types of morphofft.h as C passes them. Their C declarations are in `types.h`.

use std::ffi::c_int;

pub type morphofftSide = c_int;
pub type morphofftFormat = c_int;
pub type morphofftKind = c_int;
pub type morphofftStep = c_int;
pub type morphofftExtent = c_int;
pub type morphofftFilterForm = c_int;
pub type morphofftCallback = c_int;
pub type morphofftAccess = c_int;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct morphofftAxis {
    pub length: usize,
    pub inStride: usize,
    pub outStride: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct morphofftWindow {
    pub start: usize,
    pub length: usize,
}
