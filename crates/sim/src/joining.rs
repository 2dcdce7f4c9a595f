//! Agents joining and leaving a game.

use crate::agent::{Agent, Purpose};
use crate::game::State;
use crate::{Fate, Game};
use mindwright_core::{AgentId, Diagnostic, Effects, Ending, Random, Time, Timing, Value};

impl Game {
    /// Carries out what a world's step did to its agents.
    pub(crate) fn apply(&mut self, effects: &mut Effects) -> Result<(), Diagnostic> {
        let stranger = |id: AgentId| Diagnostic::error(format!("the world named agent {}, which never joined", id.0));
        effects.joined.drain(..).try_for_each(|role| self.join(role))?;
        for (id, action, ending) in effects.ended.drain(..) {
            let agent = self.state.agents.get_mut(id.0 as usize).ok_or_else(|| stranger(id))?;
            // A frame's result may link to an object that appears in that frame.
            if matches!(ending, Ending::Done(Some(Value::Link(_) | Value::Array(_))))
                && self.setup.stage.interface().timing == Timing::Frames
            {
                agent.sense(id, &mut *self.world);
            }
            self.readers.befall(id, agent.number, || Fate::Ended { action, ending: ending.clone() });
            agent.end(action, ending);
        }
        let vacant = self.state.vacant.len();
        for id in effects.left.drain(..) {
            self.state.agents.get(id.0 as usize).ok_or_else(|| stranger(id))?;
            self.send_off(id);
            self.state.agents[id.0 as usize].running.clear();
            self.state.agents[id.0 as usize].has_left = true;
            self.dismiss(id);
            self.vacate(id);
        }
        if self.state.vacant.len() > vacant {
            self.state.post.forget_departed(&self.state.agents);
        }
        Ok(())
    }

    fn join(&mut self, role: usize) -> Result<(), Diagnostic> {
        let State { seed, now, joins: number, .. } = self.state;
        let mut agent = Agent { number, role: role as u32, joined: now, ..Agent::default() };
        let kept = self.take_seat(&mut agent);
        let Some(Some(casting)) = self.setup.cast.get(role) else {
            let name = self.setup.stage.interface().roles.get(role).map_or("?", |role| &role.name);
            return Err(Diagnostic::error(format!("no mind plays the role `{name}`"))
                .help(format!("add an [[agents]] entry with role = \"{name}\"")));
        };
        self.state.joins = number.wrapping_add(1);
        let mind_seed = Purpose::Mind(AgentId(number)).seed(seed);
        let spare = self.spare.iter().rposition(|(agent, _)| agent.role as usize == role);
        let mind = match (kept, spare) {
            (Some(mind), _) => Ok(mind),
            (None, Some(at)) => {
                let (Agent { mut inbox, mut running, .. }, mut mind) = self.spare.swap_remove(at);
                inbox.clear();
                running.clear();
                inbox.append(&mut agent.inbox);
                (agent.inbox, agent.running) = (inbox, running);
                mind.reset(mind_seed).map(|()| mind)
            }
            (None, None) => casting.blueprint.spawn(mind_seed),
        };
        agent.waits = Random::new(Purpose::Pace(AgentId(number)).seed(seed));
        agent.watches = casting.blueprint.watches();
        agent.rest(casting.pace, now, Some(Time::ZERO));
        agent.fault = mind.as_ref().err().cloned().map(Box::new);
        let mind = mind.map_err(|fault| self.state.faults.push(fault)).ok();
        let id = self.state.vacant.pop().unwrap_or(AgentId(self.minds.len() as u32));
        if let Some(vacant) = self.state.agents.get_mut(id.0 as usize) {
            (*vacant, self.minds[id.0 as usize]) = (agent, mind);
        } else {
            self.state.agents.push(agent);
            self.minds.push(mind);
        }
        self.enqueue(id);
        Ok(())
    }

    /// Stops an agent's mind. The others go on.
    pub(crate) fn dismiss(&mut self, id: AgentId) {
        let agent = &mut self.state.agents[id.0 as usize];
        let stopped = || Fate::Stopped { has_left: agent.has_left, fault: agent.fault.as_deref().cloned() };
        self.readers.befall(id, agent.number, stopped);
        agent.due = None;
        agent.inbox.clear();
        self.state.past_cycles += self.minds[id.0 as usize].take().map_or(0, |mind| mind.cycles());
    }
}
