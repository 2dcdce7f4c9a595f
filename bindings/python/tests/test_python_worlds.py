"""Worlds that are Python classes."""

# ruff: noqa: RUF012

import json
import subprocess
import sys
import threading
import time
import traceback
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor

import pytest
from tools import ROOT, need, samples

import mindwright
from mindwright import World
from mindwright._guest.values import line


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def scenario(world, mind, role="hero", files=None, **rest):
    return mindwright.Scenario({"world": world, "agents": [{"role": role, "mind": mind}], **rest}, files=files)


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "mindwright", *arguments], capture_output=True, text=True, check=False)


class Line(World):
    """A walk of one metre a tick, to the metre `goal`."""

    roles = {"hero": {"percepts": {"self": {"x": "number"}}, "actions": {"walk": {"by": "number?"}}}}
    metrics = {"x": "number", "luck": "number", "seconds": "number"}
    defaults = {"goal": 3}
    tick = 0.1

    def start(self):
        super().start()
        self.x, self.luck = 0, self.random.random()

    def do_walk(self, agent, by=1):
        self.x += by

    def step(self):
        if self.x >= self.settings["goal"]:
            self.end()

    def sense(self, agent):
        return {"self": {"x": self.x}}

    def measure(self):
        return {"x": self.x, "luck": self.luck}


def walker(me):
    me.act.walk()


def test_the_manual_runs():
    need("gymnasium")
    names = {}
    for sample in samples("python-worlds.md"):
        exec(sample, names)  # noqa: S102
    assert 100 < names["steps"] < 200, "the car reaches the flag before its time is up"
    assert "Where frogs are hit" in names["result"].report.read_text("utf-8")
    assert names["bold"].run(seed=1)["seconds"] <= 1


def test_a_class_plays_as_the_same_game_does_in_another_process(folder):
    """docs/your-game/road.py is the manual's Road, written against the protocol."""
    (folder / "road.py").write_text(samples("python-worlds.md")[0].replace('"frog"', '"player"'))
    agents = [{"role": "player", "mind": str(ROOT / "docs/your-game/careful.rules"), "player": "novice"}]
    outside = {"command": [sys.executable, str(ROOT / "docs/your-game/road.py")]}
    ours, theirs = (
        mindwright.playtest({"world": world, "agents": agents}, runs=30).runs
        for world in ({"python": "road.py"}, outside)
    )
    assert set(theirs["won"]) == {0, 1}
    assert [list(ours[it]) for it in ("won", "seconds")] == [list(theirs[it]) for it in ("won", "seconds")]


def test_settings_are_swept_and_seeds_repeat_on_any_number_of_threads():
    study = scenario({"python": Line, "settings": {"goal": "{goal}"}}, walker, parameters={"goal": 3})
    one, two = (mindwright.playtest(study, parameters={"goal": [2, 5]}, runs=4, jobs=n, out=f"{n}") for n in (1, 2))
    assert list(one.runs["seconds"]) == [0.2] * 4 + [0.5] * 4
    assert len(set(one.runs["luck"])) == 4
    assert (one.folder / "runs.csv").read_bytes() == (two.folder / "runs.csv").read_bytes()


@pytest.mark.filterwarnings("ignore::mindwright.ModelWarning")
def test_a_fit_finds_a_setting():
    study = scenario({"python": Line, "settings": {"goal": "{goal}"}}, walker, parameters={"goal": 3})
    data = {"seconds": [1.15, 1.25, 1.2, 1.2]}
    fitted = mindwright.fit(study, data, vary={"goal": mindwright.Vary(1, 20, whole=True)}, runs=2, folds=0)
    assert fitted.values == {"goal": 12}


def test_a_generator_lasts_and_is_closed_when_it_is_cancelled():
    log = []

    class Kitchen(World):
        roles = {"hero": {"actions": {"boil": {"for-s": "number"}, "spill": {}, "quit": {}}}}

        def do_boil(self, agent, for_s):
            try:
                yield for_s
                return "tea"
            finally:
                log.append(("off", self.time))

        def do_spill(self, agent):
            return False

        def do_quit(self, agent):
            self.end()

        def close(self):
            log.append("closed")

    def cook(me):
        tea = yield me.act.boil(0.5)
        log.append((me.now, tea.status, tea.value))
        log.append((yield me.act.spill()).status)
        slow = me.act.boil(for_s=60)
        yield 1
        slow.cancel()
        log.append((yield slow).status)
        yield me.act.quit()

    scenario(Kitchen, cook).run()
    assert log == [("off", 0.5), (0.5, "done", "tea"), "failed", "cancelled", ("off", 1.55), "closed"]


def test_agents_come_and_go_with_events_and_rewards():
    heard = []

    class Party(World):
        roles = {"hero": {"events": {"toast": {"to": "text"}}}}

        def step(self):
            tick = round(self.time / self.tick)
            if tick == 1:
                self.join("late", "hero")
            elif tick == 2:
                self.leave("hero")
                self.tell("late", "toast", to="absent friends")
                self.reward("late", 1)
                self.reward("late", 0.5)
            elif tick == 4:
                self.end()

    scenario(Party, lambda me: heard.extend((me.now, it.to, me.reward) for it in me.events)).run()
    assert heard == [(0.05, "absent friends", 1.5)]


def test_a_game_that_runs_out_of_time_is_closed():
    closed = []

    class Endless(Line):
        def close(self):
            closed.append(self.x)

    game = scenario(Endless, lambda me: None, time_limit_s=1).run()
    assert (game.status, closed) == ("timed-out", [0])
    with pytest.raises(ZeroDivisionError):
        scenario(type("Leaky", (Line,), {"close": lambda _: 1 / 0}), lambda me: None, time_limit_s=1).run()


MISDECLARED = [
    ({"roles": {"hero": {"actions": {"walk": {}, "jump-up": {"to": "number"}}}}}, "def do_jump_up(self, agent, to):"),
    ({"do_walk": lambda self, agent, by: None}, "a default for each optional argument"),
    ({"do_wlak": lambda self, agent: None}, "`do_wlak` carries out an action that no role declares"),
    ({"metrics": {"x": "nubmer"}}, "metrics.x"),
    ({"roles": {}}, "at least one role"),
    ({"sense": lambda self, agent: {"self": {"y": 1}}}, "`self` has no attribute `y`"),
    ({"measure": lambda self: {}}, "never gave `x`"),
]


@pytest.mark.parametrize(("members", "words"), MISDECLARED)
def test_a_world_is_held_to_its_declaration(members, words):
    with pytest.raises(mindwright.Error) as caught:
        scenario(type("Wrong", (Line,), members), walker).run()
    assert words in str(caught.value)


def test_a_frame_says_what_pythons_own_json_does():
    plain = {
        'é"\\\n\x00😀': [1, -(2**63), 0.1, 1e-7, 1e300, -0.0, 2.0, True, None, (), {}],
        "pair": (1, [2, {"a": ""}]),
    }
    unusual = [2**70, {1: 2}, "\ud800", type("Word", (str,), {})("a"), OrderedDict(b=1, a=2)]
    for value in (plain, *unusual):
        assert repr(json.loads(line({"it": value}))) == repr(json.loads(json.dumps({"it": value})))
    plain["pair"][1].append(plain)
    with pytest.raises(ValueError, match="`pair` is"):
        line(plain)


@pytest.mark.parametrize("part", ["world", "mind"])
def test_files_in_python_play_on_one_thread_unless_more_are_asked_for(part, monkeypatch):
    threads = set()
    monkeypatch.setattr(sys, "note", lambda: (threads.add(threading.get_ident()), time.sleep(0.001)), raising=False)
    files = {
        "hall.py": "import sys, mindwright\nclass Hall(mindwright.World):\n"
        "    roles, metrics = ['hero'], {'seconds': 'number'}\n"
        "    def step(self):\n        sys.note()\n        self.end()",
        "east.py": "import sys\ndef mind(me):\n    sys.note()\n    me.act.move('east')",
        "idle.lua": "function main() end",
    }
    study = scenario({"python": "hall.py"}, "idle.lua", files=files)
    if part == "mind":
        agents = [{"role": "pacman", "mind": "east.py"}, {"role": "ghost", "mind": "idle.lua"}]
        study = mindwright.Scenario({"world": {"name": "pacman", "board": "P.#G"}, "agents": agents}, files=files)
    mindwright.playtest(study, runs=130, out="usual")
    assert len(threads) == 1
    threads.clear()
    mindwright.playtest(study, runs=130, jobs=2, out="two")
    assert len(threads) >= 2


def test_a_value_that_cannot_be_sent_is_named():
    with pytest.raises(ValueError, match=r"`agents.hero.percepts.self.x` is nan"):
        scenario(type("Wrong", (Line,), {"sense": lambda *_: {"self": {"x": float("nan")}}}), walker).run()


class Boom(Exception):
    pass


class Mined(Line):
    def do_walk(self, agent, by=1):
        if self.luck > 0.5:
            raise Boom("a mine")
        super().do_walk(agent, by)


@pytest.mark.filterwarnings("ignore::mindwright.ModelWarning")
def test_an_exception_comes_out_with_its_traceback_and_the_engine_goes_on():
    study = scenario({"python": Mined, "settings": {"goal": "{goal}"}}, walker, parameters={"goal": 3})
    games = [study.run(seed, allow_faults=True) for seed in range(8)]
    good, bad = (next(game for game in games if game.status == it) for it in ("finished", "faulted"))
    assert (bad.faults[0].message, bad.faults[0].file) == ("after 0 s: Boom: a mine", __file__)
    assert "in do_walk" in bad.faults[0].help
    for call in (
        lambda: study.run(bad.seed),
        lambda: mindwright.playtest(study, runs=1_000_000, jobs=2),
        lambda: mindwright.fit(study, {"seconds": [1, 2]}, vary={"goal": (1, 9)}),
    ):
        with pytest.raises(Boom) as caught:
            call()
        assert traceback.extract_tb(caught.tb)[-1].name == "do_walk"
    assert study.run(good.seed) == good


def test_an_exception_reaches_only_its_own_call_even_from_inside_another():
    def nosy(me):
        thread = threading.Thread(
            target=lambda: scenario(Line, lambda me: 1 / 0, time_limit_s=1).run(allow_faults=True)
        )
        thread.start()
        thread.join()
        with pytest.raises(ZeroDivisionError):
            scenario(Line, lambda me: 1 / 0).run()
        me.act.walk(3)

    assert scenario(Line, nosy).run()["x"] == 3


def test_threads_that_share_a_scenario_get_only_their_own_exceptions():
    both, failed = threading.Barrier(2, timeout=60), threading.Event()

    def mind(me):
        if me.now == 0:
            if both.wait():
                raise Boom
            assert failed.wait(60)
        me.act.walk()

    study = scenario(Line, mind)

    def play(_):
        try:
            return study.run().status
        except Boom:
            failed.set()
            return "raised"

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(play, range(2))) == ["finished", "raised"]


def test_ctrl_c_ends_a_mind_that_never_returns():
    code = """
import _thread, mindwright
class Empty(mindwright.World):
    roles = ["hero"]
def mind(me):
    try:
        _thread.interrupt_main()
        while True:
            pass
    finally:
        print("ended")
try:
    mindwright.run({"world": Empty, "agents": [{"role": "hero", "mind": mind}]})
except KeyboardInterrupt:
    print("interrupted")
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["ended", "interrupted"]


FILE = """
import pathlib, mindwright
from beside import GOAL
with open(pathlib.Path(__file__).with_name("ran"), "a") as file:
    file.write("x")

class Count(mindwright.World):
    roles, metrics, n = {"hero": {"actions": {"add": {}}}}, {"n": "number"}, 0
    def do_add(self, agent):
        self.n += 1
        if self.n == GOAL:
            self.end()
    def measure(self):
        return {"n": self.n}

def mind(me):
    me.act.add()
"""


def write_game(folder, world="game.py:Count", mind="add.lua", text=FILE):
    (folder / "game.py").write_text(text)
    (folder / "beside.py").write_text("GOAL = 4")
    (folder / "add.lua").write_text("function main() act.add() end")
    (folder / "scenario.toml").write_text(f'[world]\npython = "{world}"\n[[agents]]\nrole = "hero"\nmind = "{mind}"\n')


def test_a_recording_replays_and_runs_no_python(folder):
    write_game(folder)
    assert json.loads(command("run", ".", "--record", "a.rec", "--json").stdout)["n"] == 4
    assert mindwright.replay("a.rec")["n"] == 4
    write_game(folder, mind="game.py")
    assert mindwright.run(".", record="b.rec")["n"] == 4
    with pytest.raises(mindwright.Error, match="never run from a recording"):
        mindwright.replay("b.rec")
    assert (folder / "ran").read_text() == "xx", "its top level runs once for each scenario, and for no recording"


@pytest.mark.parametrize(
    ("world", "text", "words", "place"),
    [
        ("game.py:Cuont", FILE, "did you mean `Count`", ("scenario.toml", 2)),
        ("gone.py:Count", FILE, "cannot read", ("scenario.toml", 2)),
        ("no_such_module:Count", FILE, "there is no module", ("scenario.toml", 2)),
        ("game.py:mind", FILE, "not a subclass", ("scenario.toml", 2)),
        ("game.py", "x = 1\ndef (", "SyntaxError", ("game.py", 2)),
        ("game.py", "x = 'é'\n\nraise SystemExit(3)", "SystemExit: 3", ("game.py", 3)),
    ],
)
def test_a_file_that_is_wrong_is_located(folder, world, text, words, place):
    write_game(folder, world, text=text)
    with pytest.raises(mindwright.Error, match=words) as caught:
        mindwright.Scenario("scenario.toml")
    assert (caught.value.file, caught.value.line) == place


def test_live_objects_travel_to_another_process():
    class Longer(World):
        roles, metrics = ["hero"], {"sum": "number"}
        total = 0

        def do_add(self, agent, amount):
            self.total += amount + self.random.random()
            self.end()

        def measure(self):
            return {"sum": self.total}

    amount = 7
    study = scenario(Longer, lambda me: me.act.add(amount=amount))
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).run(5)['sum'])"
    done = subprocess.run(
        [sys.executable, "-c", code], input=need("cloudpickle").dumps(study), capture_output=True, check=True
    )
    assert 7 < float(done.stdout) == study.run(5)["sum"]
