//! Compares two results on the device, since reading them back would take longer than timing them.
#![allow(unsafe_code)]

use crate::session::{Buffer, DeviceKind, Session};
use crate::verify::accuracy::epsilon;
use crate::workload::Workload;
use anyhow::Result;
use morphofft::{End, Precision};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::ClMem;

pub struct Comparer<'a> {
    session: &'a Session,
    kernel: Kernel,
    items: usize,
    sums: Buffer,
}

impl<'a> Comparer<'a> {
    pub fn new(session: &'a Session, precision: Precision) -> Result<Self> {
        let options = match precision {
            Precision::Single => "-Dreal4=float4 -DEPSILON=FLT_EPSILON",
            Precision::Double => "-Dreal4=double4 -DEPSILON=DBL_EPSILON",
        };
        let kernel = session.kernel("compare", include_str!("compare.cl"), options)?;
        // A CPU runs its work-items in turn, and each of them strides through all of the data.
        let items_per_unit = if session.listed.kind == DeviceKind::Cpu { 1 } else { 512 };
        let items = items_per_unit * session.engine.limits().compute_units as usize;
        Ok(Self { session, kernel, items, sums: session.allocate(8 * items)? })
    }

    /// The relative L2 distance between two results of a workload, which is NaN if either holds one.
    /// Both buffers must have the workload's [`Workload::buffer_bytes`].
    pub fn distance(&self, workload: &Workload, found: &Buffer, known: &Buffer) -> Result<f64> {
        let problem = &workload.trial.problem;
        let reals = problem.output.element_bytes(problem.precision) / problem.precision.real_bytes();
        let extents: Vec<_> = problem.extents(End::Output).collect();
        let (row_len, row_stride) = (extents[0].0, extents[1].1.max(extents[0].0));
        let mut launch = ExecuteKernel::new(&self.kernel);
        // SAFETY: the types are those of the kernel, which stays within the buffers' whole grains.
        unsafe {
            for buffer in [found, known, &self.sums] {
                launch.set_arg(&buffer.get());
            }
            for elements in [problem.span(End::Output), row_len, row_stride] {
                launch.set_arg(&(elements * reals));
            }
            launch.set_global_work_size(self.items).enqueue_nd_range(&self.session.queue)?;
        }
        let mut totals = [0.0; 2];
        for (index, &sum) in self.session.download(&self.sums)?.as_chunks().0.iter().enumerate() {
            totals[index % 2] += f64::from(f32::from_ne_bytes(sum));
        }
        Ok((totals[0] / totals[1]).sqrt() * epsilon(problem.precision))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::data::{POISON, noise};

    #[test]
    fn one_wrong_element_shows_and_padding_does_not() {
        let session = Session::open(&Default::default(), None).unwrap();
        for (case, precision) in
            [("c2r:f32:9:5:inplace", Precision::Single), ("c2r:f64:9:5:inplace", Precision::Double)]
        {
            let workload = Workload::new(&case.parse().unwrap()).unwrap();
            let (comparer, size) = (Comparer::new(&session, precision).unwrap(), precision.real_bytes() as usize);
            let known = noise(precision, workload.buffer_bytes(), 1);
            let distance_with = |index: usize, byte| {
                let mut found = known.clone();
                found[index * size..][..size].fill(byte);
                let [found, known] = [&found, &known].map(|bytes| session.upload(bytes).unwrap());
                comparer.distance(&workload, &found, &known).unwrap()
            };
            assert_eq!([9, 39, 49].map(|gap| distance_with(gap, POISON)), [0.0; 3]);
            assert!([0, 10, 48].into_iter().all(|index| distance_with(index, 0) > 1e-4));
            assert!(distance_with(48, POISON).is_nan());
        }
    }
}
