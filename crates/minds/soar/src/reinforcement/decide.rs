//! The `decide` command: how indifferent operators are drawn, and forcing or foreseeing the next selection.

use super::choice::{Exploration, Parameter, Policy};
use super::commands::{fraction, positive};
use super::shown;
use crate::agent::Agent;
use crate::commands::settings::{choice, name_of, number, on_or_off, switch};
use crate::commands::{Reply, Word};
use crate::selection::{Candidates, Verdict};
use crate::states::Impasse;
use mindwright_core::{Diagnostic, Diagnostics};

type Subcommand = fn(&mut Agent, &Word, &[Word]) -> Reply;

const SUBCOMMANDS: &[(&str, Subcommand)] = &[
    ("indifferent-selection", indifferent_selection),
    ("numeric-indifferent-mode", numeric_mode),
    ("predict", predict),
    ("select", select),
    ("set-random-seed", set_seed),
    ("srand", set_seed),
];

#[derive(Clone, Copy, PartialEq)]
enum Flag {
    Policy(Policy),
    Epsilon,
    Temperature,
    AutoReduce,
    ReductionPolicy,
    ReductionRate,
    Stats,
}

const FLAGS: &[(&str, (&str, Flag))] = &[
    ("boltzmann", ("-b", Flag::Policy(Policy::Boltzmann))),
    ("epsilon-greedy", ("-g", Flag::Policy(Policy::EpsilonGreedy))),
    ("first", ("-f", Flag::Policy(Policy::First))),
    ("last", ("-l", Flag::Policy(Policy::Last))),
    ("softmax", ("-x", Flag::Policy(Policy::Softmax))),
    ("epsilon", ("-e", Flag::Epsilon)),
    ("temperature", ("-t", Flag::Temperature)),
    ("auto-reduce", ("-a", Flag::AutoReduce)),
    ("reduction-policy", ("-p", Flag::ReductionPolicy)),
    ("reduction-rate", ("-r", Flag::ReductionRate)),
    ("stats", ("-s", Flag::Stats)),
];
const MODES: &[(&str, (&str, bool))] = &[("avg", ("-a", true)), ("average", ("-a", true)), ("sum", ("-s", false))];
const REDUCTIONS: &[(&str, bool)] = &[("exponential", false), ("linear", true)];

/// The entry with this name, or the only one whose name starts so.
fn look_up<T: Copy>(word: &Word, name: &str, table: &[(&str, T)]) -> Result<T, Diagnostics> {
    let mut longer = table.iter().filter(|(known, _)| known.starts_with(name));
    let only = longer.next().filter(|_| longer.next().is_none());
    table.iter().find(|(known, _)| *known == name).or(only).map(|(_, entry)| *entry).ok_or_else(|| {
        let problem = Diagnostic::error(format!("`decide` does not know `{}` here", word.text));
        problem.suggest(name, table.iter().map(|(known, _)| known)).at(word.locate()).into()
    })
}

fn option<T: Copy>(word: &Word, table: &[(&str, (&str, T))]) -> Result<T, Diagnostics> {
    match table.iter().find(|(_, (short, _))| *short == word.text) {
        Some((_, (_, entry))) => Ok(*entry),
        None => look_up(word, word.text.strip_prefix("--").unwrap_or(&word.text), table).map(|(_, entry)| entry),
    }
}

fn read<T>(owner: &Word, value: &Word, parse: impl Fn(&str) -> Result<T, String>) -> Result<T, Diagnostics> {
    parse(&value.text).map_err(|wanted| {
        Diagnostic::error(format!("`{}` takes {wanted}, not `{}`", owner.text, value.text)).at(value.locate()).into()
    })
}

fn misuse(owner: &Word, wanted: &str) -> Reply {
    Err(Diagnostic::error(format!("`{}` takes {wanted}", owner.text)).at(owner.locate()).into())
}

/// Shows `place`, or with a value sets it.
fn show_or_set<T: Copy>(
    owner: &Word,
    values: &[Word],
    place: &mut T,
    show: impl Fn(T) -> String,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Reply {
    match values {
        [] => Ok(show(*place)),
        [value] => {
            *place = read(owner, value, parse)?;
            Ok(String::new())
        }
        _ => misuse(owner, "one value"),
    }
}

pub(crate) fn decide_command(agent: &mut Agent, words: &[Word]) -> Reply {
    let exploration = &agent.reinforcement.exploration;
    match words.split_first() {
        None => {
            let mode = if exploration.averages { "average" } else { "sum" };
            Ok(format!("Numeric indifference mode: {mode}\n{}", describe(exploration)))
        }
        Some((name, _)) if matches!(&*name.text, "?" | "help") => {
            Ok(SUBCOMMANDS.iter().map(|(name, _)| format!("decide {name}\n")).collect())
        }
        Some((name, rest)) => look_up(name, &name.text, SUBCOMMANDS)?(agent, name, rest),
    }
}

fn policy_name(policy: Policy) -> &'static str {
    FLAGS.iter().find(|(_, (_, flag))| *flag == Flag::Policy(policy)).map_or("", |(name, _)| name)
}

fn describe(exploration: &Exploration) -> String {
    let parameters = [("epsilon", exploration.epsilon), ("temperature", exploration.temperature)].map(|(name, it)| {
        let ([value, factor, step], kind) =
            ([it.value, it.factor, it.step].map(shown), name_of(it.is_linear, REDUCTIONS));
        format!(
            "{name}: {value}\n{name} Reduction Policy: {kind}\n\
             {name} Reduction Rate (exponential/linear): {factor}/{step}\n\n"
        )
    });
    let (policy, reduces) = (policy_name(exploration.policy), on_or_off(exploration.reduces));
    format!("Exploration Policy: {policy}\nAutomatic Policy Parameter Reduction: {reduces}\n\n{}", parameters.concat())
}

fn parameter<'a>(exploration: &'a mut Exploration, flag: &Word, name: &Word) -> Result<&'a mut Parameter, Diagnostics> {
    let is_epsilon = read(flag, name, |text| choice(text, &[("epsilon", true), ("temperature", false)]))?;
    Ok(if is_epsilon { &mut exploration.epsilon } else { &mut exploration.temperature })
}

fn indifferent_selection(agent: &mut Agent, _: &Word, words: &[Word]) -> Reply {
    let exploration = &mut agent.reinforcement.exploration;
    let Some((flag, values)) = words.split_first() else { return Ok(policy_name(exploration.policy).into()) };
    let reduction = |text: &str| choice(text, REDUCTIONS);
    match (option(flag, FLAGS)?, values) {
        (Flag::Policy(policy), []) => {
            exploration.policy = policy;
            Ok(String::new())
        }
        (Flag::Stats, []) => Ok(describe(exploration)),
        (Flag::Policy(_) | Flag::Stats, _) => {
            misuse(flag, "nothing after it; give each option in a command of its own")
        }
        (Flag::Epsilon, _) => show_or_set(flag, values, &mut exploration.epsilon.value, shown, fraction),
        (Flag::Temperature, _) => show_or_set(flag, values, &mut exploration.temperature.value, shown, positive),
        (Flag::AutoReduce, _) => show_or_set(flag, values, &mut exploration.reduces, on_or_off, switch),
        (Flag::ReductionPolicy, [name, values @ ..]) => {
            let is_linear = &mut parameter(exploration, flag, name)?.is_linear;
            show_or_set(flag, values, is_linear, |it| name_of(it, REDUCTIONS), reduction)
        }
        (Flag::ReductionRate, [name, kind, values @ ..]) => {
            let Parameter { factor, step, .. } = parameter(exploration, flag, name)?;
            let amount = |text: &str| number(text, "a number that is not negative", |it| *it >= 0.0);
            match read(flag, kind, reduction)? {
                true => show_or_set(flag, values, step, shown, amount),
                false => show_or_set(flag, values, factor, shown, fraction),
            }
        }
        (Flag::ReductionPolicy | Flag::ReductionRate, _) => {
            misuse(flag, "`epsilon` or `temperature`, and then `exponential` or `linear`")
        }
    }
}

fn numeric_mode(agent: &mut Agent, _: &Word, words: &[Word]) -> Reply {
    let averages = &mut agent.reinforcement.exploration.averages;
    for word in words {
        *averages = option(word, MODES)?;
    }
    let deed = if *averages { "average" } else { "use the sum of" };
    let report = || format!("Current numeric indifferent mode: Soar will {deed} numeric preferences.");
    Ok(words.is_empty().then(report).unwrap_or_default())
}

fn select(agent: &mut Agent, name: &Word, words: &[Word]) -> Reply {
    let forced = &mut agent.reinforcement.forced;
    match words {
        [] => Ok(forced.clone().unwrap_or_else(|| "No operator selected.".into())),
        [operator] => {
            *forced = Some(operator.text.to_ascii_uppercase());
            Ok(format!("Operator {} will be selected.", operator.text))
        }
        _ => misuse(name, "the identifier of one operator"),
    }
}

fn set_seed(agent: &mut Agent, name: &Word, words: &[Word]) -> Reply {
    let (seed, told) = match words {
        [] => (agent.reinforcement.random.bits(), "new random value."),
        [seed] => (read(name, seed, |text| number::<i128>(text, "a whole number", |_| true))? as u64, &*seed.text),
        _ => return misuse(name, "one whole number"),
    };
    agent.seed(seed);
    Ok(format!("Random number generator seed set to {told}\n"))
}

fn predict(agent: &mut Agent, name: &Word, words: &[Word]) -> Reply {
    if !words.is_empty() {
        return misuse(name, "nothing after it");
    }
    let mut levels = agent.cycle.highest_stirred.unwrap_or(agent.depth()).min(agent.depth())..=agent.depth();
    let Some(level) = levels.find(|level| agent.state(*level).is_stirred && agent.operator(*level).is_none()) else {
        return Ok("none".into());
    };
    let mut candidates = Candidates::new();
    let forced = agent.reinforcement.forced.as_ref().and_then(|name| agent.proposal_of(name, level));
    let winner = match (forced, agent.weigh_operators(level, &mut candidates, None)) {
        (Some(forced), _) => forced,
        (_, Verdict::Winner | Verdict::Indifferent) => agent.foresee(level, &candidates),
        (_, Verdict::Impasse(Impasse::Tie)) => return Ok("tie".into()),
        (_, Verdict::Impasse(Impasse::Conflict)) => return Ok("conflict".into()),
        (_, Verdict::Impasse(Impasse::ConstraintFailure)) => return Ok("constraint".into()),
        (_, Verdict::Impasse(_)) => return Ok("none".into()),
    };
    Ok(agent.memory.preferences[winner].value.id().map_or("none".into(), |id| agent.memory.name(id)))
}
