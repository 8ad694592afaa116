//! The benchmark's results as Markdown, with a column for each interface.

use super::results::{Cell, Header, Outcome, Row, Timing};
use crate::case::{Kind, Task};
use crate::draw::is_smooth;
use crate::measure::median;

pub fn print_cells(cells: impl IntoIterator<Item = String>) {
    println!("| {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

pub fn print_heading(titles: Vec<String>) {
    let rule = "--:|".repeat(titles.len() - 1);
    println!();
    print_cells(titles);
    println!("|---|{rule}");
}

pub fn ratio(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.2}"))
}

pub fn microseconds(seconds: Option<f64>) -> String {
    seconds.map_or("-".into(), |seconds| format!("{:.1}", seconds * 1e6))
}

pub fn time_cell(cell: Option<&Cell>) -> String {
    match cell.map(|cell| &cell.outcome) {
        Some(Outcome::Right(timing)) => microseconds(Some(timing.seconds)),
        Some(Outcome::Wrong(timing)) => microseconds(Some(timing.seconds)) + " WRONG",
        Some(Outcome::Refused { .. }) => "refused".into(),
        Some(Outcome::Failed { .. }) => "FAILED".into(),
        None => "n/a".into(),
    }
}

pub fn geometric_mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp())
}

/// A geometric mean, and how many values it has.
pub fn mean_cell(values: impl Iterator<Item = f64>) -> String {
    let values: Vec<_> = values.collect();
    format!("{} ({})", ratio(geometric_mean(&values)), values.len())
}

pub fn print_libraries(header: &Header) {
    println!("Device: {}\n", header.device);
    header.libraries().for_each(|it| println!("- {}: {}", it.name, it.details));
    println!("\nTimes are microseconds per call. A ratio above 1 means that Morpho is faster.");
}

pub fn print_header(header: &Header) {
    let names = header.names();
    let (ours, peers) = names.split_at(header.ours.len());
    if ours.len() > 1 {
        println!("Ratios list {}. A case that an interface cannot express is n/a.", ours.join(" / "));
    }
    println!("The last three columns list {}.", names.join(" / "));
    let ours = ours.iter().flat_map(|&name| [name, "in copies"]);
    let titles = ["Case", "Copy"].into_iter().chain(ours).chain(peers.iter().flat_map(|&name| [name, "ratio"]));
    print_heading(titles.chain(["Plan, ms", "Scratch, MiB", "Error, eps"]).map(String::from).collect());
}

pub fn print_row(header: &Header, row: &Row) {
    let names = header.names();
    let (ours, peers) = names.split_at(header.ours.len());
    let mut cells = vec![row.case.to_string(), microseconds(row.copy_seconds)];
    for name in ours {
        cells.extend([time_cell(row.cell(name)), ratio(row.in_copies(name))]);
    }
    for peer in peers {
        let ratios: Vec<_> = ours.iter().map(|name| ratio(row.speedup(name, row.seconds(peer)))).collect();
        cells.extend([time_cell(row.cell(peer)), ratios.join("/")]);
    }
    let details: [fn(&Timing) -> String; 3] = [
        |timing| format!("{:.0}", timing.plan_seconds * 1e3),
        |timing| timing.scratch_bytes.map_or("-".into(), |bytes| bytes.div_ceil(1 << 20).to_string()),
        |timing| if timing.error < 1e3 { format!("{:.1}", timing.error) } else { format!("{:.0e}", timing.error) },
    ];
    for detail in details {
        let values = names.iter().map(|name| row.cell(name).and_then(Cell::timing).map_or("-".into(), detail));
        cells.push(values.collect::<Vec<_>>().join("/"));
    }
    print_cells(cells);
}

fn is_plain_complex(row: &Row) -> bool {
    row.case.kind == Kind::Complex && row.case.lengths.iter().all(|&len| is_smooth(len, 13))
}

type Group = (&'static str, fn(&Row) -> bool);

const GROUPS: [Group; 5] = [
    ("All rows", |_| true),
    ("Roomy: the fastest peer needs two copies' time", Row::is_roomy),
    ("Complex with factors to 13", is_plain_complex),
    ("Real, or with a larger factor", |row| !is_plain_complex(row)),
    ("Convolutions", |row| matches!(row.case.task, Task::Convolution { .. })),
];

pub fn print_summary(header: &Header, rows: &[Row]) {
    let names = header.names();
    let (ours, peers) = names.split_at(header.ours.len());
    for name in ours {
        if !peers.is_empty() {
            print_ratios(name, peers, rows);
        }
        let copies: Vec<_> = rows.iter().filter_map(|row| row.in_copies(name)).collect();
        println!("\n{name}'s time in copies, geometric mean: {}.", ratio(geometric_mean(&copies)));
        print_bakes(name, rows);
    }
    let medians = names.iter().filter_map(|name| {
        let times: Vec<_> = rows.iter().filter_map(|row| Some(row.cell(name)?.timing()?.plan_seconds)).collect();
        (!times.is_empty()).then(|| format!("{name} {:.1} ms", median(times) * 1e3))
    });
    println!("\nMedian plan time: {}.", medians.collect::<Vec<_>>().join(", "));
}

fn print_ratios(name: &str, peers: &[&str], rows: &[Row]) {
    // The rival after the last peer is the fastest peer of each row.
    let speedup = |row: &Row, rival: usize| {
        row.speedup(name, peers.get(rival).map_or(row.fastest_peer(), |peer| row.seconds(peer)))
    };
    let rivals = 0..peers.len() + usize::from(peers.len() > 1);
    let titled = |title: &str, cell: &dyn Fn(usize) -> String| {
        [title.into()].into_iter().chain(rivals.clone().map(cell)).collect()
    };
    print_heading(titled(&format!("{name}: geometric mean of the ratio (rows)"), &|rival| {
        peers.get(rival).copied().unwrap_or("fastest peer").into()
    }));
    for (title, includes) in GROUPS.into_iter().filter(|(_, includes)| rows.iter().any(includes)) {
        let included = || rows.iter().filter(|row| includes(row));
        print_cells(titled(title, &|rival| mean_cell(included().filter_map(|row| speedup(row, rival)))));
    }
    print_cells(titled("Worst row", &|rival| {
        let speedups = rows.iter().filter_map(|row| Some((speedup(row, rival)?, &row.case)));
        let worst = speedups.min_by(|a, b| a.0.total_cmp(&b.0));
        worst.map_or("-".into(), |(speedup, case)| format!("{speedup:.2} at {case}"))
    }));
}

fn print_bakes(name: &str, rows: &[Row]) {
    for (at, which) in ["first", "repeated"].into_iter().enumerate() {
        let mut bakes: Vec<_> =
            rows.iter().filter_map(|row| Some((row.cell(name)?.timing()?.bakes?[at] * 1e3, &row.case))).collect();
        bakes.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((slowest, case)) = bakes.last() {
            let [median, most] = [5, 9].map(|tenths| bakes[bakes.len() * tenths / 10].0);
            println!(
                "{name}'s {which} bakes, ms: median {median:.3}, nine in ten within {most:.3}, {slowest:.3} at {case}."
            );
        }
    }
}
