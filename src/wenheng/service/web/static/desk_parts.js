// Parts that several of the desk's views show.
import { tr, tr_as } from "./messages.js";
import { el, number, toast } from "./parts.js";

const DOUBLE_TAP_MS = 300;
const DOUBLE_TAP_PIXELS = 20;
const EXPORTS = { csv: "CSV", xlsx: "Excel", jsonl: "JSONL" };

export const topicName = (label) => label ?? tr("Off topic");
export const tag = (label) => el(label === null ? "span.tag.none" : "span.tag", topicName(label));

// The Items tab, with filters as `GET /api/items` takes them. Empty ones are left out.
export const itemsQuery = (filters) => new URLSearchParams(Object.entries(filters).filter(([, value]) => (value ?? "") !== ""));
export const itemsHash = (filters = {}) => `#items?${itemsQuery(filters)}`;
export const itemsLink = (count, filters) => el("a.count", { href: itemsHash(filters) }, typeof count === "number" ? number(count) : count);

export function headline({ title, text }, most = 300) {
  const characters = [...(title || text).slice(0, 2 * most + 1)];
  return characters.slice(0, most).join("") + (characters.length > most ? "…" : "");
}

// Says so if a push is beyond recall.
export function tellIfGone({ gone_to }) {
  if (gone_to.length) toast(tr("This item has already been pushed to {names}. That cannot be taken back.", { names: listed(gone_to) }));
}

export const listed = (names) => names.join(tr_as("between the items of a list", ", "));

export const exportLinks = (path, filters = {}) => Object.entries(EXPORTS).map(([format, name]) =>
  el("a.button", { href: `/api/${path}?${itemsQuery({ ...filters, format })}`, download: "" }, name));

// Part of a list's data, so that times such as "3 minutes ago" are drawn again.
export const thisMinute = () => Math.floor(Date.now() / 60_000);

// A double click's second half would land on whatever the first half brought under the pointer.
let last;
export const oneClick = (handle) => (event) => {
  // Not every browser counts taps in `detail`. A key press has a `detail` of 0.
  const near = last && Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_TAP_PIXELS;
  if (event.detail > 1 || (event.detail && near && event.timeStamp - last.timeStamp < DOUBLE_TAP_MS)) return;
  last = event;
  return handle(event);
};
