// Each topic's volume, precision and recall, and the banners about training.
import { get, post } from "./api.js";
import { exportLinks, itemsHash, itemsLink, topicName } from "./desk_parts.js";
import { estimate, rangeBar } from "./figures.js";
import { tr, tr_as, tr_plural } from "./messages.js";
import { button, el, fill, heading, redrawing, toast, when } from "./parts.js";
import { addTopic, editTopic, showExamples } from "./topic_dialogs.js";

export function banners({ labels, holding, model }, refreshAll) {
  if (!labels.length) return [!location.hash.startsWith("#start") && { text: tr("No topic is watched yet."), link: [tr("Find topics"), "#start"] }];
  const untaught = !model.topics.length;
  return [
    untaught && { text: tr("No topic has an example yet. Find a few items of each, and give them their topic."), link: [tr_as("tab", "Items"), itemsHash()] },
    holding && !untaught && {
      text: tr("Pushes are held until the model has seen {texts_needed} texts ({texts_seen} so far), and go out then. Upload past items to get there sooner.", holding),
      progress: [holding.texts_seen, holding.texts_needed],
      action: [tr("Start pushing now"), () => confirm(tr("With so few texts, more pushes will be wrong. Start anyway?")) && post("release").then(refreshAll)],
    },
    model.problem === "worse" && { text: model.reason, action: [tr("Use it anyway"), () => post("retrain?force=true").then(refreshAll)] },
    model.problem === "failed" && { text: model.reason, bad: true },
  ];
}

export function topics(root, refreshAll) {
  const [cards, trained] = [el("div.stack"), el("span.grow")];
  const draw = redrawing(cards, (data) => [...data.topics.map((topic) => topicCard(topic, data, root, refreshAll)), noneCard(data)]);
  const retrain = async () => {
    const status = await post("retrain");
    if (!status.model.problem) toast(tr("The model is updated."));
    await refreshAll();
  };
  fill(root,
    heading(tr_as("tab", "Topics"),
      el("div.row", button(tr("New topic"), () => addTopic(root, refreshAll)), el("a.button", { href: "#start" }, tr("Find topics")))),
    cards,
    el("p.hint", tr("Precision is the share of a topic's labels that are right, and recall the share of its items that were found. Both are estimated from the spot checks under Review. The range holds the truth nine times in ten, and narrows as you judge.")),
    el("section.card.stack",
      el("div.row", trained, button(tr("Retrain now"), retrain)),
      el("div.row", el("span.grow", tr("Export the judgements and the training file's examples")), exportLinks("labels/export"))));
  return {
    async refresh({ model }) {
      trained.textContent = model.training ? tr("Retraining…")
        : model.topics.length ? tr("The model was trained {when}.", { when: when(model.trained) })
        : tr("There is no model yet.");
      draw(await get("topics"));
    },
  };
}

function topicCard(topic, { days, topics }, root, refreshAll) {
  const { label, chosen_by } = topic;
  const others = topics.map((each) => each.label).filter((name) => name !== label);
  const figure = (name, value, movement) => el("div.measure", el("span.hint", name), estimate(value, movement), rangeBar(value));
  const examples = (chooser, text) => chosen_by[chooser] > 0 && button(text, () => showExamples(root, label, chooser), ".quiet.link");
  return el("section.card.topic",
    el("div.row.head", el("h2.grow", label), button(tr("Edit"), () => editTopic(root, label, others, refreshAll), ".quiet")),
    volume(label, days, topic.volume),
    figure(tr("Precision"), topic.precision, topic.precision_movement),
    figure(tr("Recall"), topic.recall, topic.recall_movement),
    el("div.row.hint.foot", judged(label, topic.judged),
      examples("file", tr_plural("{count} example from the training file", "{count} examples from the training file", chosen_by.file)),
      examples("program", tr_plural("{count} example chosen by the program", "{count} examples chosen by the program", chosen_by.program))));
}

const noneCard = ({ days, unlabelled_volume, none_judged }) =>
  el("section.card.topic", el("div.row.head", el("h2.hint", topicName(null))), volume("none", days, unlabelled_volume),
    el("div.row.hint.foot", judged("none", none_judged)));

const judged = (label, count) => itemsLink(tr_plural("{count} item reviewed", "{count} items reviewed", count), { label, judged: true });

function volume(label, days, counts) {
  const [most, total] = [Math.max(1, ...counts), counts.reduce((sum, count) => sum + count)];
  const on = (day) => ({ label, since: day, until: day });
  const bar = (count, place) =>
    el("a", { href: itemsHash(on(days[place])), title: tr("{day}: {count}", { day: days[place], count }), tabIndex: -1 },
      el(count ? "i" : "i.zero", { share: count / most }));
  return el("div.volume",
    el("div.measure", el("span.hint", tr("Today")), el("span.figure", itemsLink(counts.at(-1), on(days.at(-1))))),
    el("div.measure", el("span.hint", tr("{count} days", { count: days.length })), el("span.figure", itemsLink(total, { label, since: days[0] }))),
    el("div.spark", counts.map(bar)));
}
