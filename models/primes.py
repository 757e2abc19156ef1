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
    if number < 2 or any(number % base == 0 for base in _BASES):
        return number in _BASES
    if number > _MAX_TESTED:
        raise InputError("is_prime takes numbers up to 10**24")
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    for base in _BASES:
        power = pow(base, (number - 1) >> twos, number)
        if power != 1 and all(pow(power, 1 << k, number) != number - 1 for k in range(twos)):
            return False
    return True


def primes_below(limit: int) -> list[int]:
    if limit <= 2:
        return []
    sieve = bytearray([0, 0]) + bytearray([1]) * (limit - 2)
    for factor in range(2, isqrt(limit) + 1):
        if sieve[factor]:
            sieve[factor * factor :: factor] = bytes(len(range(factor * factor, limit, factor)))
    return list(compress(range(limit), sieve))


def primes_between(low: int, high: int) -> tuple[int, ...]:
    """For the models, which state primality as a list."""
    if high <= _MAX_LISTED:
        return tuple(prime for prime in primes_below(high + 1) if prime >= low)
    if high - low > _MAX_LISTED // 10:
        raise Unsupported(f"is_prime ranges from {low:,} to {high:,}, too many numbers to list")
    return tuple(filter(is_prime, range(low, high + 1)))
