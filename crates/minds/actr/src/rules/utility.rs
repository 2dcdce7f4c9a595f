//! Utilities: their noise, their learning from rewards, and `spp`.

use super::{RuleId, Utility};
use crate::engine::{Engine, milliseconds, seconds};
use mindwright_cognition::{learn_utility, logistic_noise, noise_bounds};
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Res, Val};

const PARAMETERS: [&str; 4] = [":u", ":at", ":reward", ":fixed-utility"];

impl Utility {
    pub(super) fn exactly(u: f32) -> Utility {
        Utility { u, scale: 0.0, word: 0 }
    }

    pub fn value(self) -> f32 {
        if self.scale == 0.0 { self.u } else { logistic_noise(self.scale, self.word as u32) + self.u }
    }

    /// The least and the most that its value can be.
    #[inline]
    pub(super) fn bounds(self) -> [f32; 2] {
        noise_bounds(self.scale, self.word as u32).map(|noise| noise + self.u)
    }
}

impl Engine {
    #[inline(always)]
    pub(super) fn compute_utility(&mut self, lisp: &mut Lisp, id: RuleId) -> Res<Utility> {
        let settings = &self.model.settings;
        let hooked = settings.utility_hook.is_true() || settings.utility_offsets.is_true();
        let utility = if hooked { Utility::exactly(self.hooked_utility(lisp, id)?) } else { self.draw_utility(id) };
        self.model.rules.merits[id as usize].utility = Some(utility);
        Ok(utility)
    }

    #[inline(always)]
    fn draw_utility(&mut self, id: RuleId) -> Utility {
        let (settings, u) = (&self.model.settings, self.model.rules.merits[id as usize].u);
        let scale = settings.utility_noise;
        let scale = if settings.subsymbolic && scale > 0.0 { scale } else { 0.0 };
        Utility { u, scale, word: if scale > 0.0 { self.random.word().into() } else { 0 } }
    }

    #[cold]
    fn hooked_utility(&mut self, lisp: &mut Lisp, id: RuleId) -> Res<f32> {
        let name = self.model.rules.name(id);
        if let Some(utility) = self.ask(lisp, self.model.settings.utility_hook, &[name])? {
            return Ok(utility);
        }
        let (own, offsets) =
            (self.draw_utility(id).value(), self.poll(lisp, self.model.settings.utility_offsets, &[name])?);
        Ok(own + offsets.into_iter().filter_map(|offset| lisp.as_f32(offset)).sum::<f32>())
    }

    pub fn propagate_reward(&mut self, lisp: &mut Lisp, reward: Val) -> Res<()> {
        let settings = self.model.settings;
        let say = |engine: &mut Engine, lisp: &mut Lisp, text: &str, arguments: &[Val]| {
            if settings.trace_utility { engine.trace(lisp, text, arguments) } else { Ok(()) }
        };
        let Some(size) = lisp.as_f32(reward) else {
            self.model.rules.history.clear();
            return say(self, lisp, "  Non-numeric reward clears utility learning history.", &[]);
        };
        if !(settings.subsymbolic && settings.utility_learning) {
            return self.warn(lisp, "Trigger-reward can only be used if utility learning is enabled.", &[]);
        }
        say(
            self,
            lisp,
            " Utility updates with Reward = ~f   alpha = ~f",
            &[reward, Val::single(settings.learning_rate)],
        )?;
        for (id, selected) in std::mem::take(&mut self.model.rules.history) {
            let Some(&merit) = self.model.rules.merits.get(id as usize) else { continue };
            let (name, elapsed) = (self.model.rules.name(id), seconds(self.clock - selected));
            if merit.fixed {
                say(self, lisp, "  Updating of production ~S skipped because it has a fixed utility", &[name])?;
                continue;
            }
            let given = self.ask(lisp, settings.reward_hook, &[name, reward, elapsed])?;
            let earned = given.unwrap_or(size - lisp.as_f32(elapsed).unwrap_or(0.0));
            let u = learn_utility(merit.u, earned, settings.learning_rate);
            self.model.rules.merits.get_mut(id as usize).into_iter().for_each(|merit| merit.u = u);
            let text = "  Updating utility of production ~S~%   U(n-1) = ~f   R(n) = ~f \
                [~:[~f - ~f seconds since selection~;~2*from reward-hook function~]]~%   U(n) = ~f";
            let [old, earned, u] = [merit.u, earned, u].map(Val::single);
            say(self, lisp, text, &[name, old, earned, given.is_some().into(), reward, elapsed, u])?;
        }
        Ok(())
    }

    /// Prints the parameters `names` of a rule and gives their values; with no names, prints all that apply.
    pub fn show_merit(&mut self, lisp: &mut Lisp, id: RuleId, names: &[String]) -> Res<Vec<Val>> {
        let (merit, name, settings) =
            (self.model.rules.merits[id as usize], self.model.rules.name(id), self.model.settings);
        self.say(lisp, "Parameters for production ~S:", &[name])?;
        let learning = settings.subsymbolic && settings.utility_learning;
        let usual = [
            (":utility", settings.subsymbolic),
            (":u ", true),
            (":at", true),
            (":reward", learning),
            (":fixed-utility", learning),
        ];
        let usual = usual.into_iter().filter(|(_, shown)| *shown && names.is_empty()).map(|(label, _)| label);
        let mut values = Vec::new();
        for label in usual.chain(names.iter().map(String::as_str)) {
            let value = match &*label.trim_end().to_uppercase() {
                ":NAME" => name,
                ":UTILITY" => merit.utility.map(|utility| Val::single(utility.value())).into(),
                ":U" => Val::single(merit.u),
                ":AT" => seconds(merit.action_time),
                ":REWARD" => merit.reward,
                ":FIXED-UTILITY" => merit.fixed.into(),
                _ => self.no_such_merit(lisp, label)?,
            };
            let directive = if lisp.is_number(value) { "~6,3F" } else { "~6@s" };
            self.say(lisp, &format!(" {} {directive}", crate::output::literal(label)), &[value])?;
            values.push(value);
        }
        Ok(values)
    }

    fn no_such_merit(&mut self, lisp: &mut Lisp, name: &str) -> Res<Val> {
        let problem = Diagnostic::error(format!("a rule has no parameter `{}` that can be set", name.to_lowercase()));
        self.report(lisp, 0, problem.suggest(name, PARAMETERS));
        let name = lisp.string(name.trim_start_matches(':'));
        self.warn(lisp, "NO PARAMETER ~A DEFINED FOR PRODUCTIONS.", &[name]).map(|()| lisp.keyword("ERROR"))
    }

    pub fn set_merit(&mut self, lisp: &mut Lisp, id: RuleId, name: Val, value: Val) -> Res<Val> {
        self.resolve_now();
        let value = if lisp.word(lisp.first(value)) == "QUOTE" { lisp.second(value) } else { value };
        let (number, flag) = (lisp.as_f32(value), value == Val::T || value.is_nil());
        let merit = &mut self.model.rules.merits[id as usize];
        let wanted = match (lisp.word(name), number) {
            (":U", Some(u)) => return Ok((merit.u = u, value).1),
            (":AT", Some(0.0..)) => {
                merit.action_time = milliseconds(lisp, value)?;
                return Ok(seconds(merit.action_time));
            }
            (":REWARD", _) if !self.model.settings.utility_learning => {
                return self.refuse(lisp, "PARAMETER REWARD CAN ONLY BE SET WHEN UL IS T.", &[]);
            }
            (":REWARD", _) if flag || number.is_some() => return Ok((merit.reward = value, value).1),
            (":FIXED-UTILITY", _) if flag => return Ok((merit.fixed = value.is_true(), value).1),
            (":U", _) => "A NUMBER",
            (":AT", _) => "A POSITIVE NUMBER",
            (":REWARD", _) => "A NUMBER, T, OR NIL",
            (":FIXED-UTILITY", _) => "T OR NIL",
            _ => return self.no_such_merit(lisp, &lisp.show(name)),
        };
        self.refuse(lisp, &format!("PARAMETER ~A CANNOT TAKE VALUE ~S BECAUSE IT MUST BE {wanted}."), &[name, value])?;
        Ok(lisp.keyword("ERROR"))
    }
}
