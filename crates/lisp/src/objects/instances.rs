//! Making instances, and using their slots.

use super::classes::{Family, Slot};
use crate::builtin::{ANY, Builtin, expander, function};
use crate::compiler::parameters::head;
use crate::known::{INITIALIZE_INSTANCE, PRINT_OBJECT, REINITIALIZE_INSTANCE, SHARED_INITIALIZE};
use crate::{Host, Lisp, Res, Val, fail};

pub(super) const TABLE: &[Builtin] = &[
    function("make-instance", 1, ANY, |l, h, a| l.make_instance(h, a[0], &a[1..])),
    function("allocate-instance", 1, ANY, |l, _, a| l.blank_instance(l.class_name(a[0]))),
    function("initialize-instance", 1, ANY, |l, h, a| l.dispatch(h, INITIALIZE_INSTANCE, a)),
    function("reinitialize-instance", 1, ANY, |l, h, a| l.dispatch(h, REINITIALIZE_INSTANCE, a)),
    function("shared-initialize", 2, ANY, |l, h, a| l.dispatch(h, SHARED_INITIALIZE, a)),
    function("print-object", 2, 2, |l, h, a| l.dispatch(h, PRINT_OBJECT, a)),
    function("change-class", 2, ANY, |l, h, a| {
        let (new, old_slots) = (l.blank_instance(l.class_name(a[1]))?, l.slots_of(a[0])?.to_vec());
        for slot in old_slots {
            if l.find_slot(new, slot.name).is_ok_and(|(_, shared)| shared.is_none()) {
                l.set_slot(new, slot.name, l.slot(a[0], slot.name)?)?;
            }
        }
        l.objects[a[0].index()] = l.object(new).clone();
        l.fill_slots(h, a[0], Val::T, &a[2..])
    }),
    function("slot-value", 2, 2, |l, _, a| l.slot_value(a[0], a[1])),
    function("(setf slot-value)", 3, 3, |l, _, a| l.set_slot(a[1], a[2], a[0]).map(|()| a[0])),
    function("slot-boundp", 2, 2, |l, _, a| Ok((l.slot(a[0], a[1])? != Val::UNBOUND).into())),
    function("slot-makunbound", 2, 2, |l, _, a| l.set_slot(a[0], a[1], Val::UNBOUND).map(|()| a[0])),
    function("slot-exists-p", 2, 2, |l, _, a| Ok(l.find_slot(a[0], a[1]).is_ok().into())),
    expander("with-slots", 2, ANY, |l, _, a| with_places(l, a, "($0 (slot-value $2 '$1))")),
    expander("with-accessors", 2, ANY, |l, _, a| with_places(l, a, "($0 ($1 $2))")),
    expander("print-unreadable-object", 1, ANY, |l, _, a| {
        let options = l.items(l.rest(l.rest(a[0])))?;
        let [kind, identity] = l.keywords(&options, [":TYPE", ":IDENTITY"])?;
        let body = if a.len() > 1 { l.template_with("(lambda () @0)", &a[1..], &[]) } else { Val::NIL };
        Ok(l.template(
            "(%unreadable $0 $1 $2 $3 $4)",
            &[l.first(a[0]), l.second(a[0]), kind.into(), identity.into(), body],
        ))
    }),
    function("%unreadable", 5, 5, |l, h, a| {
        let kind = crate::library::type_of(l, a[0]);
        l.write(h, a[1], &if a[2].is_true() { format!("#<{} ", l.show(kind)) } else { "#<".into() })?;
        if a[4].is_true() {
            l.call(h, a[4], &[])?;
        }
        let gap = if a[4].is_true() || a[2].is_nil() { " " } else { "" };
        let end = if a[3].is_true() { format!("{gap}{}>", crate::printer::identity(a[0])) } else { ">".into() };
        l.write(h, a[1], &end).map(|()| Val::NIL)
    }),
];

/// Binds symbol macros, each made by `text` from a variable, a slot or accessor, and the instance.
fn with_places(lisp: &mut Lisp, arguments: &[Val], text: &str) -> Res<Val> {
    let instance = lisp.temporary();
    let mut places = lisp.items(arguments[0])?;
    for place in &mut places {
        *place = lisp.template(text, &[head(lisp, *place), lisp.second(*place).some().unwrap_or(*place), instance]);
    }
    let holes = [instance, arguments[1], lisp.list(&places)];
    Ok(lisp.template_with("(let (($1 $2)) (symbol-macrolet $3 @0))", &arguments[2..], &holes))
}

impl Lisp {
    fn slots_of(&self, instance: Val) -> Res<&[Slot]> {
        match self.as_record(instance).and_then(|(name, _)| self.class(name)) {
            Some(class) => Ok(&class.slots),
            None => self.expected("an instance of a class", instance),
        }
    }

    /// The index of a slot, and the cons that holds it if it is shared.
    fn find_slot(&self, instance: Val, name: Val) -> Res<(usize, Option<Val>)> {
        match self.slots_of(instance)?.iter().enumerate().find(|(_, slot)| slot.name == name) {
            Some((index, slot)) => Ok((index, slot.shared)),
            None => fail(format!("{} has no slot {}", self.describe(instance), self.describe(name))),
        }
    }

    /// What a slot holds, which may be [`Val::UNBOUND`].
    pub(super) fn slot(&self, instance: Val, name: Val) -> Res<Val> {
        let (index, shared) = self.find_slot(instance, name)?;
        let own = || self.as_record(instance)?.1.get(index).copied();
        Ok(shared.map(|cell| self.first(cell)).or_else(own).unwrap_or(Val::UNBOUND))
    }

    /// The value of the slot `name` of a structure or an instance.
    pub fn slot_value(&mut self, instance: Val, name: Val) -> Res<Val> {
        match self.slot(instance, name)? {
            Val::UNBOUND => self.raise(
                "UNBOUND-SLOT",
                format!("the slot {} of {} has no value", self.describe(name), self.describe(instance)),
            ),
            value => Ok(value),
        }
    }

    pub fn set_slot(&mut self, instance: Val, name: Val, value: Val) -> Res<()> {
        match self.find_slot(instance, name)? {
            (_, Some(cell)) => self.cons_mut(cell)?.car = value,
            (index, None) => match self.fields_mut(instance).get_mut(index) {
                Some(field) => *field = value,
                None => return fail("this instance was made before its class was redefined"),
            },
        }
        Ok(())
    }

    fn blank_instance(&mut self, name: Val) -> Res<Val> {
        self.is_class(name)?;
        let Some(class) = self.class(name).filter(|class| class.family != Family::Structure) else {
            return self.no_such_class(name);
        };
        if class.lineage.is_empty() {
            return fail(format!("{} inherits from a class that is not defined", self.describe(name)));
        }
        Ok(self.record(name, &vec![Val::UNBOUND; class.slots.len()]))
    }

    /// Does what `make-instance` does. Nothing is collected meanwhile.
    pub fn make_instance(&mut self, host: &mut dyn Host, class: Val, given: &[Val]) -> Res<Val> {
        let name = self.class_name(class);
        let instance = self.blank_instance(name)?;
        if given.len() % 2 == 1 {
            return fail(format!("the keyword {} has no value", self.describe(given[given.len() - 1])));
        }
        let lineage = self.class(name).into_iter().flat_map(|class| &class.lineage);
        let defaults: Vec<_> =
            lineage.filter_map(|name| self.class(*name)).flat_map(|class| class.defaults.clone()).collect();
        let mut arguments = [&[instance], given].concat();
        for (key, function) in defaults {
            if !arguments[1..].iter().step_by(2).any(|given| *given == key) {
                arguments.extend([key, self.call(host, function, &[])?]);
            }
        }
        if !self.inherits(name, crate::known::CONDITION) {
            self.check_initargs(instance, &arguments[1..])?;
        }
        self.call(host, INITIALIZE_INSTANCE, &arguments).map(|_| instance)
    }

    fn check_initargs(&self, instance: Val, given: &[Val]) -> Res<()> {
        let slots = self.slots_of(instance)?;
        let methods =
            [INITIALIZE_INSTANCE, SHARED_INITIALIZE].into_iter().flat_map(|name| self.method_keys(name, instance));
        let valid: Vec<Val> = slots.iter().flat_map(|slot| slot.keys.iter().copied()).chain(methods).collect();
        let lenient =
            valid.contains(&Val::T) || given.iter().step_by(2).any(|key| self.word(*key) == ":ALLOW-OTHER-KEYS");
        match given.iter().step_by(2).find(|key| !lenient && !valid.contains(key)) {
            Some(key) => Err(self.no_such_keyword(*key, valid.iter().map(|key| self.word(*key)))),
            None => Ok(()),
        }
    }

    /// Fills slots from initargs, and then from their initforms those that `which` lists, or all if it is `t`.
    fn fill_slots(&mut self, host: &mut dyn Host, instance: Val, which: Val, given: &[Val]) -> Res<Val> {
        for index in 0.. {
            let Some(slot) = self.slots_of(instance)?.get(index) else { break };
            let (name, initial) = (slot.name, slot.initial.filter(|initial| self.is_function(*initial)));
            let wanted = which == Val::T || self.iter(which).any(|listed| listed == name);
            let value = match (given.chunks_exact(2).find(|pair| slot.keys.contains(&pair[0])), initial) {
                (Some(pair), _) => pair[1],
                (None, Some(initial)) if wanted && self.slot(instance, name)? == Val::UNBOUND => {
                    self.call(host, initial, &[])?
                }
                _ => continue,
            };
            self.set_slot(instance, name, value)?;
        }
        self.several = false;
        Ok(instance)
    }

    /// What a standard generic function does when no method of the program's takes its place.
    pub(super) fn standard_method(&mut self, host: &mut dyn Host, name: Val, arguments: &[Val]) -> Res<Val> {
        match (name, arguments) {
            (SHARED_INITIALIZE, [instance, which, given @ ..]) => self.fill_slots(host, *instance, *which, given),
            (PRINT_OBJECT, [object, stream]) => self.print_by_default(host, *object, *stream).map(|()| *object),
            (INITIALIZE_INSTANCE | REINITIALIZE_INSTANCE, [instance, given @ ..]) => {
                let all = [&[*instance, (name == INITIALIZE_INSTANCE).into()], given].concat();
                self.call(host, SHARED_INITIALIZE, &all)
            }
            _ => fail(format!("`{}` is given the wrong number of arguments", self.name(name).to_lowercase())),
        }
    }
}
