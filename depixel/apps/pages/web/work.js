// The work in progress, which is the hints and the settings, with undo and redo.

import { command, setters } from "./controls.js";
import { $, data, set, state, watch } from "./state.js";

export const SETTINGS = Object.keys(data.defaults);
export const picked = (keys) => Object.fromEntries(keys.map((key) => [key, state[key]]));

// Settings that state one size in different ways, all unset.
export const NO_SIZE = { upscale: "", width: "", size: "", dpi: "" };

// Whatever may wait for the server takes its turn, so that no click is lost or overtaken.
let turn = Promise.resolve();

export const inTurn = (task) => (turn = turn.then(task).catch(reportError));

// A task that the user waits for.
export function act(task) {
  set({ tasks: state.tasks + 1 });
  inTurn(task).then(() => set({ tasks: state.tasks - 1 }));
}

const [done, undone] = [[], []];
let dragged = null; // the slider whose drag the last step belongs to

function offerSteps() {
  $("undo").disabled = state.ended || !done.length;
  $("redo").disabled = state.ended || !undone.length;
}

watch(["ended"], offerSteps);

// Go on to other work, and put the present work on a pile.
function step(work, pile) {
  pile.push(picked(["hints", ...SETTINGS]));
  set({ ...work, touched: true });
  offerSteps();
}

export function change(work, slider = null) {
  undone.length = 0;
  step(work, slider && slider === dragged ? [] : done);
  dragged = slider;
}

export function begin(work) {
  done.length = undone.length = 0;
  set({ ...work, touched: false });
  offerSteps();
}

for (const start of ["pointerdown", "keydown"]) addEventListener(start, () => (dragged = null), true);
for (const name of SETTINGS) setters[name] = (value) => change({ [name]: value }, name);

const retrace = (from, to) => () => act(() => from.length && !state.ended && step(from.pop(), to));

command("undo", retrace(done, undone), "ctrl+z");
command("redo", retrace(undone, done), "ctrl+shift+z", "ctrl+y");
