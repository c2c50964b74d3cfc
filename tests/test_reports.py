"""HTML, Markdown and DOT, read by Chromium, cmark-gfm and Graphviz."""

import html
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from selenium.webdriver.common.by import By

from support import browser as chromium
from support.outputs import LAB, STATUSES, as_jsonl
from support.scenario import Player, Scenario
from support.synthetic import Member, pair, report

COMMENTS = LAB / "fk-comment-count" / "mysql-8.4"

HOSTILE = [
    "</script><script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "</style></svg></pre><!-- &lt;",
    "a`b ``` c` <b>d</b> `",
    "[x](//a.test) **y** | \\| z",
    '"]; n0 -> n9 [label="\\N\\',
    "%%{init}%% #35; $$a$$ -->",
    "\x1b[31m\x07\u202e\u009b",
]

# Lists what sticks out of the window or of its node, and labels that touch anything.
LAYOUT_FAULTS = """
const faults = [], box = e => e.getBoundingClientRect();
const touch = (a, b) => a.left < b.right && b.left < a.right
  && a.top < b.bottom && b.top < a.bottom;
const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top
  && a.bottom <= b.bottom;
document.querySelectorAll('details').forEach(details => details.open = true);
if (document.documentElement.scrollWidth > innerWidth) faults.push('wider than the window');
for (const svg of document.querySelectorAll('.graph')) {
  if (box(svg).width == 0) continue;
  const nodes = [...svg.querySelectorAll('rect')];
  for (const node of nodes)
    for (const text of node.parentNode.querySelectorAll('text'))
      if (!within(box(text), box(node))) faults.push('overflows: ' + text.textContent);
  for (const label of svg.querySelectorAll('.label'))
    if (!within(box(label), box(svg)) || nodes.some(node => touch(box(label), box(node))))
      faults.push('misplaced: ' + label.textContent);
}
return faults;
"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not chromium.is_installed():
        pytest.skip("chromium and chromedriver are not installed")
    instance = chromium.Browser(tmp_path_factory.mktemp("profile"))
    yield instance
    instance.close()


@pytest.fixture
def page(deadlens, browser, tmp_path):
    """Opens the page of a command. Afterwards it must have logged and requested nothing."""
    path = tmp_path / "page.html"

    def write_and_open(*args, stdin="", **view):
        deadlens(*args, "--format", "html", "--output", path, stdin=stdin)
        browser.open(path, **view)
        return path

    yield write_and_open
    assert browser.console() == []
    assert [url for url in browser.requests() if not url.startswith("data:")] == [path.as_uri()]


def pipe(command, text):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout


def ring(size, victim=1):
    members = [Member(f"UPDATE accounts SET n = 0 WHERE id = {k + 1}", k) for k in range(size)]
    return report(0, members, victim=victim)


def hostile_report(text):
    return report(0, [Member(f"DO '{text}'", key, text, database="d") for key in (1, 2)])


def printable(text):
    """As deadlens spells out control characters."""
    return re.sub("[\x00-\x1f\x80-\x9f\u202e]", lambda m: spelt(ord(m[0])), text)


def spelt(code):
    return f"\\x{code:02x}" if code < 0x80 else f"\\u{code:04x}"


def squash(text):
    """Drawings break lines anywhere."""
    return re.sub(r"\s", "", text)


def test_a_deadlock_page_tells_the_whole_story(deadlens, page, browser):
    args = "show", COMMENTS / "input.txt", "--schema", COMMENTS / "schema.sql"
    (deadlock,) = deadlens.deadlocks(*args)
    page(*args)
    assert browser.texts(".wide .victim .name") == [
        f"✕ Transaction ({deadlock['victim']}), rolled back"
    ]
    assert browser.texts(".wide .place") == [
        "Rowposts row id = 38352",
        "The same rowposts row id = 38352",
    ]
    assert len(browser.texts(".wide .waits")) == len(browser.texts(".wide .holds")) == 2
    assert browser.texts(".step.waits pre") == [t["statement"] for t in deadlock["transactions"]]
    assert all("inferred Takes a shared lock" in step for step in browser.texts(".step.before"))
    first, second = browser.driver.find_elements(By.CSS_SELECTOR, ".step.before")
    assert first.rect["y"] == second.rect["y"] and first.rect["x"] < second.rect["x"]

    diagnosis = deadlock["diagnosis"]
    prose = [diagnosis["headline"], *diagnosis["evidence"]]
    prose += [remedy[part] for remedy in diagnosis["remedies"] for part in ("text", "cost")]
    (shown,) = browser.texts("main")
    assert [p for p in prose if p.replace("`", "") not in shown.replace("`", "")] == []


def test_earlier_statements_replace_inferred_steps(deadlens, page, browser):
    (record,) = deadlens.deadlocks("show", COMMENTS / "input.txt")
    record["transactions"][0]["earlier_statements"] = [
        {"statement": "SELECT 1"},
        {"statement": "INSERT INTO comments VALUES (1)", "took_lock": True},
    ]
    page("show", stdin=as_jsonl([record]))
    assert browser.texts(".step.before pre") == ["SELECT 1", "INSERT INTO comments VALUES (1)"]
    assert browser.texts(".step.inferred .who") == ["(2)"]


def test_fetch_shows_the_statements_that_took_the_locks(page, browser, mysql84):
    with Player(mysql84, Scenario.lab("fk-comment-count")) as player:
        player.await_victim()
        page("fetch", *mysql84.args)
    assert browser.texts(".kicker .tag") == ["confirmed"]
    assert browser.texts(".step.inferred") == []
    taking = [step for step in browser.texts(".step.before") if "Takes a shared lock" in step]
    assert len(taking) == 2 and all("insert into comments" in step.lower() for step in taking)


def test_the_wait_that_closed_the_cycle_is_last(deadlens, page, browser):
    (record,) = deadlens.deadlocks("show", LAB / "fk-comment-count" / "mysql-5.7" / "input.txt")
    record["victim"] = None
    record["transactions"][1]["query_id"] = 1  # its statement began first, but waited last
    page("show", stdin=as_jsonl([record]))
    assert browser.texts(".step.waits .who") == ["(1)", "(2)"]


def test_gaps_queues_and_unprinted_locks_are_told_apart(page, browser):
    page("show", LAB / "gap-check-then-insert" / "mysql-5.7" / "input.txt")
    assert len(browser.texts(".wide .gap")) == 2
    assert len(browser.texts(".wide .inferred")) == 1
    assert "(inferred)" in "".join(browser.texts(".wide .label"))
    page("show", LAB / "row-order-through-queue" / "mysql-8.4" / "input.txt")
    waits = browser.texts(".step.waits")
    (queued,) = [step for step in waits if "queued behind" in step]
    ahead = re.search(r"queued behind (\(\d\))", queued)[1]
    assert any(step.startswith(ahead) for step in waits[: waits.index(queued)])


@pytest.mark.parametrize("victim", [1, 2])
def test_the_loser_of_a_tie_asked_last(page, browser, victim):
    page("show", stdin=ring(2, victim))
    assert browser.texts(".step.waits .who") == [f"({3 - victim})", f"({victim})"]


def test_a_summary_page_opens_a_kind_without_script(page, browser):
    cycles = [pair("orders"), pair("stock"), pair("orders")]
    page("summary", stdin="".join(report(n, c, n * 60) for n, c in enumerate(cycles)))
    assert browser.run("return document.scripts.length") == 0
    assert browser.texts("h1") == ["3 deadlocks of 2 kinds"]
    assert browser.texts(".timeline li > :first-child") == ["All", "row-order"]
    assert browser.texts(".leagues h2") == ["Hot tables", "Hot keys", "Users"]
    kind = browser.driver.find_elements(By.CSS_SELECTOR, "details.entry")[1]
    graph = kind.find_element(By.CSS_SELECTOR, ".graph.wide")
    is_visible = "return arguments[0].checkVisibility()"
    assert not browser.run(is_visible, graph)
    kind.find_element(By.TAG_NAME, "summary").click()
    assert browser.run(is_visible, graph)
    assert "UPDATE stock" in graph.get_attribute("textContent")


def test_dark_follows_the_reader_and_print_is_light_and_open(page, browser):
    look = """const style = getComputedStyle(document.body);
        return [style.backgroundColor, style.color].map(c => +c.match(/\\d+/)[0] > 128)"""
    path = page("summary", COMMENTS / "input.txt")
    assert browser.run(look) == [True, False]
    browser.open(path, scheme="dark")
    assert browser.run(look) == [False, True]
    browser.open(path, scheme="dark", media="print")
    assert browser.run(look) == [True, False]
    assert browser.run("return document.querySelector('.graph.wide').checkVisibility()")


@pytest.mark.parametrize("width", [360, 700, 1280])
def test_nothing_overlaps_or_is_cut_off(page, browser, width):
    wide = [Member("UPDATE " + "한글 😀" * 99, "가" * 10, "W" * 64), Member("W" * 2900, "M" * 30)]
    page("summary", "--top", 0, *STATUSES, "-", stdin=report(1, wide) + ring(205, 99), width=width)
    assert browser.run(LAYOUT_FAULTS) == []


def test_a_long_statement_opens_to_the_whole(page, browser):
    statement = "DO " + ", ".join(map(str, range(500)))
    page("show", stdin=report(0, [Member(statement, 1), Member(key=2)]))
    step = browser.driver.find_element(By.CSS_SELECTOR, ".long")
    assert "0, 1, 2" in step.text and statement not in step.text
    step.find_element(By.TAG_NAME, "summary").click()
    assert statement in step.text and "…" not in step.text


def test_a_long_cycle_is_folded_around_its_victim(page, browser):
    page("show", stdin=ring(205, victim=100))
    names = [re.sub(r"\D", "", name) for name in browser.texts(".wide .member .name")]
    assert names == ["1", "2", "96", "99", "100", "101", "103", "205"]
    assert browser.texts(".wide .fold .name") == ["96 more transactions", "103 more transactions"]
    assert len(browser.texts(".roster td:first-child")) == 205


@pytest.mark.parametrize("command", ["show", "summary"])
def test_a_storm_gives_a_small_page(page, browser, command):
    text = "".join(report(n, pair(f"t{n % 500}", (n, n + 1)), n) for n in range(5000))
    assert page(command, stdin=text).stat().st_size < 500_000
    assert "5,000 deadlocks" in browser.texts("main")[0]


@pytest.mark.parametrize("command", ["show", "summary"])
@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text_in_html(page, browser, command, text):
    path = page(command, stdin=hostile_report(text))
    assert browser.texts("script, img, a, body style, :not(pre) > b") == []
    assert browser.texts(".step.waits pre") == [f"DO '{printable(text)}'"] * 2
    for place in browser.texts(".wide .place"):
        assert squash(printable(text)).replace("`", "") in squash(place).replace("`", "")
    assert "default-src 'none'" in path.read_text() and "\x1b" not in path.read_text()


def markdown(deadlens, *args, stdin=""):
    text = deadlens(*args, "--format", "markdown", stdin=stdin).stdout
    assert "\x1b" not in text
    tree = pipe(["cmark-gfm", "-t", "xml", "-e", "table", "-e", "strikethrough"], text)
    return ElementTree.fromstring(re.sub(' xmlns="[^"]*"', "", tree, count=1))


def blocks(tree, language):
    return [block.text for block in tree.iter("code_block") if block.get("info") == language]


def mermaid_labels(source):
    """The source must be only the statements that deadlens writes, with inert labels."""
    label = r'"((?:[^"<>&#%`$\\|:*_\n]|#\d+;|</?b>|<br>)*)"'
    node = rf"n\d+[(\[]+{label}[)\]]+(?::::\w+)?"
    arrow = rf"n\d+ -\.?->\|{label}\| n\d+"
    lines = [re.fullmatch(rf"  (?:{node}|{arrow})", line) for line in source.splitlines()[2:-2]]
    assert all(lines), source
    labels = [re.sub("</?b>|<br>", "", line[1] or line[2]) for line in lines]
    return [html.unescape(re.sub(r"#(\d+);", r"&#\1;", text)) for text in labels]


@pytest.mark.parametrize("command", ["show", "summary"])
@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text_in_markdown(deadlens, command, text):
    tree = markdown(deadlens, command, stdin=hostile_report(text))
    assert not {e.tag for e in tree.iter()} & {"html_block", "html_inline", "link", "image"}
    assert "y" not in ["".join(e.itertext()).strip() for e in tree.iter("strong")]
    (graph,) = blocks(tree, "mermaid")
    assert squash(f"DO '{printable(text)}'") in squash(mermaid_labels(graph)[0])
    if command == "show":
        assert blocks(tree, "sql")[:2] == [f"DO '{printable(text)}'\n"] * 2
        return
    name, count, _ = tree.findall("table")[1].find("table_row")
    assert count.findtext("text") == "1"
    shown = squash("".join(name.itertext()))
    assert shown.replace("`", "") == squash(f"d.{printable(text)}").replace("`", "")


def test_a_statement_cannot_leave_its_fence(deadlens):
    statement = "DO '\n```\n# heading\r# another\n~~~\n````\n<b>'"
    tree = markdown(deadlens, "show", stdin=report(0, [Member(statement, k) for k in (1, 2)]))
    assert blocks(tree, "sql")[0] == statement.replace("\r", "") + "\n"


def test_markdown_of_every_capture_has_its_graph(deadlens):
    deadlocks = deadlens.deadlocks("show", *STATUSES)
    graphs = blocks(markdown(deadlens, "show", *STATUSES), "mermaid")
    for deadlock, graph in zip(deadlocks, graphs, strict=True):
        assert len(mermaid_labels(graph)) == 3 * len(deadlock["transactions"]) + len(
            deadlock["edges"]
        )


def drawn(deadlens, *args, stdin=""):
    """What Graphviz makes of each graph: its nodes and edges, as lists of their texts."""
    drawings = pipe(["dot", "-Tsvg"], deadlens(*args, "--format", "dot", stdin=stdin).stdout)
    trees = [ElementTree.fromstring(svg) for svg in re.findall("<svg.*?</svg>", drawings, re.S)]
    return [
        [
            ["".join(t.text for t in g.findall("{*}text")) for g in tree.findall(path)]
            for path in (".//{*}g[@class='node']", ".//{*}g[@class='edge']")
        ]
        for tree in trees
    ]


def test_graphviz_draws_every_capture(deadlens):
    deadlocks = deadlens.deadlocks("show", *STATUSES, "-", stdin=ring(205))
    graphs = drawn(deadlens, "show", *STATUSES, "-", stdin=ring(205))
    assert len(graphs) == len(STATUSES) + 1
    for deadlock, (nodes, edges) in zip(deadlocks, graphs, strict=True):
        members = len(deadlock["transactions"])
        assert (len(nodes), len(edges)) == (2 * members, members + len(deadlock["edges"]))


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text_in_dot(deadlens, text):
    ((nodes, edges),) = drawn(deadlens, "show", stdin=hostile_report(text))
    assert len(nodes) == len(edges) == 4
    assert squash(f"DO '{printable(text)}'") in squash(nodes[0])


@pytest.mark.parametrize("name", ["html", "markdown", "dot"])
def test_redacted_reports_hold_no_value(deadlens, name):
    members = [Member("DO 'SECRET' -- SECRET", f"SECRET{k}", user="SECRET") for k in range(12)]
    args = "show", "--format", name
    assert "SECRET" in deadlens(*args, stdin=report(0, members)).stdout
    hidden = deadlens(*args, "--redact", stdin=report(0, members)).stdout
    assert "DO ?" in hidden and "SECRET" not in hidden and "10.0.0.1" not in hidden
