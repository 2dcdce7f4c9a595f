//! What all calls share.

use crate::Catalogue;
use crate::folder::Folder;
use mindwright_core::{Diagnostic, Diagnostics, Limits, Map};
use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub struct Studio {
    pub folder: Folder,
    pub catalogue: Catalogue,
    pub limits: Limits,
    states: Mutex<Map<TypeId, Arc<dyn Any + Send + Sync>>>,
}

/// A call that has panicked does not lock the others out.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Studio {
    pub fn new(folder: Folder, catalogue: Catalogue) -> Result<Studio, Diagnostic> {
        let limits = Limits::default().overridden(&catalogue.limits)?;
        Ok(Studio { folder, catalogue, limits, states: Mutex::default() })
    }

    /// The one value of a type, for what a group of calls keeps between them.
    pub fn state<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let state = lock(&self.states).entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default())).clone();
        state.downcast().expect("each state is filed under its own type")
    }

    /// The same problems, with the opened folder's own path left out of their words.
    pub fn tidy(&self, problems: &Diagnostics) -> Diagnostics {
        let mut tidy = Diagnostics::default();
        for mut problem in problems.iter().cloned() {
            problem.message = problem.message.replace(self.folder.prefix(), "");
            tidy.push(problem);
        }
        tidy
    }
}
