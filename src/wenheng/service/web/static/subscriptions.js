// Subscriptions, each with its pushes.
import { get, post, remove } from "./api.js";
import { headline, tag, thisMinute } from "./desk_parts.js";
import { estimate } from "./figures.js";
import { tr, tr_as } from "./messages.js";
import { button, el, fill, heading, list, number, outLink, pager, redrawing, toast, when } from "./parts.js";
import { KINDS, subscriptionForm, thresholdName } from "./subscription_form.js";

const PAGE_SIZE = 20;
const STATES = { sent: tr("Sent"), waiting: tr("Waiting"), withheld: tr("Duplicates not sent"), failed: tr("Failed"), cancelled: tr("Recalled") };
const countOf = ({ pushes }, state) => (pushes[state] ?? 0) + (state === "waiting" ? pushes.new ?? 0 : 0);

export function subscriptions(root, refreshAll) {
  const [editor, cards] = [el("div.editor"), el("div.stack")];
  let labels = [];
  // The one list of pushes that is unfolded.
  let unfolded = {};

  function unfold(which) {
    unfolded = which;
    return refreshAll();
  }

  function edit(subscription) {
    fill(editor, subscriptionForm(subscription, labels, () => {
      fill(editor);
      return refreshAll();
    }));
    editor.querySelector("input").focus();
  }

  const draw = redrawing(cards, ({ all, pushes }) =>
    all.length ? all.map((each) => card(each, pushes)) : el("p.card.empty", tr("No subscriptions yet. Make one to push your topics to a group chat or a webhook.")));

  function card(subscription, pushes) {
    const { id, name, kind, host, error } = subscription;
    const test = async () => {
      const { delivered, error } = await post(`subscriptions/${id}/test`);
      toast(delivered ? tr("The test message was delivered.") : tr("The test failed. {reason}", { reason: error }), delivered ? "" : "bad");
    };
    const unsubscribe = () => confirm(tr("Delete the subscription “{name}”? What it is still owed will not be sent.", { name }))
      && remove(`subscriptions/${id}`).then(refreshAll);
    return el("section.card.stack.wrapping",
      el("div.row", el("h2", name), el("span.hint.grow.clip", `${KINDS[kind]} · ${host}`),
        el("div.row.controls", button(tr("Send a test"), test), button(tr("Edit"), () => edit(subscription), ".quiet"), button(tr("Delete"), unsubscribe, ".quiet"))),
      el("div.row", subscription.labels.map(tag), el("span.hint.grow", threshold(subscription)),
        el("span", el("span.hint", `${tr("Precision")} `), estimate(subscription.precision)),
        el("span", el("span.hint", `${tr("Recall")} `), estimate(subscription.recall))),
      error && el("div.banner.bad", el("p", tr("Some pushes have not arrived. {reason}", { reason: error })),
        button(tr("Retry all"), () => post(`subscriptions/${id}/retry`).then(refreshAll))),
      el("div.row.states", Object.keys(STATES).map((state) => stateButton(subscription, state))),
      unfolded.id === id && [list(pushes.map(pushRow), tr("Nothing here yet.")),
        pager({ offset: unfolded.offset, size: PAGE_SIZE, total: countOf(subscription, unfolded.state) }, (offset) => unfold({ ...unfolded, offset }))]);
  }

  function stateButton(subscription, state) {
    const [{ id }, count] = [subscription, countOf(subscription, state)];
    const pressed = unfolded.id === id && unfolded.state === state;
    const toggle = () => unfold(pressed ? {} : { id, state, offset: 0 });
    const node = button(`${STATES[state]} ${number(count)}`, toggle, state === "failed" && count ? ".bad" : "");
    return Object.assign(node, { ariaPressed: pressed });
  }

  function pushRow(push) {
    const action = { withheld: tr("Send anyway"), failed: tr("Retry"), waiting: push.error && tr("Retry") }[push.state];
    const [text, { link }] = [headline(push.item), push.item];
    return el("li",
      el("div.grow", Object.assign(link ? outLink("a.clip", link, text) : el("span.clip", text), { title: text }),
        push.state === "withheld" && push.duplicate_of && el("span.hint.clip", tr("Repeats: {text}", { text: headline(push.duplicate_of) })),
        push.error && push.state !== "cancelled" && el("span.hint.bad", push.error)),
      tag(push.label),
      el("span.hint", when(push.time)),
      action && button(action, () => post(`pushes/${push.id}/send`).then(refreshAll)));
  }

  fill(root, heading(tr_as("tab", "Pushes"), button(tr("New subscription"), () => edit(null), ".primary")), editor, cards);
  return {
    async refresh(status) {
      labels = status.labels;
      const asked = unfolded;
      const all = await get("subscriptions");
      const shown = all.some(({ id }) => id === asked.id);
      const pushes = shown ? await get(`subscriptions/${asked.id}/pushes?state=${asked.state}&count=${PAGE_SIZE}&offset=${asked.offset}`) : [];
      if (asked === unfolded) draw({ all, pushes, unfolded, minute: thisMinute() });
    },
  };
}

function threshold({ threshold, cutoff }) {
  if (!cutoff) return thresholdName(threshold);
  return `${thresholdName(threshold)} · ${cutoff.verified ? tr("verified") : tr("unverified ({checks}/{needed})", cutoff)}`;
}
