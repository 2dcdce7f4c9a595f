//! The built-in Pac-Man scenarios against a plain simulation of the same rules that shares no code with them.

use mindwright::{Choice, PointResult, Verdict};

const METRICS: [&str; 2] = ["won", "seconds"];

type Cell = (i32, i32);

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((mixed ^ mixed >> 31) >> 11) as f64 + 0.5) / (1u64 << 53) as f64
    }

    /// One of the cells that cost least, if there are any.
    fn cheapest(&mut self, cells: impl Iterator<Item = Cell> + Clone, cost: impl Fn(Cell) -> i32) -> Option<Cell> {
        let least = cells.clone().map(&cost).min()?;
        let best: Vec<Cell> = cells.filter(|cell| cost(*cell) == least).collect();
        Some(best[(self.unit() * best.len() as f64) as usize])
    }
}

fn steps(a: Cell, b: Cell) -> i32 {
    (a.0 - b.0).abs() + (a.1 - b.1).abs()
}

fn around((x, y): Cell) -> impl Iterator<Item = Cell> + Clone {
    [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter()
}

fn on_board(&(x, y): &Cell) -> bool {
    (0..6).contains(&x) && (0..4).contains(&y)
}

/// Whether a normal player wins, and after how many seconds the game ends.
fn plain_game(dice: &mut Dice, strategy: &str, ghost_kind: &str, ghost_ms: f64) -> [f64; 2] {
    let (mut pacman, mut ghost) = ((0, 0), (5, 3));
    let mut pellets: Vec<Cell> = (1..23).map(|index| (index % 6, index / 6)).collect();
    let wait = |dice: &mut Dice| 257.0 - 19.9 * libm::log(-libm::log(dice.unit()));
    let (mut pacman_due, mut ghost_due) = (wait(dice), ghost_ms);
    loop {
        let now = pacman_due.min(ghost_due);
        if pacman_due < ghost_due {
            let food = |cell| pellets.iter().map(|pellet| steps(cell, *pellet)).min().unwrap();
            let beyond = |gap| around(pacman).filter(on_board).filter(move |cell| steps(*cell, ghost) > gap);
            let chosen = match strategy {
                "random" => dice.cheapest(around(pacman), |_| 0),
                "dumb" => dice.cheapest(beyond(0), |cell| food(cell).min(1)),
                "smart" => dice.cheapest(beyond(0), food),
                _ => dice.cheapest(beyond(1), food).or_else(|| dice.cheapest(beyond(-1), |cell| -steps(cell, ghost))),
            };
            pacman = chosen.filter(on_board).unwrap_or(pacman);
            pellets.retain(|pellet| *pellet != pacman || pacman == ghost);
            pacman_due += wait(dice);
        } else {
            let sight = [("random", 0), ("dumb", 1), ("smart", 99), ("wary", 99)]
                .iter()
                .find(|(kind, _)| *kind == ghost_kind)
                .unwrap()
                .1;
            ghost = dice.cheapest(around(ghost).filter(on_board), |cell| steps(cell, pacman).min(sight)).unwrap();
            ghost_due += ghost_ms;
        }
        if pacman == ghost || pellets.is_empty() {
            return [f64::from(pellets.is_empty()), now / 1000.0];
        }
    }
}

/// The mean of each result of many plain games, and the variance of one game's.
fn plain_means(strategy: &str, ghost: &str, ghost_ms: f64, games: u32) -> [(f64, f64); 2] {
    let mut dice = Dice(ghost_ms as u64);
    let results: Vec<[f64; 2]> = (0..games).map(|_| plain_game(&mut dice, strategy, ghost, ghost_ms)).collect();
    [0, 1].map(|part| {
        let mean =
            |of: &dyn Fn(f64) -> f64| results.iter().map(|result| of(result[part])).sum::<f64>() / f64::from(games);
        (mean(&|x| x), mean(&|x| x * x) - mean(&|x| x) * mean(&|x| x))
    })
}

/// Plays a built-in's sweep, without its goal.
fn sweep(name: &str, settings: &[&str], runs: u32) -> Vec<PointResult> {
    let folder = tempfile::tempdir().unwrap();
    mindwright::BuiltIn::find(name).unwrap().copy_to(folder.path()).unwrap();
    let file = folder.path().join("scenario.toml");
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().split("[goal]").next().unwrap()).unwrap();
    let mut scenario = mindwright::open(&file).unwrap();
    settings.iter().for_each(|setting| scenario.set_from(setting).unwrap());
    let summary = scenario.playtest().runs(runs.into()).out(folder.path().join("out")).run().unwrap();
    assert_eq!((summary.faulted, summary.timed_out), (0, 0));
    summary.points
}

/// Checks that the `runs` games of a point could have come from the plain simulation, and gives its variances.
fn assert_plain(point: &PointResult, runs: u32, strategy: &str, ghost: &str, ghost_ms: f64) -> [f64; 2] {
    let plain = plain_means(strategy, ghost, ghost_ms, 3000);
    for (metric, (mean, variance)) in METRICS.into_iter().zip(plain) {
        let error = (variance.max(0.002) * (1.0 / f64::from(runs) + 1.0 / 3000.0)).sqrt();
        let ours = point.metrics[metric].unwrap().mean;
        assert!((ours - mean).abs() < 4.0 * error, "{:?}: {metric} is {ours}, not {mean}", point.parameters);
    }
    plain.map(|(_, variance)| variance.max(0.002))
}

#[test]
fn both_architectures_agree_with_a_plain_simulation_and_with_each_other() {
    let settings = ["player=normal", "ghost=random,dumb,smart,wary", "ghost_ms=200,350,800"];
    let [actr, soar] = ["pacman", "pacman-soar"].map(|name| sweep(name, &settings, 600));
    assert_eq!((actr.len(), soar.len()), (48, 48));
    for (actr, soar) in actr.iter().zip(&soar) {
        assert_eq!(actr.parameters, soar.parameters);
        let [strategy, ghost] = ["strategy", "ghost"].map(|name| actr.parameters[name].to_string());
        let ghost_ms = actr.parameters["ghost_ms"].number().unwrap();
        let [variances, _] = [actr, soar].map(|point| assert_plain(point, 600, &strategy, &ghost, ghost_ms));
        for (metric, variance) in METRICS.into_iter().zip(variances) {
            let gap = actr.metrics[metric].unwrap().mean - soar.metrics[metric].unwrap().mean;
            assert!(gap.abs() < 4.0 * (variance * 2.0 / 600.0).sqrt(), "{:?}: {metric} by {gap}", actr.parameters);
        }
    }
}

#[test]
fn an_actr_player_against_a_soar_ghost_at_its_own_pace_agrees_too() {
    let points = sweep("pacman-mixed", &["decision_ms=350,800"], 600);
    for (index, ghost_ms) in [350.0, 800.0].into_iter().enumerate() {
        assert_plain(&points[index], 600, "wary", "smart", ghost_ms);
    }
}

#[test]
fn the_goal_search_finds_where_the_plain_simulation_wins_three_games_in_four() {
    let (folder, mut scenario) = (tempfile::tempdir().unwrap(), mindwright::open("pacman").unwrap());
    for setting in ["strategy=random,wary", "player=normal", "ghost_ms=100:400:100"] {
        scenario.set_from(setting).unwrap();
    }
    let answers = scenario.playtest().out(folder.path()).run().unwrap().goal.unwrap().answers;
    assert_eq!(answers[0].group["strategy"], Choice::Word("random".into()));
    assert!(matches!(answers[0].verdict, Verdict::Flat | Verdict::Unreachable), "{:?}", answers[0]);
    assert!(answers[1].verdict == Verdict::Found && answers[1].outside_sweep, "{:?}", answers[1]);
    let value = answers[1].value.unwrap();
    let [low, at, high] = [value.low.unwrap(), value.mean, value.high.unwrap()]
        .map(|ghost_ms| plain_means("wary", "smart", ghost_ms, 20_000)[0].0);
    assert!(low < 0.76 && (at - 0.75).abs() < 0.05 && high > 0.74, "{value:?}: {low} {at} {high}");
}
