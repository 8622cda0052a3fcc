const PATIENCE_MS = 15_000;
const ABOUT_THE_SAVE = [409, 413];

export class LostConnection extends Error {}
export class UnreadableSave extends Error {}

/** Resolves to a route's answer. Without a `body` the request is a GET. */
export async function ask(route, body) {
  const request = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response, answer;
  try {
    response = await fetch(`table/${route}`, { ...request, signal: AbortSignal.timeout(PATIENCE_MS) });
    answer = await response.json();
  } catch {
    throw new LostConnection();
  }
  if (response.ok) return answer;
  throw ABOUT_THE_SAVE.includes(response.status) ? new UnreadableSave(answer.error) : new Error(answer.error);
}
