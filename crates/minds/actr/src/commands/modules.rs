//! Commands that define modules, and switch on the extras.

use super::{ANY, Command, expander, function, listed, optional, quoted};
use crate::buffers::{Buffer, Owner};
use crate::engine::Engine;
use crate::modules::FACULTIES;
use crate::modules::custom::{CALLBACKS, Callback, Custom, CustomBuffer, CustomParameter};
use mindwright_core::{Diagnostic, Shared};
use mindwright_lisp::{Host, Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    expander("define-module", define_module_form),
    function("define-module-fct", 3, ANY, |e, l, a| define_module(e, l, a, false)).anytime(),
    function("define-remote-module-fct", 3, ANY, |e, l, a| define_module(e, l, a, true)).anytime(),
    quoted("undefine-module", 1, 1, undefine_module).anytime(),
    quoted("define-buffer", 1, ANY, define_buffer).anytime(),
    function("define-parameter", 1, ANY, define_parameter).keyed(&PARAMETER_KEYS).anytime(),
    quoted("get-module", 1, 2, |e, l, a| {
        let found = e.module_instance(l, a[0], optional(a, 1).is_nil())?;
        l.return_values(&[found.into(), found.is_some().into()])
    }),
    function("valid-module-name", 1, 1, |e, l, a| Ok(e.is_module(l, a[0]).into())).anytime(),
    function("all-module-names", 0, 0, |e, l, _| {
        let names: Vec<Val> = e.module_versions(l).into_iter().map(|(name, _)| name).collect();
        Ok(l.list(&names))
    })
    .anytime(),
    // A module that a model does not use costs nothing here, so all stay.
    listed("use-modules", |e, l, a| {
        for name in l.items(a[0])? {
            if !e.is_module(l, name) {
                e.refuse(l, "~s is not a valid module name in call to use-modules", &[name])?;
            }
        }
        Ok(Val::NIL)
    })
    .anytime(),
    function("require-extra", 1, 1, require_extra).anytime(),
    function("requiring-extra", 0, 0, |_, l, _| Ok(l.find_symbol(REQUIRING).and_then(|name| l.global(name)).into()))
        .anytime(),
];

/// Changes the blank model that all others start from. No model is defined.
fn change_blank(engine: &mut Engine, change: impl FnOnce(&mut Engine) -> Res<()>) -> Res<()> {
    engine.model.clone_from(&engine.pristine);
    change(engine)?;
    engine.pristine = Shared::new(engine.model.clone());
    Ok(())
}

fn require_extra(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let name = lisp.need_str(arguments[0])?.to_lowercase();
    let parts = || (0..).zip(FACULTIES.iter()).filter(|(_, faculty)| faculty.extra == Some(&name));
    if engine.has_extra(&name) || super::loading::is_provided(lisp, &name) {
        return Ok(Val::NIL);
    }
    if engine.roster.len() > 0 {
        return engine.refuse(lisp, "Cannot require an extra when there is a current model.", &[]);
    }
    if parts().next().is_none() {
        return load_extra(engine, lisp, &name);
    }
    engine.extras.push(name.clone());
    change_blank(engine, |engine| {
        parts().for_each(|(index, _)| engine.add_ports(lisp, index));
        parts().try_for_each(|(_, faculty)| (faculty.prepare)(engine, lisp))
    })?;
    Ok(Val::T)
}

/// The variable that is true while an extra's file loads.
const REQUIRING: &str = "*REQUIRING-EXTRA*";

/// Loads an extra that is not built in from the folder of extras.
fn load_extra(engine: &mut Engine, lisp: &mut Lisp, name: &str) -> Res<Val> {
    let file = format!("ACT-R:extras;{name};{name}.lisp");
    if engine.files().is_none() || lisp.loadable(engine, &file)?.is_none() {
        let known: mindwright_core::Set<&str> = FACULTIES.iter().filter_map(|faculty| faculty.extra).collect();
        let problem = Diagnostic::error(format!("the extra `{name}` is not built in, and there is no file {file}"));
        return Err(problem.help(format!("the built-in extras are {}", Vec::from_iter(known).join(", "))).into());
    }
    let variable = lisp.intern(REQUIRING);
    lisp.with_specials(&[(variable, Val::T)], |lisp| lisp.load(engine, &file))?;
    lisp.return_values(&[Val::T])
}

/// Quotes all but the version and the documentation.
fn define_module_form(_: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let mut call = vec![lisp.intern("DEFINE-MODULE-FCT")];
    for part in lisp.items(lisp.rest(arguments[0]))? {
        let evaluated = call.last().is_some_and(|key| matches!(lisp.word(*key), ":VERSION" | ":DOCUMENTATION"));
        call.push(if evaluated || lisp.is_keyword(part) { part } else { lisp.template("'$0", &[part]) });
    }
    Ok(lisp.list(&call))
}

fn spread_parameter(lisp: &mut Lisp, buffer: Val) -> Val {
    lisp.keyword(&format!("{}-ACTIVATION", lisp.princ(buffer)))
}

/// The list that describes a buffer to `define-module`.
fn define_buffer(_: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let names =
        [":PARAM-NAME", ":PARAM-DEFAULT", ":REQUEST-PARAMS", ":QUERIES", ":STATUS-FN", ":SEARCH", ":MULTI", ":COPY"];
    let [parameter, default, requests, queries, status, search, multi, copy] =
        lisp.keywords(&arguments[1..], names)?.map(Val::from);
    let spread = match (parameter.some(), default.some()) {
        (None, None) => Val::NIL,
        _ => {
            let parameter = parameter.some().unwrap_or_else(|| spread_parameter(lisp, arguments[0]));
            lisp.list(&[parameter, default])
        }
    };
    let kind = search.some().map(|_| "SEARCH").or(multi.some().map(|_| "MULTI"));
    let kind = kind.map(|kind| lisp.keyword(&format!("{kind}{}", if copy.is_true() { "-COPY" } else { "" })));
    Ok(lisp.list(&[arguments[0], spread, requests, queries, status, kind.into()]))
}

const PARAMETER_KEYS: [&str; 5] = [":OWNER", ":VALID-TEST", ":DEFAULT-VALUE", ":WARNING", ":DOCUMENTATION"];

const PARAMETER: &str = "ACT-R-PARAMETER";

fn define_parameter(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let [owner, test, default, warning, about] = lisp.keywords(&arguments[1..], PARAMETER_KEYS)?;
    let [warning, about] = [warning, about].map(|text| text.unwrap_or_else(|| lisp.string("")));
    let fields = [arguments[0], owner.unwrap_or(Val::T), test.into(), default.into(), warning, about];
    let fault = match () {
        () if !lisp.is_keyword(fields[0]) => "Parameter name must be a keyword.",
        () if lisp.is_keyword(fields[3]) => "default-value cannot be a keyword.",
        () if fields[2].is_true() && !engine.is_callable(lisp, fields[2]) => {
            "valid-test must be a function, the name of a function, or nil."
        }
        () if lisp.as_str(about).is_none() => "documentation must be a string.",
        () if lisp.as_str(warning).is_none() => "warning must be a string.",
        () => {
            let kind = lisp.intern(PARAMETER);
            return Ok(lisp.record(kind, &fields));
        }
    };
    engine.refuse(lisp, fault, &[])
}

fn parameter_of(lisp: &Lisp, value: Val) -> Option<CustomParameter> {
    let (kind, &[name, owner, test, default, warning, about]) = lisp.as_record(value)? else { return None };
    (lisp.word(kind) == PARAMETER).then_some(CustomParameter {
        name,
        owned: owner.is_true(),
        test,
        default,
        warning,
        about,
    })
}

/// Reads `name` or `(name [parameter | (parameter default)] request-parameters queries status kind)`.
fn buffer_of(lisp: &mut Lisp, description: Val) -> Res<Option<CustomBuffer>> {
    let parts = if description.is_cons() { lisp.items(description)? } else { vec![description] };
    let [name, spread, requests, queries, status, kind] = std::array::from_fn(|index| optional(&parts, index));
    let spread = match spread {
        Val::NIL => (spread_parameter(lisp, name), Val::int(0)),
        _ if spread.is_cons() => (lisp.first(spread), lisp.second(spread)),
        _ => (spread, Val::int(0)),
    };
    let valid = crate::schema::is_name(lisp, name)
        && !lisp.word(name).ends_with('>')
        && lisp.is_keyword(spread.0)
        && lisp.is_number(spread.1)
        && requests.is_list()
        && lisp.iter(requests).all(|name| lisp.is_keyword(name))
        && queries.is_list()
        && lisp.iter(queries).all(Val::is_symbol);
    let [request_parameters, queries] = [requests, queries].map(|list| lisp.iter(list).collect());
    Ok(valid.then_some(CustomBuffer { name, spread, request_parameters, queries, status, kind }))
}

fn define_module(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val], remote: bool) -> Res<Val> {
    const OTHERS: [&str; 5] = [":RESET", ":VERSION", ":DOCUMENTATION", ":REQUIRED", ":REQUIRES"];
    let names: [&str; CALLBACKS.len() + OTHERS.len()] =
        std::array::from_fn(|index| CALLBACKS.get(index).copied().unwrap_or_else(|| OTHERS[index - CALLBACKS.len()]));
    let [callbacks @ .., reset, version, documentation, _, _] = lisp.keywords(&arguments[3..], names)?;
    if version.is_none() || documentation.is_none() {
        engine.warn(lisp, "Modules should always provide a version and documentation string.", &[])?;
    }
    let (name, reset) = (arguments[0], Val::from(reset));
    let resets = if reset.is_list() { lisp.items(reset)? } else { vec![reset] };
    let version = version.unwrap_or_else(|| lisp.string(""));
    let mut custom = Custom { name, version, callbacks: callbacks.map(Val::from), remote, ..Custom::default() };
    custom.resets = std::array::from_fn(|stage| optional(&resets, stage));
    if let Err(warnings) = complete(engine, lisp, &mut custom, arguments)? {
        let values = [name, arguments[1], arguments[2]];
        return warnings.iter().try_fold(Val::NIL, |_, warning| engine.refuse(lisp, warning, &values));
    }
    change_blank(engine, |engine| {
        for buffer in custom.buffers.iter().rev() {
            engine.model.buffers.push(Buffer::new(buffer.name, Owner::Custom, buffer.spread.1));
            let names = buffer.request_parameters.iter().chain(&buffer.queries);
            names.for_each(|name| _ = engine.model.schema.edit().declare(*name));
        }
        Ok(())
    })?;
    let place = engine.customs.partition_point(|other| lisp.name(other.name) < lisp.name(name));
    engine.customs.edit().insert(place, custom);
    Ok(name)
}

/// Gives a module its buffers and parameters. What is wrong comes as warnings about its name and those two lists.
fn complete(engine: &Engine, lisp: &mut Lisp, custom: &mut Custom, arguments: &[Val]) -> Res<Result<(), Vec<String>>> {
    let wrong = |warnings: &[&str]| Ok(Err(warnings.iter().map(|text| (*text).into()).collect()));
    let lacks = |callback: Callback| custom.callbacks[callback as usize].is_nil();
    let invalid = |function: &Val| function.is_true() && !engine.is_callable(lisp, *function);
    let (name, buffers) = (custom.name, arguments[1]);
    let buffer_name = |description: Val| if description.is_cons() { lisp.first(description) } else { description };
    let taken = |description: Val| engine.pristine.buffers.iter().any(|buffer| buffer.name == buffer_name(description));
    match () {
        () if engine.roster.len() > 0 => return wrong(&["Cannot create a new module when there are models defined."]),
        () if name.is_nil() => return wrong(&["Nil is not a valid module-name. No module defined."]),
        () if !name.is_symbol() => return wrong(&["~s is not a valid module name.~%No module defined."]),
        () if engine.is_module(lisp, name) => {
            return wrong(&[
                "Module ~S already exists and cannot be redefined.  Delete it with undefine-module first if \
                you want to redefine it.",
            ]);
        }
        () if !buffers.is_list() => {
            return wrong(&[
                "Buffer-list must be a list of buffer names or buffer description lists, but given ~*~s. \
                Module ~0@*~s not defined.",
            ]);
        }
        () if buffers.is_true() && lacks(Callback::Query) => {
            return wrong(&["A module with a buffer must support queries.~%Module ~s not defined."]);
        }
        () if lisp.iter(buffers).any(taken) => {
            let known = lisp.list(&super::buffers::listed_names(&engine.pristine.buffers));
            let lead = "Existing buffer names are: ";
            return wrong(&[
                "A buffer name requested when defining module ~s is already used by another module.",
                &format!("{lead}{}", crate::output::literal(&lisp.print_at(known, true, lead.len()))),
                "Module attempted to create buffers: ~*~s",
                "Module ~s not defined",
            ]);
        }
        () if custom.resets.iter().any(invalid) => {
            return wrong(&[
                "Reset parameter is not a function, functon name, nil or a list of one, two, or three such \
                items.",
            ]);
        }
        () if custom.callbacks.iter().any(invalid) => {
            let culprits = CALLBACKS.iter().zip(&custom.callbacks).filter(|(_, function)| invalid(function));
            let mut warnings = vec!["Invalid parameter for a module call-back function".to_owned()];
            warnings.extend(
                culprits.map(|(key, _)| format!("Parameter: {} is not a function, function name, or nil", &key[1..])),
            );
            warnings.push("Module ~s not defined".into());
            return Ok(Err(warnings));
        }
        () => {}
    }
    let Some(parameters) =
        lisp.items(arguments[2])?.into_iter().map(|value| parameter_of(lisp, value)).collect::<Option<Vec<_>>>()
    else {
        return wrong(&["Invalid params-list ~2@*~s.~%Module ~0@*~s not defined."]);
    };
    if !parameters.is_empty() && lacks(Callback::Parameters) {
        return wrong(&["Must specify a param function because parameters are used.~%Module ~s not defined."]);
    }
    for description in lisp.items(buffers)? {
        let Some(buffer) = buffer_of(lisp, description)? else {
            let first = format!("Invalid buffer specification: {}", crate::output::literal(&lisp.show(description)));
            return wrong(&[&first, "Error in module buffer definitions.~%Module ~s not defined."]);
        };
        custom.buffers.push(buffer);
    }
    if parameters.iter().any(|parameter| parameter.owned == engine.is_parameter_name(lisp, parameter.name)) {
        return wrong(&["Error in module parameter definitions.~%Module ~s not defined."]);
    }
    custom.parameters = parameters;
    Ok(Ok(()))
}

fn undefine_module(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    if engine.roster.len() > 0 {
        return engine.refuse(lisp, "Cannot delete a module when there are models defined.", &[]);
    }
    let Some(index) = engine.customs.iter().position(|custom| custom.name == arguments[0]) else {
        if engine.is_module(lisp, arguments[0]) {
            return Err(Diagnostic::error("a standard module cannot be removed or replaced").into());
        }
        return engine.refuse(lisp, "~S is not the name of a currently defined module.", arguments);
    };
    let gone = engine.customs.edit().remove(index).buffers;
    change_blank(engine, |engine| {
        engine.model.buffers.retain(|buffer| gone.iter().all(|own| own.name != buffer.name));
        Ok(())
    })?;
    Ok(Val::T)
}
