// The marks over the picture: places that can be changed, hints, and the place that is aimed at.

import { addShape, emptyDrawing, framed } from "./drawing.js";
import { hintAt, nameOf } from "./hints.js";
import { $, clamp, state, watch } from "./state.js";

// CSS pixels to an art pixel, below which the places would hide the picture, or a finger miss them.
const SMALLEST = matchMedia("(pointer: coarse), (max-width: 52rem)").matches ? 14 : 8;
const ASIDE = 0.25; // art pixels: how far into its cell a place on a cell's edge is marked

export const pixelWidth = () => $("overlay").clientWidth / state.shown.source.view[2];
export const isDistant = () => pixelWidth() < SMALLEST;

// Where a place is marked, or its edge starts, in the result's coordinates.
export function pointOf({ at, side = "", spans }) {
  if (!at) return spans[0].slice(0, 2);
  const ways = [side.includes("right") - side.includes("left"), side.includes("bottom") - side.includes("top")];
  return at.map((value, axis) => value + state.shown.source.padding + ASIDE * ways[axis]);
}

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

// Path data for a place as it stands, and the class that it adds to its kind of line.
function markOf(place, size) {
  const { kind, value, spans } = place;
  if (kind === "colours") {
    const span = ([x, y, ...rest], at) => {
      const goesOn = at && spans[at - 1][4] === x && spans[at - 1][5] === y;
      return `${goesOn ? "" : `M${x} ${y}`}Q${rest.join(" ")}`;
    };
    return [spans.map(span).join(""), value ? "dashed" : ""];
  }
  const [x, y] = pointOf(place);
  const r = size * (value === "none" || value === false ? 0.45 : 1);
  if (value === "falling") return [`M${x - r} ${y - r}L${x + r} ${y + r}`, ""];
  if (value === "rising") return [`M${x - r} ${y + r}L${x + r} ${y - r}`, ""];
  if (value === true) return [`M${x - r} ${y}L${x} ${y - r}L${x + r} ${y}L${x} ${y + r}Z`, ""];
  return [ring(x, y, r), ""];
}

// Thousands of marks make only a few paths: one for each class, on its casing.
function drawMarks(parent, marks) {
  const paths = {};
  for (const [line, d, more] of marks) paths[`${line} ${more}`] = (paths[`${line} ${more}`] ?? "") + d;
  parent.replaceChildren();
  for (const [name, d] of Object.entries(paths)) {
    for (const layer of [`${name} casing`, name]) addShape(parent, "path", { class: layer, d });
  }
}

const sheet = $("overlay").appendChild(emptyDrawing());
const [placeLayer, hintLayer, aimLayer] = [1, 2, 3].map(() => addShape(sheet, "g", {}));

watch(["shown"], () => state.shown && framed(sheet, state.shown.source.view));

watch(["places"], () => {
  const plain = (place) => place.value === "none" || place.value === false;
  const mark = (place) => [plain(place) ? "minor" : "place", ...markOf(place, 0.19)];
  drawMarks(placeLayer, state.shown ? (state.places?.list ?? []).map(mark) : []);
});

watch(["places", "hints", "frame", "shown"], () => {
  const { places, hints, frame, shown } = state;
  // A hint with no side is for every cell that it touches.
  const names = (place) => [place, { ...place, side: undefined }].map((each) => [nameOf(each), place]);
  const named = new Map(places?.list.flatMap(names));
  const mark = (hint) => {
    const place = named.get(nameOf(hint));
    const stale = places?.hints === hints && places.tool === hint.kind && !place;
    return [stale ? "stale" : "hint", ...markOf({ ...hint, spans: place?.spans ?? [] }, 0.28)];
  };
  const inForce = Object.values(hints).filter((hint) => hint === hintAt(hints, hint, frame));
  drawMarks(hintLayer, shown ? inForce.map(mark) : []);
});

watch(["aim", "clicks"], () => {
  const { aim, clicks } = state;
  const marks = clicks.map(({ x, y }) => ["aim", ring(x, y, 0.2), ""]);
  if (aim) marks.push(["aim", ...(aim.at ? [ring(...pointOf(aim), 0.48), ""] : markOf(aim))]);
  drawMarks(aimLayer, marks);
  $("easel").classList.toggle("aiming", Boolean(aim));
});

function thin() {
  if (!state.shown) return;
  $("overlay").classList.toggle("unmarked", !state.marked || state.step !== "correct");
  $("overlay").classList.toggle("distant", isDistant());
  $("overlay").style.setProperty("--fine", clamp(pixelWidth() / 24, 0.5, 1));
}

watch(["marked", "step", "zoom", "shown"], thin);
addEventListener("resize", thin);
