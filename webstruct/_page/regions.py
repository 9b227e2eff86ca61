"""Which part of the page an element is in: nav, header, footer, aside or content."""

import re
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from webstruct._page.dom import tag_id
from webstruct._page.spaces import collapse

WRAPPER_SHARE = 0.6
"""With this share of a page's text, a `right-sidebar` or `header` is a wrapper. Set by eye."""
WRAPPER_CHARACTERS = 500
"""On a shorter page, a true footer can be most of the text."""


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_LANDMARKS = {name: name for name in ("nav", "header", "footer", "aside", "main", "article")}
_ROLES = {
    "navigation": "nav",
    "menu": "nav",
    "menubar": "nav",
    "banner": "header",
    "contentinfo": "footer",
    "complementary": "aside",
    "main": "main",
    "article": "article",
}
# On other elements, such as <body class="sidebar"> or <h2 class="header">, a class is styling.
_CONTAINERS = _words("div section table tbody tr td ul ol dl p span center")
_MARKABLE = {tag_id(tag): tag for tag in (*_CONTAINERS, *_LANDMARKS)}

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PLACES = (
    "site|page|main|global|top|bottom|left|right|side|sub|primary|secondary|blog|my|the|l|c|js"
)
_BOXES = "wrap|wrapper|container|inner|outer|area|bar|box|links?|list|section|region|text|table"
_NAV = re.compile(
    rf"(?:{_PLACES}|head|header|bread|g)?"
    rf"(?:nav|navi|navigation|menus?|breadcrumbs?|crumbs?|pagination|pager)"
    rf"(?:{_PLACES}|{_BOXES}|header|footer)?"
)
_ASIDE = re.compile(r"[a-z]*sidebar(?:left|right|wrapper)?|aside|blogroll")
# Cards, dialogs and posts have headers too, so here the whole name must speak of the page.
_HEADER = re.compile(rf"(?:{_PLACES})*(?:header|masthead|banner|topbar)(?:{_PLACES}|{_BOXES})*")
_FOOTER = re.compile(
    rf"(?:{_PLACES})*(?:footer|foot|colophon|copyright)(?:{_PLACES}|{_BOXES}|nav|menu|widgets?)*"
)
_COLUMN = re.compile(r"(?:left|right|side)(?:col|column|bar|rail|panel)|side|widgetarea")
_ARTICLE = _words("post entry hentry article comment story")
_MAIN = _words("main content maincontent contentmain pagecontent")
# Some part of every name above: most names have none, and need no closer look.
_HINT = re.compile(
    "nav|menu|crumb|pag[ei]|side|roll|head|banner|bar|foot|col|copy|left|right|widget|post|entry"
    "|article|comment|story|main|content"
)
# Words by which a wrapper describes the layout inside it, as in `has-sidebar`.
_WRAPPER = _words(
    "has with without no and for is not non hide show open closed enabled layout template"
    " content grid offset tag category"
)


class _Context(NamedTuple):
    region: str
    guessed: bool = False
    """Whether the region comes from a class or id, and so may be a mere wrapper."""
    sectioned: bool = False
    """Whether a header or footer here belongs to an article, and not to the page."""


_PAGE = _Context("content")


class Regions:
    """Finds the regions of one tree's elements, looking at each ancestor only once."""

    def __init__(self, text_length: int) -> None:
        """`text_length` is the number of characters in the page's text."""
        self._known: dict[int, _Context] = {}
        self._most_text = max(WRAPPER_SHARE * text_length, WRAPPER_CHARACTERS)

    def of(self, element: LexborNode) -> str:
        """The region that the element's ancestors put it in."""
        node = element.parent
        # Most links are alone in an item of a list that an earlier link has made known.
        if node is not None and node.tag_id not in _MARKABLE:
            node = node.parent
        if node is None:
            return _PAGE.region
        return (self._known.get(node.mem_id) or self._inside(node)).region

    def _inside(self, innermost: LexborNode) -> _Context:
        known = self._known
        unknown = [innermost]
        node = innermost.parent
        while node is not None and node.mem_id not in known:
            unknown.append(node)
            node = node.parent
        context = _PAGE if node is None else known[node.mem_id]
        while unknown:
            node = unknown.pop()
            if tag := _MARKABLE.get(node.tag_id):
                attributes = node.attributes
                if attributes or tag in _LANDMARKS:
                    get = attributes.get
                    inner = _enter(context, tag, get("role"), get("id"), get("class"))
                    if not (inner.guessed and context.region == "content" and self._wraps(node)):
                        context = inner
            known[node.mem_id] = context
        return context

    def _wraps(self, node: LexborNode) -> bool:
        """Whether the element holds most of the page's text, and that is mostly not links."""
        text = node.text_lexbor()
        if len(text) < self._most_text or (length := len(collapse(text))) < self._most_text:
            return False
        return 2 * sum(len(collapse(link.text_lexbor())) for link in node.css("a")) < length


@lru_cache(maxsize=2**13)
def _enter(
    outer: _Context, tag: str, role: str | None, id_: str | None, classes: str | None
) -> _Context:
    """The context inside an element. A role outranks the tag, which outranks id and class."""
    by_role = _ROLES.get(role.strip().lower().partition(" ")[0]) if role else None
    mark = by_role or _LANDMARKS.get(tag)
    if mark == "main" or (mark == "article" and (outer.guessed or outer.region == "content")):
        return _Context("content", sectioned=True)
    if mark in ("header", "footer") and not by_role:
        # Inside <main> only its name tells the site's header from the heading of the text.
        if outer.sectioned and not _names_the_site(f"{id_} {classes}"):
            return outer
        return outer if outer.region in ("nav", "aside") and not outer.guessed else _Context(mark)
    if mark:
        return outer if mark == "article" else _Context(mark)
    return _guess(outer, id_ or "", classes or "")


def _guess(outer: _Context, id_: str, classes: str) -> _Context:
    mark = _first_mark(id_, classes)
    if not mark:
        return outer
    if mark == "main":
        # Boxes in a sidebar have the class `content`, but only the page's own has that id.
        return _PAGE if outer.guessed and _mark_of(id_) == "main" else outer
    if mark == "article":
        return outer._replace(sectioned=True) if outer.region == "content" else outer
    if mark in ("header", "footer"):
        if outer.sectioned and not _names_the_site(f"{id_} {classes}") and id_ != mark:
            return outer
        if outer.region in ("nav", "aside"):
            return outer
    if outer.region in (mark, "footer") or (mark == "aside" and outer.region == "nav"):
        return outer
    return _Context(mark, guessed=True)


def _first_mark(id_: str, classes: str) -> str | None:
    return _mark_of(id_) or next(filter(None, map(_mark_of, classes.split())), None)


def _names_the_site(names: str) -> bool:
    return "site-" in names or "masthead" in names or "colophon" in names


@lru_cache(maxsize=2**13)
def _mark_of(name: str) -> str | None:
    """What one id or class name says: a region, `main`, `article` or nothing."""
    if not _HINT.search(name.lower()):
        return None
    # Long names are the slugs of headings, and those with : or [ are utility classes.
    if len(name) > 40 or ":" in name or "[" in name:
        return None
    words = [word.lower() for word in _WORD.findall(name)]
    joined = "".join(words)
    if joined in _MAIN:
        return "main"
    if joined in _ARTICLE:
        return "article"
    if len(words) > 4 or not _WRAPPER.isdisjoint(words):
        return None
    if _FOOTER.fullmatch(joined):
        return "footer"
    if any(map(_NAV.fullmatch, words)):
        return "nav"
    if _HEADER.fullmatch(joined):
        return "header"
    if _COLUMN.fullmatch(joined) or any(map(_ASIDE.fullmatch, words)):
        return "aside"
    return None
