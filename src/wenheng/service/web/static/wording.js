// The page's language: the one last chosen, or else the browser's.
import { en } from "./wording_en.js";
import { zh } from "./wording_zh.js";

export const language = (localStorage.getItem("language") ?? navigator.language).startsWith("zh") ? "zh" : "en";
export const t = { zh, en }[language];

export function switchLanguage() {
  localStorage.setItem("language", language === "zh" ? "en" : "zh");
  location.reload();
}
