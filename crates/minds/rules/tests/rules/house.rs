//! A role that has every sort of percept and action, and a way to tell a character its news in a few words.

use mindwright_battery::Rig;
use mindwright_core::{
    ActionId, ActionKind, Blueprint, Change, Count, Data, Diagnostics, Ending, Entry, Field, Interface, MindRequest,
    ObjectId, PerceptKind, Role, Setting, Source, Symbols, Time, Type, Value,
};
use std::sync::Arc;

pub fn interface() -> Interface {
    let mut symbols = Symbols::default();
    let [rooms, labels] = [&["hall", "attic", "wine-cellar"][..], &["heavy", "wet"]]
        .map(|words| Type::Word(words.iter().map(|word| symbols.intern(word)).collect()));
    let person = Type::LinkTo(symbols.intern("person"));
    let fields = |symbols: &mut Symbols, list: &str| -> Vec<Field> {
        let field = |written: &str| {
            let name = written.trim_end_matches('?');
            let holds = match name {
                "room" | "from" | "to" => rooms.clone(),
                "armed" | "hurt" => Type::Flag,
                "friend" | "target" => person.clone(),
                "label" => Type::Several(Box::new(labels.clone())),
                "words" | "name" => Type::Text,
                "result" => Type::Any,
                _ => Type::Number,
            };
            Field { is_optional: name != written, ..Field::new(symbols, name, holds, "") }
        };
        list.split_whitespace().map(field).collect()
    };
    let percepts = [
        ("self", Count::One, "room ammo hurt"),
        ("person", Count::Many, "room armed distance max-speed friend"),
        ("crate", Count::Many, "label weight"),
        ("door", Count::Many, "from to"),
        ("noise", Count::Event, "room"),
        ("alarm", Count::Event, "room"),
        ("task", Count::One, "name room"),
        ("board", Count::One, "room count"),
        ("sighting", Count::Many, "room target activation"),
    ];
    let percepts = percepts.map(|(name, count, list)| {
        let attributes = fields(&mut symbols, list);
        PerceptKind { name: symbols.intern(name), about: String::new(), count, attributes }
    });
    let actions = [
        ("go", "room speed?"),
        ("shoot", "target"),
        ("say", "words"),
        ("rest", ""),
        ("look-around", ""),
        ("forget", ""),
        ("send-alarm", "room"),
        ("set-board", "room? count?"),
        ("remember-sighting", "room target?"),
        ("forget-sighting", "room? target?"),
        ("succeed", "result?"),
    ];
    let actions = actions.map(|(name, list)| {
        let arguments = fields(&mut symbols, list);
        ActionKind { name: symbols.intern(name), about: String::new(), arguments }
    });
    let role = Role { name: "guard".into(), percepts: percepts.into(), actions: actions.into(), ..Role::default() };
    Interface { symbols, roles: vec![role], ..Interface::default() }
}

pub fn open_interface() -> Interface {
    Interface { roles: vec![Role { open: true, ..Role::default() }], ..Interface::default() }
}

pub fn load(text: &str, interface: &Interface, settings: &[(&str, f64)]) -> (Option<Arc<dyn Blueprint>>, Diagnostics) {
    let entry = |&(key, value): &(&str, f64)| Entry {
        key: key.into(),
        key_span: None,
        value: Setting::new(Data::Number(value)),
    };
    let (source, shelf, mut problems) = (Source::new("a.rules", text), Arc::default(), Diagnostics::default());
    let settings = &settings.iter().map(entry).collect::<Vec<_>>();
    let request = MindRequest { settings, ..MindRequest::new(&source, &shelf, interface) };
    (mindwright_rules::load(&request, &mut problems), problems)
}

pub fn blueprint(text: &str, interface: &Interface, settings: &[(&str, f64)]) -> Arc<dyn Blueprint> {
    let (blueprint, problems) = load(text, interface, settings);
    blueprint.unwrap_or_else(|| panic!("{text}\n{problems}"))
}

pub struct Player {
    pub rig: Rig,
    pub is_paced: bool,
    pub trace: String,
    wants: Option<Time>,
}

impl Player {
    pub fn new(text: &str) -> Player {
        Player::of(&*blueprint(text, &interface(), &[]), &interface(), 1)
    }

    pub fn of(blueprint: &dyn Blueprint, interface: &Interface, seed: u64) -> Player {
        Player { rig: Rig::new(blueprint, interface, seed), is_paced: false, trace: String::new(), wants: None }
    }

    /// News such as `see 1 person armed=true, set 1 distance=2, lose 1, hear noise room=hall, done 0 7, reward 2`.
    pub fn news(&mut self, text: &str) -> Vec<Change> {
        let (symbols, mut changes) = (&mut self.rig.symbols, Vec::new());
        for words in text.split(',').map(|item| item.split_whitespace().collect::<Vec<_>>()).filter(|it| !it.is_empty())
        {
            let mut value = |text: &str| match (text.strip_prefix('#'), Type::Any.read(text, symbols)) {
                (Some(number), _) => Value::Link(ObjectId(number.parse().unwrap())),
                (_, Some(Value::Text(_))) => Value::Word(symbols.intern(text)),
                (_, other) => other.unwrap(),
            };
            let pairs: Vec<_> = words.iter().filter_map(|it| it.split_once('=')).map(|(a, b)| (a, value(b))).collect();
            let result = words.get(2).filter(|_| words[0] == "done").map(|text| value(text));
            let attributes: Vec<_> = pairs.into_iter().map(|(name, value)| (symbols.intern(name), value)).collect();
            let number = words[1].parse::<u32>().unwrap_or(0);
            let (object, action) = (ObjectId(number), ActionId(number.into()));
            changes.extend(match words[0] {
                "see" => Some(Change::Appear { object, kind: symbols.intern(words[2]) }),
                "lose" => Some(Change::Vanish { object }),
                "hear" => Some(Change::Event { kind: symbols.intern(words[1]), attributes: attributes.clone() }),
                "done" => Some(Change::Ended { action, ending: Ending::Done(result) }),
                "fail" => Some(Change::Ended { action, ending: Ending::Failed }),
                "reward" => Some(Change::Reward(words[1].parse().unwrap())),
                _ => None,
            });
            changes.extend(attributes.into_iter().filter_map(|(attribute, value)| match words[0] {
                "see" => Some(Change::Add { object, attribute, value }),
                "set" => Some(Change::Set { object, attribute, value }),
                _ => None,
            }));
        }
        changes
    }

    fn step(&mut self, millis: u64, changes: &[Change], log: &mut Vec<String>) {
        let turn = if self.is_paced { self.rig.turn(millis, changes) } else { self.rig.step(millis, changes) }.unwrap();
        assert!(turn.wants.is_none_or(|wants| wants > Time::from_millis(millis)), "{turn:?}");
        log.extend((!turn.said.is_empty()).then(|| format!("{millis} {}", turn.said)));
        log.extend(turn.verdict.map(|verdict| format!("{millis} {verdict:?}")));
        self.wants = turn.wants.filter(|_| !self.is_paced);
        self.trace += &turn.trace;
    }

    /// Plays moments such as `0: NEWS | 500: NEWS`, and any between them that it asks for. Gives what it did and when.
    pub fn play(&mut self, script: &str) -> String {
        let mut log = Vec::new();
        for (millis, news) in script.split('|').map(|moment| moment.split_once(':').unwrap()) {
            let millis = millis.trim().parse().unwrap();
            while let Some(wanted) = self.wants.map(|time| time.0.div_ceil(1000)).filter(|wanted| *wanted < millis) {
                self.step(wanted, &[], &mut log);
            }
            let changes = self.news(news);
            self.step(millis, &changes, &mut log);
        }
        log.join(" | ")
    }

    pub fn is_asleep(&self) -> bool {
        self.wants.is_none()
    }
}
