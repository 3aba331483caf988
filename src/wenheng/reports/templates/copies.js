"use strict";
// Draws one essay, or one pair side by side, as the address's fragment asks. Users' text enters
// the page only as text nodes. Offsets count code points, so a text is first spread into an array.

const { essays, sources, folded, labels } = JSON.parse(document.getElementById("data").textContent);
const overview = document.getElementById("overview");
const detail = document.getElementById("detail");
const reportTitle = document.title;
const COLOURS = 6;
const WORD = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}])+/gu;
let overviewScroll = 0;
let hideNames = false;

function element(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

const say = (label, values) => labels[label].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const otherOf = (match) => (match.isEssay ? essays : sources)[match.other];
const pairAddress = (number, match) =>
  `#pair-${number}-${match.isEssay ? "essay" : "source"}-${match.other}`;
const backLink = () => element("a", { href: "#" }, labels.back);

// The text's nodes, with each span drawn by its own `draw`. Where spans overlap, the earlier one in
// the list wins. `marksWithin` finds the elements that show any part of a span.
function markedText(characters, spans) {
  const owners = new Int32Array(characters.length).fill(-1);
  for (let span = spans.length - 1; span >= 0; span--) {
    owners.fill(span, spans[span].start, spans[span].end);
  }
  const text = element("div.text");
  const drawn = [];
  for (let start = 0, end = 1; start < characters.length; end++) {
    if (owners[end] === owners[start]) continue;
    const run = characters.slice(start, end).join("");
    const node = owners[start] < 0 ? run : spans[owners[start]].draw(run);
    if (node !== run) drawn.push({ start, end, node });
    text.append(node);
    start = end;
  }
  const marksWithin = (start, end) =>
    drawn.filter((run) => run.start < end && start < run.end).map((run) => run.node);
  return { text, marksWithin };
}

function uncountedSpans(essay) {
  return ["template", "furniture", "common"].flatMap((kind) =>
    (essay[kind] ?? []).map(([start, end]) => ({
      start,
      end,
      draw: (run) => element(`mark.${kind}`, { title: labels[`key_${kind}`] }, run),
    })),
  );
}

function uncountedKey(...shown) {
  return ["common", "template", "furniture"]
    .filter((kind) => shown.some((essay) => essay[kind]?.length))
    .map((kind) => element(`mark.${kind}`, {}, labels[`key_${kind}`]));
}

function matchRow(number, match, place) {
  const { name } = otherOf(match);
  const who = match.isEssay
    ? [element("span.name", {}, name), element("span.alias", {}, labels.classmate)]
    : [element("span.muted", {}, `${labels.source} `), name];
  const open = element("a.button", { href: pairAddress(number, match) }, labels.compare);
  return element("tr", {},
    element("td", {}, element(`span.tag.c${place % COLOURS}`, {}, `${place + 1}`), " ", who),
    element("td.number", {}, match.share),
    element("td.number.teacher", {}, open));
}

function essayPage(number) {
  const essay = essays[number];
  const spans = essay.matches.flatMap((match, place) =>
    match.passages.map(([start, end], passage) => ({
      start,
      end,
      draw(run) {
        const mark = element(`mark.c${place % COLOURS}`, {}, run);
        mark.dataset.tag = place + 1;
        return pressable(mark, () => (location.hash = `${pairAddress(number, match)}-${passage}`));
      },
    })),
  );
  const hide = element("input", { type: "checkbox", checked: hideNames });
  hide.onchange = () => detail.classList.toggle("anonymous", (hideNames = hide.checked));
  const figures = ["coverage", "in_sources", "in_texts", "in_common"].map((label, place) =>
    element("div", {},
      element("dt", {}, labels[label]), element("dd", {}, essay.shares[place])));
  const rows = essay.matches.map((match, place) => matchRow(number, match, place));
  const nothing = essay.band === "empty" ? labels.rule_empty : labels.no_matches;

  document.title = `${essay.name} · ${reportTitle}`;
  detail.append(
    element("nav.toolbar", {}, backLink(), element("label", {}, hide, " ", labels.hide_names),
      element("button", { onclick: () => print(), title: labels.print_note }, labels.print)),
    element("h2", {}, essay.name,
      element(`span.band.teacher.${essay.band}`, {}, labels[`band_${essay.band}`])),
    element("dl.figures", {}, figures),
    element("div.card", {},
      element("h3", {}, labels.matches),
      rows.length ? element("table", {}, element("tbody", {}, rows)) : element("p", {}, nothing),
      essay.unlisted && element("p.small", {}, say("unlisted", { count: essay.unlisted }))),
    element("div.card", {},
      element("p.key", {}, uncountedKey(essay)),
      markedText([...essay.text], [...spans, ...uncountedSpans(essay)]).text),
    element("p.small.teacher", {}, labels.print_note),
  );
}

function pressable(mark, action) {
  mark.tabIndex = 0;
  mark.onclick = action;
  mark.onkeydown = (event) => event.key === "Enter" && action();
  return mark;
}

const wordsOf = (text) =>
  Array.from(text.matchAll(WORD), (found) => ({
    start: found.index,
    end: found.index + found[0].length,
    key: Array.from(found[0], (character) => folded[character] ?? character).join("").normalize("NFKC"),
  }));

// A word has changed unless the other passage has it beside one of the same neighbours.
function withChanges(run, otherText) {
  const pairAt = (words, place) => `${words[place]?.key} ${words[place + 1]?.key}`;
  const theirs = wordsOf(otherText);
  const known = new Set(theirs.flatMap((_, place) => [pairAt(theirs, place - 1), pairAt(theirs, place)]));
  const nodes = [];
  let done = 0;
  wordsOf(run).forEach(({ start, end }, place, words) => {
    if (known.has(pairAt(words, place - 1)) || known.has(pairAt(words, place))) return;
    if (done && done === words[place - 1].end) nodes.at(-1).append(run.slice(done, end));
    else nodes.push(run.slice(done, start), element("span.changed", {}, run.slice(start, end)));
    done = end;
  });
  return [...nodes, run.slice(done)];
}

function pairPage(number, match, firstPassage) {
  const shown = [essays[number], otherOf(match)];
  const characters = shown.map(({ text }) => [...text]);
  const spanOf = (passage, side) => match.passages[passage].slice(2 * side, 2 * side + 2);
  const count = match.passages.length;
  const position = element("span", { ariaLive: "polite" });
  let current = 0;

  const sides = shown.map((text, side) => {
    const spans = match.passages.map((_, passage) => {
      const [start, end] = spanOf(passage, side);
      const other = characters[1 - side].slice(...spanOf(passage, 1 - side)).join("");
      const draw = (run) =>
        pressable(element("mark", {}, withChanges(run, other)), () => select(passage, side));
      return { start, end, draw };
    });
    return markedText(characters[side], [...spans, ...uncountedSpans(text)]);
  });

  // Brings the passage level on both sides. The side that was clicked stays where it is.
  function select(passage, stillSide) {
    current = (passage + count) % count;
    position.textContent = say("position", { number: current + 1, count });
    for (const mark of detail.querySelectorAll(".current")) mark.classList.remove("current");
    const tops = sides.map(({ marksWithin }, side) => {
      const marks = marksWithin(...spanOf(current, side));
      for (const mark of marks) mark.classList.add("current");
      return marks[0].offsetTop;
    });
    const still = sides[stillSide]?.text;
    const level = still ? Math.max(tops[stillSide] - still.scrollTop, 0) : sides[0].text.clientHeight / 4;
    sides.forEach(({ text }, side) => text !== still && (text.scrollTop = tops[side] - level));
  }

  const found = (share) => say("found_in_other", { share });
  const headings = [
    [element("a", { href: `#essay-${number}` }, shown[0].name), found(match.share)],
    match.isEssay
      ? [element("a", { href: `#essay-${match.other}` }, shown[1].name), match.otherShare && found(match.otherShare)]
      : [shown[1].name, labels.source],
  ];
  detail.append(
    element("nav.toolbar", {}, backLink(), position,
      element("button", { onclick: () => select(current - 1) }, labels.previous),
      element("button", { onclick: () => select(current + 1) }, labels.next)),
    element("p.key", {},
      element("mark", {}, labels.key_same),
      element("mark", {}, element("span.changed", {}, labels.key_changed)),
      uncountedKey(...shown),
      element("span.muted.teacher", {}, labels.pair_hint)),
    element("div.sides", {}, headings.map(([name, note], side) =>
      element("section.card", {},
        element("h3", {}, name, element("span.muted", {}, note)), sides[side].text))),
    element("p.small.teacher", {}, labels.pairs_note),
  );
  select(firstPassage);
}

function route() {
  const [page, number, kind, other, passage] = location.hash.slice(1).split("-");
  const essay = essays[Number(number)];
  const match = essay?.matches.find((m) => m.other === Number(other) && m.isEssay === (kind === "essay"));
  const wasOverview = !overview.hidden;
  if (wasOverview) overviewScroll = scrollY;
  document.title = reportTitle;
  detail.replaceChildren();
  overview.hidden = Boolean(essay);
  detail.hidden = !essay;
  if (page === "pair" && match) pairPage(Number(number), match, Number(passage) || 0);
  else if (essay) essayPage(Number(number));
  if (essay || !wasOverview) scrollTo(0, essay ? 0 : overviewScroll);
}

document.getElementById("find").oninput = ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const row of document.querySelectorAll("#essays tbody tr")) {
    row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
  }
};
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
route();
