// A real daemon on a folder of its own.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const DEMO = new URL("../../../../demo/inbox/", import.meta.url);
const BINARY = process.env.DZ_BIN && path.resolve(process.env.DZ_BIN);
if (!BINARY) throw new Error("Set DZ_BIN to the dz binary.");

/** Generous, since the models share two cores with the browser in CI. */
export const PATIENCE_MS = Number(process.env.DZ_PATIENCE_MS ?? 90_000);

export const demoFile = (name) => fs.readFileSync(new URL(name, DEMO));

export const note = (topic) => `Notes on the ${topic}\n\nWe talked about the ${topic} and agreed on the next steps.\n`;

export const bill = (number) =>
  `Acme Tools Ltd\nINVOICE\nInvoice number: AT-${number}\nInvoice date: 2026-03-0${number}\nBill to: Flat 4\nTotal due: EUR ${number}0.00\n`;

/** Waits until `probe` gives something true, and returns it. */
export async function until(probe) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(100)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${probe}`);
}

export class Daemon {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "dz-browser-")));
  folder = path.join(this.root, "Downloads");
  log = "";
  #child;

  constructor(settings = {}) {
    const [bin, home] = ["bin", "home"].map((name) => path.join(this.root, name));
    for (const folder of [bin, this.folder]) fs.mkdirSync(folder);
    // A test machine has no desktop, so its openers only note what they were given.
    for (const opener of ["xdg-open", "open"]) {
      fs.writeFileSync(path.join(bin, opener), '#!/bin/sh\nprintf "%s\\n" "$@" >> "$(dirname "$0")/opened"\n', { mode: 0o755 });
    }
    const own = { DZ_HOME: home, DZ_DAEMON_PORT: "0", DZ_MODEL: "builtin", DZ_NOTIFY: "off", XDG_DATA_HOME: path.join(this.root, "data"), PATH: `${bin}:${process.env.PATH}` };
    // With a session bus, a real file manager would open.
    this.env = { ...process.env, ...own, DBUS_SESSION_BUS_ADDRESS: `unix:path=${this.root}/no-bus`, ...settings };
  }

  async dz(...args) {
    return (await promisify(execFile)(BINARY, args, { env: this.env })).stdout;
  }

  async start(...flags) {
    const child = (this.#child = spawn(BINARY, ["daemon", this.folder, ...flags], { env: this.env }));
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (this.log += text));
    this.record = await until(() => {
      if (child.exitCode !== null) throw new Error(`The daemon ended: ${this.log}`);
      const file = path.join(this.env.DZ_HOME, "daemon.json");
      const record = fs.existsSync(file) && JSON.parse(fs.readFileSync(file, "utf8"));
      return record.pid === child.pid && record;
    });
    // A restart must come back where the page expects it.
    this.env.DZ_DAEMON_PORT = String(this.record.port);
    this.origin = `http://127.0.0.1:${this.record.port}`;
  }

  async stop() {
    if (this.#child?.kill()) await once(this.#child, "exit");
    this.#child = undefined;
  }

  async remove() {
    await this.stop();
    fs.rmSync(this.root, { recursive: true });
  }

  /** A fresh single-use address of the page. */
  async address() {
    // `dz ui` would start a daemon of its own, which nothing would stop.
    if (this.#child?.exitCode !== null || this.#child.signalCode) throw new Error("The daemon is not running.");
    return (await this.dz("ui", this.folder, "--no-open")).trim();
  }

  path(file) {
    return path.join(this.folder, file);
  }

  drop(name, content = demoFile(name)) {
    fs.writeFileSync(this.path(name), content);
  }

  /** Replaces a file as an editor does. */
  save(name, content) {
    this.drop(".draft", content);
    fs.renameSync(this.path(".draft"), this.path(name));
  }

  has(file) {
    return fs.existsSync(this.path(file));
  }

  /** The files below one of the folder's subfolders. */
  filesIn(subfolder) {
    if (!this.has(subfolder)) return [];
    const base = path.join(this.folder, subfolder);
    return fs.readdirSync(base, { recursive: true }).filter((file) => fs.statSync(path.join(base, file)).isFile());
  }

  /** What the daemon has asked the desktop to open. */
  opened() {
    const file = path.join(this.root, "bin/opened");
    return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
  }
}
