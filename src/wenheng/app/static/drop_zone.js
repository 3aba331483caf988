// Takes dropped files and folders, or pasted text, and sends them to the app as one pile.
import { call, post } from "./api.js";
import { tr } from "./messages.js";
import { button, complain, el, fill } from "./parts.js";

const UPLOADS_AT_ONCE = 4;

// `onPile` gets { pile, name }. With `name`, the zone shows what it already holds.
export function dropZone(onPile, { name, prompt = tr("Drop files or a folder here"), onClear } = {}) {
  const zone = el("div.drop");
  const send = (files) => upload(files, zone).then((pile) => pile && onPile(pile)).catch(complain).finally(draw);
  const picker = (properties) => el("input", {
    type: "file", multiple: true, hidden: true, ...properties,
    onchange: ({ target }) => send([...target.files].map((file) => [file.webkitRelativePath || file.name, file])),
  });

  function draw() {
    const [files, folder] = [picker(), picker({ webkitdirectory: true })];
    zone.classList.toggle("filled", Boolean(name));
    fill(zone,
      el("strong.clip", name ?? prompt),
      el("div.row", files, folder,
        button(name ? tr("Choose other files…") : tr("Choose files…"), () => files.click()),
        button(tr("Choose a folder…"), () => folder.click()),
        button(tr("Paste text…"), drawPaste),
        name && onClear && button(tr("Remove"), onClear, ".quiet")));
  }

  function drawPaste() {
    const box = el("textarea", { rows: 7, ariaLabel: tr("Text"), placeholder: tr("Type or paste here. Cells copied from Excel work too.") });
    fill(zone, box, el("div.row",
      button(tr("Use this text"), () => (box.value.trim() ? send([pasted(box.value)]) : box.focus()), ".primary"),
      button(tr("Cancel"), draw, ".quiet")));
    box.focus();
  }

  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = (event) => {
    event.preventDefault();
    event.stopPropagation();
    zone.ondragleave();
    send(droppedFiles(event.dataTransfer));
  };
  draw();
  return zone;
}

function pasted(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  const areCells = lines.length > 1 && lines.slice(0, 2).every((line) => /[^\t]\t/.test(line));
  return [`${tr("Pasted text")}.${areCells ? "tsv" : "txt"}`, new Blob([text])];
}

// The browser empties `transfer` once the event is over, so everything is taken from it first.
async function droppedFiles(transfer) {
  const text = transfer.getData("text/plain");
  const items = [...transfer.items].filter((item) => item.kind === "file");
  if (!items.length) return text.trim() ? [pasted(text)] : [];
  const found = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  return (await Promise.all(found.map(([entry, file]) => (entry?.isDirectory ? filesIn(entry) : [[file.name, file]])))).flat();
}

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
  const reader = entry.createReader();
  const entries = [];
  // A folder's entries come a hundred at a time.
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) entries.push(...some);
  return (await Promise.all(entries.map(filesIn))).flat();
}

// Gives nothing if it is cancelled.
async function upload(pending, zone) {
  const files = await pending;
  if (!files.length) throw new Error(tr("There is no file in what you dropped."));
  const waiting = [...files];
  const bar = el("progress", files.length > 1 ? { max: files.length, value: 0 } : {});
  let cancel;
  const cancelled = new Promise((resolve) => (cancel = resolve));
  fill(zone, el("strong", tr("Taking the files…")), bar, button(tr("Cancel"), () => cancel(false), ".quiet"));
  const pile = await post("piles");
  const sendInTurn = async () => {
    for (let next; (next = waiting.shift()); ) {
      await call("PUT", `/api/piles/${pile}?${new URLSearchParams({ name: next[0] })}`, next[1]);
      if (files.length > 1) bar.value += 1;
    }
  };
  const sent = Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, sendInTurn));
  return (await Promise.race([sent, cancelled]).finally(() => waiting.splice(0))) && { pile, name: describe(files) };
}

function describe(files) {
  const tops = new Set(files.map(([path]) => path.split("/")[0]));
  const [first] = tops;
  if (files.length === 1) return files[0][0];
  return tops.size === 1
    ? tr("{folder}, with {count} files", { folder: first, count: files.length })
    : tr("{first} and {count} more", { first, count: tops.size - 1 });
}
