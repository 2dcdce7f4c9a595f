"""A game for tests: walk to a goal that the seed places. Its `trouble` setting makes it misbehave."""

import json
import os
import random
import socket
import subprocess
import sys
import time

flags = sys.argv[1:]
if "apart" in flags:
    os.setsid()
with open("started", "a") as log:
    print(os.getpid(), file=log)
    if "helper" in flags or "apart" in flags:
        print(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid, file=log)

source, sink = sys.stdin.buffer, sys.stdout.buffer
if "MINDWRIGHT_ADDRESS" in os.environ:
    host, port = os.environ["MINDWRIGHT_ADDRESS"].split(":")
    line = socket.create_connection((host, int(port)))
    line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    source, sink = line.makefile("rb"), line.makefile("wb")


def write(text):
    sink.write(text if isinstance(text, bytes) else text.encode())
    sink.flush()


def send(message):
    write(json.dumps(message) + "\r\n")


def read():
    return json.loads(source.readline() or sys.exit())


def misbehave(trouble, frame):
    print("trouble:", trouble, file=sys.stderr, flush=True)
    if trouble == "crash":
        sys.exit(3)
    elif trouble == "signal":
        os.abort()
    elif trouble == "hang":
        open("hanging", "w").close()
        time.sleep(600)
    elif trouble == "noise":
        write("Loading <b>level</b>...\n")
    elif trouble == "half":
        write('{"time": 0.')
        sys.exit()
    elif trouble == "huge":
        write("x" * (17 << 20))
    elif trouble == "bytes":
        write(b'{"time": "\xff"}\n')
    elif trouble == "nan":
        frame["agents"]["ann"]["percepts"]["self"]["x"] = float("nan")
    elif trouble == "agent":
        frame["agents"]["bob"] = {"reward": 1}
    elif trouble == "action":
        frame["agents"]["ann"]["done"] = [99]
    elif trouble == "object":
        frame["agents"]["ann"]["percepts"]["flag"] = [{"id": "lost", "gone": True}]
    elif trouble == "attribute":
        frame["agents"]["ann"]["percepts"]["self"]["y"] = 1
    elif trouble == "back":
        frame["time"] = 0
    elif trouble == "deaf":
        while True:
            frame["time"] += 1e-6
            send(frame)
    elif trouble == "stuck":
        while True:
            send(frame)
            read()


def play(start, games):
    settings, dice = start["settings"], random.Random(start["seed"])
    goal = settings["length"] + dice.randrange(4) + int(os.path.exists("patched"))
    is_troubled = dice.random() < settings["chance"]
    goal += {"random": random.randrange(200), "leak": games}.get(settings["trouble"], 0)
    x = ticks = 0
    while True:
        ann = {"role": "walker", "percepts": {"self": {"x": x}, "flag": [{"id": "goal", "x": goal}]}}
        frame = {"time": ticks / 10, "agents": {"ann": ann}, "metrics": {"won": x == goal, "goal": goal}}
        if start["draw"] and ticks == 0:
            post = {"x": goal, "y": 1, "width": 1, "height": 2, "colour": "#00ff00"}
            frame["backdrop"] = {"width": settings["length"] + 10, "height": 2, "shapes": [post]}
        if start["draw"]:
            frame["sprites"] = [{"id": "ann", "shape": "ellipse", "x": x, "y": 1, "width": 1, "height": 1}]
            frame["labels"] = [{"text": "'Ann' & </svg>", "x": x, "y": 0.3, "size": 0.5}]
        if x == goal:
            frame.update(over=True, places={"end": [x, random.random() if settings["trouble"] == "scatter" else 1]})
        if "walker" in start["people"] and ticks % 5 == 4:
            x, ann["did"] = x + 1, [{"do": "step", "with": {"to": "goal"}}]
        if is_troubled and ticks == 2:
            misbehave(settings["trouble"], frame)
        send(frame)
        if frame.get("over") and "once" in flags:
            sys.exit()
        if frame.get("over") and "realtime" in flags:
            send({"time": frame["time"] + 1})
        reply = read()
        if "start" in reply:
            return reply
        for order in reply["orders"]:
            assert order["with"] == {"to": "goal"} and order["do"] == "step" and not start["people"]
            x += 1
        ticks += 1


if "banner" in flags:
    print("Some Engine 1.0", flush=True)
send({
    "mindwright": 2 if "newer" in flags else 1,
    "token": None if "tokenless" in flags else os.environ.get("MINDWRIGHT_TOKEN"),
    "realtime": "realtime" in flags,
    "roles": {"walker": {
        "percepts": {"self": {"x": "numbr" if "misspelt" in flags else "number"}, "flag": [{"x": "number"}]},
        "actions": {"step": {"to": "link to flag"}},
    }},
    "metrics": {"won": "flag", "seconds": "number", "goal": "number"},
    "places": {"end": "Where walks end"},
    "defaults": {"length": 5, "trouble": "none", "chance": 1},
})
message, games = read(), 0
while True:
    message, games = play(message["start"], games), games + 1
