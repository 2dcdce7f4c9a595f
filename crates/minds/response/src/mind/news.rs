//! Takes a step's news into the picture, and notes the concepts that it raises.
//!
//! All of the news is taken in before any concept is raised, so an object has its attributes when it appears.

use super::senses::Cause;
use super::{Design, Lane, State, Talker};
use mindwright_core::{ActionId, Change, Ending, Object, ObjectId, Set, Step, Symbol, Symbols, Time, Value};
use smallvec::SmallVec;

pub struct Note<'a> {
    concept: Value,
    subject: Option<ObjectId>,
    event: Option<(Symbol, &'a [(Symbol, Value)])>,
    gone: Option<Object>,
    detail: Option<(&'static str, Value)>,
    ended: Option<ActionId>,
}

#[derive(Default)]
pub struct Notes<'a> {
    pub concepts: SmallVec<[Note<'a>; 8]>,
    /// The attributes of each `talk` message.
    pub talk: SmallVec<[&'a [(Symbol, Value)]; 4]>,
    /// Whether there is more than the end of its own lines and messages.
    pub has_news: bool,
}

impl Note<'_> {
    pub fn cause(&self) -> Cause<'_> {
        let passing = self.event.or(self.gone.as_ref().map(|gone| (gone.kind, &gone.attributes[..])));
        let detail = self.detail.as_ref().map(|(name, value)| (*name, value));
        Cause { concept: self.concept.clone(), subject: self.subject, passing, detail, call: None, ended: self.ended }
    }
}

pub struct Reader<'a> {
    design: &'a Design,
    state: &'a mut State,
    name: &'a mut String,
    fresh: &'a mut Set<ObjectId>,
    symbols: &'a Symbols,
    now: Time,
}

impl<'a> Reader<'a> {
    pub fn new(Talker { design, state, name, fresh }: &'a mut Talker, step: &'a Step<'_>) -> Reader<'a> {
        Reader { design, state, name, fresh, symbols: step.symbols, now: step.now }
    }

    pub fn read<'c>(mut self, changes: &'c [Change]) -> Notes<'c> {
        let (mut notes, is_retold) = (Notes::default(), std::mem::take(&mut self.state.is_being_retold));
        let hears_changes = self.design.endings.contains("changed");
        self.fresh.clear();
        let mut removal = None;
        for change in changes {
            let just_removed = removal.take();
            if let Change::Remove { object, attribute, .. } = change {
                removal = Some((object, attribute));
            }
            let note = match change {
                // Some worlds change a value by removing the old one and adding the new. That is one change.
                Change::Add { object, attribute, .. } if just_removed == Some((object, attribute)) => None,
                Change::Appear { object, kind } => {
                    self.fresh.extend(hears_changes.then_some(*object));
                    if self.design.sources.own_kind.is(*kind, self.symbols) {
                        self.state.own = Some(*object);
                    }
                    self.note(&[*kind], "appeared")
                        .filter(|_| !is_retold)
                        .map(|it| Note { subject: Some(*object), ..it })
                }
                Change::Vanish { object } => self.vanishing(*object),
                Change::Set { object, attribute, .. }
                | Change::Add { object, attribute, .. }
                | Change::Remove { object, attribute, .. } => (hears_changes && !self.fresh.contains(object))
                    .then(|| self.changing(*object, *attribute, change))
                    .flatten(),
                Change::Event { kind, attributes }
                    if self.design.actions.talk.as_ref().is_some_and(|it| it.event == *kind) =>
                {
                    notes.talk.push(attributes);
                    continue;
                }
                Change::Event { kind, attributes } => {
                    Some(Note { event: Some((*kind, attributes)), ..plain(Value::Word(*kind)) })
                }
                Change::Reward(amount) => self
                    .note(&[], "reward")
                    .map(|note| Note { detail: Some(("reward", Value::Number(*amount))), ..note }),
                Change::Ended { action, ending } => {
                    self.ending(*action, ending, &mut notes);
                    continue;
                }
                Change::Cue(_) => continue,
            };
            self.state.percepts.apply(change);
            notes.concepts.extend(note);
            notes.has_news = true;
        }
        notes
    }

    /// A note of the concept `name.name.what`, if a criterion names it.
    fn note<'c>(&mut self, names: &[Symbol], what: &str) -> Option<Note<'c>> {
        self.design.endings.get(what)?;
        self.name.clear();
        self.name.extend(names.iter().flat_map(|name| [self.symbols.name(*name), "."]).chain([what]));
        self.design.concept(self.name).map(|concept| plain(Value::Text(concept.clone())))
    }

    fn vanishing<'c>(&mut self, object: ObjectId) -> Option<Note<'c>> {
        self.state.own.take_if(|own| *own == object);
        let note = self.note(&[self.state.percepts.get(object)?.kind], "vanished")?;
        Some(Note { gone: self.state.percepts.get(object).cloned(), ..note })
    }

    fn changing<'c>(&mut self, id: ObjectId, attribute: Symbol, change: &Change) -> Option<Note<'c>> {
        let object = self.state.percepts.get(id)?;
        let previous = match change {
            Change::Set { value, .. } if object.values(attribute).eq([value]) => return None,
            Change::Remove { value, .. } => Some(value.clone()),
            _ => object.values(attribute).last().cloned(),
        };
        let note = self.note(&[object.kind, attribute], "changed")?;
        Some(Note { subject: Some(id), detail: previous.map(|value| ("previous", value)), ..note })
    }

    fn ending(&mut self, id: ActionId, ending: &Ending, notes: &mut Notes<'_>) {
        let Some(at) = self.state.running.iter().position(|running| running.id == id) else { return };
        let deed = self.state.running.remove(at).deed;
        let (what, result) =
            if let Ending::Done(result) = ending { ("done", result.clone()) } else { ("failed", None) };
        let (subject, detail) = (deed.objects.first().copied(), result.map(|value| ("result", value)));
        notes.concepts.extend(self.note(deed.action.as_slice(), what).map(|note| Note {
            subject,
            detail,
            ended: Some(id),
            ..note
        }));
        notes.has_news |= deed.lane != Lane::Voice;
        if matches!(ending, Ending::Done(_)) {
            self.state.finish(deed, self.now);
        }
    }
}

fn plain<'c>(concept: Value) -> Note<'c> {
    Note { concept, subject: None, event: None, gone: None, detail: None, ended: None }
}
