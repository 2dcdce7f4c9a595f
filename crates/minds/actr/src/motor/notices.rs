//! What devices and interfaces are told, by movements and by programs.
//!
//! A program's notice is a list. The built-in devices hear from movements directly, so that no list is made.

use super::cursor::Pointer;
use super::devices::{Defined, INTERFACES, Interface, Kind};
use super::hands::{Finger, Point, Posture, Side, offsets_of, point_list, point_of};
use super::speech::verb;
use super::steps::{Step, Stroke};
use crate::agenda::Detail;
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};

/// The value that a list of `(name value)` has for `name`.
fn feature(lisp: &Lisp, features: Val, name: &str) -> Val {
    lisp.iter(features).find(|pair| lisp.word(lisp.first(*pair)) == name).map(|pair| lisp.second(pair)).into()
}

/// Whether a notice is a list of lists. The keyboard and the cursors pass over any other in silence.
fn are_pairs(lisp: &Lisp, features: Val) -> bool {
    features.is_list() && lisp.iter(features).all(Val::is_list)
}

impl Engine {
    /// The kind of a device, if it is installed and built in.
    fn built_in(&self, lisp: &mut Lisp, device: Val) -> Res<Option<Kind>> {
        Ok(match self.installed(lisp, device)?.and_then(|device| self.kind_of(lisp, device)) {
            Some(Defined::BuiltIn(kind)) => Some(kind),
            _ => None,
        })
    }

    fn notify_of_hand(&mut self, lisp: &mut Lisp, device: Val, style: &str, side: Side, at: Val) -> Res<()> {
        let holes = [self.model_name(), lisp.intern(style), lisp.intern(side.name()), at];
        let features = lisp.template("((model $0) (style $1) (hand $2) (loc $3))", &holes);
        self.notify_device(lisp, device, features).map(drop)
    }

    /// A finger has come down on a device, or on none.
    pub(super) fn touch(
        &mut self,
        lisp: &mut Lisp,
        device: Val,
        stroke: Stroke,
        side: Side,
        at: Point,
        requested: i64,
    ) -> Res<()> {
        if device.is_nil() {
            self.motor_event(0, Detail::Medium, Step::Missed(requested));
        } else if self.built_in(lisp, device)? != Some(Kind::Keyboard) || !self.press_at(at) {
            let at = point_list(lisp, at);
            self.notify_of_hand(lisp, device, stroke.name(), side, at)?;
        }
        Ok(())
    }

    /// A hand has moved a cursor.
    pub(super) fn steer(&mut self, lisp: &mut Lisp, device: Val, side: Side, to: [Val; 3]) -> Res<()> {
        if let (Some(Kind::Cursor), Some(pointer)) = (self.built_in(lisp, device)?, Pointer::of(lisp, device)) {
            return self.push_cursor(lisp, pointer, to);
        }
        let to = lisp.list(&to);
        self.notify_of_hand(lisp, device, "MOVE-CURSOR", side, to)
    }

    /// An utterance starts or ends.
    pub(super) fn voice(&mut self, lisp: &mut Lisp, device: Val, aloud: bool, starts: bool, text: Val) -> Res<()> {
        match self.built_in(lisp, device)? {
            _ if device.is_nil() && starts => self.vocal_event(0, Detail::Medium, Step::Unheard { aloud, text }),
            _ if device.is_nil() => {}
            Some(Kind::Microphone) if aloud && starts => self.pick_up(text),
            Some(Kind::Microphone) => {}
            _ => {
                let items = [lisp.intern(if starts { "START" } else { "END" }), lisp.intern(verb(aloud)), text];
                let features = lisp.list(&items);
                self.notify_device(lisp, device, features)?;
            }
        }
        Ok(())
    }

    /// Tells a device, if there is one, that a hand has come `on` it or left it.
    pub(super) fn tell_of_hand(&mut self, lisp: &mut Lisp, device: Val, side: Side, on: bool) -> Res<Val> {
        if device.is_true() && self.installed(lisp, device)?.is_none() {
            let change = if on { "set" } else { "unset" };
            let text = format!("Device ~s is not installed when trying to notify for hand being {change}.");
            return self.warn(lisp, &text, &[device]).map(|()| Val::NIL);
        }
        let Some(Defined::InLisp(handlers)) = self.kind_of(lisp, device) else { return Ok(Val::NIL) };
        let (command, hand) = (if on { handlers.hand_on } else { handlers.hand_off }, lisp.intern(side.name()));
        command.some().map_or(Ok(Val::NIL), |command| self.invoke(lisp, command, &[device, hand]))
    }

    /// Tells each device of an interface.
    pub fn notify_devices(&mut self, lisp: &mut Lisp, interface: &str, features: Val) -> Res<()> {
        let devices = self.current_devices(lisp, interface);
        devices.into_iter().try_for_each(|device| self.notify_device(lisp, device, features).map(drop))
    }

    pub fn notify_device(&mut self, lisp: &mut Lisp, device: Val, features: Val) -> Res<Val> {
        if self.installed(lisp, device)?.is_none() {
            let text = "Device ~s is not installed when trying to notify with features ~s.";
            return self.warn(lisp, text, &[device, features]).map(|()| Val::NIL);
        }
        match self.kind_of(lisp, device) {
            Some(Defined::InLisp(handlers)) if handlers.notify.is_true() => {
                return self.invoke(lisp, handlers.notify, &[device, features]);
            }
            Some(Defined::BuiltIn(Kind::Cursor)) => return self.notify_cursor(lisp, device, features),
            Some(Defined::BuiltIn(Kind::Keyboard)) if are_pairs(lisp, features) => {
                self.notify_keyboard(lisp, device, features)?;
            }
            Some(Defined::BuiltIn(Kind::Microphone))
                if lisp.word(lisp.first(features)) == "START" && lisp.word(lisp.second(features)) == verb(true) =>
            {
                self.pick_up(lisp.second(lisp.rest(features)));
            }
            _ => {}
        }
        Ok(Val::NIL)
    }

    fn notify_keyboard(&mut self, lisp: &mut Lisp, device: Val, features: Val) -> Res<()> {
        let [model, style, at] = ["MODEL", "STYLE", "LOC"].map(|name| feature(lisp, features, name));
        if model.is_nil() || at.is_nil() || Stroke::named(lisp.word(style)).is_none() {
            let text = "keyboard device can not process notification from device ~s with features ~s.";
            return self.warn(lisp, text, &[device, features]);
        }
        if point_of(lisp, lisp.first(at), lisp.second(at)).is_some_and(|at| !self.press_at(at)) {
            let text = "Keyboard device did not get signaled with a valid keyboard location for normal actions: ~s";
            self.warn(lisp, text, &[features])?;
        }
        Ok(())
    }

    fn notify_cursor(&mut self, lisp: &mut Lisp, device: Val, features: Val) -> Res<Val> {
        let found = Pointer::of(lisp, device).and_then(|pointer| Some((pointer, self.cursor(pointer)?.position)));
        let Some((pointer, position)) = found else {
            let text = "Notice sent to cursor ~s but no such cursor could be found for model ~s.";
            return self.warn(lisp, text, &[device, self.model_name()]).map(|()| Val::NIL);
        };
        match lisp.word(lisp.first(features)) {
            "CURRENT-POSITION" => Ok(lisp.list(&position)),
            "DEVICE-LOCATION" => Ok(point_list(lisp, pointer.place())),
            "CONTROL-ORDER" => Ok(Val::int(pointer as i64)),
            "SET-POSITION" => {
                let position = self.position_of(lisp, lisp.rest(features));
                self.set_cursor(lisp, pointer, position).map(|()| lisp.list(&position))
            }
            _ if are_pairs(lisp, features) => self.work_cursor(lisp, pointer, device, features).map(|()| Val::NIL),
            _ => Ok(Val::NIL),
        }
    }

    fn work_cursor(&mut self, lisp: &mut Lisp, pointer: Pointer, device: Val, features: Val) -> Res<()> {
        let [model, style, hand, at, new] =
            ["MODEL", "STYLE", "HAND", "LOC", "NEW-LOC"].map(|name| feature(lisp, features, name));
        let (at, style) = (at.some().unwrap_or(new), lisp.word(style));
        match point_of(lisp, lisp.first(at), lisp.second(at)).filter(|_| model.is_true() && hand.is_true()) {
            Some(_) if style == "MOVE-CURSOR" => self.push_cursor(lisp, pointer, self.position_of(lisp, at)),
            Some(at) if Stroke::named(style).is_some() => {
                self.click_at(lisp, pointer, Side::named(lisp, hand).unwrap_or(Side::Right), at)
            }
            _ => {
                let text = "Cursor device can not process notification from device ~s with features ~s.";
                self.warn(lisp, text, &[device, features])
            }
        }
    }

    pub(super) fn notify_interface(&mut self, lisp: &mut Lisp, name: Val, features: Val) -> Res<Val> {
        let text = match self.devices.interfaces.find(lisp, &INTERFACES, name) {
            Some(Defined::BuiltIn(Interface::Motor)) if self.has_model() => return self.notify_hands(lisp, features),
            Some(Defined::BuiltIn(Interface::Motor)) => {
                self.refuse(lisp, "get-module called with no current model.", &[])?;
                "No motor module available for motor interface notification."
            }
            Some(Defined::InLisp(handlers)) if handlers.notify.is_true() => {
                return self.invoke(lisp, handlers.notify, &[features]);
            }
            Some(_) => "Interface ~s does not accept notifications. Ignoring notification features ~s.",
            None => "Interface ~s could not be found when calling notify-interface with features ~s.",
        };
        self.refuse(lisp, text, &[name, features])
    }

    /// As [`Engine::grip`], for what a program says is an installed device of the motor interface.
    pub(super) fn grip_installed(&mut self, lisp: &mut Lisp, side: Side, device: Val) -> Res<Val> {
        if !device.is_cons() {
            let text = "Invalid device list ~s when notifying motor interface for set-hand-device.";
            return self.refuse(lisp, text, &[device]);
        }
        if !self.is_motor_device(lisp, device)? {
            let text =
                "Device ~s not installed for motor interface when notifying motor interface for set-hand-device.";
            return self.refuse(lisp, text, &[device]);
        }
        self.grip(lisp, side, device)
    }

    pub(super) fn is_motor_device(&self, lisp: &mut Lisp, device: Val) -> Res<bool> {
        Ok(self.installed(lisp, device)?.is_some_and(|own| self.devices_of(lisp, "motor").any(|other| other == own)))
    }

    /// Carries out `(action hand ...)`.
    fn notify_hands(&mut self, lisp: &mut Lisp, features: Val) -> Res<Val> {
        const ACTIONS: [&str; 6] = [
            "set-hand-device",
            "set-hand-position",
            "set-finger-offset",
            "get-hand-device",
            "get-hand-position",
            "get-finger-position",
        ];
        if !features.is_list() {
            return self.refuse(
                lisp,
                "Motor interface notification requires a list of parameters but got ~s.",
                &[features],
            );
        }
        let (word, hand, rest) = (lisp.first(features), lisp.second(features), lisp.rest(lisp.rest(features)));
        let Some(action) = ACTIONS.into_iter().find(|action| action.eq_ignore_ascii_case(lisp.word(word))) else {
            let text = "Motor interface received invalid action ~s with parameters ~s";
            return self.refuse(lisp, text, &[word, lisp.rest(features)]);
        };
        let invalid = |what: &str, action: &str| format!("Invalid {what} when notifying motor interface for {action}.");
        let (first, second) = (lisp.first(rest), lisp.second(rest));
        match (action, Side::named(lisp, hand), point_of(lisp, first, second), offsets_of(lisp, rest)) {
            ("set-hand-position", _, None, _) => {
                self.refuse(lisp, &invalid("x and/or y position ~s and ~s provided", action), &[first, second])
            }
            ("set-finger-offset", _, _, None) => {
                self.refuse(lisp, &invalid("finger offset provided in ~s", action), &[rest])
            }
            (_, None, ..) => {
                self.refuse(lisp, &invalid("hand ~s provided", &action.replace("finger-p", "hand-p")), &[hand])
            }
            ("set-hand-position", Some(side), Some(at), _) => {
                self.hand(side).place(Posture::relaxed(side, at));
                Ok(Val::T)
            }
            ("set-finger-offset", Some(side), _, Some(offsets)) => {
                let posture = &mut self.hand(side).pose.posture;
                *posture = posture.spread(offsets);
                Ok(Val::T)
            }
            ("set-hand-device", Some(side), ..) => self.grip_installed(lisp, side, first),
            ("get-hand-device", Some(side), ..) => Ok(self.hand(side).device),
            ("get-hand-position", Some(side), ..) => Ok(point_list(lisp, self.hand(side).pose.posture.at)),
            (_, Some(side), ..) => match Finger::named(lisp, first) {
                Some(finger) => Ok(point_list(lisp, self.hand(side).pose.posture.tip(finger))),
                None => self.refuse(lisp, &invalid("finger ~s provided", action), &[first]),
            },
        }
    }
}
