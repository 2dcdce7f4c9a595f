//! Reading and setting a chunk's subsymbolic quantities, and `whynot-dm`.

use super::{EntryId, Score};
use crate::chunks::ChunkId;
use crate::engine::{Engine, milliseconds, seconds};
use crate::output::{clock_text, literal};
use crate::spec::Relation;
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
    fn stored_score(&mut self, lisp: &mut Lisp, entry: EntryId) -> Res<Score> {
        self.settle(lisp, entry)?;
        Ok(self.model.memory.scores.get(&entry).unwrap_or_default())
    }

    /// Works out a chunk's base level now.
    pub fn base_level_of(&mut self, lisp: &mut Lisp, entry: EntryId) -> Res<Val> {
        self.settle(lisp, entry)?;
        let base = self.base(lisp, entry, self.clock, false)?;
        self.model.memory.score_mut(entry).base = base;
        self.note_ceiling(entry, base);
        Ok(Val::single(base))
    }

    /// `set-base-levels` for one chunk: with base-level learning, `level` is a number of references.
    pub fn set_base_level(&mut self, lisp: &mut Lisp, entry: EntryId, level: Val, created: Val) -> Res<Val> {
        if created.is_true() {
            self.edit_entry(lisp, entry)?.created = milliseconds(lisp, created)?;
        }
        if self.model.settings.decay.is_none() {
            let chunk = self.edit_entry(lisp, entry)?.chunk;
            self.model.chunks[chunk].heritage.base_level = lisp.as_f32(level);
            return Ok(level);
        }
        self.spread_references(lisp, entry, lisp.need_number(level)?.to_f64())?;
        self.base_level_of(lisp, entry)
    }

    /// Gives an entry `count` references, evenly spaced over its life.
    fn spread_references(&mut self, lisp: &mut Lisp, entry: EntryId, count: f64) -> Res<()> {
        let (now, kept) = (
            self.clock as f64,
            self.model.settings.kept_references.0.map_or(count, |kept| kept.min(count)).round() as usize,
        );
        lisp.account(kept.saturating_mul(8))?;
        let entry = self.edit_entry(lisp, entry)?;
        let step = (now - entry.created as f64) / count;
        (entry.count, entry.references) = (count, (1..=kept).rev().map(|index| now - step * index as f64).collect());
        Ok(())
    }

    /// A list of each name with its value.
    fn pairs(&self, lisp: &mut Lisp, pairs: impl Iterator<Item = (ChunkId, Val)>) -> Val {
        let pairs: Vec<Val> = pairs.map(|(chunk, value)| lisp.list(&[self.model.chunks[chunk].name, value])).collect();
        lisp.list(&pairs)
    }

    fn associations_of(&mut self, lisp: &mut Lisp, target: ChunkId) -> Res<Val> {
        let (chunks, mut all) = (&self.model.chunks, self.model.memory.associations.to(target));
        let cues: Vec<ChunkId> =
            [target].into_iter().chain(chunks[target].slots.values().filter_map(|value| chunks.find(value))).collect();
        for (index, cue) in cues.iter().enumerate().filter(|(index, cue)| !cues[index + 1..].contains(cue)) {
            let strength = self.association(lisp, self.model.chunks[cues[index]].name, *cue, target)?;
            if all.iter().all(|(set, _)| set != cue) {
                all.push((*cue, Val::single(strength)));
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
        let level = |value: Option<f32>| (value.map(Val::single).into(), "~6,3f".to_owned());
        let count_value = if count.fract() == 0.0 { Val::int(count as i64) } else { Val::single(count as f32) };
        let mut list =
            || lisp.list(&references.iter().rev().map(|time| Val::single(*time as f32 / 1000.0)).collect::<Vec<_>>());
        Ok(Some(match name {
            ":NAME" => (self.model.chunks[chunk].name, "~a".into()),
            ":ACTIVATION" => level(Some(score.activation)),
            ":BASE-LEVEL" => level(Some(score.base)),
            ":SOURCE-SPREAD" => level(Some(score.spread)),
            ":PERMANENT-NOISE" => level(Some(self.permanent_noise(chunk))),
            ":LAST-RETRIEVAL-ACTIVATION" => level(score.retrieval.map(|(_, activation)| activation)),
            ":LAST-RETRIEVAL-TIME" => score
                .retrieval
                .map_or((Val::NIL, "NIL".into()), |(time, _)| (seconds(time), format!("{:>6}", clock_text(time)))),
            ":CREATION-TIME" => (seconds(created), format!("{:>6}", clock_text(created))),
            ":REFERENCE-COUNT" => (count_value, " ~d".into()),
            ":REFERENCE-LIST" => (list(), format!("({})", times(&references))),
            ":REFERENCES" if self.learning() == Learning::Counted => (lisp.list(&[count_value]), format!("({count})")),
            ":REFERENCES" => {
                let list = list();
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
            let score = self.score(lisp, &self.context(lisp, &[], settings.penalty), entry, None)?;
            *self.model.memory.score_mut(entry) = Score { retrieval, ..score };
        }
        let (learnt, kept, spreading) =
            (settings.decay.is_some(), settings.kept_references.0, settings.most_association.is_some());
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
                self.refuse(
                    lisp,
                    &format!("{} is not a declarative parameter for chunks.", literal(label.trim_start_matches(':'))),
                    &[],
                )?;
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
        let (chunk, number, learning) = (self.edit_entry(lisp, entry)?.chunk, lisp.as_f32(value), self.learning());
        let (word, learnt) = (lisp.word(name).to_owned(), self.model.settings.decay.is_some());
        let numbers = value.is_list() && lisp.iter(value).all(|item| lisp.is_number(item));
        let refusal = match (&*word, number) {
            (":BASE-LEVEL", _) if learnt => {
                self.warn(lisp, "CHUNK BASE-LEVEL CANNOT BE SET DIRECTLY WHEN BASE LEVEL LEARNING IS ENABLED", &[])?;
                "SET CREATION-TIME AND/OR REFERENCES INSTEAD."
            }
            (":BASE-LEVEL", Some(_)) => return Ok((self.model.chunks[chunk].heritage.base_level = number, value).1),
            (":PERMANENT-NOISE", Some(_)) => {
                return Ok((self.model.chunks[chunk].heritage.permanent_noise = number, value).1);
            }
            (":BASE-LEVEL" | ":PERMANENT-NOISE", None) => &format!("CHUNK {} MUST BE SET TO A NUMBER.", &word[1..]),
            (":CREATION-TIME", Some(time)) if time <= self.clock as f32 / 1000.0 => {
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
            (":REFERENCE-COUNT", Some(count)) => return self.set_count(lisp, entry, count.into()).map(|()| value),
            (":REFERENCE-LIST", _) if learning == Learning::Counted => {
                "WHEN OL IS T BASE-LEVEL MUST BE SET THROUGH THE REFERENCE-COUNT"
            }
            (":REFERENCE-LIST", _) if !numbers => "CHUNK REFERENCE-LIST MUST BE SET TO A LIST OF NUMBERS",
            (":REFERENCES", None) if !numbers => "CHUNK REFERENCES MUST BE SET TO A NUMBER OR A LIST.",
            (":REFERENCE-LIST" | ":REFERENCES" | ":SJIS" | ":SIMILARITIES", _) => {
                match &*word {
                    ":SJIS" | ":SIMILARITIES" => self.set_relations(lisp, chunk, word == ":SIMILARITIES", value)?,
                    ":REFERENCES" if number.is_some() || learning != Learning::Exact => {
                        self.spread_references(lisp, entry, number.map_or(lisp.iter(value).count() as f64, f64::from))?;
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

    fn set_count(&mut self, lisp: &mut Lisp, id: EntryId, count: f64) -> Res<()> {
        let (learning, entry) = (self.learning(), &mut self.model.memory.entries[id]);
        let held = entry.references.len() as f64;
        match learning {
            Learning::Hybrid(_) if held >= count => _ = entry.references.drain(..(held - count.max(0.0)) as usize),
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
        entry.count = (entry.references.len() as f64).max(if kept.is_some() { entry.count } else { 0.0 });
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

    /// `whynot-dm`. Gives the chunks that matched the last request, best first.
    pub fn explain_retrieval(&mut self, lisp: &mut Lisp, names: &[Val]) -> Res<Val> {
        let Some(last) = self.model.memory.last.clone() else {
            return self.say(lisp, "No retrieval request has been made.", &[]).map(|()| Val::NIL);
        };
        self.settle_all(lisp)?;
        self.say_text(lisp, &format!("Retrieval request made at time {}:", clock_text(last.time)))?;
        for constraint in &last.spec {
            let sign = if constraint.relation == Relation::Is { "" } else { constraint.relation.sign() };
            self.say(lisp, &format!(" {sign:2} ~s ~s"), &[self.model.schema.name(constraint.slot), constraint.value])?;
        }
        let (subsymbolic, matched) =
            (self.model.settings.subsymbolic, mindwright_core::Set::<EntryId>::from_iter(last.matches.iter().copied()));
        let activation = |engine: &Engine, entry: EntryId| Some(engine.model.memory.scores.get(&entry)?.retrieval?.1);
        for &name in names {
            self.say(lisp, "", &[])?;
            let Some((chunk, entry)) =
                self.model.chunks.find(name).and_then(|id| Some((id, self.model.chunks[id].entry?)))
            else {
                let known = self.model.chunks.find(name).is_some();
                let text = if known {
                    "Chunk ~s is not in the model's declarative memory."
                } else {
                    "~s does not name a chunk in the current model."
                };
                self.say(lisp, text, &[name])?;
                continue;
            };
            self.print_chunk(lisp, name)?;
            if subsymbolic {
                self.show_quantities(lisp, entry, &[])?;
                self.say(lisp, "", &[])?;
            }
            let fitted = self.model.memory.groups[self.model.memory.entries[entry].group as usize].fits(
                &last.spec.iter().filter(|test| !self.is_parameter(lisp, test.slot)).copied().collect::<Vec<_>>(),
            );
            let marked = fitted && last.marked.contains(&chunk);
            let verdict = match (matched.contains(&entry), last.best.iter().position(|best| *best == entry)) {
                (true, _) if subsymbolic && activation(self, entry) < Some(last.threshold) => {
                    "was below the retrieval threshold ~f"
                }
                (true, Some(0)) => "was the chunk chosen to be retrieved",
                (true, _) if !subsymbolic => "was not chosen as the chunk to be retrieved",
                (true, Some(_)) => "was not chosen among those with the highest activation",
                (true, None) => "did not have the highest activation",
                _ if last.recent == Some(true) && !marked => {
                    "was not considered because it was not :recently-retrieved"
                }
                _ if last.recent == Some(false) && marked => "was not considered because it was :recently-retrieved",
                _ if self.model.memory.entries[entry].created > last.time => {
                    "was not considered because it was not in declarative memory at the time of the request"
                }
                _ => "did not match the request",
            };
            if matched.contains(&entry) {
                self.say(lisp, "~s matched the request", &[name])?;
            }
            self.say(lisp, &format!("~s {verdict}"), &[name, Val::single(last.threshold)])?;
        }
        let (mut ranked, place) =
            (last.matches.clone(), |entry| last.best.iter().position(|best| *best == entry).unwrap_or(usize::MAX));
        ranked.sort_by(|a, b| {
            activation(self, *b)
                .unwrap_or(0.0)
                .total_cmp(&activation(self, *a).unwrap_or(0.0))
                .then_with(|| place(*a).cmp(&place(*b)))
        });
        Ok(lisp.list(&ranked.into_iter().map(|entry| self.entry_name(entry)).collect::<Vec<_>>()))
    }
}
