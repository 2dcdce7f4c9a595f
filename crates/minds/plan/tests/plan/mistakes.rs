//! Bad input: each mistake is named where it stands, and nothing panics or hangs.

use crate::games::{GUARD, SWEEP, building};
use crate::problems::POST;
use crate::{minds, problem};
use mindwright_core::{Data, Limits, Random, Source, Time};
use mindwright_sim::Game;

#[test]
fn mistakes_in_the_language_are_located() {
    let deep = format!("{}(at ?a){}", "(not ".repeat(900), ")".repeat(900));
    let deeper = "(".repeat(100_000);
    for (old, new, expected) in [
        ("(reach ?from)", "(raech ?from)", "there is no task or action `raech`\n --> p.hddl:7:40"),
        ("(reach ?from)", "(raech ?from)", "did you mean `reach`?"),
        ("(reach ?from)", "(reach ?form)", "did you mean `?from`?"),
        ("(reach ?from)", "(reach)", "`reach` takes 1 argument, not 0"),
        ("(at ash)", "(at ahs)", "there is no object `ahs`"),
        ("box - parcel", "box - parcle", "did you mean `parcel`?"),
        (":ordering", ":odering", "did you mean `:ordering`?"),
        ("(< c d)", "(< c d) (< d a)", "the ordering of the method `carry` goes round in a circle"),
        ("(< c d)", "(< c e)", "there is no subtask labelled `e`"),
        (":task (reach ?to) :pre", ":task (drive ?to ?to) :pre", "`drive` is an action"),
        ("(:method via", "(:method there", "there is already a method `there`"),
        ("(:types", "(:functions (fuel)) (:types", "`:functions` is not part of HDDL 1.0"),
        ("(held ?p)))\n(:action drop", "(increase (fuel) 1)))\n(:action drop", "`increase` is numeric"),
        ("(road elm oak)))", "(road elm oak))", "this `(` is never closed\n  --> p.hddl:16:1"),
        ("(:htn :ordered-subtasks (deliver box oak))", "", "there are no tasks to plan for"),
        ("(road ?a ?b))", &format!("{deep})"), "a formula may nest at most 64 deep"),
        ("(at ash)", &deeper, "--limit nesting=N"),
        (POST, "", "there is no domain here"),
    ] {
        let why = problem(&POST.replace(old, new), Limits::default()).err().expect(expected).to_string();
        assert!(why.contains(expected), "{why}");
    }
    assert_eq!(problem(&POST.replace("(at ?t)", "(ta ?u)"), Limits::default()).err().unwrap().iter().count(), 4);
}

#[test]
fn mistakes_against_the_role_are_located() {
    let stage = building(GUARD, &[]).stage;
    for (old, new, expected) in [
        ("self-ammo", "self-amo", "warning: `self-amo` is only in the mind: `self` has no attribute `amo`"),
        ("near-armed", "near-armd", "did you mean `armed`?"),
        ("person-near-armed", "persn-near", "did you mean `person-near`?"),
        ("least-last-visit", "least-name", "only a number can be ranked"),
        ("least-last-visit", "name-is-z", "is never `z`"),
        ("reload", "relaod", "did you mean `reload`?"),
        ("think-checked", "checked", "starts with `think-`"),
        ("?target", "?foe", "the action `shoot` needs `target`"),
    ] {
        let why = minds::load(&GUARD.replace(old, new), stage.interface(), &[("slise", Data::Number(1.0))])
            .err()
            .unwrap()
            .to_string();
        assert!(
            why.contains(expected) && why.contains("minds/m.hddl:") && why.contains("did you mean `slice`?"),
            "{why}"
        );
    }
}

fn mutate(text: &str, random: &mut Random) -> String {
    let spaced = text.lines().filter(|line| !line.trim().starts_with(';')).collect::<Vec<_>>().join("\n ");
    let spaced = spaced.replace('(', " ( ").replace(')', " ) ");
    let mut words: Vec<&str> = spaced.split(' ').filter(|word| !word.is_empty()).collect();
    for _ in 0..=random.below(2) {
        let [at, other] = [(); 2].map(|()| random.below(words.len() as u64) as usize);
        let alike =
            (other..words.len()).find(|it| words[*it].starts_with('?') == words[at].starts_with('?')).unwrap_or(other);
        let mut depth = 0;
        let end = (at..words.len()).find(|it| {
            depth += i32::from(words[*it] == "(") - i32::from(words[*it] == ")");
            depth <= 0
        });
        match (random.below(6), end.unwrap_or(at)) {
            (0, end) if at > 0 => _ = words.drain(at..=end),
            (1, end) => _ = words.splice(at..at, words[at..=end].to_vec()),
            (2, _) => words[at] = ["-", "?", "é", "()", "not", "forall", "=", "->", ":task", "and"][other % 10],
            _ => words[at] = words[alike],
        }
    }
    words.join(" ")
}

#[test]
fn mutated_files_load_plan_and_play_or_are_refused() {
    let (mut random, mut survivors) = (Random::new(1), 0);
    let limits = Limits::default().overridden(&["load_work=100000".into()]).unwrap();
    let (post, mut setup) = (problem(POST, limits).unwrap(), building(GUARD, &[("jam_s", Data::Number(1.0))]));
    let plan = post.solve().unwrap();
    setup.time_limit = Time::from_millis(2500);
    for round in 0..3000 {
        if let Ok(problem) = problem(&mutate(POST, &mut random), limits) {
            survivors += 1;
            problem.solve().into_iter().for_each(|plan| _ = problem.verify(&Source::new("plan", &plan)).unwrap());
        }
        _ = post.verify(&Source::new("plan", &mutate(&plan, &mut random)));
        if let Ok(blueprint) =
            minds::load(&mutate([GUARD, SWEEP][round % 2], &mut random), setup.stage.interface(), &[])
        {
            setup.cast.iter_mut().flatten().for_each(|casting| casting.blueprint = blueprint.clone());
            let outcome = (round % 6 < 2).then(|| Game::new(&setup, 1).play());
            assert!(outcome.is_none_or(|it| it.faults.is_empty()), "round {round}");
        }
    }
    assert!(survivors > 100, "{survivors}");
}
