// SVGs: reading a result, drawing its source, and counting nodes.

export const svgFile = (text) => new Blob([text], { type: "image/svg+xml" });

export function parse(text) {
  const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
  if (parsed.querySelector("parsererror")) throw new Error("the SVG is not well-formed");
  return parsed.documentElement;
}

// A result, with its own timing taken out, so that it can be stepped together with its source.
export function resultDrawing(text) {
  const svg = parse(text);
  const timings = [...svg.querySelectorAll("animate")];
  const frames = timings.map((timing) => timing.parentNode);
  for (const timing of timings) timing.remove();
  for (const frame of frames) frame.removeAttribute("opacity"); // which hid all but the first
  const blends = Boolean(svg.querySelector("linearGradient, radialGradient"));
  return { svg, frames, blends };
}

// Make an SVG that is drawn in art pixels show just `view`.
export function framed(svg, view) {
  svg.setAttribute("viewBox", view.join(" "));
  svg.setAttribute("preserveAspectRatio", "none");
  return svg;
}

export const emptyDrawing = () => parse('<svg xmlns="http://www.w3.org/2000/svg"/>');

export function addShape(parent, tag, attributes) {
  const made = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return parent.appendChild(made);
}

// The source, on the same page as its result.
export function sourceDrawing(source) {
  const { view, shape } = source;
  const svg = framed(emptyDrawing(), view);
  svg.setAttribute("style", `image-rendering:pixelated;background:${source.background}`);
  const box = ([x, y, width, height]) => ({ x, y, width, height });
  const page = framed(addShape(svg, "svg", box(source.window)), source.window);
  const place = box([source.padding, source.padding, ...source.pixels]);
  const frames = source.frames.map((href) => addShape(page, "image", { href, ...place }));
  return { svg, frames, view, shape, padding: source.padding };
}

export function showFrame({ frames }, shown) {
  frames.forEach((frame, at) => frame.setAttribute("display", at === shown ? "inline" : "none"));
}

// A drawing's first frame as a file, at a width and height in pixels.
export function still(drawing, width, height) {
  showFrame(drawing, 0);
  drawing.svg.setAttribute("width", width);
  drawing.svg.setAttribute("height", height);
  return svgFile(new XMLSerializer().serializeToString(drawing.svg));
}

export async function load(image, file) {
  const address = URL.createObjectURL(file);
  image.src = address;
  await image.decode().finally(() => URL.revokeObjectURL(address));
  return image;
}

// As an editor counts them: a ring that comes back to its start has one node there, not two.
export function countNodes(svg) {
  let nodes = 0;
  for (const path of svg.querySelectorAll("path[d]")) {
    let [at, start] = [[0, 0], [0, 0]];
    for (const [, letter, rest] of path.getAttribute("d").matchAll(/([a-z])([^a-z]*)/gi)) {
      const upper = letter.toUpperCase();
      if (upper === "Z") {
        if (Math.hypot(at[0] - start[0], at[1] - start[1]) < 1e-6) nodes--;
        at = start;
        continue;
      }
      const numbers = rest.match(/-?(\d*\.\d+|\d+)/g)?.map(Number);
      // A browser would draw such a path up to the fault, and say nothing.
      if (!numbers) throw new Error(`a path of the SVG has an "${letter}" without a number`);
      const end = { H: [numbers[0], null], V: [null, numbers[0]] }[upper] ?? numbers.slice(-2);
      const relative = letter !== upper;
      at = at.map((from, axis) => (end[axis] === null ? from : end[axis] + relative * from));
      if (upper === "M") start = at;
      nodes++;
    }
  }
  return nodes;
}
