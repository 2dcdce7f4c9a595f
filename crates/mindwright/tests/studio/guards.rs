use crate::client::{Site, Studio};

#[test]
fn the_page_and_the_calls_need_the_token_the_host_and_the_origin() {
    let studio = Studio::on(&[]);
    let (token, host) = (&studio.token, &studio.host);
    let (own, port) = (format!("Host: {host}\r\n"), host.strip_prefix("127.0.0.1:").unwrap());
    for (method, rest) in [("GET", ""), ("GET", "index.html"), ("POST", "api/workspace/list")] {
        let status = |token: &str, headers: &str| {
            studio.request(&format!("{method} /{token}/{rest}"), headers, "{}")[9..12].to_owned()
        };
        assert_eq!(status(token, &format!("{own}Origin: http://{host}\r\n")), "200");
        assert_eq!(status(token, &format!("Host: localhost:{port}\r\n")), "200");
        for wrong in ["", &token[1..], &format!("{token}0"), &format!("{}g", &token[..31])] {
            assert_eq!(status(wrong, &own), "403", "{wrong}");
        }
        for headers in [
            String::new(),
            format!("Host: site.invalid:{port}\r\n"),
            format!("Host: 127.0.0.1.site.invalid:{port}\r\n"),
            format!("{own}Origin: null\r\n"),
            format!("{own}Origin: http://127.0.0.1:1\r\n"),
        ] {
            assert_eq!(status(token, &headers), "403", "{headers}");
        }
    }
    assert!(studio.request(&format!("GET /{token}/api/workspace/list"), &own, "").contains(" 405 "));
    assert!(studio.request(&format!("GET /{token}/../secret.lua"), &own, "").contains(" 404 "));
    assert_ne!(&Studio::on(&[]).token, token);
}

#[test]
fn the_page_may_not_be_framed_or_give_its_link_away() {
    let studio = Studio::on(&[]);
    let page = studio.request(&format!("GET /{}/", studio.token), &format!("Host: {}\r\n", studio.host), "");
    let nonce = format!("'nonce-{}'", page.rsplit_once("nonce=").unwrap().1.trim_end_matches('>'));
    for wanted in ["referrer-policy: no-referrer", "nosniff", "frame-ancestors 'none'", "script-src 'self';", &nonce] {
        assert!(page.contains(wanted), "{wanted} in {page}");
    }
}

#[test]
fn a_taken_port_or_a_missing_path_is_named() {
    let studio = Studio::on(&[]);
    let taken = format!("studio --no-open --port {}", studio.host.split_once(':').unwrap().1);
    for (line, wanted) in [(&*taken, "cannot listen on port"), ("studio --no-open nowhere", "cannot open nowhere")] {
        let output = Site::new(&[]).command(line).output().unwrap();
        assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(wanted), "{line}");
    }
}
