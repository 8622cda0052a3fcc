"""Which web pages may call the server. A browser names a page's origin; a program names none."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request


def origin_of(text: str) -> str:
    """An origin as browsers send it, from an address as people paste it."""
    if text in ("*", "null"):
        return text
    address = urlsplit(text.strip().lower())
    if not (address.scheme and address.netloc):
        raise ValueError(f"an origin looks like http://localhost:5173, or is *; not {text!r}")
    usual_port = {"http": ":80", "https": ":443"}.get(address.scheme, "")
    return f"{address.scheme}://{address.netloc.removesuffix(usual_port)}"


def is_welcome(request: Request, allowed: Collection[str]) -> bool:
    origin = request.headers.get("origin")
    if origin is None or origin in allowed or "*" in allowed:
        return True
    # Browsers name an origin for a page's own scripts too. A table needs them to show why it is refused.
    return (request.method == "GET" and request.scope["path"].endswith(".js")) or _is_own(origin, request)


def _is_own(origin: str, request: Request) -> bool:
    try:
        page, asked = urlsplit(origin_of(origin)), urlsplit(origin_of(str(request.base_url)))
        if (page.scheme, page.port) != (asked.scheme, asked.port):
            return False
    except ValueError:
        return False
    reached_at, _port = request.scope.get("server") or ("", None)
    # Any site can point its own name at 127.0.0.1, so there a name that matches `Host` proves nothing.
    return _is_loopback(page.hostname or "") if _is_loopback(reached_at) else page.hostname == asked.hostname


def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified  # A browser takes 0.0.0.0 for this machine.
