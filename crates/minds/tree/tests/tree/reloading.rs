//! Running minds handed over to edited trees.

use crate::{blueprint, done, interface, noise, worker};
use mindwright_battery::Rig;

fn reload(rig: &mut Rig, body: &str) -> (Vec<u64>, String) {
    let (kept, dropped) = rig.reload(&*blueprint(body, &interface())).unwrap();
    (kept.iter().map(|action| action.0).collect(), dropped.join("; "))
}

#[test]
fn a_running_leaf_is_kept_when_nodes_are_put_around_it() {
    let mut rig = worker("<Sequence><shout words='a'/><shout words='b'/></Sequence>");
    rig.step(0, &[]).unwrap();
    rig.step(10, &[done(0)]).unwrap();
    let edited = "<Sequence><shout words='x'/><shout words='a'/><shout words='b'/><shout words='c'/></Sequence>";
    assert_eq!(reload(&mut rig, edited), (vec![1], String::new()));
    assert_eq!(rig.step(20, &[]).unwrap().said, "");
    assert_eq!(rig.step(30, &[done(1)]).unwrap().said, "shout words=\"c\"");
    let (kept, dropped) = reload(&mut rig, "<Sequence><shout words='d'/></Sequence>");
    assert!(kept.is_empty() && dropped.contains("the running node `shout`"), "{dropped}");
    assert_eq!(rig.step(40, &[]).unwrap().said, "shout words=\"d\"");
}

#[test]
fn entries_are_kept_by_name_and_new_ones_are_created() {
    let tree = |start: &str, code: &str| {
        format!(
            "<Sequence><RunOnce><Script code=\"{start}\"/></RunOnce><Sleep msec='500'/>
             <TakeEvent kind='noise' words='{{w}}'/><Script code=\"{code}\"/><shout words='{{w}}'/></Sequence>"
        )
    };
    let mut rig = worker(&tree("n := 1; gone := 1; ammo := 2; mood := 'calm'", "w = w"));
    rig.step(0, &[noise("hi")]).unwrap();
    let edited =
        tree("n := 0.0; ammo := 'full'; fresh := 7; mood := 'wild'", "n += 0.5; w = w .. n .. ammo .. fresh .. mood");
    let dropped = reload(&mut rig, &edited).1;
    assert_eq!(dropped, "the entry `gone`, which the tree no longer has; the entry `ammo`, which is now text");
    assert_eq!(rig.step(450, &[]).unwrap().wants.unwrap().millis(), 500);
    assert_eq!(rig.step(500, &[]).unwrap().said, "shout words=\"hi1.500000full7calm\"");
}
