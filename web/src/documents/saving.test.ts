// Tabs that share a disk and a browser's storage. Each tab is a fresh copy of the modules.

import { beforeEach, expect, test, vi } from "vitest";

const world = vi.hoisted(() => ({}));
vi.mock("../app/route", () => ({ navigate: () => {}, useRoute: { getState: () => ({ scenario: "builtin:g" }) } }));
vi.mock("../app/workspace", () => ({ refreshWorkspace: async () => {} }));
vi.mock("../ui/Toasts", () => ({ toast: () => {}, toastError: (error) => world.errors.push(error.message) }));

const contents = (file) => ({ text: world.disk[file] ?? "", version: world.disk[file] ?? null });
const CALLS = {
  "files/read": ({ file }) => contents(file),
  "files/versions": ({ files }) => files.map((file) => contents(file).version),
  "files/save": ({ file, text, version }) =>
    version === contents(file).version
      ? { saved: { version: (world.disk[file] = text) } }
      : { conflict: contents(file) },
  "create/copy": ({ scenario }) => {
    world.disk["g/m"] = world.disk[scenario];
    return { scenario: "g/s.toml", files: { [scenario]: "g/m" } };
  },
};

beforeEach(() => {
  Object.assign(world, { disk: { m: "a" }, tabs: [], errors: [], changed: [], isFull: false, meanwhile: undefined });
  const methods = {
    getItem: (key) => storage[key] ?? null,
    setItem: (key, value) => {
      if (world.isFull) throw new Error("full");
      if (storage[key] !== value) world.changed.push(key);
      storage[key] = value;
    },
    removeItem: (key) => key in storage && world.changed.push(key) && Reflect.deleteProperty(storage, key),
  };
  const storage = Object.create(methods);
  vi.stubGlobal("localStorage", storage);
  vi.stubGlobal("fetch", async (url, { body }) => {
    const ok = CALLS[url.slice("api/".length)](JSON.parse(body));
    await world.meanwhile?.(url);
    return { ok: true, json: async () => ({ ok }) };
  });
});

async function openTab(file = "m") {
  const listeners = {};
  vi.resetModules();
  vi.stubGlobal("addEventListener", (name, listener) => (listeners[name] = listener));
  const tab = { ...(await import("./store")), ...(await import("./saving")), ...(await import("./drafts")) };
  await tab.restoreDrafts("/folder");
  await tab.load(file);
  world.tabs.push(listeners);
  return {
    ...tab,
    now: (name = file) => tab.documentOf(name),
    type: (insert) => tab.applyEdits(file, { from: tab.documentOf(file).text.length, insert }),
    /** Gives whether the browser would ask first. */
    close: () => {
      const preventDefault = vi.fn();
      listeners.beforeunload({ preventDefault });
      world.tabs.splice(world.tabs.indexOf(listeners), 1);
      return preventDefault.mock.calls.length > 0;
    },
  };
}

/** Tells the tabs of what has changed in the storage. */
async function settle() {
  while (world.changed.length) {
    for (const key of world.changed.splice(0)) for (const tab of world.tabs) tab.storage({ key });
    await new Promise((wake) => setTimeout(wake));
  }
}

test("typing in one tab does not write over what another has left unsaved", async () => {
  const [one, two] = [await openTab(), await openTab()];
  one.type("1");
  await settle();
  expect(one.close()).toBe(false);
  two.type("2");
  two.close();
  expect((await openTab()).now().text).toBe("a12");
});

test("a tab that takes a change on the disk leaves another's draft alone", async () => {
  const [one, two] = [await openTab(), await openTab()];
  one.type("1");
  world.disk.m = "theirs";
  await two.lookAtDisk([]);
  expect((await openTab()).now()).toMatchObject({ text: "a1", conflict: { text: "theirs" } });
});

test("a change on the disk can be undone before another tab has seen it", async () => {
  const [one, two] = [await openTab(), await openTab()];
  world.disk.m = "theirs";
  await one.lookAtDisk([]);
  one.undo("m");
  await settle();
  for (const tab of [one, two])
    expect(tab.now()).toMatchObject({ text: "a", base: { text: "theirs" }, conflict: undefined });
});

test.each([
  ["save", "a1"],
  ["revert", "a"],
])("after %s in one tab, none has edits", async (how, text) => {
  const [one, two] = [await openTab(), await openTab()];
  one.type("1");
  await settle();
  await one[how]("m");
  await settle();
  for (const tab of [one, two, await openTab()]) expect(tab.now()).toMatchObject({ text, base: { text } });
  expect(Object.keys(localStorage)).toEqual([]);
});

test("a full storage is told of, and leaves no older draft to come back after a save", async () => {
  const tab = await openTab();
  tab.type("1");
  world.isFull = true;
  tab.type("2");
  expect([tab.useUnkept.getState().m, tab.close()]).toEqual([true, true]);
  await tab.save("m");
  expect([tab.useUnkept.getState().m, (await openTab()).now().text]).toEqual([false, "a12"]);
});

test("what is typed during a save stays unsaved", async () => {
  const tab = await openTab();
  tab.type("1");
  world.meanwhile = () => tab.type("2");
  await tab.save("m");
  expect([world.disk.m, tab.now().text, tab.isDirty(tab.now())]).toEqual(["a1", "a12", true]);
});

test("a save whose answer was lost is no conflict with itself", async () => {
  const tab = await openTab();
  tab.type("1");
  world.meanwhile = () => Promise.reject(new Error("lost"));
  await tab.save("m");
  world.meanwhile = undefined;
  await tab.save("m");
  expect([world.errors.length, tab.now().conflict, tab.isDirty(tab.now())]).toEqual([1, undefined, false]);
});

test("what is typed while a built-in is copied goes with the copy", async () => {
  world.disk["builtin:g/m"] = "a";
  const tab = await openTab("builtin:g/m");
  tab.type("1");
  world.meanwhile = (url) => url.endsWith("read") && tab.type("2");
  await tab.save("builtin:g/m");
  expect([world.disk["g/m"], tab.now().text]).toEqual(["a12", "a"]);
});

test("discarding edits to a deleted file keeps its last text, which may be the only copy", async () => {
  const tab = await openTab();
  tab.type("1");
  delete world.disk.m;
  await tab.lookAtDisk([]);
  tab.revert("m");
  expect(tab.now()).toMatchObject({ text: "a", conflict: { version: null } });
});
