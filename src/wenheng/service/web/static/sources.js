// Where items come from: feeds and files.
import { get, patch, post, remove } from "./api.js";
import { itemsLink, thisMinute } from "./desk_parts.js";
import { tr, tr_plural } from "./messages.js";
import { acting, button, el, field, fill, heading, list, option, redrawing, toast, when } from "./parts.js";
import { uploads } from "./uploads.js";

const POLL_MINUTES = [1, 5, 10, 30, 60, 360, 1440];
const nameOf = (feed) => feed.name || feed.title || feed.host;
const every = (minutes) => (minutes % 60
  ? tr_plural("Every minute", "Every {count} minutes", minutes)
  : tr_plural("Every hour", "Every {count} hours", minutes / 60));

export async function banners() {
  const stopped = await get("feeds?stopped=true");
  const [first] = stopped;
  if (!first) return [];
  const name = nameOf(first);
  const text = stopped.length > 1
    ? tr("{count} feeds have stopped, among them “{name}”.", { count: stopped.length, name })
    : first.state === "failing"
      ? tr("The feed “{name}” cannot be read.", { name })
      : tr("The feed “{name}” has had nothing new for a long time.", { name });
  const link = !location.hash.startsWith("#sources") && [tr("See the feeds"), "#sources"];
  return [{ text, link, bad: stopped.some(({ state }) => state === "failing") }];
}

export function sources(root, refreshAll) {
  const [feeds, files] = [el("div.wrapping"), uploads(refreshAll)];
  // The feed whose form is open. Nothing is drawn over it.
  let editing = null;

  const draw = redrawing(feeds, ({ all }) => all.length > 0 && list(all.map((feed) =>
    el("li", feed.id === editing ? editForm(feed, () => edit(null)) : feedRow(feed)))));

  async function refreshFeeds() {
    const all = await get("feeds");
    const isOpen = all.some(({ id }) => id === editing) && feeds.querySelector("form")?.name === `feed-${editing}`;
    if (!isOpen) draw({ all, editing, minute: thisMinute() });
  }

  async function edit(id) {
    editing = id;
    await refreshAll();
    feeds.querySelector("input")?.focus();
  }

  function feedRow(feed) {
    const poll = () => post(`feeds/${feed.id}/poll`).then((read) => report(read, feed.items)).then(refreshAll);
    const unwatch = () => confirm(tr("Delete the feed “{name}”? Its items stay.", { name: nameOf(feed) }))
      && remove(`feeds/${feed.id}`).then(refreshAll);
    return [
      el("div.grow",
        el("strong.clip", nameOf(feed)),
        el("p.hint", `${feed.host} · ${every(feed.minutes)}`,
          feed.stored > 0 && [" · ", itemsLink(tr_plural("{count} item", "{count} items", feed.stored), { source: `feed:${feed.id}` })]),
        feed.latest_title && el("p.hint.clip", tr("Latest: {title}", { title: feed.latest_title })),
        condition(feed)),
      el("div.row.controls", button(tr("Read now"), poll), button(tr("Edit"), () => edit(feed.id), ".quiet"), button(tr("Delete"), unwatch, ".quiet")),
    ];
  }

  fill(root, heading(tr("Sources")),
    el("section.card.stack", el("h2", tr("RSS and Atom feeds")), feeds, addForm(refreshAll),
      el("p.hint", tr("What a feed holds when you add it is learned from, and not pushed."))),
    files.node);
  return { refresh: (status) => Promise.all([refreshFeeds(), files.refresh(status)]) };
}

function condition({ state, error, last_read, last_entry, entries }) {
  if (state === "failing") {
    const since = last_read ? tr("It last worked {when}.", { when: when(last_read) }) : tr("It has not been read yet.");
    return el("div.hint.bad", el("p", error), el("p", since));
  }
  if (state === "silent") return el("p.hint.bad", tr("It still answers, but last had a new entry {when}.", { when: when(last_entry) }));
  return last_read && entries !== null
    && el("p.hint", tr_plural("Read {when}: it holds {count} entry.", "Read {when}: it holds {count} entries.", entries, { when: when(last_read) }));
}

function report({ error, entries, items }, before) {
  if (error) toast(error, "bad");
  else toast(tr("Entries read: {entries}. New: {added}.", { entries, added: items - before }));
}

const intervals = (value) => el("select", { value, ariaLabel: tr("Interval") },
  [...new Set([...POLL_MINUTES, value])].sort((a, b) => a - b).map((minutes) => option(minutes, every(minutes))));

function addForm(refreshAll) {
  const url = el("input.grow", { type: "url", required: true, placeholder: "https://example.com/feed.xml", ariaLabel: tr("Feed address") });
  const minutes = intervals(10);
  const add = async () => {
    report(await post("feeds", { url: url.value, minutes: Number(minutes.value) }), 0);
    url.value = "";
    await refreshAll();
  };
  return el("form.row", { onsubmit: acting(add) }, url, minutes, el("button.primary", tr("Add")));
}

function editForm(feed, close) {
  const name = el("input", { value: feed.name, maxLength: 50, placeholder: feed.title });
  const url = el("input", { type: "url", autocomplete: "off", placeholder: tr("Leave empty to keep it") });
  const minutes = intervals(feed.minutes);
  const save = async () => {
    const changed = await patch(`feeds/${feed.id}`, { name: name.value, url: url.value || undefined, minutes: Number(minutes.value) });
    if (url.value) report(changed, feed.items);
    await close();
  };
  return el("form.stack", { name: `feed-${feed.id}`, onsubmit: acting(save) },
    el("div.fields", field(tr("Name"), name), field(tr("Interval"), minutes),
      field(tr("Address"), url, tr("It is now at {host}. The rest is not shown, since it may hold a key.", { host: feed.host }))),
    el("div.row", el("button.primary", tr("Save")), button(tr("Cancel"), close, ".quiet")));
}
