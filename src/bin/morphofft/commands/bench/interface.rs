//! The C interfaces through which Morpho FFT can be timed.

use crate::case::{Case, Kind, Step, Task};
use clap::ValueEnum;
use morphofft::Precision;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Interface {
    /// morphofft.h
    Native,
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
        if self == Self::Native {
            return !matches!(case.task, Task::Convolution { step: Step::Callback, .. });
        }
        let suits_apple = case.kind == Kind::Complex && case.precision == Precision::Single;
        case.task == Task::Fourier && case.has_classic_shape() && (self != Self::Apple || suits_apple)
    }
}
