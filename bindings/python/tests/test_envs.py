"""Our worlds as Gymnasium environments."""

import copy
import itertools
import math
import pickle
import re

import pytest
from tools import need, samples

import mindwright

gymnasium, np = need("gymnasium"), need("numpy")
envs, checker = need("mindwright.envs"), need("gymnasium.utils.env_checker")

EAST, WEST = (("move", {"direction": way}) for way in ("east", "west"))
pytestmark = pytest.mark.filterwarnings("error")


def scenario(world, *agents, files=None, **more):
    return mindwright.Scenario({"world": world, "agents": list(agents), **more}, files=files)


def corridor(board="P...#G", ghost_ms=1000, rewards=None, **pacman):
    """Its ghost always goes west."""
    return scenario(
        {"name": "pacman", "board": board, "rewards": rewards},
        {"role": "pacman", "mind": "west.lua", "pace_ms": 100, **pacman},
        {"role": "ghost", "mind": "west.lua", "pace_ms": ghost_ms},
        files={"west.lua": 'function main() act.move("west") end'},
        time_limit_s=2,
    )


def play(env, policy, seed=0):
    """The rewards, whether it terminated, and the last info."""
    (observation, info), rewards = env.reset(seed=seed), []
    while True:
        observation, reward, terminated, truncated, info = env.step(policy(observation, info))
        rewards.append(reward)
        if terminated or truncated:
            assert terminated != truncated
            return rewards, terminated, info


@pytest.mark.parametrize("name", envs.REGISTERED)
def test_every_world_passes_the_checker_and_encodes_as_python_does(name):
    env = gymnasium.make(name, render_mode="rgb_array", render_size=32).unwrapped
    checker.check_env(env, skip_close_check=True, skip_render_check=True)
    assert env.render().shape[2] == 3
    (observation, info), encoding = env.reset(seed=1), env.encoding
    assert len(set(encoding.observations.names)) == len(observation)
    env.action_space.seed(1)
    for _ in range(40):
        assert observation in env.observation_space
        np.testing.assert_allclose(observation, encoding.observations.encode(info["percepts"]), atol=1e-6)
        np.testing.assert_array_equal(info.get("action_mask"), encoding.actions.mask(info["percepts"]))
        observation, _, terminated, truncated, info = env.step(env.action_space.sample(info.get("action_mask")))
        if terminated or truncated:
            observation, info = env.reset()


def test_an_observation_holds_what_its_names_say():
    env = envs.Env(corridor("P .#G"))
    seen = dict(zip(env.encoding.observations.names, env.reset()[0].tolist(), strict=True))
    east = {name[6:]: number for name, number in seen.items() if name.startswith("way[1]") and number}
    expected = {"": 1, ".direction=east": 1, ".open": 1, ".pellet-distance": math.log(2)}
    assert east == pytest.approx(expected | {".ghost-distance": math.log(10_000)})
    assert env.encoding.actions.names == [
        "(wait)",
        *(f"move direction={it}" for it in ("north", "east", "south", "west")),
    ]
    ranged = envs.Env(corridor("P .#G"), ranges={"way.pellet-distance": (0, 4)})
    at = [ranged.encoding.observations.names.index(f"way[{row}].pellet-distance") for row in (1, 0)]
    assert ranged.reset()[0][at].tolist() == [-0.5, 1]


def test_rewards_are_the_worlds_or_the_change_in_metrics():
    game = corridor(rewards={"pellet": 2, "won": 5})
    for reward, expected in [("world", [2, 2, 7]), ("pellets", [1, 1, 1]), ({"world": 2, "seconds": -10}, [2, 3, 14])]:
        rewards, terminated, info = play(envs.Env(game, reward=reward), lambda *_: 2)
        assert (rewards, terminated) == (pytest.approx(expected), True)
        assert (info["metrics"], info["ended"]) == ({"won": 1, "seconds": 0.3, "pellets": 3}, ("done", None))
    with pytest.warns(mindwright.ModelWarning, match="no reward.*won, seconds, pellets"):
        play(envs.Env(corridor()), lambda *_: EAST)


def test_the_time_limit_truncates_and_the_world_terminates():
    rewards, terminated, info = play(envs.Env(corridor(), reward="won"), lambda *_: WEST)
    assert (len(rewards), terminated, info["seconds"], info["ended"]) == (20, False, 2, ("failed", None))
    rewards, terminated, info = play(envs.Env(corridor(".P  G", ghost_ms=250), reward="won"), lambda *_: None)
    assert (len(rewards), terminated, info["seconds"]) == (7, True, 0.75)


def test_a_game_that_ends_before_the_first_turn_ends_at_the_first_step():
    env = envs.Env(corridor(".PG", ghost_ms=1, rewards={"caught": -3}))
    assert play(env, lambda *_: WEST)[:2] == ([-3], True)
    with pytest.raises(mindwright.Error, match="call `reset`"):
        env.step(0)


def test_a_player_delays_the_learner():
    limits = {"decision_ms": 200, "perception_ms": 30, "motor_ms": 70}
    for env in (envs.Env(corridor(), player=limits), envs.Env(corridor(pace_ms=None, player=limits), player=True)):
        with pytest.warns(mindwright.ModelWarning, match="no reward"):
            assert play(env, lambda *_: EAST)[2]["metrics"] == {"won": 1, "seconds": 0.9, "pellets": 3}
    slow_hands = envs.Env(corridor(pace_ms=None), player={"motor_ms": 70}, reward="won")
    assert play(slow_hands, lambda *_: EAST)[2]["seconds"] == pytest.approx(0.21)
    assert play(envs.Env(corridor(player=limits, pace_ms=None), reward="won"), lambda *_: EAST)[2]["seconds"] == 0.15


def test_a_counter_to_an_opponent_that_copies_nine_times_in_ten_wins_as_often():
    env = gymnasium.make("mindwright/Rps-v0", parameters={"opponent": "opponent_prev_move_nil"}, percepts=False)
    moves = itertools.cycle([1, 2, 3])
    rewards, _, info = play(env, lambda *_: next(moves))
    assert (len(rewards), rewards.count(3)) == (300, pytest.approx(270, abs=4 * math.sqrt(300 * 0.9 * 0.1)))
    assert sum(rewards) == info["metrics"]["score"]


def test_a_link_in_an_action_is_a_row_of_the_observation():
    env = envs.Env("set", actions=["claim"], rows={"card": 13})
    cards = env.reset(seed=4)[1]["percepts"]["card"]
    features = ("colour", "shape", "filling", "number")
    trios = itertools.combinations(range(12), 3)
    rows = next(it for it in trios if all(len({cards[row][name] for row in it}) != 2 for name in features))
    assert (env.action_space.n, env.action_masks().sum()) == (1 + 13**3, 1 + 12**3)
    assert env.step(env.action_space.n - 1)[4]["ended"] is None
    claim = env.encoding.actions.names.index("claim first=card[{}] second=card[{}] third=card[{}]".format(*rows))
    assert env.step(claim)[1:3] == (1, True)
    with pytest.warns(mindwright.ModelWarning, match="12 of `card`.*holds 5"):
        envs.Env("set", rows={"card": 5}).reset()


def test_a_box_gives_scores_and_positions():
    env = gymnasium.make("mindwright/Pointing-v0").unwrapped
    assert env.encoding.actions.names == ["(wait)", "point", "press", "point.x", "point.y"]
    at = env.encoding.observations.names.index

    def policy(seen, _):
        target = f"target[{int(seen[at('target[1].next')])}]"
        x, y = seen[at(f"{target}.x")], seen[at(f"{target}.y")]
        return [0, 0, 1, 0, 0] if seen[at("cursor.x")] == x else [0, 1, 0, x, y]

    rewards, _, info = play(env, policy)
    assert (len(rewards), sum(rewards), info["metrics"]["misses"]) == (40, pytest.approx(-2), 0)
    assert envs.Env("aiming", values={"point.x": [200, 600], "point.y": [300]}).action_space.n == 4


def test_letters_can_be_told_apart_and_answered():
    env = gymnasium.make("mindwright/Choice-v0", parameters={"stimulus": "letter", "choices": 4}, pace_ms=250)
    codes = {}

    def policy(seen, info):
        for stimulus in info["percepts"]["stimulus"]:
            codes[seen.tobytes()] = stimulus["text"]
            return 1 + "ABCD".index(stimulus["text"])

    assert sum(play(env, policy)[0]) == 20
    assert sorted(codes.values()) == list("ABCD")


def test_a_learner_has_no_turn_while_its_action_lasts_unless_they_overlap():
    for overlap, seconds, ended in [(False, 1.6, ("done", None)), (True, 0.2, None)]:
        env = envs.Env("guard", overlap=overlap, rows={"room": 12, "door": 32, "person": 8})
        env.reset(seed=0)
        info = env.step(("reload", {}))[4]
        assert (info["seconds"], info["ended"]) == (pytest.approx(seconds), ended)


@pytest.mark.parametrize(
    ("name", "parameters", "agent"),
    [
        ("pacman", {}, {"pace_ms": {"location": 257, "scale": 19.9}}),
        ("pacman", {}, {"player": "novice"}),
        ("eaters", {"steps": 20}, {"pace_ms": 50}),
        ("building", {"health": 1, "intruders": 8}, {"pace_ms": 200}),
        ("rps", {"opponent": "opponent_prev_move", "rounds": 20}, {"player": "casual"}),
    ],
)
def test_a_policy_plays_the_same_game_as_a_mind(name, parameters, agent):
    world = {"name": name, **parameters} | ({"board": "P...\n....\n...G"} if name == "pacman" else {})
    ghosts = [{"role": "ghost", "mind": "roam.lua", "pace_ms": 400}] * (name == "pacman")
    role = {"eaters": "eater", "building": "leader", "rps": "player"}.get(name, name)
    files = {"idle.lua": "function main() end", "roam.lua": "function main() act.move(pick(see.way).direction) end"}

    def game(mind):
        return scenario(world, {"role": role, "mind": mind, **agent}, *ghosts, files=files, time_limit_s=15)

    class Policy:
        def __init__(self):
            self.turns = 0

        def __call__(self, observation, mask):
            self.turns += 1
            seen.append(observation.round(4).tolist())
            return np.flatnonzero(mask)[(self.turns * 7 + int(observation.sum())) % mask.sum()]

    env = envs.Env(game("idle.lua"), player="player" in agent, reward={})
    for seed in range(2):
        seen, policy = [], Policy()
        metrics = play(env, lambda it, info, policy=policy: policy(it, info["action_mask"]), seed)[2]["metrics"]
        in_env, seen = seen, []
        np.testing.assert_equal(game(env.encoding.mind(Policy)).run(seed).metrics, metrics)
        assert seen == in_env
        assert len(seen) > 2


@pytest.mark.parametrize("name", ["Pacman", "Rps", "Tanks"])
def test_a_copy_goes_on_as_the_original_does(name):
    env = gymnasium.make(f"mindwright/{name}-v0", player="expert")
    copy.deepcopy(env).reset()
    env.reset(seed=3)
    env.step(2)
    runs = []
    for each in [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]:
        runs.append([each.step(3), each.step(1), each.reset(), each.step(2)])
    assert checker.data_equivalence(runs[0], runs[2], exact=True)
    assert checker.data_equivalence(runs[1], runs[2], exact=True)


def test_environments_stack_into_a_vector():
    stack = gymnasium.make_vec("mindwright/Pacman-v0", 2, vectorization_mode="sync")
    stack.reset(seed=1)
    ends = sum(stack.step(np.array([0, 2]))[2].sum() for _ in range(20))
    assert ends >= 2


def test_the_picture_shows_the_scene():
    env = envs.Env(corridor("P.#G"), render_mode="rgb_array", render_size=80)
    env.reset()
    picture = env.render()
    colours = [bytes(picture[y, x]).hex() for x, y in [(10, 10), (3, 3), (30, 10), (41, 1), (63, 16), (63, 3)]]
    assert (picture.shape, colours) == ((24, 80, 3), ["ffd43b", "0e1126", "f3e3c3", "2f43a8", "ff5d5d", "0e1126"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"agent": "gost"}, "did you mean `ghost`"),
        ({"reward": "pelets"}, "did you mean `pellets`"),
        ({"actions": ["mvoe"]}, "did you mean `move`"),
        ({"rows": {"ways": 4}}, "did you mean `way`"),
        ({"rows": {"way": -1}}, "whole number"),
        ({"rows": {"way": 10**9}}, "at most"),
        ({"ranges": {"way.ghost-distance": (1, 1)}}, "the lower first"),
        ({"values": {"move.direction": []}}, "at least one"),
        ({"pace_ms": 0}, "above zero"),
        ({"pace_ms": math.nan}, "finite"),
        ({"player": "novise"}, "did you mean `novice`"),
        ({"player": True}, "no `player`"),
        ({"render_mode": "ansi"}, "rgb_array"),
        ({"parameters": {"ghost_ms": [1, 2]}}, "one value"),
        ({"scenario": "pacman-learning"}, "a series"),
    ],
)
def test_wrong_options_are_explained(options, words):
    with pytest.raises(mindwright.Error, match=words):
        envs.Env(**{"scenario": corridor()} | options)


def test_a_wrong_action_loses_nothing():
    env = envs.Env(corridor(), reward="pellets")
    env.reset()
    for action in [5, -1, 1.5, "east", ("move", {}), ("move", {"direction": "up"}), ("fly", {})]:
        with pytest.raises(mindwright.Error):
            env.step(action)
    assert env.step(np.array(2))[1] == 1


def test_an_exception_in_another_mind_arrives_and_the_environment_goes_on():
    faults = []

    def ghost(me):
        if faults:
            faults.pop()()

    agents = [{"role": role, "mind": ghost, "pace_ms": 100} for role in ("pacman", "ghost")]
    env = envs.Env(scenario({"name": "pacman", "board": "P..#G"}, *agents), reward="won")
    for fault, kind in [(lambda: 1 / 0, ZeroDivisionError), (lambda: env.step(0), mindwright.Error)]:
        env.reset()
        faults.append(fault)
        with pytest.raises(kind):
            env.step(0)
        assert play(env, lambda *_: EAST)[0] == [0, 1]


def test_the_manual():
    need("pettingzoo")
    names = {}
    for sample in samples("python-envs.md"):
        exec(sample, names)  # noqa: S102
    assert names["game"].metrics == names["info"]["metrics"]


@pytest.mark.filterwarnings("ignore::mindwright.ModelWarning")
@pytest.mark.parametrize("name", envs.REGISTERED)
def test_every_world_keeps_within_the_ranges_that_it_describes(name):
    """An observation is clipped, so it is the percepts that are held to them."""
    env = gymnasium.make(name, actions=None).unwrapped
    role, held = env.encoding._role, 0
    ranges = [(kind.name, it.name, it.range("", {})) for kind in role.percepts for it in kind.fields]
    for it in (it for kind in role.percepts + role.actions for it in kind.fields if it.holds in ("number", "array")):
        assert len(re.findall(r"from \S*\d\S* to \S*\d", it.about)) == bool(it.range("", {})), it.about
    info, is_box = env.reset(seed=2)[1], isinstance(env.action_space, gymnasium.spaces.Box)
    env.action_space.seed(2)
    for step in range(60):
        for kind, attribute, limits in ranges:
            for value in (it[attribute] for it in info["percepts"][kind] if limits and attribute in it):
                assert limits[0] <= np.min(value) <= np.max(value) <= limits[1], (kind, attribute, value)
                held += 1
        action = env.action_space.sample(info.get("action_mask"))
        *_, terminated, truncated, info = env.step(np.sign(action) if is_box and step % 2 else action)
        info = env.reset()[1] if terminated or truncated else info
    assert bool(held) == (name not in [f"mindwright/{it}-v0" for it in ("Pacman", "Rps", "Building")])


def test_an_exception_in_the_games_that_size_a_space_keeps_its_type():
    agents = [{"role": role, "mind": lambda me: {}["lost"], "pace_ms": 100} for role in ("pacman", "ghost")]
    with pytest.raises(KeyError, match="lost"):
        envs.Env(scenario({"name": "pacman", "board": "P...#G"}, *agents))
    with pytest.raises(mindwright.Error, match="with no action"):
        envs.Env(corridor(), actions=[])
