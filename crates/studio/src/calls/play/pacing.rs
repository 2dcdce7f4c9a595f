//! When a person's actions start. They act no faster than the mind that they replace, and may hold a course.

use mindwright_core::{Diagnostic, Time};
use mindwright_lab::{Named, Seen, Visit};
use serde::Deserialize;

/// The time between the actions of a course, in a seat that has no pace.
const BEAT: Time = Time::from_millis(200);
/// How often a course that is blocked is tried again, and the least time between its actions.
const RETRY: Time = Time::from_millis(20);

/// An action to repeat whenever the seat has a percept like this, such as a step along a way that is open.
#[derive(Deserialize)]
pub struct Course {
    #[serde(flatten)]
    named: Named,
    needs: Seen,
}

#[derive(Default)]
pub struct Pacer {
    /// When the next action may start.
    ready: Time,
    /// One that came too early. A later one replaces it.
    early: Option<Named>,
    course: Option<Course>,
    /// Becomes the course as soon as it can be followed.
    turn: Option<Course>,
}

impl Pacer {
    pub fn act(&mut self, visit: &mut Visit, named: Named) -> Result<(), Diagnostic> {
        visit.check(&named)?;
        if visit.pace().is_none() {
            return visit.act(&named);
        }
        self.early = Some(named);
        self.play_until(visit, visit.now())
    }

    /// With no course, the person stands still.
    pub fn steer(&mut self, visit: &Visit, course: Option<Course>) -> Result<(), Diagnostic> {
        course.iter().try_for_each(|course| visit.check(&course.named))?;
        self.course.take_if(|_| course.is_none());
        self.turn = course;
        Ok(())
    }

    pub fn play_until(&mut self, visit: &mut Visit, time: Time) -> Result<(), Diagnostic> {
        while self.ready <= time
            && !visit.has_ended()
            && (self.early.is_some() || self.course.is_some() || self.turn.is_some())
        {
            visit.play_until(self.ready);
            if let Some(turn) = self.turn.take_if(|turn| visit.perceives(&turn.needs)) {
                self.course = Some(turn);
            }
            let followed = self.course.as_ref().filter(|it| visit.perceives(&it.needs)).map(|it| it.named.clone());
            let next = self.early.take().or(followed);
            self.ready = visit.now() + next.as_ref().map_or(RETRY, |_| visit.pace().unwrap_or(BEAT).max(RETRY));
            next.iter().try_for_each(|named| visit.act(named))?;
        }
        visit.play_until(time);
        Ok(())
    }
}
