// The game in this tab: it asks the server, keeps the save, and has the answer played out.

import { byId } from "./dom.js";
import { focusNextMove, mayInterrupt, releaseFocus, waitToBeNoticed } from "./focus.js";
import { announce } from "./log.js";
import { loadMenu } from "./menu.js";
import { hideFailure, offerNewGame, showFailure, showWarning } from "./messages.js";
import { pause } from "./motion.js";
import { against, pace, showOptions } from "./options.js";
import { perform, setTable, showHint, showReason } from "./playback.js";
import { showResult } from "./result.js";
import { openReview } from "./review.js";
import { PERSON } from "./seats.js";
import { ask, LostConnection, Refusal, UnreadableSave } from "./server.js";
import { keepGame, savedGame } from "./storage.js";
import { holdTaps } from "./taps.js";
import { chosenTable, defaultTable, keepOwnRules, showTable } from "./toolbar.js";

export const HINT = "hint";
/** A draw, but only if the last move drew one card, and there is nothing to do but draw another. */
export const DRAW_ON = "draw on";

const BEFORE_RESULT_MS = 900;
const LEAVE_GAME = {
  title: "Leave this game?",
  text: "Its hand and scores will be lost.",
  refusal: "Keep playing",
};
const REPLACE_SAVE = {
  title: "Replace your saved game?",
  text: "It has not been opened here, and a new game would take its place.",
  refusal: "Keep it",
};
const NEW_RULES = {
  title: "Play by the new rules?",
  text: "The server was started with other rules than those of this game, whose hand and scores would be lost.",
  refusal: "Keep this game",
};

let current = null; // The server's latest answer: { save, table, has_begun, frames }.
let shownSave = null; // What storage held when `current` was opened or kept.
let running = null; // The AbortController of the task that has the table.
let queued = []; // What the person asked for meanwhile.
let canSave = true;
let isResultDue = false; // The hand has ended, and its result has not been opened yet.

const scene = () => current?.frames.at(-1).scene;

/** Storage holds a save other than `known`: another tab's, or one that this tab could not open. */
const holdsAnotherSave = (known) => ![known, null].includes(savedGame());

export const currentTable = () => current?.table;
export const review = () => openReview(current.save);

export function openResult() {
  isResultDue = false;
  releaseFocus();
  showResult(scene());
}

/** Leads the person to what comes next, a result or a move, unless they are busy with something else. */
export function leadOn() {
  if (running) return;
  if (!isResultDue || !mayInterrupt()) return focusNextMove();
  openResult();
  openedUnasked();
}

/** Whatever the person is pressing or tapping was not meant for the dialog. */
function openedUnasked() {
  waitToBeNoticed();
  holdTaps();
}

/** The server may have been started again, with other opponents. If it does not answer, the old menu serves. */
export function refreshMenu() {
  return loadMenu().then(() => showOptions(), () => {});
}

export function resume() {
  return savedGame() === null ? start(chosenTable()) : run(takeUpSave, resume);
}

/** Resolves to whether the stored game is now on the table. This tab's game replaces one that cannot be opened. */
async function takeUpSave(signal) {
  const save = savedGame();
  let answer;
  try {
    answer = await request("resume", { save }, signal);
  } catch (error) {
    if (!(error instanceof UnreadableSave) || !current || save === current.save) throw error;
    keep(current.save);
    return false;
  }
  shownSave = save;
  await begin(answer, signal);
  return true;
}

/** Offers a new game at `table`, if its rules differ from those of the game in hand, and says how they do. */
export function offerRules(table) {
  return run(async (signal) => {
    const { added, dropped } = await request("compare", { save: current.save, rules: table.rules }, signal);
    const points = [...added.map((rule) => `Now: ${rule}`), ...dropped.map((rule) => `No longer: ${rule}`)];
    if (points.length) proposeGame({ ...NEW_RULES, points }, table);
  });
}

/** Puts a `question` that the person did not expect. */
async function proposeGame(question, table) {
  const isWanted = offerNewGame(question);
  openedUnasked();
  if (await isWanted) start(table);
}

/** Asks first if any play would be thrown away. */
export async function newGame(table) {
  const isUnderWay = current?.has_begun && !scene().result?.ends_game;
  const question = holdsAnotherSave(shownSave) ? REPLACE_SAVE : isUnderWay && LEAVE_GAME;
  if (!question || (await offerNewGame(question))) await start(table);
  else if (current) showTable(current.table);
}

/** Goes on from a result, to the next hand or another game. */
export function goOn() {
  return scene().result.ends_game ? newGame(chosenTable()) : advance("next-hand", {}, begin);
}

/** `wish` is a move, `DRAW_ON` or `HINT`. It waits its turn if the table is busy. */
export function act(wish) {
  if (running) return queued.push(wish);
  const moves = current ? [...scene().legal, ...scene().calls] : [];
  if (moves.includes(wish)) play(wish);
  else if (wish === DRAW_ON && moves.join() === "draw" && scene().drawn) play("draw");
  else if (wish === HINT && moves.length) hint();
  else if (current && wish in scene().barred) showReason(wish, scene());
}

function play(move) {
  return advance("play", { move }, (answer, signal) => playOut(answer, answer.frames, signal));
}

function hint() {
  return run(async (signal) => showHint(await request("hint", { save: current.save }, signal)));
}

function start(table) {
  return replaceSave(savedGame(), "new", table, table.game, begin);
}

function advance(route, body, show) {
  return replaceSave(shownSave, route, { save: current.save, ...body }, current.table.game, show);
}

/** The new save is written over `replaced` alone. Any other is newer, and is opened instead. */
function replaceSave(replaced, route, body, game, show) {
  return run(async (signal) => {
    const answer = await request(route, { ...body, ...against(game) }, signal);
    if (holdsAnotherSave(replaced) && (await takeUpSave(signal))) return;
    keep(answer.save);
    await show(answer, signal);
  });
}

function keep(save) {
  const isKept = keepGame(save);
  if (canSave && !isKept)
    showWarning("This browser will not store the game, so it lasts only while this tab is open.");
  canSave = isKept;
  shownSave = savedGame();
}

async function request(route, body, signal) {
  byId("felt").toggleAttribute("data-waiting", true);
  try {
    return await ask(route, body, signal);
  } finally {
    if (!signal.aborted) byId("felt").toggleAttribute("data-waiting", false);
  }
}

function begin(answer, signal) {
  const [first, ...rest] = answer.frames;
  for (const id of ["review", "result", "question"]) byId(id).close();
  keepOwnRules(answer.table);
  showTable(answer.table);
  setTable(first, answer.table);
  queued = [];
  return playOut(answer, rest, signal);
}

async function playOut(answer, frames, signal) {
  current = answer;
  await perform(frames, answer.table, pace(), signal);
  signal.throwIfAborted();
  // A move asked for before the others had played was meant for a table that is no longer there.
  const othersPlayed = answer.frames.some(({ scene }) => scene.turn !== PERSON);
  if (othersPlayed) queued = queued.filter((wish) => wish === HINT);
  announce(scene().result?.title ?? scene().prompt);
  if (!scene().result) return;
  isResultDue = true;
  if (frames.length) await pause(BEFORE_RESULT_MS, signal);
}

/** Gives the table to `task`, which stops any other. A task that fails has changed nothing. */
async function run(task, retry = () => run(task)) {
  running?.abort();
  const own = (running = new AbortController());
  isResultDue = false;
  byId("felt").toggleAttribute("data-busy", true);
  hideFailure();
  try {
    await task(own.signal);
  } catch (error) {
    if (error instanceof Refusal) await refreshMenu();
    if (!own.signal.aborted) explain(error, retry);
  }
  if (running !== own) return;
  running = null;
  while (queued.length && !running) act(queued.shift());
  if (running) return;
  byId("felt").toggleAttribute("data-busy", false);
  leadOn();
}

/** Says what failed, and offers the ways on. */
function explain(error, retry) {
  queued = [];
  const back = current && { "Back to the game": null };
  if (current || error instanceof Refusal) showTable(current?.table ?? defaultTable());
  if (error instanceof LostConnection) {
    const text = "The connection to the server is lost. Your game is safe: start the server if it has stopped.";
    showFailure(text, { "Try again": retry, ...back });
  } else if (error instanceof UnreadableSave) {
    const title = "Your saved game cannot be opened";
    const text = `${error.message} It stays in this browser until you start a new one.`;
    showFailure(`${title}. ${error.message}`, { "Try again": retry });
    proposeGame({ title, text, refusal: "Not now" }, chosenTable());
  } else {
    const way = error instanceof Refusal ? { "Start a new game": () => newGame(chosenTable()) } : { "Try again": retry };
    showFailure(`That did not work: ${error.message}.`, { ...back, ...way });
  }
}
