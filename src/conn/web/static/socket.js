// Calls to `conn web`, over the page's one WebSocket.

import { byId } from "./dom.js";
import { toast } from "./toast.js";

const RETRY_MS = 3000;
const address = `ws://${location.host}${location.pathname}socket`;
const socket = new WebSocket(address);
const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
const waiting = new Map();
let calls = 0;

socket.addEventListener("message", ({ data }) => {
  const { call, result, error } = JSON.parse(data);
  const caller = waiting.get(call);
  waiting.delete(call);
  if (error) caller?.reject(Object.assign(new Error(error.message), { code: error.code }));
  else caller?.resolve(result);
});

socket.addEventListener("close", () => {
  // Nothing stale may look as if it were live.
  document.querySelector("dialog[open]")?.close();
  document.body.classList.add("ended");
  document.title = "Conn (not connected)";
  byId("icon").href = "icon.svg";
  byId("ended").hidden = false;
  retry();
});

function retry() {
  const probe = new WebSocket(address);
  probe.onopen = () => location.reload();
  probe.onclose = () => setTimeout(retry, RETRY_MS);
}

/** A call that `signal` aborts is withdrawn and never settles, which ends the loop that made it. */
export async function call(op, args = {}, { session, signal } = {}) {
  await opened;
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return;
    const number = ++calls;
    const withdraw = () => {
      waiting.delete(number);
      socket.send(JSON.stringify({ cancel: number }));
    };
    const settle = (how) => (value) => {
      signal?.removeEventListener("abort", withdraw);
      how(value);
    };
    signal?.addEventListener("abort", withdraw);
    waiting.set(number, { resolve: settle(resolve), reject: settle(reject) });
    socket.send(JSON.stringify({ call: number, op, args, session }));
  });
}

/** An owner's action in a session. A refusal is shown. */
export const act = (session, op, args) =>
  call(op, args, { session }).catch((error) => toast(error.message));

/** Gives a function that aborts its last signal and returns a new one. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

export const settings = await call("settings");
// This is how the bare address finds the page.
localStorage.setItem("path", location.pathname);

export const fromHome = (path) =>
  `${path}/`.startsWith(`${settings.home}/`) ? `~${path.slice(settings.home.length)}` : path;
