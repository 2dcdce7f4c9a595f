//! Commands on the output link as actions, and their endings as `^status`.
//!
//! A command is read once, at the end of the decision that made it. It may have attributes besides its arguments.

use super::wiring::Wired;
use crate::memory::{Source, Wme, WmeId};
use crate::value::{Id, Val, word};
use mindwright_core::{
    ActionId, ActionKind, Arguments, Diagnostic, Ending, Location, Severity, Step, Symbol, Symbols, Type,
};
use smallvec::SmallVec;

/// The most that a decision's commands came to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Output {
    Nothing,
    Refused,
    Started,
}

impl Wired<'_> {
    /// Cancels the actions whose commands have gone, and starts those of the new commands, oldest first.
    #[inline]
    pub fn give_orders(&mut self, step: &mut Step<'_>) -> Output {
        if self.agent.is_witnessed() {
            self.agent.witness_cancellations(&self.agent.body.running.clone());
        }
        let (memory, body) = (&self.agent.memory, &mut self.agent.body);
        for (action, _) in body.running.extract_if(.., |(_, command)| !memory.wmes[*command].is_present()) {
            step.cancel(action);
        }
        let read = std::mem::replace(&mut body.read_up_to, memory.timetag);
        let new = memory.elements(self.agent.io.output).filter(|wme| memory.wmes[*wme].timetag > read);
        let mut new: SmallVec<[WmeId; 8]> = new.collect();
        // A running command is new only if it has been derived again since a patch.
        for (_, command) in body.running.iter().filter(|(_, command)| memory.wmes[*command].timetag > read) {
            new.retain(|wme| wme != command);
        }
        new.sort_unstable_by_key(|wme| memory.wmes[*wme].timetag);
        new.into_iter().map(|command| self.obey(command, step)).max().unwrap_or(Output::Nothing)
    }

    fn obey(&mut self, command: WmeId, step: &mut Step<'_>) -> Output {
        let Wme { attribute, value, .. } = self.agent.memory.wmes[command];
        if value.id().is_some_and(|id| self.agent.memory.values(id, word::STATUS).next().is_some()) {
            return Output::Nothing;
        }
        let outcome = self.read(attribute, value, step).and_then(|(name, arguments)| step.start(name, arguments));
        if self.agent.is_witnessed() {
            self.agent.witness_command(command, outcome.as_ref().copied().map_err(|problem| &*problem.message));
        }
        match outcome {
            Ok(action) => {
                self.agent.body.running.push((action, command));
                Output::Started
            }
            Err(mut problem) => {
                problem.severity = Severity::Warning;
                problem.message.insert_str(0, "a command was refused: ");
                step.warnings.push(problem.at(self.maker(command)));
                self.mark(command, word::ERROR);
                Output::Refused
            }
        }
    }

    /// The action that `^name command` asks for.
    fn read(&self, name: Val, command: Val, step: &mut Step<'_>) -> Result<(Symbol, Arguments), Diagnostic> {
        match step.role.actions.iter().find(|kind| self.words.declared(kind.name) == name) {
            Some(kind) => Ok((kind.name, self.arguments(kind, command, step.symbols)?)),
            None if step.role.open => self.read_undeclared(name, command.id(), step.symbols),
            None => Err(step.role.refuse_action(&self.agent.show(name), step.symbols)),
        }
    }

    fn arguments(&self, kind: &ActionKind, command: Val, names: &Symbols) -> Result<Arguments, Diagnostic> {
        let mut arguments = Arguments::new();
        for field in &kind.arguments {
            let (action, argument) = (|| names.name(kind.name), || names.name(field.name));
            let Some(id) = command.id() else {
                if field.is_optional {
                    continue;
                }
                let help = format!("write `^{}.{} VALUE`", action(), argument());
                return Err(kind.miss_argument(field, names).help(help));
            };
            for (index, symbol) in self.agent.memory.values(id, self.words.declared(field.name)).enumerate() {
                if index > 0 && !matches!(field.holds, Type::Several(_)) {
                    let problem = Diagnostic::error(format!("`{}` has more than one `{}`", action(), argument()));
                    return Err(
                        problem.help("let one operator be selected, and have only its value put on the command")
                    );
                }
                let value = self.value(symbol, &field.holds, names);
                arguments.push((field.name, value.ok_or_else(|| field.refuse(&self.mention(symbol), names))?));
            }
        }
        Ok(arguments)
    }

    /// In an open interface, every attribute of a command is an argument.
    fn read_undeclared(
        &self,
        name: Val,
        id: Option<Id>,
        names: &mut Symbols,
    ) -> Result<(Symbol, Arguments), Diagnostic> {
        let (memory, mut arguments) = (&self.agent.memory, Arguments::new());
        for wme in id.into_iter().flat_map(|id| memory.elements(id)) {
            let (argument, symbol) = (self.agent.show(memory.wmes[wme].attribute), memory.wmes[wme].value);
            let value = [Type::Any, Type::Array].iter().find_map(|holds| self.value(symbol, holds, names));
            let wrong = || Diagnostic::error(format!("`{argument}` is neither a constant, an object nor an array"));
            arguments.push((names.intern(&argument), value.ok_or_else(wrong)?));
        }
        arguments.reverse();
        Ok((names.intern(&self.agent.show(name)), arguments))
    }

    /// A symbol in a warning. Identifiers are alike there, so that one mistake gives one warning.
    fn mention(&self, symbol: Val) -> String {
        if symbol.id().is_some() { "<identifier>".into() } else { self.agent.show(symbol) }
    }

    /// Where the rule that made an element was written.
    fn maker(&self, wme: WmeId) -> Option<Location> {
        let memory = &self.agent.memory;
        let results =
            std::iter::successors(memory.wmes[wme].support.some(), |it| memory.preferences[*it].original.some());
        let rules = results.filter_map(|it| self.agent.matcher.agenda.instances[memory.preferences[it].instance].rule);
        rules.filter_map(|rule| self.agent.rules[rule].production.location.as_deref()).next().cloned()
    }

    /// Gives a command its status, and gives its identifier; unless it has gone or has none.
    fn mark(&mut self, command: WmeId, status: Val) -> Option<Id> {
        let command = &self.agent.memory.wmes[command];
        let id = command.value.id().filter(|_| command.is_present())?;
        self.agent.memory.add(id, word::STATUS, status, Source::Input);
        Some(id)
    }

    /// Tells the agent how an action ended.
    #[inline]
    pub fn report(&mut self, action: ActionId, ending: &Ending, names: &Symbols) {
        let Ok(place) = self.agent.body.running.binary_search_by_key(&action, |(action, _)| *action) else { return };
        let (_, command) = self.agent.body.running.remove(place);
        let status = if matches!(ending, Ending::Done(_)) { word::COMPLETE } else { word::ERROR };
        if let (Some(id), Ending::Done(Some(value))) = (self.mark(command, status), ending) {
            self.add(id, word::RESULT, value, names);
        }
    }
}
