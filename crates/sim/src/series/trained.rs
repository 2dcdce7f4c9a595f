//! Minds that start from what another has learnt.
//!
//! Such a mind is made in its first step, since taking over a keepsake may add to the game's names. Its clock goes on
//! from where training left it, so that memories are as old as they were.

use mindwright_core::explain::{Inspection, Outline};
use mindwright_core::{Adoption, Blueprint, Change, Diagnostic, Ending, Keepsake, Mind, Step, Symbols, Time, saved};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex, PoisonError};

const TECHNIQUE: &str = "trained";

/// A mind's lasting state at the end of its training.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lessons {
    keepsake: Keepsake,
    #[serde(with = "by_name")]
    symbols: Symbols,
    clock: Time,
}

/// A game's symbols share the interface's names and save only their own, so here they are spelt out.
mod by_name {
    use mindwright_core::Symbols;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(symbols: &Symbols, serializer: S) -> Result<S::Ok, S::Error> {
        Vec::from_iter(symbols.names()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Symbols, D::Error> {
        let mut symbols = Symbols::default();
        Vec::<String>::deserialize(deserializer)?.iter().for_each(|name| _ = symbols.intern(name));
        Ok(symbols)
    }
}

impl Lessons {
    /// A mind of `blueprint` that has had them, the endings of what it still waits for, and what did not fit.
    fn give(&self, blueprint: &dyn Blueprint, seed: u64, symbols: &mut Symbols) -> Result<Taught, Diagnostic> {
        let (keepsake, old_symbols, now) = (&self.keepsake, &self.symbols, self.clock);
        let mut adoption = Adoption { keepsake, seed, now, old_symbols, symbols, kept: vec![], dropped: vec![] };
        let mind = blueprint.adopt(&mut adoption)?;
        let endings = adoption.kept.into_iter().map(|action| Change::Ended { action, ending: Ending::Cancelled });
        Ok((mind, endings.collect(), adoption.dropped))
    }

    /// What a mind of `blueprint` would drop of them.
    pub fn try_on(&self, blueprint: &dyn Blueprint, symbols: &Symbols) -> Result<Vec<String>, Diagnostic> {
        self.give(blueprint, 0, &mut symbols.clone()).map(|(_, _, dropped)| dropped)
    }
}

type Taught = (Box<dyn Mind>, Vec<Change>, Vec<String>);

/// Learns the keepsake and the clock of a mind, whatever stands between it and its game.
#[derive(Clone, Default)]
pub struct Witness(Arc<Mutex<Option<(Keepsake, Time)>>>);

impl Witness {
    /// Minds of `blueprint` that tell this witness whenever they are asked for their keepsake.
    pub fn watch(&self, blueprint: Arc<dyn Blueprint>) -> Arc<dyn Blueprint> {
        Arc::new(Loaded(Arc::new(Design { blueprint, lessons: None, witness: Some(self.clone()) })))
    }
}

impl crate::Game {
    /// What the first agent in a role has learnt, once the series is over. `witness` must watch its mind.
    pub fn lessons(&self, role: usize, witness: &Witness) -> Option<Lessons> {
        self.bench.get(&(role as u32, 0))?.keepsake();
        let (keepsake, clock) = witness.0.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        let clock = clock + self.setup.series.as_ref()?.rest;
        Some(Lessons { keepsake, symbols: self.state.symbols.clone(), clock })
    }
}

/// Minds of `blueprint` that start from `lessons`. `warn` gives the warning, if any, for a piece that one drops.
pub fn trained(
    blueprint: Arc<dyn Blueprint>,
    lessons: Arc<Lessons>,
    warn: impl Fn(&str) -> Option<Diagnostic> + Send + Sync + 'static,
    witness: Option<Witness>,
) -> Arc<dyn Blueprint> {
    Arc::new(Loaded(Arc::new(Design { blueprint, lessons: Some((lessons, Box::new(warn))), witness })))
}

type Warn = Box<dyn Fn(&str) -> Option<Diagnostic> + Send + Sync>;

struct Design {
    blueprint: Arc<dyn Blueprint>,
    lessons: Option<(Arc<Lessons>, Warn)>,
    witness: Option<Witness>,
}

struct Loaded(Arc<Design>);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct State {
    seed: u64,
    /// How far its clock is ahead of its agent's.
    lead: Time,
    /// Its own time at its last step.
    clock: Time,
    /// Those that it ran in training.
    past_cycles: u64,
}

struct Pupil {
    design: Arc<Design>,
    state: State,
    /// Nothing before its first step.
    mind: Option<Box<dyn Mind>>,
}

impl Blueprint for Loaded {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(Pupil { design: self.0.clone(), state: State { seed, ..State::default() }, mind: None }))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        let (state, mind): (State, Option<Vec<u8>>) = saved::decode(saved)?;
        let mind = mind.map(|mind| self.0.blueprint.restore(&mind)).transpose()?;
        Ok(Box::new(Pupil { design: self.0.clone(), state, mind }))
    }

    /// A mind in the middle of a game carries on with what it knows by then, whatever the lessons are now.
    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        let reported = adoption.dropped.len();
        let kept: Option<(State, Option<Keepsake>)> = adoption.read(TECHNIQUE)?;
        adoption.dropped.truncate(reported);
        let untrained = (*adoption.keepsake != Keepsake::default()).then(|| adoption.keepsake.clone());
        let (state, Some(keepsake)) = kept.unwrap_or((State::default(), untrained)) else {
            return self.spawn(adoption.seed);
        };
        let mut inner = Adoption {
            keepsake: &keepsake,
            seed: adoption.seed,
            now: adoption.now + state.lead,
            old_symbols: adoption.old_symbols,
            symbols: adoption.symbols,
            kept: Vec::new(),
            dropped: Vec::new(),
        };
        let mind = Some(self.0.blueprint.adopt(&mut inner)?);
        adoption.kept.append(&mut inner.kept);
        adoption.dropped.append(&mut inner.dropped);
        Ok(Box::new(Pupil { design: self.0.clone(), state, mind }))
    }

    fn watches(&self) -> bool {
        self.0.blueprint.watches()
    }

    fn outline(&self, outline: &mut Outline) {
        self.0.blueprint.outline(outline);
    }
}

impl Pupil {
    /// Makes the mind. Gives its first news.
    #[cold]
    fn begin(&mut self, step: &mut Step<'_>) -> Result<Vec<Change>, Diagnostic> {
        let Design { blueprint, lessons, .. } = &*self.design;
        let (mind, mut news) = match lessons {
            Some((lessons, warn)) => {
                let (mind, endings, dropped) = lessons.give(&**blueprint, self.state.seed, step.symbols)?;
                dropped.iter().filter_map(|piece| warn(piece)).for_each(|warning| step.warnings.push(warning));
                (self.state.lead, self.state.past_cycles) = (lessons.clock, mind.cycles());
                (mind, endings)
            }
            None => (blueprint.spawn(self.state.seed)?, Vec::new()),
        };
        self.mind = Some(mind);
        news.extend_from_slice(step.changes);
        Ok(news)
    }

    fn relay<T: Default>(
        &mut self,
        step: &mut Step<'_>,
        news: Option<&[Change]>,
        think: impl FnOnce(&mut dyn Mind, &mut Step<'_>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let (Some(mind), lead) = (&mut self.mind, self.state.lead) else { return Ok(T::default()) };
        let (now, waiting_since) = (step.now + lead, step.waiting_since.map(|since| since + lead));
        let mut inner = Step { now, waiting_since, changes: news.unwrap_or(step.changes), ..step.relay() };
        let result = think(&mut **mind, &mut inner);
        (step.has_halted, step.verdict) = (inner.has_halted, inner.verdict);
        self.state.clock = now;
        result
    }
}

impl Mind for Pupil {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        let news = self.mind.is_none().then(|| self.begin(step)).transpose()?;
        let asked = self.relay(step, news.as_deref(), |mind, step| mind.step(step))?;
        Ok(asked.map(|asked| Time(asked.0.saturating_sub(self.state.lead.0))))
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        self.relay(step, None, |mind, step| mind.interrupt(step))
    }

    fn warm(&self) {
        self.mind.iter().for_each(|mind| mind.warm());
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        (self.state, self.mind) = (State { seed, ..State::default() }, None);
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.mind.as_ref().map_or(0, |mind| mind.cycles().saturating_sub(self.state.past_cycles))
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        let mind = self.mind.as_ref().map(|mind| mind.duplicate());
        Box::new(Pupil { design: self.design.clone(), state: self.state, mind })
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&(self.state, self.mind.as_ref().map(|mind| mind.save())))
    }

    fn keepsake(&self) -> Keepsake {
        let inner = self.mind.as_ref().map(|mind| mind.keepsake());
        if let Some(Witness(seen)) = &self.design.witness {
            *seen.lock().unwrap_or_else(PoisonError::into_inner) = inner.clone().map(|it| (it, self.state.clock));
        }
        Keepsake::new(TECHNIQUE, &(self.state, inner))
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        self.mind.iter().for_each(|mind| mind.inspect(inspection));
    }
}
