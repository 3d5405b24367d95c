// The work in progress, which is the hints and the settings, with undo and redo.

import { command, setters } from "./controls.js";
import { $, data, set, state } from "./state.js";

export const SETTINGS = Object.keys(data.settings);
export const picked = (keys) => Object.fromEntries(keys.map((key) => [key, state[key]]));

const [done, undone] = [[], []];
let dragged = null; // the slider whose drag the last step belongs to

// Go on to other work, and put the present work on a pile.
function step(work, pile) {
  pile.push(picked(["hints", ...SETTINGS]));
  set(work);
  $("undo").disabled = !done.length;
  $("redo").disabled = !undone.length;
}

export function change(work, slider = null) {
  undone.length = 0;
  step(work, slider && slider === dragged ? [] : done);
  dragged = slider;
}

for (const start of ["pointerdown", "keydown"]) addEventListener(start, () => (dragged = null), true);
for (const name of SETTINGS) setters[name] = (value) => change({ [name]: value }, name);

command("undo", () => done.length && step(done.pop(), undone), "ctrl+z");
command("redo", () => undone.length && step(undone.pop(), done), "ctrl+shift+z", "ctrl+y");
$("undo").disabled = $("redo").disabled = true;
