//! `setf` and the macros that change a place. A place `(name ...)` is set by the function `(setf name)`.

use crate::builtin::{ANY, Builtin, expander};
use crate::known::{GETF, LDB, PROGN, QUOTE, SETQ, THE, VALUES};
use crate::{Host, Lisp, Res, Val, fail};

pub(super) const TABLE: &[Builtin] = &[
    expander("setf", 0, ANY, |l, h, a| {
        let mut forms = vec![PROGN];
        for pair in pairs(a)? {
            forms.push(change(l, h, Vec::new(), pair[0], |_, _| pair[1])?);
        }
        Ok(if forms.len() == 2 { forms[1] } else { l.list(&forms) })
    }),
    expander("psetf", 0, ANY, assign_together),
    expander("psetq", 0, ANY, assign_together),
    expander("incf", 1, 2, |l, h, a| adjust(l, h, "(+ $0 $1)", a)),
    expander("decf", 1, 2, |l, h, a| adjust(l, h, "(- $0 $1)", a)),
    expander("push", 2, 2, |l, h, a| extend(l, h, "(cons $1 $2)", a)),
    expander("pushnew", 2, ANY, |l, h, a| extend(l, h, "(adjoin $1 $2 @0)", a)),
    expander("pop", 1, 1, |l, h, a| shrink(l, h, "(cdr %old)", "(car %old)", a[0], Val::NIL)),
    expander("remf", 2, 2, |l, h, a| {
        shrink(l, h, "(%without-property %old %item)", "(%has-property %old %item)", a[0], a[1])
    }),
    expander("%modify", 2, ANY, |l, h, a| {
        change(l, h, Vec::new(), a[0], |l, old| l.template_with("($1 $2 @0)", &a[2..], &[a[1], old]))
    }),
    expander("rotatef", 0, ANY, |l, h, a| shift(l, h, a, None)),
    expander("shiftf", 2, ANY, |l, h, a| shift(l, h, &a[..a.len() - 1], a.last().copied())),
];

/// A place whose subforms have been bound: a form that reads it, and how to write it.
struct Place {
    read: Val,
    write: Write,
}

enum Write {
    Variable,
    Function(Val),
    Property(Box<Place>, Val),
    /// Some bits of the integer in a place.
    Byte(Box<Place>, Val),
    Values(Vec<Place>),
}

impl Place {
    /// Adds to `bindings` those that evaluate the subforms of `form` once.
    fn of(lisp: &mut Lisp, host: &mut dyn Host, form: Val, bindings: &mut Vec<Val>) -> Res<Place> {
        if form.is_symbol() {
            return Ok(Place { read: form, write: Write::Variable });
        }
        let mut inner =
            |lisp: &mut Lisp, host: &mut dyn Host, form| lisp.descend(|lisp| Place::of(lisp, host, form, bindings));
        let has_setter = |lisp: &mut Lisp, name: Val| {
            name.is_symbol() && {
                let setter = lisp.setter(name);
                lisp.macro_function(setter).is_some()
            }
        };
        if !has_setter(lisp, lisp.first(form))
            && let Some(expansion) = lisp.expand_once(host, form)?
        {
            return inner(lisp, host, expansion);
        }
        let mut parts = if form.is_cons() { lisp.items(form)? } else { Vec::new() };
        let (write, evaluated) = match parts[..] {
            [THE, _, place] => return inner(lisp, host, place),
            [VALUES, ref places @ ..] => {
                let places = places.iter().map(|place| inner(lisp, host, *place)).collect::<Res<_>>()?;
                return Ok(Place { read: form, write: Write::Values(places) });
            }
            [GETF, list, _, ..] => {
                let list = inner(lisp, host, list)?;
                parts[1] = list.read;
                parts[2] = evaluate_once(lisp, parts[2], bindings);
                (Write::Property(Box::new(list), parts[2]), 3)
            }
            [LDB, byte, integer] => {
                let integer = inner(lisp, host, integer)?;
                (parts[1], parts[2]) = (evaluate_once(lisp, byte, bindings), integer.read);
                (Write::Byte(Box::new(integer), parts[1]), 3)
            }
            [name, ..] if name.is_symbol() => (Write::Function(lisp.setter(name)), 1),
            _ => return lisp.expected("a place that can be set", form),
        };
        parts[evaluated..].iter_mut().for_each(|part| *part = evaluate_once(lisp, *part, bindings));
        Ok(Place { read: lisp.list(&parts), write })
    }

    /// A form that stores `value`, and gives it.
    fn store(&self, lisp: &mut Lisp, value: Val) -> Val {
        match &self.write {
            Write::Variable => lisp.list(&[SETQ, self.read, value]),
            Write::Function(setter) => lisp.template("($0 $1 @2)", &[*setter, value, lisp.rest(self.read)]),
            Write::Property(list, key) | Write::Byte(list, key) => {
                let new = lisp.temporary();
                let text =
                    if matches!(self.write, Write::Byte(..)) { "(dpb $2 $1 $0)" } else { "(%with-property $0 $1 $2)" };
                let changed = lisp.template(text, &[list.read, *key, new]);
                let store = crate::machine::with_stack(|| list.store(lisp, changed));
                lisp.template("(let (($0 $1)) $2 $0)", &[new, value, store])
            }
            Write::Values(places) => {
                let next = lisp.template("(pop %all)", &[]);
                let stores: Vec<Val> = places.iter().map(|place| place.store(lisp, next)).collect();
                lisp.template_with("(let ((%all (multiple-value-list $1))) (values @0))", &stores, &[value])
            }
        }
    }
}

/// A constant or a new variable that holds the value of `form`.
fn evaluate_once(lisp: &mut Lisp, form: Val, bindings: &mut Vec<Val>) -> Val {
    if lisp.first(form) == QUOTE || !form.is_cons() && (!form.is_symbol() || lisp.is_literal(form)) {
        return form;
    }
    let variable = lisp.temporary();
    bindings.push(lisp.list(&[variable, form]));
    variable
}

fn pairs(arguments: &[Val]) -> Res<std::slice::ChunksExact<'_, Val>> {
    if arguments.len() % 2 == 1 {
        fail("this takes pairs of a place and a value")
    } else {
        Ok(arguments.chunks_exact(2))
    }
}

/// Stores in `place` the form that `new` makes from a form that reads it.
fn change(
    lisp: &mut Lisp,
    host: &mut dyn Host,
    mut bindings: Vec<Val>,
    place: Val,
    new: impl FnOnce(&mut Lisp, Val) -> Val,
) -> Res<Val> {
    let place = Place::of(lisp, host, place, &mut bindings)?;
    let value = new(lisp, place.read);
    let store = place.store(lisp, value);
    Ok(if bindings.is_empty() { store } else { lisp.template_with("(let* $0 $1)", &bindings, &[store]) })
}

fn adjust(lisp: &mut Lisp, host: &mut dyn Host, text: &str, arguments: &[Val]) -> Res<Val> {
    let step = arguments.get(1).copied().unwrap_or(Val::int(1));
    change(lisp, host, Vec::new(), arguments[0], |lisp, old| {
        // The step is evaluated before the place is read, as it may change it.
        let mut bindings = Vec::new();
        let step = if step.is_cons() { evaluate_once(lisp, step, &mut bindings) } else { step };
        let sum = lisp.template(text, &[old, step]);
        lisp.template_with("(let $0 $1)", &bindings, &[sum])
    })
}

fn extend(lisp: &mut Lisp, host: &mut dyn Host, text: &str, arguments: &[Val]) -> Res<Val> {
    let mut bindings = Vec::new();
    let item = if arguments[1].is_symbol() { arguments[0] } else { evaluate_once(lisp, arguments[0], &mut bindings) };
    change(lisp, host, bindings, arguments[1], |lisp, old| lisp.template_with(text, &arguments[2..], &[item, old]))
}

/// Stores `new` and gives `result`, two templates over `%old` and `%item`.
fn shrink(lisp: &mut Lisp, host: &mut dyn Host, new: &str, result: &str, place: Val, item: Val) -> Res<Val> {
    let mut bindings = Vec::new();
    let place = Place::of(lisp, host, place, &mut bindings)?;
    let (new, result) = (lisp.template(new, &[]), lisp.template(result, &[]));
    let store = place.store(lisp, new);
    Ok(lisp.template_with("(let* (@0 (%item $1) (%old $2)) $3 $4)", &bindings, &[item, place.read, store, result]))
}

fn assign_together(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let (mut bindings, mut stores) = (Vec::new(), Vec::new());
    for pair in pairs(arguments)? {
        let place = Place::of(lisp, host, pair[0], &mut bindings)?;
        let value = evaluate_once(lisp, pair[1], &mut bindings);
        stores.push(place.store(lisp, value));
    }
    let bindings = lisp.list(&bindings);
    Ok(lisp.template_with("(let* $1 @0 nil)", &stores, &[bindings]))
}

/// Moves each place's value to the one before it. The last takes `incoming`, or else the value of the first.
fn shift(lisp: &mut Lisp, host: &mut dyn Host, places: &[Val], incoming: Option<Val>) -> Res<Val> {
    let mut bindings = Vec::new();
    let places: Vec<Place> =
        places.iter().map(|place| Place::of(lisp, host, *place, &mut bindings)).collect::<Res<_>>()?;
    let reads = places.iter().map(|place| place.read).chain(incoming);
    let values: Vec<Val> = reads.map(|read| evaluate_once(lisp, read, &mut bindings)).collect();
    let moved = places.iter().zip(values.iter().cycle().skip(1));
    let stores: Vec<Val> = moved.map(|(place, value)| place.store(lisp, *value)).collect();
    let bindings = lisp.list(&bindings);
    Ok(lisp.template_with("(let* $1 @0 $2)", &stores, &[bindings, incoming.map(|_| values[0]).into()]))
}
