//! Lambda lists. Anything beyond plain parameters is rewritten as the bindings of a `let*`.

use crate::known::*;
use crate::{Lisp, Res, Val, fail};

/// A body, split into its declarations (with any documentation string) and its forms.
pub(crate) struct Body<'a> {
    pub declarations: &'a [Val],
    pub specials: Vec<Val>,
    pub forms: &'a [Val],
}

impl<'a> Body<'a> {
    pub fn of(lisp: &Lisp, body: &'a [Val]) -> Body<'a> {
        let leads = |(index, form): &(usize, &Val)| {
            lisp.first(**form) == DECLARE || lisp.as_str(**form).is_some() && index + 1 < body.len()
        };
        let (declarations, forms) = body.split_at(body.iter().enumerate().take_while(leads).count());
        let clauses = declarations.iter().flat_map(|declaration| lisp.iter(*declaration));
        let special = clauses.filter(|clause| lisp.first(*clause) == SPECIAL);
        Body { declarations, specials: special.flat_map(|clause| lisp.iter(clause).skip(1)).collect(), forms }
    }
}

#[derive(Default)]
pub(crate) struct Signature {
    pub required: usize,
    pub optional: usize,
    pub rest: bool,
    /// The keywords that it takes, if it takes some and no others.
    pub keywords: Option<Vec<Val>>,
    /// The variable in each slot that a call fills.
    pub slots: Vec<Val>,
    pub bindings: Vec<Val>,
}

#[derive(Default)]
struct Sections {
    whole: Vec<Val>,
    required: Vec<Val>,
    optional: Vec<Val>,
    rest: Vec<Val>,
    keys: Option<Vec<Val>>,
    other_keys: bool,
    aux: Vec<Val>,
}

fn sections(lisp: &mut Lisp, list: Val) -> Res<Sections> {
    let (items, end) = lisp.dotted_items(list)?;
    let (mut found, mut section) =
        (Sections { rest: end.some().into_iter().collect(), ..Default::default() }, Val::NIL);
    let mut items = items.into_iter();
    while let Some(item) = items.next() {
        match (item, section) {
            (WHOLE, _) => found.whole.extend(items.next()),
            (ENVIRONMENT, _) => found.aux.extend(items.next()),
            (OTHER_KEYS, _) => found.other_keys = true,
            (KEY, _) => (section, found.keys) = (item, Some(Vec::new())),
            (OPTIONAL | AND_REST | BODY | AUX, _) => section = item,
            (_, OPTIONAL) => found.optional.push(item),
            (_, AND_REST | BODY) => found.rest.push(item),
            (_, KEY) => found.keys.get_or_insert_default().push(item),
            (_, AUX) => found.aux.push(item),
            _ => found.required.push(item),
        }
    }
    if found.rest.len() > 1 { fail("only one variable may follow `&rest`") } else { Ok(found) }
}

/// Binds an optional or keyword parameter, `name` or `(name default supplied)`, from a variable that may be unbound.
fn defaulted(lisp: &mut Lisp, target: Val, parameter: Val, given: Val, bindings: &mut Vec<Val>) -> Res<()> {
    let holes = [given, Val::UNBOUND, lisp.second(parameter), lisp.second(lisp.rest(parameter))];
    let value = lisp.template("(if (eq $0 '$1) $2 $0)", &holes);
    destructure(lisp, target, value, bindings)?;
    if holes[3].is_true() {
        bindings.push(lisp.template("($3 (not (eq $0 '$1)))", &holes));
    }
    Ok(())
}

/// The first item of `parameter` if it is a list, and otherwise `parameter`.
pub(crate) fn head(lisp: &Lisp, parameter: Val) -> Val {
    lisp.split(parameter).map_or(parameter, |(name, _)| name)
}

/// The keyword of a keyword parameter, and what it binds.
pub(crate) fn keyword_of(lisp: &mut Lisp, parameter: Val) -> Res<(Val, Val)> {
    Ok(match head(lisp, parameter) {
        pair if pair.is_cons() => (lisp.first(pair), lisp.second(pair)),
        name => (lisp.keyword(&lisp.designated_text(lisp.need_symbol(name)?)?), name),
    })
}

/// Binds `&rest`, `&key` and `&aux` parameters from the list in the variable `rest`.
fn trailing(lisp: &mut Lisp, sections: &Sections, rest: Val, is_call: bool, bindings: &mut Vec<Val>) -> Res<()> {
    sections.rest.iter().try_for_each(|target| destructure(lisp, *target, rest, bindings))?;
    let (start, mut keywords) = (bindings.len(), Vec::new());
    for parameter in sections.keys.iter().flatten() {
        let (keyword, target) = keyword_of(lisp, *parameter)?;
        let given = lisp.temporary();
        bindings.push(lisp.template("($0 (getf $1 '$2 '$3))", &[given, rest, keyword, Val::UNBOUND]));
        defaulted(lisp, target, *parameter, given, bindings)?;
        keywords.push(keyword);
    }
    if sections.keys.is_some() && !sections.other_keys {
        bindings.insert(
            start,
            lisp.template_with("(%checked (%check-keys $1 '$0 $2))", &keywords, &[rest, is_call.into()]),
        );
    }
    bindings.extend(&sections.aux);
    Ok(())
}

pub(crate) fn signature(lisp: &mut Lisp, list: Val) -> Res<Signature> {
    let sections = sections(lisp, lisp.need_list(list)?)?;
    let (required, optional) = (sections.required.len(), sections.optional.len());
    let rest = !sections.rest.is_empty() || sections.keys.is_some();
    let keys = sections.keys.as_ref().filter(|_| !sections.other_keys);
    let keywords =
        keys.map(|keys| keys.iter().map(|key| Ok(keyword_of(lisp, *key)?.0)).collect::<Res<_>>()).transpose()?;
    let mut signature =
        Signature { required, optional, rest, keywords, slots: sections.required.clone(), bindings: Vec::new() };
    for parameter in &sections.optional {
        let given = lisp.temporary();
        signature.slots.push(given);
        defaulted(lisp, head(lisp, *parameter), *parameter, given, &mut signature.bindings)?;
    }
    let others = if rest { lisp.temporary() } else { Val::NIL };
    signature.slots.extend(others.some());
    trailing(lisp, &sections, others, true, &mut signature.bindings)?;
    Ok(signature)
}

/// Adds the bindings that match `pattern`, a variable or a destructuring lambda list, against the form `value`.
pub(crate) fn destructure(lisp: &mut Lisp, pattern: Val, value: Val, bindings: &mut Vec<Val>) -> Res<()> {
    if pattern.is_list() {
        return lisp.descend(|lisp| destructure_list(lisp, pattern, value, value, bindings));
    }
    bindings.push(lisp.list(&[pattern, value]));
    Ok(())
}

fn destructure_list(lisp: &mut Lisp, pattern: Val, whole: Val, value: Val, bindings: &mut Vec<Val>) -> Res<()> {
    let (sections, rest) = (sections(lisp, pattern)?, lisp.temporary());
    let (least, open) = (sections.required.len(), !sections.rest.is_empty() || sections.keys.is_some());
    let most = (!open).then(|| least + sections.optional.len());
    let holes = [rest, value, pattern, least.into(), most.into()];
    bindings.push(lisp.template("($0 (%check-shape $1 '$2 $3 $4))", &holes));
    let whole = if whole == value { rest } else { whole };
    sections.whole.iter().try_for_each(|target| destructure(lisp, *target, whole, bindings))?;
    let next = lisp.template("(if $0 (pop $0) '$1)", &[rest, Val::UNBOUND]);
    sections.required.iter().try_for_each(|target| destructure(lisp, *target, next, bindings))?;
    for parameter in &sections.optional {
        let given = lisp.temporary();
        bindings.push(lisp.list(&[given, next]));
        defaulted(lisp, head(lisp, *parameter), *parameter, given, bindings)?;
    }
    trailing(lisp, &sections, rest, false, bindings)
}

/// The declarations of `body`, then its forms inside a block called `name`.
pub(crate) fn in_block(lisp: &mut Lisp, name: Val, body: &[Val]) -> Val {
    let body = Body::of(lisp, body);
    let declarations = lisp.list(body.declarations);
    let forms = lisp.list(body.forms);
    lisp.template(
        if mentions(lisp, forms, &["RETURN", "RETURN-FROM"]) { "(@1 (block $2 @0))" } else { "(@1 (progn @0))" },
        &[forms, declarations, name],
    )
}

/// Whether `forms` hold one of `words`, or a program's own macro, which could expand into one.
pub(crate) fn mentions(lisp: &Lisp, forms: Val, words: &[&str]) -> bool {
    let mut pending = vec![forms];
    for _ in 0..1 << 16 {
        let Some(form) = pending.pop() else { return false };
        let own_macro = || lisp.macro_function(form).is_some() && !lisp.data(form).locked;
        if form.is_symbol() && (words.contains(&lisp.word(form)) || own_macro()) {
            break;
        }
        pending.extend(lisp.split(form).into_iter().flat_map(<[Val; 2]>::from));
    }
    true
}

/// For `(name parameters . body)`: the symbol that holds the function, and a form that makes it.
pub(crate) fn named_function(lisp: &mut Lisp, definition: &[Val]) -> Res<(Val, Val)> {
    let [name, parameters, body @ ..] = definition else { return fail("a function needs a name and parameters") };
    let symbol = lisp.function_name(*name)?;
    let body = in_block(lisp, if name.is_cons() { lisp.second(*name) } else { *name }, body);
    Ok((symbol, lisp.template("(function (%named-lambda $0 $1 @2))", &[symbol, *parameters, body])))
}

/// For `(name pattern . body)`: a form that makes the macro's function, which takes the whole form.
pub(crate) fn macro_function(lisp: &mut Lisp, definition: &[Val]) -> Res<Val> {
    let [name, pattern, body @ ..] = definition else { return fail("a macro needs a name and parameters") };
    let (mut bindings, form) = (Vec::new(), lisp.internal("%form"));
    let arguments = lisp.list(&[CDR, form]);
    destructure_list(lisp, *pattern, form, arguments, &mut bindings)?;
    let body = in_block(lisp, lisp.need_symbol(*name)?, body);
    Ok(lisp.template_with("(function (%named-lambda $1 (%form) (let* $0 @2)))", &bindings, &[*name, body]))
}
