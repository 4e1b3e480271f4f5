"""The rows of url-kids: the directory's, and others that take its shortcuts away.

Its Kids URLs have a path, a foreign suffix and foreign words far more often than the rest. None of
these says anything of a site's audience today. Cutting its URLs to their hosts is no cure, since
one page for children does not make a government's host Kids.
"""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from recipes import made_up_hosts
from recipes.known_sites import KIDS, own_labels
from recipes.public_suffixes import PublicSuffixes
from recipes.scored_sites import scored_domains
from recipes.tables import Row, host_of, read_tsv

ENGLISH_COUNTRIES = {"uk", "us", "au", "nz", "ca", "ie", "za"}
PUBLIC_SECOND_LEVELS = {"ac", "co", "com", "edu", "go", "gov", "ne", "net", "or", "org"}
SURPLUS_FOR_EACH_SUFFIX = 300
FURTHER_NEGATIVES = 25000
COPIES_OF_A_SITE_FOR_KIDS = 4
SHARE_OF_POPULAR_SITES = 0.4
# Many sites of these categories are for children without being marked so.
OFTEN_FOR_KIDS = {"Education", "Games"}


def suffix_of(host: str) -> str:
    return host.rpartition(".")[2]


def is_foreign(host: str) -> bool:
    return len(suffix_of(host)) == 2 and suffix_of(host) not in ENGLISH_COUNTRIES


def domain_of(host: str) -> str:
    """The registrable domain or, under a hosting service, all of that service."""
    parts = host.split(".")
    return ".".join(parts[-3 if len(parts) > 2 and parts[-2] in PUBLIC_SECOND_LEVELS else -2 :])


def negatives(candidates: list[Row], known: list[Row], chance: random.Random) -> Iterator[Row]:
    """One URL from each of some other domains, until each foreign suffix is more often Other."""
    wanted: Counter[str] = Counter()
    for row in known:
        wanted[suffix_of(host_of(row["url"]))] += 1 if row["label"] == "Kids" else -1
    further = FURTHER_NEGATIVES
    by_domain = {domain_of(host_of(row["url"])): row["url"] for row in candidates}
    for url in chance.sample(list(by_domain.values()), len(by_domain)):
        host = host_of(url)
        if is_foreign(host) and wanted[suffix_of(host)] > -SURPLUS_FOR_EACH_SUFFIX:
            wanted[suffix_of(host)] -= 1
        elif further > 0:
            further -= 1
        else:
            continue
        yield {"url": url, "label": "Other"}


def popular_sites(data: Path, chance: random.Random) -> Iterator[Row]:
    """Gives labelled hosts, for the sites that are younger than the directory."""
    held_out = scored_domains(
        data, suffixes := PublicSuffixes(data), "urls/kids-2023.tsv", "urls/kids/test.tsv"
    )
    for host, labels in own_labels().items():
        if host.startswith(".") or suffixes.domain_of(host) in held_out:
            continue
        if KIDS in labels:
            yield from [{"url": host, "label": KIDS}] * COPIES_OF_A_SITE_FOR_KIDS
        elif labels[0] not in OFTEN_FOR_KIDS and chance.random() < SHARE_OF_POPULAR_SITES:
            yield {"url": host, "label": "Other"}


def rows(data: Path) -> list[Row]:
    chance = random.Random(1)
    directory = read_tsv(data / "urls/kids/train.tsv")
    # The recent hosts are read only to keep their domains out of training.
    taken = directory + read_tsv(data / "urls/kids-2023.tsv")
    taken_domains = {domain_of(host_of(row["url"])) for row in taken}
    candidates = [
        row
        for row in read_tsv(data / "urls/topics/train.tsv")
        if domain_of(host_of(row["url"])) not in taken_domains
    ]
    return [
        *directory,
        *negatives(candidates, directory, chance),
        *made_up_hosts.rows(chance),
        *popular_sites(data, chance),
    ]
