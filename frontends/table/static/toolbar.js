// The choices in the toolbar: which game, under which rules, and against how many.

import { byId, fillSelect, make } from "./dom.js";
import { playersOf, showOptions } from "./options.js";
import { keepOptions, savedOptions } from "./storage.js";

const OPPONENTS = ["1", "2", "3", "4", "5"];
const STANDARD = [
  { title: "Crazy Eights", game: "crazy_eights", match: true, calls: null, rules: null },
  { title: "Crazy Eights, one hand", game: "crazy_eights", match: false, calls: null, rules: null },
  { title: "Black Jack", game: "black_jack", match: null, calls: "manual", rules: null },
  { title: "Black Jack, auto calls", game: "black_jack", match: null, calls: "auto", rules: null },
];

let presets = {}; // Titles, by name.
let games = []; // In the order of the list.

const gameOf = ({ game, match, calls, rules }) => ({ game, match, calls, rules });

export const isSameGame = (one, other) => JSON.stringify(gameOf(one)) === JSON.stringify(gameOf(other));

/** `wanted` is a table asked for on the command line. */
export function fillToolbar(menu, wanted) {
  presets = menu.presets;
  showTable(wanted || { ...STANDARD.find(({ game }) => playersOf(game).length), players: 2 });
}

/** Makes the toolbar and the options agree with the game on the table. */
export function showTable(table) {
  if (table.rules !== null && typeof table.rules === "object") keepOptions({ own_game: gameOf(table) });
  listGames();
  byId("game").selectedIndex = Math.max(0, games.findIndex((game) => isSameGame(game, table)));
  fillSelect("opponents", OPPONENTS, `${table.players - 1}`);
  showOptions(table.game);
}

/** The table that the toolbar asks for. */
export function chosenTable() {
  return { ...gameOf(games[byId("game").selectedIndex]), players: 1 + Number(byId("opponents").value) };
}

function listGames() {
  const ofPresets = (standard, ending) =>
    Object.entries(presets).map(([rules, title]) => ({ ...standard, rules, title: title + ending }));
  const own = savedOptions().own_game;
  const base = own && STANDARD.find((standard) => isSameGame(standard, { ...own, rules: null }));
  const groups = Object.entries({
    Standard: STANDARD,
    "Your rules": base ? [{ ...own, title: `Your ${base.title}` }] : [],
    "House rules": ofPresets(STANDARD[0], ""),
    "House rules, one hand": ofPresets(STANDARD[1], ", one hand"),
  }).filter(([, members]) => members.length);

  const option = ({ title, game }) => Object.assign(new Option(title), { disabled: !playersOf(game).length });
  games = groups.flatMap(([, members]) => members);
  byId("game").replaceChildren(
    ...groups.map(([label, members]) => Object.assign(make("optgroup", "", ...members.map(option)), { label })),
  );
}
