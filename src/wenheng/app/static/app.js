// The frame. The address names the step: nothing for the start, #task, or #task/job for a result.
import { get, post } from "./api.js";
import { choose } from "./choose.js";
import { otherLanguage, switchLanguage, tr } from "./messages.js";
import { button, complain, el, fill } from "./parts.js";
import { result } from "./result.js";
import { setUp } from "./set_up.js";

const tasks = await get("tasks");
const view = document.getElementById("view");

function open() {
  const [name, job] = location.hash.slice(1).split("/");
  const task = tasks.find((task) => task.name === name);
  document.title = [task?.title, "文衡 wenheng"].filter(Boolean).join(" · ");
  view.classList.toggle("wide", Boolean(task && job));
  fill(view, !task ? choose(tasks) : job ? result(task, job) : setUp(task));
  scrollTo(0, 0);
}

async function quit() {
  if (!confirm(tr("End wenheng? Results that you have not downloaded will be gone."))) return;
  await post("quit");
  sessionStorage.clear();
  fill(document.body, el("p.empty", tr("wenheng has ended, and has deleted its copies of your files. You can close this page.")));
}

fill(document.getElementById("account"), button(otherLanguage, switchLanguage, ".quiet"), button(tr("Quit"), quit, ".quiet"));
addEventListener("hashchange", open);
addEventListener("unhandledrejection", (event) => complain(event.reason));
// A file that misses every drop zone goes to the first. The browser would leave the page for it.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  document.querySelector(".drop")?.ondrop(event);
});
open();
