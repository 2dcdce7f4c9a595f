//! The declarative module's commands.

use super::chunks::names;
use super::{Command, Subjects, function, inspect, listed, map, optional, quoted};
use crate::chunks::ChunkId;
use crate::engine::{Engine, seconds};
use crate::output::clock_text;
use mindwright_core::Map;
use mindwright_lisp::{Lisp, Res, Val};
use smallvec::SmallVec;

const CHUNKS: Subjects = Subjects { all, find: entry, show: Engine::show_quantities, set: Engine::set_quantity };

pub(super) const TABLE: &[Command] = &[
    listed("add-dm", |e, l, a| {
        let made = e.define_chunks(l, a[0])?;
        e.add_to_memory(l, &made).map(|()| names(e, l, made))
    }),
    listed("add-dm-chunks", |e, l, a| store(e, l, a[0], |e, l, id| e.add_to_memory(l, &[id]))),
    listed("merge-dm-chunks", |e, l, a| store(e, l, a[0], Engine::merge_into_memory)),
    function("clear-dm", 0, 0, |e, l, _| {
        e.clear_memory(l)?;
        e.warn(l, "All the chunks cleared from DM.", &[]).map(|()| Val::T)
    }),
    function("all-dm-chunks", 1, 1, |e, l, _| Ok(l.list(&all(e)))),
    listed("simulate-retrieval-request", |e, l, a| Ok(simulate(e, l, a[0])?[0])),
    function("simulate-retrieval-request-plus-seed-fct", 1, 1, |e, l, a| {
        let values = simulate(e, l, a[0])?;
        l.return_values(&values)
    }),
    function("reset-declarative-finsts", 0, 0, |e, _, _| {
        e.model.memory.clear_finsts();
        Ok(Val::NIL)
    }),
    listed("merge-dm", merge),
    listed("dm", |e, l, a| {
        let mut wanted = if a[0].is_nil() { all(e) } else { l.items(a[0])? };
        wanted.retain(|name| e.entry_of(*name).is_some());
        print(e, l, &wanted)
    }),
    listed("sdm", search),
    listed("sdp", |e, l, a| inspect(e, l, &CHUNKS, a[0])),
    listed("whynot-dm", |e, l, a| {
        let wanted = if a[0].is_nil() { all(e) } else { l.items(a[0])? };
        e.explain_retrieval(l, &wanted)
    }),
    listed("set-base-levels", |e, l, a| {
        map(e, l, a[0], |e, l, setting| {
            let (level, created) = (l.second(setting), l.second(l.rest(setting)));
            match entry(e, l, l.first(setting))? {
                Some(_) if !l.is_number(level) => e.refuse(l, "Invalid level in setting ~S", &[setting])?,
                Some(_) if created.is_true() && !l.is_number(created) => {
                    e.refuse(l, "Invalid creation-time in setting ~S", &[setting])?
                }
                Some(entry) => return e.set_base_level(l, entry, level, created),
                None => Val::NIL,
            };
            Ok(l.keyword("ERROR"))
        })
    }),
    function("set-all-base-levels", 1, 2, |e, l, a| {
        if !l.is_number(a[0]) {
            return e.refuse(l, "Invalid level ~S", a);
        }
        if optional(a, 1).is_true() && !l.is_number(a[1]) {
            return e.refuse(l, "Invalid creation-time ~S", &a[1..]);
        }
        let entries: Vec<u32> = e.model.memory.chunks().filter_map(|id| e.model.chunks[id].entry).collect();
        entries
            .into_iter()
            .try_for_each(|entry| e.set_base_level(l, entry, a[0], optional(a, 1)).map(drop))
            .map(|()| Val::T)
    }),
    listed("get-base-level", |e, l, a| {
        map(e, l, a[0], |e, l, name| match e.entry_of(name) {
            Some(entry) => e.base_level_of(l, entry),
            None => Ok(l.keyword("ERROR")),
        })
    }),
    listed("set-similarities", |e, l, a| map(e, l, a[0], |e, l, setting| relate(e, l, setting, true))),
    listed("add-sji", |e, l, a| map(e, l, a[0], |e, l, setting| relate(e, l, setting, false))),
    quoted("similarity", 2, 2, |e, l, a| Ok(e.similarity(l, a[0], a[1])?.0)),
    quoted("sji", 2, 2, |e, l, a| match e.need_chunk(l, a[0])?.zip(e.need_chunk(l, a[1])?) {
        Some((cue, target)) => e.association(l, a[0], cue, target)?.to_lisp(l),
        None => Ok(Val::single(0.0)),
    }),
    function("print-dm-finsts", 0, 0, |e, l, _| {
        let finsts: Vec<(Val, i64)> = e.finsts().map(|(chunk, time)| (e.model.chunks[chunk].name, time)).collect();
        let width = finsts.iter().map(|(name, _)| l.name(*name).chars().count()).fold(11, usize::max);
        e.say_text(l, &format!("\n{:width$}    Time Stamp\n{}", "Chunk name", "-".repeat(width + 14)))?;
        let mut pairs = Vec::new();
        for (name, time) in finsts {
            e.say_text(l, &format!("{:width$}    {:>8}", l.name(name), clock_text(time)))?;
            pairs.push(l.list(&[name, seconds(time)]));
        }
        Ok(l.list(&pairs))
    }),
];

fn all(engine: &Engine) -> Vec<Val> {
    engine.model.memory.chunks().map(|id| engine.model.chunks[id].name).collect()
}

fn entry(engine: &mut Engine, lisp: &mut Lisp, name: Val) -> Res<Option<u32>> {
    let found = engine.entry_of(name);
    if found.is_none() {
        engine.refuse(lisp, "~S does not name a chunk in DM.", &[name])?;
    }
    Ok(found)
}

/// Puts those of the named chunks that are not in memory there, and lists them.
fn store(
    engine: &mut Engine,
    lisp: &mut Lisp,
    list: Val,
    put: fn(&mut Engine, &mut Lisp, ChunkId) -> Res<()>,
) -> Res<Val> {
    let mut stored = Vec::new();
    for name in lisp.items(list)? {
        if let Some(id) = engine.model.chunks.find(name).filter(|id| engine.model.chunks[*id].entry.is_none()) {
            put(engine, lisp, id)?;
            stored.push(name);
        }
    }
    Ok(lisp.list(&stored))
}

/// `sdm`. The chunks of each group come oldest first.
fn search(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    if arguments[0].is_nil() {
        return print(engine, lisp, &all(engine));
    }
    let Some(spec) = engine.apply(lisp, "DEFINE-CHUNK-SPEC-FCT", &[arguments[0], Val::NIL])?.some() else {
        return engine.warn(lisp, "Invalid chunk specification ~s passed to sdm", arguments).map(|()| Val::NIL);
    };
    let (chunks, mut ids) = (&engine.model.chunks, Vec::from_iter(engine.model.memory.chunks()));
    let slots = |id: &ChunkId| chunks[*id].slots.iter().map(|(slot, _)| slot);
    ids.chunk_by_mut(|a, b| slots(a).eq(slots(b))).for_each(<[ChunkId]>::reverse);
    // Matches are listed in the reverse of the order that they are tried in.
    let options = [spec, lisp.keyword("CHUNKS"), names(engine, lisp, ids.into_iter().rev())];
    let found = engine.apply(lisp, "FIND-MATCHING-CHUNKS", &options)?;
    let found = lisp.items(found)?;
    print(engine, lisp, &found)
}

fn simulate(engine: &mut Engine, lisp: &mut Lisp, list: Val) -> Res<[Val; 2]> {
    match engine.read_spec(lisp, list)? {
        Some(spec) => engine.simulate_retrieval(lisp, spec),
        None => {
            let text = "Invalid request specification passed to simulate-retrieval-request.";
            engine.warn(lisp, text, &[]).map(|()| [Val::NIL; 2])
        }
    }
}

fn print(engine: &mut Engine, lisp: &mut Lisp, names: &[Val]) -> Res<Val> {
    lisp.spend(engine.model.memory.chunks().count() / 4)?;
    names.iter().try_for_each(|name| engine.print_chunk(lisp, *name).map(drop)).map(|()| lisp.list(names))
}

/// Carries out `(cue target value)`. A similarity holds both ways.
fn relate(engine: &mut Engine, lisp: &mut Lisp, setting: Val, similarity: bool) -> Res<Val> {
    let parts: SmallVec<[Val; 3]> = lisp.iter(setting).collect();
    let chunks = [0, 1].map(|index| engine.model.chunks.find(optional(&parts, index)));
    let ([Some(cue), Some(target)], true) = (chunks, parts.len() == 3 && lisp.is_number(parts[2])) else {
        let text = if similarity { "Bad similarity setting in ~S" } else { "Bad Sji setting in ~S" };
        return engine.refuse(lisp, text, &[setting]).map(|_| lisp.keyword("ERROR"));
    };
    match similarity {
        true => engine.liken(lisp, cue, target, parts[2])?,
        false => engine.relate(lisp, false, cue, target, parts[2])?,
    }
    Ok(parts[2])
}

/// Each chunk is merged before the first one that holds it, so that equal structures merge all the way up.
fn merge(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let made = engine.define_chunks(lisp, arguments[0])?;
    let chunks = &engine.model.chunks;
    // For each new chunk, all the new ones that it leads to.
    let mut reach: Map<ChunkId, Vec<ChunkId>> = made.iter().map(|id| (*id, Vec::new())).collect();
    for id in &made {
        let (mut found, mut next) = (vec![*id], 0);
        while let Some(&holder) = found.get(next) {
            lisp.spend(1 + found.len() / 8)?;
            for held in chunks[holder].slots.values().filter_map(|value| chunks.find(value)) {
                if reach.contains_key(&held) && !found[1..].contains(&held) {
                    found.push(held);
                }
            }
            next += 1;
        }
        lisp.account(4 * found.len())?;
        reach[id] = found.split_off(1);
    }
    let mut ordered = Vec::new();
    if reach.iter().any(|(id, found)| found.contains(id)) {
        engine.caution(lisp, "Chunks in call to merge-dm have circular references.", &[])?;
        let text =
            "  Because of that there is no safe order for merging and they will be merged in the order provided.";
        engine.caution(lisp, text, &[])?;
        ordered = made;
    } else {
        for id in made {
            lisp.spend(ordered.len() / 8)?;
            ordered.insert(ordered.iter().position(|other| reach[other].contains(&id)).unwrap_or(ordered.len()), id);
        }
    }
    ordered.iter().try_for_each(|id| engine.merge_into_memory(lisp, *id)).map(|()| names(engine, lisp, ordered))
}
