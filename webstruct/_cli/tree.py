"""`webstruct tree`."""

import shutil
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webstruct._cli import options, tree_options
from webstruct._cli.output import print_rows
from webstruct._cli.terminal import console, note, plain

if TYPE_CHECKING:
    import pyarrow as pa
    from rich.text import Text

_LEAST_LINES = 40
_TITLE_CHARACTERS = 60
_DOUBTFUL = 0.5
_STYLES = {"navigation": "bold cyan", "composite": "bold", "document": "magenta"}


@click.command("tree", cls=options.PaperCommand)
@options.database
@tree_options.site
@tree_options.method
@options.period
@click.option("--depth", type=click.IntRange(0), metavar="N", help="Show N levels below the root.")
@click.option("--why", is_flag=True, help="Draw each page's reason and confidence too.")
@tree_options.literal
@options.workers
@options.memory
@options.output
def command(
    db: Path,
    depth: int | None,
    why: bool,
    workers: int | None,
    memory: str | None,
    form: str,
    limit: int | None,
    **settings: Any,
) -> None:
    """Find the hierarchy that a site's authors meant.

    SITE is a host, a domain with its subdomains, or the URL of a root page. Without it, every
    site gets a tree.

    Example: webstruct tree crawl.duckdb example.org --depth 2
    """
    import pyarrow.compute as pc

    from webstruct import Table

    tree = options.open_crawl(db, workers, memory).tree(**settings)
    whole = rows = tree.to_arrow()
    if depth is not None:
        rows = rows.filter(pc.field("depth") <= depth)
    if form != "table":
        print_rows(Table(rows, tree.notes), form, limit)
        return
    if limit is not None or depth is None:
        screenful = max(_LEAST_LINES, shutil.get_terminal_size().lines - 4)
        rows = _folded(rows, screenful if limit is None else limit)
    _draw(rows, why)
    if len(rows) < len(whole):
        note(f"{len(rows):,} of {len(whole):,} pages. For more, use --depth N or --format csv.")
    for message in tree.notes:
        note(message)


def _folded(rows: "pa.Table", most: int) -> "pa.Table":
    """As many whole levels as fit. With room to spare, the largest branches of the next."""
    import numpy as np

    depth, size = rows["depth"].to_numpy(), rows["subtree_size"].to_numpy()
    order = np.lexsort((-size, depth))
    if len(order) > most:
        cut, order = depth[order[most]], order[:most]
        if cut > 1:
            order = order[(depth[order] < cut) | (size[order] > 1)]
    return rows.take(np.sort(order))


def _draw(table: "pa.Table", why: bool) -> None:
    from rich.text import Text
    from rich.tree import Tree

    rows = table.to_pylist()
    drawn: Counter[str | None] = Counter()
    for row in rows:
        drawn[row["parent_url"]] += row["subtree_size"]
    branches: dict[str | None, Tree] = {None: Tree("", hide_root=True, guide_style="dim")}
    titles: dict[str | None, str] = {}
    origin = ""
    for row in rows:
        url, parent = row["url"], row["parent_url"]
        titles[url] = row["title"] or ""
        title = _without_ending(titles[url], titles.get(parent, ""))
        address = url[len(origin) - 1 :] if parent and url.startswith(origin) else url
        origin = origin if parent else "/".join(url.split("/")[:3]) + "/"
        branches[url] = branches[parent].add(_label(row, title, address, why))
    for row in rows:
        if drawn[row["url"]] and (hidden := row["subtree_size"] - 1 - drawn[row["url"]]):
            branches[row["url"]].add(Text(f"… {hidden:,} more", "dim"))
    out = console()
    for root in branches[None].children:
        root.guide_style = "dim"
        out.print(root)


def _without_ending(title: str, parent_title: str) -> str:
    """Without the site's name, where the parent's title has it too."""
    for separator in (" | ", " — ", " – ", " - ", " · ", " :: ", "-", "_"):
        name, found, ending = title.rpartition(separator)
        if found and name and len(ending) > 2 and ending in parent_title:
            return name
    return title


def _label(row: dict[str, Any], title: str, address: str, why: bool) -> "Text":
    from rich.text import Text

    label = Text(no_wrap=True, overflow="ellipsis")
    shortened = title[:_TITLE_CHARACTERS] + "…" * (len(title) > _TITLE_CHARACTERS)
    label.append(plain(shortened or address), _STYLES.get(row["role"]))
    if row["subtree_size"] > 1:
        label.append(f" ({row['subtree_size']:,})", "green")
    confidence = row["confidence"]
    if why and row["parent_url"]:
        label.append(
            f" [{row['reason']}{'' if confidence is None else f', {confidence:.0%}'}]", "yellow"
        )
    elif confidence is not None and confidence < _DOUBTFUL:
        label.append(" ?", "yellow")
    if title:
        label.append(f"  {plain(address)}", "dim")
    return label
