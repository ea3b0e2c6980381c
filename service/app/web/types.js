// The shapes of the daemon's replies. `/openapi.json` describes them in full.

/**
 * @typedef {object} State
 * @property {string} folder
 * @property {string} mood
 * @property {string} message
 * @property {string?} fix
 * @property {boolean} paused
 * @property {boolean} moves False under `--no-move`.
 * @property {string[]} kinds
 * @property {number} files
 * @property {number} waiting Files that the models have yet to see.
 * @property {{task: string, done: number, total: number}?} progress
 * @property {Question[]} pending
 * @property {Filed[]} recent
 * @property {{run: string, moved: number}?} lastRun
 * @property {{file: string}[]} followUps
 */

/**
 * @typedef {object} Question
 * @property {"review" | "batch"} kind
 * @property {string} id
 * @property {string} title
 * @property {string} detail
 * @property {string?} file
 * @property {string?} fileId
 * @property {string?} target
 * @property {string?} category
 */

/** @typedef {{at: string, from: string, current: string, present: boolean}} Filed */
/** @typedef {{run: string, at: string, moved: number, interrupted: boolean, files: Filed[]}} Run */
/** @typedef {{file: string, reason: string}} Failure */
/** @typedef {{moved: number, moves: {from: string, to: string}[], failures: Failure[]}} Done */

/** @typedef {{id: string?, path: string, category: string?}} FileRef */
/** @typedef {FileRef & {id: string, why: string, date: string?}} Hit */
/** @typedef {{hits: Hit[], indexing: boolean, after: string?, before: string?}} Found */

/**
 * @typedef {object} Facts
 * @property {string?} category
 * @property {number?} confidence
 * @property {string?} date
 * @property {string?} title
 * @property {string?} vendor
 * @property {string?} total
 * @property {string?} currency
 * @property {string?} dueDate
 * @property {string?} documentNumber
 * @property {string?} engine
 * @property {string?} error
 * @property {string?} text
 * @property {{reasons: Reason[], candidates: Candidate[], notes: string[]}?} evidence
 */
/** @typedef {{kind: string, weight: number, detail: string}} Reason */
/** @typedef {{field: string, value: string, label: string, source: string, chosen: boolean}} Candidate */

/**
 * @typedef {object} PlanItem
 * @property {string} name
 * @property {"move" | "quarantine" | "skip"} action
 * @property {"ALLOW" | "REVIEW" | "BLOCK"} verdict
 * @property {string?} target
 * @property {string} reason
 * @property {boolean} approved
 * @property {string?} followUp
 */
/** @typedef {{plan: string?, items: PlanItem[]}} Plan */

/**
 * @typedef {object} Receipt
 * @property {string} id
 * @property {string?} date
 * @property {string?} vendor
 * @property {string} kind
 * @property {string?} total
 * @property {string?} currency
 * @property {string} file
 * @property {string} status
 * @property {boolean} hasReceipt
 */

export {};
