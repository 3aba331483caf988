// The review queue. A key moves on at once; the judgements follow to the service in order.
import { get, post, remove } from "./api.js";
import { headline, itemsLink, oneClick, tag, tellIfGone, topicName } from "./desk_parts.js";
import { tr, tr_plural } from "./messages.js";
import { acting, complain, el, field, fill, list, outLink, percent, redrawing, toast, when } from "./parts.js";
import { nameInput } from "./topic_dialogs.js";

const FETCHED = 12;
const MOST_FETCHED = 200;
const REFILL_AT = 5;
// Asking again renews this reviewer's claim on the items.
const RENEW_MS = 30_000;
const HISTORY_SHOWN = 6;
const LONG_TEXT = 110;
const LABEL_KEYS = [..."123456789abcdefghijklm"];
// The item was deleted, or another reviewer was first.
const OVERTAKEN = [404, 409];

// These outlive the view, so that undo still works after a look at another tab.
const history = [];
const unsaved = new Set();
const skipped = new Set();
// Items that came back, by an undo or a failure. No new order displaces them.
let returned = [];
// Each topic keeps its key while the page is open, even if it is renamed or one before it is deleted.
const keyedLabels = [];
let labels = [];
let saving = Promise.resolve();
const inOrder = (work) => (saving = saving.then(work).catch(complain));
const contentOf = (question) => question.runs.map((run) => run.text).join("");
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

export function review(root) {
  const [counts, card, past] = [el("span.hint"), el("section.card.question.stack"), el("section.card", { hidden: true })];
  const name = nameInput();
  const naming = el("form.card.stack", { hidden: true, onsubmit: acting(addLabel) },
    field(tr("New topic"), name, tr("The item above becomes its first example.")),
    el("div.row", el("button.primary", tr("Add")), el("button.quiet", { type: "button", onclick: stopNaming }, tr("Cancel"))));
  fill(root, el("div.row", el("h1.grow", tr("Which topic is this?")), counts), card, naming, past);
  let status, queue = [], refilling = false, refilled = 0, undoing = 0;
  // How many items are unjudged though the queue is empty. Null until the service has said so.
  let elsewhere = null;
  const shown = () => returned[0] ?? queue[0];
  // Undefined if its topic has been renamed, merged or deleted since the item was fetched.
  const suggestion = (item) => [...labels, null].find((label) => label === item.label);

  const drawCard = redrawing(card, ({ item }) => (item ? question(item) : el("p.empty", emptyQueue())));
  const drawCounts = redrawing(counts, ({ judgements, model }) =>
    [itemsLink(tr("{count} reviewed", { count: judgements }), { judged: true }), " · ", model]);
  const drawPast = redrawing(past, (entries) => list(entries.map(([text, label, corrected], place) =>
    el("li", el("span.grow.clip", text), corrected && el("span.hint.wide", tr("corrected to")), tag(label),
      place === 0 && keyed("Z", tr("Undo"), undo, ".quiet")))));

  function draw() {
    drawCard({ item: shown(), labels, empty: shown() ? null : [elsewhere, !status.items] });
    card.ariaBusy = undoing > 0;
    past.hidden = !history.length;
    drawPast(history.slice(-HISTORY_SHOWN).reverse().map(({ item, label }) => [headline(item), label, label !== item.label]));
  }

  // A button's focus must not pass to the next item, where Enter would press it again.
  function takeShown() {
    document.activeElement.blur();
    elsewhere = null;
    return returned.shift() ?? queue.shift();
  }

  function question(item) {
    const known = new Map(Object.entries(item.probabilities));
    const none = 1 - [...known.values()].reduce((sum, share) => sum + share, 0);
    const choice = (label, key, share) =>
      el(`button.choice${label === suggestion(item) ? ".suggested" : ""}`, { share, onclick: oneClick(() => judge(label)), title: topicName(label) },
        key && el("kbd", key.toUpperCase()), el("span.grow.clip", topicName(label)), el("span.hint", percent(share)));
    return [
      el("div.row.hint.about",
        item.spot_check
          ? el("span.tag.none", { title: tr("Drawn at random, to measure precision and recall") }, tr("Spot check"))
          : el("span.tag.none", tr("Uncertain")),
        el("span.clip", when(item.received)), item.link && outLink("a", item.link, tr("Read the original ↗"))),
      el(`p.text${contentOf(item).length > LONG_TEXT ? ".long" : ""}`, item.runs.map((run) => (run.marked ? el("mark", run.text) : run.text))),
      el("div.choices",
        labels.map((label) => choice(label, LABEL_KEYS[keyedLabels.indexOf(label)], known.get(label) ?? 0)),
        choice(null, "0", Math.max(0, none))),
      el("div.row",
        suggestion(item) !== undefined && keyed("Enter", tr("Confirm: {topic}", { topic: topicName(item.label) }), confirmSuggestion, ".primary"),
        el("span.grow"), el("span", keyed("S", tr("Skip"), skip, ".quiet"), keyed("N", tr("New topic"), startNaming, ".quiet"))),
    ];
  }

  function emptyQueue() {
    if (!status.items) return [tr("There are no items yet."), el("br"), el("a", { href: "#sources" }, tr("Add a feed or upload a file"))];
    if (elsewhere === null) return tr("Loading…");
    if (!elsewhere) return tr("All caught up. New items will appear here.");
    return [
      tr("The queue has nothing for you now. The rest are skipped, with another reviewer, too old, or empty."), el("br"),
      itemsLink(tr_plural("{count} item is not reviewed", "{count} items are not reviewed", elsewhere), { judged: false }),
    ];
  }

  const confirmSuggestion = () => shown() && suggestion(shown()) !== undefined && judge(shown().label);

  function skip() {
    if (undoing || !shown()) return;
    skipped.add(contentOf(takeShown()));
    draw();
    if (queue.length < REFILL_AT) refill();
  }

  function judge(label) {
    // An undo that is under way is about to put another item on the screen.
    if (undoing || !shown()) return;
    const item = takeShown();
    const entry = { item, label };
    history.push(entry);
    unsaved.add(entry);
    draw();
    inOrder(async () => {
      try {
        entry.id = (await post("judgements", { id: item.id, label, replaces: null })).judgement;
        showCounts(++status.judgements);
      } catch (error) {
        history.splice(history.indexOf(entry), 1);
        if (OVERTAKEN.includes(error.status)) throw error;
        // Behind the item on the screen, for which the next key is meant.
        putBack(item, shown());
        throw new Error(tr("“{item}” was not saved, and will be asked again. {reason}", { item: headline(item, 16), reason: error.message }));
      } finally {
        unsaved.delete(entry);
        draw();
      }
    });
    if (queue.length < REFILL_AT) refill();
  }

  // The page shows an undo only once the service has made it.
  function undo() {
    const entry = history.at(-1 - undoing);
    if (!entry) return;
    undoing += 1;
    document.activeElement.blur();
    draw();
    inOrder(async () => {
      try {
        if (!entry.id) return;
        await remove(`judgements/${entry.id}`).then(tellIfGone, (error) => error.status === 404 || Promise.reject(error));
        history.splice(history.indexOf(entry), 1);
        putBack(entry.item);
        showCounts(--status.judgements);
      } finally {
        undoing -= 1;
        draw();
      }
    });
  }

  function putBack(item, behind) {
    const first = behind ? [behind, item] : [item];
    const others = (items) => items.filter(({ id }) => !first.some((each) => each.id === id));
    [returned, queue] = [[...first, ...others(returned)], others(queue)];
  }

  // The item on the screen stays. The rest gives way to the latest model's order.
  function refill() {
    if (refilling) return;
    refilling = true;
    const kept = () => [...returned, ...queue.slice(0, 1), ...[...unsaved].map(({ item }) => item)];
    return inOrder(async () => {
      const keep = kept().map(({ number }) => `&keep=${number}`).join("");
      const fetched = await get(`review?count=${Math.min(MOST_FETCHED, FETCHED + skipped.size)}${keep}`).finally(() => (refilling = false));
      const taken = new Set([...skipped, ...kept().map(contentOf)]);
      queue = [...queue.slice(0, 1), ...fetched.filter((item) => !taken.has(contentOf(item)))];
      refilled = Date.now();
      if (!shown() && unsaved.size) refill();
      else if (!shown()) elsewhere = (await get("matches/count?judged=false")).count;
      draw();
    });
  }

  function startNaming() {
    naming.hidden = false;
    name.focus();
  }

  function stopNaming() {
    naming.reset();
    naming.hidden = true;
    name.blur();
  }

  async function addLabel() {
    const label = name.value.trim();
    setLabels(await post("labels", { label }));
    stopNaming();
    judge(label);
    toast(tr("Added the topic “{topic}”", { topic: label }));
  }

  function setLabels(latest) {
    latest.forEach((label, place) => {
      const renamed = latest.length === labels.length && !keyedLabels.includes(label) && !latest.includes(labels[place]);
      if (renamed) keyedLabels[keyedLabels.indexOf(labels[place])] = label;
    });
    labels = latest;
    keyedLabels.push(...labels.filter((label) => !keyedLabels.includes(label)));
  }

  function showCounts(judgements) {
    const { training, trained } = status.model;
    drawCounts({ judgements, model: training ? tr("Retraining…") : tr("model trained {when}", { when: when(trained) }) });
  }

  function scrollText(pages) {
    const text = card.querySelector(".text");
    if (text?.scrollHeight > text?.clientHeight) text.scrollBy(0, 0.8 * pages * text.clientHeight);
  }

  return {
    async refresh(latest) {
      const outdated = latest.model.number !== status?.model.number || labels.some((label) => !latest.labels.includes(label));
      status = latest;
      setLabels(status.labels);
      showCounts(status.judgements);
      draw();
      if (outdated || !shown() || Date.now() - refilled > RENEW_MS) await refill();
    },

    key(event) {
      if (event.isComposing || event.altKey || !status) return;
      if (event.target === name) return event.key === "Escape" && stopNaming();
      // By position too, since a Chinese input method may swallow the letter.
      const key = (event.key === "Process" ? event.code.replace(/^(Key|Digit)/, "") : event.key).toLowerCase();
      if ((event.ctrlKey || event.metaKey) && key !== "z") return;
      if ((key === "enter" || key === " ") && event.target.closest("button, a")) return;
      const label = keyedLabels[LABEL_KEYS.indexOf(key)];
      const action = labels.includes(label) ? () => judge(label)
        : { enter: confirmSuggestion, " ": () => scrollText(event.shiftKey ? -1 : 1), 0: () => judge(null), z: undo, s: skip, n: startNaming }[key];
      if (!action) return;
      event.preventDefault();
      if (!event.repeat) action();
    },
  };
}

const keyed = (key, label, act, kind) => el(`button.keyed${kind}`, { onclick: oneClick(act) }, label, el("kbd", key));
