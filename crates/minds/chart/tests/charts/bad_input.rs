//! Mistakes, loops, limits and damaged files.

use crate::scenarios::{GUARD, PATROL, WARY, building_with};
use crate::{PATHS, chart, load_alone, printed, small_limits};
use mindwright_battery::cast_all;
use mindwright_core::{Diagnostics, Limits, MindRequest, Random, Source, Time};
use mindwright_sim::{Game, Pace};
use std::sync::Arc;

fn problems(text: &str) -> String {
    let (source, shelf, mut problems) = (Source::new("a.scxml", text), Arc::default(), Diagnostics::default());
    mindwright_chart::load(&MindRequest::new(&source, &shelf, building_with(1.0).interface()), &mut problems);
    problems.to_string()
}

#[test]
fn every_mistake_is_reported_at_once_with_its_place_and_the_nearest_name() {
    let cases = [
        ("<transition target='hom'/>", 21, "did you mean `home`?"),
        ("<transtion/>", 2, "did you mean `transition`?"),
        ("<transition evnt='e' target='home'/>", 13, "did you mean `event`?"),
        ("<transition cond='self.amo > 0'/>", 24, "did you mean `ammo`?"),
        ("<transition cond='persn.length'/>", 19, "did you mean `person`?"),
        ("<transition cond='person.armed'/>", 26, "pick one"),
        ("<transition cond='room.some(r => r.last_vist)'/>", 36, "did you mean `last_visit`?"),
        ("<transition cond='self.room == \"hall\"'/>", 33, "never `hall`"),
        ("<transition cond='In(\"hme\")'/>", 23, "did you mean `home`?"),
        ("<transition event='noise' cond='_event.data.rom'/>", 45, "did you mean `room`?"),
        ("<transition event='nois'/>", 20, "did you mean `noise`?"),
        ("<transition event='change.self.helth'/>", 20, "did you mean `health`?"),
        ("<onentry><assign location='self.ammo' expr='6'/></onentry>", 28, "only the world can change"),
        ("<onentry><send event='e' delay='5'/></onentry>", 33, "is not a delay"),
        ("<invoke type='action' src='relod'/>", 28, "did you mean `reload`?"),
        ("<invoke type='action' src='go'/>", 28, "needs `room`"),
        ("<invoke src='go'/>", 14, "type=\"action\""),
        ("<invoke src='none.scxml'/>", 14, "there is no file none.scxml"),
        ("<state id='home'/>", 12, "already a state"),
        ("<state initial='home'><state/></state>", 17, "is not a state inside"),
        ("<state id='x'/><state id='y'><transition target='x y'/></state>", 50, "different regions"),
    ];
    let report = problems(&chart(&format!("<state id='home'>\n{}</state>", cases.map(|it| it.0).join("\n"))));
    for ((text, column, words), line) in cases.into_iter().zip(3..) {
        let is_it = |problem: &str| problem.contains(&format!("a.scxml:{line}:{column}\n")) && problem.contains(words);
        assert!(report.split("\n\n").any(is_it), "{text}\n{report}");
    }
}

#[test]
fn entities_come_only_from_the_file_itself() {
    let with = |declarations: &str| format!("<!DOCTYPE scxml [{declarations}]><scxml><final id='&e;'/></scxml>");
    let load = |text: &str| load_alone(text, &[("other.txt", "outside")], Limits::default());
    assert_eq!(printed(&load(&with("<!ENTITY e 'inside'>")).unwrap(), ""), "final: inside");
    assert!(
        load(&with("<!ENTITY e SYSTEM 'other.txt'>"))
            .err()
            .unwrap()
            .contains("only entities that this file spells out")
    );
    let wide =
        format!("<!DOCTYPE scxml [<!ENTITY e '{}'>]><scxml>{}</scxml>", "x".repeat(100_000), "&e;".repeat(100_000));
    assert!(load(&wide).err().unwrap().contains("source_mib"));
    assert!(problems("<scxml><state><transition cond='a && b'/></state></scxml>").contains("&amp;&amp;"));
}

#[test]
fn loops_meet_their_budget() {
    let scripts = ["while (true) try { for (;;); } catch (e) {}", "/(a+)+$/.test('a'.repeat(60) + 'b')"];
    let scripts = scripts.map(|it| format!("<script>{it}</script><state/>")).into_iter().filter(|_| PATHS.len() > 1);
    let loops = [
        "<state id='a'><transition target='a'/></state>",
        "<state id='a'><onentry><raise event='e'/></onentry><transition event='e' target='a'/></state>",
        "<state id='a'><onentry><send event='e'/></onentry><transition event='e' target='a'/></state>",
        "<state><invoke src='a.scxml'/><invoke src='a.scxml'/></state>",
    ];
    for body in loops.map(String::from).into_iter().chain(scripts) {
        let text = chart(&body);
        let fault = printed(&load_alone(&text, &[("a.scxml", &text)], small_limits()).unwrap(), "");
        assert!(
            fault.contains("--> a.scxml:") && (fault.contains("load_work") || fault.contains("memory_mib")),
            "{body}: {fault}"
        );
    }
}

#[test]
fn growth_meets_the_memory_limit_and_garbage_does_not() {
    for path in PATHS {
        let run = |step: &str| {
            let body = format!(
                "<datamodel><data id='x' expr='[1]'/><data id='n' expr='0'/></datamodel><state id='a'><onentry><script>{step}</script>
                 <send event='e' delay='1s'/></onentry><transition event='e' cond='n++ > 3000' target='z'/><transition event='e' target='a'/></state><final id='z'/>{path}"
            );
            printed(&load_alone(&chart(&body), &[], small_limits()).unwrap(), "")
        };
        assert!(run("x = x.concat(x)").contains("memory_mib"), "{path}");
        assert!(
            run("x = [x, [n + 'abcdefghij'].concat(1, 2, 3, 4, 5, 6, 7, 8, 9).map(it => [{it: it}, {}])]")
                .contains("memory_mib"),
            "{path}"
        );
        assert_eq!(run("x = [1, 2, 3, 4, 5, 6, 7, 8, 9].map(it => [{it: it}]); x[0].push(x)"), "final: z", "{path}");
    }
}

#[test]
fn deep_input_needs_little_stack() {
    let nest =
        |open: &str, inner: &str, close: &str, depth| format!("{}{inner}{}", open.repeat(depth), close.repeat(depth));
    let log = |expression: String| format!("<final id='z'><onentry><log expr='{expression}'/></onentry></final>");
    let cases = [
        (nest("<state><parallel>", "", "</parallel></state>", 495), "final: none"),
        (nest("<state>", "", "</state>", 50_000), "nesting"),
        (format!("<state><onentry>{}</onentry></state>", nest("<if cond='1'>", "", "</if>", 900)), "more than 64 deep"),
        (
            format!(
                "<final id='z'><onentry>{}</onentry></final>",
                nest("<if cond='1'>", "<log expr='5'/>", "</if>", 64)
            ),
            "5; final: z",
        ),
        (log(nest("[", "", "]", 45)), "]]; final: z"),
        (log(nest("(", "1", ")", 50_000)), ""),
        (log(nest("1+", "1", "", 50_000)), ""),
        (log("(a = [], a.push(a), a)".into()), "final: z"),
        ("<state><invoke src='a.scxml'/></state>".into(), "final: none"),
    ];
    let work = move || {
        for (body, expected) in cases {
            let text = chart(&body);
            let said =
                load_alone(&text, &[("a.scxml", &text)], Limits::default()).map_or_else(|it| it, |it| printed(&it, ""));
            assert!(said.contains(expected), "{said}");
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn damaged_files_are_refused_or_played() {
    let (stage, mut random, mut played) = (building_with(3.0), Random::new(1), 0);
    for round in 0..3000 {
        let mut words: Vec<&str> =
            [GUARD, PATROL, WARY][round % 3].split_inclusive([' ', '"', '.', '(', '\n']).collect();
        for _ in 0..1 + random.below(2) {
            let [at, other] = [0; 2].map(|_| random.below(words.len() as u64) as usize);
            match random.below(3) {
                0 => _ = words.remove(at),
                1 => words.insert(at, words[other]),
                _ => words[at] = words[other],
            }
        }
        let (source, shelf, mut problems) =
            (Source::new("a.scxml", &words.concat()), Arc::default(), Diagnostics::default());
        let request = MindRequest { limits: small_limits(), ..MindRequest::new(&source, &shelf, stage.interface()) };
        let blueprint = mindwright_chart::load(&request, &mut problems);
        assert!(
            blueprint.is_some() != problems.has_errors() && problems.iter().all(|it| it.location.is_some()),
            "{problems}"
        );
        if let Some(blueprint) = blueprint {
            Game::new(&cast_all(&stage, blueprint, Pace::Own, Time::from_millis(3000)), 1).play();
            played += 1;
        }
    }
    assert!(played > 100, "{played}");
}
