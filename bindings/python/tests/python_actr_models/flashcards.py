"""Base level: a tutor shows words, and gives the answer to those that the pupil has forgotten."""

from mindwright.python_actr import *


class Tutor(Model):
    deck = {"hund": "dog", "maus": "mouse", "igel": "hedgehog"}
    word = answer = "none"

    def start(self):
        while True:
            self.word = self.random.choice(sorted(self.deck))
            yield self.hear, 0.35
            self.answer = self.deck[self.word]
            yield 0.12
            self.word = self.answer = "none"
            yield 0.02

    def hear(self, guess):
        self.log.right = guess == self.deck.get(self.word)


class Pupil(ACTR):
    doing = Buffer()
    card = Buffer()
    memory = Memory(card, latency=0.15, threshold=0.1)
    DMBaseLevel(memory, decay=0.4)

    def read(doing=None, top="word:?word!none answer:none"):
        memory.request("means ?word ?")
        doing.set("recalling")

    def say(doing="recalling", card="means ? ?english", memory="busy:False"):
        top.hear(english)
        card.clear()
        doing.set("waiting")

    def study(top="word:?word answer:?english!none", doing="?stage"):
        memory.add("means ?word ?english", record=True)
        doing.clear()


world = Tutor()
world.pupil = Pupil()
