// Starting from nothing: bring items in, see the topics in them, and pick those to watch.
import { get, post } from "./api.js";
import { itemsHash } from "./desk_parts.js";
import { tr, tr_plural } from "./messages.js";
import { acting, button, el, fill, heading, list, option, percent, toast } from "./parts.js";
import { sources } from "./sources.js";
import { addTopic, nameInput } from "./topic_dialogs.js";

const COUNTS = [5, 10, 20, 40];
const EXAMPLES_SHOWN = 3;
const ENOUGH_ITEMS = 500;

export function start(root, refreshAll) {
  const [inlet, found] = [el("div.stack"), el("div.stack")];
  const sourcesView = sources(inlet, refreshAll);
  const bringIn = el("details.bring-in", { ontoggle: refreshAll }, el("summary", tr("Add a feed or upload past items")), inlet);
  const count = el("select", { ariaLabel: tr("How many topics"), onchange: acting(look) },
    option("", tr("As many as there are")), COUNTS.map((each) => option(each, tr("Up to {count} topics", { count: each }))));
  const submit = el("button.primary");
  const scant = el("p.banner", tr("With so few items, the topics are rough. Upload some past items, or come back when a feed has brought more."));
  const form = el("form.stack", { hidden: true, onsubmit: acting(watch), oninput: showPicked }, scant,
    el("div.row", el("p.grow", tr("Tick the topics to watch, and name them. Those with the same name become one.")), count, button(tr("Look again"), look)),
    found, el("div.row.confirm", submit));
  const waiting = el("p.empty");
  fill(root, heading(tr("Find topics"), button(tr("Name a topic myself"), () => addTopic(root, showTopics))), bringIn, waiting, form);
  let cards = [], items = 0, lookedAt = null, looking = false;
  const picked = () => cards.filter(({ tick }) => tick.checked);

  async function look() {
    if (looking) return;
    [looking, lookedAt] = [true, items];
    Object.assign(waiting, { hidden: false, textContent: tr("Looking for topics…") });
    try {
      const { topics, texts_needed } = await get(`topics/suggestions${count.value && `?count=${count.value}`}`);
      cards = topics.map(suggestion);
      fill(found, el("div.suggestions", cards.map(({ node }) => node)));
      waiting.textContent = tr("Topics show here once there are {count} different items with no topic. A thousand or more show them best.", { count: texts_needed });
      const arrived = form.hidden && cards.length > 0;
      form.hidden = !cards.length;
      waiting.hidden = !form.hidden;
      scant.hidden = lookedAt >= ENOUGH_ITEMS;
      // Once open, the sources stay so: they say what was read, and another may be half typed.
      bringIn.open ||= form.hidden;
      if (arrived && bringIn.open) form.scrollIntoView();
      showPicked();
    } catch (error) {
      lookedAt = null;
      throw error;
    } finally {
      looking = false;
    }
  }

  function showPicked() {
    const length = new Set(picked().map(({ name }) => name.value.trim())).size;
    submit.disabled = !length;
    submit.textContent = length ? tr_plural("Watch this topic", "Watch these {count} topics", length) : tr("Tick a topic to watch");
  }

  async function watch() {
    submit.textContent = tr("Learning the topics…");
    await post("topics", picked().map(({ name, seeds }) => ({ label: name.value, seeds }))).finally(showPicked);
    toast(tr("Next, review some items, and make a subscription under Pushes."));
    showTopics();
  }

  return {
    async refresh(status) {
      items = status.items;
      // Topics that are on show stay put, unless there is much more to go by and none is ticked.
      const outdated = cards.length ? items >= 2 * lookedAt && !picked().length : items !== lookedAt;
      if (outdated) await look();
      if (bringIn.open) await sourcesView.refresh(status);
    },
  };
}

const showTopics = () => location.assign("#topics");

function suggestion(topic) {
  const tick = el("input", { type: "checkbox", ariaLabel: tr("Watch “{name}”", topic), onchange: () => (name.required = tick.checked) });
  const typed = () => tick.checked || tick.click();
  // Enter ends a name. It must not start the desk with the first topic alone.
  const onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && event.preventDefault());
  const name = nameInput({ value: topic.name, required: false, className: "grow", ariaLabel: tr("Name"), oninput: typed, onkeydown });
  const texts = (seeds) => list(seeds.map(({ text }) => el("li", el("span.grow.lines", text))), "");
  const more = topic.seeds.slice(EXAMPLES_SHOWN);
  const node = el("section.card.stack.suggestion",
    el("div.row", tick, name, el("span.hint", { title: tr("Its share of the latest items") }, percent(topic.share))),
    el("div.row.keywords", topic.keywords.map((q) => el("a.tag", { href: itemsHash({ q }), target: "_blank" }, q))),
    texts(topic.seeds.slice(0, EXAMPLES_SHOWN)),
    more.length > 0 && el("details", el("summary.hint", tr_plural("{count} more typical item", "{count} more typical items", more.length)), texts(more)));
  return { node, tick, name, seeds: topic.seeds.map(({ id }) => id) };
}
