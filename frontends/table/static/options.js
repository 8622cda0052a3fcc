// The choices in Options: against whom in each game, at which level, and how fast.

import { byId, fillSelect } from "./dom.js";
import { keepOptions, savedOptions } from "./storage.js";

const PACES = ["slow", "normal", "fast"];

let opponents = []; // Each { name, games, levels }.
let shownGame;

/** `wanted` is an opponent named on the command line. It is seated at each game that it plays. */
export function fillOptions(menu, wanted) {
  opponents = menu.opponents;
  for (const game of opponents.find(({ name }) => name === wanted)?.games ?? []) seat(game, wanted);
}

export const playersOf = (game) => opponents.filter(({ games }) => games.includes(game));

export function against(game) {
  const { name, levels } = seatedAt(game);
  return { opponent: name, level: firstOffered([savedOptions().level, "hard"], levels) };
}

export const pace = () => firstOffered([savedOptions().pace, "normal"], PACES);

export function showOptions(game) {
  shownGame = game;
  const { opponent, level } = against(game);
  const { levels } = seatedAt(game);
  const names = playersOf(game).map(({ name }) => name);
  fillSelect("opponent", names, opponent);
  fillSelect("level", level ? levels : ["none"], level ?? "none");
  fillSelect("pace", PACES, pace());
  byId("level").disabled = levels.length < 2;
  byId("against").textContent = `Against ${opponent}${levels.length > 1 ? ` · ${level}` : ""}`;
}

/** The chosen opponent. If this server lacks it, the first that plays `game` stands in, and the choice is kept. */
function seatedAt(game) {
  const able = playersOf(game);
  return able.find(({ name }) => name === savedOptions().opponents?.[game]) ?? able[0] ?? opponents[0];
}

const seat = (game, name) => keepOptions({ opponents: { ...savedOptions().opponents, [game]: name } });

const firstOffered = (preferred, offered) => preferred.find((value) => offered.includes(value)) ?? offered[0];

byId("options").addEventListener("change", ({ target }) => {
  if (target.id === "opponent") seat(shownGame, target.value);
  else keepOptions({ [target.id]: target.value });
  showOptions(shownGame);
});
