//! Shows a callback the caller's offsets, although the device has only a packed chunk.

use super::packing::Packing;
use crate::{Callback, End, Layout, Precision, Problem};
use std::fmt::Write;

/// Wraps a callback that touches only the element at its offset, which has `element_bytes`.
///
/// The wrapper is given an element's number in the whole batch, packed. `spread` turns that into the caller's
/// offset, and its remainder by each of `periods` is its place in the chunk. The callback's array is shifted by
/// the difference, so that the two meet.
pub fn wrap(
    whole: &Problem,
    end: End,
    callback: &Callback,
    element_bytes: u64,
    spread: &Packing,
    [row, chunk]: [u64; 2],
) -> Callback {
    let side = whole.side(end);
    let (mut offset, mut weight) = (format!("{} + morpho_at % {}", side.offset, spread.run), spread.run);
    for &(len, stride) in &spread.loops {
        write!(offset, " + morpho_at / {weight} % {len} * {stride}UL").expect("a string takes any text");
        weight *= len;
    }
    let real = if whole.precision == Precision::Single { "float" } else { "double" };
    let value = if side.layout == Layout::Real { real.to_owned() } else { format!("{real}2") };
    let (mut declared, mut passed) = (Vec::new(), Vec::new());
    let mut parameter = |kind: &str, name: &str, argument: Option<String>| {
        declared.push(format!("{kind} {name}"));
        passed.push(argument.unwrap_or_else(|| name.into()));
    };
    for plane in &["morpho_first", "morpho_second"][..side.layout.buffers()] {
        parameter("__global void *", plane, Some(format!("(__global char *){plane} + morpho_shift")));
    }
    parameter("uint", "morpho_at", Some("morpho_offset".into()));
    parameter("__global void *", "morpho_data", None);
    match (end, side.layout) {
        (End::Input, _) => {}
        (End::Output, Layout::Planar) => ["morpho_re", "morpho_im"].iter().for_each(|part| parameter(real, part, None)),
        (End::Output, _) => parameter(&value, "morpho_value", None),
    }
    if callback.local_bytes > 0 {
        parameter("__local void *", "morpho_local", None);
    }
    let (name, returns, verb) = match end {
        End::Input => ("morpho_load_packed", &*value, "return "),
        End::Output => ("morpho_store_packed", "void", ""),
    };
    let source = format!(
        "{}\n\nstatic inline {returns} {name}({}) {{
    uint morpho_offset = {offset};
    long morpho_shift = ((long)(morpho_at % {row} % {chunk}) - (long)morpho_offset) * {element_bytes};
    {verb}{}({});\n}}\n",
        callback.source,
        declared.join(", "),
        callback.name,
        passed.join(", ")
    );
    Callback { name: name.into(), source, local_bytes: callback.local_bytes }
}
