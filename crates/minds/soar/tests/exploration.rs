//! Each exploration policy draws operators as often as its formula says, and the same ones for the same seed.

use mindwright_core::{Diagnostic, Limits, Source};
use mindwright_soar::{Listener, Session};
use std::sync::{Arc, Mutex};

const DRAWS: usize = 3000;

/// The first draw is the second decision.
/// Operator `a` has the numeric preferences 1 and 2, `b` has 2, `c` has -1, and `d` has none.
const RULES: &str = "trace 0
sp {start :o-support (state <s> ^superstate nil -^n) --> (<s> ^n 0 ^way a b c d)}
sp {propose (state <s> ^n <n> ^way <way>) --> (<s> ^operator <o> + =) (<o> ^name <way>)}
sp {value*a (state <s> ^operator <o> +) (<o> ^name a) --> (<s> ^operator <o> = 1)}
sp {value*ab (state <s> ^operator <o> +) (<o> ^name << a b >>) --> (<s> ^operator <o> = 2)}
sp {value*c (state <s> ^operator <o> +) (<o> ^name c) --> (<s> ^operator <o> = -1)}
sp {apply (state <s> ^operator.name <way> ^n <n>) --> (<s> ^n <n> - ^n (+ <n> 1)) (write <way>)}
";

fn transcript(commands: &str, seed: u64) -> String {
    Session::new(Limits::default(), seed).transcript(&Source::new("draws.soar", &format!("{RULES}{commands}\n")))
}

fn boltzmann(values: [f64; 4], temperature: f64) -> [f64; 4] {
    let weights = values.map(|value| libm::exp(value / temperature));
    weights.map(|weight| weight / weights.iter().sum::<f64>())
}

#[test]
fn each_policy_follows_its_formula() {
    for (settings, chances) in [
        ("", [0.6, 0.4, 0.0, 0.0]),
        ("decide numeric-indifferent-mode --avg", [1.5 / 3.5, 2.0 / 3.5, 0.0, 0.0]),
        ("excise value*a \n excise value*ab", [0.25; 4]),
        ("inds --epsilon-greedy", [0.925, 0.025, 0.025, 0.025]),
        ("inds -g \n inds --epsilon 0.4 \n excise value*a", [0.4, 0.4, 0.1, 0.1]),
        ("inds --boltzmann", boltzmann([3.0, 2.0, -1.0, 0.0], 25.0)),
        ("inds -b \n inds --temperature 1.5", boltzmann([3.0, 2.0, -1.0, 0.0], 1.5)),
        ("inds -b \n inds -t 1e-300", [1.0, 0.0, 0.0, 0.0]),
    ] {
        let text = transcript(&format!("{settings}\nrun {}", DRAWS + 2), 7);
        let drawn = text.lines().last().unwrap();
        assert_eq!(drawn.len(), DRAWS, "with `{settings}`");
        for (name, chance) in "abcd".chars().zip(chances) {
            let (count, mean) = (drawn.matches(name).count() as f64, chance * DRAWS as f64);
            let allowed = 4.0 * (mean * (1.0 - chance)).sqrt();
            assert!((count - mean).abs() <= allowed, "with `{settings}`, {name} came {count} times, not about {mean}");
        }
    }
}

#[test]
fn first_and_last_keep_to_two_different_operators() {
    let [first, last] = ["--first", "--last"].map(|policy| transcript(&format!("inds {policy}\nrun 3"), 1));
    assert_ne!(first, last);
    assert!((2..20).all(|seed| transcript("inds --first\nrun 3", seed) == first));
}

#[test]
fn the_seed_fixes_the_draws() {
    assert_ne!(transcript("run 60", 1), transcript("run 60", 2));
    assert_eq!(transcript("srand 5\nrun 60", 1), transcript("srand 5\nrun 60", 2));
}

#[derive(Default)]
struct Printed(Mutex<String>);

impl Listener for Printed {
    fn print(&self, text: &str) -> std::io::Result<()> {
        self.0.lock().unwrap().push_str(text);
        Ok(())
    }

    fn report(&self, problem: &Diagnostic) {
        panic!("{problem}");
    }
}

#[test]
fn a_prediction_comes_true() {
    for seed in 0..20 {
        let (mut session, printed) = (Session::new(Limits::default(), seed), Arc::new(Printed::default()));
        session.listen(printed.clone());
        let mut reply = |commands: &str| {
            assert!(session.execute(&Source::new("predict.soar", commands)));
            std::mem::take(&mut *printed.0.lock().unwrap())
        };
        reply(&format!("{RULES}inds --boltzmann\nrun 1\nrun 4 --phase"));
        let predicted = reply("predict");
        reply("run 1 --phase");
        let selected = reply("print <o>");
        assert!(selected.starts_with(&format!("({} ", predicted.trim())), "{predicted} is not {selected}");
    }
}
