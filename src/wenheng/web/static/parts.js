// Building blocks. Strings only ever become text nodes, so no item can put markup on the page.
import { language, tr } from "./messages.js";

const TOAST_MS = 5000;
const present = (children) => children.flat().filter((child) => child || child === 0);

// el("button.primary", { onclick }, "Save"). Properties are optional, and false children are left out.
export function el(selector, ...children) {
  const [tagName, ...classes] = selector.split(".");
  const node = document.createElement(tagName);
  node.classList.add(...classes);
  const { share, ...properties } = children[0]?.constructor === Object ? children.shift() : {};
  if (share !== undefined) node.style.setProperty("--share", `${100 * share}%`);
  node.append(...present(children));
  return Object.assign(node, properties);
}

export const fill = (node, ...children) => node.replaceChildren(...present(children));

// Gives a function that draws `node` from data, and leaves it alone if the data has not changed.
// The keyboard's focus stays in its place, so that the next key goes where it was meant to.
export function redrawing(node, draw) {
  let drawn;
  return (data) => {
    const current = JSON.stringify(data);
    if (current === drawn) return;
    const controls = () => [...node.querySelectorAll("a, button")];
    const focused = controls().findIndex((control) => control.matches(":focus-visible"));
    fill(node, draw(data));
    controls()[focused]?.focus({ preventScroll: true });
    drawn = current;
  };
}

let toastTimer;
export function toast(message, kind = "") {
  const node = Object.assign(document.getElementById("toast"), { textContent: message, className: kind });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => node.replaceChildren(), TOAST_MS);
}

export const complain = (error) => toast(error.message, "bad");

// An event handler that disables its button while it works, and shows what goes wrong.
export const acting = (work) => async (event) => {
  event.preventDefault();
  const control = event.submitter ?? event.currentTarget;
  control.disabled = true;
  document.querySelector("#toast.bad")?.replaceChildren();
  await Promise.resolve().then(work).catch(complain);
  control.disabled = false;
};

export const button = (label, work, kind = "") => el(`button${kind}`, { type: "button", onclick: acting(work) }, label);
export const field = (label, control, hint) => el("label", label, control, hint && el("span.hint", hint));
export const option = (value, label) => el("option", { value }, label);
export const heading = (title, ...actions) => el("div.row", el("h1.grow", title), ...actions);
export const list = (rows, whenEmpty) => (rows.length ? el("ul.list", rows) : el("p.empty", whenEmpty));
export const outLink = (selector, href, text) => el(selector, { href, target: "_blank", rel: "noopener noreferrer" }, text);

// Calls `go` with the offset of another page. Gives false where one page holds everything.
export function pager({ offset, size, total }, go) {
  if (!offset && total <= size) return false;
  const step = (label, to, disabled) => el("button", { type: "button", disabled, onclick: () => go(to) }, label);
  const [page, pages] = [Math.ceil(offset / size) + 1, Math.ceil(total / size)];
  return el("div.row.pager",
    step(tr("Previous"), Math.max(0, offset - size), !offset),
    el("span.hint", tr("Page {page} of {pages}", { page, pages: Math.max(page, pages) })),
    step(tr("Next"), offset + size, offset + size >= total));
}

export const number = (value) => value.toLocaleString(language);
export const percent = (value) => `${Math.round(100 * value)}%`;

export function when(seconds) {
  const gap = seconds - Date.now() / 1000;
  const units = [["day", 86400], ["hour", 3600], ["minute", 60]];
  const [unit, size] = units.find(([, size]) => Math.abs(gap) >= size) ?? [];
  if (!unit) return gap > 1 ? tr("shortly") : tr("just now");
  return new Intl.RelativeTimeFormat(language).format(Math.trunc(gap / size), unit);
}
