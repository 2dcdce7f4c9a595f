//! One cognitive cycle: the last one's changes take effect, and then every rule that matches fires for every binding.

use super::{Spaced, State, Turn};
use crate::matching::{Matcher, Spent};
use crate::processors::{Atom, Command, Modality};
use crate::program::{Action, Deed, Rule, Term};
use crate::words::{Word, Words};
use mindwright_core::{Diagnostic, Limits, Time};

/// How many commands are remembered, to find the one at fault.
const RECENT_COMMANDS: usize = 8;

/// The work of sending a command or starting an action, apart from that of copying its text.
const COMMAND_WORK: usize = 50;

impl Turn<'_, '_> {
    pub(super) fn cycle(&mut self, now: Time) -> Result<(), Diagnostic> {
        let program = self.program;
        self.state.cycles += 1;
        self.state.next_cycle = now + self.state.cycle_time(program);
        self.settle().map_err(|Spent| self.too_much_work(self.busiest_rule()))?;

        let State { memory, lexicon, random, .. } = &mut *self.state;
        let (budget, scratch) = (&mut self.room.budget, &mut self.room.matching);
        let matched = Matcher { program, lexicon, random, budget, scratch }.update(memory);
        matched.map_err(|rule| self.too_much_work(rule))?;
        let State { memory, lexicon, .. } = &mut *self.state;
        lexicon.sweep(&program.constants, memory.items(), &mut self.room.marks);
        if memory.bytes() + lexicon.surviving_bytes() > program.limits.memory_mib.saturating_mul(1 << 20) {
            let message = format!("working memory has outgrown {} MiB", program.limits.memory_mib);
            let problem = Diagnostic::error(message).help(Limits::how_to_raise("memory_mib"));
            return Err(problem.at(program.source.locate(program.rules[self.busiest_rule()].place.clone())));
        }

        if self.step.trace.is_some() {
            self.account_for_cycle(now);
        }
        self.fire_all(now)?;
        self.drop_passing();

        let state = &mut *self.state;
        let (is_still, due) = (state.memory.is_still(), state.body.due());
        state.is_asleep = is_still && due.is_none();
        state.quiet_until = due.filter(|_| is_still).unwrap_or(now);
        if !state.is_asleep {
            state.body.mark(state.next_cycle);
        }
        Ok(())
    }

    /// News that no rule asks for brings no cycle, so its words are swept here. In a still memory, only items hold words.
    pub(super) fn sweep_between_cycles(&mut self) {
        let State { memory, lexicon, to_delete, to_add, world, .. } = &mut *self.state;
        if memory.is_still() && to_delete.is_empty() && to_add.is_empty() && world.passing.is_empty() {
            lexicon.sweep(&self.program.constants, memory.items(), &mut self.room.marks);
        }
    }

    fn settle(&mut self) -> Result<(), Spent> {
        let (network, State { memory, to_delete, to_add, .. }) = (&self.program.network, &mut *self.state);
        let budget = &mut self.room.budget;
        to_delete.drain(..).try_for_each(|item| budget.spend(memory.delete(network, &item).unwrap_or(0)))?;
        to_add.drain(..).try_for_each(|item| budget.spend(memory.add(network, &item).unwrap_or(0)))
    }

    fn fire_all(&mut self, now: Time) -> Result<(), Diagnostic> {
        let (mut firings, mut bindings) =
            (std::mem::take(&mut self.room.firings), std::mem::take(&mut self.room.bindings));
        for (rule, binding) in self.state.memory.firings() {
            firings.push(rule);
            bindings.extend(binding);
        }
        let mut rest = &bindings[..];
        for index in firings.drain(..) {
            let rule = &self.program.rules[index];
            let binding;
            (binding, rest) = rest.split_at(rule.variables.len());
            self.trace_firing(now, rule, binding);
            if self.wants_notes() {
                self.note_firing(now, rule, binding);
            }
            self.room.budget.spend(1).map_err(|Spent| self.too_much_work(index))?;
            for (action, at) in rule.actions.iter().zip(0..) {
                let is_inward =
                    matches!(action.deed, Deed::Add | Deed::Delete | Deed::AddWithProbability(_) | Deed::Log);
                let bytes = |term: &Term| self.state.lexicon.atom(&self.program.constants, term.value(binding)).bytes();
                let work = match is_inward {
                    true => 1 + action.terms.len() / 8,
                    false => COMMAND_WORK + action.terms.iter().map(bytes).sum::<usize>() / 8,
                };
                self.room.budget.spend(work).map_err(|Spent| self.too_much_work(index))?;
                self.perform(now, action, (index as u32, at), binding)
                    .map_err(|problem| problem.at(self.program.source.locate(action.place.clone())))?;
            }
        }
        bindings.clear();
        (self.room.firings, self.room.bindings) = (firings, bindings);
        Ok(())
    }

    fn perform(&mut self, now: Time, action: &Action, origin: (u32, u32), binding: &[Word]) -> Result<(), Diagnostic> {
        let item: Words = action.terms.iter().map(|term| term.value(binding)).collect();
        let given = self.step.orders.len();
        match &action.deed {
            Deed::Add => {
                self.trace_action(now, "Add", &item);
                self.state.to_add.push(item);
            }
            Deed::Delete => {
                self.trace_action(now, "Delete", &item);
                self.state.to_delete.push(item);
            }
            Deed::AddWithProbability(chance) => {
                let drawn = chance.as_word().and_then(|name| self.state.body.cognitive(&self.program.parameters, name));
                let is_added = self.state.random.unit() < drawn.or(chance.as_number()).unwrap_or(0.0);
                self.trace_action(now, if is_added { "Add by chance" } else { "Skip by chance" }, &item);
                self.state.to_add.extend(is_added.then_some(item));
            }
            Deed::Log => self.trace_action(now, "Log", &item),
            Deed::SendToMotor => {
                self.trace_action(now, "Send_to_motor", &item);
                // A command arrives in the cycle's last millisecond, so the next cycle finds its processor busy.
                self.send(Time(self.state.next_cycle.0 - Time::from_millis(1).0), &item, origin)?;
            }
            Deed::SendToTemporal => {
                self.trace_action(now, "Send_to_temporal", &item[1..]);
                self.send(now, &item, origin)?;
            }
            Deed::SendToWorld { action, arguments } => self.send_to_world(now, action, arguments, &item)?,
            Deed::CancelInWorld { action } => self.cancel_in_world(action),
        }
        if self.wants_notes() && !matches!(action.deed, Deed::Add | Deed::Delete) {
            let words: Words = action.terms.iter().map(|term| term.value(binding)).collect();
            self.note_command(now, &action.deed, &words, given);
        }
        Ok(())
    }

    fn send(&mut self, at: Time, words: &[Word], origin: (u32, u32)) -> Result<(), Diagnostic> {
        self.spell(words);
        let command = Command::read(&self.room.atoms).map_err(|mistake| mistake.diagnostic)?;
        self.state.body.command(at, command);
        if self.state.commands.len() == RECENT_COMMANDS {
            self.state.commands.remove(0);
        }
        self.state.commands.push(origin);
        Ok(())
    }

    /// Points a fault in the body at the latest command to the processor that had it.
    pub(super) fn blame(&self, fault: Diagnostic) -> Diagnostic {
        let (program, commands) = (self.program, self.state.commands.iter().rev());
        let mut actions = commands.map(|&(rule, action)| &program.rules[rule as usize].actions[action as usize]);
        let processor = match self.state.body.at_fault() {
            Some(Modality::Manual) => "Manual",
            Some(Modality::Ocular) => "Ocular",
            Some(Modality::Vocal) => "Vocal",
            None => "Temporal",
        };
        let processor = program.constants.get_index_of(&Atom::word(processor));
        let is_named = |action: &&Action| Some(action.terms[0]) == processor.map(|it| Term::Constant(Word(it as u32)));
        let place = actions.clone().find(is_named).or(actions.next()).map_or(0..0, |action| action.place.clone());
        fault.at(program.source.locate(place))
    }

    /// Puts the words' atoms in the room.
    pub(super) fn spell(&mut self, words: &[Word]) {
        let (constants, lexicon) = (&self.program.constants, &self.state.lexicon);
        self.room.atoms.clear();
        self.room.atoms.extend(words.iter().map(|word| lexicon.atom(constants, *word).clone()));
    }

    fn trace_firing(&mut self, now: Time, rule: &Rule, binding: &[Word]) {
        if self.step.trace.as_ref().is_some_and(|trace| trace.wants.text) {
            self.spell(binding);
            let pairs = rule.variables.iter().zip(&self.room.atoms).map(|(name, value)| format!(" {name}={value}"));
            let pairs: String = pairs.collect();
            self.say(now, format_args!("fire {}{pairs}", rule.name));
        }
    }

    fn trace_action(&mut self, now: Time, name: &str, words: &[Word]) {
        if self.step.trace.as_ref().is_some_and(|trace| trace.wants.text) {
            self.spell(words);
            let terms = Spaced(&self.room.atoms).to_string();
            self.say(now, format_args!("  {name} ({terms})"));
        }
    }

    /// The rule that fired for the most bindings.
    fn busiest_rule(&self) -> usize {
        let rules: Vec<usize> = self.state.memory.firings().map(|(rule, _)| rule).collect();
        rules.chunk_by(usize::eq).max_by_key(|run| run.len()).map_or(0, |run| run[0])
    }

    fn too_much_work(&self, rule: usize) -> Diagnostic {
        let Rule { name, place, .. } = &self.program.rules[rule];
        let message = format!("the rule `{name}` takes more than {} units of work", self.program.limits.step_work);
        let help =
            format!("patterns with no variable in common multiply its bindings; {}", Limits::how_to_raise("step_work"));
        Diagnostic::error(message).help(help).at(self.program.source.locate(place.clone()))
    }
}
