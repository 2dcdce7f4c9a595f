"""A form names the slot to check, and the officer gets quicker with each."""

from mindwright.python_actr import *


class Officer(ACTR):
    form = Buffer()
    checked = 0
    forms = ["check:seal seal:ok tax:due", "check:tax seal:ok tax:due", "check:visa seal:ok", "check:tax tax:ok"] * 3

    def production_time(self):
        return 0.04 + 0.2 / (1 + self.checked)

    def take(form=None):
        form.set(forms.pop()) if forms else self.stop()
        self.checked += 1

    def stamp(form="check:?what ?what:ok", utility=1):
        log.passed = what
        form.clear()

    def refuse(form="check:?what"):
        log.refused = what
        form.clear()


world = Model()
world.officer = Officer()
