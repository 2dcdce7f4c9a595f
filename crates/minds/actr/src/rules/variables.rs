//! Finds what gives each of a rule's variables its value, and the order in which its Lisp must run.

use super::Statement;
use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::output::written;
use crate::spec::{Mistake, Parsed, Pattern, Relation, Token, is_variable};
use mindwright_core::{Diagnostic, Map, Set};
use mindwright_lisp::{Lisp, Val};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// The name of a buffer's chunk.
    Chunk,
    Slot,
    /// A slot that another variable names.
    NamedSlot,
    /// The name of the chunk that a search finds.
    FoundChunk,
    FoundSlot,
    /// A `!bind!` among the conditions.
    Condition,
    Action,
}

impl Source {
    pub fn follows_search(self) -> bool {
        matches!(self, Source::FoundChunk | Source::FoundSlot)
    }
}

/// Each item once, at the place where it comes last.
pub(super) fn last_of_each<T, K: Eq + std::hash::Hash>(mut items: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut seen = Set::default();
    items.reverse();
    items.retain(|item| seen.insert(key(item)));
    items.reverse();
    items
}

/// The variables in `forms`, each once, with where they stand.
pub(super) fn variables_in(lisp: &Lisp, forms: &[Token]) -> Vec<Token> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(forms.iter().rev().copied()));
    for _ in 0..1 << 20 {
        let Some(token) = pending.pop() else { break };
        if let Some((first, rest)) = lisp.split(token.value) {
            pending
                .extend([Token { value: rest, ..token }, Token { value: first, position: lisp.position(token.value) }]);
        } else if is_variable(lisp, token.value) {
            found.push(token);
        }
    }
    last_of_each(found, |token| token.value)
}

impl Statement {
    /// The variables that a Lisp statement binds.
    pub(super) fn outputs(&self, lisp: &Lisp) -> Vec<Token> {
        match self.items[..] {
            [target, _] if target.value.is_list() => lisp
                .tails(target.value)
                .map(|tail| Token { value: lisp.first(tail), position: lisp.position(tail) })
                .collect(),
            [target, _] => vec![target],
            _ => Vec::new(),
        }
    }

    /// The variables that a Lisp statement reads.
    pub(super) fn inputs(&self, lisp: &Lisp) -> Vec<Token> {
        variables_in(lisp, &self.items[self.items.len().saturating_sub(1)..])
    }

    /// Its variables, in the order in which the reference checks them. Those inside a slot's list are left out.
    fn variables(&self, lisp: &Lisp) -> Vec<Token> {
        if self.sign == '!' {
            return variables_in(lisp, &self.items);
        }
        let parts = self.patterns.iter().rev().flat_map(|pattern| [pattern.slot, pattern.value]).chain(self.chunk);
        last_of_each(parts.filter(|part| is_variable(lisp, part.value)).collect(), |token| token.value)
    }
}

#[derive(Default)]
pub(super) struct Variables {
    /// Those of the conditions come first.
    pub sources: Map<Val, Source>,
    /// Those that the rule uses other than inside a slot's list.
    pub named: Set<Val>,
    /// The variables whose values each one is made from.
    needs: Map<Val, Vec<Val>>,
}

impl Variables {
    pub fn of(engine: &Engine, lisp: &mut Lisp, conditions: &[Statement], actions: &[Statement]) -> Parsed<Variables> {
        let mut all = Variables::default();
        let reads = || conditions.iter().filter(|condition| condition.sign == '=');
        for read in reads() {
            let source = if engine.is_searchable(read.buffer) { Source::FoundChunk } else { Source::Chunk };
            all.sources.insert(engine.chunk_variable(lisp, read.buffer), source);
        }
        for condition in conditions {
            match condition.sign {
                '!' => all.bind(lisp, condition, Source::Condition)?,
                '=' => all.read(lisp, condition, engine.is_searchable(condition.buffer))?,
                _ => {}
            }
        }
        for read in reads() {
            let slots =
                read.patterns.iter().rev().map(|pattern| pattern.slot).filter(|slot| is_variable(lisp, slot.value));
            last_of_each(slots.collect(), |slot| slot.value)
                .into_iter()
                .try_for_each(|slot| all.vet_slot(lisp, slot))?;
        }
        all.vet(lisp, conditions, "LHS")?;
        actions
            .iter()
            .filter(|action| action.sign == '!')
            .try_for_each(|action| all.bind(lisp, action, Source::Action))?;
        all.vet(lisp, actions, "RHS")?;
        Ok(all)
    }

    pub fn source(&self, variable: Val) -> Option<Source> {
        self.sources.get(&variable).copied()
    }

    fn bind(&mut self, lisp: &Lisp, statement: &Statement, source: Source) -> Parsed<()> {
        for output in statement.outputs(lisp) {
            if self.sources.insert(output.value, source).is_some() {
                let place = if source == Source::Condition { " on the LHS" } else { "" };
                let warning = format!("Because variable {} is bound more than once{place}.", lisp.show(output.value));
                let problem = Diagnostic::error(format!("`{}` has a value already", written(lisp, output.value)));
                return Err(Mistake::new(warning, output, problem));
            }
            self.needs.entry(output.value).or_default().extend(statement.inputs(lisp).iter().map(|input| input.value));
        }
        Ok(())
    }

    fn read(&mut self, lisp: &Lisp, condition: &Statement, searched: bool) -> Parsed<()> {
        let variables = condition.patterns.iter().filter(|pattern| is_variable(lisp, pattern.value.value));
        let (named, fixed): (Vec<&Pattern>, Vec<_>) =
            variables.partition(|pattern| is_variable(lisp, pattern.slot.value));
        for pattern in fixed.iter().filter(|pattern| pattern.relation == Relation::Is) {
            if matches!(self.source(pattern.value.value), None | Some(Source::NamedSlot)) {
                self.sources.insert(pattern.value.value, if searched { Source::FoundSlot } else { Source::Slot });
            }
        }
        for Pattern { relation, slot, value } in named {
            self.needs.entry(value.value).or_default().push(slot.value);
            if *relation != Relation::Is {
                continue;
            }
            if searched && !matches!(self.source(slot.value), Some(Source::Chunk | Source::Condition | Source::Slot)) {
                let problem = Diagnostic::error("the name of a slot in a search must come from another buffer");
                return Err(Mistake::new("indirection not allowed among search buffer slots.".into(), *slot, problem));
            }
            self.sources.entry(value.value).or_insert(if searched { Source::FoundSlot } else { Source::NamedSlot });
        }
        Ok(())
    }

    /// A variable that names a slot in a condition must come straight from a buffer.
    fn vet_slot(&self, lisp: &Lisp, slot: Token) -> Parsed<()> {
        let reason = match self.source(slot.value) {
            Some(Source::Chunk | Source::Slot) => return Ok(()),
            Some(Source::NamedSlot) => "requires more than one level of indirection",
            Some(Source::FoundChunk | Source::FoundSlot) => "is bound in a search buffer match",
            Some(_) => "is bound in an explicit bind",
            None => return Err(self.unbound(lisp, slot, "LHS")),
        };
        let message = format!("`{}` names a slot, so it must be the value of a fixed slot", written(lisp, slot.value));
        let warning = format!("Because slot-name variable {} {reason}.", lisp.show(slot.value));
        Err(Mistake::new(warning, slot, Diagnostic::error(message)))
    }

    /// Every variable of one side must get a value, and not from itself.
    fn vet(&mut self, lisp: &Lisp, statements: &[Statement], side: &str) -> Parsed<()> {
        let used = statements.iter().flat_map(|statement| statement.variables(lisp)).collect();
        let used = last_of_each(used, |variable: &Token| variable.value);
        if let Some(variable) = used.iter().find(|variable| self.source(variable.value).is_none()) {
            return Err(self.unbound(lisp, *variable, side));
        }
        if let Some(variable) = used.iter().find(|variable| self.origins(&[**variable]).contains(&variable.value)) {
            let problem =
                Diagnostic::error(format!("the value of `{}` depends on itself", written(lisp, variable.value)));
            let warning = format!("Because there are circular variable bindings on the {side}.");
            return Err(Mistake::new(warning, *variable, problem));
        }
        self.named.extend(used.iter().map(|variable| variable.value));
        Ok(())
    }

    fn unbound(&self, lisp: &Lisp, variable: Token, side: &str) -> Box<Mistake> {
        let shown = written(lisp, variable.value);
        let problem = Diagnostic::error(format!("nothing gives the variable `{shown}` a value"))
            .help("bind it in a condition, as in `slot =name`")
            .suggest(&shown, self.sources.keys().map(|known| written(lisp, *known)));
        let warning = format!("Variable {}, on the {side}, is not bound.", lisp.show(variable.value));
        Mistake::new(warning, variable, problem)
    }

    /// The variables that the values of `variables` are made from, however indirectly.
    fn origins(&self, variables: &[Token]) -> Set<Val> {
        let direct = |variable: &Val| self.needs.get(variable).into_iter().flatten().copied();
        let mut found: Set<Val> = variables.iter().flat_map(|variable| direct(&variable.value)).collect();
        let mut next = 0;
        while let Some(&variable) = found.get_index(next) {
            found.extend(direct(&variable));
            next += 1;
        }
        found
    }

    /// Moves each Lisp statement ahead of the first one that needs what it binds. Gives each with all that it needs.
    pub fn in_order_of_need<'s>(
        &self,
        lisp: &Lisp,
        statements: impl Iterator<Item = &'s Statement>,
    ) -> Vec<(&'s Statement, Set<Val>)> {
        let mut ordered: Vec<(&Statement, Set<Val>)> = Vec::new();
        for statement in statements {
            let (inputs, outputs) = (statement.inputs(lisp), statement.outputs(lisp));
            let mut needs = self.origins(&inputs);
            needs.extend(inputs.iter().map(|input| input.value));
            let place = ordered.iter().position(|(_, needs)| outputs.iter().any(|own| needs.contains(&own.value)));
            ordered.insert(place.unwrap_or(ordered.len()), (statement, needs));
        }
        ordered
    }
}

impl Engine {
    /// The buffers whose chunks a rule names, so that each of those must be a new one.
    pub(super) fn named_buffers(
        &self,
        lisp: &mut Lisp,
        conditions: &[Statement],
        actions: &[Statement],
    ) -> Vec<BufferId> {
        let used: Vec<Token> =
            conditions.iter().chain(actions).flat_map(|statement| statement.variables(lisp)).collect();
        let read = conditions.iter().filter(|condition| condition.sign == '=').map(|condition| condition.buffer);
        read.filter(|buffer| {
            let name = self.chunk_variable(lisp, *buffer);
            used.iter().any(|variable| variable.value == name)
        })
        .collect()
    }

    /// The variable that names the chunk in `buffer`, such as `=goal`.
    pub(super) fn chunk_variable(&self, lisp: &mut Lisp, buffer: BufferId) -> Val {
        lisp.intern(&format!("={}", lisp.name(self.model.buffers[buffer].name)))
    }
}
