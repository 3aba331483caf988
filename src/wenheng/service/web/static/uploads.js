// The card that takes files, and lists what was read from each.
import { get, post, remove } from "./api.js";
import { itemsLink, listed, thisMinute } from "./desk_parts.js";
import { tr, tr_plural } from "./messages.js";
import { acting, button, el, field, fill, list, pager, redrawing, toast, when } from "./parts.js";

const PAGE_SIZE = 5;

export function uploads(refreshAll) {
  const push = el("input", { type: "checkbox" });
  const [sheet, columns] = [el("input"), el("input")];
  const choose = el("button", { type: "button", onclick: () => file.click() }, tr("Choose a file…"));
  const file = el("input", { type: "file", hidden: true, onchange: acting(upload) });
  const [refusal, past] = [el("p.bad", { role: "alert", hidden: true }), el("div.stack")];
  const choices = el("details", el("summary.hint", tr("Name the sheet or the columns")),
    el("div.fields", field(tr("Sheet"), sheet, tr("By default, every sheet that holds texts.")),
      field(tr("Text columns"), columns, tr("With commas between them. Of several, the first is the title."))));
  const form = el("form.stack", { onsubmit: (event) => event.preventDefault() },
    el("div.row", choose, file, el("label.check", push, tr("The next file is news: push it too"))),
    refusal,
    el("p.hint", tr("A CSV, Excel or JSONL table, a document, or a .txt file with an item on each line, of up to 16 MB.")),
    el("p.hint", tr("Its items take the date of the upload, whatever dates the file holds.")),
    choices);
  let offset = 0;

  async function upload() {
    const body = new FormData();
    body.append("file", file.files[0]);
    const query = new URLSearchParams({ push: push.checked, sheet: sheet.value.trim() });
    for (const name of columns.value.split(/[,，、]/)) if (name.trim()) query.append("text_column", name.trim());
    // Each choice is for this file alone. Only a refusal keeps the names, to be corrected.
    [file.value, push.checked] = ["", false];
    refusal.hidden = true;
    Object.assign(choose, { disabled: true, textContent: tr("Uploading…") });
    try {
      toast(tr("Items read: {received}. New: {new}.", await post(`upload?${query}`, body)));
      form.reset();
    } catch (error) {
      fill(Object.assign(refusal, { hidden: false }), error.message);
      choices.open ||= error.status === 422;
    }
    Object.assign(choose, { disabled: false, textContent: tr("Choose a file…") });
    await turnTo(0);
  }

  function turnTo(to) {
    offset = to;
    return refreshAll();
  }

  function row({ id, name, time, received, items, tables, notes }) {
    const question = tr_plural(
      "Delete “{name}” and its {count} item for good? What was learned from it is lost too.",
      "Delete “{name}” and its {count} items for good? What was learned from them is lost too.", items, { name });
    return el("li",
      el("div.grow", el("span.clip", name),
        el("p.hint", itemsLink(tr("{items} stored of {received} read", { items, received }), { source: `upload:${id}` }), " · ", when(time)),
        tables.filter((table) => table.text_columns.length).map((table) => el("p.hint", reading(table, name))),
        notes.map((note) => el("p.hint", note))),
      button(tr("Delete"), () => confirm(question) && remove(`uploads/${id}`).then(refreshAll), ".quiet"));
  }

  const draw = redrawing(past, ({ total, uploads }) =>
    total > 0 && [list(uploads.map(row)), pager({ offset, size: PAGE_SIZE, total }, turnTo)]);

  return {
    node: el("section.card.stack", el("h2", tr("Upload a file")), form, past),
    async refresh() {
      const page = await get(`uploads?count=${PAGE_SIZE}&offset=${offset}`);
      if (offset && !page.uploads.length) return turnTo(offset - PAGE_SIZE);
      draw({ ...page, minute: thisMinute() });
    },
  };
}

const reading = ({ name, items, text_columns, id_column, link_column, unread_columns }, file) => [
  name !== file && tr_plural("{name}: {count} item", "{name}: {count} items", items, { name: name.replace(file, "") }),
  tr("Text: {columns}", { columns: listed(text_columns) }),
  id_column && tr("Id: {column}", { column: id_column }),
  link_column && tr("Link: {column}", { column: link_column }),
  unread_columns.length && tr("Not read: {columns}", { columns: listed(unread_columns) }),
].filter(Boolean).join(" · ");
