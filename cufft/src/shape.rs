//! What the planning functions are told, and the problems that it stands for.

use crate::kind::Kind;
use crate::status::{INVALID_SIZE, INVALID_VALUE, NOT_SUPPORTED};
use crate::types::{cufftResult, cufftType};
use morphofft::capi::failure::{Result, refuse};
use morphofft::capi::pointers::required;
use morphofft::{End, Layout, Problem};
use std::ffi::c_int;

/// One side's embed, stride and distance, as the caller gives them.
pub type Embedding<T> = (*mut T, T, T);

/// The same transform with one pointer and with two. Which it will be is known only at execution.
#[derive(Clone)]
pub struct Shape {
    pub kind: Kind,
    pub apart: Problem,
    /// None if the sides lie so differently that they are not meant for one buffer.
    pub in_place: Option<Problem>,
}

fn at_least(least: u64, value: i64, what: &str, refusal: cufftResult) -> Result<u64> {
    match u64::try_from(value) {
        Ok(value) if value >= least => Ok(value),
        _ => refuse(refusal, format!("{what} is {value}, and must be {least} or more")),
    }
}

/// C's arrays have the slowest axis first, and ours the fastest.
unsafe fn fastest_first<T: Copy + Into<i64>>(array: *const T, rank: usize) -> Vec<i64> {
    unsafe { std::slice::from_raw_parts(array, rank) }.iter().rev().map(|&value| value.into()).collect()
}

/// The stride of each axis, and then of the batch.
unsafe fn strides<T: Copy + Into<i64>>((embed, stride, distance): Embedding<T>, rank: usize) -> Result<Vec<u64>> {
    let mut strides = vec![at_least(1, stride.into(), "a stride", INVALID_VALUE)?];
    let distance = at_least(1, distance.into(), "a distance", INVALID_VALUE)?;
    for (axis, &extent) in unsafe { fastest_first(embed, rank) }[..rank - 1].iter().enumerate() {
        strides.push(strides[axis].saturating_mul(at_least(0, extent, "an embed's length", INVALID_SIZE)?));
    }
    strides.push(distance);
    Ok(strides)
}

fn set_strides(problem: &mut Problem, end: End, strides: impl IntoIterator<Item = u64>) {
    for (axis, stride) in problem.axes.iter_mut().chain(&mut problem.loops).zip(strides) {
        *axis.stride_mut(end) = stride;
    }
}

/// Whether each row starts at the same byte on both sides, with its elements equally far apart.
fn sides_coincide(problem: &Problem) -> bool {
    let reals = |end, stride: u64| stride.saturating_mul(if problem.side(end).layout == Layout::Real { 1 } else { 2 });
    let mut outer = problem.axes[1..].iter().chain(&problem.loops).filter(|axis| axis.len > 1);
    problem.axes[0].input_stride == problem.axes[0].output_stride
        && outer.all(|axis| reals(End::Input, axis.input_stride) == reals(End::Output, axis.output_stride))
}

impl Shape {
    /// `lengths` has the slowest axis first.
    pub fn packed(lengths: &[c_int], kind: cufftType, batch: c_int) -> Result<Self> {
        let none = (std::ptr::null_mut(), 0, 0);
        // SAFETY: the rank is that of the slice, which is only read.
        unsafe { Self::many(lengths.len() as c_int, lengths.as_ptr().cast_mut(), none, none, Kind::of(kind), batch) }
    }

    /// # Safety
    /// Each array that is not null has `rank` values.
    pub unsafe fn many<T: Copy + Into<i64>>(
        rank: c_int,
        lengths: *mut T,
        input: Embedding<T>,
        output: Embedding<T>,
        kind: Result<Kind>,
        batch: T,
    ) -> Result<Self> {
        required(lengths)?;
        let kind = kind?;
        let rank @ 1..=3 = rank as usize else { return refuse(INVALID_VALUE, format!("rank {rank} is not 1, 2 or 3")) };
        let size = |value, what| at_least(1, value, what, INVALID_SIZE);
        let lengths = unsafe { fastest_first(lengths, rank) }.into_iter().map(|length| size(length, "a length"));
        let (lengths, batch) = (lengths.collect::<Result<Vec<_>>>()?, size(batch.into(), "the batch")?);
        if !kind.format.is_native() && !lengths.iter().all(|length| length.is_power_of_two()) {
            return refuse(NOT_SUPPORTED, "as in cuFFT, lengths in half and bfloat16 must be powers of two");
        }
        if input.0.is_null() != output.0.is_null() {
            return refuse(INVALID_VALUE, "both embeds must be null, or neither");
        }
        let mut apart = Problem::dense(kind.precision, kind.input, kind.output, &lengths, batch);
        (apart.input.format, apart.output.format) = (kind.format, kind.format);
        let in_place = if input.0.is_null() {
            let mut padded = Problem { in_place: true, ..apart.clone() };
            padded.pack();
            Some(padded)
        } else {
            set_strides(&mut apart, End::Input, unsafe { strides(input, rank) }?);
            set_strides(&mut apart, End::Output, unsafe { strides(output, rank) }?);
            sides_coincide(&apart).then(|| Problem { in_place: true, ..apart.clone() })
        };
        apart.validate()?;
        Ok(Self { kind, apart, in_place })
    }
}
