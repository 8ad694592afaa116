//! Results as JSON Lines: one object on each line, written as soon as it is known.

use anyhow::{Context, Result};
use serde::Serialize;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct JsonChoice {
    /// Also write each result to this file, as a line of JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

impl JsonChoice {
    pub fn create(&self) -> Result<JsonLines> {
        let create = |path: &PathBuf| File::create(path).with_context(|| format!("cannot write {}", path.display()));
        self.json.as_ref().map(create).transpose().map(JsonLines)
    }
}

pub struct JsonLines(Option<File>);

impl JsonLines {
    pub fn write(&self, record: &impl Serialize) -> Result<()> {
        let Some(mut file) = self.0.as_ref() else { return Ok(()) };
        file.write_all((serde_json::to_string(record)? + "\n").as_bytes()).context("writing the JSON file")
    }
}
