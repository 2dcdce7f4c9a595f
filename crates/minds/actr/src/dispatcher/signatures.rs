//! The built-in commands: Lisp functions, with their arguments and results converted as `signatures.txt` says.

use super::Body;
use crate::engine::Engine;
use crate::modules::{FACULTIES, Faculty};
use mindwright_core::Map;
use mindwright_lisp::{Lisp, Res, Val, fail};
use std::sync::LazyLock;

/// The signals that carry what is printed.
pub(crate) const TRACES: [&str; 4] = ["model-trace", "command-trace", "warning-trace", "general-trace"];

/// Each line of the table, by the command's name.
static SIGNATURES: LazyLock<Map<&'static str, Signature>> = LazyLock::new(|| {
    let lines = include_str!("signatures.txt").lines().filter(|line| !line.is_empty() && !line.starts_with(';'));
    lines.map(Signature::new).map(|signature| (signature.name, signature)).collect()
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
    /// The symbols that may hold its function. A macro stands for its `-fct` function.
    symbols: [String; 2],
    parameters: Vec<Parameter>,
    result: &'static str,
}

struct Parameter {
    written: &'static str,
    /// Without its braces or square brackets.
    bare: &'static str,
    takes_rest: bool,
    /// Those of an options list.
    keys: Vec<&'static str>,
}

impl Parameter {
    fn new(written: &'static str) -> Parameter {
        let bare = written.trim_matches(['{', '}', '[', ']']);
        let keys = bare.strip_prefix('<').into_iter().flat_map(|keys| keys.trim_end_matches('>').split(',')).collect();
        Parameter { written, bare, takes_rest: written.contains('*'), keys }
    }
}

impl Signature {
    fn new(line: &'static str) -> Signature {
        let (name, text) = line.split_once(' ').unwrap_or((line, ""));
        let (text, operator) = text.rsplit_once("is ").filter(|(text, _)| is_whole(text)).unwrap_or((text, name));
        let (parameters, result) = text.split_once("->").unwrap_or((text, ""));
        let symbols = ["", "-FCT"].map(|ending| operator.to_uppercase() + ending);
        let parameters = parameters.split_whitespace().map(Parameter::new).collect();
        Signature { name, operator, symbols, parameters, result: result.trim() }
    }

    fn function(&self, lisp: &Lisp) -> Option<Val> {
        self.symbols.iter().find_map(|name| lisp.function(lisp.find_symbol(name)?))
    }
}

/// Whether `text` ends between two words.
fn is_whole(text: &str) -> bool {
    text.is_empty() || text.ends_with(' ')
}

pub(super) fn find(engine: &Engine, lisp: &Lisp, name: &str) -> Option<Body> {
    let built_in = SIGNATURES.get_full(name).filter(|(.., signature)| signature.function(lisp).is_some());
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
    let Some(signature) = SIGNATURES.get(name) else { return "A signal to monitor.".into() };
    let operator = signature.operator.trim_start_matches('%');
    let parameters = Vec::from_iter(signature.parameters.iter().map(|parameter| parameter.written)).join(" ");
    match parameters.replace(['@', '$', '[', ']'], "") {
        parameters if parameters.is_empty() => format!("Does what {operator} does in Lisp. No params."),
        parameters => format!("Does what {operator} does in Lisp. Params: {parameters}."),
    }
}

pub(super) fn call(engine: &mut Engine, lisp: &mut Lisp, index: u32, given: &[Val]) -> Res<Val> {
    let signature = SIGNATURES.get_index(index as usize).map(|(_, signature)| signature);
    let Some((function, signature)) = signature.and_then(|signature| Some((signature.function(lisp)?, signature)))
    else {
        return fail("the function of this command is no longer defined");
    };
    let Some(mut arguments) = convert_all(engine, lisp, signature, given)? else {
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
    let (mut arguments, mut given) = (Vec::with_capacity(given.len()), given.iter().copied());
    for &Parameter { written, bare, takes_rest, ref keys } in &signature.parameters {
        if takes_rest {
            let rest = given.by_ref().map(|value| convert(engine, lisp, bare, value)).collect::<Res<Vec<_>>>()?;
            if written.starts_with('[') {
                arguments.push(lisp.list(&rest))
            } else {
                arguments.extend(rest)
            }
            continue;
        }
        let Some(value) = given.next() else { break };
        if !keys.is_empty() {
            let Some(options) = convert_options(engine, lisp, signature.name, keys, value)? else { return Ok(None) };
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
    let mut word = String::with_capacity(32);
    let keyword = |key: &&str| {
        word.clear();
        word.extend([":", key.trim_matches(['@', '\''])]);
        word.make_ascii_uppercase();
        lisp.symbol_for(&word)
    };
    let valid: Vec<Val> = keys.iter().map(keyword).collect();
    let command = lisp.internal(name);
    let Some(mut options) = engine.options(lisp, list, command, &valid)? else { return Ok(None) };
    for pair in options.chunks_exact_mut(2) {
        if let Some(index) = valid.iter().position(|key| *key == pair[0]) {
            pair[1] = convert(engine, lisp, keys[index], pair[1])?;
        }
    }
    Ok(Some(options))
}
