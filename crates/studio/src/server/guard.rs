//! Who may be answered, and what a browser may do with an answer.

use axum::http::{HeaderMap, HeaderValue, header};
use mindwright_core::Diagnostic;

pub struct Guard {
    token: String,
    port: u16,
}

/// 128 random bits, in hexadecimal.
pub fn secret() -> Result<String, Diagnostic> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| Diagnostic::error(format!("cannot make a token: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Takes as long wherever the first difference lies.
fn is_same(one: &str, other: &str) -> bool {
    let differences = one.bytes().zip(other.bytes()).fold(0, |all, (a, b)| std::hint::black_box(all | (a ^ b)));
    one.len() == other.len() && differences == 0
}

impl Guard {
    pub fn new(port: u16) -> Result<Guard, Diagnostic> {
        Ok(Guard { token: secret()?, port })
    }

    pub fn link(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// The path after the token, or why the request is refused.
    pub fn admit<'p>(&self, path: &'p str, headers: &HeaderMap) -> Result<&'p str, &'static str> {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        if !matches!(name, "127.0.0.1" | "localhost") || port != self.port.to_string() {
            return Err("The studio answers only at the address that it printed.");
        } else if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
            return Err("The studio answers only its own page.");
        }
        let path = path.strip_prefix('/').unwrap_or_default();
        let (token, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        is_same(token, &self.token).then_some(rest).ok_or("Open the link that `mindwright studio` printed.")
    }
}

/// The text editor writes style sheets, which carry `nonce`.
pub fn protect(headers: &mut HeaderMap, nonce: &str) {
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; img-src 'self' data: blob:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_str(&policy).expect("it is plain ASCII"));
    for (name, value) in [
        ("referrer-policy", "no-referrer"),
        ("x-content-type-options", "nosniff"),
        ("x-frame-options", "DENY"),
        ("cross-origin-opener-policy", "same-origin"),
        ("cross-origin-resource-policy", "same-origin"),
        ("cache-control", "no-store"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
}
