//! What survives saving an agent and joining it to its image again.

use super::Value;
use crate::agent::Agent;
use crate::cycle::Phase;
use mindwright_core::{Limits, Share, saved};
use std::sync::Arc;

#[test]
fn a_restored_agent_has_its_host_functions_and_forgets_on_time() {
    let mut image = Agent::new(Limits::default());
    image.add_function(
        "next",
        Arc::new(|given| if let [Value::Int(n)] = given { Some(Value::Int(n + 1)) } else { None }),
    );
    let script = "wm activation --set forgetting bsearch
        wm activation --set decay-thresh 0.5
        wm activation --set activation on
        sp {propose*init (state <s> ^superstate nil -^tick) --> (<s> ^operator.name init)}
        sp {apply*init (state <s> ^operator.name init) --> (<s> ^tick 0 ^fact 1)}
        sp {propose*tick (state <s> ^tick <t>) --> (<s> ^operator.name tick)}
        sp {apply*tick (state <s> ^operator.name tick ^tick <t>) --> (<s> ^tick <t> - (next <t>))}
        sp {lost (state <s> ^tick > 0 -^fact) --> (halt)}";
    script.lines().for_each(|line| assert!(image.execute(line).is_ok(), "{line}"));
    image.freeze();
    let (mut unbroken, mut restored) = (image.clone(), image.clone());
    while unbroken.cycle.halt.is_none() && unbroken.cycle.decisions < 100 {
        restored = saved::decode(&saved::encode(&restored)).unwrap();
        restored.attach(&image);
        [&mut unbroken, &mut restored].into_iter().for_each(|agent| agent.run_until(Phase::Input));
        assert!(saved::encode(&restored) == saved::encode(&unbroken), "after {}", unbroken.cycle.decisions);
    }
    // The fact has 1 + floor(e) references in cycle 1, and 3 / sqrt(age) is first below exp(-0.5) at the age of 25.
    assert_eq!(restored.cycle.decisions, 26);
}
