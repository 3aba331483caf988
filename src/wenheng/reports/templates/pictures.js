// Gives each picture a button that saves it as a PNG. The browser draws the chart's own HTML.
"use strict";

const messages = JSON.parse(document.currentScript.dataset.messages);
const tr = (message) => messages[message];
const SCALE = 2;
const LONGEST_SIDE = 16000; // Browsers refuse a larger canvas.
const NOT_IN_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

function asSvg(picture) {
  const copy = picture.cloneNode(true);
  const { font, color, overflowWrap } = getComputedStyle(document.body);
  copy.classList.add("saved");
  Object.assign(copy.style, { font, color, overflowWrap, position: "absolute", top: 0, left: 0 });
  document.body.append(copy);
  const [width, height] = [copy.offsetWidth, copy.offsetHeight];
  copy.remove();
  Object.assign(copy.style, { position: "", width: `${width}px` });
  const xml = new XMLSerializer();
  const content = [document.querySelector("style"), copy].map((node) => xml.serializeToString(node));
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <foreignObject width="100%" height="100%">${content.join("")}</foreignObject></svg>`;
}

async function save(picture) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(asSvg(picture).replace(NOT_IN_XML, " "))}`;
  await image.decode();
  const scale = Math.min(SCALE, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [image.width * scale, image.height * scale];
  const context = canvas.getContext("2d");
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  const link = document.createElement("a");
  link.download = `${picture.querySelector("figcaption b").textContent}.png`;
  link.href = canvas.toDataURL();
  link.click();
}

for (const picture of document.querySelectorAll(".picture")) {
  const button = document.createElement("button");
  button.textContent = tr("Save as picture");
  button.addEventListener("click", () => save(picture));
  picture.querySelector("figcaption").prepend(button);
}
