//! What is done along a problem's axes.

use super::Callback;
use serde::{Deserialize, Serialize};

/// No operation is normalised. Only a complex Fourier transform has a direction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operation {
    /// Forward from a real side, backward to one, and either way between complex ones.
    #[default]
    Fourier,
    /// A forward transform, a step on each bin, and a backward transform. Both sides are real, or neither.
    Convolution(Pointwise),
    /// A transform of reals, with a kind for each axis.
    Trigonometric(Vec<Trigonometric>),
}

/// What a convolution does with each bin. Real data has only the first `len / 2 + 1` bins of the first axis.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pointwise {
    /// Multiplies it by the filter's bin.
    Product,
    /// Multiplies it by the conjugate of the filter's bin.
    Correlation,
    /// Multiplies it by itself, so there is no filter.
    Square,
    /// Replaces it by `name(value, bin, transform, data)`, where `bin` and `transform` are `uint`s that count
    /// without gaps, first axis and first loop fastest. It may be called more than once for a bin.
    Callback(Callback),
}

/// The discrete cosine and sine transforms, as FFTW defines them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Trigonometric {
    /// `REDFT00`.
    Dct1,
    /// `REDFT10`.
    Dct2,
    /// `REDFT01`.
    Dct3,
    /// `REDFT11`.
    Dct4,
    /// `RODFT00`.
    Dst1,
    /// `RODFT10`.
    Dst2,
    /// `RODFT01`.
    Dst3,
    /// `RODFT11`.
    Dst4,
}

impl Operation {
    pub(crate) fn is_fourier(&self) -> bool {
        *self == Self::Fourier
    }

    #[doc(hidden)]
    pub fn pointwise(&self) -> Option<&Pointwise> {
        if let Self::Convolution(pointwise) = self { Some(pointwise) } else { None }
    }

    /// The factor that a convolution of these lengths, or a transform and its inverse, leaves on the data.
    pub fn gain(&self, lengths: impl Iterator<Item = u64>) -> f64 {
        match self {
            Self::Trigonometric(kinds) => {
                kinds.iter().zip(lengths).map(|(kind, len)| kind.period(len) as f64).product()
            }
            _ => lengths.map(|len| len as f64).product(),
        }
    }

    #[doc(hidden)]
    pub fn needs_filter(&self) -> bool {
        matches!(self.pointwise(), Some(Pointwise::Product | Pointwise::Correlation))
    }

    pub(crate) fn callback(&self) -> Option<&Callback> {
        if let Some(Pointwise::Callback(callback)) = self.pointwise() { Some(callback) } else { None }
    }
}

impl Trigonometric {
    /// The kind that undoes this one, but for a factor of [`Self::period`].
    pub fn inverse(self) -> Self {
        match self {
            Self::Dct2 => Self::Dct3,
            Self::Dct3 => Self::Dct2,
            Self::Dst2 => Self::Dst3,
            Self::Dst3 => Self::Dst2,
            own => own,
        }
    }

    /// The cosine transform of the same type.
    pub(crate) fn cosine(self) -> Self {
        match self {
            Self::Dst1 => Self::Dct1,
            Self::Dst2 => Self::Dct2,
            Self::Dst3 => Self::Dct3,
            Self::Dst4 => Self::Dct4,
            own => own,
        }
    }

    /// The length of the symmetric signal that `len` points stand for.
    pub fn period(self, len: u64) -> u64 {
        match self {
            Self::Dct1 => len.saturating_sub(1),
            Self::Dst1 => len.saturating_add(1),
            _ => len,
        }
        .saturating_mul(2)
    }
}
