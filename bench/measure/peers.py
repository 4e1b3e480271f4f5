"""usage: python -m measure.peers WORK MODEL FILE...   Does what users do today.

It prints each answer, and last the seconds that they took, without imports and loading models.
"""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path


def words_of(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def main_text_reader() -> Callable[[bytes], str]:
    from resiliparse.extract.html2text import extract_plain_text
    from resiliparse.parse.html import HTMLTree

    return lambda html: extract_plain_text(HTMLTree.parse_from_bytes(html), main_content=True)


def topic_reader(model_file: str) -> Callable[[bytes], str]:
    import fasttext

    model = fasttext.load_model(model_file)
    main_text = main_text_reader()

    def topic(html: bytes) -> str:
        text = main_text(html)
        # The wrapper's own predict fails under NumPy 2.
        answers = model.f.predict(words_of(text) + "\n", 1, 0.0, "strict")
        return str(answers[0][1]).removeprefix("__label__")

    return topic


def pages(model_file: str, files: list[Path]) -> Iterable[object]:
    topic = topic_reader(model_file)
    return (topic(file.read_bytes()) for file in files)


def responses(files: list[Path]) -> Iterator[bytes]:
    from fastwarc.warc import ArchiveIterator, WarcRecordType

    def read() -> Iterator[bytes]:
        for file in files:
            with file.open("rb") as stream:
                for record in ArchiveIterator(stream, WarcRecordType.response):
                    yield record.reader.read()

    return read()


def archives(_model_file: str, files: list[Path]) -> Iterable[object]:
    return map(len, map(main_text_reader(), responses(files)))


def shards(model_folder: str, files: list[Path]) -> Iterable[object]:
    import fasttext

    models = {f: fasttext.load_model(f"{model_folder}/{f}.bin") for f in ("topic", "format")}

    def annotate(file: Path) -> Path:
        with file.open() as lines, file.with_suffix(".labelled").open("w") as out:
            for row in map(json.loads, lines):
                words = words_of(row["text"]) + "\n"
                for field, model in models.items():
                    label = model.f.predict(words, 1, 0.0, "strict")[0][1]
                    row["guessed_" + field] = label.removeprefix("__label__").replace("_", " ")
                out.write(json.dumps(row) + "\n")
        return file

    return map(annotate, files)


def forms(_model_file: str, files: list[Path]) -> Iterable[object]:
    import formasaurus

    formasaurus.extract_forms("<form><input name=q></form>")
    return (len(formasaurus.extract_forms(file.read_bytes())) for file in files)


def images(_model_file: str, files: list[Path]) -> Iterable[object]:
    import numpy as np
    import torch
    from PIL import Image
    from transformers import AutoModel

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    model = AutoModel.from_pretrained("facebook/dinov2-small").eval()
    pixels = (np.array(Image.open(file).convert("RGB").resize((224, 224))) for file in files)
    return (
        model(torch.tensor(each).permute(2, 0, 1)[None] / 255).pooler_output.shape
        for each in pixels
    )


if __name__ == "__main__":
    works = (pages, archives, shards, forms, images)
    work = {each.__name__: each for each in works}[sys.argv[1]]
    answers = work(sys.argv[2], list(map(Path, sys.argv[3:])))
    start = time.perf_counter()
    for answer in answers:
        print(answer)
    print(time.perf_counter() - start)
