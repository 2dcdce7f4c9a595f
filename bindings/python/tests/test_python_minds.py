"""Minds that are Python functions, generators and classes."""

# ruff: noqa: RUF012

import pytest

import mindwright
from mindwright import World

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Hall(World):
    """Doors open one by one, each in a tick. A guard stands at the first."""

    roles = {
        "hero": {
            "percepts": {
                "self": {"keys": {"type": "text", "several": True}, "faces": "link to door"},
                "door": [{"way-out": "flag"}],
            },
            "actions": {"open": {"door": "link to door"}, "say": {"word": ["hello", "good-bye"]}},
        }
    }
    metrics = {"opened": "number", "seconds": "number"}

    def start(self):
        super().start()
        self.doors = ["a", "b", "c"]

    def do_open(self, agent, door):
        self.doors.remove(door)
        return door

    def do_say(self, agent, word):
        self.end()

    def sense(self, agent):
        doors = [{"id": it, "way-out": it == "c"} for it in self.doors]
        return {"door": doors, "self": {"keys": self.doors, "faces": "a" if "a" in self.doors else None}}

    def measure(self):
        return {"opened": 3 - len(self.doors)}


def play(mind, files=None, **agent):
    table = {"world": Hall, "agents": [{"role": "hero", "mind": mind, **agent}], "time_limit_s": 5}
    return mindwright.Scenario(table, files=files).run(trace=True)


def test_things_stay_up_to_date_and_links_cross_both_ways():
    def mind(me):
        own, first = me.see.self, me.see.door[0]
        assert (own.faces, own.keys, [it.way_out for it in me.see.door]) == (first, ["a", "b", "c"], [0, 0, 1])
        opening = yield me.act.open(first)
        assert (opening.value, first.gone, own.faces, own.keys, len(me.see.door)) == ("a", True, None, ["b", "c"], 2)
        me.log("opened", opening.value)
        yield me.act.say("good_bye")

    game = play(mind)
    assert (game["opened"], game["seconds"]) == (1, 0.1)
    assert "| opened a" in game.trace


@pytest.mark.parametrize(
    ("mind", "kind", "words"),
    [
        (lambda me: me.see.dor, AttributeError, "did you mean `door`"),
        (lambda me: me.see.self.kyes, AttributeError, "did you mean `keys`"),
        (lambda me: me.act.opne(), mindwright.Error, "did you mean `open`"),
        (lambda me: me.act.say("helo"), mindwright.Error, "did you mean `hello`"),
        (lambda me: me.act.say(), mindwright.Error, "needs `word`"),
        (lambda me: me.act.say("hello", 1), mindwright.Error, "more arguments"),
        (lambda me: me.act.say("hello", word="hello"), mindwright.Error, "twice"),
        (lambda me: me.act.say({}), TypeError, "but not {}"),
        (lambda me: (yield "soon"), TypeError, "yields an action, seconds or nothing"),
        (lambda me: (yield -1), TypeError, "but not -1"),
        (lambda me: 1, TypeError, "gym.policy"),
        (lambda: 1, mindwright.Error, "cannot be called"),
    ],
)
def test_a_mistake_is_raised_with_advice(mind, kind, words):
    with pytest.raises(kind, match=words):
        play(mind)


def test_a_mind_cannot_act_outside_its_turn():
    kept = []
    play(lambda me: kept.append(me))
    with pytest.raises(mindwright.Error, match="only during its own turn"):
        kept[0].act.say("hello")


def test_a_class_takes_settings_and_lasts_through_a_series():
    class Learner:
        def __init__(self, more):
            self.wanted, self.more = 0, more

        def __call__(self, me):
            if 3 - len(me.see.door) < self.wanted:
                return me.act.open(me.see.door[0])
            self.wanted += self.more
            return me.act.say("hello")

    agent = {"role": "hero", "mind": Learner, "settings": {"more": 1}}
    assert mindwright.run({"world": Hall, "agents": [agent], "series": {"games": 3, "block": 3}})["opened"] == 1
    with pytest.raises(mindwright.Error, match="did you mean `more`"):
        play(Learner, settings={"mroe": 1})


def test_python_serves_another_minds_action_and_is_called_off():
    log = []

    def clear(me):
        for _ in range(me.see.task.count):
            yield me.act.open(me.see.door[0])
        return True, "cleared"

    def dawdle(me):
        try:
            yield 100
        finally:
            log.append(me.now)

    script = """function main()
      within(1, act.dawdle)
      local done, value = act.clear(2)
      if done and value == "cleared" then act.say("hello") end
    end"""
    delegates = {"clear": {"mind": clear, "arguments": {"count": "number"}}, "dawdle": {"mind": dawdle}}
    game = play("main.lua", {"main.lua": script}, delegates=delegates)
    assert (game.status, game["opened"], log) == ("finished", 2, [1])


def test_a_mind_in_a_file_plays_a_built_in_world_as_the_same_rule_in_lua_does(tmp_path):
    (tmp_path / "greedy.py").write_text(
        "def mind(me):\n"
        "    ways = [way for way in me.see.way if way.open]\n"
        "    me.act.move(min(ways, key=lambda way: (way.pellet_distance, way.direction)).direction)\n"
    )
    (tmp_path / "greedy.lua").write_text("""function main()
      local ways = filter(see.way, "open")
      table.sort(ways, function(a, b) return a.direction < b.direction end)
      table.sort(ways, function(a, b) return a.pellet_distance < b.pellet_distance end)
      start.move(ways[1].direction)
    end""")
    (tmp_path / "ghost.lua").write_text('function main() act.move(pick(see.way, "open").direction) end')
    world = {"name": "pacman", "board": "P...\n....\n...G"}
    agents = [
        {"role": "pacman", "mind": "greedy.{kind}", "player": "novice"},
        {"role": "ghost", "mind": "ghost.lua", "pace_ms": 300},
    ]
    table = {"world": world, "agents": agents, "parameters": {"kind": "py"}}
    runs = mindwright.playtest(table, parameters={"kind": ["py", "lua"]}, runs=20).runs
    assert set(runs["won"]) == {0, 1}
    assert list(runs["digest"])[:20] == list(runs["digest"])[20:]


def test_a_crowd_goes_on_when_another_mind_is_reloaded(tmp_path):
    class Counter:
        count = 0

        def __call__(self, me):
            self.count += 1
            me.act.say(count=self.count)

    (tmp_path / "other.lua").write_text("function main() end")
    agents = [{"role": "counter", "mind": Counter}, {"role": "other", "mind": "other.lua"}]
    crowd = mindwright.Cast({"world": {"roles": ["counter", "other"]}, "agents": agents}).crowd()
    crowd.spawn(1, "counter"), crowd.spawn(2, "other")
    counts = [order.arguments["count"] for _ in range(2) for order in crowd.step(0.1)]
    (tmp_path / "other.lua").write_text("function main() wait(1) end")
    assert crowd.reload()
    assert counts + [order.arguments["count"] for order in crowd.step(0.1)] == [1, 2, 3]


def test_live_minds_are_swept_as_choices():
    choices = {
        "talker": lambda me: me.act.say("hello"),
        "doer": lambda me: me.act.open(me.see.door[0]) if me.see.door else None,
    }
    table = {"world": Hall, "agents": [{"role": "hero", "mind": "{who}"}], "time_limit_s": 1}
    table["parameters"] = {"who": {"default": "talker", "choices": choices}}
    assert list(mindwright.playtest(table, parameters={"who": list(choices)}, runs=1).runs["opened"]) == [0, 3]


@pytest.mark.parametrize("in_file", [False, True])
def test_a_mind_that_has_changed_unseen_is_played_afresh(tmp_path, in_file):
    way = tmp_path / "way.txt"
    (tmp_path / "m.py").write_text("def mind(me):\n    with open('way.txt') as file:\n        me.act.move(file.read())")
    mind = "m.py" if in_file else lambda me: me.act.move(way.read_text())
    agents = [{"role": "pacman", "mind": mind, "pace_ms": 100}, {"role": "ghost", "mind": "g.lua", "pace_ms": 900}]
    table = {"runs": 2, "time_limit_s": 1, "world": {"name": "pacman", "board": "P...#G"}, "agents": agents}
    scenario = mindwright.Scenario(table, files={"g.lua": "function main() end"})
    way.write_text("east")
    first = mindwright.playtest(scenario)
    mindwright.playtest(scenario, shard=(1, 1), out="parts")
    way.write_text("west")
    assert (first.runs["won"], mindwright.playtest(scenario).runs["won"]) == ([1, 1], [0, 0])
    with pytest.raises(mindwright.Error, match="earlier run"):
        mindwright.playtest(scenario, out=first.folder)
    with pytest.raises(mindwright.Error, match="no longer plays"):
        mindwright.playtest(scenario, shard=(1, 1), out="parts")
    with pytest.raises(mindwright.Error, match="no longer plays"):
        mindwright.merge("parts", scenario)
