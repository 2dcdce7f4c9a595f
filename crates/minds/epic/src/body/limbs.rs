//! Keeps each motor processor's commands in line, so that none jams it, and knows which action each one is for.

use super::movements::Movement;
use crate::processors::{Atom, Body, Command, Modality};
use mindwright_core::{ActionId, Time};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The most commands that may wait for one processor.
pub const MOST_WAITING: usize = 64;

#[derive(Clone, Serialize, Deserialize)]
struct Job {
    /// `None` once the mind has given it up.
    action: Option<ActionId>,
    only_prepares: bool,
    /// Whether its key or its words are to reach no console.
    is_muted: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Limb {
    /// Each with the time at which it reaches the processor.
    waiting: VecDeque<(Time, Job, Command)>,
    begun: Vec<Job>,
    is_free: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Limbs {
    /// By [`Modality`].
    limbs: [Limb; 3],
    /// Whether a command has been sent that its processor has yet to take up.
    is_sending: bool,
}

impl Limbs {
    /// Returns false if too many are waiting.
    pub fn enqueue(&mut self, at: Time, action: ActionId, movement: Movement) -> bool {
        let Movement { modality, only_prepares, command } = movement;
        let waiting = &mut self.limbs[modality as usize].waiting;
        let has_room = waiting.len() < MOST_WAITING;
        waiting.extend(has_room.then_some((at, Job { action: Some(action), only_prepares, is_muted: false }, command)));
        has_room
    }

    /// Takes an item that has been added.
    pub fn notice(&mut self, item: &[Atom]) {
        if let [sense, processor, state, value] = item
            && sense == "Motor"
            && state == "Processor"
            && let Some(at) = ["Manual", "Ocular", "Vocal"].iter().position(|name| processor == name)
        {
            self.limbs[at].is_free = value == "Free";
        }
    }

    /// When a command can next be sent, unless that waits on the processors.
    pub fn due(&self) -> Option<Time> {
        let free = self.limbs.iter().filter(|limb| limb.is_free && !self.is_sending);
        free.filter_map(|limb| limb.waiting.front()).map(|(at, ..)| *at).min()
    }

    /// Sends one command if any is due. The mark after it must be passed to [`Limbs::confirm`].
    pub fn send(&mut self, now: Time, body: &mut Body) -> bool {
        let mut free = self.limbs.iter_mut().filter(|limb| limb.is_free && !self.is_sending);
        let due = free.find_map(|limb| Some((limb.waiting.pop_front_if(|(at, ..)| *at <= now)?, limb)));
        let Some(((_, job, command), limb)) = due else { return false };
        limb.begun.push(job);
        body.command(now, command);
        body.mark(now);
        self.is_sending = true;
        true
    }

    pub fn confirm(&mut self) {
        self.is_sending = false;
    }

    /// The oldest preparation or movement is over. Gives its action, if the mind still waits for it.
    pub fn finish(&mut self, modality: Modality, only_prepares: bool) -> Option<ActionId> {
        let begun = &mut self.limbs[modality as usize].begun;
        begun.remove(begun.iter().position(|job| job.only_prepares == only_prepares)?).action
    }

    /// The same for the last command, which the processor has refused.
    pub fn refuse(&mut self, modality: Modality) -> Option<ActionId> {
        self.limbs[modality as usize].begun.pop()?.action
    }

    pub fn is_muted(&self, modality: Modality) -> bool {
        self.limbs[modality as usize].begun.iter().find(|job| !job.only_prepares).is_some_and(|job| job.is_muted)
    }

    /// The action whose movement is being made, if the mind still waits for it.
    pub fn performing(&self, modality: Modality) -> Option<ActionId> {
        self.limbs[modality as usize].begun.iter().find(|job| !job.only_prepares)?.action
    }

    pub fn is_idle(&self) -> bool {
        self.limbs.iter().all(|limb| limb.waiting.is_empty() && limb.begun.is_empty())
    }

    /// Gives up the actions that `is_unwanted` picks, and tells `ended` of each. A movement that has begun goes on.
    pub fn cancel(&mut self, is_unwanted: impl Fn(ActionId) -> bool, mut ended: impl FnMut(ActionId)) {
        for Limb { waiting, begun, .. } in &mut self.limbs {
            let jobs = begun.iter_mut().chain(waiting.iter_mut().map(|(_, job, _)| job));
            jobs.filter_map(|job| job.action.take_if(|action| is_unwanted(*action))).for_each(&mut ended);
            waiting.retain(|(_, job, _)| job.action.is_some());
        }
    }

    /// Keeps the movements that have begun from the console.
    pub fn mute(&mut self) {
        self.limbs.iter_mut().flat_map(|limb| &mut limb.begun).for_each(|job| job.is_muted = true);
    }

    pub fn has(&self, action: ActionId) -> bool {
        let mut jobs = self.limbs.iter().flat_map(|limb| limb.begun.iter().chain(limb.waiting.iter().map(|it| &it.1)));
        jobs.any(|job| job.action == Some(action))
    }
}
