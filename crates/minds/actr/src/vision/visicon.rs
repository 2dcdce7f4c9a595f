//! The visicon: the features in view, the changes that wait to join it, and which are new or attended.
//!
//! A feature is plain data beside its location chunk. The chunk that names it is made only when a program could see it.

use super::Axes;
use super::geometry::{Point, area, point};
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
    /// Whether some object's `screen-pos` may be one of its own chunks, and not a copy.
    pub cited: bool,
    /// The reference gives up a location that it would stuff over an equal one. After that it cannot be placed.
    pub spent: bool,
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

pub(super) type Features = Vec<Box<Feature>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Visicon {
    /// By x, y, distance and name.
    pub features: Features,
    /// Deleted features whose chunks the model keeps.
    pub retired: Features,
    pub changes: Vec<Change>,
    /// A chunk's `sight` counts from 1 in this.
    sightings: Vec<Sighting>,
    /// Attended features and when.
    pub finsts: Vec<(FeatureId, i64)>,
    /// Whether a finst may be on a feature that has gone.
    pub stray_finsts: bool,
    count: u32,
    /// While there are any, changes wait.
    pub holds: u32,
    pub scheduled: bool,
    pub overdue: bool,
    /// Whether a spent feature has moved, which leaves it out of order.
    pub disordered: bool,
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

    pub fn insert(&mut self, feature: Box<Feature>) {
        let before = |other: &Feature| {
            other.at.partial_cmp(&feature.at).unwrap_or(Ordering::Less).then_with(|| other.id.order(feature.id)).is_lt()
        };
        let index = match self.disordered {
            true => self.features.iter().take_while(|other| before(other)).count(),
            false => self.features.partition_point(|other| before(other)),
        };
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

impl Engine {
    #[inline]
    pub(super) fn sighting(&self, chunk: ChunkId) -> Option<Sighting> {
        let index = self.model.chunks[chunk].heritage.sight.checked_sub(1)?;
        self.model.vision.visicon.sightings.get(index as usize).copied()
    }

    /// Makes `kept` tell of the feature that `merged` came from, at the later of their onsets.
    #[inline]
    pub fn merge_sightings(&mut self, lisp: &mut Lisp, kept: ChunkId, merged: ChunkId) -> Res<()> {
        self.model.chunks[kept].heritage.sight = match self.sighting(kept).zip(self.sighting(merged)) {
            Some((Sighting { onset, .. }, new)) if onset > new.onset => {
                lisp.account(size_of::<Sighting>())?;
                self.model.vision.visicon.record(Sighting { onset, ..new })
            }
            _ => self.model.chunks[merged].heritage.sight,
        };
        Ok(())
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

    /// Queues a feature whose location chunk is made.
    pub(super) fn admit_feature(&mut self, lisp: &mut Lisp, feature: Box<Feature>, width_function: Val) -> Res<()> {
        lisp.account(size_of::<Sighting>() + size_of::<Feature>())?;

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

    /// Ends newness and finsts that have had their time.
    pub(super) fn age_features(&mut self) {
        let (now, settings) = (self.clock, &self.model.vision.settings);
        let Visicon { features, finsts, stray_finsts, .. } = &mut self.model.vision.visicon;
        features.iter_mut().for_each(|feature| feature.new &= now - feature.onset <= settings.onset_span);
        finsts.retain(|(_, time)| now - time <= settings.finst_span);
        if std::mem::take(stray_finsts) {
            finsts.retain(|(id, _)| features.iter().any(|feature| feature.id == *id));
        }
    }

    pub(super) fn mark_attended(&mut self, id: FeatureId) {
        let (visicon, most) = (&mut self.model.vision.visicon, self.model.vision.settings.finsts);
        match visicon.finsts.iter_mut().find(|(marked, _)| *marked == id) {
            Some(finst) => finst.1 = self.clock,
            None => visicon.finsts.insert(0, (id, self.clock)),
        }
        match visicon.find_mut(id) {
            Some(feature) => feature.new = false,
            None => visicon.stray_finsts = true,
        }
        if visicon.finsts.len() as f32 > most {
            visicon.finsts.sort_by_key(|(_, time)| *time);
            visicon.finsts.remove(0);
        }
    }
}
