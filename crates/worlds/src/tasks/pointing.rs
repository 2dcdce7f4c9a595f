//! Pointing: move the cursor to A and press a key, then to B, then to A, and so on.
//!
//! The cursor starts on B, so every move is as long. A press ends its move, whether or not it is on the target.

use super::screen::{self, Display, Look, MIDDLE, Outline, SIZE, Screen, Thing};
use super::{control, millis, note, texts};
use crate::declaring::metric;
use crate::staging::{Staged, parameters, stage};
use mindwright_core::{
    Action, ActionKind, AgentId, Change, Count, Device, Diagnostic, Diagnostics, Effects, Ending, Field, Interface,
    Measures, ObjectId, Operand, Order, Place, Role, Scene, Setting, Share, Stage, Symbol, Symbols, Time, Type, Value,
    World, saved,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const CURSOR_WIDTH: u32 = 12;
/// The targets' colour, as an index into the screen's.
const BLUE: u8 = 2;

parameters! {
    distance: 400, 1..=800;
    width: 40, 1..=400;
    moves: 3, 1..=1_000_000;
}

pub fn load(settings: &Setting, problems: &mut Diagnostics) -> Option<Arc<dyn Stage>> {
    settings.allow_keys("the world `pointing`", &[&["name", "key", "labels"], Parameters::KEYS].concat(), problems);
    let parameters @ Parameters { distance, width, .. } = Parameters::read(settings, problems);
    let blamed = settings.get("width").or(settings.get("distance")).unwrap_or(settings);
    let targets = format!("targets {width} pixels wide and {distance} apart");
    if width >= distance {
        problems.push(blamed.error(format!("{targets} overlap")).help("make `distance` greater than `width`"));
    } else if distance + width > SIZE[0].into() {
        let help = format!("`distance` and `width` may add up to {}", SIZE[0]);
        problems.push(blamed.error(format!("{targets} do not fit on the screen")).help(help));
    }
    let key = texts(settings.get("key"), &["z"], problems).concat().to_lowercase();
    let labels = texts(settings.get("labels"), &["My_Point_A", "My_Point_B"], problems);
    (!problems.has_errors()).then(|| stage(Rules::new(parameters, key, labels)))
}

struct Rules {
    parameters: Parameters,
    key: String,
    interface: Interface,
    screen: Screen,
    point: Symbol,
    axes: [Symbol; 2],
    next: Symbol,
    /// A, B and the cursor, as they start.
    things: [Thing; 3],
}

impl Rules {
    fn new(parameters: Parameters, key: String, labels: Vec<String>) -> Rules {
        let (mut symbols, mut role) = (Symbols::default(), Role { name: "participant".into(), ..Role::default() });
        let screen = Screen::new(&mut symbols, &mut role);
        let [target, cursor, point, press] = ["target", "cursor", "point", "press"].map(|name| symbols.intern(name));
        let next = Field::new(&mut symbols, "next", Type::Flag, "whether it is the one to point to");
        screen.declare(&mut role, target, Count::Many, "One of the two points.", Some(next.clone()));
        screen.declare(&mut role, cursor, Count::One, "Where the participant points.", None);
        let axes = [("x", "left", SIZE[0]), ("y", "top", SIZE[1])].map(|(name, edge, most)| {
            Field::new(&mut symbols, name, Type::Number, &format!("pixels from the {edge}, from 0 to {most}"))
        });
        role.actions = vec![
            ActionKind { name: point, about: "Puts the cursor there.".into(), arguments: axes.to_vec() },
            ActionKind { name: press, about: "Ends a move, and yields whether it hit.".into(), arguments: Vec::new() },
        ];
        let axes = axes.map(|field| field.name);
        role.console.controls = vec![
            control(Device::Cursor, None, point, axes.into_iter().zip([Operand::X, Operand::Y]).collect()),
            control(Device::Key, Some(&key), press, Vec::new()),
            control(Device::Click, None, press, Vec::new()),
        ];
        let metrics = vec![
            metric("move_ms", "time for a move", "ms", false),
            metric("misses", "number of misses", "", false),
            metric("seconds", "total time", "s", false),
        ];
        let places = vec![Place { name: "miss".into(), label: "Where the last miss was".into() }];
        symbols.freeze();
        let interface = Interface { symbols, roles: vec![role], metrics, places, ..Interface::default() };
        let distance = parameters.distance as i32;
        let centre = |at: usize| [MIDDLE[0] - distance / 2 + distance * at as i32, MIDDLE[1]];
        let [a, b] = [0, 1].map(|at| {
            let (square, text) =
                (Look::white(centre(at), parameters.width as u32, Outline::Square), labels[at].clone());
            let look = Some(Look { colour: BLUE, text: Some(Value::Text(Arc::new(text))), ..square });
            Thing { object: ObjectId(at as u32), kind: target, look, fact: Some((next.name, Value::Flag(at == 0))) }
        });
        let look = Some(Look::white(centre(1), CURSOR_WIDTH, Outline::Cross));
        let things = [a, b, Thing { object: ObjectId(2), kind: cursor, look, fact: None }];
        Rules { parameters, key, interface, screen, point, axes, next: next.name, things }
    }
}

impl Staged for Rules {
    type State = State;

    fn interface(&self) -> &Interface {
        &self.interface
    }

    fn game(self: Arc<Self>, state: State) -> Box<dyn World> {
        Box::new(Game { rules: self, state })
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    started: bool,
    display: Display,
    moves: u32,
    misses: u32,
    last_press: Time,
    last_miss: Option<[i32; 2]>,
}

#[derive(Clone)]
struct Game {
    rules: Arc<Rules>,
    state: State,
}

impl Game {
    fn is_over(&self) -> bool {
        i64::from(self.state.moves) >= self.rules.parameters.moves
    }

    fn point(&mut self, now: Time, action: &Action, effects: &mut Effects) -> Ending {
        let [Some(x), Some(y)] = [0, 1].map(|axis| match action.argument(self.rules.axes[axis]) {
            Some(Value::Whole(along)) => Some((*along).clamp(0, SIZE[axis].into()) as i32),
            Some(Value::Number(along)) if !along.is_nan() => Some((along.round() as i32).clamp(0, SIZE[axis])),
            _ => None,
        }) else {
            return Ending::Failed;
        };
        note(effects, now, format_args!("cursor to {x}, {y}"));
        self.state.display.things[2].look.iter_mut().for_each(|look| look.centre = [x, y]);
        Ending::Done(None)
    }

    fn press(&mut self, now: Time, effects: &mut Effects) -> Ending {
        let (rules, state) = (&*self.rules, &mut self.state);
        let (goal, things) = (state.moves as usize % 2, &mut state.display.things);
        let [target, cursor] = [goal, 2].map(|at| things[at].look.as_ref().map_or(MIDDLE, |look| look.centre));
        let is_hit = (0..2).all(|axis| 2 * i64::from((cursor[axis] - target[axis]).abs()) <= rules.parameters.width);
        let (verdict, time) = (if is_hit { "hit" } else { "missed" }, millis(Time(now.0 - state.last_press.0)));
        note(effects, now, format_args!("key {}, {verdict} {} after {time} ms", rules.key, ["A", "B"][goal]));
        for (at, thing) in things[..2].iter_mut().enumerate() {
            thing.fact = Some((rules.next, Value::Flag(at != goal)));
        }
        (state.moves, state.last_press) = (state.moves + 1, now);
        if !is_hit {
            (state.misses, state.last_miss) = (state.misses + 1, Some(cursor));
        }
        Ending::Done(Some(Value::Flag(is_hit)))
    }
}

impl World for Game {
    fn step(
        &mut self,
        now: Time,
        orders: &[(AgentId, Order)],
        _: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic> {
        effects.joined.extend((!std::mem::replace(&mut self.state.started, true)).then_some(0));
        for (agent, order) in orders {
            let Order::Start(action) = order else { continue };
            let ending = match action.name {
                _ if self.is_over() => Ending::Failed,
                name if name == self.rules.point => self.point(now, action, effects),
                _ => self.press(now, effects),
            };
            effects.ended.push((*agent, action.id, ending));
        }
        effects.game_over = self.is_over();
        Ok(())
    }

    fn sense(&mut self, _: AgentId, changes: &mut Vec<Change>) {
        self.rules.screen.sense(&mut self.state.display, changes);
    }

    fn present(&mut self, _: AgentId, changes: &mut Vec<Change>) {
        self.rules.screen.present(&mut self.state.display, changes);
    }

    fn retell(&mut self, _: AgentId) {
        self.state.display.retell();
    }

    fn measure(&self, now: Time, measures: &mut Measures) {
        let state = &self.state;
        let each = if state.moves == 0 { millis(now) } else { millis(state.last_press) / f64::from(state.moves) };
        measures.metrics.copy_from_slice(&[each, state.misses.into(), now.seconds()]);
        measures.places[0] = state.last_miss.map(|point| point.map(|along| along as f32));
    }

    fn draw(&self) -> Option<Scene> {
        let State { display, moves, misses, .. } = &self.state;
        let standing = [format!("{moves} of {} moves", self.rules.parameters.moves), format!("{misses} missed")];
        Some(screen::draw(display, |thing| thing.fact.is_some(), standing))
    }

    fn reset(&mut self, _: u64) {
        self.state = State::default();
        self.state.display.things.extend_from_slice(&self.rules.things);
    }

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.state)
    }
}
