//! The tables of `morphofft bench --host`. Ratios are to the first contender, Morpho FFT on ordinary memory.

use crate::case::Task;
use crate::commands::bench::report::{geometric_mean, print_cells, print_heading, ratio};
use crate::workload::Workload;
use morphofft::End;

#[derive(Clone, Copy)]
pub enum Outcome {
    Seconds(f64),
    Wrong,
    Refused,
    Absent,
}

impl Outcome {
    pub fn seconds(self) -> Option<f64> {
        if let Self::Seconds(seconds) = self { Some(seconds) } else { None }
    }
}

pub struct Row<'a> {
    pub workload: &'a Workload,
    pub outcomes: Vec<Outcome>,
}

impl Row<'_> {
    fn mebibytes(&self) -> f64 {
        self.workload.bytes(End::Input) as f64 / f64::from(1 << 20)
    }

    fn speedup(&self, rival: usize) -> Option<f64> {
        Some(self.outcomes[rival].seconds()? / self.outcomes[0].seconds()?)
    }

    fn is_long_single(&self) -> bool {
        let case = &self.workload.case;
        let is_long = matches!(case.lengths[..], [len] if (1 << 20..=1 << 23).contains(&len));
        is_long && case.batch == 1 && case.outer_loops.is_empty() && matches!(case.task, Task::Fourier)
    }

    pub fn print(&self, ours: usize) {
        let cells = self.outcomes.iter().enumerate().flat_map(|(index, outcome)| {
            let time = match outcome {
                Outcome::Seconds(seconds) => format!("{:.1}", seconds * 1e6),
                Outcome::Wrong => "WRONG".into(),
                Outcome::Refused => "refused".into(),
                Outcome::Absent => "n/a".into(),
            };
            [time].into_iter().chain((index >= ours).then(|| ratio(self.speedup(index))))
        });
        print_cells([self.workload.case.to_string(), format!("{:.2}", self.mebibytes())].into_iter().chain(cells));
    }
}

pub fn print_header(names: &[&str], ours: usize) {
    println!("\nTimes are microseconds per call. A ratio above 1 means that Morpho, on ordinary memory, is faster.");
    let peers = names[ours..].iter().flat_map(|&name| [name, "ratio"]);
    let titles = ["Case", "Input, MiB"].into_iter().chain(names[..ours].iter().copied()).chain(peers);
    print_heading(titles.map(String::from).collect());
}

type Group = (&'static str, fn(&Row) -> bool);

const GROUPS: [Group; 3] = [
    ("8 MiB and more", |row| row.mebibytes() >= 8.0),
    ("Less than 8 MiB", |row| row.mebibytes() < 8.0),
    ("Single 1D transforms of 2^20 to 2^23 points", |row| row.is_long_single()),
];

pub fn print_summary(names: &[&str], ours: usize, rows: &[Row]) {
    if names.len() == ours {
        return;
    }
    let titles = ["Geometric mean of the ratio (rows)"].iter().chain(&names[ours..]);
    print_heading(titles.map(|&title| title.into()).collect());
    for (title, includes) in GROUPS.into_iter().filter(|(_, includes)| rows.iter().any(includes)) {
        let means = (ours..names.len()).map(|rival| {
            let speedups: Vec<_> =
                rows.iter().filter(|row| includes(row)).filter_map(|row| row.speedup(rival)).collect();
            format!("{} ({})", ratio(geometric_mean(&speedups)), speedups.len())
        });
        print_cells([title.into()].into_iter().chain(means));
    }
}
