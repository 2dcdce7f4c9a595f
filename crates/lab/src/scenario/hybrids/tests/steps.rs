//! A mind that follows a list of steps, traces all its news, and faults if that news does not add up.
//!
//! Steps are parted by `;`: `do ACTION NAME=VALUE` (and wait for its end), `start ...` (and go on), `cancel` (the last
//! one), `wait MS`, `until KIND` (is there), `draw`, `count`, `done`, `halt`, `crash` and `again`.
//! A value is `#OBJECT`, `$KIND.ATTRIBUTE`, or as its field reads it. Given the setting `watches`, it watches.

use mindwright_core::{
    ActionId, Adoption, Blueprint, Change, Cue, Diagnostic, Diagnostics, Ending, Keepsake, Mind, MindRequest, ObjectId,
    Percepts, Random, Step, Time, Value, saved,
};
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use std::sync::Arc;

#[derive(Clone)]
struct Steps {
    text: Arc<str>,
    watches: bool,
    place: Place,
    picture: Percepts,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Place {
    at: usize,
    running: Vec<ActionId>,
    awaited: Option<ActionId>,
    wakes: Option<Time>,
    count: u64,
    seed: u64,
}

pub fn load(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Arc<dyn Blueprint>> {
    let text = request.source.text();
    for step in text.split(';') {
        if let ["do" | "start", action, ..] = step.split_whitespace().collect::<Vec<_>>()[..] {
            let found = request.role.action_named(action, &request.interface.symbols);
            problems.keep(found.map_err(|problem| problem.at(request.source.locate(0..1))))?;
        }
    }
    let watches = request.settings.iter().any(|entry| entry.key == "watches");
    Some(Arc::new(Steps { text: text.into(), watches, place: Place::default(), picture: Percepts::default() }))
}

impl Blueprint for Steps {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(Steps { place: Place { seed, ..Place::default() }, ..self.clone() }))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        let (place, picture) = saved::decode(saved)?;
        Ok(Box::new(Steps { place, picture, ..self.clone() }))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        let mut place: Place = adoption.read("steps")?.unwrap_or_default();
        if self.text.starts_with("anew") {
            adoption.dropped.push("its place".into());
            place = Place::default();
        }
        adoption.kept.extend(&place.running);
        Ok(Box::new(Steps { place, ..self.clone() }))
    }

    fn watches(&self) -> bool {
        self.watches
    }
}

fn say(step: &mut Step<'_>, line: String) {
    let now = step.now.millis();
    step.trace.iter_mut().for_each(|trace| _ = writeln!(trace, "{now}: {line}"));
}

impl Steps {
    fn take(&mut self, change: &Change, step: &Step<'_>) -> Option<String> {
        let name = |symbol| step.symbols.name(symbol);
        let kind = |object| Some(name(self.picture.get(object)?.kind));
        let pair = |(attribute, value): (_, &Value)| format!("{}={}", name(attribute), value.describe(step.symbols));
        let line = match change {
            Change::Appear { kind, .. } => format!("+{}", name(*kind)),
            Change::Vanish { object } => format!("-{}", kind(*object)?),
            Change::Set { object, attribute, value } => format!("{}.{}", kind(*object)?, pair((*attribute, value))),
            Change::Add { object, attribute, value } => format!("+{}.{}", kind(*object)?, pair((*attribute, value))),
            Change::Remove { object, attribute, value } => format!("-{}.{}", kind(*object)?, pair((*attribute, value))),
            Change::Event { kind, attributes } => {
                attributes.iter().fold(format!("hears {}", name(*kind)), |line, it| line + " " + &pair((it.0, &it.1)))
            }
            Change::Reward(_) => "reward".into(),
            Change::Cue(cue) => match &**cue {
                Cue::Show(sight) => format!("sees {}", name(sight.kind)),
                Cue::Hide(_) => "loses sight".into(),
                Cue::Play(sound) => format!("sound {}", name(sound.kind)),
            },
            Change::Ended { action, ending } => {
                self.place.running.extract_if(.., |running| running == action).next()?;
                self.place.awaited.take_if(|awaited| awaited == action);
                match ending {
                    Ending::Done(Some(value)) => format!("ended with {}", value.describe(step.symbols)),
                    Ending::Done(None) => "ended done".into(),
                    other => format!("ended {other:?}").to_lowercase(),
                }
            }
        };
        self.picture.apply(change).then_some(line)
    }

    fn start(&mut self, words: &[&str], step: &mut Step<'_>) -> Result<ActionId, Diagnostic> {
        let (kind, symbols) = (step.role.action_named(words[0], step.symbols)?, &*step.symbols);
        let arguments = words[1..].iter().filter_map(|word| word.split_once('=')).map(|(name, text)| {
            let field = kind.argument_named(name, symbols)?;
            let value = match (text.strip_prefix('#'), text.strip_prefix('$').and_then(|it| it.split_once('.'))) {
                (Some(object), _) => object.parse().ok().map(|object| Value::Link(ObjectId(object))),
                (_, Some((kind, attribute))) => {
                    let found = self.picture.of_kind(symbols.find(kind).unwrap()).next();
                    found.and_then(|(_, object)| object.values(symbols.find(attribute)?).next().cloned())
                }
                _ => field.holds.read(text, symbols),
            };
            Ok((field.name, value.ok_or_else(|| field.refuse(text, symbols))?))
        });
        let action = step.start(kind.name, arguments.collect::<Result<_, Diagnostic>>()?)?;
        self.place.running.push(action);
        Ok(action)
    }
}

impl Mind for Steps {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        for change in step.changes {
            let line = self.take(change, step).ok_or_else(|| Diagnostic::error(format!("{change:?} does not fit")))?;
            say(step, line);
        }
        let text = self.text.clone();
        self.place.wakes.take_if(|wakes| *wakes <= step.now);
        while self.place.awaited.is_none() && self.place.wakes.is_none() {
            let Some(line) = text.split(';').nth(self.place.at) else { break };
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["until", kind] if self.picture.of_kind(step.symbols.intern(kind)).next().is_none() => break,
                ["do", ref rest @ ..] => self.place.awaited = Some(self.start(rest, step)?),
                ["start", ref rest @ ..] => _ = self.start(rest, step)?,
                ["cancel"] => self.place.running.last().into_iter().for_each(|action| step.cancel(*action)),
                ["wait", millis] => self.place.wakes = Some(step.now + Time::from_millis(millis.parse().unwrap())),
                ["draw"] => say(step, format!("draws {}", Random::new(self.place.seed).bits())),
                ["count"] => {
                    self.place.count += 1;
                    say(step, format!("counts {}", self.place.count));
                }
                ["done"] => step.verdict = Some(Ending::Done(None)),
                ["halt"] => step.has_halted = true,
                ["crash"] => return Err(Diagnostic::error("it crashed")),
                ["warn"] => step.warnings.push(Diagnostic::warning("it is wary")),
                ["again"] => self.place.at = usize::MAX,
                _ => {}
            }
            self.place.at = self.place.at.wrapping_add(1);
        }
        Ok(self.place.wakes)
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        say(step, "interrupted".into());
        (self.place.at, self.place.awaited, self.place.wakes) = (0, None, None);
        Ok(())
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        (self.place, self.picture) = (Place { seed, ..Place::default() }, Percepts::default());
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.place.count
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&(&self.place, &self.picture))
    }

    fn keepsake(&self) -> Keepsake {
        Keepsake::new("steps", &self.place)
    }
}
