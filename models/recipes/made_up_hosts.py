"""Hosts made of words, for the languages in which the directory has mostly Kids sites."""

import random
from collections.abc import Iterator

from anyascii import anyascii
from wordfreq import top_n_list

from recipes.tables import Row, own_lines

OTHER_HOSTS_FOR_EACH_LANGUAGE = 1000
HOSTS_FOR_EACH_KIDS_WORD = 32
# The commonest words are grammar, and name no site.
WORD_RANKS = slice(150, 8000)


def everyday_words(language: str, kids_words: list[str]) -> list[str]:
    """Spelled as in a host name."""
    words = (anyascii(word).lower() for word in top_n_list(language, WORD_RANKS.stop)[WORD_RANKS])
    return [word for word in words if word.isalpha() and len(word) > 2 and word not in kids_words]


def host(words: list[str], suffixes: list[str], chance: random.Random) -> str:
    chance.shuffle(words)
    return chance.choice(["", "", "", "-"]).join(words) + "." + chance.choice(suffixes)


def rows(chance: random.Random) -> Iterator[Row]:
    """A word for children makes a host Kids; everyday words alone make it Other.

    Validation holds out all hosts of a word together, or it would flatter the model.
    """
    for line in own_lines("kids_words.txt"):
        language, suffix_list, *kids_words = line.split()
        suffixes = suffix_list.split(",")
        everyday = everyday_words(language, kids_words)
        for word in kids_words * HOSTS_FOR_EACH_KIDS_WORD:
            partner = chance.choice(chance.choice([kids_words, everyday]))
            yield {"url": host([word, partner], suffixes, chance), "label": "Kids", "word": word}
        for _ in range(OTHER_HOSTS_FOR_EACH_LANGUAGE):
            words = chance.sample(everyday, chance.choice([1, 2]))
            yield {"url": host(words, suffixes, chance), "label": "Other"}
