"""Does the Soar benchmark's work in the reference kernel, which is the package soar-sml.

    peer.py commands COMMAND...     prints the decisions and CPU seconds of the `run` commands among them
    peer.py crowd FILE AGENTS TICKS prints the moves and CPU seconds of a crowd of foragers
"""

import random
import re
import sys
import time

import soar_sml as sml  # type: ignore[import-not-found, import-untyped, unused-ignore]

NO_PORT = 0
QUIET = ("trace 0", "soar timers off", "output enabled off", "output agent-writes off")
DIRECTIONS = ("north", "east", "south", "west")
CONTENTS = ("empty", "crumb", "fruit", "ghost")


def time_commands(kernel: sml.Kernel, commands: list[str]) -> tuple[int, float]:
    agent = kernel.CreateAgent("timed")
    agent.SetOutputLinkChangeTracking(False)
    decisions, seconds = 0, 0.0
    for command in commands:
        if not command.startswith("run"):
            reply = agent.ExecuteCommandLine(command)
            if not agent.GetLastCommandLineResult():
                sys.exit(f"{command}: {reply}")
            continue
        for setting in QUIET:
            agent.ExecuteCommandLine(setting)
        start = time.process_time()
        agent.ExecuteCommandLine(command)
        seconds += time.process_time() - start
        decisions += int(re.findall(r"(\d+) decisions", agent.ExecuteCommandLine("stats"))[0])
    return decisions, seconds


def time_crowd(kernel: sml.Kernel, rules: str, count: int, ticks: int) -> tuple[int, float]:
    """Only the kernel's runs are timed, so that Python's share does not count against it."""
    kernel.SetAutoCommit(False)
    crowd = []
    for index in range(count):
        agent = kernel.CreateAgent(f"forager{index}")
        for command in (*QUIET, f'source "{rules}"', "soar stop-phase input"):
            agent.ExecuteCommandLine(command)
        link = agent.GetInputLink()
        cells = [link.CreateIdWME(way).CreateStringWME("content", "empty") for way in DIRECTIONS]
        crowd.append((agent, link.CreateIntWME("tick", -1), link.CreateIntWME("hunger", 0), cells))
    draws = random.Random(1)
    moves, seconds = 0, 0.0
    for tick in range(ticks):
        for agent, clock, hunger, cells in crowd:
            clock.Update(tick)
            hunger.Update(tick % 10)
            for cell in cells:
                cell.Update(draws.choice(CONTENTS))
            agent.Commit()
        start = time.process_time()
        kernel.RunAllAgents(1)
        seconds += time.process_time() - start
        moves += sum(agent.GetNumberCommands() for agent, *_ in crowd)
    return moves, seconds


def main(mode: str, *arguments: str) -> None:
    kernel = sml.Kernel.CreateKernelInCurrentThread(True, NO_PORT)
    if mode == "crowd":
        print(*time_crowd(kernel, arguments[0], int(arguments[1]), int(arguments[2])))
    else:
        print(*time_commands(kernel, list(arguments)))
    kernel.Shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
