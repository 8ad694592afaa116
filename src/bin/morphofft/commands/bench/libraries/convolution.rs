//! A convolution as a peer's user writes it: the peer's forward transform, a multiplying kernel, and its inverse.

use super::Planned;
use crate::case::{Case, Flag, Kind, Step, Task};
use crate::verify::data::Encoding;
use crate::verify::{operations, pointwise};
use crate::workload::{GRAIN, Workload};
use anyhow::{Context, Result, ensure};
use morphofft::Precision;

/// A CUDA device pointer, or an OpenCL buffer's handle.
pub type Address = u64;

/// Bytes that each thread of the multiplying kernel loads and stores.
pub const ITEM_BYTES: usize = 16;

/// The step on every bin of a batch, with the scale.
pub struct Multiplication {
    pub step: Step,
    pub precision: Precision,
    pub scale: f64,
    /// Of one transform.
    pub bins: u32,
    /// The kernel's threads. The last may reach beyond the bins, but not beyond a whole [`GRAIN`].
    pub items: u32,
}

/// The buffers and the kernel of one convolution, which last until this is dropped.
pub trait Workbench {
    fn upload(&mut self, bytes: &[u8]) -> Result<Address>;
    fn compile(&mut self, multiplication: &Multiplication, spectra: Address, filter: Address) -> Result<()>;
    fn multiply(&self) -> Result<()>;
}

/// Whether a case is a convolution that a peer's transforms and a multiplication can do.
pub fn can_be_composed(case: &Case) -> bool {
    let is_multiplied = matches!(case.task, Task::Convolution { step, .. } if step != Step::Callback);
    is_multiplied && case.has_classic_shape() && case.has_only(&[])
}

/// Plans a workload from the buffer `input` to `output`. `transform` does that for a Fourier transform.
pub fn plan<'a>(
    workload: &Workload,
    [input, output]: [Address; 2],
    mut workbench: Box<dyn Workbench + 'a>,
    transform: impl Fn(&Workload, [Address; 2]) -> Result<Box<dyn Planned + 'a>>,
) -> Result<Box<dyn Planned + 'a>> {
    let (case, trial) = (&workload.case, &workload.trial);
    let output = if workload.in_place() { input } else { output };
    let Task::Convolution { step, .. } = case.task else { return transform(workload, [input, output]) };
    let (precision, bins, is_real) = (case.precision, pointwise::bins(&trial.problem), case.kind == Kind::Real);
    let count = bins * case.batch as usize;
    ensure!(count < 1 << 31, "the multiplying kernel counts in 32 bits");
    let bytes = count * precision.complex_bytes() as usize;

    // The fewer buffers, the more the cache helps. But real rows would have to be padded to hold their bins.
    let own_bytes = if is_real && count > case.lengths[0] as usize / 2 + 1 { bytes.next_multiple_of(GRAIN) } else { 0 };
    let spectra = if own_bytes > 0 { workbench.upload(&vec![0; own_bytes])? } else { output };
    let mut filter = spectra;
    if step.has_filter() {
        let mut reals = operations::filter::<f64>(trial).into_iter().flat_map(|bin| [bin.re, bin.im]);
        let mut encoded = vec![0; bins * precision.complex_bytes() as usize];
        Encoding::from(precision).fill(&mut encoded, || reals.next().expect("the filter has every bin"));
        filter = workbench.upload(&encoded)?;
    }
    let (bins, items) = (bins as u32, bytes.div_ceil(ITEM_BYTES) as u32);
    workbench.compile(&Multiplication { step, precision, scale: trial.scale, bins, items }, spectra, filter)?;

    let half = |real_kind, backward: Option<Flag>, [from, to]: [Address; 2]| {
        let plain = Case::new(if is_real { real_kind } else { Kind::Complex }, precision, &case.lengths, case.batch);
        let flags = backward.into_iter().chain((from == to).then_some(Flag::InPlace));
        transform(&Workload::new(&plain.with(flags))?, [from, to])
    };
    let forward = half(Kind::RealToComplex, None, [input, spectra]).context("forward")?;
    let inverse = half(Kind::ComplexToReal, Some(Flag::Backward), [spectra, output]).context("inverse")?;
    Ok(Box::new(Composed { forward, inverse, workbench, own_bytes }))
}

struct Composed<'a> {
    forward: Box<dyn Planned + 'a>,
    inverse: Box<dyn Planned + 'a>,
    workbench: Box<dyn Workbench + 'a>,
    own_bytes: usize,
}

impl Planned for Composed<'_> {
    fn enqueue(&self) -> Result<()> {
        self.forward.enqueue()?;
        self.workbench.multiply()?;
        self.inverse.enqueue()
    }

    fn scratch_bytes(&self) -> Result<Option<usize>> {
        let both = self.forward.scratch_bytes()?.zip(self.inverse.scratch_bytes()?);
        Ok(both.map(|(forward, inverse)| forward.max(inverse) + self.own_bytes))
    }
}
