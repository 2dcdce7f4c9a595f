//! The answers of `why`, and coverage, as text.

use crate::{Location, Time};
use mindwright_core::Map;
use mindwright_core::explain::{Candidate, Condition, Reason};
use mindwright_replay::{Coverage, Covered, Hit, Kind, Missed, RoleOutline, Status, Why, WhyNot};
use std::fmt::Write;

const MOST_CANDIDATES: usize = 6;
const MOST_NEVER: usize = 40;
const MOST_BUSY: usize = 10;

/// A game, and the time that is asked about.
pub struct Asked<'a> {
    pub status: &'a Status,
    pub time: Time,
}

fn seconds(time: Time) -> String {
    format!("{:.3} s", time.seconds())
}

fn place(at: Option<&Location>) -> String {
    at.map_or(String::new(), |at| format!("{}:{}", at.file, at.line))
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn in_layer(layer: &str, name: &str) -> String {
    if layer.is_empty() { name.to_owned() } else { format!("{layer}:{name}") }
}

/// A column is as wide as its widest cell, apart from very long ones. One that is empty throughout is left out.
fn table<const N: usize>(out: &mut String, indent: &str, rows: impl IntoIterator<Item = [String; N]>) {
    let rows = Vec::from_iter(rows.into_iter().map(|row| row.map(|cell| cell.replace('\n', " "))));
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count().min(56)).max().unwrap_or(0));
    for row in rows {
        let cells =
            row.iter().zip(widths).filter(|(_, width)| *width > 0).map(|(cell, width)| format!("{cell:width$}"));
        _ = writeln!(out, "{indent}{}", Vec::from_iter(cells).join("  ").trim_end());
    }
}

fn conditions(out: &mut String, indent: &str, conditions: &[Condition]) {
    let row = |it: &Condition| {
        let at = place(it.at.as_ref().filter(|_| !it.holds));
        [if it.holds { "holds" } else { "FAILS" }.into(), it.text.clone(), it.actual.clone(), at]
    };
    table(out, indent, conditions.iter().map(row));
}

fn reason(out: &mut String, indent: &str, reason: &Reason) {
    conditions(out, indent, &reason.conditions);
    let shown = reason.candidates.iter().enumerate().filter(|(at, it)| *at < MOST_CANDIDATES || it.is_chosen);
    let row = |(_, it): (usize, &Candidate)| {
        let score = it.score.map_or(String::new(), |score| format!("{} {score:.3}", reason.measure));
        let terms = Vec::from_iter(it.terms.iter().map(|(name, value)| format!("{name} {value}"))).join(", ");
        [if it.is_chosen { "chose" } else { "not" }.into(), it.label.clone(), score, terms]
    };
    table(out, indent, shown.clone().map(row));
    match reason.candidates.len() - shown.count() {
        0 => {}
        more => _ = writeln!(out, "{indent}and {more} more, which --json gives"),
    }
}

fn miss(out: &mut String, heading: &str, Missed { time, miss, .. }: &Missed, layer: &str) {
    _ = writeln!(out, "\n{heading}, at {}: {}", seconds(*time), miss.summary);
    conditions(out, "  ", &miss.conditions);
    miss.blame.iter().for_each(|blame| _ = writeln!(out, "  Ask next about `{}`.", in_layer(layer, blame)));
}

impl Asked<'_> {
    fn who(&self, agent: u32) -> String {
        let role = self.status.agents.iter().find(|it| it.agent == agent).map_or("agent", |it| &it.role);
        format!("{role} {agent}")
    }

    pub fn overview(&self, near: &[Hit]) -> String {
        let (Status { seed, end, outcome, agents, .. }, mut roles) = (self.status, Map::<&str, Vec<String>>::default());
        let mut out = format!("The game of seed {seed} ends at {} ({outcome}).\n\nAgents\n", seconds(end.time));
        agents.iter().for_each(|it| roles.entry(&it.role).or_default().push(it.agent.to_string()));
        let listed = |all: &[String]| match all.len() {
            ..=12 => all.join(", "),
            count => format!("{} and {} more", all[..10].join(", "), count - 10),
        };
        table(&mut out, "  ", roles.iter().map(|(role, all)| [role.to_string(), listed(all)]));
        _ = writeln!(out, "\nActions near {}{}", seconds(self.time), if near.is_empty() { ": none" } else { "" });
        let row = |it: &Hit| {
            let (who, id) = (it.agent.map(|agent| self.who(agent)), it.event.map(String::from));
            [seconds(it.at.time), who.unwrap_or_default(), it.text.clone(), id.unwrap_or_default()]
        };
        table(&mut out, "  ", near.iter().map(row));
        out += "\nTo ask, add\n";
        let ways = [
            ["--action NAME", "what led to the last such action"],
            ["--event ID", "what led to one of those above"],
            ["--not PART", "what kept a part from running; --parts lists them"],
            ["--at SECONDS", "for another time"],
            ["--agent ROLE|N", "for one role or agent"],
        ];
        table(&mut out, "  ", ways.map(|way| way.map(String::from)));
        out
    }

    pub fn why(&self, why: &Why) -> String {
        let first = &why.steps[0].event;
        let mut out = format!("Why, at {}, {}: {}?\n", seconds(first.time), self.who(first.id.agent), first.text);
        let goal = if first.kind == Kind::Action { "the action" } else { "the event" };
        why.steps[0].at.iter().for_each(|at| _ = writeln!(out, "It is written at {}.", place(Some(at))));
        why.steps[0].reason.iter().for_each(|it| reason(&mut out, "      ", it));
        for (number, step) in why.steps.iter().enumerate().skip(1) {
            let (event, lane) = (&step.event, in_layer(&step.event.layer, &step.event.lane));
            let effects = why.steps.iter().enumerate().filter(|(_, it)| it.causes.contains(&number)).map(|(at, _)| at);
            let named = |at: usize| if at == 0 { goal.to_owned() } else { at.to_string() };
            let is_plain = effects.clone().eq([number - 1]);
            let effects = Vec::from_iter(effects.filter(|_| !is_plain).map(named)).join(", ");
            let asides =
                [place(step.at.as_ref()), if effects.is_empty() { effects } else { format!("led to {effects}") }];
            let asides = Vec::from_iter(asides.into_iter().filter(|it| !it.is_empty())).join("; ");
            let asides = if asides.is_empty() { asides } else { format!("  ({asides})") };
            _ = writeln!(out, "\n{number:>2}. {}  [{lane}] {}{asides}", seconds(event.time), event.text);
            step.reason.iter().for_each(|it| reason(&mut out, "      ", it));
        }
        match (why.is_cut, why.steps.len()) {
            (true, _) => out + "\nThe chain goes on; --steps shows more of it.\n",
            (false, 1) if why.steps[0].reason.is_none() => out + "\nIts mind gives no cause.\n",
            (false, _) => out,
        }
    }

    pub fn why_not(&self, agent: u32, answer: &WhyNot) -> String {
        let (name, layer) = (in_layer(&answer.name.layer, &answer.name.id), &answer.name.layer);
        let mut out = format!("Why not `{name}`, for {} at {}?\n", self.who(agent), seconds(self.time));
        if let Some(part) = &answer.part {
            let at = part.at.as_ref().map(|at| format!(" at {}", place(Some(at))));
            _ = write!(out, "It is the {}{}. ", part.kind, at.unwrap_or_default());
        }
        let runs = [("last at", &answer.last_run), ("next at", &answer.next_run)];
        let runs = runs.iter().filter_map(|(word, run)| Some(format!("{word} {}", seconds(run.as_ref()?.at.time))));
        _ = match answer.runs {
            0 => writeln!(out, "It never runs in this game."),
            count => writeln!(
                out,
                "It runs {} in this game: {}.",
                counted(count, "time"),
                Vec::from_iter(runs).join(", and ")
            ),
        };
        match (&answer.latest_miss, &answer.nearest_miss) {
            (Some(latest), Some(nearest)) if latest == nearest => {
                miss(&mut out, "The latest miss, and the nearest", latest, layer)
            }
            (latest, Some(nearest)) => {
                miss(&mut out, "The nearest miss", nearest, layer);
                latest.iter().for_each(|latest| miss(&mut out, "The latest miss", latest, layer));
            }
            (_, None) => out += "\nIts mind tells of no occasion on which it might have run and did not.\n",
        }
        if !answer.is_whole {
            let [from, to] = answer.searched.map(seconds);
            _ = writeln!(out, "\nThe game is long, so misses were looked for only from {from} to {to}.");
        }
        out
    }
}

pub fn parts(outlines: &[RoleOutline]) -> String {
    let mut out = String::new();
    for (role, layer) in outlines.iter().flat_map(|it| it.outline.layers.iter().map(move |layer| (&it.role, layer))) {
        _ = writeln!(out, "{role} ({})", layer.technique);
        let rows = layer.parts.iter().map(|it| [in_layer(&layer.name, &it.id), it.kind.into(), place(it.at.as_ref())]);
        table(&mut out, "  ", rows);
    }
    if out.is_empty() { "These minds name no parts.\n".into() } else { out }
}

pub fn coverage(coverage: &Coverage) -> String {
    let Coverage { games, parts, never, most } = coverage;
    let mut out = format!(
        "\nCoverage: {} of {} ran in {}.\n",
        most.len(),
        counted(parts.len() as u64, "part"),
        counted(*games, "game")
    );
    let row = |index: &usize| {
        let Covered { role, mind, layer, id, kind, at, runs, games, of_games, .. } = &parts[*index];
        let count = (*runs > 0).then(|| format!("{}, in {games} of {of_games} games", counted(*runs, "time")));
        let within = at.as_ref().filter(|at| !at.file.ends_with(mind.as_str())).map(|_| format!(" under {mind}"));
        let place = if at.is_some() { place(at.as_ref()) + &within.unwrap_or_default() } else { mind.clone() };
        [role.clone(), kind.to_string(), in_layer(layer, id), place, count.unwrap_or_default()]
    };
    for (heading, list, shown) in [("Never ran", never, MOST_NEVER), ("Ran most", most, MOST_BUSY)] {
        _ = writeln!(out, "{heading}{}", if list.is_empty() { ": none" } else { "" });
        table(&mut out, "  ", list.iter().take(shown).map(row));
        if list.len() > shown {
            _ = writeln!(out, "  and {} more", list.len() - shown);
        }
    }
    out.replace(|it: char| it.is_control() && it != '\n', " ")
}
