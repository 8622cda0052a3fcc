const PATIENCE_MS = 60_000;
const ABOUT_THE_SAVE = [409, 413];

export class LostConnection extends Error {}
export class UnreadableSave extends Error {}

/** Resolves to a route's answer. Without a `body` the request is a GET. `signal` hangs up. */
export async function ask(route, body, signal) {
  const request = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const signals = [AbortSignal.timeout(PATIENCE_MS), signal].filter(Boolean);
  let response, answer;
  try {
    response = await fetch(`table/${route}`, { ...request, signal: AbortSignal.any(signals) });
    answer = await response.json();
  } catch {
    throw new LostConnection("the connection to the server is lost");
  }
  signal?.throwIfAborted();
  if (response.ok) return answer;
  throw ABOUT_THE_SAVE.includes(response.status) ? new UnreadableSave(answer.error) : new Error(answer.error);
}
