//! A server in a folder of its own, and a small client for it.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

pub struct Server {
    pub process: Child,
    pub home: tempfile::TempDir,
    pub diagnostics: BufReader<ChildStderr>,
}

impl Server {
    /// It has loaded `model`, and listens on a free port.
    pub fn start(model: &str) -> Server {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join("model.lisp"), model).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_mindwright"));
        command.args("serve actr model.lisp --port 0 --quiet --root . --limit load_work=20000000".split(' '));
        command.current_dir(home.path()).env("HOME", home.path()).env("USERPROFILE", home.path());
        let mut process = command.stdin(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut server = Server { diagnostics: BufReader::new(process.stderr.take().unwrap()), process, home };
        let greeting = server.diagnostic();
        assert!(greeting.contains("listening on 127.0.0.1:"), "{greeting}");
        server
    }

    /// The next line of standard error.
    pub fn diagnostic(&mut self) -> String {
        (&mut self.diagnostics).lines().next().unwrap().unwrap()
    }

    /// Finds the server as clients do.
    pub fn connect(&self) -> Client {
        let read = |name| std::fs::read_to_string(self.home.path().join(name)).unwrap();
        let port: u16 = read("act-r-port-num.txt").parse().unwrap();
        let stream = TcpStream::connect((read("act-r-address.txt"), port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.set_nodelay(true).unwrap();
        Client { stream: BufReader::new(stream), last_id: 0 }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub struct Client {
    stream: BufReader<TcpStream>,
    last_id: u64,
}

impl Client {
    /// The server may hang up first.
    pub fn write(&mut self, bytes: &[u8]) {
        _ = self.stream.get_mut().write_all(bytes);
    }

    pub fn send(&mut self, message: Value) {
        self.write(format!("{message}\x04").as_bytes());
    }

    /// Nothing if the server has hung up.
    pub fn receive(&mut self) -> Option<Value> {
        let mut bytes = Vec::new();
        if let Err(error) = self.stream.read_until(4, &mut bytes) {
            assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
        }
        assert!(bytes.is_ascii());
        Some(serde_json::from_slice(bytes.strip_suffix(&[4])?).unwrap())
    }

    /// Sends a request, and does not wait.
    pub fn begin(&mut self, method: &str, parameters: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({ "method": method, "params": parameters, "id": self.last_id }));
        self.last_id
    }

    /// The result or error of the request `id`. Calls that come meanwhile are answered by `command`.
    pub fn finish(&mut self, id: u64, command: &mut dyn FnMut(&mut Client, &Value) -> Value) -> Result<Value, String> {
        loop {
            let message = self.receive().unwrap();
            if message["method"] == "evaluate" {
                let result = command(self, &message["params"]);
                self.send(json!({ "result": result, "error": null, "id": message["id"] }));
                continue;
            }
            assert_eq!(message["id"], id);
            return message["error"]["message"].as_str().map_or(Ok(message["result"].clone()), |text| Err(text.into()));
        }
    }

    pub fn ask(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        let id = self.begin(method, parameters);
        self.finish(id, &mut |_, call| panic!("an unexpected call: {call}"))
    }

    pub fn evaluate(&mut self, parameters: Value) -> Value {
        self.ask("evaluate", parameters).unwrap()
    }

    /// Evaluates a command, and gives its values and the calls that this client got meanwhile.
    pub fn watch(&mut self, parameters: Value) -> (Value, Vec<Value>) {
        let (id, mut calls) = (self.begin("evaluate", parameters), Vec::new());
        let mut note = |_: &mut Client, call: &Value| {
            calls.push(call.clone());
            json!([true])
        };
        (self.finish(id, &mut note).unwrap(), calls)
    }

    pub fn add(&mut self, name: &str) {
        assert_eq!(self.ask("add", json!([name, name])), Ok(json!([name])));
    }

    /// Adds the command `name` as a monitor.
    pub fn monitor(&mut self, watched: &str, name: &str) {
        self.add(name);
        assert_eq!(self.ask("monitor", json!([watched, name])), Ok(json!([name])));
    }
}
