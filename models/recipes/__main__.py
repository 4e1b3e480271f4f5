"""usage: python -m recipes NAME DATA OUTPUT   Writes a model's training rows as JSON Lines."""

import sys
from pathlib import Path

from recipes import text_topics, url_kids
from recipes.tables import write_jsonl

RECIPES = {"text-topics": text_topics.rows, "url-kids": url_kids.rows}

name, data, output = sys.argv[1:]
write_jsonl(Path(output), RECIPES[name](Path(data)))
