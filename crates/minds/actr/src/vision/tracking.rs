//! Tracking: both buffers follow one feature as it changes, each unless the model has put something else there.

use super::spent::Miss;
use super::visicon::Feature;
use super::{Step, is};
use crate::agenda::{Action, Content, Detail, Module};
use crate::buffers::{BufferId, VISUAL, VISUAL_LOCATION};
use crate::chunks::ChunkId;
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};

impl Engine {
    pub(super) fn start_tracking(&mut self, lisp: &mut Lisp) -> Res<()> {
        let vision = &mut self.model.vision;
        match vision.attention.feature {
            None => self.warn(lisp, "Request to track object but nothing is currently being attended.", &[]),
            Some(id) if vision.visicon.find(id).is_none() => {
                self.warn(lisp, "Last attended object no longer in the visicon and cannot be tracked.", &[])
            }
            target => {
                (vision.stages.execution, vision.attention.target, vision.attention.trail) = (true, target, Val::NIL);
                self.follow_target(lisp, false)
            }
        }
    }

    pub(super) fn stop_tracking(&mut self) {
        let vision = &mut self.model.vision;
        (vision.stages.execution, vision.attention.target, vision.attention.trail) = (false, None, Val::NIL);
    }

    /// Brings the buffers up to date with the feature that is tracked, if there is one.
    pub(super) fn follow_target(&mut self, lisp: &mut Lisp, scene_changed: bool) -> Res<()> {
        let Some(id) = self.model.vision.attention.target else { return Ok(()) };
        let Some(&Feature { location, spent, .. }) = self.model.vision.visicon.find(id) else {
            return self.lose_target(lisp);
        };
        let Some(object) = self.make_object(lisp, id)? else { return self.lose_target(lisp) };
        self.mark_attended(id);
        let [held_location, held_object] = [VISUAL_LOCATION, VISUAL].map(|buffer| self.model.buffers[buffer].chunk);
        let is_its = |chunk: ChunkId| self.sighting(chunk).is_some_and(|sighting| sighting.feature == id);
        let moves_location = held_location.is_none_or(|chunk| match self.model.vision.attention.trail {
            Val::NIL => is_its(chunk),
            trail => self.model.chunks[chunk].name == trail,
        });
        let moves_object = held_object.is_none_or(is_its);
        if moves_location {
            if spent {
                self.renew_from_spent(lisp, location)?;
            } else {
                self.renew(VISUAL_LOCATION, location, 15.0);
            }
            if held_location.is_none() && scene_changed {
                self.hold_visicon(14.0);
            }
        } else if moves_object {
            let (slot, name) = (self.model.vision.words.screen_pos, self.model.chunks[location].name);
            if self.model.chunks[object].slots.get(slot).is_nil() {
                self.model.chunks[object].slots.set(slot, name);
                self.model.vision.visicon.find_mut(id).into_iter().for_each(|feature| feature.cited = true);
            }
        }
        if moves_object {
            self.renew(VISUAL, object, 14.0);
        }
        if moves_location && (moves_object || held_location.is_none()) {
            self.vision_step(0, Step::Trail { links_object: moves_object }, Detail::Never).priority(13.0).add();
        }
        let name = self.feature_name(lisp, id)?;
        self.set_focus(lisp, name, None)
    }

    /// Schedules the change that makes a buffer's chunk like `model`, or gives it a copy if it is empty.
    fn renew(&mut self, buffer: BufferId, model: ChunkId, priority: f32) {
        let (chunks, new) = (&self.model.chunks, &self.model.chunks[model]);
        let action = match self.model.buffers[buffer].chunk {
            None => Action::Set { buffer, content: Content::Chunk(new.name), requested: false },
            Some(held) => {
                let emptied = chunks[held].slots.iter().map(|(slot, _)| (slot, Val::NIL));
                let emptied = emptied.filter(|(slot, _)| new.slots.get(*slot).is_nil());
                Action::Modify(buffer, new.slots.iter().chain(emptied).map(|(slot, value)| is(slot, value)).collect())
            }
        };
        self.schedule(0, action).priority(priority).by(Module::Vision, Detail::High).add();
    }

    /// As [`Engine::renew`], which changes nothing when the location is spent.
    #[cold]
    fn renew_from_spent(&mut self, lisp: &mut Lisp, location: ChunkId) -> Res<()> {
        if self.model.buffers[VISUAL_LOCATION].chunk.is_none() {
            return self.miss_spent(lisp, location, &[Miss::Place]);
        }
        let action = Action::Modify(VISUAL_LOCATION, Vec::new());
        self.schedule(0, action).priority(15.0).by(Module::Vision, Detail::High).add();
        self.miss_spent(lisp, location, &[Miss::Difference])
    }

    /// Notes which chunk in the location buffer follows the target.
    pub(super) fn note_trail(&mut self, lisp: &mut Lisp, links_object: bool) -> Res<()> {
        let name = self.model.buffers[VISUAL_LOCATION].chunk.map(|chunk| self.model.chunks[chunk].name).into();
        let vision = &mut self.model.vision;
        (vision.attention.trail, vision.attention.marker) = (name, name);
        if links_object {
            let link = vec![is(vision.words.screen_pos, name)];
            self.modify_buffer(lisp, VISUAL, &link)?;
        }
        Ok(())
    }

    fn lose_target(&mut self, lisp: &mut Lisp) -> Res<()> {
        self.schedule(0, Action::Clear(VISUAL)).priority(13.0).by(Module::Vision, Detail::High).add();
        let vision = &mut self.model.vision;
        (vision.stages.execution, vision.stages.processor) = (false, false);
        (vision.attention.feature, vision.attention.target) = (None, None);
        if vision.settings.tracking_clears {
            self.set_focus(lisp, Val::NIL, None)?;
        }
        self.fail_attention(true);
        Ok(())
    }
}
