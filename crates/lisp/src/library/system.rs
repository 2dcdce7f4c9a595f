//! Time, modules, documentation, and what the implementation says of itself. The clock is the host's, in UTC.

use crate::builtin::{ANY, Builtin, expander, function, optional};
use crate::known::{LAMBDA, MODULES};
use crate::{Host, Lisp, Res, Val, fail};

/// Seconds from 1900, where universal time starts, to 1970.
const UNIX_EPOCH: i64 = 2_208_988_800;
const DAY: i64 = 86_400;
/// The latest universal time that is accepted, far past the year 9999.
const LATEST: i64 = 1 << 38;

pub(super) const TABLE: &[Builtin] = &[
    function("get-internal-real-time", 0, 0, elapsed),
    function("get-internal-run-time", 0, 0, elapsed),
    function("get-universal-time", 0, 0, |_, h, _| Ok(Val::int(universal(h)))),
    function("get-decoded-time", 0, 0, |l, h, _| decode(l, universal(h), Val::NIL)),
    function("decode-universal-time", 1, 2, |l, _, a| decode(l, l.need_int(a[0])?, optional(a, 1))),
    function("encode-universal-time", 6, 7, |l, _, a| {
        let part = |index: usize, range: std::ops::RangeInclusive<i64>| match l.need_int(a[index])? {
            n if range.contains(&n) => Ok(n),
            _ => l.expected(&format!("an integer from {} to {}", range.start(), range.end()), a[index]),
        };
        let year = part(5, 0..=9999).map(|year| if year < 100 { year + 2000 } else { year })?;
        let months: i64 = (1..part(4, 1..=12)?).map(|month| days_in_month(month, year)).sum();
        let days = (1900..year).map(days_in_year).sum::<i64>() + months + part(3, 1..=31)? - 1;
        Ok(Val::int(
            days * DAY + part(2, 0..=23)? * 3600 + part(1, 0..=59)? * 60 + part(0, 0..=59)? + zone(l, optional(a, 6))?,
        ))
    }),
    function("sleep", 1, 1, |l, h, a| match l.need_number(a[0])?.to_f64() {
        ..0.0 => l.expected("a number that is not negative", a[0]),
        seconds => {
            // Waiting counts as work, so that a program cannot wait without end.
            l.spend((seconds * 1e4) as usize)?;
            h.sleep(seconds);
            l.check_interrupt().map(|()| Val::NIL)
        }
    }),
    expander("time", 1, 1, |l, _, a| {
        Ok(l.template("(let ((%start (get-internal-real-time))) (multiple-value-prog1 $0 (%report-time %start)))", a))
    }),
    function("%report-time", 1, 1, |l, h, a| {
        if h.now().is_some() {
            let (end, stream) = (elapsed(l, h, &[])?, l.intern("*TRACE-OUTPUT*"));
            let (seconds, stream) = ((l.need_int(end)? - l.need_int(a[0])?) as f64 / 1e6, l.global(stream).into());
            let start = if l.column(stream)? == 0 { "" } else { "\n" };
            l.write(h, stream, &format!("{start}Evaluation took:\n  {seconds:.3} seconds of real time\n"))?;
        }
        Ok(Val::NIL)
    }),
    function("provide", 1, 1, |l, _, a| {
        let name = l.designated_text(a[0])?;
        if !is_provided(l, &name) {
            let name = l.string(name);
            let modules = l.cons(name, l.global(MODULES).into());
            l.set_global(MODULES, modules);
        }
        Ok(Val::T)
    }),
    function("require", 1, 2, |l, h, a| {
        let (name, files) = (l.designated_text(a[0])?, optional(a, 1));
        let files = if files.is_list() { l.items(files)? } else { vec![files] };
        match files.iter().map(|file| l.namestring(*file)).collect::<Res<Vec<_>>>()? {
            _ if is_provided(l, &name) => {}
            files if files.is_empty() => return fail(format!("the module {name} is not available")),
            files => files.iter().try_for_each(|file| l.load(h, file))?,
        }
        l.return_values(&[Val::NIL])
    }),
    function("compile", 1, 2, |l, h, a| {
        let function = match a.get(1) {
            Some(form) if l.first(*form) == LAMBDA => l.eval(h, *form)?,
            Some(function) => l.need_function(*function)?,
            None if l.is_operator(a[0]) => return l.return_values(&[a[0], Val::NIL, Val::NIL]),
            None => return Err(l.no_such_function(l.need_symbol(a[0])?)),
        };
        if a[0].is_true() {
            l.function_name(a[0]).and_then(|name| l.define_function(name, function, false))?;
        }
        l.return_values(&[a[0].some().unwrap_or(function), Val::NIL, Val::NIL])
    }),
    function("documentation", 2, 2, |l, _, a| Ok(l.definitions.documentation.get(&(a[0], a[1])).copied().into())),
    function("(setf documentation)", 3, 3, |l, _, a| {
        let key = (a[1], l.need_symbol(a[2])?);
        l.definitions.edit().documentation.insert(key, a[0]);
        Ok(a[0])
    }),
    function("lisp-implementation-type", 0, 0, |l, _, _| Ok(l.string("mindwright"))),
    function("lisp-implementation-version", 0, 0, |l, _, _| Ok(l.string(env!("CARGO_PKG_VERSION")))),
    function("gc", 0, ANY, |l, _, _| {
        l.counters.collect_at = 0;
        l.spend(l.conses.len() as usize / 16).map(|()| Val::NIL)
    }),
];

fn is_provided(lisp: &Lisp, name: &str) -> bool {
    lisp.iter(lisp.global(MODULES).into()).any(|module| lisp.as_str(module) == Some(name))
}

/// Microseconds since the program first asked.
fn elapsed(lisp: &mut Lisp, host: &mut dyn Host, _: &[Val]) -> Res<Val> {
    let now = host.now().unwrap_or(0);
    let first = *lisp.counters.first_time.get_or_insert(now);
    Ok(lisp.integer(now.saturating_sub(first)))
}

fn universal(host: &dyn Host) -> i64 {
    (host.now().unwrap_or(0) / 1_000_000) as i64 + UNIX_EPOCH
}

/// Seconds west of Greenwich.
fn zone(lisp: &Lisp, hours: Val) -> Res<i64> {
    hours.some().map_or(Ok(0), |hours| Ok((lisp.need_number(hours)?.to_f64().clamp(-24.0, 24.0) * 3600.0) as i64))
}

fn days_in_year(year: i64) -> i64 {
    365 + i64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0))
}

fn days_in_month(month: i64, year: i64) -> i64 {
    match month {
        2 => days_in_year(year) - 337,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

fn decode(lisp: &mut Lisp, time: i64, hours: Val) -> Res<Val> {
    if !(0..LATEST).contains(&time) {
        return lisp.expected("a universal time", Val::int(time));
    }
    let local = time - zone(lisp, hours)?;
    let (days, seconds) = (local.div_euclid(DAY), local.rem_euclid(DAY));
    let (mut day, mut month, mut year) = (days + days_in_year(1899), 1, 1899);
    while day >= days_in_year(year) {
        (day, year) = (day - days_in_year(year), year + 1);
    }
    while day >= days_in_month(month, year) {
        (day, month) = (day - days_in_month(month, year), month + 1);
    }
    let parts =
        [seconds % 60, seconds / 60 % 60, seconds / 3600, day + 1, month, year, days.rem_euclid(7)].map(Val::int);
    lisp.return_values(&[&parts[..], &[Val::NIL, hours.some().unwrap_or(Val::int(0))]].concat())
}
