//! Classes: their definition, their slots and their order of precedence.

use crate::builtin::{ANY, Builtin, expander, function};
use crate::compiler::parameters::head;
use crate::known::{CONDITION, PROGN, STANDARD_CLASS, STANDARD_OBJECT, STRUCTURE_OBJECT};
use crate::{Lisp, Res, Val, fail};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Family {
    Structure,
    Standard,
    Condition,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub name: Val,
    pub keys: Vec<Val>,
    /// A function that gives the first value; for a structure, a form.
    pub initial: Option<Val>,
    /// A cons whose car is the value, if all instances share it.
    pub shared: Option<Val>,
}

impl Slot {
    pub fn new(name: Val, initial: Option<Val>) -> Slot {
        Slot { name, keys: Vec::new(), initial, shared: None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Class {
    pub family: Family,
    pub parents: Vec<Val>,
    pub own_slots: Vec<Slot>,
    /// Each default initarg, and the function that gives its value.
    pub defaults: Vec<(Val, Val)>,
    /// How a condition describes itself: a string or a function.
    pub report: Option<Val>,
    /// The class and its ancestors, most specific first. Empty while one of them is not defined.
    pub lineage: Vec<Val>,
    /// In the order of an instance's fields.
    pub slots: Vec<Slot>,
}

impl Class {
    pub fn new(family: Family, parents: Vec<Val>, own_slots: Vec<Slot>) -> Class {
        Class { family, parents, own_slots, defaults: Vec::new(), report: None, lineage: Vec::new(), slots: Vec::new() }
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.own_slots.iter().chain(&self.slots).flat_map(|slot| [slot.initial, slot.shared]).flatten());
        roots.extend(self.defaults.iter().map(|(_, function)| *function).chain(self.report));
    }
}

pub(super) const TABLE: &[Builtin] =
    &[
        expander("defclass", 3, ANY, |l, _, a| expand(l, a, false)),
        expander("define-condition", 2, ANY, |l, _, a| expand(l, a, true)),
        function("%define-class", 6, 6, |l, h, a| {
            let (family, mut slots) = (if a[1].is_true() { Family::Condition } else { Family::Standard }, Vec::new());
            for parts in l.items(a[3])? {
                let [name, keys, initial, shared] = l.items(parts)?[..] else { return l.expected("a slot", parts) };
                let mut slot = Slot { keys: l.items(keys)?, ..Slot::new(name, initial.some()) };
                if shared.is_true() {
                    let value = slot.initial.map_or(Ok(Val::UNBOUND), |initial| l.call(h, initial, &[]))?;
                    slot.shared = Some(l.cons(value, Val::NIL));
                }
                slots.push(slot);
            }
            let defaults = l.items(a[4])?.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
            let class = Class { defaults, report: a[5].some(), ..Class::new(family, l.items(a[2])?, slots) };
            l.define_class(a[0], class).map(|()| a[0])
        }),
        function("find-class", 1, 3, |l, _, a| match l.is_class(a[0])? {
            true => Ok(l.class_object(a[0])),
            false if a.get(1) == Some(&Val::NIL) => Ok(Val::NIL),
            false => l.no_such_class(a[0]),
        }),
        function("class-of", 1, 1, |l, _, a| {
            let name = l.as_record(a[0]).map(|(name, _)| name).unwrap_or_else(|| l.intern(l.built_in_lineage(a[0])[0]));
            Ok(l.class_object(name))
        }),
        function("class-name", 1, 1, |l, _, a| {
            if a[0].is_symbol() { l.expected("a class", a[0]) } else { Ok(l.class_name(a[0])) }
        }),
    ];

/// The parts of `(name parents slots . options)` as a call that defines the class, and methods for its accessors.
fn expand(lisp: &mut Lisp, arguments: &[Val], is_condition: bool) -> Res<Val> {
    let (name, mut slots, mut methods) = (lisp.need_symbol(arguments[0])?, Vec::new(), vec![PROGN]);
    for slot in lisp.items(arguments.get(2).copied().into())? {
        let (slot_name, mut keys) = (lisp.need_symbol(head(lisp, slot))?, Vec::new());
        let (mut initial, mut shared) = (Val::NIL, false);
        for option in lisp.items(lisp.rest(slot))?.chunks(2) {
            let &[word, value] = option else { return lisp.expected("a slot whose options have values", slot) };
            let reader = "(defmethod $0 ((%self $1)) (slot-value %self '$2))";
            let writer = "(defmethod $0 (%new (%self $1)) (setf (slot-value %self '$2) %new))";
            match lisp.word(word) {
                ":INITARG" => keys.push(lisp.need_symbol(value)?),
                ":INITFORM" => initial = lisp.template("(lambda () (progn $0))", &[value]),
                ":ALLOCATION" => shared = lisp.word(value) == ":CLASS",
                ":READER" => methods.push(lisp.template(reader, &[value, name, slot_name])),
                ":WRITER" => methods.push(lisp.template(writer, &[value, name, slot_name])),
                ":ACCESSOR" => {
                    let setter = lisp.template("(setf $0)", &[value]);
                    methods.push(lisp.template(reader, &[value, name, slot_name]));
                    methods.push(lisp.template(writer, &[setter, name, slot_name]));
                }
                ":TYPE" | ":DOCUMENTATION" => {}
                _ => return lisp.expected("a slot option such as :initarg, :initform or :accessor", word),
            }
        }
        slots.push(lisp.template_with("(list '$1 '$0 $2 $3)", &keys, &[slot_name, initial, shared.into()]));
    }
    let (mut defaults, mut report) = (Vec::new(), Val::NIL);
    for option in arguments.iter().skip(3) {
        let value = lisp.second(*option);
        match lisp.word(lisp.first(*option)) {
            ":DEFAULT-INITARGS" => {
                for pair in lisp.items(lisp.rest(*option))?.chunks_exact(2) {
                    defaults.extend([lisp.template("'$0", pair), lisp.template("(lambda () (progn $1))", pair)]);
                }
            }
            ":REPORT" if value.is_symbol() => report = lisp.template("'$0", &[value]),
            ":REPORT" => report = value,
            ":DOCUMENTATION" => {}
            ":METACLASS" if value == STANDARD_CLASS => {}
            _ => return fail(format!("the class option {} is not supported", lisp.describe(*option))),
        }
    }
    let holes = [name, is_condition.into(), arguments[1], lisp.list(&defaults), report, lisp.list(&methods)];
    let result = if is_condition { "'$1" } else { "(find-class '$1)" };
    Ok(lisp.template_with(
        &format!("(progn (%define-class '$1 $2 '$3 (list @0) (list @4) $5) $6 {result})"),
        &slots,
        &holes,
    ))
}

impl Lisp {
    #[inline]
    pub(crate) fn class(&self, name: Val) -> Option<&Class> {
        self.definitions.classes.get(&name)
    }

    /// Whether `name` is a class's. A standard condition is defined when it is first asked for.
    pub(crate) fn is_class(&mut self, name: Val) -> Res<bool> {
        Ok(self.class(name).is_some()
            || self.define_standard_condition(name)?
            || matches!(name, Val::T | STANDARD_OBJECT | STRUCTURE_OBJECT)
            || crate::library::is_built_in_class(self.word(name)))
    }

    pub(super) fn no_such_class<T>(&self, name: Val) -> Res<T> {
        let (wrong, known) = (self.describe(name).to_lowercase(), self.definitions.classes.keys());
        let problem = mindwright_core::Diagnostic::error(format!("there is no class `{wrong}`"));
        Err(self.suggest_symbol(problem, &wrong, known.copied()).into())
    }

    fn class_object(&mut self, name: Val) -> Val {
        self.definitions.class_objects.get(&name).copied().unwrap_or_else(|| {
            let object = self.record(STANDARD_CLASS, &[name]);
            self.definitions.edit().class_objects.insert(name, object);
            object
        })
    }

    /// The name of `class` if it is a class object, and otherwise `class`.
    pub(crate) fn class_name(&self, class: Val) -> Val {
        if let Some((STANDARD_CLASS, &[name])) = self.as_record(class) { name } else { class }
    }

    /// Whether the class called `name` is `ancestor` or inherits from it.
    #[inline]
    pub(crate) fn inherits(&self, name: Val, ancestor: Val) -> bool {
        name == ancestor || self.class(name).is_some_and(|class| class.lineage.contains(&ancestor))
    }

    /// Defines a type of structure for [`Lisp::record`]. Its fields are those of `parent`, and then `slots`.
    pub fn define_record(&mut self, name: Val, parent: Option<Val>, slots: &[Val]) -> Res<()> {
        let slots = slots.iter().map(|slot| Slot::new(*slot, None)).collect();
        self.define_class(name, Class::new(Family::Structure, parent.into_iter().collect(), slots))
    }

    pub(super) fn define_class(&mut self, name: Val, mut class: Class) -> Res<()> {
        if name == Val::T || crate::library::is_built_in_class(self.word(name)) {
            return fail(format!("the class {} is part of Common Lisp and cannot be redefined", self.describe(name)));
        }
        class.parents.retain(|parent| !matches!(*parent, Val::T | STANDARD_OBJECT));
        if class.family == Family::Condition && class.parents.is_empty() && name != CONDITION {
            class.parents.push(CONDITION);
        }
        class.parents.iter().try_for_each(|parent| self.is_class(self.need_symbol(*parent)?).map(drop))?;
        self.counters.bytes += 256;
        self.definitions.edit().classes.insert(name, class);
        let stale = |class: &Class| class.lineage.is_empty() || class.lineage.contains(&name);
        let stale: Vec<Val> =
            self.definitions.classes.iter().filter(|(_, class)| stale(class)).map(|(name, _)| *name).collect();
        stale.into_iter().try_for_each(|name| self.link(name))
    }

    /// Works out the lineage and slots of a class.
    fn link(&mut self, name: Val) -> Res<()> {
        let mut lineage = self.precedence(name)?;
        let mut slots: Vec<Slot> = Vec::new();
        for slot in lineage.iter().rev().filter_map(|name| self.class(*name)).flat_map(|class| &class.own_slots) {
            match slots.iter_mut().find(|known| known.name == slot.name) {
                Some(known) => {
                    known.keys.extend(&slot.keys);
                    (known.initial, known.shared) = (slot.initial.or(known.initial), slot.shared);
                }
                None => slots.push(slot.clone()),
            }
        }
        self.spend(slots.len() * slots.len() / 16)?;
        let class = &mut self.definitions.edit().classes[&name];
        lineage.extend(match class.family {
            _ if lineage.is_empty() => None,
            Family::Structure => Some(STRUCTURE_OBJECT),
            Family::Standard => Some(STANDARD_OBJECT),
            Family::Condition => None,
        });
        (class.lineage, class.slots) = (lineage, slots);
        Ok(())
    }

    /// The class precedence list that the standard specifies; empty if an ancestor is not defined yet.
    fn precedence(&mut self, name: Val) -> Res<Vec<Val>> {
        // Each chain is a class and then its parents. A class comes next when no chain has another before it.
        let (mut chains, mut pending) = (Vec::<Vec<Val>>::new(), vec![name]);
        while let Some(next) = pending.pop() {
            let Some(class) = self.class(next) else { return Ok(Vec::new()) };
            if chains.iter().all(|chain| chain[0] != next) {
                pending.extend(&class.parents);
                chains.push([&[next], &class.parents[..]].concat());
            }
            self.spend(chains.len() * chains.len())?;
        }
        let mut order: Vec<Val> = Vec::new();
        while order.len() < chains.len() {
            let waits = |class: Val| {
                chains
                    .iter()
                    .flat_map(|chain| chain.windows(2))
                    .any(|pair| pair[1] == class && !order.contains(&pair[0]))
            };
            let parents = order.iter().rev().filter_map(|placed| self.class(*placed)).flat_map(|class| &class.parents);
            match parents.chain([&name]).find(|class| !order.contains(class) && !waits(**class)) {
                Some(next) => order.push(*next),
                None => return fail(format!("the superclasses of {} cannot be put in order", self.describe(name))),
            }
        }
        Ok(order)
    }
}
