//! Random calls, against a model that keeps each agent's picture in the plainest way.

use crate::{Declaration, Id, Ledger, Value, wire};
use mindwright_core::{AgentId, Change, Diagnostics, Effects, Percepts, Random, Symbols, Value as Held};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const IDS: [Id; 6] =
    [Id::Number(0), Id::Number(9), Id::Number(u64::MAX), Id::Number(1 << 40), Id::Text("9"), Id::Text("")];
const KINDS: [&str; 3] = ["self", "cat", "dog"];
const ATTRIBUTES: [&str; 5] = ["size", "name", "chases", "friends", "note"];

fn declaration() -> Arc<Declaration> {
    let fields = serde_json::json!({
        "size": "number", "name": "text", "chases": "link to cat", "friends": {"type": "link", "several": true}, "note": "any"
    });
    let json = serde_json::json!({"roles": {"pet": {"percepts": {"self": fields, "cat": [fields], "dog": [fields]}}}});
    Arc::new(Declaration::read(&wire::to_setting(&json), &mut Diagnostics::default()).unwrap())
}

type Values = Vec<(&'static str, Value<'static>)>;

/// By place in `IDS`: each object's kind, and each of its attributes' values.
#[derive(Default)]
struct Model {
    objects: BTreeMap<usize, (&'static str, Values)>,
    named: BTreeSet<usize>,
}

fn place(id: Id<'_>) -> usize {
    IDS.iter().position(|it| *it == id).unwrap()
}

impl Model {
    fn remove_where(&mut self, is_gone: impl Fn(usize, &str) -> bool) {
        fn keep(value: &mut Value<'_>, left: &[usize]) -> bool {
            match value {
                Value::Link(id) => return left.contains(&place(*id)),
                Value::List(items) => items.retain_mut(|item| keep(item, left)),
                _ => {}
            }
            true
        }
        self.objects.retain(|id, (kind, _)| !is_gone(*id, kind));
        let left = Vec::from_iter(self.objects.keys().copied());
        self.named.retain(|id| left.contains(id));
        self.objects.values_mut().for_each(|(_, values)| values.retain_mut(|(_, value)| keep(value, &left)));
    }

    fn name(&mut self, kind: &'static str, id: usize) -> bool {
        match self.objects.get(&id) {
            Some((known, _)) if *known == kind => {}
            Some(_) if self.named.contains(&id) => return false,
            _ => {
                self.remove_where(|other, its_kind| other == id || (kind == "self" && its_kind == "self"));
                self.objects.insert(id, (kind, Vec::new()));
            }
        }
        self.named.insert(id);
        true
    }

    fn admits(&self, attribute: &str, value: &Value<'_>) -> bool {
        let kind = |id: &Id<'_>| self.objects.get(&place(*id)).map(|(kind, _)| *kind);
        match (attribute, value) {
            ("size" | "note", Value::Whole(_)) | ("name" | "note", Value::Text(_)) => true,
            ("chases", Value::Link(id)) => kind(id) == Some("cat"),
            ("friends" | "note", Value::Link(id)) => kind(id).is_some(),
            ("note", Value::List(items)) => items.iter().all(|item| self.admits("note", item)),
            _ => false,
        }
    }

    fn set(&mut self, id: usize, attribute: &'static str, value: Value<'static>) -> bool {
        let values = match value {
            Value::Nothing => Vec::new(),
            Value::List(items) if attribute == "friends" => items,
            one => vec![one],
        };
        let fits = values.iter().all(|value| self.admits(attribute, value));
        if fits {
            let (_, held) = self.objects.get_mut(&id).unwrap();
            held.retain(|(name, _)| *name != attribute);
            held.extend(values.into_iter().map(|value| (attribute, value)));
        }
        fits
    }

    fn lines(&self) -> Vec<String> {
        sorted(self.objects.iter().flat_map(|(id, (kind, values))| {
            let values = values.iter().map(move |(name, value)| format!("{id} {name} {value:?}"));
            values.chain([format!("{id} is a {kind}")])
        }))
    }
}

fn sorted(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines = Vec::from_iter(lines);
    lines.sort();
    lines
}

fn lines(picture: &Percepts, ledger: &Ledger, symbols: &Symbols) -> Vec<String> {
    let numbering = &ledger.state.numbering;
    sorted(picture.iter().flat_map(|(id, object)| {
        let id = place(numbering.id(id).unwrap());
        let values = object.attributes.iter().map(move |(name, held)| {
            format!("{id} {} {:?}", symbols.name(*name), Value::of(held, symbols, numbering).unwrap())
        });
        values.chain([format!("{id} is a {}", symbols.name(object.kind))])
    }))
}

fn pick<T: Copy>(random: &mut Random, among: &[T]) -> T {
    among[random.below(among.len() as u64) as usize]
}

fn any_value(random: &mut Random, depth: u32) -> Value<'static> {
    match random.below(if depth < 2 { 9 } else { 6 }) {
        0 => Value::Whole(random.below(2) as i64),
        1 => Value::Text(pick(random, &["a", "b"])),
        2..6 => Value::Link(pick(random, &IDS)),
        6 if depth == 0 => Value::Nothing,
        _ => Value::List((0..random.below(4)).map(|_| any_value(random, depth + 1)).collect()),
    }
}

/// Makes one call on both, which must agree on whether it is refused.
fn call(random: &mut Random, ledger: &mut Ledger, symbols: &mut Symbols, agent: u64, model: &mut Model) {
    let (kind, id) = (pick(random, &KINDS), pick(random, &IDS));
    let mut senses = ledger.senses(agent.into(), symbols).unwrap();
    match random.below(40) {
        0 => {
            senses.forget_kind(kind).unwrap();
            model.remove_where(|_, its_kind| its_kind == kind);
        }
        1 => {
            senses.forget_unnamed();
            let named = model.named.clone();
            model.remove_where(|id, _| !named.contains(&id));
        }
        2..5 => {
            assert_eq!(senses.forget(id).is_ok(), model.objects.contains_key(&place(id)));
            model.remove_where(|other, _| other == place(id));
        }
        call => {
            let kind = model.objects.get(&place(id)).filter(|_| call > 9).map_or(kind, |(kind, _)| kind);
            let percept = senses.object(kind, id);
            assert_eq!(percept.is_ok(), model.name(kind, place(id)));
            let Ok(mut percept) = percept else { return };
            for _ in 0..3 {
                let (attribute, value) = (pick(random, &ATTRIBUTES), any_value(random, 0));
                assert_eq!(percept.set(attribute, value.clone()).is_ok(), model.set(place(id), attribute, value));
            }
        }
    }
}

/// Each change must fit the picture as it then is, and leave no link that leads nowhere.
fn hear(ledger: &mut Ledger, agent: AgentId, picture: &mut Percepts) -> usize {
    let mut changes = Vec::new();
    ledger.sense(agent, &mut changes);
    for change in &changes {
        assert!(picture.apply(change), "{change:?} does not fit {picture:?}");
        let mut values = picture.iter().flat_map(|(_, object)| &object.attributes);
        let dangles = |held: &Held| crate::seat::links_to(held, |to| picture.get(to).is_none());
        assert!(!values.any(|(_, held)| dangles(held)), "a link dangles after {change:?}");
    }
    changes.iter().filter(|change| matches!(change, Change::Remove { .. })).count()
}

#[test]
fn the_changes_add_up_to_what_the_game_has_said() {
    let (declaration, mut removals) = (declaration(), 0);
    for seed in 0..60 {
        let (mut random, mut symbols) = (Random::new(seed), declaration.interface.symbols.clone());
        let (mut ledger, mut agents) = (Ledger::new(declaration.clone()), BTreeMap::<u64, (Model, Percepts)>::new());
        for _ in 0..60 {
            for _ in 0..random.below(30) {
                let agent = random.below(3);
                match (agents.get_mut(&agent), random.below(100)) {
                    (None, _) => {
                        ledger.join(agent.into(), 0).unwrap();
                        agents.insert(agent, Default::default());
                    }
                    (Some(_), 0) => {
                        ledger.leave(agent.into()).unwrap();
                        agents.remove(&agent);
                    }
                    (Some(_), 1) => ledger = Ledger::restore(declaration.clone(), &ledger.save()).unwrap(),
                    (Some((_, picture)), 2) => {
                        let number = ledger.agent(agent.into()).unwrap();
                        ledger.retell(number);
                        picture.clear();
                        hear(&mut ledger, number, picture);
                    }
                    (Some((model, _)), _) => call(&mut random, &mut ledger, &mut symbols, agent, model),
                }
            }
            let mut effects = Effects::default();
            ledger.open_frame(&mut effects);
            for (agent, (model, picture)) in &mut agents {
                let number = ledger.agent((*agent).into()).unwrap();
                if effects.stirred.contains(&number) {
                    removals += hear(&mut ledger, number, picture);
                }
                assert_eq!(lines(picture, &ledger, &symbols), model.lines(), "with the seed {seed}");
                model.named.clear();
            }
        }
    }
    assert!(removals > 1000, "the calls are too tame: {removals} removals");
}

#[test]
fn frames_carry_what_the_game_has_said_to_a_ledger_elsewhere() {
    let (declaration, mut removals) = (declaration(), 0);
    for seed in 0..30 {
        let (mut random, mut symbols) = (Random::new(seed), declaration.interface.symbols.clone());
        let (mut ledger, mut agents) = (Ledger::new(declaration.clone()), BTreeMap::<u64, (Model, Percepts)>::new());
        let (mut teller, mut far) = (wire::Teller::default(), wire::Account::new(declaration.clone()));
        for _ in 0..60 {
            for _ in 0..random.below(30) {
                let agent = random.below(3);
                match (agents.get_mut(&agent), random.below(60)) {
                    (None, _) => {
                        ledger.join(agent.into(), 0).unwrap();
                        agents.insert(agent, Default::default());
                    }
                    (Some(_), 0) => {
                        ledger.leave(agent.into()).unwrap();
                        agents.remove(&agent);
                    }
                    (Some((model, _)), _) => call(&mut random, &mut ledger, &mut symbols, agent, model),
                }
            }
            let line = teller.frame(&mut ledger, &symbols, Default::default(), false);
            far.take(&wire::Frame::parse(&line).unwrap(), &mut symbols).unwrap_or_else(|it| panic!("{it}\n{line}"));
            far.ledger.open_frame(&mut Effects::default());
            assert_eq!(far.ledger.agents().len(), agents.len());
            for (agent, (model, picture)) in &mut agents {
                let name = ledger.agent((*agent).into()).unwrap().0.to_string();
                let number = far.ledger.agent(Id::Text(&name)).unwrap();
                removals += hear(&mut far.ledger, number, picture);
                assert_eq!(lines(picture, &far.ledger, &symbols), model.lines(), "with the seed {seed}: {line}");
                model.named.clear();
            }
        }
    }
    assert!(removals > 500, "the calls are too tame: {removals} removals");
}

#[test]
fn what_has_not_changed_is_no_news() {
    let declaration = declaration();
    let (mut ledger, mut symbols) = (Ledger::new(declaration.clone()), declaration.interface.symbols.clone());
    ledger.join(1.into(), 0).unwrap();
    let mut tell = |friends: &[u64]| {
        let (mut senses, mut changes) = (ledger.senses(1.into(), &mut symbols).unwrap(), Vec::new());
        (1..4).for_each(|id| _ = senses.object("cat", id).unwrap());
        let friends = Vec::from_iter(friends.iter().map(|id| Value::Link((*id).into())));
        let mut own = senses.one("self").unwrap();
        own.set("size", 1.5).unwrap().set("name", "Rex").unwrap().set("friends", friends).unwrap();
        senses.forget_unnamed();
        ledger.open_frame(&mut Effects::default());
        ledger.sense(AgentId(0), &mut changes);
        changes
    };
    assert_eq!((tell(&[1, 2]).len(), tell(&[1, 2]), tell(&[2, 1])), (4 + 2 + 2, vec![], vec![]));
    assert!(matches!(&tell(&[3, 2])[..], [Change::Remove { .. }, Change::Add { .. }]));
}

#[test]
fn a_picture_carries_headings_agents_and_labels() {
    use mindwright_core::Shape;
    use serde_json::json;
    let (mut account, mut symbols) = (wire::Account::new(declaration()), declaration().interface.symbols.clone());
    let mut draw = |frame: serde_json::Value| {
        account.take(&wire::Frame::parse(&frame.to_string())?, &mut symbols).map(|()| account.draw().unwrap())
    };
    let scene = draw(json!({
        "time": 0,
        "agents": {"ann": {"role": "pet"}, "bob": {"role": "pet"}},
        "backdrop": {"width": 9, "height": 9, "labels": [{"text": "hall", "x": 1, "y": 1, "size": 1}]},
        "sprites": [
            {"agent": "bob", "shape": "mouth", "angle": 450, "x": 1, "y": 1, "width": 1, "height": 1},
            {"id": "ann", "shape": "triangle", "x": 1, "y": 1, "width": 1, "height": 1},
            {"id": "box", "x": 1, "y": 1, "width": 1, "height": 1},
        ],
        "labels": [{"text": 12, "x": 2, "y": 2, "size": 1}],
    }));
    let scene = scene.unwrap();
    assert_eq!(
        Vec::from_iter(scene.sprites.iter().map(|it| (it.shape, it.angle, it.agent))),
        [(Shape::Mouth, 90.0, Some(1)), (Shape::Triangle, 0.0, Some(0)), (Shape::Rectangle, 0.0, None)]
    );
    assert_eq!(Vec::from_iter(scene.labels.iter().map(|it| &*it.text)), ["hall", "12"]);
    let scene = draw(json!({"time": 1, "agents": {"bob": {"left": true}}, "labels": []})).unwrap();
    assert_eq!((scene.sprites[0].agent, scene.labels.len()), (None, 1));
    let misspelt = json!({"time": 2, "sprites": [{"shape": "triangel", "x": 1, "y": 1, "width": 1, "height": 1}]});
    assert_eq!(draw(misspelt).unwrap_err().help.as_deref(), Some("did you mean `triangle`?"));
}
