// The tracer's stages, laid over the picture. They are those of an animation's first frame.

import { setters } from "./controls.js";
import { framed, parse } from "./drawing.js";
import { $, set, state, watch } from "./state.js";
import { unpack, variantOf } from "./variants.js";
import { element, explain } from "./words.js";

const STAGES = {
  none: "Lays a step of the tracer over the picture.",
  tones: "Green stitches join shades of one material. Red dots are pixels whose anti-aliasing or dithering was undone.",
  graph: "Blue joins similar pixels. Red diagonals cross, and are put to the vote.",
  resolved: "No edges cross now. Red diagonals won their votes.",
  cells: "Each pixel is reshaped to touch the neighbours that it is joined to.",
  splines: "Black splines are visible edges, green ones soft. Red points form corner patterns.",
  fit: "Blue follows fitted lines and arcs, black a run of pixels, green anti-aliasing. Red dots are corners; orange ones were weighed and left round.",
  curves: "The finished curves of the chosen method, with their nodes.",
};
const NO_TONES = "Nothing to show: no anti-aliasing or dithering was undone, and no shades were joined.";
const NO_STAGES = "This picture is too large to carry its stages. --debug FOLDER draws them.";

let staged; // { picture }: the latest request for an overlay

export async function showStages(picture) {
  const { stages = {}, view, error } = variantOf(picture);
  const names = ["none", ...Object.keys(stages)];
  offerStages(names);
  if (!names.includes(state.stage)) return set({ stage: "none" });
  explain("stage", stages.curves ? STAGES[state.stage] : error ? "" : NO_STAGES);
  if (state.stage === "none" || staged?.picture !== picture) $("overlay").replaceChildren();
  const mine = (staged = { picture });
  if (state.stage === "none") return;
  const text = await unpack(picture, stages[state.stage]);
  if (mine !== staged) return;
  const marks = framed(parse(text), view);
  $("overlay").replaceChildren(marks);
  if (state.stage === "tones" && !marks.querySelector("path[d]:not([d=''])")) explain("stage", NO_TONES);
}

function offerStages(names) {
  const offered = [...$("stages").querySelectorAll("input")].map((input) => input.value);
  if (offered.join() === names.join()) return; // new inputs would lose the focus
  const radio = (value) => {
    return element("input", { type: "radio", name: "stage", value, checked: value === state.stage });
  };
  $("stages").replaceChildren(...names.map((name) => element("label", {}, radio(name), name)));
}

setters.stage = (stage) => set(stage === "none" ? { stage } : { stage, frame: 0, playing: false });

watch(["frame", "playing"], () => {
  if (state.frame || state.playing) set({ stage: "none" });
});
