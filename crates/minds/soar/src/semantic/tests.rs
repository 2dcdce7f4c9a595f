use super::search::Cue;
use super::store::{ConceptId, Fact, Feature, Term};
use crate::agent::Agent;
use mindwright_core::{Limits, Random, Share, saved};

fn agent_after(commands: &str) -> Agent {
    let mut agent = Agent::new(Limits::default());
    agent.execute(commands).unwrap();
    agent
}

/// Stores, accesses and queries at random, and answers each query by looking at every fact too.
#[test]
fn a_query_finds_what_a_scan_of_the_whole_store_finds() {
    for (seed, mode) in (0..60).zip(["recency", "frequency", "base-level"].into_iter().cycle()) {
        let (mut random, mut agent) = (Random::new(seed), agent_after(&format!("smem --set activation-mode {mode}")));
        let values: Vec<_> = (0..5).map(|n| agent.symbols.int(n)).collect();
        let concepts: Vec<ConceptId> = (0..20).map(|_| agent.semantic.store.create()).collect();
        let fact = |random: &mut Random| {
            Fact::new(values[random.below(3) as usize], Term::Constant(values[random.below(5) as usize]))
        };
        for _ in 0..150 {
            let (semantic, concept) = (&mut agent.semantic, concepts[random.below(20) as usize]);
            let facts = (0..random.below(4)).map(|_| fact(&mut random)).collect();
            match random.below(4) {
                0 => semantic.store.extend(concept, facts),
                1 => semantic.store.replace(concept, facts),
                2 => semantic.activate_stored(concept),
                _ => semantic.access(Some(concept)),
            }
            let [wanted, unwanted]: [Feature; 2] = [fact(&mut random), fact(&mut random)]
                .map(|it| (it.attribute, (random.below(3) > 0).then_some(it.value)));
            let with = |concept: ConceptId, (attribute, value): Feature| {
                let is_it = move |it: &&Fact| it.attribute == attribute && value.is_none_or(|value| value == it.value);
                semantic.store[concept].facts.iter().filter(is_it).map(move |it| (it.stamp, concept))
            };
            let allowed = concepts.iter().filter(|concept| with(**concept, unwanted).next().is_none());
            let expected = (allowed.flat_map(|concept| with(*concept, wanted)))
                .max_by_key(|(stamp, concept)| (semantic.usage.height_of(*concept, *stamp), *stamp))
                .map(|(_, concept)| concept);
            let cue = Cue { wanted: [wanted][..].into(), unwanted: [unwanted][..].into(), ..Cue::default() };
            for count in [1, 20] {
                assert_eq!(agent.search(&cue, count).first().copied(), expected, "seed {seed}, count {count}");
            }
        }
    }
}

#[test]
fn an_instance_saves_only_what_it_changed_and_leaves_its_image_alone() {
    let clauses: String = (1..=2000).map(|n| format!("(@{n} ^number {n} ^square {})", n * n)).collect();
    let mut image = agent_after(&format!("smem --add {{{clauses}}}"));
    image.freeze();
    let mut instance = image.clone();
    instance.execute("smem --add {(@7 ^lucky yes)}").unwrap();
    instance.semantic.access(instance.semantic.store.find(7));
    let bytes = saved::encode(&instance.semantic);
    assert!(bytes.len() < 1000, "{} bytes", bytes.len());
    instance.semantic = saved::decode(&bytes).unwrap();
    instance.semantic.attach(&image.semantic);
    let query = "smem --query {(<cue> ^number <any> -^square 4000000)}";
    assert_eq!(instance.execute(query).unwrap(), "(@7 ^lucky yes ^number 7 ^square 49 [+1.000])\n");
    assert_eq!(image.execute(query).unwrap(), "(@1999 ^number 1999 ^square 3996001 [+0.000])\n");
    assert_eq!(image.memories_text("7", 1), "(@7 ^number 7 ^square 49 [+0.000])\n");
}

#[test]
fn an_export_keeps_every_value_and_weight() {
    let command = "smem --add {\n(@1 ^big 100000000000000000000.0 ^to @2 (0.25) @9 (0.75) ^|a b| |S1|)\n\
                   (@2 ^back @1 ^small 0.000000001 ^whole -3)\n}\n";
    assert_eq!(agent_after(command).export_text(None), command);
}

#[test]
fn bad_commands_say_what_is_wrong_and_change_nothing() {
    for (command, complaint) in [
        ("smem --set database file", "database files are not supported"),
        ("smem --backup copy.db", "no database"),
        ("smem --add {(<a> ^name wolf) (<b> ^name)}", "expected a value"),
        ("smem --add {(<a> ^name wolf (<b> ^name bear)}", "the weight of a link"),
        ("smem --add {(@0 ^name wolf)}", "numbered from 1"),
        ("smem --add {(<a> ^<b> wolf)}", "expected an attribute"),
        ("smem --query {(<a> ^name wolf) (<b> ^kind beast)}", "the same in every clause"),
        ("smem --remove {(@wolf)}", "no long-term memory `@wolf`"),
        ("smem --set spreading on", "base-level"),
    ] {
        let mut agent = agent_after("");
        let problems = agent.execute(command).unwrap_err();
        assert!(problems.first_error().unwrap().message.contains(complaint), "{command}: {problems:?}");
        assert_eq!(agent.memories_text("", 1), "");
    }
}
