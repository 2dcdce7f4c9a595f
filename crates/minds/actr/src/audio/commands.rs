//! The Lisp commands that make sounds and show the audicon.

use super::sounds::{Extra, Heard};
use crate::commands::{ANY, Command, function, listed, optional};
use crate::engine::{Engine, milliseconds};
use mindwright_lisp::{Lisp, Res, Val};

const NO_SOUND: &str = "No current model found.  Cannot create a new sound.";

pub(super) const TABLE: &[Command] = &[
    function("new-tone-sound", 2, 4, |e, l, a| {
        let onset = optional(a, 2);
        if !are_numbers(e, l, &[("Freq", a[0]), ("Duration", a[1])], onset, "tone ")? {
            return Ok(Val::NIL);
        }
        let heard = Heard::Tone { pitch: a[0], duration: milliseconds(l, a[1])? };
        add(e, l, heard, [onset, optional(a, 3)], None, Vec::new())
    })
    .unless_model(NO_SOUND),
    function("new-digit-sound", 1, 3, |e, l, a| {
        let onset = optional(a, 1);
        if !are_numbers(e, l, &[("Digit", a[0])], onset, "digit ")? {
            return Ok(Val::NIL);
        }
        add(e, l, Heard::Digit(a[0]), [onset, optional(a, 2)], None, Vec::new())
    })
    .unless_model(NO_SOUND),
    function("new-word-sound", 1, 4, |e, l, a| {
        let onset = optional(a, 1);
        if l.as_str(a[0]).is_none() {
            return e.refuse(l, "Word must be a string.  No new word sound created.", &[]);
        }
        if !are_numbers(e, l, &[], onset, "word ")? {
            return Ok(Val::NIL);
        }
        add(e, l, Heard::Word(a[0]), [onset, optional(a, 3)], a.get(2).copied(), Vec::new())
    })
    .unless_model(NO_SOUND),
    function("new-other-sound", 4, ANY, new_other_sound).unless_model(NO_SOUND),
    function("schedule-audio-encoding-complete", 1, 1, |e, l, a| e.resume_encoding(l, a[0])),
    function("print-audicon", 0, 0, |e, l, _| {
        if !e.has_model() {
            e.refuse(l, "get-module called with no current model.", &[])?;
            return e.warn(l, "No audio module found", &[]).map(|()| Val::NIL);
        }
        audicon_lines(e, l)?.iter().try_for_each(|line| e.say_text(l, line)).map(|()| Val::NIL)
    })
    .anytime(),
    function("printed-audicon", 0, 0, |e, l, _| audicon_lines(e, l).map(|lines| l.string(lines.join("\n") + "\n"))),
    listed("set-audloc-default", |e, l, a| {
        let Some(spec) = e.parse_spec(l, a[0])? else {
            return e.warn(l, "Invalid chunk specification.  Default audloc not changed.", &[]).map(|()| Val::NIL);
        };
        if e.is_repeated(l, &spec, ":attended") || e.is_repeated(l, &spec, ":finished") {
            let text =
                "The :attended and :finished specification for set-audloc-default can only be specified at most once.";
            e.refuse(l, text, &[])?;
            return e.warn(l, "Audloc defaults not changed.", &[]).map(|()| Val::NIL);
        }
        e.model.audio.stuffing = Some(spec);
        Ok(Val::T)
    })
    .unless_model("No current model.  Cannot set audloc defaults."),
];

/// Whether the named values, and the onset if there is one, are numbers. If not, it warns of the first that is not.
fn are_numbers(engine: &mut Engine, lisp: &mut Lisp, values: &[(&str, Val)], onset: Val, kind: &str) -> Res<bool> {
    let mut all = values.iter().copied().chain(onset.some().map(|onset| ("Onset", onset)));
    let Some((name, _)) = all.find(|(_, value)| !lisp.is_number(*value)) else { return Ok(true) };
    engine.refuse(lisp, &format!("{name} must be a number.  No new {kind}sound created."), &[]).map(|_| false)
}

/// Adds a sound at an onset that is in seconds, or in milliseconds if the value after it is true.
fn add(
    engine: &mut Engine,
    lisp: &mut Lisp,
    heard: Heard,
    [onset, in_milliseconds]: [Val; 2],
    location: Option<Val>,
    extras: Vec<Extra>,
) -> Res<Val> {
    let command = match heard {
        Heard::Tone { .. } => "NEW-TONE-SOUND",
        Heard::Digit(_) => "NEW-DIGIT-SOUND",
        Heard::Word(_) => "NEW-WORD-SOUND",
        Heard::Other { .. } => "NEW-OTHER-SOUND",
    };
    let onset = match (onset, in_milliseconds) {
        (Val::NIL, _) => engine.clock,
        (_, Val::NIL) => engine.checked_milliseconds(lisp, onset, command)?,
        _ if !lisp.is_integer(onset) => return lisp.expected("a whole number of milliseconds", onset),
        _ => lisp.divide(onset, Val::int(1000)).and_then(|onset| milliseconds(lisp, onset))?,
    };
    let location = location.unwrap_or_else(|| lisp.intern("EXTERNAL"));
    engine.add_sound(lisp, heard, onset, location, extras).map(|()| Val::T)
}

fn new_other_sound(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let [content, duration, delay, recode, onset] = std::array::from_fn(|index| optional(arguments, index));
    if !are_numbers(engine, lisp, &[("Duration", duration), ("Delay", delay), ("Recode", recode)], onset, "")? {
        return Ok(Val::NIL);
    }
    let features = lisp.list(arguments.get(8..).unwrap_or_default());
    let features = engine.decode_names(lisp, features)?;
    let is_feature = |feature: Val| {
        lisp.iter(feature).take(4).count() == 3 && matches!(lisp.word(lisp.first(feature)), ":EVT" | ":SOUND" | ":BOTH")
    };
    if !lisp.iter(features).all(is_feature) {
        let text = "Other features must be lists of length 3 starting with one of: :evt, :sound, or :both.  \
            No new sound created.";
        return engine.refuse(lisp, text, &[]);
    }
    let mut extras = Vec::new();
    for feature in lisp.items(features)? {
        let (name, value) = (lisp.second(feature), lisp.second(lisp.rest(feature)));
        if engine.model.schema.slot(name).is_none() {
            engine.extend_slots(lisp, name, true)?;
        }
        let place = lisp.word(lisp.first(feature));
        let (of_event, of_content) = (place != ":SOUND", place != ":EVT");
        extras.extend(engine.model.schema.slot(name).map(|slot| Extra { slot, value, of_event, of_content }));
    }
    let (duration, delay, recode) =
        (milliseconds(lisp, duration)?, milliseconds(lisp, delay)?, milliseconds(lisp, recode)?);
    let kind = arguments.get(6).copied().unwrap_or_else(|| lisp.intern("SPEECH"));
    let heard = Heard::Other { content, duration, delay, recode, kind };
    add(engine, lisp, heard, [onset, optional(arguments, 7)], arguments.get(5).copied(), extras)
}

/// A heading, and the sounds that have started, earliest first.
fn audicon_lines(engine: &mut Engine, lisp: &mut Lisp) -> Res<Vec<String>> {
    engine.forget_old_sounds(lisp)?;
    let mut lines = vec![
        "Sound event    Att  Detectable  Kind           Content           location     onset     offset  Sound ID"
            .into(),
        "-----------    ---  ----------  -------------  ----------------  --------     -----     ------  --------"
            .into(),
    ];
    let mut sounds: Vec<_> = engine.model.audio.audicon.iter().filter(|sound| sound.onset <= engine.clock).collect();
    sounds.sort_by_key(|sound| sound.onset);
    for sound in sounds {
        let [attended, detectable] = [sound.attended, sound.detectable <= engine.clock].map(Val::from);
        let [onset, offset] = [sound.onset, sound.offset].map(Val::int);
        let columns =
            [sound.event, attended, detectable, sound.kind, sound.content, sound.location, onset, offset, sound.name];
        lines.push(lisp.format("~15a~5a~12a~15a~18s~10s~8d   ~8d  ~a", &columns, 0)?);
    }
    Ok(lines)
}
