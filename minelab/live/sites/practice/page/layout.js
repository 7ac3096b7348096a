// This script places the mines, by the same function of a seed as minelab/game/layouts.py.

function mix(value) {
  let h = value >>> 0;
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return (h ^ (h >>> 16)) >>> 0;
}

function endlessLayout(seed, density) {
  const low = mix((seed % 2 ** 32) + 0x9e3779b9);
  const high = mix(low ^ Math.floor(seed / 2 ** 32));
  return (x, y) =>
    !(x >= -3 && x <= 1 && y >= -3 && y <= 1) &&
    mix(mix(mix(low + x) ^ high) + mix(high + y)) < density * 2 ** 32;
}
