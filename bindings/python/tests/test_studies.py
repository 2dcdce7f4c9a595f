"""Playtests, fits, comparisons and training, and their tables."""

import _thread
import html.parser
import io
import json
import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest
from tools import corridor, need, own_folder  # noqa: F401

import mindwright as mw

SMALL = {"strategy": ["wary", "dumb"], "player": "normal", "ghost_ms": [100, 400]}
pytestmark = pytest.mark.filterwarnings("ignore:.*nothing uses it")


def scenario(**more):
    table, files = corridor(**more)
    return mw.Scenario(table, files=files)


def pacman():
    """The built-in with no goal, so that it plays only its sweep."""
    file = mw.new("pacman", "mine") / "scenario.toml"
    file.write_text(file.read_text().partition("[goal]")[0])
    return mw.Scenario("mine", parameters=SMALL)


def test_a_playtest_writes_what_its_command_does_and_a_row_repeats():
    opened = pacman()
    result = mw.playtest(opened, runs=10, seed=4)
    subprocess.run([sys.executable, "-m", *result.summary["command"].split(), "--out", "cli"], check=True)
    for name in ["runs.csv", "summary.json", "report.html"]:
        assert (result.folder / name).read_bytes() == Path("cli", name).read_bytes()
    row = list(result.runs.rows())[27]
    game = opened.run(row["seed"], parameters={name: row[name] for name in SMALL})
    assert (game.digest, game["seconds"], row["seed"], row["strategy"]) == (row["digest"], row["seconds"], 11, "dumb")
    assert pickle.loads(pickle.dumps(result)).runs == mw.PlaytestResult("cli").runs == result.runs


def test_columns_have_their_types_in_pandas_and_polars():
    numpy, pandas, polars = need("numpy"), need("pandas"), need("polars")
    words = ["007", "=1+1", "NA", "true", 'a, "b"', "'"]
    result = mw.playtest(
        scenario(), parameters={"label": words, "flag": [True, False], "pace": numpy.array([100, 250])}
    )
    frame, other = result.to_pandas(), result.to_polars()
    types = {"pace": "int64", "label": "category", "flag": "bool", "seed": "int64", "seconds": "float64"}
    assert {name: frame[name].dtype.name for name in types} == types
    assert list(frame.label.cat.categories) == words and frame.death_x.isna().all() and frame.fault.isna().all()
    assert numpy.allclose(frame.seconds, frame.pace * 0.003) and len(frame) == 6 * 2 * 2 * 3
    types = [polars.Int64, polars.Enum(words), polars.Boolean, polars.Float64, polars.String]
    assert [other.schema[name] for name in ["pace", "label", "flag", "death_x", "fault"]] == types
    assert pandas.DataFrame(result.runs).shape == polars.DataFrame(result.runs).shape == frame.shape
    for table in [result.means, result.answers]:
        assert table.to_pandas().shape == table.to_polars().shape


def test_a_population_gives_numbers_and_the_greatest_seeds_stay_exact():
    result = mw.playtest(scenario(population={"pace": {"from": 100, "to": 200}}), seed=2**64 - 3)
    assert result.runs["seconds"] == pytest.approx([pace * 0.003 for pace in result.runs["pace"]], abs=1e-4)
    need("pandas"), need("polars")
    assert list(result.to_pandas().seed) == list(result.to_polars()["seed"]) == [2**64 - 3, 2**64 - 2, 2**64 - 1]


def test_faulted_games_are_warned_of_and_left_out_of_means():
    table, files = corridor(runs=30)
    files["east.lua"] = 'function main() if math.random() < 0.2 then error("slip") end act.move("east") end'
    with pytest.warns(mw.ModelWarning, match="slip") as caught:
        result = mw.playtest(mw.Scenario(table, files=files))
    assert (caught[0].filename, caught[0].message.diagnostic.file) == (__file__, "east.lua")
    assert (
        0 < result.runs["won"].count(None) == result.runs["status"].count("faulted") == result.summary["faulted"] < 30
    )
    assert set(result.runs["won"]) == {1, None}


def test_the_goal_is_met_where_the_arithmetic_says():
    goal = {"metric": "seconds", "target": 0.6, "vary": "pace", "bounds": [190, 210]}
    (answer,) = mw.playtest(scenario(sweep={"pace": [190, 210]}, goal=goal)).answers.rows()
    assert answer["value"] == pytest.approx(200, abs=3)


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_a_stopped_playtest_resumes_to_the_same_bytes(error):
    def stop(progress):
        _thread.interrupt_main() if error is KeyboardInterrupt else 1 / 0

    opened, seen = scenario(runs=1500), []
    with pytest.raises(error):
        mw.playtest(opened, out="stopped", jobs=1, progress=stop)
    assert 1 < len(Path("stopped/runs.csv").read_text().splitlines()) < 1500
    with pytest.raises(mw.Error, match="run it again"):
        mw.PlaytestResult("stopped")
    mw.playtest(opened, out="stopped", progress=seen.append)
    mw.playtest(opened, out="whole")
    assert Path("stopped/runs.csv").read_bytes() == Path("whole/runs.csv").read_bytes()
    assert seen[0].done > 50 and seen[-1] == mw.Progress("playing", 1500, 1500)


@pytest.mark.parametrize(("is_terminal", "progress"), [(True, True), (True, False), (False, True)])
def test_a_bar_shows_only_in_a_terminal(monkeypatch, is_terminal, progress):
    stream = type("Stream", (io.StringIO,), {"isatty": lambda self: is_terminal})()
    monkeypatch.setattr(sys, "stderr", stream)
    mw.playtest(scenario(), progress=progress)
    assert "Playing: 3 of 3" in stream.getvalue() if is_terminal and progress else stream.getvalue() == ""


def test_other_results_are_neither_lost_nor_shown_as_ones_own():
    old = mw.playtest(scenario(), out="here")
    with pytest.raises(mw.Error, match="`overwrite=True`"):
        mw.playtest(scenario(runs=4), out="here")
    new = mw.playtest(scenario(runs=4), out="here", overwrite=True)
    for read in [old.to_pandas, lambda: mw.compare(old, new)]:
        with pytest.raises(mw.Error, match="other results"):
            read()
    written = Path("here/runs.csv").read_text()
    for before, after in [(",", ";"), ("false", "FALSE"), ("007", "7"), ("finished", "Finished"), ("\n", ",\n")]:
        Path("here/runs.csv").write_text(written.replace(before, after))
        with pytest.raises(mw.Error, match="spreadsheet"):
            new.to_pandas()


def test_a_notebook_gets_the_report_in_a_frame_and_users_text_as_text():
    class Tags(html.parser.HTMLParser):
        def __init__(self, text):
            super().__init__()
            self.found = {}
            self.feed(text)

        def handle_starttag(self, tag, attributes):
            self.found[tag] = dict(attributes)

    text = '"></iframe><img src=x>'
    old, new = (mw.playtest(scenario(title=text), parameters={"label": it}) for it in [text, "plain"])
    outer = Tags(old._repr_html_()).found
    assert (list(outer), outer["iframe"]["sandbox"]) == (["div", "iframe"], "allow-scripts")
    assert outer["iframe"]["srcdoc"] == old.report.read_text("utf-8")
    for shown in [outer["iframe"]["srcdoc"], old.runs._repr_html_(), mw.compare(old, new)._repr_html_()]:
        assert "img" not in Tags(shown).found and "&lt;img" in shown


def test_a_comparison_finds_the_change():
    old, new = (mw.playtest(scenario(), parameters={"pace": pace}) for pace in [100, 200])
    changes = {row["metric"]: row for row in mw.compare(old, new.folder).changes.rows()}
    assert (changes["seconds"]["difference"], changes["seconds"]["clear"]) == (pytest.approx(0.3), True)
    assert (changes["won"]["difference"], changes["won"]["clear"]) == (0, False)


@pytest.mark.filterwarnings("ignore::mindwright.ModelWarning")
def test_a_fit_recovers_the_pace_from_any_form_of_data():
    pandas, polars, draw = need("pandas"), need("polars"), random.Random(2)
    data = {"person": [f"p{n % 4}" for n in range(8)], "seconds": [draw.gauss(0.9, 0.01) for _ in range(8)]}
    pandas.DataFrame(data).to_csv("people.csv", index=False)
    forms = [data, "people.csv", pandas.DataFrame(data).set_index("person"), polars.DataFrame(data)]
    fits = [mw.fit(scenario(), form, vary={"pace": (50, 600)}, runs=2, folds=2) for form in forms]
    assert fits[0].values == {"pace": pytest.approx(300, abs=8)}
    assert all(fit.predictions == fits[0].predictions and fit.summary["held_out"] == "people" for fit in fits)
    assert mw.Scenario(scenario(), profiles=fits[0].profile).run()["seconds"] == pytest.approx(0.9, abs=0.03)
    each = mw.fit(scenario(), data, vary={"pace": mw.Vary(50, 600, whole=True)}, runs=2, folds=0, each_person=True)
    assert each.people["person"] == ["p0", "p1", "p2", "p3"]
    assert each.people["value"] == [pytest.approx(300, abs=15)] * 4
    for table in [each.people, each.parameters, each.predictions, each.scores, fits[0].people]:
        assert table.to_pandas().shape == table.to_polars().shape


@pytest.mark.filterwarnings("ignore::mindwright.ModelWarning")
def test_ctrl_c_stops_a_fit_which_resumes_and_a_training_which_keeps_nothing():
    def interrupt(progress):
        _thread.interrupt_main()

    def fit(out, progress=False):
        return mw.fit(scenario(), {"seconds": [0.8, 1]}, vary={"pace": (50, 600)}, runs=2, out=out, progress=progress)

    with pytest.raises(KeyboardInterrupt):
        fit("stopped", interrupt)
    assert not Path("stopped/fit.json").exists()
    assert fit("stopped").summary == fit("whole").summary
    with pytest.raises(KeyboardInterrupt):
        mw.train(scenario(), games=1000, out="mind.trained", progress=interrupt)
    assert not Path("mind.trained").exists()


def test_bad_data_and_bounds_are_named():
    with pytest.raises(mw.Error, match="seconds") as caught:
        mw.fit(scenario(), {"seconds": [1, "slow"]}, vary={"pace": (50, 600)})
    assert caught.value.line == 3
    gapped = {"seconds": [1.0, None, 2.0]}
    for data in [gapped, need("pandas").DataFrame(gapped), need("polars").DataFrame(gapped)]:
        with pytest.raises(mw.Error, match="DataFrame.csv:3"):
            mw.fit(scenario(), data, vary={"pace": (50, 600)})
    with pytest.raises(TypeError, match="bounds of `pace`"):
        mw.fit(scenario(), {"seconds": [1]}, vary={"pace": 50})


def test_a_trained_mind_goes_straight_into_a_scenario():
    table, files = corridor(time_limit_s=1)
    files["east.lua"] = "moves = 0\nfunction main()\n  moves = moves + 1\n"
    files["east.lua"] += '  act.move(moves > 15 and "east" or "west")\nend'
    trained = mw.train(mw.Scenario(table, files=files), games=2, role="pacman", out="mind.trained")
    assert trained.text == Path("mind.trained").read_text() and trained.metrics["won"] == 0.5
    assert mw.Scenario(table, files=files).run()["won"] == 0
    table["agents"][0]["trained"] = "learnt"
    assert mw.Scenario(table, files=files | {"learnt": trained.text}).run()["won"] == 1


def test_importing_the_package_imports_no_other():
    code = "import json, sys, mindwright; print(json.dumps(list(sys.modules)))"
    loaded = json.loads(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)
    assert not {"numpy", "pandas", "polars", "IPython"} & set(loaded)


@pytest.mark.filterwarnings("ignore::mindwright.ModelWarning")
def test_what_no_command_can_name_is_repeated_by_a_call():
    Path("p.toml").write_text("[parameters]\nflag = true")
    (table, files), people = corridor(), {"seconds": [0.5, 0.7, 0.6]}
    bare = mw.Scenario(table, files=files)
    given = mw.Scenario(bare, limits={"step_work": 54321}, profiles="p.toml")
    for opened, result in [
        (bare, mw.playtest(given, parameters={"pace": [100, 150.5], "label": ["007", 'a,"b']}, seed=5, human=people)),
        (bare, mw.fit(given, people, vary={"pace": mw.Vary(50, 400, log=True)}, runs=2, folds=0)),
        (None, mw.playtest("aiming", parameters={"haste": 1, "width": 40}, runs=2, human=people)),
    ]:
        call, first = result.summary["command"], result.report.read_text("utf-8")
        again = eval(
            call[:-1] + ', out="again", overwrite=True)', {"mindwright": mw, "scenario": opened, "data": people}
        )
        assert again.summary == result.summary and "a call in Python" in first and "mindwright run corr" not in first
    assert mw.playtest("aiming", runs=2).summary["command"] == "mindwright playtest aiming --runs 2 --seed 1"


def test_a_goal_that_is_met_exactly_is_found():
    goal = {"metric": "seconds", "target": 0.6, "vary": "pace"}
    [answer] = mw.playtest(scenario(sweep={"pace": [150, 190, 250]}, goal=goal)).answers.rows()
    assert (answer["verdict"], answer["value"]) == ("found", pytest.approx(200))
