"""Time and memory of `classify` beside `ingest`, on ever more copies of some WARC files.

python -m benchmarks.blogs_speed [WARC...] [--copies 1 4] [--workers N]

Each copy has hosts and bodies of its own, so that nothing is recognised as already read.
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from warcio import ArchiveIterator, WARCWriter

DATA = Path(__file__).parents[2] / "shared" / "data" / "blogs"


def write_copy(warcs, number, path):
    """Returns how many responses it holds."""
    count = 0
    with open(path, "wb") as out:
        writer = WARCWriter(out, gzip=False)
        for warc in warcs:
            with open(warc, "rb") as file:
                for record in ArchiveIterator(file):
                    if record.rec_type == "response":
                        url = record.rec_headers["WARC-Target-URI"].replace(
                            "//", f"//c{number}.", 1
                        )
                        body = io.BytesIO(record.content_stream().read() + b"<!--%d-->" % number)
                        headers = record.http_headers
                        for name in ("Content-Length", "Content-Encoding", "Transfer-Encoding"):
                            headers.remove_header(name)
                        writer.write_record(
                            writer.create_warc_record(url, "response", body, http_headers=headers)
                        )
                        count += 1
    return count


def run(*arguments):
    """Wall seconds, CPU seconds with workers, and the megabytes of the largest process."""
    started = time.monotonic()
    command = [sys.executable, "-m", "webstruct", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.monotonic() - started, usage.ru_utime + usage.ru_stime, megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warcs", nargs="*", default=sorted(DATA.glob("*.warc.gz")))
    parser.add_argument("--copies", nargs="+", type=int, default=[1, 4])
    parser.add_argument("--workers", default=2)
    arguments = parser.parse_args()
    workers = ("--workers", arguments.workers)
    print("| Responses | Command | Wall s | CPU s | CPU against ingest | Peak MB |")
    print("| ---: | --- | ---: | ---: | ---: | ---: |")
    for copies in arguments.copies:
        with tempfile.TemporaryDirectory() as scratch:
            files = [Path(scratch, f"{number}.warc") for number in range(copies)]
            count = sum(write_copy(arguments.warcs, n, path) for n, path in enumerate(files))
            db = Path(scratch, "crawl.duckdb")
            costs = {"ingest": run("ingest", db, *files, *workers)}
            costs["classify"] = run("classify", db, *workers)
            costs["classify again"] = run("classify", db, *workers)
            for name, (wall, cpu, megabytes) in costs.items():
                cells = f"{wall:.1f} | {cpu:.1f} | {cpu / costs['ingest'][1]:.2f} | {megabytes:.0f}"
                print(f"| {count:,} | {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
