//! A plan's settings as clFFT stores them, and their translation into a [`Problem`].

use super::status::{INVALID_PLAN, Result, TRANSPOSED_NOTIMPLEMENTED, refuse};
use super::types::*;
use crate::capi::opencl::Opaque;
use crate::{Axis, Callback, Direction, Layout, Precision, Problem, Side};
use opencl3::error_codes::CL_INVALID_ARG_VALUE;

/// No setting is ever derived from another, so they may disagree until the plan is baked.
#[derive(Clone)]
pub struct Settings {
    pub precision: clfftPrecision,
    pub location: clfftResultLocation,
    pub transposed: clfftResultTransposed,
    pub lengths: Vec<usize>,
    pub batch: usize,
    pub forward_scale: f64,
    pub backward_scale: f64,
    pub input: SideSettings,
    pub output: SideSettings,
}

#[derive(Clone)]
pub struct SideSettings {
    pub layout: clfftLayout,
    pub strides: Vec<usize>,
    pub distance: usize,
    pub callback: Option<Callback>,
    pub callback_data: Opaque,
}

impl Settings {
    pub fn new(lengths: Vec<usize>) -> Self {
        let elements = |axes: usize| lengths[..axes].iter().fold(1usize, |product, &len| product.saturating_mul(len));
        let side = SideSettings {
            layout: CLFFT_COMPLEX_INTERLEAVED,
            strides: (0..lengths.len()).map(elements).collect(),
            distance: elements(lengths.len()),
            callback: None,
            callback_data: Opaque::NULL,
        };
        Self {
            precision: CLFFT_SINGLE,
            location: CLFFT_INPLACE,
            transposed: CLFFT_NOTRANSPOSE,
            batch: 1,
            forward_scale: 1.0,
            backward_scale: 1.0 / points(&lengths),
            lengths,
            input: side.clone(),
            output: side,
        }
    }

    /// The settings that a baked plan reports: a complex plan has lost its axes of length 1.
    pub fn baked(&self) -> Self {
        let mut baked = self.clone();
        let fewest_axes = if self.is_transposed() { 2 } else { 1 };
        while self.real_direction().is_none() && baked.lengths.len() > fewest_axes {
            let Some(axis) = baked.lengths.iter().rposition(|&len| len == 1) else { break };
            for list in [&mut baked.lengths, &mut baked.input.strides, &mut baked.output.strides] {
                if axis < list.len() {
                    list.remove(axis);
                }
            }
        }
        baked
    }

    /// The only direction of a real plan.
    pub fn real_direction(&self) -> Option<Direction> {
        match (self.input.layout, self.output.layout) {
            (CLFFT_REAL, _) => Some(Direction::Forward),
            (_, CLFFT_REAL) => Some(Direction::Backward),
            _ => None,
        }
    }

    pub fn is_in_place(&self) -> bool {
        self.location == CLFFT_INPLACE
    }

    fn is_transposed(&self) -> bool {
        self.transposed == CLFFT_TRANSPOSED
    }

    fn is_double(&self) -> bool {
        matches!(self.precision, CLFFT_DOUBLE | CLFFT_DOUBLE_FAST)
    }

    /// Scales are set as floats, which would cost a double plan half of its digits,
    /// so the float nearest to 1/N or 1/sqrt(N) stands for the exact value.
    pub fn scale(&self, direction: Direction) -> f64 {
        let stored = if direction == Direction::Forward { self.forward_scale } else { self.backward_scale };
        if !self.is_double() {
            return stored;
        }
        let points = points(&self.lengths);
        [1.0 / points, 1.0 / points.sqrt()].into_iter().find(|&exact| exact as f32 as f64 == stored).unwrap_or(stored)
    }

    pub fn problem(&self) -> Result<Problem> {
        let baked = self.baked();
        let (input, output) = (&baked.input, &baked.output);
        if input.strides.len().min(output.strides.len()) < baked.lengths.len() {
            return refuse(INVALID_PLAN, "the plan has more lengths than strides: set both sides' strides too");
        }
        if self.is_in_place() {
            baked.check_in_place()?;
        }
        let axis = |len: usize, input_stride: usize, output_stride: usize| Axis {
            len: len as u64,
            input_stride: input_stride as u64,
            output_stride: output_stride as u64,
        };
        let strides = input.strides.iter().zip(baked.result_strides()?);
        let problem = Problem {
            operation: Default::default(),
            precision: if self.is_double() { Precision::Double } else { Precision::Single },
            axes: baked.lengths.iter().zip(strides).map(|(&len, (&from, to))| axis(len, from, to)).collect(),
            // Clients leave nonsense in the distances of a single transform.
            loops: Vec::from_iter((self.batch > 1).then(|| axis(self.batch, input.distance, output.distance))),
            input: input.side(),
            output: output.side(),
            in_place: self.is_in_place(),
        };
        problem.validate()?;
        Ok(problem)
    }

    fn check_in_place(&self) -> Result<()> {
        let (input, output) = (&self.input, &self.output);
        if self.real_direction().is_some() {
            return Ok(());
        }
        if input.layout != output.layout {
            return refuse(CL_INVALID_ARG_VALUE, "in place, a complex plan cannot change its layout");
        }
        let axes = self.lengths.len();
        let strides_differ = !self.is_transposed() && input.strides[..axes] != output.strides[..axes];
        if strides_differ || input.distance != output.distance {
            return refuse(INVALID_PLAN, "in place, a complex plan needs equal strides and distances on both sides");
        }
        Ok(())
    }

    /// The output stride of each axis. A transposed plan's strides describe the transposed array,
    /// except that those of a dense array in natural order ask for a dense transposed one.
    fn result_strides(&self) -> Result<Vec<usize>> {
        if !self.is_transposed() {
            return Ok(self.output.strides.clone());
        }
        let (&[x, y], &[step, pitch, ..]) = (&self.lengths[..], &self.output.strides[..]) else {
            return refuse(TRANSPOSED_NOTIMPLEMENTED, "only a 2D plan can have a transposed result");
        };
        let natural = step == 1 && (pitch == x || (self.input.layout == CLFFT_REAL && pitch == x / 2 + 1));
        Ok(vec![if natural { y } else { pitch }, step])
    }
}

impl SideSettings {
    pub fn storage(&self) -> Layout {
        match self.layout {
            CLFFT_REAL => Layout::Real,
            CLFFT_COMPLEX_PLANAR | CLFFT_HERMITIAN_PLANAR => Layout::Planar,
            _ => Layout::Interleaved,
        }
    }

    fn side(&self) -> Side {
        Side { callback: self.callback.clone(), ..self.storage().into() }
    }
}

fn points(lengths: &[usize]) -> f64 {
    lengths.iter().map(|&len| len as f64).product()
}
