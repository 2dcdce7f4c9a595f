//! The stack of states: making and ending them, and the elements that the architecture gives them.

use crate::agent::Agent;
use crate::cycle::Halt;
use crate::matcher::{InstanceId, Tested};
use crate::memory::{Level, Preference, PreferenceId, Source, TOP, WmeId};
use crate::production::Kind;
use crate::value::{Id, Val, word};
use crate::{chunking, episodic, reinforcement, semantic};
use mindwright_core::Diagnostic;
use serde::{Deserialize, Serialize};

/// Levels are 16 bits, and the last has another meaning.
const DEEPEST: u64 = 65_000;
/// `max-goal-depth` stops only no-change impasses, unless the stack is deeper than this too.
const PLAINLY_ENDLESS: u64 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Impasse {
    Tie,
    Conflict,
    ConstraintFailure,
    /// No operator is proposed.
    StateNoChange,
    OperatorNoChange,
}

impl Impasse {
    /// The values of `^attribute`, `^impasse` and `^choices`.
    pub fn words(self) -> [Val; 3] {
        match self {
            Impasse::Tie => [word::OPERATOR, word::TIE, word::MULTIPLE],
            Impasse::Conflict => [word::OPERATOR, word::CONFLICT, word::MULTIPLE],
            Impasse::ConstraintFailure => [word::OPERATOR, word::CONSTRAINT_FAILURE, word::NONE],
            Impasse::StateNoChange => [word::STATE, word::NO_CHANGE, word::NONE],
            Impasse::OperatorNoChange => [word::OPERATOR, word::NO_CHANGE, word::NONE],
        }
    }
}

/// The three elements that lead from a state to a long-term memory's commands and results.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Port {
    pub elements: [WmeId; 3],
    pub link: Id,
    pub command: Id,
    pub result: Id,
}

/// The top state's `^io`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Links {
    pub input: Id,
    pub output: Id,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub id: Id,
    /// What made it. The top state has none.
    pub impasse: Option<Impasse>,
    /// The element that offers it to the matcher.
    listing: WmeId,
    pub superstate: WmeId,
    /// The element of its selected operator.
    pub operator: WmeId,
    /// The preferences for its operators, oldest first. Some may no longer be in force.
    pub preferences: Vec<PreferenceId>,
    /// How many there may be before those that are not are dropped.
    pub preferences_room: u32,
    /// Whether those have changed since it was last decided.
    pub is_stirred: bool,
    /// The instances that matched it, unless it is the top state. Their preferences end with it.
    pub instances: Vec<InstanceId>,
    /// The elements of higher states that its persistent structure rests on, once those have been worked out.
    pub dependencies: Option<Vec<WmeId>>,
    /// Whether its last wave applied an operator, if a higher state has woken since.
    pub interrupted_wave: Option<bool>,
    pub reward_link: Id,
    pub smem: Port,
    pub epmem: Port,
    pub chunking: chunking::Local,
    pub reinforcement: reinforcement::Local,
    pub semantic: semantic::Local,
    pub episodic: episodic::Local,
}

impl Agent {
    /// The level of the lowest state.
    #[inline]
    pub fn depth(&self) -> Level {
        self.states.len() as Level
    }

    #[inline]
    pub fn state(&self, level: Level) -> &State {
        &self.states[usize::from(level - TOP)]
    }

    #[inline]
    pub fn state_mut(&mut self, level: Level) -> &mut State {
        &mut self.states[usize::from(level - TOP)]
    }

    /// The operator that is selected at `level`.
    #[inline]
    pub fn operator(&self, level: Level) -> Option<Val> {
        self.state(level).operator.some().map(|wme| self.memory.wmes[wme].value)
    }

    #[inline]
    fn give(&mut self, id: Id, attribute: Val, value: impl Into<Val>) -> WmeId {
        self.memory.add(id, attribute, value.into(), Source::Architecture)
    }

    pub(crate) fn make_top_state(&mut self) {
        let [io, input, output] = [(); 3].map(|()| self.memory.new_id(b'I', TOP));
        self.io = Links { input, output };
        self.matcher.agenda.seat(0, Id::NONE);
        let state = self.push_state(None);
        for (id, attribute, value) in
            [(state, word::IO, io), (io, word::INPUT_LINK, input), (io, word::OUTPUT_LINK, output)]
        {
            self.memory.add(id, attribute, value.into(), Source::Input);
        }
    }

    /// Makes a state below the lowest.
    pub(crate) fn make_substate(&mut self, impasse: Impasse) {
        let id = self.push_state(Some(impasse));
        for (attribute, value) in [word::ATTRIBUTE, word::IMPASSE, word::CHOICES].into_iter().zip(impasse.words()) {
            self.give(id, attribute, value);
        }
        self.give(id, word::QUIESCENCE, word::T);
        let (depth, is_idle) = (u64::from(self.depth()), impasse.words()[1] == word::NO_CHANGE);
        if depth > DEEPEST {
            let problem = Diagnostic::error(format!("substates cannot be nested more than {DEEPEST} deep"));
            self.cycle.halt = Some(Halt::Fault(Box::new(problem)));
        } else if depth > self.settings.max_goal_depth && (is_idle || depth > PLAINLY_ENDLESS) {
            self.stop_descending(impasse);
        }
    }

    #[cold]
    fn stop_descending(&mut self, impasse: Impasse) {
        self.announce_depth();
        let help = match impasse {
            Impasse::StateNoChange => {
                "no rule proposes an operator there; `soar wait-snc on` makes the agent wait instead"
            }
            _ => "no rule resolves their impasses; if they are meant to go deeper, raise `soar max-goal-depth`",
        };
        let problem = Diagnostic::error(format!("substates are nested more than {} deep", self.depth() - 1)).help(help);
        self.cycle.halt.get_or_insert(Halt::TooDeep(Box::new(problem)));
    }

    fn push_state(&mut self, impasse: Option<Impasse>) -> Id {
        let (level, above) = (self.depth() + 1, self.states.last().map_or(word::NIL, |state| state.id.into()));
        let id = self.memory.new_id(b'S', level);
        let listing = self.memory.declare_state(id);
        self.matcher.agenda.seat(level, id);
        self.give(id, word::TYPE, word::STATE);
        let (superstate, reward_link) = (self.give(id, word::SUPERSTATE, above), self.memory.new_id(b'R', level));
        self.give(id, word::REWARD_LINK, reward_link);
        let epmem = self.make_port(id, word::EPMEM, b'E');
        let present = self.symbols.int(self.episodic.present_id());
        self.give(epmem.link, word::PRESENT_ID, present);
        let smem = self.make_port(id, word::SMEM, b'L');
        self.states.push(State { id, impasse, listing, superstate, reward_link, smem, epmem, ..State::default() });
        id
    }

    fn make_port(&mut self, state: Id, name: Val, letter: u8) -> Port {
        let level = self.memory.objects[state].level;
        let [link, command, result] = [letter, b'C', b'R'].map(|letter| self.memory.new_id(letter, level));
        let elements = [
            self.give(state, name, link),
            self.give(link, word::COMMAND, command),
            self.give(link, word::RESULT, result),
        ];
        Port { elements, link, command, result }
    }

    /// Ends every state below `level`, lowest first.
    #[inline]
    pub fn end_states_below(&mut self, level: Level) {
        while self.depth() > level {
            self.end_lowest_state();
        }
    }

    fn end_lowest_state(&mut self) {
        let level = self.depth();
        if self.is_witnessed() {
            self.witness_end_of_state();
        }
        self.reinforce_at_end(level);
        for instance in std::mem::take(&mut self.state_mut(level).instances) {
            self.withdraw_made(instance, true);
        }
        let Some(state) = self.states.pop() else { return };
        state.preferences.iter().for_each(|preference| self.memory.preferences[*preference].in_force = false);
        self.memory.remove(state.listing);
        self.memory.end_state(state.id);
        self.matcher.agenda.seat(level, Id::NONE);
    }

    /// Makes the `^item` and `^non-numeric` of the state below `level`, and their counts, those of `candidates`.
    pub(crate) fn list_items(&mut self, level: Level, candidates: &[PreferenceId]) {
        let (state, preferences) = (self.state(level), &self.memory.preferences);
        let numeric =
            state.preferences.iter().map(|it| &preferences[*it]).filter(|it| it.in_force && it.kind == Kind::Numeric);
        let numeric: mindwright_core::Set<Val> = numeric.map(|preference| preference.value).collect();
        let others: Vec<_> =
            candidates.iter().copied().filter(|it| !numeric.contains(&preferences[*it].value)).collect();
        self.list(level + 1, [word::ITEM, word::ITEM_COUNT], candidates);
        self.list(level + 1, [word::NON_NUMERIC, word::NON_NUMERIC_COUNT], &others);
    }

    fn list(&mut self, level: Level, [attribute, count]: [Val; 2], candidates: &[PreferenceId]) {
        let (id, memory) = (self.state(level).id, &self.memory);
        let own = |attribute| {
            memory.elements_under(id, attribute).filter(|wme| memory.wmes[*wme].source == Source::Architecture)
        };
        let mut old: mindwright_core::Map<Val, WmeId> =
            own(attribute).map(|wme| (memory.wmes[wme].value, wme)).collect();
        let counted = own(count).next();
        for &candidate in candidates {
            let Preference { value, entry, .. } = self.memory.preferences[candidate];
            let item = old.swap_remove(&value).unwrap_or_else(|| self.give(id, attribute, value));
            self.explain_item(level, item, entry);
        }
        old.into_values().chain(counted).for_each(|wme| self.memory.remove(wme));
        if !candidates.is_empty() {
            let number = self.symbols.int(candidates.len() as i64);
            self.give(id, count, number);
        }
    }

    /// Explains an item as if a rule had made it from the `proposal` in the superstate.
    fn explain_item(&mut self, level: Level, item: WmeId, proposal: WmeId) {
        let (element, instances) = (self.memory.wmes[item], &self.matcher.agenda.instances);
        if instances[self.memory.preferences[element.support].instance]
            .tested
            .first()
            .is_some_and(|it| it.wme == proposal)
        {
            return;
        }
        let tested = [proposal, self.state(level).superstate]
            .map(|wme| Tested { support: PreferenceId::NONE, ..self.as_tested(wme) });
        let instance = self.matcher.agenda.create(None, level, false);
        self.matcher.agenda.instances[instance].tested = tested.into();
        let preference =
            Preference { id: element.id, attribute: word::ITEM, value: element.value, ..Preference::default() };
        self.memory.wmes[item].support = self.record(instance, preference);
    }
}
