import random
import sys

import pytest

from webstruct._page.spaces import collapse

SPACES = [c for c in map(chr, range(sys.maxunicode + 1)) if c.isspace()]
# Characters that share bytes with a space in UTF-8, or are invisible and yet not spaces.
LOOKALIKES = "aé\x7f\x84\xa1\xe0\u1681\u200b\u2019\u2060\u3001\ufeff\ud800🙂"


@pytest.mark.parametrize("controls", ["", "\0", "\x08", "\x0e", "\x1b"])
def test_long_texts_collapse_as_python_splits_them(controls):
    rng = random.Random(0)
    for _ in range(20):
        text = "".join(rng.choices([*SPACES, *LOOKALIKES, *controls], k=5_000))
        assert collapse(text) == " ".join(text.split())


def test_a_long_blank_is_empty():
    assert collapse(" \n\xa0" * 5_000) == ""
