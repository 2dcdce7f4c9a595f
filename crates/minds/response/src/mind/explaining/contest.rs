//! The rules' scores for one concept, worked out again without the index, and the criteria behind them.

use crate::book::{Book, Criterion, Rule, RuleId, Test};
use crate::choosing::{Choice, Outcome};
use crate::index::{LEAST_TO_WIN, Score, worth};
use crate::matcher::{Facts, Key, Operand, spell};
use crate::mind::acting::Turn;
use crate::mind::deeds::Refusal;
use crate::mind::senses::{Cause, Senses};
use crate::mind::{Deed, Lane};
use mindwright_core::explain::{Candidate, Condition, Link, Miss, Note, Reason};
use mindwright_core::{Set, Time, Value};

const MOST_CANDIDATES: usize = 30;
const MOST_VALUES: usize = 8;

/// The rule that has won a concept, before anything comes of it.
pub struct Winner<'a> {
    pub choice: &'a Choice,
    pub deed: &'a Result<Option<(Time, Deed)>, Refusal>,
    /// Why it is passed over with no more ado, if it is.
    pub waiver: Option<&'static str>,
}

struct Contest<'a> {
    book: &'a Book,
    senses: Senses<'a>,
    spent: &'a Set<RuleId>,
}

fn points(score: Score) -> f64 {
    score as f64 / 1e9
}

impl Contest<'_> {
    fn criteria<'r>(&'r self, rule: &'r Rule) -> impl Iterator<Item = (&'r Criterion, Option<Score>)> {
        let criteria = rule.criteria.iter().map(|id| &self.book.criteria[*id as usize]);
        criteria.map(|criterion| (criterion, worth(self.book, criterion, &self.senses)))
    }

    fn tests<'c>(&'c self, criterion: &'c Criterion) -> impl Iterator<Item = &'c Test> {
        criterion.terms.iter().map(|(test, _)| &self.book.tests[*test as usize])
    }

    /// Nothing if a required criterion fails.
    fn score(&self, rule: &Rule) -> Option<Score> {
        self.criteria(rule).map(|(criterion, worth)| worth.or((!criterion.is_required).then_some(0))).sum()
    }

    fn spelling(&self, key: Key) -> &str {
        &self.book.keys[key.0 as usize].0
    }

    fn text(&self, criterion: &Criterion) -> String {
        let text = |it: &Test| format!("{} {}", self.spelling(it.key), &it.span.source.text()[it.span.range.clone()]);
        Vec::from_iter(self.tests(criterion).map(text)).join(" or ")
    }

    fn keys(&self, criterion: &Criterion) -> Set<Key> {
        let other = |(_, operand): &(_, Operand)| if let Operand::Fact(key) = operand { Some(*key) } else { None };
        self.tests(criterion).flat_map(|it| [it.key].into_iter().chain(it.matcher.0.iter().filter_map(other))).collect()
    }

    fn condition(&self, (criterion, worth): (&Criterion, Option<Score>)) -> Condition {
        let fact = |key: Key| {
            let values = self.senses.values(key);
            let shown = Vec::from_iter(values.iter().take(MOST_VALUES).map(|it| spell(it, self.senses.symbols())));
            let more = if values.len() > MOST_VALUES { " and more" } else { "" };
            format!(
                "{} is {}{more}",
                self.spelling(key),
                if values.is_empty() { "missing".into() } else { shown.join(", ") }
            )
        };
        let actual = Vec::from_iter(self.keys(criterion).into_iter().map(fact)).join("; ");
        let at = self.tests(criterion).next().map(|test| test.span.locate());
        Condition { text: self.text(criterion), holds: worth.is_some(), actual, at }
    }

    fn reason(&self, winner: RuleId) -> Reason {
        let rules = self.book.rules.iter().zip(0..).filter(|(_, id)| !self.spent.contains(id));
        let scored = rules.filter_map(|(rule, id)| Some((self.score(rule)?, id == winner, rule)));
        let mut scored = Vec::from_iter(scored.filter(|(score, ..)| *score >= LEAST_TO_WIN));
        scored.sort_by_key(|(score, is_chosen, _)| std::cmp::Reverse((*is_chosen, *score)));
        let candidate = |(score, is_chosen, rule): (Score, bool, &Rule)| {
            let term = |(it, worth): (_, Option<Score>)| {
                (self.text(it), worth.map_or_else(|| "fails".into(), |worth| points(worth).to_string()))
            };
            let (label, terms) = (rule.name.clone(), self.criteria(rule).map(term).collect());
            Candidate { part: Some(label.clone()), label, is_chosen, score: Some(points(score)), terms }
        };
        Reason {
            measure: "score".into(),
            candidates: scored.into_iter().take(MOST_CANDIDATES).map(candidate).collect(),
            conditions: self.criteria(&self.book.rules[winner as usize]).map(|it| self.condition(it)).collect(),
        }
    }

    /// Why a rule has not won. Of the criteria that fail, it gives the first that is required, or else the first.
    fn miss(&self, asked: RuleId, winner: Option<RuleId>) -> Miss {
        let (rule, winner) = (&self.book.rules[asked as usize], winner.map(|it| &self.book.rules[it as usize]));
        let all = Vec::from_iter(self.criteria(rule));
        let bar = all.iter().position(|(criterion, worth)| criterion.is_required && worth.is_none());
        let held = all[..bar.unwrap_or(all.len())].iter().filter(|(_, worth)| worth.is_some());
        let failed = bar.or(all.iter().position(|(_, worth)| worth.is_none())).map(|at| self.condition(all[at]));
        let failure = failed.as_ref().map(|it| format!("{} failed: {}", it.text, it.actual));
        let conditions = held.map(|it| self.condition(*it)).chain(failed).collect();
        let Some(score) = self.score(rule) else {
            return Miss { summary: failure.unwrap_or_default(), conditions, ..Miss::default() };
        };
        let (own, rival) = (points(score), winner.filter(|_| score >= LEAST_TO_WIN && !self.spent.contains(&asked)));
        let fate = match rival.map(|rival| (&rival.name, self.score(rival).unwrap_or(0))) {
            Some((name, best)) if best == score => format!("it tied with {name} at {own}, and lost the draw"),
            Some((name, best)) => format!("it scored {own}, but {name} scored {}", points(best)),
            None if self.spent.contains(&asked) => "it is matchonce, and has won already".into(),
            None => format!("it scored {own}, which is too little to win"),
        };
        let summary = failure.map_or(fate.clone(), |failure| format!("{fate}; {failure}"));
        Miss { summary, conditions, blame: rival.map(|rival| rival.name.clone()), ..Miss::default() }
    }
}

impl Turn<'_, '_> {
    fn asked(&self) -> Option<RuleId> {
        let name = self.step.trace.as_ref()?.why_not()?;
        self.design.book.rules.iter().position(|rule| rule.name == name).map(|at| at as RuleId)
    }

    /// What keeps a winner from taking effect.
    fn snag(&self, Winner { choice, deed, waiver }: &Winner<'_>) -> Option<String> {
        Some(match (deed, choice.outcome) {
            _ if let Some(waiver) = waiver => (*waiver).into(),
            (Ok(Some((_, deed))), _) if deed.lane == Lane::Voice && self.state.is_speaking(self.step.now) => {
                "it is still speaking".into()
            }
            (Err(Refusal::Missing(fact)), _) => format!("`{}` has no value", self.design.book.key_name(*fact)),
            (Err(Refusal::Misfit(problem)), _) => problem.message.clone(),
            (_, Outcome::UsedUp) => "its response is used up".into(),
            (_, Outcome::LostOdds) => "the odds were against it".into(),
            _ => return None,
        })
    }

    /// A concept has been raised with facts from this `salt`. If it `recurs`, only an answer to it is worth a note.
    #[cold]
    pub fn tell_of_concept(&mut self, cause: &Cause<'_>, salt: u64, winner: Option<Winner<'_>>, recurs: bool) {
        let (book, asked, snag) = (&self.design.book, self.asked(), winner.as_ref().and_then(|it| self.snag(it)));
        let Some(trace) = &mut self.step.trace else { return };
        let senses = Senses::new(self.design, self.state, self.step.symbols, cause, salt);
        let (contest, won) =
            (Contest { book, senses, spent: &self.state.memory.spent }, winner.as_ref().map(|it| it.choice.rule));
        match (asked, &snag) {
            (Some(asked), _) if Some(asked) != won => trace.miss(contest.miss(asked, won)),
            (Some(asked), Some(snag)) => {
                let conditions = contest.criteria(&book.rules[asked as usize]).map(|it| contest.condition(it));
                let conditions = conditions.filter(|it| it.holds).collect();
                trace.miss(Miss { summary: format!("it won, but {snag}"), conditions, ..Miss::default() });
            }
            _ => {}
        }
        if !trace.wants_notes() || recurs && (won.is_none() || snag.is_some()) {
            return;
        }
        let concept = spell(&cause.concept, self.step.symbols);
        let call =
            cause.call.filter(|call| call.sender.is_none()).map(|call| Link::Own(format!("then {}", call.concept)));
        let uses = Vec::from_iter(call.into_iter().chain(cause.ended.map(Link::Action)));
        let Some(Winner { choice, .. }) = winner else {
            return trace.note(|| Note { uses, ..Note::new("rules", format!("no rule answers {concept}")) });
        };
        let rule = &book.rules[choice.rule as usize];
        let mut note = Note { uses, ..Note::new("rules", format!("{} answers {concept}", rule.name)) };
        let keys = rule.criteria.iter().flat_map(|id| contest.keys(&book.criteria[*id as usize]));
        let remembered =
            keys.map(|key| book.key_name(key)).filter(|it| self.state.memory.contexts.all.contains_key(*it));
        note.uses.extend(remembered.map(|name| Link::Own(format!("context {name}"))));
        match snag {
            Some(snag) => note.text += &format!(", but {snag}"),
            None => note = note.of(&rule.name).making(Link::Own("rule".into())),
        }
        if let (Outcome::Entry(entry, _), Some(_)) = (choice.outcome, &note.part) {
            note.makes.push(Link::Own(format!("entry {entry}")));
        }
        trace.note_with(|| note, || contest.reason(choice.rule));
    }

    /// `idle` is not raised, which is a miss for a rule that waits for it.
    #[cold]
    pub fn tell_of_being_busy(&mut self) {
        let (Some(asked), design) = (self.asked(), self.design) else { return };
        let (book, cause) = (&design.book, Cause::of(Value::Text(design.idle.clone())));
        let senses = Senses::new(design, self.state, self.step.symbols, &cause, 0);
        let terms = book.rules[asked as usize].criteria.iter().flat_map(|id| &book.criteria[*id as usize].terms);
        let mut tests = terms.map(|(test, _)| &book.tests[*test as usize]);
        let waits = tests
            .any(|it| Some(it.key) == design.sources.concept && it.matcher.matches(&senses.values(it.key), &senses));
        if let (true, Some(trace)) = (waits, &mut self.step.trace) {
            trace.miss(Miss { summary: "idle was not raised, as an action was under way".into(), ..Miss::default() });
        }
    }
}
