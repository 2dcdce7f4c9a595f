mod table;

use mindwright_core::Data;
use mindwright_worlds::building;
use table::{Table, load};

/// The centres of the two rooms are 3 cells from the door.
const TWO_ROOMS: &str = "aaaaa+bbbbb";

fn game(map: &str, settings: &[(&str, f64)], seed: u64) -> Table {
    let settings: Vec<_> = settings.iter().map(|(key, number)| (*key, Data::Number(*number))).collect();
    Table::new(load(building::load, map, &settings).unwrap(), seed)
}

#[test]
fn it_passes_the_battery() {
    let busy = [("soldiers", 3.0), ("intruders", 6.0), ("staff", 4.0), ("wander_s", 1.0), ("jam_s", 1.0)];
    for map in ["", "a+b"] {
        let stage = load(building::load, map, &busy.map(|(key, number)| (key, Data::Number(number))));
        mindwright_battery::check_world(&stage.unwrap());
    }
}

#[test]
fn actions_take_their_time_and_change_what_is_seen() {
    let mut game = game(TWO_ROOMS, &[("intruders", 1.0), ("health", 100.0)], 1);
    assert_eq!(game.read(0, "self.room room.distance door.to person.room"), "a 0+1 a+b -");
    assert_eq!((game.finish("0 search"), game.read(0, "room.searched")), (10, "false+true".into()));
    assert_eq!((game.finish("0 watch b"), game.read(0, "person.near person.armed")), (3, "false false".into()));
    assert_eq!((game.finish("0 shoot #1000"), &game.done[..]), (5, &[false][..]));
    // From half a cell behind one centre to the same spot in the next, at 0.4 cells a tick: 3.5 and 2.5 cells.
    assert_eq!(
        (game.finish("0 go b"), game.read(0, "self.room person.near person.armed")),
        (9 + 7, "b true true".into())
    );
    assert_eq!((game.finish("0 search"), &game.done[..]), (10, &[false][..]));
    assert_eq!((game.finish("0 shoot #1000"), game.read(0, "self.ammo")), (5, "5".into()));
    assert_eq!((game.finish("0 reload"), game.read(0, "self.ammo")), (15, "6".into()));
    assert_eq!(game.play("0 search; 0 reload").done, [false], "a new action makes the old one fail");
}

#[test]
fn two_hits_at_even_odds_take_four_shots_on_average() {
    let shots = |seed| {
        let mut game = game(TWO_ROOMS, &[("intruders", 1.0), ("health", 100.0)], seed);
        game.finish("0 go b");
        let is_last = |_: &usize| {
            if game.read(0, "self.ammo") == "0" {
                game.finish("0 reload");
            }
            game.finish("0 shoot #1000");
            game.is_over
        };
        (1..100).find(is_last).unwrap()
    };
    // The standard error is 2 / 20.
    let mean = (0..400).map(shots).sum::<usize>() as f64 / 400.0;
    assert!((mean - 4.0).abs() < 0.35, "{mean}");
}

#[test]
fn doors_jam_only_while_every_room_can_be_reached() {
    let mut game = game("", &[("intruders", 1.0), ("jam_s", 1.0)], 3);
    game.play(&";".repeat(100));
    // Twelve rooms need eleven doors, and each has two sides.
    assert_eq!(game.read(0, "door.open").matches("true").count(), 22);
    assert!(!game.read(0, "room.distance").contains("255"));
}

#[test]
fn a_wrong_map_says_what_is_wrong() {
    for (map, words) in [
        ("aa+b/a##b", "`a` is not a rectangle"),
        ("a+b+", "not between two rooms"),
        ("a+b#c", "no doors lead to the room `c`"),
        ("a+B", "'B' means nothing"),
        ("aaa", "at least two rooms"),
    ] {
        let problem = load(building::load, map, &[]).err().unwrap();
        assert!(problem.contains(words), "{problem}");
    }
}
