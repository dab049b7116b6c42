// Talking to the server, and outlasting a network cut.

import { byId, html, pause } from "./dom.js";

const RETRY_MS = 1000;
/** A cut can leave a request without any answer. The server answers one that waits for a move well within this. */
const TIMEOUT_MS = 20_000;

/** The server's answer that it will not do something. Any other failure may be the network's. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} reason
   */
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

/** @type {Record<string, number> | null} In an exported site, the number of the file that answers each request. */
const exported = JSON.parse(document.getElementById("exported")?.textContent ?? "null");
export const isExported = exported !== null;

/**
 * Loads an exported answer. It is a script, since a page on a disk may not fetch.
 * @param {number | undefined} file
 * @returns {Promise<any>}
 */
const load = (file) =>
  new Promise((resolve, reject) => {
    const onerror = () => reject(new Refusal(404, "That was not published."));
    if (file === undefined) return onerror();
    const script = html("script", { src: `answers/${file}.js`, onerror });
    script.onload = () => resolve(JSON.parse(script.dataset.json ?? "null"));
    document.head.appendChild(script).remove();
  });

/** @typedef {{body?: Blob | object, method?: string, signal?: AbortSignal}} Request */

/**
 * Gets, or with a body posts.
 * @param {string} path
 * @param {Request} [request]
 * @returns {Promise<any>}
 */
export async function api(path, { body, method = body ? "POST" : "GET", signal } = {}) {
  if (exported) return load(exported[decodeURIComponent(path)]).finally(() => signal?.throwIfAborted());
  const unreachable = () => {
    throw new Error("The server cannot be reached.");
  };
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`api/${path}`, { method, body: sent, signal }).catch(unreachable);
  // These are a proxy's answers when it cannot reach the server.
  if (response.status >= 502) unreachable();
  const text = await response.text().catch(unreachable);
  if (response.ok) return JSON.parse(text);
  const isOurs = response.headers.get("content-type") === "application/json";
  throw new Refusal(
    response.status,
    isOurs ? JSON.parse(text).error : `${response.status}: ${response.statusText}`,
  );
}

/**
 * As `api`, for a request that is safe to repeat: it is repeated until the server answers, or the reader has left.
 * @param {string} path
 * @param {AbortSignal} left
 * @param {{body?: object, isSlow?: boolean}} [request] A slow request has no time limit.
 */
export async function persist(path, left, { body, isSlow = false } = {}) {
  for (;;) {
    try {
      return await api(path, { body, signal: isSlow ? left : withTimeout(left, TIMEOUT_MS) });
    } catch (error) {
      if (error instanceof Refusal || left.aborted) throw error;
      await reconnect(left);
    }
  }
}

/**
 * @param {AbortSignal} left
 * @param {number} ms
 */
function withTimeout(left, ms) {
  const request = new AbortController();
  const abort = () => request.abort();
  if (left.aborted) abort();
  left.addEventListener("abort", abort, { signal: request.signal });
  setTimeout(abort, ms);
  return request.signal;
}

/**
 * Says that the connection is lost, until the server answers again.
 * @param {AbortSignal} left
 */
async function reconnect(left) {
  const isBack = () =>
    fetch("icon.svg", { signal: withTimeout(left, 3 * RETRY_MS) }).then(
      (response) => response.status < 502,
      () => false,
    );
  do {
    byId("offline").hidden = false;
    await pause(RETRY_MS);
  } while (!left.aborted && !(await isBack()));
  byId("offline").hidden = true;
}
