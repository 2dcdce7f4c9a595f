//! Gathers the trees and node models of a file and of all that it includes.

use super::Report;
use super::xml::{self, Attribute, Element};
use mindwright_core::{Diagnostic, Map, MindRequest, Set, Shelf, Source};
use std::sync::Arc;

const DEEPEST_INCLUDE: usize = 64;

#[derive(Default)]
pub struct Library {
    pub elements: Vec<Element>,
    /// Each `BehaviorTree`, by its ID.
    pub trees: Map<String, usize>,
    /// Each element of a `TreeNodesModel`, by whether it is a subtree's and by its ID.
    models: Map<(bool, String), usize>,
}

struct Gatherer<'a, 'r> {
    library: Library,
    request: &'a MindRequest<'a>,
    report: &'a mut Report<'r>,
    read: Set<String>,
    /// The files that are being read, outermost first.
    open: Vec<String>,
}

impl Library {
    /// `None` if some file could not be read.
    pub fn gather(request: &MindRequest<'_>, report: &mut Report<'_>) -> Option<Library> {
        let mut gatherer =
            Gatherer { library: Library::default(), request, report, read: Set::default(), open: vec![] };
        gatherer.file(request.source, request.shelf.shortest(request.path)).map(|()| gatherer.library)
    }

    /// The ports that a `TreeNodesModel` declares for a subtree or a node, each with its name.
    pub fn ports(&self, is_subtree: bool, id: &str) -> impl Iterator<Item = (&Attribute, &Element)> + use<'_> {
        let model = self.models.get(&(is_subtree, id.to_owned())).map(|model| &self.elements[*model]);
        let ports = model.into_iter().flat_map(|model| &model.children).map(|port| &self.elements[*port]);
        ports.filter(|port| port.tag.ends_with("_port")).filter_map(|port| Some((port.get("name")?, port)))
    }

    pub fn has_model(&self, id: &str) -> bool {
        self.models.contains_key(&(false, id.to_owned()))
    }

    /// The position among `trees` of the one that `id` names.
    pub fn tree(&self, id: &Attribute, report: &mut Report<'_>) -> Option<usize> {
        let found = self.trees.get_index_of(&id.value);
        if found.is_none() {
            let problem = Diagnostic::error(format!("there is no tree `{}`", id.value));
            report.add(id.place, problem.suggest(&id.value, self.trees.keys()));
        }
        found
    }

    /// The position among `trees` of the one to run.
    pub fn main(&self, report: &mut Report<'_>) -> Option<usize> {
        let root = &self.elements[0];
        let problem = match (root.get("main_tree_to_execute"), self.trees.first()) {
            (Some(id), _) => return self.tree(id, report),
            (None, Some(_)) if self.trees.len() == 1 => return Some(0),
            (None, Some((first, _))) => Diagnostic::error("there are several trees, and none is named as the main one")
                .help(format!("give <root> an attribute such as main_tree_to_execute=\"{first}\"")),
            (None, None) => Diagnostic::error("this file has no <BehaviorTree>"),
        };
        report.add(root.place, problem);
        None
    }
}

impl Gatherer<'_, '_> {
    fn file(&mut self, source: &Arc<Source>, path: String) -> Option<()> {
        let (root, file) = (self.library.elements.len(), self.report.files.len() as u32);
        self.report.files.push(source.clone());
        self.report.problems.keep(xml::read(source, file, &mut self.library.elements))?;
        self.check_root(root)?;
        self.read.insert(path.clone());
        self.open.push(path);
        let mut is_whole = true;
        for child in self.library.elements[root].children.clone() {
            let element = &self.library.elements[child];
            match element.tag.as_str() {
                "include" => is_whole &= self.include(child).is_some(),
                "BehaviorTree" => self.add_tree(child),
                "TreeNodesModel" => {
                    for &index in &element.children {
                        let model = &self.library.elements[index];
                        let id = model.get("ID").map(|id| ((model.tag == "SubTree", id.value.clone()), index));
                        self.library.models.extend(id);
                    }
                }
                other => {
                    let problem = Diagnostic::warning(format!("<{other}> means nothing in <root>, and is left out"));
                    self.report
                        .add(element.place, problem.suggest(other, ["BehaviorTree", "TreeNodesModel", "include"]));
                }
            }
        }
        self.open.pop();
        is_whole.then_some(())
    }

    fn check_root(&mut self, root: usize) -> Option<()> {
        let root = &self.library.elements[root];
        if root.tag != "root" {
            let problem = Diagnostic::error(format!("a behaviour tree's file starts with <root>, not <{}>", root.tag));
            self.report.add(root.place, problem.help("write <root BTCPP_format=\"4\"> around its <BehaviorTree>"));
            return None;
        }
        if let Some(format) = root.get("BTCPP_format").filter(|format| format.value.trim() != "4") {
            let message = format!("this file has format {}, and is read as format 4", format.value);
            self.report.add(format.place, Diagnostic::warning(message));
        }
        Some(())
    }

    fn add_tree(&mut self, index: usize) {
        let Library { elements, trees, .. } = &mut self.library;
        let tree = &elements[index];
        let id = tree.get("ID").map_or_else(|| format!("BehaviorTree_{}", trees.len()), |id| id.value.clone());
        if tree.children.len() != 1 {
            let problem = Diagnostic::error(format!("a tree has one node at its top, not {}", tree.children.len()));
            self.report.add(tree.place, problem.help("put several nodes in a <Sequence> or a <Fallback>"));
        }
        // As in BehaviorTree.CPP, a file's own tree replaces one that it includes, wherever the include stands.
        let is_outer = |other: &usize| elements[*other].place.file < tree.place.file;
        let is_included_by = |other: &usize| {
            self.read.get_index(elements[*other].place.file as usize).is_some_and(|path| self.open.contains(path))
        };
        if trees.contains_key(&id) {
            self.report.add(tree.place, Diagnostic::warning(format!("there is more than one tree `{id}`")));
        }
        if !trees.get(&id).is_some_and(|other| is_outer(other) && is_included_by(other)) {
            trees.insert(id, index);
        }
    }

    fn include(&mut self, index: usize) -> Option<()> {
        let element = &self.library.elements[index];
        let place = element.get("path").map_or(element.place, |path| path.place);
        match self.resolve(element) {
            Ok(path) if self.read.contains(&path) => Some(()),
            Ok(path) => {
                let source = self.request.shelf.read(&path, &self.request.limits);
                let source = self.report.keep(place, source)?;
                self.file(&source, path)
            }
            Err(problem) => {
                self.report.add(place, problem);
                None
            }
        }
    }

    fn resolve(&self, include: &Element) -> Result<String, Diagnostic> {
        if include.get("ros_pkg").is_some() {
            return Err(Diagnostic::error("`ros_pkg` is not supported").help("give a path from this file's folder"));
        }
        let name = &include.get("path").ok_or_else(|| Diagnostic::error("an <include> needs a `path`"))?.value;
        let path = self.request.shelf.shortest(&Shelf::beside(self.open.last().map_or("", |from| from), name));
        match self.open.iter().position(|open| *open == path) {
            Some(at) => {
                Err(Diagnostic::error(format!("{path} includes itself: {} > {path}", self.open[at..].join(" > "))))
            }
            None if self.open.len() > DEEPEST_INCLUDE => {
                Err(Diagnostic::error(format!("includes nest more than {DEEPEST_INCLUDE} deep")))
            }
            None => Ok(path),
        }
    }
}
