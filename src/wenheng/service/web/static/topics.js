// Each topic's volume, precision and recall.
import { get, post, remove } from "./api.js";
import { estimate } from "./desk_parts.js";
import { button, el, fill, heading, number, redrawing, toast, when } from "./parts.js";
import { t } from "./wording.js";

const EXPORTS = { csv: "CSV", xlsx: "Excel", jsonl: "JSONL" };

export function topics(root, refreshAll) {
  const [card, model] = [el("section.card.scrolls"), el("span.grow")];
  const drawTable = redrawing(card, (data) => table(data, removeTopic));
  const removeTopic = (label) => remove(`labels?${new URLSearchParams({ label })}`).then(refreshAll);
  const retrain = async () => {
    const status = await post("retrain");
    if (!status.model.problem) toast(t.retrained);
    await refreshAll();
  };
  const downloads = Object.entries(EXPORTS).map(([format, name]) =>
    el("a.button", { href: `/api/labels/export?format=${format}`, download: "" }, name));
  fill(root, heading(t.tabs.topics), card, el("p.hint", t.topicsHint),
    el("section.card.stack",
      el("div.row", model, button(t.retrain, retrain)),
      el("div.row", el("span.grow", t.exportLabels), downloads)));
  return {
    async refresh(status) {
      model.textContent = status.model.training ? t.training : t.model(when(status.model.trained), number(status.model.rows));
      drawTable(await get("topics"));
    },
  };
}

function table({ days, topics, unlabelled_volume, none_examples, checks_needed }, removeTopic) {
  const row = (name, volume, examples, ...figures) =>
    el("tr", name, ...[
      spark(days, volume), number(volume.at(-1)), number(volume.reduce((sum, count) => sum + count)), ...figures, number(examples),
    ].map((cell) => el("td", cell)));
  return el("table",
    el("thead", el("tr", t.topicColumns(days.length).map((name) => el("th", name)))),
    el("tbody",
      topics.map(({ label, volume, examples, precision, recall }) =>
        row(el("th", label, !examples && button(t.delete, () => removeTopic(label), ".quiet")),
          volume, examples, estimate(precision, checks_needed), estimate(recall, checks_needed))),
      row(el("th.hint", t.none), unlabelled_volume, none_examples, "", "")));
}

function spark(days, counts) {
  const most = Math.max(1, ...counts);
  return el("div.spark", counts.map((count, day) => el(count ? "i" : "i.zero", { share: count / most, title: `${days[day]}: ${number(count)}` })));
}

export const banners = ({ holding, model: { problem } }, refreshAll) => [
  holding && {
    text: t.holdingTitle + t.holding(number(holding.texts_seen), number(holding.texts_needed)),
    progress: [holding.texts_seen, holding.texts_needed],
  },
  problem === "worse" && { text: t.modelWorse, action: [t.useAnyway, () => post("retrain?force=true").then(refreshAll)] },
  problem && problem !== "worse" && { text: t.trainingFailed(t.reason(problem)), bad: true },
];
