"""What a sentence encoder makes of texts, kept in a cache since it takes minutes."""

import hashlib
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

TOKENS_AT_ONCE = 4096


def encode(encoder: str, texts: list[str], most_tokens: int, cache: Path) -> torch.Tensor:
    """Gives a row of unit length for each text."""
    key = hashlib.sha256("\0".join([encoder, str(most_tokens), *texts]).encode()).hexdigest()
    path = cache / f"{key[:16]}.pt"
    if path.exists():
        known: torch.Tensor = torch.load(path)
        return known
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model = AutoModel.from_pretrained(encoder, dtype=torch.bfloat16).eval()
    starts = [text[: 8 * most_tokens] for text in texts]
    pieces = tokenizer(starts, truncation=True, max_length=most_tokens)["input_ids"]
    # Texts of one length need no padding.
    by_length: dict[int, list[int]] = {}
    for index, each in enumerate(pieces):
        by_length.setdefault(len(each), []).append(index)
    rows = torch.zeros(len(texts), model.config.hidden_size)
    with torch.no_grad():
        for length, indices in by_length.items():
            for batch in torch.tensor(indices).split(TOKENS_AT_ONCE // length):
                states = model(torch.tensor([pieces[index] for index in batch])).last_hidden_state
                rows[batch] = states.float().mean(1)
    rows = torch.nn.functional.normalize(rows)
    cache.mkdir(parents=True, exist_ok=True)
    torch.save(rows, path)
    return rows
