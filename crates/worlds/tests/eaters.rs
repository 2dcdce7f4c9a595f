mod table;

use mindwright_core::Data;
use mindwright_worlds::eaters;
use table::{Table, load};

fn game(map: &str) -> Table {
    Table::new(load(eaters::load, map, &[]).unwrap(), 0)
}

/// Paths that start at the eater's own cell.
fn view(paths: &str) -> String {
    paths.split(' ').map(|path| format!("self.my-location.{path}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn maps_pass_the_battery() {
    for (map, count) in [("", 1.0), ("", 7.0), ("E.B*./.#B../*...E", 4.0), ("E E", 3.0)] {
        mindwright_battery::check_world(&load(eaters::load, map, &[("eaters", Data::Number(count))]).unwrap());
    }
}

#[test]
fn moves_score_by_the_rules() {
    for (script, place_and_score) in [
        ("", "1 0 0"),
        ("0 move east", "2 0 5"),
        ("0 move west", "0 0 10"),
        ("0 move none", "1 0 0"),
        ("0 move north", "1 0 -5"),
        ("0 move east; 0 move east", "2 0 0"),
        ("0 move east; 0 jump east", "4 0 10"),
        ("0 jump east", "1 0 -5"),
        ("0 move east; 0 move west; 0 move east", "2 0 5"),
        ("0 move east, 0 dont-eat", "2 0 0"),
        ("0 move east, 0 dont-eat;", "2 0 5"),
        ("0 move south", "1 1 0"),
        ("0 move south, 0 open; 0 open", "1 1 20"),
    ] {
        assert_eq!(
            game("*E.#*/#B###").play(script).read(0, "eater.x eater.y eater.score"),
            place_and_score,
            "{script}"
        );
    }
}

#[test]
fn a_second_move_in_one_step_fails() {
    let mut game = game(".E..");
    assert_eq!(game.play("0 move west, 0 jump east, 0 dont-eat, 0 dont-eat").done, [true, false, true, false]);
    assert_eq!(game.read(0, &view("content")), "eater+normalfood");
}

#[test]
fn the_view_is_a_square_of_linked_cells() {
    let game = game("#*  E/.E B.");
    let paths = "content content-name north.content west.content east.content north.west.content south.content";
    assert_eq!(game.read(1, &view(paths)), "eater blue bonusfood normalfood empty wall wall");
    let paths = "east.east.content east.east.box.color east.east.east north.east.south.west.content-name";
    assert_eq!(game.read(1, &view(paths)), "- green - blue");
    assert_eq!(game.read(0, "eater.name"), "red");
}

#[test]
fn contents_blink_after_a_move_and_only_then() {
    let mut game = game("E....E");
    assert_eq!(
        game.play("0 move east").fresh(0, "cell.content eater.x eater.y eater.score cell.north"),
        [25, 1, 0, 1, 0]
    );
    assert_eq!(game.play("0 move north").fresh(0, "cell.content eater.x eater.score self.random"), [0, 0, 1, 1]);
    assert_eq!(game.play("1 jump west").fresh(0, "cell.content cell.content-name eater.score"), [1, 1, 0]);
    assert_eq!(game.read(0, &view("east.east.content east.east.content-name")), "eater blue");
}

#[test]
fn eaters_that_meet_share_their_points_and_part() {
    for seed in 0..20 {
        // The first eats 10 and then 5, as it comes first; the second gets 5. Nothing is left to land on.
        let mut game = Table::new(load(eaters::load, "E*..E", &[]).unwrap(), seed);
        game.play("0 move east, 1 move west; 0 move east, 1 move west");
        assert_eq!([0, 1].map(|agent| game.read(agent, "eater.score")), ["10", "10"]);
        assert_ne!(game.read(0, "eater.x"), game.read(1, "eater.x"));
    }
    let mut game = game("E E");
    game.play("0 move north; 0 move east, 1 move west");
    assert_eq!([0, 1].map(|agent| game.read(agent, "eater.score")), ["-5", "0"], "a debt is not shared");
}

#[test]
fn games_end_by_the_rules() {
    let mut cleared = game("E.B");
    assert!(!cleared.play("0 move east; 0 move east; 0 stop-sim").is_over);
    assert!(cleared.play("0 open").is_over);
    assert_eq!(cleared.read(0, &view("box.status")), "open");
    assert_eq!(cleared.metrics(), [25.0, 0.0, 1.0, 4.0, 1.0]);
    for (setting, script) in [(("steps", Data::Number(2.0)), ""), (("obeys_stop", Data::Flag(true)), "0 stop-sim")] {
        let mut game = Table::new(load(eaters::load, "E.", &[setting]).unwrap(), 0);
        assert!(!game.play("").is_over && game.play(script).is_over);
    }
}

#[test]
fn the_scene_shows_walls_food_and_eaters() {
    let scene = game("#E./#* ").world.draw().unwrap();
    let places: Vec<_> = scene.sprites.iter().map(|sprite| (sprite.x, sprite.y, sprite.fixed)).collect();
    assert!(scene.width == 3.0 && (2.0..scene.height).contains(&scene.labels[0].y));
    assert_eq!((scene.sprites[4].agent, &*scene.labels[0].text), (Some(0), "red 0"));
    assert_eq!(places, [(0.5, 0.5, true), (2.5, 0.5, false), (0.5, 1.5, true), (1.5, 1.5, false), (1.5, 0.5, false)]);
}

#[test]
fn bad_settings_say_what_is_wrong() {
    for (map, setting, cause) in [
        ("E.x", None, "'x' means nothing"),
        ("###", None, "room for 0 eaters"),
        (" ", None, "room for 0 eaters"),
        ("EEEEEEEE", None, "more than 7 starts"),
        (&".".repeat(201), None, "more than 200 cells across"),
        ("..", Some(("eaters", 3.0)), "room for 2 eaters, and the game has 3"),
        ("", Some(("vision", 0.0)), "a whole number from 1 to 10"),
        ("", Some(("jump_cots", 1.0)), "jump_cost"),
    ] {
        let setting = setting.map(|(key, number)| (key, Data::Number(number)));
        let error = load(eaters::load, map, setting.as_slice()).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}
