// What the tests ask of the JavaScript package, in Node and in Chromium alike.

import { LEVELS, load, observe } from "eights";

const orError = (promise) => promise.catch((error) => ({ error: error.message, type: error.name }));

const cases = {
  levels: async () => LEVELS,

  /** Each view's observation and advice, or its error. The calls overlap, as a careless page's would. */
  async advise({ views, source }) {
    const opponent = await load(source);
    const answer = async (view) => ({ ...(await opponent.advise(view)), observation: [...observe(view)] });
    return Promise.all(views.map((view) => orError(answer(view))));
  },

  async act({ views, options }) {
    const opponent = await load("champion", options);
    return Promise.all(views.map((view) => opponent.act(view)));
  },

  refusals: (calls) => Promise.all(calls.map((call) => orError(load(...call)))),

  fromBytes: async ({ bytes, view }) => (await load(new Uint8Array(bytes).buffer)).advise(view),
};

/** Takes `[case, argument]` and gives the result, both as JSON text. */
export async function call(line) {
  const [name, argument] = JSON.parse(line);
  return JSON.stringify(await orError(cases[name](argument)));
}
