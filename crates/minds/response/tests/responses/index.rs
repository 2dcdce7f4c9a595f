//! Matchers and scores, and the index against a scan.

use crate::rules;
use mindwright_core::Random;
use mindwright_response::Query;

#[test]
fn matchers_read_facts_as_the_format_says() {
    for (matcher, holding, failing) in [
        ("Smg", "smg|SMG", "|smg1|0"),
        ("1", "1|1.0|+1|true", "|2|one"),
        ("0", "0|-0|0.0|false", "|word"),
        ("", "", "0|a"),
        ("!=", "0|a", ""),
        ("!=0", "1|-2", "|0|word"),
        ("!=1", "|0|word", "1"),
        ("!=Smg, short", "|smg|0", "SMG, Short"),
        ("!=a,!=b", "|c", "a|b"),
        (">0", "0.1", "|0|word"),
        ("<1", "|word|0", "1"),
        ("=>98", "98|99", "97"),
        (">10, <=50", "10.5|50", "|10|51"),
        (">0,<=.5", ".5", "0.6"),
        ("[state::Alert]", "2|[State::alert]", "1"),
        (">=[State::Idle],<[State::Alert]", "1|1.5", "0|2"),
        ("<$other", "6", "7"),
        ("$other", "7", "6|"),
        ("$$other", "$other", "7"),
    ] {
        let enumeration = "enumeration State { \"Idle\" \"1\"\n \"Alert\" \"2\" }";
        let rules = rules(&format!("{enumeration}\nrule R {{ fact \"{matcher}\" }}"));
        let holds = |value: &str| {
            let query = Query::default().with("other", 7);
            !rules.best(&if value.is_empty() { query } else { query.with("FACT", value) }).rules.is_empty()
        };
        holding.split('|').for_each(|value| assert!(holds(value), "`{value}` against `{matcher}`"));
        failing.split('|').for_each(|value| assert!(!holds(value), "`{value}` against `{matcher}`"));
    }
}

#[test]
fn a_score_sums_weights_and_only_a_required_criterion_rules_out() {
    let definitions = "criterion A a 1\ncriterion B b 1 weight 2.5\ncriterion NeedC c 1 required weight 0\n\
        criterion Minus a 1 weight -2\ncriterion Tiny a 1 weight 0.0009\ncriterion Small a 1 weight 0.001\n\
        criterion Both { A B }\ncriterion Twice { Both A } weight 2\ncriterion Either required { B NeedC }\n";
    for (criteria, facts, score) in [
        ("A B", "a b", 3.5),
        ("A B", "b", 2.5),
        ("A B", "a b*4", 11.0),
        ("A NeedC", "a", 0.0),
        ("A NeedC", "a c", 1.0),
        ("NeedC", "c", 0.0),
        ("B Minus", "a b", 0.5),
        ("A Minus", "a", 0.0),
        ("Tiny", "a", 0.0),
        ("Small", "a", 0.001),
        ("Both", "a b", 3.5),
        ("Twice", "a b", 9.0),
        ("A Either", "a", 0.0),
        ("A Either", "a b", 3.5),
    ] {
        let query = facts.split(' ').map(|fact| fact.split_once('*').unwrap_or((fact, "1")));
        let query =
            query.fold(Query::default(), |query, (name, weight)| query.weighted(name, 1, weight.parse().unwrap()));
        let rules = rules(&format!("{definitions}rule R {{ criteria {criteria} }}"));
        assert_eq!((rules.best(&query).score, rules.best_by_scan(&query).score), (score, score), "{criteria}: {facts}");
    }
}

#[test]
fn sums_that_are_equal_on_paper_tie() {
    let rules = rules("rule A { a 1 weight 0.1\n b 1 weight 0.2 }\nrule B { a 1 weight 0.3 }");
    assert_eq!(rules.best(&Query::default().with("a", 1).with("b", 1)).rules, ["A", "B"]);
}

fn any<'a>(random: &mut Random, among: &[&'a str]) -> &'a str {
    among[random.below(among.len() as u64) as usize]
}

const KEYS: [&str; 9] = ["concept", "concept", "a", "b", "c", "d", "e", "f", "g"];

fn made_up_rules(random: &mut Random) -> String {
    let (mut text, count, required_share) = (String::new(), 2 + random.below(25), random.unit());
    let names = |random: &mut Random, most, among| -> String {
        (0..=random.below(most)).map(|_| format!(" C{}", random.below(among))).collect()
    };
    for number in 0..count {
        let matchers = ["0", "1", "1.0", "x", "X", "y", "\"\"", "1", "x", "!=1", "!=x", ">0", "\">=0,<2\"", "$a"];
        let body = match number > 1 && random.below(6) == 0 {
            true => format!("{{{} }}", names(random, 3, number)),
            false => format!("{} {}", any(random, &KEYS), any(random, &matchers)),
        };
        let weight = any(random, &["1", "1", "1", "0", "0.1", "0.2", "0.3", "0.0005", "10", "-1"]);
        let required = if random.unit() < required_share { "required" } else { "" };
        text += &format!("criterion C{number} {body} weight {weight} {required}\n");
    }
    for number in 0..=random.below(60) {
        let most = [3, 3, 12][random.below(3) as usize];
        text += &format!("rule R{number} {{ criteria{} }}\n", names(random, most, count));
    }
    text
}

#[test]
fn the_index_gives_the_scans_rules_and_score() {
    let (mut answered, mut tied) = (0, 0);
    for seed in 0..400 {
        let random = &mut Random::new(seed);
        let text = made_up_rules(random);
        let rules = rules(&text);
        for turn in 0..50 {
            let blind = KEYS.iter().fold(Query::default(), |query, key| {
                let weight = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.5, 7.0][random.below(9) as usize];
                query.weighted(key, any(random, &["", "0", "1", "1", "2", "x", "x", "Y"]), weight)
            });
            let query = if turn % 2 == 0 { blind } else { rules.sample_query(random.bits()) };
            let (indexed, scanned) = (rules.best(&query), rules.best_by_scan(&query));
            assert_eq!((&indexed.rules, indexed.score), (&scanned.rules, scanned.score), "{text}{query:?}");
            answered += usize::from(!scanned.rules.is_empty());
            tied += usize::from(scanned.rules.len() > 1);
        }
    }
    assert!(answered > 10_000 && tied > 2000, "{answered} answered, {tied} tied");
}

#[test]
fn a_query_costs_the_same_however_many_other_rules_there_are() {
    for required in ["required", ""] {
        let tested = |count: u32| {
            let rule = |n| format!("criterion C{n} concept c{n} {required}\nrule R{n} {{ criteria Who C{n} }}\n");
            let rules =
                rules(&format!("criterion Who who me {required}\n{}", (0..count).map(rule).collect::<String>()));
            let best = rules.best(&Query::new("c7").with("who", "me"));
            assert_eq!(best.rules, ["R7"]);
            best.tested
        };
        assert_eq!([tested(10), tested(2000)], [2, 2]);
    }
}
