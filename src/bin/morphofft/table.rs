//! Markdown tables, printed a row at a time.

use crate::console::say;
use std::fmt::Display;

pub fn print_cells(cells: impl IntoIterator<Item = impl Display>) {
    say!("| {} |", Vec::from_iter(cells.into_iter().map(|cell| cell.to_string())).join(" | "));
}

/// The first column is text, and the others are numbers.
pub fn print_heading(titles: impl IntoIterator<Item = impl Display>) {
    let titles = Vec::from_iter(titles);
    say!("");
    print_cells(&titles);
    say!("|---|{}", "--:|".repeat(titles.len() - 1));
}

pub fn ratio(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.2}"))
}

pub fn microseconds(seconds: Option<f64>) -> String {
    seconds.map_or("-".into(), |seconds| format!("{:.1}", seconds * 1e6))
}

pub fn geometric_mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp())
}

/// A geometric mean, and how many values it has.
pub fn mean_cell(values: impl Iterator<Item = f64>) -> String {
    let values: Vec<_> = values.collect();
    format!("{} ({})", ratio(geometric_mean(&values)), values.len())
}
