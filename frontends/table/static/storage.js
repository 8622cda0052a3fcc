// What the browser keeps: the sealed game, and the person's options. Each carries a version.

const GAME = "eights.game";
const OPTIONS = "eights.options";
const OPTIONS_VERSION = 1;

export const savedGame = () => read(GAME);

/** Returns whether the browser took it. */
export const keepGame = (save) => write(GAME, save);

export function onGameSavedElsewhere(listener) {
  addEventListener("storage", ({ key, newValue }) => key === GAME && newValue !== null && listener());
}

export function savedOptions() {
  try {
    return JSON.parse(read(OPTIONS)) ?? {};
  } catch {
    return {};
  }
}

export const keepOptions = (options) =>
  write(OPTIONS, JSON.stringify({ version: OPTIONS_VERSION, ...options }));

// Storage that is switched off or full throws; the game then goes on in this tab alone.
function read(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function write(key, text) {
  try {
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}
