"""One polite HTTP request: paced, retried, and bounded in size and time."""

import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

import httpx

from claimsift import __version__
from claimsift.errors import InputError
from claimsift.readers.limits import MEGABYTE

AGENT = "claimsift"
_PASSING = {408, 425, 429, 500, 502, 503, 504}
_LONGEST_WAIT = 60.0


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    data: bytes


class Downloader:
    def __init__(self, *, pause: float, timeout: float, max_bytes: int, attempts: int) -> None:
        self._pause, self._timeout, self._max_bytes, self._attempts = pause, timeout, max_bytes, attempts
        headers = {"User-Agent": f"{AGENT}/{__version__}", "Accept-Encoding": "gzip"}
        self._client = httpx.Client(headers=headers, timeout=min(timeout, 30))
        self._last_request: dict[bytes, float] = {}

    def close(self) -> None:
        self._client.close()

    def get(self, url: httpx.URL, headers: dict[str, str], pause: float = 0) -> Reply:
        """The reply, with no redirect followed. `pause` is the least gap that the site asks for."""
        wait = 0.0
        for attempt in range(1, self._attempts + 1):
            gap = max(self._pause, min(pause, _LONGEST_WAIT), wait)
            if url.netloc in self._last_request:
                time.sleep(max(0, self._last_request[url.netloc] + gap - time.monotonic()))
            wait = self._pause * 2**attempt
            try:
                reply = self._request(url, headers)
            except (httpx.HTTPError, zlib.error) as error:
                if attempt == self._attempts or not isinstance(error, httpx.TransportError):
                    reason = str(error) or type(error).__name__
                    raise InputError(f"it cannot be fetched ({reason}). Check the address and try again.") from None
                continue
            finally:
                self._last_request[url.netloc] = time.monotonic()
            wait = max(wait, _retry_after(reply))
            if reply.status not in _PASSING or wait > _LONGEST_WAIT:
                break
        return reply

    def _request(self, url: httpx.URL, headers: dict[str, str]) -> Reply:
        deadline = time.monotonic() + self._timeout
        too_large = f"it is larger than {self._max_bytes / MEGABYTE:g} MB. Download it, and index the file."
        with self._client.stream("GET", url, headers=headers) as response:
            data = bytearray()
            length = response.headers.get("content-length", "")
            if response.is_success and length.isdecimal() and float(length) > self._max_bytes:
                raise InputError(too_large)
            for chunk in self._chunks(response) if response.is_success else ():
                data += chunk
                if len(data) > self._max_bytes:
                    raise InputError(too_large)
                if time.monotonic() > deadline:
                    raise InputError(f"it took over {self._timeout:g} seconds. Download it, and index the file.")
            return Reply(response.status_code, response.headers, bytes(data))

    def _chunks(self, response: httpx.Response) -> Iterator[bytes]:
        """The body, unpacked no further than the limit. httpx would unpack each chunk whole."""
        encoding = response.headers.get("content-encoding", "").lower()
        if encoding in ("br", "zstd"):
            raise InputError(f"the server compressed it with {encoding} unasked. Download it, and index the file.")
        if encoding not in ("gzip", "x-gzip", "deflate"):
            yield from response.iter_raw()
            return
        unpacker = zlib.decompressobj(wbits=47)
        for chunk in response.iter_raw():
            yield b"" if unpacker.eof else unpacker.decompress(chunk, self._max_bytes + 1)
        if not unpacker.eof:
            raise zlib.error("the reply was cut short")


def _retry_after(reply: Reply) -> float:
    value = reply.headers.get("retry-after", "0")
    try:
        return float(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0
