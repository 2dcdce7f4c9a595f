//! What the engine does for programs in other processes, and how it calls the commands that they add.
//!
//! Never here: sockets or waiting. A server supplies those as [`Clients`].

pub(crate) mod json;
mod pacing;
mod service;

pub use service::Service;

use crate::dispatcher::{Outcome, TRACES};
use crate::engine::Engine;
use crate::session::{Halt, Session};
use mindwright_lisp::{Budget, Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;

/// Names a connection. No two ever have the same number.
pub type Client = u64;

/// The values of a call, or why it failed.
pub type Answer = Result<Vec<Value>, String>;

/// What `list-connections` says of a client.
pub struct Contact {
    pub client: Client,
    pub name: Option<String>,
    pub address: String,
    /// Its requests that are not finished.
    pub requests: usize,
    /// The calls that it has yet to answer.
    pub calls: usize,
}

/// The programs that are connected.
pub trait Clients: std::fmt::Debug + Send + Sync {
    /// Has `client` evaluate a command, and gives `service` the requests that come meanwhile.
    /// Nothing if the client has gone. The answer to a line of a trace need not be waited for.
    fn call(&self, service: &mut Service<'_>, client: Client, parameters: Vec<Value>, is_trace: bool)
    -> Option<Answer>;
    /// Gives `service` a request, if one is waiting.
    fn attend(&self, service: &mut Service<'_>);
    fn rename(&self, client: Client, name: &str);
    /// The newest first.
    fn contacts(&self) -> Vec<Contact>;
    /// Where clients connect.
    fn address(&self) -> String;
    /// A run is about to start. This is a chance to [stop](Service::stop) a program that makes many short ones.
    fn before_run(&self, _service: &mut Service<'_>) {}
    /// The wall clock, if runs that ask for real time are to keep to it.
    fn clock(&self) -> Option<Duration> {
        None
    }
    /// Gives `service` the requests that come while such a run waits. It may return before `longest` has passed.
    fn idle(&self, _service: &mut Service<'_>, _longest: Duration) {}
}

/// A command that a client carries out.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub client: Client,
    /// The client's own name for it. A signal has none.
    pub private_name: Option<String>,
    /// The error of a call that is made during another, if that is not allowed.
    pub when_busy: Option<String>,
}

/// It is not saved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Link {
    clients: Option<Arc<dyn Clients>>,
    /// The clients' commands that are being waited for.
    pending: Vec<Arc<Offer>>,
    /// How many requests are being carried out, each inside the last.
    depth: usize,
    /// The command that a client is running the models with.
    runner: Option<&'static str>,
    /// How the latest run keeps to the wall clock, if it does.
    pacing: Option<pacing::Pacing>,
}

impl Session {
    /// Lets `task` hand requests of `clients` to the engine, within the limits of one top-level form.
    pub fn serve(&mut self, clients: Arc<dyn Clients>, task: impl FnOnce(&mut Service<'_>)) -> Result<(), Halt> {
        self.engine.dispatcher.edit().link.clients = Some(clients);
        self.lisp.refuel(Budget::Load);
        Ok(self.as_one_form(|lisp, engine| Service::during(engine, lisp, task).map(|()| lisp.refuel(Budget::Load)))?)
    }
}

impl Engine {
    /// Lets a client be served in the middle of a long run.
    #[cold]
    pub(crate) fn attend_clients(&mut self, lisp: &mut Lisp) -> Res<()> {
        let Some(clients) = self.dispatcher.link.clients.clone() else { return Ok(()) };
        lisp.pausing(|lisp| Service::during(self, lisp, |service| clients.attend(service)))
    }

    /// Has a client carry out its command, as a monitor of `watched` if that is given.
    pub(crate) fn call_client(
        &mut self,
        lisp: &mut Lisp,
        offer: &Arc<Offer>,
        watched: Option<&str>,
        arguments: &[Val],
    ) -> Res<Outcome> {
        let lost = || Ok(Err(String::from("Connection to command owner lost.").into()));
        let Some(name) = &offer.private_name else { return lisp.return_values(&[Val::T]).map(Ok) };
        let Link { clients: Some(clients), pending, .. } = &self.dispatcher.link else { return lost() };
        if let Some(reason) = &offer.when_busy
            && pending.iter().any(|other| Arc::ptr_eq(other, offer))
        {
            return Ok(Err(reason.clone().into()));
        }
        let (clients, model) = (clients.clone(), self.model_name());
        let mut parameters = self.export(lisp, &[&[model], arguments].concat())?;
        parameters.insert(0, name.as_str().into());
        let is_trace = watched.is_some_and(|watched| TRACES.contains(&watched));
        self.dispatcher.edit().link.pending.push(offer.clone());
        let answer = Service::during(self, lisp, |service| clients.call(service, offer.client, parameters, is_trace));
        self.dispatcher.edit().link.pending.pop();
        match answer? {
            Some(Ok(values)) => {
                let values = json::import_all(lisp, &values)?;
                lisp.return_values(&values).map(Ok)
            }
            Some(Err(reason)) => Ok(Err(reason.into())),
            None => {
                self.remove_commands_of(lisp, offer.client);
                lost()
            }
        }
    }

    fn remove_commands_of(&mut self, lisp: &Lisp, client: Client) {
        self.commands_of(lisp, Some(client)).iter().for_each(|name| _ = self.remove_command(lisp, name));
    }

    /// Undefines the modules that clients made, if their commands have gone. No model is defined.
    pub(crate) fn drop_orphaned_modules(&mut self, lisp: &mut Lisp) -> Res<()> {
        let is_gone = |command: &Val| command.is_true() && !self.is_callable(lisp, *command);
        let orphans = self
            .customs
            .iter()
            .filter(|module| module.remote && module.callbacks.iter().chain(&module.resets).any(is_gone));
        for name in orphans.map(|module| module.name).collect::<Vec<_>>() {
            self.apply(lisp, "UNDEFINE-MODULE-FCT", &[name])?;
            self.warn(lisp, "Module ~s undefined because remote commands no longer available.", &[name])?;
        }
        Ok(())
    }

    /// For each client and then the engine itself: its name, address, requests, calls and commands.
    pub(crate) fn list_connections(&self, lisp: &mut Lisp) -> Res<Val> {
        let clients = self.dispatcher.link.clients.as_ref();
        let mut rows = Vec::new();
        for Contact { client, name, address, requests, calls } in clients.iter().flat_map(|clients| clients.contacts())
        {
            rows.push(serde_json::json!([name, address, requests, calls, self.commands_of(lisp, Some(client))]));
        }
        let address = clients.map(|clients| clients.address());
        rows.push(serde_json::json!(["internal ACT-R commands", address, -1, -1, self.commands_of(lisp, None)]));
        json::import(lisp, &rows.into())
    }
}
