// The choices in the toolbar: which game, and against how many.

import { byId, fillSelect } from "./dom.js";
import { playersOf, showOptions } from "./options.js";

const MOST_OPPONENTS = { crazy_eights: 3, black_jack: 5 };
const GAMES = [
  { title: "Crazy Eights", game: "crazy_eights", match: true, calls: null },
  { title: "Crazy Eights, one hand", game: "crazy_eights", match: false, calls: null },
  { title: "Black Jack", game: "black_jack", match: null, calls: "manual" },
  { title: "Black Jack, auto calls", game: "black_jack", match: null, calls: "auto" },
];

/** `wanted` is a table asked for on the command line. */
export function fillToolbar(wanted) {
  byId("game").replaceChildren(
    ...GAMES.map(({ title, game }) =>
      Object.assign(new Option(title), { disabled: !playersOf(game).length }),
    ),
  );
  showTable(wanted || { ...GAMES.find(({ game }) => playersOf(game).length), players: 2 });
}

/** Makes the toolbar, the options and the page of rules agree with the game on the table. */
export function showTable(table) {
  byId("game").selectedIndex = GAMES.findIndex((game) => isSameGame(game, table));
  const counts = Array.from({ length: MOST_OPPONENTS[table.game] }, (_, index) => `${index + 1}`);
  fillSelect("opponents", counts, `${table.players - 1}`);
  for (const section of byId("rules").querySelectorAll("[data-game]"))
    section.hidden = section.dataset.game !== table.game;
  showOptions(table.game);
}

/** The table that the toolbar asks for. */
export function chosenTable() {
  const { game, match, calls } = GAMES[byId("game").selectedIndex];
  return { game, match, calls, players: 1 + Math.min(byId("opponents").value, MOST_OPPONENTS[game]) };
}

export const isSameGame = (one, other) => ["game", "match", "calls"].every((key) => one[key] === other[key]);
