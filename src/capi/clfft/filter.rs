//! A plan's filter. It is kept as it was given, so that it outlives setters and reaches any device or context.

use super::status::INVALID_PLAN;
use crate::capi::failure::{Result, refuse};
use crate::capi::opencl::Device;
use crate::{Engine, Filter, FilterSource, Layout, Precision, Problem};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;

/// Clones share what has been prepared.
#[derive(Clone)]
pub struct StoredFilter {
    /// None for a spectrum.
    taps: Option<Vec<u64>>,
    meaning: Meaning,
    values: Arc<Vec<u8>>,
    prepared: Arc<Mutex<HashMap<Device, Arc<Filter>>>>,
}

/// The settings that the values were read under.
#[derive(Clone, PartialEq, Eq)]
struct Meaning {
    precision: Precision,
    is_real: bool,
    /// Taps suit any lengths that hold them.
    spectrum_lengths: Option<Vec<u64>>,
}

impl Meaning {
    fn of(problem: &Problem, is_spectrum: bool) -> Self {
        Self {
            precision: problem.precision,
            is_real: problem.input.layout == Layout::Real,
            spectrum_lengths: is_spectrum.then(|| problem.axes.iter().map(|axis| axis.len).collect()),
        }
    }
}

fn source(taps: &Option<Vec<u64>>) -> FilterSource<'_> {
    taps.as_deref().map_or(FilterSource::Spectrum, FilterSource::Taps)
}

impl StoredFilter {
    /// `read` fetches as many bytes as it is asked for.
    pub fn new(problem: &Problem, taps: Option<Vec<u64>>, read: impl FnOnce(u64) -> Result<Vec<u8>>) -> Result<Self> {
        let values = Arc::new(read(source(&taps).bytes(problem)?)?);
        Ok(Self { meaning: Meaning::of(problem, taps.is_none()), taps, values, prepared: Arc::default() })
    }

    /// The same filter for a plan that may be in another context.
    pub fn unprepared(self) -> Self {
        Self { prepared: Arc::default(), ..self }
    }

    pub fn check(&self, problem: &Problem, most_taps: Option<&[u64]>) -> Result<()> {
        if self.taps.iter().flatten().zip(most_taps.unwrap_or_default()).any(|(taps, most)| taps > most) {
            return refuse(INVALID_PLAN, "the filter has more taps than the linear convolution: set it again");
        }
        if self.meaning != Meaning::of(problem, self.taps.is_none()) {
            return refuse(INVALID_PLAN, "the filter was given for another precision, layout or length: set it again");
        }
        Ok(source(&self.taps).bytes(problem).map(drop)?)
    }

    pub fn prepared(&self, engine: &Engine, device: Device, problem: &Problem) -> Result<Arc<Filter>> {
        let mut prepared = self.prepared.lock();
        if let Some(filter) = prepared.get(&device).filter(|filter| filter.suits(problem)) {
            return Ok(filter.clone());
        }
        let filter = Arc::new(Filter::from_bytes(engine, problem, source(&self.taps), &self.values)?);
        prepared.insert(device, filter.clone());
        Ok(filter)
    }
}
