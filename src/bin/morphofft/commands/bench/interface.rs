//! The interfaces through which Morpho FFT can be timed.

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Interface {
    /// clFFT's
    Clfft,
    /// clAmdFft's
    Clamdfft,
    /// cuFFT's, on CUDA; needs the installed libraries
    Cufft,
    /// cuFFT's, on OpenCL buffers; needs the installed libraries
    CufftOpencl,
    /// Apple's OpenCL_FFT, which has only c2c in f32
    Apple,
    /// morphofft.h
    Native,
    /// The crate's `Transform::run`
    Rust,
}

impl Interface {
    pub fn name(self) -> String {
        self.to_possible_value().expect("no interface is hidden").get_name().into()
    }
}
