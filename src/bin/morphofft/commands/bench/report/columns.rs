//! The tables of an ordinary run, with a column for each interface.

use super::{Group, print_means, time_cell};
use crate::case::{Kind, Task};
use crate::commands::bench::results::{Cell, Header, Row, Timing};
use crate::console::say;
use crate::draw::is_smooth;
use crate::measure::median;
use crate::table::{geometric_mean, microseconds, print_cells, print_heading, ratio};

pub fn print_header(header: &Header) {
    let names = header.names();
    let (ours, peers) = names.split_at(header.ours.len());
    if ours.len() > 1 {
        say!("Ratios list {}. A case that an interface cannot express is n/a.", ours.join(" / "));
    }
    say!("The last three columns list {}.", names.join(" / "));
    let ours = ours.iter().flat_map(|&name| [name, "in copies"]);
    let titles = ["Case", "Copy"].into_iter().chain(ours).chain(peers.iter().flat_map(|&name| [name, "ratio"]));
    print_heading(titles.chain(["Plan, ms", "Scratch, MiB", "Error, eps"]));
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
        say!("\n{name}'s time in copies, geometric mean: {}.", ratio(geometric_mean(&copies)));
        print_bakes(name, rows);
    }
    let medians = names.iter().filter_map(|name| {
        let times: Vec<_> = rows.iter().filter_map(|row| Some(row.cell(name)?.timing()?.plan_seconds)).collect();
        (!times.is_empty()).then(|| format!("{name} {:.1} ms", median(times) * 1e3))
    });
    say!("\nMedian plan time: {}.", medians.collect::<Vec<_>>().join(", "));
}

fn print_ratios(name: &str, peers: &[&str], rows: &[Row]) {
    // The rival after the last peer is the fastest peer of each row.
    let speedup = |row: &Row, rival: usize| {
        row.speedup(name, peers.get(rival).map_or(row.fastest_peer(), |peer| row.seconds(peer)))
    };
    let rivals = 0..peers.len() + usize::from(peers.len() > 1);
    let titled = |title: &str, cell: &dyn Fn(usize) -> String| {
        Vec::from_iter([title.into()].into_iter().chain(rivals.clone().map(cell)))
    };
    print_heading(titled(&format!("{name}: geometric mean of the ratio (rows)"), &|rival| {
        peers.get(rival).copied().unwrap_or("fastest peer").into()
    }));
    print_means(&GROUPS, rows, rivals.len(), speedup);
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
            say!(
                "{name}'s {which} bakes, ms: median {median:.3}, nine in ten within {most:.3}, {slowest:.3} at {case}."
            );
        }
    }
}
