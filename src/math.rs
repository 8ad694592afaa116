//! Factors, primitive roots and accurate roots of unity.

use num_complex::Complex64;
use std::f64::consts::FRAC_PI_4;

pub use primal_check::miller_rabin as is_prime;

/// The prime factors in rising order, with repeats.
pub fn prime_factors(mut n: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    let mut trial = 2;
    while trial * trial <= n {
        while n.is_multiple_of(trial) {
            factors.push(trial);
            n /= trial;
        }
        trial += 1 + trial % 2;
    }
    factors.extend((n > 1).then_some(n));
    factors
}

/// The divisors of the product of sorted `primes`, in rising order.
pub fn divisors(primes: &[u64]) -> Vec<u64> {
    let mut found = vec![1];
    for run in primes.chunk_by(|a, b| a == b) {
        let powers = (0..=run.len() as u32).map(|exponent| run[0].pow(exponent));
        found = powers.flat_map(|power| found.iter().map(move |divisor| divisor * power)).collect();
    }
    found.sort_unstable();
    found
}

/// `g^0, g^1, ...` modulo a prime, for its smallest generator `g`: every residue but zero, once.
pub fn generator_powers(prime: u64) -> Vec<u64> {
    let (order, times) = (prime - 1, |a: u64, b: u64| a * b % prime);
    let power = |base, exponent: u64| {
        let bits = (0..=exponent.ilog2()).rev();
        bits.fold(1, |result, bit| times(times(result, result), if exponent >> bit & 1 == 1 { base } else { 1 }))
    };
    let factors = prime_factors(order);
    let generates = |&base: &u64| factors.iter().all(|factor| power(base, order / factor) != 1);
    let generator = (1..prime).find(generates).expect("a prime has a generator");
    std::iter::successors(Some(1), |&last| Some(times(last, generator))).take(order as usize).collect()
}

/// `exp(-2 pi i k / n)`, exactly symmetric and within about one rounding.
pub fn root(k: u128, n: u64) -> Complex64 {
    /// What `FRAC_PI_4` lacks of a quarter of pi.
    const QUARTER_PI_TAIL: f64 = 3.061616997868383e-17;
    let eighths = 8 * (k % u128::from(n)) as u64;
    let (octant, into) = (eighths / n, eighths % n);
    let (numerator, n) = (if octant % 2 == 0 { into } else { n - into } as f64, n as f64);
    let fraction = numerator / n;
    let angle = fraction * FRAC_PI_4;
    let lost = fraction.mul_add(FRAC_PI_4, -angle)
        + fraction * QUARTER_PI_TAIL
        + fraction.mul_add(-n, numerator) / n * FRAC_PI_4;
    let (sin, cos) = angle.sin_cos();
    let (sin, cos) = (sin + lost * cos, cos - lost * sin);
    let sin = if numerator == n { cos } else { sin };
    let (x, y) = if octant.div_ceil(2) % 2 == 0 { (cos, sin) } else { (sin, cos) };
    Complex64::new(if (2..6).contains(&octant) { -x } else { x }, if octant < 4 { -y } else { y })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_and_divisors() {
        assert!(prime_factors(1).is_empty());
        assert_eq!(prime_factors(4 * 9 * 1000003), [2, 2, 3, 3, 1000003]);
        assert_eq!(divisors(&[2, 2, 3]), [1, 2, 3, 4, 6, 12]);
        assert_eq!(generator_powers(7), [1, 3, 2, 6, 4, 5]);
        assert_eq!([41, 191, 5881].map(|prime| generator_powers(prime)[1]), [6, 19, 31]);
    }

    #[test]
    fn roots_are_right_in_every_octant_and_exact_on_the_axes() {
        for k in 0..50 {
            let expected = Complex64::cis(-std::f64::consts::TAU * k as f64 / 50.0);
            assert!((root(k, 50) - expected).norm() < 1e-15);
        }
        assert_eq!(root(1, 4), -Complex64::I);
        assert_eq!(root(1, 12).im, -0.5);
        assert_eq!(root(3, 8).re, root(3, 8).im);
    }
}
