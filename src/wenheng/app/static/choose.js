// The start: drop something, and pick a task.
import { post } from "./api.js";
import { dropZone } from "./drop_zone.js";
import { tr } from "./messages.js";
import { button, el, fill } from "./parts.js";
import { state } from "./state.js";

export function choose(tasks) {
  const holder = el("div");
  const hold = (pile) => {
    state.dropped = pile;
    fill(holder, dropZone(hold, { name: pile?.name, onClear: () => hold(null) }));
  };
  hold(state.dropped);
  return el("div.stack",
    el("h1", tr("1. Add your texts")),
    holder,
    el("p.hint", tr("Excel, CSV, Word, PDF, web pages or plain text. Nothing leaves this computer.")),
    el("h1", tr("2. Pick a task")),
    el("div.tasks", tasks.map(card)));
}

function card(task) {
  const go = (draft) => {
    state.drafts[task.name] = draft;
    location.hash = task.name;
  };
  // A draft is kept for as long as it is of the same files.
  const pick = () => {
    const draft = state.drafts[task.name];
    const isCurrent = draft && !draft.isExample && draft.inputs[""]?.pile === state.dropped?.pile;
    go(isCurrent ? draft : { task: task.name, inputs: state.dropped ? { "": { ...state.dropped } } : {}, settings: {} });
  };
  const tryExample = async () => go({ ...(await post(`tasks/${task.name}/example`)), isExample: true });
  return el("div.card.task",
    el("button.pick", { type: "button", onclick: pick }, el("strong", task.title), el("span.hint", task.hint)),
    button(tr("Try an example"), tryExample, ".quiet"));
}
