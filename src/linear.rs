//! Linear convolutions, as cyclic ones with zero padding and cropping.

use crate::plan::padded_lengths;
use crate::{Axis, Error, Operation, Pointwise, Problem, Result, Window};

/// Which results a linear convolution of `n` points with `m` taps keeps along each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All `n + m - 1`.
    Full,
    /// The `n` that start at `(m - 1) / 2` of the full result.
    Same,
    /// The `n - m + 1` that no padding has touched.
    Valid,
}

/// A length of at least `least` that is fast for real and for complex data.
///
/// ```
/// assert_eq!(morphofft::fast_length(2017)?, 2048);
/// assert_eq!(morphofft::fast_length(20013)?, 20480);
/// # Ok::<(), morphofft::Error>(())
/// ```
pub fn fast_length(least: u64) -> Result<u64> {
    match least {
        0 | 1 => Ok(1),
        // Reals are transformed in pairs.
        2..=0x1_0000_0000_0000 => Ok(2 * padded_lengths(least.div_ceil(2))[0]),
        _ => Err(Error::TooLarge("no transform has more than 2^48 points".into())),
    }
}

impl Problem {
    /// Makes this a linear convolution out of place, with no gaps in its arrays. The loops keep their lengths.
    /// A correlation's full result starts at lag `1 - m`. For a square, `taps` must equal `signal`.
    pub fn linear(mut self, step: Pointwise, signal: &[u64], taps: &[u64], extent: Extent) -> Result<Self> {
        let invalid = |why: &str| Err(Error::InvalidProblem(why.into()));
        if signal.len() != taps.len() || signal.iter().chain(taps).any(|&len| len == 0) {
            return invalid("the signal and the filter need a positive length for each axis");
        }
        if step == Pointwise::Square && signal != taps {
            return invalid("a square's filter is its signal");
        }
        (self.axes, self.input.windows, self.output.windows) = Default::default();
        for (&n, &m) in signal.iter().zip(taps) {
            let full = n.saturating_add(m - 1);
            let (start, len) = match extent {
                Extent::Full => (0, full),
                Extent::Same => ((m - 1) / 2, n),
                Extent::Valid if m <= n => (m - 1, n - m + 1),
                Extent::Valid => return invalid("no result is valid, since the filter is longer than the signal"),
            };
            // What wraps around may fall on the results that are dropped.
            let padded = fast_length((full - start).max(start.saturating_add(len)).max(m))?;
            // A window cannot wrap, so negative lags need a delayed signal.
            let (input, output) = if step == Pointwise::Correlation { (m - 1 - start, 0) } else { (0, start) };
            self.axes.push(Axis { len: padded, input_stride: 0, output_stride: 0 });
            self.input.windows.push(Window { start: input, len: n });
            self.output.windows.push(Window { start: output, len });
        }
        (self.operation, self.in_place) = (Operation::Convolution(step), false);
        self.pack();
        Ok(self)
    }
}
