//! The `decide` command: how indifferent operators are drawn, and forcing or foreseeing the next selection.

use super::choice::{Exploration, Parameter, Policy};
use super::commands::{fraction, positive};
use super::shown;
use crate::agent::Agent;
use crate::commands::options::{Flag, Options, by_prefix};
use crate::commands::settings::{choice, name_of, number, on_or_off, switch};
use crate::commands::{Reply, Word};
use crate::selection::{Candidates, Verdict};
use crate::states::Impasse;
use mindwright_core::Diagnostic;

type Subcommand = fn(&mut Agent, &Word, &[Word]) -> Reply;

const SUBCOMMANDS: &[(&str, Subcommand)] = &[
    ("indifferent-selection", indifferent_selection),
    ("numeric-indifferent-mode", numeric_mode),
    ("predict", predict),
    ("select", select),
    ("set-random-seed", set_seed),
    ("srand", set_seed),
];

const FLAGS: &[Flag] = &[
    ('b', "boltzmann"),
    ('g', "epsilon-greedy"),
    ('f', "first"),
    ('l', "last"),
    ('x', "softmax"),
    ('e', "epsilon"),
    ('t', "temperature"),
    ('a', "auto-reduce"),
    ('p', "reduction-policy"),
    ('r', "reduction-rate"),
    ('s', "stats"),
];
const POLICIES: &[(&str, Policy)] = &[
    ("boltzmann", Policy::Boltzmann),
    ("epsilon-greedy", Policy::EpsilonGreedy),
    ("first", Policy::First),
    ("last", Policy::Last),
    ("softmax", Policy::Softmax),
];
const REDUCTIONS: &[(&str, bool)] = &[("exponential", false), ("linear", true)];

fn read<T>(owner: &Word, value: &Word, parse: impl Fn(&str) -> Result<T, String>) -> Result<T, Diagnostic> {
    parse(&value.text).map_err(|wanted| value.error(format!("`{}` takes {wanted}, not `{}`", owner.text, value.text)))
}

fn misuse(owner: &Word, wanted: &str) -> Reply {
    Err(owner.error(format!("`{}` takes {wanted}", owner.text)).into())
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
        Some((name, rest)) => match by_prefix(SUBCOMMANDS, &name.text, |(known, _)| known) {
            Some((_, subcommand)) => subcommand(agent, name, rest),
            None => {
                let problem = name.error(format!("there is no command `decide {}`", name.text));
                Err(problem.suggest(&name.text, SUBCOMMANDS.iter().map(|(known, _)| known)).into())
            }
        },
    }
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
    let (policy, reduces) = (name_of(exploration.policy, POLICIES), on_or_off(exploration.reduces));
    format!("Exploration Policy: {policy}\nAutomatic Policy Parameter Reduction: {reduces}\n\n{}", parameters.concat())
}

fn parameter<'a>(exploration: &'a mut Exploration, flag: &Word, name: &Word) -> Result<&'a mut Parameter, Diagnostic> {
    let is_epsilon = read(flag, name, |text| choice(text, &[("epsilon", true), ("temperature", false)]))?;
    Ok(if is_epsilon { &mut exploration.epsilon } else { &mut exploration.temperature })
}

fn indifferent_selection(agent: &mut Agent, name: &Word, words: &[Word]) -> Reply {
    let exploration = &mut agent.reinforcement.exploration;
    let Some((flag, values)) = words.split_first() else { return Ok(name_of(exploration.policy, POLICIES)) };
    let reduction = |text: &str| choice(text, REDUCTIONS);
    let [(letter, _)] = Options::read(&words[..1], FLAGS)?.given[..] else {
        return misuse(name, "one option at a time, such as `--epsilon-greedy`");
    };
    match (letter, values) {
        ('e', _) => show_or_set(flag, values, &mut exploration.epsilon.value, shown, fraction),
        ('t', _) => show_or_set(flag, values, &mut exploration.temperature.value, shown, positive),
        ('a', _) => show_or_set(flag, values, &mut exploration.reduces, on_or_off, switch),
        ('p', [name, values @ ..]) => {
            let is_linear = &mut parameter(exploration, flag, name)?.is_linear;
            show_or_set(flag, values, is_linear, |it| name_of(it, REDUCTIONS), reduction)
        }
        ('r', [name, kind, values @ ..]) => {
            let Parameter { factor, step, .. } = parameter(exploration, flag, name)?;
            let amount = |text: &str| number(text, "a number that is not negative", |it| *it >= 0.0);
            match read(flag, kind, reduction)? {
                true => show_or_set(flag, values, step, shown, amount),
                false => show_or_set(flag, values, factor, shown, fraction),
            }
        }
        ('p' | 'r', _) => misuse(flag, "`epsilon` or `temperature`, and then `exponential` or `linear`"),
        ('s', []) => Ok(describe(exploration)),
        (_, []) => {
            let chosen = POLICIES.iter().find(|(name, _)| FLAGS.contains(&(letter, name)));
            exploration.policy = chosen.map_or(exploration.policy, |(_, policy)| *policy);
            Ok(String::new())
        }
        _ => misuse(flag, "nothing after it; give each option in a command of its own"),
    }
}

fn numeric_mode(agent: &mut Agent, _: &Word, words: &[Word]) -> Reply {
    let averages = &mut agent.reinforcement.exploration.averages;
    let options = Options::read(words, &[('a', "avg"), ('a', "average"), ('s', "sum")])?;
    let [] = options.at_most()?;
    *averages = options.last_of("as").map_or(*averages, |letter| letter == 'a');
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
