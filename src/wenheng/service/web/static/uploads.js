// The card that takes files.
import { post } from "./api.js";
import { tr } from "./messages.js";
import { acting, el, toast } from "./parts.js";

export function uploads(refreshAll) {
  const push = el("input", { type: "checkbox" });
  const choose = el("button", { type: "button", onclick: () => file.click() }, tr("Choose a file…"));
  const file = el("input", { type: "file", hidden: true, onchange: acting(upload) });

  async function upload() {
    const body = new FormData();
    body.append("file", file.files[0]);
    const path = `upload?push=${push.checked}`;
    file.value = "";
    push.checked = false;
    Object.assign(choose, { disabled: true, textContent: tr("Uploading…") });
    const receipt = await post(path, body).finally(() => Object.assign(choose, { disabled: false, textContent: tr("Choose a file…") }));
    toast(tr("Items read: {received}. New: {new}.", receipt));
    await refreshAll();
  }

  const node = el("section.card.stack", el("h2", tr("Upload a file")),
    el("div.row", choose, file, el("label.check", push, tr("The next file is news: push it too"))),
    el("p.hint", tr("A CSV, Excel or JSONL table, a document, or a .txt file with an item on each line, of up to 16 MB.")));
  return { node, async refresh() {} };
}
