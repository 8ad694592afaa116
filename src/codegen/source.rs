//! Puts a kernel's body between the fixed code that it needs and its callers' callbacks.

use super::context::{Context, Parameter};
use super::dialect::spelling;
use super::{callbacks, schedule};
use crate::limits::Dialect;
use crate::problem::Precision;
use std::collections::HashSet;
use std::fmt::Write;

pub const KERNEL_NAME: &str = "morpho_fft";

const CLUSTERS: &str = include_str!("../../kernels/clusters.cl");
const HINTS: &str = include_str!("../../kernels/hints.cl");
const FORMATS: &str = include_str!("../../kernels/formats.cl");
const LANES: &str = include_str!("../../kernels/lanes.cl");

/// Longer tables would slow the compiler.
const MOST_EMBEDDED_BYTES: u64 = 32 << 10;

fn prelude(Context { problem, launch, .. }: &Context, dialect: Dialect) -> String {
    let (real, ptx_type, ptx_register) = match problem.precision {
        Precision::Single => ("float", "f32", 'f'),
        Precision::Double => ("double", "f64", 'd'),
    };
    let spelling = spelling(problem.precision, dialect);
    let index = if launch.wide { "ulong" } else { "uint" };
    let mut source = format!(
        "{spelling}#define index_t {index}\n\
         #define PTX_TYPE \"{ptx_type}\"\n#define PTX_REGISTER \"{ptx_register}\"\n{HINTS}\n"
    );
    if let lanes @ 2.. = launch.passes[0].lanes {
        _ = writeln!(source, "#define lanes {real}{lanes}\n#define REALS(count) {real}##count\n{LANES}");
    }
    if let cluster @ 2.. = launch.passes[0].cluster {
        _ = writeln!(source, "#define CLUSTER {cluster}\n{CLUSTERS}");
    }
    if !(problem.input.format.is_native() && problem.output.format.is_native()) {
        source.push_str(FORMATS);
    }
    source + &schedule::helpers(launch)
}

/// Replaces the tables' parameter by the lines that define them. Each buffer costs NVIDIA's OpenCL about a
/// fifteenth of a launch, and its `constant` memory is too slow where work-items read different entries.
fn embed_tables(context: &Context) -> Option<String> {
    let (tables, mut parameters) = (context.tables.borrow(), context.parameters.borrow_mut());
    let at = parameters.iter().position(|(parameter, _)| *parameter == Parameter::Tables)?;
    (tables.byte_count() <= MOST_EMBEDDED_BYTES).then_some(())?;
    let bytes = tables.bytes();
    parameters.remove(at);
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word).to_string()).collect();
    let definition = format!(".global .align 128 .b32 morpho_tables[{}] = {{{}}};", words.len(), words.join(","));
    Some(format!(
        " GLOBAL const real2 *tables;\n __asm__ volatile(\"{definition} mov.u64 %0, morpho_tables;\" : \"=l\"(tables));\n"
    ))
}

pub fn assemble(context: &Context, dialect: Dialect) -> String {
    let (launch, mut source) = (context.launch, prelude(context, dialect));
    let tables = context.is_brief.then(|| embed_tables(context)).flatten().unwrap_or_default();
    let defined = source.lines().filter_map(|line| line.strip_prefix("#define ")?.split([' ', '(']).next());
    let undefine: String = defined.map(|name| format!("#undef {name}\n")).collect();
    let (called, wrappers): (Vec<_>, Vec<_>) = callbacks::wrappers(context).into_iter().unzip();
    wrappers.iter().for_each(|(head, _)| _ = writeln!(source, "{head};"));
    let parameters: Vec<_> = context.parameters.borrow().iter().map(|(_, declaration)| declaration.clone()).collect();
    let (threads, parameters, body) = (launch.threads, parameters.join(", "), context.body.take_text());
    _ = writeln!(source, "KERNEL({threads}) {KERNEL_NAME}({parameters}) {{\n{tables}{body}}}");
    if !wrappers.is_empty() {
        let (mut texts, mut seen) = (Vec::from_iter(called.iter().map(|callback| &callback.source)), HashSet::new());
        texts.retain(|&text| seen.insert(text));
        source.push_str(&undefine);
        // The line numbers in a compiler's log then count from the start of the callback.
        texts.iter().for_each(|text| _ = writeln!(source, "#line 1\n{text}\n"));
        wrappers.iter().for_each(|(head, body)| _ = writeln!(source, "{head} {body}"));
    }
    source
}
