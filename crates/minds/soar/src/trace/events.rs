//! The lines of the trace, in the reference's words: decisions, phases, firings and changes.

use super::{Detail, Topic};
use crate::agent::Agent;
use crate::cycle::Phase;
use crate::matcher::InstanceId;
use crate::memory::{Level, Preference, PreferenceId, TOP, WmeId};
use crate::production::{Class, Kind};
use crate::value::Id;

fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Input => "Input",
        Phase::Propose => "Propose",
        Phase::Decide => "Decision",
        Phase::Apply => "Application",
        Phase::Output => "Output",
    }
}

impl Agent {
    /// Starts a line that what a rule writes may go on with.
    fn trace_open_line(&mut self, line: &str) {
        self.start_line();
        self.print(line);
    }

    #[cold]
    pub fn trace_top_state(&mut self) {
        self.trace_open_line(&format!("     0: {}", self.state_line(TOP)));
    }

    #[cold]
    pub fn trace_decision(&mut self) {
        let line = self.operator_line(self.depth()).unwrap_or_else(|| self.state_line(self.depth()));
        self.trace_open_line(&format!("{:6}: {line}", self.cycle.decisions));
    }

    #[cold]
    pub fn trace_phase(&mut self) {
        self.trace_line(&format!("--- {} Phase ---", phase_name(self.cycle.phase)));
    }

    #[cold]
    pub fn trace_phase_end(&mut self, phase: Phase) {
        if phase != self.cycle.phase {
            self.trace_line(&format!("--- END {} Phase ---", phase_name(phase)));
        }
    }

    /// Marks the start of a wave in the apply phase, or with `has_fired` the start of its changes.
    #[cold]
    pub fn trace_wave(&mut self, has_fired: bool) {
        let (kind, level) = (if self.cycle.wave.applies { "PE" } else { "IE" }, self.cycle.wave.level);
        match (self.cycle.phase, has_fired) {
            (Phase::Apply, true) => self.trace_line(&format!("\t--- Change Working Memory ({kind}) ---")),
            (Phase::Apply, false) => {
                self.trace_line(&format!("\t--- Firing Productions ({kind}) For State At Depth {level} ---"));
            }
            _ => {}
        }
        if level == 0 && !has_fired && self.trace.shows(Topic::Waterfall) {
            self.trace_line("--- Inner Elaboration Phase, active level 0 goal # ---");
        }
    }

    /// The rules at `level` are about to fire.
    #[cold]
    pub fn trace_level(&mut self, level: Level) {
        let name = self.memory.name(self.state(level).id);
        self.trace_line(&format!("--- Inner Elaboration Phase, active level {level} goal {name} ---"));
    }

    /// A match waits for the next wave, as it would change `id` and a state at `changed` has fired.
    #[cold]
    pub fn trace_postponement(&mut self, id: Id, changed: Level) {
        let (name, level) = (self.memory.name(id), self.memory.objects[id].level);
        self.trace_line(&format!(
            "*** Waterfall: aborting firing because ({name} * *) level {level} is on or higher (lower int) than change \
             level {changed}"
        ));
    }

    /// A rule that has a break has matched in `phase`.
    #[cold]
    pub fn trace_break(&mut self, instance: InstanceId, phase: Phase) {
        if self.trace.shows(Topic::Anything) {
            let name = self.instance_name(instance);
            self.trace_line(&format!("*** Production match-time interrupt (:interrupt), probably from {name}"));
            self.trace_line(&format!("    [Phase] (Interrupt, Stop) is [{}] (2,1)", phase as u8));
        }
    }

    #[cold]
    pub fn trace_stop_at_break(&mut self) {
        if self.trace.shows(Topic::Anything) {
            self.trace_line(":interrupt");
        }
    }

    fn is_followed(&self, instance: InstanceId) -> bool {
        let rule = self.matcher.agenda.instances[instance].rule;
        let topic = match rule.map_or(Class::Justification, |rule| self.rules[rule].production.class) {
            Class::User => Topic::UserRules,
            Class::Default => Topic::DefaultRules,
            Class::Chunk => Topic::Chunks,
            Class::Justification => Topic::Justifications,
            Class::Template => Topic::Templates,
        };
        self.trace.shows(topic) || rule.is_some_and(|rule| self.trace.watches.rules.contains(&rule))
    }

    #[cold]
    pub fn trace_firing(&mut self, instance: InstanceId) {
        if self.is_followed(instance) {
            self.trace_open_line(&format!("Firing {}", self.instance_text(instance, self.trace.detail)));
            if self.trace.detail != Detail::Nothing {
                self.print(" -->\n");
            }
        }
    }

    #[cold]
    pub fn trace_fired(&mut self, instance: InstanceId) {
        let made: Vec<PreferenceId> = self.made_by(instance).collect();
        if self.trace.detail != Detail::Nothing && self.is_followed(instance) {
            made.iter().for_each(|preference| self.trace_line(&format!(" {}", self.preference_text(*preference))));
        }
        let is_removal = |agent: &Agent, made: PreferenceId| {
            matches!(agent.memory.preferences[made], Preference { kind: Kind::Reject, persists: true, .. })
        };
        let (removals, additions): (Vec<_>, Vec<_>) = made.into_iter().partition(|made| is_removal(self, *made));
        for removal in removals {
            let Preference { id, attribute, value, .. } = self.memory.preferences[removal];
            let removed = self.preferences_under(id, attribute).into_iter();
            self.trace_preferences('-', removed.filter(|it| self.memory.preferences[*it].value == value).collect());
        }
        self.trace_preferences('+', additions);
    }

    #[cold]
    pub fn trace_retraction(&mut self, instance: InstanceId) {
        let is_lost = |made: &PreferenceId| {
            matches!(self.memory.preferences[*made], Preference { in_force: true, persists: false, .. })
        };
        let lost: Vec<PreferenceId> = self.made_by(instance).filter(is_lost).collect();
        if !lost.is_empty() && self.is_followed(instance) {
            self.trace_line(&format!("Retracting {}", self.instance_name(instance)));
            if self.trace.detail != Detail::Nothing {
                self.print(" -->\n");
                lost.iter().for_each(|preference| self.trace_line(&format!(" {}", self.preference_text(*preference))));
            }
        }
        self.trace_preferences('-', lost);
    }

    fn trace_preferences(&mut self, sign: char, preferences: Vec<PreferenceId>) {
        if self.trace.shows(Topic::Preferences) {
            for preference in preferences {
                let maker = self.instance_name(self.memory.preferences[preference].instance);
                self.trace_line(&format!("{sign} {} ({maker})", self.preference_text(preference)));
            }
        }
    }

    #[cold]
    pub fn trace_changes(&mut self) {
        let added = self.memory.added.iter().rev().map(|wme| (*wme, true));
        let changes = added.chain(self.memory.removed.iter().rev().map(|wme| (*wme, false)));
        let shown: Vec<_> = changes.filter(|&(wme, is_added)| self.passes_filters(wme, is_added)).collect();
        for (wme, is_added) in shown {
            self.trace_line(&format!("{}WM: {}", if is_added { "=>" } else { "<=" }, self.element_text(wme)));
        }
    }

    fn passes_filters(&self, wme: WmeId, is_added: bool) -> bool {
        let (wme, filters) = (&self.memory.wmes[wme], &self.trace.watches.filters);
        let texts = wme.triple().map(|value| self.show_rereadable(value));
        wme.id.some().is_some() && (filters.is_empty() || filters.iter().any(|filter| filter.passes(&texts, is_added)))
    }

    /// The state that depends on this element is about to end.
    pub fn trace_lost_dependency(&mut self, wme: WmeId) {
        if self.trace.shows(Topic::LostDependencies) {
            let (state, element) = (self.memory.name(self.memory.wmes[wme].dependent), self.element_text(wme));
            self.trace_line(&format!("Removing state {state} because element in GDS changed. WME: {element}"));
        }
    }

    /// The operator at `level` is about to be deselected, as this proposal of it has gone.
    #[cold]
    pub fn trace_lost_proposal(&mut self, level: Level) {
        let selection = &self.memory.wmes[self.state(level).operator];
        let proposal = self.element_text(self.memory.preferences[selection.support].entry);
        self.trace_line(&format!(
            "        REMOVING: Operator from context slot (proposal no longer matches): {proposal}"
        ));
        self.trace_lost_substate(level, "of an operator removal");
    }

    /// The decision at `level` is about to be undone.
    #[cold]
    pub fn trace_inconsistency(&mut self, level: Level) {
        let name = self.memory.name(self.state(level).id);
        self.trace_line(&format!(
            "Removing substates of {name} because the operator last selected in {name} is not\n\
             consistent with the current preferences."
        ));
        self.trace_line(&match self.operator(level) {
            Some(_) => format!("          Decision for goal [{name}] is inconsistent.  Replacing it with...."),
            None => format!("       REMOVING CONTEXT SLOT: Slot Identifier [{name}] and attribute [operator]"),
        });
    }

    /// Any state below `level` is about to end.
    #[cold]
    pub fn trace_lost_substate(&mut self, level: Level, reason: &str) {
        if level < self.depth() {
            self.trace_line(&format!(
                "Removing state {} because {reason}.",
                self.memory.name(self.state(level + 1).id)
            ));
        }
    }
}
