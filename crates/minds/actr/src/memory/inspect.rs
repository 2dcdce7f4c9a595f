//! Reading and setting a chunk's subsymbolic quantities, as `sdp` does.

use super::{EntryId, Score, Tracer};
use crate::chunks::ChunkId;
use crate::engine::{Engine, milliseconds, seconds};
use crate::output::{clock_text, literal};
use crate::real::Real;
use mindwright_cognition::Learning;
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Res, Val};

const SETTABLE: [&str; 8] = [
    ":base-level",
    ":creation-time",
    ":reference-count",
    ":reference-list",
    ":references",
    ":permanent-noise",
    ":sjis",
    ":similarities",
];

/// References as seconds, newest first.
pub(super) fn times(references: &[f64]) -> String {
    references.iter().rev().map(|time| clock_text(time.round_ties_even() as i64)).collect::<Vec<_>>().join(" ")
}

impl Engine {
    #[inline]
    pub(super) fn stored_score(&mut self, lisp: &mut Lisp, entry: EntryId) -> Res<Score> {
        self.settle(lisp, entry)?;
        Ok(self.model.memory.scores.get(&entry).unwrap_or_default())
    }

    /// Works out a chunk's base level now.
    pub fn base_level_of(&mut self, lisp: &mut Lisp, entry: EntryId) -> Res<Val> {
        self.settle(lisp, entry)?;
        let base = self.base(lisp, entry, self.clock, &mut Tracer::default())?;
        self.model.memory.scores.entry(entry).base = base;
        self.note_ceiling(entry, base.narrow());
        base.to_lisp(lisp)
    }

    /// `set-base-levels` for one chunk: with base-level learning, `level` is a number of references.
    pub fn set_base_level(&mut self, lisp: &mut Lisp, entry: EntryId, level: Val, created: Val) -> Res<Val> {
        if created.is_true() {
            self.edit_entry(lisp, entry)?.created = milliseconds(lisp, created)?;
        }
        if self.model.memory.settings.decay.is_none() {
            let chunk = self.edit_entry(lisp, entry)?.chunk;
            self.model.chunks[chunk].heritage.base_level = Real::of(lisp, level);
            return Ok(level);
        }
        self.spread_references(lisp, entry, Real::of(lisp, level).unwrap_or_default())?;
        self.base_level_of(lisp, entry)
    }

    /// Gives an entry `count` references, evenly spaced over its life.
    fn spread_references(&mut self, lisp: &mut Lisp, entry: EntryId, count: Real) -> Res<()> {
        let (now, most) = (self.clock as f64, self.model.settings.kept_references.0.unwrap_or(f64::INFINITY));
        let kept = most.min(count.wide()).round_ties_even() as usize;
        lisp.account(kept.saturating_mul(8))?;
        let entry = self.edit_entry(lisp, entry)?;
        let life = now - entry.created as f64;
        entry.references = (1..=kept).rev().map(|index| now - life * index as f64 / count.wide()).collect();
        entry.count = count;
        Ok(())
    }

    /// A list of each name with its value.
    pub(super) fn pairs(&self, lisp: &mut Lisp, pairs: impl Iterator<Item = (ChunkId, Val)>) -> Val {
        let pairs: Vec<Val> = pairs.map(|(chunk, value)| lisp.list(&[self.model.chunks[chunk].name, value])).collect();
        lisp.list(&pairs)
    }

    fn associations_of(&mut self, lisp: &mut Lisp, target: ChunkId) -> Res<Val> {
        let (chunks, mut all) = (&self.model.chunks, self.model.memory.associations.to(target));
        let held = chunks[target].slots.newest_first();
        let cues: Vec<ChunkId> =
            [target].into_iter().chain(held.into_iter().filter_map(|(_, value)| chunks.find(value))).collect();
        for (index, cue) in cues.iter().enumerate().filter(|(index, cue)| !cues[index + 1..].contains(cue)) {
            let strength = self.association(lisp, self.model.chunks[cues[index]].name, *cue, target)?;
            if all.iter().all(|(set, _)| set != cue) {
                all.push((*cue, strength.to_lisp(lisp)?));
            }
        }
        Ok(self.pairs(lisp, all.into_iter()))
    }

    fn similarities_of(&self, lisp: &mut Lisp, target: ChunkId) -> Val {
        let mut all = self.model.memory.similarities.to(target);
        if all.iter().all(|(cue, _)| *cue != target) {
            all.push((target, self.model.settings.most_similar));
        }
        self.pairs(lisp, all.into_iter().rev())
    }

    /// A quantity's value, and the control string that prints it.
    fn quantity(&mut self, lisp: &mut Lisp, entry: EntryId, name: &str) -> Res<Option<(Val, String)>> {
        let (score, super::Entry { chunk, created, count, references, .. }) =
            (self.stored_score(lisp, entry)?, self.model.memory.entries[entry].clone());
        let level = |lisp: &mut Lisp, value: Option<Real>| {
            value.map_or(Ok(Val::NIL), |value| value.to_lisp(lisp)).map(|value| (value, "~6,3f".to_owned()))
        };
        let count_value = count.to_lisp(lisp)?;
        let count = lisp.show(count_value);
        let list = |lisp: &mut Lisp| {
            lisp.list(&references.iter().rev().map(|time| Val::single(*time as f32 / 1000.0)).collect::<Vec<_>>())
        };
        Ok(Some(match name {
            ":NAME" => (self.model.chunks[chunk].name, "~a".into()),
            ":ACTIVATION" => level(lisp, Some(score.activation))?,
            ":BASE-LEVEL" => level(lisp, Some(score.base))?,
            ":SOURCE-SPREAD" => level(lisp, Some(score.spread))?,
            ":PERMANENT-NOISE" => level(lisp, Some(self.permanent_noise(chunk)))?,
            ":LAST-RETRIEVAL-ACTIVATION" => level(lisp, score.retrieval.map(|(_, activation)| activation))?,
            ":LAST-RETRIEVAL-TIME" => score
                .retrieval
                .map_or((Val::NIL, "NIL".into()), |(time, _)| (seconds(time), format!("{:>6}", clock_text(time)))),
            ":CREATION-TIME" => (seconds(created), format!("{:>6}", clock_text(created))),
            ":REFERENCE-COUNT" => (count_value, " ~d".into()),
            ":REFERENCE-LIST" => (list(lisp), format!("({})", times(&references))),
            ":REFERENCES" if self.learning() == Learning::Counted => (lisp.list(&[count_value]), format!("({count})")),
            ":REFERENCES" => {
                let list = list(lisp);
                (lisp.cons(count_value, list), format!("({count} {})", times(&references)))
            }
            ":SJIS" => (self.associations_of(lisp, chunk)?, "~a".into()),
            ":SIMILARITIES" => (self.similarities_of(lisp, chunk), "~a".into()),
            _ => return Ok(None),
        }))
    }

    /// Prints the quantities `names` of a chunk and gives their values; with no names, prints all that apply.
    pub fn show_quantities(&mut self, lisp: &mut Lisp, entry: EntryId, names: &[String]) -> Res<Vec<Val>> {
        self.say(lisp, "Declarative parameters for chunk ~S:", &[self.entry_name(entry)])?;
        let (settings, retrieval) = (self.model.settings, self.stored_score(lisp, entry)?.retrieval);
        let wanted = names.is_empty() || names.iter().any(|name| name == ":ACTIVATION" || name == ":BASE-LEVEL");
        if settings.subsymbolic && wanted && retrieval.is_none_or(|(time, _)| time != self.clock) {
            let context = self.context(lisp, &[], Real::of(lisp, settings.penalty));
            self.rescore(lisp, &context, entry, &mut self.activation_tracer())?;
        }
        let own = &self.model.memory.settings;
        let (learnt, kept, spreading) =
            (own.decay.is_some(), settings.kept_references.0, own.most_association.is_some());
        let usual = [
            (":Activation :Permanent-Noise :Base-Level", true),
            (":Creation-Time", learnt),
            (":Reference-Count", learnt && kept.is_some()),
            (":Reference-List", learnt && kept != Some(0.0)),
            (":Source-Spread :Sjis", spreading),
            (":Similarities", settings.penalty.is_true()),
            (":Last-Retrieval-Activation :Last-Retrieval-Time", retrieval.is_some()),
        ];
        let usual = usual.into_iter().filter(|(_, shown)| *shown && names.is_empty() && settings.subsymbolic);
        let (mut values, mut held) = (Vec::new(), None);
        for label in usual.flat_map(|(labels, _)| labels.split(' ')).chain(names.iter().map(String::as_str)) {
            let Some((value, control)) = self.quantity(lisp, entry, &label.to_uppercase())? else {
                let text = match literal(label.trim_start_matches(':')) {
                    old if matches!(&*old, "RETRIEVAL-TIME" | "RETRIEVAL-ACTIVATION") => {
                        format!(":{0} parameter has been renamed :last-{0}", old.to_lowercase())
                    }
                    name => format!("{name} is not a declarative parameter for chunks."),
                };
                self.refuse(lisp, &text, &[])?;
                values.push(lisp.keyword("ERROR"));
                continue;
            };
            let control = if label == ":Creation-Time" { control.trim_start() } else { &control };
            // The spread waits for the strengths, whose warnings come before both.
            let mut line = Some((format!(" {label} {control}"), value));
            for (text, value) in if label == ":Source-Spread" {
                [std::mem::replace(&mut held, line.take()), None]
            } else {
                [held.take(), line]
            }
            .into_iter()
            .flatten()
            {
                self.say(lisp, &text, &[value])?;
            }
            values.push(value);
        }
        Ok(values)
    }

    pub fn set_quantity(&mut self, lisp: &mut Lisp, entry: EntryId, name: Val, value: Val) -> Res<Val> {
        let (chunk, number, learning) = (self.edit_entry(lisp, entry)?.chunk, Real::of(lisp, value), self.learning());
        let (word, learnt) = (lisp.word(name).to_owned(), self.model.memory.settings.decay.is_some());
        let numbers = value.is_list() && lisp.iter(value).all(|item| lisp.is_number(item));
        let refusal = match (&*word, number) {
            (":NAME", _) => "CHUNK NAME CANNOT BE SET.",
            (":ACTIVATION" | ":LAST-RETRIEVAL-ACTIVATION" | ":LAST-RETRIEVAL-TIME", _) => {
                &format!("CHUNK {} CANNOT BE SET DIRECTLY.", &word[1..])
            }
            (":SOURCE-SPREAD", _) => {
                "CHUNK SOURCE-SPREAD CANNOT BE SET DIRECTLY: SET BUFFER CHUNKS AND/OR Sjis INSTEAD."
            }
            (":SJIS", _) if !value.is_list() => "CHUNK Sjis MUST BE SET USING A LIST OF CHUNK-NUMBER PAIRS.",
            (":SIMILARITIES", _) if !value.is_list() => {
                "CHUNK SIMILARITIES MUST BE SET USING A LIST OF CHUNK-NUMBER PAIRS."
            }
            (":BASE-LEVEL", _) if learnt => {
                self.warn(lisp, "CHUNK BASE-LEVEL CANNOT BE SET DIRECTLY WHEN BASE LEVEL LEARNING IS ENABLED", &[])?;
                "SET CREATION-TIME AND/OR REFERENCES INSTEAD."
            }
            (":BASE-LEVEL", Some(_)) => return Ok((self.model.chunks[chunk].heritage.base_level = number, value).1),
            (":PERMANENT-NOISE", Some(_)) => {
                return Ok((self.model.chunks[chunk].heritage.permanent_noise = number.map(Real::narrow), value).1);
            }
            (":BASE-LEVEL" | ":PERMANENT-NOISE", None) => &format!("CHUNK {} MUST BE SET TO A NUMBER.", &word[1..]),
            (":CREATION-TIME", Some(time)) if time <= Real::single(self.clock as f32 / 1000.0) => {
                self.model.memory.entries[entry].created = milliseconds(lisp, value)?;
                return Ok(value);
            }
            (":CREATION-TIME", _) => {
                "CHUNK CREATION-TIME MUST BE SET TO A NUMBER LESS THAN OR EQUAL TO THE CURRENT TIME."
            }
            (":REFERENCE-COUNT" | ":REFERENCE-LIST", _) if !learnt => {
                "WHEN BLL DISABLED BASE-LEVEL SHOULD BE SET DIRECTLY"
            }
            (":REFERENCE-COUNT", _) if learning == Learning::Exact => {
                "WHEN OL IS DISABLED BASE-LEVEL MUST BE SET THROUGH THE REFERENCE-LIST"
            }
            (":REFERENCE-COUNT", None) => "CHUNK REFERENCE-COUNT MUST BE SET TO A NUMBER",
            (":REFERENCE-COUNT", Some(count)) => return self.set_count(lisp, entry, count).map(|()| value),
            (":REFERENCE-LIST", _) if learning == Learning::Counted => {
                "WHEN OL IS T BASE-LEVEL MUST BE SET THROUGH THE REFERENCE-COUNT"
            }
            (":REFERENCE-LIST", _) if !numbers => "CHUNK REFERENCE-LIST MUST BE SET TO A LIST OF NUMBERS",
            (":REFERENCES", None) if !numbers => "CHUNK REFERENCES MUST BE SET TO A NUMBER OR A LIST.",
            (":REFERENCE-LIST" | ":REFERENCES" | ":SJIS" | ":SIMILARITIES", _) => {
                match &*word {
                    ":SJIS" | ":SIMILARITIES" => self.set_relations(lisp, chunk, word == ":SIMILARITIES", value)?,
                    ":REFERENCES" if number.is_some() || learning != Learning::Exact => {
                        self.spread_references(
                            lisp,
                            entry,
                            number.unwrap_or(Real::whole(lisp.iter(value).count() as i64)),
                        )?;
                    }
                    _ => self.set_references(lisp, entry, value)?,
                }
                return Ok(self.quantity(lisp, entry, &word)?.map(|(value, _)| value).into());
            }
            _ => {
                let problem =
                    Diagnostic::error(format!("a chunk has no parameter `{}` that can be set", word.to_lowercase()));
                self.report(lisp, 0, problem.suggest(&word, SETTABLE));
                return self.warn(lisp, "NO PARAMETER ~s DEFINED FOR CHUNKS.", &[name]).map(|()| lisp.keyword("ERROR"));
            }
        };
        self.refuse(lisp, refusal, &[]).map(|_| lisp.keyword("ERROR"))
    }

    fn set_count(&mut self, lisp: &mut Lisp, id: EntryId, count: Real) -> Res<()> {
        let (learning, entry) = (self.learning(), &mut self.model.memory.entries[id]);
        let held = entry.references.len() as f64;
        match learning {
            Learning::Hybrid(_) if held >= count.wide() => {
                _ = entry.references.drain(..(held - count.wide().max(0.0)) as usize)
            }
            Learning::Hybrid(kept) if held != kept => return self.spread_references(lisp, id, count),
            _ => {}
        }
        entry.count = count;
        Ok(())
    }

    fn set_references(&mut self, lisp: &mut Lisp, entry: EntryId, list: Val) -> Res<()> {
        let kept = self.model.settings.kept_references.0;
        let given = lisp.items(list)?.into_iter().take(kept.map_or(usize::MAX, |kept| kept as usize)).rev();
        let entry = &mut self.model.memory.entries[entry];
        entry.references = given.map(|time| milliseconds(lisp, time).map(|time| time as f64)).collect::<Res<_>>()?;
        let given = Real::whole(entry.references.len() as i64);
        if kept.is_none() || entry.count < given {
            entry.count = given;
        }
        Ok(())
    }

    fn set_relations(&mut self, lisp: &mut Lisp, target: ChunkId, similarity: bool, pairs: Val) -> Res<()> {
        for pair in lisp.items(pairs)? {
            let value = if lisp.rest(pair).is_cons() { lisp.second(pair) } else { lisp.rest(pair) };
            match self.model.chunks.find(lisp.first(pair)) {
                _ if !lisp.is_number(value) => {
                    let text = if similarity {
                        "CHUNK SIMILARITY VALUE ~S IS NOT A NUMBER."
                    } else {
                        "Sji VALUE ~S IS NOT A NUMBER."
                    };
                    self.refuse(lisp, text, &[value]).map(drop)?;
                }
                Some(cue) => self.relate(lisp, similarity, cue, target, value)?,
                None => self.refuse(lisp, "~S is not the name of a chunk.", &[lisp.first(pair)]).map(drop)?,
            }
        }
        Ok(())
    }
}
