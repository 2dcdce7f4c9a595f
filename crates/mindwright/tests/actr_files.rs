//! What ACT-R programs can do with files, and what they are told about their mistakes.

use mindwright::{Actr, Disk, Halt, Limits, Source};
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

const MODEL: &str = "(clear-all) (define-model hen (sgp :trace-detail low) (p lay ?goal> buffer empty ==> +goal>))";

/// Runs `program`, with `root` as `ACT-R:` if files are granted. Gives what it prints, or the fault that ends it.
fn run(program: &str, root: Option<&Path>) -> Result<String, String> {
    let text = Arc::new(Mutex::new(String::new()));
    let held = text.clone();
    let sink = Arc::new(move |more: &str| {
        held.lock().unwrap().push_str(more);
        Ok(())
    });
    let mut session = Actr::new(Limits::default(), 1, Some(sink)).unwrap();
    root.into_iter().for_each(|root| session.grant(Arc::new(Disk::new(root))));
    match session.load(&Source::new("program.lisp", program)) {
        Ok(()) => Ok(text.lock().unwrap().clone()),
        Err(Halt::Fault(fault)) => Err(fault.to_string()),
        Err(halt) => panic!("{halt:?}"),
    }
}

fn folder_with(path: &str, text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(path);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
    folder
}

#[test]
fn a_model_loads_by_its_logical_path_and_reloads_from_there() {
    let folder = folder_with("coop/hen.lisp", &format!("(defvar *loads* 0) (incf *loads*) {MODEL}"));
    let program = r#"(load-act-r-model "ACT-R:coop;hen.lisp") (reload) (princ (list (current-model) *loads*))"#;
    assert_eq!(run(program, Some(folder.path())).unwrap(), "(HEN 2)");
}

#[test]
fn what_a_loaded_model_prints_by_itself_is_repeated_in_a_warning() {
    let folder = folder_with("loud.lisp", "(princ 'cluck)");
    assert_eq!(
        run(r#"(load-act-r-model "ACT-R:loud.lisp")"#, Some(folder.path())).unwrap(),
        "CLUCK#|Warning: Non-ACT-R messages during load of \"ACT-R:loud.lisp\":\nCLUCK\n |#\n"
    );
}

#[test]
fn the_trace_is_appended_to_the_file_that_v_names() {
    let folder = folder_with("trace.txt", "before\n");
    let program = format!(r#"{MODEL} (sgp :v "ACT-R:trace.txt") (model-output "one") (reset) (model-output "two")"#);
    assert_eq!(run(&program, Some(folder.path())).unwrap().lines().last(), Some("two"));
    assert_eq!(fs::read_to_string(folder.path().join("trace.txt")).unwrap(), "before\none\n");
}

#[test]
fn a_model_reaches_no_file_unless_it_is_granted() {
    let folder = folder_with("hen.lisp", MODEL);
    let file = folder.path().join("hen.lisp");
    for program in [format!("(load {file:?})"), format!("{MODEL} (sgp :v {file:?})"), format!("(delete-file {file:?})")]
    {
        assert!(run(&program, None).unwrap_err().contains("has not been given access to files"), "{program}");
    }
    assert_eq!(fs::read_to_string(file).unwrap(), MODEL);
}

#[test]
fn check_says_what_replaces_each_construct_of_act_r_6() {
    let program = "(clear-all)\n(define-model old\n  (sgp :pl t))\n(defun show () (pm-run 1)) (run 1 :real-time t) (proc-display)\n\
        (defmethod rpm-window-key-event-handler ((window rpm-window) key) key)\n";
    let problems = Actr::new(Limits::default(), 1, None).unwrap().check(&Source::new("old.lisp", program));
    let texts: Vec<String> = problems.iter().map(ToString::to_string).collect();
    for (place, help) in [
        ("old.lisp:3:8", "`:ul t`"),
        ("old.lisp:4:17", "calls this `run`"),
        ("old.lisp:4:29", "second argument"),
        ("old.lisp:4:50", "remove the call"),
        ("old.lisp:5:", "output-key"),
    ] {
        assert!(texts.iter().any(|text| text.contains(place) && text.contains(help)), "{place} in {texts:#?}");
    }
}

#[test]
fn check_names_a_misspelt_macro_or_command_where_it_stands() {
    let program =
        "(define-model typist\n  (add-dmm (a s 1))\n  (goal-focs a)\n  (p go ==> +manual> cmd pres-key key 1))";
    let problems = Actr::new(Limits::default(), 1, None).unwrap().check(&Source::new("m.lisp", program));
    let texts: Vec<String> = problems.iter().map(ToString::to_string).collect();
    for (place, near) in [("m.lisp:2:4", "`add-dm`"), ("m.lisp:3:4", "`goal-focus`"), ("m.lisp:4:26", "`press-key`")] {
        assert!(texts.iter().any(|text| text.contains(place) && text.contains(near)), "{place} in {texts:#?}");
    }
}

#[test]
fn check_takes_files_that_need_each_other_as_one_program() {
    let folder = folder_with("helpers.lisp", "(defun helper () 1)");
    let files = ["helpers.lisp", "task.lisp"].map(|name| folder.path().join(name));
    fs::write(&files[1], "(defun task () (helper))").unwrap();
    assert!(mindwright::check(&files[1], &[]).has_errors());
    assert!(mindwright::check_all(&files, &[], None).is_empty());
}

#[test]
fn check_takes_a_root_for_logical_paths() {
    let (root, elsewhere) = (folder_with("hen.lisp", MODEL), folder_with("task.lisp", r#"(load "ACT-R:hen.lisp")"#));
    let files = [elsewhere.path().join("task.lisp")];
    assert!(mindwright::check_all(&files, &[], Some(elsewhere.path())).has_errors());
    assert!(!mindwright::check_all(&files, &[], Some(root.path())).has_errors());
}

#[test]
fn an_error_in_a_loaded_file_ends_that_file_alone() {
    let folder = folder_with("bad.lisp", "(clear-all) (incf *steps*) (error \"Bang\") (incf *steps* 100)");
    let program = r#"(defvar *steps* 0)
        (princ (list (load-act-r-model "ACT-R:bad.lisp") (load-act-r-code "ACT-R:bad.lisp") (reload)
                     (load-act-r-model "ACT-R:none.lisp") (actr-load "ACT-R:none.lisp") *steps*))"#;
    let printed = run(program, Some(folder.path())).unwrap();
    for part in [
        r#"while attempting to evaluate the form ("load-act-r-model" "ACT-R:bad.lisp" NIL) |#"#,
        r#"while attempting to evaluate the form ("load-act-r-code" "ACT-R:bad.lisp" NIL) |#"#,
        "while trying to reload file",
        "none.lisp\" does not exist.|#\n(NIL NIL NIL NIL NIL 3)",
    ] {
        assert!(printed.contains(part), "{part} in {printed}");
    }
}

#[test]
fn a_limit_ends_the_load_that_a_loaded_file_is_part_of() {
    let folder = folder_with("deep.lisp", "(defun dig () (1+ (dig))) (define-model mole (dig))");
    let fault = run(r#"(ignore-errors (load-act-r-model "ACT-R:deep.lisp"))"#, Some(folder.path())).unwrap_err();
    assert!(fault.contains("endless recursion"), "{fault}");
}
