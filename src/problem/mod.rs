//! What to transform. Every interface translates its settings into a [`Problem`].

mod operation;
mod validation;

pub use operation::{Operation, Pointwise, Trigonometric};

use serde::{Deserialize, Serialize};

/// The precision of all arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Precision {
    /// `f32`.
    Single,
    /// `f64`, which not every device has.
    Double,
}

impl Precision {
    #[doc(hidden)]
    pub fn real_bytes(self) -> u64 {
        match self {
            Self::Single => 4,
            Self::Double => 8,
        }
    }

    #[doc(hidden)]
    pub fn complex_bytes(self) -> u64 {
        2 * self.real_bytes()
    }
}

/// The exponent's sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// `X[k] = sum of x[j] exp(-2 pi i j k / n)`.
    Forward,
    /// The same with a plus, and no division by `n`.
    Backward,
}

/// How one side's elements are stored. Opposite a real side, a complex side holds
/// only the first `len / 2 + 1` bins of the first axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Layout {
    /// Each real part is followed by its imaginary part.
    Interleaved,
    /// Real and imaginary parts in a buffer each.
    Planar,
    /// No imaginary parts.
    Real,
}

impl Layout {
    #[doc(hidden)]
    pub fn buffers(self) -> usize {
        if self == Self::Planar { 2 } else { 1 }
    }
}

/// How each real of a side is stored. Arithmetic, and all that lies between passes, has the problem's precision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Format {
    /// In the problem's precision.
    #[default]
    Native,
    /// IEEE 754's 16 bits.
    Half,
    /// The upper 16 bits of single precision.
    BFloat16,
}

impl Format {
    #[doc(hidden)]
    pub fn is_native(&self) -> bool {
        *self == Self::Native
    }

    #[doc(hidden)]
    pub fn real_bytes(self, precision: Precision) -> u64 {
        if self.is_native() { precision.real_bytes() } else { 2 }
    }
}

/// A length with its strides, each counted in elements of its own side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Axis {
    /// Its points, or the transforms of a batch axis.
    pub len: u64,
    /// The step in the input, which may overlap itself.
    pub input_stride: u64,
    /// The step in the output. No two results may share an address.
    pub output_stride: u64,
}

impl Axis {
    #[doc(hidden)]
    pub fn stride_mut(&mut self, end: End) -> &mut u64 {
        if end == End::Input { &mut self.input_stride } else { &mut self.output_stride }
    }
}

/// OpenCL C that replaces the load or the store of each element, with clFFT's signatures.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Callback {
    /// The function to call.
    pub name: String,
    /// The text that defines it.
    pub source: String,
    /// Local memory to pass as a last argument; none if zero.
    pub local_bytes: u64,
}

/// The points of an axis that a side holds, from its first element on. Input is zero elsewhere, and output is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Window {
    /// The point that the side's first element stands for.
    pub start: u64,
    /// The number of points.
    pub len: u64,
}

/// The input or the output.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Side {
    /// Real or complex, and where the imaginary parts are.
    pub layout: Layout,
    /// Anything but the default needs single precision, and no callback.
    #[serde(default, skip_serializing_if = "Format::is_native")]
    pub format: Format,
    /// Elements before the first one used.
    pub offset: u64,
    /// Replaces the load or the store of each element.
    pub callback: Option<Callback>,
    /// None, or one for each axis.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub windows: Vec<Window>,
}

impl Side {
    /// Bytes that one element takes in each of its buffers.
    #[doc(hidden)]
    pub fn element_bytes(&self, precision: Precision) -> u64 {
        self.format.real_bytes(precision) * if self.layout == Layout::Interleaved { 2 } else { 1 }
    }
}

impl From<Layout> for Side {
    fn from(layout: Layout) -> Self {
        Self { layout, format: Format::Native, offset: 0, callback: None, windows: Vec::new() }
    }
}

/// Selects a side of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// What is read.
    Input,
    /// What is written.
    Output,
}

impl End {
    #[doc(hidden)]
    pub fn other(self) -> Self {
        if self == Self::Input { Self::Output } else { Self::Input }
    }
}

/// A batch of transforms. Direction and scale are chosen at each run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Problem {
    /// Also that of the data, unless a side has another [`Format`].
    pub precision: Precision,
    /// A Fourier transform by default.
    #[serde(default, skip_serializing_if = "Operation::is_fourier")]
    pub operation: Operation,
    /// The transformed axes. A real transform halves the first; lengths are the real side's.
    pub axes: Vec<Axis>,
    /// The batch axes.
    pub loops: Vec<Axis>,
    /// Out of place, it is never changed.
    pub input: Side,
    /// Between passes, it may hold unfinished values.
    pub output: Side,
    /// Whether the output is in the input's buffers. After changing this, [`Self::pack`] sets the strides.
    pub in_place: bool,
}

impl Problem {
    /// An out-of-place batch with no gaps; `lengths` has the fastest axis first.
    pub fn dense(precision: Precision, input: Layout, output: Layout, lengths: &[u64], batch: u64) -> Self {
        let axis = |len| Axis { len, input_stride: 0, output_stride: 0 };
        let mut problem = Self {
            precision,
            operation: Operation::Fourier,
            axes: lengths.iter().copied().map(axis).collect(),
            loops: vec![axis(batch)],
            input: input.into(),
            output: output.into(),
            in_place: false,
        };
        problem.pack();
        problem
    }

    /// Sets the strides of arrays with no gaps, first axis fastest and loops last.
    /// In place, real rows are padded to the size of their half spectrum.
    pub fn pack(&mut self) {
        for end in [End::Input, End::Output] {
            let mut lengths: Vec<_> = self.extents(end).map(|(len, _)| len).collect();
            if self.in_place && self.real_end() == Some(end) && !self.axes.is_empty() {
                lengths[0] = lengths[0].max(self.window(end.other(), 0).len.saturating_mul(2));
            }
            let mut stride = 1u64;
            for (axis, len) in self.axes.iter_mut().chain(&mut self.loops).zip(lengths) {
                *axis.stride_mut(end) = stride;
                stride = stride.saturating_mul(len);
            }
        }
    }

    #[doc(hidden)]
    pub fn side_mut(&mut self, end: End) -> &mut Side {
        if end == End::Input { &mut self.input } else { &mut self.output }
    }

    #[doc(hidden)]
    pub fn side(&self, end: End) -> &Side {
        match end {
            End::Input => &self.input,
            End::Output => &self.output,
        }
    }

    /// The real side, if the other holds half of its spectrum.
    #[doc(hidden)]
    pub fn real_end(&self) -> Option<End> {
        let is_real = |end| self.side(end).layout == Layout::Real;
        [End::Input, End::Output].into_iter().find(|&end| is_real(end) && !is_real(end.other()))
    }

    /// The points or bins of an axis on one side, whether they are stored or not.
    #[doc(hidden)]
    pub fn whole_len(&self, end: End, axis: usize) -> u64 {
        let len = self.axes[axis].len;
        if axis == 0 && self.real_end() == Some(end.other()) { len / 2 + 1 } else { len }
    }

    /// The part of an axis that a side holds.
    #[doc(hidden)]
    pub fn window(&self, end: End, axis: usize) -> Window {
        self.side(end).windows.get(axis).copied().unwrap_or(Window { start: 0, len: self.whole_len(end, axis) })
    }

    /// The stored length and the stride of each axis on one side, then of each loop.
    #[doc(hidden)]
    pub fn extents(&self, end: End) -> impl Iterator<Item = (u64, u64)> {
        self.axes.iter().chain(&self.loops).enumerate().map(move |(index, axis)| {
            let len = if index < self.axes.len() { self.window(end, index).len } else { axis.len };
            (len, if end == End::Input { axis.input_stride } else { axis.output_stride })
        })
    }

    /// Those of the input, the output and the pointwise step.
    #[doc(hidden)]
    pub fn callbacks(&self) -> impl Iterator<Item = &Callback> {
        [self.input.callback.as_ref(), self.output.callback.as_ref(), self.operation.callback()].into_iter().flatten()
    }

    /// Elements from the start of a side's buffers to the end of its last element.
    #[doc(hidden)]
    pub fn span(&self, end: End) -> u64 {
        self.extents(end).fold(self.side(end).offset.saturating_add(1), |span, (len, stride)| {
            span.saturating_add(len.saturating_sub(1).saturating_mul(stride))
        })
    }

    /// Whether, in one buffer, no turn of the last loop writes where another one reads.
    pub(crate) fn transforms_keep_apart(&self) -> bool {
        let Some(batch) = self.loops.last() else { return true };
        let bytes = |end, elements: u64| elements.saturating_mul(self.side(end).element_bytes(self.precision));
        let [starts, sizes] = [[self.input.offset, self.output.offset], [1, 1]]
            .map(|[input, output]| [bytes(End::Input, input), bytes(End::Output, output)]);
        if starts[0] == starts[1] && sizes[0] == sizes[1] && self.extents(End::Input).eq(self.extents(End::Output)) {
            return true;
        }
        let distance = bytes(End::Input, batch.input_stride);
        let later = distance.saturating_mul(batch.len - 1);
        let first_end = self.bytes(End::Input).max(self.bytes(End::Output)).saturating_sub(later);
        distance == bytes(End::Output, batch.output_stride) && first_end - starts[0].min(starts[1]) <= distance
    }

    /// The bytes that each of a side's buffers must have.
    pub fn bytes(&self, end: End) -> u64 {
        self.span(end).saturating_mul(self.side(end).element_bytes(self.precision))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strides(problem: &Problem, end: End) -> Vec<u64> {
        problem.extents(end).map(|(_, stride)| stride).collect()
    }

    #[test]
    fn real_rows_are_padded_only_in_place() {
        let mut problem = Problem::dense(Precision::Single, Layout::Real, Layout::Interleaved, &[9, 3], 2);
        assert_eq!([End::Input, End::Output].map(|end| strides(&problem, end)), [[1, 9, 27], [1, 5, 15]]);
        problem.in_place = true;
        problem.pack();
        assert_eq!([End::Input, End::Output].map(|end| strides(&problem, end)), [[1, 10, 30], [1, 5, 15]]);
    }

    #[test]
    fn a_problem_without_axes_is_packed_and_then_refused() {
        let mut problem = Problem::dense(Precision::Single, Layout::Real, Layout::Interleaved, &[], 2);
        problem.in_place = true;
        problem.pack();
        assert!(problem.validate().is_err());
    }
}
