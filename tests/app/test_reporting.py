"""The report: what it holds, and how it behaves in a browser."""

import json
import shutil

import pytest
import yaml

import plansmith
from plansmith.corpus.errors import PlansmithError
from plansmith.planner.loading import load_plan
from plansmith.reports.chart import BOTTOM, HEIGHT, LEFT, RIGHT, TOP, chart
from plansmith.reports.tree import Branch, Leaf, trees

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
    data["change"] = (n * 5 % 9 + 1) * (-1 if n % 7 < 3 else 1)
    text = (
        f"{name} is a town in {county}. It has {data['people']} people. "
        f"It {'grew' if data['change'] > 0 else 'shrank'} by {abs(data['change'])}%."
        f"\n\nIts sign says {MARKUP}."
    )
    return {"id": f"<i>{n}", "data": data, "texts": [text]}


def edit(run, **sections):
    plan = yaml.safe_load((run / "plan.yaml").read_text("utf-8"))
    (run / "plan.yaml").write_text(json.dumps({key: own for key, own in plan.items() if own} | sections))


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
def show(browser, tmp_path):
    """Opens a run's report, which must load nothing else and raise no error."""
    page = browser.new_page(offline=True)
    noise, addresses = [], []
    page.on("request", lambda request: noise.append(request.url))
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", lambda error: noise.append(str(error)))

    def opened(run, width=1280):
        addresses.append(plansmith.report(run, tmp_path / f"{len(addresses)}.html").as_uri())
        page.set_viewport_size({"width": width, "height": 720})
        page.goto(addresses[-1])
        return page

    yield opened
    page.close()
    assert noise == addresses


@pytest.fixture
def page(show, learned):
    return show(learned)


def test_browser_shows_plan_fitness_and_constraints(page):
    assert {"county", "people", FIELD} <= set(page.locator(".trees .type").all_inner_texts())
    assert page.locator("#unsaid .type").all_inner_texts() == ["serial"]
    assert page.locator("figcaption").all_text_contents() == ["Training records", "Held-back records"]
    for figure in page.locator("figure").all():
        assert len(figure.locator(".best polyline").get_attribute("points").split()) == 3
        assert "pair counts" in figure.text_content() and "random" in figure.text_content()
    assert page.locator(".rules li").first.inner_text().split() == ["Yours:", "county", "before", "people"]


def test_the_page_says_what_it_holds_and_explains_its_terms(page):
    assert page.locator(".notice").inner_text().startswith("This page holds training data")
    targets = page.locator("a").evaluate_all("links => links.map(link => link.hash)")
    assert page.locator(".figures a").count() == page.locator(".figures dt").count()
    assert [target for target in targets if page.locator(target).count() != 1] == []


def test_the_texts_are_those_of_generate(page, learned):
    model = plansmith.load(learned)
    texts = {f"Record {text.id}": text for text in model.generate_all([town(n) for n in range(60)])}
    shown = page.locator(".example").evaluate_all(
        """examples => examples.map(one => [one.querySelector("summary b").textContent,
            [...one.querySelectorAll(".sentence")].map(sentence => sentence.textContent)])"""
    )
    assert len(shown) > 20
    assert shown == [[name, [sentence.text for sentence in texts[name].sentences]] for name, _ in shown]


def test_a_click_on_a_sentence_shows_its_wordings_with_their_sources(page):
    example = page.locator(".example", has_text="shrank").last
    example.evaluate("one => one.open = one.parentElement.open = true")
    example.locator(".sentence", has_text="shrank").click()
    trace = example.locator(".trace:visible")
    wording = trace.locator(".wording", has_text="shrank")
    assert wording.locator(".when").inner_text().startswith("when change < 0")
    source = town(int(wording.locator(".origin").inner_text().split("<i>")[1].split(":")[0]))
    quoted = wording.locator("q").inner_text()
    assert "shrank" in quoted and quoted in source["texts"][0]
    shrinking = sum(town(n)["data"]["change"] < 0 for n in range(60))
    assert wording.locator(".origin b").inner_text() == f"{shrinking} of {shrinking}"
    assert trace.locator(".facts li", has_text="change").inner_text().startswith("change -")


def test_every_wording_is_listed_and_can_be_searched_for(page, learned):
    book = [one for one in plansmith.load(learned).run.phrasebook().wordings if one.source]
    rows = page.locator(".field .wording:visible")
    assert set(rows.evaluate_all("rows => rows.map(row => row.dataset.id)")) >= {one.id for one in book}
    shrank = {one.id for one in book if "shrank" in one.text}
    for words, ids in (
        ("SHRANK", shrank),
        ("change shrank", shrank),
        (book[0].id, {book[0].id}),
        ("zz", set()),
    ):
        page.fill("#search", words)
        assert set(rows.evaluate_all("rows => rows.map(row => row.dataset.id)")) == ids
        assert page.locator("#found").inner_text().startswith(f"{len(ids)} wording")
    assert page.locator(".field:visible").count() == 0


def test_the_line_rejects_the_ticked_wordings_and_keeps_the_earlier_ones(show, run):
    edit(run, reject=["no, never"])
    page = show(run)
    assert page.locator("#rejecting").is_hidden()
    for row in page.locator(".field .wording", has_text="shrank").all():
        row.get_by_role("checkbox").check()
    line = yaml.safe_load(page.locator("#line").inner_text())
    assert line["reject"][0] == "no, never"
    edit(run, **line)
    assert "shrank" not in plansmith.load(run).generate(town(0)).text
    page = show(run)
    assert set(page.locator(".rejected").evaluate_all("rows => rows.map(row => row.dataset.id)")) == set(
        line["reject"][1:]
    )
    assert "fallback" in page.locator("#texts").text_content()
    shrinking = sum(town(n)["data"]["change"] < 0 for n in range(60))
    page.fill("#search", f"{shrinking} fallbacks")
    assert "change" in page.locator(".field:visible > summary .type").all_inner_texts()


def test_the_plans_rules_are_shown(show, run):
    big = [{"text": "It houses {thousands:.0f} thousand.", "when": "people > 9100"}, "It has {value}."]
    rules = {
        "derive": {"thousands": "people / 1000"},
        "say": {"change": "abs(change) > 2"},
        "reject": ["fog"],
    }
    edit(run, **rules, words={"county": {"Kent": "the garden"}}, patterns={"people": big})
    page = show(run)
    shown = {
        key: " ".join(page.locator(f"#{key}").inner_text().split()) for key in (*rules, "words", "patterns")
    }
    assert shown == {
        "derive": "thousands = people / 1000",
        "say": "change when abs(change) > 2",
        "reject": "fog",
        "words": "county Kent → the garden",
        "patterns": "people It houses {thousands:.0f} thousand. when people > 9100 people It has {value}.",
    }
    assert page.locator(".trace .wording", has_text="Your own pattern").count() > 20
    assert "it is said only where abs(change) > 2" in page.locator("#texts").text_content()


def test_the_keyboard_reaches_sentences_and_the_line(page):
    page.locator(".example > summary").first.focus()
    for key in ("Tab", "ArrowRight"):
        page.keyboard.press(key)
    example = page.locator(".example").first
    assert example.locator(".trace").nth(1).is_visible() and example.locator(".trace:visible").count() == 1
    for key in ("Tab", "Space"):
        page.keyboard.press(key)
    first = example.locator(".trace:visible .wording").first.get_attribute("data-id")
    assert yaml.safe_load(page.locator("#line").inner_text()) == {"reject": [first]}
    assert page.locator("[title]").count() == 0, "a tooltip needs a mouse"


def test_a_phone_hides_nothing(show, run):
    edit(run, plan=[{"paragraph": [{"topic": [["county"], ["people", FIELD]]}, ["change"]]}], paragraphs=True)
    page = show(run, width=390)
    sentence = page.locator(".sentence").nth(1)
    sentence.click()
    card, box = page.locator(".trace:visible").bounding_box(), sentence.bounding_box()
    assert 0 <= card["y"] - box["y"] - box["height"] < 20
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    cut_off = """elements => elements.filter(one => one.getBoundingClientRect().right > 390
        || one.scrollWidth > one.clientWidth + 1 && one.clientWidth).map(one => one.outerHTML.slice(0, 80))"""
    assert page.locator("body :not(.opening, svg, svg *)").evaluate_all(cut_off) == []


def test_words_stand_over_each_other(page):
    page.locator(".alignment summary").first.click()
    column = page.locator(".example").first.locator(".aligned .same", has_text="town").first
    above, below = column.locator("b"), column.locator("i")
    assert above.inner_text() == below.inner_text() == "town"
    assert above.bounding_box()["x"] == below.bounding_box()["x"]
    assert above.bounding_box()["y"] < below.bounding_box()["y"]


def test_users_markup_stays_text(page):
    assert page.title() == "towns · Plansmith"
    assert (
        page.locator("img, #field, summary i, .origin i").count() == 0 and page.locator("script").count() == 1
    )
    assert MARKUP in page.locator(".example").first.inner_text()


def test_light_and_dark(page):
    def brightness(scheme, part):
        page.emulate_media(color_scheme=scheme)
        return page.evaluate(f"Number(getComputedStyle(document.body).{part}.match(/\\d+/)[0])")

    assert brightness("light", "backgroundColor") > 200 > 60 > brightness("light", "color")
    assert brightness("dark", "color") > 200 > 60 > brightness("dark", "backgroundColor")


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
    assert "running or stopped" in html and "Violated constraints" in html
    shutil.rmtree(run / "model")
    assert "No plan yet" in plansmith.report(run).read_text("utf-8")


def test_plug_in_is_never_run(run, tmp_path):
    (tmp_path / "mine.py").write_text("raise SystemExit('loaded')")
    manifest = json.loads((run / "run.json").read_text())
    manifest["settings"]["plugin"] = f"{tmp_path / 'mine.py'}:say"
    (run / "run.json").write_text(json.dumps(manifest))
    html = plansmith.report(run).read_text("utf-8")
    assert "written by the built-in realizer" in html and "pair counts" not in html


def test_an_edited_plan_is_shown_with_the_constraints_that_it_breaks(run):
    html = plansmith.report(run).read_text("utf-8")
    assert "all kept" in html and "broken in" not in html
    plan = {"plan": [["people"], ["county"], ["change"]], "unsaid": ["serial", FIELD]}
    (run / "plan.yaml").write_text(json.dumps(plan))
    html = plansmith.report(run).read_text("utf-8")
    assert "as you edited it" in html and "all kept" not in html
    assert "the plan breaks 2" in html and html.count("broken in 60 records") == 2
    tree = html[html.index('<section id="plan">') :]
    assert tree.index(">people<") < tree.index(">county<")


@pytest.mark.parametrize("cap", [1, 2, 9])
def test_the_page_and_learn_agree_on_whether_the_cap_ended_the_search(cap, tmp_path):
    notes, search = [], {"most_generations": cap, "patience": 2, "population": 8}
    plansmith.learn([town(n) for n in range(20)], tmp_path / "run", search=search, notify=notes.append)
    html = plansmith.report(tmp_path / "run").read_text("utf-8")
    capped = any("The cap" in note for note in notes)
    assert capped == (cap == 1) or cap == 2
    assert ("ended by the cap" in html, ">finished<" in html) == (capped, not capped)


def test_a_long_group_is_shown_by_its_commonest_types_in_order():
    long = Branch(leaves=tuple(Leaf(f"t{n}", "") for n in range(200)))
    counts = {f"t{n}": n for n in range(0, 200, 10)}
    assert [leaf.type for leaf in long.commonest(counts)] == [f"t{n}" for n in range(100, 200, 10)]
    assert Branch(leaves=long.leaves[:5]).commonest(counts) == []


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
