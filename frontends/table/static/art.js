// The cards, drawn as SVG on a 100 × 140 face, so that they need no font of symbols and no image.

import { packOf, UNO_CARDS } from "./cards.js";
import { make } from "./dom.js";

// Each fills a square from -10 to 10.
const SUIT_SHAPES = {
  C: `M0-10a4.7 4.7 0 0 1 3.7 7.6A4.7 4.7 0 1 1 1 4.3Q1.3 8 3.6 10H-3.6Q-1.3 8-1 4.3
      A4.7 4.7 0 1 1-3.7-2.4A4.7 4.7 0 0 1 0-10Z`,
  D: "M0-10.5Q3.5-4.7 8.2 0Q3.5 4.7 0 10.5Q-3.5 4.7-8.2 0Q-3.5-4.7 0-10.5Z",
  H: "M0 10C-3 5-9.5 1-9.5-4.3C-9.5-10.5-1.5-11.3 0-5C1.5-11.3 9.5-10.5 9.5-4.3C9.5 1 3 5 0 10Z",
  S: `M0-10.5C3-5.5 9-3 9 2C9 7 3 7.8 1 4Q1.2 8 3.6 10H-3.6Q-1.2 8-1 4C-3 7.8-9 7-9 2
      C-9-3-3-5.5 0-10.5Z`,
  // Each of UNO's colours has a shape, for people who cannot tell them apart.
  R: "M0-9.5A9.5 9.5 0 0 1 0 9.5A9.5 9.5 0 0 1 0-9.5Z",
  Y: "M0-10.5L3.1-3.3L10.9-2.6L5 2.6L6.8 10.3L0 6.3L-6.8 10.3L-5 2.6L-10.9-2.6L-3.1-3.3Z",
  G: "M0-10L10.5 9H-10.5Z",
  B: "M-8.5-8.5H8.5V8.5H-8.5Z",
};
const INKS = { D: "red", H: "red", 1: "red", R: "red", Y: "yellow", G: "green", B: "blue" };

// A Skip has two arrowheads that hurry on, and a Reverse an arrow that turns back.
const SIGNS = {
  S: "M-9.5-8L0 0V-8L10 0L0 8V0L-9.5 8Z",
  R: "M-8 9H2A7.5 7.5 0 0 0 2-6H-3V-9.5L-10-4L-3 1.5V-2H2A3.5 3.5 0 0 1 2 5H-8Z",
};

// Where the pips go, as rows from -1 (top) to 1 (bottom): in pairs at the sides, and alone in the middle.
const PIPS = {
  2: { pairs: [], alone: [-1, 1] },
  3: { pairs: [], alone: [-1, 0, 1] },
  4: { pairs: [-1, 1], alone: [] },
  5: { pairs: [-1, 1], alone: [0] },
  6: { pairs: [-1, 0, 1], alone: [] },
  7: { pairs: [-1, 0, 1], alone: [-0.5] },
  8: { pairs: [-1, 0, 1], alone: [-0.5, 0.5] },
  9: { pairs: [-1, -1 / 3, 1 / 3, 1], alone: [0] },
  T: { pairs: [-1, -1 / 3, 1 / 3, 1], alone: [-2 / 3, 2 / 3] },
};

const ROBE = `<path d="M29 70Q29 55 43 53H57Q71 55 71 70Z"/>
  <path class="gold" d="M40 53.5L50 70L60 53.5L56 52L50 62L44 52Z"/>`;
const HEAD = `<ellipse class="skin" cx="50" cy="44" rx="8.5" ry="10"/>
  <path class="line" d="M46.5 42.5v1M53.5 42.5v1M47.5 48.5q2.5 1.8 5 0"/>`;
const FIGURES = {
  J: `<path class="gold" d="M39 36H61V50H39Z"/>${ROBE}${HEAD}
    <path class="gold" d="M54 31Q58 20 68 21Q66 30 57 34Z"/><path d="M37 38Q36 27 50 28Q64 28 63 38Z"/>`,
  Q: `<path class="navy" d="M41 35H59Q63 44 66 56H34Q37 44 41 35Z"/>${ROBE}${HEAD}
    <path class="gold" d="M41 37L38 28Q44 33 50 24Q56 33 62 28L59 37Z"/><circle cx="50" cy="33" r="1.8"/>`,
  K: `<path class="navy" d="M40 35H60L63 51H37Z"/>${ROBE}${HEAD}
    <path class="navy" d="M41.5 45Q45 52 50 51Q55 52 58.5 45Q59 56 50 60Q41 56 41.5 45Z"/>
    <path class="gold" d="M40 37L37 23L44 29L50 21L56 29L63 23L60 37Z"/><circle cx="50" cy="32" r="2"/>`,
};
const JESTER = `<g transform="translate(-27 5) scale(1.55)">
  <path class="gold" d="M43 51L35 62L45 59L50 68L55 59L65 62L57 51Z"/>${HEAD}
  <path d="M41 39Q39 31 33 35Q35 22 46 30Q46 22 50 18Q54 22 54 30Q65 22 67 35Q61 31 59 39Z"/>
  <path class="gold" d="M33 35a2 2 0 1 0 .01 0M50 15a2 2 0 1 0 .01 0M67 35a2 2 0 1 0 .01 0"/></g>`;

export function cardFace(card) {
  const shapes = packOf(card) === UNO_CARDS ? unoCard(card) : playingCard(card);
  return make("span", `card face ${colour(card[1])}`, drawing("0 0 100 140", shapes));
}

export const cardBack = () => make("span", "card back");

export function suitSymbol(suit) {
  return make("span", `symbol ${colour(suit)}`, drawing("-11 -11 22 22", pip(suit, 0, 0, 1)));
}

const colour = (suit) => INKS[suit] ?? "black";

export function drawing(viewBox, shapes) {
  const holder = document.createElement("template");
  holder.innerHTML = `<svg viewBox="${viewBox}" aria-hidden="true">${shapes}</svg>`;
  return holder.content.firstChild;
}

const bothWays = (shapes) => `${shapes}<g transform="rotate(180 50 70)">${shapes}</g>`;

function pip(suit, x, y, size, turn = 0) {
  return `<path d="${SUIT_SHAPES[suit]}" transform="translate(${x} ${y}) scale(${size}) rotate(${turn})"/>`;
}

const playingCard = ([rank, suit]) => (rank === "X" ? joker() : bothWays(corner(rank, suit)) + middle(rank, suit));

/** A band of colour down the left edge has the index, which shows in a fan. */
function unoCard(card) {
  const [rank, suit] = card;
  const text = card === "W4" ? "+4" : rank.replace("D", "+2");
  const squeezed = text.length > 1 || text === "W" ? 'textLength="25" lengthAdjust="spacingAndGlyphs"' : "";
  const sign =
    rank in SIGNS ? `<path d="${SIGNS[rank]}" transform="scale(1.15)"/>` : `<text y="10" ${squeezed}>${text}</text>`;
  const isWild = card in UNO_CARDS.wilds;
  const everyColour = Object.keys(UNO_CARDS.suits).map(
    (each, place) =>
      `<g class="${colour(each)}">${pip(each, 54 + 26 * (place % 2), 28 + 26 * Math.floor(place / 2), 1.1)}</g>`,
  );
  return `<path d="M8 2H35V138H8Q2 138 2 132V8Q2 2 8 2Z"/>
    <g class="on-band"><g transform="translate(18 18)">${sign}</g>${isWild ? "" : pip(suit, 18, 43, 0.95)}</g>
    <g class="black" transform="translate(67 104) scale(1.8)">${sign}</g>
    ${isWild ? everyColour.join("") : pip(suit, 67, 40, 2.3)}`;
}

function corner(rank, suit) {
  const squeezed = "TQK".includes(rank)
    ? `textLength="${rank === "T" ? 23 : 19}" lengthAdjust="spacingAndGlyphs"`
    : "";
  return `<text x="15" y="27" ${squeezed}>${rank === "T" ? 10 : rank}</text>${pip(suit, 14, 42, 0.85)}`;
}

function middle(rank, suit) {
  if (rank === "A") return pip(suit, 50, 70, 2.3);
  if (rank in FIGURES)
    return `<rect class="frame" x="28" y="15" width="44" height="110" rx="3"/>${bothWays(FIGURES[rank])}`;
  const at = (x, row) => pip(suit, x, 70 + 45 * row, 0.78, row > 0 ? 180 : 0);
  const { pairs, alone } = PIPS[rank];
  return [...pairs.map((row) => at(36, row) + at(64, row)), ...alone.map((row) => at(50, row))].join("");
}

function joker() {
  const letters = [..."JOKER"].map(
    (letter, row) => `<text class="small" x="12" y="${18 + 13 * row}">${letter}</text>`,
  );
  return bothWays(letters.join("")) + JESTER;
}
