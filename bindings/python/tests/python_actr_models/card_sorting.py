"""Rewards teach which slot to sort by, and then the rule changes. Firing times are uneven."""

from mindwright.python_actr import *


class Examiner(Model):
    rule = "colour"

    def start(self):
        yield 2
        self.rule = "shape"


class Sorter(ACTR):
    card = Buffer()
    pile = Buffer()
    learner = PMNew(alpha=0.3)
    noise = PMNoise(noise=0.3, baseNoise=0.1)
    production_time_sd = 0.01
    production_match_delay = 0.005

    def draw(card=None):
        card.set({"colour": random.choice(["red", "blue"]), "shape": random.choice(["star", "ring"])})

    def by_colour(card="colour:?value", pile=None):
        pile.set("colour ?value")

    def by_shape(card="shape:?value", pile=None):
        pile.set("shape ?value")

    def hear(pile="?feature"):
        self.reward(2 if feature == top.rule else -1)
        card.clear()
        pile.clear()


world = Examiner()
world.sorter = Sorter()
