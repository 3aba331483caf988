// The first rows of an input, and the choices of how it is read.
import { post } from "./api.js";
import { tr } from "./messages.js";
import { el, field, fill, option } from "./parts.js";

export const tick = (title, checked, onChange) =>
  el("label.check", el("input", { type: "checkbox", checked: Boolean(checked), onchange: ({ target }) => onChange(target.checked) }), title);

const choice = (title, options, value, onChange) =>
  field(title, el("select", { onchange: ({ target }) => onChange(target.value || null), value: value ?? "" }, options));

export const columnChoice = (title, columns, value, onChange, unset) =>
  choice(title, [option("", unset), ...columns.map((name) => option(name, name))], value, onChange);

// Draws into `node`, and gives the columns. The user's choices go into `input`.
export async function preview(node, slot, input, onChange) {
  const offers = (name) => name in slot.choices;
  const change = (changes) => onChange(Object.assign(input, changes));
  const afresh = { text: [], id: null, label: null };
  const request = JSON.stringify(input);
  const shown = await post("preview", { input, by_line: slot.by_line, of_names: slot.of_names, choices: Object.keys(slot.choices) }).catch((error) => ({ error }));
  if (request !== JSON.stringify(input)) return shown.columns ?? []; // A later choice is on its way.
  if (shown.error) {
    fill(node, el("p.banner.bad", { role: "alert" }, shown.error.message));
    return [];
  }
  Object.assign(input, shown.input);
  const { columns, text, sheets } = shown;
  // Otherwise a second input would follow the choices of the first.
  if (slot.option && offers("text") && columns.length) input.text = text;
  const toggle = (name) => (on) => change({ text: columns.filter((each) => (each === name ? on : text.includes(each))) });
  const sheetOptions = [...sheets.map((name) => option(name, name)), option("*", tr("All sheets"))];
  const used = (name) => ({ className: text.includes(name) ? "used" : "" });
  fill(node,
    offers("sheet") && sheets.length > 1 && el("div.fields",
      choice(tr("Which of the {count} sheets", { count: sheets.length }), sheetOptions, input.sheet ?? shown.sheet, (sheet) => change({ ...afresh, sheet }))),
    sheets.length > 1 && input.sheet && input.sheet !== "*" && el("p.banner", tr("Only the sheet “{sheet}” is read. You can choose another, or all of them.", { sheet: shown.sheet })),
    shown.is_guess && el("p.banner", tr("Several columns hold text. Check that the right ones are ticked.")),
    columns.length > 0 && offers("text") && el("p.hint", tr("The first rows. The ticked columns are read as the text.")),
    el("div.scrolls", el("table.preview",
      columns.length > 0 && el("thead", el("tr", columns.map((name) =>
        el("th", used(name), offers("text") ? tick(name, text.includes(name), toggle(name)) : name)))),
      el("tbody", shown.rows.map((row) => el("tr", row.map((cell, place) => el("td", { ...used(columns[place]), title: cell }, cell))))))),
    el("div.fields",
      offers("label") && columns.length > 1 && columnChoice(tr("Labels are in"), columns, input.label ?? shown.label, (label) => change({ label: label ?? "" }), tr("(none)")),
      offers("id") && columns.length > 1 && columnChoice(tr("Name rows by"), columns, input.id, (id) => change({ id }), tr("Automatic")),
      offers("header") && columns.length > 0 && tick(tr("The first row is a header"), shown.has_header, (header) => change({ ...afresh, header })),
      offers("lines") && !columns.length && tick(tr("Each line is a text of its own"), input.lines, (lines) => change({ lines }))));
  return columns;
}
