// Makes or changes a subscription. A stored address or secret never comes back to the page.
import { patch, post } from "./api.js";
import { tr } from "./messages.js";
import { acting, button, el, field, option, percent } from "./parts.js";

const PRECISIONS = [0.8, 0.85, 0.9, 0.95];
const BOT_ADDRESSES = { dingtalk: "://oapi.dingtalk.com/robot/", wecom: "://qyapi.weixin.qq.com/cgi-bin/webhook/", feishu: "/open-apis/bot/" };
const THRESHOLDS = { all: tr("Every item of the topic"), mean: tr("Above the topic's mean score") };

export const KINDS = { dingtalk: tr("DingTalk"), wecom: tr("WeCom"), feishu: tr("Feishu"), webhook: "Webhook" };
export const thresholdName = (value) => THRESHOLDS[value] ?? tr("Aim for {share} precision", { share: percent(value) });

export function subscriptionForm(existing, labels, close) {
  const start = existing ?? { name: "", labels: labels.length === 1 ? labels : [], threshold: "all", kind: "dingtalk" };
  const placeholder = existing ? tr("Leave empty to keep it") : "";
  const precisions = [...new Set([...PRECISIONS, start.threshold])].filter(Number.isFinite);

  const name = el("input", { value: start.name, required: true, maxLength: 50 });
  const boxes = labels.map((value) => el("input", { type: "checkbox", value, checked: start.labels.includes(value) }));
  const threshold = el("select", { value: start.threshold },
    [...Object.keys(THRESHOLDS), ...precisions].map((value) => option(value, thresholdName(value))));
  const kind = el("select", { value: start.kind, onchange: adapt }, Object.entries(KINDS).map(([value, label]) => option(value, label)));
  const url = el("input", { type: "url", required: !existing, autocomplete: "off", oninput: recognise, placeholder: placeholder || "https://" });
  const secret = el("input", { type: "password", autocomplete: "new-password", placeholder: existing?.signed ? placeholder : "" });
  const secretField = field(tr("Signing secret"), secret, tr("A webhook needs one; a bot only if it checks signatures."));

  function recognise() {
    kind.value = Object.keys(BOT_ADDRESSES).find((bot) => url.value.includes(BOT_ADDRESSES[bot])) ?? kind.value;
    adapt();
  }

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
    if (!terms.labels.length) throw new Error(tr("Choose at least one topic."));
    await (existing ? patch(`subscriptions/${existing.id}`, terms) : post("subscriptions", terms));
    await close();
  }

  adapt();
  return el("form.card.stack", { onsubmit: acting(save) },
    el("div.fields",
      field(tr("Name"), name, tr("Heads each message. Include the bot's keyword, if it has one.")),
      el("fieldset", el("legend", tr("Topics")), el("div.row", boxes.map((box) => el("label.check", box, box.value)))),
      field(tr("Destination"), kind),
      field(tr("Threshold"), threshold, tr("A precision takes effect as you judge spot checks.")),
      field(tr("Address"), url, tr("Once it is saved, only its host is shown.")),
      secretField),
    el("div.row", el("button.primary", tr("Save")), button(tr("Cancel"), close, ".quiet")));
}
