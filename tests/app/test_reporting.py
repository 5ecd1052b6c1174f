"""The report: what it holds, and how it behaves in a browser."""

import json
import shutil

import pytest

import plansmith
from plansmith.corpus.errors import PlansmithError
from plansmith.planner.loading import load_plan
from plansmith.reports.chart import BOTTOM, HEIGHT, LEFT, RIGHT, TOP, chart
from plansmith.reports.tree import Leaf, trees

MARKUP = "<img src=x onerror=\"document.title='ran'\"></style><script>document.title='ran'</script>"
FIELD = '<b id="field">\'{{ 7 * 7 }}'
COUNTIES = ["Kent", "Devon", "Essex", "Dorset"]
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def town(n):
    name, county = f"{'BCDFGHLMNPRS'[n % 12]}{'aeiou'[n // 12]}lton", COUNTIES[n % 4]
    data = {"town": name, "county": county, "people": 9000 + 7 * n, "serial": f"Q{n}Z", FIELD: MARKUP}
    text = f"{name} is a town in {county}. It has {data['people']} people.\n\nIts sign says {MARKUP}."
    return {"id": f"<i>{n}", "data": data, "texts": [text]}


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    run = tmp_path_factory.mktemp("report") / "towns"
    rules = {"before": [["county", "people"]]}
    plansmith.learn([town(n) for n in range(60)], run, generations=2, population=20, constraints=rules)
    return run


@pytest.fixture
def run(learned, tmp_path):
    return shutil.copytree(learned, tmp_path / "towns")


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("Chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser, learned, tmp_path):
    page = browser.new_page(offline=True)
    noise = []
    page.on("request", lambda request: noise.append(request.url))
    page.on("console", lambda message: noise.append(message.text))
    address = plansmith.report(learned, tmp_path / "report.html").as_uri()
    page.goto(address)
    yield page
    page.close()
    assert noise == [address]


def test_browser_shows_plan_fitness_and_constraints(page):
    assert {"county", "people", FIELD} <= set(page.locator(".trees .type").all_inner_texts())
    assert page.locator("#plan .quiet .type").all_inner_texts() == ["serial"]
    assert page.locator("figcaption").all_text_contents() == ["Training records", "Held-back records"]
    for figure in page.locator("figure").all():
        assert len(figure.locator(".best polyline").get_attribute("points").split()) == 3
        assert "pair counts" in figure.text_content() and "random" in figure.text_content()
    assert page.locator(".rules li").first.inner_text().split() == ["Yours:", "county", "before", "people"]


def test_click_on_a_sentence_shows_its_facts_and_nearest_sentence(page):
    example = page.locator(".example").nth(1)
    example.locator("summary").click()
    assert "county" in example.locator(".trace:visible").inner_text()
    sentence = example.locator("label", has_text="people")
    sentence.click()
    trace = example.locator(".trace:visible")
    people = sentence.locator("mark").last.inner_text()
    assert trace.locator("li").last.inner_text() == f"people {people}"
    nearest = trace.locator("blockquote").inner_text()
    assert "people" in nearest and people not in nearest


def test_words_stand_over_each_other(page):
    column = page.locator(".example").first.locator(".aligned .same", has_text="town").first
    above, below = column.locator("b"), column.locator("i")
    assert above.inner_text() == below.inner_text() == "town"
    assert above.bounding_box()["x"] == below.bounding_box()["x"]
    assert above.bounding_box()["y"] < below.bounding_box()["y"]


def test_users_markup_stays_text(page):
    assert page.title() == "towns · Plansmith"
    assert page.locator("script, img, #field, summary i").count() == 0
    assert MARKUP in page.locator(".example").first.inner_text()


def test_light_dark_and_narrow(page):
    def brightness(scheme, part):
        page.emulate_media(color_scheme=scheme)
        return page.evaluate(f"Number(getComputedStyle(document.body).{part}.match(/\\d+/)[0])")

    assert brightness("light", "backgroundColor") > 200 > 60 > brightness("light", "color")
    assert brightness("dark", "color") > 200 > 60 > brightness("dark", "backgroundColor")
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_only_a_report_is_replaced(run):
    first = plansmith.report(run).read_bytes()
    assert plansmith.report(run) == run / "report.html"
    assert (run / "report.html").read_bytes() == first
    with pytest.raises(PlansmithError, match="not a report"):
        plansmith.report(run, run / "plan.yaml")


def test_large_corpus_is_sampled(run):
    assert 20 < plansmith.report(run).read_text("utf-8").count('class="example"') <= 40


def test_running_job(run):
    status = json.loads((run / "status.json").read_text())
    (run / "status.json").write_text(json.dumps(status | {"finished": False}))
    first = json.loads((run / "history.jsonl").read_text().splitlines()[0])
    stuck = first | {"stage": "F_C", "best": -3, "mean": -5, "violations": 3, "held_back": None}
    (run / "history.jsonl").write_text(json.dumps(stuck) + "\n")
    html = plansmith.report(run).read_text("utf-8")
    assert "running or stopped" in html and "3 violations" in html and "Violated constraints" in html
    shutil.rmtree(run / "model")
    assert "No plan yet" in plansmith.report(run).read_text("utf-8")


def test_plug_in_is_never_run(run, tmp_path):
    (tmp_path / "mine.py").write_text("raise SystemExit('loaded')")
    manifest = json.loads((run / "run.json").read_text())
    manifest["settings"]["plugin"] = f"{tmp_path / 'mine.py'}:say"
    (run / "run.json").write_text(json.dumps(manifest))
    html = plansmith.report(run).read_text("utf-8")
    assert "written by the built-in realizer" in html and "pair counts" not in html


def test_edited_plan_is_the_one_shown(run):
    plan = {"plan": [["people"], ["county"]], "unsaid": ["serial", FIELD]}
    (run / "plan.yaml").write_text(json.dumps(plan))
    html = plansmith.report(run).read_text("utf-8")
    assert "as you edited it" in html
    assert html.index(">people<") < html.index(">county<")


def test_tree_has_paragraphs_groups_links_and_cases():
    main, case = trees(
        load_plan(
            """
            paragraphs: true
            plan: [a, b, {paragraph: [[c], [d, (other types)]]}]
            follow: {c: later}
            cases: [{when: {has: [a], lacks: [b]}, plan: [[d, a, (other types)]]}]
            """,
            "plan.yaml",
        )
    )
    first, second = main.root.children
    assert (first.label, second.label) == ("¶ 1", "¶ 2")
    assert [group.leaves for group in first.children + second.children] == [
        (Leaf("a", ""), Leaf("b", "")),
        (Leaf("c", "later"),),
        (Leaf("d", ""), Leaf(None, "")),
    ]
    assert case.when == "has a and has no b"


def test_a_case_for_only_listed_types_says_so():
    plan = "plan: [a, b]\ncases: [{when: {only listed types: true}, plan: [b, a]}]"
    assert trees(load_plan(plan, "plan.yaml"))[1].when == "has only types that this tree lists"


def test_a_tilde_that_names_no_user_is_part_of_the_name(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert plansmith.report(run, "~nobodyx.html").samefile(tmp_path / "~nobodyx.html")


@pytest.mark.parametrize("values", [[5.0], [5.0] * 4, [-80.5, -3.0, 4.0], [n / 1e6 for n in range(5000)]])
def test_chart_keeps_lines_inside_and_labels_apart(values):
    levels = {"random": -1e4, "mean position": values[0], "pair counts": values[0]}
    drawn = chart("", {"best": list(enumerate(values))}, levels, len(values) - 1)
    points = [point for line in drawn.lines for point in line.points]
    assert len(points) < 420 and all(LEFT <= x <= RIGHT and TOP <= y <= BOTTOM for x, y in points)
    heights = sorted(line.label_y for line in drawn.lines)
    assert heights[0] >= 0 and heights[-1] < HEIGHT
    assert all(below - above > 12 for above, below in zip(heights, heights[1:], strict=False))
    assert len({label for _, label in drawn.y_ticks}) == len(drawn.y_ticks)
