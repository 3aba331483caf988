// A task before it starts: its inputs, with their first rows, and its few settings.
import { post } from "./api.js";
import { dropZone } from "./drop_zone.js";
import { tr } from "./messages.js";
import { button, el, field, fill, heading } from "./parts.js";
import { columnChoice, preview, tick } from "./preview.js";
import { state } from "./state.js";

export async function start(order) {
  const job = await post("jobs", order);
  state.orders[job] = structuredClone(order);
  location.hash = `${order.task}/${job}`;
}

export function setUp(task) {
  const order = (state.drafts[task.name] ??= { task: task.name, inputs: {}, settings: {} });
  const settings = el("div.card.fields", { hidden: true });
  const reading = {};
  post(`tasks/${task.name}/expect`);

  function drawSettings(columns) {
    for (const { option, kind } of task.settings) {
      if (kind === "column" && !columns.includes(order.settings[option])) delete order.settings[option];
    }
    fill(settings, task.settings.map((setting) => control(setting, order.settings, columns)));
    settings.hidden = !settings.children.length;
  }

  function section(slot) {
    const node = el("section.card.stack");
    const take = (pile) => {
      // The example's other inputs would not fit the user's texts.
      const leavesExample = !slot.option && order.isExample;
      if (leavesExample) Object.assign(order, { inputs: {}, isExample: false });
      if (pile) order.inputs[slot.option] = { ...pile };
      else delete order.inputs[slot.option];
      if (!slot.option) state.dropped = pile;
      if (leavesExample) root.replaceWith(setUp(task));
      else draw();
    };
    function draw() {
      const input = order.inputs[slot.option];
      const rows = el("div.stack", input && el("progress"));
      const read = () => (reading[slot.option] = preview(rows, slot, input, read).then((columns) => slot.option || drawSettings(columns)));
      fill(node,
        el("h2", slot.title, !slot.required && el("span.hint", " ", tr("(optional)"))),
        dropZone(take, { name: input && (input.name ?? tr("Example (model-written)")), onClear: () => take(null) }),
        input && rows);
      if (input) read();
    }
    draw();
    return node;
  }

  // A preview may yet have to choose a sheet or a column.
  const begin = () => Promise.all(Object.values(reading)).then(() => start(order));
  const root = el("div.stack",
    heading(task.title, el("a.button.quiet", { href: "#" }, tr("All tasks"))),
    el("p.hint", task.hint),
    task.slots.map(section),
    settings,
    el("div.go", button(tr("Start"), begin, ".primary")));
  return root;
}

function control({ option, title, kind }, values, columns) {
  const set = (value) => (value ? (values[option] = value) : delete values[option]);
  if (kind === "tick") return tick(title, values[option], set);
  if (kind === "column") return columns.length > 1 && columnChoice(title, columns, values[option], set, tr("(none)"));
  const oninput = ({ target }) => set(Math.round(target.valueAsNumber));
  return field(title, el("input", { type: "number", min: 1, value: values[option] ?? "", placeholder: tr("Automatic"), oninput }));
}
