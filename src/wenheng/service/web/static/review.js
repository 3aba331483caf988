// The review queue. A key moves on at once; the judgements follow to the service in order.
import { get, post, remove } from "./api.js";
import { tag } from "./desk_parts.js";
import { acting, complain, el, field, fill, list, number, outLink, percent, toast, when } from "./parts.js";
import { t } from "./wording.js";

const FETCHED = 12;
const REFILL_AT = 5;
const HISTORY_SHOWN = 6;
const LONG_TEXT = 110;
const LABEL_KEYS = [..."123456789abcdefghijklm"];

// Outlives the view, so that undo still works after a look at another tab.
const history = [];
const unsaved = new Set();
let saving = Promise.resolve();
const inOrder = (work) => (saving = saving.then(work).catch(complain));
const contentOf = (question) => question.runs.map((run) => run.text).join("");
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

export function review(root) {
  const [counts, card, past] = [el("span.hint"), el("section.card.question.stack"), el("section.card")];
  const name = el("input", { required: true, maxLength: 50 });
  const naming = el("form.card.stack", { hidden: true, onsubmit: acting(addLabel) },
    field(t.newLabel, name, t.newLabelHint),
    el("div.row", el("button.primary", t.add), el("button.quiet", { type: "button", onclick: stopNaming }, t.cancel)));
  fill(root, el("div.row", el("h1.grow", t.question), counts), card, naming, past);
  let status, queue = [], refilling = false;

  function draw() {
    fill(card, queue.length ? question(queue[0]) : emptyQueue());
    past.hidden = !history.length;
    fill(past, list(history.slice(-HISTORY_SHOWN).reverse().map(({ item, label }, place) =>
      el("li", el("span.grow.clip", contentOf(item).slice(0, 300)),
        place === 0 && keyed("Z", t.undo, undo, ".quiet"),
        label !== item.label && el("span.hint", t.corrected), tag(label)))));
  }

  function question(item) {
    const none = 1 - Object.values(item.probabilities).reduce((sum, share) => sum + share, 0);
    const choice = (label, key, share) =>
      el(`button.choice${label === item.label ? ".suggested" : ""}`, { share, onclick: () => judge(label), title: label ?? t.none },
        key && el("kbd", key.toUpperCase()), el("span.grow.clip", label ?? t.none), el("span.hint", percent(share)));
    const known = new Map(Object.entries(item.probabilities));
    return [
      el("div.row.hint",
        el("span.tag.none", { title: item.spot_check ? t.spotCheckHint : "" }, item.spot_check ? t.spotCheck : t.uncertain),
        el("span.grow", when(item.received)), item.link && outLink("a", item.link, t.openSource)),
      el(`p.text${contentOf(item).length > LONG_TEXT ? ".long" : ""}`, item.runs.map((run) => (run.marked ? el("mark", run.text) : run.text))),
      el("div.choices", status.labels.map((label, place) => choice(label, LABEL_KEYS[place], known.get(label) ?? 0)), choice(null, "0", Math.max(0, none))),
      el("div.row", keyed("Enter", t.confirm(item.label ?? t.none), () => judge(item.label), ".primary"),
        el("span.grow"), keyed("N", t.newLabel, startNaming, ".quiet")),
    ];
  }

  function emptyQueue() {
    return el("p.empty", status.items ? t.allReviewed : [t.noItems, el("a", { href: "#sources" }, t.addSource)]);
  }

  function judge(label) {
    const item = queue.shift();
    if (!item) return;
    const entry = { item, label };
    history.push(entry);
    unsaved.add(entry);
    draw();
    inOrder(async () => {
      try {
        entry.id = (await post("judgements", { id: item.id, label })).judgement;
        showCounts(++status.judgements);
      } catch (error) {
        if (history.includes(entry)) putBack(...history.splice(history.indexOf(entry), 1));
        throw error;
      } finally {
        unsaved.delete(entry);
      }
    });
    if (queue.length < REFILL_AT) refill();
  }

  function undo() {
    const entry = history.pop();
    if (!entry) return;
    putBack(entry);
    inOrder(async () => {
      if (!entry.id) return;
      await remove(`judgements/${entry.id}`);
      showCounts(--status.judgements);
    });
  }

  function putBack({ item }) {
    queue = [item, ...queue.filter(({ id }) => id !== item.id)];
    draw();
  }

  // The item on the screen stays. The rest gives way to the latest model's order.
  function refill() {
    if (refilling) return;
    refilling = true;
    return inOrder(async () => {
      const fetched = await get(`review?count=${FETCHED}`).finally(() => (refilling = false));
      const [shown] = queue;
      const taken = new Set([shown?.id, ...[...unsaved].map(({ item }) => item.id)]);
      queue = [...queue.slice(0, 1), ...fetched.filter(({ id }) => !taken.has(id))];
      if (!shown) draw();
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
    status.labels = await post("labels", { label });
    stopNaming();
    judge(label);
    toast(t.labelAdded(label));
  }

  function showCounts(judgements) {
    counts.textContent = [t.judged(number(judgements)), status.model.training ? t.training : t.learned(when(status.model.trained))].join(" · ");
  }

  return {
    async refresh(latest) {
      const retrained = latest.model.number !== status?.model.number;
      status = latest;
      showCounts(status.judgements);
      if (retrained || !queue.length) await refill();
    },

    key(event) {
      if (event.isComposing || event.altKey || !status) return;
      if (event.target === name) return event.key === "Escape" && stopNaming();
      // By position too, since a Chinese input method may swallow the letter.
      const key = (event.key === "Process" ? event.code.replace(/^(Key|Digit)/, "") : event.key).toLowerCase();
      if ((event.ctrlKey || event.metaKey) && key !== "z") return;
      const confirms = key === "enter" || key === " ";
      if (confirms && event.target.closest("button, a:not(#tabs a)")) return;
      const label = status.labels[LABEL_KEYS.indexOf(key)];
      const action = confirms ? () => judge(queue[0]?.label)
        : label !== undefined ? () => judge(label)
        : { 0: () => judge(null), z: undo, n: startNaming }[key];
      if (!action) return;
      event.preventDefault();
      if (!event.repeat) action();
    },
  };
}

const keyed = (key, label, onclick, kind) => el(`button.keyed${kind}`, { onclick }, label, el("kbd", key));
