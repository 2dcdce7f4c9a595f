//! The events of vision, and how the trace shows them.

use super::attention::Look;
use super::{FeatureId, emma};
use crate::agenda::{Action, Detail, Draft, Module, Task};
use crate::buffers::VISUAL_LOCATION;
use crate::engine::Engine;
use crate::spec::Spec;

use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Step {
    /// Takes the waiting changes into the visicon.
    Update,
    Updated,
    /// Ends one hold on the visicon.
    Release,
    Find(Spec),
    NotFound,
    /// Sets what picks the location to stuff.
    Prefer(Spec),
    Unstuff(FeatureId),
    AutoAttend(FeatureId),
    /// It has no scale unless a request made it.
    Move {
        location: Val,
        scale: Option<Val>,
    },
    Encoded(Box<Look>),
    NoObject,
    Busy,
    Free,
    Clear,
    Cleared,
    ClearFinsts,
    ClearSceneChange,
    AssignFinst {
        chunk: Val,
        is_object: bool,
    },
    Track,
    Trail {
        links_object: bool,
    },
    Eyes(emma::Step),
}

impl Engine {
    #[inline]
    pub(super) fn vision_step(&mut self, delay: i64, step: Step, detail: Detail) -> Draft<'_> {
        self.schedule(delay, Action::Vision(step)).by(Module::Vision, detail)
    }
}

impl Task for Step {
    fn perform(self, engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
        let vision = &mut engine.model.vision;
        match self {
            Step::Update => {
                engine.update_visicon(lisp)?;
                engine.announce(lisp, "proc-display", &[])?;
            }
            Step::Updated => engine.signal(lisp, "visicon-update", &[])?,
            Step::Release => engine.release_visicon(lisp)?,
            Step::Find(spec) => engine.find_location(lisp, spec)?,
            Step::Prefer(spec) => engine.prefer(lisp, &spec)?,
            Step::Unstuff(_) => {
                vision.unstuffing = None;
                engine.schedule(0, Action::Erase(VISUAL_LOCATION)).by(Module::Vision, Detail::High).add();
            }
            Step::AutoAttend(_) => engine.attend_automatically(lisp)?,
            Step::Move { location, scale } => engine.move_attention(lisp, location, scale.into())?,
            Step::Encoded(look) => engine.finish_encoding(lisp, *look)?,
            Step::Busy => vision.stages.execution = true,
            Step::Free => (vision.stages.execution, vision.stages.processor) = (false, false),
            Step::Clear => engine.clear_attention(lisp)?,
            Step::Cleared => {
                (vision.stages.last, vision.stages.preparation, vision.stages.processor) =
                    (vision.words.none, false, false);
            }
            Step::ClearFinsts => vision.visicon.finsts.clear(),
            Step::ClearSceneChange => vision.visicon.scene_change = None,
            Step::AssignFinst { chunk, .. } => engine.assign_finst(lisp, chunk)?,
            Step::Track => engine.start_tracking(lisp)?,
            Step::Trail { links_object } => engine.note_trail(lisp, links_object)?,
            Step::Eyes(step) => step.perform(engine, lisp)?,
            Step::NotFound | Step::NoObject => {}
        }
        Ok(())
    }

    fn is_stale(&self, engine: &Engine) -> bool {
        matches!(self, Step::Unstuff(feature) if !engine.lies_unused(*feature))
    }

    fn text(&self, engine: &Engine, lisp: &Lisp) -> String {
        match self {
            Step::Update => "proc-display".into(),
            Step::Updated => "visicon-update".into(),
            Step::Release => "UNLOCK-VISION".into(),
            Step::Find(_) => "Find-location".into(),
            Step::NotFound => "find-loc-failure".into(),
            Step::Prefer(_) => "Set-visloc-default".into(),
            Step::Unstuff(_) => "UNSTUFF-BUFFER".into(),
            Step::AutoAttend(feature) => format!("automatically attending {}", feature.text()),
            Step::Move { location, scale: None } => format!("Move-attention {}", lisp.princ(*location)),
            Step::Move { location, scale: Some(scale) } => {
                format!("Move-attention {} {}", lisp.princ(*location), lisp.princ(*scale))
            }
            Step::Encoded(look) => {
                format!("Encoding-complete {} {}", lisp.princ(look.location), lisp.princ(look.scale))
            }
            Step::NoObject => "No visual-object found".into(),
            Step::Busy => "CHANGE-STATE EXEC BUSY".into(),
            Step::Free => "CHANGE-STATE EXEC FREE PROC FREE".into(),
            Step::Clear => "CLEAR".into(),
            Step::Cleared => "CHANGE-STATE LAST NONE PREP FREE PROC FREE".into(),
            Step::ClearFinsts => "CLEAR-ALL-FINSTS".into(),
            Step::ClearSceneChange => "CLEAR-SCENE-CHANGE".into(),
            Step::AssignFinst { chunk, is_object } => {
                format!("assign-finst {} {}", if *is_object { "OBJECT" } else { "LOCATION" }, lisp.princ(*chunk))
            }
            Step::Track => "START-TRACKING".into(),
            Step::Trail { links_object } => {
                format!("UPDATE-TRACKING-LOC-CHUNK{}", if *links_object { " T" } else { "" })
            }
            Step::Eyes(step) => step.text(engine, lisp),
        }
    }

    fn roots(&self, roots: &mut Vec<Val>) {
        match self {
            Step::Find(spec) | Step::Prefer(spec) => roots.extend(spec.iter().map(|test| test.value)),
            Step::Move { scale, .. } => roots.extend(scale),
            Step::Encoded(look) => look.roots(roots),
            Step::AssignFinst { chunk, .. } => roots.push(*chunk),
            Step::Eyes(step) => step.roots(roots),
            _ => {}
        }
    }
}
