//! Naming: fresh names, aliases, and replacing aliases by true names.

use super::{Chunk, ChunkId, Chunks};
use crate::commands::{Command, function, optional, quoted};
use crate::engine::{Engine, Model};
use crate::parameters::parameters;
use mindwright_core::Map;
use mindwright_lisp::{Lisp, Res, Val};
use smallvec::SmallVec;

parameters! {
    in chunks.naming;
    ":NCNAR" normalise: Val = "t", Worded(&Passing(is_policy, "t, nil, or delete"), "must be t, nil, or delete"), "Normalize chunk names after run";
    ":DCNN" at_once: bool = "t", Worded(&Flag, "must be t or nil"), "Dynamic chunk name normalizing";
    ":DCSC-HOOK" change_hooks: Val = "nil", Hooks, "Hook called when a chunk is changed due to normalizing";
    ":SHORT-COPY-NAMES" short_copies: bool = "nil", Flag, "Flag to signal how copied chunks are named";
}

fn is_policy(lisp: &Lisp, value: Val) -> bool {
    matches!(lisp.word(value), "T" | "NIL" | "DELETE")
}

impl Settings {
    /// Whether slots show a chunk's true name from the moment that it is merged.
    #[inline]
    pub fn is_immediate(&self) -> bool {
        self.at_once && self.normalise.is_true()
    }
}

pub(super) const COMMANDS: &[Command] = &[
    quoted("new-name", 0, 1, |e, l, a| match prefix(l, a) {
        Some(prefix) => Ok(e.model.chunks.new_name(l, &prefix)),
        None => e.refuse(l, "Invalid parameter passed to new-name.  Must be a string or symbol.", &[]),
    }),
    quoted("new-symbol", 0, 1, |e, l, a| match prefix(l, a) {
        Some(prefix) => new_symbol(l, &prefix),
        None => e.refuse(l, "Invalid parameter passed to new-symbol.  Must be a string or symbol.", &[]),
    })
    .anytime(),
    quoted("release-name", 1, 1, |e, l, a| Ok(e.model.chunks.release(l, a[0]).into())),
    quoted("true-chunk-name", 1, 1, |e, _, a| Ok(e.model.chunks.true_name(a[0]))),
    quoted("create-chunk-alias", 2, 2, create_alias),
    function("normalize-chunk-names", 0, 1, |e, l, a| {
        e.normalise_names(l, optional(a, 0).is_true()).map(|()| Val::NIL)
    }),
];

fn prefix(lisp: &Lisp, arguments: &[Val]) -> Option<String> {
    match arguments.first() {
        Some(symbol) if symbol.is_symbol() => Some(lisp.name(*symbol).to_uppercase()),
        Some(other) => lisp.as_str(*other).map(str::to_uppercase),
        None => Some("CHUNK".into()),
    }
}

/// A symbol that did not exist. The count for a prefix outlives every model.
fn new_symbol(lisp: &mut Lisp, prefix: &str) -> Res<Val> {
    let counter = lisp.internal(&format!("%next-{prefix}"));
    let mut number = lisp.global(counter).and_then(Val::as_int).unwrap_or(0);
    while lisp.find_symbol(&format!("{prefix}-{number}")).is_some() {
        lisp.spend(1)?;
        number += 1;
    }
    lisp.set_global(counter, Val::int(number + 1));
    Ok(lisp.intern(&format!("{prefix}-{number}")))
}

fn create_alias(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (name, alias) = (arguments[0], arguments[1]);
    let (text, subject) = match engine.model.chunks.find(name) {
        None => ("~s is not the name of a chunk in the current model.", name),
        _ if engine.model.chunks.find(alias).is_some() => {
            ("~s is already the name of a chunk in the current model and cannot be used as an alias.", alias)
        }
        _ if !alias.is_symbol() || alias.is_nil() => {
            ("~s is not a symbol and thus cannot be used as a chunk alias.", alias)
        }
        Some(chunk) => {
            let merged = engine.add_chunk(lisp, Chunk::named(alias))?;
            return engine.alias(lisp, merged, chunk).map(|()| alias);
        }
    };
    engine.caution(lisp, text, &[subject]).map(|()| Val::NIL)
}

/// What a name starts with: a symbol in upper case, and whether a dash follows it.
pub(super) type Stem = (Val, bool);

fn stem(lisp: &mut Lisp, prefix: &str) -> Stem {
    let word = prefix.strip_suffix('-').unwrap_or(prefix);
    let symbol = if is_upper(word) { lisp.intern(word) } else { lisp.intern(&word.to_uppercase()) };
    (symbol, word.len() < prefix.len())
}

fn is_upper(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_lowercase())
}

fn numbered(lisp: &mut Lisp, (symbol, dashed): Stem, number: u64) -> Val {
    let mut text = SmallVec::<[u8; 64]>::from_slice(lisp.name(symbol).as_bytes());
    if dashed {
        text.push(b'-');
    }
    let start = text.len();
    for rest in std::iter::successors(Some(number), |rest| (*rest >= 10).then_some(rest / 10)) {
        text.push(b'0' + (rest % 10) as u8);
    }
    text[start..].reverse();
    lisp.intern(str::from_utf8(&text).unwrap_or_default())
}

/// The symbols of the names that each stem has given, by number. A model makes the same names after every reset, so
/// from the first one on they are kept. A copy starts without them, as it may belong to another Lisp.
#[derive(Debug, Default)]
pub(super) struct Spellings(Option<Box<Map<Stem, Spelt>>>);

#[derive(Debug, Default)]
struct Spelt {
    names: SmallVec<[Val; 2]>,
    /// Where the stem's counter was last found.
    counter: usize,
}

impl Clone for Spellings {
    fn clone(&self) -> Spellings {
        Spellings(None)
    }
}

impl Model {
    /// Becomes a copy of `blank` for a reset.
    pub fn restart(&mut self, blank: &Model) {
        let spellings = self.chunks.spellings.0.take().unwrap_or_default();
        self.clone_from(blank);
        self.chunks.spellings.0 = Some(spellings);
    }
}

impl Chunks {
    /// The next name that starts with `prefix` and is no chunk's.
    pub fn new_name(&mut self, lisp: &mut Lisp, prefix: &str) -> Val {
        let stem = stem(lisp, prefix);
        self.take_name(lisp, stem)
    }

    /// As [`Chunks::new_name`], for the name of `symbol`.
    pub fn next_name(&mut self, lisp: &mut Lisp, symbol: Val) -> Val {
        self.name_after(lisp, symbol, false)
    }

    /// The next of `NAME-0`, `NAME-1` and so on.
    pub fn copy_name(&mut self, lisp: &mut Lisp, name: Val) -> Val {
        self.name_after(lisp, name, true)
    }

    fn name_after(&mut self, lisp: &mut Lisp, symbol: Val, dashed: bool) -> Val {
        if let Some(Spelt { names: known, counter }) =
            self.spellings.0.as_mut().and_then(|all| all.get_mut(&(symbol, dashed)))
        {
            let counter = match self.counters.own_near(&(symbol, dashed), counter) {
                Some(counter) => counter,
                None => self.counters.entry((symbol, dashed)),
            };
            let is_free = |name: &&Val| self.by_name.get(name.index()).is_none_or(Option::is_none);
            if let Some(name) = known.get(*counter as usize).filter(is_free) {
                *counter += 1;
                return *name;
            }
        }
        let word = lisp.word(symbol);
        if is_upper(word) && !word.starts_with([':', '#']) && (dashed || !word.ends_with('-')) {
            return self.take_name(lisp, (symbol, dashed));
        }
        self.new_name(lisp, &[lisp.name(symbol), if dashed { "-" } else { "" }].concat())
    }

    fn take_name(&mut self, lisp: &mut Lisp, stem: Stem) -> Val {
        loop {
            let counter = self.counters.entry(stem);
            let name = numbered(lisp, stem, *counter);
            if let Some(known) = self.spellings.0.as_mut().map(|all| &mut all.entry(stem).or_default().names) {
                known.extend((known.len() as u64 == *counter).then_some(name));
            }
            *counter += 1;
            if self.find(name).is_none() {
                return name;
            }
        }
    }

    /// Gives up a name. Tells whether this model generated it and had not given it up.
    pub fn release(&mut self, lisp: &mut Lisp, name: Val) -> bool {
        let text = lisp.word(name).to_owned();
        let digits = text.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let generated = (digits..text.len()).rev().take(20).any(|split| {
            let stem = stem(lisp, &text[..split]);
            let number = text[split..].parse().ok().filter(|number| Some(*number) < self.counters.get(&stem));
            number.is_some_and(|number| numbered(lisp, stem, number) == name)
        });
        generated && self.released.edit().insert(name)
    }

    /// Makes every name of `merged` a name for `kept`.
    pub fn alias(&mut self, merged: ChunkId, kept: ChunkId) {
        for id in self.aliases(merged).into_iter().chain([merged]) {
            let name = self[id].name;
            self.by_name[name.index()] = Some(kept);
        }
        (self[kept].aliased, self.has_aliases) = (true, true);
    }

    /// The chunks that were merged into `kept`.
    pub fn aliases(&self, kept: ChunkId) -> Vec<ChunkId> {
        if !self[kept].aliased {
            return Vec::new();
        }
        self.ids().filter(|id| *id != kept && self.find(self[*id].name) == Some(kept)).collect()
    }

    /// Whether a chunk exists in its own right, not having been merged into another.
    pub fn is_distinct(&self, id: ChunkId) -> bool {
        self.find(self[id].name) == Some(id)
    }
}

impl Engine {
    /// A slot's value as programs see it.
    #[inline]
    pub fn visible(&self, value: Val) -> Val {
        let chunks = &self.model.chunks;
        if chunks.has_aliases && chunks.naming.is_immediate() { chunks.true_name(value) } else { value }
    }

    /// Does what `:ncnar` asks for at the end of a run.
    #[inline]
    pub fn tidy_names(&mut self, lisp: &mut Lisp) -> Res<()> {
        let Chunks { has_aliases, naming, .. } = self.model.chunks;
        let forget = naming.normalise != Val::T;
        if has_aliases && naming.normalise.is_true() && (forget || !naming.at_once) {
            self.normalise_names(lisp, forget)?;
        }
        Ok(())
    }

    /// Puts true names in all slots, and with `forget` removes all aliases.
    fn normalise_names(&mut self, lisp: &mut Lisp, forget: bool) -> Res<()> {
        let announced = !self.model.chunks.naming.is_immediate();
        self.rename_values(lisp, announced, |_| true)?;
        if forget {
            let chunks = &self.model.chunks;
            let aliases: Vec<ChunkId> = chunks.ids().filter(|id| !chunks.is_distinct(*id)).collect();
            aliases.into_iter().for_each(|id| self.forget_chunk(id));
            self.model.chunks.has_aliases = false;
            self.model.rebuild_network(lisp);
        }
        Ok(())
    }

    /// Treats the chunks that hold `alias`, which has just become one, as changed. That shows only in `:dcsc-hook`, and
    /// in whether a buffer's chunk is still a copy.
    pub fn announce_alias(&mut self, lisp: &mut Lisp, alias: Val) -> Res<()> {
        let (naming, chunks) = (self.model.chunks.naming, &mut self.model.chunks);
        if !naming.is_immediate() {
            return Ok(());
        }
        for id in self.model.buffers.iter().filter_map(|buffer| buffer.chunk) {
            if chunks[id].slots.values().any(|value| value == alias) {
                chunks[id].copied_from = Val::NIL;
            }
        }
        if naming.change_hooks.is_true() { self.rename_values(lisp, true, |value| value == alias) } else { Ok(()) }
    }

    fn rename_values(&mut self, lisp: &mut Lisp, announced: bool, chosen: impl Fn(Val) -> bool) -> Res<()> {
        let (chunks, mut changes) = (&mut self.model.chunks, Vec::new());
        lisp.spend(chunks.all.len() as usize / 4)?;
        for id in chunks.ids().filter(|id| chunks.is_distinct(*id)) {
            let stale = |(_, value): &(_, Val)| chunks.true_name(*value) != *value && chosen(*value);
            changes.extend(chunks[id].slots.iter().filter(stale).map(|(slot, value)| (id, slot, value)));
        }
        let mut names = Vec::new();
        for (id, slot, value) in changes {
            let chunks = &mut self.model.chunks;
            let value = chunks.true_name(value);
            chunks[id].set(slot, value);
            names.extend(announced.then_some(chunks[id].name));
            if let Some(entry) = chunks[id].entry.filter(|_| announced) {
                self.refile(lisp, entry);
            }
        }
        names.into_iter().try_for_each(|name| self.call_hooks(lisp, self.model.chunks.naming.change_hooks, &[name]))
    }
}
