//! "Why not?" for a transition, and for a state by way of the transitions into it.

use super::{Asked, with_data};
use crate::chart::{Chart, Kind, ROOT, StateId, Transition};
use crate::machine::selecting::Choice;
use crate::machine::{Run, Session, Turn};
use crate::outline::Titles;
use mindwright_core::explain::{Condition, Miss};

/// How many transitions one sentence lists.
const MOST_LISTED: usize = 5;

impl Chart {
    /// Whether entering its parent enters it too, unless a target says otherwise.
    fn is_default(&self, state: StateId) -> bool {
        let leads_to = |target: &StateId| *target == state || self.is_within(*target, state);
        self.state(self.state(state).parent).kind == Kind::Parallel
            || self.ancestors(state).any(|above| self.state(above).initial.targets.iter().any(leads_to))
    }

    fn enters(&self, transition: &Transition, wanted: StateId) -> bool {
        let is_from_outside = |state: StateId| transition.source != state && !self.is_within(transition.source, state);
        let aims = transition.targets.iter().flat_map(|target| {
            let state = self.state(*target);
            [target].into_iter().chain(state.initial.targets.iter().filter(|_| state.is_history()))
        });
        let by_default = std::iter::successors(Some(wanted), |at| {
            Some(self.state(*at).parent).filter(|parent| *parent != ROOT && self.is_default(*at))
        });
        aims.copied().any(|aim| {
            let mut below = None;
            by_default.clone().any(|state| {
                let is_beside = |below: StateId| {
                    self.state(state).kind == Kind::Parallel && aim != below && !self.is_within(aim, below)
                };
                let passes_through = below.replace(state).is_none_or(is_beside);
                aim == state || passes_through && self.is_within(aim, state) && is_from_outside(state)
            })
        })
    }

    /// The transitions that would do what is asked.
    fn ways(&self, asked: Asked) -> Vec<u32> {
        match asked {
            Asked::Transition(at) => vec![at],
            Asked::State(state) => {
                (0..).zip(&self.transitions).filter(|it| self.enters(it.1, state)).map(|it| it.0).collect()
            }
        }
    }

    fn source_is_active(&self, transition: &Transition, session: &Session) -> Condition {
        let (source, holds) = (self.state(transition.source), session.active.has(transition.source));
        let leaves =
            session.active.iter().map(|at| self.state(at)).filter(|it| matches!(it.kind, Kind::Atomic | Kind::Final));
        let actual =
            format!("the chart is in {}", Vec::from_iter(leaves.map(|it| it.id.as_str()).take(MOST_LISTED)).join(", "));
        Condition { text: format!("{} is active", source.id), holds, actual, at: Some(self.locate(source.element)) }
    }

    fn event_comes(&self, transition: &Transition, holds: bool, actual: String) -> Condition {
        let text = format!("the event is {}", transition.events_in_words());
        Condition { text, holds, actual, at: Some(self.locate(transition.place)) }
    }
}

/// A state's miss is that of a transition into it.
fn on_behalf(asked: Asked, titles: &Titles, at: u32, miss: Miss) -> Miss {
    let (Asked::State(_), id) = (asked, &titles.transitions[at as usize]) else { return miss };
    let summary = format!("{id} leads to it and was not taken: {}", miss.summary);
    Miss { summary, blame: miss.blame.or(Some(id.clone())), ..miss }
}

fn inactive(chart: &Chart, titles: &Titles, transition: &Transition, conditions: Vec<Condition>) -> Miss {
    let (source, actual) = (&chart.state(transition.source).id, conditions.last().map_or("", |it| &it.actual));
    let came = if conditions.len() > 1 { "its event came, but " } else { "" };
    let (summary, blame) =
        (format!("{came}{source} was not active: {actual}"), &titles.states[transition.source as usize]);
    Miss { summary, conditions, blame: Some(blame.clone()), ..Miss::default() }
}

impl Turn<'_, '_, '_> {
    /// Whether a transition's source is active and its event has come, with what holds first.
    pub(super) fn occasion(&self, at: u32) -> Vec<Condition> {
        let (chart, transition) = (self.chart, &self.chart.transitions[at as usize]);
        let event = self.session.event.as_ref().filter(|_| !transition.events.is_empty());
        let event = event
            .map(|it| chart.event_comes(transition, self.fits(transition, false), format!("it is {}", with_data(it))));
        let mut conditions =
            Vec::from_iter([chart.source_is_active(transition, self.session)].into_iter().chain(event));
        conditions.sort_by_key(|it| !it.holds);
        conditions
    }

    /// Accounts for the part that is asked about, once transitions have been chosen.
    #[cold]
    pub(in crate::machine) fn review(&mut self, is_eventless: bool, choice: &Choice) {
        let Some(asked) = self.asked() else { return };
        if matches!(asked, Asked::State(state) if self.session.active.has(state)) {
            return;
        }
        for at in self.chart.ways(asked) {
            let is_occasion = self.chart.transitions[at as usize].events.is_empty() == is_eventless;
            if let Some(miss) = is_occasion.then(|| self.miss(at, choice)).flatten() {
                let miss = on_behalf(asked, &self.titles(), at, miss);
                let Some(watch) = &mut self.run.watch else { return };
                watch.misses.extend((!watch.misses.iter().rev().take(64).any(|it| *it == miss)).then_some(miss));
            }
        }
    }

    /// Nothing if the transition is taken, or if neither its source nor its event is there.
    fn miss(&mut self, at: u32, choice: &Choice) -> Option<Miss> {
        let (chart, titles, transition) = (self.chart, self.titles(), &self.chart.transitions[at as usize]);
        let mut conditions = self.occasion(at);
        if !conditions[0].holds || choice.iter().any(|it| it.transition == at) {
            return None;
        } else if !self.session.active.has(transition.source) {
            return Some(inactive(chart, &titles, transition, conditions));
        } else if conditions.iter().any(|it| !it.holds) {
            let came = &self.session.event.as_ref()?.name;
            let summary = format!("it waits for {}, and {came} came instead", transition.events_in_words());
            return Some(Miss { summary, conditions, ..Miss::default() });
        }
        let tested = self.run.watch.as_ref()?.guards.get(&at).cloned();
        conditions.extend(tested.or_else(|| self.untested(transition)).unwrap_or_default());
        if let Some(Condition { text, actual, .. }) = conditions.last().filter(|it| !it.holds) {
            let summary = format!("`{text}` did not hold{}{actual}", if actual.is_empty() { "" } else { ": " });
            return Some(Miss { summary, conditions, ..Miss::default() });
        }
        let source = |at: u32| chart.transitions[at as usize].source;
        let inner = choice.iter().find(|it| {
            source(it.transition) == transition.source || chart.is_within(source(it.transition), transition.source)
        });
        let winner = inner.or(choice.iter().find(|it| it.domain.is_some()))?.transition;
        let why = match inner {
            Some(_) if source(winner) == transition.source => "it comes earlier in the same state",
            Some(_) => "an inner state's transition comes first",
            None => "the two would leave the same states",
        };
        let winner = &titles.transitions[winner as usize];
        let summary = format!("{winner} was taken instead, as {why}");
        Some(Miss { summary, conditions, blame: Some(winner.clone()), ..Miss::default() })
    }

    /// A condition that the selection never came to, if what it would have given can be told.
    fn untested(&mut self, transition: &Transition) -> Option<Vec<Condition>> {
        let code = transition.condition?;
        let clauses = self.foresee(code);
        let holds = clauses.iter().map(|it| it.holds).find(|it| *it != Some(true)).unwrap_or(Some(true))?;
        Some(self.reconcile(code, clauses, &Ok(holds)))
    }
}

impl Run<'_, '_> {
    /// Gives the step's misses. If it had none, and the part did not run, says how things stand.
    #[cold]
    pub(in crate::machine) fn tell_misses(&mut self) {
        let Some(mut watch) = self.watch.take().filter(|watch| !watch.has_run) else { return };
        if watch.misses.is_empty() {
            watch.misses.extend(watch.asked.and_then(|(chart, asked)| self.standing(chart, asked)));
        }
        if let Some(trace) = &mut self.step.trace {
            watch.misses.into_iter().for_each(|miss| trace.miss(miss));
        }
    }

    fn standing(&self, index: u32, asked: Asked) -> Option<Miss> {
        let (chart, titles) = (&self.library.charts[index as usize], self.library.titles(index));
        let plain = |summary: String| Some(Miss { summary, ..Miss::default() });
        let mut sessions = self.machine.sessions.iter().filter_map(|(_, session)| session.as_deref());
        let Some(session) = sessions.find(|it| it.chart == index && it.library.is_none()) else {
            let ended = self.machine.ending.as_ref().map(|last| format!("the chart had ended in {last}"));
            return plain(ended.unwrap_or_else(|| format!("the chart {} was not invoked", titles.chart)));
        };
        let (ways, of) = (chart.ways(asked), |at: u32| &chart.transitions[at as usize]);
        let at = match (asked, ways.iter().find(|at| session.active.has(of(**at).source)), &ways[..]) {
            (Asked::State(state), ..) if session.active.has(state) => return None,
            (_, Some(at), _) | (_, None, [at]) => *at,
            (_, None, []) => return plain("no transition leads to it".into()),
            (_, None, [first, ..]) => {
                let ids = Vec::from_iter(ways.iter().take(MOST_LISTED).map(|at| &*titles.transitions[*at as usize]));
                let more = if ways.len() > MOST_LISTED { ", …" } else { "" };
                let summary =
                    format!("none of the transitions into it ({}{more}) leaves an active state", ids.join(", "));
                let blame = Some(titles.states[of(*first).source as usize].clone());
                return Some(Miss {
                    summary,
                    conditions: vec![chart.source_is_active(of(*first), session)],
                    blame,
                    ..Miss::default()
                });
            }
        };
        let miss = match chart.source_is_active(of(at), session) {
            source if !source.holds => inactive(chart, titles, of(at), vec![source]),
            _ if of(at).events.is_empty() => return None,
            _ => Miss {
                summary: format!("it waits for {}, and no event came", of(at).events_in_words()),
                conditions: vec![chart.event_comes(of(at), false, "none came".into())],
                ..Miss::default()
            },
        };
        Some(on_behalf(asked, titles, at, miss))
    }
}
