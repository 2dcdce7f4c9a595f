//! Adds rules to a model, and takes them out.

use super::patterns::side_key;
use super::syntax::Parser;
use super::{Merit, Rule, RuleId, Rules, Test};
use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::output::{literal, written};
use crate::schema::is_name;
use crate::spec::{quoting, tokens};
use mindwright_core::{Diagnostic, Set};
use mindwright_lisp::{Lisp, Res, Val};

impl Rule {
    /// The buffers whose chunks it tests, and those that it acts on.
    pub fn buffers(&self) -> impl Iterator<Item = BufferId> {
        let acted = self.actions.iter().filter(|action| action.sign != '!').map(|action| action.buffer).collect();
        let read = self.conditions.iter().filter(|condition| condition.sign == '=').map(|condition| condition.buffer);
        read.chain(super::variables::last_of_each(acted, |buffer| *buffer))
    }
    /// The buffers that must hold a chunk, or must not, for it to match.
    fn gates(&self) -> impl Iterator<Item = BufferId> {
        self.tests.iter().map_while(|test| if let Test::Holds { buffer, .. } = test { Some(*buffer) } else { None })
    }
}

impl Rules {
    pub(super) fn note_refused(&mut self, buffers: Vec<BufferId>) {
        for buffer in buffers {
            if self.refused.iter().all(|(_, known)| *known != buffer) {
                self.refused.push((self.merits.len(), buffer));
            }
        }
    }

    /// The buffers that rules use, in the order of their first use. A rule counts once its statements have been read.
    pub fn used_buffers(&self) -> Set<BufferId> {
        let defined = self.book.rules[..self.merits.len()].iter().enumerate();
        let defined = defined.flat_map(|(place, rule)| rule.buffers().map(move |buffer| (place, buffer)));
        let mut all: Vec<_> = self.refused.iter().copied().chain(defined).collect();
        all.sort_by_key(|(place, _)| *place);
        all.into_iter().map(|(_, buffer)| buffer).collect()
    }
}

impl Engine {
    /// `p`: defines a rule and gives its name, or warns and gives `nil`.
    pub fn define_rule(&mut self, lisp: &mut Lisp, definition: Val) -> Res<Val> {
        self.undisturbed(|engine| {
            if !engine.recall_rule(lisp, definition)? {
                let Some(mut rule) = engine.draft_rule(lisp, definition)? else { return Ok(Val::NIL) };
                if rule.name.position == 0 {
                    // A program has made it, so its place is the call.
                    rule.name.position = lisp.caller();
                }
                let id = engine.install_rule(lisp, rule)?;
                engine.check_later_style(lisp, id)?;
            }
            Ok(lisp.first(definition))
        })
    }

    /// Does `work` as if in a run, so that the Lisp that it calls cannot reset or delete the model under it.
    pub(super) fn undisturbed<T>(&mut self, work: impl FnOnce(&mut Engine) -> T) -> T {
        let running = std::mem::replace(&mut self.running, true);
        let result = work(self);
        self.running = running;
        result
    }

    /// Compiles a rule, with its warnings and the chunks that it needs, but does not add it to the model.
    pub fn draft_rule(&mut self, lisp: &mut Lisp, definition: Val) -> Res<Option<Rule>> {
        let all = tokens(lisp, definition)?;
        let name = lisp.first(definition);
        lisp.spend(all.len().saturating_mul(8 + all.len() / 64))?;
        lisp.reserve(256 * all.len())?;
        let (warnings, notes) = Default::default();
        let mut parser = Parser { engine: self, lisp, name, warnings, notes, familiar: false, acting: false };
        let (parsed, warnings) = (parser.rule(&all), parser.warnings);
        match parsed.and_then(|rule| self.compile_rule(lisp, rule)) {
            Ok(mut rule) => {
                if rule.context.amended && !rule.context.notes.is_empty() {
                    let text = &all[1 + usize::from(rule.documentation.is_true())..];
                    self.definition.edit().archive.notes.swap_remove(&side_key(lisp, text));
                }
                self.compile_expressions(lisp, &mut rule)?;
                self.settle_rule(lisp, &rule, &warnings).map(|()| Some(rule))
            }
            Err(mistake) => {
                let mut mistake = mistake.after(quoting(lisp, "No production defined for ", &all, "."));
                mistake.warnings.extend(warnings.into_iter().rev());
                mistake.warnings.push(format!("--- end of warnings for undefined production {} ---", lisp.show(name)));
                self.admit(lisp, *mistake).map(|()| None)
            }
        }
    }

    /// Prints a sound rule's warnings, and makes the chunks that it names.
    pub(super) fn settle_rule(&mut self, lisp: &mut Lisp, rule: &Rule, warnings: &[String]) -> Res<()> {
        warnings.iter().try_for_each(|warning| self.warn(lisp, &literal(warning), &[]))?;
        if rule.context.reordered {
            let text = "RHS !bind!, !eval!, and/or !output! actions of production ~s had to be reordered because of \
                interdependencies of variables.";
            self.warn(lisp, text, &[rule.name.value])?;
            let text = "If those actions have side effects check the actions carefully to ensure proper operation.";
            self.warn(lisp, text, &[])?;
        }
        rule.context.copied.iter().for_each(|buffer| self.model.buffers[*buffer].needs_copies = true);
        rule.context.chunks.iter().try_for_each(|name| self.make_named_chunk(lisp, *name))
    }

    /// Makes an empty chunk for a symbol in a rule that names none. One such as `+` cannot have one, but still works.
    fn make_named_chunk(&mut self, lisp: &mut Lisp, name: Val) -> Res<()> {
        if self.model.chunks.is_known(name) || lisp.is_keyword(name) || is_name(lisp, name) {
            return self.ensure_chunk(lisp, name);
        }
        self.caution(lisp, "Creating chunk ~S with no slots", &[name])?;
        let text = "Invalid chunk definition: (~S ISA CHUNK) chunk name must be a symbol starting with an alphanumeric \
            character.";
        self.warn(lisp, text, &[name])
    }

    /// Adds a compiled rule to the model.
    pub fn install_rule(&mut self, lisp: &mut Lisp, mut rule: Rule) -> Res<RuleId> {
        self.drop_undefined_rules(lisp);
        let book = self.model.rules.book.edit();
        let id = book.rules.len() as RuleId;
        (rule.id, rule.predecessor) = (id, book.latest.insert(rule.name.value, id));
        book.network.insert(lisp, &self.model.chunks, &mut rule);
        book.rules.push(rule);
        self.enter_rule(lisp, id).map(|()| id)
    }

    /// Brings the next rule of the book into force.
    pub(super) fn enter_rule(&mut self, lisp: &mut Lisp, id: RuleId) -> Res<()> {
        let (settings, rules) = (&self.model.settings, &mut self.model.rules);
        let Rule { name, predecessor, ref context, .. } = *rules.rule(id);
        let size = 256 * context.form.len();
        rules.merits.push(Merit::new(lisp, rules.settings.initial_utility, settings.action_time));
        lisp.account(size)?;
        if let Some(old) = predecessor.filter(|old| !rules.merits[*old as usize].removed) {
            let problem =
                Diagnostic::warning(format!("this replaces the earlier rule `{}`", written(lisp, name.value)));
            self.report(lisp, name.position, problem);
            self.warn(lisp, "Production ~S already exists and it is being redefined.", &[name.value])?;
            self.remove_rule(lisp, old)?;
        }
        if self.model.rules.built.is_some() {
            self.note_new_buffers(lisp, id)?;
            self.notify(lisp, self.model.rules.settings.add_hooks, &[name.value])?;
        }
        self.resolve_now();
        Ok(())
    }

    pub fn remove_rule(&mut self, lisp: &mut Lisp, id: RuleId) -> Res<()> {
        let merit = &mut self.model.rules.merits[id as usize];
        (merit.removed, merit.disabled) = (true, true);
        if self.model.settings.use_tree && self.model.rules.built.is_some() {
            let text = "Removing productions not supported when :use-tree is set to t - tree removal not implemented.";
            self.caution(lisp, text, &[])?;
        }
        Ok(())
    }

    /// The buffers by whose states the reference sorts the rules of the model's body, unless it uses its tree.
    pub(super) fn sorting_buffers(&self) -> Set<BufferId> {
        let rules = &self.model.rules;
        let count = rules.built.filter(|_| !self.model.settings.use_tree).unwrap_or(0);
        rules.book.rules[..count as usize].iter().flat_map(Rule::gates).collect()
    }

    fn note_new_buffers(&mut self, lisp: &mut Lisp, id: RuleId) -> Res<()> {
        if self.model.rules.outgrown || !self.shows_cautions() {
            return Ok(());
        }
        let known = self.sorting_buffers();
        if known.is_empty() || self.model.rules.rule(id).gates().all(|buffer| known.contains(&buffer)) {
            return Ok(());
        }
        self.model.rules.outgrown = true;
        let text = "Adding production ~s outside of the model definition uses one or more buffers not in the model \
            definition which turns off the buffer test performance improvement.";
        self.caution(lisp, text, &[self.model.rules.name(id)])
    }
}
