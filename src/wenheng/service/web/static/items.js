// Every stored item: found, corrected, deleted and exported. The address holds the search.
// Rows never move by themselves, so that a click lands on the item that it was meant for.
import { get, post, remove } from "./api.js";
import { exportLinks, headline, itemsHash, itemsQuery, oneClick, tag, tellIfGone, topicName } from "./desk_parts.js";
import { language, tr, tr_as, tr_plural } from "./messages.js";
import { acting, button, el, field, fill, heading, list, option, outLink, pager, redrawing } from "./parts.js";

const PAGE_SIZE = 30;
const FILTERS = ["q", "label", "source", "since", "until", "judged", "pushed"];
const timeFormat = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

export function items(root, refreshAll, parameters) {
  let filters = Object.fromEntries(FILTERS.map((name) => [name, parameters.get(name) ?? ""]));
  let offset = Number(parameters.get("offset")) || 0;
  // `page` is what is on the screen: { rows, count, newest }. `changing` shows its topics.
  let labels, sources, page, changing, searches = 0, stored;
  const [form, results] = [el("form.card.stack", { role: "search", onsubmit: acting(searchAgain) }), el("section.card.stack", el("p.empty", tr("Loading…")))];
  const [summary, news, rows, pages] = [el("div.row"), el("span"), el("div"), el("div")];
  fill(root, heading(tr_as("tab", "Items")), form, results);

  function drawForm() {
    const choose = (name, choices) => {
      // An address may name a topic or a source that has gone since.
      const all = new Map([["", tr_as("filter", "All")], ...choices]);
      if (!all.has(filters[name])) all.set(filters[name], filters[name]);
      return el("select", { name, value: filters[name], onchange: () => form.requestSubmit() }, [...all].map((choice) => option(...choice)));
    };
    const day = (name) => el("input", { name, type: "date", max: "9999-12-31", value: filters[name], onchange: () => form.requestSubmit() });
    fill(form,
      el("div.row",
        el("input.grow", { name: "q", type: "search", maxLength: 200, value: filters.q, ariaLabel: tr("Words to find"), placeholder: tr("Words, or a “phrase”") }),
        el("button.primary", tr_as("button", "Search"))),
      el("div.filters",
        field(tr("Topic"), choose("label", [...labels.map((label) => [label, label]), ["none", topicName(null)]])),
        field(tr_as("filter", "Source"), choose("source", Object.entries(sources))),
        field(tr("First day of arrival"), day("since")), field(tr("Last day of arrival"), day("until")),
        field(tr_as("filter", "Review"), choose("judged", [["true", tr("Reviewed")], ["false", tr("Not reviewed")]])),
        field(tr_as("filter", "Push"), choose("pushed", [["true", tr("Pushed")], ["false", tr("Not pushed")]]))));
  }

  function searchAgain() {
    filters = Object.fromEntries(new FormData(form));
    return show(0);
  }

  // With `newest`, items that have come since are left out.
  async function show(from, newest) {
    const [search, asked] = [++searches, filters];
    const matches = await get(`matches/count?${itemsQuery({ ...asked, newest })}`);
    from = Math.max(0, Math.min(from, PAGE_SIZE * (Math.ceil(matches.count / PAGE_SIZE) - 1)));
    const found = await get(`items?${itemsQuery({ ...asked, newest: matches.newest, offset: from, count: PAGE_SIZE })}`);
    if (search !== searches || !root.isConnected) return;
    [page, offset, changing] = [{ ...matches, rows: found }, from, null];
    history.replaceState(null, "", itemsHash({ ...asked, offset: offset || null }));
    drawNews(0);
    fill(summary, el("strong", tr_plural("{count} item", "{count} items", page.count)), news, el("span.grow"),
      page.count > 0 && el("div.row.small", el("span.hint", tr("Export")), exportLinks("matches/export", { ...asked, newest: page.newest })));
    fill(pages, pager({ offset, size: PAGE_SIZE, total: page.count }, (to) => show(to, page.newest).then(() => results.scrollIntoView())));
    drawRows();
    fill(results, summary, rows, pages);
  }

  const drawNews = redrawing(news, (count) =>
    count > 0 && el("a", { href: "#items", onclick: acting(() => show(0)) }, tr_plural("Show {count} new item", "Show {count} new items", count)));
  const unfolded = new Set();
  const drawRows = () => fill(rows, list(page.rows.map(row), tr("No item matches.")));
  const action = (label, work, more) => el("button.quiet", { type: "button", onclick: oneClick(acting(work)), ...more }, label);

  function row(item) {
    const toggle = () => {
      changing = changing === item.number ? null : item.number;
      drawRows();
      rows.querySelector('[aria-pressed="true"]')?.focus();
    };
    const choice = (label) => Object.assign(button(topicName(label), () => correct(item, label)), { ariaPressed: label === item.label });
    return el("li.item",
      el("details", { open: unfolded.has(item.number), ontoggle: ({ target }) => unfolded[target.open ? "add" : "delete"](item.number) },
        el("summary", headline(item).trim() || el("span.hint", tr("(empty)"))),
        el("p.body.hint", item.text, "\n", el("code", `id: ${item.id}`))),
      el("div.facts", tag(item.label),
        item.judged && el("span.hint", tr("Reviewed")), item.pushed && el("span.hint.good", tr("Pushed")),
        el("span.hint", timeFormat.format(1000 * item.received)),
        sources[item.source] && el("span.hint.clip", sources[item.source]),
        item.link && outLink("a.hint", item.link, tr("Read the original ↗")),
        el("div.actions",
          item.judged && action(tr("Undo review"), () => undo(item)),
          action(tr("Change topic"), toggle, { ariaExpanded: changing === item.number }),
          action(tr("Delete"), () => discard(item)))),
      changing === item.number && el("div.row", [...labels, null].map(choice)));
  }

  const correct = (item, label) => changed(post("judgements", { id: item.id, label, replaces: item.judgement }));
  const undo = (item) => changed(remove(`judgements/${item.judgement}`));

  // A row stays even if it matches no longer, so that its change can be undone.
  async function changed(request) {
    try {
      tellIfGone(await request);
    } finally {
      const shown = page;
      shown.rows = await get(`items?${shown.rows.map(({ number }) => `number=${number}`).join("&")}`);
      changing = null;
      drawRows();
    }
  }

  async function discard(item) {
    if (!confirm(tr("Delete “{name}” for good?", { name: headline(item, 40) }))) return;
    await remove(`items/${encodeURIComponent(item.id)}`);
    await show(offset, page.newest);
  }

  return {
    async refresh(status) {
      labels = status.labels;
      if (!page) {
        sources = await get("sources");
        if (!form.firstChild) drawForm();
        await show(offset);
      } else if (status.items !== stored) {
        const shown = page;
        const count = async (newest) => (await get(`matches/count?${itemsQuery({ ...filters, newest })}`)).count;
        const added = (await count()) - (await count(shown.newest));
        if (shown === page) drawNews(added);
        sources = await get("sources");
      }
      stored = status.items;
    },
  };
}
