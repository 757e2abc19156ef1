"""A user's CP-SAT parameters, and how far a search that has them is believed.

CP-SAT has hundreds of parameters, and some make it claim what is false. Those in the table below only steer
or limit a search, so they apply to all. Any other applies only to a search for solutions, which are replayed.
If that search finds none, a second one without the parameter must agree.
"""

import re
from collections.abc import Iterator, Mapping

from ortools.sat.python import cp_model

from gridproof.models.errors import InputError, clipped, suggest

MOST_WORKERS_UNPRESOLVED = 8  # see `gridproof.solvers.backends.cpsat.search`

_HARMLESS = re.compile(
    r"max_(time_in_seconds|deterministic_time|number_of_conflicts|memory_in_mb)"
    r"|random_\w+|search_branching|preferred_variable_order|initial_polarity|use_phase_saving"
    r"|linearization_level|cut_level|add_\w+_cuts|max_num_cuts|cp_model_probing_level|boolean_encoding_level"
    r"|restart_\w+|default_restart_algorithms|clause_cleanup_\w+|variable_activity_decay|glucose_\w+"
    r"|minimization_algorithm|binary_minimization_algorithm|use_sat_inprocessing|new_linear_propagation"
    r"|optimize_with_core|max_alldiff_domain_size|log_\w+"
)
_REFUSED = {
    r"\w+_gap_limit": "it would call an answer optimal that is not",
    r"enumerate_all_solutions": "the commands count and list set it themselves",
    r"num_search_workers": "CP-SAT now calls it num_workers",
    r"(debug|output)_\w+": "it is for CP-SAT's own developers; gridproof.model lets you use it",
}


def is_harmless(key: str, value: str) -> bool:
    """Whether a search that has this parameter may be believed."""
    if key == "num_workers":
        return 1 <= int(value) <= MOST_WORKERS_UNPRESOLVED
    return bool(_HARMLESS.fullmatch(key)) or (key, value) == ("cp_model_presolve", "false")


def apply(solver: cp_model.CpSolver, parameters: Mapping[str, str]) -> None:
    """Set the parameters, which `checked` has passed."""
    for key, value in parameters.items():
        solver.parameters.merge_text_format(f"{key}: {value}")


def _as_text(key: str, value: object, default: object) -> str:
    """The value in the protocol buffer's text format, if it is of the same kind as the default."""
    text = str(getattr(value, "name", value)).strip()
    choices = getattr(type(default), "__members__", None)
    if choices:
        if text.upper() not in choices:
            raise InputError(
                f"--cpsat {key}: unknown value {clipped(text)!r}; {suggest(text.upper(), choices)}"
            )
        return text.upper()
    if isinstance(default, bool):
        pattern, kind = "true|false", "true or false"
        text = {"1": "true", "0": "false"}.get(text, text.lower())
    elif isinstance(default, int):
        pattern, kind = "-?(0|[1-9][0-9]{0,17})", "an integer"
    elif isinstance(default, float):
        pattern, kind = r"-?(inf|([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?)", "a number"
    else:
        pattern, kind = r"\w+(,\w+)*", "a name, or names with commas between"
    if not re.fullmatch(pattern, text):
        raise InputError(f"--cpsat {key} must be {kind}, not {clipped(text)!r}")
    if isinstance(default, int | float):
        return text
    return repr(text if isinstance(default, str) else text.split(","))


def checked(given: Mapping[str, object]) -> dict[str, str]:
    """Each value as text. Raises InputError for a parameter that is unknown, refused or out of range."""
    solver = cp_model.CpSolver()
    known = [name for name, member in vars(type(solver.parameters)).items() if isinstance(member, property)]
    parameters = {}
    for key, value in given.items():
        if key not in known:
            raise InputError(f"unknown CP-SAT parameter {clipped(str(key))!r}; {suggest(str(key), known)}")
        for pattern, reason in _REFUSED.items():
            if re.fullmatch(pattern, key):
                raise InputError(f"--cpsat {key} is refused: {reason}")
        parameters[key] = _as_text(key, value, getattr(solver.parameters, key))
        if not solver.parameters.merge_text_format(f"{key}: {parameters[key]}"):
            raise InputError(f"--cpsat {key} cannot be {clipped(str(value))}")
    solver.parameters.catch_sigint_signal = False
    solver.parameters.log_search_progress = False
    if solver.solve(cp_model.CpModel()) == cp_model.MODEL_INVALID:
        raise InputError(f"--cpsat: {solver.solution_info()}")
    return parameters


def remarks(parameters: Mapping[str, str]) -> Iterator[str]:
    """A word on each parameter that is overruled somewhere."""
    for key, value in parameters.items():
        if not is_harmless(key, value):
            yield f"--cpsat {key} serves only to find answers, and is overruled in a search that claims more"
        elif key.startswith("log_"):
            yield f"--cpsat {key} has no effect, as a worker's output is not shown; try --stats"
        elif key == "num_workers" and value != "1":
            yield "--cpsat num_workers is overruled in a count or a list, where several would miss answers"
