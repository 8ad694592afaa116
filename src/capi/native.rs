//! morphofft.h: what the vendors' interfaces lack.

use super::report;
use std::ffi::c_char;

/// Says in words why this thread's most recent failing call failed, with the compiler's log
/// if a kernel did not compile. The text is empty if no call has failed, and never NULL.
/// It belongs to the library and is valid until the thread's next failing call.
#[unsafe(no_mangle)]
pub extern "C" fn morphofftGetLastError() -> *const c_char {
    report::last_error()
}
