"""Checks that install other tools from their registries, and take minutes: `make test-installs`."""

import pytest
from npm_package import (
    check_bundled_app,
    check_vite,
    chromium,
    pack,
    run,
    serving,
    write_bundled_app,
    write_files,
)
from sample_views import VIEW

from eights.agents import load

VIEWS = [VIEW, VIEW | {"game": "black_jack"}]
NEXT_PAGES = {
    "app/layout.js": "export default ({ children }) => <html><body>{children}</body></html>;",
    "app/page.js": """
        "use client";
        import { useEffect } from "react";
        import { start } from "../start.js";
        export default function Page() {
          useEffect(start, []);
          return <output />;
        }
    """,
    "app/on-the-server/route.js": """
        import { moves } from "../../moves.js";
        export const dynamic = "force-dynamic";
        export const GET = async () => new Response(await moves());
    """,
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def moves():
    return [load("champion").act(view) for view in VIEWS]


@pytest.fixture
def app_with(tmp_path_factory, tmp_path):
    def install(*packages):
        write_files(tmp_path, {"package.json": '{"type": "module"}'})
        tarball = pack(tmp_path_factory.mktemp("checkout"))
        run("npm", "install", "--no-audit", "--no-fund", tarball, *packages, cwd=tmp_path)
        write_bundled_app(tmp_path, VIEWS)
        return tmp_path

    return install


def test_the_newest_vite(app_with, browser, moves):
    app = app_with("vite@latest")
    check_vite(app / "node_modules" / ".bin" / "vite", app, browser, moves)


@pytest.mark.parametrize("bundler", ["--turbopack", "--webpack"])
def test_next(app_with, browser, moves, bundler):
    app = app_with("next@latest", "react", "react-dom")
    write_files(app, NEXT_PAGES)
    program = app / "node_modules" / ".bin" / "next"
    run(program, "build", bundler, cwd=app)
    with serving(program, "start", "--hostname", "127.0.0.1", "--port", "0", cwd=app) as url:
        check_bundled_app(browser, url, moves)
        assert browser.new_page().goto(f"{url}/on-the-server").text() == " ".join(moves)
