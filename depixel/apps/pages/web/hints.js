// Hints, as their file has them. A place is { kind, value } with `at` or `pair`, and its `kind`
// names its list in the file.

const VALUE_KEYS = { diagonals: "join", corners: "sharp", colours: "blend" };

export const nameOf = ({ kind, at, pair }) => `${kind} ${at ?? pair}`;

// Every hint as a place, which may have a `frame`.
export function listOf(hints) {
  return Object.entries(VALUE_KEYS).flatMap(([kind, key]) =>
    (hints[kind] ?? []).map(({ at, pair, frame, [key]: value }) => ({ kind, at, pair, frame, value })),
  );
}

export function hintsOf(list) {
  const hints = { version: 1 };
  for (const { kind, at, pair, frame, value } of list) {
    (hints[kind] ??= []).push({ at, pair, frame, [VALUE_KEYS[kind]]: value });
  }
  return hints;
}

export function sameHints(a, b) {
  const text = (hints) => listOf(hints).map((hint) => JSON.stringify(hint)).sort().join();
  return text(a) === text(b);
}

// The hints that hold in a frame, by name. One for that frame overrides one for all.
export function inFrame(hints, frame) {
  const those = (wanted) => listOf(hints).filter((hint) => hint.frame === wanted);
  return new Map([...those(undefined), ...those(frame)].map((hint) => [nameOf(hint), hint]));
}

// Without a place's hints for some frames, of which undefined stands for all.
export function without(hints, place, ...frames) {
  const goes = (hint) => nameOf(hint) === nameOf(place) && frames.includes(hint.frame);
  return hintsOf(listOf(hints).filter((hint) => !goes(hint)));
}

const JOINS = { falling: "joins ╲", rising: "joins ╱", none: "joins neither" };

export function describe({ kind, at, pair, frame, value }) {
  if (kind === "colours") return `${pair.join(" and ")} ${value ? "blend" : "do not blend"}`;
  const where = `(${at.join(", ")})${frame === undefined ? "" : ` in frame ${frame + 1}`}`;
  return kind === "corners" ? `Corner ${where} is ${value ? "sharp" : "round"}` : `Diagonal ${where} ${JOINS[value]}`;
}
