//! What a model keeps of its rules through a reset, so that defining the same ones again compiles nothing.

use super::patterns::Note;
use super::{Book, Rule};
use crate::buffers::{BufferId, Owner};
use crate::engine::Engine;
use crate::schema::Slot;
use mindwright_core::{Map, Shared};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Archive {
    /// The rules that the model's body defined when it last ran.
    book: Shared<Book>,
    /// What was amiss with each side of a rule when it was first read, by its text.
    pub(super) notes: Map<String, Vec<Note>>,
}

/// How rules treat a buffer that they say nothing more about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Habits {
    name: Val,
    /// Whether it is cleared by a rule that tests it.
    pub harvested: bool,
    /// Whether a request waits for it to be free.
    pub queried: bool,
    searched: bool,
}

impl Habits {
    pub fn of(engine: &Engine, lisp: &Lisp, id: BufferId) -> Habits {
        let (buffer, settings) = (&engine.model.buffers[id], &engine.model.settings);
        let listed = |list: Val| lisp.iter(list).any(|name| name == buffer.name);
        Habits {
            name: buffer.name,
            harvested: buffer.owner != Owner::Mirror && !listed(settings.unharvested),
            queried: buffer.owner != Owner::Search && !listed(settings.unqueried),
            searched: engine.is_searchable(id),
        }
    }
}

/// What a rule was compiled from, and what defining it does to a model.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Context {
    pub form: Vec<Val>,
    pub slots: Vec<(Slot, Val)>,
    pub buffers: Vec<(BufferId, Habits)>,
    pub notes: Vec<Note>,
    /// The symbols that must name chunks.
    pub chunks: Vec<Val>,
    /// The buffers whose chunks it names, so that each of those must be a new one.
    pub copied: Vec<BufferId>,
    /// Whether a query was added to its conditions. The reference then reads its actions afresh every time.
    pub amended: bool,
    /// Whether its Lisp actions run in another order than they were written in.
    pub reordered: bool,
}

impl Archive {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        self.book.roots(roots);
    }
}

fn is_form(lisp: &mut Lisp, mut list: Val, form: &[Val]) -> Res<bool> {
    for item in form {
        let Some((first, rest)) = lisp.split(list) else { return Ok(false) };
        if first != *item && (first.is_symbol() || !lisp.equal(first, *item)?) {
            return Ok(false);
        }
        list = rest;
    }
    lisp.spend(form.len() / 4).map(|()| list.is_nil())
}

impl Engine {
    /// Starts a model with the rules of last time, none of which counts until it is defined again.
    pub(super) fn open_archive(&mut self) {
        if self.model.rules.merits.is_empty() {
            self.model.rules.book = self.definition.archive.book.clone();
        }
    }

    /// Keeps the rules that the model's body has defined.
    pub(super) fn close_archive(&mut self, lisp: &Lisp) {
        self.drop_undefined_rules(lisp);
        let (book, chunks) = (&self.model.rules.book, &self.model.chunks);
        // A network that has filed a chunk under another name suits only a model in which the two have merged.
        if !std::ptr::eq(&**book, &*self.definition.archive.book)
            && book.network.constants.iter().all(|name| chunks.true_name(*name) == *name)
        {
            self.definition.edit().archive.book = book.clone();
        }
    }

    /// Takes the rules of last time that have not been defined again out of the book.
    pub(super) fn drop_undefined_rules(&mut self, lisp: &Lisp) {
        let rules = &mut self.model.rules;
        if rules.book.rules.len() > rules.merits.len() {
            let kept = rules.book.rules[..rules.merits.len()].to_vec();
            let latest = kept.iter().map(|rule| (rule.name.value, rule.id)).collect();
            rules.book = Shared::new(Book { rules: kept, latest, ..Book::default() });
            self.model.rebuild_network(lisp);
        }
    }

    /// Defines the rule that came next last time, if `definition` would compile to it again. Gives whether it did.
    pub(super) fn recall_rule(&mut self, lisp: &mut Lisp, definition: Val) -> Res<bool> {
        let (book, index) = (self.definition.archive.book.clone(), self.model.rules.merits.len());
        let Some(rule) = book.rules.get(index).filter(|_| self.model.rules.built.is_none()) else { return Ok(false) };
        let mut warnings = Vec::new();
        if !is_form(lisp, definition, &rule.context.form)? || !self.still_suits(lisp, rule, &mut warnings) {
            return Ok(false);
        }
        self.settle_rule(lisp, rule, &warnings)?;
        if index < self.model.rules.book.rules.len() {
            self.enter_rule(lisp, rule.id).map(|()| true)
        } else {
            self.install_rule(lisp, rule.clone()).map(|_| true)
        }
    }

    /// Whether the buffers and slots are those that `rule` was compiled for, once its own new slots are declared.
    fn still_suits(&mut self, lisp: &Lisp, rule: &Rule, warnings: &mut Vec<String>) -> bool {
        let Context { buffers, slots, notes, .. } = &*rule.context;
        let same = |(id, habits): &(BufferId, Habits)| {
            *id < self.model.buffers.len() && Habits::of(self, lisp, *id) == *habits
        };
        let warns_in_full = |note: &Note| note.in_action && (note.kind.is_some() || self.shows_cautions());
        if !buffers.iter().all(same) || rule.context.amended && notes.iter().any(warns_in_full) {
            return false;
        }
        self.repeat_notes(lisp, rule.name.value, notes, warnings);
        slots.iter().all(|(slot, name)| self.model.schema.slots.get_index(*slot as usize) == Some(name))
    }
}

#[cfg(test)]
mod tests {
    use crate::Session;
    use mindwright_core::{Limits, Source};

    #[test]
    fn a_reset_keeps_the_book_unless_a_rule_has_changed() {
        let mut session = Session::new(Limits::default(), 1, None).unwrap();
        let mut book_after = |text: &str| {
            session.load(&Source::new("test.lisp", text)).unwrap();
            session.engine.model.rules.book.clone()
        };
        let first = book_after(
            "(defvar *n* 1) (defvar *padded* nil) (defvar *both* t)
             (define-model m
               (when *padded* (chunk-type padding filler))
               (p one =goal> undeclared 1 !eval! (> *n* 0) ==> +imaginal> other 2)
               (when *both* (p-fct `(two =goal> undeclared ,*n* ==> !output! (two ,*n*)))))",
        );
        assert!(std::ptr::eq(&*first, &*book_after("(reset)")));
        let changed = book_after("(setf *n* 2) (reset)");
        assert!(!std::ptr::eq(&*first, &*changed));
        assert!(std::ptr::eq(&*changed, &*book_after("(reset)")));
        let slots = |book: &super::Book| book.rules[0].context.slots.clone();
        assert_ne!(slots(&book_after("(setf *padded* t) (reset)")), slots(&changed), "its slots have moved");
        assert_eq!(book_after("(setf *both* nil) (reset)").rules.len(), 1);
        assert_eq!(book_after("(setf *both* t) (reset)").rules.len(), 2);
    }
}
