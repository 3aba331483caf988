// Calls to the server.
import { tr } from "./messages.js";

const csrfToken = document.querySelector('meta[name="csrf-token"]').content;

export async function call(method, path, body) {
  const headers = { "X-CSRF-Token": csrfToken };
  if (body && !(body instanceof FormData || body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(path, { method, headers, body }).catch(() => {
    throw new Error(tr("wenheng cannot be reached. Check that it is still running."));
  });
  if (response.status === 401) location.assign("/login");
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw Object.assign(new Error(answer?.detail ?? `HTTP ${response.status}`), { status: response.status });
  return answer;
}

export const get = (path) => call("GET", `/api/${path}`);
export const post = (path, body) => call("POST", `/api/${path}`, body);
export const patch = (path, body) => call("PATCH", `/api/${path}`, body);
export const remove = (path) => call("DELETE", `/api/${path}`);
