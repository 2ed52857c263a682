// Which rows are shown, and in what order.

export const CUTOFF = Symbol("cut-off");

export const GROUPS = {
  all: () => true,
  open: (row) => row.verdict === null && !row.seed,
  accepted: (row) => row.verdict ?? row.seed,
  rejected: (row) => row.verdict === false,
};

/** Whether a row is a member. A table of the user's own rows has no cut-off. */
export const inSet = (row, cutoff) => row.verdict ?? (row.seed || cutoff === null || row.score >= cutoff);

/**
 * The table as the server packs it, as objects. A cell has a line for each value.
 * `id` stays the same through edits, and `key` is what a decision calls the row.
 */
export function unpack({ rows }) {
  return rows.map(([name, score, seed, verdict, status, cells, flags, aliases, id, key], at) => (
    { rank: at + 1, name, score, seed, verdict, status, cells, flags, aliases, id, key }
  ));
}

/** The `items` on show, in the same order, but made of the edited `rows`. A row not among the `earlier` follows its neighbour. */
export function holdStill(items, earlier, rows) {
  const known = new Set(earlier.map(({ id }) => id));
  const shown = new Set(items.map(({ id }) => id));
  const first = [];
  const groups = new Map();
  let group = first;
  for (const row of rows) {
    if (shown.has(row.id)) groups.set(row.id, (group = [row]));
    else if (!known.has(row.id)) group.push(row);
  }
  return [...first, ...items.flatMap((item) => (item === CUTOFF ? item : groups.get(item.id) ?? []))];
}

export const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** `rows` filtered and sorted. In rank order, CUTOFF stands where the set ends. */
export function arrange(rows, { group, filter, sort }, cutoff) {
  const terms = fold(filter).split(/\s+/).filter(Boolean);
  const text = (row) => (row.text ??= fold([row.name, row.aliases, row.status, ...row.cells].join("\n")));
  const shown = rows.filter((row) => GROUPS[group](row) && terms.every((term) => text(row).includes(term)));
  if (sort) return sorted(shown, sort);
  if (cutoff !== null && shown.length && (group === "all" || group === "open")) {
    const below = shown.findIndex((row) => row.score < cutoff);
    if (below >= 0 || !terms.length) shown.splice(below < 0 ? shown.length : below, 0, CUTOFF);
  }
  return shown;
}

const collator = new Intl.Collator(undefined, { numeric: true });

/** Numbers sort by size and text by the alphabet. Blanks come last in both directions. */
function sorted(rows, { column, direction }) {
  const keyed = rows.map((row) => {
    const text = String(column.value(row) ?? "");
    return { row, text, size: Number(/^-?\d{1,3}(,\d{3})+(\.\d+)?$/.test(text) ? text.replaceAll(",", "") : text) };
  });
  const numbers = keyed.filter(({ text, size }) => text && !Number.isNaN(size));
  const words = keyed.filter(({ size }) => Number.isNaN(size));
  numbers.sort((a, b) => direction * (a.size - b.size));
  words.sort((a, b) => direction * collator.compare(a.text, b.text));
  return [...numbers, ...words, ...keyed.filter(({ text }) => !text)].map(({ row }) => row);
}
