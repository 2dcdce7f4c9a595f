//! The order in which a chain of causes is told.

use crate::event::Kind;
use crate::why::Cause;

/// Whether the first cause of an action only says the action again, as "starts move ^direction east" does.
pub(crate) fn has_echo(steps: &[Cause]) -> bool {
    let [Cause { event: action, .. }, Cause { event: note, .. }, ..] = steps else { return false };
    let mut words = note.text.strip_prefix("starts ").unwrap_or(&note.text).split([' ', '(', ')']);
    action.kind == Kind::Action && words.find(|word| !word.is_empty()) == Some(&action.lane)
}

/// Depth first, following each step's causes in their order. A cause that several steps share waits for the last of
/// them, so one mind's account is finished before its caller's begins. An echo becomes one step with its action.
pub(crate) fn in_order(mut steps: Vec<Cause>) -> Vec<Cause> {
    if has_echo(&steps) {
        let Cause { event, at, reason, causes } = steps[1].clone();
        let action = &mut steps[0];
        (action.event.layer, action.at, action.reason, action.causes) = (event.layer, at, reason, causes);
        steps[1].causes.clear();
    }
    let (mut effects, mut order, mut next) = (vec![0; steps.len()], Vec::new(), vec![0]);
    steps.iter().flat_map(|step| &step.causes).for_each(|cause| effects[*cause] += 1);
    while let Some(step) = next.pop() {
        if effects[step] > 1 {
            effects[step] -= 1;
        } else {
            order.push(step);
            next.extend(steps[step].causes.iter().rev());
        }
    }
    let place = |cause: &usize| order.iter().position(|step| step == cause);
    let told = |step: &Cause| Cause { causes: step.causes.iter().filter_map(place).collect(), ..step.clone() };
    order.iter().map(|step| told(&steps[*step])).collect()
}
