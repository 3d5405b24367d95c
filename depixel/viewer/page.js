// The page is drawn from `state`: a control calls `set`, and `render` shows what has changed.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);

const STAGE_KEYS = {
  none: "",
  graph: "Blue joins similar pixels. Red diagonals cross, and are put to the vote.",
  resolved: "No edges cross now. Red diagonals won their votes.",
  cells: "Each pixel is reshaped to touch the neighbours that it is joined to.",
  splines: "Black splines are visible edges, green ones soft. Red points form corner patterns.",
  curves: "The finished curves of the chosen method, with their nodes.",
};
const NO_STAGES = "This picture is too large to carry its stages. --debug FOLDER draws them.";

// zoom counts doublings of the size that fits; x and y are in widths of the picture.
const WHOLE = { zoom: 0, x: 0, y: 0 };
const state = {
  ...WHOLE,
  curves: data.curves,
  shading: data.shading,
  backdrop: "chequered",
  stage: "none",
  wipe: 50,
  angle: 0,
  frame: 0,
  playing: false,
  index: -1,
  drawings: null,
};

// Drawings

async function unpack(picture) {
  const bytes = Uint8Array.from(atob(picture.packed), (letter) => letter.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

const parse = (text) => new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
const svgFile = (text) => new Blob([text], { type: "image/svg+xml" });

// An SVG with its own timing taken out, so that source and result can be stepped together.
function steppable(text) {
  const svg = parse(text);
  const frames = [...svg.querySelectorAll("image")];
  for (const timing of svg.querySelectorAll("animate")) {
    frames.push(timing.parentNode);
    timing.remove();
  }
  const show = (shown) => {
    frames.forEach((frame, at) => frame.setAttribute("display", at === shown ? "inline" : "none"));
  };
  show(0);
  return { svg, show };
}

// The first frame as a file, at a width and height in pixels.
function still(text, [width, height]) {
  const { svg } = steppable(text);
  svg.setAttribute("width", width);
  svg.setAttribute("height", height);
  return svgFile(new XMLSerializer().serializeToString(svg));
}

async function load(image, file) {
  const url = URL.createObjectURL(file);
  image.src = url;
  await image.decode();
  URL.revokeObjectURL(url);
  return image;
}

// Measures

const RHO_SIDE = 512; // about how many samples ρ takes along the longer side

// ‖I − RI‖ / (2‖I − mean‖) over premultiplied RGBA, R being a half turn.
async function rho(text, box) {
  const samples = Math.max(1, Math.floor(RHO_SIDE / Math.max(...box)));
  const [width, height] = box.map((side) => Math.max(1, Math.round(side * samples)));
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(await load(new Image(), still(text, [width, height])), 0, 0);
  const rgba = context.getImageData(0, 0, width, height).data;
  const count = width * height;
  let changed = 0;
  let spread = 0;
  for (let channel = 0; channel < 4; channel++) {
    const value = (at) => rgba[4 * at + 3] * (channel < 3 ? rgba[4 * at + channel] : 255);
    let sum = 0;
    for (let at = 0; at < count; at++) sum += value(at);
    for (let at = 0; at < count; at++) {
      changed += (value(at) - value(count - 1 - at)) ** 2;
      spread += (value(at) - sum / count) ** 2;
    }
  }
  return spread && Math.sqrt(changed / spread) / 2;
}

// As an editor counts them: a ring that comes back to its start has one node there, not two.
function countNodes(svg) {
  let nodes = 0;
  for (const path of svg.querySelectorAll("path")) {
    let [at, start] = [[0, 0], [0, 0]];
    for (const [, letter, rest] of path.getAttribute("d").matchAll(/([a-z])([^a-z]*)/gi)) {
      const command = letter.toUpperCase();
      if (command === "Z") {
        if (Math.hypot(at[0] - start[0], at[1] - start[1]) < 1e-6) nodes--;
        at = start;
        continue;
      }
      const numbers = rest.match(/-?(\d*\.\d+|\d+)/g).map(Number);
      const end = { H: [numbers[0], null], V: [null, numbers[0]] }[command] ?? numbers.slice(-2);
      const relative = letter !== command;
      at = at.map((from, axis) => (end[axis] === null ? from : end[axis] + relative * from));
      if (command === "M") start = at;
      nodes++;
    }
  }
  return nodes;
}

// Words

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const weight = (bytes) => (bytes < 1000 ? `${bytes} bytes` : `${(bytes / 1000).toFixed(1)} kB`);

function facts({ pixels, durations }) {
  return pixels.join(" × ") + (durations.length ? ` · ${counted(durations.length, "frame")}` : "");
}

function fillList(list, lines) {
  const item = (textContent) => Object.assign(document.createElement("li"), { textContent });
  list.replaceChildren(...lines.map(item));
}

// The grid

const cards = data.pictures.map((picture, index) => {
  const item = $("card").content.firstElementChild.cloneNode(true);
  const card = item.querySelector("button");
  card.title = picture.path;
  card.querySelector(".name").textContent = picture.name;
  card.querySelector(".facts").textContent = facts(picture);
  card.addEventListener("click", () => open(index));
  $("grid").append(item);
  return card;
});

// A picture is unpacked only as it nears the window, so the page opens at once however long it is.
const nearing = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach(fillCard),
  { rootMargin: "100%" },
);

async function fillCard({ target: card }) {
  nearing.unobserve(card);
  const picture = data.pictures[cards.indexOf(card)];
  const { source, results } = await unpack(picture);
  const [result] = results[`${data.curves} ${data.shading}`];
  card.querySelector(".source").src = URL.createObjectURL(still(source, picture.box));
  card.querySelector(".result").src = URL.createObjectURL(svgFile(result));
}

// The viewer

const shown = { source: null, result: null };
let wanted = -1; // the picture that was asked for last, which may still be unpacking
let frameTimer;

async function open(index) {
  wanted = index = (index + cards.length) % cards.length;
  const picture = data.pictures[index];
  const drawings = await unpack(picture);
  if (index !== wanted) return;
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const playing = picture.durations.length > 0 && state.stage === "none" && !calm;
  set({ ...WHOLE, index, drawings, playing, frame: 0 });
  history.replaceState(null, "", `#${index + 1}`);
  if (!$("viewer").open) $("viewer").showModal();
}

function set(changes) {
  const before = { ...state };
  Object.assign(state, changes);
  // The stages are those of the first frame.
  if (changes.stage && changes.stage !== "none") Object.assign(state, { frame: 0, playing: false });
  else if (state.playing || state.frame) state.stage = "none";
  render((...keys) => keys.some((key) => state[key] !== before[key]));
}

function render(changed) {
  document.body.dataset.backdrop = state.backdrop;
  if (state.drawings) {
    const picture = data.pictures[state.index];
    if (changed("drawings")) renderPicture(picture);
    if (changed("drawings", "curves", "shading")) renderResult(picture);
    if (changed("drawings", "curves", "stage")) renderStage();
    if (changed("drawings", "curves", "shading", "frame", "playing")) renderFrame(picture);
    renderView(picture);
  }
  for (const input of document.querySelectorAll("input")) {
    if (input.type === "radio") input.checked = input.value === state[input.name];
    else input.value = state[input.name];
  }
}

function renderPicture(picture) {
  $("name").textContent = picture.name;
  $("name").title = picture.path;
  $("facts").textContent = facts(picture);
  $("place").textContent = `${state.index + 1} of ${cards.length}`;
  $("animation").hidden = !picture.durations.length;
  $("frame").max = Math.max(0, picture.durations.length - 1);
  $("zoom").max = mostZoom();
  $("download").download = picture.output;
  fillList($("notes"), picture.notes);
  mount("source", state.drawings.source, picture);
}

function renderResult(picture) {
  const [text, command] = state.drawings.results[`${state.curves} ${state.shading}`];
  const file = svgFile(text);
  const { svg } = mount("result", text, picture);
  $("command").textContent = command;
  $("copy").textContent = "Copy";
  $("weight").textContent = `${weight(file.size)} · ${counted(countNodes(svg), "node")}`;
  URL.revokeObjectURL($("download").href);
  $("download").href = URL.createObjectURL(file);
}

// Put a drawing on its side of the wipe, and measure it.
function mount(side, text, picture) {
  const drawing = (shown[side] = steppable(text));
  $(side).replaceChildren(drawing.svg);
  $(`rho-${side}`).textContent = "…";
  rho(text, picture.box).then((value) => {
    if (shown[side] === drawing) $(`rho-${side}`).textContent = value.toFixed(3);
  });
  return drawing;
}

function renderStage() {
  const { stages, outlines } = state.drawings;
  const text = state.stage === "curves" ? outlines[state.curves] : stages[state.stage];
  $("overlay").replaceChildren(...(text ? [parse(text)] : []));
  $("stages").disabled = !stages.graph;
  $("key").textContent = stages.graph ? STAGE_KEYS[state.stage] : NO_STAGES;
}

function renderFrame({ durations }) {
  shown.source.show(state.frame);
  shown.result.show(state.frame);
  $("frame-text").textContent = `${state.frame + 1}/${durations.length}`;
  $("play").textContent = state.playing ? "Pause" : "Play";
  clearTimeout(frameTimer);
  if (state.playing) {
    const advance = () => set({ frame: (state.frame + 1) % durations.length });
    frameTimer = setTimeout(advance, durations[state.frame]);
  }
}

function renderView({ box }) {
  const { wipe, zoom, angle, x, y } = state;
  const scale = 2 ** zoom;
  const look = { wipe: `${wipe}%`, angle: `${angle}deg`, shape: box[0] / box[1], scale, x, y };
  for (const [name, value] of Object.entries(look)) {
    $("easel").style.setProperty(`--${name}`, value);
  }
  $("zoom-text").textContent = `${scale.toFixed(scale < 10 ? 1 : 0)}×`;
  $("angle-text").textContent = `${angle}°`;
  $("zoom").ariaValueText = $("zoom-text").textContent;
}

// Moving about

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
const longest = () => Math.max(...data.pictures[state.index].box);
// Far enough for about four art pixels to fill the view.
const mostZoom = () => Math.max(2, Math.ceil(Math.log2(longest() / 4)));

// Zoom by `doublings` about a point of the window, by default the view's middle, then shift.
function move({ doublings = 0, about, by = [0, 0] }) {
  const view = $("view").getBoundingClientRect();
  const middle = [view.x + view.width / 2, view.y + view.height / 2];
  const zoom = clamp(state.zoom + doublings, 0, mostZoom());
  const before = parseFloat(getComputedStyle($("source")).width);
  const after = before * 2 ** (zoom - state.zoom);
  const reach = longest() / data.pictures[state.index].box[0] / 2;
  const [x, y] = [state.x, state.y].map((offset, axis) => {
    const pivot = (about ?? middle)[axis] - middle[axis];
    return clamp(offset + (pivot + by[axis]) / after - pivot / before, -reach, reach);
  });
  set({ zoom, x, y });
}

const pointers = new Map();

// Where the fingers or the mouse are on average, and how far apart two fingers are.
function grip() {
  const [a, b = a] = pointers.values();
  return { at: [(a.x + b.x) / 2, (a.y + b.y) / 2], span: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
}

$("view").addEventListener("pointerdown", (event) => {
  if (event.button) return;
  $("view").setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
});

$("view").addEventListener("pointermove", (event) => {
  if (!pointers.has(event.pointerId)) return;
  const from = grip();
  pointers.set(event.pointerId, event);
  const to = grip();
  const by = to.at.map((place, axis) => place - from.at[axis]);
  move({ doublings: Math.log2(to.span / from.span), about: from.at, by });
});

for (const ending of ["pointerup", "pointercancel"]) {
  $("view").addEventListener(ending, (event) => pointers.delete(event.pointerId));
}

$("easel").addEventListener("wheel", (event) => {
  event.preventDefault();
  move({ doublings: -event.deltaY / 300, about: [event.x, event.y] });
});

// Controls

const STEP = 40; // how far an arrow key moves the picture, in CSS pixels
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const actions = {
  close: () => $("viewer").close(),
  previous: () => open(wanted - 1),
  next: () => open(wanted + 1),
  play: () => set({ playing: !state.playing }),
  fit: () => set(WHOLE),
  "half-turn": () => turnTo((state.angle + 180) % 360),
  copy,
};

const shortcuts = {
  p: actions.previous,
  n: actions.next,
  h: actions["half-turn"],
  w: () => set({ wipe: state.wipe > 0 ? 0 : 100 }),
  0: actions.fit,
  "+": () => move({ doublings: 0.5 }),
  "=": () => move({ doublings: 0.5 }),
  "-": () => move({ doublings: -0.5 }),
};

// Turn about the view's middle, so that a detail stays in sight.
function turnTo(angle) {
  const turn = new DOMMatrix().rotate(angle - state.angle);
  const { x, y } = turn.transformPoint({ x: state.x, y: state.y });
  set({ angle, x, y });
}

async function copy() {
  getSelection().selectAllChildren($("command"));
  try {
    await navigator.clipboard.writeText($("command").textContent);
    $("copy").textContent = "Copied";
  } catch {
    $("copy").textContent = "Selected"; // the browser keeps the clipboard from this page
  }
}

for (const [id, action] of Object.entries(actions)) $(id).addEventListener("click", action);

document.addEventListener("input", ({ target: { name, type, value } }) => {
  if (name === "angle") turnTo(Number(value));
  else if (name === "frame") set({ frame: Number(value), playing: false });
  else set({ [name]: type === "range" ? Number(value) : value });
});
document.addEventListener("submit", (event) => event.preventDefault());

document.addEventListener("keydown", (event) => {
  if (!$("viewer").open || event.ctrlKey || event.metaKey || event.altKey) return;
  const arrow = event.target === $("view") && ARROWS[event.key];
  const action = arrow
    ? () => move({ by: arrow.map((way) => way * STEP) })
    : shortcuts[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

$("viewer").addEventListener("close", () => {
  if ($("viewer").open) return; // opened again before this event came
  set({ playing: false });
  history.replaceState(null, "", "#");
  cards[state.index].focus();
});

// Start

$("summary").textContent =
  `${counted(cards.length, "picture")} · ${data.curves} curves · ${data.shading} shading`;
$("failed").hidden = !data.failures.length;
fillList($("failures"), data.failures);
for (const card of cards) nearing.observe(card);
set({});
const linked = Number(location.hash.slice(1)) - 1;
if (cards[linked]) open(linked);
