//! `production matches`: the rules that are about to fire or retract, and how far one rule's conditions match.

use super::options::{Flag, Options};
use super::{Reply, Word};
use crate::agent::Agent;
use crate::matcher::{InstanceId, Pending};
use crate::production::{Check, Condition, Production, Term};
use crate::rules::{Refusal, RuleId};
use crate::trace::Detail;
use mindwright_core::{Map, Set};

const FLAGS: &[Flag] =
    &[('a', "assertions"), ('c', "count"), ('n', "names"), ('r', "retractions"), ('t', "timetags"), ('w', "wmes")];

pub(super) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    let options = Options::read(words, FLAGS)?;
    let detail = match options.last_of("cntw") {
        Some('t') => Detail::Timetags,
        Some('w') => Detail::Elements,
        _ => Detail::Nothing,
    };
    if let [Some(name)] = options.at_most()? {
        agent.refuse_while_firing("matches RULE")?;
        return Ok(Trial::report(agent, agent.rule_named(name)?, detail));
    }
    let mut text = String::new();
    if options.last_of("ar") != Some('r') {
        text += &format!("O Assertions:\n{}", agent.waiting(detail, |it| it.firings[1].iter().collect()));
        text += &format!("I Assertions:\n{}", agent.waiting(detail, |it| it.firings[0].iter().collect()));
    }
    if options.last_of("ar") != Some('a') {
        text += &format!("Retractions:\n{}", agent.waiting(detail, |it| it.retractions.iter().collect()));
    }
    Ok(text)
}

impl Agent {
    /// A line for each instance in one queue of every level. Like lines are counted.
    fn waiting(&self, detail: Detail, queue: fn(&Pending) -> Vec<InstanceId>) -> String {
        let mut lines = Map::<String, u64>::default();
        for instance in self.matcher.agenda.levels.iter().flat_map(queue) {
            let (name, state) = (self.instance_name(instance), self.matcher.agenda.instances[instance].state);
            let line = format!("  {name}  [{}]{}", self.memory.name(state), self.tested_text(instance, detail));
            *lines.entry(line).or_default() += 1;
        }
        let counted =
            |(line, count): (String, u64)| if count > 1 { format!("{line} ({count})\n") } else { line + "\n" };
        lines.into_iter().map(counted).collect()
    }
}

/// The terms that these conditions bind.
fn bound_by(conditions: &[Condition]) -> Set<Term> {
    conditions.iter().filter_map(Condition::positive).flat_map(|it| &it.fields).map(|field| field.term).collect()
}

/// The conditions in the order given, but with each negation as early as it can be tested.
fn interleaved<'a>(positives: impl Iterator<Item = &'a Condition>, all: &[Condition]) -> Vec<Condition> {
    let (mut unbound, mut ordered) = (bound_by(all), Vec::new());
    let mut negations: Vec<&Condition> = all.iter().filter(|it| it.positive().is_none()).collect();
    unbound.retain(|term| matches!(term, Term::Variable(_)));
    for positive in positives {
        ordered.push(positive.clone());
        bound_by(std::slice::from_ref(positive)).iter().for_each(|term| _ = unbound.swap_remove(term));
        let is_ready = |negation: &mut &Condition| {
            let mut is_ready = true;
            negation.each_pattern(&mut |pattern| {
                let waits = |check: &Check| matches!(check, Check::Compare(_, term) if unbound.contains(term));
                is_ready &= !pattern.fields.iter().any(|it| unbound.contains(&it.term) || it.checks.iter().any(waits));
            });
            is_ready
        };
        ordered.extend(negations.extract_if(.., is_ready).cloned());
    }
    ordered
}

/// Tries longer and longer beginnings of a rule on a copy of the agent.
struct Trial<'a> {
    copy: Agent,
    rule: &'a Production,
}

impl Trial<'_> {
    fn report(agent: &Agent, rule: RuleId, detail: Detail) -> String {
        let (rule, depths) = (&*agent.rules[rule].production, &agent.rules[rule].depths);
        let mut positives: Vec<_> = rule.conditions.iter().filter(|it| it.positive().is_some()).zip(depths).collect();
        positives.sort_by_key(|(_, depth)| **depth);
        let conditions = interleaved(positives.into_iter().map(|(condition, _)| condition), &rule.conditions);
        let (mut trial, mut text) = (Trial { copy: agent.clone(), rule }, String::new());
        let (mut matches, mut count) = (String::new(), None);
        for (index, condition) in conditions.iter().enumerate() {
            let line = agent.show_condition(rule, condition).replace('\n', "\n     ");
            if count == Some(0) {
                text += &format!("     {line}\n");
                continue;
            }
            let found = trial.matches(&conditions[..=index]);
            count = Some(found.len());
            text += &if found.is_empty() { format!(">>>> {line}\n") } else { format!("{:4} {line}\n", found.len()) };
            if detail != Detail::Nothing {
                if found.is_empty() {
                    text += &format!("*** Matches For Left ***\n{matches}");
                }
                matches = found.iter().map(|it| trial.copy.tested_text(*it, detail).trim().to_owned() + "\n").collect();
            }
        }
        text += &format!("\n{} complete matches.\n", count.unwrap_or(0));
        if matches.is_empty() { text } else { format!("{text}*** Complete Matches ***\n{matches}") }
    }

    /// The matches of these conditions, without any test that waits for a later one.
    fn matches(&mut self, conditions: &[Condition]) -> Vec<InstanceId> {
        let (bound, mut conditions) = (bound_by(conditions), conditions.to_vec());
        let waits = |check: &Check| matches!(check, Check::Compare(_, it @ Term::Variable(_)) if !bound.contains(it));
        for condition in &mut conditions {
            if let Condition::Has(pattern) = condition {
                pattern.fields.iter_mut().for_each(|field| field.checks.retain(|check| !waits(check)));
            }
        }
        let (name, variables) = (self.rule.name, self.rule.variables.clone());
        match self.copy.add_rule(Production { name, variables, conditions, ..Production::default() }) {
            Ok(rule) | Err(Refusal::Duplicate(rule)) => self.copy.matches_of(rule),
            Err(Refusal::Flawed(_)) => Vec::new(),
        }
    }
}
