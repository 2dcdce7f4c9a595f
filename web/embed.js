// Builds the page into OUT/page for Cargo, from a copy of its sources, so that nothing is written beside them.

import { execSync, execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const root = path.resolve(fileURLToPath(import.meta.url), "../..");
const out = path.resolve(process.argv[2]);
const work = path.join(out, "work");
const packages = path.join(work, "node_modules");
const read = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
const wanted = Object.entries(read(path.join(root, "package.json")).dependencies);

function hasAll(folder) {
  const has = (file, version) => fs.existsSync(file) && read(file).version === version;
  return wanted.every(([name, version]) => has(path.join(folder, name, "package.json"), version));
}

/** The nearest installed packages that are the right ones. */
function installed(folder) {
  if (hasAll(path.join(folder, "node_modules"))) return path.join(folder, "node_modules");
  return folder === path.dirname(folder) ? undefined : installed(path.dirname(folder));
}

fs.rmSync(path.join(work, "web"), { recursive: true, force: true });
for (const name of ["web/src", "web/index.html", "web/vite.config.js", "package.json", "package-lock.json"]) {
  fs.cpSync(path.join(root, name), path.join(work, name), { recursive: true });
}
const options = { cwd: work, stdio: ["ignore", "ignore", "inherit"] };
if (!hasAll(packages)) {
  // If it is a link, this removes only the link.
  fs.rmSync(packages, { recursive: true, force: true });
  const found = installed(root);
  if (found) fs.symlinkSync(found, packages, "junction");
  else execSync("npm ci --omit=dev --ignore-scripts --no-audit --no-fund", options);
}
const vite = [path.join(packages, "vite/bin/vite.js"), "build", "web", "--configLoader", "native"];
execFileSync(process.execPath, [...vite, "--outDir", path.join(out, "page")], options);
