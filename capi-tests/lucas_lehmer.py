"""Usage: lucas_lehmer.py PROGRAM. Compares the example's verdicts and residues with exact arithmetic."""

import re
import subprocess
import sys
import unittest

PROGRAM = sys.argv.pop()


def run(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, check=False)


def exact_residue(exponent: int, iterations: int) -> int:
    modulus, residue = (1 << exponent) - 1, 4
    for _ in range(iterations):
        square = residue * residue - 2
        residue = ((square & modulus) + (square >> exponent)) % modulus
    return residue


class LucasLehmer(unittest.TestCase):
    def assert_exact(self, exponent: int, verdict: str, iterations: int, *options: object) -> list[int]:
        """Returns the lengths that the program went through."""
        result = run(exponent, *options)
        low_bits = exact_residue(exponent, iterations) % 2**64
        self.assertEqual(result.stdout, f"2^{exponent}-1 is {verdict}, residue {low_bits:016x}\n", result.stderr)
        self.assertEqual(result.returncode, 0)
        if iterations > 0:
            self.assertRegex(result.stderr, rf"Iteration {iterations} of {iterations} .* us per iteration")
        return [int(length) for length in re.findall(r"Length: (\d+)", result.stderr)]

    def test_primes(self) -> None:
        self.assertEqual(run(2).stdout, "2^2-1 is prime, residue 0000000000000000\n")
        for exponent in (3, 5, 7, 13, 31, 61, 89, 9689):
            self.assertEqual(len(self.assert_exact(exponent, "prime", exponent - 2)), 1)

    def test_composites_with_prime_and_with_composite_exponents(self) -> None:
        for exponent in (4, 9, 11, 23, 64, 67, 9697):
            self.assertEqual(len(self.assert_exact(exponent, "composite", exponent - 2)), 1)

    def test_stopping_early(self) -> None:
        for exponent, iterations in ((61, 0), (61, 58), (216091, 60)):
            self.assert_exact(exponent, f"undecided after {iterations} iterations", iterations, "-n", iterations)
        self.assert_exact(61, "prime", 59, "--iterations", 1000)

    def test_a_short_length_is_left_and_a_long_one_is_kept(self) -> None:
        # At 31 bits a word, the squares are too large to show any fraction.
        for exponent, verdict, length in ((9697, "composite", 400), (9689, "prime", 312)):
            lengths = self.assert_exact(exponent, verdict, exponent - 2, "--length", length)
            self.assertEqual(lengths[0], length)
            self.assertGreater(lengths[-1], length)
        self.assertEqual(self.assert_exact(9689, "prime", 9687, "-l", 1200), [1200])

    def test_a_move_in_the_middle_of_a_run_keeps_the_residue(self) -> None:
        # These exponents straddle the limit of the length. Which of them passes it late depends on the device.
        for exponent in range(10090, 9890, -10):
            result = run(exponent, "--length", 448)
            if re.search(r"going back to iteration [1-9]", result.stderr):
                self.assertIn(f"residue {exact_residue(exponent, exponent - 2) % 2**64:016x}", result.stdout)
                return
        self.fail("no run moved after a checkpoint")

    def test_bad_arguments(self) -> None:
        for arguments, reason in (
            ("", "exponent is missing"),
            ("1", "from 2 to"),
            ("-7", "not `-7`"),
            ("7x", "not `7x`"),
            ("4294967296", "from 2 to 4294967295"),
            ("7 11", "`11` is not expected"),
            ("7 --fast", "`--fast` is not expected"),
            ("7 -n", "iterations is missing"),
            ("9689 -l 510", "multiple of 4"),
            ("9689 -l 4", "8 to 32 bits"),
            ("9689 -l 4096", "8 to 32 bits"),
        ):
            result = run(*arguments.split())
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertIn(reason, result.stderr)


unittest.main()
