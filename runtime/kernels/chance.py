"""Random numbers for kernels, which repeat on every machine."""

from gridproof.runtime.kernels import Ints


def draw(state: Ints, below: int) -> int:
    """A number from 0 up to `below`, which is under 2**31. The generator is Knuth's 64-bit linear one."""
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    return (state[0] >> 32 & 0xFFFFFFFF) * below >> 32
