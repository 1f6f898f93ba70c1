"""Tables that cover a whole genome. Each is a Parquet file that is read one chromosome at a time."""

from functools import lru_cache
from importlib.resources import files
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from locuslens.core.data.region import Build, Region


def bundled(build: Build, name: str) -> Path:
    return Path(str(files("locuslens.data_samples") / "genes" / f"{build}_{name}.parquet"))


def write_genome_table(table: pd.DataFrame, path: Path) -> None:
    schema = pa.Schema.from_pandas(table, preserve_index=False).remove_metadata()
    # Positions rise slowly, so the steps between them take a fraction of the room.
    numbers = [field.name for field in schema if pa.types.is_integer(field.type)]
    numbers += [f"{field.name}.list.element" for field in schema if pa.types.is_list(field.type)]
    encoding = dict.fromkeys(numbers, "DELTA_BINARY_PACKED")
    options = {"compression": "zstd", "compression_level": 15, "use_dictionary": False, "column_encoding": encoding}
    with parquet.ParquetWriter(path, schema, **options) as writer:
        for _, rows in table.groupby("chromosome"):
            writer.write_table(pa.Table.from_pandas(rows, schema, preserve_index=False))


@lru_cache(maxsize=32)
def on_chromosome(path: Path, chromosome: str) -> pa.Table:
    with parquet.ParquetFile(path) as file:
        column = file.schema.names.index("chromosome")
        names = [file.metadata.row_group(at).column(column).statistics.min for at in range(file.num_row_groups)]
        return file.read_row_groups([at for at, name in enumerate(names) if name == chromosome], use_threads=False)


def overlapping(path: Path, region: Region) -> pa.Table:
    """The rows whose `start` to `end` reaches into the region."""
    table = on_chromosome(path, region.chromosome)
    return table.filter((table["end"].to_numpy() >= region.start) & (table["start"].to_numpy() <= region.end))


@lru_cache(maxsize=16)
def genetic_map(build: Build, chromosome: str) -> pd.DataFrame:
    table = on_chromosome(bundled(build, "map"), chromosome)
    columns = {"position": table["position"].to_numpy(), "cM": table["micromorgans"].to_numpy() / 10_000}
    return pd.DataFrame({"chromosome": chromosome, **columns})
