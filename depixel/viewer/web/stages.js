// The tracer's stages, laid over the picture. They are those of an animation's first frame.

import { setters } from "./controls.js";
import { framed, parse } from "./drawing.js";
import { variantOf } from "./grid.js";
import { $, set, state, watch } from "./state.js";
import { element, explain } from "./words.js";

const STAGES = {
  none: "Lays a step of the tracer over the picture.",
  graph: "Blue joins similar pixels. Red diagonals cross, and are put to the vote.",
  resolved: "No edges cross now. Red diagonals won their votes.",
  cells: "Each pixel is reshaped to touch the neighbours that it is joined to.",
  splines: "Black splines are visible edges, green ones soft. Red points form corner patterns.",
  curves: "The finished curves of the chosen method, with their nodes.",
};
const NO_STAGES = "This picture is too large to carry its stages. --debug FOLDER draws them.";

watch(["shown", "stage"], () => {
  if (!state.unpacked || !state.shown) return;
  const { stages = {}, error } = variantOf(state.unpacked);
  offerStages(["none", ...Object.keys(stages)]);
  const text = Object.hasOwn(stages, state.stage) && state.unpacked.texts[stages[state.stage]];
  $("overlay").replaceChildren(text ? framed(parse(text), state.shown.source.view) : "");
  explain("stage", stages.curves ? STAGES[text ? state.stage : "none"] : error ? "" : NO_STAGES);
  if (!text) set({ stage: "none" });
});

function offerStages(names) {
  const offered = [...$("stages").querySelectorAll("input")].map((input) => input.value);
  if (offered.join() === names.join()) return; // new inputs would lose the focus
  const radio = (value) => element("input", { type: "radio", name: "stage", value });
  $("stages").replaceChildren(...names.map((name) => element("label", {}, radio(name), name)));
}

setters.stage = (stage) => set(stage === "none" ? { stage } : { stage, frame: 0, playing: false });

watch(["frame", "playing"], () => {
  if (state.frame || state.playing) set({ stage: "none" });
});
