//! NVIDIA's run-time compiler. It is no part of the driver, and is loaded only once a kernel is not in the cache.

use super::api::{Handle, functions, output};
use crate::device::nvidia::Capability;
use crate::device::{Source, c_string};
use crate::{Error, Result};
use parking_lot::Mutex;
use std::collections::btree_map::{BTreeMap, Entry};
use std::env::var_os;
use std::ffi::{c_char, c_int};
use std::path::{Path, PathBuf};
use std::ptr::null;

functions!(Functions {
    nvrtcGetNumSupportedArchs(count: &mut c_int);
    nvrtcGetSupportedArchs(list: *mut c_int);
    nvrtcCreateProgram(
        program: &mut Handle, text: *const c_char, name: *const c_char, header_count: c_int,
        headers: *const *const c_char, header_names: *const *const c_char
    );
    nvrtcDestroyProgram(program: &mut Handle);
    nvrtcCompileProgram(program: Handle, count: c_int, options: *const *const c_char);
    nvrtcGetProgramLogSize(program: Handle, bytes: &mut usize);
    nvrtcGetProgramLog(program: Handle, log: *mut u8);
    nvrtcGetCUBINSize(program: Handle, bytes: &mut usize);
    nvrtcGetCUBIN(program: Handle, image: *mut u8);
    nvrtcGetPTXSize(program: Handle, bytes: &mut usize);
    nvrtcGetPTX(program: Handle, image: *mut u8);
});

pub struct Compiler {
    /// Never unloaded, since NVRTC keeps state for each thread that has called it.
    functions: &'static Functions,
    /// Ten times the compute capability to compile for. For a device that is newer than NVRTC, the driver finishes.
    target: c_int,
    is_exact: bool,
}

/// The files to try, newest first. A driver cannot load the code of a later major version than its own.
fn files(driver_major: c_int) -> Vec<PathBuf> {
    if let Some(chosen) = var_os("MORPHOFFT_NVRTC").filter(|file| !file.is_empty()) {
        return vec![chosen.into()];
    }
    let toolkits = ["CUDA_HOME", "CUDA_PATH"].into_iter().filter_map(var_os).chain(["/usr/local/cuda".into()]);
    let libraries = toolkits.map(|root| PathBuf::from(root).join(if cfg!(windows) { "bin" } else { "lib64" }));
    // The loader's own search comes first, and also finds a copy that the program has loaded.
    let folders: Vec<_> = [PathBuf::new()].into_iter().chain(libraries).collect();
    let name = |major| match (cfg!(windows), major) {
        (true, 11) => "nvrtc64_112_0.dll".into(),
        (true, _) => format!("nvrtc64_{major}0_0.dll"),
        (false, 11) => "libnvrtc.so.11.2".into(),
        (false, _) => format!("libnvrtc.so.{major}"),
    };
    (11..=driver_major).rev().flat_map(|major| folders.iter().map(move |folder| folder.join(name(major)))).collect()
}

/// Each file is loaded once, however many contexts come and go.
fn loaded(file: &Path) -> Option<&'static Functions> {
    static LOADED: Mutex<BTreeMap<PathBuf, &Functions>> = Mutex::new(BTreeMap::new());
    match LOADED.lock().entry(file.into()) {
        Entry::Occupied(known) => Some(known.get()),
        Entry::Vacant(place) => Some(place.insert(Box::leak(Box::new(Functions::open(file.as_os_str()).ok()?)))),
    }
}

fn bytes(size: impl FnOnce(&mut usize) -> Result<()>, fill: impl FnOnce(*mut u8) -> Result<()>) -> Result<Vec<u8>> {
    let mut bytes = vec![0; output(size)?];
    fill(bytes.as_mut_ptr()).map(|()| bytes)
}

impl Compiler {
    pub fn find(capability: Capability, driver_major: c_int) -> Result<Self> {
        let (files, wanted) = (files(driver_major), capability.number() as c_int);
        let open = |file: &PathBuf| {
            let functions = loaded(file)?;
            // SAFETY: the list has room for the count.
            let mut known =
                vec![0; output(|count| unsafe { functions.nvrtcGetNumSupportedArchs(count) }).ok()? as usize];
            unsafe { functions.nvrtcGetSupportedArchs(known.as_mut_ptr()) }.ok()?;
            let target = known.into_iter().filter(|&target| target <= wanted).max()?;
            Some(Self { functions, target, is_exact: target == wanted })
        };
        files.iter().find_map(open).ok_or_else(|| Error::NoNvrtc(format!("none of {files:?} loads and knows this GPU")))
    }

    /// An image for the driver to load.
    pub fn compile(&self, source: &Source) -> Result<Vec<u8>> {
        let (nvrtc, target, kind) = (self.functions, self.target, if self.is_exact { "sm" } else { "compute" });
        let mut options = vec![format!("-arch={kind}_{target}"), format!("-DMORPHO_PTX={target}")];
        options.extend((source.registers > 0).then(|| format!("--maxrregcount={}", source.registers)));
        let options = options.iter().map(|option| c_string(option)).collect::<Result<Vec<_>>>()?;
        let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        let text = c_string(source.text)?;
        // SAFETY: the strings outlive the calls, and each result has the room that NVRTC asked for.
        unsafe {
            let mut program = output(|it| nvrtc.nvrtcCreateProgram(it, text.as_ptr(), null(), 0, null(), null()))?;
            let image = match nvrtc.nvrtcCompileProgram(program, options.len() as c_int, options.as_ptr()) {
                Ok(()) if self.is_exact => {
                    bytes(|size| nvrtc.nvrtcGetCUBINSize(program, size), |to| nvrtc.nvrtcGetCUBIN(program, to))
                }
                Ok(()) => bytes(|size| nvrtc.nvrtcGetPTXSize(program, size), |to| nvrtc.nvrtcGetPTX(program, to)),
                Err(_) => bytes(
                    |size| nvrtc.nvrtcGetProgramLogSize(program, size),
                    |to| nvrtc.nvrtcGetProgramLog(program, to),
                )
                .and_then(|log| Err(Error::from_compiler_log(&log))),
            };
            nvrtc.nvrtcDestroyProgram(&mut program).and(image)
        }
    }
}
