//! Whether one rule could do to a buffer what two did in turn, and if not, why not, in the reference's words.
//!
//! One rule tests a buffer once, before it acts, and can make one change and then one request. So the second of a pair
//! may rely only on what the first leaves for certain, and must not undo or wait for anything else that the first did.

use super::Style;
use super::outline::{Line, Use, lines_of};
use crate::spec::Relation;
use mindwright_lisp::Lisp;

const CLEARED: &str = "the buffer is explicitly cleared in the {} production";
const CHANGED_TWICE: &str = "the {} production makes both a modification and a modification request";
const TWO_REQUESTS: &str = "both productions make requests";
const QUERIES_DIFFER: &str = "the queries in both productions must be the same.";
const NAMES_NEW_CHUNK: &str = "the buffer variable cannot be used in the actions of the second production if there is a \
    request in the first production.";
const NOT_WAITING: &str = "when the first production makes a request and the second does not harvest it the second can \
    only query for state busy or buffer empty.";
const NOT_DONE: &str =
    "when the first production makes a request and the second harvests it the second can only query for state free";
const LEFT_FULL: &str = "either strict harvesting is enabled for the buffer and the combined production would leave the \
    buffer with a chunk while the original pair would have left it empty or ";

/// The reason why not, as an error.
type Verdict = Result<(), String>;

fn forbid(found: bool, reason: &str) -> Verdict {
    if found { Err(reason.into()) } else { Ok(()) }
}

/// What a pair of rules does with one buffer.
#[derive(Clone, Copy)]
pub(super) struct Meeting<'a> {
    pub first: Use<'a>,
    pub second: Use<'a>,
    pub style: Style,
    /// Whether the buffer is cleared after a rule that only tests it.
    pub harvested: bool,
}

impl Meeting<'_> {
    /// `names_chunk` is whether the second rule's actions use the name of the buffer's chunk.
    pub fn verdict(&self, lisp: &Lisp, names_chunk: bool) -> Verdict {
        match self.style {
            Style::Goal => self.as_goal(names_chunk),
            Style::Imaginal => self.as_imaginal(lisp, names_chunk),
            Style::Retrieval => self.as_retrieval(lisp),
            Style::Perceptual => self.as_percept(lisp),
            Style::Motor => self.as_motor(lisp),
        }
    }

    /// Checks each rule alone. `{}` in a reason stands for which rule it is.
    fn each(&self, check: impl Fn(Use) -> Verdict) -> Verdict {
        let both = [(self.first, "first"), (self.second, "second")];
        both.into_iter().try_for_each(|(rule, which)| check(rule).map_err(|reason| reason.replace("{}", which)))
    }

    /// Whether the second rule asks anything but `allowed`.
    fn asks_beyond(&self, lisp: &Lisp, allowed: &[[&str; 2]]) -> bool {
        lines_of(self.second.query).iter().any(|line| !allowed.iter().any(|words| line.says(lisp, *words)))
    }

    /// A rule that goes on while the first one's request is in progress may check only that it is.
    fn leaves_request_pending(&self, lisp: &Lisp) -> Verdict {
        forbid(self.asks_beyond(lisp, &[["STATE", "BUSY"], ["BUFFER", "EMPTY"]]), NOT_WAITING)
    }

    fn queries_differ(&self) -> bool {
        let (Some(first), Some(second)) = (self.first.query, self.second.query) else { return false };
        let all: Vec<_> = first.lines.iter().chain(&second.lines).map(|line| (line.slot, line.value)).collect();
        let distinct = (0..all.len()).filter(|index| !all[..*index].contains(&all[*index])).count();
        first.lines.len() != distinct || second.lines.len() != distinct
    }

    /// Whether the second rule's harvest would be lost, as one rule does not harvest a buffer that it acts on.
    /// An empty modification only put the harvest off, and can be left out.
    fn loses_harvest(&self) -> bool {
        let Use { modification, change_request, request, .. } = self.first;
        let acts = request.or(change_request).is_some() || !lines_of(modification).is_empty();
        self.harvested && self.second.only_tests() && acts
    }

    /// Whether the second rule tests a chunk that arrived, unasked, after the first one's harvest.
    fn tests_new_chunk(&self) -> bool {
        self.harvested && self.first.only_tests() && self.second.test.is_some()
    }

    fn as_goal(&self, names_chunk: bool) -> Verdict {
        let Meeting { first, second, .. } = *self;
        self.each(|rule| {
            forbid(rule.query.is_some(), "there are queries of the buffer in the {} production")?;
            forbid(rule.clears, CLEARED)?;
            forbid(rule.modification.and(rule.change_request).is_some(), CHANGED_TWICE)
        })?;
        if first.request.is_some() {
            forbid(second.request.is_some(), TWO_REQUESTS)?;
            let either = "either the buffer is being strict harvested or the buffer variable is used in the actions of \
                the second production.";
            forbid(second.only_tests() && (self.harvested || names_chunk), either)?;
            return forbid(second.test.is_some() && names_chunk, NAMES_NEW_CHUNK);
        }
        if first.modification.is_some() {
            let mixed = "one production makes a modification and the other makes a modification request";
            forbid(second.change_request.is_some(), mixed)?;
            return forbid(self.loses_harvest(), "unknown reason NO-GOAL-HARVESTING-OR-NULL-MOD");
        }
        forbid(self.loses_harvest() || self.tests_new_chunk(), "the buffer is being strict harvested.")
    }

    fn as_imaginal(&self, lisp: &Lisp, names_chunk: bool) -> Verdict {
        let Meeting { first, second, .. } = *self;
        let alone = self.each(|rule| {
            forbid(rule.clears, CLEARED)?;
            let both = "the {} production makes both a request and a modification request";
            forbid(rule.request.and(rule.change_request).is_some(), both)?;
            forbid(rule.modification.and(rule.change_request).is_some(), CHANGED_TWICE)
        });
        alone.and(forbid(first.request.and(second.request).is_some(), TWO_REQUESTS)).map_err(|reason| reason + ".")?;
        if first.request.or(first.change_request).is_some() {
            return self.after_imagining(lisp, names_chunk && first.request.is_some());
        }
        if first.modification.is_some() {
            let mixed = "the first production makes a modification and the second makes a modification request.";
            forbid(second.change_request.is_some(), mixed)?;
            let harvest = "the first production makes a modification request and the other makes a modification.";
            forbid(second.only_tests() && (self.loses_harvest() || self.queries_differ()), harvest)?;
        } else if first.test.and(second.test).is_some() {
            if first.query.and(second.query.or(second.change_request)).is_some() {
                let reason = format!("{LEFT_FULL}the queries in the productions are not the same.");
                return forbid(self.harvested || second.query.is_none() || self.queries_differ(), &reason);
            }
            return self.keeps_harvest(self.tests_new_chunk());
        }
        forbid(self.queries_differ(), QUERIES_DIFFER)
    }

    fn keeps_harvest(&self, lost: bool) -> Verdict {
        let reason = "strict harvesting is enabled for the buffer and either the first production cleared the buffer or \
            the combined production would leave the buffer with a chunk while the original pair would have left it empty.";
        forbid(lost, reason)
    }

    /// After the first rule has made the imaginal module busy.
    fn after_imagining(&self, lisp: &Lisp, names_chunk: bool) -> Verdict {
        let (second, new_chunk) = (self.second, self.first.request.is_some());
        let mixed = "the first production makes a modification request and the second makes a request.";
        forbid(second.request.is_some(), mixed)?;
        let (not_done, lost) = (self.asks_beyond(lisp, &[["STATE", "FREE"]]), self.loses_harvest());
        match (second.test, second.change(), second.query) {
            (None, ..) => self.leaves_request_pending(lisp),
            (_, None, Some(_)) => {
                let or = "the first production makes a request and the second harvests it so it can only query for \
                    state free.";
                forbid(lost || not_done, &format!("{LEFT_FULL}{or}"))
            }
            (_, None, None) if new_chunk => forbid(lost || names_chunk, &format!("{LEFT_FULL}{NAMES_NEW_CHUNK}")),
            (_, None, None) => self.keeps_harvest(lost),
            (.., None) => forbid(names_chunk, NAMES_NEW_CHUNK),
            _ if new_chunk && second.change_request.is_some() => {
                let and = "and the buffer variable cannot be used in the actions of the second.";
                forbid(not_done || names_chunk, &format!("{NOT_DONE} {and}"))
            }
            _ => forbid(not_done, &format!("{NOT_DONE}.")),
        }
    }

    /// The chunks of memory and perception may be read, and nothing else.
    fn only_reads(&self) -> Verdict {
        let changed = "buffer modification actions in {} production are not allowed.";
        self.each(|rule| forbid(rule.change_request.is_some(), changed))?;
        self.each(|rule| forbid(rule.modification.is_some(), changed).and(forbid(rule.clears, &format!("{CLEARED}."))))
    }

    fn as_retrieval(&self, lisp: &Lisp) -> Verdict {
        self.only_reads()?;
        match (self.first.request, self.second.test) {
            (Some(_), Some(_)) => Ok(()),
            (Some(_), None) => self.leaves_request_pending(lisp),
            (None, test) => {
                let stale = "strict harvesting should have prevented the buffer condition from matching in the second production.";
                forbid(self.first.test.and(test).is_some(), stale).and(forbid(self.queries_differ(), QUERIES_DIFFER))
            }
        }
    }

    fn as_percept(&self, lisp: &Lisp) -> Verdict {
        self.only_reads()?;
        let Meeting { first, second, .. } = *self;
        if first.request.is_some() {
            let seen = "the first production makes a request and the second production harvests the chunk.";
            forbid(second.test.is_some(), seen)?;
            forbid(second.request.is_some(), "both productions make a request.")?;
            return self.leaves_request_pending(lisp);
        }
        let stuffed = "the second production harvests a chunk which is there because of buffer stuffing or because \
            strict harvesting has been disabled.";
        let reason = if first.test.and(second.test).is_some() { stuffed } else { QUERIES_DIFFER };
        forbid(self.tests_new_chunk() || self.queries_differ(), reason)
    }

    fn as_motor(&self, lisp: &Lisp) -> Verdict {
        self.each(|rule| {
            forbid(rule.test.is_some(), "buffer tests in {} production are not allowed.")?;
            forbid(rule.clears, &format!("{CLEARED}."))
        })?;
        if self.first.request.is_none() {
            return forbid(self.queries_differ(), QUERIES_DIFFER);
        }
        forbid(self.second.request.is_some(), &format!("{TWO_REQUESTS}."))?;
        let waits = "when the first production makes a request the second can only query for state busy.";
        forbid(self.asks_beyond(lisp, &[["STATE", "BUSY"]]), waits)
    }
}

impl Line {
    /// Whether it is the query with this name and value.
    pub fn says(&self, lisp: &Lisp, words: [&str; 2]) -> bool {
        self.relation == Relation::Is && [lisp.word(self.slot), lisp.word(self.value)] == words
    }
}
