// A job while it runs, and then its report, its downloads and, for topics, their names.
import { get, remove } from "./api.js";
import { dropZone } from "./drop_zone.js";
import { tr } from "./messages.js";
import { button, el, fill, heading } from "./parts.js";
import { preview } from "./preview.js";
import { start } from "./set_up.js";
import { state } from "./state.js";

export function result(task, job) {
  const root = el("div.stack");
  const back = () => el("a.button", { href: `#${task.name}` }, tr("Back"));
  const failure = (message) => [heading(task.title, back()), el("p.banner.bad", { role: "alert" }, message)];

  async function follow() {
    const [step, bar, clock, began] = [el("strong", tr("Starting")), el("progress"), el("span.hint"), Date.now()];
    const cancel = () => remove(`jobs/${job}`).then(() => location.replace(`#${task.name}`));
    fill(root, heading(task.title), el("div.card.stack.working", { role: "status" }, step, bar, clock, button(tr("Cancel"), cancel)));
    let status;
    while ((status = await get(`jobs/${job}`)).state === "running") {
      if (!root.isConnected) return;
      step.textContent = status.step ?? step.textContent;
      if (status.share === null) bar.removeAttribute("value");
      else bar.value = status.share;
      clock.textContent = tr("{seconds} s so far", { seconds: Math.round((Date.now() - began) / 1000) });
    }
    if (status.state === "cancelled") return fill(root, failure(tr("It was cancelled.")));
    if (status.state === "failed") return fill(root, failure(status.problem || tr("It stopped early, perhaps for lack of memory.")));
    const order = state.orders[job];
    // Named after what it is about, so that downloads can be told apart.
    const subject = (order?.inputs[task.later?.option] ?? order?.inputs[""])?.name?.replace(/\.\w+$/, "");
    const download = (kind, file, title) =>
      el(`a.button${kind}`, { href: `/results/${job}/${file}`, download: `${[subject, task.title].filter(Boolean).join("-")}.${file.split(".")[1]}` }, title);
    root.classList.add("result");
    fill(root,
      el("div.row", back(), el("a.button.quiet", { href: "#" }, tr("All tasks")),
        el("div.row.downloads", download("", "report.html", tr("Download the report")), download(".primary", "workbook.xlsx", tr("Download the workbook")))),
      status.topics?.length > 0 && order && renaming(status.topics, order, task.later),
      report(job));
  }

  follow().catch((error) => fill(root, failure(error.message)));
  return root;
}

// It reopens where it was, so that a reload does not show names that were hidden.
function report(job) {
  const frame = el("iframe", { src: `/results/${job}/report.html${state.places[job] ?? ""}`, title: tr("Report") });
  window.onmessage = ({ source, data }) => {
    if (source === frame.contentWindow && /^(#[\w-]*)?$/.test(data)) state.places[job] = data;
  };
  return frame;
}

function renaming(topics, order, slot) {
  const boxes = topics.map(({ topic }) => el("input", { value: topic, maxLength: 100, ariaLabel: topic }));
  const names = () => topics.map(({ found_as }, place) => ({ topic: boxes[place].value.trim(), found_as }));
  const other = el("div.stack");
  const zone = (name) => dropZone(take, { name, prompt: tr("Drop another file here to sort its texts into these topics") });
  function take(input) {
    const rows = el("div.stack", el("progress"));
    let reading;
    const read = () => (reading = preview(rows, slot, input, read));
    const apply = async () => {
      // Dates and groups are then the other file's, if it has such columns.
      const columns = await reading;
      const settings = Object.entries(order.settings).filter(([, value]) => typeof value !== "string" || columns.includes(value));
      await start({ ...order, names: names(), inputs: { ...order.inputs, [slot.option]: input }, settings: Object.fromEntries(settings) });
    };
    fill(other, zone(input.name), rows, el("div.row", button(tr("Sort these texts"), apply, ".primary")));
    read();
  }
  fill(other, zone());
  return el("details.card.renaming",
    el("summary", tr("Rename the topics, or apply them to another file")),
    el("div.stack",
      el("p.hint", tr("Two topics with the same name are merged. A topic with no name is deleted.")),
      el("div.fields", topics.map(({ keywords }, place) => el("label", boxes[place], el("span.hint.clip", keywords.join(" · "))))),
      el("div.row", button(tr("Use these names"), () => start({ ...order, names: names() }), ".primary")),
      other));
}
