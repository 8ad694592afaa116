//! Which lengths butterflies can transform, and how.

use crate::math::prime_factors;
use crate::pass::LARGEST_RADIX;
use crate::problem::Precision;

/// The largest prime that is a butterfly of its own. Registers set the limit.
pub fn largest_prime(precision: Precision) -> u64 {
    if precision == Precision::Single { 61 } else { 43 }
}

pub fn largest_radix(precision: Precision) -> u64 {
    if precision == Precision::Single { LARGEST_RADIX } else { LARGEST_RADIX / 2 }
}

/// The product of the prime factors that need a convolution.
pub fn rough_part(len: u64, precision: Precision) -> u64 {
    // Finding the large factors themselves could take seconds.
    let (mut rest, mut trial) = (len.max(1), 2);
    while trial <= largest_prime(precision).min(rest) {
        if rest.is_multiple_of(trial) { rest /= trial } else { trial += 1 + trial % 2 }
    }
    rest
}

/// The fewest and most even radices, largest first. Only a prime exceeds `most`.
pub fn radices(len: u64, most: u64) -> Vec<u64> {
    let primes = prime_factors(len);
    let spread = |count: usize| {
        let mut radices = vec![1; count];
        for prime in primes.iter().rev() {
            *radices.iter_mut().min().expect("there is a radix") *= prime;
        }
        radices.sort_unstable_by(|a, b| b.cmp(a));
        radices
    };
    let fits = |radices: &Vec<u64>| radices.iter().all(|radix| *radix <= most || primes.contains(radix));
    (1..).map(spread).find(fits).expect("the primes themselves fit")
}

/// Lengths worth trying for a convolution of at least `least` points, most promising first.
pub fn padded_lengths(least: u64) -> Vec<u64> {
    const ODD_FACTORS: [u64; 16] = [1, 3, 5, 7, 9, 15, 21, 25, 27, 35, 45, 63, 75, 81, 125, 135];
    let padded = |odd: u64| odd * least.div_ceil(odd).next_power_of_two();
    // Odd factors take more arithmetic, and divide less evenly among work-items.
    let effort = |odd: &u64| padded(*odd) * (40 + u64::from(odd.ilog2()));
    let mut odd_factors = ODD_FACTORS;
    odd_factors.sort_by_key(effort);
    let mut lengths: Vec<_> = odd_factors[..4].iter().map(|&odd| padded(odd)).collect();
    lengths.extend(Some(padded(1)).filter(|power| !lengths.contains(power)));
    lengths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn radices_are_few_and_even() {
        assert_eq!(radices(1, 16), [1]);
        assert_eq!(radices(1000, 16), [10, 10, 10]);
        assert_eq!(radices(8192, 32), [32, 16, 16]);
        assert_eq!(radices(37 * 12, 16), [37, 12]);
    }

    #[test]
    fn padding_is_not_always_to_a_power_of_two() {
        assert_eq!(padded_lengths(2017)[0], 2048);
        assert_eq!(padded_lengths(20013)[0], 20480);
    }
}
