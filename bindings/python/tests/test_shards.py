"""Sweeps in shards, and their merge."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sweeps import GOAL, experiment, written
from tools import ROOT, corridor, own_folder, samples  # noqa: F401

import mindwright as mw


def small(shard, out="parts", **more):
    return mw.playtest("aiming", shard=shard, out=out, **{"parameters": {"haste": 1}, "runs": 4} | more)


def problems(*folders):
    with pytest.raises(mw.Error) as caught:
        mw.merge(folders, out="whole")
    assert not Path("whole").exists()
    return [it.message.replace(os.sep, "/") for it in caught.value.diagnostics]


@pytest.mark.parametrize(("runs", "count", "goal"), [(7, 3, {"goal": GOAL}), (1, 4, {}), (2, 11, {})])
def test_merged_shards_are_the_whole_playtest(runs, count, goal):
    table, files = corridor(sweep={"pace": [150, 190, 210, 250]}, **goal)
    scenario, size = mw.Scenario(table, files=files), {"runs": runs, "seed": 2**64 - 2}
    shards = [mw.playtest(scenario, shard=(at + 1, count), **size) for at in range(count)]
    assert {shard.games for shard in shards} <= {4 * runs // count, 4 * runs // count + 1}
    merged = mw.merge(reversed(shards), scenario, out="merged")
    assert bool(merged.summary["goal"]) == bool(goal)
    assert written(merged) == written(mw.playtest(scenario, **size))


def test_a_merge_opens_the_scenario_as_the_shards_did():
    Path("profile.toml").write_text("[population]\nhaste = { from = 0.5, to = 2 }")
    options = {"parameters": {"width": [10, 80], "player": "novice"}, "profiles": "profile.toml", "runs": 5}
    scenario = mw.Scenario("aiming", limits={"step_work": 123456})
    for at in (1, 2):
        mw.playtest(scenario, shard=f"{at}/2", out=f"machine-{at}", **options)
    assert written(mw.merge(["machine-1", "machine-2"], out="merged")) == written(mw.playtest(scenario, **options))


def test_what_runs_write_is_merged_and_what_they_read_is_held_to():
    for at in (1, 2):
        mw.playtest(experiment(), shard=(at, 2), out="parts")
    merged = written(mw.merge("parts", out="merged"))
    assert merged["run-files/6/log.txt"] == b"30" and merged == written(mw.playtest("study"))
    Path("study/3.txt").write_text("31")
    assert problems("parts") == ['parts/shard-1-of-2 was played with another "3.txt" than the merge has']
    Path("parts/shard-2-of-2/run-files/more.txt").touch()
    assert problems("parts") == ["parts/shard-2-of-2 has been altered since it was played"]


def test_a_stopped_shard_is_unfinished_until_it_is_resumed():
    def stop(_):
        raise KeyboardInterrupt

    small((1, 2), runs=60)
    with pytest.raises(KeyboardInterrupt):
        small((2, 2), runs=60, jobs=1, progress=stop)
    assert problems("parts") == ["parts/shard-2-of-2 is unfinished"]
    rows = Path("parts/shard-2-of-2/runs.csv")
    rows.write_bytes(rows.read_bytes()[:-9])
    assert small((2, 2), runs=60).games == 150
    assert written(mw.merge("parts", out="merged")) == written(small(None, "local", runs=60))


def test_every_wrong_shard_is_named_at_once():
    for at in (1, 3, 4):
        small((at, 7))
    small((2, 7), seed=9)
    small((1, 2))
    shutil.copytree("parts/shard-3-of-7", "copy")
    rows = Path("parts/shard-4-of-7/runs.csv")
    rows.write_bytes(rows.read_bytes().replace(b"finished", b"timed-out", 1))
    os.mkdir("empty")
    found = problems("parts", "copy", "empty")
    assert [message.split(": it is from")[0] for message in found] == [
        "empty holds no shard",
        "parts/shard-1-of-2 is a shard of another sweep",
        "parts/shard-2-of-7 is a shard of another sweep",
        "shard 3 of 7 is repeated: parts/shard-3-of-7 and copy",
        "parts/shard-4-of-7 has been altered since it was played",
        "shards 2,5-7 of 7 are missing",
    ]
    assert "--seed 9" in found[2]
    with pytest.raises(mw.Error, match="has been altered"):
        small((4, 7))
    assert small((4, 7), overwrite=True).games in (2, 3)


def test_a_label_may_be_saved_otherwise_but_not_changed():
    label = small((1, 1)).folder / "shard.json"
    fields = json.loads(label.read_text())
    label.write_text(json.dumps(fields, indent=1), "utf-8-sig", newline="\r\n")
    with pytest.raises(mw.Error, match="a shard's own folder"):
        mw.merge("parts", out=label.parent, overwrite=True)
    assert mw.merge("parts").summary["games"] == 20
    for text, words in [
        (json.dumps(fields | {"seed": 2}), "has been altered"),
        (json.dumps(fields | {"of": 0}), "from 1 to"),
        (json.dumps({"format": 2}), "newer mindwright"),
        ("{", "cannot read"),
    ]:
        label.write_text(text)
        assert words in problems("parts")[0]


def test_shards_of_a_scenario_that_has_been_edited_are_refused():
    file = mw.new("aiming") / "scenario.toml"
    small((1, 1))
    file.write_text(file.read_text().replace("moves = 20", "moves = 21"))
    assert "another scenario or other settings" in problems("parts")[0]


def road(old="", new=""):
    """The manual's game in another process, with an edit."""
    shutil.copytree(ROOT / "docs/your-game", "road", dirs_exist_ok=True)
    for name, edit in [("road.py", (old, new)), ("scenario.toml", ('"python3"', json.dumps(sys.executable)))]:
        Path("road", name).write_text(Path("road", name).read_text().replace(*edit))
    return mw.Scenario("road", parameters={"skill": "expert", "speed": 10})


def test_shards_of_an_outside_game_must_be_of_one_build():
    for at in range(1, 6):
        mw.playtest(road("(0, 20)", "(0, 5)" if at == 4 else "(0, 20)"), runs=10, jobs=1, shard=(at, 5), out="parts")
    assert problems("parts") == ["the game no longer plays as it did for parts/shard-4-of-5"]
    mw.playtest(road(), runs=10, jobs=1, shard=(4, 5), out="parts", overwrite=True)
    assert written(mw.merge("parts", out="whole")) == written(mw.playtest(road(), runs=10, jobs=1))


def test_shards_of_a_game_that_does_not_repeat_itself_merge_with_a_warning():
    for at in (1, 2):
        mw.playtest(road('Random(start["seed"])', "Random()"), runs=4, jobs=1, shard=(at, 2), out="parts")
    merged = mw.merge("parts")
    assert merged.summary["games"] == 4 and "does not repeat itself" in merged.warnings[0]


def test_shards_of_a_dict_ask_for_it_and_give_the_call_for_what_is_missing():
    table, files = corridor()
    scenario = mw.Scenario(table, files=files)
    mw.playtest(scenario, shard=(1, 2))
    with pytest.raises(mw.Error, match="is missing") as caught:
        mw.merge("results/corridor-shards")
    eval(caught.value.help.partition(": ")[2], {"mindwright": mw, "scenario": scenario})
    assert "objects in Python" in problems("results/corridor-shards")[0]
    assert mw.merge("results/corridor-shards", scenario).summary["games"] == 3


@pytest.mark.parametrize("shard", ["0/4", (5, 4), 3, (1.5, 2)])
def test_a_shard_that_does_not_exist_is_refused(shard):
    with pytest.raises(mw.Error, match="shard"):
        small(shard)


@pytest.mark.skipif(os.name == "nt", reason="the samples are for bash")
def test_the_manual_runs():
    _, array, merge = samples("clusters.md", "sh")
    script = f"""set -e; mindwright() {{ "{sys.executable}" -m mindwright "$@"; }}; SLURM_CPUS_PER_TASK=1
        for SLURM_ARRAY_TASK_ID in 1 2; do {array.replace("/16", "/2").replace("100", "3")} done; {merge}"""
    subprocess.run(["bash", "-c", script], check=True, capture_output=True)
    assert Path("results/whole/runs.csv").read_bytes() == written(mw.playtest("aiming", runs=3))["runs.csv"]
    exec(samples("clusters.md")[1], names := {"mindwright": mw})  # noqa: S102
    assert names["result"].summary["games"] == 15 * 20
