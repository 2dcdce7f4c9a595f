//! The mind's side of the seam.

use crate::explain::{Inspection, Outline, Trace};
use crate::{
    Action, ActionId, Adoption, Arguments, Change, Diagnostic, Diagnostics, Ending, Keepsake, Order, Role, Symbol,
    Symbols, Time,
};

/// A mind's source, checked and compiled once, and shared by all its instances and threads.
pub trait Blueprint: Send + Sync {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic>;

    /// The mind that [`Mind::save`] gave these bytes for. It must have come from the same source.
    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic>;

    /// A mind that carries on from a [`Mind::keepsake`] of another blueprint, with the state that still fits.
    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        adoption.drop_all();
        self.spawn(adoption.seed)
    }

    /// Whether its minds want the sights and sounds of their role's [`Console`](crate::Console).
    fn watches(&self) -> bool {
        false
    }

    /// Adds its layer, with the parts that it is written in.
    fn outline(&self, _outline: &mut Outline) {}
}

/// One running instance of a blueprint.
pub trait Mind: Send {
    /// Takes the news, thinks, and gives orders. Returns when it next wants to run if no news comes first.
    /// After an error it is not stepped again.
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic>;

    /// The task that it serves has been called off. It stops what it is doing, and starts over if it is stepped again.
    /// The host then cancels any action that it has left running.
    fn interrupt(&mut self, _step: &mut Step<'_>) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// A hint that a step comes next, and that other minds have pushed this one's state out of the processor's cache.
    fn warm(&self) {}

    /// Becomes what spawning with `seed` gives, keeping its allocations.
    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic>;

    /// How many rules, ticks or decision cycles it has run.
    fn cycles(&self) -> u64;

    fn duplicate(&self) -> Box<dyn Mind>;

    fn save(&self) -> Vec<u8>;

    /// Its lasting state, for [`Blueprint::adopt`].
    fn keepsake(&self) -> Keepsake {
        Keepsake::default()
    }

    /// Adds what it holds now, and which of its parts are active.
    fn inspect(&self, _inspection: &mut Inspection<'_>) {}
}

/// What a mind sees and can do in one step.
pub struct Step<'a> {
    /// Time since the agent joined.
    pub now: Time,
    /// For an agent with a pace, when the wait that ends now began. Its thinking counts as part of that wait:
    /// it should think until it acts or has nothing left to think about, however long its own steps take.
    pub waiting_since: Option<Time>,
    pub changes: &'a [Change],
    pub role: &'a Role,
    pub symbols: &'a mut Symbols,
    pub orders: &'a mut Vec<Order>,
    pub next_action: &'a mut ActionId,
    /// Where the mind says what it does and why, if anyone is reading. Tracing must not change what it does.
    pub trace: Option<&'a mut Trace>,
    /// For mistakes that the mind survives.
    pub warnings: &'a mut Diagnostics,
    /// The mind sets this when it has halted of its own accord. It is not stepped again, and the game goes on.
    pub has_halted: bool,
    /// The mind sets this when it comes to a natural end, as a tree's root or a chart's final state does.
    /// If it serves another mind's action, that action ends so. Otherwise nothing follows from it.
    pub verdict: Option<Ending>,
}

impl Step<'_> {
    /// The same step for a mind inside this one, with its own [`Step::has_halted`] and [`Step::verdict`].
    /// A wrapper replaces what it changes: `Step { changes, ..step.relay() }`.
    pub fn relay(&mut self) -> Step<'_> {
        Step {
            now: self.now,
            waiting_since: self.waiting_since,
            changes: self.changes,
            role: self.role,
            symbols: self.symbols,
            orders: self.orders,
            next_action: self.next_action,
            trace: self.trace.as_deref_mut(),
            warnings: self.warnings,
            has_halted: false,
            verdict: None,
        }
    }

    /// Starts an action, if the role has it.
    pub fn start(&mut self, name: Symbol, arguments: Arguments) -> Result<ActionId, Diagnostic> {
        self.role.check(name, &arguments, self.symbols)?;
        let id = *self.next_action;
        self.next_action.0 += 1;
        self.orders.push(Order::Start(Action { id, name, arguments }));
        Ok(id)
    }

    /// Cancels an action. Nothing happens if it has already ended.
    pub fn cancel(&mut self, action: ActionId) {
        self.orders.push(Order::Cancel(action));
    }
}
