//! Generated code must suit the strictest compiler, on a device that has no more than its plan was told of.

use crate::draw::{self, Family};
use crate::session::PretendLimits::{OneItem, SmallCpu, SmallGpu};
use morphofft::{Plan, Precision, kernel_sources};
use std::process::Command;

/// What would tie a kernel to a width of warps, or to an extension.
const UNPORTABLE: [&str; 4] = ["sub_group", "shfl", "warp", "atomic_"];

/// The bytes of the array that `DECLARE_TILE(kind, cells);` asks for.
fn tile_bytes(source: &str, precision: Precision) -> Option<u64> {
    let after = |start: &str| source.lines().find_map(|line| line.trim().strip_prefix(start));
    let (kind, cells) = after("DECLARE_TILE(")?.trim_end_matches(");").split_once(", ").unwrap();
    let lanes = || after("#define lanes ").unwrap().trim_start_matches(char::is_alphabetic).parse().unwrap();
    Some(cells.parse::<u64>().unwrap() * precision.real_bytes() * if kind == "real2" { 2 } else { lanes() })
}

#[test]
fn kernels_are_plain_opencl_c_1_2_and_fit_local_memory() {
    let (mut rng, folder) = (fastrand::Rng::with_seed(1), tempfile::tempdir().unwrap());
    let count = std::env::var("PROPTEST_CASES").map_or(45, |count| count.parse().unwrap());
    let mut files = [Vec::new(), Vec::new()];
    for limits in [SmallGpu, SmallCpu, OneItem].map(|pretend| pretend.limits()).iter().cycle().take(count) {
        let case = draw::to_check(&mut rng, &Family::MIX);
        let (problem, is_double) = (case.trial().problem, case.precision == Precision::Double);
        for source in kernel_sources(&Plan::new(&problem, limits, false).unwrap()) {
            // The callbacks of the tests follow this mark.
            let ours = source.split("#line 1").next().unwrap();
            assert!(UNPORTABLE.iter().all(|word| !ours.contains(word)), "{case}");
            assert!(is_double || !(source.contains("double") || source.contains("fp64")), "{case}");
            assert!(tile_bytes(&source, case.precision).unwrap_or(0) <= limits.local_bytes, "{case} on {limits:?}");
            let files = &mut files[usize::from(is_double)];
            files.push(folder.path().join(format!("{case}-{}.cl", files.len())));
            std::fs::write(files.last().unwrap(), source).unwrap();
        }
    }
    files[0]
        .extend(["arrange", "twist"].map(|name| format!("{}/kernels/{name}.cl", env!("CARGO_MANIFEST_DIR")).into()));
    // Without the extension, even a constant in double precision is an error. Clang 14 declares `vload_half`,
    // which is core, only with fp16. No kernel enables that.
    for (files, double) in files.iter().zip(['-', '+']) {
        let extensions = format!("-cl-ext=-all,+cl_khr_fp16,{double}cl_khr_fp64");
        let mut clang = Command::new("clang");
        clang
            .args("--target=spir64 -cl-std=CL1.2 -fsyntax-only -pedantic -Wall -Wno-unused -Werror -Xclang".split(' '));
        let output = clang.arg(extensions).args(files).output().expect("the tests need clang");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}
