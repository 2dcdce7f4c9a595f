//! Tells a reader what a machine does: each event, transition, entry, exit and action, joined to its cause.
//!
//! Nothing is kept from one step to the next, so a replay from any snapshot gives the same notes.

mod guards;
mod inspecting;
mod misses;

use super::selecting::Choice;
use super::{Item, Run, Turn};
use crate::chart::{Library, ROOT, StateId};
use crate::datum::Datum;
use crate::event::{Event, Sender, SessionId};
use crate::outline::Titles;
use mindwright_core::explain::{Candidate, Condition, Link, Miss, Note, Reason, Stretch, Trace};
use mindwright_core::{ActionId, Map, Time};
use std::sync::Arc;

/// Longer values are cut short.
const LONGEST: usize = 160;
const MOST_CANDIDATES: usize = 30;

/// What "why not?" is asked of.
#[derive(Clone, Copy)]
enum Asked {
    State(StateId),
    Transition(u32),
}

#[derive(Default)]
pub(super) struct Watch {
    wants_guards: bool,
    /// With the index of its chart.
    asked: Option<(u32, Asked)>,
    /// They count only if the part does not run after all in this step.
    misses: Vec<Miss>,
    has_run: bool,
    /// What the content that is being run belongs to.
    cause: Option<Link>,
    /// The action whose ending is about to become an event.
    ended: Option<ActionId>,
    /// The conditions that the present selection has tested, by transition.
    guards: Map<u32, Vec<Condition>>,
    /// Each session's latest microstep.
    taken: Map<SessionId, Choice>,
}

impl Watch {
    #[cold]
    pub fn new(library: &Library, trace: &Trace) -> Option<Box<Watch>> {
        let asked = trace.why_not().and_then(|part| {
            (0..library.charts.len() as u32).find_map(|chart| {
                let (titles, find) = (library.titles(chart), |ids: &[String]| ids.iter().position(|id| id == part));
                let state = find(&titles.states).filter(|at| *at > 0).map(|at| Asked::State(at as u32));
                Some((chart, state.or(find(&titles.transitions).map(|at| Asked::Transition(at as u32)))?))
            })
        });
        let wants_guards = asked.is_some() || trace.wants_reasons();
        (asked.is_some() || trace.wants_notes()).then(|| Box::new(Watch { wants_guards, asked, ..Watch::default() }))
    }
}

fn shorten(text: String) -> String {
    if text.len() > LONGEST { format!("{}…", &text[..text.floor_char_boundary(LONGEST)]) } else { text }
}

fn sent(name: &str) -> Link {
    Link::Own(format!("sent {name}"))
}

fn with_data(event: &Event) -> String {
    match &event.data {
        Datum::Undefined => event.name.to_string(),
        data => shorten(format!("{} {data}", event.name)),
    }
}

impl Run<'_, '_> {
    /// A note of something that the running content does.
    fn note_deed(&mut self, lane: &str, text: String, makes: Option<Link>) {
        let uses = Vec::from_iter(self.watch.as_ref().and_then(|watch| watch.cause.clone()));
        let note = Note { uses, makes: Vec::from_iter(makes), ..Note::new(lane, text) };
        self.step.trace.iter_mut().for_each(|trace| trace.note(|| note.clone()));
    }

    fn set_cause(&mut self, cause: Option<Link>) {
        if let Some(watch) = &mut self.watch {
            watch.cause = cause;
        }
    }

    #[cold]
    pub(super) fn note_action(&mut self, id: ActionId) {
        let order = self.step.orders.last().map(|order| order.describe(self.step.symbols));
        self.note_deed("actions", shorten(order.unwrap_or_default()), Some(Link::Action(id)));
    }

    #[cold]
    pub(super) fn note_cancel(&mut self, at: usize) {
        self.note_deed("actions", format!("cancels {}", self.step.symbols.name(self.machine.actions[at].name)), None);
    }

    #[cold]
    pub(super) fn note_send(&mut self, item: &Item, delay: Time) {
        let when = if delay == Time::ZERO { String::new() } else { format!(" in {} s", delay.seconds()) };
        let (text, name) = match item {
            Item::Event(_, event) => (format!("sends {}{when}", with_data(event)), event.name.as_str()),
            Item::Act(_, name, _) => {
                let name = self.step.symbols.name(*name);
                (format!("will start {name}{when}"), name)
            }
            Item::Ended(..) | Item::Look(_) => return,
        };
        let link = sent(name);
        self.note_deed("content", text, Some(link));
    }

    /// An item of the queue is about to be dealt with.
    #[cold]
    pub(super) fn note_item(&mut self, item: &Item) {
        let Some(watch) = &mut self.watch else { return };
        watch.ended = if let Item::Ended(doing, _) = item { Some(doing.id) } else { None };
        watch.cause = if let Item::Act(_, name, _) = item { Some(sent(self.step.symbols.name(*name))) } else { None };
    }
}

impl Turn<'_, '_, '_> {
    fn titles(&self) -> Arc<Titles> {
        let library = self.session.library.map_or(self.run.library, |at| &self.run.machine.loaded[at as usize]);
        library.titles(self.session.chart).clone()
    }

    /// A chart that was loaded as the game ran is in no outline.
    fn part(&self, id: &str) -> Option<String> {
        self.session.library.is_none().then(|| id.to_owned())
    }

    fn link(&self, what: &str, number: u32) -> Link {
        Link::Own(format!("{what} {}.{number}", self.session.id))
    }

    fn asked(&self) -> Option<Asked> {
        let (chart, asked) = self.run.watch.as_ref()?.asked?;
        (chart == self.session.chart && self.session.library.is_none()).then_some(asked)
    }

    /// Adds a note, which is the cause of what content does from now on.
    fn tell(&mut self, note: Note, reason: Option<Reason>) {
        self.run.set_cause(note.makes.first().cloned());
        let note = Note { reason: reason.map(Box::new), ..note };
        self.run.step.trace.iter_mut().for_each(|trace| trace.note(|| note.clone()));
    }

    #[cold]
    pub(super) fn note_event(&mut self, event: &Event) {
        let ended = self.run.watch.as_mut().and_then(|watch| watch.ended.take()).map(Link::Action);
        let uses = Vec::from_iter(ended.or((event.sender != Sender::World).then(|| sent(&event.name))));
        self.tell(Note { uses, ..Note::new("events", with_data(event)).making(self.link("event", 0)) }, None);
    }

    #[cold]
    pub(super) fn note_raise(&mut self, event: &Event) {
        self.run.note_deed("content", format!("raises {}", with_data(event)), Some(sent(&event.name)));
    }

    #[cold]
    pub(super) fn note_log(&mut self, line: String) {
        self.run.note_deed("content", shorten(line), None);
    }

    #[cold]
    pub(super) fn note_end(&mut self, last: StateId) {
        let makes = self.session.parent.as_ref().map(|(_, id)| sent(&format!("done.invoke.{id}")));
        self.act_for_state(last);
        self.run.note_deed("content", format!("ends in {}", self.chart.state(last).id), makes);
    }

    #[cold]
    pub(super) fn act_for_state(&mut self, state: StateId) {
        self.run.set_cause(Some(self.link("state", state)));
    }

    #[cold]
    pub(super) fn act_for_transition(&mut self, transition: u32) {
        self.run.set_cause(Some(self.link("transition", transition)));
    }

    #[cold]
    pub(super) fn note_microstep(&mut self, choice: &Choice) {
        let (chart, titles) = (self.chart, self.titles());
        for at in choice.iter().map(|it| it.transition) {
            let transition = &chart.transitions[at as usize];
            let event = (!transition.events.is_empty()).then(|| self.link("event", 0));
            let uses = vec![event.unwrap_or_else(|| self.link("state", transition.source))];
            let (part, makes) = (self.part(&titles.transitions[at as usize]), vec![self.link("transition", at)]);
            let reason =
                self.run.step.trace.as_ref().is_some_and(|it| it.wants_reasons()).then(|| self.reason(at, choice));
            self.tell(Note { part, makes, uses, ..Note::new("transitions", chart.describe(transition)) }, reason);
            self.note_histories(&transition.targets);
        }
        let is_taken =
            matches!(self.asked(), Some(Asked::Transition(at)) if choice.iter().any(|it| it.transition == at));
        if let Some(watch) = &mut self.run.watch {
            watch.taken.insert(self.session.id, choice.clone());
            watch.has_run |= is_taken;
        }
    }

    /// Its rivals are the other transitions of active states that wait for the same.
    fn reason(&self, taken: u32, choice: &Choice) -> Reason {
        let (chart, titles, guards) = (self.chart, self.titles(), self.run.watch.as_ref().map(|it| &it.guards));
        let guard = |at: u32| guards.and_then(|guards| guards.get(&at));
        let is_eventless = chart.transitions[taken as usize].events.is_empty();
        let all = self.session.active.iter().flat_map(|state| chart.state(state).transitions.clone());
        let rivals = all.filter(|at| *at != taken && self.fits(&chart.transitions[*at as usize], is_eventless));
        let rivals = rivals.filter(|at| choice.iter().all(|it| it.transition != *at));
        let candidate = |at: u32| {
            let terms = match guard(at).and_then(|tests| tests.last()) {
                _ if at == taken => Vec::new(),
                Some(test) if !test.holds => vec![(format!("fails {}", test.text), test.actual.clone())],
                _ => vec![("priority".into(), "lower".into())],
            };
            let (label, part) =
                (chart.describe(&chart.transitions[at as usize]), self.part(&titles.transitions[at as usize]));
            Candidate { label, part, is_chosen: at == taken, score: None, terms }
        };
        Reason {
            measure: String::new(),
            candidates: [taken].into_iter().chain(rivals).take(MOST_CANDIDATES).map(candidate).collect(),
            conditions: [self.occasion(taken), guard(taken).cloned().unwrap_or_default()].concat(),
        }
    }

    #[cold]
    pub(super) fn note_histories(&mut self, targets: &[StateId]) {
        let (chart, titles) = (self.chart, self.titles());
        for history in targets.iter().copied().filter(|target| chart.state(*target).is_history()) {
            let (text, part) =
                (format!("goes by {}", chart.state(history).id), self.part(&titles.states[history as usize]));
            let uses = Vec::from_iter(self.run.watch.as_ref().and_then(|watch| watch.cause.clone()));
            let note = Note { part, uses, ..Note::new("transitions", text) };
            self.run.step.trace.iter_mut().for_each(|trace| trace.note(|| note.clone()));
            self.count_as_run(history);
        }
    }

    fn count_as_run(&mut self, state: StateId) {
        let is_asked = matches!(self.asked(), Some(Asked::State(asked)) if asked == state);
        self.run.watch.iter_mut().for_each(|watch| watch.has_run |= is_asked);
    }

    fn latest_choice(&self) -> Choice {
        let taken = self.run.watch.as_ref().and_then(|watch| watch.taken.get(&self.session.id));
        taken.filter(|_| !self.session.is_cancelled).cloned().unwrap_or_default()
    }

    fn note_state(&mut self, at: StateId, text: String, stretch: Stretch, makes: Link) {
        let (chart, titles, choice) = (self.chart, self.titles(), self.latest_choice());
        let by = choice.iter().find(|it| it.domain.is_some_and(|domain| domain == ROOT || chart.is_within(at, domain)));
        let cause = || self.run.watch.as_ref().and_then(|watch| watch.cause.clone());
        let uses = Vec::from_iter(by.map(|it| self.link("transition", it.transition)).or_else(cause));
        let (part, lane) = (self.part(&titles.states[at as usize]), &titles.lanes[at as usize]);
        self.tell(Note { part, uses, ..Note::new(lane, text).lying(stretch).making(makes) }, None);
    }

    #[cold]
    pub(super) fn note_entry(&mut self, at: StateId) {
        let (chart, state) = (self.chart, self.chart.state(at));
        self.note_state(at, state.id.to_string(), Stretch::Begins, self.link("state", at));
        self.count_as_run(at);
        let choice = self.latest_choice();
        let mut targets = choice.iter().flat_map(|it| &chart.transitions[it.transition as usize].targets);
        if !targets.any(|target| chart.is_within(*target, at)) {
            self.note_histories(&state.initial.targets);
        }
    }

    #[cold]
    pub(super) fn note_exit(&mut self, at: StateId) {
        self.note_state(at, format!("leaves {}", self.chart.state(at).id), Stretch::Ends, self.link("exit", at));
    }
}
