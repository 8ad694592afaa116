//! The C interfaces through which Morpho FFT can be timed.

use crate::case::{Case, Kind, Task};
use clap::ValueEnum;
use morphofft::Precision;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Interface {
    /// clFFT's
    Clfft,
    /// cuFFT's, on CUDA; needs the installed libraries
    Cufft,
    /// cuFFT's, on OpenCL buffers; needs the installed libraries
    CufftOpencl,
    /// Apple's OpenCL_FFT, which has only c2c in f32
    Apple,
}

impl Interface {
    pub fn name(self) -> String {
        self.to_possible_value().expect("no interface is hidden").get_name().into()
    }

    pub fn expresses(self, case: &Case) -> bool {
        let is_classic = case.task == Task::Fourier && !case.has_windows() && case.outer_loops.is_empty();
        let suits_apple = case.kind == Kind::Complex && case.precision == Precision::Single;
        is_classic && case.lengths.len() <= 3 && (self != Self::Apple || suits_apple)
    }
}
