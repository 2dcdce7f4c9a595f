//! Works out at load where in a role's percepts each fact comes from.

use crate::book::{Book, Context, WORLD};
use crate::matcher::{Key, Matcher, Operand};
use crate::reading::Report;
use mindwright_core::{
    Count, Diagnostic, Field, Map, MindRequest, PerceptKind, Role, Set, Span, Symbol, Symbols, Type, Value, closest,
};

/// How long a chain of picks may be, each of which reads the one before.
const DEEPEST_PICK: u32 = 32;
/// Facts that come with some concepts.
const OF_CONCEPTS: [&str; 6] = ["from", "sender", "result", "previous", "reward", "subject"];

/// A name in the world, which an open role may bring only at run time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Declared(Symbol),
    Written(String),
}

#[derive(Clone, Debug)]
pub enum Hop {
    Attribute(Name),
    /// Of an array.
    Item(usize),
    Count,
}

#[derive(Clone, Debug)]
pub enum Root {
    Own,
    /// The event, or the object that has gone, that raised the concept; with `None`, of any kind.
    Passing(Option<Name>),
    Pick(u32),
    BuiltIn(BuiltIn),
}

#[derive(Clone, Copy, Debug)]
pub enum BuiltIn {
    RandomNumber,
    Time,
    Doing,
    Speaking,
}

const BUILT_IN: [(&str, BuiltIn); 4] = [
    ("randomnum", BuiltIn::RandomNumber),
    ("time", BuiltIn::Time),
    ("doing", BuiltIn::Doing),
    ("speaking", BuiltIn::Speaking),
];

#[derive(Default)]
pub struct Source {
    /// Each is tried until one has a value.
    pub ways: Vec<(Root, Vec<Hop>)>,
    /// The attribute that it is, if it can be no other.
    pub field: Option<Field>,
}

pub struct Picker {
    pub kind: Name,
    pub conditions: Vec<(Vec<Hop>, Matcher)>,
    /// Each attribute, and whether more is better.
    pub ranks: Vec<(Vec<Hop>, bool)>,
    /// Whether it stands for a kind's bare name, and so for the concept's own object before any other.
    pub is_bare: bool,
}

pub struct Sources {
    pub by_key: Vec<Source>,
    /// The file's picks, then one for each kind that is named bare.
    pub pickers: Vec<Picker>,
    pub concept: Option<Key>,
    pub own_kind: Name,
    /// The way from an object to its name.
    pub name: Vec<Hop>,
}

pub fn is_same(written: &str, declared: &str) -> bool {
    let is_same =
        |(written, declared): (u8, u8)| written.eq_ignore_ascii_case(&declared) || (written, declared) == (b'_', b'-');
    written.len() == declared.len() && written.bytes().zip(declared.bytes()).all(is_same)
}

/// The declared spelling of a name that may be in another letter case.
pub fn respell<'a>(written: &'a str, declared: impl Iterator<Item = Symbol> + Clone, symbols: &'a Symbols) -> &'a str {
    let mut names = declared.map(|name| symbols.name(name));
    names.clone().find(|name| *name == written).or_else(|| names.find(|name| is_same(written, name))).unwrap_or(written)
}

impl Name {
    pub fn is(&self, symbol: Symbol, symbols: &Symbols) -> bool {
        match self {
            Name::Declared(declared) => *declared == symbol,
            Name::Written(written) => is_same(written, symbols.name(symbol)),
        }
    }
}

struct Binder<'a> {
    book: &'a Book,
    role: &'a Role,
    symbols: &'a Symbols,
    picks: Map<&'a str, u32>,
    bare: Set<Name>,
}

type Path<'a> = (Vec<Hop>, Option<&'a Field>);

impl Sources {
    pub fn bind(book: &Book, request: &MindRequest<'_>, presets: &Map<String, Value>, report: &mut Report) -> Sources {
        let (role, symbols) = (request.role, &request.interface.symbols);
        let picks = book.picks.iter().map(|pick| pick.name.as_str()).zip(0..).collect();
        let mut binder = Binder { book, role, symbols, picks, bare: Set::default() };
        let of_entries = book.entries.iter().flat_map(|entry| &entry.options.then).flat_map(|then| &then.contexts);
        let contexts = book.rules.iter().flat_map(|rule| &rule.contexts).chain(of_entries);
        let given = contexts.map(|context: &Context| context.name.as_str()).chain(presets.keys().map(String::as_str));
        let given: Set<&str> = given.chain(OF_CONCEPTS).chain(["concept"]).collect();
        let mut by_key = Vec::new();
        for (name, (written, span)) in &book.keys {
            let is_given = given.contains(name.as_str());
            let mut source = binder.source(written).unwrap_or_else(|problem| {
                match problem {
                    _ if is_given => {}
                    Some(problem) => report.mistake(span, "", || problem),
                    None => report.warning(span, || binder.refuse_fact(written, &given)),
                }
                Source::default()
            });
            source.field = source.field.filter(|_| !is_given);
            source.ways.retain(|_| name != "concept");
            by_key.push(source);
        }
        let mut pickers = binder.pickers(&by_key, report);
        let bare = binder.bare.iter().cloned();
        pickers.extend(bare.map(|kind| Picker { kind, conditions: Vec::new(), ranks: Vec::new(), is_bare: true }));
        let name = vec![Hop::Attribute(Name::Written("name".into()))];
        Sources { by_key, pickers, concept: book.key("concept"), own_kind: Name::Written("self".into()), name }
    }
}

impl<'a> Binder<'a> {
    fn kind(&self, written: &str) -> Result<&'a PerceptKind, Diagnostic> {
        let names = self.role.percepts.iter().map(|kind| kind.name);
        self.role.percept_named(respell(written, names, self.symbols), self.symbols)
    }

    /// The way through the attributes of `kind`, which is `None` where it is not known.
    fn path(&self, mut kind: Option<&'a PerceptKind>, parts: &[&str]) -> Result<Path<'a>, Diagnostic> {
        let (mut hops, mut field) = (Vec::new(), None::<&Field>);
        for (at, part) in parts.iter().enumerate() {
            let mut holds = field.map(|field| &field.holds);
            if let Some(Type::Several(each)) = holds {
                holds = Some(each);
            }
            if let Some(Type::LinkTo(name)) = holds {
                kind = self.role.percepts.iter().find(|kind| kind.name == *name);
            }
            let named = kind.take().map(|kind| {
                kind.attribute_named(
                    respell(part, kind.attributes.iter().map(|it| it.name), self.symbols),
                    self.symbols,
                )
            });
            let last = std::mem::replace(&mut field, named.as_ref().and_then(|named| named.as_ref().ok().copied()));
            hops.push(match (named, holds, part.parse()) {
                (Some(Ok(field)), ..) => Hop::Attribute(Name::Declared(field.name)),
                _ if part.eq_ignore_ascii_case("count") && at + 1 == parts.len() => Hop::Count,
                (None, None | Some(Type::Array | Type::Any), Ok(index)) => Hop::Item(index),
                (Some(Err(problem)), ..) if !self.role.open => return Err(problem),
                (None, Some(holds @ (Type::Flag | Type::Number | Type::Word(_) | Type::Text | Type::Array)), _) => {
                    let (name, holds) =
                        (last.map_or("", |it| self.symbols.name(it.name)), holds.describe(self.symbols));
                    return Err(Diagnostic::error(format!("`{name}` holds {holds}, which has no `{part}`")));
                }
                _ => Hop::Attribute(Name::Written((*part).to_owned())),
            });
        }
        Ok((hops, field))
    }

    /// The error is `None` if nothing in the role has that name.
    fn source(&mut self, written: &str) -> Result<Source, Option<Diagnostic>> {
        let mut parts: Vec<&str> = written.split('.').collect();
        let on_board = written.split_at_checked(WORLD.len()).filter(|(start, _)| start.eq_ignore_ascii_case(WORLD));
        if let (Some((_, entry)), Ok(board)) = (on_board, self.kind(WORLD))
            && self.path(Some(board), &[entry]).is_ok_and(|(_, field)| field.is_some())
        {
            parts = vec![WORLD, entry];
        }
        let (head, rest) = (parts[0], &parts[1..]);
        if let Some(&pick) = self.picks.get(head.to_ascii_lowercase().as_str()) {
            let (hops, field) = self.path(self.kind(&self.book.picks[pick as usize].kind).ok(), rest)?;
            return Ok(Source { ways: vec![(Root::Pick(pick), hops)], field: field.cloned() });
        }
        let (own, kind) = (self.kind("self").ok(), self.kind(head).ok());
        let has_head = |kind: &'a PerceptKind| self.path(Some(kind), &[head]).is_ok_and(|(_, field)| field.is_some());
        let built_in =
            BUILT_IN.iter().find(|(name, _)| written.eq_ignore_ascii_case(name)).map(|it| Root::BuiltIn(it.1));
        let own_path = own.filter(|own| has_head(own)).map(|own| self.path(Some(own), &parts));
        if let Some(path) = own_path.filter(|_| rest.is_empty() || kind.is_none()) {
            let (hops, field) = path?;
            return Ok(Source { ways: vec![(Root::Own, hops)], field: field.cloned() });
        }
        if let Some(kind) = kind {
            let (hops, field) = self.path(Some(kind), rest)?;
            return Ok(Source { ways: self.ways_of_kind(Name::Declared(kind.name), hops), field: field.cloned() });
        }
        let is_of_event = self.role.percepts.iter().any(|kind| kind.count == Count::Event && has_head(kind));
        let (whole, mut ways) = (self.path(None, &parts)?.0, Vec::new());
        ways.extend(self.role.open.then(|| (Root::Own, whole.clone())));
        ways.extend((self.role.open || is_of_event).then_some((Root::Passing(None), whole)));
        if self.role.open && built_in.is_none() {
            ways.extend(self.ways_of_kind(Name::Written(head.to_ascii_lowercase()), self.path(None, rest)?.0));
        }
        ways.extend(built_in.map(|root| (root, Vec::new())));
        let heads =
            self.role.percepts.iter().map(|kind| self.symbols.name(kind.name)).chain(self.picks.keys().copied());
        match (ways.is_empty(), (!rest.is_empty() && self.picks.len() < 1000).then(|| closest(head, heads)).flatten()) {
            (false, _) => Ok(Source { ways, field: None }),
            (true, Some(near)) => {
                Err(Some(Diagnostic::error(format!("there is no percept or pick `{head}`")).suggest(head, [near])))
            }
            (true, None) => Err(None),
        }
    }

    fn ways_of_kind(&mut self, kind: Name, hops: Vec<Hop>) -> Vec<(Root, Vec<Hop>)> {
        let pick = (self.book.picks.len() + self.bare.insert_full(kind.clone()).0) as u32;
        let passing =
            matches!(hops.first(), Some(Hop::Attribute(_))).then(|| (Root::Passing(Some(kind)), hops.clone()));
        passing.into_iter().chain([(Root::Pick(pick), hops)]).collect()
    }

    fn refuse_fact(&self, written: &str, given: &Set<&str>) -> Diagnostic {
        let mut known: Vec<String> = given.iter().copied().chain(BUILT_IN.map(|it| it.0)).map(str::to_owned).collect();
        for kind in &self.role.percepts {
            let (name, attributes) =
                (self.symbols.name(kind.name), kind.attributes.iter().map(|it| self.symbols.name(it.name)));
            known.extend(attributes.map(|it| if name == "self" { it.to_owned() } else { format!("{name}.{it}") }));
        }
        Diagnostic::error(format!("no percept, context or setting gives the fact `{written}`")).suggest(written, known)
    }

    fn pickers(&self, by_key: &[Source], report: &mut Report) -> Vec<Picker> {
        let (mut pickers, mut depths) = (Vec::new(), Vec::new());
        for pick in &self.book.picks {
            let kind = self.kind(&pick.kind);
            match &kind {
                Ok(kind) if kind.count == Count::Event => {
                    report
                        .error(&pick.span, || Diagnostic::error(format!("`{}` is an event, not an object", pick.kind)));
                }
                Err(problem) if !self.role.open => report.error(&pick.span, || problem.clone()),
                _ => {}
            }
            let (kind, mut depth) = (kind.ok(), 1);
            let path = |written: &str, span: &Span, report: &mut Report| {
                let path = self.path(kind, &written.split('.').collect::<Vec<_>>());
                path.map_err(|problem| report.error(span, || problem)).unwrap_or_default()
            };
            let ranks = pick.ranks.iter().map(|(name, is_most, span)| (path(name, span, report).0, *is_most)).collect();
            let mut conditions = Vec::new();
            for (name, matcher, span) in &pick.conditions {
                let (hops, field) = path(name, span, report);
                field
                    .into_iter()
                    .for_each(|field| super::checking::check_values(field, matcher, span, self.symbols, report));
                let keys =
                    matcher.0.iter().filter_map(|(_, it)| if let Operand::Fact(key) = it { Some(key) } else { None });
                for (root, _) in keys.flat_map(|key| &by_key[key.0 as usize].ways) {
                    if let Root::Pick(other) = *root
                        && (other as usize) < self.book.picks.len()
                    {
                        depth = depth.max(depths.get(other as usize).map_or(u32::MAX, |depth| depth + 1));
                    }
                }
                conditions.push((hops, matcher.clone()));
            }
            if depth > DEEPEST_PICK {
                let message = format!("a pick may read only the picks above it, in a chain of at most {DEEPEST_PICK}");
                report.error(&pick.span, || Diagnostic::error(message));
            }
            depths.push(if depth > DEEPEST_PICK { 1 } else { depth });
            let kind = kind.map_or_else(|| Name::Written(pick.kind.clone()), |kind| Name::Declared(kind.name));
            pickers.push(Picker { kind, conditions, ranks, is_bare: false });
        }
        pickers
    }
}
