// Aiming at a place, by pointer or by key, and changing it.

import { shortcuts } from "./controls.js";
import { move } from "./easel.js";
import { hintsOf, inFrame, listOf, nameOf, without } from "./hints.js";
import { isDistant, pixelWidth, pointOf } from "./marks.js";
import { $, set, state, watch } from "./state.js";
import { change, SETTINGS } from "./work.js";

// Aiming

const REACH = 0.6; // art pixels
const LEAST_REACH = 8; // CSS pixels

// How far a point is from a quadratic span, by eight chords.
function distanceToSpan(x, y, [x0, y0, x1, y1, x2, y2]) {
  let [least, a, b] = [Infinity, x0, y0];
  for (let t = 1 / 8; t <= 1; t += 1 / 8) {
    const along = (p, q, r) => (1 - t) ** 2 * p + 2 * t * (1 - t) * q + t * t * r;
    const [u, v] = [along(x0, x1, x2) - a, along(y0, y1, y2) - b];
    const share = Math.min(1, Math.max(0, ((x - a) * u + (y - b) * v) / (u * u + v * v) || 0));
    least = Math.min(least, Math.hypot(a + share * u - x, b + share * v - y));
    [a, b] = [a + u, b + v];
  }
  return least;
}

function placeAt(event) {
  if (!state.places || !state.shown || isDistant()) return null;
  const box = $("overlay").getBoundingClientRect();
  const [left, top, width, height] = state.shown.source.view;
  const x = left + ((event.clientX - box.x) / box.width) * width;
  const y = top + ((event.clientY - box.y) / box.height) * height;
  let [nearest, least] = [null, Math.max(REACH, LEAST_REACH / pixelWidth())];
  const beyond = (value, a, b, c) => value + least < Math.min(a, b, c) || value - least > Math.max(a, b, c);
  for (const place of state.places) {
    const [a, b] = place.at ? pointOf(place) : [];
    for (const span of place.spans ?? [[a, b, a, b, a, b]]) {
      if (beyond(x, span[0], span[2], span[4]) || beyond(y, span[1], span[3], span[5])) continue;
      const distance = distanceToSpan(x, y, span);
      if (distance < least) [nearest, least] = [place, distance];
    }
  }
  return nearest;
}

$("view").addEventListener("pointermove", (event) => event.buttons || set({ aim: placeAt(event) }));
$("view").addEventListener("pointerleave", () => set({ aim: null }));

const isAim = (place) => state.aim && nameOf(place) === nameOf(state.aim);

// The aim stays on its place from one drawing to the next.
watch(["places"], () => state.places && set({ aim: state.places.find(isAim) ?? null }));
watch(["tool", "playing"], () => set({ aim: null }));

// Aim at a place, and bring it into view.
export function visit(place) {
  set({ aim: { spans: [], ...place } });
  const point = place.at ? pointOf(place) : place.spans?.[0];
  if (!point) return;
  const [box, view] = ["overlay", "view"].map((id) => $(id).getBoundingClientRect());
  const [left, top, width, height] = state.shown.source.view;
  const x = box.x + ((point[0] - left) / width) * box.width - view.x - view.width / 2;
  const y = box.y + ((point[1] - top) / height) * box.height - view.y - view.height / 2;
  if (Math.abs(x) > 0.46 * view.width || Math.abs(y) > 0.46 * view.height) move({ by: [-x, -y] });
}

function stepAim(by) {
  if (!state.places?.length) return;
  const from = state.places.findIndex(isAim);
  visit(state.places.at(from < 0 ? Math.min(by, 0) : (from + by) % state.places.length));
  $("view").focus();
}

// Changing

// What the tracer chose at places that have since got a hint. A click back to that removes the hint.
const guesses = new Map();

watch([...SETTINGS, "sourceStamp"], () => guesses.clear());

function nextValue(value, guess) {
  if (typeof value === "boolean") return !value;
  if (value === "rising" && guess === "none") return guess;
  return value === "falling" ? "rising" : "falling";
}

function flip(place, toNeither) {
  const [name, { kind, at, pair }] = [nameOf(place), place];
  const hint = inFrame(state.hints, state.frame).get(name);
  const guessed = `${name} ${state.frame}`;
  // Just after a change, the places are still those from before it.
  if (!hint && !inFrame(state.placesOf, state.frame).has(name)) guesses.set(guessed, place.value);
  const now = hint?.value ?? guesses.get(guessed) ?? place.value;
  const value = toNeither && kind === "diagonals" ? "none" : nextValue(now, guesses.get(guessed));
  if (value === now) return;
  const frame = at && state.source.frames.length > 1 && !state.everyFrame ? state.frame : undefined;
  const rest = without(state.hints, place, frame, state.frame);
  const otherwise = inFrame(rest, state.frame).get(name)?.value ?? guesses.get(guessed);
  const added = value === otherwise ? [] : [{ kind, at, pair, frame, value }];
  change({ hints: hintsOf([...listOf(rest), ...added]) });
}

export const removeHint = (hint) => change({ hints: without(state.hints, hint, hint.frame) });

$("view").addEventListener("tap", ({ detail: event }) => {
  const place = placeAt(event);
  if (place) flip(place, event.shiftKey);
  else if (state.playing) set({ playing: false });
  else if (state.shown && isDistant()) move({ doublings: 2, about: [event.x, event.y] });
});

$("view").addEventListener("keydown", ({ key, shiftKey }) => {
  if (!state.aim) return;
  const hint = inFrame(state.hints, state.frame).get(nameOf(state.aim));
  if (key === "Enter" && state.places?.some(isAim)) flip(state.aim, shiftKey);
  if (hint && ["Delete", "Backspace"].includes(key)) removeHint(hint);
});

shortcuts.n = () => stepAim(1);
shortcuts.p = () => stepAim(-1);
