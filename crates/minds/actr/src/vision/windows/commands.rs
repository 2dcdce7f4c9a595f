//! The commands that open windows and make, show, change and remove their items.
//!
//! A program names a window by its device list or its title, and an item by a list of that title and the item's name.

use super::items::{Item, Shape};
use super::text::{Font, pieces};
use super::{ItemId, Window, WindowId, device_list};
use crate::commands::{ANY, Command, function, optional};
use crate::engine::Engine;
use crate::motor::is_named;
use mindwright_lisp::{Lisp, Res, Val};

const WINDOW: [&str; 5] = [":WIDTH", ":HEIGHT", ":X", ":Y", ":VISIBLE"];
const TEXT: [&str; 6] = [":X", ":Y", ":COLOR", ":FONT-SIZE", ":HEIGHT", ":WIDTH"];
const IMAGE: [&str; 6] = [":X", ":Y", ":WIDTH", ":HEIGHT", ":ACTION", ":CLICKABLE"];
const TEXT_CHANGES: [&str; 7] = [":X", ":Y", ":TEXT", ":HEIGHT", ":WIDTH", ":FONT-SIZE", ":COLOR"];
const BUTTON: [&str; 7] = [":X", ":Y", ":TEXT", ":HEIGHT", ":WIDTH", ":ACTION", ":COLOR"];

pub(super) const TABLE: &[Command] = &[
    function("open-exp-window", 1, ANY, open).keyed(&WINDOW).anytime(),
    function("close-exp-window", 0, 1, |e, l, a| match e.window_meant(l, optional(a, 0))? {
        Some(window) => e.close_window(l, window).map(|()| Val::T),
        None => e.warn(l, "Could not close window ~s", &[optional(a, 0)]).map(|()| Val::NIL),
    })
    .anytime(),
    function("close-all-exp-windows", 0, 0, |e, l, _| {
        let all: Vec<WindowId> = e.windows.open.iter().rev().map(|window| window.id).collect();
        all.iter().try_for_each(|window| e.close_window(l, *window)).map(|()| l.list(&vec![Val::T; all.len()]))
    })
    .anytime(),
    function("select-exp-window", 0, 1, |e, l, a| match e.window_meant(l, optional(a, 0))? {
        Some(_) => Ok(Val::T),
        None => e.warn(l, "Select-exp-window failed.", &[]).map(|()| Val::NIL),
    })
    .anytime(),
    function("clear-exp-window", 0, 1, |e, l, a| match e.window_for(l, optional(a, 0), "clear-exp-window")? {
        Some(window) => e.hide_items(l, window, |_| true).map(|()| Val::T),
        None => Ok(Val::NIL),
    })
    .anytime(),
    function("visible-virtuals-available?", 0, 0, |_, _, _| Ok(Val::NIL)).anytime(),
    function("add-items-to-exp-window", 1, ANY, |e, l, a| move_items(e, l, a, true)).anytime(),
    function("remove-items-from-exp-window", 1, ANY, |e, l, a| move_items(e, l, a, false)).anytime(),
    function("create-text-for-exp-window", 2, ANY, |e, l, a| text(e, l, a, false)).keyed(&TEXT).anytime(),
    function("add-text-to-exp-window", 2, ANY, |e, l, a| text(e, l, a, true)).keyed(&TEXT).anytime(),
    function("create-button-for-exp-window", 1, ANY, |e, l, a| button(e, l, a, false)).keyed(&BUTTON).anytime(),
    function("add-button-to-exp-window", 1, ANY, |e, l, a| button(e, l, a, true)).keyed(&BUTTON).anytime(),
    function("create-line-for-exp-window", 3, 4, |e, l, a| line(e, l, a, false)).anytime(),
    function("add-line-to-exp-window", 3, 4, |e, l, a| line(e, l, a, true)).anytime(),
    function("create-image-for-exp-window", 3, ANY, |e, l, a| image(e, l, a, false)).keyed(&IMAGE).anytime(),
    function("add-image-to-exp-window", 3, ANY, |e, l, a| image(e, l, a, true)).keyed(&IMAGE).anytime(),
    function("modify-text-for-exp-window", 1, ANY, modify_text).keyed(&TEXT_CHANGES).anytime(),
    function("modify-button-for-exp-window", 1, ANY, modify_button).keyed(&BUTTON).anytime(),
    function("modify-line-for-exp-window", 3, 4, modify_line).anytime(),
];

const FURTHEST: i64 = 1 << 40;

fn pixel(lisp: &Lisp, value: Val) -> Res<i64> {
    let whole = value.as_int().filter(|whole| whole.abs() <= FURTHEST);
    whole.map_or_else(|| lisp.expected("a whole number of pixels", value), Ok)
}

fn corner(lisp: &Lisp, given: [Option<Val>; 2], otherwise: [i64; 2]) -> Res<[i64; 2]> {
    let [x, y] = [0, 1].map(|axis| given[axis].map_or(Ok(otherwise[axis]), |value| pixel(lisp, value)));
    Ok([x?, y?])
}

/// The nearest pixel to a list of two numbers.
fn end_point(lisp: &Lisp, list: Val) -> Option<[i64; 2]> {
    let [x, y] = [lisp.first(list), lisp.second(list)]
        .map(|value| lisp.as_f64(value).map(|number| (number.round_ties_even() as i64).clamp(-FURTHEST, FURTHEST)));
    Some([x?, y?]).filter(|_| lisp.iter(list).take(3).count() == 2)
}

/// A colour may be given as a string.
fn colour(lisp: &mut Lisp, given: Option<Val>, otherwise: &str) -> Val {
    let name = match given.map(|given| lisp.as_str(given).ok_or(given)) {
        Some(Err(colour)) => return colour,
        Some(Ok(text)) => text.split_whitespace().next().unwrap_or(otherwise).to_uppercase(),
        None => return lisp.intern(otherwise),
    };
    lisp.intern(&name)
}

impl Engine {
    /// The window that `reference` stands for; nothing, after a warning, if there is none.
    fn window_meant(&mut self, lisp: &mut Lisp, reference: Val) -> Res<Option<WindowId>> {
        // A device that was made here holds the window's own title.
        let third = lisp.second(lisp.rest(reference));
        if let Some(window) = self.windows.open.iter().find(|window| window.title == third) {
            return Ok(Some(window.id));
        }
        let is_device =
            is_named(lisp, lisp.first(reference), "vision") && is_named(lisp, lisp.second(reference), "exp-window");
        let title = if is_device { third } else { reference };
        let text = match (self.windows.titled(lisp, title), &self.windows.open[..]) {
            (Some(window), _) => return Ok(Some(window.id)),
            _ if lisp.is_keyword(reference) => {
                let problem = mindwright_core::Diagnostic::error("this call does not start with a window");
                let help = "ACT-R 7 takes the window first, as in `(add-text-to-exp-window window \"text\" :x 10)`";
                self.report(lisp, 0, problem.help(help));
                return self.warn(lisp, "~s is not a reference to an open window.", &[reference]).map(|()| None);
            }
            _ if lisp.as_str(reference).is_some() => "~s is not the title of an open window.",
            _ if reference.is_true() => "~s is not a reference to an open window.",
            (_, [only]) => return Ok(Some(only.id)),
            (_, []) => "There is no window to use in the AGI so a nil reference will not work.",
            _ => "There is more than one window to use in the AGI so a nil reference will not work.",
        };
        self.refuse(lisp, text, &[reference]).map(|_| None)
    }

    fn window_for(&mut self, lisp: &mut Lisp, reference: Val, purpose: &str) -> Res<Option<WindowId>> {
        let window = self.window_meant(lisp, reference)?;
        if window.is_none() {
            self.warn(lisp, &format!("No window available for {purpose}."), &[])?;
        }
        Ok(window)
    }

    fn item_meant(&self, lisp: &Lisp, reference: Val) -> Option<(WindowId, ItemId, Item)> {
        let (window, name) = (self.windows.titled(lisp, lisp.first(reference))?, lisp.as_str(lisp.second(reference))?);
        let (prefix, number) = name.split_at(name.rfind('-')? + 1);
        let number: u32 = number.parse().ok()?;
        let is_it = |item: &Item| item.number == number && item.shape.prefix().eq_ignore_ascii_case(prefix);
        window.items.iter().rposition(is_it).map(|index| (window.id, index as ItemId, window.items[index]))
    }

    /// Makes an item for a window, and perhaps shows it. Gives what programs know it by.
    fn create_item(&mut self, lisp: &mut Lisp, reference: Val, mut item: Item, shown: bool) -> Res<Val> {
        let purpose = ["creating a button", "creating an image", "creating a text item", "adding a line"];
        let Some(id) = self.window_for(lisp, reference, purpose[item.shape as usize])? else { return Ok(Val::NIL) };
        lisp.account(size_of::<Item>())?;
        let count = &mut self.windows.named[item.shape as usize];
        item.number = std::mem::replace(count, count.wrapping_add(1));
        let Some(Window { title, items, .. }) = self.windows.get_mut(id) else { return Ok(Val::NIL) };
        let (title, index) = (*title, items.len() as ItemId);
        items.push(item);
        if shown {
            self.show_items(lisp, id, &[index])?;
        }
        let mut name = String::with_capacity(16);
        name.push_str(item.shape.prefix());
        name.push_str(itoa::Buffer::new().format(item.number));
        let name = lisp.string(name);
        Ok(lisp.list(&[title, name]))
    }
}

fn open(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (title, given) = (arguments[0], lisp.keywords(&arguments[1..], WINDOW)?);
    if lisp.as_str(title).is_none() {
        return engine.refuse(lisp, "Experiment window title must be a string, but ~s was specified.", &[title]);
    }
    let numbers = [0, 1, 2, 3].map(|index| given[index].unwrap_or(Val::int(300)));
    if let Some(index) = numbers.iter().position(|value| !lisp.is_number(*value)) {
        let text =
            format!("Cannot create an experiment window with value ~s for the {} parameter.", &WINDOW[index][1..]);
        return engine.refuse(lisp, &text, &[numbers[index]]);
    }
    let corner = [pixel(lisp, numbers[2])?, pixel(lisp, numbers[3])?];
    let size = [numbers[0], numbers[1]].map(|length| lisp.as_f64(length).unwrap_or(0.0));
    if let Some(old) = engine.windows.titled(lisp, title) {
        engine.close_window(lisp, old.id)?;
    }
    if given[4].is_none_or(Val::is_true) {
        engine.warn(
            lisp,
            "No handler available for displaying a visible window.  Using a virtual window instead.",
            &[],
        )?;
    }
    lisp.account(size_of::<Window>())?;
    engine.watch_clicks(lisp)?;
    let windows = &mut engine.windows;
    windows.opened = windows.opened.wrapping_add(1);
    windows.open.push(Window {
        id: WindowId(windows.opened),
        title,
        corner,
        size,
        items: Vec::new(),
        shown: Vec::new(),
    });
    Ok(device_list(lisp, title))
}

fn move_items(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val], adds: bool) -> Res<Val> {
    let (command, done) =
        if adds { ("add-items-to-exp-window", "added") } else { ("remove-items-from-exp-window", "removed") };
    let Some(window) = engine.window_for(lisp, arguments[0], command)? else { return Ok(Val::NIL) };
    let found: Option<Vec<_>> = arguments[1..].iter().map(|item| engine.item_meant(lisp, *item)).collect();
    let is_shown = |item: &ItemId| engine.windows.get(window).is_some_and(|window| window.shown.contains(item));
    let fault = match found {
        None => "invalid",
        Some(found) if found.iter().any(|(owner, item, _)| *owner != window || is_shown(item) == adds) => {
            "existing but invalid"
        }
        Some(found) => {
            let items: Vec<ItemId> = found.iter().map(|(_, item, _)| *item).collect();
            let moved = if adds {
                engine.show_items(lisp, window, &items)
            } else {
                engine.hide_items(lisp, window, |item| items.contains(&item))
            };
            return moved.map(|()| Val::T);
        }
    };
    engine.refuse(lisp, &format!("One or more {fault} items in call to {command}.  No items {done}."), &[])
}

fn text(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val], shown: bool) -> Res<Val> {
    let [x, y, tint, points, ..] = lisp.keywords(&arguments[2..], TEXT)?;
    let text = arguments[1];
    if lisp.as_str(text).is_none() {
        return engine.refuse(
            lisp,
            "Text must be a string in create-text-for-exp-window. Cannot create with ~s.",
            &[text],
        );
    }
    let font = points.and_then(|points| lisp.as_f64(points)).map(Font::sized).unwrap_or_default();
    let item = Item {
        corner: corner(lisp, [x, y], [0; 2])?,
        text,
        font,
        colour: colour(lisp, tint, "BLACK"),
        ..Item::default()
    };
    engine.create_item(lisp, arguments[0], item, shown)
}

fn button(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val], shown: bool) -> Res<Val> {
    let [x, y, text, height, width, action, tint] = lisp.keywords(&arguments[1..], BUTTON)?;
    let text = text.unwrap_or_else(|| lisp.string(""));
    if lisp.as_str(text).is_none() {
        return engine.refuse(
            lisp,
            "Text must be a string in create-button-for-exp-window. Cannot create with ~s.",
            &[text],
        );
    }
    let item = Item {
        shape: Shape::Button,
        corner: corner(lisp, [x, y], [0; 2])?,
        size: [width.unwrap_or(Val::int(60)), height.unwrap_or(Val::int(18))],
        text,
        colour: colour(lisp, tint, "GRAY"),
        clickable: true,
        action: action.filter(|action| engine.is_action(lisp, *action)).into(),
        ..Item::default()
    };
    engine.create_item(lisp, arguments[0], item, shown)
}

fn line(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val], shown: bool) -> Res<Val> {
    let (Some(corner), Some(end)) = (end_point(lisp, arguments[1]), end_point(lisp, arguments[2])) else {
        let text = "Start and end points for a line must be 2 element lists.  Cannot create a line given ~s and ~s.";
        return engine.refuse(lisp, text, &arguments[1..3]);
    };
    let colour = colour(lisp, arguments.get(3).copied(), "BLACK");
    engine.create_item(lisp, arguments[0], Item { shape: Shape::Line, corner, end, colour, ..Item::default() }, shown)
}

fn image(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val], shown: bool) -> Res<Val> {
    let [x, y, width, height, action, clickable] = lisp.keywords(&arguments[3..], IMAGE)?;
    let item = Item {
        shape: Shape::Image,
        corner: corner(lisp, [x, y], [0; 2])?,
        size: [width, height].map(|length| length.unwrap_or(Val::int(50))),
        text: arguments[1],
        clickable: clickable.is_none_or(Val::is_true),
        action: action.filter(|action| engine.is_action(lisp, *action)).into(),
        ..Item::default()
    };
    let named = shown && arguments[0].is_symbol() && arguments[0].is_true();
    let window = if named { lisp.string(lisp.name(arguments[0]).to_owned()) } else { arguments[0] };
    engine.create_item(lisp, window, item, shown)
}

/// The item that a `modify` command is about; nothing, after a warning, if there is none of that shape.
fn subject(
    engine: &mut Engine,
    lisp: &mut Lisp,
    reference: Val,
    shape: Shape,
) -> Res<Option<(WindowId, ItemId, Item)>> {
    let found = engine.item_meant(lisp, reference).filter(|(_, _, item)| item.shape == shape);
    if found.is_none() {
        let what = format!("{shape:?}").to_lowercase();
        let text = format!("Could not modify {what} ~s because it does not refer to an existing interface item.");
        engine.refuse(lisp, &text, &[reference])?;
    }
    Ok(found)
}

/// Drops, with a warning, each option of a `modify` command that has the wrong type. The last of them is its colour.
fn vet(
    engine: &mut Engine,
    lisp: &mut Lisp,
    what: &str,
    given: [Option<Val>; 7],
    sixth: &str,
) -> Res<[Option<Val>; 7]> {
    let mut given = given.map(|value| value.and_then(Val::some));
    for (value, name) in given.iter_mut().zip(["X", "y", "Text", "Height", "Width", sixth]) {
        let (fits, wanted) = match (name, Val::from(*value)) {
            ("Text", value) => (lisp.as_str(value).is_some(), "a string"),
            ("Action", value) => (engine.is_action(lisp, value), "a valid command"),
            (_, value) => (lisp.is_number(value), "a number"),
        };
        if let Some(wrong) = value.take_if(|_| !fits) {
            let text = format!("{name} parameter in modify-{what}-for-exp-window must be {wanted} but given ~s.");
            engine.refuse(lisp, &text, &[wrong])?;
        }
    }
    given[6] = given[6].map(|tint| colour(lisp, Some(tint), "BLACK"));
    Ok(given)
}

/// How many words and gaps a new text has, if there is one.
fn count_pieces(engine: &Engine, lisp: &Lisp, text: Option<Val>) -> Option<usize> {
    Some(pieces(lisp.as_str(text?)?, &engine.model.vision.word_characters).len())
}

fn modify_text(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let given = lisp.keywords(&arguments[1..], TEXT_CHANGES)?;
    let Some((window, id, mut item)) = subject(engine, lisp, arguments[0], Shape::Text)? else { return Ok(Val::NIL) };
    let given @ [x, y, text, _, _, points, colour] = vet(engine, lisp, "text", given, "Font-size")?;
    if given.iter().all(Option::is_none) {
        return Ok(arguments[0]);
    }
    let has_lines = text.and_then(|text| lisp.as_str(text)).is_some_and(|text| text.contains('\n'));
    let splits = has_lines || count_pieces(engine, lisp, text) > Some(1);
    if engine.count_features(lisp, window, id)?.is_some_and(|count| count != 1 || splits) {
        return engine.refuse(lisp, "Cannot modify a text item which has or will have multiple features.", &[]);
    }
    item.corner = corner(lisp, [x, y], item.corner)?;
    item.font = points.and_then(|points| lisp.as_f64(points)).map_or(item.font, Font::sized);
    (item.text, item.colour) = (text.unwrap_or(item.text), colour.unwrap_or(item.colour));
    engine.replace_item(lisp, window, id, item).map(|()| arguments[0])
}

fn modify_button(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let given = lisp.keywords(&arguments[1..], BUTTON)?;
    let Some((window, id, mut item)) = subject(engine, lisp, arguments[0], Shape::Button)? else { return Ok(Val::NIL) };
    let [x, y, text, height, width, action, colour] = vet(engine, lisp, "button", given, "Action")?;
    match (engine.count_features(lisp, window, id)?, count_pieces(engine, lisp, text)) {
        (Some(3..), _) => return engine.refuse(lisp, "Cannot modify a button item which has multi-word text.", &[]),
        (Some(features), Some(words)) if features != words + 1 => {
            return engine.refuse(lisp, "Cannot modify a button item which requires adding or removing features.", &[]);
        }
        _ => {}
    }
    item.corner = corner(lisp, [x, y], item.corner)?;
    item.size = [width.unwrap_or(item.size[0]), height.unwrap_or(item.size[1])];
    (item.text, item.action, item.colour) =
        (text.unwrap_or(item.text), action.unwrap_or(item.action), colour.unwrap_or(item.colour));
    engine.replace_item(lisp, window, id, item).map(|()| arguments[0])
}

fn modify_line(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let Some((window, id, mut item)) = subject(engine, lisp, arguments[0], Shape::Line)? else { return Ok(Val::NIL) };
    let mut ends = [None; 2];
    for ((end, given), name) in ends.iter_mut().zip(&arguments[1..]).zip(["start", "end"]) {
        *end = end_point(lisp, *given);
        if end.is_none() && given.is_true() {
            engine.refuse(
                lisp,
                &format!("Invalid {name}-point ~s specified for modify-line-for-exp-window."),
                &[*given],
            )?;
        }
    }
    let tint = optional(arguments, 3).some().map(|tint| colour(lisp, Some(tint), "BLACK"));
    if ends != [None; 2] || tint.is_some() {
        (item.corner, item.end) = (ends[0].unwrap_or(item.corner), ends[1].unwrap_or(item.end));
        item.colour = tint.unwrap_or(item.colour);
        engine.replace_item(lisp, window, id, item)?;
    }
    Ok(arguments[0])
}
