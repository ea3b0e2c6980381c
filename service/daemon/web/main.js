// Signs in and starts the page.

import { chooseFolder, isSignedIn, lastFolder, signIn, wayBack } from "./api.js";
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
import { showOffline, startSidebar } from "./sidebar.js";
import { startTidy } from "./tidy.js";
import { startUnpaid } from "./unpaid.js";
import { startViews } from "./views.js";
import { drawZee } from "./zee.js";

const inAddress = (/** @type {string} */ key) => new URLSearchParams(location.hash.slice(1)).get(key);

const code = inAddress("code");
if (code !== null) {
  chooseFolder(inAddress("folder"));
  history.replaceState(null, "", "/");
}
// An address pasted into this tab differs only in its fragment, which loads nothing by itself.
addEventListener("hashchange", () => inAddress("code") !== null && location.reload());
await Promise.all([drawZee(), code && signIn(code)]);

if (isSignedIn()) {
  placeIcons();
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
  byId("door-title").textContent = code ? "That link is used up or too old" : signedOut;
  byId("way-back").textContent = wayBack();
  byId("door").hidden = false;
  addEventListener("storage", () => isSignedIn() && location.reload());
}
