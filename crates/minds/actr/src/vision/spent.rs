//! What vision has given up: the names of deleted chunks, and spent locations.
//!
//! The reference deletes a location that it would stuff over an equal one, although its feature stays in view. Each
//! later use of it fails with warnings, which are given here.

use super::FeatureId;
use crate::buffers::VISUAL_LOCATION;
use crate::chunks::ChunkId;
use crate::engine::{Engine, Model};
use mindwright_lisp::{Lisp, Res, Val};

/// A use of a spent location.
#[derive(Clone, Copy)]
pub(super) enum Miss {
    Chunk,
    Axes,
    Onset,
    Place,
    Overwrite,
    Difference,
}

impl Miss {
    /// What modifying its feature tries.
    pub const MODIFICATION: &[Miss] =
        &[Miss::Axes, Miss::Chunk, Miss::Chunk, Miss::Chunk, Miss::Chunk, Miss::Axes, Miss::Chunk, Miss::Chunk];

    /// The warning, given the location and the chunk in the buffer.
    fn text(self) -> &'static str {
        match self {
            Miss::Chunk => "~S does not name a chunk in the current model.",
            Miss::Axes => "Chunk ~s does not exist in attempt to access CHUNK-VIS-LOC-SLOTS.",
            Miss::Onset => "Chunk ~s does not exist in attempt to set CHUNK-VISUAL-TSTAMP.",
            Miss::Place => "schedule-set-buffer-chunk called with an invalid chunk name or chunk-spec ~S",
            Miss::Overwrite => "schedule-overwrite-buffer-chunk called with an invalid chunk name or spec ~S",
            Miss::Difference => "Chunk-difference-to-chunk-spec called with ~s and ~s which are not both chunks.",
        }
    }
}

impl Engine {
    /// The name of a deleted chunk or feature. It is no longer interned, unless another model still uses it.
    #[cold]
    pub(super) fn released(&self, lisp: &mut Lisp, name: Val) -> Val {
        let feature = FeatureId::named(lisp, name);
        let uses_it = |model: &Model| {
            model.chunks.find(name).is_some() || feature.is_some_and(|id| model.vision.visicon.recall(id).is_some())
        };
        if self.roster.others().any(uses_it) {
            return name;
        }
        let text = lisp.name(name).to_owned();
        lisp.make_symbol(&text)
    }

    /// Deletes the location of a feature, which keeps its storage.
    #[cold]
    pub(super) fn spend_location(&mut self, lisp: &mut Lisp, id: FeatureId) -> Res<()> {
        let Some(feature) = self.model.vision.visicon.find_mut(id) else { return Ok(()) };
        feature.spent = true;
        let location = feature.location;
        if feature.cited {
            self.disown(lisp, location)?;
        }
        self.model.chunks[location].related = true;
        self.delete_chunk(location);
        Ok(())
    }

    #[cold]
    pub(super) fn miss_spent(&mut self, lisp: &mut Lisp, location: ChunkId, misses: &[Miss]) -> Res<()> {
        let chunks = &self.model.chunks;
        let held = self.model.buffers[VISUAL_LOCATION].chunk.map(|chunk| chunks[chunk].name);
        let names = [self.released(lisp, chunks[location].name), held.into()];
        misses.iter().try_for_each(|miss| self.warn(lisp, miss.text(), &names))
    }
}
