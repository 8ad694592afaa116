//! Finds how much local memory a kernel can really declare, which may be more than the driver reports.

use super::{Buffer, Device};
use crate::Result;
use crate::device::{Arguments, Backend, Source, cache_key};
use parking_lot::Mutex;

const SOURCE: &str = include_str!("../../../kernels/trial.cl");
const THREADS: u32 = 128;

/// The first of `sizes` that works, or else the reported limit.
pub fn usable_local_bytes(device: &Device, sizes: impl Iterator<Item = u64>) -> u64 {
    // Spares a process without a disk cache a trial for each context.
    static KNOWN: Mutex<Vec<(blake3::Hash, u64)>> = Mutex::new(Vec::new());
    let reported = device.limits().local_bytes;
    let sizes: Vec<u64> = sizes.filter(|&bytes| bytes > reported).collect();
    if sizes.is_empty() {
        return reported;
    }
    let key = cache_key(&[&device.description.identity, SOURCE, &format!("{sizes:?}")]);
    let stored = device.disk.load(&key).and_then(|bytes| bytes.try_into().ok()).map(u64::from_le_bytes);
    if let Some(bytes) = stored {
        return bytes;
    }
    let known = KNOWN.lock().iter().find(|(known, _)| *known == key).map(|&(_, bytes)| bytes);
    // If even a small size fails, the device is in trouble for now, and that says nothing of its limit.
    let works = |bytes| passes(device, bytes).unwrap_or(false);
    let found = known.or_else(|| sizes.into_iter().find(|&bytes| works(bytes)));
    let Some(bytes) = found.or_else(|| works(reported / 2).then_some(reported)) else { return reported };
    if known.is_none() {
        KNOWN.lock().push((key, bytes));
    }
    device.disk.store(&key, &bytes.to_le_bytes());
    bytes
}

fn passes(device: &Device, bytes: u64) -> Result<bool> {
    // Enough groups that any two which wrongly shared a compute unit's memory would meet.
    let groups = 4 * device.limits().compute_units;
    let words = (bytes / 4) as u32;
    let threads = THREADS.min(device.limits().group_size);
    let text = format!("#define WORDS {}\n#define THREADS {threads}\n{SOURCE}", bytes / 4);
    let mut kernel = device.kernel(&Source { text: &text, name: "trial", ..Source::default() })?;
    let mut found = vec![0; 4 * groups as usize];
    let (sums, queue) = (Buffer::zeroed(device.context(), found.len() as u64)?, device.queue()?);
    // SAFETY: both objects are live, and each group writes one word.
    unsafe {
        kernel.set_buffer(0, sums.get())?;
        kernel.launch(queue.get(), (groups.into(), threads), &[], false)?;
    }
    queue.fetch(&sums, &mut found)?;
    let term = |at: u32| (words - 1 - at).wrapping_pow(2).wrapping_mul(2 * at + 1);
    let first = (0..words).map(term).fold(0, u32::wrapping_add);
    // The weights are the first odd numbers, whose sum is a square.
    let sum = |group: u32| first.wrapping_add(group.wrapping_mul(words.wrapping_pow(2)));
    Ok((0..groups).map(sum).flat_map(u32::to_ne_bytes).eq(found))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::opencl::test_device;

    #[test]
    fn a_size_is_tried_once_and_a_failed_one_is_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let open = || {
            let mut device = test_device(Some(folder.path().join("cache")));
            device.description.limits.local_bytes = 4096;
            device
        };
        // No compiler accepts an array of the first size.
        let sizes = [u64::MAX, 16 << 10, 8 << 10];
        assert_eq!(usable_local_bytes(&open(), sizes.into_iter()), 16 << 10);
        let second = open();
        let programs = second.programs.count();
        assert_eq!(usable_local_bytes(&second, sizes.into_iter()), 16 << 10);
        assert_eq!(second.programs.count(), programs);
        assert_eq!(usable_local_bytes(&second, sizes[..1].iter().copied()), 4096);
    }
}
