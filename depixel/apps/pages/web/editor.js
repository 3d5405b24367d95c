// The editor: its choices, its tools, its list of hints, and its start.

import { addressOf, BACKDROP, keepAddress, oneOf, readAddress, VIEW } from "./address.js";
import { setters, shortcuts } from "./controls.js";
import "./easel.js";
import { describe, hintAt } from "./hints.js";
import { isDistant } from "./marks.js";
import { showPicture } from "./opening.js";
import { removeHint, visitHint } from "./pointing.js";
import { keepFollowing, savedOf } from "./saving.js";
import { $, data, set, state, watch } from "./state.js";
import { counted, element, explain, facts, showName } from "./words.js";
import { act, change, NO_SIZE, SETTINGS } from "./work.js";

const TOOLS = {
  diagonals: "Where four pixels meet, a stroke shows which two are joined. Click it to join the other two.",
  corners: "A diamond is a sharp corner, and a ring a round one. Click to change one into the other.",
  colours: "Colours blend across a dashed edge. Click an edge to change that for its two colours.",
};

// The server checks a setting's value.
const setting = (name) => (typeof data.defaults[name] === "boolean" ? (text) => text === "true" : String);

const KEPT = {
  picture: String,
  step: oneOf("choose", "correct"),
  tool: oneOf(...Object.keys(TOOLS)),
  format: oneOf("svg", "png", "pdf"),
  ...Object.fromEntries(SETTINGS.map((name) => [name, setting(name)])),
  ...BACKDROP,
  ...VIEW,
};
const DEFAULTS = { ...state, ...data.defaults, picture: "", step: "choose", tool: "diagonals", format: "svg" };

watch([...Object.keys(KEPT), "playing"], () => state.picture && keepAddress(() => addressOf(KEPT, DEFAULTS)));

watch(["picture"], () => {
  $("viewer").hidden = !state.picture;
  showName($("name"), state.name);
  if (state.picture) $("view").focus({ focusVisible: false });
});
watch(["picture", "tasks"], () => ($("welcome").hidden = Boolean(state.picture || state.tasks)));
watch(["source"], () => ($("facts").textContent = state.source ? facts(state.source) : ""));

// Choices

const FIRST_SIZES = { upscale: "", width: "1024", size: "80mm" };

setters.measure = (measure) => change({ ...NO_SIZE, [measure]: FIRST_SIZES[measure] });

watch(SETTINGS, () => {
  set({ measure: ["size", "width"].find((name) => state[name]) ?? "upscale" });
  for (const name in FIRST_SIZES) $("controls").elements[name].hidden = name !== state.measure;
  for (const name of ["smoothness", "similarity", "outline"]) {
    const value = state[name] === "" ? "as drawn" : state[name];
    $(`${name}-text`).textContent = isNaN(value) ? value : Number(value).toFixed(2);
  }
  $("similarity").max = Math.max($("similarity").max, Number(state.similarity) || 0);
});

// Tools

setters.step = (step) => set({ step, wipe: step === "correct" ? 0 : 50 });
Object.keys(TOOLS).forEach((tool, at) => {
  shortcuts[at + 1] = () => {
    if (state.step !== "correct") setters.step("correct");
    set({ tool });
  };
});
shortcuts.m = () => set({ marked: !state.marked });

watch(["step", "tool", "shading", "source"], () => {
  const { step, tool, shading, source } = state;
  for (const name of ["choose", "correct"]) $(`${name}-step`).hidden = name !== step;
  const unseen = tool === "colours" && shading === "flat";
  explain("tool", TOOLS[tool] + (unseen ? " Blending shows only under smooth shading." : ""));
  $("parting").hidden = tool !== "diagonals";
  $("scope").hidden = tool === "colours" || !(source?.frames.length > 1);
});

// The line at the foot of the picture

function statusText() {
  const { aim, places, shown, hints, frame, tool } = state;
  if (!shown) return state.serving ? "Tracing…" : "";
  if (aim) {
    const hint = hintAt(hints, aim, frame);
    return hint ? `${describe(hint)} · your correction` : describe(aim);
  }
  if (!places || !shown.result || state.ended) return "";
  if (!places.list.length) return `No ${tool} can be changed here.`;
  return isDistant() ? "Zoom in to see the marks." : "";
}

watch(["aim", "places", "hints", "shown", "zoom", "serving", "ended"], () => ($("status").textContent = statusText()));

// The list of hints

function hintItem(hint) {
  const swatch = (colour) => element("span", { className: "swatch", style: `background-color:${colour}` });
  const show = { type: "button", onclick: () => visitHint(hint) };
  const remove = { type: "button", ariaLabel: "Remove this correction", onclick: () => removeHint(hint) };
  const shown = element("button", show, ...(hint.pair ?? []).map(swatch), describe(hint));
  return element("li", {}, shown, element("button", remove, "×"));
}

let listed; // new buttons for the same hints would lose the focus, or a click that is under way

watch(["hints"], () => {
  const hints = Object.values(state.hints).reverse();
  if (listed === (listed = hints.map(describe).join())) return;
  $("count").textContent = hints.length ? counted(hints.length, "correction") : "No corrections yet";
  $("hints").replaceChildren(...hints.map(hintItem));
});

// Start

const { picture: asked, ...look } = readAddress(KEPT, DEFAULTS);

$("smoothness").disabled = data.curves !== "fit";
Object.assign(state, { saved: savedOf({}), message: "", name: "", tasks: 0, clicks: [], curves: data.curves });
set({ ...look, picture: "", hints: {}, ended: false, marked: true, neither: false, everyFrame: false });
// After a reload, the address has all the settings.
act(() => (asked || data.picture) && showPicture(asked || data.picture, asked ? look : {}));
keepFollowing();
