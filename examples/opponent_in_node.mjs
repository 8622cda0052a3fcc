// The champion in Node, with no Python. Copy this into a project that has installed the package.

import { LEVELS, load } from "eights";

const view = {
  game: "crazy_eights",
  seat: 1,
  hand: ["10♥", "8♠", "K♦", "3♣"],
  hand_sizes: [2, 4],
  top: "10♦",
  suit: "♦",
  legal: ["10♥", "8♠", "K♦"],
};

const champion = await load("champion");
console.log("The champion lays", await champion.act(view));

const beginner = await load("champion", { temperature: LEVELS.easy, seed: 1 });
console.log("On easy, it lays", await beginner.act(view));
