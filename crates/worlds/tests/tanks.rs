mod table;

use mindwright_core::{Data, Time};
use mindwright_worlds::tanks;
use table::{Table, load};

/// The chargers are walled off below the map and there are no packs, so that none lands in the way.
fn game_with(map: &str, settings: &[(&str, f64)]) -> Table {
    let wall = "#".repeat(map.split('/').map(str::len).max().unwrap());
    let settings: Vec<_> = settings.iter().chain(&[("packs", 0.0)]).map(|(key, n)| (*key, Data::Number(*n))).collect();
    Table::new(load(tanks::load, &format!("{map}/{wall}/EH{wall}"), &settings).unwrap(), 0)
}

fn game(map: &str) -> Table {
    game_with(map, &[])
}

fn each(game: &Table, tanks: usize, paths: &str) -> String {
    (0..tanks).map(|tank| game.read(tank, paths)).collect::<Vec<_>>().join(", ")
}

fn sides(kind: &str) -> String {
    ["forward", "right", "backward", "left"].map(|side| format!("{kind}.{side}")).join(" ")
}

#[test]
fn maps_pass_the_battery() {
    for (map, count) in [("", 1.0), ("", 2.0), ("", 7.0), (">  E</ #M  /H   v", 5.0), ("><", 2.0)] {
        let settings = [("tanks", count), ("health", 300.0), ("energy", 60.0), ("patience_ms", 60.0)];
        let settings = settings.map(|(key, number)| (key, Data::Number(number)));
        mindwright_battery::check_world(&load(tanks::load, map, &settings).unwrap());
    }
}

#[test]
fn a_tank_moves_and_turns_as_it_faces() {
    for (script, expected) in [
        ("0 move forward", "2 1 east 1000"),
        ("0 move left", "1 0 east 1000"),
        ("0 move backward", "1 1 east 900"),
        ("0 move none", "1 1 east 1000"),
        ("0 rotate left; 0 move forward", "1 0 north 1000"),
        ("0 move forward, 0 rotate right", "1 1 south 1000"),
    ] {
        let place = "self.x self.y self.direction self.health";
        assert_eq!(game("#  #/#> #").play(script).read(0, place), expected, "{script}");
    }
    let orders = "0 move forward, 0 rotate left, 0 rotate left, 0 fire, 0 fire, 0 radar on";
    assert_eq!(game("> #").play(orders).done, [false, true, false, true, false, true]);
}

#[test]
fn collisions_stop_and_hurt_all_who_take_part() {
    for (map, script, expected) in [
        ("><#^", "0 move forward, 1 move forward", "0 900, 1 900, 3 1000"),
        ("> <^", "0 move forward, 1 move forward", "0 900, 2 900, 3 1000"),
        (">^ ^", "0 move forward", "0 900, 1 900, 3 1000"),
        (">>> #", "0 move forward, 1 move forward, 2 move forward", "1 1000, 2 1000, 3 1000"),
        (">>>#", "0 move forward, 1 move forward, 2 move forward", "0 900, 1 800, 2 800"),
        ("> </#^#", "0 move forward, 1 move forward, 2 move forward", "0 800, 2 800, 1 800"),
    ] {
        assert_eq!(each(game(map).play(script), 3, "self.x self.health"), expected, "{map}");
    }
}

#[test]
fn a_missile_flies_one_one_and_two_cells() {
    for (distance, steps) in [(1, 1), (2, 2), (3, 3), (4, 3), (5, 4), (6, 5), (7, 6), (8, 6), (9, 7)] {
        let mut game = game(&format!(">{}^", " ".repeat(distance - 1)));
        game.play("0 fire");
        for _ in 1..steps {
            assert_eq!(game.read(1, &format!("self.health {}", sides("incoming"))), "1000 no no no yes");
            game.play("");
        }
        assert_eq!(game.read(1, "self.health incoming.left current-score.red current-score.blue"), "600 no 2 -1");
        assert_eq!(game.read(0, "self.missiles"), "14");
    }
}

#[test]
fn walls_stop_missiles_and_no_tank_slips_past_one() {
    assert_eq!(game("> #<").play("0 fire").read(1, "incoming.forward"), "no");
    assert_eq!(game("> #<").play("0 fire;;;").read(1, "self.health"), "1000");
    assert_eq!(game("> <").play("0 fire; 1 move forward").read(1, "self.x self.health"), "1 600");
    assert_eq!(game_with("><", &[("missiles", 1.0)]).play("0 fire; 0 fire").read(1, "self.health"), "600");
}

#[test]
fn shields_and_radar_use_energy_while_there_is_any() {
    let mut shielded = game("><");
    shielded.play("0 fire, 1 shields on;");
    assert_eq!(shielded.read(1, "self.health self.energy current-score.red"), "1000 710 0");
    let (mut game, paths) =
        (game_with(">", &[("energy", 60.0)]), "self.energy self.shield-status self.radar-status self.radar-setting");
    assert_eq!(game.play("0 shields on, 0 radar on, 0 radar-power 99").read(0, paths), "26 on on 14");
    assert_eq!(game.play("").read(0, paths), "0 on on 6");
    assert_eq!(game.play("").read(0, &format!("{paths} radar")), "0 off off 6 -");
}

#[test]
fn chargers_and_packs_restore_a_tank() {
    let (mut game, paths) =
        (game(">HEM#"), "self.health self.energy self.missiles self.healthrecharger self.energyrecharger");
    game.play("0 move left; 0 move left; 0 move left, 0 shields on");
    assert_eq!(game.play("0 move forward").read(0, paths), "950 960 15 yes no");
    assert_eq!(game.play("0 move forward").read(0, paths), "950 980 15 no yes");
    assert_eq!(game.play("0 move forward; 0 move backward; 0 move forward").read(0, paths), "950 960 22 no no");
}

#[test]
fn a_death_is_scored_and_starts_a_new_life() {
    let mut game = game_with("><", &[("winning_score", 9.0)]);
    assert_eq!(game.read(1, "self.resurrect self.clock"), "yes 0");
    assert_eq!(game.play("0 fire; 0 fire").read(1, "self.resurrect self.health"), "no 200");
    assert!(!game.is_over && game.play("0 fire").is_over);
    assert_eq!(game.read(1, "self.resurrect self.health self.clock current-score.blue"), "yes 1000 3 -5");
    assert_eq!([0, 1].map(|tank| game.fresh(tank, "self.my-color smell.color")), [[0, 0], [1, 1]]);
    assert_eq!(game.metrics(), [9.0, -5.0, 1.0, 3.0, 1.0, 0.0, 3.0]);
}

#[test]
fn any_blow_on_a_charger_kills() {
    for (blow, scores) in [("0 fire", "5 -3"), ("0 fire, 1 shields on", "3 -2"), ("0 move forward", "3 -2")] {
        let mut game = game(">E<");
        game.play("1 move forward").play(blow);
        assert_eq!(game.read(0, "current-score.red current-score.blue"), scores, "{blow}");
    }
    assert_eq!(game(">E").play("0 move forward; 0 move left").read(0, "self.health self.resurrect"), "900 no");
}

#[test]
fn tanks_start_afresh_when_no_one_fires() {
    let mut game = game_with(">#<", &[("quiet_steps", 3.0)]);
    assert_eq!(each(game.play("0 fire;;"), 2, "self.resurrect self.missiles"), "no 14, no 15");
    assert_eq!(each(game.play(""), 2, "self.resurrect self.missiles current-score.red"), "yes 15 0, yes 15 0");
    assert_eq!(game.world.alarm(), Some(Time::from_millis(750)));
}

#[test]
fn radar_sees_three_lanes_up_to_the_first_blocker() {
    let mut game = game("#E M#/>  < /^H# #");
    game.play("0 radar on, 0 radar-power 9");
    let seen = ["open", "obstacle", "energy", "health", "missiles", "tank"].map(|it| format!("radar.{it}.distance"));
    assert_eq!(game.read(0, &format!("self.radar-distance {}", seen.join(" "))), "3 1+2+2 0+2 1 1 - 0+3");
    let paths = "radar.energy.position radar.health.position radar.tank.position radar.tank.color";
    assert_eq!(game.read(0, paths), "left right center+right blue+yellow");
    assert_eq!(each(&game, 3, &sides("rwaves")), "no no no no, yes no no no, yes no no no");
    assert_eq!(game.play("0 radar-power 1").read(0, "self.radar-distance echo.distance"), "1 0+0+1");
}

#[test]
fn blocked_and_radar_blink_as_the_tank_stirs() {
    let mut game = game("#####/>   #");
    game.play("0 radar on, 0 radar-power 1");
    assert_eq!(game.read(0, &sides("blocked")), "no yes yes yes");
    for (script, fresh) in [
        ("0 move none", [0, 0, 0]),
        ("0 move left", [1, 0, 0]),
        ("0 move forward", [1, 3, 1]),
        ("0 rotate left", [1, 3, 0]),
    ] {
        assert_eq!(game.play(script).fresh(0, "blocked.left echo.distance self.x"), fresh, "{script}");
    }
}

#[test]
fn sound_goes_round_walls_and_smell_through_them() {
    let mut game = game_with("^#^/   ", &[("hearing", 4.0)]);
    assert_eq!(game.read(0, "self.sound smell.color smell.distance"), "silent blue 2");
    assert_eq!(each(game.play("1 rotate left"), 2, "self.sound"), "backward, silent");
    assert_eq!(game.play("1 move forward").read(0, "self.sound"), "silent");
    assert_eq!(game_with("^#^/   ", &[("hearing", 3.0)]).play("1 rotate left").read(0, "self.sound"), "silent");
    assert_eq!(game_with("^", &[]).read(0, "smell.color smell.distance"), "none none");
}

#[test]
fn packs_and_chargers_are_scattered_and_packs_come_back() {
    let settings = [("packs", Data::Number(1.0)), ("pack_chance", Data::Number(100.0))];
    let mut game = Table::new(load(tanks::load, ">MEH", &settings).unwrap(), 0);
    assert_eq!(game.play("0 move forward; 0 move backward").read(0, "self.missiles"), "29");
    let scene = load(tanks::load, "", &[]).unwrap().start(0).draw().unwrap();
    assert_eq!(scene.sprites.iter().filter(|sprite| !sprite.fixed && sprite.agent.is_none()).count(), 2 + 3);
}

#[test]
fn each_piece_of_a_tank_in_the_scene_has_its_agent_and_heading() {
    let scene = load(tanks::load, "v <", &[]).unwrap().start(0).draw().unwrap();
    let mut pieces = Vec::from_iter(scene.sprites.iter().filter_map(|it| Some((it.agent?, it.angle))));
    pieces.dedup();
    assert_eq!(pieces, [(0, 90.0), (1, 180.0)]);
}
