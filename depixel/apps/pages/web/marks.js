// The marks over the picture: places that can be changed, hints, and the place that is aimed at.

import { addShape, emptyDrawing, framed } from "./drawing.js";
import { inFrame, nameOf } from "./hints.js";
import { $, state, watch } from "./state.js";

const SMALLEST = 5; // CSS pixels to an art pixel, below which the places would hide the picture

export const pixelWidth = () => $("overlay").clientWidth / state.shown.source.view[2];
export const isDistant = () => pixelWidth() < SMALLEST;

// A pixel corner in the result's coordinates.
export const pointOf = ({ at }) => at.map((value) => value + state.source.padding);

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

watch(["shown"], () => framed(sheet, state.shown.source.view));

watch(["places"], () => {
  const plain = (place) => place.value === "none" || place.value === false;
  const mark = (place) => [plain(place) ? "minor" : "place", ...markOf(place, 0.19)];
  drawMarks(placeLayer, (state.places ?? []).map(mark));
});

watch(["places", "hints", "frame", "source"], () => {
  if (!state.source) return;
  const places = new Map((state.places ?? []).map((place) => [nameOf(place), place]));
  const judged = state.places && state.placesOf === state.hints;
  const marks = [...inFrame(state.hints, state.frame)].map(([name, hint]) => {
    const stale = judged && hint.kind === state.tool && !places.has(name);
    const spans = places.get(name)?.spans ?? [];
    return [stale ? "stale" : "hint", ...markOf({ ...hint, spans }, 0.28)];
  });
  drawMarks(hintLayer, marks);
});

watch(["aim"], () => {
  const { aim } = state;
  const outline = () => (aim.at ? [ring(...pointOf(aim), 0.48), ""] : markOf(aim));
  drawMarks(aimLayer, aim ? [["aim", ...outline()]] : []);
  $("easel").classList.toggle("aiming", Boolean(aim));
});

function thin() {
  $("overlay").classList.toggle("unmarked", !state.marked);
  $("overlay").classList.toggle("distant", Boolean(state.shown) && isDistant());
}

watch(["marked", "zoom", "shown"], thin);
addEventListener("resize", thin);
