//! The episodes, kept as the spans of time over which each feature held, so an episode costs what changed in it.
//!
//! Never here: working memory, or what a cue is.

use crate::arena::{Handle, handle};
use crate::value::Val;
use mindwright_core::Map;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

handle! {
    /// An object in the episodes. One node stands for different identifiers at different times.
    Node
}

handle!(FeatureId);

/// The number of an episode. The first is 1.
pub(super) type Time = u64;

/// The end of a span that has not ended.
const OPEN: Time = Time::MAX;

/// At least this many spans begin between two landmarks.
const FEWEST: usize = 64;

/// The top state.
pub(super) fn root() -> Node {
    Node::at(1)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Target {
    Constant(Val),
    Node(Node),
}

impl Target {
    pub fn node(self) -> Option<Node> {
        if let Target::Node(node) = self { Some(node) } else { None }
    }
}

/// An element, as the episodes know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Feature {
    pub parent: Node,
    pub attribute: Val,
    pub target: Target,
}

/// A run of episodes that have a feature, with both ends included.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Span {
    feature: FeatureId,
    start: Time,
    end: Time,
    /// The long-term memory that the feature's target was an instance of, or 0.
    memory: u64,
}

/// The spans that cover one episode. A later episode is rebuilt from these and those that have begun since.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Landmark {
    time: Time,
    covering: Vec<u32>,
    /// The first span that began later.
    next: u32,
}

/// A place in one feature's history, which is read backwards.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    feature: FeatureId,
    /// How many of its spans have not been passed.
    left: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Store {
    /// The newest episode, or 0.
    pub last: Time,
    /// Each with its spans, oldest first.
    features: Map<Feature, SmallVec<[u32; 2]>>,
    /// The features that lead to nodes, by parent and attribute.
    links: Map<(Node, Val), SmallVec<[FeatureId; 2]>>,
    /// In order of their start.
    spans: Vec<Span>,
    landmarks: Vec<Landmark>,
}

impl Store {
    /// The feature's handle, which is made if it is new.
    pub fn intern(&mut self, feature: Feature) -> FeatureId {
        let count = self.features.len();
        let entry = self.features.entry(feature);
        let index = entry.index();
        entry.or_default();
        let handle = FeatureId::at(index + 1);
        if index == count && matches!(feature.target, Target::Node(_)) {
            self.links.entry((feature.parent, feature.attribute)).or_default().push(handle);
        }
        handle
    }

    pub fn find(&self, feature: Feature) -> Option<FeatureId> {
        self.features.get_index_of(&feature).map(|index| FeatureId::at(index + 1))
    }

    pub fn feature(&self, feature: FeatureId) -> Feature {
        *self.features.get_index(feature.index() - 1).expect("features are never removed").0
    }

    /// Every link that `parent` has ever had under `attribute`.
    pub fn links(&self, parent: Node, attribute: Val) -> &[FeatureId] {
        self.links.get(&(parent, attribute)).map_or(&[], |links| links)
    }

    fn history(&self, feature: FeatureId) -> &[u32] {
        &self.features[feature.index() - 1]
    }

    fn open_span(&mut self, feature: FeatureId) -> Option<&mut Span> {
        let newest = *self.history(feature).last()?;
        Some(&mut self.spans[newest as usize]).filter(|span| span.end == OPEN)
    }

    /// Puts a feature in the episode that is being recorded, and in those after it.
    pub fn open(&mut self, feature: FeatureId, memory: u64) {
        let start = self.last + 1;
        match self.open_span(feature) {
            Some(span) if span.memory == memory || span.start == start => return,
            Some(span) => span.end = start - 1,
            None => {}
        }
        self.features[feature.index() - 1].push(self.spans.len() as u32);
        self.spans.push(Span { feature, start, end: OPEN, memory });
    }

    /// Leaves a feature out of the episode that is being recorded, and of those after it.
    pub fn close(&mut self, feature: FeatureId) {
        let end = self.last;
        self.open_span(feature).into_iter().for_each(|span| span.end = end);
    }

    /// Makes a link's target an instance of `memory` for the whole of its present span.
    pub fn relabel(&mut self, feature: FeatureId, memory: u64) {
        self.open_span(feature).into_iter().for_each(|span| span.memory = memory);
    }

    /// Completes the episode that is being recorded.
    pub fn finish_episode(&mut self) {
        self.last += 1;
        // A landmark is no larger than twice the spans since the one before, so landmarks cost what changed too.
        let (size, next) = self.landmarks.last().map_or((0, 0), |it| (it.covering.len(), it.next as usize));
        if self.spans.len() - next > size.max(FEWEST) {
            let covering = self.covering(self.last).collect();
            self.landmarks.push(Landmark { time: self.last, covering, next: self.spans.len() as u32 });
        }
    }

    fn covering(&self, time: Time) -> impl Iterator<Item = u32> {
        let landmark = self.landmarks[..self.landmarks.partition_point(|it| it.time <= time)].last();
        let (older, next) = landmark.map_or((&[][..], 0), |it| (&it.covering[..], it.next));
        let newer = (next..self.spans.len() as u32).take_while(move |span| self.spans[*span as usize].start <= time);
        older.iter().copied().chain(newer).filter(move |span| self.spans[*span as usize].end >= time)
    }

    /// An episode's features, each with the long-term memory of its target. They are sorted by parent, and some
    /// may be out of the root's reach.
    pub fn episode(&self, time: Time) -> Option<Vec<(Feature, u64)>> {
        (1..=self.last).contains(&time).then(|| {
            let spans = self.covering(time).map(|span| &self.spans[span as usize]);
            let mut features: Vec<_> = spans.map(|span| (self.feature(span.feature), span.memory)).collect();
            features.sort_by_key(|(feature, _)| feature.parent);
            features
        })
    }

    pub fn cursor(&self, feature: FeatureId, time: Time) -> Cursor {
        let left = self.history(feature).partition_point(|span| self.spans[*span as usize].start <= time);
        Cursor { feature, left }
    }

    /// Moves a cursor back to `time`. Gives whether its feature holds then, and the next earlier time at which that
    /// may differ, or 0.
    pub fn rewind(&self, cursor: &mut Cursor, time: Time) -> (bool, Time) {
        for span in self.history(cursor.feature)[..cursor.left].iter().rev() {
            match self.spans[*span as usize] {
                Span { start, .. } if start > time => cursor.left -= 1,
                Span { start, end, .. } if end >= time => return (true, start - 1),
                Span { end, .. } => return (false, end),
            }
        }
        (false, 0)
    }

    /// Puts its constants into other symbols, which must tell apart all that they did.
    pub fn map_values(&mut self, map: &mut impl FnMut(Val) -> Val) {
        let features = std::mem::take(&mut self.features).into_iter().map(|(mut feature, spans)| {
            feature.attribute = map(feature.attribute);
            if let Target::Constant(value) = &mut feature.target {
                *value = map(*value);
            }
            (feature, spans)
        });
        self.features = features.collect();
        self.links = self.links.drain(..).map(|((node, attribute), links)| ((node, map(attribute)), links)).collect();
    }

    pub fn concepts(&self) -> impl Iterator<Item = u64> {
        self.spans.iter().map(|span| span.memory)
    }

    /// Ends every span with the last episode, and gives their long-term memories new numbers.
    pub fn close_all(&mut self, renumber: impl Fn(u64) -> u64) {
        for span in &mut self.spans {
            (span.end, span.memory) = (span.end.min(self.last), renumber(span.memory));
        }
    }

    pub fn bytes(&self) -> usize {
        self.features.len() * 80 + self.links.len() * 64 + self.spans.len() * (size_of::<Span>() + 16)
    }
}
