//! The standard output, and progress bars on the standard error if that is a terminal.

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use std::fmt::Arguments;
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Duration;

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// As `println!`, but it keeps clear of progress bars and ends the command if the output cannot be written.
macro_rules! say {
    ($($text:tt)*) => { $crate::console::write_line(format_args!($($text)*)) };
}
pub(crate) use say;

pub fn write_line(text: Arguments) {
    if let Err(error) = BARS.suspend(|| writeln!(std::io::stdout(), "{text}")) {
        // Unlike a panic this prints nothing, and unlike a signal it stops the workers and removes temporary files.
        std::panic::resume_unwind(Box::new(error));
    }
}

/// Repeats a worker's standard error, perhaps without the counts of warnings that drivers' compilers print.
pub fn relay(errors: impl Read, hides_warnings: bool) {
    let is_noise = |line: &str| line.ends_with(" warning generated.") || line.ends_with(" warnings generated.");
    for line in BufReader::new(errors).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        if !(hides_warnings && is_noise(line.trim_end())) {
            let _ = BARS.suspend(|| writeln!(std::io::stderr(), "{line}"));
        }
    }
}

/// Runs a command that uses [`say`]. If its reader leaves, it ends quietly with the status that a shell gives to SIGPIPE.
pub fn while_read(command: fn() -> ExitCode) -> ExitCode {
    std::panic::catch_unwind(command).unwrap_or_else(|cause| match cause.downcast::<std::io::Error>() {
        Ok(error) if error.kind() == ErrorKind::BrokenPipe => ExitCode::from(141),
        Ok(error) => {
            eprintln!("error: cannot write the output: {error}");
            ExitCode::FAILURE
        }
        Err(panic) => std::panic::resume_unwind(panic),
    })
}

/// A bar that lasts until it is dropped.
pub fn progress(activity: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {elapsed} so far, about {eta} left");
    let bar = ProgressBar::new(steps as u64).with_style(style.expect("the template is valid"));
    let bar = BARS.add(bar.with_message(activity).with_finish(ProgressFinish::AndClear));
    bar.enable_steady_tick(Duration::from_millis(500));
    bar
}
