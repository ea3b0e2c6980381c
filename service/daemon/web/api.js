// Signs in, and sends requests to the daemon. The token travels only in a header.

const TOKEN = "dz-token";
const FOLDER = "dz-folder";
/** The id of the folder that this tab shows. Without one, it shows the daemon's first. */
const SHOWN = "dz-shown";

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 if nothing answered. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const isSignedIn = () => localStorage.getItem(TOKEN) !== null;

/** The folder that this browser last showed. It outlasts the sign-in, which ends with its daemon. */
export const lastFolder = () => localStorage.getItem(FOLDER);

/** @param {string} folder */
export const rememberFolder = (folder) => localStorage.setItem(FOLDER, folder);

/** @param {string?} id */
function chooseFolder(id) {
  if (id === null) sessionStorage.removeItem(SHOWN);
  else sessionStorage.setItem(SHOWN, id);
}

/** Loads the page again, for another folder. @param {string?} id */
export function showFolder(id) {
  chooseFolder(id);
  location.reload();
}

export const hasChosenFolder = () => sessionStorage.getItem(SHOWN) !== null;

/** The command that opens the page for that folder again. Without the folder, dz would start on another. */
export function wayBack() {
  const folder = lastFolder();
  if (folder === null) return "dz ui";
  return `dz ui ${/^[\w/.+-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`}`;
}

/** What the address's fragment holds under `key`. @param {string} key */
const inAddress = (key) => new URLSearchParams(location.hash.slice(1)).get(key);

/** Signs in with the code in the address, and says whether there was one. */
export async function signInByAddress() {
  // An address pasted into this tab differs only in its fragment, which loads nothing by itself.
  addEventListener("hashchange", () => inAddress("code") !== null && location.reload());
  const code = inAddress("code");
  if (code === null) return false;
  chooseFolder(inAddress("folder"));
  history.replaceState(null, "", location.pathname);
  await signIn(code);
  return true;
}

/** Trades a single-use code for the token. @param {string} code */
async function signIn(code) {
  const reply = await fetch("/session", json({ code })).catch(() => null);
  if (reply?.ok) localStorage.setItem(TOKEN, (await reply.json()).token);
}

/** @param {object} body */
const json = (body) => ({ method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

/** `folder` is an id, or null for all folders. @typedef {RequestInit & {folder?: string?}} Options */

/** The reply, if it is a success. @param {string} path @param {Options} [options] */
export async function request(path, { folder = sessionStorage.getItem(SHOWN), ...options } = {}) {
  const token = localStorage.getItem(TOKEN);
  const headers = { ...options.headers, authorization: `Bearer ${token}`, ...(folder && { "x-dz-folder": folder }) };
  const reply = await fetch(path, { ...options, headers }).catch((error) => {
    throw options.signal?.aborted ? error : new ApiError(`The daemon does not answer. To start it, run ${wayBack()}`, 0);
  });
  if (reply.ok) return reply;
  // Another tab may have signed in since this request left.
  if (reply.status === 401 && token === localStorage.getItem(TOKEN)) {
    localStorage.removeItem(TOKEN);
    location.reload();
  }
  const failure = await reply.json().catch(() => null);
  throw new ApiError(failure?.error ?? `The daemon answered ${reply.status}.`, reply.status);
}

/** @param {string} path @param {Options} [options] */
export const get = async (path, options) => (await request(path, options)).json();

/** @param {string} path @param {object} [body] @param {Options} [options] */
export const post = async (path, body = {}, options = {}) => (await request(path, { ...json(body), ...options })).json();

/** @param {string} id @param {string} part */
export const fileRoute = (id, part) => `/files/${encodeURIComponent(id)}/${part}`;

/** Has the browser save what a route gives. @param {string} path @param {string} name @param {Options} [options] */
export async function download(path, name, options) {
  // With no type, the blob can never be shown as a page of this origin.
  const bytes = new Blob([await (await request(path, options)).blob()], { type: "application/octet-stream" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(bytes), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
