//! The two ways in which the library speaks: the thread's last error, and the optional log.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Arguments;
use std::io::Write;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Writes a line to stderr if `MORPHOFFT_LOG` asks for it.
pub fn log(message: Arguments) {
    if std::env::var_os("MORPHOFFT_LOG").is_some_and(|value| !value.is_empty() && value != "0") {
        // One write keeps the lines of several threads apart, and a closed stderr is no failure.
        let _ = std::io::stderr().write_all(format!("morphofft: {message}\n").as_bytes());
    }
}

pub fn record_error(message: &str) {
    log(format_args!("{message}"));
    let text = CString::new(message.replace('\0', "")).unwrap_or_default();
    // A static destructor may call after the thread's storage has gone.
    let _ = LAST_ERROR.try_with(|last| last.replace(text));
}

/// Valid until this thread records another error.
pub fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
