//! What the benchmark finds. As JSON, a header is followed by a line for each row.

use super::libraries::Identity;
use crate::case::Case;
use crate::json;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The data stays on the device.
    Device,
    /// The same, with shorter bursts and no timing of bakes.
    Corners,
    /// From host memory to host memory.
    Host,
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub mode: Mode,
    pub device: String,
    /// Morpho FFT through each interface.
    pub ours: Vec<Identity>,
    pub peers: Vec<Identity>,
}

impl Header {
    /// The first `ours` of the libraries are Morpho FFT. A name that comes again is marked, since cells go by it.
    pub fn new<'a>(mode: Mode, device: String, libraries: impl Iterator<Item = &'a Identity>, ours: usize) -> Self {
        let mut all: Vec<Identity> = Vec::new();
        for mut library in libraries.cloned() {
            while all.iter().any(|earlier| earlier.name == library.name) {
                library.name.push('\'');
            }
            all.push(library);
        }
        Self { mode, device, peers: all.split_off(ours), ours: all }
    }

    pub fn libraries(&self) -> impl Iterator<Item = &Identity> {
        self.ours.iter().chain(&self.peers)
    }

    pub fn names(&self) -> Vec<&str> {
        self.libraries().map(|library| library.name.as_str()).collect()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Timing {
    pub seconds: f64,
    pub plan_seconds: f64,
    /// The seconds that Morpho FFT takes to create and bake the plan: at first, and once more.
    pub bakes: Option<[f64; 2]>,
    pub scratch_bytes: Option<usize>,
    /// The relative L2 error, in units of the output's epsilon.
    pub error: f64,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub enum Outcome {
    Right(Timing),
    Wrong(Timing),
    Refused {
        why: String,
    },
    /// It crashed or hung.
    Failed {
        why: String,
    },
}

/// One library on one case.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cell {
    pub library: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl Cell {
    pub fn timing(&self) -> Option<&Timing> {
        match &self.outcome {
            Outcome::Right(timing) | Outcome::Wrong(timing) => Some(timing),
            _ => None,
        }
    }

    /// The time, if the result was right.
    pub fn seconds(&self) -> Option<f64> {
        if let Outcome::Right(timing) = &self.outcome { Some(timing.seconds) } else { None }
    }

    pub fn fault(&self) -> Option<String> {
        match &self.outcome {
            Outcome::Right(_) => None,
            Outcome::Wrong(timing) => Some(format!("its error is {:.1e} eps", timing.error)),
            Outcome::Refused { why } | Outcome::Failed { why } => Some(why.clone()),
        }
    }
}

/// A library that did not take part has no cell.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub case: Case,
    pub copy_seconds: Option<f64>,
    pub ours: Vec<Cell>,
    pub peers: Vec<Cell>,
}

impl Row {
    pub fn cell(&self, library: &str) -> Option<&Cell> {
        self.ours.iter().chain(&self.peers).find(|cell| cell.library == library)
    }

    pub fn seconds(&self, library: &str) -> Option<f64> {
        self.cell(library)?.seconds()
    }

    pub fn fastest_peer(&self) -> Option<f64> {
        self.peers.iter().filter_map(Cell::seconds).min_by(f64::total_cmp)
    }

    /// How many times as fast as `rival` seconds a library is.
    pub fn speedup(&self, library: &str, rival: Option<f64>) -> Option<f64> {
        Some(rival? / self.seconds(library)?)
    }

    pub fn in_copies(&self, library: &str) -> Option<f64> {
        Some(self.seconds(library)? / self.copy_seconds?)
    }

    /// Whether the fastest peer needs two copies' time.
    pub fn is_roomy(&self) -> bool {
        self.fastest_peer().zip(self.copy_seconds).is_some_and(|(peer, copy)| peer >= 2.0 * copy)
    }
}

/// What `--json` wrote.
pub fn read(file: &Path) -> Result<(Header, Vec<Row>)> {
    let foreign = || format!("{} is not what `morphofft bench --json` writes", file.display());
    let mut lines = json::read::<serde_json::Value>(file)?.into_iter();
    let header = serde_json::from_value(lines.next().with_context(foreign)?).with_context(foreign)?;
    Ok((header, lines.map(serde_json::from_value).collect::<Result<_, _>>().with_context(foreign)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_and_refusing_peers_do_not_count() {
        let timing = |seconds| Timing { seconds, plan_seconds: 0.0, bakes: None, scratch_bytes: None, error: 1.0 };
        let cell = |library: &str, outcome| Cell { library: library.into(), outcome };
        let ours = vec![cell("a", Outcome::Right(timing(2.0))), cell("c", Outcome::Right(timing(1.0)))];
        let peers = [Outcome::Wrong(timing(1.0)), Outcome::Refused { why: "no".into() }, Outcome::Right(timing(3.0))];
        let peers = peers.map(|outcome| cell("peer", outcome)).into();
        let mut row = Row { case: "c2c:f32:34".parse().unwrap(), copy_seconds: Some(1.5), ours, peers };
        assert_eq!(["a", "b", "c"].map(|name| row.speedup(name, row.fastest_peer())), [Some(1.5), None, Some(3.0)]);
        assert!(row.is_roomy());
        row.copy_seconds = Some(1.6);
        assert!(!row.is_roomy());
    }
}
