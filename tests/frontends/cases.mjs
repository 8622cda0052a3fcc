// What the tests ask of the JavaScript package, in Node and in Chromium alike.

import { LEVELS, load, Memory, observe } from "eights";
import { OpponentFile } from "./node_modules/eights/src/agents/opponent-file.js";
import { historyOf } from "./node_modules/eights/src/knowledge/history.js";
import { tableOf } from "./node_modules/eights/src/knowledge/replay.js";
import { parseView } from "./node_modules/eights/src/knowledge/view.js";
import { VARIANTS } from "./node_modules/eights/src/rules/variants.js";

const described = (error) => ({ error: error.message, type: error.name });
const orError = (promise) => promise.catch(described);

const cases = {
  levels: async () => LEVELS,

  /** Each view's observation and advice, or its error. The calls overlap, as a careless page's would. */
  async advise({ views, source, options }) {
    const opponent = await load(source, options);
    const answer = async (view) => ({
      ...(await opponent.advise(view)),
      observation: [...observe(view, 3)],
      size: observe(view).length,
    });
    return Promise.all(views.map((view) => orError(answer(view))));
  },

  async act({ views, source, options }) {
    const opponent = await load(source, options);
    return Promise.all(views.map((view) => opponent.act(view)));
  },

  /** By legal move, from a shipped file, with no runtime to fall back on. */
  async logits(vectors) {
    const files = {};
    const answer = async ({ model, view }) => {
      files[model] ??= OpponentFile.open(new URL(import.meta.resolve(`eights/models/${model}`)));
      const checked = parseView(view);
      const { logits } = await (await files[model]).run(tableOf(checked, false));
      return Object.fromEntries(checked.legal.map(({ move, spelling }) => [spelling, logits[move]]));
    };
    return Promise.all(vectors.map(answer));
  },

  /** The result, or the error, of each call of a method of one `Memory`, or of `save` or `restore`. */
  async remember({ game, options, calls }) {
    let memory = new Memory(game, options);
    const own = {
      save: () => JSON.parse(JSON.stringify({ memory })).memory,
      restore: (saved = own.save()) => void (memory = Memory.fromJSON(saved)),
    };
    const result = async ([method, ...given]) => (own[method] ?? memory[method].bind(memory))(...given);
    return Promise.all(calls.map(result).map(orError));
  },

  /** What each spelling stands for in a game: as a move, a card, a suit, and in a list. */
  async spellings({ game, texts }) {
    const { parseMove, parseCard, parseSuit, parseRankOrCard } = VARIANTS[game].naming;
    const meaning = async (parse, text) => String(parse(text));
    const meanings = (text) =>
      [parseMove, parseCard, parseSuit, parseRankOrCard].map((parse) =>
        meaning(parse, text).catch(() => null),
      );
    return Promise.all(texts.map((text) => Promise.all(meanings(text))));
  },

  histories: async (views) => views.map((view) => [...historyOf(tableOf(parseView(view)))]),

  refusals: (calls) => Promise.all(calls.map((call) => orError(load(...call)))),

  smallEntry: async ({ source, view }) => (await (await import("eights/small")).load(source)).act(view),

  /** How many of a runtime's sessions are open at each step, and the answers before and after `dispose`. */
  async disposing({ source, view, misfit }) {
    const { InferenceSession, Tensor } = await import("onnxruntime-web/wasm");
    let open = 0;
    async function create(...given) {
      const session = await InferenceSession.create(...given);
      const release = session.release.bind(session);
      open += 1;
      return Object.assign(session, { release: () => release().then(() => (open -= 1)) });
    }
    const options = { runtime: { InferenceSession: { create }, Tensor } };
    const { load } = await import("eights/small");

    const opponent = await load(source, options);
    const counts = { loaded: open };
    const [before] = await Promise.all([opponent.act(view), opponent.dispose(), opponent.dispose()]);
    counts.disposed = open;
    await orError(load(misfit, options));
    counts.refused = open;
    await load(source, options);
    for (let tries = 0; open && tries < 50; tries++) await new Promise((done) => setTimeout(done, 10, gc()));
    counts.dropped = open;
    return { counts, before, after: await orError(opponent.act(view)) };
  },

  fromBytes: async ({ bytes, view }) => (await load(new Uint8Array(bytes).buffer)).advise(view),
};

/** Takes `[case, argument]` and gives the result, both as JSON text. */
export async function call(line) {
  const [name, argument] = JSON.parse(line);
  return JSON.stringify(await orError(cases[name](argument)));
}
