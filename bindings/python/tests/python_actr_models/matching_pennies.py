"""Two players foretell each other from memories that time only their last two uses, or none."""

from mindwright.python_actr import *


class Table(Model):
    def __init__(self):
        super().__init__(round=0)
        self._shown = {}

    def show(self, player, side):
        self._shown[player] = side
        if len(self._shown) == 2:
            self.odd_saw, self.even_saw = self._shown.pop("even"), self._shown.pop("odd")
            self.round += 1


class Player(ACTR):
    def init():
        for side in "heads", "tails":
            memory.add("after heads " + side, record=True)
            memory.add("after tails " + side, record=True)
        plan.set("predict heads")

    def predict(plan="predict ?last"):
        memory.request("after ?last ?")
        plan.set("play ?last")

    def play(plan="play ?last", hunch="after ? ?side", memory="busy:False"):
        now = str(top.round)
        plan.set("watch ?last ?now")
        top.show(role, side if role == "even" else {"heads": "tails", "tails": "heads"}[side])

    def learn(plan="watch ?last ?then", top="round:!?then"):
        side = top[role + "_saw"]
        memory.add("after ?last ?side")
        plan.set("predict ?side")


class Even(Player):
    role = "even"
    plan, hunch = Buffer(), Buffer()
    memory = Memory(hunch, threshold=-9)
    DMBaseLevel(memory, limit=2)
    DMNoise(memory, 0.5)


class Odd(Player):
    role = "odd"
    plan, hunch = Buffer(), Buffer()
    memory = Memory(hunch, threshold=-9, latency=0.1)
    DMBaseLevel(memory, limit=0)


world = Table()
world.even = Even()
world.odd = Odd()
