import re

import pytest

from locuslens.core.simulate.repeats import repeat
from locuslens.core.simulate.scenario import Scenario
from locuslens.dashboard.lessons.catalogue import LESSONS

DRAWN = (
    "JSON.stringify([...document.querySelectorAll('.js-plotly-plot')].map(plot => plot.data)) + "
    "document.querySelector('main').innerText"
)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_reveals_and_each_control_changes_it(visitor, address, name):
    lesson, page = LESSONS[name], visitor.page
    visitor.open(f"{address}learn/{name}")
    assert (visitor.text("h1"), visitor.text("#outcome")) == ([lesson.about("title")], [])
    assert "true" not in visitor.text(".figures")[0]
    demo = lesson.run(lesson.setting({}))
    visitor.press(lesson.about("options")[0])
    assert visitor.text(".option.right") == ["✓ " + lesson.about("options")[demo.answer]]
    for control in lesson.controls.values():
        before = page.evaluate(DRAWN)
        if control.slider:
            visitor.slide(control.label, "ArrowRight")
        else:
            other = [text for option, text in control.options.items() if option != control.default][-1]
            visitor.do(page.get_by_role("radiogroup", name=control.label).get_by_text(other, exact=True).click)
        page.wait_for_function(f"before => {DRAWN} != before", arg=before)


def test_from_the_contents_to_the_glossary_and_the_explorer(visitor, address):
    page = visitor.page
    visitor.open(address + "learn")
    assert len(visitor.text(".course")) == len(LESSONS) + 2
    visitor.do(page.get_by_role("link", name="Functional priors").click)
    page.locator("mjx-container").first.wait_for()
    visitor.do(page.get_by_role("link", name="Open in the explorer").click)
    assert page.get_by_role("checkbox", name="Enhancers (simulated)").is_checked()
    assert visitor.text(".badge") == ["simulated"]
    visitor.do(page.go_back)
    visitor.do(page.get_by_role("link", name="Bayes factor").click)
    assert visitor.text(".sought dt") == ["Bayes factor"]


def test_the_sandbox(visitor, address):
    page = visitor.page
    visitor.open(address + "sandbox?ld=medium&causal=none&seed=2")
    assert visitor.text("#sets p")[0] == "None."
    locus = Scenario(variants=500, seed=2).disease
    at = locus.lead
    visitor.do(lambda: page.mouse.click(*visitor.pixel(at + 1, locus.column("log10p")[at], ".card.plot")))
    visitor.type(f"Odds ratio of v{at + 1}", "1.5")
    assert f"It holds v{at + 1}" in visitor.text("#sets")[0]
    visitor.press("Hide the truth")
    assert not re.search("★|Odds ratio", visitor.text("#explorer")[0])
    visitor.press("Repeat 100 times")
    record = repeat(Scenario(variants=500, seed=2, causal=(at,), odds=(1.5,)), "abf")
    assert f"ABF\t{record.coverage:.0%} of {record.sets}" in visitor.text("#repeats")[0]
    before = visitor.text("main")
    visitor.open(page.url)
    assert visitor.text("main") == before
