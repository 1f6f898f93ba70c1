import json
import shutil

import pytest

from locuslens.core import cell_annotations, finemap, open_dataset, prior_weights, shortlist
from locuslens.dashboard.components.cards import probability


@pytest.fixture
def real(installed, tmp_path, mirror, serve):
    shutil.copytree(installed, tmp_path / "workspace")
    return serve("--workspace", tmp_path / "workspace")


def test_a_cell_type_is_a_prior__and_the_genes_tab_says_what_to_test(visitor, address):
    disease = open_dataset("SYNGR1").first.load()
    visitor.open(address)
    assert "SYNGR1: its QTL in LCLs shares the variant" in " ".join(visitor.text(".signal .gene"))
    assert {"Treg", "Skin", "cM/Mb"} <= set(visitor.page.locator("#plot-card text").all_text_contents())
    visitor.page.get_by_text("Cell types").click()
    visitor.tick("B elements")
    fit = finemap(disease, weights=prior_weights(disease, {cell_annotations()["b"]: 5}))
    assert visitor.text(".variants tbody tr")[0].split("\t")[-2] == probability(fit.pip.max())

    visitor.open(f"{address}?locus=MAPK1&tab=genes")
    assert "not tested" in visitor.text("#genes")[0]
    visitor.press("5")
    fit = finemap(open_dataset("MAPK1").first.load())
    chosen = shortlist(fit, 5)
    assert f"{chosen.chance(fit.credible_sets[0]):.0%} chance" in visitor.text("#shortlist")[0]
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("link", name="BED").click()
    lines = download.value.path().read_text().splitlines()
    assert lines[0] == "# Simulated data"
    assert {line.split("\t")[3] for line in lines[1:]} == {fit.locus.ids[row] for row in chosen.rows}


@pytest.mark.xdist_group("published")
def test_one_click_turns_a_codon_into_an_amino_acid(visitor, real, installed, mirror):
    locus = open_dataset("ATG16L1", installed).first.load()
    transcript = next(gene.transcript for gene in locus.genes(locus.region) if gene.name == "ATG16L1")
    made_up = "ACT" * (len(transcript.coding_positions) // 3)
    mirror.files[f"sequence/id/{transcript.ensembl}"] = json.dumps({"seq": made_up}).encode()
    visitor.open(f"{real}?locus=ATG16L1&find=rs2241880")
    visitor.press("rs2241880")
    card = visitor.text("#variant")[0]
    assert all(text in card for text in ("codon 300", "G (risk), A", "0.517", "1.31 (1.27–1.35)", "ATG16L1 in LCLs"))
    assert visitor.page.get_by_role("link", name="dbSNP").get_attribute("href").endswith("/snp/rs2241880")
    visitor.page.get_by_role("button", name="Get amino acids from Ensembl").click()
    visitor.page.locator("#variant").get_by_text("missense T300A").wait_for()
    visitor.settle()
    assert visitor.text(".signal .gene")[0].startswith("ATG16L1: the set holds T300A")
