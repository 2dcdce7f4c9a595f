//! The spacing-effect extra: each use of a chunk decays faster the more active the chunk was (Pavlik and Anderson, 2005).

use super::EntryId;
use crate::commands::function;
use crate::engine::Engine;
use crate::modules::Faculty;
use crate::parameters::parameters;
use crate::real::Real;
use crate::spec::Token;
use mindwright_core::{Map, Shared};
use mindwright_lisp::{Lisp, Res, Val, fail};
use serde::{Deserialize, Serialize};

const HOOK: &str = "compute-spacing-effect-activation";

/// `:bll` must be on for references to count. It is held at this value, which is not used.
const DECAY: f32 = 12.34;

parameters! {
    in memory.spacing.settings;
    ":EBLSE" enabled: bool = "nil", Flag, "Enable base level spacing effect - turning this on replaces the base level equation with one sensitive to spacing effects";
    ":SE-INTERCEPT" intercept: Real = "0.5", Number, "Spacing effect intercept parameter (a)";
    ":SE-SCALE" scale: Real = "0", Number, "Spacing effect scale parameter (c)";
}

pub(super) const SPACING: Faculty = Faculty {
    name: "SPACING-EFFECT",
    extra: Some("spacing-effect"),
    parameters: PARAMETERS,
    commands: &[
        function(HOOK, 1, 1, base_level),
        function("chunk-decays", 1, 1, |e, l, a| {
            let decays = history(e, a[0]).into_iter().flat_map(|history| history.decays.iter().rev());
            decays.map(|decay| decay.to_lisp(l)).collect::<Res<Vec<_>>>().map(|decays| l.list(&decays))
        }),
        function("chunk-last-m", 1, 1, |e, l, a| {
            history(e, a[0]).map_or(Ok(Val::NIL), |history| history.level.to_lisp(l))
        }),
    ],
    changed: |engine, lisp, name| {
        if name == ":EBLSE" && engine.model.memory.spacing.settings.enabled {
            let hook = lisp.internal(HOOK);
            let settings = [(":OL", Val::NIL), (":BLL", Val::single(DECAY)), (":BL-HOOK", hook)];
            settings.into_iter().try_for_each(|(name, value)| engine.impose(lisp, name, value))?;
        }
        Ok(())
    },
    ..Faculty::PLAIN
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct History {
    /// One for each reference, oldest first.
    decays: Vec<Real>,
    /// The last base level, plus permanent noise.
    level: Real,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Spacing {
    settings: Settings,
    histories: Shared<Map<EntryId, History>>,
}

impl Settings {
    /// The decay of a use made at the activation `level`.
    fn decay(&self, level: Real) -> Real {
        self.scale * level.exp() + self.intercept
    }
}

impl Spacing {
    #[inline]
    pub fn note_use(&mut self, entry: EntryId) {
        if self.settings.enabled
            && let Some(history) = self.histories.edit().get_mut(&entry)
        {
            history.decays.push(self.settings.decay(history.level));
        }
    }
}

fn history(engine: &Engine, name: Val) -> Option<&History> {
    engine.model.memory.spacing.histories.get(&engine.entry_of(name)?)
}

/// The seconds from `then` to `now`, which count as at least 0.05.
pub(super) fn age(then: f64, now: f64) -> Real {
    Real::single(((now - then) as f32 / 1000.0).max(0.05))
}

/// The base level at `now` from the references that have a decay.
fn level(references: &[f64], decays: &[Real], now: f64) -> Real {
    references.iter().zip(decays).rfold(Real::ZERO, |total, (time, decay)| total + age(*time, now).power(-*decay)).ln()
}

fn base_level(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let Some(entry) = engine.entry_of(arguments[0]) else {
        return engine.refuse(lisp, "~S does not name a chunk in DM.", arguments);
    };
    let noise = engine.permanent_noise(engine.model.memory.chunk(entry));
    let (spacing, references) = (&mut engine.model.memory.spacing, &engine.model.memory.entries[entry].references);
    if references.is_empty() {
        return fail("the spacing effect needs a chunk to have a reference");
    }
    let history = spacing.histories.edit().entry(entry).or_default();
    if history.decays.len() != references.len() {
        lisp.spend(references.len().saturating_pow(2) / 4)?;
        history.decays = vec![spacing.settings.intercept];
        for time in &references[1..] {
            history.decays.push(spacing.settings.decay(level(references, &history.decays, *time) + noise));
        }
    }
    lisp.spend(references.len() / 2)?;
    let base = level(references, &history.decays, engine.clock as f64);
    history.level = base + noise;
    base.to_lisp(lisp)
}

/// Undoes a change to the parameter `name` if the spacing effect relies on that.
pub(super) fn defend(engine: &mut Engine, lisp: &mut Lisp, name: &str) -> Res<()> {
    let (settings, decay) = (engine.model.memory.settings, Val::single(DECAY));
    let (text, value) = match name {
        _ if !engine.model.memory.spacing.settings.enabled => return Ok(()),
        ":BLL" if settings.decay.is_none() => ("Cannot turn off :bll while :eblse is enabled", decay),
        ":BLL" if settings.decay != Some(Real::single(DECAY)) => {
            ("Changing :bll has no effect when :eblse is enabled", decay)
        }
        ":BL-HOOK" if settings.base_hook != lisp.internal(HOOK) => {
            ("Cannot change the :bll-hook when :eblse enabled", lisp.internal(HOOK))
        }
        _ => return Ok(()),
    };
    engine.caution(lisp, text, &[])?;
    lisp.descend(|lisp| engine.impose(lisp, name, value))
}

impl Engine {
    /// Sets a parameter on an extra's behalf.
    pub(super) fn impose(&mut self, lisp: &mut Lisp, name: &str, value: Val) -> Res<()> {
        let name = Token { value: lisp.internal(name), position: 0 };
        self.set_parameter(lisp, name, value).map(drop)
    }
}
