//! Finding a location: for a request, and unasked when the scene changes.
//!
//! Each narrowing of the candidates reverses their order, and one draw picks among the newest of those that are left.

use super::Step;
use super::geometry::{bearing, distance, point, single};
use super::spent::Miss;
use super::visicon::{Attended, Feature, FeatureId, Sighting};
use crate::agenda::{Action, Content, Detail, Module};
use crate::buffers::{BufferId, VISUAL_LOCATION};
use crate::chunks::{ChunkId, Chunks, Slots};
use crate::engine::{Engine, milliseconds};
use crate::spec::{Constraint, Relation, Spec};
use mindwright_core::{Diagnostic, Shared};
use mindwright_lisp::{Lisp, Res, Val};
use smallvec::SmallVec;
use std::cmp::Ordering;
use std::f64::consts::TAU;

/// Places in the visicon.
pub(super) type Candidates = SmallVec<[usize; 12]>;

type Tests = SmallVec<[Constraint; 4]>;

/// The priority at which vision fills a buffer.
const PLACING: f32 = 10.0;

/// Keeps those with the least score.
pub(super) fn keep_least(candidates: &mut Candidates, mut score: impl FnMut(usize) -> f64) {
    if candidates.len() > 1 {
        let least = candidates.iter().map(|index| score(*index)).fold(f64::INFINITY, f64::min);
        candidates.retain(|index| score(*index) == least || least == f64::INFINITY);
        candidates.reverse();
    }
}

fn is_variable(lisp: &Lisp, value: Val) -> bool {
    lisp.word(value).strip_prefix('&').is_some_and(|name| !name.is_empty())
}

/// Whether `traits` pass a test whose value is a variable, which the first equality among `all` binds.
fn passes_with_variable(lisp: &mut Lisp, chunks: &Chunks, traits: &Slots, test: &Constraint, all: &Tests) -> bool {
    let binder = all.iter().find(|other| other.value == test.value && other.relation == Relation::Is);
    let (held, bound) = (traits.get(test.slot), binder.map(|binder| traits.get(binder.slot)).into());
    (held.is_true() || test.relation != Relation::Is) && test.relation.holds(lisp, chunks, held, bound)
}

impl Engine {
    /// Whether a feature in the state `attended` passes a test of `:attended` for `value`.
    pub(super) fn is_attended_as(&self, attended: Attended, value: Val) -> bool {
        match value {
            Val::NIL => attended != Attended::Yes,
            _ if value == self.model.vision.words.new => attended == Attended::New,
            _ => attended == Attended::Yes,
        }
    }

    /// The newest features that fit `spec`.
    fn search(&mut self, lisp: &mut Lisp, spec: &Spec) -> Res<Candidates> {
        if let Some(marker) = self.model.vision.attention.marker.some() {
            self.expect_chunk(lisp, marker, "VISICON-ENTRY")?;
        }
        let (mut plain, mut variable, mut extremes) = (Tests::new(), Tests::new(), Tests::new());
        let (mut attended, mut nearest, mut centre) = (None, Val::NIL, Val::NIL);
        for &(mut test) in spec {
            if test.value == self.model.vision.words.current && !self.is_parameter(lisp, test.slot) {
                let Some(value) = self.current_value(lisp, test)? else { continue };
                test.value = value;
            }
            let words = &self.model.vision.words;
            match test.slot {
                slot if slot == words.attended => attended = Some(test),
                slot if slot == words.nearest => nearest = test.value,
                slot if slot == words.center => centre = test.value,
                slot if self.is_parameter(lisp, slot) => {}
                _ if test.value == words.lowest || test.value == words.highest => extremes.push(test),
                _ if is_variable(lisp, test.value) => variable.push(test),
                _ => plain.push(test),
            }
        }
        if attended.is_some() {
            self.age_features();
        }
        let (visicon, chunks) = (&self.model.vision.visicon, &self.model.chunks);
        lisp.spend(visicon.features.len() * spec.len() / 8)?;
        let mut fits = |feature: &Feature| {
            attended.is_none_or(|test| {
                self.is_attended_as(visicon.attended(feature), test.value) != (test.relation == Relation::IsNot)
            }) && plain.iter().all(|test| test.relation.holds(lisp, chunks, feature.traits.get(test.slot), test.value))
                && variable.iter().all(|test| passes_with_variable(lisp, chunks, &feature.traits, test, &variable))
        };
        let mut found = Candidates::new();
        for (index, feature) in visicon.features.iter().enumerate().rev() {
            if fits(feature) {
                found.push(index);
            }
        }
        if !found.is_empty() {
            extremes.iter().try_for_each(|test| self.keep_extreme(lisp, &mut found, *test))?;
        }
        if nearest.is_true() && !found.is_empty() {
            self.keep_nearest(lisp, &mut found, nearest, centre)?;
        }
        keep_least(&mut found, |index| -self.model.vision.visicon.features[index].onset as f64);
        Ok(found)
    }

    /// What the attended feature has in the slot of `test`; nothing, after a warning, if there is no such value.
    #[cold]
    fn current_value(&mut self, lisp: &mut Lisp, test: Constraint) -> Res<Option<Val>> {
        let vision = &self.model.vision;
        let text = match self.source_of(vision.attention.marker).and_then(|id| vision.visicon.recall(id)) {
            Some(feature) if feature.traits.get(test.slot).is_true() => return Ok(Some(feature.traits.get(test.slot))),
            Some(_) => "Current visual-location does not have a slot named ~S so it is ignored in the request.",
            None => "There is no currently attended location.  So, request specifying ~S as current is being ignored.",
        };
        self.warn(lisp, text, &[self.model.schema.name(test.slot)]).map(|()| None)
    }

    fn keep_extreme(&mut self, lisp: &mut Lisp, found: &mut Candidates, test: Constraint) -> Res<()> {
        let vision = &self.model.vision;
        let number = |index: usize| {
            let feature = &vision.visicon.features[index];
            match feature.axes.iter().position(|axis| *axis == test.slot) {
                Some(axis) => feature.at[axis],
                None => lisp.as_f64(feature.traits.get(test.slot)).unwrap_or(f64::NAN),
            }
        };
        let numbers = found.iter().map(|index| number(*index));
        let extreme = match test.value == vision.words.lowest {
            true => numbers.fold(f64::NAN, f64::min),
            false => numbers.fold(f64::NAN, f64::max),
        };
        if extreme.is_nan() {
            let shown = [lisp.intern(test.relation.sign()), self.model.schema.name(test.slot), test.value];
            let text =
                "Cannot apply ~S constraint because no chunks which match the other features have a numerical value.";
            let shown = lisp.list(&shown);
            return self.warn(lisp, text, &[shown]);
        }
        found.retain(|index| match number(*index).partial_cmp(&extreme) {
            Some(Ordering::Equal) => matches!(test.relation, Relation::Is | Relation::AtMost | Relation::AtLeast),
            Some(Ordering::Less) => matches!(test.relation, Relation::IsNot | Relation::Below | Relation::AtMost),
            Some(Ordering::Greater) => matches!(test.relation, Relation::IsNot | Relation::Above | Relation::AtLeast),
            None => test.relation == Relation::IsNot,
        });
        found.reverse();
        Ok(())
    }

    #[cold]
    fn keep_nearest(&mut self, lisp: &mut Lisp, found: &mut Candidates, nearest: Val, centre: Val) -> Res<()> {
        let word = lisp.word(nearest);
        let axis = ["CURRENT-X", "CURRENT-Y", "CURRENT-DISTANCE"].iter().position(|name| *name == word);
        let turn =
            [("CLOCKWISE", -1.0), ("COUNTERCLOCKWISE", 1.0)].iter().find(|pair| pair.0 == word).map(|pair| pair.1);
        let (relative, depth) = (axis.is_some() || turn.is_some() || word == "CURRENT", Val::int(self.view_distance()));
        let from = match (relative, self.model.vision.attention.focus, self.location_named(nearest)) {
            (true, Some(focus), _) => focus,
            (true, None, _) => {
                let text = "No location has yet been attended so current is assumed to be at 0,0~@[,~d~].";
                self.caution(lisp, text, &[turn.is_none().then_some(depth).into()])?;
                [Val::int(0), Val::int(0), depth]
            }
            (false, _, Some([x, y, z])) => [x, y, if lisp.is_number(z) { z } else { depth }],
            (false, _, None) => {
                let text = "Nearest test in a visual-location request must be current, current-x, current-y, \
                    clockwise, counterclockwise, or a chunk with valid coordinates.";
                self.warn(lisp, text, &[])?;
                return self.warn(lisp, "Ignoring nearest request for ~S.", &[nearest]);
            }
        };
        let (from, [x, y]) = (point(lisp, from), self.centre_named(lisp, centre));
        keep_least(found, |index| {
            let at = self.model.vision.visicon.features[index].at;
            match (axis, turn) {
                (Some(axis), _) => (at[axis] - from[axis]).abs(),
                (_, Some(sign)) => {
                    let angle = single(bearing(from[0] - x, from[1] - y) - bearing(at[0] - x, at[1] - y));
                    sign * if angle < 0.0 { angle + TAU } else { angle }
                }
                _ => distance(at, from),
            }
        });
        Ok(())
    }

    fn centre_named(&self, lisp: &Lisp, name: Val) -> [f64; 2] {
        let (chunks, vision) = (&self.model.chunks, &self.model.vision);
        let of_object = || self.location_named(chunks[chunks.find(name)?].slots.get(vision.words.screen_pos));
        let position = self.location_named(name).or_else(of_object).map(|position| point(lisp, position));
        position.map_or(vision.centre, |[x, y, _]| [x, y])
    }

    /// Draws one of `found`, and gives it with its location chunk, which now tells when it came into view.
    /// There is no chunk, after warnings, if that is spent and was to be put `over` another or not.
    fn pick(&mut self, lisp: &mut Lisp, found: &Candidates, over: bool) -> Res<(FeatureId, Option<ChunkId>)> {
        let index = found[self.random.below(found.len())];
        let Feature { id, location, onset, spent, .. } = *self.model.vision.visicon.features[index];
        if spent {
            let misses: &[Miss] =
                if over { &[Miss::Onset, Miss::Chunk, Miss::Overwrite] } else { &[Miss::Onset, Miss::Place] };
            return self.miss_spent(lisp, location, misses).map(|()| (id, None));
        }
        if let Some(old) = self.sighting(location).filter(|old| old.onset != onset) {
            lisp.account(size_of::<Sighting>())?;
            self.model.chunks[location].heritage.sight = self.model.vision.visicon.record(Sighting { onset, ..old });
        }
        Ok((id, Some(location)))
    }

    pub(super) fn find_location(&mut self, lisp: &mut Lisp, spec: Spec) -> Res<()> {
        let found = self.search(lisp, &spec)?;
        self.agenda.recycle(spec);
        self.model.vision.search_failed = found.is_empty();
        if found.is_empty() {
            self.fail_buffer(lisp, VISUAL_LOCATION)?;
            self.vision_step(0, Step::NotFound, Detail::Low).add();
            return Ok(());
        }
        let (id, location) = self.pick(lisp, &found, false)?;
        if location.map_or(Ok(false), |location| self.place_seen(lisp, VISUAL_LOCATION, location, true))? {
            self.agenda.bypassed += 1;
        } else {
            self.hold_visicon(PLACING - 1.0);
        }
        if self.model.vision.settings.auto_attend {
            self.vision_step(0, Step::AutoAttend(id), Detail::High).add();
        }
        Ok(())
    }

    /// Ends an event by putting a chunk in a buffer. Gives whether it is there already, as nothing could come between.
    pub(super) fn place_seen(
        &mut self,
        lisp: &mut Lisp,
        buffer: BufferId,
        chunk: ChunkId,
        requested: bool,
    ) -> Res<bool> {
        let content = Content::Chunk(self.model.chunks[chunk].name);
        if self.runs_next_unseen(PLACING - 1.0, Detail::Low) {
            self.agenda.bypassed += 1;
            return self.set_buffer(lisp, buffer, content, requested).map(|_| true);
        }
        self.schedule(0, Action::Set { buffer, content, requested })
            .priority(PLACING)
            .by(Module::Vision, Detail::Low)
            .add();
        Ok(false)
    }

    /// The chunk in the location buffer, if it came unasked and is as it came.
    fn stuffed(&self) -> Option<ChunkId> {
        let buffer = &self.model.buffers[VISUAL_LOCATION];
        buffer.chunk.filter(|chunk| !buffer.requested && self.model.chunks[*chunk].copied_from.is_true())
    }

    /// Carries out a `set-visloc-default` request. The reference reads it again with each `nil` left out,
    /// so that what follows an empty slot is taken as its value.
    pub(super) fn prefer(&mut self, lisp: &mut Lisp, spec: &Spec) -> Res<()> {
        let parts = spec
            .iter()
            .flat_map(|test| [lisp.intern(test.relation.sign()), self.model.schema.name(test.slot), test.value]);
        let parts: Vec<Val> = parts.filter(|part| part.is_true()).collect();
        if parts.len() < 3 * spec.len() {
            let problem = Diagnostic::warning("a `set-visloc-default` request loses each `nil`, as in the reference");
            self.report(lisp, 0, problem.help("call the `set-visloc-default` command instead"));
        }
        let list = lisp.list(&parts);
        self.model.vision.preference = self.parse_spec(lisp, list)?.map(Shared::new);
        self.age_features();
        self.stuff_location(lisp)
    }

    pub(super) fn stuff_location(&mut self, lisp: &mut Lisp) -> Res<()> {
        let (vision, old) = (&self.model.vision, self.model.buffers[VISUAL_LOCATION].chunk);
        let has_room = old.is_none() || vision.settings.overstuff && self.stuffed().is_some();
        if !has_room || vision.visicon.holds > 0 || vision.attention.target.is_some() {
            return Ok(());
        }
        let preference = match vision.preference.clone() {
            Some(preference) => preference,
            None => {
                let text = "Chunk-spec-slot-spec was not passed a valid chunk-spec or chunk-spec id";
                (0..3).try_for_each(|_| self.warn(lisp, text, &[]))?;
                Shared::default()
            }
        };
        let mut found = self.search(lisp, &preference)?;
        if found.is_empty() {
            return Ok(());
        }
        let features = &self.model.vision.visicon.features;
        found.sort_by(|a, b| features[*a].id.order(features[*b].id));
        let (id, location) = self.pick(lisp, &found, old.is_some())?;
        if let Some(location) = location {
            let content = Content::Chunk(self.model.chunks[location].name);
            let action = match old {
                Some(old) if self.model.chunks.have_same_slots(lisp, old, location) => {
                    return self.spend_location(lisp, id);
                }
                Some(_) => Action::Overwrite(VISUAL_LOCATION, content),
                None => Action::Set { buffer: VISUAL_LOCATION, content, requested: false },
            };
            self.schedule(0, action).priority(PLACING).by(Module::Vision, Detail::Low).add();
        }
        self.hold_visicon(PLACING - 1.0);
        let delay = match self.model.vision.settings.unstuff {
            Val::NIL => return Ok(()),
            Val::T => self.model.vision.settings.onset_span,
            seconds => milliseconds(lisp, seconds)?,
        };
        if let Some(event) = self.model.vision.unstuffing {
            self.agenda.delete(event);
        }
        self.model.vision.unstuffing = Some(self.vision_step(delay, Step::Unstuff(id), Detail::Never).quietly());
        Ok(())
    }

    /// Whether the location of `feature` is still in the buffer, and has not been put to use.
    pub(super) fn lies_unused(&self, feature: FeatureId) -> bool {
        self.stuffed().is_some_and(|chunk| {
            self.sighting(chunk).is_some_and(|sighting| sighting.feature == feature)
                && self.model.chunks[chunk].name != self.model.vision.attention.trail
        })
    }
}
