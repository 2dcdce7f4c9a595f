//! Fires a rule: runs its Lisp, and schedules its actions on buffers.

use super::compilation::Style;
use super::expressions::instantiate;
use super::{BufferAction, Effect, Rule, RuleId, SlotName, Step};
use crate::agenda::{Action, Content, Detail, Event, FIRST, LAST, Module};
use crate::buffers::{BufferId, Owner};
use crate::engine::Engine;
use crate::schema::{Slot, is_name};
use crate::spec::{Constraint, Spec};
use mindwright_lisp::{Lisp, Res, Val};

impl Engine {
    pub fn fire(&mut self, lisp: &mut Lisp, id: RuleId) -> Res<()> {
        self.fire_and_go_on(lisp, id).inspect_err(|_| self.mend_cycle())
    }

    #[inline(always)]
    fn fire_and_go_on(&mut self, lisp: &mut Lisp, id: RuleId) -> Res<()> {
        let (book, mut bindings) = (self.model.rules.book.lend(), std::mem::take(&mut self.model.rules.bindings));
        let rule = &book.rules[id as usize];
        (self.fired, self.model.rules.last_fired) = (self.fired + 1, Some(id));
        let unobserved = self.is_unobserved(lisp);
        self.take_effect(lisp, rule, &mut bindings, unobserved)?;
        if let Some(reward) = self.model.rules.merits.get(id as usize).and_then(|merit| merit.reward.some()) {
            self.schedule(0, Action::Rules(Step::TriggerReward(reward))).priority(LAST).add();
        }
        let (name, hooks, learns) =
            (rule.name.value, self.model.settings.cycle_hooks, self.model.compilation.settings.enabled);
        // The rule's own Lisp may have changed the hooks.
        let unobserved = unobserved && (rule.expressions.is_empty() || self.is_unobserved(lisp));
        let at_once = unobserved && self.runs_next_unseen(LAST, Detail::Medium);
        self.agenda.bypassed += i64::from(at_once);
        if at_once && hooks.is_nil() && !learns && std::ptr::eq(&*book, &*self.model.rules.book) {
            (self.model.rules.bindings, self.model.rules.busy) = (bindings, false);
            self.resolve_among(lisp, &book)?;
            self.model.rules.book.give_back(book);
            return Ok(());
        }
        self.model.rules.book.give_back(book);
        if !at_once {
            self.agenda.add_resolution(self.clock, LAST);
        }
        self.notify(lisp, hooks, &[name])?;
        if learns {
            self.learn_from(lisp, id, &bindings)?;
        }
        (self.model.rules.bindings, self.model.rules.busy) = (bindings, false);
        if at_once { self.resolve(lisp) } else { Ok(()) }
    }

    /// Whether nothing looks at the buffers or the agenda between a firing and its actions.
    /// A hook that only counts or logs firings cannot, and nor does compilation unless it has a hook or `:cia`.
    #[inline(always)]
    fn is_unobserved(&self, lisp: &Lisp) -> bool {
        let (hooks, compilation) = (self.model.settings.cycle_hooks, &self.model.compilation.settings);
        let is_blind = |hook: Val| lisp.calls_nothing(if hook.is_symbol() { lisp.function(hook).into() } else { hook });
        (hooks.is_nil() || lisp.rest(hooks).is_nil() && is_blind(lisp.first(hooks)))
            && !(compilation.enabled && self.compilation_looks_on())
    }

    #[inline(always)]
    fn take_effect(&mut self, lisp: &mut Lisp, rule: &Rule, bindings: &mut [Val], mut unobserved: bool) -> Res<()> {
        for effect in &rule.effects {
            match effect {
                Effect::Buffer(action)
                    if unobserved && !rule.copies_chunks && self.modify_at_once(lisp, action, bindings)? => {}
                Effect::Buffer(action) => self.act(lisp, rule, action, bindings)?,
                Effect::Clear(buffer) if unobserved && rule.only_requests && self.clear_at_once(*buffer) => {}
                Effect::Clear(buffer) => self.soon(Action::Clear(*buffer), 10.0, Detail::Medium),
                Effect::Erase(buffer) => self.soon(Action::Erase(*buffer), 90.0, Detail::High),
                Effect::Evaluate(index) => {
                    let evaluated = self.evaluate(lisp, rule, *index, bindings);
                    if !evaluated.map_err(|unwind| lisp.place(unwind, rule.name.position))? {
                        self.replace_nil(lisp, rule, *index, bindings)?;
                    }
                    unobserved &= self.is_unobserved(lisp);
                }
                Effect::Output(form) if self.verbose() || self.counts_events => {
                    self.print_output(lisp, rule, *form, bindings)?
                }
                Effect::Output(_) => self.agenda.bypassed += 1,
                Effect::Stop => self.stop_soon(lisp),
            }
        }
        Ok(())
    }

    #[cold]
    fn stop_soon(&mut self, lisp: &mut Lisp) {
        let details = lisp.string("Stopped by !stop!");
        self.schedule(0, Action::Break(details)).priority(LAST).by(Module::None, Detail::Low).quietly();
    }

    /// Makes a modification without an event, if that event would run next and nothing could tell.
    #[inline]
    fn modify_at_once(&mut self, lisp: &mut Lisp, action: &BufferAction, bindings: &[Val]) -> Res<bool> {
        let BufferAction { sign: '=', buffer, chunk: None, slots, plain: true } = action else { return Ok(false) };
        let recalled = self.model.compilation.settings.enabled && self.buffer_style(*buffer) == Style::Retrieval;
        let unseen = !recalled && self.runs_next_unseen(99.0, Detail::High);
        let chunks = &mut self.model.chunks;
        let known = || slots.iter().all(|(_, _, value)| chunks.is_known(value.value(bindings)));
        let Some(id) = self.model.buffers[*buffer].chunk.filter(|id| unseen && !chunks[*id].immutable && known())
        else {
            return Ok(false);
        };
        let held = &mut chunks[id];
        for (_, slot, value) in slots {
            if let SlotName::Fixed(slot) = slot {
                held.set(*slot, value.value(bindings));
            }
        }
        self.agenda.bypassed += 1;
        lisp.spend(1).map(|()| true)
    }

    /// Clears a percept's or an action's buffer without an event, if no event that is due could tell.
    /// Their chunks do not enter memory, and their modules never look at them.
    #[inline]
    fn clear_at_once(&mut self, id: BufferId) -> bool {
        let blind = |event: &Event| matches!(event.action, Action::Request(buffer, _) if self.model.buffers[buffer].is_bodily());
        let at_once = matches!(self.model.buffers[id].owner, Owner::Search | Owner::Actions)
            && !self.shows(Detail::Medium)
            && self.agenda.peek().is_some_and(|next| next.time == self.clock)
            && self.agenda.iter().take_while(|event| event.time == self.clock).all(blind);
        if at_once {
            (self.model.buffers[id].chunk, self.model.buffers[id].failure) = (None, false);
        }
        at_once
    }

    #[cold]
    fn replace_nil(&mut self, lisp: &mut Lisp, rule: &Rule, expression: u32, bindings: &mut [Val]) -> Res<()> {
        for output in rule.expressions[expression as usize].outputs.iter().map(|output| *output as usize) {
            if bindings[output].is_nil() {
                bindings[output] = Val::T;
                let text = "Attempt to bind variable ~s to nil on RHS of production ~s.  Value t used instead.";
                self.warn(lisp, text, &[rule.variables[output], rule.name.value])?;
            }
        }
        Ok(())
    }

    /// Carries out an `!output!`, which has an event that does nothing.
    #[cold]
    fn print_output(&mut self, lisp: &mut Lisp, rule: &Rule, form: Val, bindings: &[Val]) -> Res<()> {
        if self.counts_events {
            self.schedule(0, Action::Rules(Step::Note)).priority(FIRST).by(Module::None, Detail::Never).quietly();
        } else {
            self.agenda.bypassed += 1;
        }
        if !self.verbose() {
            return Ok(());
        }
        let value = lisp.free_of_charge(|lisp| instantiate(lisp, rule, bindings, form))?;
        match lisp.as_str(lisp.first(form)).map(str::to_owned) {
            Some(control) => self.trace(lisp, &control, &lisp.iter(value).skip(1).collect::<Vec<_>>()),
            None => self.trace(lisp, if value.is_cons() { "~{~S ~}" } else { "~S" }, &[value]),
        }
    }

    /// How an action that shows at `detail` is traced.
    #[inline]
    pub fn action_detail(&self, detail: Detail) -> Detail {
        if self.model.settings.trace_actions { detail } else { Detail::Never }
    }

    #[inline]
    fn soon(&mut self, action: Action, priority: f32, detail: Detail) {
        let detail = self.action_detail(detail);
        self.schedule(0, action).priority(priority).by(Module::Procedural, detail).add();
    }

    /// Schedules one action on a buffer.
    #[inline(never)]
    fn act(&mut self, lisp: &mut Lisp, rule: &Rule, action: &BufferAction, bindings: &[Val]) -> Res<()> {
        let (buffer, slots) = (action.buffer, self.model.schema.slots.len());
        let spec = self.specify(lisp, rule, action, bindings)?;
        let priority = match (action.sign, action.chunk.map(|chunk| chunk.value(bindings)), spec) {
            ('+', _, None) => return self.refuse_request(lisp),
            ('+', chunk, Some(spec)) => {
                match chunk {
                    None => self.soon(Action::Request(buffer, spec), 50.0, Detail::High),
                    Some(chunk) => self.soon(Action::RequestLike(buffer, chunk, spec), 99.0, Detail::Never),
                }
                return Ok(());
            }
            ('@', Some(chunk), _) if self.model.chunks.find(chunk).is_none() => {
                let text = "schedule-overwrite-buffer-chunk called with an invalid chunk name or spec ~S";
                return self.warn(lisp, text, &[chunk]);
            }
            ('@', chunk, spec) => {
                let content = chunk.map_or_else(|| self.described(lisp, spec.unwrap_or_default()), Content::Chunk);
                self.soon(Action::Overwrite(buffer, content), 90.0, Detail::High);
                90.0
            }
            (_, Some(chunk), _) => {
                let spec = self.spec_of(lisp, chunk)?;
                self.change(lisp, action, spec.unwrap_or_default())?
            }
            (_, None, spec) => self.change(lisp, action, spec.unwrap_or_default())?,
        };
        if self.model.schema.slots.len() > slots {
            self.soon(Action::Rules(Step::Extend(buffer)), priority + 1.0, Detail::High);
        }
        Ok(())
    }

    /// Drops a request that could not be put together.
    #[cold]
    pub fn refuse_request(&mut self, lisp: &mut Lisp) -> Res<()> {
        self.warn(lisp, "schedule-module-request called with an invalid chunk-spec NIL", &[])
    }

    /// Schedules a modification or a request for one, and gives its priority.
    #[inline]
    fn change(&mut self, lisp: &mut Lisp, action: &BufferAction, spec: Spec) -> Res<f32> {
        let (buffer, direct) = (action.buffer, action.sign == '=');
        let (command, priority) = if direct { ("mod-buffer-chunk", 100.0) } else { ("module-mod-request", 60.0) };
        if self.model.buffers[buffer].chunk.is_none() {
            let text = format!("schedule-{command} called with no chunk in buffer ~s");
            self.warn(lisp, &text, &[self.model.buffers[buffer].name])?;
        } else if !action.plain && Engine::flaw(&spec).is_some() {
            let parts =
                spec.iter().flat_map(|it| [lisp.intern(it.relation.sign()), self.model.schema.name(it.slot), it.value]);
            let parts: Vec<Val> = parts.collect();
            let parts = lisp.list(&parts);
            self.warn(lisp, &format!("schedule-{command} called with an invalid modification ~s"), &[parts])?;
        } else {
            let event = if direct { Action::Modify(buffer, spec) } else { Action::RequestChange(buffer, spec) };
            self.soon(event, priority, Detail::High);
        }
        Ok(priority)
    }

    /// The slots of an action with their values; nothing, after a warning, if a variable cannot name a slot.
    #[inline]
    pub(super) fn specify(
        &mut self,
        lisp: &mut Lisp,
        rule: &Rule,
        action: &BufferAction,
        bindings: &[Val],
    ) -> Res<Option<Spec>> {
        let mut spec = self.agenda.new_spec();
        for &(relation, slot, term) in &action.slots {
            let slot = match slot {
                SlotName::Fixed(slot) => slot,
                SlotName::Variable(name) => {
                    let named = self.slot_named(lisp, bindings[name as usize], rule.variables[name as usize])?;
                    let Some(slot) = named else { return Ok(None) };
                    slot
                }
            };
            let value = match term {
                super::Term::Constant(list) if !action.plain => instantiate(lisp, rule, bindings, list)?,
                term => term.value(bindings),
            };
            spec.push(Constraint { relation, slot, value });
        }
        Ok(Some(spec))
    }

    /// The slot that the value of `variable` names, which is declared if it is new.
    #[cold]
    fn slot_named(&mut self, lisp: &mut Lisp, name: Val, variable: Val) -> Res<Option<Slot>> {
        if let Some(slot) = self.model.schema.slot(name) {
            return Ok(Some(slot));
        }
        if is_name(lisp, name) {
            return lisp.account(64).map(|()| Some(self.model.schema.edit().extend(name)));
        }
        if !name.is_symbol() {
            self.warn(lisp, "~s cannot be used as a slot name because it is not a symbol or string.", &[name])?;
        } else if !lisp.is_keyword(name) {
            let text = "~s cannot be used as a slot name because it does not start with an alphanumeric character.";
            self.warn(lisp, text, &[name])?;
        }
        let text = "Invalid slot-name ~s in instantiation of chunk spec for variable ~s";
        self.refuse(lisp, text, &[name, variable]).map(|_| None)
    }
}
