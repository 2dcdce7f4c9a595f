//! Which transitions an event enables, and which states they leave and enter (SCXML 1.0, appendix D).

use super::{States, Turn};
use crate::bits::Bits;
use crate::chart::{Chart, Kind, ROOT, StateId, Transition};
use crate::model::{Failure, Outcome};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub struct Chosen {
    pub transition: u32,
    /// The state within which everything is left and entered. Nothing if it has no target.
    pub domain: Option<StateId>,
}

pub type Failed = mindwright_core::Set<u32>;
pub type Choice = SmallVec<[Chosen; 4]>;

/// The states that a microstep enters.
pub struct Entry {
    pub states: Bits,
    /// Each state whose default transition has content to run, after the state that it is run on entering.
    pub defaults: SmallVec<[(StateId, StateId); 2]>,
}

impl Entry {
    pub fn new(chart: &Chart) -> Entry {
        Entry { states: Bits::new(chart.states.len()), defaults: SmallVec::new() }
    }

    /// Adds `state` and its ancestors below `top`.
    pub fn add(&mut self, chart: &Chart, mut state: StateId, top: StateId) {
        while state != top && state != ROOT && self.states.insert(state) {
            state = chart.state(state).parent;
        }
    }

    fn note_default(&mut self, chart: &Chart, entered: StateId, owner: StateId) {
        if !chart.state(owner).initial.block.is_empty() {
            self.defaults.push((entered, owner));
        }
    }
}

impl Turn<'_, '_, '_> {
    /// The transitions that the present event enables, or those that need none.
    /// A condition that fails raises an error only if its transition is not yet among the `failed`.
    pub(super) fn select(&mut self, is_eventless: bool, failed: &mut Failed) -> Outcome<Choice> {
        let (chart, mut choice, mut from) = (self.chart, Choice::new(), 1);
        let mut seen = Bits::new(0);
        self.explain(Turn::forget_guards);
        while let Some(leaf) = self.session.active.first_from(from) {
            from = leaf + 1;
            if !matches!(chart.state(leaf).kind, Kind::Atomic | Kind::Final) {
                continue;
            }
            let mut state = leaf;
            // A state that an earlier leaf has reached gives the same answer again, as does all above it.
            while state != ROOT && !seen.has(state) {
                self.work(1)?;
                if chart.state(state).kind == Kind::Parallel {
                    if seen.first_from(0).is_none() {
                        seen = Bits::new(chart.states.len());
                    }
                    seen.insert(state);
                }
                if let Some(transition) = self.enabled_in(state, is_eventless, failed)? {
                    self.choose(transition, &mut choice)?;
                    break;
                }
                state = chart.state(state).parent;
            }
        }
        self.explain(|turn| turn.review(is_eventless, &choice));
        Ok(choice)
    }

    /// Whether a transition waits for the present event, or for none.
    #[inline]
    pub(super) fn fits(&self, transition: &Transition, is_eventless: bool) -> bool {
        match self.session.event.as_ref().filter(|_| !is_eventless) {
            Some(event) => transition.events.iter().any(|descriptor| event.matches(descriptor)),
            None => transition.events.is_empty(),
        }
    }

    fn enabled_in(&mut self, state: StateId, is_eventless: bool, failed: &mut Failed) -> Outcome<Option<u32>> {
        let (chart, state) = (self.chart, self.chart.state(state));
        if is_eventless && !state.has_eventless {
            return Ok(None);
        }
        for at in state.transitions.clone() {
            let transition = &chart.transitions[at as usize];
            self.work(1 + transition.events.len() as u64 / 4)?;
            let fits = self.fits(transition, is_eventless);
            let test = |code| if self.run.watch.is_some() { self.test_guard(at, code) } else { self.test(code) };
            let holds = match transition.condition.filter(|_| fits).map(test) {
                None => fits,
                Some(Err(Failure::Thrown(_))) if !failed.insert(at) => false,
                Some(outcome) => self.catch(outcome)? == Some(true),
            };
            if holds {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// Adds a transition unless one that would leave the same states has priority over it.
    fn choose(&mut self, at: u32, choice: &mut Choice) -> Outcome<()> {
        let (chart, transition) = (self.chart, &self.chart.transitions[at as usize]);
        let domain = self.domain(transition);
        if let Some(domain) = domain {
            // Those chosen before lie apart and in document order, so its rivals are the last ones.
            let is_rival = |other: StateId| domain < chart.state(other).end;
            let start = choice.iter().rposition(|it| it.domain.is_some_and(|it| !is_rival(it))).map_or(0, |at| at + 1);
            self.work(((choice.len() - start) / 8 + transition.targets.len()) as u64)?;
            let yields = |it: &Chosen| {
                it.domain.is_none()
                    || chart.is_within(transition.source, chart.transitions[it.transition as usize].source)
            };
            if !choice[start..].iter().all(yields) {
                return Ok(());
            }
            if start < choice.len() {
                choice.retain(|it| !it.domain.is_some_and(is_rival));
            }
        }
        choice.push(Chosen { transition: at, domain });
        Ok(())
    }

    /// The states that `targets` stand for. Each history state that has nothing to go by is told to `fall_back`.
    fn resolve(&self, targets: &[StateId], mut fall_back: impl FnMut(StateId)) -> States {
        let (mut states, mut at) = (States::from_slice(targets), 0);
        while let Some(&state) = states.get(at) {
            let Kind::History { slot, .. } = self.chart.state(state).kind else {
                at += 1;
                continue;
            };
            states.swap_remove(at);
            match &self.session.history[slot as usize][..] {
                [] => {
                    fall_back(state);
                    states.extend_from_slice(&self.chart.state(state).initial.targets);
                }
                remembered => states.extend_from_slice(remembered),
            }
        }
        states
    }

    fn domain(&self, transition: &Transition) -> Option<StateId> {
        let (chart, targets) = (self.chart, self.resolve(&transition.targets, |_| {}));
        let (first, last) = (*targets.iter().min()?, *targets.iter().max()?);
        let holds_all =
            |it: &StateId| chart.state(*it).kind == Kind::Compound && *it < first && last < chart.state(*it).end;
        let own = Some(transition.source).filter(|_| transition.is_internal);
        own.into_iter().chain(chart.ancestors(transition.source)).find(holds_all)
    }

    /// Adds `targets`, and their ancestors below `top`.
    pub(super) fn aim(&self, targets: &[StateId], top: StateId, entry: &mut Entry) {
        let chart = self.chart;
        for state in self.resolve(targets, |history| entry.note_default(chart, chart.state(history).parent, history)) {
            entry.add(chart, state, top);
        }
    }

    /// Adds the regions and initial states that follow from the states already there.
    pub(super) fn complete(&self, entry: &mut Entry) {
        let (chart, mut from) = (self.chart, ROOT);
        while let Some(at) = entry.states.first_from(from) {
            let state = chart.state(at);
            from = at + 1;
            match state.kind {
                Kind::Parallel => chart.children(at).for_each(|region| _ = entry.states.insert(region)),
                Kind::Compound if entry.states.first_in(from, state.end).is_none() => {
                    entry.note_default(chart, at, at);
                    self.aim(&state.initial.targets, at, entry);
                }
                _ => {}
            }
        }
    }
}
