"""Association: the weather comes to call up the coat that was last thought of in it."""

from mindwright.python_actr import *


class Sky(Model):
    def start(self):
        for weather in ["rain", "sun", "rain", "frost"] * 4:
            self.walker.outside.set(weather + " morning")
            yield 0.24


class Walker(ACTR):
    outside = Buffer()
    choice = Buffer()
    wardrobe = Memory(choice, threshold=-2)
    DMAssociate(wardrobe, outside, weight=0.03).set_association("frost", "wool", 30)
    DMAssociate(wardrobe, outside, weight=0.01, decay=0.3)
    DMNoise(wardrobe, 0.4)

    def init():
        for coat in "cape oilskin", "jacket linen", "duffel wool":
            wardrobe.add(coat, record=True)

    def wonder(outside="? morning", choice=None, wardrobe="busy:False"):
        wardrobe.request("? ?")

    def dress(outside="?weather", choice="?coat"):
        log.wears[weather] = coat
        outside.clear()
        choice.clear()


world = Sky()
world.walker = Walker()
world.walker.run(0)
