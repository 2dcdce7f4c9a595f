//! Reads response groups, and links those that lead to others.

use super::{Reader, Token, Tokens};
use crate::book::{Argument, Body, Entry, EntryId, Group, GroupId, Interval, Options, ResponseKind, Then};
use crate::matcher::number;
use crate::template::Template;
use mindwright_core::{Diagnostic, Map};
use std::sync::Arc;

const KINDS: [&str; 7] = ["speak", "sentence", "scene", "print", "response", "do", "stop"];
const MODES: [&str; 3] = ["permitrepeats", "sequential", "norepeat"];
pub const OPTIONS: [&str; 17] = [
    "weight",
    "displayfirst",
    "displaylast",
    "odds",
    "speakonce",
    "respeakdelay",
    "predelay",
    "delay",
    "nodelay",
    "defaultdelay",
    "weapondelay",
    "soundlevel",
    "noscene",
    "stop_on_nonidle",
    "then",
    "fire",
    "alongside",
];
const DEFAULT_DELAY: Interval = Interval(2.8, 3.2);
const HEAVIEST: f64 = 1e9;

fn interval(text: &str) -> Option<Interval> {
    let (low, high) = text.split_once(',').unwrap_or((text, text));
    Some(Interval(number(low.trim())?, number(high.trim())?))
}

impl Reader<'_> {
    pub(super) fn group<'t>(&mut self, tokens: &mut Tokens<'t>, name: Token<'t>) {
        let first = self.book.entries.len();
        let (mut group, mut usual) = (Group::default(), Options::default());
        while let Some(word) = tokens.in_line_if(|word| !word.is("response") || self.book.entries.len() == first) {
            self.part(tokens, word, &mut group, &mut usual);
        }
        if let Some(brace) = tokens.take_if(Token::opens) {
            while let Some(word) = self.inside(tokens, brace) {
                self.part(tokens, word, &mut group, &mut usual);
            }
        }
        let mut counts = Map::<String, u32>::default();
        for entry in &mut self.book.entries[first..] {
            entry.twins = *counts.entry(entry.written()).and_modify(|count| *count += 1).or_default();
        }
        let (unique, is_new) = self.groups.define(name.text, self.book.groups.len());
        if !is_new {
            self.defined_again("response", name.text, &tokens.span(name));
        }
        let entries = first as EntryId..self.book.entries.len() as EntryId;
        self.book.groups.push(Group { name: unique, entries, ..group });
    }

    /// An option that follows no entry is the `usual` one for the entries after it.
    fn part<'t>(&mut self, tokens: &mut Tokens<'t>, word: Token<'t>, group: &mut Group, usual: &mut Options) {
        if word.is_any(&KINDS) {
            self.entry(tokens, word, usual.clone());
        } else if word.is_any(&OPTIONS) {
            self.option(tokens, word, usual);
        } else if word.is_any(&MODES) {
            group.permits_repeats |= word.is("permitrepeats");
            group.is_sequential |= word.is("sequential");
            group.runs_once |= word.is("norepeat");
        } else {
            let problem = || Diagnostic::error(format!("a response has no entry or option `{}`", word.text));
            let words = KINDS.into_iter().chain(MODES).chain(OPTIONS);
            let help = "an entry is such as `speak \"Hello\"` or `do go room=$heard`";
            let problem = || problem().help(help).suggest(word.text, words);
            self.report.mistake(&tokens.span(word), ", so the rest of the line is left out", problem);
            tokens.skip_line();
        }
    }

    fn entry<'t>(&mut self, tokens: &mut Tokens<'t>, word: Token<'t>, mut options: Options) {
        let kind = ResponseKind::ALL.into_iter().find(|kind| word.is(kind.name()));
        let value = match kind {
            Some(ResponseKind::Stop) => Some(Token { text: "", ..word }),
            _ => self.value(tokens, word, "a name or a line"),
        };
        let Some(value) = value else { return };
        let span = tokens.span(value);
        let body = kind.map_or_else(|| Body::Group(self.groups.find(value.text)), Body::Leaf);
        self.forward.extend((body == Body::Group(None)).then_some(self.book.entries.len() as EntryId));
        let (mut arguments, is_action) = (Vec::new(), kind == Some(ResponseKind::Do));
        let is_argument = |word: &Token<'_>| is_action && !word.is_quoted && word.text.contains('=');
        while let Some(word) = tokens.in_line_if(|word| word.is_any(&OPTIONS) || is_argument(word)) {
            let Some((name, written)) = word.text.split_once('=') else {
                self.option(tokens, word, &mut options);
                continue;
            };
            let quoted = if written.is_empty() { self.value(tokens, word, "a value") } else { None };
            let span = tokens.span(Token { end: quoted.unwrap_or(word).end, ..word });
            let value = self.template(quoted.map_or(written, |quoted| quoted.text), &span);
            arguments.push(Argument { name: name.to_owned(), value, span });
        }
        let text = self.template(value.text, &span);
        self.charge(6 + arguments.len() * 2, &span);
        let group = self.book.groups.len() as GroupId;
        self.book.entries.push(Entry { group, body, text, span, arguments, options, twins: 0 });
    }

    fn option<'t>(&mut self, tokens: &mut Tokens<'t>, word: Token<'t>, options: &mut Options) {
        match word.text.to_ascii_lowercase().as_str() {
            "weight" => options.weight = self.amount(tokens, word, HEAVIEST),
            "odds" => options.odds = self.amount(tokens, word, 100.0),
            "displayfirst" => options.is_first = true,
            "displaylast" => options.is_last = true,
            "speakonce" => options.speaks_once = true,
            "noscene" => options.has_no_scene = true,
            "stop_on_nonidle" => options.stops_on_nonidle = true,
            "alongside" => options.is_alongside = true,
            "respeakdelay" => options.respeak_delay = self.time(tokens, word),
            "predelay" => options.predelay = self.time(tokens, word),
            "weapondelay" => options.weapon_delay = self.time(tokens, word),
            "delay" => options.delay = self.time(tokens, word),
            "nodelay" => options.delay = Some(Interval::default()),
            "defaultdelay" => options.delay = Some(DEFAULT_DELAY),
            "soundlevel" => {
                options.sound_level = self.value(tokens, word, "a level").map(|it| Arc::new(it.text.into()))
            }
            "then" => options.then = self.then(tokens, word, "a concept"),
            _ => options.fire = self.then(tokens, word, "an input"),
        }
    }

    fn amount<'t>(&mut self, tokens: &mut Tokens<'t>, word: Token<'t>, most: f64) -> Option<f64> {
        let amount = self.number(tokens, word)?;
        if !(0.0..=most).contains(&amount) {
            let problem = || Diagnostic::error(format!("`{}` is from 0 to {most}, not {amount}", word.text));
            self.report.mistake(&tokens.span(word), "", problem);
        }
        Some(amount.clamp(0.0, most))
    }

    fn time<'t>(&mut self, tokens: &mut Tokens<'t>, word: Token<'t>) -> Option<Interval> {
        let token = self.value(tokens, word, "a time")?;
        let time = interval(token.text);
        if time.is_none() {
            let problem = || Diagnostic::error(format!("`{}` is not a time", token.text));
            let problem = || problem().help("give seconds, as in `2.5` or `\"2,3\"`");
            self.report.mistake(&tokens.span(token), ", so it is left out", problem);
        }
        time
    }

    fn then<'t>(&mut self, tokens: &mut Tokens<'t>, word: Token<'t>, wanted: &str) -> Option<Arc<Then>> {
        let target = self.value(tokens, word, "a target")?;
        let what = self.value(tokens, target, wanted)?;
        let is_list = |list: &Token<'_>| list.text.contains(':') || list.text.is_empty();
        let list = tokens.in_line_if(|list| word.is("then") && is_list(list));
        let contexts = list.map_or_else(Vec::new, |list| self.contexts(list.text, &tokens.span(list)));
        let delay = tokens.in_line_if(|delay| interval(delay.text).is_some()).and_then(|delay| interval(delay.text));
        let target: Template = self.template(target.text, &tokens.span(target));
        let (span, what) = (tokens.span(what), Arc::new(what.text.to_owned()));
        Some(Arc::new(Then { target, what, contexts, delay: delay.unwrap_or_default(), span }))
    }

    /// Finds the groups that entries named ahead of time, and cuts any entry that leads back to its own group.
    pub(super) fn link_groups(&mut self) {
        for id in std::mem::take(&mut self.forward) {
            let Entry { text, span, .. } = &self.book.entries[id as usize];
            let group = self.find_group(&text.written.clone(), span.clone(), ", so this entry says nothing");
            self.book.entries[id as usize].body = Body::Group(group);
        }
        let (groups, entries) = (&self.book.groups, &mut self.book.entries);
        // For each group that has been reached, whether the walk is still inside it.
        let mut is_inside = vec![None; groups.len()];
        for start in 0..groups.len() {
            let mut way = Vec::from_iter(is_inside[start].is_none().then(|| (start, groups[start].entries.clone())));
            while let Some((group, rest)) = way.last_mut() {
                let next = rest.next();
                is_inside[*group] = Some(next.is_some());
                let Some(entry) = next.map(|id| &mut entries[id as usize]) else {
                    way.pop();
                    continue;
                };
                let Body::Group(Some(inner)) = entry.body else { continue };
                match is_inside[inner as usize] {
                    None => way.push((inner as usize, groups[inner as usize].entries.clone())),
                    Some(true) => {
                        let name = &groups[inner as usize].name;
                        let problem = || Diagnostic::error(format!("the response `{name}` leads back to itself"));
                        self.report.mistake(&entry.span, ", so this entry says nothing", problem);
                        entry.body = Body::Group(None);
                    }
                    Some(false) => {}
                }
            }
        }
    }
}
