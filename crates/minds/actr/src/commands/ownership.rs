//! Commands that tell which module each parameter belongs to.

use super::{Command, function};
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    function("sorted-module-names", 0, 0, |e, l, _| modules(e, l, |_, _| true)).anytime(),
    function("modules-with-parameters", 0, 0, |e, l, _| modules(e, l, |l, name| !owned_by(e, l, name).is_empty()))
        .anytime(),
    function("modules-parameters", 1, 1, |e, l, a| {
        let module = e.string_to_name(l, a[0])?;
        let names = owned_by(e, l, module);
        Ok(l.list(&names))
    })
    .anytime(),
    function("printed-parameter-details", 1, 1, |e, l, a| {
        let name = e.string_to_name(l, a[0])?;
        let names = l.list(&[name]);
        e.overhear(l, |e, l| e.apply(l, "SGP-FCT", &[names]))
    })
    .unless_model("get-module called with no current model."),
];

/// The reference's modules and their parameters, where that is not the faculty that has them here.
const OWNERS: &[(&str, &str)] = &[
    ("CENTRAL-PARAMETERS", ":ER :ESC :OL"),
    (
        "DECLARATIVE",
        ":ACT :ACTIVATION-OFFSETS :ANS :BL-HOOK :BLC :BLL :CACHE-SIM-HOOK-RESULTS :CHUNK-ADD-HOOK :CHUNK-MERGE-HOOK \
         :DECLARATIVE-FINST-SPAN :DECLARATIVE-NUM-FINSTS :DECLARATIVE-STUFFING :IGNORE-BUFFERS :LE :LF :MAS :MD :MP \
         :MS :NOISE-HOOK :NSJI :PARTIAL-MATCHING-HOOK :PAS :RETRIEVAL-REQUEST-HOOK :RETRIEVAL-SET-HOOK \
         :RETRIEVED-CHUNK-HOOK :RT :SACT :SIM-HOOK :SJI-HOOK :SPREADING-HOOK :W-HOOK",
    ),
    (
        ":DEVICE",
        ":CURSOR-FITTS-COEFF :DEFAULT-TARGET-WIDTH :KEY-CLOSURE-TIME :NEEDS-MOUSE :PIXELS-PER-INCH :PROCESS-CURSOR \
         :STABLE-LOC-NAMES :VIEWING-DISTANCE",
    ),
    (
        ":EMMA",
        ":EMMA :EYE-SACCADE-RATE :EYE-SPOT-COLOR :FREQ-FEATURE :SACCADE-BASE-TIME :SACCADE-FEAT-TIME \
         :SACCADE-INIT-TIME :VIS-OBJ-FREQ :VISUAL-ENCODING-EXPONENT :VISUAL-ENCODING-FACTOR",
    ),
    ("IMAGINAL", ":IMAGINAL-DELAY :VIDT"),
    ("NAMING-MODULE", ":DCNN :DCSC-HOOK :NCNAR :SHORT-COPY-NAMES"),
    ("PRINTING-MODULE", ":CBCT :CMDT :MODEL-WARNINGS :TRACE-DETAIL :TRACE-FILTER :V"),
    (
        "PROCEDURAL",
        ":ADD-PRODUCTION-HOOK :CONFLICT-SET-HOOK :CRT :CST :CYCLE-HOOK :DAT :DO-NOT-HARVEST :DO-NOT-QUERY :LHST :PPM \
         :PPM-HOOK :RHST :STYLE-WARNINGS :USE-TREE :VPFT",
    ),
    ("RANDOM-MODULE", ":RANDOMIZE-TIME :SEED"),
    ("UTILITY", ":ALPHA :EGS :IU :NU :REWARD-HOOK :REWARD-NOTIFY-HOOK :UL :ULT :UT :UTILITY-HOOK :UTILITY-OFFSETS"),
];

fn modules(engine: &Engine, lisp: &mut Lisp, wanted: impl Fn(&mut Lisp, Val) -> bool) -> Res<Val> {
    let mut names: Vec<Val> = engine.module_versions(lisp).into_iter().map(|(name, _)| name).collect();
    names.retain(|name| wanted(lisp, *name));
    Ok(lisp.list(&names))
}

/// The parameters of `module`, in the order of their names.
fn owned_by(engine: &Engine, lisp: &mut Lisp, module: Val) -> Vec<Val> {
    let word = lisp.word(module).to_owned();
    let standard = engine.parameter_faculties().filter(|(name, faculty)| {
        let listed = OWNERS.iter().find(|(_, names)| names.split(' ').any(|known| known == *name));
        !word.is_empty() && listed.map_or(*faculty, |(owner, _)| *owner) == word
    });
    let mut names: Vec<Val> = standard.map(|(name, _)| lisp.internal(name)).collect();
    let customs = engine.customs.iter().filter(|custom| custom.name == module);
    names.extend(customs.flat_map(|custom| &custom.parameters).filter(|it| it.owned).map(|it| it.name));
    for buffer in (0..engine.model.buffers.len()).filter(|_| word == "BUFFER-PARAMS") {
        names.push(lisp.internal(&engine.spread_parameter(lisp, buffer)));
    }
    names.sort_by(|a, b| lisp.name(*a).cmp(lisp.name(*b)));
    names
}
