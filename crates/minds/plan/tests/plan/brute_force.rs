//! Random domains, against a decision by brute force: for every ground task and state, all the states that it can end in.

use crate::problem;
use mindwright_core::{Limits, Random, Source};

/// The objects are `o0`, of the type `small`, and `o1`. A term below 2 is an object, and from 2 on a variable.
/// Predicates 0 and 1 take one argument, and 2 takes two and never changes. 3 is equality. Every task takes one.
#[derive(Clone, Copy)]
struct Literal(usize, [usize; 2], bool);

/// An action or a method, with three variables of which the first is its task's argument.
struct Body {
    is_small: [bool; 3],
    conditions: Vec<Literal>,
    effects: Vec<Literal>,
    subtasks: Vec<(usize, usize)>,
}

const ACTIONS: usize = 4;
const TASKS: usize = ACTIONS + 3;

struct Domain {
    /// By task: an action's one body, or its methods.
    bodies: Vec<Vec<Body>>,
    root: Body,
    goal: Vec<Literal>,
    /// Bits of facts: four that change, and four that do not.
    init: usize,
}

fn value(term: usize, values: [usize; 3]) -> usize {
    if term < 2 { term } else { values[term - 2] }
}

impl Literal {
    fn bit(self, values: [usize; 3]) -> usize {
        let [first, second] = self.1.map(|term| value(term, values));
        1 << if self.0 < 2 { 2 * self.0 + first } else { 4 + 2 * first + second }
    }

    fn holds(self, values: [usize; 3], state: usize) -> bool {
        self.2
            == if self.0 == 3 {
                value(self.1[0], values) == value(self.1[1], values)
            } else {
                state & self.bit(values) != 0
            }
    }
}

fn term(term: usize) -> String {
    if term < 2 { format!("o{term}") } else { format!("?v{}", term - 2) }
}

fn literals(literals: &[Literal]) -> String {
    let write = |Literal(head, [first, second], is_true): &Literal| {
        let second = if *head < 2 { String::new() } else { term(*second) };
        let atom = format!("({} {} {second})", ["p", "q", "r", "="][*head], term(*first));
        if *is_true { atom } else { format!("(not {atom})") }
    };
    format!("(and {})", literals.iter().map(write).collect::<String>())
}

impl Domain {
    fn new(seed: u64) -> Domain {
        let mut random = Random::new(seed);
        let mut below = |limit: usize| random.below(limit as u64) as usize;
        let some = |below: &mut dyn FnMut(usize) -> usize, most, heads, terms| -> Vec<Literal> {
            (0..below(most + 1)).map(|_| Literal(below(heads), [below(terms), below(terms)], below(3) > 0)).collect()
        };
        let mut body = |is_action: bool| Body {
            is_small: [(); 3].map(|()| below(6) == 0),
            conditions: some(&mut below, 2, 4, if is_action { 3 } else { 5 }),
            effects: some(&mut below, 3 * usize::from(is_action), 2, 3),
            subtasks: (0..if is_action { 0 } else { below(4) }).map(|_| (below(TASKS), below(5))).collect(),
        };
        let bodies = (0..TASKS)
            .map(|task| (0..if task < ACTIONS { 1 } else { task - 3 }).map(|_| body(task < ACTIONS)).collect());
        let (bodies, mut root) = (bodies.collect(), Body { conditions: Vec::new(), ..body(false) });
        root.subtasks.push((TASKS - 1, 2));
        Domain { bodies, root, goal: some(&mut below, 2, 2, 2), init: below(256) }
    }

    fn text(&self) -> String {
        let parameters = |body: &Body, count| -> String {
            (0..count).map(|at| format!(" ?v{at} - {}", if body.is_small[at] { "small" } else { "object" })).collect()
        };
        let network = |body: &Body| {
            let subtasks: String = body.subtasks.iter().map(|(task, it)| format!("(t{task} {})", term(*it))).collect();
            format!(":parameters ({}) :ordered-subtasks (and {subtasks})", parameters(body, 3))
        };
        let mut text =
            "(define (domain d) (:types small) (:constants o0 - small o1) (:predicates (p ?x) (q ?x) (r ?x ?y))\n"
                .to_owned();
        text.extend((ACTIONS..TASKS).map(|task| format!("(:task t{task} :parameters (?x))\n")));
        for (task, number, body) in
            self.bodies.iter().enumerate().flat_map(|(task, all)| (0..).zip(all).map(move |(n, it)| (task, n, it)))
        {
            text += &match task < ACTIONS {
                true => format!(
                    "(:action t{task} :parameters ({}) :effect {}",
                    parameters(body, 1),
                    literals(&body.effects)
                ),
                false => format!("(:method m{task}-{number} :task (t{task} ?v0) {}", network(body)),
            };
            text += &format!(" :precondition {})\n", literals(&body.conditions));
        }
        let facts = ["p o0", "p o1", "q o0", "q o1", "r o0 o0", "r o0 o1", "r o1 o0", "r o1 o1"].iter().enumerate();
        let init: String =
            facts.filter(|(bit, _)| self.init >> bit & 1 == 1).map(|(_, fact)| format!("({fact})")).collect();
        text + &format!(
            ") (define (problem p) (:htn {}) (:init {init}) (:goal {}))",
            network(&self.root),
            literals(&self.goal)
        )
    }

    /// The set of states in which a body can end, given those of each task.
    fn ends(&self, body: &Body, argument: usize, state: usize, table: &[[[u16; 16]; 2]; TASKS]) -> u16 {
        let mut all = 0;
        for values in (0..4).map(|bits| [argument, bits & 1, bits >> 1]) {
            let is_typed = (0..3).all(|at| !body.is_small[at] || values[at] == 0);
            if is_typed && body.conditions.iter().all(|it| it.holds(values, state | self.init & 0xf0)) {
                let bits = |is_true| {
                    body.effects.iter().filter(|it| it.2 == is_true).fold(0, |bits, it| bits | it.bit(values))
                };
                all |=
                    body.subtasks.iter().fold(1 << (state & !bits(false) | bits(true)), |states: u16, (task, it)| {
                        (0..16)
                            .filter(|state| states >> state & 1 == 1)
                            .fold(0, |ends, state| ends | table[*task][value(*it, values)][state])
                    });
            }
        }
        all
    }

    fn is_solvable(&self) -> bool {
        let mut table = [[[0; 16]; 2]; TASKS];
        loop {
            let before = table;
            for (task, argument, state) in (0..TASKS * 32).map(|at| (at / 32, at / 16 % 2, at % 16)) {
                table[task][argument][state] =
                    self.bodies[task].iter().fold(0, |ends, it| ends | self.ends(it, argument, state, &table));
            }
            if table == before {
                let ends =
                    (0..2).fold(0, |ends, argument| ends | self.ends(&self.root, argument, self.init & 15, &table));
                return (0..16)
                    .any(|state| ends >> state & 1 == 1 && self.goal.iter().all(|it| it.holds([0; 3], state)));
            }
        }
    }
}

#[test]
fn there_is_a_plan_exactly_when_brute_force_says_so() {
    let mut solved = 0;
    for seed in 0..1500 {
        let (domain, text) = (Domain::new(seed), Domain::new(seed).text());
        let problem = problem(&text, Limits::default()).unwrap();
        let plan = problem.solve();
        assert_eq!(plan.is_ok(), domain.is_solvable(), "seed {seed}: {plan:?}\n{text}");
        match plan {
            Ok(plan) => solved += problem.verify(&Source::new("plan", &plan)).map(|_| 1).expect(&text),
            Err(why) => assert!(why.iter().count() > 1, "no reason is given: {why}\n{text}"),
        }
    }
    assert!((150..1350).contains(&solved), "{solved}");
}
