//! The body's notes, which join those of the mind inside to the world's actions.

use crate::processors::{Act, Atom, item_note};
use mindwright_core::explain::{Link, Note, Trace};
use mindwright_core::{ActionId, Step, Time};

fn order_link(action: ActionId) -> Link {
    Link::Own(format!("order to the body {}", action.0))
}

/// The mind inside counts its actions by itself, so their numbers mean nothing outside.
#[cold]
pub fn keep_actions_inside(notes: &mut [Note]) {
    for link in notes.iter_mut().flat_map(|note| note.makes.iter_mut().chain(&mut note.uses)) {
        if let Link::Action(action) = *link {
            *link = order_link(action);
        }
    }
}

#[inline]
pub fn note_item(step: &mut Step<'_>, at: Time, atoms: &[Atom], is_added: bool) {
    if let Some(trace) = step.trace.as_mut().filter(|trace| trace.wants_notes())
        && let Some(note) = item_note(atoms, is_added)
    {
        trace.note(|| Note { ago: Time(step.now.0.saturating_sub(at.0)), ..note });
    }
}

/// An input to the console, the `order` that it carries out, and the world's action that it has `started`.
#[cold]
pub fn note_input(trace: &mut Trace, act: &Act, order: Option<ActionId>, started: Option<ActionId>) {
    let (makes, uses) = (started.map(Link::Action), order.map(order_link));
    trace.note(|| Note { makes: Vec::from_iter(makes), uses: Vec::from_iter(uses), ..act.note() });
}

/// What has come of an order that no processor takes.
#[inline]
pub fn note_order(step: &mut Step<'_>, order: ActionId, started: Option<ActionId>, text: impl FnOnce() -> String) {
    if let Some(trace) = &mut step.trace {
        let note = || Note::new("body", text()).using(order_link(order));
        trace.note(|| Note { makes: Vec::from_iter(started.map(Link::Action)), ..note() });
    }
}
