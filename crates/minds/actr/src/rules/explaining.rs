//! Productions for the studio: the outline, each conflict set, and why one was not selected.

use super::{Book, Match, Rule, RuleId, Scratch};
use crate::buffers::{BufferId, GOAL, IMAGINAL, Owner};
use crate::engine::Engine;
use crate::explaining::{MOST_CANDIDATES, Watch, contents_link, production_link, symbol_of, typed};
use crate::session::Session;
use mindwright_core::Location;
use mindwright_core::explain::{Candidate, Inspection, Item, Note, Part, Reason, Stretch};
use mindwright_lisp::{Lisp, Val};

impl Engine {
    /// A production that a program has put together is placed at any of its words that was written, or else at `start`.
    pub fn production_parts(&self, lisp: &Lisp, start: &Location) -> Vec<Part> {
        let part = |id: RuleId| {
            let rule = self.model.rules.rule(id);
            let words = [rule.name].into_iter().chain(rule.statements().map(|statement| statement.head));
            let at = words.filter(|word| word.position > 0).find_map(|word| lisp.locate(word.position));
            let (id, at) = (typed(lisp, rule.name.value), at.or_else(|| Some(start.clone())));
            Part { label: id.clone(), id, kind: "production", parent: None, at }
        };
        self.model.rules.live().map(part).collect()
    }

    /// Only for a twin. A learnt production has no source, so it unfolds into its text.
    pub fn inspect_productions(&self, lisp: &mut Lisp, inspection: &mut Inspection<'_>) {
        let rules = &self.model.rules;
        let is_learnt = |id: &RuleId| rules.built.is_some_and(|built| *id >= built);
        let (learnt, written): (Vec<_>, Vec<_>) = rules.live().partition(is_learnt);
        let mut item = |id: RuleId| {
            let (name, merit) = (typed(lisp, rules.name(id)), &rules.merits[id as usize]);
            let value = format!("utility {:.3}{}", merit.u, if merit.disabled { ", disabled" } else { "" });
            let text = is_learnt(&id).then(|| self.rule_text(lisp, rules.rule(id), None).ok()).flatten();
            let children = text.iter().flat_map(|text| text.lines()).map(|line| Item::new(line, "")).collect();
            Item { label: name.clone(), value, part: Some(name), children }
        };
        inspection.store("productions", written, &mut item);
        if !learnt.is_empty() {
            inspection.store("learnt productions", learnt.into_iter().rev(), item);
        }
    }

    fn asked_rule(&self, lisp: &Lisp, watch: &Watch) -> Option<RuleId> {
        self.model.rules.find(symbol_of(lisp, watch.trace.why_not()?)?)
    }

    /// Tries the production that is asked about in a twin, before matching can change anything.
    #[cold]
    pub(super) fn foresee_conflict(&mut self, lisp: &Lisp, book: &Book) {
        self.watching(|engine, watch| {
            let Some(asked) = engine.asked_rule(lisp, watch) else { return };
            let Session { lisp, engine } = &mut engine.twin(lisp);
            engine.forget_searches();
            // The Lisp in earlier productions may draw numbers or set variables that this one's depends on.
            for rule in book.rules[..asked as usize].iter().filter(|rule| !rule.expressions.is_empty()) {
                if !engine.model.rules.merits[rule.id as usize].disabled {
                    _ = engine.first_failure(lisp, rule, &rule.tests, &mut vec![Val::NIL; rule.variables.len()]);
                }
            }
            watch.conditions = engine.try_conditions(lisp, &book.rules[asked as usize]);
        });
    }

    #[cold]
    pub(super) fn note_conflict(&mut self, lisp: &mut Lisp, book: &Book, scratch: &Scratch, chosen: Option<RuleId>) {
        self.watching(|engine, watch| {
            let find = |id: RuleId| scratch.matches.iter().find(|candidate| candidate.rule == id);
            let winner = chosen.and_then(find);
            if let Some(asked) = engine.asked_rule(lisp, watch).filter(|asked| Some(*asked) != chosen) {
                engine.account_for_miss(lisp, watch, asked, scratch, winner);
            }
            let Some(winner) = winner else { return };
            let rule = &book.rules[winner.rule as usize];
            let reason = watch.trace.wants_reasons().then(|| {
                let mut bindings = Vec::new();
                engine.bind_all(rule, scratch.bindings_of(winner), &mut bindings);
                let conditions = engine.met_conditions(lisp, rule, &mut bindings);
                Box::new(Reason {
                    measure: "utility".into(),
                    candidates: engine.rivals(lisp, scratch, winner),
                    conditions,
                })
            });
            watch.note(engine.clock, || Note { reason, ..engine.selection_note(lisp, rule) });
        });
    }

    /// Its causes are what filled the buffers that it reads: answers first, then percepts, and last the model's own state.
    fn selection_note(&self, lisp: &Lisp, rule: &Rule) -> Note {
        let reads = rule.conditions.iter().filter(|condition| match condition.sign {
            '?' => self.model.buffers[condition.buffer].failure,
            sign => sign == '=',
        });
        let mut reads: Vec<BufferId> = reads.map(|condition| condition.buffer).collect();
        reads.sort_by_key(|id| (*id == GOAL, *id == IMAGINAL, self.model.buffers[*id].owner == Owner::Mirror));
        reads.dedup();
        let changes = rule.actions.iter().filter(|action| action.sign == '=' && !action.items.is_empty());
        let makes = changes.map(|action| contents_link(action.buffer)).chain([production_link()]).collect();
        let id = typed(lisp, rule.name.value);
        let note = Note::new("production", format!("fires {id}")).of(id).lying(Stretch::Begins);
        Note { makes, uses: reads.into_iter().map(contents_link).collect(), ..note }
    }

    fn rivals(&self, lisp: &Lisp, scratch: &Scratch, winner: &Match) -> Vec<Candidate> {
        let mut ranked = scratch.matches.clone();
        let loses = |candidate: &Match| candidate.rule != winner.rule;
        ranked.sort_by(|a, b| loses(a).cmp(&loses(b)).then(b.utility.value().total_cmp(&a.utility.value())));
        let settings = &self.model.settings;
        let is_hooked = settings.utility_hook.is_true() || settings.utility_offsets.is_true();
        let candidate = |candidate: &Match| {
            let (own, total) = (self.model.rules.merits[candidate.rule as usize].u, candidate.utility.value());
            let (rest, name) = (total - candidate.offset - own, if is_hooked { "noise and offsets" } else { "noise" });
            let others = [(name, rest), ("buffer search", candidate.offset)].into_iter().filter(|(_, it)| *it != 0.0);
            let terms = [("u", own)].into_iter().chain(others).map(|(name, it)| (name.into(), format!("{it:.3}")));
            let id = typed(lisp, self.model.rules.name(candidate.rule));
            let (is_chosen, score) = (!loses(candidate), Some(total.into()));
            Candidate { label: id.clone(), part: Some(id), is_chosen, score, terms: terms.collect() }
        };
        ranked.iter().take(MOST_CANDIDATES).map(candidate).collect()
    }

    fn account_for_miss(&self, lisp: &Lisp, watch: &mut Watch, id: RuleId, scratch: &Scratch, winner: Option<&Match>) {
        let conditions = std::mem::take(&mut watch.conditions);
        if self.model.rules.merits[id as usize].disabled {
            return watch.miss(self.clock, "it is disabled".into(), Vec::new(), None);
        }
        let Some(own) = scratch.matches.iter().find(|it| it.rule == id).map(|it| it.utility.value()) else {
            let failed = conditions.last().filter(|last| !last.holds);
            let summary =
                failed.map_or("it did not match".into(), |it| format!("it needs `{}`, but {}", it.text, it.actual));
            return watch.miss(self.clock, summary, conditions, None);
        };
        let rival = winner.map(|it| (typed(lisp, self.model.rules.name(it.rule)), it.rule, it.utility.value()));
        let threshold = self.model.settings.least_utility.filter(|threshold| own < *threshold);
        let obstacle = match (&rival, threshold) {
            (_, Some(least)) => format!("its utility of {own:.3} was below the threshold of {least:.3}"),
            (None, _) => "a conflict-set hook called off the selection".into(),
            (Some((name, rule, _)), _) if scratch.best.first() != Some(rule) => {
                format!("a conflict-set hook chose {name}")
            }
            (Some((name, _, best)), _) if *best > own => {
                format!("{name} had the higher utility: {best:.3} against {own:.3}")
            }
            (Some((name, ..)), _) if self.model.settings.random_ties => format!("{name} won the tie by chance"),
            (Some((name, ..)), _) => format!("{name} has the same utility, and with `:er` off always wins the tie"),
        };
        let blame = rival.filter(|_| threshold.is_none()).map(|(name, ..)| name);
        watch.miss(self.clock, format!("it matched, but {obstacle}"), conditions, blame);
    }
}
