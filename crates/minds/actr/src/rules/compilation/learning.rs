//! What comes of two firings in turn: a new rule, more utility for one that was learned before, or nothing.

use super::episode::Episode;
use super::fitness::{Fitness, has_redundant_variables};
use super::memo::{Known, Memo};
use super::names::{Counters, Series};
use super::pairing::Pairing;
use crate::engine::Engine;
use crate::output::literal;
use crate::rules::{Rule, RuleId};
use crate::spec::is_variable;
use mindwright_core::Map;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

/// The rules that fired first and second.
type Pair = [RuleId; 2];

/// Everything beyond two rules and their facts that decides which rule they compose to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Terms {
    /// How many rules have been defined other than by compilation.
    written: u32,
    /// The buffers that are not harvested, and not queried.
    exempt: [Val; 2],
    flags: [bool; 3],
}

/// What compilation has gathered since the model was reset.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Experience {
    /// The rule that fired last and when, if it can be the first of a pair.
    pub previous: Option<(RuleId, i64)>,
    /// The bindings that it fired with.
    pub bindings: Vec<Val>,
    /// By rule, once it has fired.
    pub fitness: Vec<Option<Fitness>>,
    memos: Map<Pair, Memo>,
    /// The terms under which the memos' outcomes hold.
    terms: Option<Terms>,
    /// The newest rule with each likeness, among the first `compared`. One that has been replaced still counts.
    likenesses: Map<String, Known>,
    compared: u32,
    learned: u32,
    counters: Counters,
    rule_names: Series,
}

impl Experience {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.bindings.iter().chain(self.terms.iter().flat_map(|terms| &terms.exempt)));
        self.memos.values().for_each(|memo| memo.roots(roots));
    }
}

impl Engine {
    #[inline]
    fn firings<'a>(&'a self, pair: Pair, bindings: &'a [Val]) -> Episode<'a> {
        let earlier = self.model.compilation.experience.as_ref().map_or(&[][..], |experience| &experience.bindings);
        Episode { engine: self, rules: pair.map(|rule| self.model.rules.rule(rule)), bindings: [earlier, bindings] }
    }

    #[inline]
    fn memo(&self, pair: Pair) -> Option<(usize, &Memo)> {
        self.model.compilation.experience.as_ref()?.memos.get_full(&pair).map(|(index, _, memo)| (index, memo))
    }

    /// Forgets the outcomes that rested on other terms than the present ones.
    #[inline]
    fn review_terms(&mut self, lisp: &mut Lisp) {
        let (settings, own) = (&self.model.settings, &self.model.compilation.settings);
        let (exempt, flags) = (
            [settings.unharvested, settings.unqueried],
            [self.matches_partially(), own.expand_indirect, own.keep_indirect],
        );
        let (rules, experience) = (&self.model.rules, self.model.compilation.experience.get_or_insert_default());
        let terms = Terms { written: (rules.merits.len() as u32).saturating_sub(experience.learned), exempt, flags };
        if experience.terms != Some(terms) {
            let (stem, names) = (lisp.intern("PRODUCTION"), rules.live().map(|rule| rules.name(rule)));
            (experience.terms, experience.rule_names) = (Some(terms), experience.counters.series(lisp, stem, names));
            experience.memos.values_mut().for_each(Memo::forget_outcomes);
        }
    }

    /// Composes the two rules, if they can be. `bindings` are those of the second.
    #[inline]
    pub(super) fn learn_from_pair(&mut self, lisp: &mut Lisp, pair: Pair, bindings: &[Val]) -> Res<()> {
        self.review_terms(lisp);
        let Some((index, memo)) = self.memo(pair).filter(|_| !self.model.compilation.settings.traced) else {
            return self.compose(lisp, pair, bindings);
        };
        if memo.is_hopeless() {
            return Ok(());
        }
        let Some(known) = memo.recall(lisp, &self.firings(pair, bindings)) else {
            return self.compose(lisp, pair, bindings);
        };
        let Experience { memos, counters, rule_names, .. } = self.experience();
        memos[index].clashes.iter().chain([&*rule_names]).for_each(|series| _ = counters.advance(series));
        self.rediscover(lisp, pair, known)
    }

    /// Notes what a pair's first meeting shows. Whether they can be composed is decided then, once and for all.
    fn introduce(&mut self, lisp: &mut Lisp, pair: Pair, bindings: &[Val]) -> Res<()> {
        let mut pairing = Pairing::new(lisp, self.firings(pair, bindings));
        if pairing.expand(lisp)?.is_some() {
            return Ok(());
        }
        let mut memo = Memo::default();
        memo.depend_on(&pairing.facts);
        memo.obstacle = pairing.obstacle(lisp).map(|(buffer, reason)| {
            let name = lisp.show(self.model.buffers[buffer].name);
            format!("  Buffer {name} prevents composition of these productions\n   because {reason}")
        });
        let ([first, second], experience) = (pairing.own_variables(lisp), self.experience());
        for &variable in first.iter().filter(|variable| second.contains(variable)) {
            memo.clashes.push(experience.counters.series(lisp, variable, first.iter().chain(&second).copied()));
        }
        experience.memos.insert(pair, memo);
        lisp.account(512)
    }

    /// Says why the pair cannot be composed this time, or else that it is being. Gives whether it can be.
    fn vet_pair(&mut self, lisp: &mut Lisp, pair: Pair, bindings: &[Val]) -> Res<bool> {
        let episode = self.firings(pair, bindings);
        let redundant = episode.rules.map(|rule| has_redundant_variables(lisp, rule));
        let indirect = episode.rules.iter().flat_map(|rule| &rule.actions).any(|action| action.chunk.is_some());
        if indirect && let Some(reason) = Pairing::new(lisp, episode).expand(lisp)? {
            let text = format!("  Production ~s and ~s cannot be composed~%   because {}", literal(&reason));
            return self.trace_rules(lisp, &text, &pair).map(|()| false);
        }
        if let Some(obstacle) = self.memo(pair).and_then(|(_, memo)| memo.obstacle.as_deref()) {
            let text = format!("{}~%  Production ~s and ~s cannot be composed.", literal(obstacle));
            return self.narrate(lisp, &text, &pair).map(|()| false);
        }
        self.narrate(lisp, "  Production ~s and ~s are being composed.", &pair)?;
        for (rule, _) in pair.into_iter().zip(redundant).filter(|(_, redundant)| *redundant) {
            let text = "    Production ~s has redundant variables in the conditions which may lead to unusual production \
                compilation results.";
            self.narrate(lisp, text, &[rule])?;
        }
        Ok(true)
    }

    /// The definition of the rule that the pair composes to.
    fn derive(&mut self, lisp: &mut Lisp, pair: Pair, bindings: &[Val]) -> Res<Val> {
        let (chunks, experience) = (&self.model.chunks, self.model.compilation.experience.get_or_insert_default());
        let Experience { memos, counters, rule_names, .. } = &mut **experience;
        let clashes = &memos.entry(pair).or_default().clashes;
        let renamed = clashes.iter().map(|series| (series.stem, counters.name(lisp, series))).collect();
        let name = std::iter::repeat_with(|| counters.name(lisp, rule_names)).find(|name| chunks.find(*name).is_none());
        let mut pairing = Pairing::new(lisp, self.firings(pair, bindings));
        pairing.expand(lisp)?;
        pairing.renamed = renamed;
        let (mut outline, lineage) = (pairing.compose(lisp)?, pairing.lineage(lisp));
        if self.model.compilation.settings.traced {
            outline.sort_by_head(lisp);
        }
        let facts = pairing.facts;
        self.experience().memos.entry(pair).or_default().depend_on(&facts);
        Ok(outline.definition(lisp, name.into(), lineage))
    }

    #[inline(never)]
    fn compose(&mut self, lisp: &mut Lisp, pair: Pair, bindings: &[Val]) -> Res<()> {
        if self.memo(pair).is_none() {
            self.introduce(lisp, pair, bindings)?;
        }
        if !self.vet_pair(lisp, pair, bindings)? {
            return Ok(());
        }
        let definition = self.derive(lisp, pair, bindings)?;
        // Drafting expands macros, which may do anything, even reset the model.
        let drafted = self.draft_rule(lisp, definition)?;
        let (Some(rule), Some((_, memo))) = (drafted, self.memo(pair)) else { return Ok(()) };
        let circumstances = memo.circumstances(lisp, &self.firings(pair, bindings));
        let likeness = self.likeness(lisp, &rule)?;
        let found = self.rule_like(lisp, &likeness)?;
        let known = found.unwrap_or(Known { rule: self.model.rules.merits.len() as RuleId, learned: true });
        // The name of a variable that names a slot is part of a rule's likeness, and may be another next time.
        let mut patterns = rule.conditions.iter().chain(&rule.actions).flat_map(|statement| &statement.patterns);
        if found.is_some() || !patterns.any(|pattern| is_variable(lisp, pattern.slot.value)) {
            self.experience().memos.entry(pair).or_default().remember(lisp, circumstances, known)?;
        }
        if found.is_some() { self.rediscover(lisp, pair, known) } else { self.adopt(lisp, pair, rule, likeness) }
    }

    fn rule_like(&mut self, lisp: &mut Lisp, likeness: &str) -> Res<Option<Known>> {
        let count = self.model.rules.merits.len() as RuleId;
        for rule in std::mem::replace(&mut self.experience().compared, count)..count {
            let likeness = self.likeness(lisp, self.model.rules.rule(rule))?;
            self.experience().likenesses.insert(likeness, Known { rule, learned: false });
        }
        Ok(self.experience().likenesses.get(likeness).copied())
    }

    /// Adds a new rule. It is as slow, and as rewarding, as the more so of its parents.
    fn adopt(&mut self, lisp: &mut Lisp, pair: Pair, rule: Rule, likeness: String) -> Res<()> {
        let shown = self.model.compilation.settings.traced && self.verbose();
        if shown {
            let text = self.rule_text(lisp, &rule, None)?;
            self.trace(lisp, &format!("  New production:~%~%{}", literal(&text)), &[])?;
        }
        let [first, second] = pair.map(|parent| self.model.rules.merits[parent as usize]);
        let (action_time, rewards) = (first.action_time.max(second.action_time), [first.reward, second.reward]);
        let reward = match rewards.map(|reward| lisp.as_f64(reward)) {
            [a, b] if a.or(b).is_some() => rewards[usize::from(b > a)],
            _ => first.reward.some().unwrap_or(second.reward),
        };
        let id = self.install_learned(lisp, rule, likeness)?;
        let Some(merit) = self.model.rules.merits.get_mut(id as usize) else { return Ok(()) };
        (merit.action_time, merit.reward) = (action_time, reward);
        merit.set_utility(lisp, self.model.compilation.settings.new_utility);
        if shown { self.show_merit(lisp, id, &[]).map(drop) } else { Ok(()) }
    }

    fn install_learned(&mut self, lisp: &mut Lisp, rule: Rule, likeness: String) -> Res<RuleId> {
        let size = 2 * likeness.len();
        let (id, experience) = (self.model.rules.merits.len() as RuleId, self.experience());
        experience.likenesses.insert(likeness, Known { rule: id, learned: true });
        (experience.learned, experience.compared) = (experience.learned + 1, id + 1);
        self.install_rule(lisp, rule)?;
        lisp.account(size).map(|()| id)
    }

    /// Adds a rule that another model has learned, unless it is unsound here or there is one like it.
    pub fn inherit_rule(&mut self, lisp: &mut Lisp, definition: Val) -> Res<Option<RuleId>> {
        let Some(rule) = self.draft_rule(lisp, definition)? else { return Ok(None) };
        let likeness = self.likeness(lisp, &rule)?;
        match self.rule_like(lisp, &likeness)? {
            Some(_) => Ok(None),
            None => self.install_learned(lisp, rule, likeness).map(Some),
        }
    }

    /// The names of a learned rule's parents and of the chunk that they retrieved, as its documentation has them.
    pub fn ancestry<'a>(&self, lisp: &'a Lisp, rule: RuleId) -> Option<([&'a str; 2], Option<&'a str>)> {
        self.model.compilation.experience.as_ref()?;
        let (first, rest) = lisp.as_str(self.model.rules.rule(rule).documentation)?.split_once(" & ")?;
        Some(rest.split_once(" - ").map_or(([first, rest], None), |(second, fact)| ([first, second], Some(fact))))
    }

    /// A learned rule that is made again moves towards the utility of its first parent.
    #[inline]
    fn rediscover(&mut self, lisp: &mut Lisp, pair: Pair, Known { rule, learned }: Known) -> Res<()> {
        if !learned {
            return self.narrate(lisp, "  Result is production ~a~%  No actions taken.", &[rule]);
        }
        self.narrate(lisp, "  Recreating production ~a", &[rule])?;
        let merits = &self.model.rules.merits;
        let (old, target) = (merits[rule as usize].u, merits[pair[0] as usize].u);
        if pair.iter().any(|parent| merits[*parent as usize].reward_changed) {
            let text = "Parent productions for ~s may now provide different rewards than they did when it was created.";
            self.caution(lisp, text, &[self.model.rules.name(rule)])?;
        }
        let settings = &self.model.settings;
        if settings.utility_learning {
            let (merit, rate) = (&mut self.model.rules.merits[rule as usize], settings.learning_rate);
            merit.learn(target, rate);
            if settings.trace_utility {
                let text = "  Updating utility of production ~S from production compilation~%    \
                    U(n-1) = ~f   R(n) = ~f [U(n) for first parent] alpha = ~f~%    U(n) = ~f";
                let [old, target, rate, new] = [old, target, rate, merit.u].map(Val::single);
                self.trace(lisp, text, &[self.model.rules.name(rule), old, target, rate, new])?;
            }
        }
        if self.model.compilation.settings.traced && self.verbose() {
            self.show_merit(lisp, rule, &[])?;
        }
        Ok(())
    }
}
