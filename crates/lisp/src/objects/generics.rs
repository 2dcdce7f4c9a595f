//! Generic functions and their methods.
//!
//! A method's function takes a chain, `(name arguments . steps)`, before its own arguments. A step is the function of
//! the next method, `t` for the standard one, or the list `(befores primaries afters)` that `:around` methods enclose.

use crate::builtin::{ANY, Builtin, expander, function};
use crate::compiler::parameters::{Body, head, in_block, keyword_of, mentions};
use crate::known::*;
use crate::{Host, Lisp, Res, Val, fail};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Generic {
    methods: Vec<Method>,
    /// The operator that joins the values of the primary methods, or `nil` for the standard way.
    operator: Val,
    least_specific_first: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Method {
    qualifier: Val,
    /// The name of a class, or a list of the one value that is accepted.
    specializers: Vec<Val>,
    /// Its keyword parameters, and `t` if it accepts any.
    keys: Vec<Val>,
    function: Val,
}

impl Generic {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.methods.iter().flat_map(|method| method.specializers.iter().chain([&method.function])));
    }
}

pub(super) const TABLE: &[Builtin] = &[
    expander("defgeneric", 2, ANY, |l, _, a| {
        let (mut methods, mut combination) = (Vec::new(), Val::NIL);
        for option in &a[2..] {
            match l.word(l.first(*option)) {
                ":METHOD" => methods.push(l.template("(defmethod $0 @1)", &[a[0], l.rest(*option)])),
                ":METHOD-COMBINATION" => combination = l.rest(*option),
                ":DOCUMENTATION" | "DECLARE" => {}
                _ => return fail(format!("the option {} is not supported", l.describe(*option))),
            }
        }
        let holes = [l.function_name(a[0])?, combination];
        Ok(l.template_with("(progn (%define-generic '$1 '$2) @0 (function $1))", &methods, &holes))
    }),
    function("%define-generic", 2, 2, |l, h, a| {
        let operator = if l.word(l.first(a[1])) == "STANDARD" { Val::NIL } else { l.need_symbol(l.first(a[1]))? };
        let reversed = l.word(l.second(a[1])) == ":MOST-SPECIFIC-LAST";
        let generic = l.generic_mut(h, a[0])?;
        (generic.operator, generic.least_specific_first) = (operator, reversed);
        Ok(a[0])
    }),
    expander("defmethod", 2, ANY, |l, _, a| defmethod(l, a)),
    function("%define-method", 5, 5, |l, h, a| {
        let method = Method { qualifier: a[1], specializers: l.items(a[2])?, keys: l.items(a[3])?, function: a[4] };
        l.add_method(h, a[0], method).map(|()| l.record(STANDARD_METHOD, &a[..1]))
    }),
    function("%dispatch", 2, 2, |l, h, a| l.items(a[1]).and_then(|arguments| l.dispatch(h, a[0], &arguments))),
    function("%next-method", 2, 2, |l, h, a| {
        let arguments = l.items(a[1].some().unwrap_or(l.second(a[0])))?;
        l.run_steps(h, l.first(a[0]), l.rest(l.rest(a[0])), &arguments)
    }),
];

fn defmethod(lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let qualifier = if arguments[1].is_list() { Val::NIL } else { arguments[1] };
    let [parameters, body @ ..] = &arguments[1 + usize::from(qualifier.is_true())..] else {
        return fail("a method needs a name and parameters");
    };
    let (mut parameters, mut specializers, mut keys) = (lisp.items(*parameters)?, Vec::new(), Vec::new());
    let mut section = Val::NIL;
    for parameter in &mut parameters {
        let specializer = lisp.second(*parameter).some().unwrap_or(Val::T);
        match section {
            _ if lisp.word(*parameter).starts_with('&') => section = *parameter,
            Val::NIL => {
                let text = if specializer.is_cons() { "(list $1)" } else { "'$0" };
                specializers.push(lisp.template(text, &[specializer, lisp.second(specializer)]));
                *parameter = head(lisp, *parameter);
            }
            KEY => keys.push(keyword_of(lisp, *parameter)?.0),
            _ => {}
        }
    }
    // Another method may accept the keywords that this one does not.
    if parameters.contains(&OTHER_KEYS) {
        keys.push(Val::T);
    } else if parameters.contains(&KEY) {
        parameters.insert(parameters.iter().take_while(|parameter| **parameter != AUX).count(), OTHER_KEYS);
    }
    let (name, body) = (arguments[0], Body::of(lisp, body));
    let mut forms = in_block(lisp, lisp.second(name).some().unwrap_or(name), body.forms);
    if mentions(lisp, forms, &["CALL-NEXT-METHOD", "NEXT-METHOD-P"]) {
        let text = "((flet ((call-next-method (&rest %all) (%next-method %chain %all))
                            (next-method-p () (consp (cddr %chain)))) @0))";
        forms = lisp.template(text, &[forms]);
    }
    let lists = [&specializers, &keys, &parameters, body.declarations].map(|items| lisp.list(items));
    let holes = [&lists[..], &[lisp.function_name(name)?, qualifier, forms]].concat();
    Ok(lisp.template("(%define-method '$4 '$5 (list @0) '$1 (function (%named-lambda $4 (%chain @2) @3 @6)))", &holes))
}

/// Whether `name` is a generic function of the language, which has a standard method.
fn is_standard(name: Val) -> bool {
    matches!(name, INITIALIZE_INSTANCE | REINITIALIZE_INSTANCE | SHARED_INITIALIZE | PRINT_OBJECT)
}

impl Lisp {
    /// The generic function called `name`, which is made if there is none.
    fn generic_mut(&mut self, host: &mut dyn Host, name: Val) -> Res<&mut Generic> {
        if !is_standard(name) && !self.definitions.generics.contains_key(&name) {
            let form = self.template("(function (%named-lambda $0 (&rest %all) (%dispatch '$0 %all)))", &[name]);
            let maker = self.compile(host, &[], form)?;
            let function = self.call(host, maker, &[])?;
            self.define_function(name, function, false)?;
        }
        Ok(self.definitions.edit().generics.entry(name).or_default())
    }

    fn add_method(&mut self, host: &mut dyn Host, name: Val, method: Method) -> Res<()> {
        for specializer in method.specializers.iter().filter(|specializer| !specializer.is_cons()) {
            if !self.is_class(*specializer)? {
                return self.no_such_class(*specializer);
            }
        }
        let operator = self.generic_mut(host, name)?.operator;
        if method.qualifier != operator && !matches!(method.qualifier, BEFORE | AFTER | AROUND) {
            return self.expected("the qualifier :before, :after or :around", method.qualifier);
        }
        let same =
            |(a, b): (&Val, &Val)| a == b || a.is_cons() && b.is_cons() && self.eql(self.first(*a), self.first(*b));
        let methods = &self.definitions.generics[&name].methods;
        if methods.first().is_some_and(|known| known.specializers.len() != method.specializers.len()) {
            return fail(format!(
                "the methods of {} differ in their number of required parameters",
                self.describe(name)
            ));
        }
        let replaced = methods.iter().position(|known| {
            known.qualifier == method.qualifier && known.specializers.iter().zip(&method.specializers).all(same)
        });
        self.spend(methods.len())?;
        let methods = &mut self.generic_mut(host, name)?.methods;
        match replaced {
            Some(index) => methods[index] = method,
            None => methods.push(method),
        }
        Ok(())
    }

    /// How far `specializer` is from `value`, if it accepts it.
    fn distance(&self, value: Val, specializer: Val) -> Option<usize> {
        let place = match self.as_record(value) {
            _ if specializer == Val::T => return Some(usize::MAX),
            _ if specializer.is_cons() => return self.eql(value, self.first(specializer)).then_some(0),
            Some((name, _)) if name == specializer => Some(0),
            Some((name, _)) => self.class(name)?.lineage.iter().position(|class| *class == specializer),
            None => self.built_in_lineage(value).iter().position(|class| *class == self.word(specializer)),
        };
        place.map(|place| place + 1)
    }

    /// The methods of `name` that accept `arguments`, most specific first.
    fn applicable(&self, name: Val, arguments: &[Val]) -> SmallVec<[&Method; 4]> {
        let distances = |method: &Method| -> Option<SmallVec<[usize; 4]>> {
            arguments.iter().zip(&method.specializers).map(|(value, class)| self.distance(*value, *class)).collect()
        };
        let methods = self.definitions.generics.get(&name).into_iter().flat_map(|generic| &generic.methods);
        let mut found: SmallVec<[&Method; 4]> = methods.filter(|method| distances(method).is_some()).collect();
        found.sort_by_key(|method| distances(method));
        found
    }

    pub(crate) fn has_method(&self, name: Val, first_argument: Val) -> bool {
        !self.applicable(name, &[first_argument]).is_empty()
    }

    pub(super) fn method_keys(&self, name: Val, instance: Val) -> impl Iterator<Item = Val> {
        self.applicable(name, &[instance]).into_iter().flat_map(|method| method.keys.iter().copied())
    }

    /// Calls a generic function from a built-in one, whose end lets go of what this holds.
    pub(super) fn dispatch(&mut self, host: &mut dyn Host, name: Val, arguments: &[Val]) -> Res<Val> {
        let generic = self.definitions.generics.get(&name);
        let (work, reversed) =
            generic.map_or((0, false), |generic| (generic.methods.len(), generic.least_specific_first));
        let mut groups: [SmallVec<[Val; 4]>; 4] = Default::default();
        for method in self.applicable(name, arguments) {
            let group = [AROUND, BEFORE, AFTER].iter().position(|qualifier| *qualifier == method.qualifier);
            groups[group.unwrap_or(3)].push(method.function);
        }
        let [arounds, befores, mut afters, mut primaries] = groups;
        let plain = befores.is_empty() && afters.is_empty() && generic.is_none_or(|generic| generic.operator.is_nil());
        primaries.extend(is_standard(name).then_some(Val::T));
        if primaries.is_empty() {
            let (name, arguments) = (self.name(name).to_lowercase(), self.list(arguments));
            return fail(format!("`{name}` has no method for the arguments {}", self.describe(arguments)));
        }
        self.spend(work)?;
        afters.reverse();
        if reversed {
            primaries.reverse();
        }
        let mut inner = self.list(&primaries);
        if !plain {
            let parts = [self.list(&befores), inner, self.list(&afters)];
            let step = self.list(&parts);
            inner = self.list(&[step]);
        }
        let steps = self.list_onto(&arounds, inner);
        self.run_steps(host, name, steps, arguments)
    }

    /// Runs the first of `steps`, with the others as its next methods.
    fn run_steps(&mut self, host: &mut dyn Host, name: Val, steps: Val, arguments: &[Val]) -> Res<Val> {
        self.hold(steps);
        match self.split(steps) {
            None => fail(format!("`{}` has no next method", self.name(name).to_lowercase())),
            Some((Val::T, _)) => self.standard_method(host, name, arguments),
            Some((parts, _)) if parts.is_cons() => self.run_combined(host, name, parts, arguments),
            Some((function, next)) => self.run_method(host, function, [name, next], arguments),
        }
    }

    fn run_method(
        &mut self,
        host: &mut dyn Host,
        function: Val,
        [name, next]: [Val; 2],
        arguments: &[Val],
    ) -> Res<Val> {
        let listed = self.list(arguments);
        let chain = self.list_onto(&[name, listed], next);
        let all: SmallVec<[Val; 8]> = [self.hold(chain)].into_iter().chain(arguments.iter().copied()).collect();
        self.call_collecting(host, function, &all)
    }

    fn run_combined(&mut self, host: &mut dyn Host, name: Val, parts: Val, arguments: &[Val]) -> Res<Val> {
        let run_each = |lisp: &mut Lisp, host: &mut dyn Host, functions: Val| {
            let functions = lisp.items(functions)?;
            functions
                .into_iter()
                .try_for_each(|function| lisp.run_method(host, function, [name, Val::NIL], arguments).map(drop))
        };
        run_each(self, host, self.first(parts))?;
        let first = match self.definitions.generics.get(&name).and_then(|generic| generic.operator.some()) {
            None => self.run_steps(host, name, self.second(parts), arguments)?,
            Some(operator) => self.run_joined(host, operator, name, self.second(parts), arguments)?,
        };
        let values = self.all_values(first);
        self.stack.extend(&values);
        run_each(self, host, self.second(self.rest(parts)))?;
        self.return_values(&values)
    }

    /// Gives what `operator` makes of the values of `functions`.
    fn run_joined(
        &mut self,
        host: &mut dyn Host,
        operator: Val,
        name: Val,
        functions: Val,
        arguments: &[Val],
    ) -> Res<Val> {
        let mut values = Vec::new();
        for function in self.items(functions)? {
            let value = self.run_method(host, function, [name, Val::NIL], arguments)?;
            values.push(self.hold(value));
            if operator == AND && value.is_nil() || operator == OR && value.is_true() {
                break;
            }
        }
        self.several = false;
        if matches!(operator, AND | OR | PROGN) { Ok(values.pop().into()) } else { self.call(host, operator, &values) }
    }
}
