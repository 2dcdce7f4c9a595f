"""Numbers are averaged over the matches. Blends that are equal share their finsts."""

from mindwright.python_actr import *


class Guesser(ACTR):
    fact = Buffer()
    memory = BlendingMemory(fact, threshold=-9, finst_size=3, finst_time=0.5)
    DMFixed(memory)

    def init():
        for trip in "bus 10", "bus 14", "bus 30", "tram 12", "tram 13":
            memory.add(trip)

    def ask(memory="busy:False"):
        print(fact.chunk, memory.finst.obj)
        memory.request(random.choice(["bus", "bus", "tram"]))


world = Model()
world.agent = Guesser()
