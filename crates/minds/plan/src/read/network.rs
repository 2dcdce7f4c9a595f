//! Reads methods and the problem's network, and puts their subtasks in one order.

use super::names::Variables;
use super::syntax::Node;
use super::{Keys, Reader};
use crate::model::{At, Atom, Method, Named, ROOT};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const LISTS: [&str; 4] = [":ordered-subtasks", ":ordered-tasks", ":subtasks", ":tasks"];
const OTHERS: [&str; 4] = [":parameters", ":ordering", ":order", ":constraints"];

impl Reader<'_> {
    pub(super) fn method(&mut self, head: Node, items: &[Node]) -> Option<()> {
        let name = self.new_name(head, items, "method", |model, name| model.methods.find(name))?;
        let keys = self.keys(&items[1..], &[&[":task", ":precondition"], &LISTS[..], &OTHERS[..]].concat());
        let variables = self.parameter_list(&keys);
        let task = match keys.get(":task") {
            Some(task) => self.atom(task, true, &variables).map(|atom| (task, atom)),
            None => self.refuse(items[0], format!("the method `{name}` needs a `:task`")),
        };
        let method = self.network(&keys, variables, items[0].at(), &format!("the method `{name}`"));
        let (node, task) = task?;
        let head = task.head;
        if self.model.tasks[head].is_action {
            let message = format!("`{}` is an action, and only a `:task` has methods", self.model.tasks.name(head));
            return self.refuse(node, message);
        }
        let method = self.model.methods.add(name, Method { task, ..method });
        self.model.tasks[head].methods.push(method);
        Some(())
    }

    pub(super) fn problem_network(&mut self, head: Node, items: &[Node]) {
        let keys = self.keys(items, &[LISTS, OTHERS].concat());
        let variables = self.parameter_list(&keys);
        self.model.methods[ROOT] = self.network(&keys, variables, head.at(), "the problem");
        self.model.has_network = true;
    }

    fn network(&mut self, keys: &Keys, mut variables: Variables, at: At, owner: &str) -> Method {
        let mut conditions = self.conditions(keys.get(":precondition"), &mut variables, 0);
        conditions.extend(self.conditions(keys.get(":constraints"), &mut variables, 0));
        let lists: Vec<_> = LISTS.iter().filter_map(|key| Some((*key, keys.get(key)?))).collect();
        if let Some((_, second)) = lists.get(1) {
            self.complain(*second, format!("{owner} already has a list of subtasks"));
        }
        let (mut labels, mut subtasks, errors) = (Named::default(), Vec::new(), self.errors);
        for node in lists.first().map(|(_, list)| list.conjuncts()).unwrap_or_default() {
            let mut task = node;
            if let [label, inner] = node.items()[..]
                && let (Some(name), None) = (label.word(), inner.word())
            {
                if labels.find(name).is_some() {
                    self.complain(label, format!("there is already a subtask `{name}`"));
                }
                labels.add(name, subtasks.len());
                task = inner;
            }
            subtasks.push(self.atom(task, true, &variables).unwrap_or_default());
        }
        let mut later = vec![Vec::new(); subtasks.len()];
        if lists.first().is_some_and(|(key, _)| key.starts_with(":ordered")) {
            (1..subtasks.len()).for_each(|next| later[next - 1].push(next));
        }
        for node in [":ordering", ":order"].iter().filter_map(|key| keys.get(key)).flat_map(Node::conjuncts) {
            self.ordering(node, &labels).into_iter().for_each(|[first, second]| later[first].push(second));
        }
        let (written, is_partial) = sort(&later);
        if written.len() < subtasks.len() {
            self.report(self.model.error(at, format!("the ordering of {owner} goes round in a circle")));
        } else if is_partial && errors == self.errors {
            let message = format!("{owner} has a partial order, and only one order of its subtasks is tried");
            self.warn(at, message, "those with no order between them are done as written; use `:ordered-subtasks`");
        }
        let subtasks: Vec<Atom> = written.iter().map(|index| subtasks[*index as usize].clone()).collect();
        Method { scope: variables.into_scope(conditions, at), task: Atom::default(), subtasks, written, is_partial }
    }

    fn ordering(&mut self, node: Node, labels: &Named<usize>) -> Option<[usize; 2]> {
        let pair = match node.items()[..] {
            [sign, first, second] | [first, sign, second] if sign.is("<") => [first, second],
            _ => return self.refuse(node, "expected an ordering, such as `(< first second)`"),
        };
        let [first, second] = pair.map(|label| {
            let name = label.word().unwrap_or("(...)");
            let found = labels.find(name).map(|index| labels[index]);
            if found.is_none() && self.errors < super::MOST_ERRORS {
                let error = self.model.error(label.at(), format!("there is no subtask labelled `{name}`"));
                self.report(error.suggest(name, labels.names()));
            }
            found
        });
        Some([first?, second?])
    }
}

/// The allowed order that is nearest to the written one, and whether there are others. A cycle cuts it short.
fn sort(later: &[Vec<usize>]) -> (Vec<u32>, bool) {
    let mut waits = vec![0; later.len()];
    later.iter().flatten().for_each(|next| waits[*next] += 1);
    let mut ready: BinaryHeap<_> = (0..later.len()).filter(|index| waits[*index] == 0).map(Reverse).collect();
    let (mut order, mut is_partial) = (Vec::new(), false);
    while let Some(Reverse(index)) = ready.pop() {
        is_partial |= !ready.is_empty();
        order.push(index as u32);
        for &next in &later[index] {
            waits[next] -= 1;
            ready.extend((waits[next] == 0).then_some(Reverse(next)));
        }
    }
    (order, is_partial)
}
