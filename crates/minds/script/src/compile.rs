//! Loads a script: compiles it and the files that it requires, checks their names, and sets it up once as a trial.

use crate::bytecode::{self, Prototype};
use crate::explaining::Site;
use crate::machine::Machine;
use crate::manifest;
use crate::mind::ScriptBlueprint;
use crate::scan::{self, Outline, Summary};
use mindwright_core::explain::Part;
use mindwright_core::{
    Blueprint, Diagnostic, Diagnostics, Limits, Map, MindRequest, Role, Set, Source, Symbols, Time, closest, saved,
};
use mlua::Lua;
use mlua::chunk::ChunkMode;
use std::sync::{Arc, OnceLock};

const TICK: Time = Time::from_millis(50);
const JOURNAL_SIZE: u64 = 4096;
/// The settings that every script has.
const OWN_SETTINGS: [&str; 2] = ["tick_ms", "journal_size"];
/// Lua cuts a longer name short in its messages.
const LONGEST_LABEL: usize = 50;

pub struct File {
    pub source: Arc<Source>,
    /// What Lua's messages call it.
    pub label: String,
}

pub struct Script {
    /// The script itself comes first.
    pub files: Vec<File>,
    pub prototypes: Vec<Prototype>,
    /// Each prototype's number, by the checksum of its dump.
    pub numbers: Map<u128, usize>,
    pub manifest: Vec<u8>,
    pub role: Role,
    pub symbols: Symbols,
    /// How many symbols the manifest lists.
    pub listed: u32,
    /// The keys of the scenario's settings.
    pub settings: Set<String>,
    /// Names that are given a value somewhere, to offer for one that is not.
    pub defined: Set<String>,
    /// How many values are journalled before a checkpoint is tried.
    pub journal_size: u64,
    pub limits: Limits,
    pub fingerprint: u64,
    /// Where it acts, in the order of its files; and the same as parts, once a reader has asked.
    pub sites: Vec<Site>,
    pub parts: OnceLock<Vec<Part>>,
}

/// The files of a script, as they are found and compiled.
struct Loader<'a> {
    request: &'a MindRequest<'a>,
    lua: Lua,
    files: Vec<File>,
    /// The files' paths on the shelf.
    paths: Set<String>,
    outlines: Vec<Outline>,
    prototypes: Vec<Prototype>,
    /// The number of each file's outermost function.
    tops: Vec<usize>,
    /// The file that each required name stands for.
    modules: Map<String, usize>,
}

fn compile(lua: &Lua, file: &File, text: &str) -> Result<mlua::Function, Diagnostic> {
    lua.load(text).set_name(format!("={}", file.label)).set_mode(ChunkMode::Text).into_function().map_err(|error| {
        let message = match error {
            mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message) => message,
            other => other.to_string(),
        };
        let message = message.split("\nstack traceback:").next().unwrap_or_default();
        let (line, message) = file.line_in(message).unwrap_or((1, message));
        let location = file.locate(line, message);
        let message = message.replace("C stack overflow", "the script nests more than Lua's 200 levels deep");
        let mut problem = Diagnostic::error(&message[..message.floor_char_boundary(300)]);
        problem.help = scan::foreign_syntax(&location.excerpt).map(str::to_owned);
        problem.at(location)
    })
}

impl Loader<'_> {
    fn add(&mut self, path: String, name: &str, source: Arc<Source>) -> usize {
        let mut label = name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_LABEL))..].to_owned();
        if self.files.iter().any(|file| file.label == label) {
            label = format!("{label}#{}", self.files.len());
        }
        self.files.push(File { source, label });
        self.paths.insert_full(path).0
    }

    /// Finds the file that `name` stands for, beside the script.
    fn find(&mut self, name: &str) -> Result<usize, Diagnostic> {
        let MindRequest { shelf, path, limits, .. } = self.request;
        let folder = &path[..path.rfind(['/', '\\']).map_or(0, |end| end + 1)];
        let stem = name.strip_suffix(".lua").unwrap_or(name);
        let stem = if stem.contains(['/', '\\']) { stem.to_owned() } else { stem.replace('.', "/") };
        let names = [format!("{stem}.lua"), format!("{stem}/init.lua")];
        let found = names
            .iter()
            .map(|name| (name, shelf.shortest(&format!("{folder}{name}"))))
            .find(|(_, path)| self.paths.contains(path) || shelf.is_file(path) || shelf.read(path, limits).is_ok());
        let Some((name, path)) = found else {
            let siblings = shelf.list(if folder.is_empty() { "." } else { folder }).unwrap_or_default();
            let problem = Diagnostic::error(format!("there is no file {} beside the script", names[0]));
            return Err(problem.suggest(name, siblings.iter().filter_map(|file| file.strip_suffix(".lua"))));
        };
        match self.paths.get_index_of(&path) {
            Some(known) => Ok(known),
            None => shelf.read(&path, limits).map(|source| self.add(path, name, source)),
        }
    }

    fn read(&mut self, at: usize, problems: &mut Diagnostics) -> Result<(), Diagnostic> {
        let (file, source) = (&self.files[at], self.files[at].source.clone());
        let text =
            source.text().strip_prefix("#!").map_or_else(|| source.text().to_owned(), |rest| format!("--{rest}"));
        let mut function = compile(&self.lua, file, &text)?;
        let outline = scan::outline(&text, &source, &self.request.limits, problems)?;
        if let Some(text) = outline.rewritten(&text) {
            function = compile(&self.lua, file, &text)?;
        }
        let unreadable = || Diagnostic::error("this build's Lua compiles to an unknown format");
        self.tops.push(self.prototypes.len());
        self.prototypes.extend(bytecode::prototypes(function.dump(false)).ok_or_else(unreadable)?);
        for name in outline.first_texts("require").flatten() {
            let file =
                problems.keep(self.find(&name.text).map_err(|problem| problem.at(source.locate(name.range.clone()))));
            self.modules.extend(file.map(|file| (name.text.clone(), file)));
        }
        self.outlines.push(outline);
        Ok(())
    }

    fn finish(self, summary: &Summary, problems: &mut Diagnostics) -> Option<Script> {
        let Loader { request, lua, files, prototypes, tops, modules, outlines, .. } = self;
        let sites = outlines.iter().enumerate().flat_map(|(file, outline)| {
            outline.acts().map(move |(action, range, is_traceable)| Site {
                file,
                action: action.into(),
                range,
                is_traceable,
            })
        });
        let mut sites = Vec::from_iter(sites);
        sites.sort_by_key(|site| (site.file, site.range.start));
        let mut untraceable = Set::default();
        sites.retain(|site| site.is_traceable || untraceable.insert(site.action.clone()));
        let own = |key: &str| request.settings.iter().find(|entry| entry.key == key).map(|entry| &entry.value);
        let tick =
            own("tick_ms").map_or(Ok(TICK), |it| it.positive().map(|ms| Time::from_fractional_millis(ms.max(1.0))));
        let journal_size = problems.keep(own("journal_size").map_or(Ok(JOURNAL_SIZE), |size| size.whole(1)));
        let modules: Vec<_> = modules.into_iter().map(|(name, file)| (name, tops[file])).collect();
        let manifest = manifest::write(request, summary, &modules, problems.keep(tick)?);
        let unfit = |error| Diagnostic::error(format!("the settings cannot be given to Lua: {error}"));
        let compiled = problems.keep(lua.load(&manifest).into_function().map_err(unfit))?;
        let numbers = prototypes.iter().map(|prototype| saved::checksum(&prototype.dump())).zip(0..).collect();
        let texts: Vec<&str> = files.iter().map(|file| file.source.text()).chain([&*manifest]).collect();
        let symbols = request.interface.symbols.clone();
        Some(Script {
            fingerprint: saved::checksum(&saved::encode(&texts)) as u64,
            files,
            prototypes,
            numbers,
            manifest: compiled.dump(true),
            role: request.role.clone(),
            listed: symbols.names().count() as u32,
            symbols,
            settings: request.settings.iter().map(|entry| entry.key.clone()).collect(),
            defined: summary.defined.clone(),
            journal_size: journal_size?,
            limits: request.limits,
            sites,
            parts: OnceLock::new(),
        })
    }
}

/// Sets the script up, and reports the settings that it never asks for.
fn try_out(
    script: &Arc<Script>,
    request: &MindRequest<'_>,
    summary: &Summary,
    problems: &mut Diagnostics,
) -> Option<()> {
    let machine = problems.keep(Machine::new(script))?;
    if !problems.keep(machine.set_up(0))? {
        let near = closest("main", summary.assigned.iter().map(String::as_str)).filter(|near| *near != "main");
        let help =
            near.map_or("write `function main()`, with no `local` before it".into(), |it| format!("rename `{it}`"));
        let problem = Diagnostic::error("the script has no function `main` and no handler, so it would do nothing");
        problems.push(problem.help(help).at(request.source.locate(0..0)));
    }
    let asked = std::mem::take(&mut machine.host.outbox().settings);
    let known = summary.settings.as_ref()?.iter().chain(&asked).map(String::as_str).chain(OWN_SETTINGS);
    let known: Set<&str> = known.collect();
    for entry in request.settings.iter().filter(|entry| !known.contains(entry.key.as_str())) {
        problems.push(entry.error(format!("the script has no setting `{}`", entry.key)).suggest(&entry.key, &known));
    }
    Some(())
}

/// Loads a `.lua` file as a mind.
pub fn load(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Arc<dyn Blueprint>> {
    let mut found = Diagnostics::default();
    let script = load_script(request, &mut found).filter(|_| !found.has_errors());
    problems.absorb(found);
    Some(Arc::new(ScriptBlueprint(script?)))
}

fn load_script(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Arc<Script>> {
    let (files, paths, outlines, prototypes, tops, modules) = Default::default();
    let mut loader = Loader { request, lua: Lua::new(), files, paths, outlines, prototypes, tops, modules };
    let name = request.path.rsplit(['/', '\\']).next().unwrap_or_default();
    loader.add(request.shelf.shortest(request.path), name, request.source.clone());
    let mut at = 0;
    while at < loader.files.len() {
        let read = loader.read(at, problems);
        problems.keep(read);
        at += 1;
    }
    // A file that is missing or does not compile may be the one that defines a global.
    let summary = scan::check(&loader.outlines, request, !problems.has_errors(), problems);
    if problems.has_errors() {
        return None;
    }
    let script = Arc::new(loader.finish(&summary, problems)?);
    try_out(&script, request, &summary, problems);
    Some(script)
}
