//! Follows one agent: what it has been told, and what it has begun and not ended.

use crate::event::{Bar, Event, EventId, KINDS, Kind, Moment, Ties};
use crate::naming::Names;
use mindwright_core::explain::{Link, Note, Stretch};
use mindwright_core::{ActionId, Ending, Order, Percepts, Symbols, Time};
use mindwright_sim::{Fate, Thought, is_farewell};

/// With more bars running than this, the oldest is taken to be over.
const MOST_OPEN: usize = 1000;

#[derive(Clone, Default)]
pub(crate) struct Track {
    role: usize,
    born: Time,
    pub picture: Percepts,
    pub open: Vec<Bar>,
    /// If it has just been given a new mind, the actions that go on.
    pub renewal: Option<Vec<ActionId>>,
    /// A round, and how many events of each kind it has had in it.
    counts: (u64, [u32; KINDS.len()]),
}

/// All that one agent did in one stretch.
#[derive(Default)]
pub(crate) struct Page {
    pub events: Vec<Event>,
    /// Those that ended in it, whenever they began.
    pub bars: Vec<Bar>,
}

/// A track during one round. Events are put in words only if there is a page for them.
pub(crate) struct Pen<'a> {
    pub track: &'a mut Track,
    pub agent: u32,
    pub now: Moment,
    pub symbols: &'a Symbols,
    pub page: Option<&'a mut Page>,
}

impl Track {
    /// Roughly.
    pub fn bytes(&self) -> usize {
        200 + self.open.len() * 250 + self.picture.iter().map(|(_, it)| 64 + it.attributes.len() * 24).sum::<usize>()
    }
}

impl Pen<'_> {
    fn names(&self) -> Names<'_> {
        Names { symbols: self.symbols, picture: &self.track.picture }
    }

    fn next_id(&mut self, kind: Kind) -> EventId {
        let (round, counts) = &mut self.track.counts;
        if std::mem::replace(round, self.now.round) != self.now.round {
            *counts = Default::default();
        }
        counts[kind as usize] += 1;
        EventId { round: self.now.round, agent: self.agent, kind, index: counts[kind as usize] - 1 }
    }

    /// Adds a plain event to the page, if there is one, for the caller to fill in.
    fn write(&mut self, id: EventId, lane: &str, text: &str) -> Option<&mut Event> {
        let events = &mut self.page.as_mut()?.events;
        let ties = Ties { role: self.track.role, born: self.track.born, ..Ties::default() };
        let (Moment { round, time }, lane, text) = (self.now, lane.to_owned(), text.to_owned());
        let (layer, part, attempt) = Default::default();
        events.push(Event { id, kind: id.kind, round, time, layer, lane, text, part, attempt, ties });
        events.last_mut()
    }

    fn bar(&self, id: EventId, lane: &str, text: String) -> Bar {
        let (layer, part, end, result, action) = Default::default();
        let (kind, lane, start) = (id.kind, lane.to_owned(), self.now.time);
        Bar { id, kind, layer, lane, row: 0, text, part, start, end, result, seat: 0, action }
    }

    fn open(&mut self, mut bar: Bar) {
        if self.track.open.len() >= MOST_OPEN {
            self.close(0, self.now.time, None);
        }
        let beside =
            self.track.open.iter().filter(|it| (it.kind, &it.lane, &it.layer) == (bar.kind, &bar.lane, &bar.layer));
        let mut taken = Vec::from_iter(beside.map(|it| it.row));
        taken.sort_unstable();
        bar.row = taken.iter().zip(0..).take_while(|(row, place)| *row == place).count() as u32;
        self.track.open.push(bar);
    }

    fn close(&mut self, at: usize, end: Time, result: Option<String>) {
        let bar = self.track.open.remove(at);
        if let Some(page) = &mut self.page {
            page.bars.push(Bar { end: Some(end.max(bar.start)), result, ..bar });
        }
    }

    /// Ends the bars that pass a test. `result` is for the actions among them.
    pub fn close_all(&mut self, end: Time, result: &str, ends: impl Fn(&Bar) -> bool) {
        while let Some(at) = self.track.open.iter().position(&ends) {
            self.close(at, end, self.track.open[at].action.map(|_| result.to_owned()));
        }
    }

    pub fn think(&mut self, thought: &Thought) {
        (self.track.role, self.track.born) = (thought.role, thought.born);
        for change in &thought.changes {
            if let Some(text) = self.page.as_ref().and_then(|_| self.names().change(change)) {
                let id = self.next_id(Kind::Percept);
                self.write(id, "percepts", &text);
            }
            self.track.picture.apply(change);
        }
        thought.trace.notes.iter().for_each(|note| self.note(note));
        let overflow = thought.trace.has_overflowed.then_some("this step made more notes than are kept");
        for line in thought.trace.text.lines().chain(overflow) {
            let id = self.next_id(Kind::Text);
            self.write(id, "trace", line);
        }
        for order in &thought.orders {
            match order {
                Order::Start(action) => {
                    let (id, name) = (self.next_id(Kind::Action), self.symbols.name(action.name));
                    let text = self.names().action(action);
                    if let Some(event) = self.write(id, name, &text) {
                        event.ties.uses.push(Link::Action(action.id));
                    }
                    self.open(Bar { action: Some(action.id), ..self.bar(id, name, text) });
                }
                Order::Cancel(action) => self.end_action(*action, &Ending::Cancelled),
            }
        }
    }

    fn note(&mut self, note: &Note) {
        let (id, time) = (self.next_id(Kind::Note), Time(self.now.time.0.saturating_sub(note.ago.0)));
        if let Some(event) = self.write(id, &note.lane, &note.text) {
            (event.time, event.layer) = (time, note.layer.clone());
            (event.part, event.attempt) = (note.part.clone(), note.attempt);
            (event.ties.seat, event.ties.makes, event.ties.uses) = (note.seat, note.makes.clone(), note.uses.clone());
        }
        let is_own = |bar: &Bar| bar.kind == Kind::Note && bar.seat == note.seat && bar.layer == note.layer;
        let is_in_lane = |bar: &Bar| is_own(bar) && bar.lane == note.lane;
        let bar = |pen: &Self| {
            let (layer, part) = (note.layer.clone(), note.part.clone());
            Bar { layer, part, seat: note.seat, start: time, ..pen.bar(id, &note.lane, note.text.clone()) }
        };
        match note.stretch {
            Stretch::Took(length) if self.page.is_some() => {
                let bar = Bar { start: Time(time.0.saturating_sub(length.0)), end: Some(time), ..bar(self) };
                self.page.iter_mut().zip([bar]).for_each(|(page, bar)| page.bars.push(bar));
            }
            Stretch::Instant | Stretch::Took(_) => {}
            Stretch::Begins => self.open(bar(self)),
            Stretch::Follows => {
                self.close_all(time, "", is_in_lane);
                self.open(bar(self));
            }
            Stretch::Ends if is_farewell(note) => self.close_all(time, "", is_own),
            Stretch::Ends => {
                // A part that runs within itself ends from the inside. Bars of no part end in the order that they began.
                let (mut open, is_it) = (self.track.open.iter(), |bar: &Bar| is_in_lane(bar) && bar.part == note.part);
                if let Some(at) = if note.part.is_some() { open.rposition(is_it) } else { open.position(is_it) } {
                    self.close(at, time, None);
                }
            }
        }
    }

    fn end_action(&mut self, action: ActionId, ending: &Ending) {
        let Some(at) = self.track.open.iter().position(|bar| bar.action == Some(action)) else { return };
        let (id, result) = (self.next_id(Kind::Ending), self.page.as_ref().map(|_| self.names().ending(ending)));
        if let Some(result) = &result {
            let Bar { lane, text, .. } = self.track.open[at].clone();
            if let Some(event) = self.write(id, &lane, &format!("{text}: {result}")) {
                event.ties.uses.push(Link::Action(action));
            }
        }
        self.close(at, self.now.time, result);
    }

    pub fn befall(&mut self, fate: &Fate) {
        match fate {
            Fate::Ended { action, ending } => self.end_action(*action, ending),
            Fate::Stopped { has_left, fault } => {
                let text = match fault {
                    _ if *has_left => "leaves the game".to_owned(),
                    Some(fault) => format!("faults: {}", fault.message),
                    None => "halts".to_owned(),
                };
                let id = self.next_id(Kind::Ending);
                self.write(id, "agent", &text);
                self.close_all(self.now.time, "cut short", |_| true);
            }
        }
    }
}
