//! The one error type. Each C interface maps it to its own status codes.

/// Why a request failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The problem describes no transform.
    #[error("invalid transform: {0}")]
    InvalidProblem(String),
    /// The data or its scratch cannot fit the device.
    #[error("too large: {0}")]
    TooLarge(String),
    /// The host could not allocate this many bytes.
    #[error("the host has no memory for {0} bytes")]
    NoHostMemory(usize),
    /// A double-precision transform on a device without it.
    #[error("the device has no double precision")]
    NoDouble,
    /// A buffer is missing, too short, foreign, or closed to the access that the transform needs.
    #[error("invalid buffer: {0}")]
    InvalidBuffer(String),
    /// No plan fits the device's limits, or a forced recipe does not fit the problem.
    #[error("no plan: {0}")]
    NoPlan(String),
    /// The device's compiler refused a kernel. The text is its log.
    #[error("a kernel did not compile:\n{0}")]
    Compile(String),
    /// No OpenCL loader is installed, or it lacks a function of OpenCL 1.2.
    #[error("OpenCL is not available: install an OpenCL loader and your device's driver")]
    NoOpenCl,
    /// OpenCL has no device, or none with the name that was asked for.
    #[error("{0}")]
    NoDevice(String),
    /// An OpenCL call failed with the given status.
    #[allow(missing_docs)]
    #[error("{call} failed with OpenCL status {status}")]
    Driver { call: &'static str, status: i32 },
    /// There is no NVIDIA driver or device, or the context has ended.
    #[error("CUDA is not available: {0}")]
    NoCuda(String),
    /// NVIDIA's run-time compiler was not found.
    #[error("NVRTC is not available: {0}. Install it, or name its file in MORPHOFFT_NVRTC")]
    NoNvrtc(String),
    /// A call of NVIDIA's driver, or of NVRTC, failed with the given status.
    #[allow(missing_docs)]
    #[error("{call} failed with CUDA status {status}")]
    Cuda { call: &'static str, status: i32 },
}

impl Error {
    pub(crate) fn from_compiler_log(log: &[u8]) -> Self {
        Self::Compile(String::from_utf8_lossy(log).trim_end_matches(['\0', '\n']).into())
    }
}

/// What every call that can fail returns.
pub type Result<T> = std::result::Result<T, Error>;
