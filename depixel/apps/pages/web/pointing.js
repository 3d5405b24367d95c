// Aiming at a place, by pointer or by key, and changing it.

import { shortcuts } from "./controls.js";
import { move } from "./easel.js";
import { hintAt, idOf, nameOf, without } from "./hints.js";
import { isDistant, pixelWidth, pointOf } from "./marks.js";
import { findPlaces } from "./requests.js";
import { $, clamp, set, state, watch } from "./state.js";
import { act, change, picked } from "./work.js";

const isCorrecting = () => state.step === "correct" && state.shown && !state.ended;

// The places of a tool in a frame. Those from before the last change will do.
async function placesFor(view) {
  const { places } = state;
  return places?.tool === view.tool && places.frame === view.frame ? places : findPlaces(state.hints, view);
}

// Aiming

const REACH = 0.6; // art pixels
const LEAST_REACH = 8; // CSS pixels
const CLOSE = 24; // CSS pixels to an art pixel, when the page zooms in on a place

// How far a point is from a quadratic span, by eight chords.
function distanceToSpan(x, y, [x0, y0, x1, y1, x2, y2]) {
  let [least, a, b] = [Infinity, x0, y0];
  for (let t = 1 / 8; t <= 1; t += 1 / 8) {
    const along = (p, q, r) => (1 - t) ** 2 * p + 2 * t * (1 - t) * q + t * t * r;
    const [u, v] = [along(x0, x1, x2) - a, along(y0, y1, y2) - b];
    const share = clamp(((x - a) * u + (y - b) * v) / (u * u + v * v) || 0, 0, 1);
    least = Math.min(least, Math.hypot(a + share * u - x, b + share * v - y));
    [a, b] = [a + u, b + v];
  }
  return least;
}

// From the window's coordinates to the result's.
function toArt() {
  const box = $("overlay").getBoundingClientRect();
  const [left, top, width, height] = state.shown.source.view;
  return new DOMMatrix().translate(left, top).scale(width / box.width, height / box.height).translate(-box.x, -box.y);
}

function pointAt({ clientX, clientY }) {
  const { x, y } = toArt().transformPoint({ x: clientX, y: clientY });
  return { x, y, reach: Math.max(REACH, LEAST_REACH / pixelWidth()) };
}

function nearestPlace(list, { x, y, reach }) {
  let [nearest, least] = [null, reach];
  const beyond = (value, a, b, c) => value + least < Math.min(a, b, c) || value - least > Math.max(a, b, c);
  for (const place of list) {
    const [a, b] = pointOf(place);
    for (const span of place.spans ?? [[a, b, a, b, a, b]]) {
      if (beyond(x, span[0], span[2], span[4]) || beyond(y, span[1], span[3], span[5])) continue;
      const distance = distanceToSpan(x, y, span);
      if (distance < least) [nearest, least] = [place, distance];
    }
  }
  return nearest;
}

$("view").addEventListener("pointermove", (event) => {
  if (event.buttons || !state.places || !isCorrecting()) return;
  set({ aim: isDistant() ? null : nearestPlace(state.places.list, pointAt(event)) });
});
$("view").addEventListener("pointerleave", () => set({ aim: null }));

const namesake = (list, place) => list.find((other) => nameOf(other) === nameOf(place));

// The aim stays on its place from one drawing to the next.
watch(["places"], () => state.places && state.aim && set({ aim: namesake(state.places.list, state.aim) ?? state.aim }));
watch(["picture", "stamp", "step", "tool", "frame", "playing", "ended"], () => set({ aim: null }));

// A function that tells how far a place is from the view's middle, and whether it is in view.
function sighting() {
  const [toWindow, view] = [toArt().inverse(), $("view").getBoundingClientRect()];
  return (place) => {
    const seen = toWindow.transformPoint(new DOMPoint(...pointOf(place)));
    const [x, y] = [seen.x - view.x - view.width / 2, seen.y - view.y - view.height / 2];
    const inView = Math.abs(x) < 0.48 * view.width && Math.abs(y) < 0.48 * view.height;
    return { x, y, distance: Math.hypot(x, y), inView };
  };
}

// Aim at a place, and bring it into view, large enough to be seen.
function visit(place) {
  set({ aim: place });
  const zooms = place.at && isDistant();
  if (zooms) move({ doublings: Math.log2(CLOSE / pixelWidth()) });
  const { x, y, inView } = sighting()(place);
  if (zooms || !inView) move({ by: [-x, -y] });
}

export function visitHint(hint) {
  if (!isCorrecting()) return;
  set({ tool: hint.kind, playing: false, frame: hint.frame < state.source.frames.length ? hint.frame : state.frame });
  if (hint.at) return visit(hint);
  act(async () => {
    const place = namesake((await placesFor(state)).list, hint);
    if (place) visit(place);
  });
}

// The walk goes on from the aim while that is in view, and else starts from the view.
async function stepAim(by) {
  if (!isCorrecting()) return;
  const [{ list }, sight] = [await placesFor(state), sighting()];
  if (!list.length) return;
  const from = state.aim && sight(state.aim).inView ? list.indexOf(namesake(list, state.aim)) : -1;
  const seen = list.filter((place) => sight(place).inView);
  if (from >= 0) visit(list.at((from + by) % list.length));
  else if (seen.length) visit(seen.at(by > 0 ? 0 : -1));
  else visit(list.reduce((a, b) => (sight(a).distance <= sight(b).distance ? a : b)));
  $("view").focus();
}

// Changing

function nextValue(value, guess, neither) {
  if (typeof value === "boolean") return !value;
  if (neither) return value === "none" ? guess : "none";
  if (value === "rising" && guess === "none") return guess;
  return value === "falling" ? "rising" : "falling";
}

// `click` is how the controls stood. A change back to what the place is without its hint removes that.
async function flip(places, place, click) {
  if (!place) return;
  const forAll = !place.at || state.source.frames.length < 2 || click.everyFrame;
  const hint = hintAt(state.hints, place, click.frame);
  const rest = without(state.hints, (old) => nameOf(old) === nameOf(place) && (forAll || old.frame === click.frame));
  const keep = (value) => {
    const made = { ...place, frame: forAll ? undefined : click.frame, value };
    change({ hints: { ...rest, [idOf(made)]: made } });
  };
  if (forAll && hint?.frame !== undefined) return keep(hint.value); // it spreads to every frame

  const isGuess = !hint && !hintAt(places.hints, place, click.frame);
  const guess = isGuess ? place.value : namesake((await findPlaces(rest, click)).list, place)?.value;
  const now = hint?.value ?? guess ?? place.value;
  const next = nextValue(now, guess, click.neither) ?? now;
  if (state.ended || next === now) return;
  if (next === guess) change({ hints: rest });
  else keep(next);
}

const clickOf = (event) => ({ ...picked(["tool", "frame", "everyFrame"]), neither: state.neither || event.shiftKey });

export function removeHint(hint) {
  act(() => change({ hints: without(state.hints, (other) => idOf(other) === idOf(hint)) }));
}

$("view").addEventListener("tap", ({ detail: event }) => {
  if (!isCorrecting()) return;
  if (state.playing) return set({ playing: false });
  if (isDistant()) return move({ doublings: Math.log2(CLOSE / pixelWidth()), about: [event.x, event.y] });
  // While the places are being traced, a click waits as a mark of its own.
  const [point, click] = [pointAt(event), clickOf(event)];
  set({ clicks: [...state.clicks, point] });
  act(async () => {
    const places = await placesFor(click);
    await flip(places, nearestPlace(places.list, point), click);
    set({ clicks: state.clicks.slice(1) });
  });
});

$("view").addEventListener("keydown", (event) => {
  if (!isCorrecting() || !["Enter", "Delete", "Backspace"].includes(event.key)) return;
  const click = clickOf(event);
  act(async () => {
    const { aim, hints } = state;
    if (aim && event.key === "Enter") {
      const places = await placesFor(click);
      await flip(places, namesake(places.list, aim), click);
    } else if (aim && hintAt(hints, aim, click.frame)) removeHint(hintAt(hints, aim, click.frame));
  });
});

shortcuts.n = () => act(() => stepAim(1));
shortcuts.p = () => act(() => stepAim(-1));
