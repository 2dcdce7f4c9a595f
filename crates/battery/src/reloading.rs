//! The checks of what reloading asks of worlds and minds.

use mindwright_core::{
    Adoption, AgentId, Blueprint, Change, Cue, Diagnostic, Effects, Interface, Map, Measures, Mind, ObjectId, Order,
    Percepts, Sight, Stage, Symbols, Time, World, saved,
};
use mindwright_sim::{Game, Setup, Status};
use std::sync::Arc;

/// Panics unless games of this setup survive having their minds replaced in the middle, and then repeat exactly,
/// whether that is by a reload or by way of a saved game.
pub fn check_reloading(setup: &Setup) {
    let mut patched = setup.clone();
    patched.cast.iter_mut().flatten().for_each(|it| it.blueprint = Arc::new(Patched(it.blueprint.clone())));
    for seed in 0..2 {
        let mut game = Game::new(setup, seed);
        let rounds = std::iter::from_fn(|| game.step().then_some(())).count();
        for before in [1, rounds / 3, rounds / 2 + 1] {
            let case = format!("reloading after {before} rounds, seed {seed}");
            let mut game = Game::new(setup, seed);
            (0..before).for_each(|_| _ = game.step());
            let (snapshot, bytes) = (game.save(), saved::encode(&game.put_away()));
            let resume = |setup, is_patched| {
                let saved = saved::decode(&bytes).expect("a saved game can be read");
                Game::resume(setup, saved, |_| is_patched).unwrap_or_else(|fault| panic!("{case}: {fault}"))
            };
            assert!(resume(setup, false).0.save() == snapshot, "{case}: a saved game does not go on as it was");
            let (mut resumed, expected) = resume(&patched, true);
            assert_eq!(game.reload(&patched), Ok(expected), "{case}");
            assert!(game.save() == resumed.save(), "{case}: a saved game gives other minds than a reload");
            let mut restored = Game::restore(&patched, &game.save()).expect("a snapshot restores");
            let outcome = game.play();
            assert_ne!(outcome.status, Status::Faulted, "{case}: {}", outcome.faults[0]);
            assert_eq!(resumed.play(), outcome, "{case}, by way of a saved game");
            assert_eq!(restored.play(), outcome, "{case}, and restoring at once");
        }
    }
}

/// The same blueprint, as if it had been loaded again.
struct Patched(Arc<dyn Blueprint>);

impl Blueprint for Patched {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        self.0.spawn(seed)
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        self.0.restore(saved)
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        self.0.adopt(adoption)
    }

    fn watches(&self) -> bool {
        self.0.watches()
    }
}

/// Panics unless, whenever an agent senses, retelling would give it the same picture and the same passing news.
/// Its mind must watch.
pub(crate) fn check_retelling(setup: &Setup) {
    let audited = Setup { stage: Arc::new(Audit(setup.stage.clone())), ..setup.clone() };
    assert_eq!(Game::new(&audited, 0).play(), Game::new(setup, 0).play());
}

#[derive(Clone, Default)]
struct Picture {
    percepts: Percepts,
    sights: Map<ObjectId, Sight>,
}

impl Picture {
    /// Takes the changes. Gives a line for all that it then holds, in no telling's order; and one for each that passes.
    fn take(&mut self, changes: &[Change]) -> Vec<String> {
        let mut passing = Vec::new();
        for change in changes {
            match change {
                Change::Cue(cue) => match &**cue {
                    Cue::Show(sight) => _ = self.sights.insert(sight.object, sight.clone()),
                    Cue::Hide(object) => assert!(self.sights.swap_remove(object).is_some(), "{change:?} does not fit"),
                    Cue::Play(_) => passing.push(format!("{change:?}")),
                },
                Change::Event { .. } | Change::Reward(_) => passing.push(format!("{change:?}")),
                _ => assert!(self.percepts.apply(change), "{change:?} does not fit"),
            }
        }
        let mut lines: Vec<String> = self.sights.values().map(|sight| format!("{sight:?}")).collect();
        for (id, object) in self.percepts.iter() {
            lines.push(format!("{id:?} {:?}", object.kind));
            lines.extend(object.attributes.iter().map(|attribute| format!("{id:?} {attribute:?}")));
        }
        lines.sort();
        [lines, passing].concat()
    }
}

struct Audit(Arc<dyn Stage>);

struct Audited {
    world: Box<dyn World>,
    pictures: Map<u32, Picture>,
}

impl Stage for Audit {
    fn interface(&self) -> &Interface {
        self.0.interface()
    }

    fn start(&self, seed: u64) -> Box<dyn World> {
        Box::new(Audited { world: self.0.start(seed), pictures: Map::default() })
    }

    fn restore(&self, _: &[u8]) -> Result<Box<dyn World>, Diagnostic> {
        Err(Diagnostic::error("an audit runs from start to end"))
    }
}

impl World for Audited {
    fn step(
        &mut self,
        now: Time,
        orders: &[(AgentId, Order)],
        symbols: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic> {
        self.world.step(now, orders, symbols, effects)
    }

    fn sense(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        let mut twin = self.world.duplicate();
        twin.retell(agent);
        let [told, retold] = [&mut self.world, &mut twin].map(|world| {
            let mut news = Vec::new();
            world.sense(agent, &mut news);
            world.present(agent, &mut news);
            news
        });
        let expected = self.pictures.entry(agent.0).or_default().take(&told);
        assert_eq!(Picture::default().take(&retold), expected, "what is retold to {agent:?}");
        assert_eq!(twin.draw(), self.world.draw(), "retelling to {agent:?} changes the world");
        changes.extend(told);
    }

    fn alarm(&self) -> Option<Time> {
        self.world.alarm()
    }

    fn measure(&self, now: Time, measures: &mut Measures) {
        self.world.measure(now, measures);
    }

    fn reset(&mut self, seed: u64) {
        self.pictures.clear();
        self.world.reset(seed);
    }

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(Audited { world: self.world.duplicate(), pictures: self.pictures.clone() })
    }

    fn save(&self) -> Vec<u8> {
        self.world.save()
    }
}
