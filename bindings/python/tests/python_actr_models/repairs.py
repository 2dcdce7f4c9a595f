"""The weighted forms of PG - C: a quick fix that often fails against a slow one that holds, for two fitters."""

from mindwright.python_actr import *


class Bench(Model):
    state = "broken"

    def work(self, seconds, chance):
        self.state = "busy"
        yield seconds
        self.state = "holds" if self.random.random() < chance else "slips"


class Fitter(ACTR):
    def tape(bench="state:broken"):
        bench.work(0.05, 0.35)

    def weld(bench="state:broken"):
        bench.work(0.3, 0.9)

    def sign_off(bench="state:holds"):
        self.success()
        bench.state = "broken"

    def curse(bench="state:slips"):
        self.failure()
        bench.state = "broken"


class Hasty(Fitter):
    bench = Bench()
    learner = PMPGCSuccessWeighted(1)


class Careful(Fitter):
    bench = Bench()
    learner = PMPGCMixedWeighted(2)


world = Model()
world.hasty = Hasty()
world.careful = Careful()
