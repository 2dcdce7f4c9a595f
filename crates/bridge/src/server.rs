//! Decides whose request is carried out next.
//!
//! The engine does one thing at a time. While it waits for a client's answer it serves that client, so calls nest.

use crate::connection::Connection;
use crate::message::{self, Request};
use mindwright_actr::remote::{Answer, Client, Clients, Contact, Service};
use mindwright_actr::{Halt, Session};
use mio::net::TcpListener;
use mio::{Events, Interest, Poll, Token};
use serde_json::Value;
use std::collections::BTreeMap;
use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How long a client's command has the engine to itself. After that the others are served while it is waited for.
const PRIORITY: Duration = Duration::from_millis(20);

/// How long a client may take over a line of a trace. After that it is sent lines without being waited for.
const PATIENCE: Duration = Duration::from_secs(3);

const MOST_CLIENTS: usize = 256;

const LISTENER: Token = Token(0);

/// Serves ACT-R's remote interface.
#[derive(Debug)]
pub struct Server(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    address: SocketAddr,
    /// Never locked while a request is carried out.
    network: Mutex<Network>,
}

#[derive(Debug)]
struct Network {
    poll: Poll,
    events: Events,
    listener: TcpListener,
    connections: BTreeMap<Client, Connection>,
    newest: Client,
    served_last: Client,
    buffer: Vec<u8>,
}

enum Work {
    Request(Client, Request),
    /// With the reason, if the client was dropped.
    Departure(Client, Option<String>),
}

impl Server {
    /// Listens at `address`, where port 0 means any that is free.
    pub fn bind(address: SocketAddr) -> io::Result<Server> {
        let (poll, mut listener) = (Poll::new()?, TcpListener::bind(address)?);
        poll.registry().register(&mut listener, LISTENER, Interest::READABLE)?;
        let (address, events, buffer) = (listener.local_addr()?, Events::with_capacity(64), vec![0; 1 << 16]);
        let network =
            Network { poll, events, listener, connections: BTreeMap::new(), newest: 0, served_last: 0, buffer };
        Ok(Server(Arc::new(Shared { address, network: Mutex::new(network) })))
    }

    pub fn address(&self) -> SocketAddr {
        self.0.address
    }

    /// Waits for a request and carries it out, with all that nests inside it.
    /// It fails only if the model quits: other faults go to the client, and to [`Session::take_problems`].
    pub fn serve_next(&self, session: &mut Session) -> Result<(), Halt> {
        let work = loop {
            let mut network = self.0.network();
            match network.take_work(None) {
                Some(work) => break work,
                None => network.exchange(None),
            }
        };
        session.serve(self.0.clone(), |service| self.0.perform(service, work))
    }
}

impl Network {
    /// Moves bytes in and out, after waiting up to `timeout` for there to be any.
    fn exchange(&mut self, timeout: Option<Duration>) {
        let busy = self.connections.values().any(Connection::wants_reading);
        // Only a signal makes this fail, and every caller comes back.
        _ = self.poll.poll(&mut self.events, if busy { Some(Duration::ZERO) } else { timeout });
        for event in &self.events {
            if let Some(connection) = self.connections.get_mut(&(event.token().0 as Client)) {
                connection.readable |= event.is_readable() || event.is_read_closed() || event.is_error();
                connection.write();
            }
        }
        if self.events.iter().any(|event| event.token() == LISTENER) {
            self.accept();
        }
        for connection in self.connections.values_mut().filter(|connection| connection.wants_reading()) {
            connection.read(&mut self.buffer);
        }
    }

    fn accept(&mut self) {
        loop {
            let (mut stream, address) = match self.listener.accept() {
                Ok(accepted) => accepted,
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => continue,
                Err(_) => return,
            };
            self.newest += 1;
            let (token, interest) = (Token(self.newest as usize), Interest::READABLE | Interest::WRITABLE);
            if self.connections.len() < MOST_CLIENTS
                && stream.set_nodelay(true).is_ok()
                && self.poll.registry().register(&mut stream, token, interest).is_ok()
            {
                self.connections.insert(self.newest, Connection::new(stream, address));
            }
        }
    }

    /// The next thing to do for the `only` client, or for each in turn. Those that have left go first.
    fn take_work(&mut self, only: Option<Client>) -> Option<Work> {
        let eligible = || self.connections.iter().filter(|(client, _)| only.is_none_or(|only| only == **client));
        if let Some((&client, _)) = eligible().find(|(_, connection)| connection.ended && connection.waiting() == 0) {
            let Connection { name, address, fault, .. } = self.connections.remove(&client)?;
            let name = name.map_or(String::new(), |name| format!("{name:?} "));
            let reason = fault.map(|fault| format!("dropped the client {name}at {address}: {fault}"));
            return Some(Work::Departure(client, reason));
        }
        let ready = eligible().filter(|(_, connection)| connection.waiting() > 0).map(|(client, _)| *client);
        let client = ready.min_by_key(|client| (*client <= self.served_last, *client))?;
        let connection = self.connections.get_mut(&client)?;
        connection.serving += 1;
        self.served_last = client;
        connection.take_request().map(|request| Work::Request(client, request))
    }
}

impl Shared {
    fn network(&self) -> MutexGuard<'_, Network> {
        self.network.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Nothing if the client has gone.
    fn with<T>(&self, client: Client, action: impl FnOnce(&mut Connection) -> T) -> Option<T> {
        self.network().connections.get_mut(&client).map(action)
    }

    fn perform(&self, service: &mut Service<'_>, work: Work) {
        let (client, Request { method, parameters, id, .. }) = match work {
            Work::Departure(client, reason) => return service.forget(client, reason),
            Work::Request(client, request) => (client, request),
        };
        let answer = service.answer(client, &method, &parameters);
        self.with(client, |connection| {
            connection.serving -= 1;
            if !matches!(id, Value::Null | Value::Bool(false)) {
                connection.send(&message::answer(id, answer));
            }
        });
    }

    /// Serves requests until the call `id` is answered. Nothing if it never will be.
    fn wait(&self, service: &mut Service<'_>, client: Client, id: u64, is_trace: bool) -> Option<Answer> {
        let start = Instant::now();
        while !service.is_ending() {
            let (mut network, waited) = (self.network(), start.elapsed());
            let connection = network.connections.get_mut(&client)?;
            if let Some(answer) = connection.calls.get_mut(&id).and_then(Option::take) {
                return Some(answer);
            }
            if connection.ended {
                return None;
            }
            if is_trace && (connection.lagging || waited >= PATIENCE) {
                connection.lagging = true;
                network.exchange(Some(Duration::ZERO));
                return Some(Ok(Vec::new()));
            }
            // A trace is printed from deep inside the engine, which is no place for a stranger's request.
            let reserved = if is_trace { PATIENCE } else { PRIORITY }.checked_sub(waited);
            match network.take_work(reserved.map(|_| client)) {
                Some(work) => {
                    drop(network);
                    self.perform(service, work);
                }
                None => network.exchange(reserved),
            }
        }
        Some(Ok(Vec::new()))
    }
}

impl Clients for Shared {
    fn call(
        &self,
        service: &mut Service<'_>,
        client: Client,
        parameters: Vec<Value>,
        is_trace: bool,
    ) -> Option<Answer> {
        let id = self.with(client, |connection| connection.call(parameters))?;
        let answer = self.wait(service, client, id, is_trace);
        self.with(client, |connection| connection.calls.remove(&id));
        answer
    }

    fn attend(&self, service: &mut Service<'_>) {
        self.network().exchange(Some(Duration::ZERO));
        let work = self.network().take_work(None);
        work.into_iter().for_each(|work| self.perform(service, work));
    }

    fn rename(&self, client: Client, name: &str) {
        self.with(client, |connection| connection.name = Some(name.into()));
    }

    fn contacts(&self) -> Vec<Contact> {
        let contact = |(client, connection): (&Client, &Connection)| Contact {
            client: *client,
            name: connection.name.clone(),
            address: connection.address.to_string(),
            requests: connection.serving + connection.waiting(),
            calls: connection.calls.len(),
        };
        self.network().connections.iter().rev().map(contact).collect()
    }

    fn address(&self) -> String {
        self.address.to_string()
    }
}
