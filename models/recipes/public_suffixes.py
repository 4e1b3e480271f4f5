"""Registrable domains by the Public Suffix List."""

from collections.abc import Iterator
from pathlib import Path


def parents_of(host: str) -> Iterator[str]:
    """Gives the host and then each shorter domain, down to the last label."""
    labels = host.split(".")
    return (".".join(labels[start:]) for start in range(len(labels)))


class PublicSuffixes:
    def __init__(self, data: Path) -> None:
        text = (data / "conformance/psl/public_suffix_list.dat").read_text(encoding="utf-8")
        self.rules = {line for line in text.splitlines() if line and not line.startswith("//")}

    def __contains__(self, host: str) -> bool:
        parent = host.partition(".")[2]
        is_listed = not parent or host in self.rules or f"*.{parent}" in self.rules
        return is_listed and f"!{host}" not in self.rules

    def domain_of(self, host: str) -> str:
        """A public suffix is its own domain."""
        domain = host
        for parent in parents_of(host):
            if parent in self:
                break
            domain = parent
        return domain
