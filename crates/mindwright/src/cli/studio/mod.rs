//! `studio`: the browser tool.

mod blanks;
mod door;

use super::{Done, print, tell};
use crate::BuiltIn;
use mindwright_studio::{Catalogue, Server};
use std::path::PathBuf;
use std::process::{Command, Stdio};

#[derive(clap::Args)]
pub struct Options {
    /// A folder, a scenario, a mind, a recording or a built-in name. Only files under its folder are touched
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The port on 127.0.0.1; 0 takes any that is free [default: 7350, or the next that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the link, and start no browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(options: &Options, limits: &[String]) -> Done {
    let server = Server::open(&options.path, options.port, catalogue(limits))?;
    let link = server.link();
    print(format_args!("{link}\n"))?;
    tell(format_args!("The studio is open on {}. Ctrl-C ends it.", server.folder().display()));
    if !options.no_open {
        std::thread::spawn(move || browse(&link));
    }
    Ok(server.run()?)
}

fn catalogue(limits: &[String]) -> Catalogue {
    let built_ins = BuiltIn::all().iter().map(|it| mindwright_studio::BuiltIn {
        name: it.name(),
        about: it.about(),
        scenario: it.scenario,
        files: it.files,
    });
    Catalogue {
        registry: crate::registry(),
        replaying: crate::opening::replaying,
        listen: door::listen,
        limits: limits.to_vec(),
        built_ins: built_ins.collect(),
        techniques: blanks::TECHNIQUES,
        starters: blanks::STARTERS,
    }
}

fn browse(link: &str) {
    let (program, arguments): (_, &[&str]) = match std::env::consts::OS {
        "macos" => ("open", &[]),
        "windows" => ("rundll32", &["url.dll,FileProtocolHandler"]),
        _ => ("xdg-open", &[]),
    };
    let mut command = Command::new(program);
    command.args(arguments).arg(link).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // Ctrl-C is for the studio, and should not close a browser that it has started.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    if !command.status().is_ok_and(|status| status.success()) {
        tell("No browser could be started. Open the link above in one.");
    }
}
