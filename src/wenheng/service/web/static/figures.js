// A precision or a recall: its value, its range, and which way it is moving.
import { tr, tr_plural } from "./messages.js";
import { el, percent } from "./parts.js";

const ARROWS = { rising: "↗", falling: "↘", steady: "→" };

export function estimate({ value, low, high, checks }, movement) {
  if (value === null) return el("span.hint", tr("No spot check yet"));
  const title = tr_plural(
    "The truth is in this range nine times in ten. {count} spot check bears on it directly.",
    "The truth is in this range nine times in ten. {count} spot checks bear on it directly.", checks);
  // Rounded outwards, so that what is shown holds the truth no less often.
  const range = `${Math.floor(100 * low)}–${Math.ceil(100 * high)}%`;
  return el("span.estimate", { title }, el("span.figure", percent(value)), el("span.hint", range), movement && moved(movement));
}

export function rangeBar({ value, low, high }) {
  if (value === null) return null;
  const bar = el("div.range", { share: value, ariaHidden: true });
  bar.style.setProperty("--low", `${100 * low}%`);
  bar.style.setProperty("--high", `${100 * high}%`);
  return bar;
}

function moved({ direction, earlier, judgements }) {
  const share = percent(earlier);
  const words = { rising: tr("up from {share}", { share }), falling: tr("down from {share}", { share }), steady: tr("steady") };
  const title = tr_plural("It was {share} after {count} judgement.", "It was {share} after {count} judgements.", judgements, { share });
  return el(`span.hint.${direction}`, { title }, `${ARROWS[direction]} ${words[direction]}`);
}
