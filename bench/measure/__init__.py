"""Measurements of webkind beside its peers."""
