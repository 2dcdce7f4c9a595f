//! `why`: plays a game to its end, and answers one question about it.

use super::why_text::{self, Asked};
use super::{Done, Failure, arguments, open_unset, print, set_one_each, tell};
use crate::{Diagnostic, Time};
use clap::Args;
use mindwright_core::Set;
use mindwright_core::explain::PartName;
use mindwright_replay::{At, Direction, EventId, Hit, Member, Sought, Status, Timeline};
use serde_json::json;
use std::path::PathBuf;
use std::sync::Arc;

/// How many actions are listed on each side of the time.
const NEAR: usize = 5;

#[derive(Args)]
pub struct Why {
    /// A recording, a scenario file, a folder with a scenario.toml, or a built-in name
    pub scenario: PathBuf,
    /// The game's seed [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Give a parameter another value
    #[arg(long, value_name = "KEY=VALUE", value_parser = arguments::assignment)]
    pub set: Vec<String>,
    /// Whom to ask: an agent's number, or a role [default: the first that the question fits]
    #[arg(long, value_name = "ROLE|N")]
    pub agent: Option<String>,
    /// The time to ask about [default: the end of the game]
    #[arg(long, value_name = "SECONDS", value_parser = arguments::seconds)]
    pub at: Option<f64>,
    /// What led to the last action of this name by that time, or else to the next; `*` is any
    #[arg(long, value_name = "NAME", group = "question")]
    pub action: Option<String>,
    /// What kept this rule, node, state or other part from running; in a hybrid, PART or LAYER:PART
    #[arg(long, value_name = "PART", group = "question")]
    pub not: Option<String>,
    /// What led to the event with this id, as the list of actions and --json give it
    #[arg(long, value_name = "ID", group = "question", value_parser = |text: &str| EventId::try_from(text.to_owned()))]
    pub event: Option<EventId>,
    /// List the parts that --not can ask about
    #[arg(long, group = "question")]
    pub parts: bool,
    /// The most steps of a chain to show
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u8).range(1..=200))]
    pub steps: u8,
    /// Print the answer as JSON
    #[arg(long)]
    pub json: bool,
}

fn open(options: &Why, limits: &[String]) -> Result<Timeline, Failure> {
    let (mut scenario, digest) = match crate::open_recording(&options.scenario).transpose()? {
        Some((scenario, digest)) => {
            (scenario, Some(digest).filter(|_| options.seed.is_none() && options.set.is_empty()))
        }
        None => (open_unset(&options.scenario, &[], &options.set, limits)?, None),
    };
    set_one_each(&mut scenario, &options.set)?;
    if scenario.is_experiment() {
        let problem = Diagnostic::error("an experiment holds its own subjects, so it has no agents to ask");
        return Err(problem.help("`mindwright run --trace` shows what it prints").into());
    }
    Ok(match digest {
        Some(digest) => Timeline::of_recording(Arc::new(scenario), digest)?,
        None => Timeline::new(Arc::new(scenario), options.seed)?,
    })
}

/// The agents that `--agent` allows. There is at least one.
fn chosen<'a>(status: &'a Status, written: Option<&str>) -> Result<Vec<&'a Member>, Diagnostic> {
    let is_meant = |it: &&Member| written.is_none_or(|name| it.role == name || name.parse() == Ok(it.agent));
    let agents = Vec::from_iter(status.agents.iter().filter(is_meant));
    match written.filter(|_| !status.agents.is_empty()) {
        _ if !agents.is_empty() => Ok(agents),
        None => Err(Diagnostic::error("no agent joined this game")),
        Some(name) => {
            let problem = Diagnostic::error(format!("this game has no agent or role `{name}`"));
            Err(match name.parse::<i64>() {
                Ok(_) => problem.help(format!("its agents are numbered from 0 to {}", status.agents.len() - 1)),
                Err(_) => problem.suggest(name, Set::from_iter(status.agents.iter().map(|it| &it.role))),
            })
        }
    }
}

pub fn run(options: &Why, limits: &[String]) -> Done {
    let mut timeline = open(options, limits)?;
    while timeline.advance(u64::MAX) {}
    let status = timeline.status();
    status.warnings.iter().chain(status.faults.iter().map(|fault| &fault.problem).take(10)).for_each(tell);
    let time = options.at.map_or(status.end.time, |seconds| Time::from_fractional_millis(seconds * 1000.0));
    if time > status.end.time {
        tell(format_args!("The game ends at {} s, so this is about its end.", status.end.time.seconds()));
    }
    let (time, agents) = (time.min(status.end.time), chosen(&status, options.agent.as_deref())?);
    let (at, asked) = (At::Time(time), Asked { status: &status, time });
    let (agent, role) = match options.agent.as_ref().map(|name| name.parse::<u32>().map_err(|_| name.clone())) {
        Some(meant) => (meant.clone().ok(), meant.err()),
        None => (None, None),
    };
    let acting = |name: &str| Sought { agent, role: role.clone(), actions: vec![name.to_owned()], ..Sought::default() };
    let answer = |json: serde_json::Value, text: String| match options.json {
        true => print(json.to_string() + "\n"),
        false => print(text.replace(|it: char| it.is_control() && it != '\n', " ")),
    };

    let action = options.action.as_deref().map(|name| find_action(&mut timeline, at, &acting(name), &agents));
    if let Some(event) = action.transpose()?.or(options.event) {
        let why = timeline.why(event, options.steps.into())?;
        answer(json!(why), asked.why(&why))
    } else if let Some(written) = &options.not {
        let (agent, name) = find_part(&mut timeline, at, written, &agents)?;
        let why_not = timeline.why_not(agent, at, &name)?;
        answer(json!({ "agent": agent, "answer": why_not }), asked.why_not(agent, &why_not))
    } else if options.parts {
        let mut outlines = timeline.outlines(at);
        outlines.retain(|outline| agents.iter().any(|agent| agent.role == outline.role));
        answer(json!(outlines), why_text::parts(&outlines))
    } else {
        let near = actions_near(&mut timeline, at, &acting("*"));
        answer(json!({ "status": status, "actions": near }), asked.overview(&near))
    }
}

fn find_action(timeline: &mut Timeline, at: At, sought: &Sought, agents: &[&Member]) -> Result<EventId, Diagnostic> {
    let hit = timeline.find_latest(at, sought).or_else(|| timeline.find(at, Direction::Forwards, sought));
    hit.and_then(|hit| hit.event).ok_or_else(|| {
        let (name, interface) = (&*sought.actions[0], timeline.scenario().interface());
        let roles = interface.roles.iter().filter(|role| agents.iter().any(|agent| agent.role == role.name));
        let known = Set::from_iter(roles.flat_map(|it| &it.actions).map(|it| interface.symbols.name(it.name)));
        let who = if let [only] = agents {
            format!("{} {} never starts", only.role, only.agent)
        } else {
            "none of those agents starts".into()
        };
        match name == "*" || known.contains(name) {
            true => Diagnostic::error(format!(
                "{who} {} in this game",
                if name == "*" { "an action".into() } else { format!("`{name}`") }
            ))
            .help("ask `--not PART` about the part that should; `--parts` lists them"),
            false => Diagnostic::error(format!("{who} an action called `{name}`")).suggest(name, &known),
        }
    })
}

/// The first agent that has the part, of those in the game at the cursor if any is.
fn find_part(
    timeline: &mut Timeline,
    at: At,
    written: &str,
    agents: &[&Member],
) -> Result<(u32, PartName), Diagnostic> {
    let (present, mut agents) = (timeline.frame(at, None).agents, agents.to_vec());
    agents.sort_by_key(|agent| present.iter().all(|it| it.agent != agent.agent));
    let (mut roles, mut problems) = (Set::default(), Vec::new());
    for Member { agent, .. } in agents.into_iter().filter(|agent| roles.insert(&agent.role)) {
        match timeline.part_named(*agent, at, written) {
            Ok(name) => return Ok((*agent, name)),
            Err(problem) => problems.push(problem),
        }
    }
    let is_near = |it: &Diagnostic| it.message.starts_with("several") || it.help.iter().any(|it| it.starts_with("did"));
    let mut problem = problems.swap_remove(problems.iter().position(is_near).unwrap_or(0));
    problem.help.get_or_insert_with(|| "`--parts` lists them".into());
    Err(problem)
}

/// The first of each of the nearest rounds that have any.
fn actions_near(timeline: &mut Timeline, at: At, sought: &Sought) -> Vec<Hit> {
    let mut near = Vec::new();
    let firsts = [timeline.find_latest(at, sought), timeline.find(at, Direction::Forwards, sought)];
    for (first, direction) in firsts.into_iter().zip([Direction::Backwards, Direction::Forwards]) {
        let next = |hit: &Hit| timeline.find(At::Round(hit.at.round), direction, sought);
        near.extend(std::iter::successors(first, next).take(NEAR));
    }
    near.sort_by_key(|hit| hit.at.round);
    near
}
