//! Preparation and execution, which hands and voice share. One movement can be prepared while another is made.

use super::movement::{Features, Movement, Style};
use super::steps::Step;
use crate::agenda::{Action, Detail, Module};
use crate::engine::{Engine, seconds};
use crate::modules::stages::Stages;
use crate::real::Real;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The seconds that the voice takes for each feature, and to start.
pub(super) const VOCAL_STEP: Real = Real::single(0.05);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Effector {
    Hands,
    Voice,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pipeline {
    pub stages: Stages,
    pub prepared: Option<Box<Movement>>,
    /// Movements that wait for the one in progress to end.
    waiting: VecDeque<Movement>,
    /// When the last movement started.
    started: Option<i64>,
}

impl Pipeline {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        self.waiting.iter().chain(self.prepared.as_deref()).for_each(|movement| movement.roots(roots));
        roots.push(self.stages.last);
    }
}

impl Engine {
    pub(super) fn pipeline(&mut self, effector: Effector) -> &mut Pipeline {
        if effector == Effector::Hands { &mut self.model.motor.manual } else { &mut self.model.motor.vocal }
    }

    /// The seconds for each feature, and to start a movement.
    fn pace(&self, effector: Effector) -> (Real, Real) {
        let settings = &self.model.motor.settings;
        if effector == Effector::Hands { (settings.per_feature, settings.initiation) } else { (VOCAL_STEP, VOCAL_STEP) }
    }

    pub(super) fn effector_event(&mut self, effector: Effector, delay: i64, detail: Detail, step: Step) {
        let module = if effector == Effector::Hands { Module::Motor } else { Module::Speech };
        self.schedule(delay, Action::Motor(step)).by(module, detail).add();
    }

    pub(super) fn motor_event(&mut self, delay: i64, detail: Detail, step: Step) {
        self.effector_event(Effector::Hands, delay, detail, step);
    }

    /// Whether a new movement must be dropped because one is being prepared. If so, it warns.
    pub(super) fn is_jammed(&mut self, lisp: &mut Lisp, effector: Effector) -> Res<bool> {
        let jammed = self.pipeline(effector).stages.preparation;
        if jammed {
            let name = lisp.keyword(if effector == Effector::Hands { "MOTOR" } else { "SPEECH" });
            self.caution(lisp, "Module ~S jammed at time ~S", &[name, seconds(self.clock)])?;
        }
        Ok(jammed)
    }

    /// Prepares a movement and then makes it, unless the module is jammed.
    pub(super) fn launch(&mut self, lisp: &mut Lisp, effector: Effector, style: Style, features: Features) -> Res<()> {
        if self.is_jammed(lisp, effector)? {
            return Ok(());
        }
        self.prepare_movement(lisp, effector, self.movement(style, features))
    }

    pub(super) fn prepare_movement(&mut self, lisp: &mut Lisp, effector: Effector, mut movement: Movement) -> Res<()> {
        movement.ends = self.destination(&movement)?;
        let time = if let Style::InLisp(movement) = movement.style {
            self.prepare_in_lisp(lisp, movement)?
        } else {
            let features = movement.novelty(lisp, self.pipeline(effector).prepared.as_deref())?;
            self.vary_seconds(self.pace(effector).0 * Real::exact(features.into()))
        };
        let (pipeline, requested) = (self.pipeline(effector), movement.requested);
        (pipeline.stages.preparation, pipeline.stages.processor) = (true, true);
        match &mut pipeline.prepared {
            Some(prepared) => **prepared = movement,
            none => *none = Some(Box::new(movement)),
        }
        self.effector_event(effector, time.milliseconds(), Detail::High, Step::Prepared(effector, requested));
        Ok(())
    }

    pub(super) fn end_preparation(&mut self, lisp: &mut Lisp, effector: Effector) -> Res<()> {
        let initiated_if_started_by = self.clock - self.pace(effector).1.milliseconds();
        let pipeline = self.pipeline(effector);
        pipeline.stages.preparation = false;
        match pipeline.prepared.as_deref() {
            Some(movement) if !movement.held => {
                let movement = movement.clone();
                return self.release(lisp, effector, movement);
            }
            Some(_) if pipeline.started.is_none_or(|started| (1..=initiated_if_started_by).contains(&started)) => {
                pipeline.stages.processor = false;
            }
            _ => {}
        }
        self.start_waiting(lisp, effector)
    }

    /// Makes the prepared movement of the hands again, or for the first time.
    pub(super) fn execute_prepared(&mut self, lisp: &mut Lisp) -> Res<()> {
        let Pipeline { stages, prepared, .. } = &mut self.model.motor.manual;
        let Some(movement) = prepared else {
            return self.caution(lisp, "Motor Module has no movement to EXECUTE.", &[]);
        };
        if stages.preparation {
            return self.caution(lisp, "Motor Module cannot EXECUTE features being prepared.", &[]);
        }
        // In the reference a joystick's gain compounds with each repetition.
        if let Style::CursorPly { aim, gain, .. } = &mut movement.style {
            aim.coefficient = *gain * aim.coefficient;
        }
        let movement = Movement::clone(movement);
        self.release(lisp, Effector::Hands, movement)
    }

    /// Lets a movement go, after any that are before it.
    fn release(&mut self, lisp: &mut Lisp, effector: Effector, movement: Movement) -> Res<()> {
        if let (Some(side), Some(_)) = (movement.features.side, movement.ends) {
            self.hand(side).planned = movement.ends;
        }
        let pipeline = self.pipeline(effector);
        if !pipeline.stages.execution && pipeline.waiting.is_empty() {
            return self.start_movement(lisp, effector, &movement);
        }
        lisp.reserve(pipeline.waiting.len() * size_of::<Movement>())?;
        pipeline.waiting.push_back(movement);
        self.start_waiting(lisp, effector)
    }

    pub(super) fn start_waiting(&mut self, lisp: &mut Lisp, effector: Effector) -> Res<()> {
        let pipeline = self.pipeline(effector);
        let next = if pipeline.stages.execution { None } else { pipeline.waiting.pop_front() };
        next.map_or(Ok(()), |movement| self.start_movement(lisp, effector, &movement))
    }

    fn start_movement(&mut self, lisp: &mut Lisp, effector: Effector, movement: &Movement) -> Res<()> {
        let (initiation, now) = (self.pace(effector).1.milliseconds(), self.clock);
        self.effector_event(effector, initiation, Detail::High, Step::Initiated(effector, movement.requested));
        let pipeline = self.pipeline(effector);
        (pipeline.stages.processor, pipeline.stages.execution, pipeline.started) = (true, true, Some(now));
        let end = self.carry_out(lisp, movement)?.milliseconds();
        self.effector_event(effector, end, Detail::High, Step::Finished(effector, movement.requested));
        Ok(())
    }

    /// Forgets what was prepared, which takes the time of one feature.
    pub(super) fn clear_effector(&mut self, effector: Effector) {
        let pipeline = self.pipeline(effector);
        *pipeline = Pipeline { stages: Stages { preparation: true, ..pipeline.stages }, ..Pipeline::default() };
        self.effector_event(effector, self.pace(effector).0.milliseconds(), Detail::High, Step::Cleared(effector));
    }
}
