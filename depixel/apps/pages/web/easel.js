// Source and result on either side of a wipe: moving, zooming, turning and stepping them.

import { command, setters, shortcuts } from "./controls.js";
import { showFrame } from "./drawing.js";
import { $, clamp, set, state, watch } from "./state.js";

// zoom counts doublings of the size that fits; x and y are in widths of the picture.
export const WHOLE = { zoom: 0, x: 0, y: 0 };

Object.assign(state, WHOLE, {
  backdrop: "chequered",
  wipe: 50,
  angle: 0,
  frame: 0,
  playing: false,
  shown: null, // { source, result, durations }: two drawings, of which the result may be missing
});

// Drawing

let frameTimer;

watch(["shown"], () => {
  if (!state.shown) return [$("source"), $("result")].forEach((side) => side.replaceChildren());
  const { source, result, durations } = state.shown;
  if (!$("source").contains(source.svg)) $("source").replaceChildren(source.svg);
  $("result").replaceChildren(result?.svg ?? "");
  $("zoom").max = mostZoom();
  $("animation").hidden = source.frames.length < 2;
  $("frame").max = Math.max(0, durations.length - 1);
});

watch(["shown", "frame", "playing"], () => {
  if (!state.shown) return;
  const { source, result, durations } = state.shown;
  for (const drawing of [source, result ?? source]) showFrame(drawing, state.frame);
  $("frame-text").textContent = `${state.frame + 1}/${durations.length}`;
  $("play").textContent = state.playing ? "Pause" : "Play";
  clearTimeout(frameTimer);
  if (state.playing) {
    const advance = () => set({ frame: (state.frame + 1) % durations.length });
    frameTimer = setTimeout(advance, durations[state.frame]);
  }
});

watch(["shown", "wipe", "zoom", "angle", "x", "y"], () => {
  if (!state.shown) return;
  const { wipe, zoom, angle, x, y } = state;
  const [scale, [across, down]] = [2 ** zoom, extent()];
  const { shape } = state.shown.source;
  const look = { wipe, angle: `${angle}deg`, shape, across, down, scale, x, y };
  for (const [name, value] of Object.entries(look)) {
    $("easel").style.setProperty(`--${name}`, value);
  }
  $("zoom").ariaValueText = $("zoom-text").textContent = `${scale.toFixed(scale < 10 ? 1 : 0)}×`;
});

const showBackdrop = () => (document.body.dataset.backdrop = state.backdrop);

watch(["backdrop"], showBackdrop);
showBackdrop();

// Moving about

// The width and height of the turned picture, in widths of the upright one.
function extent() {
  const turn = (state.angle * Math.PI) / 180;
  const [cos, sin] = [Math.abs(Math.cos(turn)), Math.abs(Math.sin(turn))];
  const height = 1 / state.shown.source.shape;
  return [cos + sin * height, sin + cos * height];
}

// Far enough for about four art pixels to fill the view.
function mostZoom() {
  return Math.max(2, Math.ceil(Math.log2(Math.max(...state.shown.source.view.slice(2)) / 4)));
}

// Zoom by `doublings` about a point of the window, by default the view's middle, then shift.
export function move({ doublings = 0, about, by = [0, 0] }) {
  if (!state.shown) return;
  const view = $("view").getBoundingClientRect();
  const middle = [view.x + view.width / 2, view.y + view.height / 2];
  const zoom = clamp(state.zoom + doublings, 0, mostZoom());
  const before = parseFloat(getComputedStyle($("source")).width);
  const after = before * 2 ** (zoom - state.zoom);
  // Over the last doubling on the way out, the picture glides back to the middle.
  const kept = doublings < 0 && zoom < 1 ? zoom && zoom / Math.min(1, state.zoom) : 1;
  const [x, y] = [state.x, state.y].map((offset, axis) => {
    const pivot = (about ?? middle)[axis] - middle[axis];
    const reach = extent()[axis] / 2;
    return kept * clamp(offset + (pivot + by[axis]) / after - pivot / before, -reach, reach);
  });
  set({ zoom, x, y });
}

// Turn about the view's middle, so that a detail stays in sight.
export function turnTo(angle) {
  const turn = new DOMMatrix().rotate(angle - state.angle);
  const { x, y } = turn.transformPoint({ x: state.x, y: state.y });
  set({ angle, x, y });
}

// Pointers. One drags the divider or the picture, and two pinch, wherever they came down.

const NEAR = { mouse: 6, pen: 10, touch: 18 }; // CSS pixels: within reach of the divider, or at rest
const pointers = new Map();
let gesture = null; // { first: its pointerdown, wipe: as it was then, wiping, resting }

const near = (event) => NEAR[event.pointerType] ?? NEAR.mouse;

function onDivider(event) {
  const { x, width } = $("divider").getBoundingClientRect();
  return event.target === $("handle") || Math.abs(event.x - x - width / 2) <= near(event);
}

// Where the fingers or the mouse are on average, and how far apart two fingers are.
function grip() {
  const [a, b = a] = pointers.values();
  return { at: [(a.x + b.x) / 2, (a.y + b.y) / 2], span: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
}

$("easel").addEventListener("pointerdown", (event) => {
  if (event.button > 1 || $("problem").contains(event.target)) return;
  pointers.set(event.pointerId, event);
  if (pointers.size === 1) {
    gesture = { first: event, wipe: state.wipe, wiping: onDivider(event), resting: true };
  } else {
    if (gesture.wiping) set({ wipe: gesture.wipe });
    gesture.wiping = gesture.resting = false;
  }
  $("view").setPointerCapture(event.pointerId);
});

$("easel").addEventListener("pointermove", (event) => {
  if (!pointers.size) $("easel").classList.toggle("wiping", onDivider(event));
  if (!pointers.has(event.pointerId)) return;
  const { first } = gesture;
  gesture.resting &&= Math.hypot(event.x - first.x, event.y - first.y) < near(event) / 2;
  if (gesture.resting) return;
  const from = grip();
  pointers.set(event.pointerId, event);
  const to = grip();
  if (gesture.wiping) {
    const wipe = gesture.wipe + (100 * (event.x - first.x)) / $("view").clientWidth;
    set({ wipe: clamp(wipe, 0, 100) });
  } else {
    const by = to.at.map((place, axis) => place - from.at[axis]);
    move({ doublings: Math.log2(to.span / from.span), about: from.at, by });
  }
});

// A press that did not become a drag is told as a "tap", with its pointerdown as the detail.
$("easel").addEventListener("pointerup", ({ pointerId }) => {
  if (!pointers.delete(pointerId) || !gesture.resting) return;
  if (gesture.first.button || gesture.first.target === $("handle")) return;
  $("view").dispatchEvent(new CustomEvent("tap", { detail: gesture.first }));
});
$("easel").addEventListener("pointercancel", ({ pointerId }) => pointers.delete(pointerId));

$("easel").addEventListener("wheel", (event) => {
  event.preventDefault();
  // A pinch on a touchpad comes as small turns of the wheel with Ctrl held.
  const doublings = clamp(-event.deltaY / (event.ctrlKey ? 80 : 300), -2, 2);
  move({ doublings, about: [event.x, event.y] });
});

// Controls

const STEP = 40; // how far an arrow key moves the picture, in CSS pixels
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

$("view").addEventListener("keydown", (event) => {
  if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
  event.preventDefault();
  move({ by: ARROWS[event.key].map((way) => way * STEP) });
});

command("whole", () => set(WHOLE), "0");
command("play", () => set({ playing: !state.playing }));
shortcuts.w = () => set({ wipe: state.wipe > 0 ? 0 : 100 });
shortcuts["+"] = shortcuts["="] = () => move({ doublings: 0.5 });
shortcuts["-"] = () => move({ doublings: -0.5 });
setters.zoom = (zoom) => move({ doublings: zoom - state.zoom });
setters.frame = (frame) => set({ frame, playing: false });
