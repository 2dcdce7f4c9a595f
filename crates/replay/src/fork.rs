//! "What if?": a timeline that shares another's past, and goes on otherwise.
//!
//! The change is made once, and a snapshot is taken right after it. So no replay ever has to make it again.

use crate::event::At;
use crate::run::Run;
use crate::stretch::Stretch;
use crate::timeline::Timeline;
use mindwright_core::{Diagnostic, Diagnostics, Map, ObjectId, Percepts, Symbol, Type, Value};
use mindwright_lab::Scenario;
use mindwright_sim::{Alteration, Game, Reloaded};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WhatIf {
    pub percepts: Vec<PerceptChange>,
    /// Each value as `--set` takes it.
    pub parameters: Map<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PerceptChange {
    pub agent: u32,
    pub object: u32,
    /// With none, the whole object is hidden.
    pub attribute: Option<String>,
    /// As a frame shows it. With none, the attribute is hidden.
    pub value: Option<String>,
    /// Whether it lasts to the end of the game. Otherwise it ends when the world next changes what it covers.
    #[serde(default)]
    pub is_lasting: bool,
}

impl Timeline {
    /// A timeline that is this one up to a cursor, and has yet to be recorded from there; and who got a new mind.
    ///
    /// `scenario` is this game's, opened again since its sources changed. A fork at the end with nothing else is a
    /// reload of the running minds. At `At::Round(0)` the game starts afresh, so its world may change too.
    pub fn fork(
        &mut self,
        at: At,
        what: &WhatIf,
        scenario: Option<&Scenario>,
    ) -> Result<(Timeline, Reloaded), Diagnostics> {
        let (index, interface) = (self.index(at), self.recorder.game.interface());
        if interface.is_outside {
            let problem = Diagnostic::error("a game from another process cannot be forked");
            return Err(problem.help("its recording holds only what that process said to these very minds").into());
        }
        let old = self.stretches[index].opening.basis.clone();
        let is_changed = scenario.is_some() || !what.parameters.is_empty();
        let mut basis = if is_changed { old.changed(scenario, &what.parameters)? } else { (*old).clone() };
        if (at == At::Round(0) || self.end().round == 0 || interface.is_experiment()) && what.percepts.is_empty() {
            return Ok((Timeline::begin(basis).with_budget(self.budget), Reloaded::default()));
        }
        basis
            .follow(&old)
            .map_err(|problem| problem.help("a world cannot change in the middle; run the change from the start"))?;

        let mut fork = self.until(index, at);
        let run = &mut fork.recorder;
        if let At::Time(time) = at
            && !run.game.has_ended()
            && !run.is_before(at)
        {
            run.game.step_until(time);
        }
        what.percepts.iter().try_for_each(|change| alter(run, change))?;
        let reloaded = if is_changed { run.game.reload(&basis.setup)? } else { Reloaded::default() };
        for standing in run.game.agents().filter(|it| reloaded.handovers.iter().any(|new| new.agent == it.number)) {
            Arc::make_mut(run.tracks.entry(standing.number).or_default()).renewal = Some(standing.running.to_vec());
        }
        (run.era, run.is_renewed) = (run.era + 1, true);
        run.is_over &= run.game.status() != mindwright_sim::Status::Playing;
        fork.open_stretch(Arc::new(basis));
        Ok((fork, reloaded))
    }

    /// This timeline as it was when it had been recorded up to a cursor, which lies in the stretch `index`.
    fn until(&mut self, index: usize, at: At) -> Timeline {
        let (mut stretches, mut run) = (self.stretches[..index].to_vec(), self.rewind(index));
        let Stretch { start, end, ref opening, .. } = self.stretches[index];
        stretches.push(Stretch::new(start, opening.clone()));
        run.is_over = self.is_over() && start.round == self.end().round;
        let mut copy = Timeline::going_on(stretches, run).with_budget(self.budget);
        copy.members = self
            .members
            .iter()
            .filter(|(_, it)| it.joined.round <= start.round)
            .map(|(agent, it)| (*agent, it.clone()))
            .collect();
        copy.faults = self.faults.iter().filter(|it| it.at.round <= start.round).cloned().collect();
        while copy.recorder.round < end.round && copy.recorder.is_before(at) {
            copy.record_round();
        }
        copy
    }
}

fn alter(run: &mut Run, change: &PerceptChange) -> Result<(), Diagnostic> {
    let (agent, object) = (change.agent, ObjectId(change.object));
    let standing = run.game.agents().find(|it| it.number == agent && it.is_thinking).filter(|_| !run.game.has_ended());
    let Some((id, role)) = standing.map(|it| (it.id, it.role)) else {
        return Err(
            Diagnostic::error(format!("agent {agent} is not playing at that time")).help("fork at another time")
        );
    };
    let track = run.tracks.get(&agent).cloned().unwrap_or_default();
    let Some(held) = track.picture.get(object).filter(|_| track.renewal.is_none()) else {
        return Err(Diagnostic::error(format!("agent {agent} perceives no object #{} at that time", object.0)));
    };
    let (attribute, value) = match (&change.attribute, &change.value) {
        (None, None) => (None, None),
        (None, Some(_)) => return Err(Diagnostic::error("a value needs the attribute that is to have it")),
        (Some(name), text) => {
            let (attribute, value) = read(&run.game, role, &track.picture, held.kind, name, text.as_deref())?;
            (Some(attribute), value)
        }
    };
    run.game.alter(id, &track.picture, Alteration { object, attribute, value, is_lasting: change.is_lasting });
    Ok(())
}

/// An attribute of a kind of object, and a value that it can hold.
fn read(
    game: &Game,
    role: usize,
    picture: &Percepts,
    kind: Symbol,
    name: &str,
    text: Option<&str>,
) -> Result<(Symbol, Option<Value>), Diagnostic> {
    let (symbols, role) = (game.symbols(), &game.interface().roles[role]);
    let declared = role.percept_named(symbols.name(kind), symbols).and_then(|kind| kind.attribute_named(name, symbols));
    let field = match (declared, symbols.find(name).filter(|_| role.open)) {
        (Ok(field), _) => field.clone(),
        (Err(_), Some(name)) => {
            mindwright_core::Field { name, about: String::new(), holds: Type::Any, is_optional: false }
        }
        (Err(problem), None) => return Err(problem),
    };
    let Some(text) = text.map(str::trim) else { return Ok((field.name, None)) };
    let value = |holds: &Type, text: &str| {
        let link = text.rsplit_once('#').and_then(|(_, number)| number.parse().ok()).map(ObjectId);
        let link = link.filter(|to| picture.get(*to).is_some()).map(Value::Link).filter(|it| holds.admits(it));
        let quoted = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        let quoted = quoted.map(|it| Value::Text(Arc::new(it.to_owned()))).filter(|it| holds.admits(it));
        let word = symbols.find(text).map(Value::Word).filter(|_| *holds == Type::Any);
        let plain = holds.read(text, symbols);
        let is_text = matches!(plain, Some(Value::Text(_)));
        quoted.or(link).or(word.filter(|_| is_text)).or(plain)
    };
    let array = || {
        let items = text.strip_prefix('[')?.strip_suffix(']')?.split(',').map(str::trim).filter(|it| !it.is_empty());
        let array = Value::Array(Arc::new(items.map(|item| value(&Type::Any, item)).collect::<Option<_>>()?));
        field.holds.admits(&array).then_some(array)
    };
    let value = array().or_else(|| value(&field.holds, text)).ok_or_else(|| field.refuse(text, symbols))?;
    Ok((field.name, Some(value)))
}
