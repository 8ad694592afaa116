//! The benchmark's results as Markdown.

use crate::case::{Case, Kind, Task};
use crate::draw::is_smooth;

pub struct Timing {
    pub seconds: f64,
    pub plan_seconds: f64,
    /// The seconds that Morpho FFT takes to create and bake the plan: at first, and once more.
    pub bakes: Option<[f64; 2]>,
    pub scratch_bytes: Option<usize>,
    /// The relative L2 error, in units of the precision's epsilon.
    pub error: f64,
    pub right: bool,
}

/// A timing or why the library refused; neither if its interface cannot express the case.
pub type Outcome = Option<anyhow::Result<Timing>>;

fn timing(outcome: &Outcome) -> Option<&Timing> {
    outcome.as_ref()?.as_ref().ok()
}

/// A library's time, if its result was right.
pub fn seconds(outcome: &Outcome) -> Option<f64> {
    timing(outcome).filter(|timing| timing.right).map(|timing| timing.seconds)
}

pub struct Names<'a> {
    /// Morpho FFT's, one for each interface, and then the peers'.
    pub all: Vec<&'a str>,
    pub ours: usize,
}

pub struct Row {
    pub case: Case,
    pub copy_seconds: f64,
    /// One for each interface.
    pub ours: Vec<Outcome>,
    pub peers: Vec<Outcome>,
}

impl Row {
    fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.ours.iter().chain(&self.peers)
    }

    fn fastest_peer(&self) -> Option<f64> {
        self.peers.iter().filter_map(seconds).min_by(f64::total_cmp)
    }

    /// How many times as fast as `rival` seconds Morpho FFT is through an interface.
    fn speedup(&self, interface: usize, rival: Option<f64>) -> Option<f64> {
        Some(rival? / seconds(&self.ours[interface])?)
    }

    fn in_copies(&self, interface: usize) -> Option<f64> {
        Some(seconds(&self.ours[interface])? / self.copy_seconds)
    }

    fn is_roomy(&self) -> bool {
        self.fastest_peer().is_some_and(|seconds| seconds >= 2.0 * self.copy_seconds)
    }

    fn is_plain_complex(&self) -> bool {
        self.case.kind == Kind::Complex && self.case.lengths.iter().all(|&len| is_smooth(len, 13))
    }
}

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

pub fn print_header(names: &Names) {
    let (ours, peers) = names.all.split_at(names.ours);
    println!("\nTimes are microseconds per call. A ratio above 1 means that Morpho is faster.");
    if ours.len() > 1 {
        println!("Ratios list {}. A case that an interface cannot express is n/a.", ours.join(" / "));
    }
    println!("The last three columns list {}.", names.all.join(" / "));
    let ours = ours.iter().flat_map(|&name| [name, "in copies"]);
    let titles = ["Case", "Copy"].into_iter().chain(ours).chain(peers.iter().flat_map(|&name| [name, "ratio"]));
    print_heading(titles.chain(["Plan, ms", "Scratch, MiB", "Error, eps"]).map(String::from).collect());
}

fn time_cell(outcome: &Outcome) -> String {
    match outcome {
        Some(Ok(timing)) => format!("{:.1}{}", timing.seconds * 1e6, if timing.right { "" } else { " WRONG" }),
        Some(Err(_)) => "refused".into(),
        None => "n/a".into(),
    }
}

pub fn print_row(row: &Row) {
    let mut cells = vec![row.case.to_string(), format!("{:.1}", row.copy_seconds * 1e6)];
    for (interface, outcome) in row.ours.iter().enumerate() {
        cells.extend([time_cell(outcome), ratio(row.in_copies(interface))]);
    }
    for peer in &row.peers {
        let ratios: Vec<_> =
            (0..row.ours.len()).map(|interface| ratio(row.speedup(interface, seconds(peer)))).collect();
        cells.extend([time_cell(peer), ratios.join("/")]);
    }
    let details: [fn(&Timing) -> String; 3] = [
        |timing| format!("{:.0}", timing.plan_seconds * 1e3),
        |timing| timing.scratch_bytes.map_or("-".into(), |bytes| bytes.div_ceil(1 << 20).to_string()),
        |timing| if timing.error < 1e3 { format!("{:.1}", timing.error) } else { format!("{:.0e}", timing.error) },
    ];
    for detail in details {
        let values: Vec<_> = row.outcomes().map(|outcome| timing(outcome).map_or("-".into(), detail)).collect();
        cells.push(values.join("/"));
    }
    print_cells(cells);
}

pub fn geometric_mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp())
}

type Group = (&'static str, fn(&Row) -> bool);

const GROUPS: [Group; 5] = [
    ("All rows", |_| true),
    ("Roomy: the fastest peer needs two copies' time", Row::is_roomy),
    ("Complex with factors to 13", Row::is_plain_complex),
    ("Real, or with a larger factor", |row| !row.is_plain_complex()),
    ("Convolutions", |row| matches!(row.case.task, Task::Convolution { .. })),
];

pub fn print_summaries(names: &Names, rows: &[Row]) {
    let (ours, peers) = names.all.split_at(names.ours);
    for (interface, name) in ours.iter().enumerate() {
        if !peers.is_empty() {
            print_ratios(name, interface, peers, rows);
        }
        let copies: Vec<_> = rows.iter().filter_map(|row| row.in_copies(interface)).collect();
        println!("\n{name}'s time in copies, geometric mean: {}.", ratio(geometric_mean(&copies)));
        print_bakes(name, interface, rows);
    }
    let medians = names.all.iter().enumerate().filter_map(|(library, name)| {
        let mut times: Vec<_> =
            rows.iter().filter_map(|row| Some(timing(row.outcomes().nth(library)?)?.plan_seconds)).collect();
        times.sort_by(f64::total_cmp);
        Some(format!("{name} {:.1} ms", times.get(times.len() / 2)? * 1e3))
    });
    println!("\nMedian plan time: {}.", medians.collect::<Vec<_>>().join(", "));
}

fn print_ratios(name: &str, interface: usize, peers: &[&str], rows: &[Row]) {
    // The rival after the last peer is the fastest peer of each row.
    let speedup = |row: &Row, rival| row.speedup(interface, row.peers.get(rival).map_or(row.fastest_peer(), seconds));
    let rivals = 0..peers.len() + usize::from(peers.len() > 1);
    let titled = |title: &str, cell: &dyn Fn(usize) -> String| {
        [title.into()].into_iter().chain(rivals.clone().map(cell)).collect()
    };
    print_heading(titled(&format!("{name}: geometric mean of the ratio (rows)"), &|rival| {
        peers.get(rival).copied().unwrap_or("fastest peer").into()
    }));
    for (title, includes) in GROUPS.into_iter().filter(|(_, includes)| rows.iter().any(includes)) {
        print_cells(titled(title, &|rival| {
            let speedups: Vec<_> =
                rows.iter().filter(|row| includes(row)).filter_map(|row| speedup(row, rival)).collect();
            format!("{} ({})", ratio(geometric_mean(&speedups)), speedups.len())
        }));
    }
    print_cells(titled("Worst row", &|rival| {
        let speedups = rows.iter().filter_map(|row| Some((speedup(row, rival)?, &row.case)));
        let worst = speedups.min_by(|a, b| a.0.total_cmp(&b.0));
        worst.map_or("-".into(), |(speedup, case)| format!("{speedup:.2} at {case}"))
    }));
}

fn print_bakes(name: &str, interface: usize, rows: &[Row]) {
    for (at, which) in ["first", "repeated"].into_iter().enumerate() {
        let mut bakes: Vec<_> =
            rows.iter().filter_map(|row| Some((timing(&row.ours[interface])?.bakes?[at] * 1e3, &row.case))).collect();
        bakes.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((slowest, case)) = bakes.last() {
            let [median, most] = [5, 9].map(|tenths| bakes[bakes.len() * tenths / 10].0);
            println!(
                "{name}'s {which} bakes, ms: median {median:.3}, nine in ten within {most:.3}, {slowest:.3} at {case}."
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_and_refusing_peers_do_not_count() {
        let timed = |seconds, right| {
            Some(Ok(Timing { seconds, plan_seconds: 0.0, bakes: None, scratch_bytes: None, error: 1.0, right }))
        };
        let ours = vec![timed(2.0, true), None, timed(1.0, true)];
        let peers = vec![timed(1.0, false), Some(Err(anyhow::anyhow!("refused"))), timed(3.0, true)];
        let mut row = Row { case: "c2c:f32:34".parse().unwrap(), copy_seconds: 1.5, ours, peers };
        assert_eq!([0, 1, 2].map(|interface| row.speedup(interface, row.fastest_peer())), [Some(1.5), None, Some(3.0)]);
        assert!(row.is_roomy() && !row.is_plain_complex());
        row.copy_seconds = 1.6;
        assert!(!row.is_roomy());
        assert!((geometric_mean(&[1.0, 4.0, 16.0]).unwrap() - 4.0).abs() < 1e-12);
    }
}
