// The editor: its tools, its list of hints, and its start.

import { addressOf, BACKDROP, between, keepAddress, oneOf, readAddress, SHADING, VIEW } from "./address.js";
import { setters, shortcuts } from "./controls.js";
import "./easel.js";
import { describe, inFrame, listOf, nameOf } from "./hints.js";
import { isDistant } from "./marks.js";
import { removeHint, visit } from "./pointing.js";
import { keepFollowing } from "./saving.js";
import { $, data, set, state, watch } from "./state.js";
import { counted, element, explain, facts } from "./words.js";
import { change } from "./work.js";

const TOOLS = {
  diagonals: "A stroke shows which two of four pixels are joined. Click to flip it; Shift-click joins neither.",
  corners: "A diamond is a sharp corner, and a ring a round one. Click to change one into the other.",
  colours: "Colours blend across a dashed edge. Click an edge to change that for its pair of colours.",
};

const KEPT = {
  tool: oneOf(...Object.keys(TOOLS)),
  smoothness: between(0, 1),
  similarity: between(0, Infinity),
  ...SHADING,
  ...BACKDROP,
  ...VIEW,
};
const DEFAULTS = { ...state, ...data.settings, tool: "diagonals", wipe: 0 };

watch(Object.keys(KEPT), () => keepAddress(() => addressOf(KEPT, DEFAULTS)));
addEventListener("popstate", () => set(readAddress(KEPT, DEFAULTS)));

// Tools and settings

setters.tool = (tool) => {
  set({ tool });
  if (tool === "colours" && state.shading === "flat") change({ shading: "smooth" }); // to see it
};
Object.keys(TOOLS).forEach((tool, at) => (shortcuts[at + 1] = () => setters.tool(tool)));
shortcuts.m = () => set({ marked: !state.marked });

watch(["tool"], () => explain("tool", TOOLS[state.tool]));

watch(["smoothness", "similarity"], () => {
  for (const name of ["smoothness", "similarity"]) {
    $(name).max = Math.max($(name).max, state[name]);
    $(`${name}-text`).textContent = state[name].toFixed(2);
  }
});

watch(["source"], () => {
  $("facts").textContent = facts(state.source);
  $("scope").hidden = state.source.frames.length < 2;
});

// The line at the foot of the picture

function statusText() {
  const { aim, places, shown, hints, frame, tool } = state;
  if (aim) {
    const hint = inFrame(hints, frame).get(nameOf(aim));
    return hint ? `${describe(hint)} · your hint` : describe(aim);
  }
  if (!places || !shown?.result) return "";
  if (!places.length) return `No ${tool} can be changed here.`;
  return isDistant() ? "Click or zoom in to see the places that can be changed." : "";
}

watch(["aim", "places", "hints", "shown", "zoom"], () => ($("status").textContent = statusText()));

// The list of hints

function hintItem(hint) {
  const swatch = (colour) => element("span", { className: "swatch", style: `background:${colour}` });
  const show = () => {
    set({ tool: hint.kind, frame: hint.frame < state.source.frames.length ? hint.frame : state.frame });
    visit(state.places?.find((place) => nameOf(place) === nameOf(hint)) ?? hint);
  };
  const remove = { type: "button", ariaLabel: "Remove this hint", onclick: () => removeHint(hint) };
  return element(
    "li",
    {},
    element("button", { type: "button", onclick: show }, ...(hint.pair ?? []).map(swatch), describe(hint)),
    element("button", remove, "×"),
  );
}

watch(["hints"], () => {
  const hints = listOf(state.hints);
  $("count").textContent = hints.length ? counted(hints.length, "hint") : "No hints yet";
  $("hints").replaceChildren(...hints.reverse().map(hintItem));
});

// Start

Object.assign($("name"), { textContent: data.name, title: data.path });
$("smoothness").disabled = !data.fitted;
$("view").focus({ focusVisible: false });
document.body.dataset.backdrop = state.backdrop;
set({
  ...readAddress(KEPT, DEFAULTS),
  hints: data.file.hints ?? { version: 1 },
  rival: data.file.error ? data.file : null,
  sourceStamp: data.source,
  marked: true,
  everyFrame: false,
});
keepFollowing();
