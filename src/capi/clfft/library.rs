//! The exports that concern the library as a whole.

use super::plan::PLANS;
use super::session;
use super::status::export;
use super::types::*;
use super::version::*;
use crate::capi::background;
use crate::capi::pointers::{required, write, write_both};
use opencl3::types::cl_uint;

/// Fills in the version and clears the flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftInitSetupData(data: *mut clfftSetupData) -> clfftStatus {
    let (major, minor, patch) = (clfftVersionMajor, clfftVersionMinor, clfftVersionPatch);
    export("clfftInitSetupData", || unsafe { write(data, clfftSetupData { major, minor, patch, debugFlags: 0 }) })
}

/// Reads the environment and the flags of `data`, which may be NULL. Calling this is optional.
/// Calls are counted, so that several parts of a program can each set up and tear down.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftSetup(data: *const clfftSetupData) -> clfftStatus {
    export("clfftSetup", || {
        session::enter(unsafe { data.as_ref() }.is_some_and(|data| data.debugFlags & CLFFT_DUMP_PROGRAMS != 0));
        Ok(())
    })
}

/// Undoes one setup. The last one destroys every plan and releases every context.
/// The library can be used again afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn clfftTeardown() -> clfftStatus {
    export("clfftTeardown", || {
        if let Some(plans) = session::leave(|| PLANS.remove_all()) {
            drop(plans);
            background::wait();
        }
        Ok(())
    })
}

/// Gives the release of clFFT whose behaviour this library keeps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clfftGetVersion(major: *mut cl_uint, minor: *mut cl_uint, patch: *mut cl_uint) -> clfftStatus {
    export("clfftGetVersion", || unsafe {
        required(patch)?;
        write_both((major, minor), (clfftVersionMajor, clfftVersionMinor))?;
        write(patch, clfftVersionPatch)
    })
}
