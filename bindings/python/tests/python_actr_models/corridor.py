"""Temporal differences: the worth of food creeps back along a corridor, until the rat is too tired to move."""

from mindwright.python_actr import *


class Corridor(Model):
    cell = 0

    def move(self, by):
        self.cell += by
        if self.cell == 3:
            self.rat.reward(2)
            self.cell = 0


class Rat(ACTR):
    learner = PMTD(alpha=0.4, discount=0.7, cost=0.1)
    noise = PMNoise(noise=0.2)

    def production_threshold(self):
        return self.now() ** 2 - 7

    def leave(top="cell:0"):
        top.move(1)

    def press_on(top="cell:1"):
        top.move(1)

    def turn_back(top="cell:!0", utility=0.1):
        top.move(-1)

    def eat(top="cell:2"):
        top.move(1)


world = Corridor()
world.rat = Rat()
