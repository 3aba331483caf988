// Subscriptions, each with its pushes.
import { get, post, remove } from "./api.js";
import { estimate, headline, tag } from "./desk_parts.js";
import { button, el, fill, heading, list, number, percent, redrawing, toast, when } from "./parts.js";
import { subscriptionForm } from "./subscription_form.js";
import { t } from "./wording.js";

const STATES = ["sent", "waiting", "withheld", "failed"];

export function subscriptions(root, refreshAll) {
  const [editor, cards] = [el("div", { hidden: true }), el("div.stack")];
  let labels = [];
  // The one list of pushes that is unfolded.
  let unfolded = {};

  function edit(subscription) {
    editor.hidden = false;
    fill(editor, subscriptionForm(subscription, labels, () => {
      editor.hidden = true;
      fill(editor);
      return refreshAll();
    }));
    editor.querySelector("input").focus();
  }

  const draw = redrawing(cards, ({ all, pushes }) =>
    all.length ? all.map((each) => card(each, pushes)) : el("p.card.empty", t.noSubscriptions));

  function card(subscription, pushes) {
    const { id, name, kind, host, error } = subscription;
    const test = async () => {
      const { delivered, error } = await post(`subscriptions/${id}/test`);
      toast(delivered ? t.testDelivered : t.testFailed(t.reason(error)), delivered ? "" : "bad");
    };
    const unsubscribe = () => confirm(t.confirmDelete(name)) && remove(`subscriptions/${id}`).then(refreshAll);
    return el("section.card.stack",
      el("div.row", el("h2", name), el("span.hint.grow.clip", `${t.kinds[kind]} · ${host}`),
        button(t.test, test), button(t.edit, () => edit(subscription), ".quiet"), button(t.delete, unsubscribe, ".quiet")),
      el("div.row", subscription.labels.map(tag), el("span.hint.grow", threshold(subscription)),
        el("span", el("span.hint", `${t.precision} `), estimate(subscription.precision)),
        el("span", el("span.hint", `${t.recall} `), estimate(subscription.recall))),
      error && el("div.banner.bad", el("p", t.deliveryFailed(t.reason(error))),
        button(t.retryAll, () => post(`subscriptions/${id}/retry`).then(refreshAll))),
      el("div.row.states", STATES.map((state) => stateButton(subscription, state))),
      unfolded.id === id && list(pushes.map(pushRow), t.nothingHere));
  }

  function stateButton({ id, pushes }, state) {
    const count = (pushes[state] ?? 0) + (state === "waiting" ? pushes.new ?? 0 : 0);
    const pressed = unfolded.id === id && unfolded.state === state;
    const toggle = () => {
      unfolded = pressed ? {} : { id, state };
      return refreshAll();
    };
    const node = button(`${t.states[state]} ${number(count)}`, toggle, state === "failed" && count ? ".bad" : "");
    return Object.assign(node, { ariaPressed: pressed });
  }

  function pushRow(push) {
    const action = { withheld: t.release, failed: t.retry, waiting: push.error && t.retry }[push.state];
    return el("li", tag(push.label),
      el("div.grow", headline(push.item),
        push.state === "withheld" && el("span.hint.clip", t.repeats(push.duplicate_of.title || push.duplicate_of.text)),
        push.error && el("span.hint.bad", t.reason(push.error))),
      el("span.hint", when(push.time)),
      action && button(action, () => post(`pushes/${push.id}/send`).then(refreshAll)));
  }

  fill(root, heading(t.tabs.subscriptions, button(t.newSubscription, () => edit(null), ".primary")), editor, cards);
  return {
    async refresh(status) {
      labels = status.labels;
      const asked = unfolded;
      const all = await get("subscriptions");
      const shown = all.some(({ id }) => id === asked.id);
      const pushes = shown ? await get(`subscriptions/${asked.id}/pushes?state=${asked.state}`) : [];
      if (asked === unfolded) draw({ all, pushes, unfolded, minute: Math.floor(Date.now() / 60000) });
    },
  };
}

function threshold({ threshold, cutoff }) {
  if (!cutoff) return t.thresholds[threshold];
  return `${t.wanted(percent(threshold))} · ${cutoff.verified ? t.verified : t.unverified(cutoff.checks, cutoff.needed)}`;
}
