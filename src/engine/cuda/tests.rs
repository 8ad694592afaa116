//! Compiles every kind of kernel as CUDA, which takes NVRTC but no GPU. `make test` names it in `MORPHOFFT_NVRTC`.

use crate::Layout::{Interleaved, Real};
use crate::Precision::{Double, Single};
use crate::codegen::{self, KERNEL_NAME};
use crate::device::Source;
use crate::device::cuda::{Capability, Compiler};
use crate::limits::Dialect;
use crate::{Error, Format, Limits, Plan, Problem};

const DRIVER_MAJOR: i32 = 13;

fn stored_as(format: Format, mut problem: Problem) -> Problem {
    (problem.input.format, problem.output.format) = (format, format);
    problem
}

#[test]
fn every_kind_of_kernel_compiles_for_old_and_new_gpus() {
    let problems = [
        Problem::dense(Single, Interleaved, Interleaved, &[1], 1),
        Problem::dense(Single, Interleaved, Interleaved, &[1000], 77),
        Problem { in_place: true, ..Problem::dense(Single, Interleaved, Interleaved, &[65536], 512) },
        Problem::dense(Double, Real, Interleaved, &[96, 96, 96], 1),
        Problem::dense(Double, Interleaved, Real, &[225], 100),
        Problem::dense(Single, Interleaved, Interleaved, &[127], 4096),
        Problem::dense(Single, Interleaved, Interleaved, &[100_003], 1),
        Problem::dense(Single, Interleaved, Interleaved, &[64], 1 << 26),
        stored_as(Format::Half, Problem::dense(Single, Real, Interleaved, &[45], 10)),
        stored_as(Format::BFloat16, Problem::dense(Single, Interleaved, Real, &[256], 10)),
    ];
    // The last is newer than any NVRTC, and gets assembly for the driver to finish.
    let gpus = [Capability(7, 5), Capability(9, 0), Capability(99, 0)];
    let compilers = gpus.map(|gpu| Compiler::find(gpu, DRIVER_MAJOR).unwrap());
    let (mut fused, mut wide) = (0, 0);
    for problem in &problems {
        for launch in Plan::new(problem, &Limits::LARGE_GPU, false).unwrap().launches() {
            let code = codegen::kernel(problem, launch, Dialect::Cuda);
            let source = Source { text: &code.source, registers: launch.registers, ..Source::default() };
            for compiler in &compilers {
                let image = compiler.compile(&source).unwrap_or_else(|error| panic!("{problem:?}: {error}"));
                assert!(image.windows(KERNEL_NAME.len()).any(|name| name == KERNEL_NAME.as_bytes()));
            }
            assert!(code.tile_bytes <= Limits::LARGE_GPU.local_bytes);
            (fused, wide) = (fused + u32::from(launch.fusion.is_some()), wide + u32::from(launch.wide));
        }
    }
    assert!(fused > 0 && wide > 0);
}

#[test]
fn a_faulty_source_gives_the_log_and_an_unknown_gpu_says_so() {
    let compiler = Compiler::find(Capability(9, 0), DRIVER_MAJOR).unwrap();
    let refusal = compiler.compile(&Source { text: "no_such_type value;", ..Source::default() });
    assert!(matches!(&refusal, Err(Error::Compile(log)) if log.contains("no_such_type")), "{refusal:?}");
    assert!(matches!(Compiler::find(Capability(1, 0), DRIVER_MAJOR), Err(Error::NoNvrtc(_))));
}
