//! A rule as plain text that can be rewritten: clauses in a standard order, and the replacement of variables.

use crate::buffers::BufferId;
use crate::engine::Model;
use crate::rules::{Rule, Statement};
use crate::spec::{Relation, Token, is_variable};
use mindwright_lisp::{Lisp, Res, Val};
use std::cmp::Ordering;

/// A variable, and what takes its place.
pub(super) type Link = (Val, Val);

#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub relation: Relation,
    pub slot: Val,
    pub value: Val,
}

/// The kinds of clause. Those that run Lisp come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Bind,
    Eval,
    BindSeveral,
    Output,
    SafeBind,
    SafeEval,
    Stop,
    /// A test of a buffer's chunk, or a modification of it.
    Slots,
    Query,
    Request,
    ChangeRequest,
    Clear,
    Overwrite,
}

impl Kind {
    pub fn of(lisp: &Lisp, statement: &Statement) -> Kind {
        match (statement.sign, lisp.word(statement.head.value)) {
            ('=', _) => Kind::Slots,
            ('?', _) => Kind::Query,
            ('+', _) => Kind::Request,
            ('*', _) => Kind::ChangeRequest,
            ('-', _) => Kind::Clear,
            ('@', _) => Kind::Overwrite,
            (_, "!BIND!") => Kind::Bind,
            (_, "!EVAL!") => Kind::Eval,
            (_, "!MV-BIND!") => Kind::BindSeveral,
            (_, "!OUTPUT!") => Kind::Output,
            (_, "!SAFE-BIND!") => Kind::SafeBind,
            (_, "!SAFE-EVAL!") => Kind::SafeEval,
            _ => Kind::Stop,
        }
    }

    pub fn is_lisp(self) -> bool {
        self < Kind::Slots
    }
}

/// A condition or an action.
#[derive(Clone, Debug)]
pub(super) struct Clause {
    pub kind: Kind,
    /// As it is written: `=GOAL>` or `!OUTPUT!`.
    pub head: Val,
    /// Unless it runs Lisp.
    pub buffer: BufferId,
    pub lines: Vec<Line>,
    /// What a Lisp clause is given, or the chunk of an indirect action.
    pub forms: Vec<Val>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Outline {
    pub conditions: Vec<Clause>,
    pub actions: Vec<Clause>,
}

fn compare_names(lisp: &Lisp, a: Val, b: Val) -> Ordering {
    lisp.word(a).trim_start_matches(':').cmp(lisp.word(b).trim_start_matches(':'))
}

/// Symbols come first, then strings, then numbers.
fn compare_values(lisp: &Lisp, a: Val, b: Val) -> Ordering {
    let class = |value: Val| [value.is_symbol(), lisp.as_str(value).is_some(), lisp.is_number(value)];
    class(b).cmp(&class(a)).then_with(|| match (lisp.as_f64(a), lisp.as_f64(b)) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        _ if a.is_symbol() => compare_names(lisp, a, b),
        _ if class(a)[1] => lisp.as_str(a).cmp(&lisp.as_str(b)),
        _ => lisp.show(a).cmp(&lisp.show(b)),
    })
}

fn compare_lines(lisp: &Lisp, a: &Line, b: &Line) -> Ordering {
    let rank = |line: &Line| ["=", "-", "<", ">", "<="].iter().take_while(|it| **it != line.relation.sign()).count();
    let by_slot = rank(a).cmp(&rank(b)).then_with(|| compare_names(lisp, a.slot, b.slot));
    by_slot.then_with(|| compare_values(lisp, a.value, b.value))
}

/// `form` with its variables replaced. In `code`, a value that would be evaluated is quoted.
fn replace(lisp: &mut Lisp, form: Val, links: &[Link], code: bool) -> Res<Val> {
    lisp.spend(1)?;
    let Some((first, rest)) = lisp.split(form) else {
        return Ok(match links.iter().find(|(variable, _)| *variable == form) {
            Some(&(_, value)) if code && !is_variable(lisp, value) && lisp.as_str(value).is_none() => {
                lisp.template("'$0", &[value])
            }
            Some(&(_, value)) => value,
            None => form,
        });
    };
    let code = code && lisp.word(first) != "QUOTE";
    let parts = lisp.descend(|lisp| Ok((replace(lisp, first, links, code)?, replace(lisp, rest, links, code)?)))?;
    Ok(if parts == (first, rest) { form } else { lisp.cons_at(parts.0, parts.1, lisp.position(form)) })
}

/// The variables in `forms`, each once.
pub(super) fn variables_of(lisp: &Lisp, forms: impl IntoIterator<Item = Val>) -> Vec<Val> {
    let open = forms.into_iter().filter(|form| form.is_cons() || is_variable(lisp, *form));
    let forms: Vec<Token> = open.map(|value| Token { value, position: 0 }).collect();
    crate::rules::variables::variables_in(lisp, &forms).iter().map(|variable| variable.value).collect()
}

pub(super) fn variables_in<'a>(lisp: &Lisp, clauses: impl IntoIterator<Item = &'a Clause>) -> Vec<Val> {
    let terms = |clause: &'a Clause| {
        clause.lines.iter().flat_map(|line| [line.slot, line.value]).chain(clause.forms.iter().copied())
    };
    variables_of(lisp, clauses.into_iter().flat_map(terms))
}

impl Clause {
    fn new(lisp: &mut Lisp, model: &Model, statement: &Statement) -> Clause {
        let (kind, buffer) = (Kind::of(lisp, statement), statement.buffer);
        let mut clause = Clause { kind, head: statement.head.value, buffer, lines: Vec::new(), forms: Vec::new() };
        if kind.is_lisp() || statement.chunk.is_some() {
            clause.forms.extend(statement.items.iter().map(|item| item.value));
            return clause;
        }
        if kind == Kind::Query {
            clause.head = lisp.intern(&format!("?{}>", lisp.name(model.buffers[buffer].name)));
        }
        let lines = statement.patterns.iter();
        clause.lines.extend(lines.map(|it| Line { relation: it.relation, slot: it.slot.value, value: it.value.value }));
        clause.lines.sort_by(|a, b| compare_lines(lisp, a, b));
        clause
    }

    /// The variable that it binds, if it is a bind.
    pub fn target(&self) -> Option<Val> {
        self.forms.first().copied().filter(|_| matches!(self.kind, Kind::Bind | Kind::SafeBind))
    }

    /// Replaces variables as text.
    pub fn rewrite(&mut self, lisp: &mut Lisp, links: &[Link]) -> Res<()> {
        for place in self.lines.iter_mut().flat_map(|line| [&mut line.slot, &mut line.value]).chain(&mut self.forms) {
            *place = replace(lisp, *place, links, false)?;
        }
        Ok(())
    }

    /// Replaces variables where they are read, so that Lisp code sees the same values.
    pub fn instantiate(&mut self, lisp: &mut Lisp, links: &[Link]) -> Res<()> {
        match (self.kind, self.forms.last_mut()) {
            (Kind::SafeEval | Kind::SafeBind, Some(form)) => *form = replace(lisp, *form, links, form.is_cons())?,
            _ => self.rewrite(lisp, links)?,
        }
        Ok(())
    }
}

fn sorted(lisp: &mut Lisp, model: &Model, statements: &[Statement]) -> Vec<Clause> {
    let mut clauses: Vec<Clause> = statements.iter().map(|statement| Clause::new(lisp, model, statement)).collect();
    let place = |clause: &Clause| (clause.kind, lisp.word(clause.head).trim_end_matches('>'));
    clauses.sort_by(|a, b| place(a).cmp(&place(b)));
    // Two actions of a kind on one buffer keep their written order, unless they are equally long.
    let alike = |a: &Clause, b: &Clause| place(a) == place(b) && a.lines.len() == b.lines.len();
    for run in clauses.chunk_by_mut(alike).filter(|run| run.len() > 1) {
        run.sort_by_cached_key(|clause| {
            let text = |line: &Line| [line.relation.sign().into(), lisp.show(line.slot), lisp.show(line.value)];
            clause.lines.iter().map(text).collect::<Vec<[String; 3]>>()
        });
    }
    clauses
}

fn find(clauses: &[Clause], kind: Kind, buffer: BufferId) -> Option<&Clause> {
    clauses.iter().find(|clause| clause.kind == kind && clause.buffer == buffer)
}

/// What one rule does with one buffer.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub test: Option<&'a Clause>,
    pub query: Option<&'a Clause>,
    pub modification: Option<&'a Clause>,
    pub change_request: Option<&'a Clause>,
    pub request: Option<&'a Clause>,
    pub clears: bool,
}

impl<'a> Use<'a> {
    /// The action that changes the chunk, at once or through the module.
    pub fn change(self) -> Option<&'a Clause> {
        self.modification.or(self.change_request)
    }

    /// Whether it tests the chunk and does nothing to the buffer, which strict harvesting then clears.
    pub fn only_tests(self) -> bool {
        self.test.is_some() && self.change().is_none() && self.request.is_none()
    }
}

/// The lines of a clause that may be missing.
pub(super) fn lines_of(clause: Option<&Clause>) -> &[Line] {
    clause.map_or(&[], |clause| &clause.lines)
}

impl Outline {
    pub fn new(lisp: &mut Lisp, model: &Model, rule: &Rule) -> Outline {
        Outline { conditions: sorted(lisp, model, &rule.conditions), actions: sorted(lisp, model, &rule.actions) }
    }

    pub fn use_of(&self, buffer: BufferId) -> Use<'_> {
        Use {
            test: find(&self.conditions, Kind::Slots, buffer),
            query: find(&self.conditions, Kind::Query, buffer),
            modification: find(&self.actions, Kind::Slots, buffer),
            change_request: find(&self.actions, Kind::ChangeRequest, buffer),
            request: find(&self.actions, Kind::Request, buffer),
            clears: find(&self.actions, Kind::Clear, buffer).is_some(),
        }
    }

    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.conditions.iter().chain(&self.actions)
    }

    pub fn clauses_mut(&mut self) -> impl Iterator<Item = &mut Clause> {
        self.conditions.iter_mut().chain(&mut self.actions)
    }

    pub fn instantiate(&mut self, lisp: &mut Lisp, links: &[Link]) -> Res<()> {
        self.clauses_mut().try_for_each(|clause| clause.instantiate(lisp, links))
    }

    /// Puts the clauses in the order that the compilation trace shows.
    pub fn sort_by_head(&mut self, lisp: &Lisp) {
        self.conditions.sort_by_key(|clause| if clause.kind.is_lisp() { "~" } else { lisp.word(clause.head) });
        self.actions.sort_by_key(|clause| std::cmp::Reverse(lisp.word(clause.head)));
    }

    /// The list that `p-fct` takes.
    pub fn definition(&self, lisp: &mut Lisp, name: Val, documentation: String) -> Val {
        let mut items = vec![name, lisp.string(documentation)];
        for (clauses, end) in [(&self.conditions, Some(lisp.intern("==>"))), (&self.actions, None)] {
            for clause in clauses {
                items.push(clause.head);
                items.extend(&clause.forms);
                for line in &clause.lines {
                    items.extend((line.relation != Relation::Is).then(|| lisp.intern(line.relation.sign())));
                    items.extend([line.slot, line.value]);
                }
            }
            items.extend(end);
        }
        lisp.list(&items)
    }
}
