//! Keeps what the generator writes on disk, since a large kernel takes it longer than all the rest of a warm bake.

use crate::Problem;
use crate::codegen::{self, Kernel};
use crate::device::{DiskCache, cache_key};
use crate::limits::Dialect;
use crate::pass::Launch;

/// Fewer bytes are computed as fast as they are loaded.
const LEAST_STORED_TABLE_BYTES: u64 = 32 << 10;

/// What [`codegen::kernel`] gives.
pub fn kernel(disk: &DiskCache, problem: &Problem, launch: &Launch, dialect: Dialect) -> Kernel {
    let key = cache_key(&[env!("SOURCES_HASH"), &format!("{problem:?} {launch:?} {dialect:?}")]);
    disk.load_value(&key).unwrap_or_else(|| {
        let kernel = codegen::kernel(problem, launch, dialect);
        disk.store_value(&key, &kernel);
        kernel
    })
}

/// The contents of a kernel's [`codegen::Parameter::Tables`] buffer, which are none if it has no such parameter.
pub fn tables(disk: &DiskCache, kernel: &Kernel) -> Vec<u8> {
    if !kernel.parameters.contains(&codegen::Parameter::Tables) {
        return Vec::new();
    }
    if kernel.tables.byte_count() < LEAST_STORED_TABLE_BYTES {
        return kernel.tables.bytes();
    }
    let key = cache_key(&[env!("SOURCES_HASH"), &format!("{:?}", kernel.tables)]);
    disk.load(&key).unwrap_or_else(|| {
        let bytes = kernel.tables.bytes();
        disk.store(&key, &bytes);
        bytes
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Layout::Interleaved, Limits, Plan, Precision, Route};

    #[test]
    fn each_request_gets_its_own_kernel_and_tables_back() {
        let parent = tempfile::tempdir().unwrap();
        let disk = DiskCache(Some(parent.path().join("cache")));
        let requests = [[12289, 512], [12289, 513], [7681, 512], [100_003, 2], [64, 2]].map(|[len, batch]| {
            let problem = Problem::dense(Precision::Single, Interleaved, Interleaved, &[len], batch);
            Plan::choose(&problem, &Limits::LARGE_GPU, Route::Direct).unwrap()
        });
        for plan in requests.iter().chain(&requests) {
            for (launch, dialect) in
                plan.launches().iter().flat_map(|it| [(it, Dialect::NvidiaOpenCl), (it, Dialect::Cuda)])
            {
                let fresh = codegen::kernel(plan.problem(), launch, dialect);
                let kept = kernel(&disk, plan.problem(), launch, dialect);
                assert!(kept == fresh && tables(&disk, &kept) == tables(&DiskCache(None), &fresh), "{plan}");
            }
        }
    }
}
