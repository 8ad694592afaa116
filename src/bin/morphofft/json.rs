//! Results as JSON Lines: one object on each line, written as soon as it is known.

use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct JsonChoice {
    /// Also write each result to this file, as a line of JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

impl JsonChoice {
    pub fn create(&self) -> Result<JsonLines> {
        self.json.as_deref().map_or(Ok(JsonLines(None)), |file| JsonLines::open(file, false))
    }
}

/// Without a file, it writes nothing.
pub struct JsonLines(Option<File>);

impl JsonLines {
    pub fn open(file: &Path, append: bool) -> Result<Self> {
        let opened = File::options().create(true).write(true).append(append).truncate(!append).open(file);
        Ok(Self(Some(opened.with_context(|| format!("cannot write {}", file.display()))?)))
    }

    /// One write for each line, so that a run which is cut short leaves only whole lines.
    pub fn write(&self, record: &impl Serialize) -> Result<()> {
        let Some(mut file) = self.0.as_ref() else { return Ok(()) };
        file.write_all((serde_json::to_string(record)? + "\n").as_bytes()).context("writing the JSON file")
    }
}

pub fn read<T: DeserializeOwned>(file: &Path) -> Result<Vec<T>> {
    let text = std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let records = serde_json::Deserializer::from_str(&text).into_iter();
    records.collect::<Result<_, _>>().with_context(|| format!("reading {}", file.display()))
}
