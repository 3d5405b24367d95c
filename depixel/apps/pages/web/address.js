// Part of the state is kept in the address, after its "#", for a reload, a bookmark or a link.

import { clamp, state } from "./state.js";

// Each gives a value from its text, or undefined if the text is no such value.
export const oneOf = (...words) => (text) => words.find((word) => word === text);
export const between = (least, most) => (text) => {
  return Number.isFinite(parseFloat(text)) ? clamp(parseFloat(text), least, most) : undefined;
};

export const BACKDROP = { backdrop: oneOf("light", "dark", "chequered") };
export const VIEW = {
  zoom: between(0, 12),
  x: between(-99, 99),
  y: between(-99, 99),
  wipe: between(0, 100),
  frame: (text) => (/^\d+$/.test(text) ? Number(text) : undefined),
};

// The values that the address gives for `readers`' keys, or else their defaults.
export function readAddress(readers, defaults) {
  const given = new URLSearchParams(location.hash.slice(1));
  const value = (key) => (given.has(key) ? readers[key](given.get(key)) : undefined);
  return Object.fromEntries(Object.keys(readers).map((key) => [key, value(key) ?? defaults[key]]));
}

export function addressOf(readers, defaults) {
  const short = (value) => (typeof value === "number" ? Number(value.toFixed(4)) : value);
  const matters = (key) => state[key] !== defaults[key] && !(key === "frame" && state.playing);
  const keys = Object.keys(readers).filter(matters);
  const query = new URLSearchParams(keys.map((key) => [key, short(state[key])]));
  return `#${query}`.replaceAll("%2F", "/");
}

// Safari refuses over 100 changes of the address in 30 s, so a long drag writes it twice a second.
const PAUSE = 500; // ms
const BURST = 35; // how many changes are written at once before the pauses begin
let [written, addressTimer] = [-Infinity, undefined];

export function keepAddress(address) {
  clearTimeout(addressTimer);
  const wait = written - performance.now();
  if (wait > 0) {
    addressTimer = setTimeout(() => keepAddress(address), wait);
  } else if (address() !== (location.hash || "#")) {
    written = Math.max(written, performance.now() - BURST * PAUSE) + PAUSE;
    history.replaceState(history.state, "", address());
  }
}
