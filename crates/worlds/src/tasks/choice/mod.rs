//! Choice reaction: a fixation cross, then one of several lights, letters or tones, answered by a key or a word.
//!
//! An answer given at the instant that a phase ends belongs to that phase.

mod design;
mod interface;

use super::screen::{self, Display, Look, MIDDLE, Outline, Thing, WHITE};
use super::{millis, note};
use crate::staging::{Staged, stage};
use design::{Design, Stimuli};
use interface::Names;
use mindwright_core::{
    Action, AgentId, Change, Cue, Diagnostic, Diagnostics, Effects, Ending, Interface, Measures, ObjectId, Order,
    Random, Scene, Setting, Sound, Stage, Symbol, Symbols, Time, Value, World, saved,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The first tone's pitch, and the step to each next one.
const HERTZ: i64 = 400;
const USUAL_TONE: Time = Time::from_millis(200);
/// The side of the fixation cross and of the prompt, in pixels.
const MARK: u32 = 20;

pub fn load(settings: &Setting, problems: &mut Diagnostics) -> Option<Arc<dyn Stage>> {
    let design = Design::read(settings, problems);
    let (interface, names) = interface::declare(&design);
    (!problems.has_errors()).then(|| stage(Rules { design, interface, names }))
}

struct Rules {
    design: Design,
    interface: Interface,
    names: Names,
}

impl Staged for Rules {
    type State = State;

    fn interface(&self) -> &Interface {
        &self.interface
    }

    fn game(self: Arc<Self>, state: State) -> Box<dyn World> {
        Box::new(Game { rules: self, state })
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Phase {
    #[default]
    Start,
    Fixation,
    Stimulus,
    /// The stimulus has gone, and the prompt is yet to come.
    Delay,
    /// The stimulus has gone, and an answer is due.
    Waiting,
    Gap,
    Over,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Tally {
    answered: u32,
    right: u32,
    time: Time,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    random: Random,
    phase: Phase,
    until: Time,
    /// How many trials have ended.
    trial: u32,
    stimulus: u8,
    due_since: Option<Time>,
    display: Display,
    objects: u32,
    /// What the participant has yet to hear, and to be given.
    sound: Option<Sound>,
    reward: Option<f64>,
    blocks: Vec<Tally>,
    early: u32,
    /// For the scene: the key or word that ended the last trial, and whether it was right.
    answer: Option<(mindwright_core::Symbol, bool)>,
}

#[derive(Clone)]
struct Game {
    rules: Arc<Rules>,
    state: State,
}

impl State {
    fn enter(&mut self, phase: Phase, until: Time) {
        (self.phase, self.until) = (phase, until);
        self.display.things.clear();
    }

    fn show(&mut self, kind: Symbol, look: Option<Look>, fact: Option<(Symbol, Value)>) {
        self.objects += 1;
        self.display.things.push(Thing { object: ObjectId(self.objects), kind, look, fact });
    }

    /// Goes on to the next phase, as this one's time is up.
    fn advance(&mut self, rules: &Rules, now: Time, effects: &mut Effects) {
        let Rules { design, names, .. } = rules;
        let deadline = self.due_since.map(|since| since + design.timeout);
        match (self.phase, deadline) {
            (Phase::Fixation, _) => self.stimulate(rules, now, effects),
            (_, Some(deadline)) if deadline > now => self.enter(Phase::Waiting, deadline),
            (_, Some(_)) => {
                note(effects, now, format_args!("no answer"));
                self.close(design, now, false);
            }
            (Phase::Stimulus, None) => self.enter(Phase::Delay, now + design.delay.unwrap_or_default()),
            (Phase::Delay, None) => {
                note(effects, now, format_args!("prompt"));
                self.enter(Phase::Waiting, now + design.timeout);
                self.show(names.prompt, Some(Look::white(MIDDLE, MARK, Outline::Square)), None);
                self.due_since = Some(now);
            }
            _ => {
                note(effects, now, format_args!("trial {}", self.trial + 1));
                let jitter = Time::from_millis(self.random.below(design.jitter_ms + 1));
                self.enter(Phase::Fixation, now + design.fixation + jitter);
                self.show(names.fixation, Some(Look::white(MIDDLE, MARK, Outline::Cross)), None);
            }
        }
    }

    fn stimulate(&mut self, Rules { design, names, .. }: &Rules, now: Time, effects: &mut Effects) {
        self.stimulus = match design.sequence.len() {
            0 => self.random.below(design.keys.len() as u64) as u8,
            length => design.sequence[self.trial as usize % length],
        };
        note(effects, now, format_args!("stimulus {}", self.stimulus + 1));
        self.due_since = design.delay.is_none().then_some(now);
        let most = self.due_since.map(|_| design.timeout);
        self.enter(Phase::Stimulus, now + design.exposure.into_iter().chain(most).min().unwrap_or_default());
        let light = Look { colour: self.stimulus, ..Look::white(design.place, design.width, Outline::Circle) };
        match design.stimuli {
            Stimuli::Lights => self.show(names.stimulus, Some(light), None),
            Stimuli::Letters => {
                let text = Some(Value::Text(Arc::new(char::from(b'A' + self.stimulus).into())));
                self.show(names.stimulus, Some(Look { colour: WHITE as u8, outline: None, text, ..light }), None);
            }
            Stimuli::Tones => {
                let content = Value::Whole(HERTZ * (i64::from(self.stimulus) + 1));
                self.show(names.stimulus, None, Some((names.pitch, content.clone())));
                self.sound = Some(Sound { kind: names.tone, content, duration: design.exposure.unwrap_or(USUAL_TONE) });
            }
        }
    }

    fn answer(&mut self, rules: &Rules, now: Time, action: &Action, effects: &mut Effects) -> Ending {
        let Rules { design, names, interface } = rules;
        let Some((_, Value::Word(given))) = action.arguments.first() else { return Ending::Failed };
        let (how, answers) = if action.name == names.press { ("key", &names.keys) } else { ("word", &names.words) };
        let name = interface.symbols.name(*given);
        let Some(since) = self.due_since else {
            self.early += 1;
            note(effects, now, format_args!("{how} {name}, when no answer is due"));
            return Ending::Failed;
        };
        let (is_right, time) = (answers[usize::from(self.stimulus)] == *given, Time(now.0 - since.0));
        let verdict = if is_right { "right" } else { "wrong" };
        note(effects, now, format_args!("{how} {name}, {verdict} after {} ms", millis(time)));
        let tally = &mut self.blocks[block_of(design, self.trial)];
        *tally = tally.plus(Tally { answered: 1, right: is_right.into(), time });
        self.close(design, now, is_right);
        self.answer = Some((*given, is_right));
        Ending::Done(Some(Value::Flag(is_right)))
    }

    fn close(&mut self, design: &Design, now: Time, is_right: bool) {
        (self.trial, self.due_since, self.answer) = (self.trial + 1, None, None);
        *self.reward.get_or_insert(0.0) += if is_right { 1.0 } else { -1.0 };
        self.enter(if self.trial == design.trials { Phase::Over } else { Phase::Gap }, now + design.gap);
    }
}

fn block_of(design: &Design, trial: u32) -> usize {
    (trial * design.blocks / design.trials) as usize
}

impl Tally {
    fn plus(self, other: Tally) -> Tally {
        Tally {
            answered: self.answered + other.answered,
            right: self.right + other.right,
            time: self.time + other.time,
        }
    }

    fn response_ms(self, design: &Design) -> f64 {
        if self.answered == 0 { millis(design.timeout) } else { millis(self.time) / f64::from(self.answered) }
    }
}

impl World for Game {
    fn step(
        &mut self,
        now: Time,
        orders: &[(AgentId, Order)],
        _: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic> {
        let state = &mut self.state;
        effects.joined.extend((state.phase == Phase::Start).then_some(0));
        for (agent, order) in orders {
            let Order::Start(action) = order else { continue };
            let ending = state.answer(&self.rules, now, action, effects);
            effects.ended.push((*agent, action.id, ending));
        }
        while state.phase != Phase::Over && state.until <= now {
            state.advance(&self.rules, now, effects);
        }
        effects.game_over = state.phase == Phase::Over;
        Ok(())
    }

    fn sense(&mut self, _: AgentId, changes: &mut Vec<Change>) {
        changes.extend(self.state.reward.take().map(Change::Reward));
        self.rules.names.screen.sense(&mut self.state.display, changes);
    }

    fn present(&mut self, _: AgentId, changes: &mut Vec<Change>) {
        self.rules.names.screen.present(&mut self.state.display, changes);
        changes.extend(self.state.sound.take().map(|sound| Change::Cue(Box::new(Cue::Play(sound)))));
    }

    fn retell(&mut self, _: AgentId) {
        self.state.display.retell();
    }

    fn alarm(&self) -> Option<Time> {
        (self.state.phase != Phase::Over).then_some(self.state.until)
    }

    fn measure(&self, now: Time, measures: &mut Measures) {
        let (design, state) = (&self.rules.design, &self.state);
        let all = state.blocks.iter().copied().fold(Tally::default(), Tally::plus);
        let (accuracy, missed) = (f64::from(all.right) / f64::from(design.trials), design.trials - all.answered);
        let whole = [all.response_ms(design), accuracy, missed.into(), state.early.into(), now.seconds()];
        let first_of = |block: u32| (block * design.trials).div_ceil(design.blocks);
        let share =
            |(tally, block): (&Tally, u32)| f64::from(tally.right) / f64::from(first_of(block + 1) - first_of(block));
        let (times, shares) =
            (state.blocks.iter().map(|it| it.response_ms(design)), state.blocks.iter().zip(0..).map(share));
        for (metric, value) in measures.metrics.iter_mut().zip(whole.into_iter().chain(times).chain(shares)) {
            *metric = value;
        }
        measures.metrics.swap(0, design.headline());
    }

    fn draw(&self) -> Option<Scene> {
        let (Rules { design, interface, .. }, state) = (&*self.rules, &self.state);
        let answer = match state.answer {
            Some((given, is_right)) => {
                format!("“{}”: {}", interface.symbols.name(given), if is_right { "right" } else { "wrong" })
            }
            None if state.trial > 0 => "too slow".into(),
            None => "no answer yet".into(),
        };
        Some(screen::draw(&state.display, |_| false, [format!("{} of {} trials", state.trial, design.trials), answer]))
    }

    fn reset(&mut self, seed: u64) {
        let blocks = vec![Tally::default(); self.rules.design.blocks as usize];
        self.state = State { random: Random::new(seed), blocks, ..State::default() };
    }

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.state)
    }
}
