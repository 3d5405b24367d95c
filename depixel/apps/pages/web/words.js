// Text for people. Whatever a user wrote reaches the page as text, and never as markup.

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function weight(bytes) {
  if (bytes < 1e3) return `${bytes} bytes`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function facts({ pixels, frames }) {
  return pixels.join(" × ") + (frames.length > 1 ? ` · ${counted(frames.length, "frame")}` : "");
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A long name goes on to the next line, and does so between its words if it can.
export function showName(holder, name) {
  holder.replaceChildren(...name.split(/(?<=_)|(?=\.)/).flatMap((part) => [part, element("wbr", {})]));
}

// A text as nodes, so that no line breaks within a flag or before its value.
export function wholeFlags(text) {
  const node = (part, at) => (at % 2 ? element("span", { className: "flag" }, part) : part);
  return text.split(/((?<= )--?[a-z][^ ]*(?: [^- ][^ ]*)?)/).map(node);
}

export function fillList(list, lines) {
  list.replaceChildren(...lines.map((line) => element("li", {}, ...wholeFlags(line))));
}

// The line beneath a choice that says what the chosen value means.
export function explain(name, text = "") {
  for (const key of document.querySelectorAll(`[data-key=${name}]`)) key.textContent = text;
}
