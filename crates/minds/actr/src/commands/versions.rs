//! Commands that tell and check versions: those of the reference, whose behaviour this engine has.

use super::dispatch::VERSION;
use super::{Command, function, optional};
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};
use std::cmp::Ordering;

pub(super) const TABLE: &[Command] = &[
    function("written-for-act-r-version", 1, 2, written_for).anytime(),
    function("check-module-version", 2, 3, check_module).anytime(),
    function("mp-print-versions", 0, 0, print_versions).anytime(),
];

/// The parts of a version such as `7.27.7`.
fn numbers(version: &str) -> Option<Vec<i64>> {
    let plain = version.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit());
    version.split('.').filter(|part| !part.is_empty()).map(|part| part.parse().ok().filter(|_| plain)).collect()
}

/// The one to three parts of a version of the whole system, which may end in a tag.
fn release(version: &str) -> Option<Vec<i64>> {
    numbers(version.split('-').next()?).filter(|parts| (1..=3).contains(&parts.len()))
}

/// The first part in which two versions differ: its place, and the two values.
fn difference(ours: &[i64], wanted: &[i64]) -> Option<(usize, i64, i64)> {
    ours.iter().zip(wanted).enumerate().map(|(place, (a, b))| (place, *a, *b)).find(|(_, a, b)| a != b)
}

fn written_for(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    const MISSING: &str = "~%           Some features may not be implemented.";
    let Some(wanted) = lisp.as_str(arguments[0]).and_then(release) else {
        let text = "Invalid version specified in written-for-act-r-version: ~s.  Version must be an ACT-R version \
            string.";
        return engine.refuse(lisp, text, arguments).map(|_| lisp.keyword("INVALID-VALUE"));
    };
    let Some((place, ours, wanted)) = difference(&release(VERSION).unwrap_or_default(), &wanted) else {
        return Ok(Val::T);
    };
    let (claim, advice) = match (place, ours < wanted) {
        (0, _) => ("architecture ~d is not the same as", ""),
        (1, true) => ("major version ~d is older than major version", MISSING),
        (1, false) => {
            ("major version ~d is newer than major version", "~%           It may not be backward compatible.")
        }
        (_, true) => ("minor version ~d is older than minor version", MISSING),
        (_, false) => return Ok(Val::T),
    };
    let text = format!("Current ACT-R {claim} ~d specified in ~a~@[ for ~a~].{advice}");
    let values = [lisp.integer(ours), lisp.integer(wanted), arguments[0], optional(arguments, 1)];
    engine.warn(lisp, &text, &values).map(|()| Val::NIL)
}

/// Takes a module, the least version that will do, and whether a newer one is worth a warning too.
fn check_module(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (module, wanted) = (arguments[0], arguments[1]);
    let Some((_, version)) = engine.module_versions(lisp).into_iter().find(|(name, _)| *name == module) else {
        return engine.refuse(lisp, "Cannot check version because no module with name ~s", arguments);
    };
    let Some(ours) = lisp.as_str(version).and_then(numbers) else {
        let text = "Cannot check version because module ~s has version ~s which is not a string of numbers";
        return engine.refuse(lisp, text, &[module, version]);
    };
    let Some(least) = lisp.as_str(wanted).and_then(numbers) else {
        let text = "Version number ~s given to check module ~s is not a string of numbers";
        return engine.refuse(lisp, text, &[wanted, module]);
    };
    let verdict = match ours[..ours.len().min(least.len())].cmp(&least) {
        Ordering::Less => "does not meet",
        Ordering::Greater if optional(arguments, 2).is_true() => "is newer than",
        _ => return Ok(Val::T),
    };
    let text = format!("Module ~s with version ~s {verdict} the version test for ~s");
    engine.warn(lisp, &text, &[module, version, wanted]).map(|()| Val::NIL)
}

/// The reference also lists its components, and describes each module.
fn print_versions(engine: &mut Engine, lisp: &mut Lisp, _: &[Val]) -> Res<Val> {
    let mut text = format!("ACT-R 7 Version Information:\n{:22}: {VERSION}\n", "Software");
    text += &format!("{:=<49}\nModules\n{:-<49}\n", "", "");
    for (name, version) in engine.module_versions(lisp) {
        text += &format!("{:22}: {}\n", lisp.name(name), lisp.princ(version));
    }
    engine.print(lisp, &crate::output::literal(&text), &[]).map(|()| Val::NIL)
}
