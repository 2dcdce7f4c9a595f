//! What a reader calls each node, and what a tree at rest shows of itself.

use crate::datum::Datum;
use crate::load::reread;
use crate::script::Script;
use crate::state::{Event, State};
use crate::tree::{Kind, Name, Place, Status, Tree};
use mindwright_core::explain::{Inspection, Item, Part};
use mindwright_core::{Location, Map, Set, Symbols, Value};

/// Longer code and values are cut short.
const LONGEST: usize = 60;

#[derive(Clone, Default)]
pub struct Title {
    pub id: String,
    pub label: String,
    /// The root is its own.
    pub parent: usize,
    /// The root's is 1.
    pub depth: usize,
}

fn shorten(text: &str) -> String {
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    if text.len() > LONGEST { format!("{}…", &text[..text.floor_char_boundary(LONGEST)]) } else { text }
}

impl Tree {
    /// Every node, each before its children.
    fn in_order(&self) -> impl Iterator<Item = usize> {
        let mut pending = vec![0];
        std::iter::from_fn(move || pending.pop().inspect(|id| pending.extend(self.nodes[*id].children().rev())))
    }

    pub fn title(&self, id: usize) -> &Title {
        &self.titles.get_or_init(|| self.entitle())[id]
    }

    pub fn find(&self, part: &str) -> Option<usize> {
        (0..self.nodes.len()).find(|id| self.title(*id).id == part)
    }

    /// A node with no name is known by its kind, under the nearest node above it that has one.
    fn entitle(&self) -> Vec<Title> {
        let mut titles = vec![Title { depth: 1, ..Title::default() }; self.nodes.len()];
        let (mut owners, mut taken, mut counts) = (vec![None; titles.len()], Set::default(), Map::default());
        for id in self.in_order() {
            let (node, text) = (&self.nodes[id], &self.labels[id].text);
            let name = text.split_once(" \"").and_then(|(_, name)| name.strip_suffix('"'));
            let name = name.or(matches!(node.kind, Kind::Subtree).then_some(text));
            let stem = match (name, owners[id].map(|owner: usize| &titles[owner].id)) {
                (None, Some(owner)) => format!("{owner}/{text}"),
                _ => name.unwrap_or(text).replace(char::is_whitespace, "-"),
            };
            let (count, mut unique) = (counts.entry(stem.clone()).or_insert(1), stem.clone());
            while !taken.insert(unique.clone()) {
                *count += 1;
                unique = format!("{stem}.{count}");
            }
            titles[id].id = unique;
            titles[id].label = match (name, &node.kind) {
                (Some(name), _) => name.to_owned(),
                (None, Kind::Script(code) | Kind::Condition(code)) => shorten(&self.written(code)),
                (None, Kind::Find(query) | Kind::Take(query)) => {
                    query.kind.iter().fold(text.clone(), |text, kind| format!("{text} {}", self.spell(kind)))
                }
                _ => text.clone(),
            };
            for child in node.children() {
                (titles[child].parent, titles[child].depth) = (id, titles[id].depth + 1);
                owners[child] = name.map(|_| id).or(owners[id]);
            }
        }
        titles
    }

    pub fn spell(&self, name: &Name) -> String {
        match name {
            Name::Declared(symbol) => self.words.show(&Datum::Word(symbol.0)),
            Name::Open(written) => written.to_string(),
        }
    }

    /// The text at a place, with XML's references decoded.
    pub fn text_at(&self, place: Place) -> String {
        reread(&self.files, place).value
    }

    pub fn written(&self, script: &Script) -> String {
        self.text_at(script.place())
    }

    /// From the `<` of a node's element.
    pub fn locate_node(&self, id: usize) -> Location {
        let place = self.labels[id].place;
        self.locate(Place { start: place.start - 1, ..place })
    }

    /// A value as a script would write it.
    pub fn quote(&self, datum: &Datum, symbols: &Symbols) -> String {
        match (self.words.export(datum), self.words.text(datum)) {
            (_, Some(text)) => format!("'{}'", shorten(text)),
            (Some(list @ Value::Array(_)), _) => shorten(&list.describe(symbols)),
            (Some(Value::Flag(flag)), _) => flag.to_string(),
            _ => self.words.show(datum),
        }
    }

    pub fn parts(&self) -> Vec<Part> {
        let part = |id: usize| {
            let (node, Title { id: name, label, parent, .. }) = (&self.nodes[id], self.title(id));
            let kind = match node.kind {
                Kind::Act(_) => "action",
                Kind::Condition(_) | Kind::WasUpdated(_) | Kind::Find(_) | Kind::Take(_) => "condition",
                Kind::Subtree => "subtree",
                _ if node.children().is_empty() => "leaf",
                Kind::Reactive { .. } | Kind::Parallel(_) | Kind::ParallelAll(_) | Kind::WhileDoElse => "control",
                _ if node.kind.counts_children() => "control",
                _ => "decorator",
            };
            let parent = (id > 0).then(|| self.title(*parent).id.clone());
            Part { id: name.clone(), kind, label: label.clone(), parent, at: Some(self.locate_node(id)) }
        };
        self.in_order().map(part).collect()
    }

    pub fn inspect(&self, state: &State, inspection: &mut Inspection<'_>) {
        let (symbols, mut boards) = (inspection.symbols, Map::<u64, Vec<Item>>::default());
        for (key, entry) in self.keys.iter().zip(&state.entries).filter(|(key, _)| !key.name.is_empty()) {
            boards.entry(key.owner).or_default().push(Item::new(&key.name, self.quote(&entry.value, symbols)));
        }
        let mut items = boards.swap_remove(&0).unwrap_or_default();
        for id in self.in_order() {
            if let Some(mut children) = boards.swap_remove(&self.labels[id].identity) {
                children.truncate(Inspection::MOST_ITEMS);
                items.push(Item { children, ..Item::new(&self.title(id).id, "subtree") });
            }
            if state.marks[id].status == Status::Running {
                inspection.activate(&self.title(id).id);
            }
        }
        inspection.store("blackboard", items, |item| item);
        if !self.events.is_empty() {
            inspection.store("events not yet taken", &state.extras.events, |event| show_event(event, symbols));
        }
    }
}

fn show_event(event: &Event, symbols: &Symbols) -> Item {
    let attribute = |(name, value): &(_, Value)| Item::new(symbols.name(*name), value.describe(symbols));
    let (name, children) = match event.kind {
        Some(kind) => (symbols.name(kind), event.attributes.iter().map(attribute).collect()),
        None => ("reward", vec![Item::new("value", event.reward.to_string())]),
    };
    Item { children, ..Item::new(name, format!("came at {:.3} s", event.time.seconds())) }
}
