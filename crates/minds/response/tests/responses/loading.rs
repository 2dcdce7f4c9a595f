//! What is refused, what is forgiven, and what it is told.

use crate::{CHATTER, GUARD, building, listed};
use mindwright_battery::{Rig, yard};
use mindwright_core::{Diagnostics, Limits, MindRequest, Random, Shelf, Source};
use mindwright_response::{Query, ResponseRules};

const KNOWN: &str = "criterion IsHurt hurt 1\nresponse Ouch speak ouch\nenumeration State { Idle 1 }\n";

#[test]
fn a_mistake_is_an_error_in_our_files_and_a_warning_in_a_games() {
    for (text, place, words) in [
        ("rule R { criteria IsHrut\n response Ouch }", "4:19", "did you mean `IsHurt`"),
        ("rule R { criteria IsHurt\n response Oucj }", "5:11", "did you mean `Ouch`"),
        ("rule R { criteria Late }\ncriterion Late a 1", "4:19", "used before it is defined"),
        ("criterion C state [State::Idel]", "4:19", "did you mean `State::Idle`"),
        ("criterion C { IsHurt IsHurd }", "4:22", "did you mean `IsHurt`"),
        ("criterion C a 1 requird", "4:17", "did you mean `required`"),
        ("criterion C a >many", "4:15", "a bound is a number"),
        ("criterion C concept\" \"x\"", "4:20", "not an opening"),
        ("criterion ISHURT a 1", "4:11", "a second time"),
        ("response G { speak a speakonse }", "4:22", "did you mean `speakonce`"),
        ("response G { speak a delay soon }", "4:28", "not a time"),
        ("response G { speak a odds 101 }", "4:22", "from 0 to 100"),
        ("response G { speak \"a }\n}", "4:20", "not closed"),
        ("response G { response H }\nresponse H { response G }", "5:23", "leads back to itself"),
        ("rule R { critera IsHurt a }", "4:10", "did you mean `criteria`"),
        ("rule R { a 1 applyContext \"k:++x\" }", "4:27", "cannot be read"),
        ("#include \"gone.txt\"", "4:10", "no file `gone.txt`"),
    ] {
        let text = format!("{KNOWN}{text}");
        let errors = listed(&ResponseRules::parse("a.talker", &text).expect_err(&text));
        let warnings = listed(ResponseRules::parse("a.txt", &text).unwrap().warnings());
        for (found, start) in [(errors, "Error a.talker"), (warnings, "Warning a.txt")] {
            let is_it = |line: &str| line.starts_with(&format!("{start}:{place}:")) && line.contains(words);
            assert!(found.lines().any(is_it), "{text}\n{found}");
        }
    }
}

#[test]
fn a_rule_with_an_unknown_name_is_left_out_and_the_others_work() {
    let text = format!("{KNOWN}rule Bad {{ criteria IsHurt Nope }}\nRULE \"Good\"\n{{\nCriterion ishurt // why\n}}");
    assert_eq!(ResponseRules::parse("a.txt", &text).unwrap().best(&Query::default().with("hurt", 1)).rules, ["Good"]);
}

#[test]
fn what_cannot_be_read_is_an_error_in_any_file_and_all_are_told_at_once() {
    let text = "respnse A { speak a }\nrule B { a 1\nrule C\ncriterion\n{ }";
    let found = listed(&ResponseRules::parse("a.txt", text).unwrap_err());
    for words in [
        "1:1: `respnse` starts nothing here (did you mean `response`?)",
        "2:8: this `{` has no",
        "3:6: expected `{`",
        "4:1:",
    ] {
        assert!(found.contains(&format!("Error a.txt:{words}")), "{words}\n{found}");
    }
}

fn read(files: &[(String, String)]) -> Result<ResponseRules, Diagnostics> {
    let sources = files.iter().map(|(name, text)| (name.clone(), Source::new(name, text)));
    let (shelf, limits) = (Shelf::holding("/game/mod", sources.collect()), Limits::default());
    ResponseRules::load(&shelf.read(&files[0].0, &limits)?, &shelf, &files[0].0, limits)
}

#[test]
fn includes_are_found_as_in_a_game_and_read_once() {
    let own =
        |files: &[(&str, &str)]| files.iter().map(|(name, text)| ((*name).into(), (*text).into())).collect::<Vec<_>>();
    let first = "#include \"Talker\\Heavy.TXT\"\n#include \"heavy.txt\"\nrule R { criteria IsHurt response Ouch }";
    let rules = read(&own(&[("scripts/talker/all.txt", first), ("scripts/talker/heavy.txt", KNOWN)])).unwrap();
    assert_eq!((rules.files().len(), listed(rules.warnings())), (2, String::new()));
    let ring = read(&own(&[("a.talker", "#include b.talker"), ("b.talker", "#include a.talker")]));
    assert!(listed(&ring.unwrap_err()).contains("a.talker includes b.talker includes a.talker"));
    let far = read(&own(&[("a.txt", "#include ../../b.txt"), ("/b.txt", "")]));
    assert!(listed(&far.unwrap_err()).contains("out of reach"));
    let chain: Vec<_> = (0..100).map(|n| (format!("{n}.txt"), format!("#include {}.txt", n + 1))).collect();
    assert!(listed(&read(&chain).unwrap_err()).contains("more than 64 deep"));
}

#[test]
fn names_and_values_are_checked_against_the_role() {
    let stage = building();
    let check = |name: &str, text: &str| {
        let (source, shelf, mut problems) = (Source::new(name, text), Default::default(), Diagnostics::default());
        let is_loaded =
            mindwright_response::load(&MindRequest::new(&source, &shelf, stage.interface()), &mut problems).is_some();
        assert_eq!(is_loaded, !problems.has_errors());
        listed(&problems)
    };
    assert_eq!(check("guard.talker", GUARD), "");
    assert!(check("chatter.talker", CHATTER).lines().all(|line| line.contains("no `talk` message")));
    for (text, start, words) in [
        ("rule R { person.armd 1 }", "Error a.talker:1:10", "did you mean `armed`"),
        ("rule R { persn.armed 1 }", "Error a.talker:1:10", "did you mean `person`"),
        ("rule R { ammo.left 1 }", "Error a.talker:1:10", "holds a number"),
        ("rule R { amo 1 }", "Warning a.talker:1:10", "did you mean `ammo`"),
        ("rule R { room z }", "Error a.talker:1:15", "never `z`"),
        ("rule R { person.near yes }", "Error a.talker:1:22", "true or false"),
        ("rule R { concept go.don }", "Warning a.talker:1:18", "did you mean `go.done`"),
        ("response A do relod", "Error a.talker:1:15", "did you mean `reload`"),
        ("response A do go", "Error a.talker:1:15", "needs `room`"),
        ("response A do go rom=a", "Error a.talker:1:18", "did you mean `room`"),
        ("response A do go room=zz", "Error a.talker:1:18", "never `zz`"),
        ("response A do go room=a room=b", "Error a.talker:1:25", "twice"),
        ("response A speak a fire it Open 0", "Error a.talker:1:28", "no action `Open`"),
        ("pick P persn { near 1 }", "Error a.talker:1:8", "did you mean `person`"),
        ("pick P noise { }", "Error a.talker:1:8", "an event"),
        ("pick P room { least distanse }", "Error a.talker:1:21", "did you mean `distance`"),
        ("pick P room { name $P.name }", "Error a.talker:1:8", "only the picks above"),
    ] {
        let found = check("a.talker", text);
        assert!(found.lines().any(|line| line.starts_with(start) && line.contains(words)), "{text}\n{found}");
    }
}

#[test]
fn long_chains_need_no_stack_and_groups_that_swell_meet_the_limit() {
    let chain = |link: fn(u32) -> String| (1..20_000).map(link).collect::<String>();
    let groups = chain(|n| format!("response G{n} response G{}\n", n - 1));
    let doubled = chain(|n| format!("criterion C{n} {{ C{0} C{0} }}\n", n - 1));
    let text =
        format!("response G0 speak a\n{groups}criterion C0 a 1\n{doubled}rule R {{ criteria C19999 response G19999 }}");
    let mut speaker = mindwright_response::Speaker::new(&crate::rules(&text), 1);
    assert_eq!(speaker.respond(&Query::default().with("a", 1), 0.0, &mut Default::default()).unwrap().text, "a");
    let swelling = chain(|n| format!("criterion T{n} a {n}\ncriterion C{n} {{ C{} T{n} }}\n", n - 1));
    let (source, limits) = (Source::new("a.txt", &swelling), Limits::default().overridden(&["memory_mib=8".into()]));
    assert!(
        listed(&ResponseRules::load(&source, &Shelf::default(), "a.txt", limits.unwrap()).unwrap_err())
            .contains("memory_mib")
    );
}

#[test]
fn no_mutation_of_a_file_panics() {
    let pieces =
        ["{", "}", "\"", "\n", "$", "${", "=", ":", ",", ".", "é", "1e308", "-1", "/*", "then self", "weight", "[a::"];
    let (stages, mut loaded) = ([building(), yard::stage(yard::Options { open: true, ..Default::default() })], 0);
    for seed in 0..3000 {
        let random = &mut Random::new(seed);
        let mut text = [GUARD, GUARD, CHATTER, crate::minds::WORKER][random.below(4) as usize].to_owned();
        for _ in 0..=random.below(3) {
            let [at, from] = [(); 2].map(|()| text.floor_char_boundary(random.below(text.len() as u64) as usize));
            let [end, to] = [at, from].map(|start| text.floor_char_boundary(start + random.below(12) as usize));
            let piece = [pieces[random.below(pieces.len() as u64) as usize], &text[from..to], ""]
                [random.below(3) as usize]
                .to_owned();
            text.replace_range(at..end, &piece);
        }
        let interface = stages[seed as usize % 2].interface();
        if let Ok(blueprint) = mindwright_battery::load(mindwright_response::load, "a.txt", &text, interface) {
            let mut rig = Rig::new(&*blueprint, interface, seed);
            loaded += u32::from((0..3).all(|second| rig.step(second * 1000, &[]).is_ok()));
        }
    }
    assert!(loaded > 500, "{loaded}");
}
