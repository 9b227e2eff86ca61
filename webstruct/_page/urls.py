"""URLs as browsers read them (the WHATWG URL standard), and their hosts and domains."""

import re
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote_from_bytes

from ada_url import join_url

from webstruct._page.charset import codec_of

BLOG_HOSTS = (
    "blog.163.com",
    "blog.fc2.com",
    "blog.hu",
    "blogbus.com",
    "blogdrive.com",
    "blogfa.com",
    "blogs.com",
    "blogsome.com",
    "canalblog.com",
    "cocolog-nifty.com",
    "dreamwidth.org",
    "edublogs.org",
    "exblog.jp",
    "ghost.io",
    "hatenablog.com",
    "livejournal.com",
    "lofter.com",
    "medium.com",
    "over-blog.com",
    "seesaa.net",
    "skyrock.com",
    "substack.com",
    "tistory.com",
    "tumblr.com",
    "typepad.com",
    "weebly.com",
    "wordpress.com",
    "xanga.com",
)
"""Services that give each author a subdomain. They count as public suffixes."""

_WEB = ("http://", "https://")
_PADDING = "".join(map(chr, range(0x21)))
_SURROGATE = re.compile("[\ud800-\udfff]")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_SCHEME = re.compile(r"(?!https?:)[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_HOST = re.compile(r"\s*(?:(?:[A-Za-z][\w+.-]*:)?//)?(?:[^/?#\\]*@)?(\[[^\]/]*\]|[^/?#:\\]*)")
# The way to a folder, then a path and query that the standard neither escapes nor rewrites.
_PLAIN = re.compile(
    r"""( (?:https?:)? //[\w.:-]++/ | / | (?:\.\.?/)*+ )
    (?=[\w~-]) (?: [\w~-][\w.~%+,=@-]*+ (?: / | (?=\?) | \Z ) )*+ (?: \?[\w.~%+,=&;:/@-]*+ )?""",
    re.ASCII | re.VERBOSE,
)
# Against a base with no path to join to, only an absolute URL parses.
_NO_BASE = "about:blank"


def normalise(url: str) -> str | None:
    """The URL's serialisation without its fragment; None if it is malformed or not HTTP(S)."""
    return resolve(_NO_BASE, url)


def resolve(base: str, href: str) -> str | None:
    """`href` joined to `base` and normalised; None if that is malformed or not HTTP(S)."""
    url = _join(base, href) or _join(_NO_BASE, href)
    return url if url and url.startswith(_WEB) else None


def host_of(name: str) -> str:
    """The host in lower case, without port or user. Never fails.

    A name with no scheme is read up to its first slash, so `example.com/a` gives `example.com`
    and `42` gives `42`.
    """
    match = _HOST.match(name)
    return match[1].rstrip().lower() if match else ""


@lru_cache(maxsize=2**16)
def domain_of(host: str) -> str:
    """The registrable domain, under the public suffix list with `BLOG_HOSTS` added.

    An IP address, a bare suffix or a name that is no host is its own domain.
    """
    name = host.lower().removesuffix(".")
    if "." not in name or name.startswith("[") or name.rpartition(".")[2].isdigit():
        return name or host
    domain: str = _suffix_list().privatesuffix(name) or name
    for service in BLOG_HOSTS if name.endswith(BLOG_HOSTS) else ():
        if name.endswith(f".{service}"):
            author = name.removesuffix(f".{service}").rpartition(".")[2]
            return domain if author == "www" else f"{author}.{service}"
    return domain


@cache
def _suffix_list() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


class LinkResolver:
    """Resolves one page's hrefs, given its URL, its `<base href>` and its encoding."""

    def __init__(self, url: str, base_href: str | None = None, charset: str = "utf-8") -> None:
        self.malformed: list[str] = []
        """The hrefs so far that were not URLs."""
        self._codec = None if charset.startswith("utf-") else codec_of(charset)
        base = _join(_NO_BASE, url) or _NO_BASE
        if base_href:
            declared = _join(base, self._encode_query(base_href.strip(_PADDING)))
            if declared and not declared.startswith(("data:", "javascript:")):
                base = declared
        self._base = self._folder = self._root = base
        self._on_web = base.startswith(_WEB)
        if self._on_web:
            self._folder = base[: base.partition("?")[0].rindex("/") + 1]
            self._root = base[: base.index("/", len("https://")) + 1]

    def resolve(self, href: str) -> str | None:
        """The normalised target; None if it is malformed or not HTTP(S)."""
        path = href.strip(_PADDING)
        if "#" in path:
            path = path.partition("#")[0]
            if path and path[-1] <= " ":
                path += "#"  # Keeps the space from being trimmed.
        if not path:
            return self._base if self._on_web else None
        if self._codec and not path.isascii():
            path = self._encode_query(path)
        # Joining to no more of the base than matters lets pages share cached results.
        if ":" in path:
            context = _NO_BASE if path.startswith(_WEB) else self._base
        elif path[0] == "/":
            context = self._root
        else:
            context = self._base if path[0] == "?" else self._folder
        target = _target(context, path)
        if target is None:
            self.malformed.append(href)
        return target or None

    def _encode_query(self, href: str) -> str:
        """Browsers send a query in the page's encoding, and a path in UTF-8."""
        path, mark, query = href.partition("?")
        return path + mark + _NON_ASCII.sub(self._escape, query) if self._codec else href

    def _escape(self, match: re.Match[str]) -> str:
        return quote_from_bytes(match[0].encode(self._codec or "utf-8", "xmlcharrefreplace"))


@lru_cache(maxsize=2**15)
def _target(base: str, href: str) -> str | None:
    """The joined URL; '' if it has another scheme, and None if it is malformed."""
    if (plain := _PLAIN.fullmatch(href)) and (folder := _folder(base, plain[1])):
        return folder + href[plain.end(1) :]
    url = _join(base, href)
    if url is None:
        return "" if _SCHEME.match(href) else None
    return url if url.startswith(_WEB) else ""


@lru_cache(maxsize=2**12)
def _folder(base: str, href: str) -> str | None:
    url = _join(base, href or "./")
    return url if url and url.startswith(_WEB) else None


def _join(base: str, href: str) -> str | None:
    if not href.isascii():
        href = _SURROGATE.sub("\ufffd", href)
    try:
        return join_url(base, href).partition("#")[0]
    except ValueError:
        return None
