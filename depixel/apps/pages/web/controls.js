// Buttons, keys and inputs. An input sets the state of its name, unless `setters` has another way.

import { $, set, showInputs } from "./state.js";

export const setters = {};
export const shortcuts = {}; // by a key's name in lower case, such as "w" or "ctrl+shift+z"

export function command(id, action, ...keys) {
  $(id).addEventListener("click", action);
  for (const key of keys) shortcuts[key] = action;
}

document.addEventListener("keydown", (event) => {
  if ($("viewer").hidden || event.altKey || event.defaultPrevented) return;
  const held = event.ctrlKey || event.metaKey ? (event.shiftKey ? "ctrl+shift+" : "ctrl+") : "";
  const action = shortcuts[held + event.key.toLowerCase()];
  const isTyping = event.target.matches("[type=text], select");
  if (!action || (isTyping && action !== shortcuts["ctrl+s"])) return;
  if (isTyping) event.target.blur(); // which takes what was typed
  event.preventDefault();
  action();
});

document.addEventListener("submit", (event) => event.preventDefault());

function apply(name, value) {
  if (setters[name]) setters[name](value);
  else set({ [name]: value });
}

// A slider jumps to a finger at once, but the finger may mean to scroll. So the slider's value is
// held back until the finger slides along it or lifts.
const SLIDE = 8; // CSS pixels
let finger = null;

function release() {
  const { name, value } = finger;
  finger = null;
  if (value !== undefined) apply(name, value);
}

document.addEventListener("input", ({ target: { name, type, value, checked, dataset } }) => {
  if (!name || type === "text") return;
  // A checkbox with a value to be "on" switches between that and nothing.
  if (type === "checkbox") apply(name, dataset.on ? (checked ? dataset.on : "") : checked);
  else if (type !== "range") apply(name, value);
  else if (finger?.name !== name) apply(name, Number(value));
  else {
    finger.value = Number(value);
    showInputs();
  }
});

// Half a number is seldom meant, so a text counts once it is finished.
document.addEventListener("change", ({ target }) => target.type === "text" && apply(target.name, target.value.trim()));

document.addEventListener("pointerdown", ({ pointerType, pointerId, target, x, y }) => {
  const onSlider = pointerType === "touch" && target.type === "range";
  finger = onSlider ? { name: target.name, pointerId, x, y } : null;
});
document.addEventListener("pointermove", ({ pointerId, x, y }) => {
  if (finger?.pointerId !== pointerId) return;
  const [along, across] = [Math.abs(x - finger.x), Math.abs(y - finger.y)];
  if (along > Math.max(SLIDE, across)) release();
  else if (across > SLIDE) finger.pointerId = null; // a scroll, which never releases the value
});
document.addEventListener("pointerup", ({ pointerId }) => {
  if (finger?.pointerId === pointerId) release();
});
document.addEventListener("keydown", () => (finger = null));
