//! What a host can grant to a Lisp, and do to it.

mod support;

use mindwright_core::Limits;
use mindwright_lisp::{Lisp, Val};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use support::{Console, run};

fn lisp() -> Lisp {
    Lisp::new(Limits::default())
}

#[test]
fn files_are_refused_unless_the_host_grants_them() {
    for text in ["(open \"a\" :direction :output)", "(load \"a\")", "(probe-file \"a\")", "(directory \"*\")"] {
        let problem = Console::default().run(&mut lisp(), text).unwrap_err();
        assert!(problem.message.contains("not been given access to files"), "{text}: {problem}");
    }
}

#[test]
fn loading_follows_logical_names_and_places_faults_in_their_file() {
    let mut console = Console::with_files(&[
        ("/act-r/unit1/count.lisp", "(princ *load-truename*)"),
        ("/faulty.lisp", "1\n (car 2)"),
        ("/a.lisp", "(load \"/b\")"),
        ("/b.lisp", "(load \"/a\")"),
    ]);
    let mut run = |text| console.run(&mut lisp(), text);
    assert_eq!(run("(load \"ACT-R:unit1;Count.lisp\") (princ *load-truename*)").unwrap(), "/act-r/unit1/count.lispNIL");
    assert!(run("(load \"/faulty\")").unwrap_err().brief().starts_with("/faulty.lisp:2:3: "));
    assert!(run("(load \"/a\")").unwrap_err().message.ends_with("/a.lisp loads /b.lisp loads /a.lisp"));
}

#[test]
fn a_tilde_stands_for_the_home_directory_wherever_the_program_is() {
    let (mut console, mut lisp) = (Console::with_files(&[("/home/ada/tools/a.lisp", "(princ 'found)")]), lisp());
    lisp.set_directory("/desk");
    let text = "(load (merge-pathnames \"a\" (merge-pathnames \"~/tools/\"))) (princ (user-homedir-pathname))";
    assert_eq!(console.run(&mut lisp, text).unwrap(), "FOUND/home/ada/");
}

#[test]
fn standard_input_is_read_by_lines_and_by_forms_that_span_them() {
    let mut console = Console { typed: ["y", "b) c", "(a", "first"].map(String::from).into(), ..Console::default() };
    let printed = console.run(&mut lisp(), "(prin1 (list (read-line) (read) (read) (y-or-n-p) (read-line nil nil 0)))");
    assert_eq!(printed.unwrap(), "(y or n) (\"first\" (A B) C T 0)");
}

#[test]
fn an_interrupt_cannot_be_handled_and_holds_until_it_is_cleared() {
    let (mut lisp, flag) = (lisp(), Arc::new(AtomicBool::new(true)));
    lisp.set_interrupt(flag.clone());
    assert_eq!(run(&mut lisp, "(loop (ignore-errors (loop)))").unwrap_err().message, "interrupted");
    assert_eq!(run(&mut lisp, "(loop)").unwrap_err().message, "interrupted");
    flag.store(false, Ordering::Relaxed);
    assert_eq!(run(&mut lisp, "(princ (loop repeat 100000 count t))").unwrap(), "100000");
}

#[test]
fn a_pinned_variable_ignores_its_definitions_but_not_the_running_program() {
    let mut lisp = lisp();
    let noise = lisp.intern("*NOISE*");
    lisp.pin_global(noise, Val::int(7));
    let text = "(defvar *noise* 1) (defparameter *noise* 2) (setf *noise* 3) (princ *noise*) (princ (incf *noise*))";
    assert_eq!(run(&mut lisp, text).unwrap(), "78");
}

#[test]
fn hints_replace_guesses() {
    let mut lisp = lisp();
    lisp.set_hints(&[("old", "use new")]);
    for text in ["(old)", "old", "(make-instance 'old)"] {
        assert_eq!(run(&mut lisp, text).unwrap_err().help.as_deref(), Some("use new"), "{text}");
    }
}

#[test]
fn a_host_can_capture_output_trap_errors_and_define_records() {
    let (mut lisp, mut console) = (lisp(), Console::default());
    let [spec, size, show] = ["SPEC", "SIZE", "SHOW"].map(|name| lisp.intern(name));
    lisp.define_record(spec, None, &[size]).unwrap();
    run(&mut lisp, "(defmethod show ((s spec)) (princ s))").unwrap();
    let record = lisp.record(spec, &[Val::int(3)]);
    assert_eq!(
        lisp.capturing(|lisp| lisp.call(&mut console, show, &[record])).unwrap(),
        (record, "#S(SPEC :SIZE 3)".into())
    );
    let condition =
        lisp.trapping(&mut console, |lisp, console| lisp.call(console, show, &[size])).unwrap().unwrap_err();
    assert_eq!(lisp.format("~a", &[condition], 0).unwrap(), "`show` has no method for the arguments (SIZE)");
    assert_eq!(console.printed, "");
}

#[test]
fn a_seed_decides_every_random_state() {
    let draw = |seed| {
        let mut lisp = lisp();
        lisp.seed_random(seed);
        run(&mut lisp, "(princ (list (random 1000000) (random 1000000 (make-random-state t))))").unwrap()
    };
    assert!(draw(1) == draw(1) && draw(1) != draw(2));
}

#[test]
fn a_faulty_form_that_never_runs_is_still_reported() {
    let mut lisp = lisp();
    run(&mut lisp, "(defun f ()\n  (let ((a 1 2)) a))").unwrap();
    let problems: Vec<String> = lisp.end_review(&Console::default()).iter().map(|problem| problem.brief()).collect();
    assert_eq!(problems, ["test.lisp:2:4: expected a binding such as (name value), found (A 1 2)"]);
}
