"""How far a request has come. A verb writes here, and a display reads at its own pace."""

from dataclasses import dataclass


@dataclass
class Progress:
    """Whatever is None is not known, or has no meaning for the request."""

    best: int | None = None  # the best cost so far
    bound: int | None = None
    maximizes: bool = False  # then the bound is an upper one
    found: int | None = None  # by a count
    done: int = 0  # of `total`
    total: int | None = None
    unit: str = "boards"
    stage: str | None = None  # what is being done, once it is no longer the search
    example: tuple[int, ...] | None = None  # the last answer that a count has met
    has_more: bool = False  # more answers are at hand already, so a display may wait and show them together
