//! What a player senses and does, with percepts or at a console, and what a game yields.

use super::dealing::PLACES;
use crate::declaring::{Declaration, metric};
use mindwright_core::{
    Console, Control, Count, Curve, Device, Field, Interface, Metric, Operand, Role, Share, Stimulus, Symbol, Symbols,
    Timing, Type, Value,
};

/// The key of each place. Places run down the columns, so the cards lie as their keys do.
const KEYS: &[u8; PLACES] = b"qazwsxedcrfvtgbyhnujm";

pub struct Names {
    /// The colours, the shapes and the fillings.
    pub words: [[Symbol; 3]; 3],
    pub card: Symbol,
    /// A card's attributes: its four features, its place, and whether it is picked.
    pub of_card: [Symbol; 6],
    pub id: Symbol,
    /// The other kinds of percept, with their attributes in the order that they are told.
    pub own: (Symbol, Vec<Symbol>),
    pub table: (Symbol, Vec<Symbol>),
    pub claimed_event: (Symbol, Vec<Symbol>),
    pub claim: Symbol,
    pub claimed: [Symbol; 3],
    pub pick: Symbol,
    pub place: Symbol,
    pub more: Symbol,
}

pub fn declare(is_problem: bool) -> (Interface, Names) {
    let mut it = Declaration::default();
    let words = [["red", "green", "blue"], ["diamond", "oval", "wiggle"], ["solid", "shaded", "open"]];
    let words = words.map(|values| values.map(|value| it.symbols.intern(value)));
    let place =
        ("place", Type::Number, "where it lies: a whole number from 1 to 21, down each column of three in turn");
    let of_card = [
        ("colour", Type::Word(words[0].into()), "the colour of its symbols"),
        ("shape", Type::Word(words[1].into()), "their shape"),
        ("filling", Type::Word(words[2].into()), "how they are filled"),
        ("number", Type::Number, "how many there are, from 1 to 3"),
        place.clone(),
        ("picked", Type::Flag, "whether this player has picked it"),
    ];
    it.percept("card", Count::Many, "a card on the table", &of_card);
    let own = [
        ("seat", Type::Number, "its number among the players, from 0"),
        ("score", Type::Number, "its sets, less its penalties"),
        ("locked", Type::Flag, "whether it must sit out after a wrong claim"),
    ];
    it.percept("self", Count::One, "the player", &own);
    let of_table = [
        ("cards", Type::Number, "how many cards are showing"),
        ("deck", Type::Number, "how many are yet to be dealt"),
        ("asking", Type::Number, "how many players have asked for more"),
    ];
    it.percept("table", Count::One, "the state of the game", &of_table);
    let of_claim = [("seat", Type::Number, "whose it was"), ("right", Type::Flag, "whether the cards were a set")];
    it.percept("claimed", Count::Event, "a claim by any player", &of_claim);
    let card = it.symbols.intern("card");
    let link = |name| (name, Type::LinkTo(card), "a card on the table");
    it.action("claim", "takes three cards, or fails if they are no set", &["first", "second", "third"].map(link));
    it.action("pick", "picks a card, or puts it back; a third pick is a claim", &[link("card")]);
    it.action("pick-at", "the same for the card in a place", &[place]);
    it.action("more", "asks for three more cards, which come once every player has asked", &[]);
    let mut roles = it.roles(["player", "rival"]);
    let names = name(&roles[0], words, it.symbols.intern("id"));
    let console = console(&roles[0], &names, &mut it.symbols);
    roles.iter_mut().for_each(|role| role.console = console.clone());
    it.symbols.freeze();
    let (metrics, curves) = if is_problem { (problem_metrics(), Vec::new()) } else { game_metrics() };
    (
        Interface { symbols: it.symbols, timing: Timing::Immediate, roles, metrics, curves, ..Interface::default() },
        names,
    )
}

fn name(role: &Role, words: [[Symbol; 3]; 3], id: Symbol) -> Names {
    let names_in = |fields: &[Field]| Vec::from_iter(fields.iter().map(|field| field.name));
    let [(card, of_card), own, table, claimed_event] =
        std::array::from_fn(|at| (role.percepts[at].name, names_in(&role.percepts[at].attributes)));
    let [claim, pick, _, more] = std::array::from_fn(|at| role.actions[at].name);
    let claimed = std::array::from_fn(|at| role.actions[0].arguments[at].name);
    let (place, of_card) = (of_card[4], std::array::from_fn(|at| of_card[at]));
    Names { words, card, of_card, id, own, table, claimed_event, claim, claimed, pick, place, more }
}

fn console(role: &Role, names: &Names, symbols: &mut Symbols) -> Console {
    let id = Field::new(symbols, "id", Type::Number, "which of the 81 cards it is");
    let features = role.percepts[0].attributes[1..].iter().cloned().chain([id]).collect();
    let card = Stimulus { name: names.card, about: "A card.".into(), holds: Type::Word(Vec::new()), features };
    let control = |device, only, action, arguments| Control { device, only, place: None, action, arguments };
    let keys = KEYS.iter().zip(1..).map(|(key, place)| {
        let arguments = vec![(names.place, Operand::Fixed(Value::Whole(place)))];
        control(Device::Key, Some(char::from(*key).into()), role.actions[2].name, arguments)
    });
    let others = [
        control(Device::Click, None, names.pick, vec![(names.card, Operand::Target)]),
        control(Device::Key, Some("space".into()), names.more, Vec::new()),
    ];
    let controls = keys.chain(others).collect();
    Console { sights: vec![card], colours: names.words[0].into(), controls, ..Console::default() }
}

fn problem_metrics() -> Vec<Metric> {
    vec![
        metric("seconds", "time to find the set", "s", false),
        metric("found", "share found in time", "", true),
        metric("wrong_claims", "number of wrong claims", "", false),
    ]
}

fn game_metrics() -> (Vec<Metric>, Vec<Curve>) {
    let mut metrics = vec![
        metric("score", "score", "", false),
        metric("rival_score", "best rival's score", "", false),
        metric("won", "win rate", "", true),
        metric("seconds", "game length", "s", false),
        metric("seconds_per_set", "time for each set", "s", false),
        metric("wrong_claims", "number of wrong claims", "", false),
    ];
    let steps = (1..=4).map(|difficulty| (difficulty.to_string(), metrics.len() + difficulty - 1)).collect();
    let taken = |it| metric(&format!("taken_{it}"), &format!("share of sets taken at difficulty {it}"), "", false);
    metrics.extend((1..=4).map(taken));
    (
        metrics,
        vec![Curve { label: "share of the sets showing that are taken".into(), across: "difficulty".into(), steps }],
    )
}
