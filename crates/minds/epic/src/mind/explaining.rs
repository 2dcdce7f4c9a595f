//! EPIC's rules as the studio sees them. An item's text is the link from whatever added it to the rules that match it.

use super::findings::Findings;
use super::{State, Turn};
use crate::processors::{Act, Atom, item_note, item_text};
use crate::program::{Clause, Deed, Program, Rule};
use crate::words::Word;
use mindwright_core::explain::{Candidate, Inspection, Item, Link, Miss, Note, Outline, Part, Reason};
use mindwright_core::{Map, Order, Set, Time};

fn firing_link() -> Link {
    Link::Own("firing".into())
}

/// Made by a command to a processor that names this key, target or word.
fn command_link(lane: &str, term: &Atom) -> Link {
    Link::Own(format!("{lane} {term}"))
}

impl Program {
    pub(super) fn outline(&self, outline: &mut Outline) {
        let part = |rule: &Rule| {
            let at = Some(self.source.locate(rule.place.clone()));
            Part { id: rule.id.clone(), kind: "rule", label: rule.name.clone(), parent: None, at }
        };
        outline.add("EPIC", self.rules.iter().map(part).collect());
    }
}

impl State {
    /// Working memory is grouped by each item's first term, which says where it came from.
    #[cold]
    pub(super) fn inspect(&self, program: &Program, inspection: &mut Inspection<'_>) {
        let findings = Findings { program, state: self };
        let mut groups = Map::<Word, Vec<&[Word]>>::default();
        for item in self.memory.oldest_first() {
            groups.entry(item.first().copied().unwrap_or_default()).or_default().push(item);
        }
        inspection.store("working memory", groups, |(first, items)| {
            let children = items.iter().take(Inspection::MOST_ITEMS).map(|item| Item::new(findings.text(item), ""));
            let count = format!("{} item{}", items.len(), if items.len() == 1 { "" } else { "s" });
            Item { children: children.collect(), ..Item::new(findings.atom(first).to_string(), count) }
        });
        let changes =
            self.to_delete.iter().map(|item| (item, "deleted")).chain(self.to_add.iter().map(|item| (item, "added")));
        inspection.store("at the next cycle", changes, |(item, change)| Item::new(findings.text(item), change));
        let fired: Set<usize> = self.memory.firings().map(|(rule, _)| rule).collect();
        fired.into_iter().for_each(|rule| inspection.activate(&program.rules[rule].id));
    }
}

impl Turn<'_, '_> {
    pub(super) fn wants_notes(&self) -> bool {
        self.step.trace.as_ref().is_some_and(|trace| trace.wants_notes())
    }

    /// With a pace, its own clock is unrelated to its host's.
    fn ago(&self, now: Time) -> Time {
        let ago = (self.step.now + self.state.lead).0.saturating_sub(now.0);
        Time(if self.step.waiting_since.is_some() { 0 } else { ago })
    }

    fn note(&mut self, now: Time, note: Note) {
        let ago = self.ago(now);
        if let Some(trace) = &mut self.step.trace {
            trace.note(|| Note { ago, ..note });
        }
    }

    #[cold]
    pub(super) fn note_item(&mut self, now: Time, atoms: &[Atom], is_added: bool) {
        item_note(atoms, is_added).into_iter().for_each(|note| self.note(now, note));
    }

    /// The actions that have started since there were `given` orders.
    fn started(&self, given: usize) -> Vec<Link> {
        let link = |order: &Order| if let Order::Start(action) = order { Some(Link::Action(action.id)) } else { None };
        self.step.orders[given..].iter().filter_map(link).collect()
    }

    #[cold]
    pub(super) fn note_act(&mut self, now: Time, act: &Act, given: usize) {
        let note = act.note();
        let uses = vec![command_link(&note.lane, &act.name)];
        self.note(now, Note { makes: self.started(given), uses, ..note });
    }

    /// Notes what one of a rule's actions has sent to a processor or to the world.
    #[cold]
    pub(super) fn note_command(&mut self, now: Time, deed: &Deed, words: &[Word], given: usize) {
        let findings = Findings { program: self.program, state: self.state };
        let atoms: Vec<&Atom> = words.iter().map(|word| findings.atom(*word)).collect();
        let note = match (deed, &atoms[..], self.step.orders.get(given)) {
            (Deed::SendToMotor | Deed::SendToTemporal, [processor, terms @ ..], _) => {
                let lane = processor.to_string().to_lowercase();
                let performs = terms.first().is_some_and(|first| *first == "Perform");
                let makes = terms.iter().skip(1).filter(|_| performs).map(|term| command_link(&lane, term)).collect();
                Note { makes, ..Note::new(lane, format!("is told {}", item_text(terms.iter().copied()))) }
            }
            (Deed::SendToWorld { .. } | Deed::CancelInWorld { .. }, _, Some(order)) => {
                let verb = if matches!(order, Order::Start(_)) { "starts " } else { "" };
                let text = format!("{verb}{}", order.describe(self.step.symbols));
                Note { makes: self.started(given), ..Note::new("world action", text) }
            }
            _ => return,
        };
        self.note(now, note.using(firing_link()));
    }

    /// Its causes are the items that it matched: what was perceived first, and then what rules have added.
    #[cold]
    pub(super) fn note_firing(&mut self, now: Time, rule: &Rule, binding: &[Word]) {
        let findings = Findings { program: self.program, state: self.state };
        let matched = rule.clauses.iter().filter_map(|(clause, _)| match clause {
            Clause::Pattern(terms) => Some(findings.matched(terms, binding)),
            _ => None,
        });
        let mut matched: Vec<String> = matched.filter(|text| !text.starts_with("(Motor ")).collect();
        matched.sort_by_key(|text| !["(Visual ", "(Auditory ", "(World"].iter().any(|sense| text.starts_with(sense)));
        let added = rule.actions.iter().filter(|action| matches!(action.deed, Deed::Add | Deed::AddWithProbability(_)));
        let added = added.map(|action| Link::Own(findings.matched(&action.terms, binding)));
        let reason = self.step.trace.as_ref().is_some_and(|trace| trace.wants_reasons()).then(|| {
            let terms =
                rule.variables.iter().zip(binding).map(|(name, word)| (name.clone(), findings.atom(*word).to_string()));
            let (label, part) = (rule.name.clone(), Some(rule.id.clone()));
            let candidates = vec![Candidate { label, part, is_chosen: true, score: None, terms: terms.collect() }];
            Box::new(Reason { measure: String::new(), candidates, conditions: findings.met(rule, binding) })
        });
        let (makes, uses) = (added.chain([firing_link()]).collect(), matched.into_iter().map(Link::Own).collect());
        self.note(
            now,
            Note { makes, uses, reason, ..Note::new("cognitive", format!("fires {}", rule.name)).of(&rule.id) },
        );
    }

    /// Every rule that matches fires, so only its own conditions can stand in a rule's way.
    #[cold]
    pub(super) fn account_for_cycle(&mut self, now: Time) {
        let Some(asked) = self.step.trace.as_ref().and_then(|trace| trace.why_not()) else { return };
        let Some(index) = self.program.rules.iter().position(|rule| rule.id == asked) else { return };
        if self.state.memory.firings().all(|(rule, _)| rule != index) {
            let miss = Findings { program: self.program, state: self.state }.miss(&self.program.rules[index]);
            let miss = Miss { ago: self.ago(now), ..miss };
            self.step.trace.iter_mut().for_each(|trace| trace.miss(miss.clone()));
        }
    }
}
