//! Joins callers' callbacks to a kernel. Their source comes last, where its macros and names cannot disturb ours.

use super::context::{Context, Parameter};
use crate::pass::Buffer;
use crate::problem::{Callback, End, Layout, Precision};

fn role(end: End) -> &'static str {
    if end == End::Input { "load" } else { "store" }
}

/// The callbacks of the sides that the launch's passes touch.
pub fn used<'a>(context: &Context<'a>) -> impl Iterator<Item = (End, &'a Callback)> {
    let Context { launch, problem, .. } = *context;
    let touches = move |&end: &End| launch.passes.iter().any(|pass| pass.access(end).buffer == Buffer::Side(end));
    [End::Input, End::Output]
        .into_iter()
        .filter(touches)
        .filter_map(|end| Some((end, problem.side(end).callback.as_ref()?)))
}

/// `value` is empty, or a comma and what to store.
pub fn call(context: &Context, end: End, buffers: &str, at: &str, value: &str) -> String {
    let (role, parameter) = (role(end), if end == End::Input { Parameter::LoadData } else { Parameter::StoreData });
    let data = format!("{role}_data");
    let data = context.parameter(parameter, "GLOBAL uchar *", &data);
    let has_local = context.problem.side(end).callback.as_ref().is_some_and(|callback| callback.local_bytes > 0);
    let local = if has_local { format!(", {role}_local") } else { String::new() };
    let origin = format!("{role}_origin");
    let origin = context.parameter(Parameter::Origin(end as usize), "uint", &origin);
    format!("morpho_{role}({buffers}, {origin} + (uint){at}, {data}{value}{local})")
}

/// The declaration of a callback's local memory, aligned for any type.
pub fn local_memory(end: End, callback: &Callback) -> Option<String> {
    let (role, bytes) = (role(end), callback.local_bytes);
    (bytes > 0).then(|| format!("DECLARE_LOCAL uchar {role}_local[{bytes}] __attribute__((aligned(128)));"))
}

fn real_name(context: &Context) -> &'static str {
    if context.problem.precision == Precision::Single { "float" } else { "double" }
}

fn wrapper(context: &Context, end: End, callback: &Callback) -> (String, String) {
    let layout = context.problem.side(end).layout;
    let real = real_name(context);
    let value = if layout == Layout::Real { real.to_owned() } else { format!("{real}2") };
    let mut parameters = vec![("__global void *", "morpho_first")];
    parameters.extend((layout == Layout::Planar).then_some(("__global void *", "morpho_second")));
    parameters.extend([("uint", "morpho_at"), ("__global void *", "morpho_data")]);
    parameters.extend((end == End::Output).then_some((&*value, "morpho_value")));
    parameters.extend((callback.local_bytes > 0).then_some(("__local void *", "morpho_local")));
    let declared: Vec<_> = parameters.iter().map(|(kind, name)| format!("{kind} {name}")).collect();
    let pass_on = |&(_, name)| match name {
        "morpho_value" if layout == Layout::Planar => "morpho_value.s0, morpho_value.s1",
        _ => name,
    };
    let arguments: Vec<_> = parameters.iter().map(pass_on).collect();
    let (returns, verb) = if end == End::Input { (&*value, "return ") } else { ("void", "") };
    (
        format!("static inline {returns} morpho_{}({})", role(end), declared.join(", ")),
        format!("{{ {verb}{}({}); }}", callback.name, arguments.join(", ")),
    )
}

/// `arguments` end with the number of the transform.
pub fn call_pointwise(context: &Context, arguments: &str) -> String {
    format!(
        "morpho_pointwise({arguments} + {}, {})",
        context.parameter(Parameter::Origin(2), "uint", "first_transform"),
        context.parameter(Parameter::Pointwise, "GLOBAL uchar *", "pointwise_data")
    )
}

fn pointwise_wrapper(context: &Context, callback: &Callback) -> (String, String) {
    let value = format!("{}2", real_name(context));
    let parameters = "morpho_value, uint morpho_bin, uint morpho_transform, __global void *morpho_data";
    (
        format!("static inline {value} morpho_pointwise({value} {parameters})"),
        format!("{{ return {}(morpho_value, morpho_bin, morpho_transform, morpho_data); }}", callback.name),
    )
}

/// Each callback that the launch calls, with the head and the body of the function through which it does.
pub fn wrappers<'a>(context: &Context<'a>) -> Vec<(&'a Callback, (String, String))> {
    let steps = context.launch.passes.iter().any(|pass| pass.bins.is_some() || pass.store.pointwise_bins.is_some());
    let pointwise =
        context.problem.operation.callback().filter(|_| steps).map(|it| (it, pointwise_wrapper(context, it)));
    used(context).map(|(end, it)| (it, wrapper(context, end, it))).chain(pointwise).collect()
}
