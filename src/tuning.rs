//! The tuning file: for each device, the recipes that `morphofft tune` found fastest.

use crate::device::open_plain_file;
use crate::plan::Recipe;
use crate::{Axis, Problem};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
/// Room for thousands of entries. Every context that bakes parses the whole file.
const MOST_BYTES: u64 = 4 << 20;

/// The file that `MORPHOFFT_TUNING` names, none if that is empty, and otherwise the user's own.
pub fn default_tuning_file() -> Option<PathBuf> {
    match std::env::var_os("MORPHOFFT_TUNING") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => dirs::config_dir().map(|folder| folder.join("morphofft").join("tuning.json")),
    }
}

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u32,
    /// Entries stay unparsed, so that one which this build cannot read harms no other and is not lost.
    devices: BTreeMap<String, Vec<Value>>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    problem: Problem,
    recipe: Recipe,
}

/// One device's tuned recipes.
#[derive(Default)]
pub struct Tuning(HashMap<Problem, Recipe>);

impl Tuning {
    /// Leaves out whatever cannot be read.
    pub fn load(file: &Path, device: &str) -> Self {
        let values = read(file).ok().and_then(|mut contents| contents.devices.remove(device)).unwrap_or_default();
        let entries = values.iter().filter_map(|value| Entry::deserialize(value).ok());
        Self(entries.map(|entry| (entry.problem, entry.recipe)).collect())
    }

    pub fn recipe(&self, problem: &Problem) -> Option<&Recipe> {
        if self.0.is_empty() { None } else { self.0.get(&canonical(problem)) }
    }

    /// Adds or replaces these entries and keeps all others. A file that cannot be read is left alone.
    pub fn store(file: &Path, device: &str, winners: &[(&Problem, &Recipe)]) -> io::Result<()> {
        let file = std::path::absolute(file)?;
        let folder = file.parent().ok_or(io::ErrorKind::IsADirectory)?;
        std::fs::create_dir_all(folder)?;
        // The file itself is replaced, so writers take turns by another.
        let turn = std::fs::File::create(file.with_extension("lock"))?;
        turn.lock()?;
        let mut contents = read(&file)?;
        let values = contents.devices.entry(device.into()).or_default();
        for &(problem, recipe) in winners {
            let entry = serde_json::to_value(Entry { problem: canonical(problem), recipe: recipe.clone() })?;
            values.retain(|old| old["problem"] != entry["problem"]);
            values.push(entry);
        }
        let json = serde_json::to_vec(&contents)?;
        if json.len() as u64 > MOST_BYTES {
            return Err(io::Error::other(format!("it would exceed {MOST_BYTES} bytes")));
        }
        let mut replacement = tempfile::NamedTempFile::new_in(folder)?;
        replacement.write_all(&json)?;
        replacement.as_file().sync_all()?;
        replacement.persist(file)?;
        Ok(())
    }
}

fn read(file: &Path) -> io::Result<Contents> {
    if !file.try_exists()? {
        return Ok(Contents { version: VERSION, devices: BTreeMap::new() });
    }
    let contents: Contents = serde_json::from_reader(io::BufReader::new(open_plain_file(file, MOST_BYTES)?))?;
    if contents.version != VERSION {
        return Err(io::Error::other(format!("it has version {}, not {VERSION}", contents.version)));
    }
    Ok(contents)
}

/// Clears what has no bearing on speed, and what programs set in any way they like.
fn canonical(problem: &Problem) -> Problem {
    let mut problem = problem.clone();
    problem.loops.retain(|batch| batch.len > 1);
    for axis in problem.axes.iter_mut().filter(|axis| axis.len == 1) {
        *axis = Axis { len: 1, input_stride: 0, output_stride: 0 };
    }
    problem
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Layout, Limits, Plan, Precision, Route};

    fn entry(len: u64) -> (Problem, Recipe) {
        let problem = Problem::dense(Precision::Single, Layout::Interleaved, Layout::Interleaved, &[len], 1);
        let recipe = Plan::new(&problem, &Limits::SMALL_GPU, false).unwrap().recipe().clone();
        (problem, recipe)
    }

    #[test]
    fn a_file_of_version_one_opens_whole() {
        let tuning = Tuning::load(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/tuning-v1.json")), "GPU");
        let stored = [(65536, 512, "[16.16x16 + 16.16x16 on 4x256 by 1]"), (127, 64, "[~14.9~x16 on 6x160]")];
        for (len, batch, recipe) in stored {
            let problem = Problem::dense(Precision::Single, Layout::Interleaved, Layout::Interleaved, &[len], batch);
            let plan = Plan::from_recipe(&problem, &Limits::LARGE_GPU, Route::Direct, tuning.recipe(&problem).unwrap());
            assert_eq!(plan.unwrap().recipe().to_string(), recipe);
        }
    }

    #[test]
    fn a_randomly_damaged_file_gives_recipes_that_are_refused_or_make_kernels() {
        let folder = tempfile::tempdir().unwrap();
        let (file, mut followed) = (folder.path().join("tuning.json"), 0);
        let entries = [12, 127, 1 << 16, 10007].map(entry);
        Tuning::store(&file, "one", &entries.each_ref().map(|(problem, recipe)| (problem, recipe))).unwrap();
        for damaged in crate::fuzz::damaged_copies(&std::fs::read(&file).unwrap(), 1000) {
            std::fs::write(&file, damaged).unwrap();
            let changed = Tuning::load(&file, "one").0.into_iter().filter(|entry| !entries.contains(entry));
            for (problem, recipe) in changed {
                if let Ok(plan) = Plan::from_recipe(&problem, &Limits::SMALL_GPU, Route::Direct, &recipe) {
                    assert!(
                        crate::kernel_sources(&plan).iter().all(|source| source.contains(crate::codegen::KERNEL_NAME)),
                        "{plan}"
                    );
                    followed += 1;
                }
            }
        }
        assert!(followed > 0);
    }

    #[test]
    fn writers_at_once_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let file = &folder.path().join("new/tuning.json");
        let entries = [8, 12, 64, 100, 512, 4096].map(entry);
        std::thread::scope(|scope| {
            for (problem, recipe) in &entries {
                for device in ["one", "other"] {
                    scope.spawn(move || Tuning::store(file, device, &[(problem, recipe)]).unwrap());
                }
            }
        });
        for tuning in ["one", "other"].map(|device| Tuning::load(file, device)) {
            assert!(entries.iter().all(|(problem, recipe)| tuning.recipe(problem) == Some(recipe)));
        }
        assert_eq!(Tuning::load(file, "third").recipe(&entries[0].0), None);
    }

    #[test]
    fn an_unreadable_entry_is_passed_over_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("tuning.json");
        std::fs::write(&file, r#"{"version":1,"devices":{"one":[7,{"problem":"from the future"}]}}"#).unwrap();
        let ((mut problem, recipe), (_, replaced)) = (entry(64), entry(4096));
        Tuning::store(&file, "one", &[(&problem, &replaced), (&problem, &recipe)]).unwrap();
        problem.loops.clear();
        assert_eq!(Tuning::load(&file, "one").recipe(&problem), Some(&recipe));
        assert_eq!(read(&file).unwrap().devices["one"].len(), 3);
    }

    #[test]
    fn an_unreadable_file_is_neither_used_nor_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (file, (problem, recipe)) = (folder.path().join("tuning.json"), entry(64));
        Tuning::store(&file, "one", &[(&problem, &recipe)]).unwrap();
        let good = std::fs::read_to_string(&file).unwrap();
        let (long, deep) =
            (good.clone() + &" ".repeat(MOST_BYTES as usize), good.replacen('[', &"[".repeat(100_000), 1));
        for bad in ["", &long, &deep, &good[..good.len() / 2], &good.replace(r#""version":1"#, r#""version":2"#)] {
            std::fs::write(&file, bad).unwrap();
            assert_eq!(Tuning::load(&file, "one").recipe(&problem), None);
            assert!(Tuning::store(&file, "one", &[(&problem, &recipe)]).is_err());
            assert_eq!(std::fs::read_to_string(&file).unwrap(), bad);
        }
    }
}
