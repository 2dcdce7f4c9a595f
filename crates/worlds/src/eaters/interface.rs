//! What an eater senses and does, and what a game yields.

use crate::declaring::{Declaration, metric, names, one_of};
use crate::grid::Way;
use mindwright_core::{Count, Interface, Share, Time, Timing, Type};

names! {
    own "self" eater "eater" cell "cell" chest "box" my_location "my-location" random "random"
    name "name" score "score" x "x" y "y" content "content" content_name "content-name"
    wall "wall" empty "empty" food "normalfood" bonus "bonusfood"
    id "id" color "color" green "green" shape "shape" square "square" truth "true" status "status" open "open"
    jump "jump" abstain "dont-eat" stop "stop-sim" direction "direction" none "none"
}

pub fn declare() -> (Interface, Names) {
    let mut role = Declaration::default();
    let names = Names::new(&mut role.symbols);
    declare_percepts(&mut role, &names);
    let direction = |more: &[_]| [("direction", one_of(&[&names.ways, more]), "which way to go")];
    role.action("move", "Goes one cell. One move or jump is taken in a step.", &direction(&[names.none]));
    role.action("jump", "Goes two cells, over whatever lies between.", &direction(&[]));
    role.action("open", "Opens the box in the cell where this step ends.", &[]);
    role.action("dont-eat", "Leaves the food in the cell where this step ends.", &[]);
    role.action("stop-sim", "Ends the game, if the world's `obeys_stop` is set.", &[]);
    role.symbols.freeze();
    let interface = Interface {
        roles: role.roles(["eater", "rival"]),
        symbols: role.symbols,
        timing: Timing::Clock(Time::from_millis(50)),
        metrics: vec![
            metric("score", "score", "", false),
            metric("rival_score", "best rival's score", "", false),
            metric("eaten", "number of foods eaten", "", false),
            metric("steps", "number of steps", "", false),
            metric("cleared", "share of maps cleared", "", true),
        ],
        ..Interface::default()
    };
    (interface, names)
}

fn declare_percepts(role: &mut Declaration, names: &Names) {
    let (cell, colour) = (Type::LinkTo(names.cell), one_of(&[&names.colours]));
    let own = [
        ("my-location", cell.clone(), "the cell that the eater is in, at the centre of its view"),
        ("random", Type::Number, "a number from 0 to 1, new in each step"),
    ];
    role.percept("self", Count::One, "What the eater senses directly.", &own);
    let eater = [
        ("name", colour.clone(), "its colour"),
        ("score", Type::Number, "its points"),
        ("x", Type::Number, "its column, from 0 in the west"),
        ("y", Type::Number, "its row, from 0 in the north"),
    ];
    role.percept("eater", Count::One, "The eater itself.", &eater);
    let contents = one_of(&[&[names.wall, names.empty, names.food, names.bonus, names.eater]]);
    let neighbours = Way::NAMES.map(|way| (way, cell.clone(), "the next cell this way, unless the view ends here"));
    let holdings = [
        ("content", Type::Several(contents.into()), "what is there; all contents blink when the eater moves"),
        ("content-name", colour, "the name of the eater that is there"),
        ("box", Type::LinkTo(names.chest), "the box that is there"),
    ];
    let about = "A place in the view, which moves with the eater.";
    role.percept("cell", Count::Part, about, &[&neighbours[..], &holdings].concat());
    let always = |name, word| (name, one_of(&[&[word]]), "the same for every box");
    let chest = [
        always("id", names.chest),
        always("box", names.truth),
        always("color", names.green),
        always("shape", names.square),
        ("status", one_of(&[&[names.open]]), "absent until it is opened"),
    ];
    role.percept("box", Count::Part, "A box, which gives points when it is first opened.", &chest);
}
