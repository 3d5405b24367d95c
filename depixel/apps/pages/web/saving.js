// The files on disk: following them, saving the hints, and losing no work.

import { command } from "./controls.js";
import { listOf, sameHints } from "./hints.js";
import { ask, drawn } from "./requests.js";
import { $, data, set, state, watch } from "./state.js";
import { change } from "./work.js";

const POLL = 300; // ms

// `file` is the hints file that the work builds on, and `rival` a newer one that is in its way.
// Each is { stamp, missing } with `hints` or an `error`.
Object.assign(state, { file: data.file, rival: null, ended: false, refusal: "" });

const unsaved = () => !sameHints(state.hints, state.file.hints ?? {});
// Whether the command would now read just the hints on screen.
const onFile = () => !(unsaved() || state.rival || state.file.error || state.file.missing);

// Looking and saving take turns, so that the page never mistakes its own save for a rival.
let turn = Promise.resolve();
const inTurn = (task) => (turn = turn.then(task));

async function follow() {
  const { source, file, ended = false } = await ask("files");
  set({ ended, sourceStamp: source ?? state.sourceStamp });
  if (!file || file.stamp === (state.rival ?? state.file).stamp) return;
  // A file that has gone takes no hints with it.
  if (!file.stamp || (file.hints && sameHints(file.hints, state.hints))) set({ file, rival: null });
  else if (file.error || unsaved()) set({ rival: file });
  else takeFile(file);
}

function takeFile(file) {
  change({ hints: file.hints });
  set({ file, rival: null });
}

async function save() {
  if (onFile()) return;
  const { file, error = "" } = await ask("save", { hints: state.hints, stamp: state.file.stamp });
  set({ file: file ?? state.file, refusal: error });
}

function notice() {
  const { ended, rival, refusal } = state;
  if (ended) return `The editor has ended.${unsaved() ? " These hints were not saved." : ""}`;
  if (rival) return rival.error ?? `${data.hintsName} has changed, and you have unsaved hints.`;
  return refusal && !onFile() ? `Not saved: ${refusal}` : "";
}

watch(["hints", "file", "rival", "ended", "refusal"], () => {
  const { hints, rival, ended } = state;
  document.title = `${unsaved() ? "• " : ""}${data.name} · depixel edit`;
  $("save").disabled = onFile() || ended;
  $("save").textContent = onFile() && state.file.stamp ? "Saved" : "Save";
  $("download-text").textContent = onFile() ? "Download SVG" : "Save and download";
  $("caveat").textContent = onFile() ? "" : "The command gives this once the hints are saved.";
  $("notice-text").textContent = notice();
  $("notice").hidden = !notice();
  $("take-file").hidden = ended || !rival?.hints;
  $("keep-mine").hidden = ended || !rival;
  $("rescue").hidden = !unsaved() || !listOf(hints).length;
  $("rescue").href = `data:application/json,${encodeURIComponent(`${JSON.stringify(hints)}\n`)}`;
});

// A download waits for the drawing and for the hints file, so that it is what the command gives.
$("download").addEventListener("click", async (event) => {
  if (!event.isTrusted && onFile() && !drawn()) return;
  event.preventDefault();
  if (!$("download").href) return;
  await inTurn(follow);
  await inTurn(save);
  await drawn();
  if (onFile()) $("download").click();
});

window.onbeforeunload = (event) => {
  if (unsaved()) event.preventDefault();
};

command("save", () => inTurn(save), "ctrl+s");
command("take-file", () => takeFile(state.rival));
command("keep-mine", () => set({ file: state.rival, rival: null, refusal: "" }));
$("save").title = `Write ${data.hintsName} (Ctrl+S)`;
$("rescue").download = data.hintsName;

export async function keepFollowing() {
  await inTurn(follow);
  setTimeout(keepFollowing, POLL);
}
