"""Many games: playtests, fits, comparisons and training.

Each call releases the interpreter lock. Ctrl-C stops a playtest or a fit, and the same call then resumes it.
"""

from __future__ import annotations

import csv
import io
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from . import _native, _toml
from ._guest.faults import watching
from ._recipe import Parameters, Profiles, Recipe, whole
from .cluster import Cluster, Line
from .errors import Diagnostic, Error, _in_python, _warn
from .progress import Listener, Reporter
from .results import Comparison, FitResult, PlaytestResult, ShardResult, TrainedMind
from .scenario import ScenarioLike, _recipe_of
from .values import StrPath

if TYPE_CHECKING:
    import pandas
    import polars

Data: TypeAlias = "StrPath | pandas.DataFrame | polars.DataFrame | Mapping[str, Any]"

# An empty cell will not do: in a table of one column it is an empty row, which is passed over.
_MISSING = "NA"


@dataclass(frozen=True)
class Vary:
    """The bounds of a parameter to fit. `log` searches by ratios, and `whole` tries only whole numbers."""

    low: float
    high: float
    log: bool = False
    whole: bool = False


class _Options:
    """src/results.rs reads these attributes."""

    def __init__(
        self, out: StrPath | None, runs: int | None, seed: int | None, jobs: int | None, overwrite: bool
    ) -> None:
        self.out, self.overwrite = out if out is None else os.fspath(out), bool(overwrite)
        self.runs, self.seed, self.jobs = whole("runs", runs, 1), whole("seed", seed), whole("jobs", jobs, 1)
        self.cluster: Line | None = None

    def on(self, cluster: Cluster | None, recipe: Recipe | None) -> _Options:
        """Reaches the cluster, if there is one. The engine closes the line."""
        held = () if recipe is None else recipe.held
        self.cluster = None if cluster is None else Line(cluster, held)
        if held and cluster is None and self.jobs is None:
            self.jobs = 1
        return self


@dataclass
class _Plan:
    """src/results.rs reads these too."""

    vary: list[tuple[str, float, float, bool, bool]]
    each_person: bool | None
    folds: int | None


def _with_data(recipe: Recipe, data: Any) -> Recipe:
    if data is None:
        return recipe
    if isinstance(data, str | os.PathLike):
        return replace(recipe, human=(os.fspath(data), None))
    if hasattr(data, "to_csv"):
        named = [name for name in data.index.names if name is not None and name not in getattr(data, "columns", [])]
        text = (data.reset_index(level=named) if named else data).to_csv(index=False, na_rep=_MISSING)
    elif hasattr(data, "write_csv"):
        text = data.write_csv(null_value=_MISSING)
    elif isinstance(data, Mapping):
        columns, file = [list(_toml.plain(column)) for column in data.values()], io.StringIO()
        if len(set(map(len, columns))) > 1:
            raise Error("the columns of people's results differ in length")
        rows = ([_MISSING if cell is None else cell for cell in row] for row in zip(*columns, strict=True))
        csv.writer(file).writerows([list(data), *rows])
        text = file.getvalue()
    else:
        raise TypeError(f"people's results are a path, a DataFrame or a dict of columns, not a `{type(data).__name__}`")
    return replace(recipe, human=("DataFrame.csv", text))


@overload
def playtest(
    scenario: ScenarioLike,
    *,
    parameters: Parameters | None = None,
    profiles: Profiles = (),
    human: Data | None = None,
    runs: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: Cluster | None = None,
    shard: None = None,
    out: StrPath | None = None,
    overwrite: bool = False,
    progress: Listener = True,
) -> PlaytestResult: ...
@overload
def playtest(scenario: ScenarioLike, *, shard: str | tuple[int, int], **as_above: Any) -> ShardResult: ...
def playtest(  # type: ignore[misc]
    scenario: ScenarioLike,
    *,
    parameters: Parameters | None = None,
    profiles: Profiles = (),
    human: Data | None = None,
    runs: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: Cluster | None = None,
    shard: str | tuple[int, int] | None = None,
    out: StrPath | None = None,
    overwrite: bool = False,
    progress: Listener = True,
) -> PlaytestResult | ShardResult:
    """Plays a scenario's sweep, searches for its goal, and writes `runs.csv`, `summary.json` and `report.html`.

    A game that faults is counted and warned of, and the others go on.

    Args:
        scenario: A `Scenario`, or anything that one is made from.
        parameters: Values that replace an axis of the sweep, or add one.
        profiles: Files of parameters and populations, such as `FitResult.profile`.
        human: People's results to hold it against: a CSV file, a DataFrame or a dict of columns.
        runs: Games at each point. By default, the scenario's.
        seed: That of the first game at each point. By default, the scenario's.
        jobs: Threads to play on, by default one for each core, or one in all for a world or mind in Python. The results do not depend on it.
        cluster: A Dask client, or its scheduler's address, to play on instead. Nor do they depend on that.
        shard: `"3/16"` or `(3, 16)` plays only the third of 16 parts, for `merge`, and gives a `ShardResult`.
        out: The folder. By default `results/NAME`, numbered if that holds other results.
        overwrite: Whether to replace what the folder holds, and not resume or refuse.
        progress: `True` shows a bar in a terminal or a notebook. A function gets a `Progress` now and then.
    """
    options = _Options(out, runs, seed, jobs, overwrite)
    native = _native.Scenario(recipe := _with_data(_recipe_of(scenario).changed(parameters, profiles), human))
    with watching(native.owns) as watch, closing(Reporter(progress, watch.check)) as reporter:
        if shard is None:
            return PlaytestResult(*_native.playtest(native, options.on(cluster, recipe), reporter))
        part = "/".join(map(str, shard)) if isinstance(shard, tuple | list) else str(shard)
        folder, games, faulted = _native.playtest_shard(native, options.on(cluster, recipe), part, reporter)
        return ShardResult(folder.absolute(), games, faulted)


def merge(
    shards: StrPath | Iterable[StrPath],
    scenario: ScenarioLike | None = None,
    *,
    parameters: Parameters | None = None,
    profiles: Profiles = (),
    human: Data | None = None,
    jobs: int | None = None,
    cluster: Cluster | None = None,
    out: StrPath | None = None,
    overwrite: bool = False,
    progress: Listener = True,
) -> PlaytestResult:
    """Joins the shards of a sweep, searches for its goal, and gives what one `playtest` of all of it would have.

    Args:
        shards: The `out` that they were given, or several folders, or what their playtests returned.
        scenario: By default, the file or built-in that they name, with the parameters and profiles that they had.
            Give it if they were played from a dict, with `parameters`, `profiles` and `human` as they were then.

    Raises:
        Error: Naming each shard that is missing, repeated, unfinished, altered or of another sweep.
    """
    options, recipe = _Options(out, None, None, jobs, overwrite), None
    if scenario is not None:
        recipe = _with_data(_recipe_of(scenario).changed(parameters, profiles), human)
    elif parameters or profiles or human is not None:
        raise TypeError("`parameters`, `profiles` and `human` go with a `scenario`")
    native = None if recipe is None else _native.Scenario(recipe)
    folders = [shards] if isinstance(shards, str | os.PathLike) else list(shards)
    with (
        watching(native.owns if native else lambda _: False) as watch,
        closing(Reporter(progress, watch.check)) as reporter,
    ):
        return PlaytestResult(*_native.merge(folders, native, options.on(cluster, recipe), reporter))


def fit(
    scenario: ScenarioLike,
    data: Data | None = None,
    *,
    vary: Mapping[str, Vary | tuple[float, float]] | None = None,
    parameters: Parameters | None = None,
    profiles: Profiles = (),
    each_person: bool | None = None,
    folds: int | None = None,
    runs: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: Cluster | None = None,
    out: StrPath | None = None,
    overwrite: bool = False,
    progress: Listener = True,
) -> FitResult:
    """Finds the parameters that bring a scenario's results nearest to people's.

    What is not given is as the scenario's `[fit]` and `[human]` say. The arguments that it shares with `playtest` mean
    the same, and the default folder is `results/NAME-fit`. Each reason to doubt the answer is a `ModelWarning`.

    Args:
        data: People's results: a CSV file, a DataFrame or a dict of columns, headed by parameters and metrics.
        vary: The parameters to fit, each with `(low, high)` or a `Vary`.
        parameters: Values to hold others at. If one is a column of the data, only its rows are used.
        each_person: Whether each person gets values of their own.
        folds: Those of the cross-validation, or 0 for none.
        runs: Games in each condition for each set of values that is tried.
    """
    options = _Options(out, runs, seed, jobs, overwrite)
    plan = _Plan([_bounds(name, it) for name, it in (vary or {}).items()], each_person, whole("folds", folds))
    native = _native.Scenario(recipe := _with_data(_recipe_of(scenario).changed(parameters, profiles), data))
    with watching(native.owns) as watch, closing(Reporter(progress, watch.check)) as reporter:
        result = FitResult(*_native.fit(native, options.on(cluster, recipe), plan, reporter))
    _warn(Diagnostic("warning", _in_python(doubt)) for doubt in result.warnings)
    return result


def _bounds(name: str, given: Any) -> tuple[str, float, float, bool, bool]:
    try:
        if not isinstance(given, Vary):
            low, high = given
            given = Vary(low, high)
        return name, float(given.low), float(given.high), bool(given.log), bool(given.whole)
    except (TypeError, ValueError):
        raise TypeError(f"the bounds of `{name}` are `(low, high)` or a `Vary`, not {given!r}") from None


def compare(old: PlaytestResult | StrPath, new: PlaytestResult | StrPath) -> Comparison:
    """Says what changed between two playtests or their folders, pairing their games by seed."""
    summary, text = _native.compare(*(it._path("") if isinstance(it, PlaytestResult) else it for it in (old, new)))
    return Comparison(json.loads(summary), text)


def train(
    scenario: ScenarioLike,
    *,
    games: int | None = None,
    role: str | None = None,
    parameters: Parameters | None = None,
    profiles: Profiles = (),
    seed: int | None = None,
    out: StrPath | None = None,
    progress: Listener = True,
) -> TrainedMind:
    """Plays a series, and gives what one mind has learnt from it. A fault in any game is an `Error`.

    Args:
        games: By default, those of the scenario's `[series]`.
        role: Whose mind to keep. By default, the first role that the series keeps.
        out: A file to save it in, for an agent's `trained` to name.
    """
    options = _Options(out, whole("games", games, 1), seed, None, False)
    native = _native.Scenario(_recipe_of(scenario).changed(parameters, profiles).single())
    with watching(native.owns) as watch, closing(Reporter(progress, watch.check)) as reporter:
        text, metrics, account = _native.train(native, options, role, reporter)
    return TrainedMind(text, dict(metrics), account)
