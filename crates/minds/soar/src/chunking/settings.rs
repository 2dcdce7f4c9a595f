//! The `chunk` command, and what its settings say of singletons.

use crate::agent::Agent;
use crate::commands::settings::{Setting, adjust, choice, name_of, number, on_or_off, switch};
use crate::commands::{Reply, Word};
use crate::memory::{Role, Source, WmeId};
use crate::value::{Val, word};
use mindwright_core::{Diagnostic, Map};
use serde::{Deserialize, Serialize};

/// The states that chunks are learnt from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Scope {
    Never,
    Always,
    Only,
    Except,
}

const SCOPES: &[(&str, Scope)] = &[
    ("always", Scope::Always),
    ("never", Scope::Never),
    ("only", Scope::Only),
    ("except", Scope::Except),
    ("on", Scope::Always),
    ("enabled", Scope::Always),
    ("all", Scope::Always),
    ("off", Scope::Never),
    ("disabled", Scope::Never),
    ("none", Scope::Never),
    ("flagged", Scope::Only),
    ("unflagged", Scope::Except),
    ("all-except", Scope::Except),
];

/// What a singleton's identifier or value must be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Sort {
    Any,
    Constant,
    Identifier,
    Operator,
    State,
}

const SORTS: &[(&str, Sort)] = &[
    ("any", Sort::Any),
    ("constant", Sort::Constant),
    ("identifier", Sort::Identifier),
    ("operator", Sort::Operator),
    ("state", Sort::State),
];

/// The architecture's attributes that have one value whatever the settings are.
const SINGLETONS: &[Val] = &[
    word::SUPERSTATE,
    word::TYPE,
    word::IMPASSE,
    word::ATTRIBUTE,
    word::OPERATOR,
    word::REWARD_LINK,
    word::SMEM,
    word::EPMEM,
    word::COMMAND,
    word::RESULT,
    word::PRESENT_ID,
    word::IO,
    word::INPUT_LINK,
    word::OUTPUT_LINK,
];

const STYLES: &[(&str, bool)] = &[("rule", false), ("numbered", true)];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Settings {
    pub scope: Scope,
    pub is_bottom_only: bool,
    pub numbers_chunks: bool,
    /// In one decision cycle; and for duplicates, from one rule.
    pub max_chunks: u64,
    pub max_duplicates: u64,
    pub stops_at_chunks: bool,
    pub stops_at_trouble: bool,
    pub adds_reasons: bool,
    pub links_memories: bool,
    pub allows_local_negations: bool,

    /// Whether an attribute that has not been declared is taken to have one value.
    assumes_singletons: bool,
    singletons: Map<Val, [Sort; 2]>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            scope: Scope::Never,
            is_bottom_only: false,
            numbers_chunks: false,
            max_chunks: 50,
            max_duplicates: 3,
            stops_at_chunks: false,
            stops_at_trouble: false,
            adds_reasons: true,
            links_memories: false,
            allows_local_negations: true,

            assumes_singletons: true,
            singletons: Map::default(),
        }
    }
}

macro_rules! setting {
    ($name:literal, $field:ident, $show:expr, $read:expr) => {
        Setting {
            names: &[$name],
            get: |agent| $show(agent.chunking.settings.$field),
            set: |agent, text| $read(text).map(|value| agent.chunking.settings.$field = value),
        }
    };
}

fn limit(text: &str) -> Result<u64, String> {
    number(text, "a whole number from 1 up", |limit| *limit >= 1)
}

fn allow_opaque(agent: &mut Agent, text: &str) -> Result<(), String> {
    if !switch(text)? {
        let problem = Diagnostic::warning("`allow-opaque off` has no effect, as in Soar 9.6.5");
        agent.warn(
            problem
                .help("test `^quiescence t` in the rule that reads a retrieval, to learn nothing from it")
                .at(agent.command_place()),
        );
    }
    Ok(())
}

const TABLE: &[Setting] = &[
    setting!("learn", scope, |scope| name_of(scope, SCOPES), |text| choice(text, SCOPES)),
    setting!("bottom-only", is_bottom_only, on_or_off, switch),
    setting!("naming-style", numbers_chunks, |style| name_of(style, STYLES), |text| choice(text, STYLES)),
    setting!("max-chunks", max_chunks, |limit: u64| limit.to_string(), limit),
    setting!("max-dupes", max_duplicates, |limit: u64| limit.to_string(), limit),
    setting!("interrupt", stops_at_chunks, on_or_off, switch),
    setting!("warning-interrupt", stops_at_trouble, on_or_off, switch),
    setting!("automatically-create-singletons", assumes_singletons, on_or_off, switch),
    setting!("add-ltm-links", links_memories, on_or_off, switch),
    setting!("add-osk", adds_reasons, on_or_off, switch),
    setting!("allow-local-negations", allows_local_negations, on_or_off, switch),
    Setting { names: &["allow-opaque"], get: |_| on_or_off(true), set: allow_opaque },
    Setting {
        names: &["explain-interrupt"],
        get: |_| on_or_off(false),
        set: |_, text| if switch(text)? { Err("only `off`, as `explain` is not supported".into()) } else { Ok(()) },
    },
];

/// Settings of earlier releases of Soar 9.6.
const OBSOLETE: &[&str] = &[
    "allow-conflated-reasoning",
    "allow-missing-osk",
    "allow-uncertain-operators",
    "enforce-constraints",
    "lhs-repair",
    "merge",
    "rhs-repair",
    "user-singletons",
    "variablize-identity",
    "variablize-rhs-funcs",
];

pub(crate) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    let Some((first, rest)) = words.split_first() else { return adjust(agent, TABLE, words) };
    match &*first.text {
        "?" | "help" => adjust(agent, TABLE, &[]),
        "stats" => Ok(statistics(agent)),
        "singleton" => singleton(agent, first, rest),
        name if OBSOLETE.contains(&name) => {
            agent.warn(Diagnostic::warning(format!("`{name}` is obsolete, and has no effect")).at(first.locate()));
            Ok(String::new())
        }
        name => match choice(name, SCOPES) {
            Ok(scope) => {
                agent.chunking.settings.scope = scope;
                Ok(String::new())
            }
            Err(_) => adjust(agent, TABLE, words),
        },
    }
}

fn statistics(agent: &Agent) -> String {
    let counts = &agent.chunking.counts;
    let rows = [
        ("Chunks learned", counts.chunks),
        ("Chunks repaired", counts.repairs),
        ("Duplicate chunks", counts.duplicates),
        ("Justifications made", counts.justifications),
        ("Results that tested no higher state", counts.groundless),
        ("Results past max-chunks or max-dupes", counts.skipped),
    ];
    rows.iter().map(|(name, count)| format!("{name}: {count}\n")).collect()
}

fn singleton(agent: &mut Agent, name: &Word, words: &[Word]) -> Reply {
    let (options, words): (Vec<&Word>, Vec<&Word>) =
        words.iter().partition(|word| matches!(&*word.text, "-r" | "--remove" | "-c" | "--clear"));
    let sort = |word: &Word| {
        let problem = |wanted| Diagnostic::error(format!("expected {wanted}, not `{}`", word.text)).at(word.locate());
        choice(&word.text, SORTS).map_err(problem)
    };
    let declared = &mut agent.chunking.settings.singletons;
    match words[..] {
        [] if options.is_empty() => {
            let line = |(attribute, [id, value]): (&Val, &[Sort; 2])| {
                let attribute = agent.symbols.as_text(*attribute).unwrap_or_default();
                format!("(<{}> ^{attribute} <{}>)\n", name_of(*id, SORTS), name_of(*value, SORTS))
            };
            return Ok(declared.iter().map(line).collect());
        }
        [] if options.iter().any(|option| matches!(&*option.text, "-c" | "--clear")) => declared.clear(),
        [id, attribute, value] => {
            let (sorts, attribute) = ([sort(id)?, sort(value)?], agent.symbols.text(&attribute.text));
            _ = if options.is_empty() { declared.insert(attribute, sorts) } else { declared.shift_remove(&attribute) };
        }
        _ => {
            let problem = Diagnostic::error("a singleton is a type, an attribute and a type");
            return Err(problem.help("for example, `chunk singleton state count constant`").at(name.locate()).into());
        }
    }
    Ok(String::new())
}

impl Agent {
    /// Whether any two conditions that matched an element would always match the same value.
    pub(super) fn is_singleton(&self, wme: WmeId) -> bool {
        let (wme, settings) = (&self.memory.wmes[wme], &self.chunking.settings);
        match settings.singletons.get(&wme.attribute) {
            _ if wme.source != Source::Preferences && SINGLETONS.contains(&wme.attribute) => true,
            Some(&[id, value]) => self.is_of_sort(wme.id.into(), id) && self.is_of_sort(wme.value, value),
            None => settings.assumes_singletons && wme.attribute.is_text(),
        }
    }

    fn is_of_sort(&self, value: Val, sort: Sort) -> bool {
        let found = match value.id() {
            None => Sort::Constant,
            Some(id) if self.memory.objects[id].role == Role::State => Sort::State,
            Some(id) if self.memory.links_to(id).any(|link| self.memory.wmes[link].acceptable) => Sort::Operator,
            Some(_) => Sort::Identifier,
        };
        sort == Sort::Any || sort == found
    }
}
