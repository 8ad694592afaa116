//! The disk cache. Any failure here only costs time, so none is reported.

use blake3::{Hash, OUT_LEN};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const MOST_BYTES: u64 = 1 << 30;
const MOST_FILE_BYTES: u64 = 64 << 20;
/// Ends the name of each file, finished or not. No other file is ever deleted.
const SUFFIX: &str = ".morphofft";

pub fn cache_key(parts: &[&str]) -> Hash {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&part.len().to_le_bytes()).update(part.as_bytes());
    }
    hasher.finalize()
}

/// Whether a source may read other files. Its text then does not decide its program, so no cache may serve it.
pub fn reads_files(source: &str) -> bool {
    let mut directives = source.lines().filter_map(|line| Some(line.split_once('#')?.1));
    directives.any(|directive| ["include", "import", "embed"].iter().any(|word| directive.contains(word)))
}

/// A folder of files, each a checksum and then the contents. With no folder, nothing is kept.
pub struct DiskCache(pub Option<PathBuf>);

impl DiskCache {
    pub fn load(&self, key: &Hash) -> Option<Vec<u8>> {
        let folder = self.0.as_deref().filter(|folder| is_private_folder(folder))?;
        let path = file_path(folder, key);
        let mut file = open_plain_file(&path, MOST_FILE_BYTES).ok()?;
        let metadata = file.metadata().ok().filter(is_private)?;
        let (mut stored, mut contents) = ([0; OUT_LEN], Vec::new());
        file.read_exact(&mut stored).and_then(|()| file.read_to_end(&mut contents)).ok()?;
        // The oldest files go first, so one in use is kept young.
        if metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > Duration::from_hours(1))) {
            // Windows sets the time only through a handle that may write.
            let _ = File::options().append(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        (checksum(key, &contents) == stored).then_some(contents)
    }

    pub fn store(&self, key: &Hash, contents: &[u8]) {
        let Some(folder) = &self.0 else { return };
        // Listing a full folder takes as long as a short compile, so only some stores do it.
        if write(folder, key, contents).is_ok() && key.as_bytes()[0] < 8 {
            let _ = trim(folder, MOST_BYTES);
        }
    }

    pub fn load_value<T: DeserializeOwned>(&self, key: &Hash) -> Option<T> {
        serde_json::from_slice(&self.load(key)?).ok()
    }

    pub fn store_value(&self, key: &Hash, value: &impl Serialize) {
        if let Some(json) = self.0.as_ref().and_then(|_| serde_json::to_vec(value).ok()) {
            self.store(key, &json);
        }
    }
}

/// Refuses a pipe or a device, on which opening or reading might never end.
pub fn open_plain_file(path: &Path, most_bytes: u64) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK | libc::O_NOCTTY);
    let file = options.read(true).open(path)?;
    match file.metadata()? {
        metadata if metadata.is_file() && metadata.len() <= most_bytes => Ok(file),
        _ => Err(io::Error::other(format!("it is not a plain file of at most {most_bytes} bytes"))),
    }
}

fn file_path(folder: &Path, key: &Hash) -> PathBuf {
    folder.join(format!("{key}{SUFFIX}"))
}

/// Covers the key too, so that a file is good under one name only.
fn checksum(key: &Hash, contents: &[u8]) -> Hash {
    blake3::keyed_hash(key.as_bytes(), contents)
}

fn write(folder: &Path, key: &Hash, contents: &[u8]) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    if !is_private_folder(folder) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let mut file = tempfile::Builder::new().prefix("unfinished-").suffix(SUFFIX).tempfile_in(folder)?;
    file.write_all(checksum(key, contents).as_bytes())?;
    file.write_all(contents)?;
    file.persist(file_path(folder, key))?;
    Ok(())
}

/// Deletes the oldest files until the rest fit.
fn trim(folder: &Path, most_bytes: u64) -> io::Result<()> {
    let ours = fs::read_dir(folder)?.flatten().filter(|entry| entry.file_name().to_string_lossy().ends_with(SUFFIX));
    let described = ours.filter_map(|entry| {
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len().next_multiple_of(4096), entry.path()))
    });
    let mut files: Vec<_> = described.collect();
    files.sort();
    let mut total = 0;
    for (_, bytes, path) in files.into_iter().rev() {
        total += bytes;
        if total > most_bytes {
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(unix)]
fn is_private_folder(folder: &Path) -> bool {
    fs::metadata(folder).is_ok_and(|metadata| is_private(&metadata))
}

/// Windows closes a user's profile to other users. Most other folders are open to all of them.
#[cfg(windows)]
fn is_private_folder(folder: &Path) -> bool {
    let profile = dirs::home_dir().and_then(|profile| profile.canonicalize().ok());
    profile.is_some_and(|profile| folder.canonicalize().is_ok_and(|folder| folder.starts_with(profile)))
}

/// Whether no other user can write it. A binary for a CPU device is code that runs in this process.
#[cfg(unix)]
fn is_private(metadata: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    // SAFETY: the call has no preconditions.
    metadata.uid() == unsafe { libc::geteuid() } && metadata.mode() & 0o022 == 0
}

/// A file inherits the rights of its folder.
#[cfg(windows)]
fn is_private(_: &Metadata) -> bool {
    true
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::PermissionsExt;

    fn cache() -> (tempfile::TempDir, PathBuf, DiskCache) {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("cache");
        (parent, folder.clone(), DiskCache(Some(folder)))
    }

    #[test]
    fn only_a_directive_reads_files() {
        for source in ["#include <a>", "int a;\n/**/ # include NAME", "#if __has_include(<a>)", "#import \"a\""] {
            assert!(reads_files(source), "{source}");
        }
        assert!(!reads_files("#define GAIN 2\n// Gaps are included."));
    }

    #[test]
    fn a_damaged_or_renamed_file_is_not_loaded() {
        let (_parent, folder, cache) = cache();
        let (stored, other) = (cache_key(&["ab", "c"]), cache_key(&["a", "bc"]));
        cache.store(&stored, b"binary");
        assert_eq!(cache.load(&stored).unwrap(), b"binary");
        let good = fs::read(file_path(&folder, &stored)).unwrap();
        fs::write(file_path(&folder, &other), &good).unwrap();
        assert_eq!(cache.load(&other), None);
        for index in 0..good.len() {
            let mut flipped = good.clone();
            flipped[index] ^= 1;
            for damaged in [&good[..index], &flipped] {
                fs::write(file_path(&folder, &stored), damaged).unwrap();
                assert_eq!(cache.load(&stored), None);
            }
        }
    }

    #[test]
    fn what_others_can_write_is_not_loaded() {
        let (_parent, folder, cache) = cache();
        let key = cache_key(&["source"]);
        cache.store(&key, b"binary");
        for path in [file_path(&folder, &key), folder] {
            for (mode, is_loaded) in [(0o720, false), (0o702, false), (0o755, true)] {
                fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
                assert_eq!(cache.load(&key).is_some(), is_loaded);
            }
        }
    }

    #[test]
    fn what_another_user_owns_is_not_private() {
        // Only root can give a file away, and for everyone else root is another user.
        let own = tempfile::NamedTempFile::new().unwrap();
        let given_away = std::os::unix::fs::chown(own.path(), Some(u16::MAX.into()), None).is_ok();
        assert!(!is_private(&fs::metadata(if given_away { own.path() } else { Path::new("/") }).unwrap()));
    }

    #[test]
    fn whatever_takes_the_place_of_a_file_or_the_folder_costs_only_the_entry() {
        let (_parent, folder, cache) = cache();
        let key = cache_key(&["source"]);
        let path = &file_path(&folder, &key);
        let obstacles: [&dyn Fn(); 4] = [
            &|| assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success()),
            &|| std::os::unix::fs::symlink(path, path).unwrap(),
            &|| File::create(path).unwrap().set_len(1 << 36).unwrap(),
            &|| fs::create_dir(path).unwrap(),
        ];
        cache.store(&key, b"binary");
        for obstruct in obstacles {
            assert_eq!(cache.load(&key).unwrap(), b"binary");
            fs::remove_file(path).unwrap();
            obstruct();
            assert_eq!(cache.load(&key), None);
            cache.store(&key, b"binary");
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        fs::remove_dir_all(&folder).unwrap();
        fs::write(&folder, "no folder").unwrap();
        cache.store(&key, b"binary");
        assert_eq!(cache.load(&key), None);
    }

    #[test]
    fn a_randomly_damaged_file_is_not_loaded() {
        let (_parent, folder, cache) = cache();
        let key = cache_key(&["source"]);
        cache.store(&key, &[7; 3000]);
        let good = fs::read(file_path(&folder, &key)).unwrap();
        for damaged in crate::fuzz::damaged_copies(&good, 300) {
            fs::write(file_path(&folder, &key), &damaged).unwrap();
            assert_eq!(cache.load(&key).is_some(), damaged == good);
        }
    }

    #[test]
    fn readers_never_see_half_a_file() {
        let (_parent, _, cache) = cache();
        let key = cache_key(&["source"]);
        std::thread::scope(|scope| {
            for byte in 0..4 {
                let cache = &cache;
                scope.spawn(move || {
                    for _ in 0..50 {
                        cache.store(&key, &[byte; 50_000]);
                        assert_eq!(cache.load(&key).unwrap().len(), 50_000);
                    }
                });
            }
        });
    }

    #[test]
    fn trimming_takes_the_longest_unused_of_our_files() {
        let (_parent, folder, cache) = cache();
        let keys = ["oldest", "older", "old", "new"].map(|name| cache_key(&[name]));
        for (days, key) in (1..).zip(&keys) {
            cache.store(key, b"binary");
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(days * 86_400);
            File::open(file_path(&folder, key)).unwrap().set_modified(time).unwrap();
        }
        fs::write(folder.join("notes"), [0; 20_000]).unwrap();
        cache.load(&keys[0]).unwrap();
        trim(&folder, 2 * 4096).unwrap();
        assert_eq!(keys.map(|key| cache.load(&key).is_some()), [true, false, false, true]);
        assert!(folder.join("notes").exists());
    }
}
