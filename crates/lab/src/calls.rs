//! A command as a call in Python, for results whose scenario or data no command line can name.

use serde_json::json;

/// These stand in a command for what a program holds in memory.
pub(crate) const HELD_SCENARIO: &str = "<scenario>";
pub(crate) const HELD_DATA: &str = "<data>";
/// As `--set`, for values that it cannot spell: `NAME=` and a list in JSON.
pub(crate) const SET_LISTED: &str = "--set-listed";

/// Nothing if the command line can say all of `words`, which are a command's name, its scenario and its options.
pub(crate) fn call(words: &[&str]) -> Option<String> {
    let [function, scenario, rest @ ..] = words else { return None };
    if *scenario != HELD_SCENARIO && !rest.contains(&HELD_DATA) && !rest.contains(&SET_LISTED) {
        return None;
    }
    let (mut arguments, mut profiles) = (Vec::new(), Vec::new());
    let (mut parameters, mut limits, mut varied) = (Vec::new(), Vec::new(), Vec::new());
    let mut rest = rest.iter().copied();
    while let Some(word) = rest.next() {
        let value = if word.starts_with("--") && word != "--each-person" { rest.next()? } else { "" };
        let (name, given) = value.split_once('=').unwrap_or_default();
        let entry = |text: String| format!("{}: {text}", json!(name));
        match word {
            "--set" if given.contains(',') && matches!(*function, "playtest" | "fit") => {
                parameters.push(entry(format!("[{}]", Vec::from_iter(given.split(',').map(literal)).join(", "))));
            }
            "--set" => parameters.push(entry(literal(given))),
            SET_LISTED => parameters.push(entry(given.into())),
            "--limit" => limits.push(entry(given.into())),
            "--vary" => varied.push(entry(bounds(given))),
            "--profile" => profiles.push(object(value)),
            "--each-person" => arguments.push("each_person=True".into()),
            "--human" | "--role" | "--shard" => arguments.push(format!("{}={}", &word[2..], object(value))),
            _ if word.starts_with("--") => arguments.push(format!("{}={value}", &word[2..])),
            _ => arguments.push(object(word)),
        }
    }
    let dict =
        |key: &str, entries: &[String]| (!entries.is_empty()).then(|| format!("{key}={{{}}}", entries.join(", ")));
    arguments.extend(dict("parameters", &parameters).into_iter().chain(dict("vary", &varied)));
    let profiles = (!profiles.is_empty()).then(|| format!("profiles=[{}]", profiles.join(", ")));
    let scenario = match Vec::from_iter(profiles.into_iter().chain(dict("limits", &limits))).join(", ") {
        own if own.is_empty() => object(scenario),
        own => format!("mindwright.Scenario({}, {own})", object(scenario)),
    };
    arguments.insert(0, scenario);
    Some(format!("mindwright.{function}({})", arguments.join(", ")))
}

pub(crate) fn is_call(command: &str) -> bool {
    command.starts_with("mindwright.")
}

/// What a report adds about its `command`, if that is a call.
pub(crate) fn legend(command: &str) -> &'static str {
    match is_call(command) {
        true => " This one is a call in Python, and its variables stand for the objects that were given then.",
        false => "",
    }
}

fn object(word: &str) -> String {
    if matches!(word, HELD_SCENARIO | HELD_DATA) {
        word.trim_matches(['<', '>']).into()
    } else {
        json!(word).to_string()
    }
}

/// A parameter's value. It is a number only if Python would spell that the same way again.
fn literal(word: &str) -> String {
    let is_plain = |x: f64| x == 0.0 && word == "0" || (1e-4..1e15).contains(&x.abs()) && x.to_string() == word;
    match word {
        "true" => "True".into(),
        "false" => "False".into(),
        _ if word.parse().is_ok_and(is_plain) => word.into(),
        _ => json!(word).to_string(),
    }
}

/// From `LOW:HIGH`, and perhaps `:log` and `:whole`.
fn bounds(given: &str) -> String {
    let parts =
        given.split(':').enumerate().map(|(at, part)| if at < 2 { part.into() } else { format!("{part}=True") });
    format!("mindwright.Vary({})", Vec::from_iter(parts).join(", "))
}

#[cfg(test)]
mod tests {
    use super::call;

    #[test]
    fn only_what_is_held_in_memory_makes_a_call() {
        for (command, expected) in [
            ("playtest a.toml --runs 3 --human b.csv", None),
            (
                "playtest <scenario> --runs 3 --set a=1,2.5,007,true --shard 1/2",
                Some(r#"mindwright.playtest(scenario, runs=3, shard="1/2", parameters={"a": [1, 2.5, "007", True]})"#),
            ),
            (
                "run <scenario> --seed 4 --set a=x,y --limit games=5 --profile p.toml",
                Some(
                    r#"mindwright.run(mindwright.Scenario(scenario, profiles=["p.toml"], limits={"games": 5}), seed=4, parameters={"a": "x,y"})"#,
                ),
            ),
            (
                "fit set <data> --vary :rt=-3:0 --vary n=1:9:log:whole --each-person",
                Some(
                    r#"mindwright.fit("set", data, each_person=True, vary={":rt": mindwright.Vary(-3, 0), "n": mindwright.Vary(1, 9, log=True, whole=True)})"#,
                ),
            ),
        ] {
            assert_eq!(call(&Vec::from_iter(command.split(' '))).as_deref(), expected);
        }
    }
}
