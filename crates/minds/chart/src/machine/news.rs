//! A machine's step: takes the world's news and the timers that are due, and runs until nothing is left to do.

use super::{Item, Run};
use crate::datum::{Datum, Text};
use crate::event::{Event, Sender, SessionId};
use crate::keepsake::Kept;
use crate::model::Outcome;
use crate::picture;
use mindwright_core::{Change, Diagnostic, ObjectId, Percepts, Set, Symbol, Time};
use smallvec::SmallVec;
use smol_str::format_smolstr;

/// A chart that has given orders in this many steps of one instant rests, so that the game's clock can move.
const MOST_HASTE: u32 = 100;
const REST: Time = Time::from_millis(10);

impl Run<'_, '_> {
    /// Returns when the next timer is due.
    pub fn step(mut self, presets: &[(Text, Datum)], kept: &mut Option<Box<Kept>>) -> Result<Option<Time>, Diagnostic> {
        let (now, orders) = (self.step.now, self.step.orders.len());
        let (instant, steps) = self.machine.haste;
        let is_resting = steps >= MOST_HASTE && now < instant + REST && self.step.waiting_since.is_none();
        self.think(presets, kept, is_resting).map_err(|failure| self.explain(failure))?;
        if is_resting {
            return Ok(Some(instant + REST));
        }
        if self.watch.is_some() {
            self.tell_misses();
        }
        if self.step.orders.len() > orders && !self.library.surroundings.is_alone {
            self.machine.haste = (now, if instant == now { steps + 1 } else { 1 });
        }
        Ok(self.machine.timers.front().map(|timer| timer.due))
    }

    /// Leaves every state, so that the next step starts the chart over.
    pub fn interrupt(mut self) -> Result<(), Diagnostic> {
        self.perceive().map_err(|failure| self.explain(failure))?;
        while let Some(action) = self.machine.actions.iter().rfind(|it| it.is_sent).map(|it| it.id) {
            self.cancel(action);
        }
        let root = self.machine.root().map(|root| root.id);
        root.map_or(Ok(()), |root| self.stop(root)).map_err(|failure| self.explain(failure))?;
        self.machine.start_over();
        Ok(())
    }

    pub(super) fn stop(&mut self, session: SessionId) -> Outcome<()> {
        self.with(session, |turn| {
            turn.session.is_cancelled = true;
            Ok(())
        })
    }

    fn think(&mut self, presets: &[(Text, Datum)], kept: &mut Option<Box<Kept>>, is_resting: bool) -> Outcome<()> {
        let (now, symbols) = (self.step.now, &*self.step.symbols);
        let is_new_task = |change: &Change| matches!(change, Change::Appear { kind, .. } if Some(*kind) == self.step.role.task(symbols));
        if self.machine.ending.is_some() && self.step.changes.iter().any(is_new_task) {
            self.machine.start_over();
        }
        let (has_changed, is_resumed) = (self.perceive()?, kept.is_some());
        let news = kept.as_ref().map(|kept| self.news_since(kept.seen.as_ref()));
        if let Some(kept) = kept.take() {
            self.resume(*kept, presets)?;
        } else if !std::mem::replace(&mut self.machine.has_started, true) {
            let root = self.machine.next_serial();
            self.create(root, (None, 0), None, 0)?;
            self.with(root, |root| root.start(presets))?;
        }
        if !is_resting {
            self.ring(|due| due < now)?;
        }
        self.tell_news(news.as_deref().unwrap_or(self.step.changes))?;
        if !is_resting {
            self.ring(|due| due == now)?;
        }
        if has_changed || is_resumed {
            let looks = self.machine.sessions.iter().map(|(session, _)| Item::Look(*session));
            self.machine.queue.extend(looks);
        }
        if is_resting { Ok(()) } else { self.empty_queue() }
    }

    fn empty_queue(&mut self) -> Outcome<()> {
        while let Some(item) = self.machine.queue.pop_front() {
            if self.watch.is_some() {
                self.note_item(&item);
            }
            match item {
                Item::Event(to, event) => {
                    self.with(to, |turn| turn.run.machine.audit(turn.session).and_then(|()| turn.receive(event)))?
                }
                Item::Ended(doing, ending) => self.with(doing.session, |turn| turn.hear(&doing, &ending))?,
                Item::Act(session, name, arguments) => _ = self.act(session, name, arguments, true)?,
                Item::Look(session) => {
                    self.with(session, |turn| if turn.chart.has_eventless { turn.settle() } else { Ok(()) })?
                }
            }
        }
        Ok(())
    }

    /// All that follows from one delay happens before the next ends, so it may still cancel that one.
    fn ring(&mut self, is_due: impl Fn(Time) -> bool) -> Outcome<()> {
        loop {
            self.empty_queue()?;
            let Some(timer) = self.machine.timers.pop_front_if(|timer| is_due(timer.due)) else { return Ok(()) };
            self.machine.queue.push_back(timer.item);
        }
    }

    /// Brings the picture up to date, and gives whether it changed.
    fn perceive(&mut self) -> Outcome<bool> {
        let (mut changed, mut has_changed) = (Vec::new(), false);
        #[cfg(feature = "ecmascript")]
        let is_mirrored = self.machine.engine.is_some();
        #[cfg(not(feature = "ecmascript"))]
        let is_mirrored = false;
        for change in self.step.changes {
            let Some(object) = self.machine.picture.apply(change) else { continue };
            has_changed = true;
            if matches!(change, Change::Vanish { .. }) {
                self.vanished.push(object);
            }
            if is_mirrored && changed.last() != Some(&object) {
                changed.push(object);
            }
        }
        for at in (0..self.machine.sessions.len()).filter(|_| !changed.is_empty()) {
            self.with(self.machine.sessions[at].0, |turn| turn.model(|model, scope| model.perceive(&changed, scope)))?;
        }
        Ok(has_changed)
    }

    /// Whether a session waits for events that start with `word`, which a wildcard does not bring about.
    fn listens(&self, at: usize, word: &str) -> bool {
        self.machine.sessions[at].1.as_ref().is_some_and(|session| {
            let library = session.library.map_or(self.library, |at| &self.machine.loaded[at as usize]);
            library.charts[session.chart as usize].listens.contains(word)
        })
    }

    /// After a reload it is told all objects afresh. Of those, only what differs from what it had `seen` is news.
    fn news_since(&mut self, seen: Option<&Percepts>) -> Vec<Change> {
        let (picture, mut news) = (&self.machine.picture, Vec::new());
        if let Some(seen) = seen {
            (news, self.vanished) = (picture.changes_since(seen), picture.gone_since(seen).collect());
        }
        let passes = |it: &&Change| matches!(it, Change::Event { .. } | Change::Reward(_) | Change::Ended { .. });
        news.extend(self.step.changes.iter().filter(passes).cloned());
        news
    }

    fn tell_news(&mut self, changes: &[Change]) -> Outcome<()> {
        let everyone = 0..self.machine.sessions.len();
        if changes.is_empty() {
            return Ok(());
        }
        let watches = |word: &str| everyone.clone().any(|at| self.listens(at, word));
        let (watches_changes, watches_objects) = (watches("change"), watches("appear") || watches("vanish"));
        let mut told: Set<(ObjectId, Option<Symbol>)> = Set::default();
        for change in changes {
            let (symbols, picture) = (&*self.step.symbols, &self.machine.picture);
            let (word, name, data) = match change {
                Change::Ended { action, ending } => {
                    if let Ok(at) = self.machine.actions.binary_search_by_key(action, |it| it.id) {
                        let doing = self.machine.actions.remove(at);
                        self.machine.queue.push_back(Item::Ended(doing, ending.clone()));
                    }
                    continue;
                }
                Change::Event { kind, attributes } => {
                    let fields = picture::fields(*kind, attributes, &self.library.surroundings.several, symbols);
                    (None, symbols.name(*kind).into(), Datum::Table(fields))
                }
                Change::Reward(reward) => (None, Text::new_static("reward"), Datum::Number(*reward)),
                Change::Appear { object, kind } if watches_objects || watches_changes => {
                    told.insert((*object, None));
                    (Some("appear"), format_smolstr!("appear.{}", symbols.name(*kind)), Datum::Percept(*object))
                }
                Change::Vanish { object } if watches_objects => {
                    let Some(at) = self.vanished.iter().position(|(gone, _)| gone == object) else { continue };
                    let kind = self.vanished.remove(at).1;
                    (Some("vanish"), format_smolstr!("vanish.{}", symbols.name(kind)), Datum::Percept(*object))
                }
                Change::Set { object, attribute, .. }
                | Change::Add { object, attribute, .. }
                | Change::Remove { object, attribute, .. }
                    if watches_changes && !told.contains(&(*object, None)) =>
                {
                    let Some(seen) = picture.get(*object).filter(|_| told.insert((*object, Some(*attribute)))) else {
                        continue;
                    };
                    let name = format_smolstr!("change.{}.{}", symbols.name(seen.kind), symbols.name(*attribute));
                    (Some("change"), name, Datum::Percept(*object))
                }
                _ => continue,
            };
            let hears = |at: &usize| word.is_none_or(|word| self.listens(*at, word));
            let hearers: SmallVec<[SessionId; 8]> =
                everyone.clone().filter(hears).map(|at| self.machine.sessions[at].0).collect();
            let events = std::iter::repeat_n(Event::new(name, Sender::World, data), hearers.len());
            hearers.into_iter().zip(events).try_for_each(|(to, event)| self.post(to, event))?;
        }
        Ok(())
    }
}
