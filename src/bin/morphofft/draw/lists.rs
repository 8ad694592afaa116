//! The built-in lists of cases to time.

use crate::case::{Case, Kind};
use crate::session::DeviceKind;
use morphofft::Precision;

fn parse(row: &str) -> Case {
    row.parse().expect("the list holds valid cases")
}

/// The benchmark's cases for a kind of device.
pub fn listed(device: DeviceKind) -> impl Iterator<Item = Case> {
    let first_column = if device == DeviceKind::Cpu { "cpu\t" } else { "gpu\t" };
    let rows =
        include_str!("../../../../bench/cases.tsv").lines().filter_map(move |row| row.strip_prefix(first_column));
    rows.map(|row| parse(&row.replace('\t', ":")))
}

/// The benchmark's convolutions.
pub fn convolutions() -> impl Iterator<Item = Case> {
    const ROWS: [&str; 5] = [
        "c2c:f32:4096:8192:product",
        "c2c:f32:65536:512:product",
        "c2c:f32:1048576:32:product",
        "c2c:f32:1024x1024:32:product",
        "r2r:f64:4194304:1:square",
    ];
    ROWS.into_iter().map(parse)
}

/// The benchmark's jobs on host memory, from 32 KiB to 256 MiB.
pub fn from_host() -> impl Iterator<Item = Case> {
    const ROWS: [&str; 16] = [
        "c2c:f32:4096:1",
        "c2c:f32:1024:16",
        "c2c:f32:65536:1",
        "r2c:f32:4096:64",
        "c2c:f32:512x512:1",
        "c2c:f32:32768:16",
        "c2c:f32:1048576:1",
        "c2c:f32:2097152:1",
        "c2c:f32:4194304:1",
        "c2c:f32:8388608:1",
        "c2c:f32:1024:1024",
        "c2c:f64:4096:256",
        "r2c:f32:8192:1024",
        "c2c:f32:1024x1024:8",
        "c2c:f32:256x256x256:1",
        "c2c:f32:4096:8192",
    ];
    ROWS.into_iter().map(parse)
}

/// The rows of the chart: every power of two and some other shapes, each with 256 MiB, or 8 MiB for a CPU.
pub fn by_length(device: DeviceKind) -> impl Iterator<Item = Case> {
    const OTHERS: [&[u64]; 5] = [&[1000], &[1009], &[100_000], &[1024, 1024], &[96, 96, 96]];
    let most = if device == DeviceKind::Cpu { 20 } else { 25 };
    let shapes = (4..=most).map(|bits| vec![1 << bits]).chain(OTHERS.map(Vec::from));
    shapes.map(move |lengths| {
        Case::new(Kind::Complex, Precision::Single, &lengths, (1 << most) / lengths.iter().product::<u64>())
    })
}
