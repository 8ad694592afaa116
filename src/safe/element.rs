//! The types that data can have, and whether one suits a problem.

use crate::{End, Error, Format, Layout, Precision, Problem, Result};
use half::{bf16, f16};
use num_complex::Complex;

mod sealed {
    /// It has no padding, and any bits are a value.
    pub trait Plain: Copy + Default + Send + Sync {
        const PRECISION: crate::Precision;
        const FORMAT: crate::Format;
        const IS_COMPLEX: bool;
    }
}

/// `f32`, `f64`, `half::f16`, `half::bf16`, or a `Complex` of one. Interleaved data may also be given as reals.
pub trait Element: sealed::Plain {}

macro_rules! elements {
    ($($real:ty: $precision:ident $format:ident),*) => {
        $(elements!($real, $precision, $format, false); elements!(Complex<$real>, $precision, $format, true);)*
    };
    ($type:ty, $precision:ident, $format:ident, $is_complex:literal) => {
        impl sealed::Plain for $type {
            const PRECISION: Precision = Precision::$precision;
            const FORMAT: Format = Format::$format;
            const IS_COMPLEX: bool = $is_complex;
        }
        impl Element for $type {}
    };
}

elements!(f32: Single Native, f64: Double Native, f16: Single Half, bf16: Single BFloat16);

pub fn check<T: Element>(role: &str, precision: Precision, format: Format, may_be_complex: bool) -> Result<()> {
    if (T::PRECISION, T::FORMAT) != (precision, format) || (T::IS_COMPLEX && !may_be_complex) {
        return Err(Error::InvalidBuffer(format!("the {role} is not made of {}", std::any::type_name::<T>())));
    }
    Ok(())
}

/// Checks the type and the number of a side's arrays or buffers.
pub fn check_side<T: Element>(problem: &Problem, end: End, planes: usize) -> Result<()> {
    let (side, role) = (problem.side(end), if end == End::Input { "input" } else { "output" });
    if planes != side.layout.buffers() {
        return Err(Error::InvalidBuffer(format!("the {role} has {} planes, not {planes}", side.layout.buffers())));
    }
    // In place, reals share their array with their spectrum.
    let holds_bins = problem.in_place && problem.side(end.other()).layout == Layout::Interleaved;
    check::<T>(role, problem.precision, side.format, side.layout == Layout::Interleaved || holds_bins)
}

pub fn bytes<T: Element>(values: &[T]) -> &[u8] {
    // SAFETY: an element has no padding.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

pub fn bytes_mut<T: Element>(values: &mut [T]) -> &mut [u8] {
    // SAFETY: an element has no padding, and any bits are a value.
    unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values)) }
}
