import http.client
import http.server
import re
import threading
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from conn.web import door

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}
CALL = """text => new Promise((resolve) => {
  const socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
  socket.onopen = () => socket.send(text);
  socket.onmessage = ({ data }) => resolve(JSON.parse(data).error?.code ?? "answered");
  socket.onclose = () => resolve("closed");
})"""


def get(url, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc)
    connection.request("GET", url.split(parts.netloc)[1], headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


@pytest.fixture
def neighbour():
    """Another server on loopback. Gives its address, and the cookies that it was sent."""
    cookies = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            cookies.append(self.headers["Cookie"])
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<p>A development server")

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/", cookies
        server.shutdown()


def test_the_link_works_once_and_becomes_a_strict_cookie(console, page):
    (cookie,) = page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    assert page.url == console.url
    page.goto(console.link)
    expect(page.get_by_text("No session is running")).to_be_visible()

    page.context.clear_cookies()
    assert page.goto(console.link).status == 403
    expect(page.locator("body")).to_contain_text("This link has been used")
    assert page.goto(console.url).status == 403
    expect(page.locator("body")).to_contain_text("run `conn web`")
    assert page.context.cookies() == []


def test_the_bare_address_leads_on_only_a_browser_that_was_let_in(console, tab, neighbour):
    bare = f"http://{urlsplit(console.url).netloc}/"
    assert urlsplit(console.url).path not in tab.goto(bare).text()
    expect(tab.locator("body")).to_contain_text("has not been let in")
    for address in (console.link, bare, f"{bare}an-earlier-console/"):
        tab.goto(address, wait_until="commit")
        expect(tab.get_by_text("No session is running")).to_be_visible()
        assert tab.url == console.url

    tab.goto(neighbour[0])
    assert tab.evaluate("localStorage.length") == 0
    tab.evaluate("bare => location.assign(bare)", bare)
    expect(tab.locator("body")).to_contain_text("is not at this address")


def test_an_old_link_lets_no_one_in(monkeypatch):
    entrance = door.Door("127.0.0.1", 1)
    fresh = entrance.new_link()
    monkeypatch.setattr(door, "LINK_SECONDS", -1)
    old = entrance.new_link()
    admitted = [entrance.redeem(link.url.partition("key=")[2]) for link in (fresh, old)]
    assert admitted == [True, False]


def test_every_request_needs_the_cookie_the_host_and_the_origin(console):
    address = urlsplit(console.url).netloc
    listening = psutil.Process(console.process.pid).net_connections("inet")
    assert [f"{c.laddr.ip}:{c.laddr.port}" for c in listening] == [address]
    assert address.startswith("127.0.0.1:")

    foreign = [{"Host": f"rebound.example:{urlsplit(console.url).port}"}]
    foreign += [{"Origin": name} for name in ("http://other.example", "null", "http://127.0.0.1")]
    assert {get(console.link, **wrong).status for wrong in foreign} == {403}
    cookie = get(console.link).headers["Set-Cookie"].partition(";")[0]
    good = {"Cookie": cookie, "Origin": f"http://{address}"}
    wrongs = [*foreign, {"Cookie": ""}, {"Cookie": cookie + "x"}, {"Cookie": "conn=é"}]

    for name, headers, status in (("", {}, 200), ("main.js", {}, 200), ("socket", UPGRADE, 101)):
        assert get(console.url + name, **headers, **good).status == status
        assert {get(console.url + name, **headers, **good | w).status for w in wrongs} == {403}
    assert get(console.url + "socket", **UPGRADE, Cookie=cookie).status == 403
    assert get(console.url + "..%2Fdoor.py", **good).status == 404

    for response in (get(console.url), get(console.url, **good)):
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert not re.search(r"unsafe|\*", policy)
        assert response.headers["X-Frame-Options"] == "DENY"


def test_a_page_on_another_port_gets_no_cookie_socket_or_frame(console, page, neighbour):
    address, cookies = neighbour
    page.goto(address)
    assert set(cookies) == {None}
    outcome = page.evaluate(
        """url => new Promise((resolve) => {
          const socket = new WebSocket(url.replace("http", "ws") + "socket");
          socket.onopen = socket.onerror = ({ type }) => resolve(type);
        })""",
        console.url,
    )
    assert outcome == "error"
    page.set_content(f'<iframe src="{console.url}"></iframe>')
    assert page.frames[1].url.startswith("chrome-error:")


def test_the_page_loads_only_its_own_files_and_cannot_make_markup(console, tab):
    requested, complaints = [], []
    tab.on("request", lambda request: requested.append(request.url))
    tab.on("console", lambda message: complaints.append(message.text))
    tab.goto(console.link)
    expect(tab.get_by_text("No session is running")).to_be_visible()
    assert [url for url in requested if not url.startswith(console.url)] == []
    assert complaints == []
    with pytest.raises(Exception, match="TrustedHTML"):
        tab.evaluate("document.body.innerHTML = '<b>text</b>'")


def test_bad_calls_are_refused(page):
    outcomes = {
        '{"call": 1, "op": "attach", "session": "main/1"}': "unknown_operation",
        '{"call": 1, "op": "decide", "session": "main/1"}': "session_ended",
        '{"call": 1, "op": "timeline", "args": {"serch": ""}}': "bad_arguments",
        '{"call": 1, "op": "explain", "args": {"line": "\\ud800", "cwd": "/"}}': "answered",
        "[": "closed",
    }
    assert {message: page.evaluate(CALL, message) for message in outcomes} == outcomes
