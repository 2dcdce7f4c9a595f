//! The visicon: the features in view, the changes that wait to join it, and which are new or attended.
//!
//! A feature is plain data beside its location chunk. The chunk that names it is made only when a program could see it.

use super::geometry::{Point, area, point};
use super::{Axes, Step};
use crate::agenda::Detail;
use crate::chunks::{Chunk, ChunkId, Slots};
use crate::engine::Engine;

use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

use std::cmp::Ordering;

/// The number in a feature's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FeatureId(u32);

const PREFIX: &str = "VISICON-ID";

impl FeatureId {
    pub(super) fn text(self) -> String {
        format!("{PREFIX}{}", self.0)
    }

    pub(super) fn name(self, lisp: &mut Lisp) -> Val {
        lisp.intern(&self.text())
    }

    pub(super) fn named(lisp: &Lisp, name: Val) -> Option<FeatureId> {
        lisp.word(name).strip_prefix(PREFIX)?.parse().ok().map(FeatureId)
    }

    /// The alphabetical order of their names.
    pub(super) fn order(self, other: FeatureId) -> Ordering {
        let digits = |id: FeatureId| id.0.checked_ilog10().unwrap_or(0);
        let key = |id: FeatureId| (u64::from(id.0) * 10u64.pow(9 - digits(id)), digits(id));
        key(self).cmp(&key(other))
    }
}

/// What attending to a feature gives.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Object {
    /// A type, and slots that are known to suit it.
    Ready(Val, Slots),
    /// The pairs of a chunk's definition.
    Described(Vec<[Val; 2]>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Feature {
    pub id: FeatureId,
    pub at: Point,
    /// When it came into view.
    pub onset: i64,
    pub new: bool,
    pub axes: Axes,
    pub location: ChunkId,
    /// Whether some object's `screen-pos` is the location chunk itself.
    pub cited: bool,
    /// The chunk that has its name and traits, once that is needed.
    pub chunk: Option<ChunkId>,
    /// What requests test it by.
    pub traits: Slots,
    pub object: Object,
}

/// Where a chunk came from. Its copies share this, and it outlives the feature.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Sighting {
    pub feature: FeatureId,
    pub onset: i64,
    pub axes: Axes,
    pub width_function: Val,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Change {
    Add(Box<Feature>),
    /// With a list of slots and values, as a program gives them.
    Modify(FeatureId, Val),
    Delete(FeatureId),
    DeleteAll,
}

type Features = Vec<Box<Feature>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Visicon {
    /// By x, y, distance and name.
    pub features: Features,
    /// Deleted features whose chunks the model keeps.
    retired: Features,
    changes: Vec<Change>,
    /// A chunk's `sight` counts from 1 in this.
    sightings: Vec<Sighting>,
    /// Attended features and when.
    pub finsts: Vec<(FeatureId, i64)>,
    count: u32,
    /// While there are any, changes wait.
    pub holds: u32,
    scheduled: bool,
    overdue: bool,
    /// The share of features that changed last, and when.
    pub scene_change: Option<(Val, i64)>,
    /// The last area that was worked out, by width, height and distance.
    last_area: Option<([Val; 3], f32)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Attended {
    New,
    No,
    Yes,
}

impl Visicon {
    pub fn find(&self, id: FeatureId) -> Option<&Feature> {
        self.features.iter().find(|feature| feature.id == id).map(|feature| &**feature)
    }

    pub fn find_mut(&mut self, id: FeatureId) -> Option<&mut Feature> {
        self.features.iter_mut().find(|feature| feature.id == id).map(|feature| &mut **feature)
    }

    /// A feature that is in view, or waits to be.
    pub fn find_live(&self, id: FeatureId) -> Option<&Feature> {
        self.find(id).or_else(|| self.waiting().find(|feature| feature.id == id))
    }

    /// A feature that has not been forgotten.
    pub fn recall(&self, id: FeatureId) -> Option<&Feature> {
        self.find_live(id).or_else(|| self.retired.iter().find(|feature| feature.id == id).map(|feature| &**feature))
    }

    fn waiting(&self) -> impl Iterator<Item = &Feature> {
        self.changes.iter().filter_map(|change| if let Change::Add(feature) = change { Some(&**feature) } else { None })
    }

    pub fn has_issued(&self, id: FeatureId) -> bool {
        id.0 < self.count
    }

    pub fn next_id(&mut self) -> FeatureId {
        let id = FeatureId(self.count);
        self.count = self.count.wrapping_add(1);
        id
    }

    #[inline]
    pub fn has_finst(&self, id: FeatureId) -> bool {
        self.finsts.iter().any(|(marked, _)| *marked == id)
    }

    #[inline]
    pub fn attended(&self, feature: &Feature) -> Attended {
        match () {
            () if self.has_finst(feature.id) => Attended::Yes,
            () if feature.new => Attended::New,
            () => Attended::No,
        }
    }

    pub fn record(&mut self, sighting: Sighting) -> u32 {
        self.sightings.push(sighting);
        self.sightings.len() as u32
    }

    /// The size of what has this width, height and distance.
    pub fn size(&mut self, lisp: &Lisp, measures: [Val; 3]) -> Val {
        let known = self.last_area.filter(|(last, _)| *last == measures).map(|(_, area)| area);
        let size = known.unwrap_or_else(|| area(point(lisp, measures)));
        self.last_area = Some((measures, size));
        Val::single(size)
    }

    fn insert(&mut self, feature: Box<Feature>) {
        let before = |other: &Feature| {
            other.at.partial_cmp(&feature.at).unwrap_or(Ordering::Less).then_with(|| other.id.order(feature.id)).is_lt()
        };
        let index = self.features.partition_point(|other| before(other));
        self.features.insert(index, feature);
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        for feature in self.features.iter().chain(&self.retired).map(|feature| &**feature).chain(self.waiting()) {
            roots.extend(feature.traits.values());
            match &feature.object {
                Object::Ready(_, slots) => roots.extend(slots.values()),
                Object::Described(pairs) => roots.extend(pairs.as_flattened()),
            }
        }
        for change in &self.changes {
            if let Change::Modify(_, list) = change {
                roots.push(*list);
            }
        }
        roots.extend(self.sightings.iter().filter_map(|sighting| sighting.width_function.some()));
        roots.extend(self.last_area.iter().flat_map(|(measures, _)| measures));
        roots.extend(self.scene_change.map(|(share, _)| share));
    }
}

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
    #[inline]
    pub(super) fn sighting(&self, chunk: ChunkId) -> Option<Sighting> {
        let index = self.model.chunks[chunk].heritage.sight.checked_sub(1)?;
        self.model.vision.visicon.sightings.get(index as usize).copied()
    }

    /// The feature that the chunk called `name` came from.
    pub(super) fn source_of(&self, name: Val) -> Option<FeatureId> {
        self.sighting(self.model.chunks.find(name)?).map(|sighting| sighting.feature)
    }

    /// The name of a feature, which is then that of a chunk.
    pub(super) fn feature_name(&mut self, lisp: &mut Lisp, id: FeatureId) -> Res<Val> {
        let name = id.name(lisp);
        if let Some(feature) = self.model.vision.visicon.find(id).filter(|_| self.model.chunks.find(name).is_none()) {
            let mut chunk = Chunk { slots: feature.traits.clone(), ..Chunk::named(name) };
            chunk.heritage.sight = self.model.chunks[feature.location].heritage.sight;
            let chunk = self.add_chunk(lisp, chunk)?;
            self.model.vision.visicon.find_mut(id).into_iter().for_each(|feature| feature.chunk = Some(chunk));
        }
        Ok(name)
    }

    /// Queues a feature whose location chunk is made, with the distance and size that it leaves out.
    pub(super) fn admit_feature(&mut self, lisp: &mut Lisp, mut feature: Box<Feature>, width_function: Val) -> Res<()> {
        lisp.account(size_of::<Sighting>() + size_of::<Feature>())?;
        self.complete(lisp, &mut feature, false);
        let sighting = Sighting { feature: feature.id, onset: self.clock, axes: feature.axes, width_function };
        let sight = self.model.vision.visicon.record(sighting);
        for chunk in [feature.location].into_iter().chain(feature.chunk) {
            self.model.chunks[chunk].heritage.sight = sight;
        }
        self.model.vision.visicon.changes.push(Change::Add(feature));
        Ok(())
    }

    /// Gives a feature and its chunks any missing distance, and a size if it has none or must be `resized`.
    pub(super) fn complete(&mut self, lisp: &Lisp, feature: &mut Feature, resized: bool) {
        let (distance, depth) = (Val::int(self.view_distance()), feature.axes[2]);
        let (vision, chunks) = (&mut self.model.vision, &mut self.model.chunks);
        let (size, measures) = (vision.words.size, [vision.words.width, vision.words.height, depth]);
        let (traits, location) = (&mut feature.traits, &mut chunks[feature.location].slots);
        if !lisp.is_number(location.get(depth)) {
            location.set(depth, distance);
        }
        if resized || !lisp.is_number(location.get(size)) {
            location.set(size, vision.visicon.size(lisp, measures.map(|slot| location.get(slot))));
        }
        if !lisp.is_number(traits.get(depth)) {
            traits.set(depth, distance);
        }
        if resized || !lisp.is_number(traits.get(size)) {
            traits.set(size, vision.visicon.size(lisp, measures.map(|slot| traits.get(slot))));
        }
        feature.at = point(lisp, feature.axes.map(|axis| traits.get(axis)));
        if let Some(chunk) = feature.chunk {
            chunks[chunk].slots.clone_from(traits);
        }
    }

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
        visicon.scene_change = Some((share, self.clock));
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
                    (batch.added, batch.modified) = Default::default();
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
            if let Some(mut feature) = take(&mut self.model.vision.visicon.features, id) {
                let result = self.apply_modification(lisp, &mut feature, list);
                self.model.vision.visicon.insert(feature);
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
        if feature.cited && self.model.chunks.naming.is_immediate() {
            let text = "Chunk ~s is being deleted but it is still used as a slot value in other chunks.";
            self.caution(lisp, text, &[self.model.chunks[feature.location].name])?;
        }
        [feature.location].into_iter().chain(feature.chunk).for_each(|chunk| _ = self.delete_chunk(chunk));
        Ok(())
    }

    /// Ends newness and finsts that have had their time.
    pub(super) fn age_features(&mut self) {
        let (now, settings) = (self.clock, &self.model.vision.settings);
        let Visicon { features, finsts, .. } = &mut self.model.vision.visicon;
        features.iter_mut().for_each(|feature| feature.new &= now - feature.onset <= settings.onset_span);
        finsts
            .retain(|(id, time)| now - time <= settings.finst_span && features.iter().any(|feature| feature.id == *id));
    }

    pub(super) fn mark_attended(&mut self, id: FeatureId) {
        let (visicon, most) = (&mut self.model.vision.visicon, self.model.vision.settings.finsts);
        match visicon.finsts.iter_mut().find(|(marked, _)| *marked == id) {
            Some(finst) => finst.1 = self.clock,
            None => visicon.finsts.insert(0, (id, self.clock)),
        }
        visicon.find_mut(id).into_iter().for_each(|feature| feature.new = false);
        if visicon.finsts.len() as f32 > most {
            visicon.finsts.sort_by_key(|(_, time)| *time);
            visicon.finsts.remove(0);
        }
    }
}
