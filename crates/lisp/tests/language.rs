//! The language, against what SBCL 2.2.9 prints for the same programs.

mod support;

use mindwright_core::{Limits, Share, saved};
use mindwright_lisp::Lisp;
use support::run;

fn small() -> Lisp {
    let mut limits = Limits::default();
    (limits.load_work, limits.memory_mib) = (3_000_000, 16);
    Lisp::new(limits)
}

/// Each `NAME.out` is the output of `sbcl --noinform --non-interactive --load NAME.lisp`.
#[test]
fn programs_print_what_sbcl_prints_however_often_the_collector_runs() {
    for name in "forms loops numbers data format library printing files classes conditions".split(' ') {
        let read = |end| std::fs::read_to_string(format!("tests/programs/{name}.{end}")).unwrap();
        for stressed in [false, true] {
            let mut lisp = Lisp::new(Limits::default());
            if stressed {
                lisp.collect_always();
            }
            let printed = run(&mut lisp, &read("lisp")).unwrap_or_else(|problem| panic!("{name}: {problem}"));
            let expected = read("out");
            let wrong: Vec<_> = printed.lines().zip(expected.lines()).filter(|(ours, theirs)| ours != theirs).collect();
            assert!(wrong.is_empty() && printed == expected, "{name}: {wrong:#?}");
        }
    }
}

#[test]
fn mistakes_are_located_and_explained() {
    for (text, place, words) in [
        ("(defun f ()\n  (lenght '(1)))\n(f)", (2, 4), "did you mean `length`?"),
        ("(defvar *count* 1)\n(print\n  *cuont*)", (3, 3), "did you mean `*count*`?"),
        ("(defun f (x) x)\n(f 1 2)", (2, 2), "`f` takes 1 argument, but is given 2"),
        ("(defun f (&key size) size)\n(f :sise 1)", (2, 2), "did you mean `:size`?"),
        ("(print 1)\n(defun f ()\n  (car 1)\n(f)", (2, 1), "never closed"),
        ("(progn\n  (print (list 1)\n  (print 2))", (2, 3), "never closed"),
        ("(print 1))", (1, 10), "closes nothing"),
        ("(print \"a)", (1, 8), "never closed"),
        ("(loop for i below 3 colect i)", (1, 2), "did you mean `collect`?"),
        ("(let ((x 'a))\n  (+ x 1))", (2, 4), "expected a number, found A"),
        ("(do-symbols (s) s)", (1, 2), "`do-symbols` is not defined, or not supported"),
        ("(handler-case\n  (car 1) (warning () 1))", (2, 4), "expected a list"),
        ("(defun f ()\n  (if 1 2 3 4))\n(f)", (2, 4), "`if` takes 2 to 3 arguments"),
        ("(defclass a () ((b :initarg :size)))\n(make-instance 'a :sise 1)", (2, 2), "did you mean `:size`?"),
        ("(defclass a (b) ())\n(defclass b (a) ())", (2, 2), "cannot be put in order"),
        ("(defmethod f ((n number)))\n(f 'a)", (2, 2), "`f` has no method for the arguments (A)"),
        ("(defmethod area ((s square)) 1)", (1, 2), "there is no class `square`"),
        ("(/ 1 0)", (1, 2), "division by zero"),
        ("(defun list () 1)", (1, 2), "cannot be redefined"),
        ("(funcall (block a (lambda () (return-from a 1))))", (1, 31), "already ended"),
    ] {
        let problem = run(&mut small(), text).unwrap_err();
        let at = problem.location.as_ref().unwrap_or_else(|| panic!("{text}: {problem}"));
        assert_eq!((at.line, at.column), place, "{text}: {problem}");
        assert!(problem.to_string().contains(words), "{text}: {problem}");
    }
}

#[test]
fn runaway_programs_stop_at_a_named_limit_that_they_cannot_ignore() {
    let circle = "(defvar x (list 1)) (setf (cdr x) x) (defvar y (list 1)) (setf (cdr y) y)";
    for (text, limit) in [
        ("(loop)", "load_work"),
        ("(loop (ignore-errors (loop)))", "load_work"),
        ("(defun f (n) (1+ (f n))) (f 1)", "call_depth"),
        ("(defun f (n) (mapcar #'f (list n))) (f 1)", "call_depth"),
        ("(defun f () (eval '(f))) (f)", "limit"),
        ("(defmacro m () '(m)) (m)", "load_work"),
        ("(defmacro m () '(list (m))) (m)", "nesting"),
        ("(let ((x nil)) (loop (push 1 x)))", "memory_mib"),
        ("(let ((x \"ab\")) (loop (setf x (concatenate 'string x x))))", "memory_mib"),
        ("(make-array '(100000 100000))", "memory_mib"),
        ("(expt 7 1000000000000)", "load_work"),
        ("(format nil \"~2000000000a\" 1)", "memory_mib"),
        ("(format nil \"~{~0*~}\" '(1))", "load_work"),
        ("(defun f () (f)) (f)", "load_work"),
        ("(deftype a () 'a) (typep 1 'a)", "limit"),
        ("(loop (sleep 1000))", "load_work"),
        ("(defstruct s) (defmethod print-object ((x s) to) (princ x to)) (princ (make-s))", "limit"),
        ("(defvar s (make-synonym-stream 's)) (write-string \"a\" s)", "call_depth"),
        (&format!("{circle} (equal x y)"), "load_work"),
        (&format!("{circle} (member 2 x)"), "load_work"),
        (&format!("{circle} (copy-tree x)"), "limit"),
        (&"(".repeat(100_000), "nesting"),
    ] {
        let problem = run(&mut small(), text).unwrap_err();
        assert!(problem.to_string().contains(limit), "{text:.80}: {problem}");
    }
}

#[test]
fn calls_in_tail_position_go_deeper_than_calls_may_nest() {
    let text = "(defun down (n) (if (zerop n) 'done (let ((m (1- n))) (return-from down (across m)))))
        (defun across (n) (funcall #'down n)) (princ (down 110000))";
    assert_eq!(run(&mut small(), text).unwrap(), "DONE");
}

#[test]
fn garbage_far_beyond_the_memory_limit_is_collected() {
    let mut limits = Limits::default();
    limits.memory_mib = 4;
    let text = "(mapc (lambda (n) (dotimes (i n) (make-list 1000))) '(1000 1000)) (princ 'done)";
    assert_eq!(run(&mut Lisp::new(limits), text).unwrap(), "DONE");
}

#[test]
fn a_saved_instance_goes_on_and_leaves_its_image_alone() {
    let mut image = small();
    run(&mut image, "(defvar *seen* (list 0)) (let ((n 0)) (defun next () (push (incf n) (cdr *seen*))))").unwrap();
    image.freeze_image();
    let mut instance = image.clone();
    run(&mut instance, "(next) (next) (defun twice () (next) (next))").unwrap();
    let mut restored: Lisp = saved::decode(&saved::encode(&instance)).unwrap();
    restored.attach(&image);
    restored.refuel(mindwright_lisp::Budget::Load);
    assert_eq!(run(&mut restored, "(twice) (princ *seen*)").unwrap(), "(0 4 3 2 1)");
    instance.clone_from(&image);
    assert_eq!(run(&mut instance, "(next) (princ *seen*)").unwrap(), "(0 1)");
}
