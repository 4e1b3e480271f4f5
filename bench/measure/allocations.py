"""How often an item allocates memory on its way from the input to its record."""

from pathlib import Path

from measure.commands import output_of, print_table
from recipes.tables import read_tsv


def measure(data: Path, scratch: Path) -> None:
    urls = scratch / "urls.txt"
    rows = read_tsv(data / "urls/topics/test.tsv")
    urls.write_text("".join(row["url"] + "\n" for row in rows), "utf-8")
    inputs = {
        "url": [urls],
        "text": [data / "webtext/organizer/test.jsonl"],
        "page": [data / "pages/home/index.tsv", data / "pages/news/index.tsv"],
    }
    table = []
    for verb, files in inputs.items():
        items, each = output_of("allocations", verb, *files).split()
        table.append([f"`{verb}`", f"{int(items):,}", f"{float(each):.1f}"])
    print_table(["verb", "items", "allocations for each"], table)
