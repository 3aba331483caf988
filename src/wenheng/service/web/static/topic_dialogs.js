// Making, changing and looking into a topic. A dialog lies outside the cards, which are redrawn.
import { get, patch, post, remove } from "./api.js";
import { tr } from "./messages.js";
import { button, el, field, fill, list, option, pager, toast } from "./parts.js";

const PAGE_SIZE = 20;
export const nameInput = (properties) => el("input", { required: true, maxLength: 50, ...properties });

export function addTopic(root, refreshAll) {
  const name = nameInput();
  const { form, show } = dialog(root, tr("New topic"), refreshAll);
  show(form(field(tr("Name"), name, tr("It is learned from the items that you give it, under Review or Items.")),
    el("button.primary", tr("Add")), () => post("labels", { label: name.value })));
}

export function editTopic(root, label, others, refreshAll) {
  const name = nameInput({ value: label });
  const target = el("select", { required: true }, option("", ""), others.map((other) => option(other, other)));
  const { form, show } = dialog(root, label, refreshAll);
  const merge = () =>
    confirm(tr("Merge “{name}” into “{other}”? This cannot be undone.", { name: label, other: target.value })) &&
    patch("labels", { label, to: target.value, merge: true });
  const erase = () =>
    confirm(tr("Delete “{name}”? This cannot be undone.", { name: label })) &&
    remove(`labels?${new URLSearchParams({ label, with_examples: true })}`);
  show(
    form(field(tr("Name"), name), el("button.primary", tr("Rename")), () => patch("labels", { label, to: name.value })),
    others.length > 0 && form(field(tr("Merge into"), target, tr("Its items, judgements and subscriptions go to that topic.")), el("button", tr("Merge")), merge),
    form(el("p.hint", tr("If you delete it, its items stay. They and its judgements become off topic.")), el("button.bad", tr("Delete")), erase));
}

export async function showExamples(root, label, chosen_by) {
  const page = el("div.stack");
  const go = async (offset) => {
    const { total, texts } = await get(`labels/examples?${new URLSearchParams({ label, chosen_by, offset, count: PAGE_SIZE })}`);
    fill(page, list(texts.map((text) => el("li", el("span.grow.lines", text))), ""), pager({ offset, size: PAGE_SIZE, total }, go));
  };
  await go(0);
  dialog(root, label).show(
    chosen_by === "program" && el("p.hint", tr("The program chose these to start the topic from. They count in no figure and are not exported. A judgement of one takes its place.")),
    page);
}

// A form's work closes the dialog, unless it gives false. A toast would lie behind the dialog, so
// what goes wrong is shown inside it.
function dialog(root, title, refreshAll) {
  const problem = el("p.bad", { role: "alert", hidden: true });
  const node = el("dialog.card", { ariaLabel: title, onclose: () => node.remove() });
  const submitting = (work) => async (event) => {
    event.preventDefault();
    event.submitter.disabled = true;
    try {
      if ((await work()) === false) return;
      node.close();
      toast(tr("The topics are updated."));
      await refreshAll();
    } catch (error) {
      Object.assign(problem, { textContent: error.message, hidden: false });
    } finally {
      event.submitter.disabled = false;
    }
  };
  return {
    form: (content, control, work) => el("form.action", { onsubmit: submitting(work) }, content, control),
    show(...content) {
      const close = button(tr("Close"), () => node.close(), ".quiet");
      fill(node, el("div.stack", el("div.row", el("h2.grow", title), close), problem, ...content));
      root.append(node);
      node.showModal();
      node.querySelector("input")?.select();
    },
  };
}
