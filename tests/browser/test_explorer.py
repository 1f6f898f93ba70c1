import numpy as np
import pandas as pd
import pytest

from locuslens.core import (
    GENE_ANNOTATIONS,
    ColocPriors,
    EffectPrior,
    assess,
    colocalize,
    condition,
    finemap,
    heterogeneity,
    narrowed,
    prior_weights,
)
from locuslens.core.data.region import Region
from locuslens.core.finemapping.methods import METHODS
from locuslens.core.workspace.loci import samples
from locuslens.dashboard.components.cards import probability
from tests.helpers import ROWS, R, base_table, peak, write

SAMPLES = samples()


def trait(locus, name="disease"):
    return SAMPLES[locus].traits[name].load()


def assert_shows(visitor, fit):
    """The headline, the cards, the table and the plot all hold this fit's numbers."""
    assert visitor.text("h1")[0].startswith(fit.headline)
    assert sorted(int(size.split()[0]) for size in visitor.text(".signal .size")) == sorted(map(len, fit.credible_sets))
    pip = dict(zip(fit.locus.ids, fit.pip, strict=True))
    rows = [row.split("\t") for row in visitor.text(".variants tbody tr")]
    assert [row[-2] for row in rows] == [probability(value) for value in np.sort(fit.pip)[::-1][:10]]
    assert [row[-2] for row in rows] == [probability(pip[row[0]]) for row in rows]
    drawn = visitor.plot("plot.data.filter(t => t.hovertemplate?.includes('signal ')).map(t => [t.text, t.y])")
    assert sorted(len(names) for names, _ in drawn) == sorted(map(len, fit.credible_sets))
    for names, heights in drawn:
        assert heights == pytest.approx([pip[name] for name in names], abs=1e-4)


def assert_shows_coloc(visitor, coloc):
    assert visitor.text("#grid tr.selected td:last-child") == [probability(coloc.verdict.probability)]
    assert visitor.text(".verdict p") == list(coloc.verdict.reasons)


def test_every_model_control_refits(visitor, address):
    visitor.open(address)
    assert_shows(visitor, finemap(trait("SYNGR1")))
    assert visitor.text(".badge") == ["simulated"]
    visitor.choose("Locus", "TYMP / ODF3B")
    disease = trait("TYMP")
    assert_shows(visitor, finemap(disease))
    visitor.slide("Max causal variants", "Home")
    assert_shows(visitor, finemap(disease, max_causal=1))
    visitor.slide("Max causal variants", "ArrowRight")
    assert_shows(visitor, finemap(disease, max_causal=2))
    visitor.choose("Method", "Exact (CAVIAR)")
    assert_shows(visitor, finemap(disease, "caviar", max_causal=2))
    visitor.choose("Trait", "TYMP eQTL in LCLs")
    eqtl = trait("TYMP", "TYMP")
    visitor.choose("Method", "ABF")
    assert_shows(visitor, finemap(eqtl, "abf"))
    visitor.slide("Coverage", "Home")
    assert_shows(visitor, finemap(eqtl, "abf", coverage=0.5))
    visitor.choose("Effect-size prior", "Normal, with a set SD")
    visitor.type("Effect-size SD", "0.06")
    assert_shows(visitor, finemap(eqtl, "abf", coverage=0.5, effect=EffectPrior("normal", 0.06)))
    visitor.choose("Window", "±10 kb of the lead")
    centre = int(eqtl.position[eqtl.lead])
    near = eqtl.within(Region("22", centre - 10_000, centre + 10_000))
    assert_shows(visitor, finemap(near, "abf", coverage=0.5, effect=EffectPrior("normal", 0.06)))


def test_every_prior_refits_beside_the_flat_fit(visitor, address):
    visitor.open(f"{address}?locus=C1QTNF6")
    disease, folds = trait("C1QTNF6"), {}
    for annotation in (GENE_ANNOTATIONS | dict(SAMPLES["C1QTNF6"].annotations)).values():
        visitor.tick(annotation.label)
        folds[annotation] = annotation.default_fold
        if annotation.adjustable:
            visitor.type(f"{annotation.label} fold", "2.5")
            folds[annotation] = 2.5
        assert_shows(visitor, finemap(disease, weights=prior_weights(disease, folds)))
    flat = dict(zip(disease.ids, finemap(disease).pip, strict=True))
    names, heights = visitor.plot("plot.data.filter(t => t.name == 'flat-prior PIP').map(t => [t.text, t.y])[0]")
    assert heights == pytest.approx([flat[name] for name in names], abs=1e-4)


def test_colocalization_follows_the_controls(visitor, address):
    visitor.open(f"{address}?locus=TYMP")
    visitor.press("Colocalization")
    disease = trait("TYMP")
    assert_shows_coloc(visitor, colocalize(disease, trait("TYMP", "ODF3B")))
    visitor.choose("Compare with", "TYMP eQTL in LCLs")
    eqtl = trait("TYMP", "TYMP")
    assert_shows_coloc(visitor, colocalize(disease, eqtl))
    visitor.tick("Near a TSS")
    visitor.slide("Max causal variants", "Home")
    weights = tuple(prior_weights(locus, {GENE_ANNOTATIONS["tss"]: 20}) for locus in (disease, eqtl))
    assert_shows_coloc(visitor, colocalize(disease, eqtl, max_causal=1, weights=weights))
    visitor.choose("Compare with", "Nothing")
    assert "Nothing to compare" in visitor.text("#side")[0]


def test_clicks_and_zoom_survive_refits_reloads_and_the_back_button(visitor, address):
    visitor.open(f"{address}?locus=TYMP")
    disease, page = trait("TYMP"), visitor.page
    chosen = int(np.flatnonzero(disease.position == 50_844_551)[0])
    spot = visitor.pixel(disease.position[chosen], disease.column("log10p")[chosen])
    page.mouse.move(*spot)
    page.wait_for_selector(".hovertext")
    visitor.do(lambda: page.mouse.click(*spot))
    assert visitor.plot("plot.data.find(t => t.name == 'index').text") == [disease.ids[chosen]]
    assert visitor.text(".variants .selected td:first-child") == [disease.ids[chosen]]

    page.mouse.move(*visitor.pixel(50_900_000, 15))
    page.mouse.down()
    page.mouse.move(*visitor.pixel(51_000_000, 15), steps=4)
    visitor.do(page.mouse.up)
    visitor.slide("Max causal variants", "Home")
    visitor.press("Switch between light and dark")
    visitor.open(page.url)
    assert visitor.plot("plot.layout.xaxis.range") == pytest.approx([50_900_000, 51_000_000], abs=1000)
    assert visitor.plot("plot.layout.paper_bgcolor") != "#ffffff"
    assert_shows(visitor, finemap(disease, max_causal=1))

    visitor.do(page.go_back)
    visitor.do(page.go_back)
    assert_shows(visitor, finemap(disease))
    assert page.get_by_role("slider", name="Max causal variants").get_attribute("aria-valuenow") == "10"
    visitor.press("Reset zoom")
    assert visitor.plot("plot.layout.xaxis.range[0]") < 50_801_000


def test_the_table_sorts_filters_pages_and_exports(visitor, address):
    visitor.open(address)
    disease = trait("SYNGR1")
    visitor.press("Position")
    visitor.press("Next ›")
    assert visitor.text(".variants td:first-child") == disease.ids[10:20]
    visitor.type("Filter variants", "signal 2")
    fit = finemap(disease)
    members = sorted(fit.credible_sets[1].variants)
    assert visitor.text(".variants td:first-child") == [disease.ids[v] for v in members]
    with visitor.page.expect_download() as download:
        visitor.page.get_by_text("Download TSV").click()
    exported = pd.read_csv(download.value.path(), sep="\t")
    assert exported["pip"].tolist() == pytest.approx(fit.pip[members])
    assert set(exported["trait"]) == {"Rheumatoid arthritis (simulated)"}
    visitor.press("Reveal the true variants")
    assert visitor.plot("plot.layout.shapes.filter(s => s.yref == 'paper').map(s => s.x0)") == [39_747_671, 39_659_773]


def test_a_refusal_offers_a_way_out(visitor, address):
    visitor.open(f"{address}?method=caviar")
    assert "configurations" in visitor.text(".refusal")[0]
    visitor.press("Allow 2 causal variants")
    assert_shows(visitor, finemap(trait("SYNGR1"), "caviar", max_causal=2))
    assert visitor.page.get_by_role("slider", name="Max causal variants").get_attribute("aria-valuenow") == "2"


def test_own_files_open_and_their_text_stays_text(visitor, serve, tmp_path):
    marked = '<a href="x">s100</a>&amp;'
    statistics = write(base_table().replace({"variant_id": {"s100": marked}}), tmp_path / "<b>trait.tsv")
    np.save(tmp_path / "r.npy", R)
    (tmp_path / "theirs.tsv").write_text("SNP\tPIP\ns99\t0.4\n")
    visitor.open(serve(statistics, "--ld", tmp_path / "r.npy", "--pips", tmp_path / "theirs.tsv"))
    assert visitor.plot("plot.data.filter(t => t.name == 'your PIPs').map(t => [t.text, t.y])") == [[["s99"], [0.4]]]
    assert visitor.text(".member .name")[0] == marked
    assert {marked, "<b>trait"} <= set(visitor.page.locator(".annotation-text").all_text_contents())
    assert visitor.page.locator("#plot-card svg a").count() == 0
    visitor.choose("Genome build", "GRCh38")
    assert "ISG15" in visitor.page.locator("#plot-card").text_content()


def test_real_tnfsf15_with_the_monocyte_eqtl(visitor, serve, shared):
    folder = shared / "published" / "TNFSF15"
    eqtl, panel = folder / "TNFSF15.BLUEPRINT_monocyte.sumstat", folder / "1kg_eur405_b38"
    visitor.open(serve(folder / "TNFSF15_CD_deLange_2017.sumstat", "--ld", panel, "--compare", eqtl))
    visitor.press("Colocalization")
    assert not visitor.text(".hypothesis")
    visitor.press("H0 to H4")
    assert visitor.text("[data-hypothesis=H4] > :last-child") == ["0.965"]
    assert visitor.text(".verdict h3") == ["Cannot tell: same haplotype"]


def test_every_method_can_be_chosen(visitor, address):
    visitor.open(f"{address}?max_causal=2&priors=tss&effect=laplace")
    disease = trait("SYNGR1")
    settings = {"weights": prior_weights(disease, {GENE_ANNOTATIONS["tss"]: 20}), "effect": EffectPrior("laplace")}
    for name, method in reversed(METHODS.items()):
        visitor.choose("Method", method.label)
        fit = finemap(disease, name, max_causal=2, **settings)
        assert_shows(visitor, fit)
        assert visitor.text(".trust summary b") == [assess(fit, s).level.capitalize() for s in fit.credible_sets]


def test_the_methods_tab_fills_in(visitor, address):
    visitor.open(f"{address}?locus=TYMP&max_causal=4")
    visitor.press("Methods")
    disease = trait("TYMP")
    names, pips, columns = visitor.plot(
        "[plot.data[0].text.map(row => row[0]), plot.data[0].z, plot.layout.xaxis.ticktext]"
    )
    rows = [disease.ids.index(name) for name in names]
    assert columns[3] == "Exact<br>(up to 2)"
    for name, shown in zip(METHODS, np.array(pips).T, strict=False):
        assert shown == pytest.approx(
            finemap(disease, name, max_causal=2 if name == "caviar" else 4).pip[rows], abs=1e-4
        )
    assert len(columns) == 8
    assert visitor.text(".agreement p")[0].startswith("All 8 methods have")


def test_conditioning_on_the_index_variant_and_releasing_it(visitor, address):
    visitor.open(f"{address}?locus=TYMP")
    disease = trait("TYMP")
    lead = disease.ids[disease.lead]
    visitor.press(f"Condition on {lead}")
    assert_shows(visitor, finemap(condition(disease, [lead])))
    assert [title.split("\n")[0] for title in visitor.text(".signal h3")] == ["Signal 2", "Signal 3"]
    visitor.press(f"Release {lead}")
    assert_shows(visitor, finemap(disease))


def test_the_populations_tab(visitor, address):
    visitor.open(f"{address}?locus=LIF")
    visitor.press("Populations")
    disease = trait("LIF")
    labels = " ".join(visitor.page.locator("#plot-card .annotation-text").all_text_contents())
    assert "Joint fit: 1 variant" in labels
    assert f"Population A (simulated): {len(finemap(disease.cohorts[0].locus).credible_sets[0])} variants" in labels
    assert visitor.text(".heterogeneity td")[1] == f"{heterogeneity(disease)['i2'][disease.lead]:.0%}"


def test_a_flipped_allele_is_shown_and_can_be_overruled(visitor, serve, tmp_path):
    np.save(tmp_path / "r.npy", R)
    statistics = write(base_table(np.where(ROWS == 100, -1, 1) * peak(100)), tmp_path / "b.tsv")
    visitor.open(serve(statistics, "--ld", tmp_path / "r.npy"))
    visitor.press("Data checks")
    assert visitor.text(".kept td") == ["200"] * 5 + ["199"]
    assert visitor.plot("plot.data.find(t => t.name == 'set aside').text") == ["s101"]
    visitor.press("s101")
    visitor.press("Flip its sign")
    assert visitor.text(".kept td") == ["200"] * 6
    visitor.press("Drop it")
    assert visitor.text(".kept td") == ["200"] * 2 + ["199"] * 4
    visitor.press("Undo: drop s101")
    assert visitor.page.locator("[data-code=allele_flip]").count() == 1


def test_the_matrix_sorts_and_opens_a_pair_and_the_controls_move_it(visitor, address):
    visitor.open(address + "?tab=coloc&open=jlim,p12")
    disease = trait("SYNGR1")
    assert visitor.text("#grid .call") == ["Shared", "Too weak", "No signal", "No signal"]
    visitor.press("Every method")
    assert [row.split("\t")[3] for row in visitor.text("#matrix tbody tr")] == ["Shared", *["Cannot tell"] * 3]
    assert "permutations" in visitor.text(".jlim")[0]
    visitor.press("Trait")
    assert [name.split()[0] for name in visitor.text("#matrix tbody td:first-child")] == [
        "CBX7",
        "PDGFB",
        "SYNGR1",
        "TAB1",
    ]
    visitor.press("PDGFB eQTL in LCLs")
    assert_shows_coloc(visitor, colocalize(disease, trait("SYNGR1", "PDGFB")))
    visitor.choose("p12", "1e-3")
    assert_shows_coloc(visitor, coloc := colocalize(disease, trait("SYNGR1", "PDGFB"), priors=ColocPriors(p12=1e-3)))
    assert visitor.text(".sensitivity") == [coloc.judge.sensitivity]
    ringed = 'plot.data.find(t => t.name == "JLIM\'s block").x.length'
    before = visitor.plot(ringed)
    visitor.slide("JLIM resolution", "Home")
    assert visitor.plot(ringed) > before
    visitor.press("2")
    visitor.do(visitor.page.get_by_role("button", name="as the lead").click)
    assert f"The lead is {disease.ids[finemap(disease).credible_sets[1].lead]}" in visitor.text(".jlim")[0]


def test_the_grid_the_stack_and_the_forest_show_who_shares_a_signal(visitor, serve, tmp_path):
    zs = {"disease": peak(40, 10) + peak(160, 9), "same": peak(40, 9), "opposite": -peak(40, 9), "far": peak(100, 9)}
    first, *others = (write(base_table(z), tmp_path / f"{name}.tsv") for name, z in zs.items())
    np.save(ld := tmp_path / "r.npy", R)
    visitor.open(serve(first, "--ld", ld, *(word for path in others for word in ("--compare", path))) + "?tab=coloc")
    rows = {cells[0]: cells[2:6] for cells in (row.split("\t") for row in visitor.text("#grid tbody tr"))}
    assert rows == {
        "disease": ["▲", "▲", "", ""],
        "same": ["▲", "", "", "Shared"],
        "opposite": ["▼", "", "", "Shared"],
        "far": ["", "", "1", "Distinct"],
    }
    assert visitor.page.locator("#grid").bounding_box()["y"] < 200
    drawn = visitor.page.locator("#plot-card").text_content()
    assert [name in drawn for name in zs] == [True, True, True, False]
    assert np.sign(visitor.plot("plot.data[0].x", "#below .card:first-child")).tolist() == [1, 1, -1]
    assert visitor.text("#joint .name")[0] == "s40"


def test_a_zoom_or_a_chosen_variant_can_be_fitted(visitor, address):
    disease, start, end = trait("SYNGR1"), 39_700_000, 39_800_000
    visitor.open(f"{address}?zoom={start},{end}")
    visitor.press("Fit this range")
    assert_shows(visitor, finemap(narrowed(disease, Region("22", start, end))))
    assert visitor.page.get_by_label("Window", exact=True).first.input_value() == str(Region("22", start, end))
    visitor.choose("Window", "Whole locus")
    assert_shows(visitor, fit := finemap(disease))

    second = fit.credible_sets[1].lead
    visitor.open(f"{address}?index={disease.ids[second]}")
    visitor.press("Fit ±100 kb of this variant")
    centre = disease.position[second]
    assert_shows(visitor, finemap(narrowed(disease, Region("22", centre - 100_000, centre + 100_000))))
    visitor.press("Fit the whole locus")
    assert_shows(visitor, fit)


def test_a_moving_slider_waits_for_its_answer_and_then_asks_only_for_the_last(visitor, address):
    visitor.open(address)
    page, held = visitor.page, []
    page.route("**/show", lambda route: held.append(route))
    # The page's clock stands still during the drag, however slow this machine is.
    page.evaluate("""async () => {
        const later = window.setTimeout, postponed = [];
        window.setTimeout = (work, ...rest) => (rest[0] === 400 ? postponed.push(work) : later(work, ...rest));
        for (let value = 9; value > 1; value--) {
            dash_clientside.set_props({control: "max_causal"}, {value});
            while (!location.search.endsWith(value)) await new Promise((done) => later(done));
        }
        window.setTimeout = later;
        postponed.forEach((work) => work());
    }""")
    while not held or "max_causal=2" not in held[-1].request.post_data:
        page.wait_for_timeout(50)
    assert len(held) == 2
    for route in reversed(held):
        route.continue_()
    visitor.settle()
    assert visitor.text("#shown-max_causal") == ["2"]
