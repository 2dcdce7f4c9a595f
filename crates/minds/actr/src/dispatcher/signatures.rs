//! The built-in commands: Lisp functions, with their arguments and results converted as `signatures.txt` says.

use super::Body;
use crate::engine::Engine;
use crate::modules::{FACULTIES, Faculty};
use mindwright_core::Map;
use mindwright_lisp::{Lisp, Res, Val, fail};
use std::sync::LazyLock;

/// The signals that carry what is printed.
pub(crate) const TRACES: [&str; 4] = ["model-trace", "command-trace", "warning-trace", "general-trace"];

/// The rest of each line of the table, by the command's name.
static SIGNATURES: LazyLock<Map<&'static str, &'static str>> = LazyLock::new(|| {
    let lines = include_str!("signatures.txt").lines().filter(|line| !line.is_empty() && !line.starts_with(';'));
    lines.map(|line| line.split_once(' ').unwrap_or((line, ""))).collect()
});

/// Each signal, and the faculty that sends it.
static SIGNALS: LazyLock<Map<&'static str, &'static Faculty>> = LazyLock::new(|| {
    let sent = FACULTIES.iter().flat_map(|faculty| faculty.signals.iter().map(move |name| (*name, *faculty)));
    TRACES.into_iter().map(|name| (name, &Faculty::PLAIN)).chain(sent).collect()
});

struct Signature {
    name: &'static str,
    /// The name of the Lisp function or macro that does the work.
    operator: &'static str,
    parameters: &'static str,
    result: &'static str,
}

impl Signature {
    fn new(name: &'static str, text: &'static str) -> Signature {
        let (text, operator) = text.rsplit_once("is ").filter(|(text, _)| is_whole(text)).unwrap_or((text, name));
        let (parameters, result) = text.split_once("->").unwrap_or((text, ""));
        Signature { name, operator, parameters: parameters.trim(), result: result.trim() }
    }

    /// A macro stands for its `-fct` function.
    fn function(&self, lisp: &Lisp) -> Option<Val> {
        let find = |name: &str| lisp.function(lisp.find_symbol(name)?);
        let name = self.operator.to_uppercase();
        find(&name).or_else(|| find(&(name + "-FCT")))
    }
}

/// Whether `text` ends between two words.
fn is_whole(text: &str) -> bool {
    text.is_empty() || text.ends_with(' ')
}

pub(super) fn find(engine: &Engine, lisp: &Lisp, name: &str) -> Option<Body> {
    let built_in =
        SIGNATURES.get_full(name).filter(|(_, name, text)| Signature::new(name, text).function(lisp).is_some());
    let signal = || SIGNALS.get(name).filter(|faculty| engine.is_on(faculty)).map(|_| Body::Signal);
    built_in.map(|(index, ..)| Body::BuiltIn(index as u32)).or_else(signal)
}

/// Whether the function of a command tells its monitors itself.
pub(super) fn is_also_signal(name: &str, body: &Body) -> bool {
    matches!(body, Body::BuiltIn(_)) && SIGNALS.contains_key(name)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    SIGNATURES.keys().filter(|name| !SIGNALS.contains_key(*name)).chain(SIGNALS.keys()).copied()
}

pub(super) fn documentation(name: &str) -> String {
    let Some((name, text)) = SIGNATURES.get_key_value(name) else { return "A signal to monitor.".into() };
    let Signature { operator, parameters, .. } = Signature::new(name, text);
    let operator = operator.trim_start_matches('%');
    match parameters.replace(['@', '$', '[', ']'], "") {
        parameters if parameters.is_empty() => format!("Does what {operator} does in Lisp. No params."),
        parameters => format!("Does what {operator} does in Lisp. Params: {parameters}."),
    }
}

pub(super) fn call(engine: &mut Engine, lisp: &mut Lisp, index: u32, given: &[Val]) -> Res<Val> {
    let signature = SIGNATURES.get_index(index as usize).map(|(name, text)| Signature::new(name, text));
    let Some((function, signature)) = signature.and_then(|signature| Some((signature.function(lisp)?, signature)))
    else {
        return fail("the function of this command is no longer defined");
    };
    let Some(mut arguments) = convert_all(engine, lisp, &signature, given)? else {
        return lisp.return_values(&[Val::NIL]);
    };
    super::adapters::adapt(engine, lisp, signature.name, &mut arguments)?;
    let first = lisp.call_collecting(engine, function, &arguments)?;
    let mut values = lisp.all_values(first);
    match (signature.result, values.first_mut()) {
        ("", _) | (_, None) => {}
        ("id", _) => values = vec![engine.apply(lisp, "CHUNK-SPEC-TO-ID", &[first])?],
        (_, Some(first)) => *first = engine.encode_names(lisp, *first)?,
    }
    lisp.return_values(&values)
}

/// The arguments for the Lisp function; nothing, after a warning, if the options are wrong.
fn convert_all(engine: &mut Engine, lisp: &mut Lisp, signature: &Signature, given: &[Val]) -> Res<Option<Vec<Val>>> {
    let (mut arguments, mut given) = (Vec::new(), given.iter().copied());
    for parameter in signature.parameters.split_whitespace() {
        let bare = parameter.trim_matches(['{', '}', '[', ']']);
        if parameter.contains('*') {
            let rest = given.by_ref().map(|value| convert(engine, lisp, bare, value)).collect::<Res<Vec<_>>>()?;
            if parameter.starts_with('[') {
                arguments.push(lisp.list(&rest))
            } else {
                arguments.extend(rest)
            }
            continue;
        }
        let Some(value) = given.next() else { break };
        if let Some(keys) = bare.strip_prefix('<') {
            let keys: Vec<&str> = keys.trim_end_matches('>').split(',').collect();
            let Some(options) = convert_options(engine, lisp, signature.name, &keys, value)? else { return Ok(None) };
            arguments.extend(options);
            continue;
        }
        if bare.starts_with('$') {
            arguments.push(lisp.string("~a"));
        }
        arguments.push(convert(engine, lisp, bare, value)?);
    }
    // The function itself refuses any that are left over.
    arguments.extend(given);
    Ok(Some(arguments))
}

fn convert(engine: &mut Engine, lisp: &mut Lisp, parameter: &str, value: Val) -> Res<Val> {
    match parameter.as_bytes().first() {
        Some(b'@') => engine.strings_to_names(lisp, value),
        Some(b'\'') => engine.decode_names(lisp, value),
        _ => Ok(value),
    }
}

pub(super) fn convert_options(
    engine: &mut Engine,
    lisp: &mut Lisp,
    name: &str,
    keys: &[&str],
    list: Val,
) -> Res<Option<Vec<Val>>> {
    let valid: Vec<Val> = keys.iter().map(|key| lisp.keyword(&key.trim_matches(['@', '\'']).to_uppercase())).collect();
    let command = lisp.internal(name);
    let Some(mut options) = engine.options(lisp, list, command, &valid)? else { return Ok(None) };
    for pair in options.chunks_exact_mut(2) {
        if let Some(index) = valid.iter().position(|key| *key == pair[0]) {
            pair[1] = convert(engine, lisp, keys[index], pair[1])?;
        }
    }
    Ok(Some(options))
}
