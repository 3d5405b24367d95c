// Hints. A place is { kind, value } with a `pair`, or with `at` and perhaps a `side`; its `kind`
// names its list in the file. A hint is a place that may have a `frame`. They are kept by their ids.

const VALUE_KEYS = { diagonals: "join", corners: "sharp", colours: "blend" };

export const nameOf = ({ kind, at, side, pair }) => `${kind} ${at ?? pair} ${side}`;
export const idOf = (hint) => `${nameOf(hint)} ${hint.frame}`;

// From lists as the file has them.
export function hintsOf(file) {
  const lists = Object.entries(VALUE_KEYS).flatMap(([kind, key]) =>
    (file[kind] ?? []).map(({ [key]: value, ...rest }) => ({ kind, value, ...rest })),
  );
  return Object.fromEntries(lists.map((hint) => [idOf(hint), hint]));
}

export function fileOf(hints, page) {
  const file = { version: 2 };
  for (const { kind, at, side, pair, frame, value, anchor } of Object.values(hints)) {
    (file[kind] ??= []).push({ at, side, pair, frame, [VALUE_KEYS[kind]]: value, anchor });
  }
  return { ...file, page };
}

// A place's hint in a frame. One for that frame overrides one for all.
export function hintAt(hints, place, frame) {
  return hints[idOf({ ...place, frame })] ?? hints[idOf({ ...place, frame: undefined })];
}

export function without(hints, goes) {
  return Object.fromEntries(Object.entries(hints).filter(([, hint]) => !goes(hint)));
}

// These two take hints, or settings by their names.

const differ = (a, b) => String(a?.value ?? a) !== String(b?.value ?? b);

export const alike = (a, b) => !Object.keys({ ...a, ...b }).some((id) => differ(a[id], b[id]));

// Theirs, with whatever I have changed since `base`.
export function merged(base, mine, theirs) {
  const chosen = (id) => [id, differ(mine[id], base[id]) ? mine[id] : theirs[id]];
  const entries = Object.keys({ ...mine, ...theirs }).map(chosen);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

const JOINS = { falling: "joins ╲", rising: "joins ╱", none: "joins neither" };

export function describe({ kind, at, side, pair, frame, value }) {
  if (kind === "colours") return `${pair.join(" and ")} ${value ? "blend" : "do not blend"}`;
  let where = `(${at.join(", ")})`;
  if (side) where += ` of the ${side} cell`;
  if (frame !== undefined) where += ` in frame ${frame + 1}`;
  return kind === "corners" ? `Corner ${where} is ${value ? "sharp" : "round"}` : `Diagonal ${where} ${JOINS[value]}`;
}
