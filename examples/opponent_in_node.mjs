// The champion in Node, with no Python. Copy this into a project that has installed the package.

import { load, Memory } from "eights";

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

const beginner = await load("champion", { level: "easy", seed: 1 });
console.log("On easy, it lays", await beginner.act(view));

// It is far stronger when it remembers the hand, and it plays by house rules too.
const memory = new Memory("crazy_eights", { players: 2, starter: "9♣", rules: "mau_mau" });
memory.see(0, "7♣");
const hand = ["7♦", "J♠", "A♣", "K♥", "9♥"];
console.log(
  "Facing a pick-up in Mau-Mau, it plays",
  await champion.act(memory.view(1, hand, ["7♦", "draw"])),
);
