//! The ACT-R prompt on a terminal, and the root of logical paths.
#![cfg(unix)]

use nix::sys::signal::{Signal, kill};
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const MODEL: &str = "(defvar *trial-count* 12) (defun run-all-trials () 'ran)
    (define-model m (sgp :v nil) (define-chunks zebra-crossing) (p keep-going ==>))";

fn actr(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mindwright"));
    command
        .arg("actr")
        .args(arguments)
        .current_dir(home)
        .env("HOME", home)
        .env("TERM", "xterm")
        .env_remove("ACTR_ROOT");
    command
}

struct Screen {
    process: Child,
    keyboard: File,
    output: Receiver<u8>,
}

impl Screen {
    fn open(home: &Path) -> Screen {
        std::fs::write(home.join("model.lisp"), MODEL).unwrap();
        let terminal = nix::pty::openpty(None, None).unwrap();
        let side = || terminal.slave.try_clone().unwrap();
        let process =
            actr(home, &["model.lisp", "--prompt"]).stdin(side()).stdout(side()).stderr(side()).spawn().unwrap();
        let (keyboard, (sender, output)) = (File::from(terminal.master), channel());
        let bytes = std::io::BufReader::new(keyboard.try_clone().unwrap()).bytes();
        std::thread::spawn(move || bytes.map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
        let mut screen = Screen { process, keyboard, output };
        screen.expect("actr> ");
        screen
    }

    fn expect(&mut self, text: &str) {
        let mut seen = Vec::new();
        while !seen.ends_with(text.as_bytes()) {
            let byte = self.output.recv_timeout(Duration::from_secs(60));
            seen.push(byte.unwrap_or_else(|_| panic!("no {text:?} in {:?}", String::from_utf8_lossy(&seen))));
        }
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    fn enter(&mut self, keys: &str, reply: &str) {
        self.press(keys);
        self.expect(&format!("\n{reply}\r\n"));
        self.expect("actr> ");
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn names_complete_and_forms_span_lines_and_history_lasts() {
    let home = tempfile::tempdir().unwrap();
    let mut screen = Screen::open(home.path());
    screen.enter("(run-al\t)\r", "RAN");
    screen.enter(
        "'(*trial-c\t zebra\t keep-g\t :trace-d\t)\r",
        "(*TRIAL-COUNT* ZEBRA-CROSSING KEEP-GOING :TRACE-DETAIL)",
    );
    screen.enter("(* 6\r7)\r", "42");
    screen.press("\x04");
    assert!(screen.process.wait().unwrap().success());
    Screen::open(home.path()).enter("\x1b[A\r", "42");
}

#[test]
fn logical_paths_complete_and_the_latest_values_are_kept() {
    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(home.path().join("tutorial/unit1")).unwrap();
    std::fs::write(home.path().join("tutorial/unit1/count.lisp"), "").unwrap();
    let mut screen = Screen::open(home.path());
    screen.enter("\"ACT-R:tu\t\tc\t\"\r", "\"ACT-R:tutorial;unit1;count.lisp\"");
    screen.enter("6\r", "6");
    screen.enter("(+ * 1)\r", "7");
    screen.enter("(list (* * **) (length ***))\r", "(42 31)");
}

#[test]
fn lines_typed_ahead_are_kept_and_an_open_form_is_not_evaluated() {
    let home = tempfile::tempdir().unwrap();
    let mut screen = Screen::open(home.path());
    screen.enter("(setf *trial-count* 20)\r(incf *trial-count*)\r", "21");
    screen.enter("(list #.(incf *trial-count*)\r#\\) #+(or) (a\r) #(1\r2))\r", "(22 #\\) #(1 2))");
}

#[test]
fn an_interrupt_stops_a_run_or_a_loop_and_the_prompt_goes_on() {
    let home = tempfile::tempdir().unwrap();
    let mut screen = Screen::open(home.path());
    for endless in ["(run 1e9)", "(loop)"] {
        screen.press(&format!("(progn (format t \"~a~%\" 'begun) {endless})\r"));
        screen.expect("BEGUN");
        kill(nix::unistd::Pid::from_raw(screen.process.id() as i32), Signal::SIGINT).unwrap();
        screen.expect("interrupted");
        screen.expect("actr> ");
        screen.enter("(values (run 1))\r", "1.0");
    }
    screen.press("(half a form\x03");
    screen.expect("actr> ");
    screen.enter("*trial-count*\r", "12");
}

#[test]
fn the_root_is_the_flag_or_the_variable_or_the_folder_that_holds_the_tutorial() {
    let home = tempfile::tempdir().unwrap();
    for folder in [".", "flag", "variable", "found", "found/tutorial/unit1"] {
        std::fs::create_dir_all(home.path().join(folder)).unwrap();
        std::fs::write(home.path().join(folder).join("where.lisp"), format!("(princ {folder:?})")).unwrap();
        std::fs::write(home.path().join(folder).join("main.lisp"), "(load \"ACT-R:where.lisp\")").unwrap();
    }
    let (file, printed) = ("found/tutorial/unit1/main.lisp", |command: &mut Command| command.output().unwrap().stdout);
    assert_eq!(printed(actr(home.path(), &[file, "--root", "flag"]).env("ACTR_ROOT", "variable")), b"flag");
    assert_eq!(printed(actr(home.path(), &[file]).env("ACTR_ROOT", "variable")), b"variable");
    assert_eq!(printed(&mut actr(home.path(), &[file])), b"found");
    assert_eq!(printed(&mut actr(home.path(), &["flag/main.lisp"])), b".");
    assert_eq!(actr(home.path(), &[file, "--root", "missing"]).output().unwrap().status.code(), Some(1));
}

#[test]
fn an_extra_that_is_not_built_in_is_loaded_once_from_the_root() {
    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(home.path().join("extras/moods")).unwrap();
    std::fs::write(home.path().join("extras/moods/moods.lisp"), "(princ (requiring-extra)) (provide \"moods\")")
        .unwrap();
    let main =
        "(require-extra \"moods\") (require-extra \"moods\") (princ (requiring-extra)) (require-extra \"whims\")";
    std::fs::write(home.path().join("main.lisp"), main).unwrap();
    let output = actr(home.path(), &["main.lisp"]).output().unwrap();
    assert_eq!(output.stdout, b"TNIL");
    assert!(String::from_utf8_lossy(&output.stderr).contains("no file ACT-R:extras;whims;whims.lisp"));
}
