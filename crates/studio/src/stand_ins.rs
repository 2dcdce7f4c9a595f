//! What stands in for commands and Python while a scenario is only looked at, so that looking runs neither.

use mindwright_core::{
    AgentId, Blueprint, Change, Diagnostic, Effects, Interface, Measures, Metric, Mind, Order, Registry, Role, Setting,
    Stage, Step, Symbols, Time, Timing, World,
};
use std::sync::Arc;

/// `replaying`, in which a game that only a run can declare has the interface that it last gave, or else an open one.
pub fn inert(replaying: Registry, document: &Setting, learnt: Option<Interface>) -> Registry {
    let registry = replaying.with_mind("py", |_, _| Some(Arc::new(Idle)));
    if !is_undeclared(document) {
        return registry;
    }
    let stage: Arc<dyn Stage> = Arc::new(Unstarted(learnt.unwrap_or_else(|| guess(document))));
    let same = stage.clone();
    registry.with_world("game", move |_, _| Some(stage.clone())).with_world("python", move |_, _| Some(same.clone()))
}

/// Whether a scenario's world says what it has only when it runs.
pub fn is_undeclared(document: &Setting) -> bool {
    let has = |key| document.get("world").is_some_and(|world| world.get(key).is_some());
    has("python") || has("command") && !has("roles")
}

/// An open role for each that the scenario casts, and the metric of its goal.
fn guess(document: &Setting) -> Interface {
    let agents = document.get("agents").map(Setting::several).unwrap_or_default();
    let mut names: Vec<&str> = agents.iter().filter_map(|agent| agent.get("role")?.text().ok()).collect();
    names.extend(names.is_empty().then_some("any"));
    let roles = names.into_iter().map(|name| Role { name: name.into(), open: true, ..Role::default() }).collect();
    let goal = document.get("goal").and_then(|goal| goal.get("metric")?.text().ok());
    let metric = |name: &str| Metric { name: name.into(), label: name.into(), unit: String::new(), yes_or_no: false };
    let metrics = goal.map(metric).into_iter().collect();
    Interface { roles, metrics, timing: Timing::Frames, is_outside: true, ..Interface::default() }
}

struct Unstarted(Interface);

impl Stage for Unstarted {
    fn interface(&self) -> &Interface {
        &self.0
    }

    fn start(&self, _: u64) -> Box<dyn World> {
        Box::new(Idle)
    }

    fn restore(&self, _: &[u8]) -> Result<Box<dyn World>, Diagnostic> {
        Ok(Box::new(Idle))
    }
}

/// A world that refuses to play, and a mind that does nothing.
struct Idle;

impl World for Idle {
    fn step(&mut self, _: Time, _: &[(AgentId, Order)], _: &mut Symbols, _: &mut Effects) -> Result<(), Diagnostic> {
        Err(Diagnostic::error("this game is another program, and has not been started"))
    }

    fn sense(&mut self, _: AgentId, _: &mut Vec<Change>) {}

    fn position(&self, _: AgentId) -> Option<[f64; 2]> {
        Some([0.0; 2])
    }

    fn measure(&self, _: Time, _: &mut Measures) {}

    fn reset(&mut self, _: u64) {}

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(Idle)
    }

    fn save(&self) -> Vec<u8> {
        Vec::new()
    }
}

impl Blueprint for Idle {
    fn spawn(&self, _: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(Idle))
    }

    fn restore(&self, _: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(Idle))
    }
}

impl Mind for Idle {
    fn step(&mut self, _: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        Ok(None)
    }

    fn reset(&mut self, _: u64) -> Result<(), Diagnostic> {
        Ok(())
    }

    fn cycles(&self) -> u64 {
        0
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(Idle)
    }

    fn save(&self) -> Vec<u8> {
        Vec::new()
    }
}
