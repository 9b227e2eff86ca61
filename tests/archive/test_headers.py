import io
import random

from warcio.statusandheaders import StatusAndHeadersParser

from webstruct._archive.headers import parse_fields


def test_fields_are_those_that_warcio_reads():
    names = [b"A:", b"b-c:", b"D_1:", b"a:"] * 8 + [b"e :", b" ", b"\t", b"f", b":"]
    values = [b"", b" ", b" x", b"y:z", b"  "] * 8 + [b"\t", b"\r", b"\xe9", "é".encode(), b"\x1c"]
    rng, parser = random.Random(0), StatusAndHeadersParser([], verify=False)
    for _ in range(3_000):
        lines = [
            rng.choice(names) + b"".join(rng.choices(values, k=2)) for _ in range(rng.randrange(5))
        ]
        end = rng.choice([b"\r\n", b"\n"])
        header = end.join([b"HTTP/1.1 200 OK", *lines, b"", b""])
        expected = parser.parse(io.BytesIO(header)).headers
        assert parse_fields(header) == {name.lower(): value for name, value in expected[::-1]}
