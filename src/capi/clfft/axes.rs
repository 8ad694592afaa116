//! The arrays of lengths and strides that cross the interface, one value for each axis.

use super::status::NOTIMPLEMENTED;
use super::types::clfftDim;
use crate::capi::failure::{Result, refuse};
use crate::capi::pointers::{array, required};
use opencl3::error_codes::{CL_INVALID_ARG_INDEX, CL_INVALID_ARG_VALUE};

pub fn count(dim: clfftDim) -> Result<usize> {
    match dim {
        1..=3 => Ok(dim as usize),
        _ => refuse(NOTIMPLEMENTED, format!("a plan has 1, 2 or 3 dimensions, not {dim}")),
    }
}

pub unsafe fn read(dim: clfftDim, values: *const usize) -> Result<Vec<usize>> {
    required(values)?;
    Ok(unsafe { array(values, count(dim)?) }.to_vec())
}

pub unsafe fn read_lengths(dim: clfftDim, lengths: *const usize) -> Result<Vec<usize>> {
    let lengths = unsafe { read(dim, lengths) }?;
    if lengths.contains(&0) { refuse(CL_INVALID_ARG_VALUE, "a length is zero") } else { Ok(lengths) }
}

pub unsafe fn write(dim: clfftDim, target: *mut usize, stored: &[usize]) -> Result<()> {
    let target = required(target)?;
    let Some(values) = stored.get(..count(dim)?) else {
        return refuse(CL_INVALID_ARG_INDEX, format!("{dim} values were asked for, but {} are stored", stored.len()));
    };
    unsafe { target.as_ptr().copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    Ok(())
}
