//! The tables of `--host`. Ratios are to Morpho FFT on ordinary memory.

use super::{Group, print_means, time_cell};
use crate::case::Task;
use crate::commands::bench::results::{Header, Row};
use crate::table::{print_cells, print_heading, ratio};
use morphofft::End;

fn mebibytes(row: &Row) -> f64 {
    row.case.trial().problem.bytes(End::Input) as f64 / f64::from(1 << 20)
}

fn speedup(header: &Header, row: &Row, peer: &str) -> Option<f64> {
    row.speedup(&header.ours.first()?.name, row.seconds(peer))
}

fn is_long_single(Row { case, .. }: &Row) -> bool {
    let is_long = matches!(case.lengths[..], [len] if (1 << 20..=1 << 23).contains(&len));
    is_long && case.batch == 1 && case.outer_loops.is_empty() && case.task == Task::Fourier
}

pub fn print_header(header: &Header) {
    let peers = header.peers.iter().flat_map(|peer| [&*peer.name, "ratio"]);
    print_heading(["Case", "Input, MiB"].into_iter().chain(header.ours.iter().map(|it| &*it.name)).chain(peers));
}

pub fn print_row(header: &Header, row: &Row) {
    let ours = header.ours.iter().map(|it| time_cell(row.cell(&it.name)));
    let peers =
        header.peers.iter().flat_map(|it| [time_cell(row.cell(&it.name)), ratio(speedup(header, row, &it.name))]);
    print_cells([row.case.to_string(), format!("{:.2}", mebibytes(row))].into_iter().chain(ours).chain(peers));
}

const GROUPS: [Group; 3] = [
    ("8 MiB and more", |row| mebibytes(row) >= 8.0),
    ("Less than 8 MiB", |row| mebibytes(row) < 8.0),
    ("Single 1D transforms of 2^20 to 2^23 points", is_long_single),
];

pub fn print_summary(header: &Header, rows: &[Row]) {
    let peers = &header.names()[header.ours.len()..];
    if !peers.is_empty() {
        print_heading(["Geometric mean of the ratio (rows)"].iter().chain(peers));
        print_means(&GROUPS, rows, peers.len(), |row, peer| speedup(header, row, peers[peer]));
    }
}
