"""Python ACT-R models: faults, interruption, clean-up, and the parts that have no reference to compare with."""

import gc
import math
import runpy
import signal
import traceback
import weakref

import pytest
from tools import samples

import mindwright
from mindwright import python_actr as pa

HEAD = """from mindwright.python_actr import *
class Agent(ACTR):
    goal = Buffer()
    memory = Memory(Buffer())
    def init(): goal.set('go 1')
"""


def agent(tmp_path, rest):
    """The model `HEAD`, and then `rest` from line 6."""
    file = tmp_path / "model.py"
    file.write_text(HEAD + "".join(f"    {line}\n" for line in rest.splitlines()))
    return runpy.run_path(str(file))["Agent"]()


@pytest.mark.parametrize(
    ("rest", "line", "words"),
    [
        ("def p(\n  goal='go a+b'): pass", 7, "cannot read `+b`"),
        ("def p(goal='k:v go'): pass", 6, "follows a named slot"),
        ("def p(goal='k:'): pass", 6, "has no value"),
        ("def p(goal=3): pass", 6, "not a pattern"),
        ("def p(gaol='go'): pass", 6, "`gaol`, which the model does not have"),
        ("def p(goal='go', utility='high'): pass", 6, "not a number"),
        ("def p(goal='go ?x'):\n  goal.set('go ?y')", 7, "`?y` has no value"),
        ("def p(goal='go'):\n  memory.request('a !?y')", 7, "`!?y` has no value"),
        ("def p(goal='go'):\n  memory.request('?y:a')", 7, "`?y:` has no value"),
        ("def p(goal='?:a'): pass", 6, "does not start with a slot's name"),
        ("def p(goal='go'):\n  DMNoise(memory, 'low'); memory.request('a')", 7, "`noise` of `DMNoise` is 'low'"),
        ("def p(goal='go'):\n  memory.add('a'); DMFixed(memory); memory.request('a')", 7, "has no `fixed`"),
        ("def p(goal='go'):\n  memory.request('a !')", 7, "cannot read `!`"),
        ("def p(goal='go'):\n  goal.modify(size=1)", 7, "no slot `size`"),
        ("def p(goal='go'):\n  goal.set(None)", 7, "cannot make a chunk"),
        ("def p(goal='go'):\n  return", 7, "is a production"),
        ("def p(goal='go'): self.wait()\ndef wait(self):\n  yield -1", 8, "cannot wait for -1"),
        ("def p(goal='go'): self.wait()\ndef wait(self):\n  yield 'soon'", 8, "cannot wait for 'soon'"),
        ("def p(goal='go'): display(self)", 6, "`display`"),
        ("hdm = HDM(goal)", 6, "`HDM`"),
    ],
)
def test_a_fault_is_placed_at_the_users_line(tmp_path, rest, line, words):
    with pytest.raises(mindwright.Error) as caught:
        agent(tmp_path, rest).run(1)
    assert (caught.value.file, caught.value.line) == (str(tmp_path / "model.py"), line)
    assert words in str(caught.value)


@pytest.mark.parametrize("pattern", ["go !?x", "?x:a", "?x:?x"])
def test_a_production_that_can_never_fire_is_warned_of(tmp_path, pattern):
    with pytest.warns(UserWarning, match=r"nothing binds `\?x`"):
        agent(tmp_path, f"def p(goal='{pattern}'): pass").run()


def test_a_production_time_that_is_no_number_is_named(tmp_path):
    with pytest.raises(mindwright.Error, match="`production_time` is 'soon'"):
        agent(tmp_path, "def production_time(self): return 'soon'\ndef p(goal='go'): pass").run()


def test_a_variable_names_a_slot_in_any_test_and_in_a_request(tmp_path):
    rest = """def fill(goal='go'):
  memory.add('size:big tag:a'); memory.add('size:small tag:b'); goal.set('size:big by:size')
def ask(goal='?slot:?value!small by:?slot'):
  memory.request('?slot:!?value'); goal.clear()"""
    model = agent(tmp_path, rest)
    model.run()
    assert model.memory._buffer.chunk == {"size": "small", "tag": "b"}


def test_a_compiled_production_keeps_both_its_parents_conditions(tmp_path):
    rest = """fact, light = Buffer(), Buffer()
store = Memory(fact)
compiler = PMCompile(['goal', 'light'], 'store.request', 'fact')
def ask(goal='go ?n', fact=None, utility=-1): store.request('twice ?n ?'); goal.set('wait')
def use(goal='wait', fact='twice ? ?n', light='on'): self.answer = n; fact.clear(); goal.clear()"""
    model = agent(tmp_path, rest)
    model.run(0)
    model.store.add("twice 1 2")
    model.store.add("twice 3 6")

    def trial(n, light):
        model.answer = None
        model.fact.clear()
        model.light.set(light)
        model.goal.set(f"go {n}")
        model.run(0.06)
        at_once = model.answer
        model.run(1)
        return at_once, model.answer

    cases = [(1, "on"), (1, "on"), (1, "off"), (3, "on"), (3, "on")]
    assert [trial(*it) for it in cases] == [(None, "2"), ("2", "2"), (None, None), (None, "6"), ("6", "6")]


def test_the_logs_page_shows_each_value_as_text_and_no_run_overwrites_another(tmp_path, monkeypatch):
    pa.finished()
    monkeypatch.setattr("time.strftime", lambda _: "now")
    monkeypatch.setattr("random.randrange", lambda _: 7)
    pa.finished()
    try:
        for _ in range(2):
            log = pa.log(html=True, directory=str(tmp_path))
            log.said = "<b>"
            pa.Model().run(0.5)
            log.heard = 1
            log.heard = 2
            pa.finished()
    finally:
        pa.log(html=False, directory="")
    first, second = (it.read_text() for it in tmp_path.glob("*.html"))
    assert first == second
    assert "<th>0.000</th><td></td><td>&lt;b&gt;</td></tr>\n<tr><th>0.500</th><td>1<br>2</td><td></td>" in first


def test_an_exception_has_its_traceback_and_the_agent_goes_on(tmp_path):
    model = agent(tmp_path, "def divide(goal='go ?n'):\n  self.result = 1 / (int(n) - 1)\n  goal.clear()")
    with pytest.raises(ZeroDivisionError) as caught:
        model.run()
    last = traceback.extract_tb(caught.value.__traceback__)[-1]
    assert (last.name, last.lineno, last.line) == ("divide", 7, "self.result = 1 / (int(n) - 1)")
    model.goal.set("go 5")
    model.run()
    assert (model.result, model.now()) == (0.25, 0.1)


def test_a_limit_ends_with_its_own_run():
    class Ticker(pa.Model):
        def start(self):
            yield 1
            raise KeyError

    model = Ticker()
    with pytest.raises(KeyError):
        model.run(2)
    model.run(5)
    assert model.now() == 6


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs timer signals")
def test_an_endless_run_answers_ctrl_c():
    model = pa.Model()
    # No Python code runs in this loop, so only the scheduler can notice the signal.
    model.run(0)
    model.sch.add(float, args=["1"])
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            model.run()
    finally:
        signal.signal(signal.SIGALRM, before)


def test_a_model_stopped_midway_is_collected(tmp_path):
    world = pa.Model()
    rest = "def p(goal='go', memory=lambda *_: True): memory.add('a'); memory.request('a'); self.wait()\n"
    world.agent = agent(tmp_path, rest + "def wait(self): yield self.wait, 9")
    world.run(0.17)
    watched = [weakref.ref(it) for it in (world, world.agent, world.agent.memory, world.agent.memory.dm[0])]
    del world
    gc.collect()
    assert [it() for it in watched] == [None] * 4


def test_a_production_may_run_its_own_model(tmp_path):
    model = agent(tmp_path, "def p(goal='go'): goal.clear(); self.run(1); self.after = self.now()")
    model.run()
    assert model.after == 1.05


def test_productions_see_their_files_globals_and_instances_share_nothing(tmp_path):
    first = agent(tmp_path, "seen = []\ndef p(goal='go'): seen.append(Chunk('a')); goal.clear()")
    second = type(first)()
    first.run()
    second.run()
    assert first.seen == second.seen == [{0: "a"}]


def test_spacing_follows_pavlik_and_anderson():
    model = pa.Model(memory=pa.Memory(pa.Buffer()))
    pa.DMSpacing(model.memory, decayScale=0.2, decayIntercept=0.3)
    for gap in 4, 5:
        model.memory.add("word")
        model.run(gap)
    expected = math.log(9**-0.3 + 5 ** -(0.2 * 4**-0.3 + 0.3))
    assert model.memory.get_activation(model.memory.dm[0]) == pytest.approx(expected)


def test_the_timer_counts_pulses_that_lengthen():
    model = pa.Model(timer=pa.Timer(startpulse=1, a=2, b=0))
    model.run(7.5)
    assert model.timer.count == 3
    model.timer.reset()
    model.run(2)
    assert model.timer.count == 1


def test_the_manuals_model_prints_what_the_manual_shows(tmp_path, capsys):
    (tmp_path / "sample.py").write_text(samples("python-actr.md")[0])
    pa.finished()
    capsys.readouterr()
    runpy.run_path(str(tmp_path / "sample.py"))
    assert capsys.readouterr().out == samples("python-actr.md", "text")[0]


def test_the_manuals_agent_answers_a_lamp_in_two_productions(tmp_path):
    (tmp_path / "sample.py").write_text(samples("python-actr.md")[1])
    # The lamp is lit at 1 s, each production takes 50 ms, and the press takes the world's tick of 50 ms.
    assert runpy.run_path(str(tmp_path / "sample.py"))["game"]["seconds"] == pytest.approx(1.15)


def test_an_agent_already_running_joins_a_world(tmp_path):
    world, model = pa.Model(), agent(tmp_path, "def p(goal='go'): self.parent.fired = self.now(); goal.clear()")
    world.run(1)
    model.run(0.01)
    world.agent = model
    world.run()
    assert world.fired == pytest.approx(1.04)
