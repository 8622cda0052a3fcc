// Connects the controls to the game, and takes up the saved game or deals a new one.

import { byId } from "./dom.js";
import * as game from "./game.js";
import { connectKeys } from "./keyboard.js";
import { openLog } from "./log.js";
import { loadMenu, menu, requestIn } from "./menu.js";
import { hideFailure, showFailure, showWarning } from "./messages.js";
import { seatEverywhere, showOptions } from "./options.js";
import { onGameSavedElsewhere, onOptionsChangedElsewhere, savedGame } from "./storage.js";
import { connectTaps } from "./taps.js";
import { chosenTable, defaultTable, isSameGame, newlyCommanded, showTable } from "./toolbar.js";

/** Another card may have slid under a finger that taps again, or another turn have begun. */
function onMoveTapped(move, isRepeat) {
  if (!isRepeat) game.act(move);
  else if (move === "draw") game.act(game.DRAW_ON);
}

/** The tap lands on the dialog's backdrop, so nothing beneath it is touched. */
function closeOnTapOutside({ target, currentTarget: dialog, x, y }) {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
}

function connectControls() {
  connectTaps(onMoveTapped);
  byId("actions").onclick = ({ target }) => target.id === "open-result" && game.openResult();
  connectKeys({ d: () => game.act("draw"), h: () => game.act(game.HINT) });
  byId("go-on").onclick = game.goOn;
  byId("open-review").onclick = game.review;
  byId("hint").onclick = () => game.act(game.HINT);
  byId("new-game").onclick =
    byId("game").onchange =
    byId("opponents").onchange =
      () => game.newGame(chosenTable());
  byId("open-log").onclick = openLog;
  byId("open-rules").onclick = () => byId("rules").showModal();
  byId("open-options").onclick = byId("against").onclick = () => byId("options").showModal();
  for (const id of ["log-dialog", "rules", "options"]) byId(id).onclick = closeOnTapOutside;
  for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", game.leadOn);
  onGameSavedElsewhere(game.resume);
  onOptionsChangedElsewhere(() => {
    showOptions();
    game.refreshMenu(); // The other tab may have been opened by a new server, with a new opponent.
  });
}

/** `request` is what the address asks for. A browser with no saved game also gets what the command did. */
async function sitDown(request) {
  hideFailure();
  try {
    await loadMenu();
  } catch {
    return showFailure("The connection to the server is lost.", { "Try again": () => sitDown(request) });
  }
  const [wanted, isNewHere] = [request.table, savedGame() === null];
  seatEverywhere(request.opponent ?? (isNewHere && menu.command.opponent));
  showTable(wanted || defaultTable());
  connectControls();
  if (!menu.saves_last)
    showWarning("The server cannot keep its key, so this game lasts only until the server stops.");

  const commanded = newlyCommanded();
  if (isNewHere) return game.newGame(wanted || defaultTable());
  await game.resume();
  const resumed = game.currentTable();
  if (!resumed) return;
  if (wanted) {
    const isAnother = wanted.seed || wanted.players !== resumed.players || !isSameGame(wanted, resumed);
    if (isAnother) await game.newGame(wanted);
  } else if (commanded?.game === resumed.game) {
    await game.offerRules(commanded);
  }
}

sitDown(requestIn(location.search));
history.replaceState(null, "", location.pathname); // So that a reload resumes.
