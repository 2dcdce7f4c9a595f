//! Why the rule that is asked about was not followed. Once it has been followed in a step, nothing more is said of it.

use crate::program::Rule;
use crate::running::Turn;
use mindwright_core::explain::{Condition, Miss};

impl<'a> Turn<'a, '_> {
    fn asked(&self) -> Option<(u32, &'a Rule)> {
        let id = self.step.trace.as_ref()?.why_not().filter(|_| !self.is_accounted_for)?;
        (0..).zip(&self.program.rules).find(|(_, rule)| rule.id == id)
    }

    fn miss(&mut self, summary: String, conditions: Vec<Condition>, blame: Option<&Rule>) {
        if let Some(trace) = &mut self.step.trace {
            trace.miss(Miss { summary, conditions, blame: blame.map(|rule| rule.id.clone()), ..Miss::default() });
        }
    }

    /// The kernel has selected `winner` among the options.
    pub(super) fn account_for_rivalry(&mut self, winner: u32) {
        let Some((number, _)) = self.asked() else { return };
        let Some(&(_, at)) = self.scratch.options.iter().find(|(rule, _)| *rule == number) else { return };
        self.is_accounted_for = true;
        if number == winner {
            return;
        }
        let (found, rival) = (self.scratch.matches[at].clone(), &self.program.rules[winner as usize]);
        let things = self.scratch.matched[found.things].to_vec();
        let conditions = self.supposing(|twin| twin.met_conditions(number, found.case, &things));
        let [own, best] = [number, winner].map(|rule| self.kernel.drawn_utility(rule));
        let outcome =
            if best > own { format!("was worth more: {best:.3} against {own:.3}") } else { "won the tie".into() };
        self.miss(format!("it applied, but its rival {} {outcome}", rival.id), conditions, Some(rival));
    }

    /// The present trigger has lost its chance.
    #[cold]
    pub(in crate::running) fn account_for_chance(&mut self, chance: f64) {
        let trigger = self.trigger;
        if self.asked().is_some_and(|(_, rule)| rule.trigger == trigger) {
            let conditions = self.supposing(|twin| twin.try_conditions(trigger));
            self.miss(
                format!("it applied, but lost its chance of {}%", (chance * 1e4).round() / 100.0),
                conditions,
                None,
            );
            self.is_accounted_for = true;
        }
    }

    /// Accounts for a condition that fails, or for an `Otherwise`. Gives the conditions if neither stands in the way.
    fn account_for_conditions(&mut self, rule: &Rule) -> Option<Vec<Condition>> {
        let (program, conditions) = (self.program, self.supposing(|twin| twin.try_conditions(rule.trigger)));
        if let Some(failed) = conditions.last().filter(|last| !last.holds) {
            self.miss(format!("it says \"{}\", but {}", failed.text, failed.actual), conditions, None);
            return None;
        }
        let trigger = &program.triggers[rule.trigger as usize];
        let mut others =
            trigger.others.clone().filter(|other| trigger.is_note || program.triggers[*other as usize].is_note);
        let applies = |other: &u32| self.supposing(|twin| twin.try_conditions(*other)).iter().all(|it| it.holds);
        let Some(other) = others.find(applies) else { return Some(conditions) };
        let other = &program.rules[program.triggers[other as usize].rules.start as usize];
        self.miss(format!("it says \"otherwise\", but {} applied", other.id), conditions, Some(other));
        None
    }

    #[cold]
    pub(in crate::running) fn account_for_note(&mut self) {
        let is_note = |(_, rule): &(u32, &Rule)| self.program.triggers[rule.trigger as usize].is_note;
        let Some((_, rule)) = self.asked().filter(is_note) else { return };
        if let Some(conditions) = self.account_for_conditions(rule) {
            self.miss("it was true already, and a note is taken only when it comes true".into(), conditions, None);
        }
    }

    /// `chosen` is about to be taken up. `is_mode_held` is whether a rule that keeps the present mode has applied.
    #[cold]
    pub(in crate::running) fn account_for_choice(&mut self, chosen: Option<u32>, is_mode_held: bool) {
        let (program, following) = (self.program, self.state.activity.as_ref().map(|activity| activity.rule));
        let Some((number, rule)) = self.asked() else { return };
        if program.triggers[rule.trigger as usize].is_note || following == Some(number) {
            return;
        }
        let Some(conditions) = self.account_for_conditions(rule) else { return };
        let [chosen, following] = [chosen, following].map(|rule| rule.map(|rule| &program.rules[rule as usize]));
        let (obstacle, blame) = match (chosen, following) {
            (Some(other), _) if other.rank < rule.rank => {
                (format!("{} applied too, and outranks it", other.id), chosen)
            }
            (_, Some(other)) if other.rank <= rule.rank => {
                (format!("I was following {}, which it does not outrank", other.id), following)
            }
            (_, Some(other)) if other.is_uninterrupted => {
                (format!("I was following {}, which is uninterrupted", other.id), following)
            }
            _ if self.state.errands.iter().any(|errand| errand.rule == number) => {
                ("the action that it started was still running".into(), None)
            }
            _ if rule.switch.is_some() && rule.switch == self.state.mode => ("I was in that mode already".into(), None),
            _ if rule.switch.is_some() && is_mode_held => ("a rule that outranks it kept me in my mode".into(), None),
            _ => ("it had lost by chance".into(), None),
        };
        self.miss(format!("it applied, but {obstacle}"), conditions, blame);
    }
}
