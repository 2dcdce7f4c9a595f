"""The files that the log leaves: the last value of each name, and a page that shows them all in time."""

from __future__ import annotations

import itertools
import sys
import time
from collections import Counter
from collections.abc import Mapping
from html import escape
from pathlib import Path

#: When, under what name, and what.
Entry = tuple[float, str, str]

_STYLE = """
body { font: 14px system-ui, sans-serif; margin: 2em }
table { border-collapse: collapse }
th, td { border: 1px solid #ccc; padding: .2em .6em; text-align: left; vertical-align: top; white-space: pre-line }
thead th { background: #eee; position: sticky; top: 0 }
"""


def script() -> Path:
    """The running script without its `.py`; `log` where there is none, as in a notebook."""
    path = Path(sys.argv[0] if sys.argv else "")
    return path.with_suffix("") if path.suffix == ".py" and "ipykernel" not in path.name else Path("log")


def data_text(latest: Mapping[str, object]) -> str:
    """A line of `name=value` for each name."""
    return "".join(f"{name}={value!s}\n" for name, value in sorted(latest.items()))


def page_text(entries: list[Entry]) -> str:
    """A table with a column for each name, and a row for each time at which something was logged."""
    # What changes comes before the settings, which are logged once.
    counts = Counter(name for _, name, _ in entries)
    names = sorted(counts, key=lambda name: (counts[name] == 1, name))
    rows = []
    for moment, group in itertools.groupby(entries, key=lambda entry: entry[0]):
        cells: dict[str, list[str]] = {name: [] for name in names}
        for _, name, value in group:
            cells[name].append(escape(value))
        row = "".join(f"<td>{'<br>'.join(values)}</td>" for values in cells.values())
        rows.append(f"<tr><th>{moment:.3f}</th>{row}</tr>\n")
    heads = "".join(f"<th>{escape(name)}</th>" for name in ["time", *names])
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{escape(script().name)}</title>\n'
        f"<style>{_STYLE}</style>\n<table><thead><tr>{heads}</tr></thead>\n{''.join(rows)}</table></html>\n"
    )


def save(folder: Path, run: int, texts: Mapping[str, str]) -> None:
    """Writes each text under its suffix. Runs with one seed, in one second, still get a file each."""
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{run:08x}"
    for suffix, text in texts.items():
        for twin in itertools.count():
            try:
                with (folder / f"{stem}{f'-{twin}' if twin else ''}.{suffix}").open("x", encoding="utf-8") as file:
                    file.write(text)
            except FileExistsError:
                continue
            break
