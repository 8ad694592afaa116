//! The wrapper around every export: no panic reaches C, and every failure is recorded.

use super::report;
use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// A caught panic's message. Each front end turns it into its status for an internal fault.
pub struct Panic(pub String);

thread_local! {
static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

pub fn guard<E: Display + From<Panic>>(function: &str, body: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
    prepare_process();
    let was_in_call = IS_IN_CALL.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    IS_IN_CALL.set(was_in_call);
    outcome
        .unwrap_or_else(|payload| {
            let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            Err(Panic(format!("internal error: {}", text.unwrap_or("no message"))).into())
        })
        .inspect_err(|failure| report::record_error(&format!("{function}: {failure}")))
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

    impl From<Panic> for String {
        fn from(panic: Panic) -> Self {
            panic.0
        }
    }

    #[test]
    fn a_panic_becomes_a_failure_with_its_message() {
        let length = 7;
        assert!(guard::<String>("call", || panic!("length {length}")).is_err());
        // SAFETY: the text is valid until this thread's next failure.
        assert_eq!(unsafe { CStr::from_ptr(report::last_error()) }, c"call: internal error: length 7");
    }
}
