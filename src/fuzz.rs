//! Seeded random damage, for the tests of whatever reads a file.

use fastrand::Rng;

/// The seeds of a random test. `MORPHOFFT_TEST_FACTOR` multiplies their number.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("MORPHOFFT_TEST_FACTOR").map_or(1, |text| text.parse().unwrap())
}

/// Copies of `good` with up to three faults each. Most faults leave JSON readable, so that they reach its user.
pub fn damaged_copies(good: &[u8], usual: u64) -> impl Iterator<Item = Vec<u8>> {
    seeds(usual).map(|seed| {
        let (mut rng, mut bytes) = (Rng::with_seed(seed), good.to_vec());
        (0..=seed % 3).for_each(|_| damage(&mut bytes, &mut rng));
        bytes
    })
}

fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let start = rng.usize(..=bytes.len());
    let end = rng.usize(start..=bytes.len().min(start + 100));
    let (range, new) = match rng.u8(..12) {
        0 => (start..bytes.len(), Vec::new()),
        1 => (start..end, Vec::new()),
        2 => (start..start, bytes[start..end].to_vec()),
        3 => (start..end, (start..end).map(|_| rng.u8(..)).collect()),
        _ => {
            let first = start + bytes[start..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let digits = bytes[first..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            let numbers = [rng.u64(..4), rng.u64(..70), 1 << rng.u8(..11), 1 << rng.u8(..64), u64::MAX];
            (first..first + digits, rng.choice(numbers).unwrap().to_string().into_bytes())
        }
    };
    bytes.splice(range, new);
}
