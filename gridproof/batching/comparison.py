"""Several batches on the same boards, and what their results say together."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import Any

from gridproof.batching.entries import Assignment, entry_on
from gridproof.models.errors import CHECK_FAILED
from gridproof.results import Comparison, Entry
from gridproof.solving.search import Search
from gridproof.verify.crosscheck import disagreement

_MEASURES = "status", "cost", "lower_bound", "seconds"
_SIZES = "variables", "constraints"
COLUMNS = "index", "puzzle", "backend", *_MEASURES, *_SIZES
_STAYS_TEXT = re.compile(r"(?!(true|false)$|[a-z]{3,9}[ -]?\d+$)[^\W\d_].*", re.IGNORECASE | re.DOTALL)


@dataclass
class Series:
    """One batch. `heading` has its puzzle, its varied values and its back end.

    Those that have the same `question` are about the same puzzle, and must not contradict each other.
    """

    heading: dict[str, Any]
    question: str
    assignment: Assignment
    search: Search
    entries: list[Entry] = field(default_factory=list)

    @property
    def name(self) -> str:
        puzzle, *varied, backend = self.heading
        values = [f"{key}={self.heading[key]}" for key in varied if self.heading[key] is not None]
        return " ".join([self.heading[puzzle], *values, self.heading[backend]])

    def add(self, line: str) -> None:
        """Take in a line of the batch."""
        self.entries.append(entry_on(line))

    @property
    def seconds_of_settled(self) -> list[float]:
        """Of the boards that have an optimum, or an answer with no cost, or that are impossible."""
        return [
            entry.seconds
            for entry in self.entries
            if entry.status in ("optimal", "impossible") or (entry.status == "solved" and entry.cost is None)
        ]

    def runs(self) -> list[dict[str, Any]]:
        """A row for each board. The size is that of the largest model that its solver was given."""
        rows = []
        for entry in sorted(self.entries, key=lambda entry: entry.index):
            own = [call for call in entry.stats or () if call["engine"] == call["backend"]]
            largest = max(own or [{}], key=lambda call: call.get("constraints") or 0)
            measures = {key: getattr(entry, key) for key in _MEASURES} | {"seconds": round(entry.seconds, 4)}
            rows.append(
                {"index": entry.index, **self.heading, **measures} | {k: largest.get(k) for k in _SIZES}
            )
        return rows

    def summary(self) -> dict[str, Any]:
        """The row of the table."""
        statuses = Counter(entry.status for entry in self.entries)
        costs = [entry.cost for entry in self.entries if entry.cost is not None]
        seconds = [entry.seconds for entry in self.entries if entry.status != "error"]
        return {
            **self.heading,
            **{
                status: statuses[status] for status in ("optimal", "solved", "impossible", "unknown", "error")
            },
            "mean cost": fmean(costs) if costs else None,
            "median s": median(seconds) if seconds else None,
            "total s": sum(seconds) if seconds else None,
        }


def compared(batches: Sequence[Series]) -> Comparison:
    """Certificates take part in the table and in the search for a disagreement, but are no runs."""
    by_board: dict[tuple[str, int], dict[str, Entry]] = defaultdict(dict)
    for series in batches:
        for entry in series.entries:
            by_board[series.question, entry.index][series.name] = entry
    disagreements, errors = [], []
    for (_, index), entries in sorted(by_board.items()):
        reasons = [str(entry.reason) for entry in entries.values() if entry.status == "error"]
        faults = [disagreement(entries), *(reason for reason in reasons if reason.startswith(CHECK_FAILED))]
        disagreements += [f"board {index}: {fault}" for fault in faults if fault]
        if len(reasons) == len(entries):
            errors.append(reasons[0])
    return Comparison(
        agree=not disagreements,
        runs=[run for series in batches if not series.assignment.certificates for run in series.runs()],
        table=[series.summary() for series in batches],
        disagreements=disagreements,
        errors=list(dict.fromkeys(errors)),
    )


def _as_field(value: Any) -> Any:
    """A spreadsheet would take some texts for a formula, a number or a date, unless an apostrophe leads."""
    if value is None or isinstance(value, int | float):
        return value
    return str(value) if _STAYS_TEXT.fullmatch(str(value)) else f"'{value}"


def as_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    """The keys are the headings."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(rows[0])
    writer.writerows(map(_as_field, row.values()) for row in rows)
    return file.getvalue()
