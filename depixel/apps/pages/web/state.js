// A page is drawn from `state`: a control calls `set`, and what has changed is drawn by whoever
// watches it.

export const $ = (id) => document.getElementById(id);
export const data = JSON.parse($("data").textContent);
export const state = {};

const watchers = [];

export const watch = (keys, draw) => watchers.push({ keys, draw });

export function set(changes) {
  const changed = Object.keys(changes).filter((key) => changes[key] !== state[key]);
  if (!changed.length) return;
  Object.assign(state, changes);
  for (const { keys, draw } of watchers) {
    if (keys.some((key) => changed.includes(key))) draw();
  }
  showInputs();
}

export function showInputs() {
  for (const input of document.querySelectorAll("input[name], select")) {
    const value = state[input.name];
    if (input.type === "radio") input.checked = input.value === value;
    else if (input.type === "checkbox") input.checked = input.dataset.on ? value !== "" : value;
    else if (input.type !== "text" || input !== document.activeElement) input.value = value;
  }
}

export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
