//! The twiddles between the two passes of a transform that the caller has split.

use super::buffers::Demands;
use super::call::Call;
use crate::device::opencl::{Device, Kernel};
use crate::device::{Backend, Source};
use crate::engine::baker::Baker;
use crate::{Direction, Error, Layout, Precision, Problem, Result};
use parking_lot::Mutex;
use std::sync::Arc;

/// Some rows of a matrix with the points of one transform. A buffer starts with the first of these rows.
pub struct Block {
    pub layout: Layout,
    pub matrix_rows: u64,
    pub columns: u64,
    pub first_row: u64,
    pub rows: u64,
}

impl Block {
    fn matrix_points(&self) -> Result<u64> {
        let invalid = |why: &str| Error::InvalidProblem(why.into());
        if self.first_row.checked_add(self.rows).is_none_or(|end| end > self.matrix_rows) {
            return Err(invalid("the rows to twist lie outside the matrix"));
        }
        let points = self.matrix_rows.checked_mul(self.columns).filter(|&points| points > 0);
        points.ok_or_else(|| invalid("the matrix is empty, or has 2^64 points or more"))
    }
}

/// Multiplies single-precision values in place by `exp(±2 pi i row column / points)`.
pub struct Twist {
    kernel: Mutex<Kernel>,
    baker: Arc<Baker<Device>>,
}

impl Twist {
    pub(super) fn new(baker: Arc<Baker<Device>>) -> Result<Self> {
        let text = include_str!("../../../kernels/twist.cl");
        let kernel = baker.device.kernel(&Source { text, name: "twist", ..Source::default() })?;
        Ok(Self { kernel: Mutex::new(kernel), baker })
    }

    /// Checks the block and its buffers, which are the call's input, and queues the multiplication.
    ///
    /// # Safety
    /// The queue must be a live one of this device, and every other handle in `call` null or live.
    pub unsafe fn enqueue(&self, block: &Block, call: &Call) -> Result<()> {
        let root = u128::MAX / u128::from(block.matrix_points()?);
        let root = if call.direction == Direction::Forward { root.wrapping_neg() } else { root };
        let count = block.rows * block.columns;
        if count == 0 {
            return Ok(());
        }
        let data =
            Problem { in_place: true, ..Problem::dense(Precision::Single, block.layout, block.layout, &[count], 1) };
        unsafe { Demands::new(&data, 0).check(self.baker.device.context(), call) }?;
        let (step, imaginary) = if block.layout == Layout::Planar { (1, call.input[1]) } else { (2, call.input[0]) };
        let scalars = [step, count, block.columns, block.first_row, (root >> 64) as u64, root as u64];
        let mut kernel = self.kernel.lock();
        // SAFETY: the buffers hold `count` elements, and the kernel touches no others.
        unsafe {
            kernel.set_all(&[call.input[0], imaginary], &scalars)?;
            kernel.launch(call.queue, self.baker.device.grid(&kernel, count)?, call.wait, false).map(drop)
        }
    }
}
