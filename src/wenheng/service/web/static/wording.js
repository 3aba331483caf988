import { language } from "./messages.js";
import { en } from "./wording_en.js";
import { zh } from "./wording_zh.js";

export { language, switchLanguage } from "./messages.js";
export const t = { zh, en }[language];
