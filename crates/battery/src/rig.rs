//! Drives one mind by hand, with no world.

use mindwright_core::explain::{Miss, Note, Trace, Wants};
use mindwright_core::{
    ActionId, Adoption, Blueprint, Change, Diagnostic, Diagnostics, Ending, Interface, Mind, MindLoader, MindRequest,
    Order, Role, Source, Step, Symbols, Time,
};
use std::sync::Arc;

/// Loads `text`, as the file `name`, for the interface's first role. An error's diagnostics include the warnings.
pub fn load(
    loader: MindLoader,
    name: &str,
    text: &str,
    interface: &Interface,
) -> Result<Arc<dyn Blueprint>, Diagnostics> {
    let (source, shelf, mut problems) = (Source::new(name, text), Arc::default(), Diagnostics::default());
    loader(&MindRequest::new(&source, &shelf, interface), &mut problems).ok_or(problems)
}

pub struct Rig {
    pub mind: Box<dyn Mind>,
    pub role: Role,
    pub symbols: Symbols,
    pub warnings: Diagnostics,
    /// What its steps are asked to tell.
    pub wants: Wants,
    now: Time,
    next_action: ActionId,
}

/// What came of one step.
#[derive(Debug, Default)]
pub struct Turn {
    pub orders: Vec<Order>,
    /// The same, as in `open target=#3; cancel action 0`.
    pub said: String,
    pub wants: Option<Time>,
    pub verdict: Option<Ending>,
    pub has_halted: bool,
    pub trace: String,
    pub notes: Vec<Note>,
    pub misses: Vec<Miss>,
}

impl Rig {
    /// A new mind in the interface's first role.
    pub fn new(blueprint: &dyn Blueprint, interface: &Interface, seed: u64) -> Rig {
        Rig {
            mind: blueprint.spawn(seed).expect("the mind spawns"),
            role: interface.roles[0].clone(),
            symbols: interface.symbols.clone(),
            warnings: Diagnostics::default(),
            wants: Wants::TEXT,
            now: Time::ZERO,
            next_action: ActionId(0),
        }
    }

    /// Steps it at its own pace.
    pub fn step(&mut self, millis: u64, changes: &[Change]) -> Result<Turn, Diagnostic> {
        self.now = Time::from_millis(millis);
        self.run(None, changes, |mind, step| mind.step(step))
    }

    /// Steps it as an agent with a pace, whose wait began at its last step.
    pub fn turn(&mut self, millis: u64, changes: &[Change]) -> Result<Turn, Diagnostic> {
        let since = std::mem::replace(&mut self.now, Time::from_millis(millis));
        self.run(Some(since), changes, |mind, step| mind.step(step))
    }

    pub fn interrupt(&mut self) -> Result<Turn, Diagnostic> {
        self.run(None, &[], |mind, step| mind.interrupt(step).map(|()| None))
    }

    /// Hands its keepsake to a mind of `blueprint`. Gives the actions that are kept, and what was dropped.
    pub fn reload(&mut self, blueprint: &dyn Blueprint) -> Result<(Vec<ActionId>, Vec<String>), Diagnostic> {
        let mut adoption = Adoption {
            keepsake: &self.mind.keepsake(),
            seed: 1,
            now: self.now,
            old_symbols: &self.symbols.clone(),
            symbols: &mut self.symbols,
            kept: Vec::new(),
            dropped: Vec::new(),
        };
        self.mind = blueprint.adopt(&mut adoption)?;
        Ok((adoption.kept, adoption.dropped))
    }

    fn run(
        &mut self,
        waiting_since: Option<Time>,
        changes: &[Change],
        call: impl FnOnce(&mut dyn Mind, &mut Step<'_>) -> Result<Option<Time>, Diagnostic>,
    ) -> Result<Turn, Diagnostic> {
        let (mut turn, mut trace) = (Turn::default(), Trace::new(self.wants.clone()));
        let mut step = Step {
            now: self.now,
            waiting_since,
            changes,
            role: &self.role,
            symbols: &mut self.symbols,
            orders: &mut turn.orders,
            next_action: &mut self.next_action,
            trace: Some(&mut trace),
            warnings: &mut self.warnings,
            has_halted: false,
            verdict: None,
        };
        turn.wants = call(&mut *self.mind, &mut step)?;
        (turn.verdict, turn.has_halted) = (step.verdict, step.has_halted);
        (turn.trace, turn.notes, turn.misses) = (trace.text, trace.notes, trace.misses);
        turn.said = turn.orders.iter().map(|order| order.describe(&self.symbols)).collect::<Vec<_>>().join("; ");
        Ok(turn)
    }
}
