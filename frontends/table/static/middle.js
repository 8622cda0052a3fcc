// The middle of the table: the stock, the pile, and the signs beside them.

import { cardBack, cardFace, suitSymbol } from "./art.js";
import { cardName, SUIT_WORDS } from "./cards.js";
import { byId, counted, make, setEnabled, unseen } from "./dom.js";

const TILTS = [2, -7, 5, -3, 8, -5]; // Degrees. A card keeps its tilt as others land on it.

export const stockBox = () => byId("stock").getBoundingClientRect();
export const topCard = () => byId("pile").lastChild;

export function showMiddle(scene, { reverses, suit_noun }) {
  showStock(scene);
  showPile(scene);
  showSign(
    "suit",
    true,
    make("span", "disc", suitSymbol(scene.suit)),
    unseen(`The ${suit_noun} in force: `),
    SUIT_WORDS[scene.suit],
  );
  showSign("debt", scene.debt > 0, "Pick-up: ", make("b", "", scene.debt));

  const way = scene.direction > 0 ? "clockwise" : "anticlockwise";
  showSign("direction", reverses, make("span", `arrow ${way}`), unseen("Play goes "), way);
}

function showStock({ stock, legal, debt }) {
  const button = byId("stock");
  const canDraw = legal.includes("draw");
  const label = `Draw${debt ? ` ${debt}` : ""}`;
  const tags = [make("span", "tag count", stock), ...(canDraw ? [make("span", "tag draw", label)] : [])];
  button.replaceChildren(stock ? cardBack() : make("span", "card gap"), ...tags);
  button.setAttribute(
    "aria-label",
    `${canDraw ? `${label} from the stock` : "Stock"}, ${counted(stock, "card")}`,
  );
  button.classList.toggle("playable", canDraw);
  button.style.setProperty("--depth", Math.ceil(stock / 10));
  setEnabled(button, canDraw);
}

function showPile({ pile, laid }) {
  const faces = pile.map((card, index) => {
    const face = cardFace(card);
    face.style.rotate = `${TILTS.at((laid + index - pile.length) % TILTS.length)}deg`;
    return face;
  });
  byId("pile").replaceChildren(...faces);
  byId("pile").setAttribute("aria-label", `Top card: ${cardName(pile.at(-1))}`);
}

function showSign(id, isShown, ...content) {
  byId(id).hidden = !isShown;
  byId(id).replaceChildren(...content);
}
