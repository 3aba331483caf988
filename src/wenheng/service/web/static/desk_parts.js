// Parts that several of the desk's views show.
import { el, outLink, percent } from "./parts.js";
import { t } from "./wording.js";

export const tag = (label) => (label === null ? el("span.tag.none", t.none) : el("span.tag", label));

export function headline(item) {
  const text = (item.title || item.text).slice(0, 300);
  return Object.assign(item.link ? outLink("a.clip", item.link, text) : el("span.clip", text), { title: text });
}

// A precision or a recall.
export function estimate({ value, margin, checks }, needed) {
  if (value === null) return el("span.hint", t.unverified(checks, needed));
  return el("span", { title: t.fromChecks(checks) }, el("span.figure", percent(value)), el("span.hint", ` ±${percent(margin)}`));
}
