//! The requests and queries of the two visual buffers.

use super::Step;
use super::visicon::Attended;
use crate::agenda::{Detail, LAST};
use crate::buffers::{BufferId, VISUAL, VISUAL_LOCATION};
use crate::engine::Engine;
use crate::schema::Slot;
use crate::spec::{Constraint, Relation, Spec};
use mindwright_lisp::{Lisp, Res, Val};

fn tests_of(spec: &Spec, slot: Slot) -> impl Iterator<Item = &Constraint> {
    spec.iter().filter(move |test| test.slot == slot)
}

/// Whether a request needs `slot` to be filled, or to be empty.
fn mentions(spec: &Spec, slot: Slot) -> bool {
    tests_of(spec, slot).any(|test| test.relation.needs_filled(test.value).is_some())
}

/// The test of `slot`, if there is exactly one.
fn only(spec: &Spec, slot: Slot) -> Option<&Constraint> {
    let mut tests = tests_of(spec, slot);
    tests.next().filter(|_| tests.next().is_none())
}

impl Engine {
    pub(super) fn request_vision(&mut self, lisp: &mut Lisp, buffer: BufferId, spec: Spec) -> Res<()> {
        let words = &self.model.vision.words;
        let clears = matches!(spec[..], [test] if test.slot == words.is_clear && test.value.is_true());
        let command = only(&spec, words.cmd).map(|test| test.value);
        self.model.vision.stages.last = match command.and_then(Val::some) {
            _ if clears => words.clear,
            Some(command) => command,
            None if buffer == VISUAL => lisp.keyword("BAD-COMMAND"),
            None if tests_of(&spec, words.is_default).next().is_some() => self.model.schema.name(words.is_default),
            None => words.find_location,
        };
        if buffer == VISUAL_LOCATION {
            return self.request_location(lisp, spec);
        }
        if std::mem::take(&mut self.model.vision.attention.forewarned) {
            self.vision_step(0, Step::Release, Detail::Never).priority(LAST).quietly();
        }
        let words = &self.model.vision.words;
        if (clears || command == Some(words.clear)) && matches!(spec[..], [test] if test.relation == Relation::Is) {
            self.vision_step(0, Step::Clear, Detail::Low).add();
        } else if let Some((step, detail)) = self.visual_step(lisp, command, &spec)? {
            self.vision_step(0, step, detail).add();
        }
        self.agenda.recycle(spec);
        Ok(())
    }

    /// What a request to the visual buffer does; nothing, after a warning, if it is wrong.
    fn visual_step(&mut self, lisp: &mut Lisp, command: Option<Val>, spec: &Spec) -> Res<Option<(Step, Detail)>> {
        let Some(command) = command else {
            let shown = self.spec_text(lisp, spec);
            return self.warn(lisp, "Invalid request sent to the visual buffer~%~a", &[shown]).map(|()| None);
        };
        let words = &self.model.vision.words;
        let (place, scale, object, location) = (words.screen_pos, words.scale, words.object, words.location);
        if command == words.move_attention {
            if !mentions(spec, place) {
                self.warn(
                    lisp,
                    "MOVE-ATTENTION command to :VISION module requires a value for the SCREEN-POS slot.",
                    &[],
                )?;
            }
            let location = self.given_value(lisp, spec, place, command)?;
            let scale = Some(self.given_value(lisp, spec, scale, command)?);
            if self.location_named(location).is_some() {
                return Ok(Some((Step::Move { location, scale }, Detail::High)));
            }
            self.expect_chunk(lisp, location, "VIS-LOC-SLOTS")?;
            let text = "screen-pos value ~s in a move-attention request was not a valid chunk";
            return self.warn(lisp, text, &[location]).map(|()| None);
        }
        Ok(Some(match lisp.word(command) {
            "CLEAR-ALL-FINSTS" => (Step::ClearFinsts, Detail::Low),
            "CLEAR-SCENE-CHANGE" => (Step::ClearSceneChange, Detail::Low),
            "START-TRACKING" => (Step::Track, Detail::Medium),
            "ASSIGN-FINST" => {
                match (self.given_value(lisp, spec, object, command)?, self.given_value(lisp, spec, location, command)?)
                {
                    (Val::NIL, Val::NIL) => {
                        let text = "An object or location is required for an assign-finst request";
                        return self.warn(lisp, text, &[]).map(|()| None);
                    }
                    (Val::NIL, chunk) => (Step::AssignFinst { chunk, is_object: false }, Detail::Medium),
                    (chunk, _) => (Step::AssignFinst { chunk, is_object: true }, Detail::Medium),
                }
            }
            _ => return self.warn(lisp, "Invalid command ~a sent to the visual buffer", &[command]).map(|()| None),
        }))
    }

    /// The value that a request gives a slot once and plainly, or `nil`.
    fn given_value(&mut self, lisp: &mut Lisp, spec: &Spec, slot: Slot, command: Val) -> Res<Val> {
        let mut tests = tests_of(spec, slot);
        let text = match (tests.next(), tests.next()) {
            _ if !mentions(spec, slot) => return Ok(Val::NIL),
            (Some(test), None) if test.relation == Relation::Is => return Ok(test.value),
            (_, None) => "~a slot may only have the = modifier in a ~a command to the :VISION module.",
            _ => "~a slot may only be specified once in a ~a command to the :VISION module.",
        };
        self.warn(lisp, text, &[self.model.schema.name(slot), command]).map(|()| Val::NIL)
    }

    #[cold]
    fn spec_text(&self, lisp: &mut Lisp, spec: &Spec) -> Val {
        let line = |test: &Constraint| {
            let sign = if test.relation == Relation::Is { "" } else { test.relation.sign() };
            format!(" {sign:2} {} {}\n", lisp.show(self.model.schema.name(test.slot)), lisp.show(test.value))
        };
        let text: String = spec.iter().map(line).collect();
        lisp.string(text)
    }

    /// The first of the request parameters `slots` that `spec` has more than once, as a warning names it.
    pub(super) fn repeated_parameter(&self, lisp: &Lisp, spec: &Spec, slots: &[Slot]) -> Option<String> {
        let slot = slots.iter().find(|slot| tests_of(spec, **slot).nth(1).is_some())?;
        Some(lisp.word(self.model.schema.name(*slot)).to_lowercase())
    }

    fn request_location(&mut self, lisp: &mut Lisp, mut spec: Spec) -> Res<()> {
        let words = &self.model.vision.words;
        if let Some(name) = self.repeated_parameter(lisp, &spec, &[words.attended, words.nearest, words.center]) {
            return self.warn(
                lisp,
                &format!("{name} specification only allowed once in a visual-location request."),
                &[],
            );
        }
        let marker = words.is_default;
        match (tests_of(&spec, marker).count(), only(&spec, marker).map(|test| test.relation)) {
            (0, _) => _ = self.vision_step(0, Step::Find(spec), Detail::Medium).add(),
            (_, Some(Relation::Is)) => {
                spec.retain(|test| test.slot != marker);
                self.vision_step(0, Step::Prefer(spec), Detail::Medium).priority(9.0).add();
            }
            (1, _) => {
                self.warn(lisp, "set-visloc-default slot must use the = test in a visual-location request.", &[])?
            }
            _ => self.warn(
                lisp,
                "set-visloc-default slot can only be specified once in a visual-location request.",
                &[],
            )?,
        }
        Ok(())
    }

    /// Warns if `name` is no chunk's. The warning tells which `property` the reference wanted of it.
    pub(super) fn expect_chunk(&mut self, lisp: &mut Lisp, name: Val, property: &str) -> Res<()> {
        if self.model.chunks.find(name).is_some() {
            return Ok(());
        }
        let shown = self.as_printed(lisp, name);
        self.warn(lisp, &format!("Chunk ~s does not exist in attempt to access CHUNK-{property}."), &[shown])
    }

    pub(super) fn assign_finst(&mut self, lisp: &mut Lisp, chunk: Val) -> Res<()> {
        match self.source_of(chunk) {
            Some(feature) => {
                self.mark_attended(feature);
                if self.model.vision.visicon.recall(feature).is_none() {
                    let name = feature.name(lisp);
                    let name = self.released(lisp, name);
                    self.warn(lisp, "Chunk ~s does not exist in attempt to set CHUNK-VISUAL-NEW-P.", &[name])?;
                }
            }
            None => {
                self.expect_chunk(lisp, chunk, "VISICON-ENTRY")?;
                let text = "~S does not name an object or feature in the current visicon. No finst created.";
                self.caution(lisp, text, &[chunk])?;
            }
        }
        Ok(())
    }

    pub(super) fn query_vision(&mut self, lisp: &mut Lisp, buffer: BufferId, name: Val, value: Val) -> Res<bool> {
        let vision = &self.model.vision;
        match (buffer, lisp.word(name)) {
            (VISUAL_LOCATION, "ATTENDED") => Ok(self.location_is_attended_as(value)),
            (VISUAL_LOCATION, _) => {
                let text = "Invalid query made of the visual-location buffer with slot ~S and value ~S";
                self.warn(lisp, text, &[name, value]).map(|()| false)
            }
            (_, "SCENE-CHANGE") => Ok(self.scene_has_changed(lisp) == value.is_true()),
            (_, "SCENE-CHANGE-VALUE") => {
                let share = vision.visicon.scene_change.and_then(|(share, _)| lisp.as_f64(share));
                Ok(lisp.as_f64(value).is_some_and(|least| share >= Some(least)))
            }
            _ => vision.stages.query(self, lisp, buffer, name, value),
        }
    }

    fn location_is_attended_as(&mut self, value: Val) -> bool {
        let Some(chunk) = self.model.buffers[VISUAL_LOCATION].chunk else { return false };
        self.age_features();
        let visicon = &self.model.vision.visicon;
        let feature = self.sighting(chunk).and_then(|sighting| visicon.find(sighting.feature));
        self.is_attended_as(feature.map_or(Attended::No, |feature| visicon.attended(feature)), value)
    }

    fn scene_has_changed(&self, lisp: &Lisp) -> bool {
        let (change, settings) = (self.model.vision.visicon.scene_change, &self.model.vision.settings);
        change.is_some_and(|(share, time)| {
            lisp.as_f64(share) >= Some(settings.change_threshold) && self.clock - time <= settings.onset_span
        })
    }

    pub(super) fn vision_status(&mut self, lisp: &mut Lisp, buffer: BufferId) -> Res<()> {
        if buffer == VISUAL_LOCATION {
            for (query, value) in
                [("attended new", self.model.vision.words.new), ("attended nil", Val::NIL), ("attended t", Val::T)]
            {
                let answer = self.location_is_attended_as(value);
                self.say_status(lisp, query, answer.into())?;
            }
            return Ok(());
        }
        self.model.vision.stages.status(self, lisp)?;
        self.say_status(lisp, "scene-change", self.scene_has_changed(lisp).into())?;
        self.say_status(
            lisp,
            "scene-change-value",
            self.model.vision.visicon.scene_change.map(|(share, _)| share).into(),
        )
    }
}
