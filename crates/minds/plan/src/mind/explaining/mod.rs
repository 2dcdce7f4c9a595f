//! What the mind tells of itself: its parts, its plan and facts, what it does, and why a method is not used.
//!
//! A task and its method count as having run when the plan comes to them, not when a search tries them.

mod inspection;
mod notes;
mod trial;
mod why_not;

pub use inspection::inspect;

use crate::model::{Model, ROOT};
use mindwright_core::explain::{Outline, Part};

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Task(u32),
    Method(u32),
}

impl Piece {
    /// A method that has the name of a task or an action is `TASK/METHOD`.
    fn id(self, model: &Model) -> String {
        match self {
            Piece::Task(task) => model.tasks.name(task).into(),
            Piece::Method(method) => match model.methods.name(method) {
                name if model.tasks.find(name).is_none() => name.into(),
                name => format!("{}/{name}", model.tasks.name(model.methods[method].task.head)),
            },
        }
    }

    fn find(model: &Model, id: &str) -> Option<Piece> {
        let task = model.tasks.find(id).filter(|task| *task != ROOT).map(Piece::Task);
        let method = || model.methods.find(id).or_else(|| model.methods.find(id.rsplit_once('/')?.1));
        task.or_else(|| method().filter(|method| *method != ROOT).map(Piece::Method))
    }
}

pub fn outline(model: &Model, outline: &mut Outline) {
    let mut parts = Vec::new();
    for (number, task) in model.tasks.iter().filter(|(number, _)| *number != ROOT) {
        let (id, kind) = (Piece::Task(number).id(model), if task.is_action { "action" } else { "task" });
        parts.push(Part {
            id: id.clone(),
            kind,
            label: id.clone(),
            parent: None,
            at: Some(model.locate(task.scope.at)),
        });
        parts.extend(task.methods.iter().map(|&method| Part {
            id: Piece::Method(method).id(model),
            kind: "method",
            label: model.methods.name(method).into(),
            parent: Some(id.clone()),
            at: Some(model.locate(model.methods[method].scope.at)),
        }));
    }
    outline.add("task network", parts);
}
