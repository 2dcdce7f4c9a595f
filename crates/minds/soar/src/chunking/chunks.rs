//! Turns a draft into a chunk: names it, adds it, and has its first match make the results.

use super::PART_BYTES;
use super::backtrace::Trail;
use super::draft::Draft;
use crate::agent::Agent;
use crate::matcher::{InstanceId, Tested};
use crate::memory::{PreferenceId, Role, WmeId};
use crate::production::{Action, Class, Expression, Production, Term};
use crate::rules::RuleId;
use crate::states::Impasse;
use crate::value::{Id, Val};
use mindwright_core::{Map, Set};

/// Splits a name such as `chunkx2*move*Tie*t9-1` into how often it has been learnt over, and the rule that it came from.
fn lineage(name: &str) -> Option<(u64, &str)> {
    let (depth, rest) = name.strip_prefix("chunk")?.split_once('*')?;
    let depth = if depth.is_empty() { 1 } else { depth.strip_prefix('x')?.parse().ok()? };
    Some((depth, rest.rsplitn(3, '*').nth(2)?))
}

/// Sorts actions by their constants, so that the order in which a structure was built does not make chunks differ.
fn sort_actions(actions: &mut [Action]) {
    let constant = |it: &Expression| if let Expression::Term(Term::Constant(value)) = it { Some(*value) } else { None };
    actions.sort_by_key(|action| match action {
        Action::Prefer { fields: [_, attribute, value], kind, .. } => Ok((constant(attribute), *kind, constant(value))),
        Action::Evaluate(_) => Err(()),
    });
}

impl Agent {
    /// Gives no instance if the chunk is a duplicate. One that cannot be connected gives way to a justification.
    pub(super) fn learn_chunk(&mut self, trail: &mut Trail) -> Option<InstanceId> {
        self.chunking.built += 1;
        let mut draft = Draft::new(self, trail, true);
        let loose = draft.arrange(self);
        if !loose.is_empty() {
            self.note_trouble(trail.maker, "needs more conditions, to connect its chunk to a state");
            draft.repair(self, &loose, trail.level);
            draft.arrange(self);
        }
        let (written, variables) = (draft.actions.clone(), self.name_variables(&draft));
        sort_actions(&mut draft.actions);
        if self.chunking.settings.links_memories {
            self.link_memories(&mut draft, trail);
        }
        let (rule, grounds) = draft.into_rule();
        let mut rule = Production { name: self.name_chunk(trail), class: Class::Chunk, variables, ..rule };
        let Ok(plan) = self.plan_rule(&mut rule) else { return self.make_justification(trail) };
        let size = (rule.conditions.len() + rule.actions.len()) as u64;
        let Ok(chunk) = self.add_planned_rule(rule, plan) else {
            self.yield_to_twin(trail);
            return None;
        };
        self.chunking.bytes += size * PART_BYTES;
        self.chunking.counts.chunks += 1;
        self.chunking.counts.repairs += u64::from(!loose.is_empty());
        self.announce_chunk(chunk);
        if self.is_witnessed() {
            self.witness_learning(chunk, trail.maker);
        }
        if self.shell.is_driven {
            let is_justified = trail.instances.iter().any(|instance| self.as_justification(*instance).is_some());
            let rules = self.rules_behind(trail);
            self.body.lineage.note_rule(chunk, &rules, is_justified);
        }
        let instance = self.first_match(chunk, trail, &grounds);
        let rule = self.rules[chunk].production.clone();
        let places: Map<&Action, u32> = rule.actions.iter().zip(0..).collect();
        self.take_over(instance, trail, &grounds, |index| places[&written[index]]);
        Some(instance)
    }

    pub(super) fn rules_behind(&self, trail: &Trail) -> Vec<RuleId> {
        trail.instances.iter().filter_map(|instance| self.instance_at(*instance).rule).collect()
    }

    /// Drops the results that this firing made, as the rule that their chunk duplicates makes its own.
    fn yield_to_twin(&mut self, trail: &Trail) {
        self.chunking.counts.duplicates += 1;
        if let Some(rule) = self.instance_at(trail.maker).rule {
            *self.chunking.duplicates.entry(rule).or_default() += 1;
        }
        let all = &self.memory.preferences;
        let forms = |result: PreferenceId| std::iter::successors(Some(result), |it| all[*it].original.some());
        let fresh = trail.results.iter().filter(|result| forms(**result).all(|form| !all[form].in_force));
        self.cancel(&fresh.flat_map(|result| forms(*result)).collect());
    }

    /// The instance of a new chunk on the grounds that it was learnt from. It counts as having fired.
    fn first_match(&mut self, chunk: RuleId, trail: &Trail, grounds: &[Tested]) -> InstanceId {
        let (level, elements) = (self.level_of(grounds), grounds.iter().map(|it| it.wme).collect::<Vec<WmeId>>());
        let persists = self.applied_operator(trail.maker, grounds, level).is_some();
        let Some(instance) = self.refract(chunk, &elements) else {
            self.note_trouble(trail.maker, "has a chunk that does not match");
            return self.matcher.agenda.create(Some(chunk), level, persists);
        };

        self.matcher.agenda.instances[instance].persists = persists;
        instance
    }

    /// Adds actions that make the chunk's new identifiers instances of the long-term memories that the results are.
    fn link_memories(&mut self, draft: &mut Draft, trail: &Trail) {
        let Some(function) = self.find_function("link-stm-to-ltm") else { return };
        for (variable, value) in (0..).zip(&draft.values) {
            let object = &self.memory.objects[value.id().unwrap_or_default()];
            if object.memory != 0 && object.level == trail.level {
                let terms = [Term::Variable(variable), Term::Constant(self.symbols.int(object.memory as i64))];
                draft.actions.push(Action::Evaluate(Expression::Call(function, terms.map(Expression::Term).into())));
            }
        }
    }

    /// A variable takes the letter of its identifier, or if the chunk makes that, of the attribute that leads to it.
    fn name_variables(&mut self, draft: &Draft) -> Vec<Val> {
        let letter = |value: &Val| match value.id().filter(|id| *id != Id::NONE).map(|id| &self.memory.objects[id]) {
            Some(object) if object.letter != b'S' || object.role == Role::State => object.letter,
            _ => b'c',
        };
        let mut letters: Vec<u8> = draft.values.iter().map(letter).collect();
        let mut named: Set<Term> = draft.grounds.keys().flatten().copied().collect();
        for action in &draft.actions {
            let Action::Prefer { fields: [_, Expression::Term(attribute), Expression::Term(value)], .. } = action
            else {
                continue;
            };
            if let (Term::Constant(attribute), Term::Variable(variable)) = (*attribute, *value)
                && named.insert(*value)
            {
                let first = self.symbols.as_text(attribute).and_then(|text| text.bytes().next());
                letters[variable as usize] = first.filter(u8::is_ascii_alphabetic).unwrap_or(b'i');
            }
        }
        let mut counts = [0u32; 256];
        let name = |letter: u8| {
            let (letter, count) = (letter.to_ascii_lowercase(), &mut counts[usize::from(letter.to_ascii_lowercase())]);
            *count += 1;
            self.symbols.text(&format!("{}{count}", char::from(letter)))
        };
        letters.into_iter().map(name).collect()
    }

    /// A name that no rule has.
    fn name_chunk(&mut self, trail: &Trail) -> Val {
        let is_free = |name: &String| self.symbols.find(name).and_then(|name| self.rules.find(name)).is_none();
        let (stem, first) = match self.origin(trail.maker) {
            Some(origin) if !self.chunking.settings.numbers_chunks => {
                (self.describe_chunk(origin, trail), self.chunking.built)
            }
            _ => ("chunk".into(), self.chunking.counts.chunks + 1),
        };
        let name = (first..).map(|number| format!("{stem}{number}")).find(is_free).unwrap_or_default();
        self.symbols.text(&name)
    }

    /// The start of a name that tells the rule, the impasse and the decision that a chunk came from.
    fn describe_chunk(&self, origin: RuleId, trail: &Trail) -> String {
        let origin = &self.rules[origin].production;
        let name = self.symbols.as_text(origin.name).unwrap_or_default();
        let (depth, name) = match lineage(name).filter(|_| origin.class == Class::Chunk) {
            Some((depth, name)) => (format!("x{}", depth.saturating_add(1)), name),
            None => (String::new(), name),
        };
        let impasse = match self.state(trail.level).impasse {
            Some(Impasse::Tie) => "Tie",
            Some(Impasse::Conflict) => "Conflict",
            Some(Impasse::ConstraintFailure) => "Failure",
            Some(Impasse::OperatorNoChange) => "OpNoChange",
            Some(Impasse::StateNoChange) | None => "StateNoChange",
        };
        let life = if self.cycle.restarts > 0 { format!("{}-", self.cycle.restarts + 1) } else { String::new() };
        format!("chunk{depth}*{name}*{impasse}*t{life}{}-", self.cycle.outputs + 1)
    }
}
