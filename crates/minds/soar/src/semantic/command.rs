//! The `smem` command.

use super::notation::{self, Clause, Item, Phrase};
use super::search::Cue;
use super::settings::{NO_DATABASE, TABLE};
use super::store::{ConceptId, Fact, Feature, Store, Term};
use crate::agent::Agent;
use crate::commands::options::{Flag, Options};
use crate::commands::settings::adjust;
use crate::commands::{Reply, Word};
use mindwright_core::{Diagnostic, Map};

const FLAGS: &[Flag] = &[
    ('a', "add"),
    ('b', "backup"),
    ('c', "clear"),
    ('d', "disable"),
    ('d', "off"),
    ('e', "enable"),
    ('e', "on"),
    ('g', "get"),
    ('h', "history"),
    ('i', "init"),
    ('P', "precalculate"),
    ('q', "query"),
    ('r', "remove"),
    ('s', "set"),
    ('S', "stats"),
    ('t', "timers"),
    ('x', "export"),
];

pub(crate) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    let options = Options::read(words, FLAGS)?;
    let option = match options.given[..] {
        [] => None,
        [(letter, _)] => Some(letter),
        _ => return Err(Diagnostic::error("`smem` takes one option at a time").into()),
    };
    match (option, &options.rest[..]) {
        (None, []) => return adjust(agent, TABLE, &[]),
        (None, [word]) if matches!(&*word.text, "?" | "help") => return adjust(agent, TABLE, &[]),
        (Some('g'), &[name]) => {
            return Ok(format!("{} is {}\n", name.text, adjust(agent, TABLE, std::slice::from_ref(name))?));
        }
        (Some('s'), &[name, value]) => return adjust(agent, TABLE, &[name.clone(), value.clone()]),
        (Some('q'), [cue, count @ ..]) if count.len() < 2 => return query(agent, cue, count.first().copied()),
        (Some('h'), [name]) => return history(agent, name),
        (Some('S'), name @ ([] | [_])) => return stats(agent, name.first().copied()),
        (Some('t'), [] | [_]) => return Ok("Semantic memory keeps no timers.\n".into()),
        (Some('b'), _) => return Err(Diagnostic::error("there is no database to back up").help(NO_DATABASE).into()),
        (Some('a'), [clauses]) => add(agent, clauses)?,
        (Some('r'), [clause] | [clause, _]) => remove(agent, clause)?,
        (Some('x'), [file, root @ ..]) if root.len() < 2 => {
            let root = root.first().map(|name| named(agent, name)).transpose()?;
            agent.files()?.write(&agent.path(file), &agent.export_text(root), false)?;
        }
        (Some('e' | 'd'), []) => agent.semantic.is_on = option == Some('e'),
        (Some('c'), []) => agent.semantic.clear(),
        // These prepare the reference's database, and leave one that is in memory as it is.
        (Some('i' | 'P'), []) => {}
        _ => return Err(Diagnostic::error("these are not the words that `smem` takes").help(usage(option)).into()),
    }
    Ok(String::new())
}

fn usage(option: Option<char>) -> &'static str {
    match option {
        Some('a') => "write `smem --add {(<x> ^attribute value) ...}`",
        Some('r') => "write `smem --remove {(@1 ^attribute value)}`",
        Some('q') => "write `smem --query {(<x> ^attribute value)} [COUNT]`",
        Some('x') => "write `smem --export FILE [@1]`",
        Some('h') => "write `smem --history @1`",
        Some('S' | 't') => "this option takes at most one name",
        Some('g' | 's') | None => "write `smem --get NAME` or `smem --set NAME VALUE`",
        _ => "nothing follows this option",
    }
}

fn named(agent: &Agent, name: &Word) -> Result<ConceptId, Diagnostic> {
    let absent = || name.error(format!("there is no long-term memory `{}`", name.text));
    agent.concept_named(name.text.trim_start_matches('@')).ok_or_else(absent)
}

fn history(agent: &Agent, name: &Word) -> Reply {
    let (concept, usage) = (named(agent, name)?, &agent.semantic.usage);
    let ages: Vec<String> = usage.history(concept).iter().map(|time| format!("-{}", usage.now() - time)).collect();
    let accesses = if ages.is_empty() { String::new() } else { format!("Accesses: [{}]\n", ages.join(", ")) };
    Ok(agent.concept_text(concept) + &accesses)
}

fn stats(agent: &Agent, name: Option<&Word>) -> Reply {
    let (semantic, counts) = (&agent.semantic, agent.semantic.counts);
    let table = [
        ("mem-usage", "Memory Usage:", semantic.bytes()),
        ("retrieves", "Retrieves:", counts.retrieves),
        ("queries", "Queries:", counts.queries),
        ("stores", "Stores:", counts.stores),
        ("act_updates", "Activation Updates:", counts.activations),
        ("nodes", "Nodes:", semantic.store.concept_count().into()),
        ("edges", "Edges:", semantic.store.fact_count),
    ];
    let Some(name) = name else { return Ok(table.map(|(_, title, count)| format!("{title:20}{count:20}\n")).concat()) };
    match table.iter().find(|(known, ..)| *known == name.text) {
        Some((.., count)) => Ok(format!("{count}\n")),
        None => {
            let problem = name.error(format!("there is no statistic `{}`", name.text));
            Err(problem.suggest(&name.text, table.map(|(known, ..)| known)).into())
        }
    }
}

/// The value that an item stands for. A concept is made if it is new.
fn term<'a>(store: &mut Store, variables: &mut Map<&'a str, ConceptId>, item: Item<'a>) -> Term {
    match item {
        Item::Constant(value) => Term::Constant(value),
        Item::Numbered(number) => Term::Link(store.numbered(number)),
        Item::Aliased(alias) => Term::Link(store.aliased(alias)),
        Item::Variable(name) => Term::Link(*variables.entry(name).or_insert_with(|| store.create())),
    }
}

fn add(agent: &mut Agent, text: &Word) -> Result<(), Diagnostic> {
    let clauses = notation::read(agent, text, notation::Form::Facts)?;
    let (store, mut variables) = (&mut agent.semantic.store, Map::default());
    for Clause { subject, phrases } in &clauses {
        // Concepts that the clause names itself come first, so that no variable takes one of their numbers.
        let items = [subject].into_iter().chain(phrases.iter().flat_map(|it| &it.values).map(|(item, _)| item));
        for item in items.filter(|item| !matches!(item, Item::Variable(_))) {
            term(store, &mut variables, *item);
        }
        let Some(subject) = term(store, &mut variables, *subject).link() else { continue };
        let mut facts = Map::<ConceptId, Vec<Fact>>::default();
        for Phrase { path, attribute, values, .. } in phrases {
            let mut owner = subject;
            for &step in path {
                let next = store.create();
                facts.entry(std::mem::replace(&mut owner, next)).or_default().push(Fact::new(step, Term::Link(next)));
            }
            for &(item, weight) in values {
                let fact = Fact::new(*attribute, term(store, &mut variables, item));
                facts.entry(owner).or_default().push(Fact { weight, ..fact });
            }
        }
        facts.into_iter().for_each(|(concept, facts)| store.extend(concept, facts));
    }
    Ok(())
}

/// The value that an item stands for; nothing if it is a variable.
fn existing(agent: &Agent, item: &Item, text: &Word) -> Result<Option<Term>, Diagnostic> {
    let (concept, name) = match *item {
        Item::Variable(_) => return Ok(None),
        Item::Constant(value) => return Ok(Some(Term::Constant(value))),
        Item::Numbered(number) => (agent.semantic.store.find(number), number.to_string()),
        Item::Aliased(alias) => (agent.semantic.store.find_alias(alias), agent.show(alias)),
    };
    concept.map(|it| Some(Term::Link(it))).ok_or_else(|| text.error(format!("there is no long-term memory `@{name}`")))
}

fn features(agent: &Agent, phrase: &Phrase, text: &Word) -> Result<Vec<Feature>, Diagnostic> {
    if phrase.values.is_empty() {
        return Ok(vec![(phrase.attribute, None)]);
    }
    phrase.values.iter().map(|(item, _)| Ok((phrase.attribute, existing(agent, item, text)?))).collect()
}

/// Removes the facts that each clause names, or all of a concept's if it names none. The concept itself stays.
fn remove(agent: &mut Agent, text: &Word) -> Result<(), Diagnostic> {
    for Clause { subject, phrases } in notation::read(agent, text, notation::Form::Removal)? {
        let Some(concept) = existing(agent, &subject, text)?.and_then(Term::link) else { continue };
        let mut facts = if phrases.is_empty() { Vec::new() } else { agent.semantic.store[concept].facts.clone() };
        for phrase in &phrases {
            for (attribute, value) in features(agent, phrase, text)? {
                facts.retain(|fact| fact.attribute != attribute || value.is_some_and(|value| value != fact.value));
            }
        }
        let afresh = facts.into_iter().map(|fact| Fact::new(fact.attribute, fact.value));
        agent.semantic.store.replace(concept, afresh.collect());
    }
    Ok(())
}

fn query(agent: &mut Agent, text: &Word, count: Option<&Word>) -> Reply {
    let (count, mut cue) = (count.map_or(Ok(1), Word::count)?, Cue::default());
    for phrase in notation::read(agent, text, notation::Form::Cue)?.iter().flat_map(|clause| &clause.phrases) {
        let features = features(agent, phrase, text)?;
        if phrase.is_negated { cue.unwanted.extend(features) } else { cue.wanted.extend(features) }
    }
    let found = agent.search(&cue, count.try_into().unwrap_or(usize::MAX));
    if found.is_empty() {
        return Ok("No long-term memory fits the cue.\n".into());
    }
    Ok(found.into_iter().map(|concept| agent.concept_text(concept)).collect())
}
