//! `mindwright soar`: files, transcripts, a piped prompt and the exit status.

use std::io::Write;
use std::process::{Command, Stdio};

const GREETER: &str = "sp {greet (state <s> ^superstate nil) --> (write hello (crlf)) (halt)}\r\n";

/// The status, standard output and standard error, in a folder that holds `main.soar` and `rules/greet.soar`.
fn soar(arguments: &[&str], main: &str, input: &str) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("rules")).unwrap();
    std::fs::write(folder.path().join("rules/greet.soar"), GREETER).unwrap();
    std::fs::write(folder.path().join("main.soar"), main).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_mindwright"));
    command.arg("soar").args(arguments).current_dir(folder.path());
    let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    process.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = process.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_file_loads_others_and_runs() {
    let expected = "hello\n--> 0 decisions, 1 firing. The agent halted.\n";
    assert_eq!(soar(&["main.soar"], "source rules\\greet.soar\nrun", ""), (Some(0), expected.into(), String::new()));
}

#[test]
fn a_mistake_is_located_and_fails_the_command_once_the_rest_has_run() {
    let (status, output, errors) = soar(&["main.soar"], "ecko one\necho two", "");
    assert_eq!((status, &*output), (Some(1), "two\n"));
    assert!(errors.contains("main.soar:1:1") && errors.contains("did you mean `echo`?"), "{errors}");
}

#[test]
fn each_transcript_has_an_agent_of_its_own() {
    let main = "pushd rules\nsource greet.soar\nrun\nstats\nstats --decision\nnonsense";
    let (status, output, _) = soar(&["--transcript", "main.soar", "main.soar"], main, "");
    assert_eq!((status, output), (Some(1), "hello\n0\nerror: nonsense\n".repeat(2)));
}

#[test]
fn piped_commands_may_span_lines_and_end_at_exit() {
    let input = "sp {idle\n(state <s> ^a 1)\n--> (<s> ^b 1)}\nprint\nexit\n";
    assert_eq!(soar(&["rules/greet.soar", "--prompt"], "", input), (Some(0), "idle \ngreet \n".into(), String::new()));
}
