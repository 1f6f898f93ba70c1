import re

from locuslens.core import finemap, load_locus
from locuslens.core.data.genes import find_gene
from tests.helpers import IDS, ROWS, base_table, genome, haplotypes, write, write_vcf

HOSTILE = "<img src=x onerror=alert(1)>"


def drop(visitor, *paths):
    with visitor.page.expect_file_chooser() as chooser:
        visitor.page.click("#drop")
    chooser.value.set_files(paths)
    visitor.page.wait_for_function(f"document.querySelectorAll('.file').length == {len(paths)}")
    visitor.settle()


def save(visitor):
    visitor.page.get_by_role("button", name="Save and open").click()
    visitor.page.wait_for_url(re.compile("locus=workspace"))
    visitor.settle()


def test_upload_correct_save_rename_restart_delete(visitor, serve, tmp_path):
    page, table = visitor.page, base_table().drop(columns="n")
    gwas = write(
        table.rename(columns={"effect_allele": "allele2", "other_allele": "allele1"}),
        tmp_path / f"{HOSTILE}.csv",
        sep=";",
        decimal=",",
    )
    panel = write_vcf(
        tmp_path / "p.vcf", [("1", IDS[k], 1_000_000 + 1000 * k, "A", "G") for k in ROWS], haplotypes(300)
    )
    visitor.open(serve("--workspace", tmp_path / "w") + "import")
    drop(visitor, gwas, panel)
    assert "does not say whether allele1 or allele2 is the effect allele" in visitor.text(".file .problem")[0]
    assert not page.get_by_role("button", name="Save and open").count()
    visitor.choose("Column allele2", "Effect allele")
    visitor.choose("Genome build", "GRCh38")
    visitor.type("or cases", "8000")
    page.get_by_label("and controls", exact=True).fill("12000")
    visitor.settle()
    save(visitor)
    clean = load_locus(write(table, tmp_path / "clean.tsv"), ld=panel, n=20_000, cases=8000)
    assert visitor.text("h1") == [finemap(clean).headline]
    assert visitor.text(".context b") == [HOSTILE]

    page.get_by_role("link", name="Loci").click()
    page.get_by_text("Rename").click()
    page.get_by_label("New name").fill("Renamed")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Renamed").wait_for()
    visitor.open(serve("--workspace", tmp_path / "w") + "loci")
    assert page.get_by_role("link", name="Renamed").count() == 1
    # A thumbnail that is still on its way when its locus goes would be refused.
    page.get_by_role("link", name="Renamed").scroll_into_view_if_needed()
    page.wait_for_function("document.querySelector('img[src*=workspace]').naturalWidth")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Yes, delete").click()
    page.get_by_role("link", name="Renamed").wait_for(state="detached")
    assert not list((tmp_path / "w" / "loci").iterdir())


def test_regions_of_a_genome_wide_file(visitor, serve, tmp_path):
    page, address = visitor.page, serve("--workspace", tmp_path / "w")
    path = write(genome(padding=100_000), tmp_path / "genome_b38.tsv.gz")
    visitor.open(address + "import")
    page.get_by_label("Path of a file").fill(f'"{path}"')
    page.keyboard.press("Enter")
    page.get_by_text("chr3:0.85–1.35 Mb").wait_for()
    visitor.press("rs2099")
    assert "chr2:0.85–1.35 Mb" in visitor.text(".facts")[0]
    visitor.type("Region", "nothing")
    assert visitor.text(".problem") == ["No gene or variant here is called 'nothing'."]
    visitor.type("Region", "rs2010")
    save(visitor)
    assert "chr2:1.00–1.20 Mb" in visitor.text(".context")[0]

    path.unlink()
    visitor.open(address + "import")
    page.get_by_role("button", name="genome_b38").click()
    visitor.type("Region", "agrn")
    page.get_by_text(str(find_gene("AGRN", "GRCh38").widened(250_000))).wait_for()
    save(visitor)
    assert "200 variants" in visitor.text(".context")[0]


def test_a_cancelled_upload_leaves_nothing(visitor, serve, tmp_path):
    page = visitor.page
    visitor.open(serve("--workspace", tmp_path / "w") + "import")
    page.route("**/do/import/upload*", lambda route: None)  # never answered, as on a slow line
    with page.expect_file_chooser() as chooser:
        page.click("#drop")
    chooser.value.set_files(write(base_table(), tmp_path / "gwas.tsv"))
    with page.expect_response("**/do/import/abandon*"):
        page.get_by_role("button", name="Cancel").click()
    visitor.settle()
    assert not page.locator(".file, progress").count()
    assert not (tmp_path / "w").exists()
