//! Changes to the visicon: they wait for an event of their own, and longer while something holds the visicon still.

use super::Step;
use super::spent::Miss;
use super::visicon::{Change, Feature, FeatureId, Features};
use crate::agenda::Detail;
use crate::chunks::ChunkId;
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};

fn take(features: &mut Features, id: FeatureId) -> Option<Box<Feature>> {
    features.iter().position(|feature| feature.id == id).map(|index| features.remove(index))
}

/// The waiting changes, sorted by what they do.
#[derive(Default)]
struct Batch {
    added: Features,
    /// Each feature that goes, and whether it was in view.
    deleted: Vec<(Box<Feature>, bool)>,
    modified: Vec<(FeatureId, Val)>,
}

impl Engine {
    pub(super) fn queue_change(&mut self, lisp: &mut Lisp, change: Change) -> Res<()> {
        self.model.vision.visicon.changes.push(change);
        self.schedule_update();
        lisp.account(size_of::<Change>())
    }

    pub(super) fn schedule_update(&mut self) {
        if !std::mem::replace(&mut self.model.vision.visicon.scheduled, true) {
            self.vision_step(0, Step::Update, Detail::High).priority(-100.0).quietly();
        }
    }

    /// Keeps the visicon as it is until the events of now above `priority` have run.
    pub(super) fn hold_visicon(&mut self, priority: f32) {
        self.model.vision.visicon.holds += 1;
        self.vision_step(0, Step::Release, Detail::Never).priority(priority).quietly();
    }

    pub(super) fn release_visicon(&mut self, lisp: &mut Lisp) -> Res<()> {
        let visicon = &mut self.model.vision.visicon;
        visicon.holds = visicon.holds.saturating_sub(1);
        if visicon.overdue { self.update_visicon(lisp) } else { Ok(()) }
    }

    /// Takes in the waiting changes unless they are held back, and lets attention and the buffers follow.
    pub(super) fn update_visicon(&mut self, lisp: &mut Lisp) -> Res<()> {
        let visicon = &mut self.model.vision.visicon;
        visicon.overdue = visicon.holds > 0;
        if visicon.overdue {
            return Ok(());
        }
        visicon.scheduled = false;
        let before = visicon.features.len();
        let mut batch = self.sort_changes(lisp)?;
        let modified = self.apply_modifications(lisp, &mut batch)?;
        let visicon = &mut self.model.vision.visicon;
        let changed = batch.deleted.iter().filter(|(_, seen)| *seen).count() + batch.added.len() + modified.len();
        let share = match before + batch.added.len() {
            0 => Val::int(0),
            all => Val::single((changed as f64 / all as f64) as f32),
        };
        (visicon.scene_change, visicon.stray_finsts) = (Some((share, self.clock)), true);
        batch.added.into_iter().for_each(|feature| visicon.insert(feature));
        for (feature, _) in batch.deleted.into_iter().rev() {
            self.pass_on_finst(lisp, &feature);
            self.retire(lisp, feature)?;
        }
        self.follow_target(lisp, true)?;
        self.age_features();
        self.reconsider_focus(lisp, &modified)?;
        self.stuff_location(lisp)?;
        self.vision_step(0, Step::Updated, Detail::Medium).add();
        Ok(())
    }

    fn sort_changes(&mut self, lisp: &mut Lisp) -> Res<Batch> {
        let mut changes = std::mem::take(&mut self.model.vision.visicon.changes);
        lisp.spend(changes.len() * (64 + changes.len() + self.model.vision.visicon.features.len()) / 64)?;
        let mut batch = Batch::default();
        for change in changes.drain(..) {
            let features = &mut self.model.vision.visicon.features;
            match change {
                Change::Add(mut feature) => {
                    feature.onset = self.clock;
                    batch.added.push(feature);
                }
                Change::Modify(id, list) => batch.modified.push((id, list)),
                Change::Delete(id) => match (take(features, id), take(&mut batch.added, id)) {
                    (Some(feature), _) => batch.deleted.push((feature, true)),
                    (_, Some(feature)) => batch.deleted.push((feature, false)),
                    _ => {
                        let (text, name) =
                            ("Attempt to delete visicon feature ~s which is not in the visicon.", id.name(lisp));
                        self.warn(lisp, text, &[name])?;
                    }
                },
                Change::DeleteAll => {
                    batch.deleted.extend(features.drain(..).map(|feature| (feature, true)));
                    self.model.vision.visicon.retired.append(&mut batch.added);
                    batch.modified.clear();
                }
            }
        }
        self.model.vision.visicon.changes = changes;
        Ok(batch)
    }

    /// Gives the features in view that were modified.
    fn apply_modifications(&mut self, lisp: &mut Lisp, batch: &mut Batch) -> Res<Vec<FeatureId>> {
        let mut modified = Vec::new();
        for &(id, list) in &batch.modified {
            let mut others = batch.added.iter_mut().chain(batch.deleted.iter_mut().map(|(feature, _)| feature));
            let features = &mut self.model.vision.visicon.features;
            if let Some(index) = features.iter().position(|feature| feature.id == id) {
                let (from, mut feature) = (features[index].at, features.remove(index));
                let result = self.apply_modification(lisp, &mut feature, list);
                let Feature { spent, location, at, .. } = *feature;
                let visicon = &mut self.model.vision.visicon;
                if spent || at == from {
                    visicon.disordered |= at != from;
                    visicon.features.insert(index.min(visicon.features.len()), feature);
                } else {
                    visicon.insert(feature);
                }
                if spent {
                    self.miss_spent(lisp, location, &[Miss::Axes])?;
                }
                result?;
                if !modified.contains(&id) {
                    modified.push(id);
                }
            } else if let Some(feature) = others.find(|feature| feature.id == id) {
                self.apply_modification(lisp, feature, list)?;
            }
        }
        Ok(modified)
    }

    /// A feature just like an attended one that has gone counts as attended.
    fn pass_on_finst(&mut self, lisp: &mut Lisp, gone: &Feature) {
        let (visicon, chunks) = (&mut self.model.vision.visicon, &self.model.chunks);
        let Some(finst) = visicon.finsts.iter_mut().find(|(id, _)| *id == gone.id) else { return };
        let mut is_alike = |other: &Feature| {
            other.at == gone.at
                && other.traits.iter().len() == gone.traits.iter().len()
                && gone.traits.iter().all(|(slot, value)| chunks.same(lisp, value, other.traits.get(slot)))
        };
        if let Some(heir) = visicon.features.iter_mut().find(|other| is_alike(other)) {
            (finst.0, heir.onset, heir.new) = (heir.id, finst.1, gone.new);
        }
    }

    fn retire(&mut self, lisp: &mut Lisp, feature: Box<Feature>) -> Res<()> {
        if !self.model.vision.settings.purge {
            self.model.vision.visicon.retired.push(feature);
            return Ok(());
        }
        for chunk in [feature.location].into_iter().chain(feature.chunk) {
            if feature.cited && !self.model.chunks[chunk].deleted {
                self.disown(lisp, chunk)?;
            }
            self.delete_chunk(chunk);
        }
        Ok(())
    }

    /// Leaves the slots that hold a chunk which is about to be deleted with a name that is not interned.
    #[cold]
    pub(super) fn disown(&mut self, lisp: &mut Lisp, chunk: ChunkId) -> Res<()> {
        let (chunks, mut uses) = (&self.model.chunks, Vec::new());
        let name = chunks[chunk].name;
        for holder in chunks.ids() {
            lisp.spend(1)?;
            uses.extend(
                chunks[holder].slots.iter().filter(|(_, value)| *value == name).map(|(slot, _)| (holder, slot)),
            );
        }
        if !uses.is_empty() && chunks.naming.is_immediate() {
            let text = "Chunk ~s is being deleted but it is still used as a slot value in other chunks.";
            self.caution(lisp, text, &[name])?;
        }
        let orphan = self.released(lisp, name);
        if orphan != name {
            uses.into_iter().for_each(|(holder, slot)| self.respell(lisp, holder, slot, orphan));
        }
        Ok(())
    }
}
