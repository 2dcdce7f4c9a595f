//! What a script tells of itself.

use crate::Desk;
use mindwright_core::explain::{Detail, Inspection, Outline, PartName, Wants};

const TALKER: &str = "local seen = { count = 0, last = { 'a' } }
local function greet(words)
  seen.count = seen.count + 1
  print('greeting')
  act.shout(words)
end
function main()
  if seen.count > 5 then act.shout('enough') end
  greet('hello')
end";

#[test]
fn an_action_has_its_line_and_the_calls_that_led_to_it() {
    let (mut rig, mut outline) = (Desk::yard().rig(TALKER), Outline::default());
    Desk::yard().load(TALKER).outline(&mut outline);
    let parts = outline.layers[0].parts.iter().map(|part| (&*part.id, part.at.as_ref().unwrap().line));
    assert_eq!(Vec::from_iter(parts), [("shout", 5), ("shout.2", 8)]);
    let why_not = Some(PartName { id: "shout.2".into(), ..PartName::default() });
    rig.wants = Wants { why_not, ..Wants::notes(Detail::Reasons) };
    let turn = rig.step(0, &[]).unwrap();
    let notes = turn.notes.iter().map(|note| (&*note.text, note.part.as_deref()));
    assert_eq!(Vec::from_iter(notes), [("greeting", None), ("shout words=\"hello\" (line 5)", Some("shout"))]);
    let calls = turn.notes[1].reason.as_ref().unwrap().conditions.iter().map(|it| (&*it.text, &*it.actual));
    let expected = [("greet('hello')", "in function main()"), ("act.shout(words)", "in local function greet(words)")];
    assert_eq!(Vec::from_iter(calls), expected);
    assert_eq!(turn.misses[0].blame.as_deref(), Some("shout"));
}

#[test]
fn lasting_variables_unfold_even_if_they_hold_themselves() {
    let mut rig = Desk::yard().rig(&format!("{TALKER}\nseen.me = seen"));
    rig.step(0, &[]).unwrap();
    let mut inspection = Inspection::new(&rig.symbols);
    rig.mind.inspect(&mut inspection);
    let [seen] = &inspection.stores[0].items[..] else { panic!("{:?}", inspection.stores) };
    let field = |name| seen.children.iter().find(|item| item.label == name).unwrap();
    assert_eq!((&*seen.label, &*field("count").value, &*field("last").children[0].value), ("seen", "1", "\"a\""));
    assert!(field("me").children.is_empty());
}
