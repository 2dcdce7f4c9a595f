//! A running studio on a folder of its own, and plain HTTP to it.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Holds the opened folder, `open`, and beside it `secret.lua`.
pub struct Site(tempfile::TempDir);

pub struct Studio {
    pub site: Site,
    pub child: Child,
    pub host: String,
    pub token: String,
    pub route: String,
}

impl Site {
    pub fn new(files: &[(&str, &str)]) -> Site {
        let site = Site(tempfile::tempdir().unwrap());
        std::fs::create_dir(site.path("")).unwrap();
        let own = [("../secret.lua", "hush hush"), ("../page/index.html", "<p nonce=STYLE_NONCE>")];
        own.iter().chain(files).for_each(|(name, text)| site.write(name, text));
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("open").join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.path("").join(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mindwright"));
        command.args(line.split_whitespace()).current_dir(self.path("")).env("MINDWRIGHT_PAGE", self.path("../page"));
        command
    }

    pub fn open(self, path: &str) -> Studio {
        let mut command = self.command(&format!("studio {path} --port 0 --no-open"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let link = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let parts: Vec<&str> = link.splitn(5, '/').collect();
        Studio { site: self, child, host: parts[2].into(), token: parts[3].into(), route: parts[4].into() }
    }
}

impl Studio {
    pub fn on(files: &[(&str, &str)]) -> Studio {
        Site::new(files).open(".")
    }

    /// The whole response. `headers` are lines that end in CRLF.
    pub fn request(&self, line: &str, headers: &str, body: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let length = body.len();
        let request =
            format!("{line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    /// `{"ok": …}` or `{"problems": […]}`.
    pub fn ask(&self, name: &str, arguments: Value) -> Value {
        let line = format!("POST /{}/api/{name}", self.token);
        let response = self.request(&line, &format!("Host: {}\r\n", self.host), &arguments.to_string());
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    pub fn call(&self, name: &str, arguments: Value) -> Value {
        let reply = self.ask(name, arguments);
        reply.get("ok").unwrap_or_else(|| panic!("{name}: {reply}")).clone()
    }

    pub fn refusal(&self, name: &str, arguments: Value) -> String {
        let reply = self.ask(name, arguments);
        reply["problems"][0]["message"].as_str().unwrap_or_else(|| panic!("{name}: {reply}")).into()
    }

    pub fn describe(&self, scenario: &str) -> Value {
        self.call("scenario/describe", json!({ "scenario": scenario }))
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        _ = (self.child.kill(), self.child.wait());
    }
}

/// One key's value in each item of a list.
pub fn each<'v>(list: &'v Value, key: &str) -> Vec<&'v str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap_or_default()).collect()
}

/// A scenario whose leader is this mind.
pub fn guarded_by(mind: &str) -> String {
    format!("[world]\nname = \"building\"\n[[agents]]\nrole = \"leader\"\nmind = {mind:?}\n")
}
