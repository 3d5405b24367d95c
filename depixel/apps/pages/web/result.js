// Showing a result with its command and its download, or why there is none.

import { command } from "./controls.js";
import { countNodes, resultDrawing, sourceDrawing, svgFile } from "./drawing.js";
import { $, set, state } from "./state.js";
import { counted, explain, fillList, weight, wholeFlags } from "./words.js";

const SHADINGS = {
  flat: "Each shape has one colour.",
  smooth: "Shades of one material blend into even gradients.",
  paper: "The blur of Kopf and Lischinski’s paper, between similar colours.",
};
const UNBLENDED = "Nothing to blend: no neighbouring colours in this result are shades of one material.";

let drawnSource = {};

// `variant` is { svg, command, output, notes }, or { error }. Without one, only the source shows.
export function showResult(source, variant = {}) {
  withdraw();
  let result;
  try {
    if (variant.error) throw new Error(variant.error);
    result = variant.svg && resultDrawing(variant.svg);
    if (result) offer(variant, countNodes(result.svg));
  } catch (error) {
    result = undefined;
    fail(error.message);
  }
  const blends = !result || state.shading === "flat" || result.blends;
  explain("shading", blends ? SHADINGS[state.shading] : UNBLENDED);
  fillList($("notes"), variant.notes ?? []);
  const frame = state.frame < source.frames.length ? state.frame : 0;
  // A source that was drawn anew would flicker while its frames are decoded.
  if (JSON.stringify(source) !== drawnSource.text) {
    drawnSource = { text: JSON.stringify(source), drawing: sourceDrawing(source) };
  }
  const shown = { source: drawnSource.drawing, result, durations: source.durations };
  set({ shown, frame, playing: state.playing && source.frames.length > 1 });
}

function offer(variant, nodes) {
  const file = svgFile(variant.svg);
  $("command").replaceChildren(...wholeFlags(variant.command));
  $("copy").disabled = false;
  $("weight").textContent = `${weight(file.size)} · ${counted(nodes, "node")}`;
  Object.assign($("download"), { download: variant.output, href: URL.createObjectURL(file) });
}

export function withdrawLink() {
  const address = $("download").href;
  setTimeout(() => URL.revokeObjectURL(address), 10_000); // a download may have just begun
  $("download").removeAttribute("href");
}

// Take back all that belongs to the result on screen.
function withdraw() {
  withdrawLink();
  for (const id of ["command", "weight", "problem"]) $(id).textContent = "";
  Object.assign($("copy"), { disabled: true, textContent: "Copy" });
}

export function fail(message) {
  withdraw();
  $("problem").textContent = `No result: ${message}`;
}

addEventListener("error", ({ message }) => fail(message));
addEventListener("unhandledrejection", ({ reason }) => fail(reason.message));

command("copy", async () => {
  getSelection().selectAllChildren($("command"));
  try {
    await navigator.clipboard.writeText($("command").textContent);
    $("copy").textContent = "Copied";
  } catch {
    $("copy").textContent = "Selected"; // the browser keeps the clipboard from this page
  }
});
