// The shapes of the daemon's replies. `/openapi.json` describes them in full.

/**
 * @typedef {object} State
 * @property {string} folder
 * @property {Folder[]} folders
 * @property {boolean} changesFolders
 * @property {"choosing" | "trying" | null} firstRun
 * @property {string} mood
 * @property {string} message
 * @property {string?} fix
 * @property {boolean} paused
 * @property {boolean} moves False under `--no-move`, and in a folder that is only searched.
 * @property {string[]} kinds
 * @property {number} files
 * @property {string} revision
 * @property {number} waiting Files that the models have yet to see.
 * @property {{task: string, done: number, total: number}?} progress
 * @property {Question[]} pending
 * @property {Filed[]} recent
 * @property {{run: string, moved: number}?} lastRun
 * @property {{file: string, title: string, date: string?}[]} followUps
 * @property {number} quarantined
 * @property {string} corrections Changes whenever the corrections do.
 */

/** @typedef {{id: string, path: string, into: string?, searchOnly: boolean, isTree: boolean, trouble: string?}} Folder */
/** @typedef {{into: string?, target: string?, alternatives: string[], usualFolder: string?}} Whereto */

/** @typedef {Whereto & Asked} Question */
/**
 * @typedef {object} Asked
 * @property {string} folder
 * @property {"review" | "batch"} kind
 * @property {string} id
 * @property {string} title
 * @property {string} detail
 * @property {string?} file
 * @property {string?} fileId
 * @property {string?} category
 * @property {number} count
 * @property {string[]} files The first 50.
 */

/**
 * @typedef {object} Filed
 * @property {number} id
 * @property {string} run
 * @property {string} at
 * @property {string} from
 * @property {string} current
 * @property {boolean} present
 * @property {string?} set The `from` of the first file of its set.
 * @property {boolean} isCorrection
 * @property {boolean} isRefiling
 */
/** @typedef {{file: string, reason: string, edited: boolean}} Stay */
/** @typedef {{run: string, at: string, returned: number, trashed: number, interrupted: boolean, files: Filed[], failures: Stay[]}} Run */
/** @typedef {{moved: number, moves: {from: string, to: string}[], failures: Stay[], stayed: Stay[], remarks: string[]}} Done */
/** @typedef {{restored: number, failures: Stay[], remarks: string[], earlier: State["lastRun"]}} Undone */
/** @typedef {{id: number, at: string, name: string, aspect: string, value: string}} Correction */
/** @typedef {{id: string, name: string, size: number, reason: string, kept: boolean}} Quarantined */

/** @typedef {{id: string?, path: string, category: string?, folder?: string, passage?: Passage?, copies?: string[]}} FileRef */
/** @typedef {{text: string, marks: string[], offset: number}} Passage */
/** @typedef {FileRef & {id: string, score: number, why: string, date: string?, page: number?, total: string?, currency: string?}} Hit */
/** @typedef {{number: number, count: number, member: string?, hasPicture: boolean, rows: {text: string, end: number, frame: number[]?}[]}} Page */
/** @typedef {{words: string, meaning: string, applied: boolean, rest: string}} OwnFilter */
/** @typedef {{hits: Hit[], near: Hit[], filters: OwnFilter[], indexing: boolean, after: string?, before: string?}} Found */

/**
 * @typedef {object} Facts
 * @property {string?} category
 * @property {number?} confidence
 * @property {string?} date
 * @property {string?} title
 * @property {string?} vendor
 * @property {string?} total
 * @property {string?} currency
 * @property {string?} [tax]
 * @property {boolean?} [paid]
 * @property {string[]} [unsure]
 * @property {string?} dueDate
 * @property {string?} documentNumber
 * @property {string?} engine
 * @property {string?} error
 * @property {string?} text
 * @property {{reasons: Reason[], candidates: Candidate[], notes: string[], corrected?: Record<string, number>}?} evidence
 */
/** @typedef {{kind: string, weight: number, detail: string}} Reason */
/** @typedef {{field: string, value: string, label: string, source: string, chosen: boolean}} Candidate */

/** @typedef {Whereto & Planned} PlanItem */
/**
 * @typedef {object} Planned
 * @property {string} name
 * @property {string} id
 * @property {string?} set The `id` of the first file of its set.
 * @property {boolean} unticked
 * @property {"move" | "quarantine" | "skip"} action
 * @property {"ALLOW" | "REVIEW" | "BLOCK"} verdict
 * @property {"rules" | "examples" | "user"} chooser
 * @property {string} reason
 * @property {boolean} approved
 * @property {string?} followUp
 */
/** @typedef {{plan: string?, items: PlanItem[], into: string?, tree?: {files: number, waiting: number}?}} Plan */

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
 * @property {string} folder
 * @property {string?} counted
 * @property {string?} dueDate
 * @property {boolean} owed
 * @property {"none" | "leftOut" | "copy" | "paired" | "maybeCopy" | "maybePaired"} tie
 * @property {string?} partner
 * @property {string[]} unsure
 * @property {boolean} needsALook
 */
/** @typedef {{key: string?, currency: string, total: string}} Sum */

export {};
