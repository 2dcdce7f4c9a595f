//! The events of the declarative module.

use crate::agenda::Task;
use crate::chunks::ChunkId;
use crate::engine::Engine;
use crate::spec::Spec;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Step {
    Start(Spec),
    Retrieved(ChunkId),
    Failed,
    /// Looks for a chunk to stuff.
    Consider,
    Stuff(Val),
}

impl Task for Step {
    #[inline]
    fn perform(self, engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
        match self {
            Step::Start(spec) => engine.start_retrieval(lisp, spec),
            Step::Retrieved(chunk) => engine.retrieved(lisp, chunk),
            Step::Failed => engine.retrieval_failed(lisp),
            Step::Consider => engine.consider_stuffing(lisp),
            Step::Stuff(name) => engine.stuff_retrieval(lisp, name),
        }
    }

    fn text(&self, engine: &Engine, lisp: &Lisp) -> String {
        match self {
            Step::Start(_) => "start-retrieval".into(),
            Step::Retrieved(chunk) => format!("RETRIEVED-CHUNK {}", lisp.princ(engine.model.chunks[*chunk].name)),
            Step::Failed => "RETRIEVAL-FAILURE".into(),
            Step::Consider => "CHECK-DECLARATIVE-STUFFING".into(),
            Step::Stuff(name) => format!("STUFFING-CHUNK {}", lisp.name(*name)),
        }
    }

    fn roots(&self, roots: &mut Vec<Val>) {
        if let Step::Start(spec) = self {
            roots.extend(spec.iter().map(|constraint| constraint.value));
        }
    }
}
