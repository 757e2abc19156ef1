"""The verbs, which are the only way in. Each takes a puzzle, a board, and the options as keywords.

A verb checks what it is given, and hands the work to the package whose job it is. It imports that package
only when it is called, so that no command pays for loading the others.
"""

_SEARCH = "direct", "gridproof.solvers.schedule.workers"
_FIRST_JOBS = dict.fromkeys(["solve", "count", "list", "candidates", "prove"], _SEARCH)
_FIRST_JOBS["batch"] = "batch", "gridproof.batching.entries"


def expect(verb: str) -> None:
    """For a command, before it has loaded anything: let the verb's first worker load meanwhile."""
    if verb in _FIRST_JOBS:
        from gridproof.runtime.processes import start_ahead

        start_ahead(*_FIRST_JOBS[verb])
