//! What becomes of Lisp errors in a model, and of those in code that never runs.

use mindwright_actr::Session;
use mindwright_core::{Diagnostic, Limits, Source};
use std::sync::{Arc, Mutex};

fn checked(program: &str) -> Vec<String> {
    let mut session = Session::new(Limits::default(), 1, None).unwrap();
    session.check(&Source::new("m.lisp", program)).iter().map(Diagnostic::brief).collect()
}

#[test]
fn check_finds_mistakes_in_a_function_that_is_never_called() {
    let definitions = "(defun later (a &optional b) (list a b)) (defun keyed (&key size) size) (defstruct hen age)";
    for (form, message) in [
        ("(later)", "`later` takes 1 to 2 arguments, but is given 0"),
        ("(cons 1)", "`cons` takes 2 arguments, but is given 1"),
        ("(mp-time 1)", "`mp-time` takes 0 arguments, but is given 1"),
        ("(safe> 1)", "`safe>` takes 2 arguments, but is given 1"),
        ("(hen-age)", "`hen-age` takes 1 argument, but is given 0"),
        ("(flet ((own (a) a)) (own 1 2))", "`own` takes 1 argument, but is given 2"),
        ("(keyed :sise 1)", "`:sise` is not a keyword"),
        ("(keyed :size)", "the keyword :SIZE has no value"),
        ("(make-hen :aeg 1)", "`:aeg` is not a keyword"),
        ("(sort x '< :kee 'car)", "`:kee` is not a keyword"),
        ("(with-open-file (s x :direktion :output) s)", "`:direktion` is not a keyword"),
        ("(add-text-to-exp-window nil x :colour 'red)", "`:colour` is not a keyword"),
        ("(schedule-event-relative 1 'later :parms x)", "`:parms` is not a keyword"),
        ("(run 1 :real-time t)", "`:real-time` is no longer a keyword"),
        ("(later *nowhere*)", "the variable `*nowhere*` has no value"),
        ("(goal-focs start)", "`goal-focs` is not defined"),
    ] {
        let problems = checked(&format!("(defun unused (x)\n{form})\n{definitions}"));
        assert!(
            matches!(&problems[..], [only] if only.starts_with("m.lisp:2:") && only.contains(message)),
            "{problems:?}"
        );
    }
}

#[test]
fn check_is_silent_about_code_that_could_be_right() {
    for program in [
        "(defun f () *late*) (defvar *late*)",
        "(defun f () late) (defun g () (setf late 1))",
        "(defun f () late) (defun g () (set 'late 1))",
        "(defun f () late) (defun g () (setf (symbol-value 'late) 1))",
        "(defun f () (when (boundp 'maybe) maybe))",
        "(defun f () (declare (special outer)) outer)",
        "(defun f () (progv '(a b) '(1 2) (+ a b)))",
        "(defun g (a) a) (defun f () (g 1)) (f) (defun g (a b) (+ a b))",
        "(defun g (a) a) (setf (symbol-function 'g) (lambda () 1)) (defun f () (g))",
        "(defun g (&key a &allow-other-keys) a) (defun f () (g :b 1))",
        "(defun g (&key a) a) (defun f (key) (g key 1) (g :b 1 :allow-other-keys t))",
        "(defun g (&optional a &key ((:other b))) (list a b)) (defun f () (g :any :other 1))",
        "(defmethod g ((a string) &key b) b) (defmethod g (a &key c) c) (defun f () (g \"\" :b 1 :c 2))",
    ] {
        assert_eq!(checked(program), [""; 0], "in {program}");
    }
}

#[test]
fn check_gives_a_mistake_once_though_it_also_ran() {
    for program in ["(defun f (a) a) (f)", "(defun f () *none*) (f)", "(defun f (&key a) a)\n(f :b 1)"] {
        assert_eq!(checked(program).len(), 1, "{:?}", checked(program));
    }
}

/// The reference prints the same, but for the text of the error.
#[test]
fn an_error_in_a_body_leaves_no_model_and_loading_goes_on() {
    let text = Arc::new(Mutex::new(String::new()));
    let held = text.clone();
    let sink = Arc::new(move |more: &str| {
        held.lock().unwrap().push_str(more);
        Ok(())
    });
    let mut session = Session::new(Limits::default(), 1, Some(sink)).unwrap();
    session.collect_always();
    let program =
        "(princ (handler-case (define-model a\n(error \"Boom\") (princ 1)) (error () 2))) (princ (mp-models))";
    session.load(&Source::new("m.lisp", program)).unwrap();
    assert_eq!(
        *text.lock().unwrap(),
        "#|Warning: Error encountered in model form:\n(ERROR \"Boom\")\n |#\n#|Warning: #<ERROR Boom> |#\n\
         #|Warning: Model A not defined. |#\nNILNIL"
    );
    assert_eq!(Vec::from_iter(session.take_problems().iter().map(Diagnostic::brief)), ["m.lisp:2:2: Boom"]);
}

/// The reference prints a style warning here, which is false.
#[test]
fn check_counts_the_slots_of_a_goal_that_a_list_describes() {
    let model = "(define-model m (chunk-type task step left) (goal-focus (step 1))\n(p a =goal> step 1 left 2 ==>))";
    let problems = checked(model);
    assert!(matches!(&problems[..], [only] if only.contains("no rule sets the slot `left`")), "{problems:?}");
}
