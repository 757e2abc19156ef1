"""Tables as plain lines of text, which read the same in a terminal and in a file."""

from collections.abc import Mapping, Sequence
from typing import Any

from gridproof.results import Ruling


def entry_for(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value).replace("\n", "\\n")


def table(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """The keys are the headings. A column of words is set to the left, and one of numbers to the right."""
    columns = []
    for key in rows[0]:
        entries = [key, *(entry_for(row[key]) for row in rows)]
        has_words = any(entry[:1].isalpha() for entry in entries[1:])
        is_text = all(isinstance(row[key], str) for row in rows)
        justify = str.ljust if has_words or is_text else str.rjust
        width = max(map(len, entries))
        columns.append([justify(entry, width) for entry in entries])
    return ["  ".join(line).rstrip() for line in zip(*columns)]


def stats(calls: Sequence[Mapping[str, Any]]) -> list[str]:
    """A line for each engine, and for each call of a solver. A column that is empty is left out."""
    if not calls:
        return ["no solver was called"]
    keys = [key for key in calls[0] if any(call[key] is not None for call in calls)]
    return table([{key: call[key] for key in keys} for call in calls])


def comparison(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """A line for each variant and back end. A count that is 0 in every line is left out."""
    keys = list(rows[0])
    heading = keys[: keys.index("backend")]
    shown = [key for key in keys if key in heading or any(row[key] for row in rows)]
    return table([{key: row[key] for key in shown} for row in rows])


def rulings(ruled: Sequence[Ruling]) -> list[str]:
    """A line for each test. Where the optimum is not known, its bound stands in brackets."""
    rows = []
    for ruling in ruled:
        bound = None if ruling.bound is None else f"({ruling.bound:,})"
        rows.append(
            {
                "test": ruling.test,
                "verdict": ruling.verdict,
                "seconds": ruling.seconds,
                "cost": ruling.cost,
                "optimum": bound if ruling.optimum is None else ruling.optimum,
                "why": "" if ruling.verdict == "accepted" else ruling.reason,
            }
        )
    return table(rows)
