// Showing a result with its command and its download, or why there is none.

import { command } from "./controls.js";
import { countNodes, resultDrawing, sourceDrawing, svgFile } from "./drawing.js";
import { $, set, state, watch } from "./state.js";
import { counted, element, explain, fillList, weight, wholeFlags } from "./words.js";

// One line each in the editor, so that the controls beneath do not jump when a result arrives.
const SHADINGS = {
  flat: "Each shape has one colour.",
  smooth: "Shades blend into gradients.",
  paper: "Similar colours are blurred together.",
};
const UNFITTED = "Similar colours blend into gradients. Only fitted curves tell materials apart and undo dithering.";
const UNBLENDED = "Nothing to blend in this picture.";

let drawnSource = {};

// `variant` is { svg, files, notes, view, shape, size }, or { error }. Its `files` has a { name, command }
// for each format. Without a variant, only the source shows.
export function showResult(source, variant = {}) {
  if (variant.view) source = { ...source, view: variant.view, shape: variant.shape };
  let result;
  try {
    if (variant.error) throw new Error(variant.error);
    result = variant.svg && resultDrawing(variant.svg);
    $("problem").textContent = "";
    set({ variant: result ? { ...variant, nodes: countNodes(result.svg) } : null });
  } catch (error) {
    result = undefined;
    fail(error.message);
  }
  const { shading, curves } = state;
  const meaning = shading === "smooth" && curves !== "fit" ? UNFITTED : SHADINGS[shading];
  explain("shading", !result || shading === "flat" || result.blends ? meaning : UNBLENDED);
  fillList($("notes"), variant.notes ?? []);
  const frame = state.frame < source.frames.length ? state.frame : 0;
  // A source that was drawn anew would flicker while its frames are decoded.
  if (JSON.stringify(source) !== drawnSource.text) {
    drawnSource = { text: JSON.stringify(source), drawing: sourceDrawing(source) };
  }
  const shown = { source: drawnSource.drawing, result, durations: source.durations };
  set({ shown, frame, playing: state.playing && source.frames.length > 1 });
}

// The button is never disabled outright, since it would lose the focus.
export const offerResult = (possible) => ($("download").ariaDisabled = !(possible && state.variant));

watch(["variant", "format"], () => {
  const { variant, format = "svg" } = state;
  $("command").replaceChildren(...wholeFlags(variant?.files[format].command ?? ""));
  Object.assign($("copy"), { ariaDisabled: !variant, textContent: "Copy" });
  const sizes = variant && {
    svg: `${weight(svgFile(variant.svg).size)} · ${counted(variant.nodes, "node")}`,
    png: `${variant.size.join(" × ")} pixels`,
    pdf: counted(variant.nodes, "node"),
  };
  $("weight").textContent = sizes?.[format] ?? "";
  offerResult(true);
});

export function bytesOf(base64) {
  const letters = atob(base64);
  return new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function fail(message) {
  set({ variant: null });
  $("problem").textContent = `No result: ${message}`;
}

addEventListener("error", ({ message }) => fail(message));
addEventListener("unhandledrejection", ({ reason }) => fail(reason.message));

command("copy", async () => {
  if (!state.variant) return;
  getSelection().selectAllChildren($("command"));
  try {
    await navigator.clipboard.writeText($("command").textContent);
    $("copy").textContent = "Copied";
  } catch {
    $("copy").textContent = "Selected"; // the browser keeps the clipboard from this page
  }
});
