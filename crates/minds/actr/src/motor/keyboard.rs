//! The keyboard: typing, and moving the hands over it.

use super::devices::{Kind, detail_of, is_named};
use super::hands::{Point, Posture, Side, offsets_of};
use super::layout::{self, Fingering, Key};
use super::movement::{Features, Style};
use super::pipeline::Effector;
use super::steps::{Step, Stroke};
use crate::agenda::{Action, Detail, Module};
use crate::engine::Engine;
use crate::real::Real;
use mindwright_lisp::{Lisp, Res, Val};

/// How many keys wide a hand's resting place is, as a target.
pub(super) const REST_WIDTH: Real = Real::single(4.0);

fn key_named(lisp: &Lisp, name: Val) -> Option<&'static Key> {
    lisp.as_str(name).map_or_else(|| layout::key(&lisp.princ(name)), layout::key)
}

fn as_text(lisp: &mut Lisp, name: Val) -> Val {
    lisp.string(lisp.princ(name))
}

impl Engine {
    fn keyboard(&self, lisp: &Lisp) -> Option<Val> {
        self.find_device(lisp, "motor", Kind::Keyboard)
    }

    /// Installs a keyboard unless there is one. Gives whether it did.
    pub fn install_keyboard(&mut self, lisp: &mut Lisp) -> Res<bool> {
        Ok(self.keyboard(lisp).is_none() && self.install_named(lisp, &["motor", "keyboard"])?)
    }

    /// Sets up a keyboard that is being installed: free hands go to the home row.
    pub(super) fn connect_keyboard(&mut self, lisp: &mut Lisp, device: Val) -> Res<bool> {
        let kind = detail_of(lisp, device);
        if kind.is_true() && !is_named(lisp, kind, "virtual-keyboard") {
            self.refuse(lisp, "Invalid type ~s provided for installing a keyboard.", &[kind])?;
            return Ok(false);
        }
        for side in [Side::Right, Side::Left] {
            if self.hand(side).device.is_nil() {
                self.start_on_keyboard(lisp, side, Posture::home(side))?;
            }
        }
        Ok(true)
    }

    pub(super) fn start_on_keyboard(&mut self, lisp: &mut Lisp, side: Side, posture: Posture) -> Res<()> {
        let device = self.keyboard(lisp).into();
        self.grip_installed(lisp, side, device)?;
        self.hand(side).place(posture);
        Ok(())
    }

    /// Installs the keyboard that the command `by` needs, with a warning.
    pub(super) fn need_keyboard(&mut self, lisp: &mut Lisp, by: &str) -> Res<()> {
        if self.install_keyboard(lisp)? {
            self.caution(lisp, &format!("Default keyboard device installed automatically by {by}"), &[])?;
        }
        Ok(())
    }

    pub(super) fn start_hand_at_key(&mut self, lisp: &mut Lisp, hand: Val, name: Val) -> Res<Val> {
        self.need_keyboard(lisp, "start-hand-at-key.")?;
        let Some(side) = Side::named(lisp, hand) else {
            return self.refuse(lisp, "Invalid hand ~s in start-hand-at-key.", &[hand]);
        };
        let Some(key) = key_named(lisp, name) else {
            let name = as_text(lisp, name);
            return self.refuse(lisp, "Invalid key ~s in start-hand-at-key.", &[name]);
        };
        self.start_on_keyboard(lisp, side, Posture::relaxed(side, key.at)).map(|()| Val::T)
    }

    /// Presses the key at a point. Gives false if the point is on the keyboard but between keys.
    pub(super) fn press_at(&mut self, at: Point) -> bool {
        let Some(place) = layout::place(at) else { return true };
        let (found, module) = (layout::name_at(place).is_some(), Module::Named(self.model.motor.words.keyboard));
        if found {
            self.schedule(0, Action::Motor(Step::Key(place))).by(module, Detail::High).quietly();
        }
        found
    }

    fn will_be_on_keyboard(&mut self, lisp: &Lisp, side: Side) -> bool {
        Kind::Keyboard.describes(lisp, self.hand(side).next_device())
    }

    pub(super) fn press_key(&mut self, lisp: &mut Lisp, name: Val) -> Res<()> {
        if self.keyboard(lisp).is_none() {
            return self.warn(lisp, "No keyboard device installed for motor module.  Press-key action ignored.", &[]);
        }
        let Some(Fingering { side, from, finger, path }) = key_named(lisp, name).and_then(|key| key.fingering) else {
            let name = as_text(lisp, name);
            return self.warn(lisp, "No press-key mapping available for key ~s.", &[name]);
        };
        if !self.will_be_on_keyboard(lisp, side) {
            let text = "The ~s hand in a press-key action is not on the keyboard.  Press-key action ignored.";
            let hand = lisp.intern(side.name());
            return self.warn(lisp, text, &[hand]);
        }
        if self.hand(side).next_pose().posture != from {
            self.warn(lisp, "Hand not at correct starting position for press-key action.", &[])?;
        }
        let stroke = if path.is_some() { Stroke::PeckRecoil } else { Stroke::Punch };
        self.launch(lisp, Effector::Hands, Style::Stroke(stroke), Features::new(side, Some(finger), path))
    }

    /// Whether a hand will rest on the keyboard in this posture.
    fn will_rest(&mut self, lisp: &Lisp, side: Side, posture: Posture) -> bool {
        self.hand(side).next_pose().posture == posture && self.will_be_on_keyboard(lisp, side)
    }

    pub(super) fn hand_to_home(&mut self, lisp: &mut Lisp, hand: Val) -> Res<()> {
        let Some(device) = self.keyboard(lisp) else {
            return self.warn(lisp, "Keyboard device is not installed. Cannot move hand to home position.", &[]);
        };
        match hand.some().map_or(Some(Side::Right), |hand| Side::named(lisp, hand)) {
            None => self.warn(lisp, "Invalid hand ~s in hand-to-home.", &[hand]),
            Some(side) if self.will_rest(lisp, side, Posture::home(side)) => {
                self.caution(lisp, "HAND-TO-HOME requested but hand already is (or will be) at the home position.", &[])
            }
            Some(side) => self.send_hand(lisp, side, device, Posture::home(side), REST_WIDTH),
        }
    }

    pub(super) fn hand_to_keypad(&mut self, lisp: &mut Lisp) -> Res<()> {
        let Some(device) = self.keyboard(lisp) else {
            return self.warn(
                lisp,
                "Keyboard device is not installed. Cannot move right hand to keypad position.",
                &[],
            );
        };
        if self.will_rest(lisp, Side::Right, Posture::KEYPAD) {
            let text = "HAND-TO-KEYPAD requested but hand already is (or will be) at the keypad position.";
            return self.caution(lisp, text, &[]);
        }
        self.send_hand(lisp, Side::Right, device, Posture::KEYPAD, REST_WIDTH)
    }

    pub(super) fn point_hand_at_key(&mut self, lisp: &mut Lisp, hand: Val, name: Val, offsets: Val) -> Res<()> {
        let Some(device) = self.keyboard(lisp) else {
            let text = "No keyboard device installed for motor module.  Point-hand-at-key action ignored.";
            return self.warn(lisp, text, &[]);
        };
        let Some(key) = key_named(lisp, name) else {
            let name = as_text(lisp, name);
            return self.warn(lisp, "No key mapping available for key ~s. Point-hand-at-key action ignored.", &[name]);
        };
        let side = Side::need(lisp, hand)?;
        let relaxed = Posture::relaxed(side, key.at);
        let carried = Posture { at: key.at, ..self.hand(side).next_pose().posture };
        let posture = match lisp.word(offsets) {
            "STANDARD" => Some(relaxed),
            _ => offsets_of(lisp, offsets).map(|offsets| carried.spread(offsets)),
        };
        let Some(posture) = posture else {
            let jammed = self.is_jammed(lisp, Effector::Hands)?;
            return if jammed {
                Ok(())
            } else {
                self.caution(lisp, "Invalid offsets ~s in a point-hand action.", &[offsets])
            };
        };
        if self.will_rest(lisp, side, if offsets.is_nil() { relaxed } else { posture }) {
            let text = "POINT-HAND-AT-KEY requested but hand already is (or will be) at the requested key position.";
            return self.caution(lisp, text, &[]);
        }
        let width = Real::need(lisp, self.model.motor.settings.target_width)?;
        self.send_hand(lisp, side, device, posture, width)
    }
}
