// The frame: tabs, banners, and the view that is open.
// A view is a function of its root. It gives { refresh(status), key(event) }, the second optional.
import { call, get, post } from "./api.js";
import { button, complain, el, fill, number, redrawing } from "./parts.js";
import { review } from "./review.js";
import { sources } from "./sources.js";
import { subscriptions } from "./subscriptions.js";
import { topics } from "./topics.js";
import { language, switchLanguage, t } from "./wording.js";

const REFRESH_MS = 3000;
const views = new Map(Object.entries({ review, topics, subscriptions, sources }));
const byId = (id) => document.getElementById(id);
let openName, openView;

const drawTabs = redrawing(byId("tabs"), ({ open, failing }) =>
  [...views.keys()].map((name) =>
    el("a", { href: `#${name}`, ariaCurrent: name === open ? "page" : null }, t.tabs[name],
      name === "subscriptions" && failing > 0 && el("span.tag.bad", { title: t.states.failed }, number(failing))),
  ),
);

const drawBanners = redrawing(byId("banners"), ({ error, holding, problem }) => [
  error && el("p.banner.bad", { role: "alert" }, error),
  holding && el("div.banner",
    el("p", el("strong", t.holdingTitle), t.holding(number(holding.texts_seen), number(holding.texts_needed))),
    el("progress", { max: holding.texts_needed, value: holding.texts_seen })),
  problem === "worse" && el("div.banner", el("p", t.modelWorse), button(t.useAnyway, () => post("retrain?force=true").then(refresh))),
  problem && problem !== "worse" && el("p.banner.bad", t.trainingFailed(t.reason(problem))),
]);

async function refresh() {
  try {
    const status = await get("status");
    drawTabs({ open: openName, failing: status.failing_pushes });
    drawBanners({ holding: status.holding, problem: status.model.problem });
    await openView.refresh(status);
  } catch (error) {
    drawBanners({ error: error.message });
  }
}

function open() {
  openName = views.has(location.hash.slice(1)) ? location.hash.slice(1) : "review";
  const root = el("div.stack");
  fill(byId("view"), root);
  openView = views.get(openName)(root, refresh);
  document.title = `${t.tabs[openName]} · 文衡 wenheng`;
  refresh();
}

async function keepFresh() {
  if (!document.hidden) await refresh();
  setTimeout(keepFresh, REFRESH_MS);
}

document.documentElement.lang = language;
fill(byId("account"),
  el("a.button.quiet", { href: "/docs" }, "API"),
  button(t.otherLanguage, switchLanguage, ".quiet"),
  button(t.logOut, () => call("POST", "/logout").then(() => location.assign("/login")), ".quiet"));
addEventListener("hashchange", open);
addEventListener("keydown", (event) => openView.key?.(event));
addEventListener("unhandledrejection", (event) => complain(event.reason));
open();
setTimeout(keepFresh, REFRESH_MS);
