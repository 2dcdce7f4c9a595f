//! The mouse and the joysticks: moving their cursors and pressing their buttons. Positions are x, y and z in pixels.

use super::Deed;
use super::devices::{Kind, detail_of, is_named};
use super::hands::{Finger, Point, Posture, Side, point_list};
use super::keyboard::REST_WIDTH;
use super::movement::{Aim, Features, Style};
use super::pipeline::Effector;
use super::polar::Polar;
use super::steps::{Step, Stroke};
use crate::agenda::{Action, Detail, Module};
use crate::chunks::Chunk;
use crate::dispatcher::When;
use crate::engine::Engine;
use crate::real::Real;
use mindwright_cognition::fraction;
use mindwright_cognition::motor::{aim_spread, minimum_jerk};
use mindwright_lisp::{Lisp, Res, Val, fail};
use serde::{Deserialize, Serialize};

/// The milliseconds between the steps of a cursor when `:incremental-mouse-moves` is `t`.
const USUAL_INCREMENT: i64 = 50;

/// In their order of control: position, speed and acceleration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Pointer {
    Mouse,
    Joystick1,
    Joystick2,
}

impl Pointer {
    pub const ALL: [Pointer; 3] = [Pointer::Mouse, Pointer::Joystick1, Pointer::Joystick2];

    pub fn name(self) -> &'static str {
        ["mouse", "joystick1", "joystick2"][self as usize]
    }

    /// The one that a cursor device's list names.
    pub fn of(lisp: &Lisp, device: Val) -> Option<Pointer> {
        Pointer::ALL.into_iter().find(|pointer| is_named(lisp, detail_of(lisp, device), pointer.name()))
    }

    /// Where it lies on the desk.
    pub fn place(self) -> Point {
        [28.0, [2.0, 0.0, 4.0][self as usize]]
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Cursor {
    pointer: Pointer,
    pub position: [Val; 3],
    /// The name of its feature in the visicon, if it shows.
    feature: Val,
    /// How many interfaces it is installed for.
    uses: u32,
    /// The distance at which it was first installed.
    depth: i64,
}

fn plane(lisp: &Lisp, position: [Val; 3]) -> Res<[Real; 2]> {
    Ok([Real::need(lisp, position[0])?, Real::need(lisp, position[1])?])
}

fn pixels(lisp: &Lisp, position: [Val; 3]) -> [f32; 2] {
    [position[0], position[1]].map(|part| lisp.as_f32(part).unwrap_or(0.0))
}

fn displaced(lisp: &Lisp, position: [Val; 3], by: Polar) -> Res<[Val; 3]> {
    let [x, y] = by.after(plane(lisp, position)?).map(Val::int);
    Ok([x, y, position[2]])
}

impl Engine {
    pub(super) fn cursor(&mut self, pointer: Pointer) -> Option<&mut Cursor> {
        self.model.motor.cursors.iter_mut().find(|cursor| cursor.pointer == pointer)
    }

    /// The installed device through which a hand works `pointer`.
    pub(super) fn pointing_device(&self, lisp: &Lisp, pointer: Pointer) -> Option<Val> {
        let mut devices = self.devices_of(lisp, "motor");
        devices.find(|device| Kind::Cursor.describes(lisp, *device) && Pointer::of(lisp, *device) == Some(pointer))
    }

    /// The position that a list of two or three coordinates gives.
    pub(super) fn position_of(&self, lisp: &Lisp, list: Val) -> [Val; 3] {
        let depth = lisp.second(lisp.rest(list)).some().unwrap_or_else(|| Val::int(self.view_distance()));
        [lisp.first(list), lisp.second(list), depth]
    }

    /// Installs a mouse unless there is a cursor. Gives whether it did.
    pub fn install_mouse(&mut self, lisp: &mut Lisp) -> Res<bool> {
        let wanted = self.find_device(lisp, "motor", Kind::Cursor).is_none();
        Ok(wanted && self.install_named(lisp, &["motor", "cursor", "mouse"])?)
    }

    /// Installs the devices that come with an experiment window whose corner is at `x` and `y`.
    pub fn equip_for_window(&mut self, lisp: &mut Lisp, x: Val, y: Val) -> Res<()> {
        self.install_keyboard(lisp)?;
        self.install_microphone(lisp)?;
        let super::Settings { needs_mouse, shows_cursor, .. } = self.model.motor.settings;
        if needs_mouse && self.install_mouse(lisp)? {
            self.set_cursor(lisp, Pointer::Mouse, [x, y, Val::int(self.view_distance())])?;
        }
        if needs_mouse && shows_cursor && self.find_device(lisp, "vision", Kind::Cursor).is_none() {
            self.install_named(lisp, &["vision", "cursor", "mouse"])?;
        }
        Ok(())
    }

    /// Sets up a cursor that is being installed. It starts at the origin, even if another interface has it.
    pub(super) fn connect_cursor(&mut self, lisp: &mut Lisp, device: Val) -> Res<bool> {
        let Some(pointer) = Pointer::of(lisp, device) else {
            let text = match detail_of(lisp, device) {
                Val::NIL => "Cannot install a cursor without specifying the type.~*",
                _ => "Invalid cursor type ~s provided for installing a cursor.",
            };
            return self.refuse(lisp, text, &[device]).map(|_| false);
        };
        let depth = self.cursor(pointer).map(|cursor| cursor.depth).unwrap_or(self.view_distance());
        let position = [0, 0, depth].map(Val::int);
        if let Some(cursor) = self.cursor(pointer) {
            (cursor.position, cursor.uses) = (position, cursor.uses + 1);
        } else {
            self.define_cursor_chunks(lisp, pointer)?;
            self.model.motor.cursors.push(Cursor { pointer, position, feature: Val::NIL, uses: 1, depth });
            self.signal_cursor(lisp, pointer, position)?;
        }
        if is_named(lisp, lisp.first(device), "vision") {
            let text = "(isa (visual-location cursor) value $0 screen-x 0 screen-y 0 distance $1)";
            let holes = [lisp.string(pointer.name()), position[2]];
            let description = lisp.template(text, &holes);
            let feature = self.add_feature(lisp, description)?;
            self.cursor(pointer).into_iter().for_each(|cursor| cursor.feature = feature);
        }
        Ok(true)
    }

    fn define_cursor_chunks(&mut self, lisp: &mut Lisp, pointer: Pointer) -> Res<()> {
        let cursor = lisp.intern("CURSOR");
        if !self.model.schema.types.contains_key(&cursor) {
            let definition = lisp.template("((cursor (:include visual-object)) (cursor t))", &[]);
            self.define_type(lisp, definition)?;
        }
        for name in [cursor, self.model.motor.words.pointers[pointer as usize]] {
            if self.model.chunks.find(name).is_none() {
                self.add_chunk(lisp, Chunk { immutable: true, ..Chunk::named(name) })?;
            }
        }
        Ok(())
    }

    pub(super) fn disconnect_cursor(&mut self, lisp: &mut Lisp, device: Val) -> Res<()> {
        let Some(cursor) = Pointer::of(lisp, device).and_then(|pointer| self.cursor(pointer)) else { return Ok(()) };
        cursor.uses -= 1;
        let Cursor { pointer, feature, uses, .. } = *cursor;
        if feature.is_true() && is_named(lisp, lisp.first(device), "vision") {
            cursor.feature = Val::NIL;
            self.delete_feature(lisp, feature)?;
        }
        if uses == 0 {
            self.model.motor.cursors.retain(|cursor| cursor.pointer != pointer);
            let arguments = [self.model_name(), lisp.string(pointer.name())];
            self.signal(lisp, "delete-cursor", &arguments)?;
        }
        Ok(())
    }

    fn place_cursor(&mut self, lisp: &mut Lisp, pointer: Pointer, position: [Val; 3]) -> Res<()> {
        let Some(cursor) = self.cursor(pointer) else { return Ok(()) };
        cursor.position = position;
        if let Some(feature) = cursor.feature.some() {
            let [x, y, z] = position;
            let change = lisp.template("($0 screen-x $1 screen-y $2 distance $3)", &[feature, x, y, z]);
            self.modify_feature(lisp, change)?;
        }
        Ok(())
    }

    fn signal_cursor(&mut self, lisp: &mut Lisp, pointer: Pointer, position: [Val; 3]) -> Res<()> {
        let arguments = [self.model_name(), lisp.string(pointer.name()), lisp.list(&position)];
        self.signal(lisp, "move-cursor", &arguments)
    }

    /// Puts a cursor somewhere, as a program does.
    pub(super) fn set_cursor(&mut self, lisp: &mut Lisp, pointer: Pointer, position: [Val; 3]) -> Res<()> {
        self.place_cursor(lisp, pointer, position)?;
        self.signal_cursor(lisp, pointer, position)
    }

    fn pointer_event(&mut self, pointer: Pointer, step: Step) {
        let module = Module::Named(self.model.motor.words.pointers[pointer as usize]);
        self.schedule(0, Action::Motor(step)).by(module, Detail::High).quietly();
    }

    /// Puts a cursor somewhere, as a hand does.
    pub(super) fn push_cursor(&mut self, lisp: &mut Lisp, pointer: Pointer, position: [Val; 3]) -> Res<()> {
        self.place_cursor(lisp, pointer, position)?;
        self.pointer_event(pointer, Step::CursorMoved(pointer, position));
        Ok(())
    }

    pub(super) fn announce_cursor(&mut self, lisp: &mut Lisp, pointer: Pointer, position: [Val; 3]) -> Res<()> {
        self.record_deed(|| Deed::Cursor(pixels(lisp, position)));
        self.signal_cursor(lisp, pointer, position)
    }

    /// Presses the button that is at a point.
    pub(super) fn click_at(&mut self, lisp: &mut Lisp, pointer: Pointer, side: Side, at: Point) -> Res<()> {
        let buttons = Posture::relaxed(side, pointer.place());
        let Some(finger) = Finger::ALL.into_iter().find(|finger| buttons.tip(*finger) == at) else {
            let arguments = [self.model.motor.words.pointers[pointer as usize], point_list(lisp, at)];
            return self.warn(lisp, "Invalid ~s cursor click finger position ~s.", &arguments);
        };
        if let Some(&mut Cursor { position, .. }) = self.cursor(pointer) {
            self.pointer_event(pointer, Step::Click(pointer, finger, position));
        }
        Ok(())
    }

    pub(super) fn announce_click(
        &mut self,
        lisp: &mut Lisp,
        pointer: Pointer,
        finger: Finger,
        at: [Val; 3],
    ) -> Res<()> {
        self.record_deed(|| Deed::Click(pixels(lisp, at)));
        let (model, position, finger) = (self.model_name(), lisp.list(&at), lisp.intern(finger.name()));
        if pointer == Pointer::Mouse {
            return self.signal(lisp, "click-mouse", &[model, position, finger]);
        }
        let name = lisp.string(pointer.name());
        self.signal(lisp, "click-cursor", &[model, name, position, finger])
    }

    /// Makes the experiment windows the last monitor of clicks so far.
    pub fn watch_clicks(&mut self, lisp: &Lisp) -> Res<()> {
        let names = ["click-mouse", "click-exp-windows"];
        self.remove_monitor(lisp, names);
        self.add_monitor(lisp, names, When::Simple, Val::NIL).map(drop)
    }

    fn will_hold(&mut self, lisp: &Lisp, pointer: Pointer) -> bool {
        let device = self.hand(Side::Right).next_device();
        Kind::Cursor.describes(lisp, device) && Pointer::of(lisp, device) == Some(pointer)
    }

    pub(super) fn click_mouse(&mut self, lisp: &mut Lisp) -> Res<()> {
        if self.cursor(Pointer::Mouse).is_none() {
            return self.caution(lisp, "CLICK-MOUSE requested but no mouse device available.", &[]);
        }
        if !self.will_hold(lisp, Pointer::Mouse) {
            return self.caution(lisp, "CLICK-MOUSE requested when hand not at mouse!", &[]);
        }
        let features = Features::new(Side::Right, Some(Finger::Index), None);
        self.launch(lisp, Effector::Hands, Style::Stroke(Stroke::Punch), features)
    }

    pub(super) fn hand_to_pointer(&mut self, lisp: &mut Lisp, pointer: Pointer) -> Res<()> {
        let name = pointer.name();
        let Some(device) = self.pointing_device(lisp, pointer) else {
            return self.caution(lisp, &format!("HAND-TO-{name} requested but no {name} device available."), &[]);
        };
        if self.hand(Side::Right).next_pose().posture.at == pointer.place() && self.will_hold(lisp, pointer) {
            let text = format!("HAND-TO-~s requested but hand already is (or will be) at the {name} device.");
            return self.caution(lisp, &text, &[self.model.motor.words.pointers[pointer as usize]]);
        }
        self.send_hand(lisp, Side::Right, device, Posture::relaxed(Side::Right, pointer.place()), REST_WIDTH)
    }

    pub(super) fn start_hand_at_pointer(&mut self, lisp: &mut Lisp, pointer: Pointer) -> Res<Val> {
        let name = pointer.name();
        if self.pointing_device(lisp, pointer).is_none() {
            self.caution(lisp, &format!("Installing a default {name} because of start-hand-at-{name}."), &[])?;
            self.install_named(lisp, &["motor", "cursor", name])?;
        }
        let Some(device) = self.pointing_device(lisp, pointer) else {
            let text = format!("Could not install a {name} cursor for the motor interface.");
            return self.caution(lisp, &text, &[]).map(|()| Val::NIL);
        };
        self.start_hand(lisp, Side::Right, device, Posture::relaxed(Side::Right, pointer.place())).map(|()| Val::T)
    }

    /// What a cursor device answers when asked for `what`.
    fn ask_cursor(&mut self, lisp: &mut Lisp, device: Val, what: &str) -> Res<Val> {
        let question = lisp.intern(what);
        let question = lisp.list(&[question]);
        self.notify_device(lisp, device, question)
    }

    fn cursor_position(&mut self, lisp: &mut Lisp, device: Val) -> Res<[Val; 3]> {
        let position = self.ask_cursor(lisp, device, "CURRENT-POSITION")?;
        Ok(self.position_of(lisp, position))
    }

    pub(super) fn move_cursor(&mut self, lisp: &mut Lisp, location: Val, object: Val, hand: Val) -> Res<()> {
        let side = hand.some().map_or(Ok(Side::Right), |hand| Side::need(lisp, hand))?;
        let device = self.hand(side).next_device();
        if !Kind::Cursor.describes(lisp, device) {
            return self.warn(lisp, "Hand is not on a cursor device in request to move-cursor.", &[]);
        }
        if self.is_jammed(lisp, Effector::Hands)? {
            return Ok(());
        }
        if location.is_nil() && object.is_nil() {
            let text = format!("NIL specification passed to a PM command MOVE-CURSOR: (NIL {})", side.name());
            return self.caution(lisp, &text, &[]);
        }
        let chunk = [object, location].into_iter().find(|name| self.model.chunks.find(*name).is_some());
        let position = [object, location].into_iter().find_map(|name| self.visual_position(lisp, name));
        let Some((chunk, to)) = chunk.zip(position) else {
            let text = "No valid location could be generated from ~s or ~s when trying to move a cursor.";
            return self.warn(lisp, text, &[object, location]);
        };
        let known = self.hand(side).next_pose().aim;
        let from = known.map_or_else(|| self.cursor_position(lisp, device), Ok)?;
        let (start, level) = (plane(lisp, from)?, lisp.compare(from[2], to[2])?.is_eq());
        let straight = Polar::between(start, plane(lisp, to)?);
        if !level {
            let text = "Move-cursor request has different (or missing) z coordinates for start ~s and target ~s \
                locations, but motor module assumes a cursor moves in only two dimensions.";
            let ends = [lisp.list(&from), lisp.list(&to)];
            self.caution(lisp, text, &ends)?;
        } else if straight.reach.wide() == 0.0 {
            return self.caution(lisp, "Move-cursor action aborted because cursor is at requested target ~S", &[chunk]);
        }
        let angle = straight.angle.to_lisp(lisp)?;
        let width = self.approach_width(lisp, chunk, angle, from[0], from[1])?;
        let aim = Aim { coefficient: self.model.motor.settings.hand_coefficient, width: Real::need(lisp, width)? };
        let target = self.scatter(lisp, to, aim.width)?;
        let path = Polar::between(start, plane(lisp, target)?);
        let path = Polar { reach: Real::double(self.pixels_to_angle(path.reach.wide() as f32, None)), ..path };
        let order = self.ask_cursor(lisp, device, "CONTROL-ORDER")?;
        let gain = Real::exact(libm::exp2(Real::need(lisp, order)?.wide()));
        let movement =
            self.movement(Style::CursorPly { aim, gain, device, target }, Features::new(side, None, Some(path)));
        self.prepare_movement(lisp, Effector::Hands, movement)
    }

    /// Where a cursor lands when it is aimed at a target `width` degrees wide.
    fn scatter(&mut self, lisp: &Lisp, target: [Val; 3], width: Real) -> Res<[Val; 3]> {
        let width = if self.model.motor.settings.cursor_noise { self.angle_to_pixels(width.wide(), None) } else { 0 };
        if width <= 0 {
            return Ok(target);
        }
        let reach = Real::single(self.random.noise(aim_spread(width as f32)));
        let angle = Real::double(std::f64::consts::PI) * Real::single(fraction(self.random.word()));
        displaced(lisp, target, Polar { reach, angle })
    }

    /// Schedules the steps of a cursor that reaches `to` after `time` milliseconds. The path is in degrees.
    pub(super) fn glide(
        &mut self,
        lisp: &mut Lisp,
        device: Val,
        side: Side,
        path: Polar,
        to: [Val; 3],
        time: i64,
    ) -> Res<()> {
        if let Some(increment) = self.model.motor.settings.increment.some() {
            let interval = Real::need(lisp, increment).map_or(USUAL_INCREMENT, Real::milliseconds);
            if interval == 0 {
                return fail("`:incremental-mouse-moves` must be at least a millisecond");
            }
            let (from, count) =
                (self.cursor_position(lisp, device)?, Real::exact(time as f64 / interval as f64).round());
            for delay in (1..count).map(|index| index * interval) {
                lisp.spend(1 + self.agenda.iter().len() / 8)?;
                let covered = path.reach.wide() * minimum_jerk(delay as f64 / time as f64);
                let reach = Real::exact(self.angle_to_pixels(covered, None) as f64);
                let to = displaced(lisp, from, Polar { reach, ..path })?;
                self.motor_event(delay, Detail::Never, Step::Steer { device, side, to });
            }
        }
        self.motor_event(time, Detail::Never, Step::Steer { device, side, to });
        Ok(())
    }
}
