// Parts that several of the desk's views show.
import { tr } from "./messages.js";
import { el, number, outLink, percent } from "./parts.js";
import { t } from "./wording.js";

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

// A precision or a recall.
export function estimate({ value, margin, checks }, needed) {
  if (value === null) return el("span.hint", t.unverified(checks, needed));
  return el("span", { title: t.fromChecks(checks) }, el("span.figure", percent(value)), el("span.hint", ` ±${percent(margin)}`));
}
