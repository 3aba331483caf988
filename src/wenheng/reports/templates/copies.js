"use strict";
// Draws one essay, or one pair side by side, as the address's fragment asks. Users' text enters
// the page only as text nodes. Offsets count code points, so a text is first spread into an array.

const { essays, sources, folded } = JSON.parse(document.getElementById("data").textContent);
const messages = JSON.parse(document.currentScript.dataset.messages);
const overview = document.getElementById("overview");
const detail = document.getElementById("detail");
const reportTitle = document.title;
const COLOURS = 6;
const WORD = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}])+/gu;
let overviewScroll = 0;

function element(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

const tr = (message, fields) => messages[message].replace(/\{(\w+)\}/g, (_, name) => fields[name]);
const otherOf = (match) => (match.isEssay ? essays : sources)[match.other];
const pairAddress = (number, match) =>
  `#pair-${number}-${match.isEssay ? "essay" : "source"}-${match.other}`;
const backLink = () => element("a", { href: "#" }, tr("← Overview"));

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

const ASIDES = {
  sourced: tr("Also in a source"),
  template: tr("Template, not counted"),
  furniture: tr("References and headers, not counted"),
  common: tr("Common, not counted"),
};

// `text` has the spans of any of those kinds, by the kind's name.
function asideSpans(text) {
  return Object.entries(ASIDES).flatMap(([kind, title]) =>
    (text[kind] ?? []).map(([start, end]) => ({
      start,
      end,
      draw: (run) => element(`mark.${kind}`, { title }, run),
    })),
  );
}

function asideKey(...shown) {
  return Object.entries(ASIDES)
    .filter(([kind]) => shown.some((text) => text[kind]?.length))
    .map(([kind, title]) => element(`mark.${kind}`, {}, title));
}

const withSourced = (text) => ({
  ...text,
  sourced: text.matches?.flatMap((match) => (match.isEssay ? [] : match.passages)),
});

function matchRow(number, match, place, forStudent) {
  const { name } = otherOf(match);
  const classmate = tr("A classmate's essay");
  let who = [element("span.muted", {}, tr("Source")), " ", name];
  if (match.isEssay) {
    who = forStudent ? classmate : [element("span.name", {}, name), element("span.alias", {}, classmate)];
  }
  const open = element("a.button", { href: pairAddress(number, match) }, tr("Compare"));
  return element("tr", {},
    element("td", {}, element(`span.tag.c${place % COLOURS}`, {}, `${place + 1}`), " ", who),
    element("td.number", {}, match.share),
    !forStudent && element("td.number.teacher", {}, open));
}

// For a student it has no band, no classmate's name, and no link that could lead to one.
function essayBody(number, forStudent) {
  const essay = essays[number];
  const spans = essay.matches.flatMap((match, place) =>
    match.passages.map(([start, end], passage) => ({
      start,
      end,
      draw(run) {
        const mark = element(`mark.c${place % COLOURS}`, {}, run);
        mark.dataset.tag = place + 1;
        const open = () => (location.hash = `${pairAddress(number, match)}-${passage}`);
        return forStudent ? mark : pressable(mark, open);
      },
    })),
  );
  const labels = [tr("Found elsewhere"), tr("In sources"), tr("In other essays"), tr("Common (not counted)")];
  const figures = labels.map((label, place) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, essay.shares[place])));
  const rows = essay.matches.map((match, place) => matchRow(number, match, place, forStudent));
  const nothing = essay.band === "empty"
    ? tr("Blank, scanned, or only the template")
    : tr("No match was found in what was searched.");
  return [
    element("h2", {}, essay.name,
      !forStudent && element(`span.band.teacher.${essay.band}`, {}, essay.bandName)),
    element("dl.figures", {}, figures),
    element("div.card", {},
      element("h3", {}, tr("Where the passages also appear")),
      rows.length ? element("table", {}, element("tbody", {}, rows)) : element("p", {}, nothing),
      essay.unlisted && element("p.small", {},
        tr("Further texts that hold the marked passages: at least {count}.", { count: essay.unlisted }))),
    element("div.card", {},
      element("p.key", {}, asideKey(essay)),
      markedText([...essay.text], [...spans, ...asideSpans(essay)]).text),
  ];
}

// A new file, built up from what the student may see, so that nothing else can be left in it.
function saveForStudent(number) {
  const copyOf = (selector) => document.querySelector(selector).cloneNode(true);
  const caution = copyOf("#caution");
  caution.querySelector(".teacher").remove();
  const page = element("html", { lang: document.documentElement.lang },
    copyOf("head"), element("body", {}, copyOf("header"), caution, essayBody(number, true)));
  element("a", {
    href: URL.createObjectURL(new Blob([`<!doctype html>\n${page.outerHTML}`], { type: "text/html" })),
    download: `${essays[number].name}.html`,
  }).click();
}

// Whether names are hidden is in the address, so that a reload keeps them hidden.
function essayPage(number, forStudent) {
  const hide = element("input", { type: "checkbox", checked: forStudent });
  hide.onchange = () => location.replace(`#${hide.checked ? "student" : "essay"}-${number}`);
  const note = tr("The saved copy and the printout have this essay alone, without classmates' names or texts.");
  document.title = `${essays[number].name} · ${reportTitle}`;
  detail.append(
    element("nav.toolbar", {}, forStudent ? element("span") : backLink(),
      element("label", {}, hide, " ", tr("Hide classmates' names")),
      element("button", { onclick: () => saveForStudent(number), title: note }, tr("Save this student's copy")),
      element("button", { onclick: () => print(), title: note }, tr("Print for this student"))),
    ...essayBody(number, forStudent),
    element("p.small.teacher", {}, note),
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
  const shown = [essays[number], otherOf(match)].map(withSourced);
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
    return markedText(characters[side], [...spans, ...asideSpans(text)]);
  });

  // Brings the passage level on both sides. The side that was clicked stays where it is.
  function select(passage, stillSide) {
    current = (passage + count) % count;
    position.textContent = tr("Passage {number} of {count}", { number: current + 1, count });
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

  const found = (share) => tr("{share} found in the other text", { share });
  const headings = [
    [element("a", { href: `#essay-${number}` }, shown[0].name), found(match.share)],
    match.isEssay
      ? [element("a", { href: `#essay-${match.other}` }, shown[1].name), match.otherShare && found(match.otherShare)]
      : [shown[1].name, tr("Source")],
  ];
  detail.append(
    element("nav.toolbar", {}, backLink(), position,
      element("button", { onclick: () => select(current - 1) }, tr("Previous passage")),
      element("button", { onclick: () => select(current + 1) }, tr("Next passage"))),
    element("p.key", {},
      element("mark", {}, tr("Same wording")),
      element("mark.in-view.teacher", {}, tr("The passage in view")),
      element("mark", {}, element("span.changed", {}, tr("Differences within it"))),
      asideKey(...shown),
      element("span.muted.teacher", {}, tr("Click a passage to bring its match alongside."))),
    element("div.sides", {}, headings.map(([name, note], side) =>
      element("section.card", {},
        element("h3", {}, name, element("span.muted", {}, note)), sides[side].text))),
    element("p.small.teacher", {}, tr("Each figure is the share of that essay found in the other text. Left and right say nothing of who wrote first.")),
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
  document.body.classList.toggle("student", page === "student");
  if (page === "pair" && match) pairPage(Number(number), match, Number(passage) || 0);
  else if (essay) essayPage(Number(number), page === "student");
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
// A frame loses its address when the app around it is reloaded, so the app keeps it.
addEventListener("hashchange", () => parent.postMessage(location.hash, "*"));
route();
