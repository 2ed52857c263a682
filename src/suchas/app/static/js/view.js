// Which rows are shown, and in what order.

export const CUTOFF = Symbol("cut-off");

const isAccepted = (row) => row.verdict ?? row.seed;
export const GROUPS = {
  all: (row) => row.verdict !== false,
  open: (row) => row.verdict === null && !row.seed,
  accepted: isAccepted,
  rejected: (row) => row.verdict === false,
};

/** The table as the server packs it, as objects. A cell has a line for each value. A rejected row has no rank or score. */
export function unpack({ rows }) {
  return rows.map(([name, score, seed, verdict, status, cells, flags, aliases], at) => (
    { rank: score === null ? null : at + 1, name, score, seed, verdict, status, cells, flags, aliases }
  ));
}

export const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** `rows` filtered and sorted. In rank order, CUTOFF stands where the set ends. */
export function arrange(rows, { group, filter, sort }, cutoff) {
  const terms = fold(filter).split(/\s+/).filter(Boolean);
  const text = (row) => (row.text ??= fold([row.name, row.aliases, row.status, ...row.cells].join("\n")));
  const shown = rows.filter((row) => GROUPS[group](row) && terms.every((term) => text(row).includes(term)));
  if (sort) return sorted(shown, sort);
  if (shown.length && (group === "all" || group === "open")) {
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
