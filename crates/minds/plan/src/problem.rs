//! A domain and a problem by themselves, with no world.

use crate::compile::{Program, compile};
use crate::logic::{Situation, Wording};
use crate::model::{At, ROOT, Tuple};
use crate::search::{Node, Progress, Request, Search};
use mindwright_core::{Diagnostic, Diagnostics, Limits, Source, saved};
use std::fmt::Write;
use std::sync::Arc;

/// A checked and compiled problem.
pub struct Problem {
    program: Program,
    start: Situation,
    limits: Limits,
}

/// A search under way.
#[derive(Clone)]
pub struct Planning<'a> {
    problem: &'a Problem,
    search: Search,
}

impl Problem {
    /// Reads a domain and a problem, from two sources or from one that holds both.
    pub fn load(sources: &[Arc<Source>], limits: Limits, problems: &mut Diagnostics) -> Option<Problem> {
        let model = crate::read::read(sources.get(..1).and(Some(sources))?, &limits, problems)?;
        if !model.has_network {
            let at = At { source: sources.len() as u32 - 1, ..At::default() };
            let help = "a problem lists them, as in `(:htn :ordered-subtasks (and (first) (second)))`";
            problems.push(model.error(at, "there are no tasks to plan for").help(help));
            return None;
        }
        let start = Situation::initial(&model);
        Some(Problem { program: problems.keep(compile(model, Some(&start), &limits))?, start, limits })
    }

    /// A plan in the competition's format, or else why there is none.
    pub fn solve(&self) -> Result<String, Diagnostics> {
        let mut planning = self.start();
        loop {
            if let Some(plan) = planning.advance(u64::MAX)? {
                return Ok(plan);
            }
        }
    }

    pub fn start(&self) -> Planning<'_> {
        let request = Request { tasks: vec![Tuple::from_elem(ROOT, 1)], ..Request::default() };
        Planning { problem: self, search: Search::new(&self.program, &self.start, request, false) }
    }

    /// The search that [`Planning::save`] gave these bytes for. It must have come from the same sources.
    pub fn resume(&self, saved: &[u8]) -> Result<Planning<'_>, Diagnostic> {
        Ok(Planning { problem: self, search: saved::decode(saved)? })
    }

    /// Checks a plan in the competition's format, and gives how many actions it has.
    pub fn verify(&self, plan: &Source) -> Result<usize, Diagnostic> {
        crate::verify::verify(&self.program.model, self.start.clone(), plan, &self.limits)
    }

    /// Actions are numbered from 0 in their order, and compound tasks after them.
    fn write(&self, nodes: &[Node]) -> String {
        let model = &self.program.model;
        let (mut next, mut above) =
            ([0, nodes.iter().filter(|node| node.method.is_none()).count()], Vec::<usize>::new());
        let (mut text, mut lines) = ("==>\n".to_owned(), Vec::<String>::new());
        for node in nodes {
            let (mut line, counter) = (String::from("root"), &mut next[usize::from(node.method.is_some())]);
            above.truncate(node.depth as usize);
            if let Some(&parent) = above.last() {
                _ = write!(lines[parent], " {counter}");
                line = format!("{counter} {}", model.tasks.name(node.task[0]));
                node.task[1..].iter().for_each(|object| _ = write!(line, " {}", model.objects.name(*object)));
                node.method.into_iter().for_each(|method| _ = write!(line, " -> {}", model.methods.name(method)));
                *counter += 1;
            }
            if node.method.is_some() {
                above.push(lines.len());
                lines.push(line);
            } else {
                _ = writeln!(text, "{line}");
            }
        }
        lines.iter().for_each(|line| _ = writeln!(text, "{line}"));
        text + "<==\n"
    }
}

impl Planning<'_> {
    /// Does about this much work, and gives the plan if that finds it. After a plan or an error the search is over.
    pub fn advance(&mut self, work: u64) -> Result<Option<String>, Diagnostics> {
        let Problem { program, limits, .. } = self.problem;
        let words = Wording::new(&program.model);
        match self.search.advance(program, work, limits) {
            Progress::Paused => Ok(None),
            Progress::Found(nodes) => Ok(Some(self.problem.write(&nodes))),
            Progress::Limited(name) => Err(self.search.refuse(program, name, &words).into()),
            Progress::Impossible => {
                let mut reasons = Diagnostics::default();
                self.search.failure(program, &words).diagnostics.into_iter().for_each(|reason| reasons.push(reason));
                Err(reasons)
            }
        }
    }

    /// The work that it has done so far.
    pub fn work(&self) -> u64 {
        self.search.work
    }

    pub fn save(&self) -> Vec<u8> {
        saved::encode(&self.search)
    }
}
