// The choices in the toolbar and in Options: which game, against how many, against whom, and how fast.

import { byId } from "./dom.js";
import { keepOptions, savedOptions } from "./storage.js";

const MOST_OPPONENTS = { crazy_eights: 3, black_jack: 5 };
const GAMES = [
  { title: "Crazy Eights", game: "crazy_eights", match: true, calls: null },
  { title: "Crazy Eights, one hand", game: "crazy_eights", match: false, calls: null },
  { title: "Black Jack", game: "black_jack", match: null, calls: "manual" },
  { title: "Black Jack, auto calls", game: "black_jack", match: null, calls: "auto" },
];

let opponents = [];

/** Fills the menus with what the server offers. `wanted` is an opponent named on the command line. */
export function fillMenus(menu, wanted) {
  opponents = menu.opponents;
  const saved = savedOptions();
  fill(
    "opponent",
    opponents.map(({ name }) => name),
    [wanted, saved.opponent],
  );
  fill("level", menu.levels, [saved.level, "hard"]);
  fill("pace", ["slow", "normal", "fast"], [saved.pace, "normal"]);
  byId("game").replaceChildren(
    ...GAMES.map(({ title, game }) =>
      Object.assign(new Option(title), { disabled: !playersOf(game).length }),
    ),
  );
  showRules({ ...GAMES.find(({ game }) => playersOf(game).length), players: 2 });
  if (wanted) keepOptions(options());
}

/** Makes the toolbar and the page of rules agree with the game on the table. */
export function showRules(rules) {
  byId("game").selectedIndex = GAMES.findIndex((game) => isSameGame(game, rules));
  const counts = Array.from({ length: MOST_OPPONENTS[rules.game] }, (_, index) => `${index + 1}`);
  fill("opponents", counts, [`${rules.players - 1}`]);
  for (const section of byId("rules").querySelectorAll("[data-game]"))
    section.hidden = section.dataset.game !== rules.game;
  for (const option of byId("opponent").options)
    option.disabled = !playersOf(rules.game).includes(option.value);
  showOpponent(rules.game);
}

/** The game that the toolbar asks for. */
export function chosenRules() {
  const { game, match, calls } = GAMES[byId("game").selectedIndex];
  return { game, match, calls, players: 1 + Math.min(byId("opponents").value, MOST_OPPONENTS[game]) };
}

export const isSameGame = (one, other) => ["game", "match", "calls"].every((key) => one[key] === other[key]);

/** The chosen opponent or, if it does not play `game`, the first that does. */
export function against(game) {
  const { opponent, level } = options();
  const able = playersOf(game);
  return { opponent: able.includes(opponent) ? opponent : (able[0] ?? opponent), level };
}

export const pace = () => options().pace;

const options = () => Object.fromEntries(["opponent", "level", "pace"].map((id) => [id, byId(id).value]));

const playersOf = (game) => opponents.filter(({ games }) => games.includes(game)).map(({ name }) => name);

function showOpponent(game) {
  const { opponent, level } = against(game);
  const hasLevels = opponents.find(({ name }) => name === opponent).has_levels;
  byId("opponent").value = opponent;
  byId("level").disabled = !hasLevels;
  byId("against").textContent = `Against ${opponent}${hasLevels ? ` · ${level}` : ""}`;
}

/** Selects the first of `preferred` that is on offer. */
function fill(id, values, preferred) {
  byId(id).replaceChildren(...values.map((value) => new Option(value, value)));
  byId(id).value = preferred.find((value) => values.includes(value)) ?? values[0];
}

byId("options").addEventListener("change", () => {
  keepOptions(options());
  showOpponent(chosenRules().game);
});
