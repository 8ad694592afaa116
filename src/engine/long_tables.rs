//! The tables of a plan that the device computes for itself.

use crate::codegen::LongTable;
use crate::device::{Backend, Source};
use crate::{Precision, Result};
use parking_lot::Mutex;
use std::sync::Arc;

pub struct LongTables<D: Backend> {
    precision: Precision,
    computed: Mutex<Vec<(LongTable, Arc<D::Buffer>)>>,
}

impl<D: Backend> LongTables<D> {
    pub fn new(precision: Precision) -> Self {
        Self { precision, computed: Mutex::default() }
    }

    /// The first launch that asks for a table computes it. It is complete on return.
    pub fn get(&self, device: &D, table: &LongTable) -> Result<Arc<D::Buffer>> {
        let (mut computed, precision) = (self.computed.lock(), self.precision);
        if let Some((_, buffer)) = computed.iter().find(|(known, _)| known == table) {
            return Ok(buffer.clone());
        }
        let (text, constants) = (LongTable::kernel_source(precision, device.dialect()), table.constants(precision));
        let mut kernel = device.kernel(&Source { text: &text, name: LongTable::KERNEL_NAME, ..Source::default() })?;
        // SAFETY: the kernel reads these constants, and writes the entries behind them.
        let buffer = unsafe { device.computed(table.byte_count(precision), &constants, &mut kernel, table.entries()) };
        let buffer = Arc::new(buffer?);
        computed.push((table.clone(), buffer.clone()));
        Ok(buffer)
    }

    pub fn bytes(&self) -> u64 {
        self.computed.lock().iter().map(|(table, _)| table.byte_count(self.precision)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::opencl::{Device, test_device};
    use crate::math::root;
    use crate::pass::Bluestein;
    use num_complex::Complex64;

    /// The relative error of the whole table, in units of the precision's epsilon.
    fn error(device: &Device, precision: Precision, table: &LongTable, expected: &[Complex64]) -> f64 {
        let (buffer, queue) = (LongTables::new(precision).get(device, table).unwrap(), device.queue().unwrap());
        let mut bytes = vec![0; table.byte_count(precision) as usize];
        queue.fetch(&buffer, &mut bytes).unwrap();
        let (reals, epsilon): (Vec<f64>, _) = match precision {
            Precision::Single => {
                (bytes.as_chunks().0.iter().map(|&it| f32::from_ne_bytes(it).into()).collect(), f32::EPSILON.into())
            }
            Precision::Double => (bytes.as_chunks().0.iter().map(|&it| f64::from_ne_bytes(it)).collect(), f64::EPSILON),
        };
        let found = reals.as_chunks().0[LongTable::START as usize..].iter().map(|&[re, im]| Complex64::new(re, im));
        let errors: f64 = found.zip(expected).map(|(found, expected)| (found - expected).norm_sqr()).sum();
        (errors / expected.iter().map(Complex64::norm_sqr).sum::<f64>()).sqrt() / epsilon
    }

    #[test]
    fn the_closed_form_gives_the_filters_transform() {
        let device = test_device(None);
        let chirp = |at: u64, len| root(u128::from(at).pow(2), 2 * len);
        let shapes = [
            [8209, 8209, 8209, 16464],
            [8192, 8192, 8192, 16384],
            [100_003, 100_003, 100_003, 262_144],
            [30011, 15006, 30011, 49152],
            [30011, 30011, 1, 30720],
            [47, 47, 24, 16400],
            [10_000_019, 9000, 8000, 20480],
        ];
        for [len, inputs, outputs, padded] in shapes {
            let mut filter = vec![Complex64::ZERO; padded as usize];
            (0..outputs).for_each(|at| filter[at as usize] = chirp(at, len).conj());
            (1..inputs).for_each(|at| filter[(padded - at) as usize] = chirp(at, len).conj());
            rustfft::FftPlanner::new().plan_fft_forward(filter.len()).process(&mut filter);
            let bins = (0..16).flat_map(|row| filter[row..].iter().step_by(16));
            let order = vec![(padded / 16, 16), (1, 7), (16, 1)];
            let spectrum = LongTable::Spectrum { filter: Bluestein { len, inputs, outputs }, order };
            let tables: [(_, Vec<_>); 2] = [
                (spectrum, bins.map(|bin| bin / padded as f64).collect()),
                (LongTable::Chirp { len, kept: inputs }, (0..inputs).map(|at| chirp(at, len)).collect()),
            ];
            // In double precision, most of the difference is the reference's error.
            for (precision, most) in [(Precision::Single, 0.8), (Precision::Double, 5.0)] {
                for (table, expected) in &tables {
                    let error = error(&device, precision, table, expected);
                    assert!(error < most, "{table:?} in {precision:?}: {error}");
                }
            }
        }
    }
}
