//! Callbacks that negate some elements to show that they took effect, and may count their calls.

use morphofft::{Callback, End, Layout, Precision, Problem};

const NEGATED_EVERY: usize = 3;

/// What a callback multiplies the element at an address by.
pub fn sign(address: usize) -> f64 {
    if address.is_multiple_of(NEGATED_EVERY) { -1.0 } else { 1.0 }
}

/// Its user data is one `uint` counter for each address.
pub fn counting(problem: &Problem, end: End, uses_local: bool) -> Callback {
    callback(problem, end, "atomic_inc((volatile __global uint*)counts + at);", uses_local)
}

/// It has no user data, and is cheap enough to be timed.
pub fn negating(problem: &Problem, end: End) -> Callback {
    callback(problem, end, "", false)
}

fn callback(problem: &Problem, end: End, count: &str, uses_local: bool) -> Callback {
    let real = if problem.precision == Precision::Single { "float" } else { "double" };
    let layout = problem.side(end).layout;
    let value = if layout == Layout::Real { real.to_owned() } else { format!("{real}2") };
    let buffers = if layout == Layout::Planar { "__global void* re, __global void* im" } else { "__global void* data" };
    let [whole, re, im] = [(&*value, "data"), (real, "re"), (real, "im")]
        .map(|(kind, buffer)| format!("((__global {kind}*){buffer})[at]"));
    let (name, returns, values, action) = match (end, layout) {
        (End::Input, Layout::Planar) => {
            ("counted_load", &*value, String::new(), format!("return ({value})({re}, {im}) * s"))
        }
        (End::Input, _) => ("counted_load", &*value, String::new(), format!("return {whole} * s")),
        (End::Output, Layout::Planar) => {
            ("counted_store", "void", format!(", {real} x, {real} y"), format!("{re} = x * s; {im} = y * s"))
        }
        (End::Output, _) => ("counted_store", "void", format!(", {value} x"), format!("{whole} = x * s")),
    };
    // One work-item writes the word, so it changes only if the kernel or the other callback shares it.
    let mark = if end == End::Input { 12345 } else { 54321 };
    let (local, local_check) = if uses_local {
        let word = "((volatile __local int*)spare)[15]";
        (
            ", __local void* spare",
            format!("if (get_local_id(0) == 0) {{ {word} = {mark}; if ({word} != {mark}) s = 0; }}"),
        )
    } else {
        ("", String::new())
    };
    let source = format!(
        "{returns} {name}({buffers}, uint at, __global void* counts{values}{local}) {{ {count} \
         {real} s = at % {NEGATED_EVERY} == 0 ? -1 : 1; {local_check} {action}; }}\n"
    );
    Callback { name: name.into(), source, local_bytes: if uses_local { 64 } else { 0 } }
}
