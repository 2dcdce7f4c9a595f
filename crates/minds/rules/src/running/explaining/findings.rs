//! A rule's conditions as they were written, each with what was there. All of this runs in a copy of the character.

use super::verb;
use crate::program::{Case, Comparison, Condition, Expression, Search, Sense};
use crate::running::Turn;
use crate::running::state::{Found, Thing};
use mindwright_core::{Time, explain};

/// How many things are described, of those that a search finds.
const MOST_THINGS: usize = 3;

impl Turn<'_, '_> {
    pub(super) fn met_conditions(&mut self, rule: u32, case: u32, things: &[Thing]) -> Vec<explain::Condition> {
        let case = &self.turn_to(self.program.rules[rule as usize].trigger).cases[case as usize];
        self.scratch.held = things.iter().cloned().collect();
        self.scratch.bound.extend((0..things.len() as u32).map(Found::Held));
        self.heading().into_iter().chain(self.describe_case(case, case.conditions.len())).collect()
    }

    /// The conditions of the case that comes nearest, up to the first that no choice of things makes true.
    pub(super) fn try_conditions(&mut self, trigger: u32) -> Vec<explain::Condition> {
        let (cases, heading) = (&self.turn_to(trigger).cases, self.heading());
        if heading.as_ref().is_some_and(|heading| !heading.holds) {
            return Vec::from_iter(heading);
        }
        let tried = cases.iter().rev().map(|case| {
            let holds = |count: &usize| {
                self.turn_to(trigger);
                self.solve(&case.conditions[..*count], &mut |_| true).unwrap_or(false)
            };
            let held = (0..=case.conditions.len()).rev().find(holds).unwrap_or(0);
            (held == case.conditions.len(), self.describe_case(case, held))
        });
        let nearest = tried.max_by_key(|(applies, conditions)| (*applies, conditions.len()));
        heading.into_iter().chain(nearest.into_iter().flat_map(|(_, conditions)| conditions)).collect()
    }

    fn heading(&self) -> Option<explain::Condition> {
        let modes = &self.program.triggers[self.trigger as usize].modes;
        let names: Vec<&str> = modes.iter().map(|mode| &*self.program.modes[*mode as usize]).collect();
        (!modes.is_empty()).then(|| explain::Condition {
            text: format!("while {}", names.join(" or ")),
            holds: self.state.mode.is_some_and(|mode| modes.contains(&mode)),
            actual: self.mode_text(),
            at: Some(self.program.source.locate(self.program.triggers[self.trigger as usize].heading.clone())),
        })
    }

    fn mode_text(&self) -> String {
        format!("I am {}", self.state.mode.map_or("in no mode", |mode| &self.program.modes[mode as usize]))
    }

    /// The first `held` conditions, whose things are bound, and the next if there is one.
    fn describe_case(&mut self, case: &Case, held: usize) -> Vec<explain::Condition> {
        let mut things = std::mem::take(&mut self.scratch.bound).into_iter();
        let written = case.conditions.iter().zip(&case.wordings).take(held + 1).enumerate();
        let describe =
            |(index, (condition, (text, place))): (usize, (&Condition, &(String, std::ops::Range<usize>)))| {
                let actual = match condition {
                    Condition::Find(search) if index < held => {
                        let found = things.next();
                        self.scratch.bound.extend(found);
                        format!("I {} {}", verb(search.sense), self.things_text(found.as_slice()))
                    }
                    _ => self.actual(condition),
                };
                let at = Some(self.program.source.locate(place.clone()));
                explain::Condition { text: text.clone(), holds: index < held, actual, at }
            };
        written.map(describe).collect()
    }

    fn actual(&mut self, condition: &Condition) -> String {
        let (standing, now) = (&self.state.standings[self.trigger as usize], self.now);
        let since = |time: Time| format!("{:.3} seconds", Time(now.0.saturating_sub(time.0)).seconds());
        match condition {
            Condition::Find(search) => self.search_text(search),
            Condition::Count(search, _) => format!("the count is {}", self.gathered(search).len()),
            Condition::Not(condition) => self.actual(condition),
            Condition::Either(pair) => {
                let [first, second] = [self.actual(&pair[0]), self.actual(&pair[1])];
                if first == second { first } else { format!("{first}, and {second}") }
            }
            Condition::Compare(left, comparison) => self.comparison_text(left, comparison),
            Condition::Quality(thing, _) => {
                let mut things = Vec::new();
                self.each_thing(thing, |_, found| things.push(found));
                format!("it is {}", self.things_text(&things))
            }
            Condition::Mode(_, None) => self.mode_text(),
            Condition::Mode(..) => format!("{}, and have been for {}", self.mode_text(), since(self.state.mode_since)),
            Condition::After(_) => format!("{} have passed", since(self.state.began.unwrap_or(now))),
            Condition::Every(_) => standing
                .tried
                .map_or("it has not applied before".into(), |tried| format!("it applied {} ago", since(tried))),
            Condition::Once => format!("it has {}applied before", if standing.has_fired { "" } else { "not " }),
            Condition::Busy if self.state.activity.is_some() || !self.state.errands.is_empty() => "I am busy".into(),
            Condition::Busy => "I am idle".into(),
        }
    }

    fn comparison_text(&mut self, left: &Expression, comparison: &Comparison) -> String {
        let others = match comparison {
            Comparison::Is(choices) => choices.iter().collect(),
            Comparison::Above(it) | Comparison::AtLeast(it) | Comparison::Below(it) | Comparison::AtMost(it) => {
                vec![it]
            }
            Comparison::Between(least, most) => vec![least, most],
            Comparison::Known => Vec::new(),
        };
        let varies =
            |it: &&Expression| !matches!(it, Expression::Constant(_) | Expression::Word(_) | Expression::Nothing);
        let sides = [left].into_iter().chain(others.into_iter().filter(varies));
        sides.map(|side| self.value_text(side)).collect::<Vec<_>>().join(" and ")
    }

    /// Such as `the distance is 4`.
    fn value_text(&mut self, expression: &Expression) -> String {
        let values: Vec<_> = self.values(expression).iter().map(|value| value.describe(self.step.symbols)).collect();
        let name = match expression {
            Expression::Attribute(_, name) => self.step.symbols.name(self.symbol(*name)),
            Expression::Variable(variable) => &self.program.variables[*variable as usize].name,
            Expression::Time => "time",
            Expression::Result => "result",
            _ => "value",
        };
        format!(
            "the {} is {}",
            name.replace('-', " "),
            if values.is_empty() { "unknown".into() } else { values.join(", ") }
        )
    }

    fn gathered(&mut self, search: &Search) -> Vec<Found> {
        let start = self.gather(search).unwrap_or(self.scratch.candidates.len());
        self.scratch.candidates.drain(start..).map(|(found, _)| found).collect()
    }

    /// What fits the description; or else what there is of its kind.
    fn search_text(&mut self, search: &Search) -> String {
        let (verb, fitting) = (verb(search.sense), self.gathered(search));
        if !fitting.is_empty() {
            return format!("I {verb} {}", self.things_text(&fitting));
        }
        let all = self.gathered(&Search { tests: Vec::new(), extremes: Vec::new(), is_latest: false, ..*search });
        let kind = self.symbol(search.kind);
        let kept = self.state.memories.iter().filter(|it| it.thing.as_ref().is_some_and(|thing| thing.kind == kind));
        let faded = if search.sense == Sense::Remembered { kept.count().saturating_sub(all.len()) } else { 0 };
        let remark = if faded > 0 { format!(" ({faded} faded)") } else { String::new() };
        match all.is_empty() {
            true => format!("I {verb} no {}{remark}", self.step.symbols.name(kind)),
            false => format!("I {verb} only {}{remark}", self.things_text(&all)),
        }
    }

    fn things_text(&self, things: &[Found]) -> String {
        let shown = things.iter().take(MOST_THINGS).filter_map(|found| self.snapshot(*found));
        let mut texts: Vec<_> = shown.map(|thing| self.describe(&thing)).collect();
        texts.extend((things.len() > MOST_THINGS).then(|| format!("and {} more", things.len() - MOST_THINGS)));
        if texts.is_empty() { "nothing".into() } else { texts.join("; ") }
    }
}
