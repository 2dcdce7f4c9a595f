//! The `loop` macro.

use crate::builtin::{ANY, Builtin, expander};
use crate::known::{AT_LEAST, AT_MOST, CAR, CDR, LESS, MINUS, MORE, PLUS, PROGN, SETQ};
use crate::{Lisp, Res, Val, fail};
use mindwright_core::Diagnostic;

pub(super) const TABLE: &[Builtin] = &[
    expander("loop", 0, ANY, |l, _, a| match a.iter().all(|form| form.is_cons()) {
        true => Ok(l.template_with("(block nil (tagbody %next @0 (go %next)))", a, &[])),
        false => Loop::new(l, a).expand(),
    }),
    expander("loop-finish", 0, 0, |l, _, _| Ok(l.template("(go %end)", &[]))),
];

const CLAUSES: &str = "for as with repeat while until always never thereis do collect append nconc sum count \
    maximize minimize when if unless return initially finally named";

/// What a `for` clause does before a turn: pairs to assign, a test that ends the loop, and pairs to assign then.
#[derive(Clone, Default)]
struct Turn {
    steps: Vec<Val>,
    ends: Vec<Val>,
    reads: Vec<Val>,
}

struct Loop<'a> {
    lisp: &'a mut Lisp,
    rest: &'a [Val],
    name: Val,
    bindings: Vec<Val>,
    initially: Vec<Val>,
    /// What the clauses before the body do before the first turn, and before each later one.
    first: Vec<Val>,
    later: Vec<Val>,
    body: Vec<Val>,
    finally: Vec<Val>,
    result: Val,
    /// Each accumulator's variable, and the variable that holds the last cons of a list.
    accumulators: Vec<(Val, Val)>,
}

impl<'a> Loop<'a> {
    fn new(lisp: &'a mut Lisp, rest: &'a [Val]) -> Loop<'a> {
        let (bindings, initially, first, later, body, finally, accumulators) = Default::default();
        Loop {
            lisp,
            rest,
            name: Val::NIL,
            bindings,
            initially,
            first,
            later,
            body,
            finally,
            result: Val::NIL,
            accumulators,
        }
    }

    fn next(&mut self) -> Res<Val> {
        self.rest.split_off_first().map_or_else(|| fail("this loop ends in the middle of a clause"), |form| Ok(*form))
    }

    /// Takes the next word if it is one of `words`.
    fn accept(&mut self, words: &[&'static str]) -> Option<&'static str> {
        let next = self.rest.first().filter(|next| next.is_symbol())?;
        let word = words.iter().find(|word| **word == self.lisp.name(*next))?;
        self.rest = &self.rest[1..];
        Some(word)
    }

    fn bind(&mut self, variable: Val, value: Val) -> Val {
        self.bindings.push(self.lisp.list(&[variable, value]));
        variable
    }

    /// A new variable that starts as `value`.
    fn keep(&mut self, value: Val) -> Val {
        let variable = self.lisp.temporary();
        self.bind(variable, value)
    }

    fn keep_next(&mut self) -> Res<Val> {
        self.next().map(|value| self.keep(value))
    }

    /// Skips a type, and gives the value that a variable of that type starts with.
    fn skip_type(&mut self) -> Res<Val> {
        let name = match self.accept(&["OF-TYPE", "FIXNUM", "FLOAT", "T", "NIL"]) {
            Some("OF-TYPE") => self.next().map(|name| self.lisp.word(name))?,
            name => name.unwrap_or(""),
        };
        Ok(match name {
            "FIXNUM" | "INTEGER" | "NUMBER" => Val::int(0),
            "FLOAT" | "SINGLE-FLOAT" => Val::single(0.0),
            _ => Val::NIL,
        })
    }

    /// The pairs that assign each variable of `pattern` from the form `value`.
    fn unpack(&mut self, pattern: Val, value: Val) -> Res<Vec<Val>> {
        let (mut pairs, mut pending) = (Vec::new(), vec![(pattern, value)]);
        while let Some((pattern, value)) = pending.pop() {
            self.lisp.spend(64)?;
            match self.lisp.split(pattern) {
                Some((car, cdr)) => {
                    pending.extend([(cdr, self.lisp.list(&[CDR, value])), (car, self.lisp.list(&[CAR, value]))]);
                }
                None => pairs.extend(pattern.some().into_iter().flat_map(|variable| [variable, value])),
            }
        }
        Ok(pairs)
    }

    /// As [`Loop::unpack`], for variables that start as `nil`.
    fn declare(&mut self, pattern: Val, value: Val) -> Res<Vec<Val>> {
        let pairs = self.unpack(pattern, value)?;
        pairs.iter().step_by(2).for_each(|variable| _ = self.bind(*variable, Val::NIL));
        Ok(pairs)
    }

    fn expand(mut self) -> Res<Val> {
        while !self.rest.is_empty() {
            match self.accept(&["NAMED", "WITH", "FOR", "AS", "REPEAT", "INITIALLY", "FINALLY"]) {
                Some("NAMED") => self.name = self.next()?,
                Some("WITH") => self.with()?,
                Some("FOR" | "AS") => self.drivers()?,
                Some("REPEAT") => {
                    let left = self.keep_next()?;
                    let ends = vec![self.lisp.template("(<= (setq $0 (1- $0)) -1)", &[left])];
                    let turn = Turn { ends, ..Turn::default() };
                    self.add_turns(turn.clone(), turn, true);
                }
                Some("INITIALLY") => self.forms().map(|forms| self.initially.push(forms))?,
                Some(_) => self.forms().map(|forms| self.finally.push(forms))?,
                None => self.clause(Val::NIL).map(|form| self.body.push(form))?,
            }
        }
        let lists = [&self.bindings, &self.initially, &self.first, &self.body, &self.later, &self.finally];
        let holes = lists.map(|items| self.lisp.list(items));
        let text = "(block $6 (let* $0 (tagbody @1 @2 %next @3 @4 (go %next) %end) @5 $7))";
        Ok(self.lisp.template(text, &[&holes[..], &[self.name, self.result]].concat()))
    }

    fn forms(&mut self) -> Res<Val> {
        let count = self.rest.iter().take_while(|form| form.is_cons()).count();
        if count == 0 {
            return self.next().and_then(|found| self.lisp.expected("a form in brackets", found));
        }
        let forms;
        (forms, self.rest) = self.rest.split_at(count);
        Ok(self.lisp.template_with("(progn @0)", forms, &[]))
    }

    fn with(&mut self) -> Res<()> {
        let mut pairs = Vec::new();
        while pairs.is_empty() || self.accept(&["AND"]).is_some() {
            let (pattern, empty) = (self.next()?, self.skip_type()?);
            let value = if self.accept(&["="]).is_some() { self.keep_next()? } else { empty };
            pairs.push(self.unpack(pattern, value)?);
        }
        pairs.concat().chunks_exact(2).for_each(|pair| _ = self.bind(pair[0], pair[1]));
        Ok(())
    }

    /// One `for` clause, or several joined by `and`, which step together.
    fn drivers(&mut self) -> Res<()> {
        let mut turns = self.driver()?;
        while self.accept(&["AND"]).is_some() {
            for (all, one) in turns.iter_mut().zip(self.driver()?) {
                all.steps.extend(one.steps);
                all.ends.extend(one.ends);
                all.reads.extend(one.reads);
            }
        }
        let [first, later] = turns;
        self.add_turns(first, later, self.body.is_empty());
        Ok(())
    }

    /// Adds a clause's turns `ahead` of the body, or else at the point that the body has reached.
    fn add_turns(&mut self, first: Turn, later: Turn, ahead: bool) {
        let [first, later] = [first, later].map(|turn| {
            let setter = if turn.steps.len() > 2 { self.lisp.internal("psetq") } else { SETQ };
            let holes = [self.lisp.list(&turn.ends), self.lisp.list(&turn.reads), setter];
            self.lisp.template_with("(progn ($3 @0) (if (or @1) (go %end)) (setq @2))", &turn.steps, &holes)
        });
        if ahead {
            self.first.push(first);
            self.later.push(later);
        } else {
            let started = self.keep(Val::NIL);
            self.body.push(self.lisp.template("(if $0 $1 (progn (setq $0 t) $2))", &[started, later, first]));
        }
    }

    /// What one `for` clause does before the first turn and before later ones.
    fn driver(&mut self) -> Res<[Turn; 2]> {
        let pattern = self.next()?;
        if self.rest.first().is_some_and(|types| types.is_cons()) {
            self.next()?;
        }
        self.skip_type()?;
        let (step, end, reads) = match self.accept(&["IN", "ON", "ACROSS", "=", "BEING"]) {
            Some(word @ ("IN" | "ON")) => {
                let list = self.keep_next()?;
                let step = match self.accept(&["BY"]) {
                    Some(_) => self.keep_next().map(|by| self.lisp.template("(funcall $0 $1)", &[by, list]))?,
                    None => self.lisp.list(&[CDR, list]),
                };
                let (end, item) =
                    if word == "IN" { ("(null $0)", self.lisp.list(&[CAR, list])) } else { ("(atom $0)", list) };
                ([list, step], self.lisp.template(end, &[list]), self.declare(pattern, item)?)
            }
            Some("ACROSS") => {
                let holes = [self.keep_next()?, self.keep(Val::int(0))];
                let [step, end, item] =
                    ["(1+ $1)", "(>= $1 (length $0))", "(aref $0 $1)"].map(|text| self.lisp.template(text, &holes));
                ([holes[1], step], end, self.declare(pattern, item)?)
            }
            Some("=") => {
                let first = self.next()?;
                let later = if self.accept(&["THEN"]).is_some() { self.next()? } else { first };
                let plain = pattern.is_symbol() && pattern.is_true();
                let whole = if plain { self.bind(pattern, Val::NIL) } else { self.keep(Val::NIL) };
                let reads = if plain { Vec::new() } else { self.declare(pattern, whole)? };
                return Ok([first, later].map(|value| Turn {
                    steps: vec![whole, value],
                    ends: vec![],
                    reads: reads.clone(),
                }));
            }
            Some(_) => self.over_table(pattern)?,
            None => self.counting(pattern)?,
        };
        let first = Turn { steps: Vec::new(), ends: vec![end], reads };
        Ok([first.clone(), Turn { steps: step.to_vec(), ..first }])
    }

    fn over_table(&mut self, pattern: Val) -> Res<([Val; 2], Val, Vec<Val>)> {
        self.accept(&["THE", "EACH"]);
        let part = self.accept(&["HASH-KEY", "HASH-KEYS", "HASH-VALUE", "HASH-VALUES"]);
        let Some(part) = part.filter(|_| self.accept(&["OF", "IN"]).is_some()) else {
            return fail("`being` must be followed by `the hash-keys of` or `the hash-values of`");
        };
        let table = self.next()?;
        let entries = self.lisp.template("(%table-entries $0)", &[table]);
        let list = self.keep(entries);
        let other = if self.accept(&["USING"]).is_some() {
            self.next().map(|using| self.lisp.second(using))?
        } else {
            Val::NIL
        };
        let pair = if part.contains("KEY") { self.lisp.cons(pattern, other) } else { self.lisp.cons(other, pattern) };
        let [step, end, item] = ["(cdr $0)", "(null $0)", "(car $0)"].map(|text| self.lisp.template(text, &[list]));
        Ok(([list, step], end, self.declare(pair, item)?))
    }

    fn counting(&mut self, pattern: Val) -> Res<([Val; 2], Val, Vec<Val>)> {
        let (mut start, mut limit, mut step, mut down, mut any) = (Val::int(0), None, Val::int(1), false, false);
        while let Some(word) =
            self.accept(&["FROM", "UPFROM", "DOWNFROM", "TO", "UPTO", "DOWNTO", "BELOW", "ABOVE", "BY"])
        {
            let value = self.keep_next()?;
            (any, down) = (true, down || matches!(word, "DOWNFROM" | "DOWNTO" | "ABOVE"));
            match word {
                "BY" => step = value,
                _ if word.ends_with("FROM") => start = value,
                _ => limit = Some((value, word.ends_with("TO"))),
            }
        }
        if !any {
            return self
                .next()
                .and_then(|found| self.lisp.expected("`in`, `on`, `from`, `below`, `across` or `=`", found));
        }
        let variable = if pattern.is_nil() { self.keep(start) } else { self.bind(pattern, start) };
        let end = limit.map(|(limit, inclusive)| {
            let past = [[AT_LEAST, MORE], [AT_MOST, LESS]][usize::from(down)][usize::from(inclusive)];
            self.lisp.list(&[past, variable, limit])
        });
        Ok(([variable, self.lisp.list(&[if down { MINUS } else { PLUS }, variable, step])], end.into(), Vec::new()))
    }

    /// A form, or the value of the enclosing test where the word `it` stands.
    fn value(&mut self, it: Val) -> Res<Val> {
        if it.is_true() && self.accept(&["IT"]).is_some() { Ok(it) } else { self.next() }
    }

    fn clause(&mut self, it: Val) -> Res<Val> {
        let word = self.next()?;
        let name = if word.is_symbol() { self.lisp.name(word).to_owned() } else { self.lisp.describe(word) };
        let text = match &*name {
            "DO" | "DOING" => return self.forms(),
            "IF" | "WHEN" | "UNLESS" => return crate::machine::with_stack(|| self.conditional(name == "UNLESS")),
            "RETURN" => "(return-from $1 $0)",
            "WHILE" => "(if (not $0) (go %end))",
            "UNTIL" => "(if $0 (go %end))",
            "ALWAYS" => "(if (not $0) (return-from $1 nil))",
            "NEVER" => "(if $0 (return-from $1 nil))",
            "THEREIS" => "(let ((%found $0)) (if %found (return-from $1 %found)))",
            _ => return self.accumulation(&name, it),
        };
        if matches!(&*name, "ALWAYS" | "NEVER") {
            self.result = Val::T;
        }
        self.value(it).map(|value| self.lisp.template(text, &[value, self.name]))
    }

    fn conditional(&mut self, negated: bool) -> Res<Val> {
        let (test, it) = (self.next()?, self.lisp.temporary());
        let mut arms = [vec![PROGN], vec![PROGN]];
        for (index, arm) in arms.iter_mut().enumerate() {
            if index == 0 || self.accept(&["ELSE"]).is_some() {
                while arm.len() == 1 || self.accept(&["AND"]).is_some() {
                    arm.push(self.clause(it)?);
                }
            }
        }
        self.accept(&["END"]);
        let [then, otherwise] = arms.map(|arm| self.lisp.list(&arm));
        let text = if negated { "(let (($0 $1)) (if $0 $3 $2))" } else { "(let (($0 $1)) (if $0 $2 $3))" };
        Ok(self.lisp.template(text, &[it, test, then, otherwise]))
    }

    fn accumulation(&mut self, word: &str, it: Val) -> Res<Val> {
        let (text, empty) = match word {
            "COLLECT" | "COLLECTING" => {
                ("(let ((%new (cons $0 nil))) (if $2 (rplacd $2 %new) (setq $1 %new)) (setq $2 %new))", Val::NIL)
            }
            "APPEND" | "APPENDING" => ("(let ((%new (copy-list $0))) $3)", Val::NIL),
            "NCONC" | "NCONCING" => ("(let ((%new $0)) $3)", Val::NIL),
            "SUM" | "SUMMING" => ("(setq $1 (+ $1 $0))", Val::int(0)),
            "COUNT" | "COUNTING" => ("(if $0 (setq $1 (1+ $1)))", Val::int(0)),
            "MAXIMIZE" | "MAXIMIZING" => ("(setq $1 (if $2 (max $1 $0) $0) $2 t)", Val::int(0)),
            "MINIMIZE" | "MINIMIZING" => ("(setq $1 (if $2 (min $1 $0) $0) $2 t)", Val::int(0)),
            _ => {
                let word = word.to_lowercase();
                let problem = Diagnostic::error(format!("`{word}` does not start a clause of `loop`"));
                return Err(problem.suggest(&word, CLAUSES.split_whitespace()).into());
            }
        };
        let value = self.value(it)?;
        let variable = if self.accept(&["INTO"]).is_some() {
            self.next()?
        } else {
            self.result = self.lisp.internal("%result");
            self.result
        };
        let empty = self.skip_type()?.some().unwrap_or(empty);
        let known = self.accumulators.iter().find(|(known, _)| *known == variable).map(|(_, last)| *last);
        let last = known.unwrap_or_else(|| {
            let accumulator = (self.bind(variable, empty), self.keep(Val::NIL));
            self.accumulators.push(accumulator);
            accumulator.1
        });
        let join = "(progn (if $1 (rplacd $1 %new) (setq $0 %new)) (if (consp %new) (setq $1 (last %new))))";
        let join = if text.contains("$3") { self.lisp.template(join, &[variable, last]) } else { Val::NIL };
        Ok(self.lisp.template(text, &[value, variable, last, join]))
    }
}
