//! The studio's door for a user's game: the same listener as that of `serve game`.

use crate::outside::attended;
use mindwright_bridge::game::{Games, Listener, Tape, Visitor};
use mindwright_core::{Diagnostic, Registry};
use mindwright_studio::{Caller, Door, Taping};
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

struct Listening(Listener, u16);
struct Visiting(Visitor);
struct Taped(Visitor, Tape);

pub fn listen(port: u16) -> io::Result<Box<dyn Door>> {
    let token = std::env::var("MINDWRIGHT_TOKEN").ok().filter(|token| !token.is_empty());
    let listener = Listener::bind((Ipv4Addr::LOCALHOST, port).into(), token)?;
    let port = listener.address()?.port();
    Ok(Box::new(Listening(listener, port)))
}

impl Door for Listening {
    fn port(&self) -> u16 {
        self.1
    }

    fn try_accept(&self) -> Option<Result<Arc<dyn Caller>, Diagnostic>> {
        Some(self.0.try_accept()?.map(|visitor| Arc::new(Visiting(visitor)) as _))
    }
}

impl Caller for Visiting {
    fn next_game(&self) -> Box<dyn Taping> {
        let (visitor, tape) = self.0.for_one_game();
        Box::new(Taped(visitor, tape))
    }

    fn is_there(&self) -> bool {
        self.0.is_there()
    }

    fn hang_up(&self) {
        self.0.hang_up();
    }
}

impl Taping for Taped {
    fn playing(&self) -> Registry {
        attended(Games::visited(self.0.clone()))
    }

    fn following(&self) -> Registry {
        attended(Games::following(self.1.clone()))
    }

    fn bytes(&self) -> usize {
        self.1.bytes()
    }

    fn call_off(&self) {
        self.0.call_off();
    }
}
