//! Finds mistakes in code that has been compiled but may never have run.
//!
//! During a review the compiler notes calls, parameters and global variables. They are judged at its end, when all
//! definitions are known. A use is reported only if no definition or assignment that was seen could make it right.

mod arguments;

use crate::builtin::BUILTINS;
use crate::code::Op;
use crate::compiler::parameters::Signature;
use crate::heap::Object;
use crate::known::QUOTE;
use crate::{Host, Kind, Lisp, Position, Res, Val};
use arguments::Parameters;
use mindwright_core::{Diagnostic, Map, Set};

const MOST_PROBLEMS: usize = 100;
/// A program that compiles forms in a loop must not fill memory with notes.
const MOST_NOTED: usize = 1 << 20;

/// The functions whose first argument names variables that a program sets, or knows may be unbound.
const NAMING: [&str; 4] = ["SET", "BOUNDP", "#0:CONSTANT", "#0:PROGV"];

/// It holds only symbols and small integers, which are never collected.
#[derive(Clone, Debug, Default)]
pub(crate) struct Review {
    uses: Vec<(Use, Position)>,
    /// How many uses and arguments have been noted.
    size: usize,
    /// The parameters of every function, global or local, that has had each name.
    functions: Map<Val, Set<Parameters>>,
    assigned: Set<Val>,
}

#[derive(Clone, Debug)]
enum Use {
    Variable(Val),
    Call {
        name: Val,
        is_local: bool,
        /// Each is `nil` unless it is a keyword or an integer.
        arguments: Vec<Val>,
        /// The index of the first use inside its arguments. The rest of them follow, up to the call itself.
        inner: usize,
    },
}

impl Lisp {
    /// Has the compiler take the notes that [`Lisp::end_review`] needs.
    pub fn begin_review(&mut self) {
        self.review.get_or_insert_default();
    }

    pub(crate) fn noted(&self) -> usize {
        self.review.as_ref().map_or(0, |review| review.uses.len())
    }

    pub(crate) fn forget_noted(&mut self, from: usize) {
        self.review.iter_mut().for_each(|review| review.uses.truncate(from));
    }

    fn note(&mut self, noted: Use, size: usize, position: Position) {
        if let Some(review) = self.review.as_mut().filter(|review| position != 0 && review.size < MOST_NOTED) {
            review.size += size;
            review.uses.push((noted, position));
        }
    }

    pub(crate) fn note_variable(&mut self, name: Val, position: Position) {
        if self.review.is_some() && self.global(name).is_none() {
            self.note(Use::Variable(name), 1, position);
        }
    }

    pub(crate) fn note_assignment(&mut self, name: Val) {
        self.review.iter_mut().for_each(|review| _ = review.assigned.insert(name));
    }

    pub(crate) fn note_function(&mut self, name: Val, signature: &Signature) {
        if let Some(review) = &mut self.review {
            review.functions.entry(name).or_default().insert(Parameters::of(signature));
        }
    }

    pub(crate) fn note_call(&mut self, name: Val, is_local: bool, forms: &[Val], position: Position, inner: usize) {
        let naming = if self.word(name) == "(SETF SYMBOL-VALUE)" {
            forms.last()
        } else {
            forms.first().filter(|_| NAMING.contains(&self.word(name)))
        };
        if let Some(named) = naming.filter(|form| self.first(**form) == QUOTE).map(|form| self.second(*form)) {
            let names: Vec<Val> = self.iter(named).chain([named]).filter(|name| name.is_symbol()).collect();
            names.into_iter().for_each(|name| self.note_assignment(name));
        }
        let known = |form: &Val| if self.is_keyword(*form) || form.as_int().is_some() { *form } else { Val::NIL };
        let arguments = forms.iter().map(known).collect();
        self.note(Use::Call { name, is_local, arguments, inner }, 1 + forms.len(), position);
    }

    /// Gives each form that could not be compiled and each call to a function that is not defined. If a review was
    /// begun, also gives each call with wrong arguments and each use of a global variable that nothing defines.
    pub fn end_review(&mut self, host: &dyn Host) -> Vec<Diagnostic> {
        let calls = self.code.iter().zip(self.positions.iter()).filter_map(|(op, position)| match *op {
            Op::Call { symbol, .. } | Op::Function(symbol) => Some((Val::symbol(symbol), *position)),
            _ => None,
        });
        let undefined = calls
            .filter(|(symbol, _)| self.function(*symbol).is_none())
            .map(|(symbol, position)| self.place(self.no_such_function(symbol), position).into_diagnostic());
        let faults = self.definitions.faults.iter().map(|(problem, _)| problem.clone());
        let mut problems: Set<Diagnostic> = faults.chain(undefined).take(MOST_PROBLEMS).collect();

        let review = self.review.take().unwrap_or_default();
        for (noted, position) in self.uses_in_forms(&review).into_iter().rev() {
            if problems.len() < MOST_PROBLEMS
                && let Err(unwind) = self.free_of_charge(|lisp| lisp.judge(host, &review, noted))
            {
                problems.insert(self.place(unwind, *position).into_diagnostic());
            }
        }
        let mut problems = Vec::from_iter(problems);
        problems
            .sort_by_cached_key(|problem| problem.location.as_ref().map(|at| (at.file.clone(), at.line, at.column)));
        problems
    }

    /// The uses from last to first, without those under an unknown operator: it may be a misspelt macro.
    fn uses_in_forms<'a>(&self, review: &'a Review) -> Vec<&'a (Use, Position)> {
        let (mut sure, mut end) = (Vec::new(), review.uses.len());
        while let Some(last) = review.uses[..end].last() {
            end -= 1;
            match last.0 {
                Use::Call { name, is_local: false, inner, .. } if self.function(name).is_none() => end = end.min(inner),
                _ => sure.push(last),
            }
        }
        sure
    }

    fn judge(&mut self, host: &dyn Host, review: &Review, noted: &Use) -> Res<()> {
        let (name, is_local, arguments) = match noted {
            Use::Variable(name) => {
                let is_defined =
                    self.is_special(*name) || self.global(*name).is_some() || review.assigned.contains(name);
                return if is_defined { Ok(()) } else { Err(self.no_such_variable(*name)) };
            }
            Use::Call { name, is_local, arguments, .. } => (*name, *is_local, arguments),
        };
        if let Some(function) = self.function(name).filter(|_| !is_local) {
            if let Kind::Builtin(index) = function.kind() {
                return match BUILTINS.get(index as usize) {
                    Some(builtin) => self.vet_builtin(builtin, arguments),
                    None => host.vet_call(self, index - BUILTINS.len() as u32, arguments),
                };
            }
            // A function that was made under another name has not had its parameters noted under this one.
            if !matches!(*self.object(function), Object::Closure { entry, .. }
                if matches!(self.code[entry], Op::Entry { name: own, .. } if own == name.index()))
            {
                return Ok(());
            }
        }
        let mut verdict = Ok(());
        for parameters in review.functions.get(&name).into_iter().flatten() {
            verdict = parameters.vet(self, self.name(name), arguments);
            if verdict.is_ok() {
                break;
            }
        }
        verdict
    }
}
