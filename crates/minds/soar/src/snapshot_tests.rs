//! An agent that is cloned, or saved and restored, after every wave and phase goes on as one that is left alone.
//! The agents are the conformance cases, so every module is covered.

use crate::Session;
use crate::agent::Agent;
use crate::commands::Script;
use mindwright_core::{Limits, Share, Source, saved};
use std::path::Path;

/// How many waves and phases are followed from the start of each run.
const STEPS: usize = 40;

/// Takes one step, and gives what is printed.
fn step(agent: &mut Agent) -> Option<String> {
    agent.trace.capture(Some(String::new()));
    agent.run_phase(true);
    agent.start_line();
    agent.trace.capture(None)
}

fn check_from(start: &Agent, case: &Path) {
    let mut image = start.clone();
    image.freeze();
    let (mut unbroken, mut cloned, mut restored) = (image.clone(), image.clone(), image.clone());
    for count in 0..STEPS {
        if unbroken.cycle.halt.is_some() {
            break;
        }
        (cloned, restored) = (cloned.clone(), saved::decode(&saved::encode(&restored)).unwrap());
        restored.attach(&image);
        let printed = step(&mut unbroken);
        assert_eq!([step(&mut cloned), step(&mut restored)], [printed.clone(), printed], "{case:?}, step {count}");
    }
    let [unbroken, cloned, restored] = [unbroken, cloned, restored].map(|agent| saved::encode(&agent));
    assert!(cloned == unbroken && restored == unbroken, "{case:?} ends in another state");
}

#[test]
fn a_copy_goes_on_as_the_original_does() {
    let (folder, mut runs) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance"), 0);
    for case in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if case.extension().is_none_or(|extension| extension != "soar") {
            continue;
        }
        let mut agent = Agent { slack: Default::default(), ..Session::new(Limits::default(), 1).agent };
        for command in Script::new(Source::read(&case, &Limits::default()).unwrap()) {
            if command.as_ref().is_ok_and(|words| words.first().is_some_and(|word| word.text == "run")) {
                check_from(&agent, &case);
                runs += 1;
            }
            agent.obey(command);
        }
    }
    assert!(runs > 100, "only {runs} runs were found");
}
