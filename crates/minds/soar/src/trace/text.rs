//! Elements, preferences, instances, states and operators as the trace and the commands show them.

use super::Detail;
use crate::agent::Agent;
use crate::matcher::InstanceId;
use crate::memory::{Level, Preference, PreferenceId, TOP, WmeId};
use crate::value::{Val, word};

/// So many significant digits, without the zeros at their end but with the point.
pub(crate) fn significant(number: f64, digits: i32) -> String {
    let scientific = format!("{number:.*e}", digits as usize - 1);
    match scientific.split_once('e').and_then(|(start, power)| Some((start, power.parse::<i32>().ok()?))) {
        Some((_, power)) if power == digits - 1 => format!("{number:.0}."),
        Some((_, power)) if (-4..digits).contains(&power) => {
            format!("{number:.*}", (digits - 1 - power) as usize).trim_end_matches('0').into()
        }
        Some((start, power)) => format!("{}e{power:+03}", start.trim_end_matches('0')),
        None => scientific,
    }
}

impl Agent {
    /// Such as `(2: S1 ^superstate nil)`.
    pub fn element_text(&self, handle: WmeId) -> String {
        let wme = &self.memory.wmes[handle];
        let [id, attribute, value] = wme.triple().map(|it| self.show_rereadable(it));
        let activation = self.activation.is_on.then(|| significant(self.activation_of(handle, false), 2));
        let activation = activation.map(|it| format!(" [{}]", it.trim_end_matches('.').replace(".e", "e")));
        let (activation, plus) = (activation.unwrap_or_default(), if wme.acceptable { " +" } else { "" });
        format!("({}: {id} ^{attribute} {value}{activation}{plus})", wme.timetag)
    }

    /// A symbol, and its `^name` in brackets if it has one.
    pub fn named_text(&self, value: Val) -> String {
        let names = value.id().into_iter().flat_map(|id| self.memory.values(id, word::NAME));
        let names: Vec<String> = names.map(|name| self.show_rereadable(name)).collect();
        match value.id() {
            Some(id) if names.is_empty() => self.memory.name(id) + " ",
            Some(id) => format!("{} ({})", self.memory.name(id), names.join(" ")),
            None => self.show_rereadable(value),
        }
    }

    pub fn state_line(&self, level: Level) -> String {
        let (state, indent) = (self.state(level), "   ".repeat((level - TOP).into()));
        let cause = state.impasse.map(|impasse| impasse.words().map(|word| self.show(word)));
        let cause = cause.map_or(String::new(), |[attribute, impasse, _]| format!("({attribute} {impasse})"));
        format!("{indent}==>S: {} {cause}", self.memory.name(state.id))
    }

    pub fn operator_line(&self, level: Level) -> Option<String> {
        Some(format!("{}O: {}", "   ".repeat(level.into()), self.named_text(self.operator(level)?)))
    }

    /// Such as `(S1 ^operator O1 > O2)`.
    pub(super) fn preference_text(&self, handle: PreferenceId) -> String {
        let &Preference { id, attribute, value, kind, referent, persists, level, .. } =
            &self.memory.preferences[handle];
        let [id, attribute, value] = [id.into(), attribute, value].map(|it| self.show_rereadable(it));
        let mut text = format!("({id} ^{attribute} {value} {}", kind.sign());
        if referent != Val::NONE {
            text += &format!(" {}", self.show_rereadable(self.referent_of(handle)));
        }
        text += if persists { "  :O )" } else { ")" };
        if level > TOP { format!("{text} [level {level}]") } else { text }
    }

    /// The name of an instance's rule or justification.
    pub fn instance_name(&self, instance: InstanceId) -> String {
        let rule = self.matcher.agenda.instances[instance].rule.map(|rule| self.rule_name(rule));
        rule.or_else(|| self.justification_name(instance)).unwrap_or_else(|| "the architecture".into())
    }

    /// The elements that an instance matches, each after a space. In the top state they are forgotten with the match.
    pub fn tested_text(&self, handle: InstanceId, detail: Detail) -> String {
        let instance = &self.matcher.agenda.instances[handle];
        let elements: Vec<WmeId> = match instance.rule.and(instance.token.some()) {
            Some(_) => self.matched_by(handle).to_vec(),
            None => instance.tested.iter().map(|tested| tested.wme).collect(),
        };
        let text = |wme: WmeId| match detail {
            Detail::Nothing => String::new(),
            Detail::Timetags => format!(" {}", self.memory.wmes[wme].timetag),
            Detail::Elements => format!(" {}\n", self.element_text(wme)),
        };
        elements.into_iter().map(text).collect()
    }

    /// An instance's name on a line, and then its elements.
    pub fn instance_text(&self, instance: InstanceId, detail: Detail) -> String {
        format!("{}\n{}", self.instance_name(instance), self.tested_text(instance, detail))
    }
}
