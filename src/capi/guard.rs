//! The wrapper around every export: no panic reaches C, and every failure is recorded.

use super::failure::{Failure, Result};
use super::report;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local!(static IS_IN_CALL: Cell<bool> = const { Cell::new(false) });

/// Runs the body of an export. Success is 0 in every interface.
pub fn guard(function: &str, status_of: fn(&Failure) -> i32, body: impl FnOnce() -> Result<()>) -> i32 {
    prepare_process();
    let was_in_call = IS_IN_CALL.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    IS_IN_CALL.set(was_in_call);
    let failure = match outcome {
        Ok(Ok(())) => return 0,
        Ok(Err(failure)) => failure,
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            Failure::Panic(text.unwrap_or("no message").into())
        }
    };
    report::record_error(&format!("{function}: {failure}"));
    status_of(&failure)
}

/// Silences panics during calls. A Rust program that links this crate shares the hook, so its own panics still print.
fn prepare_process() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        #[cfg(windows)]
        super::windows::stay_loaded();
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let is_our_thread = || std::thread::current().name().is_some_and(|name| name.starts_with("morphofft "));
            if IS_IN_CALL.get() || is_our_thread() { report::log(format_args!("{info}")) } else { previous(info) }
        }));
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ffi::CStr;

    #[test]
    fn a_panic_becomes_a_failure_with_its_message() {
        let length = 7;
        let is_panic = |failure: &Failure| matches!(failure, Failure::Panic(_)).into();
        assert_eq!(guard("call", is_panic, || panic!("length {length}")), 1);
        // SAFETY: the text is valid until this thread's next failure.
        assert_eq!(unsafe { CStr::from_ptr(report::last_error()) }, c"call: internal error: length 7");
    }
}
