"""How far a request has come. A task writes here, and a display reads at its own pace."""

from dataclasses import dataclass


@dataclass
class Progress:
    best: int | None = None  # the least cost so far
    bound: int | None = None
    found: int | None = None  # by a count
    done: int = 0  # of `total`
    total: int | None = None
    unit: str = "boards"
    stage: str | None = None  # what is being done, once it is no longer the search
