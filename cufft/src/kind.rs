//! The type of a transform's data.

use crate::status::INVALID_TYPE;
use crate::types::*;
use morphofft::Layout::{Interleaved, Real};
use morphofft::Precision::{Double, Single};
use morphofft::capi::failure::{Result, refuse};
use morphofft::{Direction, Format, Layout, Precision};
use std::fmt::{self, Display};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    pub precision: Precision,
    pub format: Format,
    pub input: Layout,
    pub output: Layout,
}

fn element(data_type: cudaDataType) -> Option<(Precision, Format, Layout)> {
    Some(match data_type {
        0 => (Single, Format::Native, Real),
        1 => (Double, Format::Native, Real),
        2 => (Single, Format::Half, Real),
        14 => (Single, Format::BFloat16, Real),
        4 => (Single, Format::Native, Interleaved),
        5 => (Double, Format::Native, Interleaved),
        6 => (Single, Format::Half, Interleaved),
        15 => (Single, Format::BFloat16, Interleaved),
        _ => return None,
    })
}

impl Kind {
    pub fn of(kind: cufftType) -> Result<Self> {
        let (precision, input, output) = match kind {
            CUFFT_C2C => (Single, Interleaved, Interleaved),
            CUFFT_R2C => (Single, Real, Interleaved),
            CUFFT_C2R => (Single, Interleaved, Real),
            CUFFT_Z2Z => (Double, Interleaved, Interleaved),
            CUFFT_D2Z => (Double, Real, Interleaved),
            CUFFT_Z2D => (Double, Interleaved, Real),
            _ => return refuse(INVALID_TYPE, format!("{kind} is no cufftType")),
        };
        Ok(Self { precision, format: Format::Native, input, output })
    }

    pub fn of_data_types(input: cudaDataType, output: cudaDataType, execution: cudaDataType) -> Result<Self> {
        let [Some(input), Some(output), Some(execution)] = [input, output, execution].map(element) else {
            return refuse(INVALID_TYPE, "the data types must be half, bfloat16, single or double");
        };
        let (precision, format, _) = execution;
        if [input, output].iter().any(|side| (side.0, side.1) != (precision, format)) {
            return refuse(INVALID_TYPE, "input, output and execution must have one precision");
        }
        if input.2 == Real && output.2 == Real {
            return refuse(INVALID_TYPE, "input and output cannot both be real");
        }
        Ok(Self { precision, format, input: input.2, output: output.2 })
    }

    /// The only direction of a real transform.
    pub fn fixed_direction(self) -> Option<Direction> {
        match (self.input, self.output) {
            (Real, _) => Some(Direction::Forward),
            (_, Real) => Some(Direction::Backward),
            _ => None,
        }
    }
}

/// As the command-line tool spells it, such as `r2c:f32`.
impl Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [input, output] = [self.input, self.output].map(|layout| if layout == Real { 'r' } else { 'c' });
        let storage = match (self.format, self.precision) {
            (Format::Half, _) => "f16",
            (Format::BFloat16, _) => "bf16",
            (Format::Native, Single) => "f32",
            (Format::Native, Double) => "f64",
        };
        write!(out, "{input}2{output}:{storage}")
    }
}
