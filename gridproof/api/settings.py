"""Check the keywords that set the back ends up: `without`, `sat_solver` and `cpsat`."""

import os
from collections.abc import Mapping
from typing import Any

from gridproof.api.observer import observer
from gridproof.models import reductions
from gridproof.models.errors import InputError, clipped, suggest
from gridproof.solvers.schedule.registry import ENGINES


def names_to_leave_out() -> dict[str, str]:
    """What `without` takes, each with the name that the solvers know it by."""
    engines = {name: name for entry in ENGINES for name in (entry.backend, entry.name)}
    return {name.partition("@")[0]: name for name in sorted(reductions.EVERY)} | engines


def left_out(keywords: Mapping[str, Any]) -> frozenset[str]:
    """The reductions, engines and back ends that are not to be used."""
    given = keywords.get("without") or ()
    words = [given] if isinstance(given, str) else given
    if not isinstance(words, list | tuple | set | frozenset) or not all(
        isinstance(word, str) for word in words
    ):
        raise InputError(f"without must be a name or a list of names, not {clipped(repr(given))}")
    known = names_to_leave_out()
    names = set()
    for name in " ".join(words).replace(",", " ").split():
        if name not in known and name not in reductions.EVERY:
            raise InputError(f"unknown reduction or engine {clipped(name)!r}; {suggest(name, known)}")
        names.add(known.get(name, name))
    if keywords.get("backend") in names:
        raise InputError(f"--without {keywords.get('backend')} leaves out the back end that is asked for")
    return frozenset(names)


def sat_solver(keywords: Mapping[str, Any]) -> str | None:
    """A solver of PySAT, or the absolute path of a program."""
    name = keywords.get("sat_solver")
    if name is None:
        return None
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"sat_solver must be a name or a path, not {clipped(repr(name))}")
    from gridproof.solvers.backends.sat.oracles import require_solver

    return require_solver(os.fspath(name), has_effort=keywords.get("effort") is not None)


def cpsat_parameters(keywords: Mapping[str, Any]) -> dict[str, str]:
    """With a word on any that will be overruled."""
    given = keywords.get("cpsat")
    if not given:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(f"cpsat must be a dictionary of parameters, not {clipped(repr(given))}")
    from gridproof.solvers.backends.cpsat import parameters

    checked = parameters.checked(given)
    for remark in parameters.remarks(checked):
        observer().warn(remark)
    return checked


def warn_if_idle(keywords: Mapping[str, object], answering: str | None) -> None:
    """Say so if the answer came from another back end than the one that was set up."""
    for keyword, backend in ("sat_solver", "sat"), ("cpsat", "cpsat"):
        if keywords.get(keyword) and answering not in (backend, None):
            flag = f"--{keyword.replace('_', '-')}"
            observer().warn(
                f"{flag} is for the {backend} back end, but {answering} answered; add --backend {backend}",
                False,
            )
