"""Minds in Gymnasium's and PettingZoo's environments."""

import pickle

import pytest
from tools import need

import mindwright

gymnasium, np, zoo, gym = map(need, ["gymnasium", "numpy", "pettingzoo", "mindwright.gym"])
spaces = gymnasium.spaces


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def study(world, mind, files=None, **agent):
    return mindwright.Scenario({"world": world, "agents": [{"role": "agent", "mind": mind, **agent}]}, files=files)


def interval(scenario, runs, metric="return"):
    """The 95% interval of the mean."""
    result = mindwright.playtest(scenario, runs=runs, jobs=1)
    assert result.warnings == []
    estimate = result.summary["points"][0]["metrics"][metric]
    return estimate["low"], estimate["high"]


class Spy(gymnasium.Wrapper):
    """Keeps the seed and the actions of the last episode of any copy."""

    seed, actions = None, ()

    def reset(self, *, seed=None, options=None):
        Spy.seed, Spy.actions = seed, []
        return self.env.reset(seed=seed)

    def step(self, action):
        Spy.actions.append(action)
        return self.env.step(action)


def spied(name, **options):
    return lambda: Spy(gymnasium.make(name, **options))


def episode(env, act, seed):
    (observation, info), total, actions, reward = env.reset(seed=seed), 0, [], 0
    while True:
        actions.append(act(observation, reward, info))
        observation, reward, terminated, truncated, info = env.step(actions[-1])
        total += reward
        if terminated or truncated:
            return total, actions


def test_rules_clearly_beat_random_play():
    names = {"observation": ["position", "speed"], "arguments": {"way": ["back", "nowhere", "ahead"]}}
    car = gym.world("MountainCar-v0", action="drive", **names)
    rules = {"swing.rules": "When my speed is below 0, drive back.\nOtherwise, drive ahead."}
    assert interval(study(car, "swing.rules", rules), 6)[0] > -135
    assert interval(study(car, gym.random_mind(car)), 6) == (-200, -200), "no random walk reaches the flag in time"


def test_a_novice_around_a_good_policy_does_worse_than_the_policy():
    car = gym.world("MountainCar-v0", idle="hold")
    policy = gym.policy(car, lambda observation: 2 if observation[1] >= 0 else 0)
    bare, novice = interval(study(car, policy), 6), interval(study(car, policy, player="novice"), 20)
    assert -200 < novice[0] < novice[1] < bare[0]


@pytest.mark.parametrize(
    ("name", "act"),
    [
        ("CartPole-v1", lambda it: int(it[2] > 0)),
        ("Pendulum-v1", lambda it: np.array([-it[2] / 4], np.float32)),
        ("Blackjack-v1", lambda it: int(it[0] < 17)),
        ("FrozenLake-v1", lambda it: (it * 7 + 1) % 4),
    ],
)
@pytest.mark.parametrize("idle", ["wait", "hold"])
def test_a_bare_policy_plays_as_in_a_plain_loop(name, act, idle):
    world = gym.world(spied(name), idle=idle)
    game = study(world, gym.policy(world, act)).run(seed=3)
    total, actions = episode(gymnasium.make(name), lambda it, *_: act(it), Spy.seed)
    assert (game["return"], game["steps"]) == (total, len(actions))
    assert np.array_equal(Spy.actions, actions)


@pytest.mark.parametrize(
    ("idle", "actions"), [("wait", [0, 2, 0, 2]), ("hold", [0, 0, 0, 2]), (1, [0, 1, 1, 2])], ids=str
)
def test_what_happens_while_a_mind_thinks(idle, actions):
    def slow(me):
        for value in [0, 2] * 9:
            me.act.act(value)
            yield 0.3

    world = gym.world(spied("MountainCar-v0", max_episode_steps=4), seconds_per_step=0.1, idle=idle)
    study(world, slow).run()
    assert Spy.actions == actions
    assert episode(spied("MountainCar-v0", max_episode_steps=4)(), gym.Actor(world, slow), 0)[1] == actions


def test_a_players_aim_scatters_a_box_action_within_its_bounds():
    world = gym.world(spied("Pendulum-v1", max_episode_steps=30), arguments="torque")
    swing = gym.policy(world, lambda _: [2 if len(Spy.actions) % 2 else -1])
    study(world, swing, player={"aims": {"act": {"to": "torque"}}}).run()
    torques = np.concatenate(Spy.actions)
    assert len(set(torques[::2])) == 15 and abs(torques[::2].mean() + 1) < 0.1 and torques.max() == 2


class Echo(gymnasium.Env):
    """Checks that each action is its last observation, in any space."""

    def __init__(self, space):
        self.observation_space = self.action_space = space

    def reset(self, *, seed=None, options=None):
        self.action_space.seed(seed)
        self.shown, self.steps = self.action_space.sample(), 0
        return self.shown, {}

    def step(self, action):
        assert self.action_space.contains(action)
        is_same = gymnasium.utils.env_checker.data_equivalence(
            *(spaces.flatten(self.action_space, it) for it in (action, self.shown)), exact=True
        )
        self.shown, self.steps = self.action_space.sample(), self.steps + 1
        return self.shown, float(is_same), self.steps == 5, False, {}


NESTED = spaces.Dict(
    arm=spaces.Tuple([spaces.Discrete(2), spaces.Box(0, 1, (2,))]), eye=spaces.Dict(open=spaces.MultiBinary(1))
)


@pytest.mark.parametrize(
    ("space", "names", "fields"),
    [
        (spaces.Discrete(3, start=-1), None, ["observation"]),
        (spaces.Discrete(2), {"lamp": ["off", "half-on"]}, ["lamp"]),
        (spaces.Box(-1, 1, (2, 3)), "grid", ["grid"]),
        (spaces.Box(0, 255, (2,), np.uint8), ["red", "dark-blue"], ["red", "dark-blue"]),
        (spaces.Box(-1, 1, ()), None, ["observation"]),
        (spaces.MultiDiscrete([3, 2], start=[1, 0]), ["gear", {"lamp": ["off", "on"]}], ["gear", "lamp"]),
        (spaces.MultiDiscrete([[3, 2], [2, 2]]), None, ["observation"]),
        (spaces.MultiBinary(2), ["a", "b"], ["a", "b"]),
        (spaces.MultiBinary(3), None, ["observation"]),
        (spaces.Text(5), "word", ["word"]),
        (NESTED, None, ["arm_0", "arm_1", "eye_open"]),
        (NESTED, {"arm": ["grip", ["u", "v"]]}, ["grip", "u", "v", "eye_open"]),
    ],
    ids=str,
)
def test_every_space_crosses_both_ways_unchanged(space, names, fields):
    need("gymnasium.utils.env_checker")
    world = gym.world(Echo(space), observation=names, arguments=names)
    assert list(world.roles["agent"]["percepts"]["self"]) == fields
    game = study(world, gym.policy(world, lambda it: it)).run()
    assert (game["return"], game["reward"], game["terminated"]) == (5, 1, 1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"observation": ["x"]}, "needs 4 names"),
        ({"observation": ["x", "x", "y", "z"]}, "both called `x`"),
        ({"arguments": {"way": ["left"]}}, "2 different words"),
        ({"arguments": ["left", "right"]}, "a word for each value"),
        ({"idle": "hodl"}, '"hold"'),
        ({"idle": 7}, "not in Discrete"),
        ({"seconds_per_step": 0}, "seconds_per_step"),
        ({"by_role": {"agnet": {}}}, "did you mean `agent`"),
    ],
)
def test_wrong_options_are_refused(options, words):
    with pytest.raises(ValueError, match=words):
        gym.world("CartPole-v1", **options)


def test_a_policy_that_goes_wrong_is_named():
    world = gym.world("CartPole-v1")
    with pytest.raises(ValueError, match="the policy returned 2"):
        study(world, gym.policy(world, lambda _: 2)).run()
    with pytest.raises(ZeroDivisionError):
        gym.Actor(world, gym.policy(world, lambda _: 1 / 0))(np.zeros(4))
    with pytest.raises(mindwright.Error, match="gave no action in 1 s"):
        gym.Actor(world, lambda me: None, patience_s=1)(np.zeros(4))


def test_settings_reach_the_environment_and_a_pickle_plays_the_same():
    world = gym.world("MountainCar-v0")
    table = {"python": world, "settings": {"max_episode_steps": 7}}
    scenario = study(table, gym.policy(world, lambda _, rng: rng.integers(3)))
    game = scenario.run(seed=2)
    assert (game["steps"], game["terminated"]) == (7, 0)
    assert pickle.loads(need("cloudpickle").dumps(scenario)).run(seed=2).digest == game.digest != scenario.run(3).digest


class Nim(zoo.AECEnv):
    """Take one to three of ten sticks. Whoever takes the last wins, and a masked move is an error."""

    metadata, possible_agents = {}, ["first", "second"]

    def observation_space(self, agent):
        return spaces.Dict(sticks=spaces.Discrete(11), action_mask=spaces.MultiBinary(3))

    def action_space(self, agent):
        return spaces.Discrete(3, start=1)

    def observe(self, agent):
        return {"sticks": self.sticks, "action_mask": (np.arange(3) < self.sticks).astype(np.int8)}

    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection, self.sticks = self.possible_agents[:], "first", 10
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos = {agent: {} for agent in self.agents}

    def step(self, action):
        mover = self.agent_selection
        if self.terminations[mover]:
            return self._was_dead_step(action)
        assert action <= self.sticks
        self.sticks -= action
        self.agent_selection = self.agents[mover == "first"]
        if not self.sticks:
            self.rewards, self.terminations = {mover: 1, self.agent_selection: -1}, dict.fromkeys(self.agents, True)


def test_agents_take_turns_within_their_masks():
    nim = gym.world(Nim, action="take", arguments="count")
    script = "function main() if see.episode.turn then act.take(tostring(self.sticks % 4)) end end"

    def stubborn(me):
        for count in 3, 2, 1:
            yield me.act.take(count)

    for second in gym.random_mind(nim), stubborn:
        agents = [{"role": "first", "mind": "best.lua"}, {"role": "second", "mind": second}]
        runs = mindwright.playtest(
            mindwright.Scenario({"world": nim, "agents": agents}, files={"best.lua": script}), runs=5
        ).runs
        assert [set(runs[it]) for it in ("return_first", "return_second", "steps")] == [{1}, {-1}, {5}]


class Race(zoo.ParallelEnv):
    """Each runner earns what it runs, and is out at 6."""

    metadata, possible_agents = {}, ["hare_0", "hare_1", "snail_0"]

    def observation_space(self, agent):
        return spaces.Discrete(9)

    def action_space(self, agent):
        return spaces.Discrete(3 if "hare" in agent else 2)

    def reset(self, seed=None, options=None):
        self.agents, self.at = self.possible_agents[:], dict.fromkeys(self.possible_agents, 0)
        return dict(self.at), {}

    def step(self, actions):
        assert list(actions) == self.agents
        self.at = {agent: self.at[agent] + it for agent, it in actions.items()}
        self.agents = [agent for agent in self.agents if self.at[agent] < 6]
        return dict(self.at), actions, {it: it not in self.agents for it in actions}, {}, {}


def test_agents_act_together_and_leave_one_by_one():
    race, calls = gym.world(Race, roles=lambda it: it[:-2], by_role={"snail": {"action": "creep"}}), []
    hare = gym.policy(race, lambda at: calls.append(at) or 2)
    agents = [{"role": "hare", "mind": hare}, {"role": "snail", "mind": "creep.lua", "pace_ms": 400}]
    game = mindwright.Scenario(
        {"world": race, "agents": agents}, files={"creep.lua": 'function main() act.creep("1") end'}
    ).run()
    assert [game[it] for it in ("return", "return_hare", "return_snail", "steps")] == [18, 6, 6, 6]
    assert calls == [0, 0, 2, 2, 4, 4], "a policy is asked once for each step, however long the others take"


class Masked(gymnasium.Env):
    """Each of three steps allows one action, and pays for it."""

    observation_space, action_space = spaces.Discrete(1), spaces.Discrete(3, start=5)

    def reset(self, *, seed=None, options=None):
        self.left = [2, 0, 1]
        return 0, {"action_mask": np.eye(3, dtype=np.int8)[2]}

    def step(self, action):
        reward = float(action == 5 + self.left.pop(0))
        return 0, reward, not self.left, False, {"action_mask": np.eye(3, dtype=np.int8)[[*self.left, 0][0]]}


def test_a_policy_is_given_the_mask_of_the_info():
    world, pole, masks = gym.world(Masked), gym.world("CartPole-v1"), set()
    assert study(world, gym.policy(world, lambda _, mask: 5 + mask.argmax())).run()["return"] == 3
    study(pole, gym.policy(pole, lambda _, mask: masks.add(mask) or 0)).run()
    assert masks == {None}


def test_a_policy_that_is_given_wrongly_is_told_how():
    pole = gym.world("CartPole-v1")
    for bare in [lambda seen: int(seen[2] > 0), lambda seen: np.asarray(seen).argmax()]:
        with pytest.raises(TypeError, match="gym.policy"):
            study(pole, bare).run()
    with pytest.raises(ValueError, match="return the first"):
        study(pole, gym.policy(pole, lambda _: (np.array(1), None))).run()
