//! Each `NAME.out` is what Lisp ACT-R 7.27.7 prints for `NAME.lisp`.

use mindwright_actr::Session;
use mindwright_core::{Limits, Source};
use std::path::Path;
use std::sync::{Arc, Mutex};

fn printed(file: &Path, stressed: bool) -> String {
    let text = Arc::new(Mutex::new(String::new()));
    let held = text.clone();
    let sink = Arc::new(move |more: &str| {
        held.lock().unwrap().push_str(more);
        Ok(())
    });
    let mut session = Session::new(Limits::default(), 1, Some(sink)).unwrap();
    if stressed {
        session.collect_always();
    }
    session.load(&Source::read(file, &Limits::default()).unwrap()).unwrap_or_else(|halt| panic!("{file:?}: {halt:?}"));
    text.lock().unwrap().clone()
}

#[test]
fn every_case_prints_the_reference_output_however_often_the_collector_runs() {
    let mut files: Vec<_> =
        std::fs::read_dir("tests/conformance").unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "lisp"));
    files.sort();
    assert!(files.len() >= 32);
    let mut failures = Vec::new();
    for (file, stressed) in files.iter().flat_map(|file| [(file, false), (file, true)]) {
        let (ours, theirs) = (printed(file, stressed), std::fs::read_to_string(file.with_extension("out")).unwrap());
        if ours != theirs {
            let line = ours.lines().zip(theirs.lines()).take_while(|(ours, theirs)| ours == theirs).count();
            let [ours, theirs] = [ours, theirs].map(|text| text.lines().nth(line).map(str::to_owned));
            failures.push(format!("{file:?} line {}:\n  ours   {ours:?}\n  theirs {theirs:?}", line + 1));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
