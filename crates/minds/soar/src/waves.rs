//! Waves: which state's rules fire next in a phase, and bringing memory and the matcher up to date after them.

use crate::agent::Agent;
use crate::cycle::Phase;
use crate::matcher::{InstanceId, Pending, Queue, Stage};
use crate::memory::{Level, Outcome, TOP, Wme};
use crate::trace::Topic;
use crate::value::Id;
use serde::{Deserialize, Serialize};

/// How many instances fire between two looks at the limits.
const BATCH: usize = 256;

/// The wave that is next, or was last.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Wave {
    /// The highest state with something to do. It is 0 if only ended states have.
    pub level: Level,
    state: Id,
    /// Whether it fires the matches that have o-support, and not the others.
    pub applies: bool,
}

impl Agent {
    #[inline]
    fn pending(&self, level: Level) -> &Pending {
        &self.matcher.agenda.levels[usize::from(level)]
    }

    /// The highest state from `level` down that has something to do in this phase.
    #[inline]
    fn first_active(&self, level: Level) -> Option<Level> {
        let applying = self.cycle.phase == Phase::Apply;
        let levels = self.matcher.agenda.levels[..=self.states.len()].iter().zip(0..).skip(level.into());
        let mut active = levels.filter(|(it, _)| it.has_elaborations() || applying && !it.firings[1].is_empty());
        active.next().map(|(_, level)| level)
    }

    /// Picks the first wave of a phase. Gives false if there is none.
    #[inline]
    pub(crate) fn plan_first_wave(&mut self) -> bool {
        self.cycle.wave = Wave { applies: self.cycle.phase == Phase::Apply, ..Wave::default() };
        if std::mem::take(&mut self.cycle.has_interrupted_waves) {
            self.states.iter_mut().for_each(|state| state.interrupted_wave = None);
        }
        self.plan_wave()
    }

    /// Picks the next wave. Gives false if the phase is over: nothing is left, or a decision has had to be undone.
    pub(crate) fn plan_wave(&mut self) -> bool {
        let (last, applying) = (self.cycle.wave, self.cycle.phase == Phase::Apply);
        let active = self.first_active(TOP);
        if active.is_none() && !self.matcher.agenda.has_orphans {
            if !last.applies {
                self.decisions_hold(self.depth());
            }
            return false;
        }
        if self.cycle.waves >= self.settings.max_elaborations {
            self.warn_of_endless_phase();
            return false;
        }
        let Some(level) = active else {
            self.cycle.wave = Wave::default();
            return true;
        };
        // Decisions are checked only once elaboration has died down, or when a higher state has woken.
        let is_calm = |agent: &Agent, level, applied: bool| !applied && !agent.pending(level).has_elaborations();
        let mut applied = last.applies;
        if last.level != 0 && level > last.level {
            if (!applying || is_calm(self, last.level, applied)) && !self.decisions_hold(last.level) {
                return false;
            }
            applied = self.state(level).interrupted_wave.unwrap_or(true);
        }
        let holds = if level < last.level {
            if self.pending(last.level).state == last.state {
                (self.state_mut(last.level).interrupted_wave, self.cycle.has_interrupted_waves) = (Some(applied), true);
            }
            self.decisions_hold(level)
        } else {
            !(applying && last.level != 0 && is_calm(self, level, applied)) || self.decisions_hold(level)
        };
        let pending = self.pending(level);
        self.cycle.wave = Wave { level, state: pending.state, applies: applying && !pending.has_elaborations() };
        holds
    }

    /// Fires and retracts all that the planned wave holds. Lower states join in, unless they would change a state that has fired.
    pub(crate) fn run_wave(&mut self) {
        let Wave { level: highest, applies, .. } = self.cycle.wave;
        if self.trace.follows_phases {
            self.trace_wave(false);
        }
        if self.activation.is_on {
            self.activate_tested();
        }
        let (mut next, mut changed) = (Some(highest).filter(|level| (TOP..=self.depth()).contains(level)), highest);
        while let Some(level) = next {
            if self.trace.shows(Topic::Waterfall) {
                self.trace_level(level);
            }
            if !self.pending(level).firings[usize::from(applies)].is_empty() {
                self.fire_level(level, applies, (level > highest).then_some(changed));
                changed = level;
            }
            next = if level < self.depth() { self.first_active(level + 1) } else { None };
        }
        while let Some(instance) = self.matcher.agenda.levels[usize::from(highest)].retractions.pop() {
            self.retract(instance);
        }
        self.matcher.agenda.has_orphans = false;
        self.matcher.agenda.forget_blocked();
        self.memory.stir_lingering();
        if self.trace.follows_phases {
            self.trace_wave(true);
        }
        self.settle();
    }

    #[inline]
    fn queue(&mut self, level: Level, applies: bool) -> &mut Queue {
        &mut self.matcher.agenda.levels[usize::from(level)].firings[usize::from(applies)]
    }

    #[inline]
    fn fire_level(&mut self, level: Level, applies: bool, changed: Option<Level>) {
        let mut postponed = Vec::new();
        loop {
            let place = self.queue(level, applies).place_of_newest(BATCH);
            while let Some(instance) = self.queue(level, applies).pop_from(place) {
                self.fire_or_postpone(instance, changed, &mut postponed);
            }
            if place == 0 {
                break;
            } else if !self.keeps_to_limits() {
                self.firing.abandon();
                break;
            }
        }
        for instance in postponed.into_iter().rev() {
            // A function may have excised its rule meanwhile.
            if self.matcher.agenda.instances[instance].token.some().is_some() {
                self.matcher.agenda.enlist(instance);
            }
        }
        self.assert_preferences();
    }

    /// An instance is postponed if it would change the state at level `changed`, or one above it.
    #[inline(always)]
    fn fire_or_postpone(&mut self, instance: InstanceId, changed: Option<Level>, postponed: &mut Vec<InstanceId>) {
        let Some(rule) = self.matcher.agenda.instances[instance].rule else { return };
        self.load_inputs(instance, rule);
        if let Some(changed) = changed
            && let Some(target) = self.target_above(rule, changed)
        {
            if self.trace.shows(Topic::Waterfall) {
                self.trace_postponement(target, changed);
            }
            self.matcher.agenda.instances[instance].stage = Stage::Over;
            postponed.push(instance);
        } else {
            self.fire(instance, rule);
        }
    }

    /// Lets elements follow their preferences, clears out what is cut off, and tells the matcher.
    #[inline]
    pub fn settle(&mut self) {
        if self.memory.is_unsettled() {
            self.settle_changes();
        }
    }

    fn settle_changes(&mut self) {
        while let Some(outcome) = self.memory.weigh_next() {
            match outcome {
                Outcome::Added(wme) if self.states.len() > 1 => self.note_dependencies(wme),
                Outcome::Added(_) => {}
                Outcome::Removed(wme) => match self.memory.wmes[wme] {
                    Wme { acceptable: true, state_level, value, .. } => self.drop_proposal(state_level, value),
                    Wme { dependent, .. } if dependent != Id::NONE => self.end_dependent(wme),
                    _ => {}
                },
            }
        }
        self.memory.settle_levels();
        if self.trace.follows_memory {
            self.trace_changes();
        }
        if self.activation.is_on {
            self.note_changes_for_activation();
        }
        if self.episodic.follows_memory() {
            self.note_changes_for_episodes();
        }
        if self.semantic.spreads {
            self.note_changes_for_spreading();
        }
        self.matching().update();
        if !self.matcher.agenda.mixed.is_empty() {
            self.warn_of_mixed_support();
        }
    }
}
