"""A process that turns PDF files into the text of their pages, so that a crash or a bomb costs only that file.

It is run by its path and imports nothing of the package. A request is a length on a line, then that many bytes. A
reply is one line of JSON.
"""

import json
import sys
import time
from contextlib import closing, suppress

MAX_BYTES = 1_500_000_000
MAX_SECONDS = 120  # of CPU time, for each file


def read_pdf(content: bytes) -> dict[str, object]:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(content)) as pdf:
            pages = []
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as characters:
                    pages.append(characters.get_text_range())
            return {"pages": pages, "title": pdf.get_metadata_value("Title")}
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower() or "security" in str(error).lower()
        return {"error": "has a password. Save a copy without one." if locked else "is damaged, or is not a PDF file."}


def limit_resources() -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limits, and a lower one may be set already
        import resource

        seconds = int(time.process_time()) + MAX_SECONDS
        for kind, limit in (
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_CPU, seconds),
            (resource.RLIMIT_DATA, MAX_BYTES),
        ):
            resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))


if __name__ == "__main__":
    while size := sys.stdin.buffer.readline():
        limit_resources()
        print(json.dumps(read_pdf(sys.stdin.buffer.read(int(size)))), flush=True)
