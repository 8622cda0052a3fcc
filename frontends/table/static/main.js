// Connects the controls to the game, and takes up the saved game or deals a new one.

import { byId, isEnabled } from "./dom.js";
import * as game from "./game.js";
import { hideFailure, offerNewGame, showFailure, showWarning } from "./messages.js";
import { ask } from "./server.js";
import { onGameSavedElsewhere, savedGame } from "./storage.js";
import { chosenRules, fillMenus, isSameGame, showRules } from "./toolbar.js";

async function newGame(rules) {
  const question = {
    title: "Leave this game?",
    text: "Its hand and scores will be lost.",
    refusal: "Keep playing",
  };
  if (!game.isUnderWay() || (await offerNewGame(question))) await game.start(rules);
  else showRules(game.currentRules());
}

async function play(control) {
  if (!isEnabled(control)) return;
  await game.play(control.dataset.move);
  focusNextMove();
}

/** A laid card takes the focus away with it, so the keyboard is brought to whatever can be done next. */
function focusNextMove() {
  const focused = document.activeElement;
  if (focused !== document.body && (!byId("felt").contains(focused) || isEnabled(focused))) return;
  const moves = ["#hand", "#actions", "#middle"].flatMap((part) => [
    ...document.querySelectorAll(`${part} [aria-disabled="false"]`),
  ]);
  // "Cards" is a gamble, so Enter never makes it unasked.
  const safe = moves.filter(({ dataset }) => !["call:cards", "call:last_card"].includes(dataset.move));
  safe[0]?.focus({ preventScroll: true });
}

function connectControls() {
  byId("felt").addEventListener("click", ({ target, detail }) => {
    const control = target.closest("[data-move]");
    const isSecondTap = detail > 1 && control !== byId("stock"); // A run of draws may be tapped quickly.
    if (control && !isSecondTap) play(control);
    if (target.id === "open-result") game.openResult();
  });
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (
      event.key.toLowerCase() === "d" &&
      !event.repeat &&
      !isShortcut &&
      !document.querySelector("dialog[open]")
    ) {
      play(byId("stock"));
    }
  });
  byId("go-on").onclick = () => game.goOn()?.then(focusNextMove);
  byId("hint").onclick = () => isEnabled(byId("hint")) && game.hint();
  byId("new-game").onclick =
    byId("game").onchange =
    byId("opponents").onchange =
      () => newGame(chosenRules());
  byId("open-rules").onclick = () => byId("rules").showModal();
  byId("open-options").onclick = byId("against").onclick = () => byId("options").showModal();
  onGameSavedElsewhere(game.resume);
}

/** What `eights play` was asked for. The address is then tidied, so that a reload resumes. */
function takeRequest() {
  const { opponent, game, players, match, calls, seed } = Object.fromEntries(
    new URLSearchParams(location.search),
  );
  history.replaceState(null, "", location.pathname);
  const own =
    game === "black_jack"
      ? { match: null, calls: calls ?? "manual" }
      : { match: match !== "false", calls: null };
  return { opponent, rules: game && { game, players: Number(players ?? 2), seed, ...own } };
}

async function sitDown(request) {
  hideFailure();
  const menu = await ask("menu").catch(() => null);
  if (!menu) return showFailure("The connection to the server is lost.", () => sitDown(request));
  fillMenus(menu, request.opponent);
  connectControls();
  if (!menu.saves_last)
    showWarning("The server cannot keep its key, so this game lasts only until the server stops.");

  if (savedGame() === null) return game.start(request.rules || chosenRules());
  await game.resume();
  const [wanted, resumed] = [request.rules, game.currentRules()];
  if (!wanted || !resumed) return;
  if (wanted.seed || wanted.players !== resumed.players || !isSameGame(wanted, resumed))
    await newGame(wanted);
}

sitDown(takeRequest());
