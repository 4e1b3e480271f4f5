"""The rows of the two image models."""

from pathlib import Path

from recipes.tables import Row, read_tsv


def caption_rows(data: Path, split: str = "train") -> list[Row]:
    folder = data.resolve() / "images/flickr8k"
    names = set((folder / f"Flickr_8k.{split}Images.txt").read_text(encoding="utf-8").split())
    rows = []
    for line in (folder / "Flickr8k.token.txt").read_text(encoding="utf-8").splitlines():
        key, caption = line.split("\t")
        if (name := key.split("#")[0]) in names:
            rows.append({"file": str(folder / "images" / name), "caption": caption})
    return rows


def news_rows(data: Path, split: str = "train") -> list[Row]:
    folder = data.resolve() / "images/news-photos"
    return [
        {"file": str(folder / row["file"]), "label": row["topic"]}
        for row in read_tsv(folder / "labels.tsv")
        if row["source_split"] == split
    ]
