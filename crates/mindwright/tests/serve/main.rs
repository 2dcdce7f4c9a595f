//! `serve actr`, as its clients meet it. The expected messages are those of Lisp ACT-R 7.27.7's own server.

mod client;

use client::{Client, Server};
use serde_json::{Value, json};

const MODEL: &str = r#"
(clear-all)
(define-model asker
  (sgp :trace-detail low)
  (chunk-type question answer)
  (goal-focus (isa question))
  (p ask =goal> answer nil ==> !bind! =answer ("oracle" 6) =goal> answer =answer))
(add-act-r-command "values" 'values)
(add-act-r-command "samples" (lambda () (values 1/4 0.1 0.1d0 :key 'name #\a #(1 2) '((a . 1)) (expt 2 63))))
(add-act-r-command "spin" (lambda () (loop)))
(add-act-r-command "knot" (lambda () (let ((list (list 1))) (setf (car list) list))))
(add-act-r-command "fail" (lambda () (car 7)))
(add-act-r-command "leave" (lambda () (sb-ext:exit :code 3)))
"#;

fn assert_usable(client: &mut Client) {
    assert_eq!(client.evaluate(json!(["values", null, 1])), json!([1]));
}

#[test]
fn the_methods_give_the_results_and_errors_of_the_reference() {
    let server = Server::start(MODEL);
    let (mut client, mut other) = (server.connect(), server.connect());
    for (method, parameters, expected) in [
        ("set-name", json!(["tester"]), Ok(json!(["tester"]))),
        ("add", json!(["bell", null, "Rings."]), Ok(json!(["bell"]))),
        ("add", json!(["bell", "ring"]), Err(r#"Command "bell" already exists in the table and cannot be added."#)),
        ("check", json!(["bell"]), Ok(json!([true, true, "Rings."]))),
        ("CHECK", json!(["Bell"]), Ok(json!([null]))),
        ("evaluate", json!(["bell"]), Ok(json!([true]))),
        (
            "monitor",
            json!(["bell", "nobody"]),
            Err(r#"Command "nobody" does not exist thus it cannot monitor another command."#),
        ),
        ("monitor", json!(["bell", "values", "after"]), Ok(json!(["values"]))),
        ("remove-monitor", json!(["bell", "values"]), Ok(json!(["values"]))),
        ("remove", json!(["nobody"]), Err(r#"Command "nobody" not in the table and cannot be removed."#)),
    ] {
        assert_eq!(client.ask(method, parameters), expected.map_err(String::from));
    }
    assert_eq!(other.ask("check", json!(["bell"])), Ok(json!([true, null, "Rings."])));
    let commands = other.ask("list-commands", json!([])).unwrap();
    assert!(commands[0].as_array().unwrap().contains(&json!(["bell", "Rings."])));
    let connections = &other.ask("list-connections", Value::Null).unwrap()[0];
    assert_eq!([&connections[1][0], &connections[1][4]], [&json!("tester"), &json!(["bell"])]);
    assert_eq!([&connections[0][2], &connections[2][0]], [&json!(1), &json!("internal ACT-R commands")]);
    assert!(client.ask("add", json!([1, 2])).unwrap_err().starts_with(r#"Invalid form for "add" method"#));
    assert!(client.ask("run", json!([])).unwrap_err().starts_with(r#"Invalid method "run""#));
    assert!(client.ask("evaluate", json!(["nobody"])).unwrap_err().contains("not found"));
    client.send(json!({ "method": "remove", "params": ["bell"], "id": null }));
    assert_eq!(client.ask("check", json!(["bell"])), Ok(json!([null])));
}

#[test]
fn values_cross_as_the_reference_sends_them() {
    let server = Server::start(MODEL);
    let mut client = server.connect();
    for (request, values) in [
        (json!(["values", null, 0.1, -3, false, [], "é😀", [[true]]]), json!([0.1, -3, null, null, "é😀", [[true]]])),
        (json!(["values", null, { "fontSize": 2 }]), json!([{ ":FONT-SIZE": 2 }])),
        (json!(["samples"]), json!([0.25, 0.1, 0.1, ":KEY", "NAME", "a", [1, 2], { "A": 1 }, 1u64 << 63])),
        (
            json!(["define-chunks", null, ["one", "answer", "'Text'"], ["two", "answer", "one"]]),
            json!([["ONE", "TWO"]]),
        ),
        (json!(["chunk-slot-value", null, "one", "answer"]), json!(["'Text'"])),
        (json!(["chunk-slot-value", "asker", "two", "answer"]), json!(["ONE"])),
        (json!(["define-chunk-spec", false, "answer", "one"]), json!([1])),
        (json!(["find-matching-chunks", null, 1, ["one", "two"]]), json!([["TWO"]])),
    ] {
        assert_eq!(client.evaluate(request), values);
    }
}

#[test]
fn a_rule_calls_a_client_that_calls_back_and_the_trace_is_monitored() {
    let server = Server::start(MODEL);
    let mut client = server.connect();
    client.add("oracle");
    client.monitor("model-trace", "print");
    let (run, mut trace) = (client.begin("evaluate", json!(["run", null, 1])), String::new());
    let mut command = |client: &mut Client, call: &Value| {
        if call[0] == "print" {
            trace += call[2].as_str().unwrap();
            return json!([null]);
        }
        assert_eq!(*call, json!(["oracle", "ASKER", 6]));
        assert_eq!(client.evaluate(json!(["mp-time", "ASKER"])), json!([0.05]));
        // From another connection too.
        assert_eq!(server.connect().evaluate(json!(["act-r-running-p"])), json!([true]));
        json!([42])
    };
    assert_eq!(client.finish(run, &mut command).unwrap()[0], 0.05);
    assert!(trace.contains("     0.050   PROCEDURAL             PRODUCTION-FIRED ASK\n"), "{trace}");
    assert_eq!(client.evaluate(json!(["buffer-slot-value", null, "goal", "answer"])), json!([42]));
}

#[test]
fn one_client_calls_and_monitors_another() {
    let server = Server::start(MODEL);
    let (mut caller, mut owner) = (server.connect(), server.connect());
    owner.ask("add", json!(["double", "twice", "", "busy"])).unwrap();
    caller.add("note");
    caller.ask("monitor", json!(["double", "note", "after"])).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let call = owner.receive().unwrap();
            assert_eq!(call["params"], json!(["twice", "ASKER", 4]));
            let again = owner.ask("evaluate", json!(["double", null, 5]));
            owner.send(json!({ "result": 8, "error": null, "id": call["id"] }));
            assert_eq!(again, Err("busy".into()));
        });
        let (values, calls) = caller.watch(json!(["double", "asker", 4]));
        assert_eq!((values, calls.last()), (json!([8]), Some(&json!(["note", "ASKER", "double", [4], true, [8]]))));
    });
}

#[test]
fn a_request_names_its_model() {
    let server = Server::start("(define-model one (sgp :rt 1)) (define-model two (sgp :rt 2))");
    let mut client = server.connect();
    assert_eq!(client.evaluate(json!(["get-parameter-value", "two", ":rt"]))[0], 2);
    assert_eq!(client.evaluate(json!(["get-parameter-value", "ONE", ":rt"]))[0], 1);
    assert_eq!(client.evaluate(json!(["current-model"])), json!([null]));
}

#[test]
fn a_client_defines_a_module_and_a_macro_and_loads_a_model_that_uses_them() {
    let server = Server::start("");
    let model = "(define-model user (sgp :v nil :gain 3) (chunk-type order size) (announce a \"b\")
        (p go ?goal> buffer empty ==> +extra> size 2 +goal> size 1))";
    std::fs::write(server.home.path().join("user.lisp"), model).unwrap();
    let mut client = server.connect();
    ["query", "request", "parameter"].into_iter().for_each(|name| client.add(name));
    client.ask("add", json!(["announce", "announce", null, null, "announce", true])).unwrap();
    let interface =
        json!({ "version": "1", "documentation": "", "query": "query", "request": "request", "params": "parameter" });
    let parameters = json!([[":gain", { "default-value": 1, "valid-test": "numberp" }]]);
    assert_eq!(
        client.evaluate(json!(["define-module", null, "extra", ["extra"], parameters, interface])),
        json!(["EXTRA"])
    );
    let (loaded, calls) = client.watch(json!(["load-act-r-model", null, "ACT-R:user.lisp"]));
    assert_eq!(loaded, json!([true]));
    assert_eq!(calls[1..], [json!(["parameter", "USER", null, [":GAIN", 3]]), json!(["announce", "USER", "A", "'b'"])]);
    let (_, calls) = client.watch(json!(["run", null, 1]));
    let request = calls.iter().find(|call| call[0] == "request").unwrap();
    assert_eq!(client.evaluate(json!(["chunk-spec-to-chunk-def", null, request[4]])), json!([["SIZE", 2]]));

    // Once the client has gone, so has its module at the next `clear-all`.
    drop(client);
    std::fs::write(server.home.path().join("plain.lisp"), "(clear-all) (define-model plain)").unwrap();
    let mut other = server.connect();
    while other.ask("check", json!(["query"])) != Ok(json!([null])) {}
    other.monitor("warning-trace", "print");
    let (_, warnings) = other.watch(json!(["load-act-r-model", null, "plain.lisp"]));
    let warning = "#|Warning: Module EXTRA undefined because remote commands no longer available. |#\n";
    assert_eq!(warnings, [json!(["print", null, warning])]);
}

#[test]
fn a_client_that_leaves_in_the_middle_of_a_call_takes_only_its_own_commands() {
    let server = Server::start(MODEL);
    let (mut runner, mut leaver) = (server.connect(), server.connect());
    leaver.monitor("run-start", "starting");
    leaver.add("oracle");
    runner.monitor("warning-trace", "print");
    std::thread::scope(|scope| {
        scope.spawn(move || assert_eq!(leaver.receive().unwrap()["params"][0], "starting"));
        let (_, calls) = runner.watch(json!(["run", null, 0.01]));
        assert!(calls[0][2].as_str().unwrap().contains("Connection to command owner lost."), "{calls:?}");
    });
    assert_eq!(runner.ask("check", json!(["oracle"])), Ok(json!([null])));
    assert_eq!(runner.watch(json!(["run", null, 0.01])).1, [] as [Value; 0]);
}

#[test]
fn nonsense_ends_its_own_connection_and_the_reason_is_told() {
    let mut server = Server::start(MODEL);
    let mut bystander = server.connect();
    let (deep, long) = ("[".repeat(100_000) + "\x04", " ".repeat(17 << 20));
    for (nonsense, reason) in [
        ("\x04".as_bytes(), "not JSON"),
        (b"GET / HTTP/1.1\r\n\r\n\x04", "line 1 column 1"),
        (b"\xff\xfe\x00\x04", "not JSON"),
        (b"[1, 2, 3]\x04", "not a JSON object"),
        (b"{\"method\": 7, \"params\": [], \"id\": 1}\x04", "`method` is not a string"),
        (b"{\"method\": \"check\", \"id\": 1}\x04", "no `params`"),
        (b"{\"result\": [1], \"error\": null, \"id\": 99}\x04", "the call 99"),
        (deep.as_bytes(), "not JSON"),
        (long.as_bytes(), "16 MiB"),
    ] {
        let mut client = server.connect();
        client.monitor("values", "mine");
        client.write(nonsense);
        assert_eq!(client.receive(), None);
        let told = server.diagnostic();
        assert!(told.starts_with("error: dropped the client at 127.0.0.1:") && told.contains(reason), "{told}");
        assert_usable(&mut bystander);
    }
}

#[test]
fn a_client_that_stops_reading_holds_no_one_up() {
    let server = Server::start(MODEL);
    let (mut client, mut sleeper) = (server.connect(), server.connect());
    sleeper.monitor("general-trace", "print");
    let page = "x".repeat(1 << 20);
    let mut printed = 0;
    while client.ask("check", json!(["print"])) != Ok(json!([null])) {
        client.evaluate(json!(["act-r-output", null, page]));
        printed += 1;
        assert!(printed < 100, "what the sleeper leaves unread grows without limit");
    }
}

#[test]
fn others_are_served_while_a_command_goes_unanswered_and_during_a_long_run() {
    let server = Server::start("(define-model idle (sgp :v nil) (p again ==>))");
    let (mut client, mut other) = (server.connect(), server.connect());
    other.add("ponder");
    other.begin("evaluate", json!(["ponder"]));
    let call = other.receive().unwrap();
    assert_eq!(client.evaluate(json!(["mp-time-ms"])), json!([0]));
    other.send(json!({ "result": null, "error": { "message": "no idea" }, "id": call["id"] }));
    assert_eq!(other.receive().unwrap()["error"], json!({ "message": "no idea" }));

    let run = other.begin("evaluate", json!(["run", null, 1e9]));
    while client.evaluate(json!(["act-r-running-p"])) != json!([true]) {}
    client.evaluate(json!(["schedule-break-relative", null, 1]));
    assert_eq!(other.finish(run, &mut |_, _| Value::Null).unwrap()[2], true);
}

#[test]
fn a_fault_goes_to_the_caller_and_to_standard_error() {
    let mut server = Server::start(MODEL);
    let mut client = server.connect();
    assert!(client.ask("evaluate", json!(["fail"])).unwrap_err().contains(r#"evaluate command "fail""#));
    assert!(server.diagnostic().starts_with("error: ") && server.diagnostic().contains("model.lisp:12:"));
    for (request, words) in [
        (json!(["spin"]), "endless loop"),
        (json!(["knot"]), "too deeply nested"),
        (json!(["mp-time", null, 1, 2]), "mp-time"),
        (json!(["values", null, 1e300]), "float"),
        (json!(["load-act-r-model", null, "missing.lisp"]), "missing.lisp"),
    ] {
        let reason = client.ask("evaluate", request).unwrap_err();
        assert!(reason.contains(words), "{reason}");
        assert_usable(&mut client);
    }
}

#[test]
fn endless_recursion_through_a_client_is_stopped() {
    fn recurse(client: &mut Client) -> Value {
        let id = client.begin("evaluate", json!(["again"]));
        client.finish(id, &mut |client, _| recurse(client)).unwrap_or_else(|reason| json!([reason]))
    }
    let server = Server::start(MODEL);
    let mut client = server.connect();
    client.add("again");
    assert!(recurse(&mut client)[0].as_str().unwrap().contains("endless recursion"));
    assert_usable(&mut client);
}

#[test]
fn a_model_may_end_the_server() {
    let mut server = Server::start(MODEL);
    assert!(server.connect().ask("evaluate", json!(["leave"])).is_err());
    assert_eq!(server.process.wait().unwrap().code(), Some(3));
}
