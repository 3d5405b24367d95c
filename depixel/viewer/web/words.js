// Text for people. Whatever a user wrote reaches the page as text, and never as markup.

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export const weight = (bytes) => (bytes < 1000 ? `${bytes} bytes` : `${(bytes / 1000).toFixed(1)} kB`);

export function facts({ pixels, frames }) {
  return pixels.join(" × ") + (frames.length > 1 ? ` · ${counted(frames.length, "frame")}` : "");
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function fillList(list, lines) {
  list.replaceChildren(...lines.map((line) => element("li", {}, line)));
}

// The line beneath a choice that says what the chosen value means.
export function explain(name, text = "") {
  for (const key of document.querySelectorAll(`[data-key=${name}]`)) key.textContent = text;
}
