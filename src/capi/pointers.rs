//! Reading and writing through the caller's pointers. Each must be null or valid for its use.

use super::failure::{Failure, Result};
use std::ptr::NonNull;

pub fn required<T>(pointer: *const T) -> Result<NonNull<T>> {
    NonNull::new(pointer.cast_mut()).ok_or(Failure::NullPointer)
}

pub unsafe fn write<T>(target: *mut T, value: T) -> Result<()> {
    unsafe { required(target)?.write(value) };
    Ok(())
}

/// Writes both values or neither.
pub unsafe fn write_both<A, B>(targets: (*mut A, *mut B), values: (A, B)) -> Result<()> {
    required(targets.1)?;
    unsafe { write(targets.0, values.0).and_then(|()| write(targets.1, values.1)) }
}

/// A null array is empty, whatever its count.
pub unsafe fn array<'a, T>(first: *const T, count: usize) -> &'a [T] {
    if first.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } }
}
