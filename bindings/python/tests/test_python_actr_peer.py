"""The same model text, run here and by the `python_actr` package, prints the same and ends in the same state."""

import collections
import contextlib
import io
import os
import random
import re
import runpy
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from tools import need

from mindwright import python_actr as ours

MODELS = sorted(Path(__file__).with_name("python_actr_models").glob("*.py"))


@pytest.fixture
def peer(monkeypatch):
    if sys.version_info >= (3, 12):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("python_actr needs Python 3.11 or older")
    # Its PG - C learner and imaginal module still use this name, which Python 3.10 removed.
    monkeypatch.setattr(collections, "Callable", collections.abc.Callable, raising=False)
    return need("python_actr")


def shown(value):
    """Its text, without the last bits of numbers."""
    return re.sub(r"\d+\.\d+", lambda it: f"{float(it[0]):.9f}", str(value))


def unnumbered(text):
    """In `python_actr`, a compiled production's name ends in its address."""
    return re.sub(r"(?<=[a-z])-\d+(-\d+)*\b", "", text)


def state(engine, model):
    found = {name: shown(value) for name, value in vars(model).items() if name in ("chunk", "busy", "error")}
    if isinstance(model, engine.Memory):
        found |= {"chunks": list(map(str, model.dm)), "marked": list(map(shown, model.finst.obj))}
    if isinstance(model, engine.ACTR):
        found["utilities"] = [(unnumbered(name), round(it, 9)) for name, it in model.get_activation().items()]
    for name, value in sorted(vars(model).items()):
        if isinstance(value, engine.Model) and name[0] != "_" and name != "parent" and value.parent is model:
            found[name] = state(engine, value)
    return found


def outcome(engine, text, folder, seed):
    file = folder / f"{engine.__name__}.{abs(hash(text))}.py"
    file.write_text(text.replace("mindwright.python_actr", engine.__name__))
    # Some noise is drawn as the model is built, so its generator must be seeded from the first.
    with mock.patch.object(random.Random, "__init__", lambda self: self.seed(seed)):
        world = runpy.run_path(str(file))["world"]
    engine.finished()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        engine.log_everything(world)
        world.run(4)
    lines = re.sub(r"<.*>", "<object>", unnumbered(printed.getvalue()))
    lines = re.sub(
        r"-?\d+\.\d{7,}(e-\d+)?|(?<=\] )\S+$", lambda it: f"{float(it[0]) + 0:.7f}", lines, flags=re.MULTILINE
    )
    return lines.splitlines(), round(world.now(), 9), state(engine, world), world.random.random()


def agree(peer, text, folder, seed):
    mine, theirs = outcome(ours, text, folder, seed), outcome(peer, text, folder, seed)
    for one, other in zip(mine, theirs, strict=True):
        assert one == other, text
    return mine[0]


@pytest.mark.parametrize("model", MODELS, ids=lambda it: it.stem)
def test_a_model_does_what_it_does_in_python_actr(peer, model, tmp_path):
    runs = [agree(peer, model.read_text(), tmp_path, seed) for seed in range(3)]
    assert all(float(lines[-1].split()[0]) > 0 for lines in runs)
    # No production is there for show. The log starts after the first choice.
    chosen = {line.split()[-1] for lines in runs for line in lines if "production " in line}
    productions = re.findall(r"def (\w+)\(\w+=", model.read_text())
    assert set(productions[1:]) <= chosen
    assert "PMCompile" not in model.read_text() or {"begin-step", "step-step", "step-end"} <= chosen


def random_model(draw):
    """Agents that share a world, with times that often tie."""

    def slots(words):
        return " ".join(draw.choice(words) for _ in range(2))

    def some(options, chance):
        return [option for option in options if draw.random() < chance]

    lines = ["from mindwright.python_actr import *", "class Hand(Model):", " busy = False", " def move(self, to):"]
    lines += ["  self.busy = True", f"  yield {draw.choice([0, 0.05, 0.1])}", "  self.parent.parent.sign = to"]
    lines += ["  self.busy = False", "world = Model(sign='a')"]
    for agent in range(draw.randint(1, 3)):
        is_actr = draw.random() < 0.8
        lines += [f"class Agent({'ACTR' if is_actr else 'ProductionSystem'}):".replace("Agent", f"Agent{agent}")]
        lines += [" goal = Buffer()", " fact = Buffer()", " hand = Hand()"]
        lines += [
            f" memory = Memory(fact, threshold={draw.choice([-9, 0, -1])}, maximum_time=0.3, finst_size=2, finst_time=0.4)"
        ]
        parts = ["DMNoise(memory)", "DMBaseLevel(memory)", "DMSpreading(memory, goal)", "Partial(memory, 0.5)"]
        parts += ["DMAssociate(memory, goal, 0.05)", "DMFixed(memory, 0.3)"]
        parts += ["production_match_delay = 0.01", "production_time = 0.1"]
        parts += ["noise = PMNoise(0.5)", "new = PMNew()", "pgc = PMPGC()", "td = PMTD()"] * is_actr
        lines += [f" {part}" for part in some(parts, 0.25)]
        lines += [" def init():", "  goal.set('a b')", *(f"  memory.add('{slots('abc')}')" for _ in range(5))]
        for rule in range(draw.randint(3, 8)):
            tests = ["goal='" + draw.choice(["?x ?y", "?x ?y!?x", "?x!a ?y", "a?x ?y", "?y ?x!c"]) + "'"]
            others = [f"fact='{slots(['?', '?x', '!b', 'a', '!?y'])}'", "memory='busy:False'", "hand='busy:False'"]
            tests += some([*others, "top='sign:!?x'", f"utility={draw.choice([0.5, -0.5])}"], 0.3)
            words = ["a", "b", "c", "?x", "?y"]
            acts = [f"goal.set('{slots(words)}')", "goal.modify(_1=x)", "fact.clear()", "hand.move(y)"]
            acts += [f"memory.request('{slots([*words, '?', '!?x'])}', require_new={draw.random() < 0.3})"]
            acts += [f"memory.add('{slots(words)}')", *[f"self.reward({draw.randint(-2, 2)})"] * is_actr]
            lines += [f" def rule{rule}({', '.join(tests)}):", *(f"  {it}" for it in draw.sample(acts, 3))]
        lines += [f"world.agent{agent} = Agent{agent}()"]
    return "\n".join(lines) + "\n"


def test_random_models_do_what_they_do_in_python_actr(peer, tmp_path):
    runs = [agree(peer, random_model(random.Random(seed)), tmp_path, seed) for seed in range(60)]
    assert sum(" production rule" in line.replace(".", " ") for lines in runs for line in lines) > 2000


SCRIPT = """import random
random.seed(1)
from mindwright.python_actr import *
log = log(data=True)
for trial in range(2):
    log.score[trial] = random.random()
    log.note = "a=b"
    Model().run(trial * 1.5)
    finished()
"""


def test_a_seeded_script_leaves_the_same_data_files(peer, tmp_path):
    files = []
    for engine in ours, peer:
        script = tmp_path / engine.__name__ / "trials.py"
        script.parent.mkdir()
        script.write_text(SCRIPT.replace("mindwright.python_actr", engine.__name__))
        subprocess.run([sys.executable, script], check=True, capture_output=True)
        files.append({it.name.split("-", 2)[2]: it.read_text() for it in script.with_suffix("").iterdir()})
    assert files[0] == files[1]
    assert len(files[0]) == 2


def test_the_log_and_its_summary_read_the_same(peer, capsys):
    printed = []
    for engine in ours, peer:
        engine.finished()
        capsys.readouterr()
        engine.log().early = 1
        log, scores = engine.log(summary=True), [1]
        log.trial[1, 2].time = 0.25
        log.scores = scores
        scores.append(2)
        engine.Model().run(2)
        engine.finished()
        engine.log(summary=False)
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1]
    assert " scores [1, 2]\n" in printed[0]
