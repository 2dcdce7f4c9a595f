//! The items of a window: the features that each shows, and what a click on it does.

use super::text::Font;
use crate::engine::{Engine, seconds};
use crate::vision::geometry::bearing;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

/// Items at one place get their features in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Shape {
    Button,
    Image,
    #[default]
    Text,
    Line,
}

impl Shape {
    /// What comes before the number in an item's name.
    pub fn prefix(self) -> &'static str {
        ["BUTTON-VDI-", "image-vdi-", "TEXT-VDI-", "VV-"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Item {
    pub shape: Shape,
    /// The number in its name.
    pub number: u32,
    pub corner: [i64; 2],
    /// Where a line ends.
    pub end: [i64; 2],
    /// Width and height.
    pub size: [Val; 2],
    pub text: Val,
    pub font: Font,
    pub colour: Val,
    pub clickable: bool,
    /// A function, a command, or a list of one and its arguments; `nil` if it has none that is valid.
    pub action: Val,
}

/// Half of a whole number, rounded to even.
pub(super) fn half(whole: i64) -> i64 {
    (whole as f64 / 2.0).round_ties_even() as i64
}

impl Item {
    pub fn extent(&self, lisp: &Lisp) -> [f64; 2] {
        self.size.map(|length| lisp.as_f64(length).unwrap_or(0.0).clamp(-1e12, 1e12))
    }

    pub fn middle(&self, lisp: &Lisp) -> [i64; 2] {
        [0, 1].map(|axis| self.corner[axis] + (self.extent(lisp)[axis] / 2.0).round_ties_even() as i64)
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.size.iter().chain([&self.text, &self.colour, &self.action]));
    }

    /// A line's description. The reference offsets the y of its middle by the window's x.
    fn line(&self, lisp: &mut Lisp, [left, top]: [i64; 2]) -> Val {
        let ([x1, y1], [x2, y2]) = (self.corner, self.end);
        let slant = bearing((x2 - x1) as f64, (y2 - y1) as f64).to_degrees().round_ties_even() as i64;
        let from_upright = 90 - (180 - slant).rem_euclid(180);
        let [x, y] = [x1 + x2, y1 + y2].map(|sum| left + sum.div_euclid(2));
        let numbers = [from_upright, x, y, (x1 - x2).abs(), (y1 - y2).abs(), left + x1, top + y1, left + x2, top + y2];
        let holes: Vec<Val> = numbers.into_iter().map(Val::int).chain([self.colour]).collect();
        let text = "(isa (visual-location line) color $9 value $0 screen-x $1 screen-y $2 width $3 height $4
            end1-x (nil $5) end1-y (nil $6) end2-x (nil $7) end2-y (nil $8))";
        lisp.template(text, &holes)
    }
}

impl Engine {
    /// The descriptions of an item's features, in a window that has this `corner`.
    pub(super) fn descriptions(&mut self, lisp: &mut Lisp, item: &Item, corner: [i64; 2]) -> Res<Vec<Val>> {
        let ([x, y], [width, height]) =
            ([0, 1].map(|axis| Val::int(corner[axis] + item.middle(lisp)[axis])), item.size);
        let words = if matches!(item.shape, Shape::Text | Shape::Button) {
            self.lay_out(lisp, item, corner)?
        } else {
            Default::default()
        };
        let own = match item.shape {
            Shape::Text => None,
            Shape::Line => Some(item.line(lisp, corner)),
            Shape::Button => {
                let text =
                    "(isa (visual-location oval) screen-x $0 screen-y $1 width $2 height $3 value (oval $4) color $5)";
                let label = (!words.is_empty()).then_some(item.text).into();
                Some(lisp.template(text, &[x, y, width, height, label, item.colour]))
            }
            Shape::Image => {
                self.declare_images(lisp)?;
                let text = "(isa (visual-location image) value (image $4) screen-x $0 screen-y $1 width $2 height $3)";
                let label = lisp.string(lisp.princ(item.text));
                Some(lisp.template(text, &[x, y, width, height, label]))
            }
        };
        Ok(own.into_iter().chain(words.into_iter().map(|word| self.describe_word(lisp, word))).collect())
    }

    fn declare_images(&mut self, lisp: &mut Lisp) -> Res<()> {
        let name = lisp.internal("image");
        if self.model.chunks.find(name).is_none() {
            let definitions = lisp.template("((image name image))", &[]);
            self.define_chunks(lisp, definitions)?;
        }
        if !self.model.schema.types.contains_key(&name) {
            let definition = lisp.template("((image (:include visual-object)) (image t))", &[]);
            self.define_type(lisp, definition)?;
        }
        Ok(())
    }

    pub(super) fn is_action(&self, lisp: &Lisp, action: Val) -> bool {
        let callee = if action.is_cons() { lisp.first(action) } else { action };
        callee.is_true() && self.is_callable(lisp, callee)
    }

    /// Carries out the action of an item that is clicked at `offset` from its corner.
    pub(super) fn press(&mut self, lisp: &mut Lisp, item: &Item, offset: [Val; 2]) -> Res<()> {
        let (callee, arguments) = match (item.action, item.shape) {
            (Val::NIL, Shape::Button) => {
                return self.warn(lisp, "Button with no valid action clicked at time ~S.", &[seconds(self.clock)]);
            }
            (Val::NIL, _) => {
                let text = "Image ~s with no valid action clicked at position ~d,~d at time ~S.";
                return self.warn(lisp, text, &[item.text, offset[0], offset[1], seconds(self.clock)]);
            }
            (action, _) if action.is_cons() => (lisp.first(action), lisp.items(lisp.rest(action))?),
            (action, Shape::Button) => (action, Vec::new()),
            (action, _) => (action, vec![item.text, lisp.list(&offset)]),
        };
        self.invoke(lisp, callee, &arguments).map(drop)
    }
}
