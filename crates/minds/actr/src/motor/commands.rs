//! The Lisp commands for devices, hands and cursors.

use super::cursor::Pointer;
use super::devices::{Catalogue, Handlers, INTERFACES, KINDS};
use super::hands::{Posture, Side, point_of};
use crate::commands::{Command, Run, expander, function, listed, optional};
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};

const NO_KEY: &str = "No current model.  Cannot start hand at key.";
const NO_HAND: &str = "No current model.  Cannot set hand location.";
const NO_CURSOR: &str = "No current model.  Cannot set cursor position.";

const fn anytime(name: &'static str, least: usize, most: usize, run: Run) -> Command {
    function(name, least, most, run).anytime()
}

pub(super) const TABLE: &[Command] = &[
    anytime("define-device", 1, 6, define_device),
    anytime("define-interface", 1, 5, define_interface),
    anytime("undefine-device", 1, 1, |e, l, a| withdraw(&mut e.devices.kinds, l, &KINDS, a[0])),
    anytime("undefine-interface", 1, 1, |e, l, a| withdraw(&mut e.devices.interfaces, l, &INTERFACES, a[0])),
    anytime("defined-devices", 0, 0, |e, l, _| Ok(e.devices.kinds.names(l, &KINDS))),
    anytime("defined-interfaces", 0, 0, |e, l, _| Ok(e.devices.interfaces.names(l, &INTERFACES))),
    function("install-device", 1, 1, |e, l, a| e.install_device(l, a[0])),
    function("remove-device", 1, 1, |e, l, a| e.remove_device(l, a[0])),
    function("current-devices", 1, 1, |e, l, a| {
        if e.devices.interfaces.find(l, &INTERFACES, a[0]).is_none() {
            return e.refuse(l, "~s does not name a valid interface in call to current-devices.", a);
        }
        let devices = e.current_devices(l, &l.princ(a[0]));
        Ok(l.list(&devices))
    }),
    function("notify-device", 2, 2, |e, l, a| e.notify_device(l, a[0], a[1])),
    anytime("notify-interface", 2, 2, |e, l, a| e.notify_interface(l, a[0], a[1])),
    anytime("output-key", 2, 2, |e, l, a| e.signal(l, "output-key", a).map(|()| Val::T)),
    anytime("click-the-mouse", 3, 3, |e, l, a| e.signal(l, "click-mouse", a).map(|()| Val::T)),
    anytime("%click-exp-windows", 3, 3, |e, l, a| {
        let (x, y) = (l.first(a[1]), l.second(a[1]));
        e.with_model(l, a[0], |e, l| e.click_windows(l, x, y)).map(|clicked| clicked.is_some().into())
    }),
    function("start-hands-at-home", 0, 0, |e, l, _| {
        e.need_keyboard(l, "start-hands-at-home")?;
        [Side::Right, Side::Left].into_iter().try_for_each(|side| e.start_on_keyboard(l, side, Posture::home(side)))?;
        Ok(Val::T)
    })
    .unless_model("No current model.  Cannot start hands at home positions."),
    function("start-hand-at-keypad", 0, 0, |e, l, _| {
        e.need_keyboard(l, "start-hand-at-keypad.")?;
        e.start_on_keyboard(l, Side::Right, Posture::KEYPAD).map(|()| Val::T)
    })
    .unless_model(NO_KEY),
    function("start-hand-at-key", 2, 2, |e, l, a| e.start_hand_at_key(l, a[0], a[1])).unless_model(NO_KEY),
    function("start-hand-at-mouse", 0, 0, |e, l, _| e.start_hand_at_pointer(l, Pointer::Mouse))
        .unless_model("No current model.  Cannot set hand at mouse."),
    function("start-hand-at-joystick1", 0, 0, |e, l, _| e.start_hand_at_pointer(l, Pointer::Joystick1))
        .unless_model("No current model.  Cannot set hand at joystick1."),
    function("start-hand-at-joystick2", 0, 0, |e, l, _| e.start_hand_at_pointer(l, Pointer::Joystick2))
        .unless_model("No current model.  Cannot set hand at joystick2."),
    expander("set-hand-location", |_, l, a| {
        let parts = l.items(l.rest(a[0]))?;
        Lisp::check_count("set-hand-location", parts.len(), 3, 4)?;
        let text = ["(set-hand-location-fct '$0 '($1 $2))", "(set-hand-location-fct '$0 '($1 $2) '$3)"];
        Ok(l.template(text[parts.len() - 3], &parts))
    }),
    function("set-hand-location-fct", 2, 3, set_hand_location).unless_model(NO_HAND),
    expander("set-cursor-position", |_, l, a| {
        let parts = l.items(l.rest(a[0]))?;
        Lisp::check_count("set-cursor-position", parts.len(), 2, 4)?;
        let position = l.list(&parts[..if l.is_number(optional(&parts, 2)) { 3 } else { 2 }]);
        let name = l.list(parts.get(3..).unwrap_or_default());
        Ok(l.template("(set-cursor-position-fct '$0 @1)", &[position, name]))
    }),
    function("set-cursor-position-fct", 1, 2, set_cursor_position).unless_model(NO_CURSOR),
    function("%set-hand-location", 3, 4, |e, l, a| {
        let arguments = [a[0], l.list(&a[1..3]), optional(a, 3)];
        set_hand_location(e, l, &arguments[..a.len() - 1])
    })
    .unless_model(NO_HAND),
    function("%set-cursor-position", 2, 4, |e, l, a| {
        let arguments = [l.list(&a[..if l.is_number(optional(a, 2)) { 3 } else { 2 }]), optional(a, 3)];
        set_cursor_position(e, l, &arguments[..if a.len() == 4 { 2 } else { 1 }])
    })
    .unless_model(NO_CURSOR),
    function("device-for-hand", 1, 3, |e, l, a| {
        let [current] = l.keywords(&a[1..], [":CURRENT"])?;
        match Side::named(l, a[0]) {
            Some(side) if current == Some(Val::NIL) => Ok(e.hand(side).next_device()),
            Some(side) => Ok(e.hand(side).device),
            None => e.refuse(l, "Invalid hand ~s no device available.", &a[..1]),
        }
    })
    .unless_model("No current model. Cannot report a hand's device."),
    listed("prepare-motor", |e, l, a| {
        let features = l.items(l.rest(a[0]))?;
        let values = l.keywords(&features, [":HAND", ":FINGER", ":R", ":THETA"])?.map(Val::from);
        e.model.motor.manual.prepared = Some(Box::new(e.held_movement(l, l.first(a[0]), values)?));
        Ok(Val::T)
    }),
];

/// Whether each of the handlers that are given is a command. If not, it warns of the first that is not.
fn are_commands(engine: &mut Engine, lisp: &mut Lisp, name: Val, handlers: &[Val], context: &str) -> Res<bool> {
    for (role, command) in ["Init", "Remove", "Notification", "Set-hand", "Unset-hand"].into_iter().zip(handlers) {
        if command.is_true() && !(lisp.as_str(*command).is_some() && engine.is_callable(lisp, *command)) {
            engine.refuse(lisp, &format!("{role} function ~s specified for {context}"), &[*command, name])?;
            return Ok(false);
        }
    }
    Ok(true)
}

fn define_device(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let [name, commands @ ..] = std::array::from_fn::<_, 6, _>(|index| optional(arguments, index));
    if engine.devices.kinds.find(lisp, &KINDS, name).is_some() {
        return engine.warn(lisp, "Device ~s already exists and cannot be created.", &[name]).map(|()| Val::NIL);
    }
    if !are_commands(engine, lisp, name, &commands, "device ~s is not available.  Cannot define device.")? {
        return Ok(Val::NIL);
    }
    let [install, remove, notify, hand_on, hand_off] = commands;
    let handlers = Handlers { install, remove, notify, hand_on, hand_off, single: false };
    engine.devices.kinds.set(lisp, name, Some(handlers)).map(|()| Val::T)
}

fn define_interface(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let [name, install, remove, single, notify] = std::array::from_fn(|index| optional(arguments, index));
    if engine.devices.interfaces.find(lisp, &INTERFACES, name).is_some() {
        return engine.warn(lisp, "Interface ~s already exists and cannot be created.", &[name]).map(|()| Val::NIL);
    }
    let context = "interface ~s is not available.  Cannot create interface.";
    if !are_commands(engine, lisp, name, &[install, remove, notify], context)? {
        return Ok(Val::NIL);
    }
    let handlers = Handlers { install, remove, notify, single: single.is_true(), ..Handlers::default() };
    engine.devices.interfaces.set(lisp, name, Some(handlers)).map(|()| Val::T)
}

fn withdraw<T: Copy>(catalogue: &mut Catalogue, lisp: &mut Lisp, built_in: &[(&str, T)], name: Val) -> Res<Val> {
    let defined = catalogue.find(lisp, built_in, name).is_some();
    if defined {
        catalogue.set(lisp, name, None)?;
    }
    Ok(defined.into())
}

fn set_hand_location(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let [hand, place, device] = std::array::from_fn(|index| optional(arguments, index));
    let Some(at) =
        point_of(lisp, lisp.first(place), lisp.second(place)).filter(|_| lisp.rest(lisp.rest(place)).is_nil())
    else {
        return engine.refuse(lisp, "Invalid location ~s provided to set-hand-location-fct.", &[place]);
    };
    if device.is_true() && !engine.is_motor_device(lisp, device)? {
        return engine.refuse(lisp, "Invalid device ~s given to set-hand-location-fct.", &[device]);
    }
    let Some(side) = Side::named(lisp, hand) else {
        return engine.refuse(lisp, "Invalid hand ~s specified in set-hand-location-fct.", &[hand]);
    };
    engine.hand(side).place(Posture::relaxed(side, at));
    if arguments.len() == 3 {
        engine.grip(lisp, side, device)?;
    }
    Ok(Val::T)
}

fn set_cursor_position(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (mut place, name) = (arguments[0], arguments.get(1).copied().unwrap_or_else(|| lisp.string("mouse")));
    if place.is_object() && !lisp.is_number(place) {
        let (coerce, list) = (lisp.intern("COERCE"), lisp.intern("LIST"));
        place = lisp.call(engine, coerce, &[place, list])?;
    }
    if !(2..=3).contains(&lisp.iter(place).take(4).count()) {
        let text = "Location for set-cursor-position-fct must be a list of two or three values but ~s provided.";
        return engine.refuse(lisp, text, &arguments[..1]);
    }
    let names = [lisp.string("motor"), lisp.string("cursor"), name];
    let device = lisp.list(&names);
    if engine.installed(lisp, device)?.is_none() {
        let text = "No cursor device named ~s is currently installed for the motor interface.";
        return engine.refuse(lisp, text, &[name]);
    }
    let position = lisp.list(&engine.position_of(lisp, place));
    let notice = lisp.template("(set-position @0)", &[position]);
    match engine.notify_device(lisp, device, notice)? {
        Val::NIL => engine.refuse(lisp, "Failed to set the position ~s for cursor ~s.", &[position, name]),
        result => Ok(result),
    }
}
