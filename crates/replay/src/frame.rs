//! How a game stands at a cursor.

use crate::event::{At, Bar, Moment};
use crate::naming::Names;
use crate::run::Run;
use crate::timeline::{Reading, Timeline, can_copy, readings};
use mindwright_core::explain::{Outline, PartName, Store};
use mindwright_core::{Map, Scene, Value};
use serde::Serialize;

const MOST_PERCEPTS: usize = 2000;
const MOST_LOG_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Frame {
    /// The last round at or before the cursor.
    pub at: Moment,
    /// Which game of its series, from 1.
    pub game: u64,
    /// Its sprites give agents by their numbers.
    pub scene: Option<Scene>,
    /// Those that are in the game.
    pub agents: Vec<Presence>,
    pub metrics: Vec<Reading>,
    /// The agent that was asked for, if it is in the game.
    pub focus: Option<Focus>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Presence {
    pub agent: u32,
    pub role: String,
    /// False once its mind has halted or faulted.
    pub is_thinking: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Focus {
    pub agent: u32,
    /// What it had been told by its last step. If it has a player, the mind inside may know less.
    pub percepts: Vec<Percept>,
    pub percepts_left_out: usize,
    pub stores: Vec<Store>,
    pub active: Vec<PartName>,
    /// Its actions.
    pub running: Vec<Bar>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Percept {
    pub object: u32,
    pub kind: String,
    /// Such as `ghost #3`.
    pub name: String,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Attribute {
    pub name: String,
    pub value: String,
    /// The object that it leads to.
    pub link: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RoleOutline {
    pub role: String,
    pub outline: Outline,
}

impl Timeline {
    /// The game at a cursor, with the track of `agent`. It goes on from the last seek if that is not far behind.
    pub(crate) fn seek(&mut self, at: At, agent: Option<u32>) -> &mut Run {
        let index = self.index(at);
        let (stretch, earlier) = (&self.stretches[index], &self.stretches[index.saturating_sub(1)]);
        let (end, can_copy) = (stretch.end.round, can_copy(&self.recorder.game));
        // From the stretch before, it goes on only if that is likely to be less work than a snapshot.
        let near = if can_copy { earlier.start.round.midpoint(stretch.start.round) } else { 0 };
        let head = self.head.take().filter(|(run, watched)| {
            run.era == stretch.opening.era
                && run.round >= near
                && !run.is_past(at)
                && agent.is_none_or(|_| agent == *watched)
        });
        let head = head.unwrap_or_else(|| {
            let mut run = self.rewind(index);
            match agent {
                Some(_) => run.watch(agent, false),
                None => run.tracks.clear(),
            }
            (run, agent)
        });
        let (run, _) = self.head.insert(head);
        while run.round < end && run.is_before(at) {
            run.step(None);
        }
        run
    }

    /// The last round at or before a cursor.
    pub fn moment(&mut self, at: At) -> Moment {
        self.seek(at, None).now()
    }

    pub fn frame(&mut self, at: At, agent: Option<u32>) -> Frame {
        let run = &*self.seek(at, agent);
        let (game, roles) = (&run.game, &run.game.interface().roles);
        let mut scene = if run.round > 0 { game.draw() } else { None };
        let renumbered: Map<u32, u32> =
            game.agents().map(|it| (it.id.0, it.number)).filter(|it| it.0 != it.1).collect();
        for shown in scene.iter_mut().flat_map(|scene| &mut scene.sprites).filter_map(|sprite| sprite.agent.as_mut()) {
            *shown = renumbered.get(shown).copied().unwrap_or(*shown);
        }
        let agents = game.agents().filter(|it| !it.has_left);
        let agents = agents.map(|it| Presence {
            agent: it.number,
            role: roles[it.role].name.clone(),
            is_thinking: it.is_thinking,
        });
        let (metrics, focus) = (readings(game, run.round), agent.and_then(|agent| focus(run, agent)));
        Frame { at: run.now(), game: game.number(), scene, agents: agents.collect(), metrics, focus }
    }

    /// The parts of the minds that play at a cursor, for each of the world's roles.
    pub fn outlines(&self, at: At) -> Vec<RoleOutline> {
        let setup = &self.stretches[self.index(at)].opening.basis.setup;
        let roles = setup.stage.interface().roles.iter().enumerate();
        roles
            .map(|(index, role)| RoleOutline { role: role.name.clone(), outline: self.outline(self.index(at), index) })
            .collect()
    }

    pub(crate) fn outline(&self, index: usize, role: usize) -> Outline {
        let (mut outline, cast) = (Outline::default(), &self.stretches[index].opening.basis.setup.cast);
        cast.get(role).into_iter().flatten().for_each(|casting| casting.blueprint.outline(&mut outline));
        outline
    }

    /// What `mindwright run --trace` prints after one cursor and up to another: the world's text and every mind's.
    /// It is cut at a mebibyte. It is all that an experiment shows.
    pub fn log(&mut self, after: At, until: At) -> String {
        let mut text = String::new();
        for index in self.index(after)..=self.index(until) {
            self.replay(
                index,
                |run| run.game.start_tracing(),
                |run| {
                    let (is_early, goes_on) = (run.is_before(after), run.is_before(until));
                    if goes_on {
                        run.skim();
                        text.extend(Some(run.game.take_trace()).filter(|_| !is_early));
                    }
                    goes_on && text.len() <= MOST_LOG_BYTES
                },
            );
            if text.len() > MOST_LOG_BYTES {
                text.truncate(text.floor_char_boundary(MOST_LOG_BYTES));
                return text + "\n(the rest is left out)\n";
            }
        }
        text
    }
}

fn focus(run: &Run, agent: u32) -> Option<Focus> {
    let standing = run.game.agents().find(|it| it.number == agent && !it.has_left)?;
    let (inspection, track) = (run.game.inspect(standing.id), run.tracks.get(&agent).cloned().unwrap_or_default());
    let (symbols, mut objects) = (run.game.symbols(), Vec::from_iter(track.picture.iter()));
    let names = Names { symbols, picture: &track.picture };
    objects.sort_by_key(|(id, _)| *id);
    let percepts = objects.iter().take(MOST_PERCEPTS).map(|(id, object)| {
        let attributes = object.attributes.iter().map(|(name, value)| {
            let link = if let Value::Link(to) = value { Some(to.0) } else { None };
            Attribute { name: symbols.name(*name).to_owned(), value: names.value(value), link }
        });
        let mut attributes = Vec::from_iter(attributes);
        attributes.sort_by(|one, other| one.name.cmp(&other.name));
        Percept { object: id.0, kind: symbols.name(object.kind).to_owned(), name: names.object(*id), attributes }
    });
    Some(Focus {
        agent,
        percepts: percepts.collect(),
        percepts_left_out: objects.len().saturating_sub(MOST_PERCEPTS),
        stores: inspection.stores,
        active: inspection.active,
        running: track.open.iter().filter(|bar| bar.action.is_some()).cloned().collect(),
    })
}
