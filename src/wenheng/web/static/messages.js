// Messages in the user's language, as `core/messages.py` gives them to Python.
import { language, translations } from "./catalogue.js";

export { language };

const YEAR_SECONDS = 365 * 86400;
const shown = (value) => (typeof value === "number" ? value.toLocaleString(language) : value);
const filled = (message, fields) => message.replace(/\{(\w+)\}/g, (field, name) => shown(fields[name] ?? field));

export const tr = (message, fields = {}) => filled(translations[message] || message, fields);
export const tr_as = (context, message, fields = {}) => filled(translations[`${context}\x04${message}`] || message, fields);
export const tr_plural = (one, several, count, fields = {}) =>
  filled(translations[one] || (count === 1 ? one : several), { count, ...fields });

// Each language is named in itself, for those who cannot read the other.
export const otherLanguage = language === "zh" ? "English" : "中文";

export function switchLanguage() {
  document.cookie = `wenheng_language=${language === "zh" ? "en" : "zh"}; path=/; max-age=${YEAR_SECONDS}; samesite=strict`;
  location.reload();
}
