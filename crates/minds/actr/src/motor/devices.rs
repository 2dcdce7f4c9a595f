//! The kinds of device and the interfaces that they plug into, and installing devices in a model.
//!
//! A device is known by its list: an interface, a kind and perhaps a detail, compared without regard to case.

use super::extensions::Extension;
use crate::engine::Engine;
use mindwright_core::Map;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

/// The commands that a program gave for an interface or a kind of device, or `nil`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Handlers {
    pub install: Val,
    pub remove: Val,
    pub notify: Val,
    pub hand_on: Val,
    pub hand_off: Val,
    /// For an interface: whether a new device replaces the old.
    pub single: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Cursor,
    Microphone,
    Keyboard,
    Window,
    ObjectCreator,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Interface {
    Speech,
    Motor,
    Vision,
}

/// Newest first, as they are listed.
pub(super) const KINDS: [(&str, Kind); 5] = [
    ("cursor", Kind::Cursor),
    ("microphone", Kind::Microphone),
    ("keyboard", Kind::Keyboard),
    ("exp-window", Kind::Window),
    ("object-creator", Kind::ObjectCreator),
];

pub(super) const INTERFACES: [(&str, Interface); 3] =
    [("speech", Interface::Speech), ("motor", Interface::Motor), ("vision", Interface::Vision)];

impl Kind {
    /// Whether a device's list has this kind's name.
    pub fn describes(self, lisp: &Lisp, device: Val) -> bool {
        is_named(lisp, lisp.second(device), KINDS[self as usize].0)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Defined<T> {
    BuiltIn(T),
    InLisp(Handlers),
}

/// What programs have defined, or withdrawn, by name. It hides what is built in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Catalogue(Vec<(Val, Option<Handlers>)>);

impl Catalogue {
    fn position(&self, lisp: &Lisp, name: Val) -> Option<usize> {
        self.0
            .iter()
            .position(|(own, _)| *own == name || lisp.as_str(name).is_some_and(|name| is_text(lisp, *own, name)))
    }

    pub fn find<T: Copy>(&self, lisp: &Lisp, built_in: &[(&str, T)], name: Val) -> Option<Defined<T>> {
        match self.position(lisp, name) {
            Some(index) => self.0[index].1.map(Defined::InLisp),
            None => built_in.iter().find(|own| is_text(lisp, name, own.0)).map(|own| Defined::BuiltIn(own.1)),
        }
    }

    pub fn set(&mut self, lisp: &mut Lisp, name: Val, handlers: Option<Handlers>) -> Res<()> {
        lisp.spend(self.0.len())?;
        self.position(lisp, name).map(|index| self.0.remove(index));
        self.0.push((name, handlers));
        Ok(())
    }

    pub fn names<T>(&self, lisp: &mut Lisp, built_in: &[(&str, T)]) -> Val {
        let mut names: Vec<Val> = self.0.iter().rev().filter(|entry| entry.1.is_some()).map(|entry| entry.0).collect();
        for (name, _) in built_in {
            let name = lisp.string(*name);
            names.extend(self.position(lisp, name).is_none().then_some(name));
        }
        lisp.list(&names)
    }

    fn roots(&self, roots: &mut Vec<Val>) {
        for (name, handlers) in &self.0 {
            let Handlers { install, remove, notify, hand_on, hand_off, .. } = handlers.unwrap_or_default();
            roots.extend([*name, install, remove, notify, hand_on, hand_off]);
        }
    }
}

/// What all models share, and what outlasts a reset.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Devices {
    pub(super) kinds: Catalogue,
    pub(super) interfaces: Catalogue,
    /// By the name of the request.
    pub(super) extensions: Map<Val, Extension>,
    /// Milliseconds, by model and text in lower case.
    pub(super) articulations: Map<(Val, String), i64>,
}

impl Devices {
    pub(super) fn roots(&self, roots: &mut Vec<Val>) {
        self.kinds.roots(roots);
        self.interfaces.roots(roots);
        roots.extend(self.extensions.values().map(|extension| extension.definition));
    }
}

fn is_text(lisp: &Lisp, value: Val, text: &str) -> bool {
    lisp.as_str(value).is_some_and(|own| own.eq_ignore_ascii_case(text))
}

/// Whether a string or a symbol spells `name`.
pub(crate) fn is_named(lisp: &Lisp, value: Val, name: &str) -> bool {
    let text = lisp.as_str(value).unwrap_or_else(|| lisp.word(value));
    text == name || text.eq_ignore_ascii_case(name)
}

pub(super) fn detail_of(lisp: &Lisp, device: Val) -> Val {
    lisp.second(lisp.rest(device))
}

type Parts = (Defined<Interface>, Defined<Kind>);

impl Engine {
    /// The devices that are installed for an interface, newest first.
    pub(super) fn devices_of<'a>(&'a self, lisp: &'a Lisp, interface: &'a str) -> impl Iterator<Item = Val> {
        let installed = self.model.motor.installed.iter().rev().copied();
        installed.filter(move |device| is_named(lisp, lisp.first(*device), interface))
    }

    pub fn current_devices(&self, lisp: &Lisp, interface: &str) -> Vec<Val> {
        self.devices_of(lisp, interface).collect()
    }

    pub(super) fn find_device(&self, lisp: &Lisp, interface: &str, kind: Kind) -> Option<Val> {
        self.devices_of(lisp, interface).find(|device| kind.describes(lisp, *device))
    }

    /// The installed list that is equal to `device`.
    pub(super) fn installed(&self, lisp: &mut Lisp, device: Val) -> Res<Option<Val>> {
        let installed = &self.model.motor.installed;
        if installed.contains(&device) {
            return Ok(Some(device));
        }
        for own in installed {
            if lisp.equalp(*own, device)? {
                return Ok(Some(*own));
            }
        }
        Ok(None)
    }

    pub(super) fn kind_of(&self, lisp: &Lisp, device: Val) -> Option<Defined<Kind>> {
        self.devices.kinds.find(lisp, &KINDS, lisp.second(device))
    }

    /// A device's interface and kind. If one is not defined, it warns with a text that ends in `context`.
    fn parts_of(&mut self, lisp: &mut Lisp, device: Val, context: &str) -> Res<Option<Parts>> {
        let interface = self.devices.interfaces.find(lisp, &INTERFACES, lisp.first(device));
        let (what, name) = match (interface, self.kind_of(lisp, device)) {
            (Some(interface), Some(kind)) => return Ok(Some((interface, kind))),
            (None, _) => ("interface", lisp.first(device)),
            (_, None) => ("device", lisp.second(device)),
        };
        self.refuse(lisp, &format!("Invalid {what} ~s {context}"), &[name, device]).map(|_| None)
    }

    /// Whether a command, if there is one, accepts a device.
    fn accepts(&mut self, lisp: &mut Lisp, command: Val, device: Val) -> Res<bool> {
        Ok(command.is_nil() || self.invoke(lisp, command, &[device])?.is_true())
    }

    pub(super) fn install_named(&mut self, lisp: &mut Lisp, names: &[&str]) -> Res<bool> {
        let device = names.iter().rev().fold(Val::NIL, |rest, name| {
            let name = lisp.string(*name);
            lisp.cons(name, rest)
        });
        self.install_device(lisp, device).map(Val::is_true)
    }

    pub fn install_device(&mut self, lisp: &mut Lisp, device: Val) -> Res<Val> {
        if !(2..=3).contains(&lisp.iter(device).take(4).count()) {
            return self.refuse(lisp, "Invalid device-list provided ~s.  No device installed.", &[device]);
        }
        let context = "in call to install-device with ~s. No device installed.";
        let Some(parts) = self.parts_of(lisp, device, context)? else { return Ok(Val::NIL) };
        if self.installed(lisp, device)?.is_some() {
            return self
                .warn(lisp, "The device ~s is already installed. No device installed.", &[device])
                .map(|()| Val::NIL);
        }
        if matches!(parts.0, Defined::BuiltIn(Interface::Speech) | Defined::InLisp(Handlers { single: true, .. })) {
            let old = self.devices_of(lisp, &lisp.princ(lisp.first(device))).next();
            // As in the reference, it is the new device's kind that is asked to remove the old one.
            if let Some(old) = old
                && !self.unplug(lisp, parts, old)?
            {
                return Ok(Val::NIL);
            }
        }
        lisp.spend(self.model.motor.installed.len())?;
        self.model.motor.installed.push(device);
        if self.open_interface(lisp, parts.0, device)? && self.open_device(lisp, parts.1, device)? {
            return Ok(device);
        }
        self.model.motor.installed.retain(|own| *own != device);
        Ok(Val::NIL)
    }

    fn open_interface(&mut self, lisp: &mut Lisp, interface: Defined<Interface>, device: Val) -> Res<bool> {
        match interface {
            Defined::InLisp(handlers) => return self.accepts(lisp, handlers.install, device),
            Defined::BuiltIn(Interface::Motor) => {}
            Defined::BuiltIn(Interface::Vision) => self.greet_vision_device(lisp, device)?,
            Defined::BuiltIn(Interface::Speech) => {
                self.model.motor.voice.device = device;
                let question = lisp.template("(check-subvocalize)", &[]);
                self.model.motor.voice.overheard = self.notify_device(lisp, device, question)?.is_true();
            }
        }
        Ok(true)
    }

    fn open_device(&mut self, lisp: &mut Lisp, kind: Defined<Kind>, device: Val) -> Res<bool> {
        match kind {
            Defined::InLisp(handlers) => self.accepts(lisp, handlers.install, device),
            Defined::BuiltIn(Kind::Keyboard) => self.connect_keyboard(lisp, device),
            Defined::BuiltIn(Kind::Cursor) => self.connect_cursor(lisp, device),
            Defined::BuiltIn(Kind::Microphone) => Ok(true),
            Defined::BuiltIn(Kind::Window) => self.install_window(lisp, device),
            Defined::BuiltIn(Kind::ObjectCreator) => self.install_object_creator(lisp, device),
        }
    }

    pub fn remove_device(&mut self, lisp: &mut Lisp, device: Val) -> Res<Val> {
        if self.installed(lisp, device)?.is_none() {
            let text = "Device ~s is not currently installed and cannot be removed.";
            return self.warn(lisp, text, &[device]).map(|()| Val::NIL);
        }
        let parts = self.parts_of(lisp, device, "in call to remove-device with ~s. No device removed.")?;
        parts.map_or(Ok(false), |parts| self.unplug(lisp, parts, device)).map(Val::from)
    }

    /// Removes an installed device, if its interface and its kind agree.
    fn unplug(&mut self, lisp: &mut Lisp, (interface, kind): Parts, device: Val) -> Res<bool> {
        let released = match interface {
            Defined::InLisp(handlers) => self.accepts(lisp, handlers.remove, device)?,
            Defined::BuiltIn(Interface::Speech) => {
                (self.model.motor.voice.device, self.model.motor.voice.overheard) = (Val::NIL, false);
                true
            }
            Defined::BuiltIn(_) => true,
        };
        let removed = released
            && match kind {
                Defined::InLisp(handlers) => self.accepts(lisp, handlers.remove, device)?,
                Defined::BuiltIn(Kind::Keyboard | Kind::Microphone) => true,
                Defined::BuiltIn(Kind::Cursor) => self.disconnect_cursor(lisp, device).map(|()| true)?,
                Defined::BuiltIn(Kind::Window) => self.remove_window(lisp, device)?,
                Defined::BuiltIn(Kind::ObjectCreator) => self.remove_object_creator(lisp, device)?,
            };
        if removed {
            let own = self.installed(lisp, device)?;
            self.model.motor.installed.retain(|other| Some(*other) != own);
        }
        Ok(removed)
    }

    /// Tells programs that the model's devices are going, at a reset or `for_good`. What is built in goes with the model.
    pub fn remove_all_devices(&mut self, lisp: &mut Lisp, for_good: bool) -> Res<()> {
        if for_good {
            let name = self.model_name();
            self.devices.articulations.retain(|(model, _), _| *model != name);
        } else if self.devices.kinds.0.is_empty() && self.devices.interfaces.0.is_empty() {
            return Ok(());
        }
        for device in self.model.motor.installed.clone().into_iter().rev() {
            let context = "while trying to remove-device with ~s. No device removed.";
            let Some((interface, kind)) = self.parts_of(lisp, device, context)? else { continue };
            if let Defined::InLisp(handlers) = interface
                && !self.accepts(lisp, handlers.remove, device)?
            {
                self.warn(lisp, "Interface-remove failed for ~S", &[device])?;
            }
            if let Defined::InLisp(handlers) = kind
                && !self.accepts(lisp, handlers.remove, device)?
            {
                self.warn(lisp, "Device-remove failed for ~S ~S", &[handlers.remove, device])?;
            }
            if for_good && matches!(kind, Defined::BuiltIn(Kind::Cursor)) {
                self.disconnect_cursor(lisp, device)?;
            }
        }
        Ok(())
    }
}
