// Signs in and starts the page.

/** @import {State} from "./types.js" */
import { get, isSignedIn, lastFolder, signInByAddress, wayBack } from "./api.js";
import { byId } from "./dom.js";
import { startFolders } from "./folders.js";
import { startFollowUps } from "./follow-ups.js";
import { startHistory } from "./history.js";
import { placeIcons } from "./icons.js";
import { startJustFiled } from "./just-filed.js";
import { connect } from "./live.js";
import { startQuarantine } from "./quarantine.js";
import { startQuestions } from "./questions.js";
import { startReceipts } from "./receipts.js";
import { startSearch } from "./search.js";
import { startSidebar } from "./sidebar.js";
import { showOffline, startSpeech } from "./speech.js";
import { startTidy } from "./tidy.js";
import { startUnpaid } from "./unpaid.js";
import { startViews } from "./views.js";
import { startWelcome } from "./welcome.js";
import { drawZee } from "./zee.js";

const [hadCode] = await Promise.all([signInByAddress(), drawZee()]);
/** @type {State?} */
const first = isSignedIn() ? await get("/state", { folder: null }).catch(() => null) : null;

if (first?.firstRun) {
  startWelcome(first);
} else if (isSignedIn()) {
  placeIcons();
  startSpeech();
  startSidebar();
  startQuestions();
  startFollowUps();
  startUnpaid();
  startJustFiled();
  startSearch();
  startTidy();
  startHistory();
  startReceipts();
  startQuarantine();
  startFolders();
  byId("app").hidden = false;
  startViews();
  byId("query").focus();
  connect(showOffline);
} else {
  const signedOut = lastFolder() === null ? "This browser is not signed in" : "Your sign-in ended when the daemon stopped";
  byId("door-title").textContent = hadCode ? "That link is used up or too old" : signedOut;
  byId("way-back").textContent = wayBack();
  byId("door").hidden = false;
  addEventListener("storage", () => isSignedIn() && location.reload());
}
