// The game in this tab: it asks the server, keeps the save, and has the answer played out.

import { byId } from "./dom.js";
import { announce } from "./log.js";
import { hideFailure, offerNewGame, showFailure, showWarning } from "./messages.js";
import { pause } from "./motion.js";
import { showResult } from "./result.js";
import { ask, LostConnection, UnreadableSave } from "./server.js";
import { perform, setTable, showHint } from "./stage.js";
import { keepGame, savedGame } from "./storage.js";
import { against, chosenRules, pace, showRules } from "./toolbar.js";

const BEFORE_RESULT_MS = 900;

let current = null; // The server's latest answer: { save, rules, has_begun, frames }.
let lastSeen = savedGame(); // If storage holds anything else, another tab has played.
let running = null; // The AbortController of the task that has the table.
let canSave = true;

const scene = () => current?.frames.at(-1).scene;

export const currentRules = () => current?.rules;

/** Whether a new game would throw away any play. */
export function isUnderWay() {
  return current !== null && current.has_begun && !scene().result?.ends_game;
}

export function resume() {
  return run(async (signal) => {
    lastSeen = savedGame();
    const answer = await ask("resume", { save: lastSeen });
    signal.throwIfAborted();
    await begin(answer, signal);
  });
}

export function start(rules) {
  return run(async (signal) => {
    const answer = await ask("new", { ...rules, ...against(rules.game) });
    signal.throwIfAborted();
    keep(answer.save);
    await begin(answer, signal);
  });
}

export function play(move) {
  return advance("play", { move }, (answer, signal) => playOut(answer, answer.frames, signal));
}

/** Goes on from a result, to the next hand or another game. */
export function goOn() {
  return scene().result.ends_game ? start(current.rules) : advance("next-hand", {}, begin);
}

export function hint() {
  if (running) return;
  return run(async (signal) => {
    const advice = await ask("hint", { save: current.save });
    signal.throwIfAborted();
    showHint(advice);
  });
}

export const openResult = () => showResult(scene(), current.rules.game);

/** Takes the game one step on, unless the table is busy or another tab has got there first. */
function advance(route, body, show) {
  if (running) return;
  return run(async (signal) => {
    const answer = await ask(route, { save: current.save, ...body, ...against(current.rules.game) });
    signal.throwIfAborted();
    if (![lastSeen, null].includes(savedGame())) return resume();
    keep(answer.save);
    await show(answer, signal);
  });
}

function keep(save) {
  const isKept = keepGame(save);
  if (canSave && !isKept)
    showWarning("This browser will not store the game, so it lasts only while this tab is open.");
  canSave = isKept;
  lastSeen = savedGame();
}

function begin(answer, signal) {
  const [first, ...rest] = answer.frames;
  byId("result").close();
  byId("question").close();
  showRules(answer.rules);
  setTable(first, answer.rules);
  return playOut(answer, rest, signal);
}

async function playOut(answer, frames, signal) {
  current = answer;
  await perform(frames, answer.rules, pace(), signal);
  if (!scene().result) return announce(scene().prompt);
  if (frames.length) await pause(BEFORE_RESULT_MS, signal);
  openResult();
}

/** Gives the table to `task`, which stops any other. A task that fails has changed nothing. */
async function run(task) {
  running?.abort();
  const own = (running = new AbortController());
  byId("felt").toggleAttribute("data-busy", true);
  hideFailure();
  try {
    await task(own.signal);
  } catch (error) {
    if (!own.signal.aborted) explain(error, () => run(task));
  }
  if (running !== own) return;
  running = null;
  byId("felt").toggleAttribute("data-busy", false);
}

async function explain(error, retry) {
  if (current) showRules(current.rules);
  if (error instanceof LostConnection) {
    showFailure(
      "The connection to the server is lost. Your game is safe: start the server if it has stopped.",
      retry,
    );
  } else if (error instanceof UnreadableSave) {
    const title = "Your saved game cannot be opened";
    const text = `${error.message} It stays in this browser until you start a new one.`;
    showFailure(`${title}. ${error.message}`, retry);
    if (await offerNewGame({ title, text, refusal: "Not now" })) start(chosenRules());
  } else {
    showFailure(`That did not work: ${error.message}.`);
  }
}
