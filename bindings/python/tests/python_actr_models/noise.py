"""Noise decides among equal chunks."""

from mindwright.python_actr import *


class Cook(ACTR):
    goal = Buffer()
    fact = Buffer()
    memory = Memory(fact, latency=0.2, threshold=0.1)
    DMNoise(memory, noise=0.4, baseNoise=0.2)

    def init():
        for food in "fruit plum", "fruit pear", "fruit fig", "root beet", "root plum":
            memory.add(food, record=True)
        goal.set("ask fruit")

    def ask(goal="ask ?kind"):
        memory.request("?kind ?")
        goal.set("wait ?kind")

    def use(goal="wait", fact="?kind ?name", memory="busy:False"):
        memory.add("?kind ?name")
        goal.set("ask " + random.choice(["fruit", "root"]))

    def give_up(goal="wait", memory="error:True"):
        goal.set("ask fruit")


world = Model()
world.agent = Cook()
