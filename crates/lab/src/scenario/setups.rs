//! Turns a point of a scenario into a game's setup, compiling each world and mind once.

use super::hybrids::{self, Outline, Troupe};
use super::{Axis, Edition, Point, Scenario, bodies, controls, edition, find_role, parameters, player, times};
use mindwright_core::{
    Blueprint, Data, Diagnostic, Diagnostics, Map, MindRequest, Registry, Role, Setting, Source, Stage, Time, Timing,
    WorldRequest, saved,
};
use mindwright_sim::{Casting, Game, Setup};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// How many compiled worlds, and as many minds, are kept.
const KEPT: usize = 256;

const DEFAULT_TIME_LIMIT_S: f64 = 3600.0;

/// With one of these keys, a world that has no `name` is the user's own, and has this name.
const OWN_GAME: [(&str, &str); 3] = [("python", "python"), ("command", "game"), ("roles", "game")];

type Loaded<T> = (Option<Arc<T>>, Diagnostics);
type Cache<T> = Mutex<Map<String, Arc<OnceLock<Loaded<T>>>>>;

#[derive(Default)]
pub(super) struct Compiled {
    worlds: Cache<dyn Stage>,
    /// Each with its fingerprint.
    minds: Cache<(Arc<dyn Blueprint>, u128)>,
    pub schoolings: Cache<super::series::Schooling>,
}

/// Threads that want the same key wait for one of them to load it, and the others go on.
pub(super) fn cached<T: ?Sized>(
    cache: &Cache<T>,
    key: String,
    problems: &mut Diagnostics,
    load: impl FnOnce(&mut Diagnostics) -> Option<Arc<T>>,
) -> Option<Arc<T>> {
    let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
    if cache.len() >= KEPT && !cache.contains_key(&key) {
        cache.shift_remove_index(0);
    }
    let place = cache.entry(key).or_default().clone();
    drop(cache);
    let (loaded, found) = place.get_or_init(|| {
        let mut found = Diagnostics::default();
        (load(&mut found), found)
    });
    problems.absorb(found.clone());
    loaded.clone()
}

/// Text that differs for settings that differ, wherever they were written.
pub(super) fn key(setting: &Setting) -> String {
    match &setting.data {
        Data::List(items) => format!("{:?}", items.iter().map(key).collect::<Vec<_>>()),
        Data::Table(entries) => {
            entries.iter().map(|entry| format!("{:?}=({})", entry.key, key(&entry.value))).collect()
        }
        other => format!("{other:?}"),
    }
}

pub(super) fn load_world(
    registry: &Registry,
    request: &WorldRequest,
    problems: &mut Diagnostics,
) -> Option<Arc<dyn Stage>> {
    if request.settings.get("name").is_none()
        && let Some((_, name)) = OWN_GAME.iter().find(|(key, _)| request.settings.get(key).is_some())
    {
        return problems.keep(registry.world(name))?(request, problems);
    }
    let name = request.settings.require("[world]", "name");
    let name = problems.keep(name.map_err(|problem| problem.help("for your own game, give `command` or `roles`")))?;
    let loader = name.text().and_then(|text| registry.world(text)).map_err(|problem| problem.at(name.locate()));
    problems.keep(loader)?(request, problems)
}

impl Scenario {
    pub(crate) fn setup(&self, point: &Point) -> Result<Setup, Diagnostics> {
        self.edition(point).map(|(setup, _)| setup)
    }

    /// The setup for the person who plays the game of this seed.
    pub(crate) fn setup_for(&self, point: &Point, seed: u64) -> Result<Setup, Diagnostics> {
        self.setup(&self.person(point, seed)?)
    }

    /// The setup, and what identifies its world and each of its minds.
    pub(crate) fn edition(&self, point: &Point) -> Result<(Setup, Edition), Diagnostics> {
        let (mut edition, mut problems) = (Edition::default(), Diagnostics::default());
        let setup = self.build(point, &mut edition, &mut problems).filter(|_| !problems.has_errors());
        Ok((setup.ok_or(problems)?, edition))
    }

    pub(crate) fn try_point(&self, point: &Point, problems: &mut Diagnostics) {
        for person in problems.keep(self.extremes(point)).unwrap_or_default() {
            self.try_person(&person, problems);
        }
    }

    pub(super) fn try_person(&self, point: &Point, problems: &mut Diagnostics) {
        let Some(setup) = self
            .build(point, &mut Edition::default(), problems)
            .filter(|setup| setup.cast.iter().any(Option::is_none) && !problems.has_errors())
            .filter(|setup| !setup.stage.interface().is_outside)
        else {
            return;
        };
        // A role may go uncast if no agent takes it, which the start of a game shows.
        let mut game = Game::new(&setup, 0);
        game.step();
        for fault in game.outcome().faults {
            problems.push(
                fault
                    .help("add an [[agents]] entry for that role")
                    .at(self.document.get("agents").and_then(Setting::locate)),
            );
        }
    }

    /// The `mind` of each agent, delegate and wrapper, and each agent's `trained`, as it is written.
    pub(super) fn mind_paths(&self) -> impl Iterator<Item = &str> {
        let agents = self.document.get("agents").and_then(|agents| agents.list().ok()).unwrap_or_default();
        let minds = agents.iter().flat_map(hybrids::mind_tables).filter_map(|table| table.get("mind"));
        minds.chain(agents.iter().filter_map(|agent| agent.get("trained"))).filter_map(|path| path.text().ok())
    }

    /// A point for each combination of the swept parameters that the minds' file names depend on.
    pub(super) fn casts(&self) -> impl Iterator<Item = Point> {
        let used: Vec<&str> = self.mind_paths().flat_map(parameters::references).collect();
        let axes: Vec<Axis> =
            self.axes.iter().filter(|axis| used.contains(&&*self.parameters[axis.parameter].name)).cloned().collect();
        let size = axes.iter().fold(1, |size: u64, axis| size.saturating_mul(axis.values.len() as u64));
        (0..size.min(self.limits.games)).map(move |index| self.point_among(&axes, index))
    }

    fn build(&self, point: &Point, edition: &mut Edition, problems: &mut Diagnostics) -> Option<Setup> {
        let mut filled = |key| {
            problems.keep(
                self.document.get(key).map(|setting| parameters::fill(setting, &self.parameters, point)).transpose(),
            )
        };
        let (agents, teams, time_limit) = (filled("agents"), filled("teams"), filled("time_limit_s"));
        let world = problems.keep(parameters::world(&self.document, &self.parameters, point));
        let seconds = time_limit?.map_or(Some(DEFAULT_TIME_LIMIT_S), |limit| problems.keep(limit.positive()));
        let world = world?;
        let stage = cached(&self.compiled.worlds, key(&world), problems, |found| {
            load_world(
                &self.registry,
                &WorldRequest { settings: &world, shelf: &self.shelf, limits: self.limits },
                found,
            )
        })?;
        // A game that hosts its minds fits what it has saved to a changed declaration.
        if stage.interface().timing != Timing::Frames {
            *edition = Edition::of_world(&world);
        }
        let (alone, (stage, series)) = (stage.clone(), self.staging(&stage, point, problems)?);
        let (interface, own) = (stage.interface(), self.world.interface());
        if (&alone.interface().metrics, &alone.interface().places) != (&own.metrics, &own.places) {
            problems.push(world.error("the world's metrics must be the same at every point"));
        } else if interface.metrics != self.interface().metrics {
            let problem = Diagnostic::error("a series must have the same blocks at every point");
            let help = "play only the longest, whose curve shows the shorter ones; or make `block` that long";
            problems.push(problem.help(help).at(self.document.get("series").and_then(Setting::locate)));
        }
        if interface.is_experiment() {
            let fingerprint = saved::checksum(key(&world).as_bytes());
            return Some(Setup { stage, cast: Vec::new(), teams: None, series, time_limit: Time::ZERO, fingerprint });
        }
        let Some(agents) = agents? else {
            return problems.keep(Err(self
                .document
                .error("the scenario has no agents")
                .help("add [[agents]] with a `role` and a `mind`")));
        };
        let (mut cast, mut named, mut identity) =
            (vec![None; interface.roles.len()], Vec::new(), key(&world) + &key(&agents));
        let (agents, teams) = (problems.keep(agents.list())?, teams?);
        identity.extend(teams.as_ref().map(key));
        identity.extend(series.as_ref().map(|series| format!("{series:?}")));
        let Troupe { stage, mut names, mut outlines, teams } =
            Troupe::read(agents, teams.as_ref(), &stage, self.limits, problems);
        names.extend(series.iter().filter(|series| series.announces()).map(|series| format!("{:?}", series.kept)));
        let (keys, world) =
            (["role", "mind", "body", "trained", "pace_ms", "player", "settings", "controls"], key(&world) + &names);
        for agent in agents {
            agent.allow_keys("an agent", &[&keys[..], &hybrids::PARTS].concat(), problems);
            let role = agent.require("an agent", "role").and_then(|setting| {
                let name = setting.text()?;
                match find_role(interface, name).map_err(|problem| problem.at(setting.locate()))? {
                    role if named.contains(&role) => Err(setting.error(format!("the role `{name}` is cast twice"))),
                    role => Ok(role),
                }
            });
            let (role, pace) = (problems.keep(role), times::pace(agent.get("pace_ms"), problems));
            let source = problems.keep(agent.require("an agent", "mind").and_then(|mind| self.mind_source(mind)));
            problems.keep(bodies::check_pace(agent));
            named.extend(role);
            if let Some(role) = role {
                let mind = match outlines.swap_remove(&role) {
                    Some(outline) => self.hybrid(outline, &stage, &world, problems),
                    None => {
                        source.and_then(|it| self.mind(agent, &it, &stage, &interface.roles[role], &world, problems))
                    }
                };
                let mind = mind.and_then(|mind| self.schooled(agent, role, mind, stage.interface(), problems));
                let mind = mind.zip(pace).map(|(mind, pace)| (Casting { blueprint: mind.0.clone(), pace }, mind.1));
                let venue =
                    player::Venue { interface: stage.interface(), role, teams: teams.as_deref(), limits: self.limits };
                cast[role] = player::cast(agent, mind, venue, problems).map(|(casting, fingerprint)| {
                    edition.minds.insert(role as u32, fingerprint);
                    casting
                });
            }
        }
        let time_limit = Time::from_fractional_millis(seconds? * 1000.0);
        identity += &format!("{time_limit:?} {:?}", edition.minds);
        let setup = Setup { stage, cast, teams, series, time_limit, fingerprint: saved::checksum(identity.as_bytes()) };
        match &self.guest {
            Some(guest) => problems.keep(guest.take_seat(self, setup)),
            None => Some(setup),
        }
    }

    /// Loads each of a hybrid's minds. One is compiled again only if its own file, settings or role have changed.
    fn hybrid(
        &self,
        Outline { design, tables }: Outline,
        stage: &Arc<dyn Stage>,
        world: &str,
        problems: &mut Diagnostics,
    ) -> Option<Arc<(Arc<dyn Blueprint>, u128)>> {
        let minds = tables.iter().enumerate().map(|(layer, (_, table))| {
            let (source, role) = (problems.keep(self.mind_source(table.get("mind")?))?, design.role(layer));
            let surroundings = format!("{world} {}", saved::checksum(format!("{role:?}").as_bytes()));
            self.mind(table, &source, stage, role, &surroundings, problems).map(|mind| (mind.0.clone(), mind.1))
        });
        let (blueprints, editions): (_, Vec<u128>) = Vec::from_iter(minds).into_iter().collect::<Option<_>>()?;
        let fingerprint = saved::checksum(format!("{design:?} {editions:?}").as_bytes());
        (!problems.has_errors()).then(|| Arc::new((design.cast(blueprints, self.limits), fingerprint)))
    }

    /// A name such as `<policy>.py` is no file: it stands for an object that the host program holds for its loader.
    fn mind_source(&self, setting: &Setting) -> Result<Arc<Source>, Diagnostic> {
        let path = setting.text()?;
        let source = self.registry.mind(path).and_then(|_| match path.starts_with('<') && path.ends_with(">.py") {
            true => Ok(Source::new(path, "")),
            false => self.shelf.read(path, &self.limits),
        });
        source.map_err(|problem| problem.at(setting.locate()))
    }

    fn mind(
        &self,
        agent: &Setting,
        source: &Arc<Source>,
        stage: &Arc<dyn Stage>,
        role: &Role,
        world: &str,
        problems: &mut Diagnostics,
    ) -> Option<Arc<(Arc<dyn Blueprint>, u128)>> {
        let settings = problems.keep(agent.get("settings").map_or(Ok(&[][..]), Setting::table))?;
        let own = ["settings", "controls", "body"].map(|part| agent.get(part).map(key));
        let (identity, interface) = (format!("{:?} {:?} {own:?} {world}", source.name(), role.name), stage.interface());
        cached(&self.compiled.minds, identity, problems, |found| {
            let mapped = agent.get("controls").map(|table| controls::apply(table, role, &interface.symbols, found));
            let (declared, role) = (role, mapped.as_ref().unwrap_or(role));
            let (shelf, path) = (&self.shelf.handle(), agent.get("mind")?.text().ok()?);
            let request = MindRequest { source, shelf, path, interface, role, settings, limits: self.limits };
            let blueprint = bodies::load(&self.registry, &request, agent.get("body"), found)?;
            Some(Arc::new((blueprint, edition::of_mind(&MindRequest { role: declared, ..request }, &own))))
        })
    }
}
