//! All the state of one agent.

use crate::cycle::Cycle;
use crate::firing::Firing;
use crate::matcher::{Matcher, Network};
use crate::memory::Memory;
use crate::rules::Rules;
use crate::states::{Links, State};
use crate::value::Symbols;
use crate::{activation, body, chunking, commands, episodic, functions, reinforcement, semantic, trace};
use mindwright_core::{Limits, share};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    /// Waves in one phase.
    pub max_elaborations: u64,
    pub max_goal_depth: u64,
    /// Whether to wait, and make no substate, when no operator is proposed.
    pub waits: bool,
    /// Whether the top state keeps a second o-supported preference for a value that has one.
    pub keeps_all_preferences: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { max_elaborations: 100, max_goal_depth: 100, waits: false, keeps_all_preferences: false }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Agent {
    pub symbols: Symbols,
    pub memory: Memory,
    pub rules: Rules,
    pub network: Network,
    pub matcher: Matcher,
    /// From the top state down.
    pub states: Vec<State>,
    pub io: Links,
    pub cycle: Cycle,
    pub firing: Firing,
    pub settings: Settings,
    pub limits: Limits,
    /// The collector runs when this many records are in use.
    pub collect_at: usize,
    pub slack: crate::collector::Slack,
    /// Whether it runs after every wave, so that a test finds any handle that is held without a root.
    pub collects_always: bool,
    pub functions: functions::Functions,
    pub chunking: chunking::Chunking,
    pub reinforcement: reinforcement::Reinforcement,
    pub semantic: semantic::Semantic,
    pub episodic: episodic::Episodic,
    pub activation: activation::Activation,
    pub trace: trace::Trace,
    pub shell: commands::Shell,
    pub body: body::Body,
}

share!(Agent {
    shared: [
        symbols,
        memory,
        rules,
        network,
        matcher,
        functions,
        chunking,
        reinforcement,
        semantic,
        episodic,
        activation,
        trace,
        shell
    ],
    own: [states, io, cycle, firing, settings, limits, collect_at, slack, collects_always, body]
});

impl Agent {
    pub fn new(limits: Limits) -> Agent {
        let mut agent = Agent { limits, ..Agent::default() };
        agent.begin();
        agent
    }

    /// Empties working memory and starts again. Rules, settings and long-term memories stay.
    pub fn initialise(&mut self) {
        self.end_states_below(crate::memory::TOP);
        self.matcher.restart(&mut self.network, &mut self.memory);
        self.states.clear();
        self.rules.firings.fill(0);
        (self.memory, self.firing, self.collect_at) = Default::default();
        self.cycle = Cycle { restarts: self.cycle.restarts + 1, ..Cycle::default() };
        self.restart_chunking();
        self.restart_reinforcement();
        self.restart_semantic();
        self.restart_episodic();
        self.restart_activation();
        self.functions.counts.clear();
        self.begin();
    }

    fn begin(&mut self) {
        self.matching().plant_roots();
        self.make_top_state();
        self.settle();
    }

    /// Roughly how much memory it holds.
    pub fn bytes(&self) -> u64 {
        let own = self.reinforcement.bytes() + self.memory.bytes() + self.matcher.bytes() + self.network.size() * 256;
        own as u64
            + self.rules.bytes()
            + self.activation.bytes()
            + self.symbols.bytes
            + self.chunking_bytes()
            + self.semantic.bytes()
            + self.episodic.bytes()
            + self.trace.bytes()
    }
}
