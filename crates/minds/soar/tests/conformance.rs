//! Each `conformance/NAME.soar` must give the transcript that Soar 9.6.5 gave, which is `NAME.out`.
//!
//! Transcripts are compared word by word. A printed rule is compared without its name, the names of its variables, or
//! the order and grouping of its conditions and actions; and rules that are printed together are a set.

use mindwright_core::{Limits, Map, Shelf, Source};
use mindwright_soar::Session;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

fn is_variable(word: &str) -> bool {
    word.strip_prefix('<').is_some_and(|rest| rest.starts_with(char::is_alphabetic) && rest.ends_with('>'))
}

/// The words of each attribute's test or action, after its side of the rule, its sign and its identifier.
fn facts(rule: &str) -> Vec<Vec<String>> {
    let spaced = rule.replace('(', " ( ").replace(')', " ) ");
    let (mut facts, mut side, mut depth) = (Vec::<Vec<String>>::new(), "if", 0);
    let (mut previous, mut owner, mut is_negated, mut is_open) = ("", None, false, false);
    for word in spaced.split_whitespace() {
        depth += i32::from(word == "(") - i32::from(word == ")");
        let attribute = word.strip_prefix('^').or_else(|| word.strip_prefix("-^")).filter(|_| depth == 1);
        match (word, attribute, owner) {
            ("-->", ..) => side = "then",
            ("(", ..) if depth == 1 => (owner, is_negated, is_open) = (None, previous == "-", false),
            _ if depth == 0 || word == "state" && owner.is_none() => {}
            (_, _, None) => owner = Some(word),
            (_, Some(attribute), Some(owner)) => {
                let sign = if is_negated || word.starts_with('-') { "-" } else { "" };
                facts.push([side, sign, owner, attribute].map(String::from).into());
                is_open = true;
            }
            _ => facts.last_mut().filter(|_| is_open).into_iter().for_each(|fact| fact.push(word.into())),
        }
        previous = word;
    }
    facts
}

/// Names each variable after the way that it is used, again and again until neighbours are told apart.
fn canonical(rule: &str) -> String {
    let facts = facts(rule);
    let mut colours: Map<&String, u64> =
        facts.iter().flatten().filter(|it| is_variable(it)).map(|it| (it, 0)).collect();
    let painted = |colours: &Map<&String, u64>, own: Option<&String>| {
        let paint = |word: &String| match colours.get(word) {
            Some(_) if Some(word) == own => "<self>".into(),
            Some(colour) => format!("<{:x}>", colour),
            None => word.clone(),
        };
        let uses = facts.iter().filter(|fact| own.is_none_or(|own| fact.contains(own)));
        let mut lines: Vec<String> = uses.map(|fact| fact.iter().map(paint).collect::<Vec<_>>().join(" ")).collect();
        lines.sort();
        lines.join(" ; ")
    };
    for _ in 0..colours.len() {
        colours =
            colours.keys().map(|name| (*name, colours.hasher().hash_one(painted(&colours, Some(name))))).collect();
    }
    painted(&colours, None)
}

fn words(transcript: &str) -> Vec<String> {
    let (mut words, mut rules, mut lines) = (Vec::new(), Vec::new(), transcript.lines().chain([""]));
    while let Some(line) = lines.next() {
        if line.starts_with("sp {") {
            rules.push(canonical(&lines.by_ref().take_while(|line| *line != "}").collect::<Vec<_>>().join("\n")));
        } else {
            rules.sort();
            words.extend(rules.drain(..).chain(line.split_whitespace().map(String::from)));
        }
    }
    words
}

fn check_all(prepare: fn(&mut Session)) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance");
    let mut cases: Vec<PathBuf> = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    cases.retain(|path| path.extension().is_some_and(|extension| extension == "soar"));
    cases.sort();
    let differs = |case: &&PathBuf| {
        let mut session = Session::new(Limits::default(), 1);
        session.grant(Arc::new(Shelf::on_disk(&folder)));
        prepare(&mut session);
        let actual = session.transcript(&Source::read(case, &Limits::default()).unwrap());
        let expected = std::fs::read_to_string(case.with_extension("out")).unwrap();
        let differs = words(&expected) != words(&actual);
        if differs {
            println!("=== {}\n--- expected\n{expected}--- actual\n{actual}", case.display());
            session.take_problems().iter().for_each(|problem| println!("{problem}"));
        }
        differs
    };
    let different: Vec<_> = cases.iter().filter(differs).filter_map(|case| case.file_stem()).collect();
    assert!(!cases.is_empty() && different.is_empty(), "these differ: {different:?}");
}

#[test]
fn every_case_gives_the_references_transcript() {
    check_all(|_| {});
}

#[test]
fn collecting_after_every_wave_changes_nothing() {
    check_all(Session::collect_always);
}

#[test]
fn rules_are_compared_by_their_structure() {
    let rule = |body: &str| words(&format!("sp {{name\n{body}\n}}\n"));
    let first = rule("(state <s> ^a <x> ^b <y>)\n(<x> -^c 1)\n-->\n(<y> ^d (+ <x> 1) +)");
    assert_eq!(first, rule("(state <t> ^b <p>)\n-(<q> ^c 1)\n(<t> ^a <q>)\n-->\n(<p> ^d (+ <q> 1) +)"));
    assert_ne!(first, rule("(state <s> ^a <x> ^b <y>)\n(<y> -^c 1)\n-->\n(<y> ^d (+ <x> 1) +)"));
    assert_ne!(first, rule("(state <s> ^a <x> ^b <y>)\n(<x> ^c 1)\n-->\n(<y> ^d (+ <x> 1) +)"));
}
