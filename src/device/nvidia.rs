//! What follows from the compute capability of an NVIDIA GPU.

/// A compute capability: major, then minor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Capability(pub u32, pub u32);

impl Capability {
    /// As compilers name it: 90 for 9.0.
    pub fn number(self) -> u32 {
        10 * self.0 + self.1
    }

    /// From Volta on, a waiting work-item cannot starve the others, and PTX has scoped fences.
    pub fn groups_can_wait(self) -> bool {
        self >= Self(7, 0)
    }

    /// A low estimate of the L2 cache; OpenCL reports the sum of the L1 caches.
    /// Going by compute units also covers cut-down chips and partitions of a GPU.
    pub fn cache_bytes(self, compute_units: u32) -> u64 {
        let (kib_per_unit, most_mib) = match self {
            Self(8, 0) => (380, 40),
            Self(9, _) => (400, 50),
            Self(8, 9) | Self(10.., _) => (512, 96),
            _ => (64, 6),
        };
        ((u64::from(compute_units) * kib_per_unit) << 10).min(most_mib << 20)
    }

    /// Sizes of local memory worth a trial, largest first.
    pub fn local_sizes(self) -> impl Iterator<Item = u64> {
        let hardware_kib = match self {
            Self(..7, _) => 0,
            Self(7, 5) => 64,
            Self(7, _) => 96,
            Self(8, 0 | 7) => 163,
            Self(9..=11, _) => 227,
            _ => 99,
        };
        // The driver may take a little of each limit for itself.
        let sizes = [227, 226, 224, 163, 162, 160, 128, 99, 98, 96, 95, 64, 63];
        sizes.into_iter().filter(move |&kib| kib <= hardware_kib).map(|kib| kib << 10)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_stay_within_known_cards() {
        // Capability, compute units, L2 in MiB and local memory in KiB.
        let cards = [
            (Capability(7, 0), 80, 6, 96),
            (Capability(7, 5), 40, 4, 64),
            (Capability(8, 0), 108, 40, 163),
            (Capability(8, 6), 82, 6, 99),
            (Capability(8, 9), 128, 72, 99),
            (Capability(9, 0), 132, 50, 227),
        ];
        for (capability, units, cache, local) in cards {
            assert!((cache << 19..=cache << 20).contains(&capability.cache_bytes(units)));
            assert_eq!(capability.local_sizes().next(), Some(local << 10));
        }
        assert_eq!(Capability(6, 1).local_sizes().next(), None);
    }
}
