// The frame: tabs, banners, and the view that is open.
// A view is a function of its root, `refresh` and the parameters in the address. It gives
// { refresh(status), key(event) }, the second optional. Its module may also export
// `banners(status, refresh)`, which every tab shows.
import { call, get } from "./api.js";
import { otherLanguage, switchLanguage, tr, tr_as } from "./messages.js";
import { button, complain, el, fill, number, redrawing } from "./parts.js";
import * as items from "./items.js";
import * as review from "./review.js";
import * as sources from "./sources.js";
import * as start from "./start.js";
import * as subscriptions from "./subscriptions.js";
import * as topics from "./topics.js";

const REFRESH_MS = 3000;
const NEED_TOPICS = ["review", "topics"];
const modules = new Map(Object.entries({ review, items, topics, subscriptions, sources, start }));
const titles = {
  review: tr_as("tab", "Review"),
  items: tr_as("tab", "Items"),
  topics: tr_as("tab", "Topics"),
  subscriptions: tr_as("tab", "Pushes"),
  sources: tr_as("tab", "Sources"),
};
const tabOf = (view) => (view === "start" ? "topics" : view);
const byId = (id) => document.getElementById(id);
let openName, openView, banners = [], failing = 0;

const drawTabs = redrawing(byId("tabs"), ({ open, failing }) =>
  Object.entries(titles).map(([name, title]) =>
    el("a", { href: `#${name}`, ariaCurrent: name === open ? "page" : null }, title,
      name === "subscriptions" && failing > 0 && el("span.tag.bad", { title: tr("Pushes that have not arrived") }, number(failing))),
  ),
);

const drawBanners = redrawing(byId("banners"), (all) =>
  all.map(({ text, bad, progress, link, action }, place) =>
    el(bad ? "div.banner.bad" : "div.banner", { role: bad ? "alert" : null }, el("p", text),
      link && el("a", { href: link[1] }, link[0]),
      action && button(action[0], () => banners[place].action[1]()),
      progress && el("progress", { max: progress[1], value: progress[0] }))),
);

async function refresh() {
  try {
    const status = await get("status");
    if (NEED_TOPICS.includes(openName) && !status.labels.length) return location.replace("#start");
    failing = status.failing_pushes;
    drawTabs({ open: tabOf(openName), failing });
    const asked = [...modules.values()].map((module) => module.banners?.(status, refresh) ?? []);
    drawBanners((banners = (await Promise.all(asked)).flat().filter(Boolean)));
    await openView.refresh(status);
  } catch (error) {
    drawBanners([{ text: error.message, bad: true }]);
  }
}

function open() {
  const [name, query] = location.hash.slice(1).split(/\?(.*)/s);
  openName = modules.has(name) ? name : "review";
  const root = el("div.stack");
  document.activeElement.blur();
  fill(byId("view"), root);
  openView = modules.get(openName)[openName](root, refresh, new URLSearchParams(query));
  document.title = `${titles[tabOf(openName)]} · 文衡 wenheng`;
  if (byId("tabs").firstChild) drawTabs({ open: tabOf(openName), failing });
  refresh();
}

async function keepFresh() {
  if (!document.hidden) await refresh();
  setTimeout(keepFresh, REFRESH_MS);
}

fill(byId("account"),
  el("a.button.quiet", { href: "/docs" }, "API"),
  button(otherLanguage, switchLanguage, ".quiet"),
  button(tr("Log out"), () => call("POST", "/logout").then(() => location.assign("/login")), ".quiet"));
addEventListener("hashchange", open);
addEventListener("keydown", (event) => openView.key?.(event));
addEventListener("unhandledrejection", (event) => complain(event.reason));
open();
setTimeout(keepFresh, REFRESH_MS);
