//! What a person's seat has been told, which is all that they are shown.

use super::written::{Attributes, attributes, write};
use mindwright_core::{Change, Cue, Map, Object, ObjectId, Percepts, Sight, Symbols, Time};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// A percept, or a pattern that percepts may fit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seen {
    #[serde(default)]
    id: u32,
    kind: String,
    attributes: Attributes,
}

/// An event or a sound.
#[derive(Clone, Debug, Serialize)]
pub struct Happening {
    seconds: f64,
    kind: String,
    attributes: Attributes,
    /// The percepts that went in the same news, such as the cards that a claim took.
    gone: Vec<Seen>,
}

#[derive(Serialize)]
struct SightView {
    #[serde(flatten)]
    seen: Seen,
    centre: [i32; 2],
    size: [u32; 2],
    colour: String,
    value: Option<Json>,
}

#[derive(Serialize)]
pub struct View {
    percepts: Vec<Seen>,
    sights: Vec<SightView>,
}

#[derive(Default)]
pub(super) struct Picture {
    percepts: Percepts,
    sights: Map<ObjectId, Sight>,
    pub happenings: Vec<Happening>,
    /// How many changes it has had.
    pub changes: u64,
}

fn seen(id: ObjectId, object: &Object, symbols: &Symbols) -> Seen {
    Seen { id: id.0, kind: symbols.name(object.kind).into(), attributes: attributes(&object.attributes, symbols) }
}

impl Picture {
    pub fn take(&mut self, news: &[Change], now: Time, symbols: &Symbols) {
        let mut gone = Vec::new();
        for change in news {
            let mut pass = |kind, attributes, gone| {
                let kind = symbols.name(kind).into();
                self.happenings.push(Happening { seconds: now.seconds(), kind, attributes, gone });
            };
            match change {
                Change::Vanish { object } => {
                    gone.extend(self.percepts.get(*object).map(|it| seen(*object, it, symbols)))
                }
                Change::Event { kind, attributes: own } => pass(*kind, attributes(own, symbols), gone.clone()),
                Change::Cue(cue) => match &**cue {
                    Cue::Show(sight) => _ = self.sights.insert(sight.object, sight.clone()),
                    Cue::Hide(object) => _ = self.sights.shift_remove(object),
                    Cue::Play(sound) => {
                        let content = [("content".to_owned(), write(&sound.content, symbols))];
                        pass(sound.kind, content.into_iter().collect(), Vec::new());
                    }
                },
                _ => {}
            }
            self.percepts.apply(change);
            self.changes += 1;
        }
    }

    /// Whether some percept has a pattern's kind and attributes.
    pub fn has(&self, pattern: &Seen, symbols: &Symbols) -> bool {
        self.percepts.iter().map(|(id, object)| seen(id, object, symbols)).any(|it| {
            it.kind == pattern.kind && pattern.attributes.iter().all(|(name, own)| it.attributes.get(name) == Some(own))
        })
    }

    /// The topmost sight at a point.
    pub fn sight_at(&self, point: [f32; 2]) -> Option<ObjectId> {
        let covers =
            |it: &&Sight| (0..2).all(|axis| (point[axis] - it.centre[axis] as f32).abs() <= it.size[axis] as f32 / 2.0);
        self.sights.values().rfind(covers).map(|sight| sight.object)
    }

    pub fn view(&self, symbols: &Symbols) -> View {
        let sights = self.sights.values().map(|sight| SightView {
            seen: seen(sight.object, &Object { kind: sight.kind, attributes: sight.features.clone() }, symbols),
            centre: sight.centre,
            size: sight.size,
            colour: symbols.name(sight.colour).into(),
            value: sight.value.as_ref().map(|value| write(value, symbols)),
        });
        View {
            percepts: self.percepts.iter().map(|(id, it)| seen(id, it, symbols)).collect(),
            sights: sights.collect(),
        }
    }
}
