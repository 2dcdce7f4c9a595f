//! Runs the page's own tests, which are in `web`.

use mindwright_battery::tool;
use std::io::Write;
use std::path::Path;
use std::process::Command;

#[test]
fn the_page_passes_its_unit_tests_and_its_tests_in_a_browser() {
    let Some(npm) = tool("Node.js with npm", "MINDWRIGHT_NPM", &["npm"]) else { return };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap();
    if !root.ancestors().any(|folder| folder.join("node_modules/@playwright/test").is_dir()) {
        let message = "the page's packages are missing: run `npm ci`, or scripts/tools";
        assert!(std::env::var_os("CI").is_none(), "{message}");
        _ = writeln!(std::io::stderr(), "SKIPPED: {message}");
        return;
    }
    let run = |arguments: &[&str], variables: &[(&str, &Path)]| {
        let mut command = Command::new(&npm);
        let output = command.arg("run").args(arguments).envs(variables.to_vec()).current_dir(&root).output().unwrap();
        let [out, err] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
        assert!(output.status.success(), "npm run {arguments:?}\n{out}{err}");
    };
    run(&["test:unit"], &[]);
    let browsers = ["chromium", "chromium-browser", "google-chrome"];
    let Some(chromium) = tool("Chromium", "MINDWRIGHT_CHROMIUM", &browsers) else { return };
    let built = root.join("target/page");
    let is_embedded = option_env!("MINDWRIGHT_NO_PAGE").is_none_or(str::is_empty);
    if !is_embedded {
        run(&["build"], &[]);
    }
    let variables = [
        ("MINDWRIGHT_CHROMIUM", &*chromium),
        ("MINDWRIGHT_PROGRAM", Path::new(env!("CARGO_BIN_EXE_mindwright"))),
        ("MINDWRIGHT_PAGE", if is_embedded { Path::new("") } else { &built }),
    ];
    run(&["test:browser"], &variables);
}
