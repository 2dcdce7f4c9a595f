//! "Why?": the notes that led to an event, back through links, layers and stretches.

use crate::event::{Event, EventId, Kind};
use crate::story;
use crate::stretch::link_key;
use crate::timeline::Timeline;
use mindwright_core::explain::{Detail, Link, PartName, Reason, Wants};
use mindwright_core::{Diagnostic, Location, Map, Set, Time};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const MOST_STEPS: usize = 200;
/// How many stretches one question may look into.
const MOST_STRETCHES: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Why {
    /// The event that was asked about, and then its causes, depth first. Each comes after all that it led to.
    pub steps: Vec<Cause>,
    /// Whether the chain may go on beyond these.
    pub is_cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cause {
    pub event: Event,
    /// Where its part is written.
    pub at: Option<Location>,
    pub reason: Option<Reason>,
    /// Indexes of the steps that led to it, the most telling first. Several steps may share a cause.
    pub causes: Vec<usize>,
}

/// A stretch, and a place among an agent's events in it.
type Place = (usize, usize);

/// How far a link leads from the question. One that hands an action on between layers is hardly a step at all, so that
/// a short chain still passes through every layer.
fn distance(event: &Event, index: usize) -> usize {
    let (ties, link) = (&event.ties, &event.ties.uses[index]);
    let starts = ties.makes.iter().any(|it| matches!(it, Link::Action(_)));
    let is_for_task = starts && !event.layer.is_empty() && index + 1 == ties.uses.len();
    let hands_on = matches!(link, Link::Action(_)) && (ties.makes.contains(link) || is_for_task);
    if hands_on { 1 } else { 4 + 2 * index }
}

impl Timeline {
    /// The chain that led to an event: the `most` steps that lie nearest to it.
    pub fn why(&mut self, id: EventId, most: usize) -> Result<Why, Diagnostic> {
        let index = self.index_of_round(id.round);
        let page = self.page(index, id.agent);
        let at = page.events.iter().position(|event| event.id == id);
        let at = at.ok_or_else(|| Diagnostic::error(format!("this game has no event {id}")))?;
        let (mut why, mut places) = (Why { steps: Vec::new(), is_cut: false }, Set::<Place>::default());
        let (mut links, mut opened) = (BinaryHeap::new(), Set::from_iter([index]));
        // Each is an effect, one of its links, and the cause.
        let mut joins = Vec::new();
        let mut found = Some(((index, at), page.events[at].clone(), 0));
        loop {
            if let Some((place, event, far)) = found.take() {
                let step = places.insert_full(place).0;
                links
                    .extend((0..event.ties.uses.len()).map(|link| Reverse((far + distance(&event, link), step, link))));
                why.steps.push(Cause { event, at: None, reason: None, causes: Vec::new() });
            }
            let Some(Reverse((far, step, link))) = links.pop() else { break };
            let cause = self.cause(places[step], &why.steps[step].event, link, &mut opened);
            why.is_cut |= cause.is_err();
            let Ok(Some((place, event))) = cause else { continue };
            let known = places.get_index_of(&place);
            if known.is_none() && places.len() >= most.min(MOST_STEPS) + usize::from(story::has_echo(&why.steps)) {
                why.is_cut = true;
                continue;
            }
            joins.push((step, link, known.unwrap_or(places.len())));
            found = known.is_none().then_some((place, event, far));
        }
        joins.sort_unstable();
        for (step, cause) in Set::from_iter(joins.into_iter().map(|(step, _, cause)| (step, cause))) {
            why.steps[step].causes.push(cause);
        }
        let mut by_stretch = Map::<usize, Vec<&mut Cause>>::default();
        places.iter().zip(&mut why.steps).for_each(|(place, step)| by_stretch.entry(place.0).or_default().push(step));
        by_stretch.sort_keys();
        by_stretch.into_iter().for_each(|(index, steps)| self.explain(index, id.agent, steps));
        Ok(Why { steps: story::in_order(why.steps), ..why })
    }

    /// The latest earlier note that makes one of an event's links. It is an error if that is too far back to look for.
    fn cause(
        &mut self,
        (last, before): Place,
        effect: &Event,
        link: usize,
        opened: &mut Set<usize>,
    ) -> Result<Option<(Place, Event)>, ()> {
        let (agent, ties, link) = (effect.id.agent, &effect.ties, &effect.ties.uses[link]);
        let key = link_key(&effect.layer, ties.seat, link);
        let is_cause = |note: &Event| {
            let is_same_mind = note.ties.seat == ties.seat && note.layer == effect.layer;
            let is_same_life = ties.born == Time::ZERO || ties.born == note.ties.born;
            is_same_life && (is_same_mind || matches!(link, Link::Action(_))) && note.ties.makes.contains(link)
        };
        for index in (0..=last).rev() {
            let stretch = &self.stretches[index];
            if stretch.end.time < ties.born {
                break;
            } else if !stretch.agents.get(&agent).is_some_and(|it| it.may_make(key)) {
                continue;
            } else if opened.len() >= MOST_STRETCHES && !opened.contains(&index) {
                return Err(());
            }
            opened.insert(index);
            let page = self.page(index, agent);
            let earlier = if index == last { &page.events[..before] } else { &page.events };
            if let Some(at) = earlier.iter().rposition(is_cause) {
                return Ok(Some(((index, at), earlier[at].clone())));
            }
        }
        Ok(None)
    }

    /// Gives the steps of one stretch their places and reasons. Only their own rounds are played at full detail.
    fn explain(&mut self, index: usize, agent: u32, mut steps: Vec<&mut Cause>) {
        steps.retain(|step| step.event.kind == Kind::Note);
        let Some(last) = steps.iter().map(|step| step.event.round).max() else { return };
        let outline = self.outline(index, steps[0].event.ties.role);
        for Cause { event, at, .. } in steps.iter_mut().map(|step| &mut **step) {
            let name = event.part.clone().map(|id| PartName { layer: event.layer.clone(), id });
            *at = name.and_then(|name| outline.find(&name)?.at.clone());
        }
        self.replay(
            index,
            |_| (),
            |run| {
                match steps.iter().any(|step| step.event.round == run.round + 1) {
                    true => run.game.start_observing_number(Wants::notes(Detail::Reasons), Some(agent)),
                    false => run.game.stop_observing(),
                }
                let turn = run.skim();
                for step in steps.iter_mut().filter(|step| step.event.round == run.round) {
                    let note = turn.thoughts.iter().flat_map(|it| &it.trace.notes).nth(step.event.id.index as usize);
                    step.reason = note.and_then(|note| note.reason.as_deref().cloned());
                }
                run.round < last
            },
        );
    }
}
