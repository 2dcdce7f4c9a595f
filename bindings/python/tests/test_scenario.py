"""Scenarios from every source, and one game."""

import _thread
import copy
import os
import pickle
import random
import threading
from pathlib import Path

import pytest
from tools import corridor, need, own_folder  # noqa: F401

import mindwright as mw
from mindwright import _toml


def scenario(**more):
    table, files = corridor(**more)
    return mw.Scenario(table, files=files)


def test_a_built_in_tells_what_it_declares():
    pacman = mw.Scenario("pacman", parameters={"strategy": "smart", "ghost_ms": range(100, 301, 100)})
    assert (pacman.title, pacman.roles, pacman.metrics) == (
        "Pac-Man",
        ["pacman", "ghost"],
        ["won", "seconds", "pellets"],
    )
    assert pacman.sweep == {"player": ["slow", "normal", "fast", "very-fast"], "ghost_ms": [100, 200, 300]}
    assert pacman.parameters == {"strategy": "smart", "player": "normal", "ghost": "smart", "ghost_ms": 100}
    assert "pacman" in mw.built_ins()


def test_a_copy_on_disk_plays_as_the_built_in_does():
    folder = mw.new("pacman", "mine")
    games = [mw.run(source, 5) for source in ["pacman", folder, "mine/scenario.toml"]]
    assert games[0] == games[1] == games[2] != mw.run("pacman", 6)


def test_a_dict_with_inline_minds_takes_the_time_that_its_moves_do():
    game = scenario().run(parameters={"pace": 250})
    assert (game["won"], game["seconds"], game.status, game.parameters["pace"]) == (1, 0.75, "finished", 250)
    assert scenario(time_limit_s=0.25).run().status == "timed-out"


def test_minds_on_disk_and_inline_mix_and_edits_are_seen():
    table, files = corridor(time_limit_s=5)
    Path("minds").mkdir()
    Path("minds/idle.lua").write_text(files["idle.lua"])
    for inline in [None, {"idle.lua": files["idle.lua"]}]:
        Path("minds/east.lua").write_text(files["east.lua"])
        opened = mw.Scenario(table, files=inline, folder="minds")
        assert opened.run()["won"] == 1
        Path("minds/east.lua").write_text(files["east.lua"].replace("east", "west"))
        assert opened.run()["won"] == 0


def test_a_pickle_opens_from_another_folder():
    mw.new("pacman", "mine")
    scenarios = [mw.Scenario("mine", parameters={"ghost_ms": 150}), scenario()]
    games, pickled = [it.run(3) for it in scenarios], pickle.dumps(scenarios)
    os.chdir("mine/minds")
    for copies in [scenarios, pickle.loads(pickled), copy.deepcopy(scenarios)]:
        assert [it.run(3) for it in copies] == games == pickle.loads(pickle.dumps(games))


def test_a_recording_outlives_its_sources_and_traces_alike():
    pieces = []
    game = scenario().run(9, trace=True, record="game.rec")
    assert mw.replay("game.rec", trace=pieces.append) == game
    assert "".join(pieces) == game.trace and game.trace.count("east") >= 3
    Path("other").write_text("text")
    for path, message in [("other", "not a recording"), ("none", "cannot read none")]:
        with pytest.raises(mw.Error, match=message):
            mw.replay(path)


def test_errors_have_their_places():
    table, files = corridor()
    with pytest.raises(mw.Error, match="did you mean `runs`") as caught:
        mw.Scenario(table | {"rusn": 3}, files=files)
    assert (caught.value.file, caught.value.line) == ("corridor.toml", 3)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert next(it.line for it in mw.check(table | {"rusn": 3})) == 3
    Path("bad.lua").write_text("\nfunction main( end")
    assert [(it.file, it.line) for it in mw.check("bad.lua", scenario())] == [("bad.lua", 2)]


def test_a_fault_is_raised_unless_it_is_allowed():
    table, files = corridor()
    broken = mw.Scenario(table, files=files | {"east.lua": 'function main()\n  error("lost")\nend'})
    with pytest.raises(mw.Error, match="lost") as caught:
        broken.run(record="fault.rec")
    assert (caught.value.file, caught.value.line) == ("east.lua", 2)
    assert mw.replay("fault.rec", allow_faults=True).status == "faulted"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: mw.Scenario("pacmn"), mw.Error, "did you mean `pacman`"),
        (lambda: mw.Scenario(3), TypeError, "not a `int`"),
        (lambda: mw.Scenario({"world": {"board": object()}}), TypeError, "`world.board` is a `object`"),
        (lambda: mw.Scenario({"world": {1: 2}}), TypeError, "under `world`"),
        (lambda: mw.Scenario("pacman", limits={"step_wrk": 5}), mw.Error, "did you mean `step_work`"),
        (lambda: mw.run("pacman", -1), mw.Error, "`seed` is a whole number"),
        (lambda: mw.run("pacman", 1.5), TypeError, "`seed` is a whole number"),
        (lambda: mw.run("pacman", parameters={"ghost_ms": [1, 2]}), mw.Error, "one value"),
        (lambda: mw.run("pacman", parameters={"ghost_ms": "1:9:1"}), mw.Error, "one value"),
        (lambda: mw.run("pacman", parameters={"ghost_ms": []}), mw.Error, "no value"),
        (lambda: mw.run("pacman", parameters={"ghost_ms": None}), TypeError, "ghost_ms"),
        (lambda: mw.run("pacman", parameters={"ghost_ms": float("nan")}), mw.Error, "must be a number"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("name", ["pacman", "vocabulary"])
def test_a_readers_exception_comes_out_as_itself(name):
    def reader(text):
        assert opened.run(2).seed == 2
        raise ZeroDivisionError(text)

    opened = mw.Scenario(name) if name == "pacman" else printing_experiment()
    with pytest.raises(ZeroDivisionError) as caught:
        opened.run(trace=reader)
    assert caught.traceback[-1].name == "reader"
    assert opened.run().status == "finished"


def printing_experiment():
    world = {"name": "actr-experiment", "files": ["task.lisp"], "call": "(task)", "columns": ["answer"]}
    return mw.Scenario({"world": world}, files={"task.lisp": "(defun task () (print 1) 42)"})


def test_an_experiments_files_may_be_text_and_on_disk():
    Path("task.lisp").write_text('(load "two.lisp") (defun task () (* (six) (+ 5 (two))))')
    world = {"name": "actr-experiment", "files": ["six.lisp", "task.lisp"], "call": "(task)", "columns": ["answer"]}
    files = {"six.lisp": "(defun six () 6)", "two.lisp": "(defun two () 2)"}
    assert mw.Scenario({"world": world}, files=files).run()["answer"] == 42


def test_a_mind_as_text_hides_its_file_and_includes_others():
    table, files = corridor(time_limit_s=5)
    Path("east.lua").write_text("not Lua")
    Path("way.lua").write_text('return "east"')
    text = 'local way = require("way") function main() act.move(way) end'
    opened = mw.Scenario(table, files=files | {"east.lua": text})
    assert opened.run(record="game.rec")["won"] == 1 and opened._loaded() is opened._loaded()
    cast = pickle.dumps(mw.load("east.lua", text, actions={"move": {"to": "text"}}))
    Path("way.lua").write_text('return "west"')
    assert (opened.run()["won"], mw.replay("game.rec")["won"]) == (0, 1)
    assert pickle.loads(cast).spawn().step(1)[0].arguments == {"to": "east"}


def test_ctrl_c_stops_a_game_that_would_not_end():
    table, files = corridor(time_limit_s=1e9)
    endless = mw.Scenario(table, files=files | {"east.lua": 'function main() act.move("west") end'})
    # The timer's thread runs only if the game lets go of the interpreter lock.
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        endless.run()


def test_any_dict_is_written_as_toml_that_reads_back():
    tomllib, draw = need("tomllib"), random.Random(1)

    def text():
        return "".join(draw.choices("ab .=\"\\\n\r\t\x00\x7f#[]{}'é😀", k=draw.randrange(4)))

    def value(depth):
        kind = draw.randrange(7 if depth else 4)
        if kind < 4:
            return [text(), draw.randrange(-9, 9), draw.gauss(0, 1) * 10.0 ** draw.randrange(-30, 30), True][kind]
        items = [table(depth - 1) if kind == 6 else value(depth - 1) for _ in range(draw.randrange(3))]
        return table(depth - 1) if kind == 4 else items

    def table(depth):
        return {text(): value(depth) for _ in range(draw.randrange(4))}

    for given in (table(3) for _ in range(300)):
        assert tomllib.loads(_toml.dumps(given)) == given
