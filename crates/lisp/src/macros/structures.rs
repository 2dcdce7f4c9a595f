//! `defstruct`. A structure's name has a private property, `(parent . slots)`, where a slot is `(name default)`.

use crate::builtin::{ANY, Builtin, expander, function};
use crate::compiler::parameters::head;
use crate::heap::Object;
use crate::known::{PROGN, STRUCTURE};
use crate::{Lisp, Res, Val, fail};

pub(super) const TABLE: &[Builtin] = &[
    expander("defstruct", 1, ANY, |l, _, a| defstruct(l, a)),
    function("%structure", 1, ANY, |l, _, a| Ok(l.allocate(Object::Structure { name: a[0], fields: a[1..].into() }))),
    function("%field", 3, 3, |l, _, a| Ok(*field(l, a)?)),
    function("%set-field", 4, 4, |l, _, a| {
        let index = l.need_index(a[2])?;
        field(l, a)?;
        if let Some(Object::Structure { fields, .. }) = l.object_mut(a[0]) {
            fields[index] = a[3];
        }
        Ok(a[3])
    }),
    function("copy-structure", 1, 1, |l, _, a| match l.object(a[0]) {
        structure @ Object::Structure { .. } => Ok(l.allocate(structure.clone())),
        _ => l.expected("a structure", a[0]),
    }),
];

fn description(lisp: &Lisp, name: Val) -> Option<Val> {
    lisp.property(lisp.data(name).properties, STRUCTURE)
}

pub(crate) fn slot_names(lisp: &Lisp, name: Val) -> impl Iterator<Item = Val> {
    lisp.iter(lisp.rest(description(lisp, name).into())).map(|slot| lisp.first(slot))
}

/// Whether `value` is a structure of the type `name`; nothing if `name` is no structure's.
pub(crate) fn is_structure(lisp: &Lisp, value: Val, name: Val) -> Option<bool> {
    let own = if let Object::Structure { name, .. } = lisp.object(value) { Some(*name) } else { None };
    let mut lineage = std::iter::successors(own, |name| lisp.first(description(lisp, *name)?).some()).take(1000);
    if lineage.any(|ancestor| ancestor == name) { Some(true) } else { description(lisp, name).map(|_| false) }
}

/// The field that a structure, its type and an index pick out.
fn field<'a>(lisp: &'a Lisp, arguments: &[Val]) -> Res<&'a Val> {
    let index = lisp.need_index(arguments[2])?;
    match lisp.object(arguments[0]) {
        Object::Structure { fields, .. }
            if index < fields.len() && is_structure(lisp, arguments[0], arguments[1]) == Some(true) =>
        {
            Ok(&fields[index])
        }
        _ => lisp.expected(&format!("a structure of type {}", lisp.show(arguments[1])), arguments[0]),
    }
}

fn defstruct(lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let name = lisp.need_symbol(head(lisp, arguments[0]))?;
    let text = lisp.name(name).to_owned();
    let (mut prefix, mut parent, mut slots, mut constructors) = (format!("{text}-"), Val::NIL, Vec::new(), Vec::new());
    let (mut predicate, mut copier) = (lisp.intern(&format!("{text}-P")), lisp.intern(&format!("COPY-{text}")));
    let maker = lisp.intern(&format!("MAKE-{text}"));
    for option in lisp.items(lisp.rest(arguments[0]))? {
        let value = lisp.second(option);
        match lisp.word(head(lisp, option)) {
            ":CONC-NAME" => prefix = value.some().map_or(Ok(String::new()), |value| lisp.designated_text(value))?,
            ":CONSTRUCTOR" if lisp.rest(option).is_nil() => constructors.push((maker, None)),
            ":CONSTRUCTOR" => constructors.push((value, lisp.iter(option).nth(2))),
            ":PREDICATE" => predicate = value,
            ":COPIER" => copier = value,
            ":INCLUDE" => {
                let Some(inherited) = description(lisp, lisp.need_symbol(value)?) else {
                    return lisp.expected("the name of a structure", value);
                };
                let overridden = |slot| lisp.iter(option).skip(2).find(|own| lisp.first(*own) == lisp.first(slot));
                slots.extend(lisp.iter(lisp.rest(inherited)).map(|slot| overridden(slot).unwrap_or(slot)));
                parent = value;
            }
            _ => return fail(format!("the structure option {} is not supported", lisp.describe(option))),
        }
    }
    slots.extend(arguments[1..].iter().filter(|slot| lisp.as_str(**slot).is_none()));
    let mut names = Vec::new();
    for slot in &mut slots {
        names.push(lisp.need_symbol(head(lisp, *slot))?);
        *slot = lisp.list(&[head(lisp, *slot), lisp.second(*slot)]);
    }
    let mut forms = vec![PROGN, lisp.template_with("(setf (get '$1 '%structure) '($2 @0))", &slots, &[name, parent])];
    if constructors.is_empty() {
        constructors.push((maker, None));
    }
    for (constructor, parameters) in constructors.into_iter().filter(|(constructor, _)| constructor.is_true()) {
        let parameters = parameters.unwrap_or_else(|| lisp.template_with("(&key @0)", &slots, &[]));
        let given = |slot: Val| lisp.iter(parameters).any(|parameter| head(lisp, parameter) == slot);
        let fields: Vec<Val> = slots
            .iter()
            .zip(&names)
            .map(|(slot, name)| if given(*name) { *name } else { lisp.second(*slot) })
            .collect();
        forms.push(lisp.template_with("(defun $1 $2 (%structure '$3 @0))", &fields, &[constructor, parameters, name]));
    }
    for (index, slot) in names.iter().enumerate() {
        let holes = [lisp.intern(&format!("{prefix}{}", lisp.name(*slot))), name, index.into()];
        forms.push(lisp.template("(defun $0 (%self) (%field %self '$1 $2))", &holes));
        forms.push(lisp.template("(defun (setf $0) (%new %self) (%set-field %self '$1 $2 %new))", &holes));
    }
    for (function, text) in
        [(predicate, "(defun $0 (%x) (typep %x '$1))"), (copier, "(defun $0 (%x) (copy-structure %x))")]
    {
        forms.extend(function.some().map(|function| lisp.template(text, &[function, name])));
    }
    forms.push(lisp.template("'$0", &[name]));
    Ok(lisp.list(&forms))
}
