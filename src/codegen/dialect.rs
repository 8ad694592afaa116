//! What OpenCL C and CUDA spell differently.

use crate::limits::Dialect;
use crate::problem::Precision;

const OPENCL: &str = include_str!("../../kernels/opencl.cl");
const CUDA: &str = include_str!("../../kernels/cuda.cu");

/// The first lines of a kernel that serves every dialect and both precisions.
pub fn spelling(precision: Precision, dialect: Dialect) -> String {
    let (extension, macros) = match (dialect, precision) {
        (Dialect::Cuda, _) => ("", CUDA),
        (_, Precision::Single) => ("", OPENCL),
        (_, Precision::Double) => ("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n", OPENCL),
    };
    let real = if precision == Precision::Single { "float" } else { "double" };
    format!("{extension}#define real {real}\n#define real2 {real}2\n{macros}")
}
