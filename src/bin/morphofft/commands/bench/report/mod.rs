//! The benchmark's results as Markdown, as JSON and as a chart.

mod chart;
mod columns;
mod host;
mod ranking;

use super::Arguments;
use super::results::{Cell, Header, Mode, Outcome, Row};
use crate::console::say;
use crate::json::JsonLines;
use crate::table::{mean_cell, microseconds, print_cells};
use anyhow::{Context, Result, ensure};
use std::fs::File;

fn time_cell(cell: Option<&Cell>) -> String {
    match cell.map(|cell| &cell.outcome) {
        Some(Outcome::Right(timing)) => microseconds(Some(timing.seconds)),
        Some(Outcome::Wrong(timing)) => microseconds(Some(timing.seconds)) + " WRONG",
        Some(Outcome::Refused { .. }) => "refused".into(),
        Some(Outcome::Failed { .. }) => "FAILED".into(),
        None => "n/a".into(),
    }
}

/// A title, and which rows it has.
type Group = (&'static str, fn(&Row) -> bool);

/// A line for each group that has rows, with the geometric mean of each column's values.
fn print_means(groups: &[Group], rows: &[Row], columns: usize, value: impl Fn(&Row, usize) -> Option<f64>) {
    for &(title, includes) in groups.iter().filter(|(_, includes)| rows.iter().any(includes)) {
        let mean = |column| mean_cell(rows.iter().filter(|row| includes(row)).filter_map(|row| value(row, column)));
        print_cells([title.into()].into_iter().chain((0..columns).map(mean)));
    }
}

pub struct Report<'a> {
    header: &'a Header,
    arguments: &'a Arguments,
    json: JsonLines,
    rows: Vec<Row>,
}

impl<'a> Report<'a> {
    /// Finds out before any timing that the files can be written.
    pub fn start(header: &'a Header, arguments: &'a Arguments) -> Result<Self> {
        if let Some(file) = &arguments.chart {
            ensure!(
                file.extension().is_some_and(|it| it == "svg"),
                "a chart is SVG, so its file's name must end in .svg"
            );
            File::options()
                .create(true)
                .append(true)
                .open(file)
                .with_context(|| format!("cannot write {}", file.display()))?;
        }
        let json = arguments.json.create()?;
        json.write(header)?;
        say!("Device: {}\n", header.device);
        header.libraries().for_each(|it| say!("- {}: {}", it.name, it.details));
        let memory = if header.mode == Mode::Host { ", on ordinary memory," } else { "" };
        say!("\nTimes are microseconds per call. A ratio above 1 means that Morpho{memory} is faster.");
        Ok(Self { header, arguments, json, rows: Vec::new() })
    }

    pub fn add(&mut self, row: Row) -> Result<()> {
        self.json.write(&row)?;
        let header = self.header;
        match header.mode {
            _ if !self.rows.is_empty() => {}
            Mode::Device => columns::print_header(header),
            Mode::Corners => ranking::print_header(header),
            Mode::Host => host::print_header(header),
        }
        match header.mode {
            Mode::Device => columns::print_row(header, &row),
            Mode::Corners => ranking::print_row(header, &row),
            Mode::Host => host::print_row(header, &row),
        }
        self.rows.push(row);
        Ok(())
    }

    /// Returns Morpho FFT's faults.
    pub fn finish(self) -> Result<Vec<String>> {
        let Self { header, arguments, rows, .. } = &self;
        match header.mode {
            Mode::Device => columns::print_summary(header, rows),
            Mode::Corners => ranking::print_summary(header, rows, arguments.worst),
            Mode::Host => host::print_summary(header, rows),
        }
        if let Some(file) = &arguments.chart {
            std::fs::write(file, chart::draw(header, rows)?)
                .with_context(|| format!("cannot write {}", file.display()))?;
        }
        let cells = rows.iter().flat_map(|row| row.ours.iter().map(move |cell| (row, cell)));
        Ok(cells
            .filter_map(|(row, cell)| Some(format!("{} on {}: {}", cell.library, row.case, cell.fault()?)))
            .collect())
    }
}
