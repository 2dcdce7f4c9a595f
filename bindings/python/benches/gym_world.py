"""What it costs to play a policy through the engine, against Gymnasium's plain loop with the same policy."""

import tempfile
import time
from typing import Any

import gymnasium

import mindwright
from mindwright import gym

EPISODES, STEPS = 100, 500


def balance(observation: Any) -> int:
    return int(observation @ [0.1, 0.5, 10, 2] > 0)


def plain() -> float:
    env, total = gymnasium.make("CartPole-v1"), 0.0
    for seed in range(EPISODES):
        (observation, _), is_over = env.reset(seed=seed), False
        while not is_over:
            observation, reward, terminated, truncated, _ = env.step(balance(observation))
            total, is_over = total + float(reward), terminated or truncated
    return total


def ours(jobs: int | None) -> float:
    world = gym.world("CartPole-v1")
    study = {"world": world, "agents": [{"role": "agent", "mind": gym.policy(world, balance)}]}
    with tempfile.TemporaryDirectory() as folder:
        return float(sum(mindwright.playtest(study, runs=EPISODES, jobs=jobs, out=folder).runs["return"]))


def main() -> None:
    times: list[float] = []
    for name, play in [("plain loop", plain), ("playtest", lambda: ours(None)), ("two threads", lambda: ours(2))]:
        start = time.perf_counter()
        assert play() == EPISODES * STEPS, "the pole has fallen"
        times.append((time.perf_counter() - start) / EPISODES / STEPS)
        print(f"{name:<12} {times[-1] * 1e6:6.1f} us a step, {times[-1] / times[0]:.1f} times the plain loop's")


if __name__ == "__main__":
    main()
