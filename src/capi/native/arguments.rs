//! Reads and checks the arguments of morphofft.h.

use super::types::*;
use crate::capi::clfft::editing::{self, checked};
use crate::capi::clfft::settings::Settings;
use crate::capi::clfft::{clfftPlanHandle, clfftStatus};
use crate::capi::failure::{Result, refuse};
use crate::capi::pointers::{array, required, write};
use crate::{Axis, End, Problem};
use opencl3::error_codes::{CL_INVALID_ARG_SIZE, CL_INVALID_ARG_VALUE};
use std::ffi::c_int;

pub fn set(function: &str, plan: clfftPlanHandle, change: impl FnOnce(&mut Settings) -> Result<()>) -> clfftStatus {
    editing::set(function, plan, |settings| {
        settings.keeps_axes = true;
        change(settings)
    })
}

/// The meaning of an enum's value. They all count from 1.
pub fn choice<T: Clone>(what: &str, value: c_int, meanings: &[T]) -> Result<T> {
    Ok(meanings[checked(what, value, 1..=meanings.len() as c_int)? as usize - 1].clone())
}

pub fn end_of(side: morphofftSide) -> Result<End> {
    choice("side", side, &[End::Input, End::Output])
}

/// An empty list may be null.
pub unsafe fn list<'a, T>(first: *const T, count: usize) -> Result<&'a [T]> {
    if count > Problem::MOST_AXES {
        return refuse(
            CL_INVALID_ARG_VALUE,
            format!("{count} is no number of axes: the most is {}", Problem::MOST_AXES),
        );
    }
    if count > 0 {
        required(first)?;
    }
    Ok(unsafe { array(first, count) })
}

fn require_points(lengths: &[u64]) -> Result<()> {
    match lengths.is_empty() || lengths.contains(&0) {
        true => refuse(CL_INVALID_ARG_VALUE, "there must be an axis, and no length may be zero"),
        false => Ok(()),
    }
}

pub unsafe fn read_lengths(first: *const usize, count: usize) -> Result<Vec<u64>> {
    let lengths: Vec<_> = unsafe { list(first, count) }?.iter().map(|&len| len as u64).collect();
    require_points(&lengths).map(|()| lengths)
}

pub unsafe fn read_axes(first: *const morphofftAxis, count: usize) -> Result<Vec<Axis>> {
    let convert = |axis: &morphofftAxis| Axis {
        len: axis.length as u64,
        input_stride: axis.inStride as u64,
        output_stride: axis.outStride as u64,
    };
    let axes: Vec<_> = unsafe { list(first, count) }?.iter().map(convert).collect();
    require_points(&axes.iter().map(|axis| axis.len).collect::<Vec<_>>()).map(|()| axes)
}

/// Writes the number of values to `count`, which holds the room in `target` unless that is null.
pub unsafe fn write_list<T: Copy>(count: *mut usize, target: *mut T, values: &[T]) -> Result<()> {
    let place = required(count)?;
    if !target.is_null() {
        let room = unsafe { place.read() };
        if room < values.len() {
            return refuse(CL_INVALID_ARG_SIZE, format!("there is room for {room} of {} values", values.len()));
        }
        unsafe { target.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    }
    unsafe { write(count, values.len()) }
}

pub unsafe fn write_axes(count: *mut usize, target: *mut morphofftAxis, axes: &[Axis]) -> Result<()> {
    let convert = |axis: &Axis| morphofftAxis {
        length: axis.len as usize,
        inStride: axis.input_stride as usize,
        outStride: axis.output_stride as usize,
    };
    unsafe { write_list(count, target, &axes.iter().map(convert).collect::<Vec<_>>()) }
}
