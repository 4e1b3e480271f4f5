"""The rows of text-news: the BBC's articles, and later texts of the same five kinds.

The articles are British and twenty years old, so alone they tie each class to a few names.
"""

import random
from pathlib import Path

from recipes.tables import Row, read_jsonl

# Sections of text/topics.jsonl, by a model-written table.
SECTIONS = {
    "business": """business Business&Economy Startups economy finance investing stocks StockMarket
        Accounting Entrepreneur SecurityAnalysis energy smallbusiness startups money RealEstate""",
    "entertainment": """entertainment arts&culture Movies Music Television movies television arts
        culture&arts BritishTV Dance Filmmakers LetsTalkMusic Theatre TrueFilm acting books
        doctorwho hiphopheads Jazz""",
    "politics": """politics PoliticalDiscussion NeutralPolitics government Conservative progressive
        Libertarian socialism""",
    "sport": """sports Sports Cricket Football Tennis AFL Boxing CFB CollegeBasketball MLS MMA
        NASCAR Swimming baseball formula1 golf hockey nba nfl olympics peloton rugbyunion soccer
        tennis""",
    "tech": """tech Tech Android Apple technology gadgets Gaming hardware MachineLearning Malware
        VPN computing netsec software windows gamernews Games nintendo pcgaming""",
}
NEWS_SOURCES = {"huffpost", "reddit", "rss_feeds"}
# Most later texts are headlines. Alone, their few words would outweigh those of the articles.
TEXTS_JOINED = 12
CHARACTERS_OF_EACH_TEXT = 400
JOINED_ROWS_FOR_EACH_CLASS = 200


def rows(data: Path) -> list[Row]:
    chance = random.Random(1)
    topics = read_jsonl(data / "text/topics.jsonl")
    later = []
    for label, sections in SECTIONS.items():
        texts = [
            row["text"][:CHARACTERS_OF_EACH_TEXT]
            for row in topics
            if row["source"] in NEWS_SOURCES
            and row["source_label"].replace(" ", "") in sections.split()
        ]
        chance.shuffle(texts)
        for first in range(0, len(texts), TEXTS_JOINED)[:JOINED_ROWS_FOR_EACH_CLASS]:
            later.append({"text": " ".join(texts[first : first + TEXTS_JOINED]), "label": label})
    return read_jsonl(data / "text/bbc/train.jsonl") + later
