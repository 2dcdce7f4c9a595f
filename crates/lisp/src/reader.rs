//! Turns text into forms, and records where each item stood.

use crate::equality::upcase;
use crate::fault::over_limit;
use crate::known::{APPEND, COMMA, FEATURES, FUNCTION, LIST, LIST_STAR, QUOTE, SPLICE};
use crate::{Host, Lisp, Number, Position, Res, Val, known, printer};
use mindwright_core::{Diagnostic, Source};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Num, Zero};
use std::sync::Arc;

/// A place in a source from which forms are read one at a time.
pub struct Reader {
    source: Arc<Source>,
    /// The position of the first byte, or zero if positions are not recorded.
    base: Position,
    at: usize,
    form_start: usize,
    depth: u64,
    backquotes: u32,
    /// Inside a form that a feature test has turned off.
    skipping: bool,
    /// The first inner list that, by its indentation, should have closed earlier.
    suspect: Option<usize>,
    unfinished: bool,
}

enum Token {
    Form(Val),
    Dot,
    Close,
    End,
}

impl Reader {
    pub fn new(lisp: &mut Lisp, source: &Arc<Source>) -> Res<Reader> {
        Ok(Reader { base: lisp.add_source(source)?, ..Reader::unplaced(source.clone()) })
    }

    /// A reader whose forms carry no positions.
    pub fn unplaced(source: Arc<Source>) -> Reader {
        let (suspect, skipping, unfinished) = (None, false, false);
        Reader { source, base: 0, at: 0, form_start: 0, depth: 0, backquotes: 0, skipping, suspect, unfinished }
    }

    /// A reader that only finds where forms end. It evaluates nothing, and needs no name to be defined.
    pub fn skimming(source: Arc<Source>) -> Reader {
        Reader { skipping: true, ..Reader::unplaced(source) }
    }

    pub fn next(&mut self, lisp: &mut Lisp, host: &mut dyn Host) -> Res<Option<Val>> {
        self.suspect = None;
        lisp.work.pauses += 1;
        let token = self.token(lisp, host);
        lisp.work.pauses -= 1;
        match token? {
            (Token::Form(form), start) => {
                self.form_start = start;
                Ok(Some(form))
            }
            (Token::End, _) => Ok(None),
            (Token::Close, at) => Err(self
                .error(at, "this `)` closes nothing")
                .help("remove it, or look above for a form that closes too early")
                .into()),
            (Token::Dot, at) => Err(self.error(at, "a dot belongs inside a list").into()),
        }
    }

    /// Where the last form started.
    pub fn form_position(&self) -> Position {
        self.position(self.form_start)
    }

    /// Whether the last error was that the text ended inside a form.
    pub fn is_unfinished(&self) -> bool {
        self.unfinished
    }

    pub(crate) fn starting_at(self, at: usize) -> Reader {
        Reader { at, ..self }
    }

    pub(crate) fn offset(&self) -> usize {
        self.at
    }

    fn position(&self, at: usize) -> Position {
        if self.base == 0 { 0 } else { self.base + at as u32 }
    }

    fn error(&self, at: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at((self.base != 0).then(|| self.source.locate(at..at + 1)))
    }

    fn never_closed<T>(&mut self, at: usize, what: &str) -> Res<T> {
        self.unfinished = true;
        Err(self.error(at, format!("this `{what}` is never closed")).into())
    }

    fn rest(&self) -> &str {
        &self.source.text()[self.at..]
    }

    fn take(&mut self) -> Option<char> {
        let c = self.rest().chars().next()?;
        self.at += c.len_utf8();
        Some(c)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn skip_blanks(&mut self) -> Res<()> {
        loop {
            self.at = self.source.text().len() - self.rest().trim_start().len();
            let start = self.at;
            if self.eat(";") {
                self.at += self.rest().find('\n').unwrap_or(self.rest().len());
            } else if self.eat("#|") {
                let mut open = 1;
                while open > 0 {
                    match () {
                        () if self.eat("|#") => open -= 1,
                        () if self.eat("#|") => open += 1,
                        () if self.take().is_none() => return self.never_closed(start, "#|"),
                        () => {}
                    }
                }
            } else {
                return Ok(());
            }
        }
    }

    /// The next token, and where it starts.
    fn token(&mut self, lisp: &mut Lisp, host: &mut dyn Host) -> Res<(Token, usize)> {
        loop {
            self.skip_blanks()?;
            let start = self.at;
            if self.depth >= lisp.limits.nesting {
                let message = format!("brackets are nested more than {} deep", lisp.limits.nesting);
                return over_limit(message, "nesting").map_err(|unwind| lisp.place(unwind, self.position(start)));
            }
            self.depth += 1;
            let token = crate::machine::with_stack(|| self.token_at(lisp, host, start));
            self.depth -= 1;
            if let Some(token) = token.map_err(|unwind| lisp.place(unwind, self.position(start)))? {
                return Ok((token, start));
            }
        }
    }

    /// Gives nothing for a form that a feature test turns off.
    fn token_at(&mut self, lisp: &mut Lisp, host: &mut dyn Host, start: usize) -> Res<Option<Token>> {
        Ok(Some(Token::Form(match self.take() {
            None => return Ok(Some(Token::End)),
            Some(')') => return Ok(Some(Token::Close)),
            Some('(') => self.list(lisp, host, start)?,
            Some('"') => {
                let mut text = String::new();
                self.quoted('"', start, &mut text)?;
                lisp.string(text)
            }
            Some('\'') => self.prefixed(lisp, host, QUOTE, start)?,
            Some('`') => {
                self.backquotes += 1;
                let form = self.form(lisp, host, start);
                self.backquotes -= 1;
                backquote(lisp, form?)?
            }
            Some(',') if self.backquotes == 0 && !self.skipping => {
                return Err(self.error(start, "a comma belongs inside a backquote").into());
            }
            Some(',') => {
                let marker = if self.eat("@") || self.eat(".") { SPLICE } else { COMMA };
                let outer = self.backquotes;
                self.backquotes = outer.saturating_sub(1);
                let form = self.prefixed(lisp, host, marker, start);
                self.backquotes = outer;
                form?
            }
            Some('#') => return Ok(self.dispatch(lisp, host, start)?.map(Token::Form)),
            Some(_) => {
                self.at = start;
                match self.word()? {
                    (word, false) if word == "." => return Ok(Some(Token::Dot)),
                    _ if self.skipping => Val::NIL,
                    (word, escaped) => atom(lisp, &word, escaped, self.source.text()[start..].starts_with(':'))?,
                }
            }
        })))
    }

    /// The form that must follow the prefix at `start`.
    fn form(&mut self, lisp: &mut Lisp, host: &mut dyn Host, start: usize) -> Res<Val> {
        match self.token(lisp, host)?.0 {
            Token::Form(form) => Ok(form),
            token => {
                self.unfinished = matches!(token, Token::End);
                Err(self.error(start, "a form must follow this").into())
            }
        }
    }

    fn prefixed(&mut self, lisp: &mut Lisp, host: &mut dyn Host, head: Val, start: usize) -> Res<Val> {
        let position = self.position(self.at);
        let form = self.form(lisp, host, start)?;
        let tail = lisp.cons_at(form, Val::NIL, position);
        Ok(lisp.cons_at(head, tail, self.position(start)))
    }

    /// The indentation of `at`, if nothing comes before it on its line.
    fn indentation(&self, at: usize) -> Option<usize> {
        let before = &self.source.text()[..at];
        let line = before.trim_end_matches([' ', '\t']);
        let width = || before[line.len()..].bytes().fold(0, |n, c| if c == b'\t' { n / 8 * 8 + 8 } else { n + 1 });
        (line.is_empty() || line.ends_with('\n')).then(width)
    }

    fn list(&mut self, lisp: &mut Lisp, host: &mut dyn Host, start: usize) -> Res<Val> {
        let (mut items, mut tail) = (Vec::new(), None);
        let indentation = self.indentation(start).filter(|_| self.depth > 1);
        loop {
            let (token, at) = self.token(lisp, host)?;
            match token {
                Token::Close => break,
                Token::End => return self.never_closed(self.suspect.unwrap_or(start), "("),
                Token::Form(form) if tail.is_none() => {
                    if form.is_cons() && self.indentation(at).is_some_and(|inner| Some(inner) <= indentation) {
                        self.suspect.get_or_insert(start);
                    }
                    items.push((form, self.position(at)));
                }
                Token::Dot if tail.is_none() && !items.is_empty() => tail = Some(self.form(lisp, host, at)?),
                _ => return Err(self.error(at, "a dot must stand before the last item of a list").into()),
            }
        }
        lisp.reserve(0)?;
        Ok(items.into_iter().rfold(tail.into(), |tail, (item, position)| lisp.cons_at(item, tail, position)))
    }

    fn quoted(&mut self, mark: char, start: usize, text: &mut String) -> Res<()> {
        loop {
            match self.take() {
                None => return self.never_closed(start, &mark.to_string()),
                Some(c) if c == mark => return Ok(()),
                Some('\\') => text.extend(self.take()),
                Some(c) => text.push(c),
            }
        }
    }

    /// A token in upper case, and whether any of it was escaped.
    fn word(&mut self) -> Res<(String, bool)> {
        let (mut word, mut escaped) = (String::new(), false);
        while let Some(c) = self.rest().chars().next().filter(|c| !c.is_whitespace() && !"()\"';`,".contains(*c)) {
            self.at += c.len_utf8();
            escaped |= c == '|' || c == '\\';
            match c {
                '|' => self.quoted('|', self.at - 1, &mut word)?,
                '\\' => word.extend(self.take()),
                _ => word.push(upcase(c)),
            }
        }
        Ok((word, escaped))
    }

    fn dispatch(&mut self, lisp: &mut Lisp, host: &mut dyn Host, start: usize) -> Res<Option<Val>> {
        let digits = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        let count = self.rest()[..digits].parse::<u32>().ok();
        self.at += digits;
        Ok(Some(match self.take().map(upcase) {
            Some('\'') => self.prefixed(lisp, host, FUNCTION, start)?,
            Some('(') => {
                let list = self.list(lisp, host, start + 1)?;
                let items = lisp.items(list)?;
                lisp.vector(items)
            }
            Some('\\') => {
                let (first, rest) = (self.take().unwrap_or(' '), self.word()?.0);
                let name = format!("{first}{rest}");
                let named = printer::CHARACTER_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
                match named {
                    _ if rest.is_empty() || self.skipping => Val::char(first),
                    Some((_, c)) => Val::char(*c),
                    None => return Err(self.error(start, format!("there is no character `{name}`")).into()),
                }
            }
            Some(':') => lisp.make_symbol(&self.word()?.0),
            Some(sign @ ('+' | '-')) => {
                let test = self.form(lisp, host, start)?;
                let (outer, wanted) = (self.skipping, has_feature(lisp, test) == (sign == '+'));
                self.skipping |= !wanted;
                let form = self.form(lisp, host, start);
                self.skipping = outer;
                return form.map(|form| (wanted || outer).then_some(form));
            }
            _ if self.skipping => self.form(lisp, host, start)?,
            Some('.') if lisp.global(known::READ_EVAL) == Some(Val::NIL) => {
                return Err(self.error(start, "`#.` cannot be read while *read-eval* is nil").into());
            }
            Some('.') => {
                let form = self.form(lisp, host, start)?;
                lisp.eval(host, form)?
            }
            Some('*') => {
                let word = self.word()?.0;
                let bits: Option<Vec<Val>> =
                    word.chars().map(|c| c.to_digit(2).map(|bit| Val::int(bit.into()))).collect();
                lisp.vector_of(
                    bits.ok_or_else(|| self.error(start, format!("`{word}` is not made of bits")))?,
                    known::BIT,
                )
            }
            Some('S') => {
                let parts = self.form(lisp, host, start).and_then(|form| lisp.items(form))?;
                let maker =
                    lisp.intern(&format!("MAKE-{}", lisp.name(lisp.need_symbol(parts.first().copied().into())?)));
                lisp.call(host, maker, parts.get(1..).unwrap_or_default())?
            }
            Some('P') => {
                let name = self.form(lisp, host, start)?;
                lisp.pathname(&lisp.namestring(name)?)
            }
            Some('A') if count.is_some() => {
                let contents = self.form(lisp, host, start)?;
                crate::library::array_of(lisp, count.unwrap_or(1), contents)?
            }
            Some(letter @ ('B' | 'O' | 'X' | 'R')) => {
                let radix = [('B', 2), ('O', 8), ('X', 16)].iter().find(|(name, _)| *name == letter).map(|pair| pair.1);
                let (radix, word) = (radix.or(count).filter(|radix| (2..=36).contains(radix)), self.word()?.0);
                match radix.and_then(|radix| BigInt::from_str_radix(&word, radix).ok()) {
                    Some(n) => lisp.integer(n),
                    None => return Err(self.error(start, format!("`{word}` is not a number in that base")).into()),
                }
            }
            other => {
                let message = format!("the syntax `#{}` is not supported", other.unwrap_or(' '));
                return Err(self.error(start, message).into());
            }
        }))
    }
}

fn has_feature(lisp: &Lisp, test: Val) -> bool {
    let mut parts = lisp.iter(lisp.rest(test)).map(|part| crate::machine::with_stack(|| has_feature(lisp, part)));
    match lisp.word(lisp.first(test)).trim_start_matches(':') {
        _ if test.is_symbol() => lisp
            .iter(lisp.global(FEATURES).into())
            .any(|known| known.is_symbol() && lisp.name(known) == lisp.name(test)),
        "AND" => parts.all(|holds| holds),
        "OR" => parts.any(|holds| holds),
        _ => !parts.any(|holds| holds),
    }
}

fn atom(lisp: &mut Lisp, word: &str, escaped: bool, keyword: bool) -> Res<Val> {
    if keyword {
        return Ok(lisp.keyword(word[1..].strip_prefix(':').filter(|_| !escaped).unwrap_or(&word[1..])));
    }
    if escaped {
        return Ok(lisp.intern(word));
    }
    if word.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        lisp.spend(word.len() * word.len() / 1024)?;
        if let Some(number) = parse_number(word, lisp.global(known::FLOAT_FORMAT) == Some(known::DOUBLE_FLOAT)) {
            return lisp.number(number);
        }
    }
    Ok(match word.split_once(':') {
        Some(("KEYWORD", name)) => lisp.keyword(name.trim_start_matches(':')),
        Some((package, name)) if lisp.package_named(package).is_some() => lisp.intern(name.trim_start_matches(':')),
        _ => lisp.intern(word),
    })
}

/// The number that the upper-case `word` spells. `double` says what a float with no marker of its own is.
fn parse_number(word: &str, double: bool) -> Option<Number> {
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit());
    let signed = |text: &str| digits(text.strip_prefix(['+', '-']).unwrap_or(text));
    let whole = word.strip_suffix('.').unwrap_or(word);
    if signed(whole) {
        return whole
            .parse()
            .map(Number::Int)
            .ok()
            .or_else(|| Some(Number::Rational(whole.parse::<BigInt>().ok()?.into())));
    }
    if let Some((top, bottom)) = word.split_once('/') {
        let bottom = bottom.parse::<BigInt>().ok().filter(|n| signed(top) && digits(bottom) && !n.is_zero())?;
        return Some(Number::Rational(BigRational::new(top.parse().ok()?, bottom)));
    }
    let (mantissa, exponent) = word.split_once(['E', 'S', 'F', 'D', 'L']).unwrap_or((word, "0"));
    if !signed(exponent) || !signed(&mantissa.replacen('.', "", 1)) {
        return None;
    }
    let text = format!("{mantissa}e{exponent}");
    match word.contains(['D', 'L']) || double && !word.contains(['S', 'F']) {
        true => text.parse().ok().map(Number::Double),
        false => text.parse().ok().map(Number::Single),
    }
}

/// The code that builds the backquoted `form`. Inner backquotes have been expanded already.
fn backquote(lisp: &mut Lisp, form: Val) -> Res<Val> {
    Ok(unquoted(lisp, form)?.unwrap_or_else(|| lisp.list(&[QUOTE, form])))
}

/// As [`backquote`], but nothing if `form` holds no comma.
fn unquoted(lisp: &mut Lisp, form: Val) -> Res<Option<Val>> {
    match lisp.first(form) {
        _ if let Some(items) = lisp.as_vector(form).map(<[Val]>::to_vec) => {
            let list = lisp.list(&items);
            return Ok(unquoted(lisp, list)?.map(|code| lisp.template("(coerce $0 'vector)", &[code])));
        }
        _ if !form.is_cons() => return Ok(None),
        COMMA => return Ok(Some(lisp.second(form))),
        SPLICE => return crate::fail("`,@` belongs inside a list"),
        _ => {}
    }
    let (mut parts, mut run, mut tail, mut constant) = (Vec::new(), Vec::new(), form, true);
    while let Some((item, rest)) = lisp.split(tail).filter(|(item, _)| *item != COMMA) {
        if lisp.first(item) == SPLICE {
            if !run.is_empty() {
                let items = lisp.list(&std::mem::take(&mut run));
                parts.push(lisp.cons(LIST, items));
            }
            parts.push(lisp.second(item));
            constant = false;
        } else {
            let code = lisp.descend(|lisp| unquoted(lisp, item))?;
            constant &= code.is_none();
            run.push(code.unwrap_or_else(|| lisp.list(&[QUOTE, item])));
        }
        tail = rest;
    }
    if constant && !tail.is_cons() {
        return Ok(None);
    }
    if !run.is_empty() || tail.is_true() {
        run.push(backquote(lisp, tail)?);
        let items = lisp.list(&run);
        parts.push(lisp.cons(LIST_STAR, items));
    }
    if let ([only], false) = (&parts[..], run.is_empty()) {
        return Ok(Some(*only));
    }
    let parts = lisp.list(&parts);
    Ok(Some(lisp.cons(APPEND, parts)))
}
