"""Playtests and fits on a real Dask scheduler with two worker processes, all confined to loopback."""

import _thread
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from sweeps import GOAL, experiment, written
from tools import corridor, need, own_folder, samples  # noqa: F401

import mindwright as mw
from mindwright.cluster import Line


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    dask = need("distributed")
    confined = {"host": "127.0.0.1", "protocol": "tcp://", "processes": True, "dashboard_address": "127.0.0.1:0"}
    size = {"n_workers": 2, "threads_per_worker": 1, "local_directory": str(tmp_path_factory.mktemp("dask"))}
    with dask.LocalCluster(**confined, **size) as cluster, dask.Client(cluster, set_as_default=False) as client:
        yield client


def scenario(**more):
    table, files = corridor(**more)
    return mw.Scenario(table, files=files)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def playing(client):
    return sum(client.run(lambda dask_worker: len(dask_worker.active_keys)).values())


def is_clear(client):
    jobs = client.run(lambda: len(sys.modules["mindwright.cluster.worker"]._jobs))
    return not (playing(client) or any(jobs.values()) or client.cluster.scheduler.tasks)


def same(call, *arguments, cluster, **options):
    there = call(*arguments, cluster=cluster, out="there", **options)
    assert written(there) == written(call(*arguments, out="here", **options))
    return there


def test_a_sweep_with_a_worker_killed_half_way_gives_the_local_bytes(client, monkeypatch):
    victim, threads, killed_at = next(iter(client.run(os.getpid).values())), Line.threads, []

    def between_tasks(line):
        rows = Path("there/runs.csv")
        if not killed_at and rows.exists() and (done := rows.read_bytes().count(b"\n")) > 300:
            killed_at.append(done)
            os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
        return threads(line)

    monkeypatch.setattr(Line, "threads", between_tasks)
    assert same(mw.playtest, "pacman-mixed", runs=100, cluster=client).summary["games"] == 900 > killed_at[0]
    until(lambda: len(set(client.run(os.getpid, on_error="ignore").values()) - {victim}) == 2)


@pytest.mark.filterwarnings("ignore:`label` is varied")
def test_a_goal_is_searched_for_among_drawn_people(client):
    Path("profile.toml").write_text('[parameters]\nflag = true\n[population]\nlabel = ["a,b", "=1", "007"]')
    opened = scenario(sweep={"pace": [190, 210]}, goal=GOAL)
    result = same(mw.playtest, opened, profiles="profile.toml", seed=2**64 - 2, cluster=client.cluster)
    assert result.answers["value"] == [pytest.approx(200, abs=5)]
    until(lambda: is_clear(client))


def test_a_fit_of_a_parameter_that_was_drawn_gives_the_local_bytes(client):
    opened, data = scenario(population={"pace": {"from": 100, "to": 200}}), {"seconds": [0.88, 0.9, 0.92]}
    result = same(mw.fit, opened, data, vary={"pace": (50, 600)}, runs=2, folds=0, cluster=client.scheduler.address)
    assert result.values == {"pace": pytest.approx(300, abs=10)}


def test_files_travel_once_and_a_worker_that_lacks_the_job_is_given_it(client, monkeypatch):
    (table, files), tasks, jobs = corridor(), [], []
    files["idle.lua"] += "\n--" + "long " * 20_000
    send, tell = Line.send, Line._tell

    def sending(line, number, task):
        if not tasks:
            client.run(lambda: sys.modules["mindwright.cluster.worker"]._jobs.clear())
        tasks.append(len(task))
        send(line, number, task)

    def telling(line, verb, *rest, **options):
        jobs.extend([len(rest[1])] if verb == "keep" else [])
        return tell(line, verb, *rest, **options)

    monkeypatch.setattr(Line, "send", sending)
    monkeypatch.setattr(Line, "_tell", telling)
    same(mw.playtest, mw.Scenario(table, files=files), runs=500, cluster=client)
    assert max(tasks) < 1000 and min(jobs) > 100_000 and 2 <= len(jobs) <= 3 and len(tasks) < 250


def test_files_that_runs_read_follow_and_those_that_they_write_come_back(client):
    study, added = experiment(), {"*list*": [1, 2, 4, 3], "*print-base*": 10}
    with pytest.warns(mw.ModelWarning):
        result = same(mw.playtest, study, parameters=added, cluster=client)
    assert result.runs["x"] == [10, 10, 20, 20, None, None, 30, 30]


def test_a_scenario_that_cannot_travel_says_why(client):
    with pytest.raises(mw.Error, match=r"mindwright run study .* comes out otherwise on the worker `\d` at tcp"):
        mw.playtest(experiment('(if (probe-file "2.txt") 1 0)'), cluster=client)
    own = {"world": {"command": ["game"], "roles": {"hero": {"actions": {"hop": {}}}}}}
    with pytest.raises(mw.Error, match="cannot travel to a cluster: its game is another program"):
        mw.playtest(own, cluster=client, out="own")
    assert not Path("own").exists()


def test_a_worker_of_another_version_is_refused_by_name(client):
    def pretend(version):
        __import__("mindwright").__version__ = version

    address, other = client.nthreads()
    client.run(pretend, "0.0.1", workers=[address])
    try:
        with pytest.raises(mw.Error, match=f"{address} has mindwright 0.0.1; and this is {mw.__version__}") as caught:
            mw.playtest(scenario(), cluster=client)
    finally:
        client.run(pretend, mw.__version__)
    assert other not in str(caught.value) and not Path("results").exists()


def test_ctrl_c_ends_even_the_games_that_have_begun(client):
    table, files = corridor(time_limit_s=1e12, runs=100)
    files["east.lua"] = 'function main() while true do act.move("west") end end'
    interrupter = threading.Thread(target=lambda: (until(lambda: playing(client) == 2), _thread.interrupt_main()))
    with pytest.raises(KeyboardInterrupt):
        interrupter.start()
        mw.playtest(mw.Scenario(table, files=files), cluster=client)
    interrupter.join()
    until(lambda: is_clear(client))


@pytest.mark.parametrize("cluster", ["", "scheduler", "absent.json", Path("absent")])
def test_what_is_no_address_starts_no_cluster(client, cluster):
    with pytest.raises(mw.Error, match="neither a scheduler's address nor its file"):
        mw.playtest(scenario(), cluster=cluster)


def test_the_manual_runs(client):
    usual, address = "tcp://scheduler:8786", client.scheduler.address
    exec(samples("clusters.md")[0].replace(usual, address), names := {})  # noqa: S102
    assert names["result"].summary["games"] == 9 * 50
    Path("scheduler.json").write_text(f'{{"address": "{address}"}}')
    line = samples("clusters.md", "sh")[0].replace(usual, "scheduler.json").split()
    subprocess.run([sys.executable, "-m", *line, "--runs=3", "--out=there"], check=True, capture_output=True)
    assert Path("there/runs.csv").read_bytes() == written(mw.playtest("aiming", runs=3))["runs.csv"]


def test_live_worlds_and_minds_travel_and_play_in_the_workers(client):
    class Bet(mw.World):
        roles = {"punter": {"actions": {"bet": {}}}}  # noqa: RUF012
        metrics = {"purse": "number"}  # noqa: RUF012

        def start(self):
            self.purse = 0
            self.join("one", "punter")

        def do_bet(self, agent):
            self.purse += stake * self.random.randint(1, 6)
            self.end()

        def measure(self):
            played_here.append(self.seed)
            return {"purse": self.purse}

    stake, played_here = 10, []
    table = {"world": {"python": Bet}, "agents": [{"role": "punter", "mind": lambda me: me.act.bet()}], "runs": 200}
    opened = mw.Scenario(table)
    there = mw.playtest(opened, cluster=client, out="there")
    assert len(set(played_here)) < 10 and set(there.runs["purse"]) == {10, 20, 30, 40, 50, 60}
    assert written(there) == written(mw.playtest(opened, out="here"))
    played_here.append(threading.Lock())
    with pytest.raises(mw.Error, match="cannot travel to a cluster: .* cannot be pickled"):
        mw.playtest(opened, cluster=client)
