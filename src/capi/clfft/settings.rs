//! A plan's settings as clFFT stores them, and their translation into a [`Problem`].

use super::filter::StoredFilter;
use super::status::{INVALID_PLAN, TRANSPOSED_NOTIMPLEMENTED};
use super::types::*;
use crate::capi::failure::{Result, refuse};
use crate::capi::opencl::Opaque;
use crate::{Axis, Callback, Direction, End, Format, Layout, Operation, Precision, Problem, Side, Window};
use opencl3::error_codes::CL_INVALID_ARG_VALUE;

/// No setting is ever derived from another, so they may disagree until the plan is baked.
#[derive(Clone)]
pub struct Settings {
    pub precision: clfftPrecision,
    pub location: clfftResultLocation,
    pub transposed: clfftResultTransposed,
    pub lengths: Vec<usize>,
    pub batch: usize,
    /// The batch axes beyond clFFT's one.
    pub outer_batch: Vec<Axis>,
    pub forward_scale: Scale,
    pub backward_scale: Scale,
    /// What clFFT's default scale divides by. Its own setters of lengths leave this as it is.
    pub first_points: f64,
    pub operation: Operation,
    pub filter: Option<StoredFilter>,
    /// The most taps for which a linear convolution has left room.
    pub linear_taps: Option<Vec<u64>>,
    pub pointwise_data: Opaque,
    /// Replaces the buffer of the load, the store or the pointwise callback.
    pub host_data: [Option<HostData>; 3],
    /// Set by morphofft.h, whose lists have an entry for every axis, however short.
    pub keeps_axes: bool,
    pub input: SideSettings,
    pub output: SideSettings,
}

#[derive(Clone, Copy)]
pub struct HostData {
    pub first: Opaque,
    pub bytes: usize,
    pub is_written: bool,
}

#[derive(Clone, Copy)]
pub enum Scale {
    /// 1 forward, and backward what undoes the factor of the forward transform.
    Default,
    Float(f32),
    Exact(f64),
}

#[derive(Clone)]
pub struct SideSettings {
    pub layout: clfftLayout,
    pub strides: Vec<usize>,
    pub distance: usize,
    pub offset: u64,
    pub format: Format,
    pub windows: Vec<Window>,
    pub callback: Option<Callback>,
    pub callback_data: Opaque,
    /// The size of the one element that the callback has promised to keep to.
    pub callback_element: Option<u64>,
}

impl Settings {
    pub fn new(lengths: Vec<usize>) -> Self {
        let elements = |axes: usize| lengths[..axes].iter().fold(1usize, |product, &len| product.saturating_mul(len));
        let side = SideSettings {
            layout: CLFFT_COMPLEX_INTERLEAVED,
            strides: (0..lengths.len()).map(elements).collect(),
            distance: elements(lengths.len()),
            offset: 0,
            format: Format::Native,
            windows: Vec::new(),
            callback: None,
            callback_data: Opaque::NULL,
            callback_element: None,
        };
        Self {
            precision: CLFFT_SINGLE,
            location: CLFFT_INPLACE,
            transposed: CLFFT_NOTRANSPOSE,
            batch: 1,
            outer_batch: Vec::new(),
            forward_scale: Scale::Default,
            backward_scale: Scale::Default,
            first_points: points(&lengths),
            operation: Operation::Fourier,
            filter: None,
            linear_taps: None,
            pointwise_data: Opaque::NULL,
            host_data: [None; 3],
            keeps_axes: false,
            lengths,
            input: side.clone(),
            output: side,
        }
    }

    /// The settings that a baked plan reports: a complex plan has lost its axes of length 1.
    pub fn baked(&self) -> Self {
        let mut baked = self.clone();
        let fewest_axes = if self.is_transposed() { 2 } else { 1 };
        while !self.keeps_axes && self.real_direction().is_none() && baked.lengths.len() > fewest_axes {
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
            (CLFFT_REAL, CLFFT_REAL) => None,
            (CLFFT_REAL, _) => Some(Direction::Forward),
            (_, CLFFT_REAL) => Some(Direction::Backward),
            _ => None,
        }
    }

    pub fn side_mut(&mut self, end: End) -> &mut SideSettings {
        if end == End::Input { &mut self.input } else { &mut self.output }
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

    pub fn set_scale(&mut self, direction: Direction, scale: Scale) {
        *if direction == Direction::Forward { &mut self.forward_scale } else { &mut self.backward_scale } = scale;
    }

    /// clFFT's scales are floats, which would cost a double plan half of its digits,
    /// so the float nearest to 1/N or 1/sqrt(N) stands for the exact value.
    pub fn scale(&self, direction: Direction) -> f64 {
        match if direction == Direction::Forward { self.forward_scale } else { self.backward_scale } {
            Scale::Default if direction == Direction::Forward => 1.0,
            Scale::Default if self.operation.is_fourier() => 1.0 / self.first_points,
            Scale::Default => 1.0 / self.operation.gain(self.lengths.iter().map(|&len| len as u64)),
            Scale::Float(stored) if self.is_double() => {
                let points = points(&self.lengths);
                [1.0 / points, 1.0 / points.sqrt()].into_iter().find(|&it| it as f32 == stored).unwrap_or(stored.into())
            }
            Scale::Float(stored) => stored.into(),
            Scale::Exact(stored) => stored,
        }
    }

    /// The factor on the results of a run. A convolution runs both directions.
    pub fn run_scale(&self, direction: Direction) -> f64 {
        match self.operation {
            Operation::Convolution(_) => self.scale(Direction::Forward) * self.scale(Direction::Backward),
            _ => self.scale(direction),
        }
    }

    /// Whether a run in this direction is another problem than the forward one.
    pub fn inverts(&self, direction: Direction) -> bool {
        let Operation::Trigonometric(kinds) = &self.operation else { return false };
        direction == Direction::Backward && kinds.iter().any(|kind| kind.inverse() != *kind)
    }

    /// The batch axes, of which clFFT's is the first.
    pub fn batch_axes(&self) -> Vec<Axis> {
        let first = axis(self.batch.max(1), self.input.distance, self.output.distance);
        [&[first], &self.outer_batch[..]].concat()
    }

    pub fn set_batch_axes(&mut self, first: Axis, outer: &[Axis]) {
        (self.batch, self.outer_batch) = (first.len as usize, outer.to_vec());
        (self.input.distance, self.output.distance) = (first.input_stride as usize, first.output_stride as usize);
    }

    pub fn set_axes(&mut self, axes: &[Axis]) {
        self.lengths = axes.iter().map(|axis| axis.len as usize).collect();
        self.input.strides = axes.iter().map(|axis| axis.input_stride as usize).collect();
        self.output.strides = axes.iter().map(|axis| axis.output_stride as usize).collect();
    }

    /// The settings as they stand, right or wrong. A missing stride is zero.
    pub fn unchecked(&self) -> Problem {
        let stride = |side: &SideSettings, index: usize| side.strides.get(index).copied().unwrap_or(0);
        let with_strides = |(index, &len)| axis(len, stride(&self.input, index), stride(&self.output, index));
        Problem {
            operation: self.operation.clone(),
            precision: if self.is_double() { Precision::Double } else { Precision::Single },
            axes: self.lengths.iter().enumerate().map(with_strides).collect(),
            loops: self.batch_axes(),
            input: self.input.side(),
            output: self.output.side(),
            in_place: self.is_in_place(),
        }
    }

    pub fn problem(&self) -> Result<Problem> {
        let baked = self.baked();
        if baked.input.strides.len().min(baked.output.strides.len()) < baked.lengths.len() {
            return refuse(INVALID_PLAN, "the plan has more lengths than strides: set both sides' strides too");
        }
        if self.is_in_place() {
            baked.check_in_place()?;
        }
        let mut problem = baked.unchecked();
        for (axis, stride) in problem.axes.iter_mut().zip(baked.result_strides()?) {
            axis.output_stride = stride as u64;
        }
        // Clients leave nonsense in the distances of a single transform.
        problem.loops.retain(|batch| batch.len > 1);
        problem.validate()?;
        if let Some(filter) = self.filter.as_ref().filter(|_| self.operation.needs_filter()) {
            filter.check(&problem, self.linear_taps.as_deref())?;
        }
        Ok(problem)
    }

    fn check_in_place(&self) -> Result<()> {
        let (input, output) = (&self.input, &self.output);
        let has_windows = !(input.windows.is_empty() && output.windows.is_empty());
        if has_windows || [input.layout, output.layout].contains(&CLFFT_REAL) {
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
        let held = |axis: usize| self.output.windows.get(axis).map(|window| window.len as usize);
        let is_dense_row =
            held(0).map_or(pitch == x || (self.input.layout == CLFFT_REAL && pitch == x / 2 + 1), |len| pitch == len);
        Ok(vec![if step == 1 && is_dense_row { held(1).unwrap_or(y) } else { pitch }, step])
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
        let Self { format, offset, .. } = *self;
        Side { layout: self.storage(), format, offset, callback: self.callback.clone(), windows: self.windows.clone() }
    }
}

fn axis(len: usize, input_stride: usize, output_stride: usize) -> Axis {
    Axis { len: len as u64, input_stride: input_stride as u64, output_stride: output_stride as u64 }
}

pub fn points(lengths: &[usize]) -> f64 {
    lengths.iter().map(|&len| len as f64).product()
}
