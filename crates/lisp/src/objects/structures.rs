//! `defstruct`.

use super::classes::{Class, Family, Slot};
use crate::builtin::{ANY, Builtin, expander, function};
use crate::compiler::parameters::{head, keyword_of};
use crate::known::{AUX, KEY, OPTIONAL, PROGN};
use crate::{Lisp, Res, Val, fail};

pub(super) const TABLE: &[Builtin] = &[
    expander("defstruct", 1, ANY, |l, _, a| Structure::parse(l, a)?.expand(l)),
    function("%define-structure", 3, 3, |l, _, a| {
        let slots = l.iter(a[2]).map(|slot| Slot::new(l.first(slot), Some(l.second(slot)))).collect();
        l.define_class(a[0], Class::new(Family::Structure, a[1].some().into_iter().collect(), slots)).map(|()| a[0])
    }),
    function("%structure", 1, ANY, |l, _, a| Ok(l.record(a[0], &a[1..]))),
    function("%field", 3, 3, |l, _, a| field(l, a).map(|(_, value)| value)),
    function("%set-field", 4, 4, |l, _, a| {
        let (index, _) = field(l, a)?;
        l.fields_mut(a[0])[index] = a[3];
        Ok(a[3])
    }),
    function("%is-structure", 2, 2, |l, _, a| {
        Ok(l.as_record(a[0]).is_some_and(|(name, _)| l.inherits(name, a[1])).into())
    }),
    function("copy-structure", 1, 1, |l, _, a| match l.as_record(a[0]) {
        Some(_) => Ok(l.allocate(l.object(a[0]).clone())),
        None => l.expected("a structure", a[0]),
    }),
];

/// The index and the value of the field that a structure, its type and an index pick out.
#[inline]
fn field(lisp: &Lisp, arguments: &[Val]) -> Res<(usize, Val)> {
    let index = lisp.need_index(arguments[2])?;
    match lisp.as_record(arguments[0]) {
        Some((name, fields)) if index < fields.len() && lisp.inherits(name, arguments[1]) => Ok((index, fields[index])),
        _ => lisp.expected(&format!("a structure of type {}", lisp.show(arguments[1])), arguments[0]),
    }
}

#[derive(Default)]
struct Structure {
    name: Val,
    prefix: String,
    parent: Val,
    /// Each slot's name and the form of its default, the inherited ones first.
    slots: Vec<[Val; 2]>,
    /// Each constructor's name, and its lambda list unless it takes keywords.
    constructors: Vec<(Val, Option<Val>)>,
    predicate: Val,
    copier: Val,
    /// `list` or `vector`, if that is what an instance is.
    sequence: Option<Val>,
    named: bool,
    printer: Option<Val>,
}

impl Structure {
    fn parse(lisp: &mut Lisp, arguments: &[Val]) -> Res<Structure> {
        let name = lisp.need_symbol(head(lisp, arguments[0]))?;
        let text = lisp.name(name).to_owned();
        let [predicate, copier, maker] =
            [format!("{text}-P"), format!("COPY-{text}"), format!("MAKE-{text}")].map(|name| lisp.intern(&name));
        let mut made = Structure { name, prefix: format!("{text}-"), predicate, copier, ..Structure::default() };
        for option in lisp.items(lisp.rest(arguments[0]))? {
            let (value, bare) = (lisp.second(option), lisp.rest(option).is_nil());
            match lisp.word(head(lisp, option)) {
                ":CONC-NAME" => {
                    made.prefix = value.some().map_or(Ok(String::new()), |value| lisp.designated_text(value))?
                }
                ":CONSTRUCTOR" => made.constructors.push((if bare { maker } else { value }, lisp.iter(option).nth(2))),
                ":PREDICATE" | ":COPIER" | ":PRINT-FUNCTION" | ":PRINT-OBJECT" if bare => {}
                ":PREDICATE" => made.predicate = value,
                ":COPIER" => made.copier = value,
                ":TYPE" => made.sequence = Some(head(lisp, value)),
                ":NAMED" => made.named = true,
                ":PRINT-FUNCTION" => made.printer = Some(lisp.template("($0 %self %stream 0)", &[value])),
                ":PRINT-OBJECT" => made.printer = Some(lisp.template("($0 %self %stream)", &[value])),
                ":INCLUDE" => {
                    let Some(parent) = lisp.class(value).filter(|class| class.family == Family::Structure) else {
                        return lisp.expected("the name of a structure", value);
                    };
                    made.slots.extend(parent.slots.iter().map(|slot| {
                        let own = lisp.iter(option).skip(2).find(|own| head(lisp, *own) == slot.name);
                        [slot.name, own.map(|own| lisp.second(own)).or(slot.initial).into()]
                    }));
                    made.parent = value;
                }
                _ => return fail(format!("the structure option {} is not supported", lisp.describe(option))),
            }
        }
        for slot in arguments[1..].iter().filter(|slot| lisp.as_str(**slot).is_none()) {
            let name = lisp.need_symbol(head(lisp, *slot))?;
            if made.slots.iter().any(|[known, _]| *known == name) {
                return fail(format!("the structure has two slots called {}", lisp.describe(name)));
            }
            made.slots.push([name, lisp.second(*slot)]);
        }
        if made.constructors.is_empty() {
            made.constructors.push((maker, None));
        }
        Ok(made)
    }

    /// A constructor's parameters, and the form of each field.
    fn construction(&self, lisp: &mut Lisp, parameters: Option<Val>) -> Res<(Vec<Val>, Vec<Val>)> {
        let Some(parameters) = parameters else {
            let (mut parameters, mut fields) = (vec![KEY], Vec::new());
            for [name, default] in &self.slots {
                let holes = [keyword_of(lisp, *name)?.0, lisp.temporary(), *default];
                parameters.push(lisp.template("(($0 $1) $2)", &holes));
                fields.push(holes[1]);
            }
            return Ok((parameters, fields));
        };
        let (mut parameters, mut section) = (lisp.items(parameters)?, Val::NIL);
        let mut fields: Vec<Val> = self.slots.iter().map(|[_, default]| *default).collect();
        for parameter in &mut parameters {
            let variable = if section == KEY { keyword_of(lisp, *parameter)?.1 } else { head(lisp, *parameter) };
            if matches!(*parameter, OPTIONAL | KEY | AUX) {
                section = *parameter;
            } else if let Some(index) = self.slots.iter().position(|[name, _]| *name == variable) {
                if matches!(section, OPTIONAL | KEY) && lisp.rest(*parameter).is_nil() {
                    *parameter = lisp.list(&[head(lisp, *parameter), fields[index]]);
                }
                fields[index] = variable;
            }
        }
        Ok((parameters, fields))
    }

    fn expand(self, lisp: &mut Lisp) -> Res<Val> {
        let name = self.name;
        let [maker, reader, writer, test, copy] = match self.sequence {
            None => [
                "(%structure '$1 @0)",
                "(%field %self '$1 $2)",
                "(%set-field %self '$1 $2 %new)",
                "(%is-structure %self '$1)",
                "(copy-structure %self)",
            ],
            Some(_) => [
                if self.named { "($2 '$1 @0)" } else { "($2 @0)" },
                "(elt %self $2)",
                "(setf (elt %self $2) %new)",
                "(and (typep %self '$2) (plusp (length %self)) (eq (elt %self 0) '$1))",
                "(copy-seq %self)",
            ],
        };
        let slots: Vec<Val> = self.slots.iter().map(|slot| lisp.list(slot)).collect();
        let mut forms =
            vec![PROGN, lisp.template_with("(%define-structure '$1 '$2 '$0)", &slots, &[name, self.parent])];
        for (constructor, parameters) in self.constructors.iter().filter(|(constructor, _)| constructor.is_true()) {
            let (parameters, fields) = self.construction(lisp, *parameters)?;
            let body = lisp.template_with(maker, &fields, &[name, self.sequence.into()]);
            forms.push(lisp.template_with("(defun $1 $0 $2)", &parameters, &[*constructor, body]));
        }
        let inherited = lisp.class(self.parent).map_or(0, |parent| parent.slots.len());
        for (index, [slot, _]) in self.slots.iter().enumerate() {
            let accessor = lisp.intern(&format!("{}{}", self.prefix, lisp.name(*slot)));
            // An accessor that has the name of the parent's must go on accepting the parent.
            if index >= inherited || lisp.function(accessor).is_none() || self.prefix.starts_with(lisp.name(name)) {
                let holes = [accessor, name, (index + usize::from(self.named)).into()];
                forms.push(lisp.template(&format!("(defun $0 (%self) {reader})"), &holes));
                forms.push(lisp.template(&format!("(defun (setf $0) (%new %self) {writer})"), &holes));
            }
        }
        let predicate = self.predicate.some().filter(|_| self.named || self.sequence.is_none());
        for (function, body) in [(predicate, test), (self.copier.some(), copy)] {
            let text = format!("(defun $0 (%self) {body})");
            forms.extend(function.map(|function| lisp.template(&text, &[function, name, self.sequence.into()])));
        }
        let text = "(defmethod print-object ((%self $0) %stream) $1)";
        forms.extend(self.printer.map(|printer| lisp.template(text, &[name, printer])));
        forms.push(lisp.template("'$0", &[name]));
        Ok(lisp.list(&forms))
    }
}
