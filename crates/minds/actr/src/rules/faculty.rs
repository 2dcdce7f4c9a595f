//! The procedural and utility modules' part in the life of a model, and their parameters.

use crate::engine::Engine;
use crate::modules::Faculty;
use crate::parameters::parameters;
use mindwright_lisp::{Lisp, Res, Val};

parameters! {
    in rules.settings;
    ":PPM" penalty: Val = "nil", NumberOrNil, "Procedural partial matching";
    ":PPM-HOOK" penalty_hook: Val = "nil", Worded(&Hook, "a function, command name string, or nil"), "Procedural partial matching utility adjustment hook";
    ":ADD-PRODUCTION-HOOK" add_hooks: Val = "nil", Hooks, "Add production hook";
    ":IU" initial_utility: Val = "0", Number, "default U(0) value for an initial (user defined) production";
    ":REWARD-NOTIFY-HOOK" reward_hooks: Val = "nil", Hooks, "Depricated - monitor trigger-reward instead. Functions to call when there is a reward provided";
}

pub(super) const PROCEDURAL: Faculty = Faculty {
    name: "PROCEDURAL",
    parameters: PARAMETERS,
    commands: super::sets::COMMANDS,

    begin: |engine, lisp| {
        engine.add_custom_sets(lisp);
        engine.open_archive();
        Ok(())
    },
    built,

    ..Faculty::PLAIN
};

/// The parameters that bring a waiting conflict resolution forward.
const WAKING: &str = ":ER :MD :PPM :PPM-HOOK :DAT :VPFT :CRT :CST :LHST :RHST :USE-TREE :STYLE-WARNINGS :DO-NOT-HARVEST \
    :DO-NOT-QUERY :CYCLE-HOOK :CONFLICT-SET-HOOK :ADD-PRODUCTION-HOOK :ESC :EGS :UL :IU :NU :UT :ALPHA :ULT :UTILITY-HOOK \
    :REWARD-HOOK :UTILITY-OFFSETS :REWARD-NOTIFY-HOOK";

fn built(engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
    engine.close_archive(lisp);
    engine.model.rules.built = Some(engine.model.rules.merits.len() as u32);
    engine.check_style(lisp)?;
    if engine.model.settings.use_tree && engine.model.settings.trace_matching {
        engine.caution(lisp, "Conflict resolution cannot use the decision tree when :crt is enabled.", &[])?;
    }
    if let Some(hooks) = engine.model.rules.settings.add_hooks.some() {
        engine.rule_names().into_iter().try_for_each(|name| engine.notify(lisp, hooks, &[name]))?;
    }
    Ok(())
}

impl Engine {
    pub fn rule_names(&self) -> Vec<Val> {
        self.model.rules.live().map(|id| self.model.rules.name(id)).collect()
    }

    /// Does what a new value of the parameter `name` means for rules. It had the value `old`.
    pub fn rule_parameter_changed(&mut self, lisp: &mut Lisp, name: &str, old: Val) -> Res<()> {
        if self.agenda.waiting != crate::agenda::Waiting::No && WAKING.split_whitespace().any(|waking| waking == name) {
            self.resolve_now();
        }
        let settings = &self.model.settings;
        match name {
            ":ESC" | ":DAT" | ":UL" | ":IU" if self.model.rules.live().next().is_some() => {
                self.caution(lisp, "Changing procedural parameters when productions exist unsupported.", &[])?;
                self.caution(lisp, "Results may not be what one expects.", &[])
            }
            ":UTILITY-HOOK" if old.is_true() && settings.utility_hook.is_true() => {
                self.warn(lisp, "Utility-hook was set to ~S and is being overwritten", &[old])
            }
            ":REWARD-HOOK" if old.is_true() && settings.reward_hook.is_true() => {
                self.warn(lisp, "Reward-hook was set to ~S and is being overwritten", &[old])
            }
            ":PPM" => self.switch_partial_matching(lisp),
            _ => Ok(()),
        }
    }
}
