//! The stage and the world of a game in another process.

use super::copy::Copy;
use super::feed::Feed;
use super::guest::Guest;
use super::launch::Launch;
use super::{Pool, Tape, Visitor, lock, tape};
use mindwright_core::{
    AgentId, Change, Diagnostic, Diagnostics, Effects, Interface, Measures, ObjectId, Order, Scene, Stage, Symbols,
    Time, World,
};
use mindwright_host::wire::{Account, Frame, Hello, Start};
use mindwright_host::{Declaration, Ledger};
use std::fmt::Write;
use std::sync::Arc;

/// Frames at one instant after which the game's clock is taken to be stuck.
const MOST_AT_ONCE: u32 = 10_000;

pub(super) enum Origin {
    Command(Launch, Arc<Pool>),
    Visitor(Visitor),
    Guest(Arc<dyn Guest>),
    Tape(Tape),
}

impl Origin {
    pub fn hello(&self) -> Result<Hello, Diagnostic> {
        match self {
            Origin::Command(launch, pool) => pool.hello(launch),
            Origin::Visitor(visitor) => Ok(visitor.hello.clone()),
            Origin::Guest(guest) => Hello::parse(guest.greeting()),
            Origin::Tape(tape) => tape::hello(tape),
        }
    }
}

/// What the games of one stage share.
pub(super) struct Shared {
    declaration: Arc<Declaration>,
    /// Whether the declaration is the scenario's, and not the game's.
    is_declared: bool,
    pub origin: Origin,
    settings: serde_json::Value,
    people: Vec<String>,
    /// The same, by number.
    people_roles: Vec<usize>,
}

impl Shared {
    /// A copy that waits for a `start`, and is the game that the minds were loaded for.
    pub fn copy(&self) -> Result<Copy, Diagnostic> {
        let copy = match &self.origin {
            Origin::Command(launch, pool) => pool.take(launch).map_or_else(|| launch.start(), Ok)?,
            Origin::Visitor(visitor) => {
                lock(&visitor.copy).take().ok_or_else(|| Diagnostic::error("the game has gone"))?
            }
            Origin::Guest(_) | Origin::Tape(_) => return Err(not_forked()),
        };
        let own = copy.hello.declaration.as_ref().and_then(|it| Declaration::read(it, &mut Diagnostics::default()));
        let is_same = |own: Declaration| Interface { is_outside: true, ..own.interface } == self.declaration.interface;
        if self.is_declared || own.is_some_and(is_same) {
            return Ok(copy);
        }
        let problem = Diagnostic::error("the game declares something else than when it was first started");
        Err(copy.end_with(problem.help("every copy must say the same hello, with its keys in the same order")))
    }
}

fn not_forked() -> Diagnostic {
    Diagnostic::error("a game in another process cannot be copied or saved").help("record it, and replay that")
}

pub(super) struct Remote(Arc<Shared>);

impl Remote {
    pub fn new(
        declaration: Declaration,
        is_declared: bool,
        origin: Origin,
        settings: serde_json::Value,
        people: Vec<String>,
    ) -> Result<Remote, Diagnostic> {
        let declaration = Arc::new(declaration);
        let ledger = Ledger::new(declaration.clone());
        let people_roles = people.iter().map(|role| ledger.role_named(role)).collect::<Result<_, _>>()?;
        Ok(Remote(Arc::new(Shared { declaration, is_declared, origin, settings, people, people_roles })))
    }
}

impl Stage for Remote {
    fn interface(&self) -> &Interface {
        &self.0.declaration.interface
    }

    /// Nothing is started until the first step.
    fn start(&self, seed: u64) -> Box<dyn World> {
        Box::new(Played::new(&self.0, Next::Start(seed)))
    }

    fn restore(&self, _: &[u8]) -> Result<Box<dyn World>, Diagnostic> {
        Err(not_forked())
    }
}

#[derive(Clone)]
enum Next {
    /// With the seed.
    Start(u64),
    /// It has been read, and its time has yet to come.
    Frame(Frame),
    Nothing,
}

struct Played {
    shared: Arc<Shared>,
    feed: Feed,
    account: Account,
    next: Next,
    draws: bool,
    /// The last frame's time, and how many frames have had it.
    last: (Time, u32),
    /// The last object whose id the trace has given.
    traced: ObjectId,
}

impl Played {
    fn new(shared: &Arc<Shared>, next: Next) -> Played {
        let (feed, account) = (Feed::new(shared), Played::account(shared));
        Played { shared: shared.clone(), feed, account, next, draws: false, last: (Time::ZERO, 0), traced: ObjectId(0) }
    }

    fn account(shared: &Shared) -> Account {
        let mut account = Account::new(shared.declaration.clone());
        account.ledger.leave_to_people(shared.people_roles.clone());
        account
    }

    fn first_frame(&mut self, seed: u64) -> Result<Frame, Diagnostic> {
        let Shared { settings, people, origin, .. } = &*self.shared;
        let draw = self.draws || matches!(origin, Origin::Tape(_));
        let frame = self.feed.start(&Start { seed, settings, draw, people }.line())?;
        if frame.time > Time::ZERO {
            let message = format!("the game's first frame has the time {}, and not 0", frame.time.seconds());
            return Err(Diagnostic::error(message).help("set the clock back to 0 at each `start`"));
        }
        Ok(frame)
    }

    fn follow(&mut self, frame: Frame) -> Result<Frame, Diagnostic> {
        let (before, count) = self.last;
        self.last = (frame.time, if frame.time == before { count + 1 } else { 0 });
        if frame.time < before {
            Err(Diagnostic::error(format!("the game's time went back to {} s", frame.time.seconds())))
        } else if self.last.1 > MOST_AT_ONCE {
            Err(Diagnostic::error(format!("the game's time stood still for {MOST_AT_ONCE} frames"))
                .help("minds think in game time, so it must pass; send no frames while the game is paused"))
        } else {
            Ok(frame)
        }
    }

    /// `when` says where in the game the problem arose.
    fn fail(&mut self, when: &str, mut problem: Diagnostic) -> Diagnostic {
        problem.message.insert_str(0, &format!("{when}: "));
        self.feed.abandon(problem)
    }
}

impl World for Played {
    fn step(
        &mut self,
        now: Time,
        _: &[(AgentId, Order)],
        symbols: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic> {
        let frame = match std::mem::replace(&mut self.next, Next::Nothing) {
            Next::Start(seed) => self.first_frame(seed).map_err(|problem| self.fail("at the start", problem))?,
            Next::Frame(frame) => frame,
            Next::Nothing => return Err(not_forked()),
        };
        let taken = self.account.take(&frame, symbols);
        taken.map_err(|problem| self.fail(&format!("the frame at {} s is wrong", now.seconds()), problem))?;
        self.account.ledger.open_frame(effects);
        effects.game_over = frame.is_over;
        if let Some(trace) = &mut effects.trace {
            self.feed.take_output().lines().for_each(|line| _ = writeln!(trace, "{:<10}| {line}", "game"));
            for (object, id) in self.account.ledger.listed_after(self.traced) {
                _ = writeln!(trace, "{:<10}= #{} is {id}", "game", object.0);
                self.traced = object;
            }
        }
        Ok(())
    }

    fn answer(&mut self, orders: &[(AgentId, Order)], symbols: &Symbols) -> Result<(), Diagnostic> {
        self.account.ledger.answer(orders, symbols);
        let (before, frame) = (self.last.0.seconds(), self.feed.answer(&self.account.answer(symbols)));
        let frame = frame.and_then(|frame| self.follow(frame));
        self.next = Next::Frame(frame.map_err(|problem| self.fail(&format!("after {before} s"), problem))?);
        Ok(())
    }

    fn alarm(&self) -> Option<Time> {
        if let Next::Frame(frame) = &self.next { Some(frame.time) } else { None }
    }

    fn sense(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        self.account.ledger.sense(agent, changes);
    }

    fn present(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        self.account.ledger.present(agent, changes);
    }

    fn retell(&mut self, agent: AgentId) {
        self.account.ledger.retell(agent);
    }

    fn position(&self, agent: AgentId) -> Option<[f64; 2]> {
        self.account.ledger.position(agent)
    }

    fn measure(&self, now: Time, measures: &mut Measures) {
        self.account.measure(now, measures);
    }

    fn draw(&self) -> Option<Scene> {
        self.account.draw()
    }

    fn keep_tape(&mut self) {
        self.draws = true;
        let given = if let Origin::Visitor(visitor) = &self.shared.origin { visitor.tape.clone() } else { None };
        self.feed.recorder.0.get_or_insert(given.unwrap_or_default());
    }

    fn tape(&self) -> Option<String> {
        self.feed.recorder.0.as_ref().map(Tape::text)
    }

    fn reset(&mut self, seed: u64) {
        (self.account, self.next, self.last) = (Played::account(&self.shared), Next::Start(seed), (Time::ZERO, 0));
        self.traced = ObjectId(0);
    }

    /// The copy looks the same. Unless it plays a tape, it fails if it is stepped.
    fn duplicate(&self) -> Box<dyn World> {
        let going = self.feed.duplicate().map(|feed| (feed, self.next.clone()));
        let (feed, next) = going.unwrap_or_else(|| (Feed::new(&self.shared), Next::Nothing));
        Box::new(Played { shared: self.shared.clone(), feed, account: self.account.clone(), next, ..*self })
    }

    fn save(&self) -> Vec<u8> {
        Vec::new()
    }
}
