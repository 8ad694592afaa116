//! The types of `types.h`. C may pass any integer for an enum.

use std::ffi::{c_int, c_uint, c_void};

pub type clFFT_Direction = c_int;
pub const clFFT_Forward: clFFT_Direction = -1;
pub const clFFT_Inverse: clFFT_Direction = 1;

pub type clFFT_Dimension = c_int;
pub const clFFT_1D: clFFT_Dimension = 0;
pub const clFFT_2D: clFFT_Dimension = 1;
pub const clFFT_3D: clFFT_Dimension = 3;

pub type clFFT_DataFormat = c_int;
pub const clFFT_SplitComplexFormat: clFFT_DataFormat = 0;
pub const clFFT_InterleavedComplexFormat: clFFT_DataFormat = 1;

#[repr(C)]
pub struct clFFT_Dim3 {
    pub x: c_uint,
    pub y: c_uint,
    pub z: c_uint,
}

/// Its address is a handle, and points to nothing.
pub type clFFT_Plan = *mut c_void;
