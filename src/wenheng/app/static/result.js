// A job while it runs, and then its report, its downloads and, for topics, their names.
import { get, post, remove } from "./api.js";
import { dropZone } from "./drop_zone.js";
import { tr } from "./messages.js";
import { button, el, fill, heading } from "./parts.js";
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
    const download = (kind, file, title) =>
      el(`a.button${kind}`, { href: `/results/${job}/${file}`, download: `${task.title}.${file.split(".")[1]}` }, title);
    fill(root,
      heading(task.title, download(".primary", "workbook.xlsx", tr("Download the workbook")), download("", "report.html", tr("Download the report")),
        back(), el("a.button.quiet", { href: "#" }, tr("All tasks"))),
      status.state === "incomplete" && el("p.banner", { role: "alert" }, tr("Some files could not be read. The report names them.")),
      status.topics?.length > 0 && state.orders[job] && renaming(status.topics, state.orders[job]),
      el("iframe", { src: `/results/${job}/report.html`, title: tr("Report") }));
  }

  follow().catch((error) => fill(root, failure(error.message)));
  return root;
}

function renaming(topics, order) {
  const boxes = topics.map(({ topic }) => el("input", { value: topic, maxLength: 100, ariaLabel: topic }));
  const names = () => topics.map(({ found_as }, place) => ({ topic: boxes[place].value.trim(), found_as }));
  const apply = async (pile) => {
    // Dates and groups are then the other file's, if it has such columns.
    const { columns } = await post("preview", { input: pile, by_line: true, choices: [] });
    const settings = Object.entries(order.settings).filter(([, value]) => typeof value !== "string" || columns.includes(value));
    await start({ ...order, names: names(), apply_to: pile, settings: Object.fromEntries(settings) });
  };
  return el("details.card.renaming",
    el("summary", tr("Rename the topics, or apply them to another file")),
    el("div.stack",
      el("p.hint", tr("Two topics with the same name are merged. A topic with no name is deleted.")),
      el("div.fields", topics.map(({ keywords }, place) => el("label", boxes[place], el("span.hint.clip", keywords.join(" · "))))),
      el("div.row", button(tr("Use these names"), () => start({ ...order, names: names() }), ".primary")),
      dropZone(apply, { prompt: tr("Drop another file here to sort its texts into these topics") })));
}
