//! What if.

use super::*;

const PLAIN: [u64; 9] = [350, 400, 450, 850, 900, 950, 1350, 1400, 1450];

fn parent() -> Timeline {
    record(clerk::meadow(30, "7", ""), 100)
}

fn seeing(object: u32, attribute: Option<&str>, value: Option<&str>, is_lasting: bool) -> WhatIf {
    let (attribute, value) = (attribute.map(String::from), value.map(String::from));
    WhatIf { percepts: vec![PerceptChange { agent: 0, object, attribute, value, is_lasting }], ..WhatIf::default() }
}

fn setting(name: &str, value: &str) -> WhatIf {
    WhatIf { parameters: [(name.to_owned(), value.to_owned())].into_iter().collect(), ..WhatIf::default() }
}

#[test]
fn a_fork_that_changes_nothing_is_its_parent() {
    let mut parent = parent();
    for cursor in [At::Round(0), at(0), at(620), At::Round(17), At::Time(END)] {
        let (fork, reloaded) = parent.fork(cursor, &WhatIf::default(), Some(&clerk::meadow(30, "7", ""))).unwrap();
        let mut fork = finish(fork);
        let Comparison { difference, sides: [one, other] } = parent.compare(&mut fork);
        assert_eq!((difference, reloaded.handovers.len()), (None, 0));
        assert_eq!((one.digest, one.end.round, one.agents), (other.digest, other.end.round, other.agents));
    }
}

#[test]
fn a_percept_is_overridden_for_good_or_until_the_world_changes_it() {
    let mut parent = parent();
    let mut fork = finish(parent.fork(at(1120), &seeing(4, Some("hunger"), Some("9"), true), None).unwrap().0);
    assert_eq!(starts(&mut fork, 0), [&PLAIN[..6], &[1150, 1200, 1250, 1300, 1350, 1400, 1450]].concat());
    assert_eq!((starts(&mut fork, 1), starts(&mut parent, 0)), (PLAIN.to_vec(), PLAIN.to_vec()));
    let Comparison { difference, sides } = parent.compare(&mut fork);
    assert_eq!(difference.unwrap().actions.map(|it| it.unwrap().time), [ms(1350), ms(1150)]);
    assert_eq!(sides.map(|it| it.metrics[0].value.unwrap()), [18.0, 22.0]);

    let mut brief = finish(parent.fork(at(1120), &seeing(4, Some("hunger"), Some("9"), false), None).unwrap().0);
    let hunger = |it: &mut Timeline, time| it.frame(at(time), Some(0)).focus.unwrap().stores[0].items[0].value.clone();
    assert_eq!([1110, 1120, 1150, 100, 1130].map(|time| hunger(&mut brief, time)), ["2", "9", "3", "2", "9"]);
    assert_eq!(starts(&mut brief, 0), PLAIN);
}

#[test]
fn a_hidden_object_takes_its_links_with_it_and_stays_hidden_from_a_new_mind() {
    // The dabbler faults at any change that does not fit its picture.
    let mut parent = record(clerk::parse(&format!("{YARD}pace_ms = 40"), ""), 100);
    let mut fork = finish(parent.fork(at(50), &seeing(2, None, None, true), None).unwrap().0);
    let percepts = fork.frame(at(90), Some(0)).focus.unwrap().percepts;
    assert_eq!(Vec::from_iter(percepts.iter().map(|it| it.object)), [0, 1, 3, 4, 5, 6, 7, 8]);
    assert!(percepts.iter().flat_map(|it| &it.attributes).all(|it| it.link != Some(2)));
    assert_eq!(fork.status().faults, []);

    let mut hidden = finish(self::parent().fork(at(100), &seeing(1, None, None, true), None).unwrap().0);
    let mut renewed = finish(hidden.fork(at(500), &setting("who", "glutton"), None).unwrap().0);
    assert_eq!(renewed.frame(at(600), Some(0)).focus.unwrap().percepts.len(), 4);
    assert_eq!(Vec::from_iter(renewed.status().changes.iter().map(|it| it.time)), [ms(100), ms(500)]);
}

#[test]
fn changed_sources_give_new_minds_from_the_cursor_on() {
    let (fork, reloaded) = parent().fork(at(620), &WhatIf::default(), Some(&clerk::meadow(30, "9", ""))).unwrap();
    let mut fork = finish(fork);
    assert_eq!((starts(&mut fork, 1), reloaded.handovers.len()), (vec![350, 400, 450, 950, 1450], 2));
    let bars = fork.window(1, ms(0), END, ALL).bars;
    let days = bars.iter().filter(|it| it.lane == "day").map(|it| (it.start, it.end.unwrap()));
    assert_eq!(Vec::from_iter(days), [(ms(0), ms(620)), (ms(620), ms(1500))]);
}

#[test]
fn what_cannot_change_is_refused_with_the_way_out() {
    let mut parent = parent();
    for (what, words) in [
        (setting("ticks", "10"), "from the start"),
        (setting("tics", "10"), "did you mean `ticks`"),
        (setting("ticks", "1:3:1"), "one value"),
        (seeing(9, None, None, true), "no object #9"),
        (seeing(4, Some("hungr"), None, true), "did you mean `hunger`"),
        (seeing(0, Some("content"), Some("fruitt"), true), "did you mean `fruit`"),
        (seeing(4, None, Some("1"), true), "needs the attribute"),
    ] {
        let problem = parent.fork(at(620), &what, None).err().unwrap().to_string();
        assert!(problem.contains(words), "{problem}");
    }
    let mut short = finish(parent.fork(At::Round(0), &setting("ticks", "10"), None).unwrap().0);
    let difference = parent.compare(&mut short).difference.unwrap();
    assert_eq!((difference.time, &difference.actions[1]), (ms(850), &None));
}
