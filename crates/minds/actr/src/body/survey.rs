//! Finds which parts of a console a model's rules use, and checks them against what the world declares there.

use super::check::constant;
use super::console::Uses;
use crate::engine::Engine;
use crate::motor::{key_names, reported_key};
use crate::output::written;
use crate::rules::Statement;
use crate::spec::Token;
use mindwright_core::{Console, Device, Diagnostic, Diagnostics, Role, Symbol, Symbols, closest};
use mindwright_lisp::Lisp;

/// What the modules put in the visicon and the audicon by themselves.
const OWN_SIGHTS: &[&str] = &["cursor"];
const OWN_SOUNDS: &[&str] = &["word"];

/// `role` with each key under the name that the keyboard reports for it.
pub(super) fn on_keyboard(role: &Role, problems: &mut Diagnostics) -> Role {
    let mut role = role.clone();
    for control in role.console.controls.iter_mut().filter(|control| control.device == Device::Key) {
        let Some(name) = &mut control.only else { continue };
        match reported_key(name) {
            Some(reported) => *name = reported.into(),
            None if control.place.is_some() => {
                let problem = Diagnostic::error(format!("ACT-R's keyboard has no key `{name}`"))
                    .help("a key is a character, or has a name such as `space`, `return` or `left-arrow`");
                problems.push(problem.suggest(name, key_names()).at(control.place.clone()));
            }
            None => {}
        }
    }
    role
}

struct Survey<'a> {
    lisp: &'a Lisp,
    role: &'a Role,
    symbols: &'a Symbols,
    uses: Uses,
    problems: &'a mut Diagnostics,
}

impl Engine {
    pub(super) fn survey(&self, lisp: &Lisp, problems: &mut Diagnostics) -> Uses {
        let (wiring, rules) = (&self.body.wiring, &self.model.rules);
        let mut survey = Survey { lisp, role: &wiring.role, symbols: &wiring.symbols, uses: Uses::default(), problems };
        for statement in rules.live().flat_map(|id| rules.rule(id).statements()) {
            survey.take(lisp.name(self.model.buffers[statement.buffer].name), statement);
        }
        survey.uses
    }
}

impl Survey<'_> {
    fn take(&mut self, buffer: &str, statement: &Statement) {
        let Console { sights, colours, sounds, .. } = &self.role.console;
        let request = statement.sign == '+';
        match buffer {
            "VISUAL-LOCATION" | "VISUAL" => {
                if !std::mem::replace(&mut self.uses.eyes, true) && sights.is_empty() {
                    self.lacks(statement.head, "is shown nothing to see", "its percepts have buffers of their own");
                }
                self.check_word(statement, "KIND", sights.iter().map(|it| it.name), OWN_SIGHTS, "sight of the kind");
                self.check_word(statement, "COLOR", colours.iter().copied(), &[], "sight of the colour");
            }
            "AURAL-LOCATION" | "AURAL" => {
                self.uses.ears = true;
                self.check_word(statement, "KIND", sounds.iter().map(|it| it.name), OWN_SOUNDS, "sound of the kind");
            }
            "MANUAL" if request => {
                self.uses.hands = true;
                if let Some(key) = constant(self.lisp, statement, "KEY").filter(|_| self.asks(statement, "PRESS-KEY")) {
                    let name = self.lisp.princ(key.value.value);
                    self.check_input(key.value, Device::Key, reported_key(&name).unwrap_or(&name));
                } else if self.asks(statement, "CLICK-MOUSE") {
                    self.check_input(statement.head, Device::Click, "");
                }
            }
            "VOCAL" if request => {
                self.uses.voice = true;
                if let Some(words) = constant(self.lisp, statement, "STRING").filter(|_| self.asks(statement, "SPEAK"))
                {
                    self.check_input(words.value, Device::Speech, &self.lisp.princ(words.value.value));
                }
            }
            _ => {}
        }
    }

    /// Whether a request is for `command`, by its `cmd` or by its type.
    fn asks(&self, statement: &Statement, command: &str) -> bool {
        let word = |token: &Token| self.lisp.word(token.value);
        statement.items.windows(2).any(|pair| matches!(word(&pair[0]), "CMD" | "ISA") && word(&pair[1]) == command)
    }

    fn lacks(&mut self, at: Token, what: &str, help: &str) {
        let problem = Diagnostic::warning(format!("the role `{}` {what}", self.role.name));
        self.problems.push(problem.help(help).at(self.lisp.locate(at.position)));
    }

    /// A word that the world never uses is an error if it is near one that it does. Otherwise the model may be
    /// meant for other worlds too, or add features of its own.
    fn check_word(
        &mut self,
        statement: &Statement,
        slot: &str,
        known: impl Iterator<Item = Symbol>,
        own: &[&str],
        what: &str,
    ) {
        let Some(Token { value, position }) = constant(self.lisp, statement, slot).map(|it| it.value) else { return };
        let (word, known): (_, Vec<&str>) =
            (written(self.lisp, value), known.map(|it| self.symbols.name(it)).collect());
        if value.is_nil() || self.role.open || known.iter().chain(own).any(|name| name.eq_ignore_ascii_case(&word)) {
            return;
        }
        let message = format!("the role `{}` gets no {what} `{word}`", self.role.name);
        let near = closest(&word, known.iter().copied()).is_some();
        let problem = if near { Diagnostic::error(message) } else { Diagnostic::warning(message) };
        self.problems.push(problem.suggest(&word, known).at(self.lisp.locate(position)));
    }

    fn check_input(&mut self, at: Token, device: Device, text: &str) {
        let controls = || self.role.console.controls.iter().filter(|control| control.device == device);
        if controls().any(|control| control.is_for(device, text)) {
            return;
        }
        let (input, key) = match device {
            Device::Key => (format!("the key `{text}`"), format!("keys.{text:?}")),
            Device::Speech => (format!("saying {text:?}"), format!("speech.{text:?}")),
            Device::Click | Device::Cursor => ("a click".into(), "click".into()),
        };
        let known: Vec<&str> = controls().filter_map(|control| control.only.as_deref()).take(16).collect();
        let known = if known.is_empty() { String::new() } else { format!(", or use one of: {}", known.join(", ")) };
        let help = format!("give the agent `controls.{key} = {{ action = ... }}`{known}");
        self.lacks(at, &format!("has no action for {input}"), &help);
    }
}
