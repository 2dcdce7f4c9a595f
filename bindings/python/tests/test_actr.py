"""`mindwright.actr`. Each `actr/NAME.out` is what `NAME.py` prints with ACT-R 7.27.7's own `actr.py` and server."""

import re
import signal
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path

import pytest
from tools import samples

import mindwright
from mindwright import actr

EXPERIMENTS = Path(__file__).with_name("actr")

# It never runs out of things to do, and its rule fires every 50 ms.
TICKER = """
(clear-all)
(define-model ticker (sgp :v nil) (p tick ==> {}))
"""


@pytest.fixture(autouse=True)
def fresh(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ACTR_ROOT", raising=False)
    actr.configure(real_time=False, keep_going=False)
    actr.restart()


def load(text):
    Path("model.lisp").write_text(text)
    return actr.load_act_r_model("model.lisp")


def python(*arguments, **more):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False, **more)


def in_thread(work):
    """Starts `work`, and gives a function that waits for its result."""
    results = []
    thread = threading.Thread(target=lambda: results.append(work()), daemon=True)
    thread.start()
    return lambda: (thread.join(60), results[0])[1]


@pytest.mark.parametrize("name", ["lookout", "nested", "tour", "traders"])
def test_an_experiment_prints_what_it_does_with_the_reference(name):
    done = python("-m", "mindwright.actr", EXPERIMENTS / f"{name}.py")
    assert (done.returncode, done.stdout) == (0, (EXPERIMENTS / f"{name}.out").read_text()), done.stderr


def test_the_manuals_samples_print_what_it_says(capsys):
    [model], [code], [printed] = (samples("python-actr-py.md", kind) for kind in ("lisp", "python", "text"))
    Path("bell.lisp").write_text(model)
    exec(code, {})  # noqa: S102
    assert capsys.readouterr().out == printed


def test_the_launcher_passes_arguments_and_takes_the_name_from_a_copy_of_actr_py():
    Path("lab").mkdir()
    Path("lab/actr.py").write_text("raise SystemExit('the server was wanted')")
    Path("lab/task.py").write_text("import actr\ntime = actr.mp_time_ms()")
    Path("lab/main.py").write_text("import sys, task\nprint(__name__, task.time, sys.argv[1:])")
    assert python("-m", "mindwright.actr", "lab/main.py", "--root", "-c").stdout == "__main__ 0 ['--root', '-c']\n"
    assert python("-m", "mindwright.actr", "-c", "import task; print(task.time)", cwd="lab").stdout == "0\n"
    assert "0" in python("-m", "mindwright.actr", input="actr.mp_time_ms()\n").stdout
    assert [python("-m", "mindwright.actr", *line).returncode for line in (["no.py"], ["--root", "no"])] == [2, 2]


def test_a_spawned_worker_has_an_engine_of_its_own():
    Path("actr.py").write_text("raise SystemExit('the server was wanted')")
    Path("pool.py").write_text("""
import actr, concurrent.futures, multiprocessing
def work():
    return actr.mp_time_ms()
if __name__ == "__main__":
    actr.load_act_r_model("model.lisp")
    actr.run(1)
    with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        print(work(), pool.submit(work).result())
""")
    Path("model.lisp").write_text(TICKER.format(""))
    assert python("-m", "mindwright.actr", "pool.py").stdout == "1000 0\n"


def test_install_refuses_to_leave_two_modules_called_actr(monkeypatch):
    monkeypatch.setitem(sys.modules, "actr", re)
    with pytest.raises(mindwright.Error, match="already imported"):
        actr.install()


def test_logical_paths_start_from_the_setting_the_variable_or_the_tutorial_above_the_caller():
    for root in "abc":
        Path(root, "tutorial", "python").mkdir(parents=True)
        Path(root, "tutorial", "m.lisp").write_text(f"(clear-all) (define-model {root})")
    Path("a/tutorial/python/task.py").write_text("""
import os, actr
def load():
    actr.load_act_r_model("ACT-R:tutorial;m.lisp")
    print(actr.current_model())
load()
os.environ["ACTR_ROOT"] = "b"
load()
actr.configure(root="c")
load()
""")
    assert python("-m", "mindwright.actr", "a/tutorial/python/task.py").stdout.split() == ["A", "B", "C"]


def test_a_relative_path_follows_the_working_folder(monkeypatch):
    load("(define-model outer)")
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    load("(clear-all) (define-model inner)")
    assert actr.mp_models() == ["INNER"]


def test_traces_go_to_standard_output_and_lisps_own_printing_and_mistakes_to_standard_error(capsys):
    load('(define-model m (sgp :v nil)\n  (p once ==> !eval! (format t "aside") !eval! (car 5) !stop!))')
    capsys.readouterr()
    assert actr.run(1) is False
    out, err = capsys.readouterr()
    assert out.startswith("Error ")
    assert err.startswith("aside")
    assert "model.lisp:2:" in err


@pytest.mark.parametrize("hook", ["rule", "event", "monitor", "trace"])
def test_an_exception_ends_the_run_with_its_traceback_and_the_engine_goes_on(hook):
    def faulty(*_):
        raise LookupError("no such trial")

    def prepare():
        actr.reset()
        actr.schedule_event(0.05, "faulty" if hook == "event" else "signal")
        actr.set_parameter_value(":v", True)

    actr.add_command("faulty", faulty)
    actr.add_command("signal")
    load(TICKER.format('!eval! (ignore-errors (call-act-r-command "faulty"))' if hook == "rule" else "!output! hi"))
    prepare()
    if hook in ("monitor", "trace"):
        actr.monitor_command("signal" if hook == "monitor" else "model-trace", "faulty")
    with pytest.raises(LookupError, match="no such trial") as caught:
        actr.run(10)
    assert traceback.extract_tb(caught.value.__traceback__)[-1].name == "faulty"
    assert (actr.running(), actr.mp_time() <= 0.05) == (None, True)
    calls = []
    actr.add_command("faulty", lambda *given: calls.append(given))
    prepare()
    assert actr.run(1)[0] == 1
    assert len(calls) >= (20 if hook in ("rule", "trace") else 1)


def test_a_command_may_catch_the_exception_of_one_inside_it(capsys):
    def outer():
        try:
            return actr.call_command("inner")
        except ZeroDivisionError:
            return actr.call_command("mp-time-ms") + 7

    actr.add_command("inner", lambda: 1 / 0)
    actr.add_command("outer", outer)
    assert (actr.call_command("outer"), *capsys.readouterr()) == (7, "", "")


def test_with_keep_going_an_exception_is_a_warning(capsys):
    actr.configure(keep_going=True)
    actr.add_command("faulty", lambda: 1 / 0)
    load(TICKER.format('!eval! ("faulty")'))
    assert actr.run(0.1)[0] == 0.1
    out, err = capsys.readouterr()
    assert (out.count("#|Warning: Error"), err.count("Traceback")) == (2, 2)


def test_endless_recursion_and_endless_loops_are_stopped(capsys):
    actr.add_command("again", lambda: actr.call_command("again"))
    try:
        assert not actr.call_command("again")
        assert "endless recursion" in capsys.readouterr().out
    except RecursionError:
        pass
    actr.restart({"load_work": 100_000})
    assert load("(loop)") is False
    assert "after 100000 units" in capsys.readouterr().out
    with pytest.raises(mindwright.Error, match="load_work"):
        actr.restart({"load_wrok": 1})
    assert actr.mp_time() == 0


def test_values_that_cannot_be_sent_are_named():
    ring = []
    ring.append(ring)
    actr.add_command("same", lambda it: it)
    actr.add_command("odd", object)
    for value, words in [(ring, "holds itself"), (float("nan"), "nan"), (1 << 64, "64 bits"), (len, "add_command")]:
        with pytest.raises((TypeError, ValueError), match=words):
            actr.call_command("same", value)
    with pytest.raises(TypeError, match="type object"):
        actr.call_command("odd")
    assert actr.call_command("same", [Path("a"), memoryview(b"\1\2"), "é\0", -(1 << 63)]) == [
        "a",
        [1, 2],
        "é\0",
        -(1 << 63),
    ]


def test_a_model_that_quits_raises_system_exit():
    with pytest.raises(SystemExit) as caught:
        load("(quit 3)")
    assert (caught.value.code, actr.mp_time()) == (3, 0)


def test_stopping_removes_commands_and_keeps_models():
    load("(define-model m)")
    actr.add_command("mine", print)
    actr.stop()
    assert actr.current_connection is None
    with pytest.raises(mindwright.Error, match="start"):
        actr.reset()
    assert actr.start() is actr.current_connection
    assert (actr.mp_models(), actr.add_command("mine", print)) == (["M"], "mine")


def test_a_call_from_inside_lisps_printing_is_refused(monkeypatch):
    class Meddler:
        def write(self, text):
            actr.mp_time()

    with monkeypatch.context() as patch, pytest.raises(mindwright.Error, match="while Lisp prints"):
        patch.setattr(sys, "stderr", Meddler())
        load("(print 1)")
    assert actr.mp_time() == 0


def test_a_command_may_wait_for_a_thread_that_calls_the_engine():
    seen = []
    actr.add_command("delegate", lambda: seen.append(in_thread(actr.mp_time_ms)()))
    load(TICKER.format('!eval! ("delegate")'))
    actr.run(0.1)
    assert seen == [50, 100]


def test_another_thread_can_end_a_run():
    started = threading.Event()
    actr.add_command("started", started.set)
    load(TICKER.format(""))
    actr.schedule_event_now("started")
    outcome = in_thread(lambda: actr.run(1e9))
    started.wait(60)
    actr.schedule_break_relative(0)
    assert outcome()[2] is True


def test_threads_each_get_their_own_answers_and_model():
    def work(name):
        actr.set_current_model(name)
        return {(actr.call_command("count", 3), actr.call_command("current-model")) for _ in range(100)}

    actr.add_command("count", lambda n: time.sleep(0) or (1 + actr.call_command("count", n - 1) if n else 0))
    load("(define-model a) (define-model b) (define-model c)")
    outcomes = [in_thread(lambda name=name: work(name)) for name in "abc"]
    assert [outcome() for outcome in outcomes] == [{(3, name)} for name in "ABC"]


@pytest.mark.parametrize("work", ["(run 1e9)", "(loop (reset) (run 0.1))", "(sleep 5000)", "(run 5000 0.001)"])
def test_ctrl_c_ends_long_work_and_the_engine_goes_on(work):
    actr.configure(real_time=True)
    if not hasattr(signal, "pthread_kill"):
        pytest.skip("a thread cannot signal another here")
    interrupt = threading.Timer(0.05, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    actr.add_command("started", interrupt.start)
    with pytest.raises(KeyboardInterrupt):
        load(TICKER.format("") + '(call-act-r-command "started")' + work)
    assert (actr.reset(), actr.run(1)[0]) == (True, 1)


def test_a_run_in_real_time_waits_only_if_that_is_configured():
    load("(define-model m (sgp :v nil))")
    assert actr.run_full_time(1e6, True)[0] == 1e6
    actr.configure(real_time=True)
    actr.reset()
    start = time.monotonic()
    assert actr.run_full_time(1, 10)[0] == 1
    assert time.monotonic() - start >= 0.1
    assert actr.run_full_time(1e6)[0] == 1e6


@pytest.mark.parametrize("run", [actr.run, actr.run_full_time, actr.run_until_time, actr.run_n_events])
def test_waiting_for_the_wall_clock_changes_no_result(run, capsys):
    actr.configure(real_time=True)
    load(TICKER.format("!output! hi").replace(":v nil", ":v t"))
    outcomes = [(actr.reset(), run(2.02, speed), actr.mp_time(), capsys.readouterr().out) for speed in (False, 50)]
    assert outcomes[0] == outcomes[1]
    assert "CONFLICT-RESOLUTION" in outcomes[0][3]


def test_the_clock_moves_while_a_run_waits_and_a_thread_may_act():
    def operator():
        while actr.mp_time_ms() < 30:
            actr.process_events()
        actr.schedule_break_relative(0.01)

    actr.configure(real_time=True)
    load("(define-model m (sgp :v nil))")
    done = in_thread(operator)
    seconds, _, was_broken = actr.run_full_time(100, True)
    done()
    assert was_broken
    assert 0.04 <= seconds < 100
