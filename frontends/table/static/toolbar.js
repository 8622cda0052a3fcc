// The choices in the toolbar: which game, under which rules, and against how many.

import { byId, fillSelect, make } from "./dom.js";
import { menu, playersOf, USUAL } from "./menu.js";
import { showOptions } from "./options.js";
import { keepOptions, savedOptions } from "./storage.js";

const OPPONENTS = ["1", "2", "3", "4", "5"];
const STANDARD = [
  { ...USUAL.crazy_eights, title: "Crazy Eights" },
  { ...USUAL.crazy_eights, title: "Crazy Eights, one hand", match: false },
  { ...USUAL.crazy_eights, title: "Crazy Eights, two packs", rules: { packs: 2 } },
  { ...USUAL.black_jack, title: "Black Jack" },
  { ...USUAL.black_jack, title: "Black Jack, auto calls", calls: "auto" },
  { ...USUAL.uno, title: "UNO" },
  { ...USUAL.uno, title: "UNO, a match", match: true },
];

let games = []; // In the order of the list.

const gameOf = ({ game, match, calls, rules }) => ({ game, match, calls, rules });

const hasOwnRules = (table) =>
  table?.rules instanceof Object && !STANDARD.some((standard) => isSameGame(standard, table));

export const isSameGame = (one, other) => JSON.stringify(gameOf(one)) === JSON.stringify(gameOf(other));

/** The command's table, or else a standard game that the server has an opponent for. */
export function defaultTable() {
  return menu.command.table ?? { ...gameOf(STANDARD.find(({ game }) => playersOf(game).length)), players: 2 };
}

/** The person's last rules of their own stay on offer. */
export function keepOwnRules(table) {
  if (hasOwnRules(table)) keepOptions({ own_game: gameOf(table) });
}

/** The command's table, if its game or its rules have changed since this browser last saw them. */
export function newlyCommanded() {
  const [table, seen] = [menu.command.table, savedOptions().command_game];
  if (!table || (seen && isSameGame(table, seen))) return null;
  keepOptions({ command_game: gameOf(table) });
  return table;
}

/** Makes the toolbar and the options agree with the game on the table. */
export function showTable(table) {
  listGames([table, menu.command.table, savedOptions().own_game].filter(hasOwnRules));
  byId("game").selectedIndex = Math.max(0, games.findIndex((game) => isSameGame(game, table)));
  fillSelect("opponents", OPPONENTS, `${table.players - 1}`);
  for (const option of byId("opponents").options) option.disabled = option.value >= table.most_players;
  showOptions(table.game);
}

/** The table that the toolbar asks for, as long as the server has an opponent for it. */
export function chosenTable() {
  const chosen = gameOf(games[byId("game").selectedIndex]);
  if (!playersOf(chosen.game).length) return defaultTable();
  return { ...chosen, players: 1 + Number(byId("opponents").value) };
}

function listGames(ownGames) {
  const ofPresets = (standard, ending) =>
    menu.presets.map(({ name, title, gist }) => ({ ...standard, rules: name, title: `${title}${ending} (${gist})` }));
  const isFirst = (own, place) => ownGames.findIndex((other) => isSameGame(own, other)) === place;
  const groups = Object.entries({
    Standard: STANDARD,
    "Your rules": ownGames.filter(isFirst).flatMap(titled),
    "House rules": ofPresets(STANDARD[0], ""),
    "House rules, one hand": ofPresets(STANDARD[1], ", one hand"),
  }).filter(([, members]) => members.length);

  const option = ({ title, game }) => Object.assign(new Option(title), { disabled: !playersOf(game).length });
  games = groups.flatMap(([, members]) => members);
  byId("game").replaceChildren(
    ...groups.map(([label, members]) => Object.assign(make("optgroup", "", ...members.map(option)), { label })),
  );
}

/** As in "Your Crazy Eights (skip Q; pick up 2:2)". Rules for no game that we know give no entry. */
function titled(own, _, all) {
  const base = STANDARD.find((standard) => isSameGame(standard, { ...own, rules: null }));
  const written = (value) => JSON.stringify(value).replace(/["[\]{}]/g, "").replace(/^(null)?$/, "none");
  // The changes that tell this game from the others of its name come first, and are never left out.
  const namesakes = all.filter((other) => isSameGame(other, { ...own, rules: other.rules }));
  const isShared = (key) =>
    namesakes.every(({ rules }) => JSON.stringify(rules[key]) === JSON.stringify(own.rules[key]));
  const keys = Object.keys(own.rules).sort((one, other) => isShared(one) - isShared(other));
  const changes = keys.map((key) => `${key.replaceAll("_", " ")} ${written(own.rules[key])}`);
  const shown = Math.max(2, keys.filter((key) => !isShared(key)).length);
  if (changes.length > shown + 1) changes.splice(shown, Infinity, `${changes.length - shown} more`);
  return base ? [{ ...own, title: `Your ${base.title} (${changes.join("; ") || "no changes"})` }] : [];
}
