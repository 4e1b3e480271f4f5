"""webkind beside each peer, on the same real inputs and one thread. No rate includes a start."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from measure.commands import (
    ROOT,
    Cost,
    Word,
    cost_of,
    output_of,
    print_table,
    race,
    turns_of,
    with_range,
    write_headline,
)
from measure.url_models import train_fasttext
from measure.workloads import (
    REQUESTS_OF_A_DAY,
    Runner,
    Workloads,
    annotate,
    indexed,
    ours,
    python_peer,
    train_corpus_peers,
    train_text_peer,
)

SMALL_PAGE = ROOT / "examples/flight-search.html"


def without_start(whole: Runner, start: Runner) -> Runner:
    def run() -> Cost:
        cost = whole()
        return replace(cost, seconds=cost.seconds - start().seconds)

    return run


def on_all(verb: str, flags: str, one: Word, *every: Word) -> Runner:
    return without_start(ours(verb, *flags.split(), *every), ours(verb, *flags.split(), one))


def on_shard(shard: Path) -> Runner:
    return without_start(annotate(shard), annotate(shard.with_name("one.jsonl")))


def rows_beside(
    peer_name: str, peer: Runner, count: int, works: dict[str, Runner], rounds: int = 9
) -> Iterator[list[object]]:
    """Each ratio is that of one turn, so a busy spell that hits both sides cancels out."""
    theirs, *others = zip(*turns_of(peer, *works.values(), rounds=rounds), strict=True)
    for name, costs in zip(works, others, strict=True):
        ratios = [other.seconds / own.seconds for own, other in zip(costs, theirs, strict=True)]
        rates = [
            f"{count / median(cost.seconds for cost in side):,.0f}" for side in (costs, theirs)
        ]
        megabytes = [
            round(median(cost.peak_megabytes for cost in side)) for side in (costs, theirs)
        ]
        write_headline(f"times {name}", f"{median(ratios):.1f}")
        yield [f"`{name}`", rates[0], peer_name, rates[1], with_range(ratios), *megabytes]


def compare_forms(data: Path) -> Iterator[list[object]]:
    files = sorted({row["file"] for row in indexed(data / "forms/types")})[::5]

    def forms() -> Cost:
        """One pass over so few pages would be lost in the noise of the start, so it makes five."""
        cost = on_all("forms", "--encoding utf-8", SMALL_PAGE, *files * 5)()
        return replace(cost, seconds=cost.seconds / 5)

    peer = python_peer("forms", "", files)
    yield from rows_beside("Formasaurus", peer, len(files), {"forms": forms})


def compare(data: Path, work: Workloads) -> Iterator[list[object]]:
    folder, pages = work.folder, work.pages

    def fasttext(model: Path, lines: str) -> Runner:
        predict = partial(cost_of, "fasttext", "predict-prob", model)
        return without_start(partial(predict, folder / lines), partial(predict, folder / "one.txt"))

    urls = ("a.example", "--input", folder / "urls.txt")
    yield from rows_beside(
        "fastText",
        fasttext(train_fasttext(data, "topics", folder), "url-tokens.txt"),
        work.urls,
        {
            "url --model url-topics": on_all("url", "--model url-topics", *urls),
            "url": on_all("url", "", *urls),
        },
    )

    model = train_text_peer(data, folder)
    texts = {"text": on_all("text", "", "tennis", "--input", folder / "texts.jsonl")}
    yield from rows_beside("fastText", fasttext(model, "text-tokens.txt"), work.texts, texts)
    yield from rows_beside(
        "Resiliparse and fastText",
        python_peer("pages", model, pages),
        len(pages),
        {
            "page --model text-topics": on_all("page", "--model text-topics", SMALL_PAGE, *pages),
            "page": on_all("page", "", SMALL_PAGE, *pages),
        },
    )
    warc = folder / "pages.warc.gz"
    yield from rows_beside(
        "FastWARC and Resiliparse",
        python_peer("archives", "", [warc]),
        len(pages),
        {"annotate pages.warc.gz": on_shard(warc)},
    )

    train_corpus_peers(data, folder)
    shard = folder / "texts.jsonl"
    yield from rows_beside(
        "Python with two fastText models",
        python_peer("shards", folder, [shard]),
        work.texts,
        {"annotate": on_shard(shard)},
    )

    yield from compare_forms(data)

    photos = sorted((data / "images/flickr8k/images").iterdir())[:8]
    image = partial(ours, "image", "--model", "image-news", photos[0])
    yield from rows_beside(
        "PyTorch",
        python_peer("images", "", photos),
        len(photos),
        {"image --model image-news": without_start(image(*photos), image())},
        rounds=3,
    )


def measure_starts(work: Workloads) -> None:
    def squid(requests: str) -> Runner:
        return partial(cost_of, "sh", "-c", 'webkind squid < "$0"', work.folder / requests)

    runs = {
        "url": ours("url", "a.example"),
        "squid": squid("one.txt"),
        "page": ours("page", SMALL_PAGE),
        "forms": ours("forms", SMALL_PAGE),
    }
    starts = zip(runs, zip(*turns_of(*runs.values()), strict=True), strict=True)
    print_table(
        ["verb", "milliseconds to the first answer"],
        (
            [f"`{verb}`", with_range([1000 * cost.seconds for cost in costs], ".0f")]
            for verb, costs in starts
        ),
        name="speed-start",
    )
    costs = [cost for (cost,) in turns_of(squid("requests.txt"))]
    rates = [REQUESTS_OF_A_DAY / cost.seconds for cost in costs]
    print(f"The helper gives {with_range(rates, ',.0f')} answers a second.")
    write_headline("squid rate", f"{median(rates):,.0f}")
    write_headline("squid memory", f"{costs[0].peak_megabytes:.0f}")


def stage_seconds(*words: Word) -> float:
    return median(float(output_of("stage_times", *words)) for _ in range(5))


def serial_shares(verb: str, file: Path) -> list[float]:
    """Gives the shares of a run that one thread at a time spends on reading, and on writing."""
    out = file.with_name("out")
    runs = []
    for _ in range(3):
        output_of("rm", "-rf", out)
        words = [file, out] if verb == "annotate" else [file]
        *serial, whole = map(float, output_of("stage_times", f"serial-{verb}", *words).split())
        runs.append([seconds / whole for seconds in serial])
    return [median(shares) for shares in zip(*runs, strict=True)]


def measure_threads(work: Workloads) -> None:
    folder = work.folder
    paths: dict[str, tuple[partial[Runner], list[float]]] = {
        "a list of URLs": (
            partial(ours, "url", "--input", folder / "urls.txt"),
            serial_shares("url", folder / "urls.txt"),
        ),
        # All threads inflate, so what is left to one is at most reading a plain archive.
        "a gzip WARC": (
            partial(ours, "page", folder / "long.warc.gz"),
            serial_shares("page", folder / "pages.warc"),
        ),
    }
    for name, shard in [
        ("a JSON Lines shard", folder / "long.jsonl"),
        ("the same in gzip", folder / "long.jsonl.gz"),
        ("a Parquet shard", folder / "parquet/long.parquet"),
    ]:
        paths[name] = (partial(annotate, shard), serial_shares("annotate", shard))
    rows = []
    for name, (runner, shares) in paths.items():
        turns = turns_of(runner(threads=1), runner(threads=2), rounds=5)
        gains = [one.seconds / two.seconds for one, two in turns]
        rows.append([name, with_range(gains, ".2f"), *(f"{share:.1%}" for share in shares)])
    header = ["input", "two threads over one", "serial reading", "serial writing"]
    print_table(header, rows, name="speed-threads")


def measure_bounds(work: Workloads) -> None:
    folder, pages = work.folder, work.pages
    urls = on_all("url", "--model url-topics", "a.example", "--input", folder / "urls.txt")
    works = {
        "`url --model url-topics`": (
            urls,
            "reading the lines",
            stage_seconds("url", folder / "urls.txt"),
        ),
        "`text`": (
            on_all("text", "", "tennis", "--input", folder / "texts.jsonl"),
            "reading the rows",
            stage_seconds("text", folder / "texts.jsonl"),
        ),
        "`page`": (
            on_all("page", "", SMALL_PAGE, *pages),
            "the HTML tokenizer",
            stage_seconds("tokenize", *pages),
        ),
        "`annotate pages.warc.gz`": (
            on_shard(folder / "pages.warc.gz"),
            "inflating",
            stage_seconds("inflate", folder / "pages.warc.gz"),
        ),
    }
    costs = race(*(runner for runner, _, _ in works.values()), rounds=5)
    print_table(
        ["work", "its bound", "that stage's time as a share of the whole"],
        (
            [name, bound, f"{seconds / cost.seconds:.0%}"]
            for (name, (_, bound, seconds)), cost in zip(works.items(), costs, strict=True)
        ),
        name="speed-bounds",
    )


def print_corpus_cost(rows: list[list[object]]) -> None:
    _, own_rate, peer, peer_rate, *_ = next(row for row in rows if row[0] == "`annotate`")
    for name, rate in [("annotate", own_rate), (peer, peer_rate)]:
        hours = round(1e9 / int(str(rate).replace(",", "")) / 3600)
        print(f"A billion documents take {hours} core-hours with {name}.")
        write_headline("cost-ours" if name == "annotate" else "cost-peer", str(hours))


def measure(data: Path, scratch: Path) -> None:
    work = Workloads.write(data, scratch)
    header = ["work", "a second", "peer", "its rate", "times as fast", "peak MB", "the peer's"]
    rows = list(compare(data, work))
    print_table(header, rows, name="speed")
    print_corpus_cost(rows)
    measure_starts(work)
    measure_threads(work)
    measure_bounds(work)
