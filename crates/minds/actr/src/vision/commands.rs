//! The commands of vision, and the devices that plug into it.

use super::geometry::subtended;
use super::visicon::Change;
use crate::commands::{ANY, Command, function, listed, optional, quoted};
use crate::engine::Engine;
use crate::motor::is_named;
use mindwright_core::Shared;
use mindwright_lisp::{Kind, Lisp, Number, Res, Val};

pub(super) const TABLE: &[Command] = &[
    function("add-visicon-features", 0, ANY, |e, l, a| for_each(e, l, a, "add-visicon-features", Engine::add_feature)),
    function("modify-visicon-features", 0, ANY, |e, l, a| {
        for_each(e, l, a, "modify-visicon-features", Engine::modify_feature)
    }),
    function("delete-visicon-features", 0, ANY, |e, l, a| {
        for_each(e, l, a, "delete-visicon-features", Engine::delete_feature)
    }),
    function("delete-all-visicon-features", 0, 0, |e, l, _| {
        e.queue_change(l, Change::DeleteAll)?;
        e.announce(l, "delete-all-visicon-features", &[]).map(|()| Val::T)
    }),
    function("proc-display", 0, ANY, |e, l, _| {
        let problem = mindwright_core::Diagnostic::warning("`proc-display` does nothing");
        e.report(l, 0, problem.help("ACT-R 7 processes the display by itself: remove the call"));
        e.warn(l, "Proc-display should not be called directly, and doing so has no effect.", &[]).map(|()| Val::NIL)
    })
    .anytime(),
    function("print-visicon", 0, 0, |e, l, _| {
        let table = e.visicon_table(l);
        e.say_text(l, &table).map(|()| Val::NIL)
    }),
    function("printed-visicon", 0, 0, |e, l, _| {
        let table = e.visicon_table(l);
        Ok(l.string(table))
    }),
    listed("set-visloc-default", set_preference),
    quoted("set-default-vis-loc-slots", 3, 3, set_axes),
    function("set-visual-center-point", 2, 2, |e, l, a| match (l.as_f64(a[0]), l.as_f64(a[1])) {
        (Some(x), Some(y)) => {
            e.model.vision.centre = [x, y];
            Ok(l.list(a))
        }
        _ => e.refuse(l, "X and Y values must be numbers for set-visual-center-point.", &[]),
    }),
    function("attend-visual-coordinates", 2, 3, attend_coordinates),
    function("remove-visual-finsts", 0, 2, remove_finsts),
    function("schedule-encoding-complete", 1, 1, |e, l, a| e.schedule_encoding(l, a[0]).map(|()| Val::NIL)),
    function("chunk-to-visual-position", 1, 1, |e, l, a| Ok(e.visual_position(l, a[0]).map(|at| l.list(&at)).into())),
    function("xy-loc", 1, 2, |e, l, a| position_vector(e, l, a[0], 2)),
    function("xyz-loc", 1, 2, |e, l, a| position_vector(e, l, a[0], 3)),
    function("approach-width", 4, 4, |e, l, a| e.approach_width(l, a[0], a[1], a[2], a[3])),
    function("add-word-characters", 0, ANY, add_word_characters),
    function("pm-pixels-to-angle", 1, 2, |e, l, a| {
        let precise = a.iter().any(|number| matches!(l.as_number(*number), Some(Number::Double(_))));
        let distance = l.as_f64(optional(a, 1)).unwrap_or(e.screen_distance());
        l.number(Number::Double(subtended(l.need_number(a[0])?.to_f64(), distance, precise)))
    }),
    function("pm-angle-to-pixels", 1, 2, |e, l, a| {
        Ok(l.whole(e.angle_to_pixels(l.need_number(a[0])?.to_f64(), l.as_f64(optional(a, 1)))))
    }),
];

fn for_each(
    engine: &mut Engine,
    lisp: &mut Lisp,
    arguments: &[Val],
    command: &str,
    each: fn(&mut Engine, &mut Lisp, Val) -> Res<Val>,
) -> Res<Val> {
    let names = arguments.iter().map(|argument| each(engine, lisp, *argument)).collect::<Res<Vec<_>>>()?;
    engine.schedule_update();
    engine.announce(lisp, command, arguments)?;
    Ok(lisp.list(&names))
}

fn position_vector(engine: &mut Engine, lisp: &mut Lisp, name: Val, length: usize) -> Res<Val> {
    let position = engine.need_chunk(lisp, name)?.map(|chunk| engine.coordinates(chunk));
    Ok(lisp.vector(position.unwrap_or_default()[..length].into()))
}

fn set_preference(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let Some(spec) = engine.parse_spec(lisp, arguments[0])? else {
        return engine.warn(lisp, "Invalid chunk specification.  Default not changed.", &[]).map(|()| Val::NIL);
    };
    let words = &engine.model.vision.words;
    if let Some(name) = engine.repeated_parameter(lisp, &spec, &[words.attended, words.nearest]) {
        engine.refuse(lisp, &format!("{name} specification only allowed once in set-visloc-default."), &[])?;
        return engine.warn(lisp, "Visloc defaults not changed.", &[]).map(|()| Val::NIL);
    }
    engine.model.vision.preference = Some(Shared::new(spec));
    Ok(Val::T)
}

fn set_axes(engine: &mut Engine, lisp: &mut Lisp, names: &[Val]) -> Res<Val> {
    let slots = [0, 1, 2].map(|axis| engine.model.schema.slot(names[axis]));
    let [Some(x), Some(y), Some(z)] = slots else {
        for (name, _) in names.iter().zip(slots).filter(|(_, slot)| slot.is_none()) {
            engine.refuse(lisp, "Slot ~s is not valid in call to set-default-vis-loc-slots.", &[*name])?;
        }
        return Ok(Val::NIL);
    };
    if x == y || y == z || x == z {
        return engine.refuse(lisp, "Duplicate slot names provided for set-default-vis-loc-slots: ~s, ~s, ~s", names);
    }
    engine.model.vision.axes = [x, y, z];
    Ok(lisp.list(names))
}

fn attend_coordinates(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let [x, y, z] = [0, 1, 2].map(|axis| optional(arguments, axis));
    let position = [x, y, z.some().unwrap_or(Val::int(engine.view_distance()))];
    if !position.iter().all(|part| lisp.is_number(*part)) {
        return engine.refuse(
            lisp,
            "Invalid position value in call to attend-visual-coordinates: ~s ~s ~s",
            &[x, y, z],
        );
    }
    let vision = &engine.model.vision;
    let slots = vision.axes.iter().zip(position).map(|(axis, value)| [engine.model.schema.name(*axis), value]);
    let pairs: Vec<_> = [[lisp.internal("isa"), vision.words.visual_location]].into_iter().chain(slots).collect();
    let name = engine.define_from(lisp, None, &pairs)?.map(|chunk| engine.model.chunks[chunk].name);
    engine.set_focus(lisp, name.into(), None).map(|()| Val::T)
}

fn remove_finsts(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (vision, now) = (&mut engine.model.vision, engine.clock);
    vision.visicon.finsts.clear();
    for feature in &mut vision.visicon.features {
        if optional(arguments, 0).is_true() {
            feature.onset = now;
        }
        feature.new = now - feature.onset <= vision.settings.onset_span;
    }
    if optional(arguments, 1).is_true() {
        engine.stuff_location(lisp)?;
    }
    Ok(Val::NIL)
}

fn add_word_characters(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let known = &mut engine.model.vision.word_characters;
    for argument in arguments {
        let character = match argument.kind() {
            Kind::Char(character) => Some(character),
            Kind::Symbol(_) => lisp.name(*argument).parse().ok(),
            _ => lisp.as_str(*argument).and_then(|text| text.parse().ok()),
        };
        if let Some(new) = character.filter(|character| !known.contains(character)) {
            known.insert(0, new);
        }
    }
    Ok(lisp.list(&known.iter().copied().map(Val::char).collect::<Vec<_>>()))
}

impl Engine {
    /// Tells a device that has just joined the vision interface where attention and the eyes are.
    pub fn greet_vision_device(&mut self, lisp: &mut Lisp, device: Val) -> Res<()> {
        let vision = &self.model.vision;
        if vision.settings.focus_colour.is_true() && vision.attention.focus.is_some() {
            let news = self.focus_news(lisp);
            self.notify_device(lisp, device, news)?;
        }
        if let Some(news) = self.gaze_news(lisp) {
            self.notify_device(lisp, device, news)?;
        }
        self.signal(lisp, "installing-vision-device", &[device])
    }

    /// Lets the function that `device` names make the objects of features. Gives whether it can.
    pub fn install_object_creator(&mut self, lisp: &mut Lisp, device: Val) -> Res<bool> {
        let text = match lisp.items(device)?[..] {
            [_, _, creator] if !self.is_callable(lisp, creator) => {
                "Object-creator device requires a valid function or command as the third value."
            }
            [interface, _, _] if !is_named(lisp, interface, "vision") => {
                "Object-creator device can only be installed for the vision interface."
            }
            [interface, kind, creator] => {
                if let Some(old) = self.model.vision.object_creator.some() {
                    let old = lisp.list(&[interface, kind, old]);
                    self.remove_device(lisp, old)?;
                    self.warn(lisp, "Removing previous object-creator device because only one can be installed.", &[])?;
                }
                self.model.vision.object_creator = creator;
                return Ok(true);
            }
            _ => "Object-creator device requires a creation command as the third value.",
        };
        self.refuse(lisp, text, &[]).map(|_| false)
    }

    pub fn remove_object_creator(&mut self, _: &mut Lisp, _: Val) -> Res<bool> {
        self.model.vision.object_creator = Val::NIL;
        Ok(true)
    }
}
