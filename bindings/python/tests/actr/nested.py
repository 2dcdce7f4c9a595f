"""A command that tries to run the model while it runs."""

import contextlib
import io
from pathlib import Path

import actr

RUNS = [actr.run, actr.run_full_time, actr.run_until_time, actr.run_n_events]


def nest():
    # The reasons are worded differently.
    with contextlib.redirect_stdout(io.StringIO()):
        results = [run(5) for run in RUNS]
    print(results)


actr.load_act_r_model(str(Path(__file__).with_suffix(".lisp").resolve()))
actr.add_command("nest", nest)
for run in RUNS:
    actr.reset()
    actr.schedule_event_now("nest")
    print(run(5)[0])
