// The gallery: the way between the grid and the viewer, and the address that records it.

import { addressOf, BACKDROP, between, keepAddress, oneOf, readAddress, VIEW } from "./address.js";
import { command, setters } from "./controls.js";
import { turnTo, WHOLE } from "./easel.js";
import { cards } from "./grid.js";
import { download, showResult } from "./result.js";
import { showStages } from "./stages.js";
import { $, data, set, state, watch } from "./state.js";
import "./symmetry.js";
import { unpackVariant } from "./variants.js";
import { explain, facts, showName } from "./words.js";

const CURVES = {
  fit: "depixel’s own: lines, arcs and sharp corners, fitted to the pixels.",
  paper: "The splines of Kopf and Lischinski’s paper, smoothed by its optimizer.",
  plain: "The paper’s splines before its optimizer, which still show the steps.",
  pixels: "Exact squares.",
};

// What the address holds in the grid, and in the viewer. `picture` is a path, or "" for the grid.
const LOOK = { curves: oneOf(...Object.keys(CURVES)), shading: oneOf("flat", "smooth", "paper"), ...BACKDROP };
const KEPT = { picture: String, ...LOOK, stage: String, ...VIEW, angle: between(0, 360) };
const DEFAULTS = { ...state, curves: data.curves, shading: data.shading, picture: "", stage: "none" };

// As an address gives them back: a name's bytes that are no text do not survive in one.
// Pictures from different folders may have the same path here, and are then numbered.
const paths = data.pictures
  .map(({ path }) => new URLSearchParams({ path }).get("path"))
  .map((path, at, all) => (all.indexOf(path) < at ? `${path} ${at + 1}` : path));
const position = () => paths.indexOf(state.picture);

// The viewer

let opened; // the card of the picture that was last in the viewer

watch(["picture"], () => {
  const [index, entering] = [position(), $("viewer").hidden];
  const picture = data.pictures[index];
  $("viewer").hidden = !picture;
  $("overview").inert = Boolean(picture);
  document.title = `${picture ? `${picture.name} · ` : ""}depixel gallery`;
  set({ playing: false });
  if (!picture) {
    opened?.focus();
    // The browser puts the grid back where it was, a moment after Back.
    return setTimeout(() => opened?.scrollIntoView({ block: "nearest" }));
  }
  opened = cards[index];
  showName($("name"), picture.name);
  $("name").title = picture.path;
  $("facts").textContent = facts(picture.source);
  $("place").textContent = `${index + 1} of ${cards.length}`;
  $("missing").textContent = "";
  if (entering) $("view").focus({ focusVisible: false });
  showResult(picture.source);
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  set({ playing: picture.source.frames.length > 1 && state.stage === "none" && !state.frame && !calm });
});

let asked = 0; // unpacking takes a moment, and only the latest choice counts

watch(["picture", "curves", "shading"], async () => {
  const [picture, mine] = [data.pictures[position()], ++asked];
  explain("curves", CURVES[state.curves]);
  if (!picture) return;
  set({ variant: null });
  showStages(picture);
  const variant = await unpackVariant(picture);
  if (mine === asked) showResult(picture.source, variant);
});

watch(["stage"], () => state.picture && showStages(data.pictures[position()]));

watch(["angle", "shown"], () => ($("angle-text").textContent = `${Math.round(state.angle)}°`));

const open = (index) => set({ ...WHOLE, angle: 0, frame: 0, picture: paths.at(index % paths.length) });

// The history has one entry for the grid, and one for the viewer whatever picture it shows.

const address = () => addressOf(state.picture ? KEPT : LOOK, DEFAULTS);

watch([...Object.keys(KEPT), "playing"], () => keepAddress(address));

let leaving = false; // going back takes a moment, and a second Escape must not go further

function followAddress() {
  leaving = false;
  const wanted = readAddress(KEPT, DEFAULTS);
  // Back and Forward keep the look. An entry without a mark was typed, and says what it wants.
  if (history.state && state.curves) for (const key in LOOK) delete wanted[key];
  const missing = wanted.picture && !paths.includes(wanted.picture);
  $("missing").textContent = missing ? `${wanted.picture} is not in this gallery.` : "";
  history.replaceState(history.state ?? { overGrid: false }, "");
  set(missing ? { ...wanted, picture: "" } : wanted);
  keepAddress(address);
}

addEventListener("popstate", followAddress);

// The second press of a double click would land on whatever has just appeared beneath it.
const DOUBLE_CLICK = 500; // ms
let shieldTimer;

function shield({ detail, x, y } = {}) {
  if (!detail) return; // a key
  $("shield").style.translate = `${x}px ${y}px`;
  $("shield").hidden = false;
  clearTimeout(shieldTimer);
  shieldTimer = setTimeout(() => ($("shield").hidden = true), DOUBLE_CLICK);
}

$("shield").addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus

cards.forEach((card, index) => {
  card.addEventListener("click", (event) => {
    shield(event);
    history.pushState({ overGrid: true }, "");
    open(index);
  });
});

function close(event) {
  shield(event);
  if (!history.state?.overGrid) set({ picture: "" });
  else if (!leaving) history.back();
  leaving = history.state?.overGrid;
}

command("download", () => state.variant && download(state.variant.files.svg.name, state.variant.svg));
command("close", close, "escape");
command("previous", () => open(position() - 1), "p");
command("next", () => open(position() + 1), "n");
command("half-turn", () => turnTo((state.angle + 180) % 360), "h");
setters.angle = turnTo;

followAddress();
