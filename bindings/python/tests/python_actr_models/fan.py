"""Spreading: the more that is known of a ship or a port, the slower a claim about them is judged."""

from mindwright.python_actr import *


class Clerk(ACTR):
    claim = Buffer()
    topic = Buffer()
    entry = Buffer()
    ledger = Memory(entry, latency=0.5, threshold=-1)
    spread = DMSpreading(ledger, claim, topic)
    spread.strength = 1.8
    spread.weight[claim] = 0.5
    spread.weight[topic] = 0.1
    claims = ["tern oban", "gull leith", "skua wick", "skua oban", "gull oban", "tern wick", "auk hull"]

    def init():
        for call in "gull oban", "gull leith", "gull wick", "tern oban", "skua wick", "auk hull", "hull hull":
            ledger.add(call, record=True)
        topic.set("oban")

    def hear(claim=None):
        self.asked = self.now()
        claim.set(claims.pop() + " new") if claims else self.stop()

    def look_up(claim="?ship ?port new"):
        ledger.request(random.choice(["?ship ?", "? ?port"]))
        claim.modify(_2="open")
        entry.clear()

    def agree(claim="?ship ?port open", entry="?ship ?port"):
        log.true_after = round(self.now() - self.asked, 6)
        claim.clear()

    def deny(claim="? ? open", entry="?ship ?port", utility=-1):
        log.false_after = round(self.now() - self.asked, 6)
        claim.clear()


world = Model()
world.clerk = Clerk()
