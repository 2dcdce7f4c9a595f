//! One thing that a mind did, what led to it, and what kept another thing from happening.

use crate::{ActionId, Location, Time};
use serde::Serialize;

/// Joins a note to an earlier one: the cause of a note that uses a link is the latest note that made it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Link {
    /// The start of an action, which holds across the layers of an agent.
    Action(ActionId),
    /// Whatever a technique names so, such as the contents of a buffer. It holds within one mind.
    Own(String),
}

/// How a note lies in its lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stretch {
    #[default]
    Instant,
    /// It took this long, and is over as of the note.
    Took(Time),
    /// It goes on until a note with the same lane and part `Ends`, or until the next that `Follows` in its lane.
    Begins,
    /// It ends all that its lane holds, and begins.
    Follows,
    Ends,
}

/// What came of trying a part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Attempt {
    #[default]
    Ran,
    /// For a part that has a result, as a tree's node does.
    Succeeded,
    Failed,
    /// It was reached, and passed over.
    Skipped,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Note {
    /// With `seat`, which mind of a hybrid made it. The hybrid fills these in.
    pub layer: String,
    /// Tells apart the minds of one layer, of which a hybrid may start several.
    pub seat: u64,
    /// The module or process that did it, such as "retrieval" or "operator".
    pub lane: String,
    /// A short phrase with no time in it, such as "fires find-pellet".
    pub text: String,
    /// The part that it tells of.
    pub part: Option<String>,
    pub attempt: Attempt,
    /// How long before the step's `now` it happened, for a mind that catches up on its thinking.
    pub ago: Time,
    pub stretch: Stretch,
    pub makes: Vec<Link>,
    /// The most telling first.
    pub uses: Vec<Link>,
    /// Only at [`Detail::Reasons`](super::Detail::Reasons). All else in a note is the same at either detail.
    pub reason: Option<Box<Reason>>,
}

impl Note {
    pub fn new(lane: impl Into<String>, text: impl Into<String>) -> Note {
        Note { lane: lane.into(), text: text.into(), ..Note::default() }
    }

    pub fn of(self, part: impl Into<String>) -> Note {
        Note { part: Some(part.into()), ..self }
    }

    /// The part that this counts as a run of, for coverage and breakpoints.
    pub fn part_run(&self) -> Option<&str> {
        self.part.as_deref().filter(|_| self.stretch != Stretch::Ends && self.attempt != Attempt::Skipped)
    }

    pub fn lying(self, stretch: Stretch) -> Note {
        Note { stretch, ..self }
    }

    pub fn making(mut self, link: Link) -> Note {
        self.makes.push(link);
        self
    }

    pub fn using(mut self, link: Link) -> Note {
        self.uses.push(link);
        self
    }
}

/// Why this, and not something else.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Reason {
    /// What the scores are, such as "utility". Empty if there are none.
    pub measure: String,
    /// All that were in the running, the chosen one among them.
    pub candidates: Vec<Candidate>,
    /// What the chosen one tested, with the values that it found.
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Candidate {
    pub label: String,
    pub part: Option<String>,
    pub is_chosen: bool,
    pub score: Option<f64>,
    /// What the score is made of, such as noise; or the preferences for it. Each is a name and a value.
    pub terms: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Condition {
    /// As its author wrote it, or nearly.
    pub text: String,
    pub holds: bool,
    /// What was there, such as "state is waiting".
    pub actual: String,
    pub at: Option<Location>,
}

/// An occasion on which the part that was asked about might have run, and did not.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Miss {
    /// One sentence, such as "it matched, but flee had the higher utility".
    pub summary: String,
    /// Those that held, and last the first that failed, if one did.
    pub conditions: Vec<Condition>,
    /// The part to ask about next: the one that won instead, or that stood in its way.
    pub blame: Option<String>,
    /// As for a [`Note`].
    pub ago: Time,
}

impl Miss {
    /// Orders misses by how near they came. One whose conditions all held came nearest.
    pub fn nearness(&self) -> (bool, usize) {
        let held = self.conditions.iter().filter(|condition| condition.holds).count();
        (held > 0 && held == self.conditions.len(), held)
    }
}
