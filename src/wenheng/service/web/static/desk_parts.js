// Parts that several of the desk's views show.
import { language, tr } from "./messages.js";
import { el, number, outLink, toast } from "./parts.js";

const DOUBLE_TAP_MS = 300;
const DOUBLE_TAP_PIXELS = 20;

export const topicName = (label) => label ?? tr("Off topic");
export const tag = (label) => el(label === null ? "span.tag.none" : "span.tag", topicName(label));

// The Items tab, with filters as `GET /api/items` takes them. Empty ones are left out.
export const itemsQuery = (filters) => new URLSearchParams(Object.entries(filters).filter(([, value]) => (value ?? "") !== ""));
export const itemsHash = (filters = {}) => `#items?${itemsQuery(filters)}`;
export const itemsLink = (count, filters) => el("a.count", { href: itemsHash(filters) }, typeof count === "number" ? number(count) : count);

export function headline(item) {
  const text = (item.title || item.text).slice(0, 300);
  return Object.assign(item.link ? outLink("a.clip", item.link, text) : el("span.clip", text), { title: text });
}

// Says so if a push is beyond recall.
export function tellIfGone({ gone_to }) {
  if (gone_to.length) toast(tr("This item has already been pushed to {names}. That cannot be taken back.", { names: listed(gone_to) }));
}

export const listed = (names) => names.join(language === "zh" ? "、" : ", ");

// A double click's second half would land on whatever the first half brought under the pointer.
let last;
export const oneClick = (handle) => (event) => {
  // Not every browser counts taps in `detail`. A key press has a `detail` of 0.
  const near = last && Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_TAP_PIXELS;
  if (event.detail > 1 || (event.detail && near && event.timeStamp - last.timeStamp < DOUBLE_TAP_MS)) return;
  last = event;
  return handle(event);
};
