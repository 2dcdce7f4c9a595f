"""Inhibition: naming animals, where the favourite would otherwise come back at once."""

from mindwright.python_actr import *


class Namer(ACTR):
    word = Buffer()
    lexicon = Memory(word, latency=0.1, threshold=-3)
    DMBaseLevel(lexicon)
    DMInhibition(lexicon, decayScale=2, timeScale=0.5)
    voice = TextOutput()
    said = []

    def init():
        for animal, uses in ("cat", 6), ("horse", 3), ("newt", 2), ("tapir", 1):
            for ago in range(uses):
                lexicon.add("animal:" + animal, time=-1 - ago, record=True)

    def think(word=None, lexicon="busy:False"):
        lexicon.request("animal:?")

    def speak(word="animal:?animal"):
        voice.write(animal + " again" * (animal in said[-2:]))
        said.append(animal)
        lexicon.add(word)
        word.clear()


world = Model()
world.namer = Namer()
