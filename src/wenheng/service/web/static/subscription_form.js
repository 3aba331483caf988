// Makes or changes a subscription. A stored address or secret never comes back to the page.
import { patch, post } from "./api.js";
import { acting, button, el, field, option, percent } from "./parts.js";
import { t } from "./wording.js";

const PRECISIONS = [0.8, 0.85, 0.9, 0.95];

export function subscriptionForm(existing, labels, close) {
  const start = existing ?? { name: "", labels: labels.length === 1 ? labels : [], threshold: "mean", kind: "dingtalk" };
  const placeholder = existing ? t.unchanged : "";
  const precisions = [...new Set([...PRECISIONS, start.threshold])].filter(Number.isFinite);

  const name = el("input", { value: start.name, required: true, maxLength: 50 });
  const boxes = labels.map((value) => el("input", { type: "checkbox", value, checked: start.labels.includes(value) }));
  const threshold = el("select", { value: start.threshold },
    Object.entries(t.thresholds).map(([value, label]) => option(value, label)),
    precisions.map((value) => option(value, t.wanted(percent(value)))));
  const kind = el("select", { value: start.kind, onchange: adapt }, Object.entries(t.kinds).map(([value, label]) => option(value, label)));
  const url = el("input", { type: "url", required: !existing, autocomplete: "off", placeholder: placeholder || "https://" });
  const secret = el("input", { type: "password", autocomplete: "new-password", placeholder: existing?.signed ? placeholder : "" });
  const secretField = field(t.secret, secret, t.secretHint);

  function adapt() {
    secretField.hidden = kind.value === "wecom";
    secret.required = kind.value === "webhook" && !existing?.signed;
  }

  async function save() {
    const terms = {
      name: name.value,
      labels: boxes.filter((box) => box.checked).map((box) => box.value),
      threshold: Number(threshold.value) || threshold.value,
      kind: kind.value,
      url: url.value || undefined,
      secret: secretField.hidden ? "" : secret.value || undefined,
    };
    if (!terms.labels.length) throw new Error(t.chooseLabel);
    await (existing ? patch(`subscriptions/${existing.id}`, terms) : post("subscriptions", terms));
    await close();
  }

  adapt();
  return el("form.card.stack", { onsubmit: acting(save) },
    el("div.fields",
      field(t.name, name, t.nameHint),
      el("fieldset", el("legend", t.tabs.topics), el("div.row", boxes.map((box) => el("label.check", box, box.value)))),
      field(t.destination, kind),
      field(t.threshold, threshold, t.thresholdHint),
      field(t.address, url, t.addressHint),
      secretField),
    el("div.row", el("button.primary", t.save), button(t.cancel, close, ".quiet")));
}
