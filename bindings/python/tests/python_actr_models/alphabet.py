"""Compilation: steps through the alphabet are recalled at first, and then taken two at a time without recall."""

from mindwright.python_actr import *


class Reciter(ACTR):
    goal = Buffer()
    fact = Buffer()
    memory = Memory(fact, latency=0.08)
    learner = PMNew(alpha=0.5)
    noise = PMNoise(noise=0.3, baseNoise=0.05)
    compiler = PMCompile(keep="goal", request="memory.request", retrieve="fact")

    def init():
        for pair in "a b", "b c", "c d", "d e":
            memory.add("next " + pair)
        goal.set("from a")

    def begin(goal="from ?letter"):
        memory.request("next ?letter ?")
        goal.set("at ?letter")

    def step(goal="at ?letter", fact="next ?letter ?after!e"):
        goal.set("at ?after")
        memory.request("next ?after ?")

    def end(goal="at ?letter", fact="next ?letter e"):
        print("last step from", letter)
        fact.clear()
        goal.set("done")

    def again(goal="done"):
        self.reward(0.2)
        goal.set("from " + random.choice("abd"))


world = Model()
world.reciter = Reciter()
