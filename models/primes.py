"""Primality, exact wherever it answers."""

from itertools import compress
from math import isqrt

from gridproof.models.errors import InputError, Unsupported

MAX_SIEVE = 10**7
_MAX_LISTED = 10**6
# Miller-Rabin on these bases is exact below 3.3e24 (Sorenson and Webster, 2017).
_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
_MAX_TESTED = 10**24


def is_prime(number: int) -> bool:
    """The Miller-Rabin test. It raises InputError for a number too large to be sure of."""
    if number < 2 or any(number % base == 0 for base in _BASES):
        return number in _BASES
    if number > _MAX_TESTED:
        raise InputError("is_prime takes numbers up to 10**24")
    # Write number - 1 as odd * 2**twos. Modulo a prime, base**odd is 1, or else -1 is among its squarings.
    even = number - 1
    twos = (even & -even).bit_length() - 1
    odd = even >> twos
    for base in _BASES:
        power = pow(base, odd, number)
        if power != 1 and all(pow(power, 1 << i, number) != number - 1 for i in range(twos)):
            return False
    return True


def primes_below(limit: int) -> list[int]:
    """The sieve of Eratosthenes."""
    if limit <= 2:
        return []
    sieve = bytearray([0, 0]) + bytearray([1]) * (limit - 2)
    for factor in range(2, isqrt(limit) + 1):
        if sieve[factor]:
            multiples = range(factor * factor, limit, factor)
            sieve[multiples.start :: factor] = bytes(len(multiples))
    return list(compress(range(limit), sieve))


def primes_between(low: int, high: int) -> tuple[int, ...]:
    """The primes from `low` to `high`, both included, for the models that state primality as a list."""
    if high <= _MAX_LISTED:
        return tuple(prime for prime in primes_below(high + 1) if prime >= low)
    if high - low > _MAX_LISTED // 10:
        raise Unsupported(f"is_prime ranges from {low:,} to {high:,}, too many numbers to list")
    return tuple(filter(is_prime, range(low, high + 1)))
