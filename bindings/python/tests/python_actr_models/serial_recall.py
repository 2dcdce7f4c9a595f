"""Partial matching: neighbours in a list are confused, so digits change places."""

from mindwright.python_actr import *


class Caller(ACTR):
    cursor = Buffer()
    digit = Buffer()
    span = Memory(digit, threshold=-0.6, latency=0.03, finst_size=5, finst_time=0.6)
    DMNoise(span, 0.35)
    places = Partial(span, strength=1.5, limit=-2)
    for near in range(4):
        places.similarity(str(near), str(near + 1), -0.15)
    hand = Motor()

    def init():
        for place, value in enumerate("83516"):
            span.add(f"list:phone place:{place} value:{value}", record=True)
        span.add("list:door place:0 value:9")
        cursor.set("place:0 asked:no dialled:-")

    def ask(cursor="place:?place!5 asked:no"):
        span.request("list:phone place:?place value:!9", require_new=True)
        cursor.modify(asked="yes")

    def note(cursor="place:?place asked:yes dialled:?so_far", digit="value:?value", span="busy:False"):
        cursor.modify(place=int(place) + 1, asked="no", dialled=so_far + value)

    def skip(cursor="place:?place asked:yes", span="error:True"):
        cursor.modify(place=int(place) + 1, asked="no")

    def dial(cursor="place:5 dialled:?number", hand="busy:False"):
        hand.press(number)
        cursor.set("place:0 asked:no dialled:-")


class Phone(Model):
    def key_pressed(self, key):
        self.rang = key


world = Phone()
world.caller = Caller()
