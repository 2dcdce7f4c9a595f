//! Fills a chosen entry in from the facts, and turns it into an order.

use super::actions::{Plan, Slot, Voice, fit, loosen};
use super::senses::Senses;
use super::{Call, Deed, Design, Job, Lane, Target};
use crate::book::{Argument, Body, Interval, ResponseKind, Then};
use crate::choosing::{Choice, Outcome};
use crate::matcher::{Facts, Key, spell, text};
use mindwright_core::{Diagnostic, Ending, Random, Severity, Symbol, Symbols, Time, Value};

/// Why an action cannot start.
pub enum Refusal {
    Missing(Key),
    Misfit(Diagnostic),
}

/// Stands for the name of an argument that is interned only when the action starts.
pub const UNNAMED: Symbol = Symbol(u32::MAX);

impl Design {
    /// What a choice comes to, and its `predelay`.
    pub fn deed(
        &self,
        choice: &Choice,
        senses: &Senses<'_>,
        random: &mut Random,
    ) -> Result<Option<(Time, Deed)>, Refusal> {
        let (Outcome::Entry(id, kind), book) = (choice.outcome, &self.book) else { return Ok(None) };
        let (entry, plan) = (&book.entries[id as usize], &self.actions.plans[id as usize]);
        let mut time = |time: Option<Interval>| time.unwrap_or_default().draw(random);
        let is_aside = choice.option(book, |options| options.is_alongside.then_some(())).is_some()
            || matches!(plan, Plan::Declared { is_aside: true, .. });
        let mut deed = Deed {
            entry: id,
            lane: match kind {
                ResponseKind::Do | ResponseKind::Stop if !is_aside => Lane::Main,
                _ if kind.is_spoken() => Lane::Voice,
                _ => Lane::Aside,
            },
            action: None,
            arguments: Default::default(),
            line: (kind.is_spoken() || kind == ResponseKind::Print).then(|| entry.text.text(senses)),
            objects: entry.arguments.iter().filter_map(|it| senses.object_of(it.value.lone_fact()?)).collect(),
            pause: time(choice.option(book, |options| options.delay)),
            sequels: Vec::new(),
        };
        let missing = |argument: &Argument| Refusal::Missing(argument.value.lone_fact().unwrap_or(Key(0)));
        if let Plan::Declared { action, arguments, .. } = plan {
            deed.action = Some(*action);
            for (slot, argument) in arguments.iter().zip(&entry.arguments) {
                deed.arguments.push(match slot {
                    Slot::Fixed(name, value) => (*name, value.clone()),
                    Slot::FromFacts(field) => match argument.value.value(senses) {
                        Some(value) => {
                            (field.name, fit(field, value, senses.symbols()).map_err(|it| misfit(it, argument))?)
                        }
                        None if field.is_optional => continue,
                        None => return Err(missing(argument)),
                    },
                });
            }
        } else if matches!(plan, Plan::Undeclared | Plan::Verdict { .. }) {
            let symbols = senses.symbols();
            deed.action = symbols.find(&entry.text.written).filter(|_| matches!(plan, Plan::Undeclared));
            for argument in &entry.arguments {
                let value = argument.value.value(senses).ok_or_else(|| missing(argument))?;
                deed.arguments.push((symbols.find(&argument.name).unwrap_or(UNNAMED), loosen(value)));
            }
        }
        if let Some(then) = choice.option(book, |options| options.then.as_deref()) {
            let delay = time(Some(then.delay));
            deed.sequels.extend(target(then, senses).map(|target| (delay, Job::Pass(target, call(then, senses)))));
        }
        if let Some(fire) = choice.option(book, |options| options.fire.as_deref()) {
            let delay = time(Some(fire.delay));
            deed.sequels.extend(fire.target.value(senses).map(|target| (delay, Job::Fire(fire.what.clone(), target))));
        }
        Ok(Some((time(choice.option(book, |options| options.predelay)), deed)))
    }

    pub fn verdict(&self, deed: &Deed) -> Option<Ending> {
        let Plan::Verdict { is_success } = self.actions.plans[deed.entry as usize] else { return None };
        Some(if is_success {
            Ending::Done(deed.arguments.first().map(|(_, value)| value.clone()))
        } else {
            Ending::Failed
        })
    }

    /// The action that a deed starts, if any. It gives the deed what it still lacks for that.
    pub fn order(&self, deed: &mut Deed, symbols: &mut Symbols) -> Option<Symbol> {
        let entry = &self.book.entries[deed.entry as usize];
        if let Plan::Undeclared = self.actions.plans[deed.entry as usize] {
            deed.action = Some(symbols.intern(&entry.text.written));
            for ((name, _), argument) in deed.arguments.iter_mut().zip(&entry.arguments) {
                *name = symbols.intern(&argument.name);
            }
        }
        if let (Lane::Voice, Some(line), Body::Leaf(of_entry)) = (deed.lane, &deed.line, entry.body) {
            let (line, of_entry) = (Value::Text(line.clone()), of_entry.name());
            match self.actions.voice.as_ref()? {
                Voice::Declared { action, line: name, kind } => {
                    deed.action = Some(*action);
                    deed.arguments.push((*name, line));
                    if let Some(kind) = kind {
                        let value = kind.holds.read(of_entry, symbols);
                        deed.action = deed.action.filter(|_| value.is_some() || kind.is_optional);
                        deed.arguments.extend(value.map(|value| (kind.name, value)));
                    }
                }
                Voice::Undeclared(action) => {
                    deed.action = Some(symbols.intern(action));
                    deed.arguments.extend([(symbols.intern("text"), line), (symbols.intern("kind"), text(of_entry))]);
                }
            }
        }
        deed.action
    }
}

fn misfit(mut problem: Diagnostic, argument: &Argument) -> Refusal {
    problem.severity = Severity::Warning;
    problem.message += ", so the action was not started";
    Refusal::Misfit(problem.at(argument.span.locate()))
}

fn target(then: &Then, senses: &Senses<'_>) -> Option<Target> {
    let (written, symbols) = (&then.target.written, senses.symbols());
    let is = |word: &str| written.eq_ignore_ascii_case(word);
    let name = match () {
        () if is("self") => return Some(Target::Own),
        () if is("any") => return Some(Target::Any),
        () if is("all") => return Some(Target::All),
        () if is("from") => return Some(senses.cause.sender(symbols).map_or(Target::Own, Target::Agent)),
        () if is("subject") => senses.subject()?,
        () => then.target.value(senses)?,
    };
    Some(match loosen(name) {
        Value::Whole(agent) => Target::Agent(agent),
        name => Target::Named(spell(&name, symbols)),
    })
}

fn call(then: &Then, senses: &Senses<'_>) -> Call {
    let facts = then.contexts.iter().filter_map(|context| {
        let value = context.update(senses).after(senses.given(&context.name).as_ref(), senses.symbols())?;
        Some((context.name.clone(), value))
    });
    Call { concept: then.what.clone(), facts: facts.collect(), sender: None }
}
