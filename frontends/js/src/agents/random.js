const GOLDEN_STEP = 0x9e3779b97f4a7c15n;

/** Numbers strictly between 0 and 1, by SplitMix64: `Math.random` takes no seed. @param {number} seed */
export function seededRandom(seed) {
  let state = BigInt(seed);
  return () => {
    let noise = (state = BigInt.asUintN(64, state + GOLDEN_STEP));
    noise = BigInt.asUintN(64, (noise ^ (noise >> 30n)) * 0xbf58476d1ce4e5b9n);
    noise = BigInt.asUintN(64, (noise ^ (noise >> 27n)) * 0x94d049bb133111ebn);
    return (Number((noise ^ (noise >> 31n)) >> 12n) + 0.5) / 2 ** 52;
  };
}

/** @param {() => number} random */
export function seedFrom(random) {
  return Math.floor(random() * 2 ** 53);
}
