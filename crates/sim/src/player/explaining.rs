//! What a player tells a reader.
//!
//! A note about an action both uses and makes its link. So the notes of one action form a row, from the mind's own
//! through the decision, slip and aim to the delay, and the action leads back through all of them.

use super::{Deed, State};
use mindwright_core::explain::{Inspection, Item, Link, Note, Stretch, Trace};
use mindwright_core::{ActionId, Order, Time};
use std::fmt::{self, Write};

pub(super) const PLAYER: &str = "player";
pub(super) const EYES: &str = "player's eyes";
const HAND: &str = "player's hand";

fn passing(note: Note, action: ActionId) -> Note {
    note.using(Link::Action(action)).making(Link::Action(action))
}

fn action_of(deed: &Deed) -> Option<ActionId> {
    match deed {
        Deed::Order(Order::Start(action)) => Some(action.id),
        Deed::Miss(action) => Some(*action),
        Deed::Order(Order::Cancel(_)) => None,
    }
}

#[cold]
pub(super) fn note(
    trace: &mut Trace,
    [time, now]: [Time; 2],
    lane: &str,
    action: Option<ActionId>,
    line: fmt::Arguments,
) {
    let gap = if trace.text.is_empty() || trace.text.ends_with('\n') { "" } else { "\n" };
    _ = writeln!(trace, "{gap}[player] at {:.3} s, {line}", time.seconds());
    let ago = Time(now.0.saturating_sub(time.0));
    trace.note(|| action.into_iter().fold(Note { ago, ..Note::new(lane, line.to_string()) }, passing));
}

/// What stands between a turn and its orders' arrival.
pub(super) struct Delay {
    pub now: Time,
    pub owed: Time,
    pub decision: Time,
    pub stall: Time,
    /// When the aim is over.
    pub ready: Time,
    pub due: Time,
}

impl Delay {
    #[cold]
    pub fn note(&self, trace: &mut Trace, deed: &Deed) {
        let Some(action) = action_of(deed) else { return };
        trace.note(|| {
            let Delay { now, owed, decision, stall, ready, due } = *self;
            let between = |from: Time, to: Time| Time(to.0.saturating_sub(from.0));
            let (aim, motor) = (between(now + owed + decision + stall, ready), between(ready, due));
            let terms =
                [("seeing", owed), ("deciding", decision), ("stalling", stall), ("aiming", aim), ("moving", motor)];
            let terms = terms.iter().filter(|(_, time)| time.millis() > 0);
            let terms = Vec::from_iter(terms.map(|(name, time)| format!("{name} {}", time.millis())));
            let text = match terms.is_empty() {
                true => "acts at once".to_owned(),
                false => format!("takes {} ms to act: {}", between(now, due).millis(), terms.join(", ")),
            };
            passing(Note::new(HAND, text).lying(Stretch::Begins), action)
        });
    }
}

#[cold]
pub(super) fn note_release(trace: &mut Trace, deed: &Deed) {
    let Some(action) = action_of(deed) else { return };
    trace.note(|| match deed {
        Deed::Miss(_) => passing(Note::new(HAND, "misses its target").lying(Stretch::Ends), action),
        Deed::Order(_) => Note::new(HAND, "acts").lying(Stretch::Ends).using(Link::Action(action)),
    });
}

pub(super) fn inspect(state: &State, inspection: &mut Inspection<'_>) {
    let (symbols, eyes) = (inspection.symbols, &state.eyes);
    let deeds = state.deeds.iter().map(|(due, deed)| {
        let what = if let Deed::Order(order) = deed { order.describe(symbols) } else { "a miss".to_owned() };
        Item::new(what, format!("arrives at {:.3} s of its own clock", due.seconds()))
    });
    let percepts = eyes.known.iter().filter(|(id, _)| eyes.to_percepts.hides(*id)).map(|(id, it)| (id, it.kind));
    let sights = eyes.sights.values().filter(|it| eyes.to_sights.hides(it.object)).map(|it| (it.object, it.kind));
    let unseen =
        percepts.chain(sights).map(|(id, kind)| Item::new(format!("{} #{}", symbols.name(kind), id.0), "out of sight"));
    let news = Item::new("changes on their way to its eyes", state.news.len().to_string());
    inspection.store(PLAYER, [news].into_iter().chain(deeds).chain(unseen), |item| item);
}
