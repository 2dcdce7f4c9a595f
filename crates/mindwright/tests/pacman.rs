//! The built-in Pac-Man against a plain simulation of the same rules that shares no code with it.

use mindwright::{Choice, Verdict};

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

#[test]
fn win_rates_and_game_lengths_agree_with_a_plain_simulation() {
    let folder = tempfile::tempdir().unwrap();
    mindwright::BuiltIn::find("pacman").unwrap().copy_to(folder.path()).unwrap();
    let file = folder.path().join("scenario.toml");
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().split("[goal]").next().unwrap()).unwrap();
    let mut scenario = mindwright::open(&file).unwrap();
    for setting in ["player=normal", "ghost=random,dumb,smart,wary", "ghost_ms=200,350,800"] {
        scenario.set_from(setting).unwrap();
    }
    let summary = scenario.playtest().runs(600).out(folder.path().join("out")).run().unwrap();
    assert_eq!((summary.points.len(), summary.faulted, summary.timed_out), (48, 0, 0));
    for point in &summary.points {
        let [strategy, ghost] = ["strategy", "ghost"].map(|name| point.parameters[name].to_string());
        let plain = plain_means(&strategy, &ghost, point.parameters["ghost_ms"].number().unwrap(), 3000);
        for (metric, (mean, variance)) in ["won", "seconds"].into_iter().zip(plain) {
            let (ours, error) =
                (point.metrics[metric].unwrap().mean, (variance.max(0.002) * (1.0 / 600.0 + 1.0 / 3000.0)).sqrt());
            assert!((ours - mean).abs() < 4.0 * error, "{:?}: {metric} is {ours}, not {mean}", point.parameters);
        }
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
