// Words for numbers, dates, money and paths.

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

/** Leaves a first word alone if it is `dz` or may be a file's name. @param {string} text */
export const capital = (text) => (/^(dz\b|\S*[./_]\S)/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));

/** @param {string} date As `YYYY-MM-DD`. */
export const day = (date) => (Number.isNaN(Date.parse(date)) ? date : DAY.format(new Date(date)));

/** @param {string} timestamp */
export const moment = (timestamp) => MOMENT.format(new Date(timestamp));

/** @param {number} amount @param {string?} currency */
export function money(amount, currency) {
  const style = currency && /^[A-Z]{3}$/.test(currency) ? { style: /** @type {const} */ ("currency"), currency } : { minimumFractionDigits: 2 };
  return amount.toLocaleString(undefined, { ...style, maximumFractionDigits: 3 });
}

/** With its currency's decimals, and no sign for it. @param {number} amount @param {string} currency */
export function plainAmount(amount, currency) {
  const { minimumFractionDigits } = new Intl.NumberFormat(undefined, { style: "currency", currency }).resolvedOptions();
  return amount.toLocaleString(undefined, { minimumFractionDigits, maximumFractionDigits: 3 });
}

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** Empty for a loose file. @param {string} path */
export const folderOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** @param {string} path */
export const isQuarantined = (path) => path.startsWith(".dropzone/");

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toLocaleString(undefined, { maximumFractionDigits: 1 })} ${["bytes", "kB", "MB", "GB"][power]}`;
}
