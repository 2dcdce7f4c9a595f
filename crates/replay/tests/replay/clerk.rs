//! A small mind for the meadow, where ticks are 50 ms apart and hunger is the tick's last digit.
//!
//! It wakes once. At each tick it looks, and eats if its hunger is at least the number in its file; it never sleeps.
//! Eating starts `job` if it has such a delegate, and otherwise a move. With a second number, it faults at that tick.
//! It has one memory, `feast`, which no outline or store shows.

use mindwright_battery::meadow;
use mindwright_core::explain::*;
use mindwright_core::*;
use mindwright_lab::Scenario;
use std::sync::Arc;

/// With this number it eats at every tick, thinks more about it, and tells of it 20 ms late in the action's own words.
const ECHOING: i64 = -1;

#[derive(Clone)]
struct Clerk {
    source: Arc<Source>,
    least: i64,
    fatal: Option<i64>,
    tick: Option<i64>,
    hunger: i64,
}

impl Blueprint for Clerk {
    fn spawn(&self, _: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(self.clone()))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        let (tick, hunger) = saved::decode(saved)?;
        Ok(Box::new(Clerk { tick, hunger, ..self.clone() }))
    }

    fn outline(&self, outline: &mut Outline) {
        let at = Some(self.source.locate(0..1));
        let part = |id: &str| Part { id: id.into(), kind: "habit", label: id.into(), parent: None, at: at.clone() };
        outline.add("clerk", ["wake", "look", "eat", "sleep"].map(part).into());
    }
}

impl Mind for Clerk {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        let (before, own) = (self.tick, |name: &str| Link::Own(name.into()));
        for change in step.changes {
            match change {
                Change::Add { attribute, value: Value::Whole(value), .. }
                | Change::Set { attribute, value: Value::Whole(value), .. } => match step.symbols.name(*attribute) {
                    "tick" => self.tick = Some(*value),
                    _ => self.hunger = *value,
                },
                Change::Ended { .. } if step.role.task(step.symbols).is_some() => {
                    step.verdict = Some(Ending::Done(None))
                }
                _ => {}
            }
        }
        if self.tick == before || step.verdict.is_some() {
            return Ok(None);
        } else if self.tick == self.fatal {
            return Err(Diagnostic::error("the clerk fainted"));
        }
        let (hunger, least) = (self.hunger, self.least);
        let started = (hunger >= least).then(|| match step.role.action_named("job", step.symbols) {
            Ok(job) => step.start(job.name, Arguments::new()),
            Err(_) => {
                let [name, way, north] = ["move", "direction", "north"].map(|name| step.symbols.intern(name));
                step.start(name, [(way, Value::Word(north))].into_iter().collect())
            }
        });
        let (started, Some(trace)) = (started.transpose()?, &mut step.trace) else { return Ok(None) };
        if before.is_none() {
            trace.note(|| Note::new("day", "wakes").of("wake").lying(Stretch::Begins).making(own("plan")));
        }
        trace.note(|| Note::new("eyes", "looks").of("look").lying(Stretch::Took(Time(10_000))).making(own("sight")));
        let test = |least: i64| {
            let (text, actual) = (format!("hunger >= {least}"), format!("hunger is {hunger}"));
            Condition { text, holds: hunger >= least, actual, at: None }
        };
        if let Some(id) = started.filter(|_| least == ECHOING) {
            let ago = Time(20_000);
            trace.note(|| Note::new("mind", "wonders").making(own("doubt")).using(own("plan")));
            trace.note(|| Note { ago, ..Note::new("mind", "resolves").making(own("will")).using(own("doubt")) });
            let note = Note { ago, ..Note::new("legs", "starts (move north)").of("eat").making(Link::Action(id)) };
            trace.note(|| note.using(own("will")).using(own("sight")).using(own("plan")));
            return Ok(None);
        }
        match started {
            Some(id) => trace.note_with(
                || Note::new("mouth", "eats").of("eat").making(Link::Action(id)).using(own("sight")).using(own("plan")),
                || Reason { conditions: vec![test(least)], ..Reason::default() },
            ),
            None if trace.why_not() == Some("eat") => {
                let conditions = Vec::from_iter((1..=hunger + 1).map(test));
                trace.miss(Miss { summary: "it was not hungry enough".into(), conditions, ..Miss::default() });
            }
            None => {}
        }
        if let Some(asked) = trace.why_not().filter(|id| !["wake", "look", "eat", "sleep"].contains(id)) {
            let conditions = Vec::from_iter((asked == "feast" && hunger == 9).then(|| test(10)));
            trace.miss(Miss { summary: "it does not recall that".into(), conditions, ..Miss::default() });
        }
        Ok(None)
    }

    fn reset(&mut self, _: u64) -> Result<(), Diagnostic> {
        self.tick = None;
        Ok(())
    }

    fn cycles(&self) -> u64 {
        0
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&(self.tick, self.hunger))
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        inspection.store("belly", [self.hunger], |hunger| Item::new("hunger", hunger.to_string()));
    }
}

fn load(request: &MindRequest<'_>, _: &mut Diagnostics) -> Option<Arc<dyn Blueprint>> {
    let mut numbers = request.source.text().split(' ').map(|number| number.parse().unwrap());
    let (least, fatal) = (numbers.next()?, numbers.next());
    Some(Arc::new(Clerk { source: request.source.clone(), least, fatal, tick: None, hunger: 0 }))
}

pub fn parse(text: &str, main: &str) -> Scenario {
    let registry = Registry::default().with_mind("clerk", load).with_world("meadow", |request, _| {
        let [foragers, ticks] = ["foragers", "ticks"].map(|key| request.settings.get(key).unwrap().whole(0).unwrap());
        Some(meadow::stage(foragers as usize, ticks))
    });
    let registry = registry.with_mind("dab", |_, _| Some(Arc::new(mindwright_battery::Dabbler)));
    let registry = registry.with_world("yard", |_, _| Some(mindwright_battery::yard::stage(Default::default())));
    let files = [("main.clerk", main), ("glutton.clerk", "0"), ("any.dab", "")];
    let shelf =
        Shelf::holding("/here", files.iter().map(|(name, text)| (name.to_string(), Source::new(name, text))).collect());
    Scenario::parse("test", Source::new("test.toml", text), shelf, registry, &[]).unwrap_or_else(|it| panic!("{it}"))
}

/// Two clerks for so many ticks. `main` is their file, and `more` goes on from their entry.
pub fn meadow(ticks: u64, main: &str, more: &str) -> Scenario {
    let world = "world = { name = 'meadow', foragers = 2, ticks = '{ticks}' }";
    let parameters = format!("parameters = {{ ticks = {ticks}, who = 'main' }}");
    parse(
        &format!(
            "time_limit_s = 1e6\n{world}\n{parameters}\n[[agents]]\nrole = 'forager'\nmind = '{{who}}.clerk'\n{more}"
        ),
        main,
    )
}
