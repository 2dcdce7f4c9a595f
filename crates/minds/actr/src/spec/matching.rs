//! Matching chunks against a program's specification, which may have variables and tests of its own.

use super::values::{Term, unwrap};
use super::{RELATIONS, Relation};
use crate::chunks::ChunkId;
use crate::engine::Engine;
use mindwright_lisp::{Kind, Lisp, Res, Val, fail};

struct Matcher {
    /// Last first, without request parameters.
    terms: Vec<Term>,
    /// The function that replaces each relation, or `nil`.
    tests: [Val; RELATIONS.len()],
    /// What the name of a variable starts with.
    mark: char,
}

/// Whether `value` is a symbol of several characters that starts with `mark`.
pub(super) fn is_marked(lisp: &Lisp, value: Val, mark: char) -> bool {
    let mut letters = if value.is_symbol() { lisp.name(value) } else { "" }.chars();
    letters.next().is_some_and(|first| first.eq_ignore_ascii_case(&mark)) && letters.next().is_some()
}

/// A character, or the one in a string.
pub(super) fn character(lisp: &Lisp, value: Val) -> Option<char> {
    match value.kind() {
        Kind::Char(c) => Some(c),
        _ => lisp.as_str(value)?.parse().ok(),
    }
}

/// The value of the keyword argument `name`.
fn option(lisp: &Lisp, options: &[Val], name: &str) -> Option<Val> {
    options.chunks_exact(2).find(|pair| lisp.word(pair[0]) == name).map(|pair| pair[1])
}

impl Matcher {
    /// Nothing, after a warning that names `command`, if the arguments are wrong.
    fn new(engine: &mut Engine, lisp: &mut Lisp, command: &str, spec: Val, options: &[Val]) -> Res<Option<Matcher>> {
        let names = RELATIONS.map(|(sign, _)| format!(":{sign}TEST"));
        let known = |key: &str| matches!(key, ":VARIABLE-CHAR" | ":CHUNKS") || names.iter().any(|name| name == key);
        if !options.chunks(2).all(|pair| pair.len() == 2 && known(lisp.word(pair[0]))) {
            return fail(format!("`{command}` takes tests such as `:=test`, and `:variable-char`, each with a value"));
        }
        let Some(mut terms) = unwrap(lisp, spec) else {
            let text = format!("~s is not a valid chunk-spec or chunk-spec id in call to {command}.");
            return engine.refuse(lisp, &text, &[spec]).map(|_| None);
        };
        let given = option(lisp, options, ":VARIABLE-CHAR").unwrap_or(Val::char('='));
        let Some(mark) = character(lisp, given) else {
            let text = format!("~s is not a valid variable character in call to {command}.");
            return engine.refuse(lisp, &text, &[given]).map(|_| None);
        };
        terms.retain(|term| !lisp.is_keyword(term.slot));
        terms.reverse();
        Ok(Some(Matcher { terms, tests: names.map(|name| option(lisp, options, &name).into()), mark }))
    }

    fn test(&self, engine: &mut Engine, lisp: &mut Lisp, relation: Relation, held: Val, wanted: Val) -> Res<bool> {
        match self.tests[relation as usize] {
            Val::NIL => Ok(relation.holds(lisp, &engine.model.chunks, held, wanted)),
            test => engine.call_hook(lisp, test, &[held, wanted]).map(Val::is_true),
        }
    }

    fn admits(&self, engine: &mut Engine, lisp: &mut Lisp, name: Val) -> Res<bool> {
        let Some(id) = engine.model.chunks.find(name) else {
            let text = "~s does not name a chunk in call to match-chunk-spec-p.";
            return engine.refuse(lisp, text, &[name]).map(|_| false);
        };
        lisp.spend(1 + self.terms.len().pow(2) / 8)?;
        let mut waiting = Vec::new();
        for term in &self.terms {
            let fixed = !is_marked(lisp, term.slot, self.mark);
            let filled = read(engine, id, term.slot).is_true();
            if fixed && term.relation.needs_filled(term.value).is_some_and(|needed| needed != filled) {
                return Ok(false);
            }
            waiting.extend((!fixed || term.value.is_true()).then_some(*term));
        }
        self.satisfies(engine, lisp, id, waiting)
    }

    /// Tests or binds each term as soon as it can, and at the end takes a variable with no value as `nil`.
    fn satisfies(&self, engine: &mut Engine, lisp: &mut Lisp, id: ChunkId, mut waiting: Vec<Term>) -> Res<bool> {
        let mut bindings: Vec<(Val, Val)> = Vec::new();
        while !waiting.is_empty() {
            let known = |item: Val| match is_marked(lisp, item, self.mark) {
                true => bindings.iter().find(|(variable, _)| *variable == item).map(|(_, value)| *value),
                false => Some(item),
            };
            let ready = |term: &Term| {
                known(term.slot).is_some() && (term.relation == Relation::Is || known(term.value).is_some())
            };
            let term = waiting.remove(waiting.iter().position(ready).unwrap_or(0));
            let (held, wanted) = (known(term.slot).map(|slot| read(engine, id, slot)), known(term.value));
            match held {
                Some(held) if wanted.is_none() && term.relation == Relation::Is && held.is_true() => {
                    bindings.push((term.value, held));
                }
                _ if wanted.is_none() && term.relation == Relation::Is => return Ok(false),
                _ if self.test(engine, lisp, term.relation, held.into(), wanted.into())? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}

fn read(engine: &Engine, id: ChunkId, slot: Val) -> Val {
    engine.visible(engine.model.schema.slot(slot).map(|slot| engine.model.chunks[id].slots.get(slot)).into())
}

/// `(match-chunk-spec-p chunk spec option...)`
pub(super) fn matches(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let matcher = Matcher::new(engine, lisp, "match-chunk-spec-p", arguments[1], &arguments[2..])?;
    matcher.map_or(Ok(false), |matcher| matcher.admits(engine, lisp, arguments[0])).map(Val::from)
}

/// `(find-matching-chunks spec option...)`. The result is in the reverse order of the candidates.
pub(super) fn find(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let Some(matcher) = Matcher::new(engine, lisp, "find-matching-chunks", arguments[0], &arguments[1..])? else {
        return Ok(Val::NIL);
    };
    let candidates = match option(lisp, &arguments[1..], ":CHUNKS").filter(|chunks| lisp.word(*chunks) != ":ALL") {
        None => engine.model.chunks.names().rev().collect(),
        Some(list) if list.is_list() => lisp.items(list)?,
        Some(other) => {
            let text = "~S is not a valid value for the :chunks keyword parameter to find-matching-chunks.";
            return engine.refuse(lisp, text, &[other]);
        }
    };
    candidates.into_iter().try_fold(Val::NIL, |found, name| {
        Ok(if matcher.admits(engine, lisp, name)? { lisp.cons(name, found) } else { found })
    })
}
