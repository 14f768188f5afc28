import { type Api, Client } from "cometmq";

const storageKey = "cometmq.credentials";

/** The folder that the page came from, which keeps any prefix that a proxy adds. */
export const serverUrl = new URL(".", location.href).href.replace(/\/$/, "");

/** Credentials last as long as the tab, and are never sent unasked as a cookie would be. */
export function storedCredentials(): string | undefined {
  return sessionStorage.getItem(storageKey) ?? undefined;
}

export function connect(credentials: string | undefined): Api {
  return new Client({ urls: [serverUrl], credentials }).api;
}

export let api = connect(storedCredentials());

export function storeCredentials(credentials: string | undefined): void {
  if (credentials) sessionStorage.setItem(storageKey, credentials);
  else sessionStorage.removeItem(storageKey);
  api = connect(credentials);
}
