"""The parts of an agent that give its productions utility."""

from __future__ import annotations

from typing import Any

from .. import _native
from ._model import Model


class ProceduralSubModule(Model):
    """A part of an `ACTR` agent, of which it is an attribute. Override what you need."""

    def start(self) -> None:
        self.parent.add_adaptor(self)

    def create(self, prod: Any, parents: Any = None) -> None:
        """The agent has this production."""

    def selecting(self, prod: Any) -> None:
        """It has been chosen."""

    def firing(self, prod: Any) -> None:
        """It is about to fire."""

    def reward(self, value: float) -> None:
        """The agent has been rewarded."""

    def utility(self, prod: Any) -> float:
        """This part's share of a production's utility."""
        return 0

    def below_threshold(self) -> None:
        """Productions matched, but none reached `production_threshold`."""


class PMNoise(ProceduralSubModule):
    """Logistic noise: `noise` at each choice, and `baseNoise` once for each production."""

    def __init__(self, noise: float = 0, baseNoise: float = 0.0) -> None:
        self.noise, self.baseNoise = noise, baseNoise

    def create(self, prod: Any, parents: Any = None) -> None:
        prod.baseNoise = self.logisticNoise(self.baseNoise)

    def utility(self, prod: Any) -> float:
        return float(prod.baseNoise + self.logisticNoise(self.noise))

    def logisticNoise(self, s: float) -> float:
        """One draw, of scale `s`."""
        return _native.logistic(self.random, s)


class _Episodic(ProceduralSubModule):
    """Credits a reward to each production chosen since the last. Rewards with no choice between share an episode."""

    #: The attribute that says a reward has come. A public one is logged, and wakes those who wait for a change.
    _flag = "_rewarded"

    def __init__(self) -> None:
        self.history: list[tuple[Any, float]] = []
        setattr(self, self._flag, False)

    def selecting(self, prod: Any) -> None:
        if getattr(self, self._flag):
            self.history.clear()
            setattr(self, self._flag, False)
        self.history.append((prod, self.now()))

    def _episode(self) -> list[tuple[Any, float]]:
        """Each production, and how long ago it was chosen."""
        setattr(self, self._flag, True)
        return [(prod, self.now() - chosen) for prod, chosen in self.history]


class PMPGC(_Episodic):
    """ACT-R 5's utility, `P * goal - C`: P is the share of successes, and C the mean time to an outcome."""

    def __init__(self, goal: float = 20) -> None:
        super().__init__()
        self.goal = goal

    def create(self, prod: Any, parents: Any = None) -> None:
        prod.successes, prod.failures, prod.time, prod.lock_pgc = 1, 0, self.parent.production_time, False

    def reward(self, value: float) -> None:
        for prod, age in self._episode():
            if not prod.lock_pgc:
                prod.successes += max(value, 0)
                prod.failures += max(-value, 0)
                prod.time += age

    def utility(self, prod: Any) -> float:
        outcomes = prod.successes + prod.failures
        return float(prod.successes / outcomes * self.goal - prod.time / outcomes)

    def set(
        self,
        prod: Any,
        successes: float | None = None,
        failures: float | None = None,
        time: float | None = None,
        lock: bool | None = None,
    ) -> None:
        """Sets the record of a production, which may be given by name. `lock` keeps it from learning."""
        given = {"successes": successes, "failures": failures, "time": time, "lock_pgc": lock}
        found = self.parent._find(getattr(prod, "__name__", prod))
        vars(found).update({key: value for key, value in given.items() if value is not None})


class PMPGCSuccessWeighted(PMPGC):
    """`goal` less the time spent for each success."""

    def utility(self, prod: Any) -> float:
        return float(self.goal - prod.time / prod.successes)


class PMPGCMixedWeighted(PMPGC):
    """`P * goal` less the time spent for each success."""

    def utility(self, prod: Any) -> float:
        return float(prod.successes / (prod.successes + prod.failures) * self.goal - prod.time / prod.successes)


class PMNew(_Episodic):
    """ACT-R 6's utility: it moves by `alpha` towards the reward less the time that the reward took."""

    _flag = "clearFlag"

    def __init__(self, alpha: float = 0.2) -> None:
        self.alpha = alpha
        super().__init__()

    def create(self, prod: Any, parents: Any = None) -> None:
        prod.util = 0

    def reward(self, value: float) -> None:
        for prod, age in self._episode():
            prod.util += self.alpha * (value - age - prod.util)

    def utility(self, prod: Any) -> float:
        return float(prod.util)


class PMTD(ProceduralSubModule):
    """Temporal differences: a utility moves towards the reward, less `cost`, plus the next production's utility.

    That last is divided by `1 + discount * t`, where `t` is the time between the two.
    """

    def __init__(self, alpha: float = 0.1, discount: float = 1, cost: float = 0.05) -> None:
        self.alpha, self.discount = alpha, discount
        self.last_prod: Any = None
        self.last_time: Any = None
        self.this_reward: float = 0
        self.cost = cost

    def create(self, prod: Any, parents: Any = None) -> None:
        prod.td_u, prod.cost = 0, self.cost

    def firing(self, prod: Any) -> None:
        if (last := self.last_prod) is not None:
            ahead = prod.td_u / (1 + self.discount * (self.now() - self.last_time))
            last.td_u += self.alpha * (self.this_reward - last.cost + ahead - last.td_u)
        self.last_prod, self.last_time, self.this_reward = prod, self.now(), 0

    def reward(self, value: float) -> None:
        self.this_reward += value

    def utility(self, prod: Any) -> float:
        return float(prod.td_u)
