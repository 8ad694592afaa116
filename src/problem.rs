//! What to transform. Every interface translates its settings into a [`Problem`].

use crate::error::{Error, Result};
use num_integer::Integer;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Precision {
    Single,
    Double,
}

impl Precision {
    pub fn real_bytes(self) -> u64 {
        match self {
            Self::Single => 4,
            Self::Double => 8,
        }
    }

    pub fn complex_bytes(self) -> u64 {
        2 * self.real_bytes()
    }
}

/// The exponent's sign: forward is `exp(-i...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Forward,
    Backward,
}

/// How one side's elements are stored. Opposite a real side, a complex side holds
/// only the first `len / 2 + 1` bins of the first axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Layout {
    Interleaved,
    /// Real and imaginary parts in a buffer each.
    Planar,
    Real,
}

impl Layout {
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
    pub fn is_native(&self) -> bool {
        *self == Self::Native
    }

    pub fn real_bytes(self, precision: Precision) -> u64 {
        if self.is_native() { precision.real_bytes() } else { 2 }
    }
}

/// A length with its strides, each counted in elements of its own side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Axis {
    pub len: u64,
    pub input_stride: u64,
    pub output_stride: u64,
}

/// OpenCL C that replaces the load or the store of each element, with clFFT's signatures.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Callback {
    pub name: String,
    pub source: String,
    /// Local memory to pass as a last argument; none if zero.
    pub local_bytes: u64,
}

/// The input or the output.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Side {
    pub layout: Layout,
    #[serde(default, skip_serializing_if = "Format::is_native")]
    pub format: Format,
    /// Elements before the first one used.
    pub offset: u64,
    pub callback: Option<Callback>,
}

impl Side {
    /// Bytes that one element takes in each of its buffers.
    pub fn element_bytes(&self, precision: Precision) -> u64 {
        self.format.real_bytes(precision) * if self.layout == Layout::Interleaved { 2 } else { 1 }
    }
}

impl From<Layout> for Side {
    fn from(layout: Layout) -> Self {
        Self { layout, format: Format::Native, offset: 0, callback: None }
    }
}

/// Selects a side of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Input,
    Output,
}

/// A batch of transforms. Direction and scale are chosen at each run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Problem {
    pub precision: Precision,
    /// The transformed axes. A real transform halves the first; lengths are the real side's.
    pub axes: Vec<Axis>,
    /// The batch axes.
    pub loops: Vec<Axis>,
    pub input: Side,
    pub output: Side,
    pub in_place: bool,
}

/// No side may span more elements than this, which keeps all index arithmetic inside 64 bits.
const MAX_SPAN: u64 = 1 << 48;

impl Problem {
    /// An out-of-place batch with no gaps; `lengths` has the fastest axis first.
    pub fn dense(precision: Precision, input: Layout, output: Layout, lengths: &[u64], batch: u64) -> Self {
        let (mut input_stride, mut output_stride) = (1u64, 1u64);
        let mut axes = Vec::new();
        for (index, &len) in lengths.iter().chain([&batch]).enumerate() {
            axes.push(Axis { len, input_stride, output_stride });
            let stored = |opposite| if index == 0 && opposite == Layout::Real { len / 2 + 1 } else { len };
            input_stride = input_stride.saturating_mul(stored(output));
            output_stride = output_stride.saturating_mul(stored(input));
        }
        let loops = axes.split_off(lengths.len());
        Self { precision, axes, loops, input: input.into(), output: output.into(), in_place: false }
    }

    pub fn side(&self, end: End) -> &Side {
        match end {
            End::Input => &self.input,
            End::Output => &self.output,
        }
    }

    /// The real side, if there is one.
    pub fn real_end(&self) -> Option<End> {
        [End::Input, End::Output].into_iter().find(|&end| self.side(end).layout == Layout::Real)
    }

    /// The stored length and the stride of each axis on one side, then of each loop.
    pub fn extents(&self, end: End) -> impl Iterator<Item = (u64, u64)> {
        let halved = self.real_end().is_some_and(|real| real != end);
        self.axes.iter().chain(&self.loops).enumerate().map(move |(index, axis)| {
            let len = if halved && index == 0 { axis.len / 2 + 1 } else { axis.len };
            (len, if end == End::Input { axis.input_stride } else { axis.output_stride })
        })
    }

    /// Elements from the start of a side's buffers to the end of its last element.
    pub fn span(&self, end: End) -> u64 {
        self.extents(end).fold(self.side(end).offset.saturating_add(1), |span, (len, stride)| {
            span.saturating_add(len.saturating_sub(1).saturating_mul(stride))
        })
    }

    /// The bytes that each of a side's buffers must have.
    pub fn bytes(&self, end: End) -> u64 {
        self.span(end).saturating_mul(self.side(end).element_bytes(self.precision))
    }

    /// Refuses what is no transform, whatever the device.
    pub fn validate(&self) -> Result<()> {
        let invalid = |why: &str| Err(Error::InvalidProblem(why.into()));
        if self.axes.is_empty() || self.axes.iter().chain(&self.loops).any(|axis| axis.len == 0) {
            return invalid("there must be an axis, and no length may be zero");
        }
        if self.input.layout == Layout::Real && self.output.layout == Layout::Real {
            return invalid("input and output cannot both be real");
        }
        if self.in_place && self.input.layout.buffers() != self.output.layout.buffers() {
            return invalid("in place, both sides must be planar or neither");
        }
        if self.in_place && self.input.format.is_native() != self.output.format.is_native() {
            return invalid("in place, both sides must be stored in 16 bits or neither");
        }
        let is_narrow = |side: &&Side| !side.format.is_native();
        let mut narrow = [&self.input, &self.output].into_iter().filter(is_narrow);
        if narrow.any(|side| self.precision == Precision::Double || side.callback.is_some()) {
            return invalid("a side that is stored in 16 bits needs single precision, and no callback");
        }
        let points = self.extents(End::Input).fold(1u64, |points, (len, _)| points.saturating_mul(len));
        for end in [End::Input, End::Output] {
            if points.max(self.span(end)) > MAX_SPAN {
                return Err(Error::TooLarge("the data spans more than 2^48 elements".into()));
            }
            let Some(callback) = &self.side(end).callback else { continue };
            if !is_identifier(&callback.name) {
                return invalid("a callback's name must be an identifier");
            }
            if self.span(end) > 1 << 32 {
                return Err(Error::TooLarge("a callback's offset has only 32 bits".into()));
            }
        }
        if self.output.callback.is_none() && self.results_collide() {
            return invalid("the output strides give two results one address");
        }
        Ok(())
    }

    /// True only where a collision is certain: deciding every case is a knapsack problem.
    fn results_collide(&self) -> bool {
        let extents: Vec<_> = self.extents(End::Output).filter(|&(len, _)| len > 1).collect();
        let divisor = extents.iter().fold(0, |divisor, &(_, stride)| stride.gcd(&divisor));
        let results = extents.iter().fold(1u64, |results, &(len, _)| results.saturating_mul(len));
        let addresses = (self.span(End::Output) - self.output.offset - 1) / divisor.max(1) + 1;
        if results > addresses || extents.iter().any(|&(_, stride)| stride == 0) {
            return true;
        }
        let mut largest_first = extents;
        largest_first.sort_by_key(|&(_, stride)| std::cmp::Reverse(stride));
        let mut budget = 1 << 16;
        steps_cancel(&largest_first, 0, false, &mut budget)
    }
}

/// Whether steps along these axes, not all zero, can bring `distance` to zero.
/// The search gives up with `false` when `budget` runs out.
fn steps_cancel(extents: &[(u64, u64)], distance: i64, moved: bool, budget: &mut u32) -> bool {
    let Some((&(len, stride), rest)) = extents.split_first() else { return moved && distance == 0 };
    let (most, stride) = (len as i64 - 1, stride as i64);
    let reach: i64 = rest.iter().map(|&(len, stride)| ((len - 1) * stride) as i64).sum();
    let lowest = Integer::div_ceil(&(-reach - distance), &stride).max(if moved { -most } else { 0 });
    let highest = Integer::div_floor(&(reach - distance), &stride).min(most);
    for steps in lowest..=highest {
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        if steps_cancel(rest, distance + steps * stride, moved || steps != 0, budget) {
            return true;
        }
    }
    false
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
