//! The benchmark's results as Markdown.

use crate::case::{Case, Kind};
use crate::draw::is_smooth;

pub struct Timing {
    pub seconds: f64,
    pub plan_seconds: f64,
    pub scratch_bytes: usize,
    /// The relative L2 error, in units of the precision's epsilon.
    pub error: f64,
    pub right: bool,
}

pub struct Row {
    pub case: Case,
    pub copy_seconds: f64,
    /// The seconds that Morpho FFT takes to create and bake the plan: at first, and once more.
    pub bakes: Option<[f64; 2]>,
    /// Morpho FFT's and then each peer's, or why there is none.
    pub timings: Vec<anyhow::Result<Timing>>,
}

impl Row {
    /// A library's time, if its result was right.
    pub fn seconds(&self, library: usize) -> Option<f64> {
        self.timings[library].as_ref().ok().filter(|timing| timing.right).map(|timing| timing.seconds)
    }

    fn fastest_peer(&self) -> Option<f64> {
        (1..self.timings.len()).filter_map(|peer| self.seconds(peer)).min_by(f64::total_cmp)
    }

    /// How many times as fast as `seconds` Morpho FFT is.
    fn speedup(&self, seconds: Option<f64>) -> Option<f64> {
        Some(seconds? / self.seconds(0)?)
    }

    fn is_roomy(&self) -> bool {
        self.fastest_peer().is_some_and(|seconds| seconds >= 2.0 * self.copy_seconds)
    }

    fn is_plain_complex(&self) -> bool {
        self.case.kind == Kind::Complex && self.case.lengths.iter().all(|&len| is_smooth(len, 13))
    }
}

fn print_cells(cells: impl IntoIterator<Item = String>) {
    println!("| {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

fn print_heading(titles: Vec<String>) {
    let rule = "--:|".repeat(titles.len() - 1);
    println!();
    print_cells(titles);
    println!("|---|{rule}");
}

fn ratio(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.2}"))
}

pub fn print_header(names: &[&str]) {
    println!("\nTimes are microseconds per call. A ratio above 1 means that Morpho is faster.");
    println!("The last three columns list {}.", names.join(" / "));
    let peers = names[1..].iter().flat_map(|&name| [name, "ratio"]);
    let titles = ["Case", "Copy", names[0], "in copies"].into_iter().chain(peers);
    print_heading(titles.chain(["Plan, ms", "Scratch, MiB", "Error, eps"]).map(String::from).collect());
}

pub fn print_row(row: &Row) {
    let mut cells = vec![row.case.to_string(), format!("{:.1}", row.copy_seconds * 1e6)];
    for (library, timing) in row.timings.iter().enumerate() {
        cells.push(match timing {
            Ok(timing) => format!("{:.1}{}", timing.seconds * 1e6, if timing.right { "" } else { " WRONG" }),
            Err(_) => "refused".into(),
        });
        let seconds = row.seconds(library);
        cells.push(ratio(if library == 0 {
            seconds.map(|ours| ours / row.copy_seconds)
        } else {
            row.speedup(seconds)
        }));
    }
    let details: [fn(&Timing) -> String; 3] = [
        |timing| format!("{:.0}", timing.plan_seconds * 1e3),
        |timing| timing.scratch_bytes.div_ceil(1 << 20).to_string(),
        |timing| if timing.error < 1e3 { format!("{:.1}", timing.error) } else { format!("{:.0e}", timing.error) },
    ];
    for detail in details {
        let values: Vec<_> = row.timings.iter().map(|timing| timing.as_ref().map_or("-".into(), detail)).collect();
        cells.push(values.join("/"));
    }
    print_cells(cells);
}

fn geometric_mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp())
}

type Group = (&'static str, fn(&Row) -> bool);

const GROUPS: [Group; 4] = [
    ("All rows", |_| true),
    ("Roomy: the fastest peer needs two copies' time", Row::is_roomy),
    ("Complex with factors to 13", Row::is_plain_complex),
    ("Real, or with a larger factor", |row| !row.is_plain_complex()),
];

pub fn print_summary(names: &[&str], rows: &[Row]) {
    // The rival after the last peer is the fastest peer of each row.
    let speedup =
        |row: &Row, rival| row.speedup(if rival < names.len() { row.seconds(rival) } else { row.fastest_peer() });
    let rivals = 1..names.len() + usize::from(names.len() > 2);
    let titled = |title: &str, cell: &dyn Fn(usize) -> String| {
        [title.into()].into_iter().chain(rivals.clone().map(cell)).collect()
    };
    if !rivals.is_empty() {
        print_heading(titled("Geometric mean of the ratio (rows)", &|rival| {
            names.get(rival).copied().unwrap_or("fastest peer").into()
        }));
        for (title, includes) in GROUPS {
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
    let copies: Vec<_> = rows.iter().filter_map(|row| Some(row.seconds(0)? / row.copy_seconds)).collect();
    println!("\nMorpho's time in copies, geometric mean: {}.", ratio(geometric_mean(&copies)));
    let medians = names.iter().enumerate().filter_map(|(library, name)| {
        let mut times: Vec<_> =
            rows.iter().filter_map(|row| Some(row.timings[library].as_ref().ok()?.plan_seconds)).collect();
        times.sort_by(f64::total_cmp);
        Some(format!("{name} {:.1} ms", times.get(times.len() / 2)? * 1e3))
    });
    println!("Median plan time: {}.", medians.collect::<Vec<_>>().join(", "));
    for (at, which) in ["first", "repeated"].into_iter().enumerate() {
        let mut bakes: Vec<_> = rows.iter().filter_map(|row| Some((row.bakes?[at] * 1e3, &row.case))).collect();
        bakes.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((slowest, case)) = bakes.last() {
            let [median, most] = [5, 9].map(|tenths| bakes[bakes.len() * tenths / 10].0);
            println!(
                "Morpho's {which} bakes, ms: median {median:.3}, nine in ten within {most:.3}, {slowest:.3} at {case}."
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_and_refusing_peers_do_not_count() {
        let timing = |seconds, right| Ok(Timing { seconds, plan_seconds: 0.0, scratch_bytes: 0, error: 1.0, right });
        let timings = vec![timing(2.0, true), timing(1.0, false), Err(anyhow::anyhow!("refused")), timing(3.0, true)];
        let mut row = Row { case: "c2c:f32:34".parse().unwrap(), copy_seconds: 1.5, bakes: None, timings };
        assert_eq!(row.speedup(row.fastest_peer()), Some(1.5));
        assert!(row.is_roomy() && !row.is_plain_complex());
        row.copy_seconds = 1.6;
        assert!(!row.is_roomy());
        assert!((geometric_mean(&[1.0, 4.0, 16.0]).unwrap() - 4.0).abs() < 1e-12);
    }
}
