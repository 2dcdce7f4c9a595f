use crate::client::{Studio, guarded_by};
use serde_json::json;

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten() {
    let studio = Studio::on(&[("a.lua", "one\r\n")]);
    let read = studio.call("files/read", json!({ "file": "a.lua" }));
    assert_eq!(read["text"], "one\n");
    let save = |version| studio.call("files/save", json!({ "file": "a.lua", "text": "mine\n", "version": version }));
    studio.site.write("a.lua", "two\r\n");
    let conflict = save(read["version"].clone())["conflict"].clone();
    assert_eq!((&conflict["text"], &*studio.site.read("a.lua")), (&json!("two\n"), "two\r\n"));
    assert!(save(json!(null))["conflict"].is_object());
    let saved = save(conflict["version"].clone())["saved"]["version"].clone();
    assert_eq!(studio.site.read("a.lua"), "mine\r\n");
    assert_eq!(studio.call("files/versions", json!({ "files": ["a.lua", "b.lua"] })), json!([saved, null]));
    std::fs::remove_file(studio.site.path("a.lua")).unwrap();
    assert_eq!(save(saved)["conflict"], json!({ "text": "", "version": null }));
    assert_eq!(studio.refusal("create/file", json!({ "file": "" })), "`` cannot be a file's name");
}

#[test]
#[cfg(unix)]
fn a_save_replaces_the_file_whole_and_keeps_its_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let studio = Studio::on(&[("a.lua", "old")]);
    let (path, mode) = (studio.site.path("a.lua"), std::fs::Permissions::from_mode);
    std::fs::set_permissions(&path, mode(0o750)).unwrap();
    symlink("a.lua", studio.site.path("link.lua")).unwrap();
    let reader = std::fs::File::open(&path).unwrap();
    let save = || {
        let version = studio.call("files/read", json!({ "file": "link.lua" }))["version"].clone();
        studio.ask("files/save", json!({ "file": "link.lua", "text": "new", "version": version }))
    };
    save();
    assert_eq!((&*std::io::read_to_string(reader).unwrap(), &*studio.site.read("a.lua")), ("old", "new"));
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(std::fs::read_dir(studio.site.path("")).unwrap().count(), 2);
    std::fs::set_permissions(&path, mode(0o444)).unwrap();
    assert_eq!(save()["problems"][0]["message"], "cannot save link.lua: it is read-only");
    assert_eq!(studio.refusal("create/file", json!({ "file": "a.lua" })), "a.lua exists already");
}

#[test]
#[cfg(unix)]
fn nothing_outside_the_folder_is_read_written_or_listed() {
    let studio = Studio::on(&[]);
    for (target, link) in [("..", "up"), ("../secret.lua", "link.lua"), ("../absent.lua", "dangling.lua")] {
        std::os::unix::fs::symlink(target, studio.site.path(link)).unwrap();
    }
    assert_eq!(studio.call("workspace/list", json!({}))["files"], json!([]));
    let absolute = studio.site.path("../secret.lua").canonicalize().unwrap();
    let secrets = ["../secret.lua", "up/secret.lua", "link.lua", absolute.to_str().unwrap()];
    for file in secrets.into_iter().chain(["up/absent.lua", "dangling.lua", "new/../../absent.lua"]) {
        for call in ["files/read", "files/save", "scenario/check-file"] {
            assert!(studio.refusal(call, json!({ "file": file, "text": "" })).contains("outside"), "{call} {file}");
        }
        studio.refusal("create/file", json!({ "file": file }));
        assert_eq!(studio.call("files/versions", json!({ "files": [file] })), json!([null]));
    }
    assert!(studio.site.read("../secret.lua") == "hush hush" && !studio.site.path("../absent.lua").exists());
    studio.site.write("../secret.soar", "hush hush");
    std::os::unix::fs::symlink("../secret.soar", studio.site.path("link.soar")).unwrap();
    for file in secrets {
        studio.site.write("m.soar", format!("source {}\n", file.replace(".lua", ".soar")));
        let (profile, people) = (format!("profile = {file:?}\n"), format!("[human]\nfile = {file:?}\n"));
        studio.site.write("ok.lua", "function main() wait(1) end");
        for text in
            [guarded_by(file), guarded_by("m.soar"), profile + &guarded_by("ok.lua"), guarded_by("ok.lua") + &people]
        {
            studio.site.write("s.toml", &text);
            let reply = studio.describe("s.toml")["problems"].to_string();
            assert!(reply.contains("outside") && !reply.contains("hush"), "{text}: {reply}");
        }
    }
    let given = json!({ "scenario": "builtin:eaters", "parameters": { "mind": absolute } });
    assert!(studio.call("scenario/describe", given)["problems"].to_string().contains("outside"));
}
