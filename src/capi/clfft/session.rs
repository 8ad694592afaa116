//! What holds from the first Setup to the last Teardown.

use crate::capi::contexts;
use crate::engine::Files;
use crate::{Options, default_cache_folder, default_tuning_file};
use parking_lot::Mutex;
use std::env::var_os;
use std::path::PathBuf;

#[derive(Clone)]
pub struct Config {
    pub files: Files,
    avoid_scratch: bool,
    pub dump_kernels: bool,
}

impl Config {
    pub fn options(&self) -> Options {
        Options { avoid_scratch: self.avoid_scratch, ..Options::default() }
    }

    fn from_environment(dump_kernels: bool) -> Self {
        // The cache deletes old files, so it keeps to a folder of its own inside the user's.
        let chosen = var_os("CLFFT_CACHE_PATH").filter(|path| !path.is_empty());
        let cache_folder = chosen.map(|path| PathBuf::from(path).join("morphofft")).or_else(default_cache_folder);
        Self {
            files: Files { cache_folder, tuning_file: default_tuning_file() },
            avoid_scratch: var_os("CLFFT_REQUEST_LIB_NOMEMALLOC").is_some(),
            dump_kernels,
        }
    }
}

struct Session {
    setups: usize,
    config: Config,
}

static SESSION: Mutex<Option<Session>> = Mutex::new(None);

pub fn config() -> Config {
    SESSION.lock().as_ref().map_or_else(|| Config::from_environment(false), |session| session.config.clone())
}

pub fn enter(dump_kernels: bool) {
    let mut session = SESSION.lock();
    let (setups, dumping) = session.as_ref().map_or((0, false), |open| (open.setups, open.config.dump_kernels));
    *session = Some(Session { setups: setups + 1, config: Config::from_environment(dumping || dump_kernels) });
    contexts::keep_latest(true);
}

/// Undoes one `enter`. If none is left, runs `on_last` before another can begin.
pub fn leave<T>(on_last: impl FnOnce() -> T) -> Option<T> {
    let mut session = SESSION.lock();
    if let Some(open) = session.as_mut().filter(|open| open.setups > 1) {
        open.setups -= 1;
        return None;
    }
    *session = None;
    contexts::keep_latest(false);
    contexts::release_own();
    Some(on_last())
}
