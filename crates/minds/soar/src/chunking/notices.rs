//! What the trace says of learning, and the stops that the user can ask for.

use crate::agent::Agent;
use crate::matcher::InstanceId;
use crate::rules::RuleId;
use crate::syntax::RuleStyle;
use crate::trace::Topic;

impl Agent {
    /// Says what is amiss with the results of `maker`, if the trace shows that.
    #[inline]
    pub(super) fn remark(&mut self, maker: InstanceId, remark: &str) {
        if self.trace.shows(Topic::ChunkWarnings) {
            self.print_remark(maker, remark);
        }
    }

    /// As [`Agent::remark`], for what `warning-interrupt` stops at.
    pub(super) fn note_trouble(&mut self, maker: InstanceId, remark: &str) {
        if self.chunking.settings.stops_at_trouble {
            self.cycle.is_interrupted = true;
            self.print_remark(maker, remark);
        } else {
            self.remark(maker, remark);
        }
    }

    #[cold]
    fn print_remark(&mut self, maker: InstanceId, remark: &str) {
        let rule = self.origin(maker).map(|rule| self.rule_name(rule)).unwrap_or_default();
        self.trace_line(&format!("A result of {rule} {remark}."));
    }

    pub(super) fn announce_chunk(&mut self, chunk: RuleId) {
        if self.trace.shows(Topic::LearntNames) {
            self.trace_line(&format!("Learning new rule {}", self.rule_name(chunk)));
        }
        if self.trace.shows(Topic::LearntRules) {
            self.trace_line(self.show_rule(&self.rules[chunk].production, RuleStyle::default()).trim_end());
        }
        if self.chunking.settings.stops_at_chunks && !std::mem::replace(&mut self.cycle.is_interrupted, true) {
            self.trace_line("Soar learned a new rule.");
        }
    }

    #[inline]
    pub(super) fn announce_justification(&mut self, instance: InstanceId) {
        if self.trace.shows(Topic::LearntNames) {
            self.trace_line(&format!("Learning new rule {}", self.justification_name(instance).unwrap_or_default()));
        }
        if self.trace.shows(Topic::LearntRules)
            && let Some(rule) = self.justification_as_rule(instance)
        {
            self.trace_line(self.show_rule(&rule, RuleStyle::default()).trim_end());
        }
    }
}
