"""A language model as an agent, through any server that speaks OpenAI's chat completions.

    python examples/language_model.py ADDRESS MODEL --games 100

ADDRESS is the server's base URL, which usually ends in /v1. If it wants a key, put that in LLM_API_KEY.
It needs `pip install requests`.
"""

import argparse
import os
import re
from concurrent.futures import ThreadPoolExecutor

import requests
from requests.adapters import HTTPAdapter, Retry

from eights.arena import evaluate
from eights.engine import describe

INSTRUCTION = "Play to win. End your answer with a line such as `Move: 7H`, spelled as the legal moves are."
NAMED_MOVE = re.compile(r"move\W*:\W*([\w♣♦♥♠]+(?::[\w♣♦♥♠]+)?)", re.IGNORECASE)
BUSY = {408, 429, *range(500, 600)}


class ServiceFailure(BaseException):
    """It ends the run. The arena would count an `Exception` against the model, as a forfeit."""


class LanguageModel:
    def __init__(self, address, model, key=None, in_flight=8, retries=8, timeout=120):
        self.url = address.rstrip("/") + "/chat/completions"
        self.name, self.in_flight, self.timeout = model, in_flight, timeout
        self.session = requests.Session()
        if key:
            self.session.headers["Authorization"] = f"Bearer {key}"
        # Each wait is twice the last, or as long as the server asks.
        retry = Retry(retries, allowed_methods=None, status_forcelist=BUSY, backoff_factor=0.5)
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, HTTPAdapter(max_retries=retry, pool_maxsize=in_flight))

    def act(self, view):
        reply = self.ask(f"{describe(view)}\n\n{INSTRUCTION}")
        named = NAMED_MOVE.findall(reply)
        return named[-1] if named else reply  # The arena decides whether it is a legal move.

    def act_many(self, views):
        """The arena calls this with a view from each of many games."""
        with ThreadPoolExecutor(self.in_flight) as pool:
            return list(pool.map(self.act, views))

    def ask(self, prompt):
        body = {"model": self.name, "messages": [{"role": "user", "content": prompt}]}
        try:
            response = self.session.post(self.url, json=body, timeout=self.timeout)
            if not response.ok:
                raise ServiceFailure(f"{response.status_code}: {response.text[:300]}")
            return response.json()["choices"][0]["message"]["content"] or ""
        except (requests.RequestException, LookupError, TypeError) as error:
            raise ServiceFailure(repr(error)) from error


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("address")
    parser.add_argument("model")
    parser.add_argument("--vs", default="greedy")
    parser.add_argument("--games", type=int, default=100, help="single hands of Crazy Eights")
    parser.add_argument("--in-flight", type=int, default=8, help="requests at a time")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--retries", type=int, default=8, help="of a request that the service fails")
    given = parser.parse_args()

    key = os.environ.get("LLM_API_KEY")
    agent = LanguageModel(given.address, given.model, key, given.in_flight, given.retries)
    try:
        print(evaluate(agent, given.vs, given.games, match=False, seed=given.seed, on_error="forfeit"))
    except ServiceFailure as failure:
        parser.exit(1, f"No answer from {agent.url}: {failure}\n")
