// Makes a fresh JavaScript context a chart's data model, and gives the functions by which the interpreter drives it.
// Nothing that could differ between two runs is left in reach: time and random numbers are the host's.
(function (host, sessionId, chartName, processors) {
  "use strict";
  const global = globalThis;
  const { defineProperty, getPrototypeOf, keys } = Object;
  const { isArray } = Array;
  const evaluate = eval;
  const hide = (owner, name, value) => defineProperty(owner, name, { value, writable: true, configurable: true });
  const define = (name, value) => {
    if (!Reflect.defineProperty(global, name, { value, writable: true, enumerable: true })) global[name] = value;
  };
  const refuse = (name) => () => {
    throw new TypeError(`${name} cannot be changed`);
  };

  let event;
  const system = { _event: () => event, _sessionid: () => sessionId, _name: () => chartName, _ioprocessors: () => processors };
  for (const name of keys(system)) defineProperty(global, name, { get: system[name], set: refuse(name) });
  for (const name of ["Atomics", "SharedArrayBuffer", "queueMicrotask"]) delete global[name];

  const { random, now, isIn, hypot } = host;
  for (const name of keys(host.ofOne)) hide(Math, name, (x) => host.ofOne[name](+x));
  for (const name of keys(host.ofTwo)) hide(Math, name, (x, y) => host.ofTwo[name](+x, +y));
  hide(Math, "hypot", (...all) => all.reduce((sum, x) => hypot(sum, +x), 0));
  hide(Math, "random", () => random());

  const RealDate = Date;
  const dates = RealDate.prototype;
  const offset = dates.getTimezoneOffset;
  const parse = (text) => {
    const time = RealDate.parse(text);
    const isZoned = /^[-+\d]+$|(z|gmt|utc?|[ecmp][sd]t|:\d\d(\.\d+)? ?[-+]\d)/i.test(text);
    return isZoned ? time : time - 60000 * offset.call(new RealDate(time));
  };
  function SimulatedDate(...parts) {
    const one = typeof parts[0] === "string" ? parse(parts[0]) : parts[0];
    const time = parts.length === 0 ? now() : parts.length === 1 ? one : RealDate.UTC(...parts);
    return new.target ? Reflect.construct(RealDate, [time], new.target) : new RealDate(now()).toUTCString();
  }
  Object.assign(SimulatedDate, { prototype: dates, now: () => now(), parse, UTC: RealDate.UTC });
  for (const name of Object.getOwnPropertyNames(dates)) {
    if (name.includes("etUTC")) hide(dates, name.replace("UTC", ""), dates[name]);
    else if (/^to(Locale)?(Date|Time)?String$/.test(name)) hide(dates, name, dates.toUTCString);
    else if (name.endsWith("etYear")) delete dates[name];
  }
  hide(dates, "getTimezoneOffset", () => 0);
  hide(dates, "constructor", SimulatedDate);
  hide(global, "Date", SimulatedDate);

  const best = (sign) => (items, score) => {
    if (!isArray(items)) throw new TypeError("lowest and highest need an array");
    let chosen;
    let top = -Infinity;
    let ties = 0;
    for (let at = 0, length = items.length; at < length; at++) {
      const item = items[at];
      const value = sign * (typeof score === "function" ? score(item) : score === undefined ? item : item[score]);
      if (value >= top) {
        ties = value > top ? 1 : ties + 1;
        top = value;
        if (ties === 1 || random() * ties < 1) chosen = item;
      }
    }
    return chosen;
  };
  hide(global, "lowest", best(-1));
  hide(global, "highest", best(1));
  hide(global, "anyOf", (items) => {
    if (!isArray(items)) throw new TypeError("anyOf needs an array");
    return items[Math.floor(random() * items.length)];
  });
  hide(global, "In", (id) => isIn(String(id)));

  const mirrors = new Map();
  const ids = new WeakMap();
  const kinds = new Map();
  const key = (name) => (typeof name === "string" ? name.replaceAll("-", "_") : name);
  const copy = (value) => (isArray(value) ? value.map(copy) : value);
  const change = refuse("a percept");
  const mirror = (id) => {
    if (!mirrors.has(id)) {
      const fields = {};
      const get = (_, name) => copy(fields[key(name)]);
      const has = (_, name) => key(name) in fields;
      const object = new Proxy(fields, { get, has, set: change, deleteProperty: change, defineProperty: change, preventExtensions: change });
      mirrors.set(id, { fields, object });
      ids.set(object, id);
    }
    return mirrors.get(id);
  };
  const ones = new Set(["self"]);
  const perceived = (kind) => {
    const objects = [...(kinds.get(kind) ?? [])];
    return ones.has(kind) ? objects[0] : objects;
  };
  hide(global, "percepts", new Proxy({}, { get: (_, kind) => perceived(key(kind)), set: change }));

  const texts = new WeakMap();
  const documentOf = (text, nodes) => {
    const all = nodes.map(([, nodeName, attributes, nodeValue]) => ({ nodeName, tagName: nodeName, nodeValue, attributes, childNodes: [] }));
    nodes.forEach(([parent], at) => {
      const node = all[at];
      const below = () => node.childNodes.flatMap((child) => [child, ...child.descendants()]);
      hide(node, "descendants", below);
      hide(node, "getAttribute", (name) => node.attributes[name] ?? null);
      hide(node, "hasAttribute", (name) => name in node.attributes);
      hide(node, "getElementsByTagName", (name) => below().filter((it) => it.nodeValue === null && (name === "*" || it.nodeName === name)));
      defineProperty(node, "textContent", { get: () => [node, ...below()].map((it) => it.nodeValue ?? "").join("") });
      if (at > 0) {
        hide(node, "parentNode", all[parent]);
        all[parent].childNodes.push(node);
      }
    });
    hide(all[0], "documentElement", all[1]);
    texts.set(all[0], text);
    return all[0];
  };

  // Whether all of it can be read without calling a getter.
  const isInert = (value, seen) => {
    if (typeof value !== "object" || value === null || ids.has(value) || texts.has(value) || seen.has(value)) return true;
    seen.add(value);
    const fields = keys(value).map((name) => Object.getOwnPropertyDescriptor(value, name));
    return fields.every((field) => "value" in field && isInert(field.value, seen));
  };

  const loops = [];
  const compiled = [];
  const api = {
    define,
    documentOf,
    code: (at) => compiled[at],
    keep: (at, code) => (compiled[at] = code),
    evaluator: (text) => () => evaluate(text),
    setEvent: (next) => void (event = next),
    percept: (id) => mirror(id).object,
    // What an object stands for: a percept's id, a document's text, or whether it is plain data.
    classify: (object) => ids.get(object) ?? texts.get(object) ?? (isArray(object) || [Object.prototype, null].includes(getPrototypeOf(object))),
    nameKind(kind, isOne, isBare) {
      if (isOne) ones.add(kind);
      if (isBare) defineProperty(global, kind, { get: () => perceived(kind), set: (value) => define(kind, value), configurable: true });
    },
    show(id, kind, attributes) {
      const { fields, object } = mirror(id);
      for (const name of keys(fields)) delete fields[name];
      if (!kinds.has(kind)) kinds.set(kind, new Set());
      if (attributes) kinds.get(kind).add(object);
      else kinds.get(kind).delete(object);
      Object.assign(fields, attributes);
    },
    beginLoop(items) {
      if (!isArray(items)) throw new TypeError("this is not an array");
      const length = items.length;
      loops.push([...items]);
      return length;
    },
    turnLoop(at, item, index) {
      define(item, loops.at(-1)[at]);
      if (index !== undefined) define(index, at);
    },
    endLoop: () => void loops.pop(),
    variables() {
      const all = keys(global).map((name) => [name, Object.getOwnPropertyDescriptor(global, name).value]);
      return all.filter(([, value]) => typeof value !== "function");
    },
    // A map is not plain data, and so stands for what cannot be shown.
    peek: () => api.variables().map(([name, value]) => [name, isInert(value, new Set()) ? value : new Map()]),
  };
  defineProperty(global, " chart", { value: Object.freeze(api) });
});
