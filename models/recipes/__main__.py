"""usage: python -m recipes NAME DATA OUTPUT   Writes a model's training rows as JSON Lines.

A recipe with flags for `train` writes them beside OUTPUT, as `flags`. The recipe known-sites writes
its tables into that folder, and no rows.
"""

import sys
from pathlib import Path

from recipes import (
    corpora,
    form_domain,
    forms,
    images,
    known_sites,
    site_categories,
    site_pages,
    text_news,
    text_topics,
    url_kids,
)
from recipes.tables import write_jsonl

RECIPES = {
    "captioner": images.caption_rows,
    "image-news": images.news_rows,
    "text-news": text_news.rows,
    "text-topics": text_topics.rows,
    "url-kids": url_kids.rows,
}

FLAGGED_RECIPES = corpora.RECIPES | site_pages.RECIPES | {"site-categories": site_categories.rows}

name, data, output = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
if name == "known-sites":
    known_sites.write(data, output.parent)
elif name in FLAGGED_RECIPES:
    table, words = FLAGGED_RECIPES[name](data)
    write_jsonl(output, table)
    output.with_name("flags").write_text("\n".join(words) + "\n", encoding="utf-8")
elif name in RECIPES:
    write_jsonl(output, RECIPES[name](data))
else:
    rows, flags = (forms.RECIPES | form_domain.RECIPES)[name]
    write_jsonl(output, rows(data))
    output.with_name("flags").write_text("\n".join(flags.split()), encoding="utf-8")
