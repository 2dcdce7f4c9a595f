"""Stock parts with one method changed, beside stock parts left alone."""

from mindwright.python_actr import *


class EvenNoise(DMNoise):
    def logisticNoise(self, s):
        return self.parent.random.uniform(-s, s)


class Capped(DMBaseLevel):
    def activation(self, chunk):
        return min(super().activation(chunk), 0.8)


class Distance(Partial):
    def match(self, key, a, b):
        return -abs(float(a) - float(b)) / 10 if key == "floor" else super().match(key, a, b)


class Porter(ACTR):
    room = Buffer()
    rooms = Memory(room, threshold=-5)
    jitter = EvenNoise(rooms, 0.3)
    DMFixed(rooms, 0.2)
    Distance(rooms, limit=-0.4)
    guest = Buffer()
    guests = Memory(guest, threshold=-5)
    Capped(guests)
    DMNoise(guests, 0.2)

    def init():
        for floor, wing, name in (1, "east", "ada"), (4, "west", "bo"), (9, "east", "cy"):
            rooms.add(f"floor:{floor} wing:{wing}", record=True)
            guests.add(f"{name} {floor + 1}", record=True)

    def recall_guest(guest=None, guests="busy:False"):
        guests.request("? ?")

    def recall_room(guest="? ?floor", room=None, rooms="busy:False"):
        rooms.request("floor:?floor wing:east")

    def knock(room="floor:?floor"):
        jitter.noise *= 1.2
        guests.add(guest)
        guest.clear()
        room.clear()


world = Model()
world.porter = Porter()
