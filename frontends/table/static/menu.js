// What the server offers: opponents, presets, and the table that `eights play` was asked for.

import { ask } from "./server.js";

/** What each game is like unless the person asks otherwise. */
export const USUAL = {
  crazy_eights: { game: "crazy_eights", match: true, calls: null, rules: null },
  black_jack: { game: "black_jack", match: null, calls: "manual", rules: null },
  uno: { game: "uno", match: false, calls: null, rules: null },
};

export let menu = null; // { opponents, presets, command, saves_last }

export async function loadMenu() {
  const answer = await ask("menu");
  menu = { ...answer, command: requestIn(answer.command) };
}

export const playersOf = (game) => menu.opponents.filter(({ games }) => games.includes(game));

/** The opponent and the table that the query of an address asks for. Either may be undefined. */
export function requestIn(query) {
  const { opponent, game, players, match, calls, rules, seed } = Object.fromEntries(new URLSearchParams(query));
  const usual = USUAL[game] ?? {};
  const own = {
    match: match && usual.match !== null ? match !== "false" : usual.match,
    calls: usual.calls && (calls ?? usual.calls),
  };
  return { opponent, table: game && { game, players: Number(players ?? 2), seed, rules: rulesIn(rules), ...own } };
}

/** Changes are JSON, and anything else is a preset's name. */
function rulesIn(text = null) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
