import { xml } from "@codemirror/lang-xml";
import { LanguageSupport, StreamLanguage, type Language } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { python } from "@codemirror/legacy-modes/mode/python";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { extensionOf } from "../api/names";

/** A pattern, its style, and perhaps a pattern up to the end of what it opens, which may be lines later. */
type Rule = [RegExp, string | null, RegExp?];

/** At each place, the first rule that matches gives the style. */
function language(comment: string | undefined, rules: Rule[]): Language {
  return StreamLanguage.define<{ open?: Rule }>({
    languageData: { commentTokens: { line: comment }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
    startState: () => ({}),
    copyState: (state) => ({ ...state }),
    token(stream, state) {
      if (!state.open && stream.eatSpace()) return null;
      const rule = state.open ?? rules.find(([pattern]) => stream.match(pattern));
      if (!rule) {
        stream.next();
        return null;
      }
      state.open = rule[2] && !stream.match(rule[2]) ? rule : undefined;
      if (state.open) stream.skipToEnd();
      return rule[1];
    },
  });
}

const words = (list: string, style = "keyword"): Rule => [
  new RegExp(`^(?:${list.replaceAll(" ", "|")})(?![\\w*-])`, "i"),
  style,
];
const NUMBER: Rule = [/^-?\d+(\.\d+)?%?(?![\w-])/, "number"];
const STRING: Rule = [/^"/, "string", /^(?:[^"\\]|\\.)*"/];
const SHORT_STRING: Rule = [/^"[^"]*"?/, "string"];
const NAME: Rule = [/^[\w*][\w*-]*/, null];

const lisp = language(";", [
  [/^;.*/, "comment"],
  [/^#\|/, "comment", /^.*?\|#/],
  [/^#\\./, "string"],
  STRING,
  NUMBER,
  [/^==>|^![\w-]+!/, "keyword"],
  [/^[=+?@*-][\w-]+>/, "typeName"],
  [/^=[\w-]+/, "variableName"],
  [/^[:&][\w-]+/, "propertyName"],
  words(
    "p p\\* defun defmacro defvar defparameter define-[\\w-]+ chunk-type add-dm sgp spp sdp goal-focus isa let let\\* lambda if when unless cond case loop dolist dotimes setf progn",
  ),
  words("t nil", "atom"),
  NAME,
]);
const soar = language("#", [
  [/^#.*/, "comment"],
  [/^\|/, "string", /^(?:[^|\\]|\\.)*\|/],
  [/^-->/, "keyword"],
  [/^<[\w*-]+>/, "variableName"],
  [/^\^[\w.*-]*/, "propertyName"],
  [/^:[\w-]+/, "atom"],
  words("sp gp state impasse source"),
  SHORT_STRING,
  NUMBER,
  NAME,
]);
const epic = language("//", [
  [/^(\/\/|;).*/, "comment"],
  [/^\/\*/, "comment", /^.*?\*\//],
  [/^\?[\w?]+/, "variableName"],
  SHORT_STRING,
  NUMBER,
  words(
    "If Then Define Not Add Adddb Delete Deldb Log Send_to_\\w+ Use_only_one If_only_one Randomly_choose_one Different Equal Unique Least Greatest",
  ),
  words("Goal Step Tag Visual Auditory Motor", "typeName"),
  NAME,
]);
const hddl = language(";", [
  [/^;.*/, "comment"],
  [/^\?[\w-]+/, "variableName"],
  words(":action :method :task", "typeName"),
  [/^:[\w-]+/, "propertyName"],
  words("define domain problem and or not imply forall exists when either"),
  NUMBER,
  NAME,
]);
const responses = language("//", [
  [/^\/\/.*/, "comment"],
  [/^\/\*/, "comment", /^.*?\*\//],
  SHORT_STRING,
  [/^\$[\w.-]+/, "variableName"],
  NUMBER,
  [/^#include/, "keyword"],
  words("enumeration criterion criteria response rule pick"),
  words("required weight matchonce applyContext applyContextToWorld do speak then least most", "propertyName"),
  NAME,
]);
const designerRules = language("#", [
  [/^#.*/, "comment"],
  SHORT_STRING,
  [/^`[^`]*`/, "variableName"],
  NUMBER,
  words("when otherwise unless while always then and or not no"),
  words("see hear get remember forget become wait set add subtract start stop succeed fail", "typeName"),
  words("is am are whose who with above below lowest highest", "propertyName"),
  words("it them there my its", "variableName"),
  words("true false nothing", "atom"),
  NAME,
]);
const csv = language(undefined, [
  [/^"/, "string", /^[^"]*"/],
  [/^[,;]/, "keyword"],
  [/^-?[\d.]+(?=[,;\t]|$)/, "number"],
  [/^[^,;\t]+/, null],
]);

const BY_EXTENSION = new Map<string, Language | LanguageSupport>(
  Object.entries({
    lisp,
    cl: lisp,
    lsp: lisp,
    soar,
    prs: epic,
    hddl,
    talker: responses,
    txt: responses,
    rules: designerRules,
    csv,
    xml: xml(),
    scxml: xml(),
    lua: StreamLanguage.define(lua),
    py: StreamLanguage.define(python),
    toml: StreamLanguage.define(toml),
  }),
);

export function languageOf(file: string): LanguageSupport | undefined {
  const found = BY_EXTENSION.get(extensionOf(file));
  return !found || found instanceof LanguageSupport ? found : new LanguageSupport(found);
}
