//! HTTP on the loopback address: `/TOKEN/` is the page, and `POST /TOKEN/api/GROUP/NAME` a call.

mod guard;
mod page;

use crate::Catalogue;
use crate::calls::{self, Calls};
use crate::folder::Folder;
use crate::studio::Studio;
use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::serve::ListenerExt;
use guard::Guard;
use mindwright_core::{Diagnostic, Diagnostics};
use page::Page;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

/// A browser keeps drafts for each port, so the studio comes back to the same one if it can.
const USUAL_PORT: u16 = 7350;
const LARGEST_CALL_MIB: usize = 64;
/// Loaders recurse as deeply as a source nests.
const STACK: usize = 64 << 20;

pub struct Server {
    listener: TcpListener,
    site: Arc<Site>,
    /// The part of the link after `#`.
    route: String,
}

struct Site {
    studio: Arc<Studio>,
    guard: Guard,
    page: Page,
    calls: Calls,
}

impl Server {
    /// Opens a folder, or the folder around a scenario, a mind or a recording, and starts to listen.
    pub fn open(path: &Path, port: Option<u16>, catalogue: Catalogue) -> Result<Server, Diagnostic> {
        let page = Page::find()?;
        let (studio, route) = arrive(path, catalogue)?;
        let listener = listen(port).map_err(|error| {
            let problem = Diagnostic::error(format!("cannot listen on port {}: {error}", port.unwrap_or(USUAL_PORT)));
            problem.help("choose another `--port`, or leave it out")
        })?;
        let guard = Guard::new(listener.local_addr().map_err(failure)?.port())?;
        Ok(Server {
            listener,
            site: Arc::new(Site { studio: Arc::new(studio), guard, page, calls: calls::all() }),
            route,
        })
    }

    /// Whoever has it can do all that the page can.
    pub fn link(&self) -> String {
        self.site.guard.link() + &self.route
    }

    pub fn folder(&self) -> &Path {
        self.site.studio.folder.root()
    }

    /// Answers until the process ends.
    pub fn run(self) -> Result<(), Diagnostic> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK).build();
        let serving = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?.tap_io(|it| _ = it.set_nodelay(true));
            axum::serve(listener, axum::Router::new().fallback(answer).with_state(self.site)).await
        };
        runtime.and_then(|runtime| runtime.block_on(serving)).map_err(failure)
    }
}

fn failure(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("the studio cannot serve: {error}"))
}

fn listen(port: Option<u16>) -> io::Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let is_taken = |bound: &io::Result<_>| bound.as_ref().is_err_and(|error| error.kind() == ErrorKind::AddrInUse);
    let usual = || (USUAL_PORT..USUAL_PORT + 100).map(bind).find(|bound| !is_taken(bound)).unwrap_or_else(|| bind(0));
    port.map_or_else(usual, bind)
}

/// The studio for what the user has named, and the route that shows it.
fn arrive(path: &Path, catalogue: Catalogue) -> Result<(Studio, String), Diagnostic> {
    let route = |key: &str, value: &str| {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._/:".contains(&byte);
        let escape = |byte: u8| if plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
        format!("#/open?{key}={}", value.bytes().map(escape).collect::<String>())
    };
    if !path.exists() && catalogue.built_ins.iter().any(|built_in| path == Path::new(built_in.name)) {
        let name = format!("{}{}", crate::catalogue::BUILT_IN, path.display());
        return Ok((Studio::new(Folder::open(Path::new("."))?, catalogue)?, route("scenario", &name)));
    }
    let path = path.canonicalize().map_err(|error| Diagnostic::io("open", path, &error))?;
    let Some(folder) = path.parent().filter(|_| !path.is_dir()) else {
        return Ok((Studio::new(Folder::open(&path)?, catalogue)?, String::new()));
    };
    let mut studio = Studio::new(Folder::open(folder)?, catalogue)?;
    let name = |studio: &Studio| studio.folder.name_of(&path.to_string_lossy());
    if studio.is_recording(&name(&studio)) || calls::skim(&studio, &name(&studio)).is_some() {
        let route = route("scenario", &name(&studio));
        return Ok((studio, route));
    }
    // Minds often lie one folder below their scenario. The folder is widened only to a scenario that uses this one.
    if let Some(above) = folder.parent().filter(|_| calls::owner(&studio, &name(&studio)).is_none()) {
        let own = std::mem::replace(&mut studio.folder, Folder::open(above)?);
        if calls::owner(&studio, &name(&studio)).is_none() {
            studio.folder = own;
        }
    }
    let route = route("file", &name(&studio));
    Ok((studio, route))
}

async fn answer(State(site): State<Arc<Site>>, request: Request) -> Response {
    let Ok(nonce) = guard::secret() else { return StatusCode::INTERNAL_SERVER_ERROR.into_response() };
    let (path, method) = (request.uri().path().to_owned(), request.method().clone());
    let admitted = site.guard.admit(&path, request.headers());
    let mut response = match admitted {
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        Ok("") => Redirect::temporary(&format!("{path}/")).into_response(),
        Ok(rest) => match (rest.strip_prefix("/api/"), method) {
            (Some(name), Method::POST) => call(site, name.to_owned(), request).await,
            (None, Method::GET | Method::HEAD) => file(&site.page, &rest[1..], &nonce),
            _ => StatusCode::METHOD_NOT_ALLOWED.into_response(),
        },
    };
    guard::protect(response.headers_mut(), &nonce);
    response
}

fn file(page: &Page, name: &str, nonce: &str) -> Response {
    match page.file(if name.is_empty() { "index.html" } else { name }) {
        Some((kind, bytes)) if name.is_empty() => {
            ([(header::CONTENT_TYPE, kind)], String::from_utf8_lossy(&bytes).replace("STYLE_NONCE", nonce))
                .into_response()
        }
        Some((kind, bytes)) => ([(header::CONTENT_TYPE, kind)], bytes).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// The answer is `{"ok": …}` or `{"problems": […]}`.
async fn call(site: Arc<Site>, name: String, request: Request) -> Response {
    let studio = site.studio.clone();
    let refusal = |message: String| Err(Diagnostics::from(Diagnostic::error(message)));
    let result = match to_bytes(request.into_body(), LARGEST_CALL_MIB << 20).await {
        Ok(body) => tokio::task::spawn_blocking(move || site.calls.answer(&site.studio, &name, &body))
            .await
            .unwrap_or_else(|error| refusal(format!("mindwright has a fault of its own here: {error}"))),
        Err(_) => refusal(format!("the call was cut short, or is larger than {LARGEST_CALL_MIB} MiB")),
    };
    let json = match result {
        Ok(value) => format!("{{\"ok\":{value}}}"),
        Err(problems) => serde_json::json!({ "problems": studio.tidy(&problems) }).to_string(),
    };
    // A source on the disk has an absolute name, and the page knows it by its path from the folder. Quotes inside a
    // text are escaped, so this meets only the key.
    let absolute = serde_json::json!(studio.folder.prefix()).to_string();
    let json = json.replace(&format!("\"file\":{}", &absolute[..absolute.len() - 1]), "\"file\":\"");
    ([(header::CONTENT_TYPE, "application/json")], json).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;
    use mindwright_core::Registry;

    #[test]
    fn a_call_that_panics_or_is_too_large_gets_a_diagnostic_and_the_next_is_answered() {
        let catalogue = Catalogue {
            registry: Registry::default(),
            replaying: |_| Registry::default(),
            listen: |_| Err(std::io::ErrorKind::Unsupported.into()),
            limits: Vec::new(),
            built_ins: Vec::new(),
            techniques: &[],
            starters: &[],
        };
        let (folder, mut calls) = (tempfile::tempdir().unwrap(), Calls::default());
        calls.add("test/divide", |_, by: u32| Ok(12 / by));
        let studio = Arc::new(Studio::new(Folder::open(folder.path()).unwrap(), catalogue).unwrap());
        let site = Arc::new(Site { studio, guard: Guard::new(1).unwrap(), page: Page::Embedded, calls });
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let ask = |body: String| {
            let response = runtime.block_on(call(site.clone(), "test/divide".into(), Request::new(body.into())));
            String::from_utf8(runtime.block_on(to_bytes(response.into_body(), 1000)).unwrap().into()).unwrap()
        };
        assert!(ask("0".into()).contains("divide by zero"));
        assert!(ask(" ".repeat(LARGEST_CALL_MIB << 20) + "4").contains("larger than 64 MiB"));
        assert!(ask("\"four\"".into()).contains("invalid type"));
        assert_eq!(ask("4".into()), r#"{"ok":3}"#);
    }
}
