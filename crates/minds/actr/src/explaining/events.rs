//! Notes what events do to the buffers, by comparing each buffer before and after. That covers any module.

use super::{Watch, contents_link, production_link};
use crate::agenda::{Action, Content, Event, Module};
use crate::buffers::{BufferId, IMAGINAL_ACTION, Owner, PRODUCTION, Query, RETRIEVAL};
use crate::chunks::mix;
use crate::engine::Engine;
use crate::kernel::on_clock;
use crate::motor::{self, Deed, Effector};
use crate::{memory, rules};
use mindwright_core::explain::{Link, Note, Stretch, Trace};
use mindwright_core::{Order, Step};
use mindwright_lisp::{Lisp, Res};

/// A buffer as it was last seen.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lane {
    /// A digest of its chunk's slots.
    contents: Option<u64>,
    has_failed: bool,
    is_busy: bool,
    /// The place among the notes of its latest request, and that request's time.
    request: Option<(usize, i64)>,
}

/// Made by a buffer's latest request, or by the one at a given time.
fn request_link(buffer: BufferId, time: Option<i64>) -> Link {
    Link::Own(time.map_or_else(|| format!("request {buffer}"), |time| format!("request {buffer} at {time}")))
}

impl Engine {
    #[cold]
    pub fn begin_watch(&mut self, lisp: &mut Lisp, step: &mut Step<'_>) {
        let Some(trace) = step.trace.as_deref_mut().filter(|it| it.wants_notes() || it.why_not().is_some()) else {
            return;
        };
        let lanes = (0..self.model.buffers.len()).map(|buffer| self.look_at(lisp, buffer)).collect();
        let (trace, now) = (std::mem::take(trace), on_clock(step.now));
        self.watch.0 = Some(Box::new(Watch { trace, now, lanes, ..Watch::default() }));
    }

    #[cold]
    pub fn end_watch(&mut self, lisp: &Lisp, step: &mut Step<'_>) {
        self.watching(|engine, watch| engine.account_for_unused_memory(lisp, watch));
        if let Some((watch, trace)) = self.watch.0.take().zip(step.trace.as_deref_mut()) {
            *trace = watch.trace;
        }
    }

    /// Ends the bars of a model that is about to start over.
    #[cold]
    pub fn note_interruption(&mut self, lisp: &mut Lisp, trace: &mut Trace) {
        let ending = |lane: String| Note::new(lane, "is called off").lying(Stretch::Ends);
        for event in self.agenda.iter() {
            if let Action::Fire(rule) = event.action {
                trace.note(|| ending("production".into()).of(super::typed(lisp, self.model.rules.name(rule))));
            }
        }
        for buffer in 0..self.model.buffers.len() {
            if self.look_at(lisp, buffer).is_busy {
                trace.note(|| ending(self.lane(lisp, buffer)));
            }
        }
    }

    fn look_at(&mut self, lisp: &mut Lisp, id: BufferId) -> Lane {
        let buffer = self.model.buffers[id];
        let digest = |chunk| {
            let slots = self.model.chunks[chunk].slots.iter();
            slots.fold(0, |digest: u64, (slot, value)| mix(digest.wrapping_add(slot.into()), value.bits()))
        };
        let contents = buffer.chunk.map(digest);
        // Productions and actions have bars of their own, and the imaginal module has two buffers.
        let has_bar = !buffer.is_bodily() && id != PRODUCTION && id != IMAGINAL_ACTION;
        let is_busy = has_bar && self.query(lisp, id, Query::Busy);
        Lane { contents, has_failed: buffer.failure, is_busy, request: None }
    }

    /// Notes what the world's news has put in the buffers.
    #[cold]
    pub fn note_news(&mut self, lisp: &mut Lisp, answered: &[(BufferId, Link)]) {
        self.watching(|engine, watch| engine.note_changes(lisp, watch, None, answered));
    }

    /// Runs the next event and gives its order, with notes. Gives whether an action started.
    #[cold]
    pub fn advance_watched(&mut self, lisp: &mut Lisp, step: &mut Step<'_>) -> Res<bool> {
        let Some(event) = self.agenda.peek().cloned() else { return Ok(false) };
        self.watching(|engine, watch| engine.note_event(lisp, watch, &event));
        self.run_next(lisp)?;
        let (given, deed) = (step.orders.len(), self.model.motor.deeds.last().cloned());
        self.watching(|engine, watch| {
            if let Action::Memory(memory::Step::Start(_)) = event.action {
                let reason = engine.account_for_retrieval(lisp, watch);
                let request = watch.lanes[RETRIEVAL].request.and_then(|(at, _)| watch.trace.notes.get_mut(at));
                request.into_iter().zip(reason).for_each(|(note, reason)| note.reason = Some(Box::new(reason)));
            }
            engine.note_changes(lisp, watch, Some(&event), &[]);
        });
        let has_started = self.give_order(lisp, step)?;
        self.watching(|engine, watch| {
            let made = step.orders[given..].iter().filter_map(|order| match order {
                Order::Start(action) => Some(Link::Action(action.id)),
                Order::Cancel(_) => None,
            });
            if let Some(deed) = &deed {
                watch
                    .note(engine.clock, || Note { makes: made.collect(), ..engine.deed_note(lisp, deed, has_started) });
            } else if let (Action::Request(buffer, _), Some(order)) = (&event.action, step.orders.get(given)) {
                let text = format!("{}{}", if has_started { "starts " } else { "" }, order.describe(step.symbols));
                let note = Note::new(engine.lane(lisp, *buffer), text).using(production_link());
                watch.note(engine.clock, || Note { makes: made.collect(), ..note });
            }
        });
        Ok(has_started)
    }

    /// A later request may be in preparation by now, so the cause is the one whose movement has yet to finish.
    fn deed_note(&self, lisp: &Lisp, deed: &Deed, has_started: bool) -> Note {
        let (effector, lane, mut text) = match deed {
            Deed::Key(name) => (Effector::Hands, "manual", format!("presses {name}")),
            Deed::Click([x, y]) => (Effector::Hands, "manual", format!("clicks at {x}, {y}")),
            Deed::Cursor([x, y]) => (Effector::Hands, "manual", format!("moves the cursor to {x}, {y}")),
            Deed::Speech(words) => (Effector::Voice, "vocal", format!("says \"{words}\"")),
        };
        if !has_started {
            text += ", which starts no action";
        }
        let requested = self.agenda.iter().find_map(|event| match event.action {
            Action::Motor(motor::Step::Finished(own, requested)) if own == effector => Some(requested),
            _ => None,
        });
        let buffer = self.find_buffer(lisp, &lane.to_uppercase());
        Note { uses: Vec::from_iter(buffer.map(|buffer| request_link(buffer, requested))), ..Note::new(lane, text) }
    }

    /// Notes an event that is about to run.
    fn note_event(&mut self, lisp: &Lisp, watch: &mut Watch, event: &Event) {
        let clock = self.clock.max(event.time);
        match &event.action {
            Action::Fire(rule) => watch.note(clock, || {
                let id = super::typed(lisp, self.model.rules.name(*rule));
                Note::new("production", format!("{id} takes effect")).of(id).lying(Stretch::Ends)
            }),
            Action::Rules(rules::Step::PropagateReward(reward)) => {
                watch.note(clock, || Note::new("utility", format!("gets a reward of {}", super::typed(lisp, *reward))));
            }
            &Action::Request(buffer, ref spec) | &Action::RequestChange(buffer, ref spec)
                if buffer != PRODUCTION && self.model.buffers[buffer].owner != Owner::Actions =>
            {
                let place = watch.trace.notes.len();
                watch.lanes.get_mut(buffer).into_iter().for_each(|lane| lane.request = Some((place, clock)));
                watch.note(clock, || {
                    let tests: Vec<_> = spec.iter().map(|test| self.constraint_text(lisp, test)).collect();
                    let asked = if tests.is_empty() { "anything".into() } else { tests.join(", ") };
                    let mut note = Note::new(self.lane(lisp, buffer), format!("is asked for {asked}"));
                    note.makes.push(request_link(buffer, None));
                    if matches!(&*note.lane, "manual" | "vocal") {
                        note.makes.push(request_link(buffer, Some(clock)));
                    }
                    note.uses.extend((event.module == Module::Procedural).then(production_link));
                    note
                });
            }
            _ => {}
        }
    }

    fn note_changes(&mut self, lisp: &mut Lisp, watch: &mut Watch, event: Option<&Event>, ended: &[(BufferId, Link)]) {
        // A production's own note stands for its modifications, which may be made with or without an event.
        let is_modification = event.is_some_and(|event| {
            event.module == Module::Procedural && matches!(event.action, Action::Fire(_) | Action::Modify(..))
        });
        watch.lanes.resize(self.model.buffers.len(), Lane::default());
        for buffer in 0..watch.lanes.len() {
            let old = watch.lanes[buffer];
            let new = Lane { request: old.request, ..self.look_at(lisp, buffer) };
            watch.lanes[buffer] = new;
            if new.is_busy && !old.is_busy {
                let request = new.request.filter(|(_, time)| *time == self.clock);
                match request.and_then(|(place, _)| watch.trace.notes.get_mut(place)) {
                    Some(note) => note.stretch = Stretch::Begins,
                    None => {
                        watch.note(self.clock, || Note::new(self.lane(lisp, buffer), "is busy").lying(Stretch::Begins))
                    }
                }
            } else if old.is_busy && !new.is_busy {
                watch.note(self.clock, || Note::new(self.lane(lisp, buffer), "is free").lying(Stretch::Ends));
            }
            let ending = ended.iter().rfind(|(own, _)| *own == buffer).map(|(_, link)| link.clone());
            // Vision too may fill a buffer with or without an event.
            let is_refilled = event.filter(|event| event.module != Module::Vision).is_some_and(
                |event| matches!(event.action, Action::Set { buffer: own, .. } | Action::Clear(own) if own == buffer),
            );
            let is_filled = new.contents.is_some()
                && (is_refilled || ending.is_some() || new.contents != old.contents)
                && !is_modification;
            if is_filled || new.has_failed && !old.has_failed {
                watch.note(self.clock, || self.contents_note(lisp, buffer, event, ending));
            }
        }
    }

    fn contents_note(&self, lisp: &Lisp, id: BufferId, event: Option<&Event>, ending: Option<Link>) -> Note {
        let buffer = &self.model.buffers[id];
        let slots = buffer.chunk.map(|chunk| self.slots_text(lisp, &self.model.chunks[chunk].slots));
        let recalled = match event.map(|event| &event.action) {
            Some(Action::Set { buffer: RETRIEVAL, content: Content::Chunk(name), .. }) if id == RETRIEVAL => {
                self.model.chunks.find(*name).map(|chunk| self.memory_id(lisp, chunk))
            }
            _ => None,
        };
        let text = match (slots, &recalled) {
            (Some(slots), Some(name)) => format!("recalls {name}: {slots}"),
            (Some(slots), None) if slots.is_empty() => "holds a chunk with no slots".into(),
            (Some(slots), None) => format!("holds {slots}"),
            (None, _) if buffer.owner == Owner::Actions => "fails".into(),
            (None, _) => "finds nothing".into(),
        };
        let cause = match event {
            Some(Event { module: Module::Procedural, action: Action::Overwrite(..), .. }) => Some(production_link()),
            _ => ending.or_else(|| buffer.requested.then(|| request_link(id, None))),
        };
        let note = Note::new(self.lane(lisp, id), text).making(contents_link(id));
        Note { part: recalled, uses: Vec::from_iter(cause), ..note }
    }
}
