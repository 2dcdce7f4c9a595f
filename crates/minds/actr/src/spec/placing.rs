//! What a program or a rule describes for a buffer to hold. A doubtful description is judged only when it is placed.

use super::values::{Term, resolve, unwrap, wrap};
use super::{Pattern, Spec, is_variable, tokens};
use crate::agenda::Content;
use crate::buffers::BufferId;
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};

impl Engine {
    /// What a program gives for a buffer: a chunk's name, a chunk-spec, or a list that describes one.
    pub fn content(&mut self, lisp: &mut Lisp, given: Val) -> Res<Option<Content>> {
        if given.is_nil() {
            return Ok(Some(Content::Doubtful(given)));
        } else if given.is_symbol() {
            return Ok(self.model.chunks.find(given).map(|_| Content::Chunk(given)));
        }
        let Some(given) = given.is_cons().then_some(given).or_else(|| resolve(lisp, given)) else { return Ok(None) };
        let terms = if given.is_cons() {
            let items = tokens(lisp, given)?;
            let patterns = self.describe(lisp, &items, |engine, lisp, _, slot| Err(engine.bad_slot(lisp, slot)));
            patterns.ok().map(|patterns| patterns.into_iter().map(Pattern::term).collect())
        } else {
            unwrap(lisp, given)
        };
        let spec = terms.and_then(|terms| self.contents(lisp, &terms));
        let sound = if given.is_cons() { Content::Listed } else { Content::Spec };
        Ok(Some(spec.map_or(Content::Doubtful(given), sound)))
    }

    /// The content that a rule's action describes.
    pub fn described(&self, lisp: &mut Lisp, spec: Spec) -> Content {
        if Engine::flaw(&spec).is_some() {
            Content::Doubtful(self.spec_value(lisp, &spec))
        } else {
            Content::Spec(spec)
        }
    }

    /// `terms`, if they do nothing but give each of some slots a value.
    fn contents(&self, lisp: &Lisp, terms: &[Term]) -> Option<Spec> {
        let plain = terms.iter().all(|term| !lisp.is_keyword(term.slot) && !is_variable(lisp, term.value));
        self.constraints(terms).filter(|spec| plain && Engine::flaw(spec).is_none())
    }

    /// Places a doubtful description, or warns. If it `clears`, the buffer's chunk first goes to memory.
    #[cold]
    pub fn place_doubtful(
        &mut self,
        lisp: &mut Lisp,
        id: BufferId,
        given: Val,
        requested: bool,
        clears: bool,
    ) -> Res<Val> {
        let command = if clears { "set-buffer-chunk" } else { "overwrite-buffer-chunk" };
        let terms = match given.is_list() {
            true => self.define_spec(lisp, given, true, true)?.map(|(terms, _)| terms),
            false => unwrap(lisp, given),
        };
        let Some(terms) = terms else {
            let text = format!("{command} called with an invalid chunk name or chunk-spec ~S");
            return self.warn(lisp, &text, &[given]).map(|()| Val::NIL);
        };
        let value = wrap(lisp, &terms);
        if clears && self.model.buffers[id].chunk.is_some() {
            lisp.holding(|lisp| {
                lisp.hold(value);
                self.clear_buffer(lisp, id)
            })?;
        }
        self.model.buffers[id].requested = requested;
        let (spec, fault) = if self.model.buffers[id].needs_copies {
            let sound = super::commands::definition(self, lisp, &[value])?.is_true();
            let slots: Vec<Term> = terms.into_iter().filter(|term| !lisp.is_keyword(term.slot)).collect();
            (self.constraints(&slots).filter(|_| sound), "failed to convert")
        } else {
            self.own_chunk(lisp, id)?;
            (self.contents(lisp, &terms), "could not convert given")
        };
        match spec.map(Content::Spec) {
            Some(content) if clears => self.set_buffer(lisp, id, content, requested),
            Some(content) => self.overwrite_buffer(lisp, id, content, requested),
            None => self.refuse(lisp, &format!("{command} {fault} chunk-spec to a chunk"), &[]),
        }
    }
}
