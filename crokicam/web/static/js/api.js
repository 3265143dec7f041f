// The REST API, and the token from the page's link.

// What comes before every path of this page's part of the server: "/hall" for a hall inside the app, else nothing.
export const BASE = location.pathname.startsWith("/hall/") ? "/hall" : "";
export const ROOT = `${BASE}/api/v1`;
// What the server is called in messages. The pages of a hall say so.
export const SERVER = document.documentElement.dataset.server ?? "board";
const STORED_AS = `crokicam-token${BASE}`;

let token = new URLSearchParams(location.search).get("token") ?? "";

/**
 * Keep the link's token on this phone, and take it out of the address bar, where others could read it.
 * A token that has been replaced never takes the place of the one that is kept. Resolves to whether the link was old.
 */
export async function rememberToken() {
  const role = token && (await request("GET", "/access").catch(() => null))?.role;
  if (role === undefined) return false; // the board did not answer, so the token stays in the address
  try {
    const isBetter = role === "control" || (role === "view" && !localStorage.getItem(STORED_AS));
    if (isBetter) localStorage.setItem(STORED_AS, token);
    token = localStorage.getItem(STORED_AS) ?? "";
    history.replaceState(null, "", location.pathname + location.hash);
  } catch {
    // Storage is switched off, so the token stays in the address.
  }
  return role === "public";
}

/** What follows a path, to give it this page's token and any other parameters. */
export function queryWithToken(parameters = {}) {
  const query = new URLSearchParams(token ? { ...parameters, token } : parameters).toString();
  return query && `?${query}`;
}

/** The address of a picture, download or WebSocket. These cannot send a header, so it holds the token. */
export const address = (path, parameters) => ROOT + path + queryWithToken(parameters);

/**
 * Resolves to the answer's JSON, or rejects with an Error whose message can be shown as it is.
 * Its `kind` is the server's word for a refusal, or "unreachable". `options` are passed on to `fetch`.
 */
export async function request(method, path, body, options = {}) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  if (body !== undefined && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(ROOT + path, { method, headers, body, ...options }).catch(() => {
    const error = new Error(`The ${SERVER} cannot be reached. Check the Wi-Fi and try again.`);
    throw Object.assign(error, { kind: "unreachable" });
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw Object.assign(new Error(`The ${SERVER} answered with error ${response.status}.`), answer?.error);
  return answer;
}
