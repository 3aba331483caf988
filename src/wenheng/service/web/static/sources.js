// Where items come from, and the latest of them.
import { get, post, remove } from "./api.js";
import { headline } from "./desk_parts.js";
import { acting, button, el, fill, heading, list, number, option, redrawing, toast, when } from "./parts.js";
import { t } from "./wording.js";

const POLL_MINUTES = [1, 5, 10, 30, 60];

export function sources(root, refreshAll) {
  const [feeds, latest, total] = [el("div"), el("div"), el("span.hint")];

  const drawFeeds = redrawing(feeds, (all) => all.length > 0 && list(all.map((feed) =>
    el("li",
      el("div.grow", el("span.clip", feed.title || feed.host),
        el("span.hint", t.feedLine(feed.host, feed.minutes, number(feed.items), when(feed.polled))),
        feed.error && el("p.hint.bad", t.reason(feed.error))),
      button(t.pollNow, () => post(`feeds/${feed.id}/poll`).then(refreshAll)),
      button(t.delete, () => confirm(t.confirmDelete(feed.title || feed.host)) && remove(`feeds/${feed.id}`).then(refreshAll), ".quiet")))));

  const drawLatest = redrawing(latest, ({ items, labels }) => list(items.map((item) => {
    const correct = async () => {
      await post("judgements", { id: item.id, label: choice.value || null });
      choice.blur();
      await refreshAll();
    };
    const choice = el("select", { value: item.label ?? "", onchange: acting(correct), ariaLabel: t.tabs.topics },
      labels.map((label) => option(label, label)), option("", t.none));
    return el("li", el("div.grow", headline(item)),
      item.pushes.some(({ state }) => state === "sent") && el("span.hint.good", t.states.sent),
      item.judged && el("span.hint", t.reviewed), choice);
  }), t.nothingHere));

  fill(root, heading(t.tabs.sources),
    el("section.card.stack", el("h2", t.feeds), feeds, feedForm(refreshAll), el("p.hint", t.feedsHint)),
    el("section.card.stack", el("h2", t.upload), uploadForm(refreshAll), el("p.hint", t.uploadHint)),
    el("section.card.stack", el("div.row", el("h2.grow", t.latest), total), latest));
  return {
    async refresh({ items, labels }) {
      total.textContent = t.total(number(items));
      drawFeeds(await get("feeds"));
      const newest = await get("items?count=30");
      // Not under the hand of someone who is correcting a label.
      if (!latest.contains(document.activeElement)) drawLatest({ items: newest, labels });
    },
  };
}

function feedForm(refreshAll) {
  const url = el("input.grow", { type: "url", required: true, placeholder: "https://example.com/feed.xml", ariaLabel: t.address });
  const minutes = el("select", { value: 10, ariaLabel: t.every(10) }, POLL_MINUTES.map((count) => option(count, t.every(count))));
  const add = async () => {
    await post("feeds", { url: url.value, minutes: Number(minutes.value) });
    url.value = "";
    await refreshAll();
  };
  return el("form.row", { onsubmit: acting(add) }, url, minutes, el("button.primary", t.add));
}

function uploadForm(refreshAll) {
  const push = el("input", { type: "checkbox" });
  const choose = el("button", { type: "button", onclick: () => file.click() }, t.chooseFile);
  const file = el("input", { type: "file", hidden: true, onchange: acting(upload) });
  async function upload() {
    const body = new FormData();
    body.append("file", file.files[0]);
    file.value = "";
    Object.assign(choose, { disabled: true, textContent: t.uploading });
    const receipt = await post(`upload?push=${push.checked}`, body)
      .finally(() => Object.assign(choose, { disabled: false, textContent: t.chooseFile }));
    toast(t.uploaded(number(receipt.received), number(receipt.new)));
    await refreshAll();
  }
  return el("div.row", choose, file, el("label.check", push, t.pushUpload));
}
