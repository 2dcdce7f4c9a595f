//! Planning with no world, and checking plans.

use crate::{actions, problem};
use mindwright_core::{Diagnostics, Limits, Source};
use mindwright_plan::Problem;

pub const POST: &str = "(define (domain post)
(:types town parcel)
(:predicates (at ?t - town) (road ?a ?b - town) (lies ?p - parcel ?t - town) (held ?p - parcel))
(:task deliver :parameters (?p - parcel ?to - town))
(:task reach :parameters (?to - town))
(:method carry :parameters (?p - parcel ?from ?to - town) :task (deliver ?p ?to)
  :subtasks (and (d (drop ?p ?to)) (a (reach ?from)) (b (take ?p ?from)) (c (reach ?to)))
  :ordering (and (< a b) (< b c) (< c d)))
(:method there :parameters (?to - town) :task (reach ?to) :precondition (at ?to) :subtasks ())
(:method via :parameters (?by ?to - town) :task (reach ?to) :ordered-subtasks (and (reach ?by) (drive ?by ?to)))
(:action drive :parameters (?a ?b - town) :precondition (and (at ?a) (road ?a ?b)) :effect (and (not (at ?a)) (at ?b)))
(:action take :parameters (?p - parcel ?t - town) :precondition (and (at ?t) (lies ?p ?t))
  :effect (and (not (lies ?p ?t)) (held ?p)))
(:action drop :parameters (?p - parcel ?t - town) :precondition (and (at ?t) (held ?p))
  :effect (and (lies ?p ?t) (not (held ?p)))))
(define (problem round) (:domain post) (:objects Ash elm oak yew - town box - parcel)
(:htn :ordered-subtasks (deliver box oak))
(:init (at ash) (lies box elm) (road ash elm) (road elm oak)))";

const PLAN: &str = "==>
0 drive Ash elm
1 take box elm
2 drive elm oak
3 drop box oak
root 4
4 deliver box oak -> carry 5 1 7 3
5 reach elm -> via 6 0
6 reach Ash -> there
7 reach oak -> via 8 2
8 reach elm -> there
<==
";

fn solve(text: &str) -> Result<String, String> {
    let problem = problem(text, Limits::default()).unwrap();
    let plan = problem.solve().map_err(|why| why.iter().map(|it| it.brief()).collect::<Vec<_>>().join("\n"))?;
    problem.verify(&Source::new("plan", &plan)).unwrap();
    Ok(plan)
}

#[test]
fn left_recursion_gives_the_only_plan_in_the_competitions_format() {
    assert_eq!(solve(POST).unwrap(), PLAN);
}

#[test]
fn each_feature_of_the_language_narrows_the_plan_to_one() {
    let (task, with) = ("(:task t :parameters ())", "(:method m :task (t) :parameters");
    for (method, problem, expected) in [
        ("(?x - thing) :subtasks (use ?x) :constraints (sortof ?x - tool))", "", "use saw"),
        ("(?x - (either tool food)) :precondition (not (= ?x saw)) :subtasks (use ?x))", "", "use egg"),
        ("(?x ?y) :precondition (and (= ?x ?y) (p ?y)) :subtasks (use ?x))", "(:init (p egg))", "use egg"),
        ("(?x) :precondition (r ?x ?x) :subtasks (use ?x))", "(:init (r saw egg) (r rock rock))", "use rock"),
        ("(?x) :precondition (forall (?y - food) (r ?x ?y)) :subtasks (use ?x))", "(:init (r rock egg))", "use rock"),
        ("(?x) :precondition (exists (?y) (r ?y ?x)) :subtasks (use ?x))", "(:init (r rock egg))", "use egg"),
        (
            "(?x) :precondition (not (imply (p ?x) (r ?x ?x))) :subtasks (use ?x))",
            "(:init (p saw) (p egg) (r saw saw))",
            "use egg",
        ),
        ("(?x) :subtasks (spread ?x))", "(:init (r egg saw) (r rock egg)) (:goal (or (p saw) (p rock)))", "spread egg"),
        ("(?x) :subtasks (flip ?x))", "(:goal (p rock))", "flip rock"),
        ("(?unused - none) :subtasks (use egg)) (:method n :task (t) :subtasks (use saw))", "", "use saw"),
    ] {
        let text = format!(
            "(define (domain d) (:types tool food - thing none) (:constants saw - tool egg - food rock - thing)
             (:predicates (p ?x) (r ?x ?y)) {task} {with} {method} (:action use :parameters (?x))
             (:action spread :parameters (?x) :effect (forall (?y) (when (r ?x ?y) (p ?y))))
             (:action flip :parameters (?x) :effect (and (p ?x) (not (p ?x)))))
             (define (problem p) (:htn :subtasks (t)) {problem})"
        );
        assert_eq!(actions(&solve(&text).unwrap()), expected, "{method}");
    }
}

#[test]
fn a_partial_order_is_named_and_taken_as_written() {
    let text = "(define (domain d) (:action a) (:action b) (:action c))
        (define (problem p) (:htn :subtasks (and (x (a)) (y (b)) (z (c))) :ordering (< z x)))";
    let mut problems = Diagnostics::default();
    let problem = Problem::load(&[Source::new("p", text)], Limits::default(), &mut problems).unwrap();
    assert!(problems.to_string().contains("warning: the problem has a partial order"), "{problems}");
    assert_eq!(actions(&problem.solve().unwrap()), "b; c; a");
}

#[test]
fn an_unsolvable_problem_says_which_task_failed_and_why() {
    for (old, new, expected) in [
        ("(lies box elm)", "", "p.hddl:17:25: there is no plan: the task `(deliver box oak)` cannot be done"),
        ("(lies box elm)", "", "p.hddl:12:78: `(deliver box oak)` needs `(lies box ?)`, which is false"),
        (
            "(road elm oak)",
            "",
            "p.hddl:11:70: `(drive ?by oak)`, in the method `via`, needs `(road ?by oak)`, which is false",
        ),
        ("(:init", "(:goal (at yew)) (:init", "the goal needs `(at yew)`, which is false"),
        ("(:init", "(:goal (road oak yew)) (:init", "the tasks cannot reach the goal"),
    ] {
        let why = solve(&POST.replace(old, new)).unwrap_err();
        assert!(why.contains(expected), "{why}");
    }
    let endless = "(define (domain d) (:task t) (:method m :task (t) :ordered-subtasks (and (t) (t))))
        (define (problem p) (:htn :subtasks (t)))";
    assert!(solve(endless).unwrap_err().contains("`(t)` has no method for its arguments that comes to an end"));
}

/// Forty switches, and a goal that no setting of them meets.
pub fn switches() -> String {
    let objects: String = (0..40).map(|number| format!(" s{number}")).collect();
    format!(
        "(define (domain d) (:constants {objects}) (:predicates (on ?s)) (:task fiddle)
         (:method more :parameters (?s) :task (fiddle) :ordered-subtasks (and (think-on ?s) (fiddle)))
         (:method stop :task (fiddle)) (:action think-on :parameters (?s) :effect (on ?s)))
         (define (problem p) (:htn :subtasks (fiddle)) (:goal (exists (?s) (and (on ?s) (not (on ?s))))))"
    )
}

#[test]
fn vast_searches_plans_and_formulas_meet_their_limits() {
    let halves = |n| format!("(:task t{n}) (:method m{n} :task (t{n}) :ordered-subtasks (and (t{0}) (t{0})))", n + 1);
    let doubling = format!(
        "(define (domain d) {} (:action t60)) (define (problem p) (:htn :subtasks (t0)))",
        (0..60).map(halves).collect::<String>()
    );
    let formula = switches().replace("(exists (?s)", "(exists (?s ?a ?b ?c ?d ?e ?f ?g)");
    for (text, limit) in [
        (switches(), "load_work=400000"),
        (switches(), "memory_mib=1"),
        (doubling, "memory_mib=1"),
        (formula, "step_work=1000"),
    ] {
        let why = problem(&text, Limits::default().overridden(&[limit.into()]).unwrap()).unwrap().solve().unwrap_err();
        assert!(why.to_string().contains(&format!("met the limit `{}`", limit.split('=').next().unwrap())), "{why}");
    }
}

#[test]
fn a_search_that_is_saved_after_every_slice_finds_the_same_plan() {
    let problem = problem(POST, Limits::default()).unwrap();
    let (mut planning, mut slices) = (problem.start(), 0);
    let plan = loop {
        planning = problem.resume(&planning.save()).unwrap();
        slices += 1;
        if let Some(plan) = planning.advance(1).unwrap() {
            break plan;
        }
    };
    assert!(plan == PLAN && slices > 20, "{slices} slices: {plan}");
}

#[test]
fn a_long_chain_needs_no_stack_and_work_in_line_with_its_length() {
    let work = |length: usize| {
        let (towns, roads): (String, String) =
            (0..length).map(|n| (format!(" t{n}"), format!("(road t{n} t{})", n + 1))).unzip();
        let domain = POST.split("(define (problem").next().unwrap();
        let text = format!(
            "{domain} (define (problem p) (:objects {towns} t{length} - town) (:htn :subtasks (reach t{length})) (:init (at t0) {roads}))"
        );
        let problem = problem(&text, Limits::default()).unwrap();
        let mut planning = problem.start();
        let plan = planning.advance(u64::MAX).unwrap().unwrap();
        assert_eq!(problem.verify(&Source::new("plan", &plan)), Ok(length));
        planning.work()
    };
    assert!(work(6000) < 3 * work(3000));
}

#[test]
fn the_checker_takes_other_spellings_and_refuses_each_kind_of_flaw() {
    let problem = problem(POST, Limits::default()).unwrap();
    let check = |old, new| problem.verify(&Source::new("plan", &PLAN.replace(old, new))).map_err(|it| it.message);
    for (old, new) in [
        ("5 1 7 3", "3 5 1 7"),
        ("5 1 7 3", "7 3 1 5"),
        ("drive Ash elm", "(DRIVE ash elm)"),
        ("root 4", "root 9\n9 __top -> __top_method 4"),
    ] {
        assert_eq!(check(old, new), Ok(4), "{new}");
    }
    let hollow = "root 4\n4 deliver box oak -> carry 5 7\n5 reach elm -> via\n7 reach oak -> via\n";
    for (old, new, expected) in [
        (&PLAN[4..], hollow, "has 4 subtasks, and this line gives 2"),
        ("1 take box elm\n2 drive elm oak", "2 drive elm oak\n1 take box elm", "in another order"),
        ("1 take box elm\n", "", "no line has the id 1"),
        ("root 4", "9 drive oak yew\nroot 4", "a subtask of nothing"),
        ("via 8 2", "via 7 2", "a subtask twice"),
        ("take box elm", "take box oak", "other subtasks"),
        ("-> carry", "-> via", "is not for `(deliver box oak)`"),
        ("-> carry", "-> cary", "no method `cary`"),
        ("Ash", "yew", "the precondition, constraints or types of the method `there`"),
        ("root 4\n", "", "no `root` line"),
    ] {
        let why = check(old, new).unwrap_err();
        assert!(why.contains(expected), "{why}");
    }
    for (old, new, expected) in [
        ("(road elm oak)", "", "needs `(road elm oak)`"),
        ("(:init", "(:goal (at yew)) (:init", "the goal `(at yew)` is false"),
    ] {
        let why =
            crate::problem(&POST.replace(old, new), Limits::default()).unwrap().verify(&Source::new("plan", PLAN));
        assert!(why.as_ref().unwrap_err().message.contains(expected), "{why:?}");
    }
}
