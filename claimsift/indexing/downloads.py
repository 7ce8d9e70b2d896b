"""One polite HTTP request: paced, retried, and bounded in size and time."""

import math
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import httpx

from claimsift import __version__
from claimsift.errors import InputError
from claimsift.readers.limits import MEGABYTE
from claimsift.remote import LONGEST_PAUSE, PassingFault, with_retries

AGENT = "claimsift"
_PASSING = {408, 425, 429, 500, 502, 503, 504}


@dataclass(frozen=True)
class Download:
    status: int
    headers: httpx.Headers
    data: bytes


class _Busy(PassingFault):
    def __init__(self, reply: Download) -> None:
        super().__init__(f"HTTP {reply.status}", reply.headers)
        self.reply = reply


class Downloader:
    def __init__(self, *, pause: float, timeout: float, max_bytes: int, attempts: int) -> None:
        self._pause, self._timeout, self._max_bytes, self._attempts = pause, timeout, max_bytes, attempts
        headers = {"User-Agent": f"{AGENT}/{__version__}", "Accept-Encoding": "gzip"}
        self._client = httpx.Client(headers=headers, timeout=min(timeout, 30))
        self._last_request: dict[bytes, float] = {}

    def close(self) -> None:
        self._client.close()

    def get(self, url: httpx.URL, headers: dict[str, str], pause: float = 0) -> Download:
        """The reply, with no redirect followed. `pause` is the least gap that the site asks for."""
        attempt = partial(self._attempt, url, headers, max(self._pause, min(pause, LONGEST_PAUSE)))
        try:
            return with_retries(attempt, attempts=self._attempts, first_pause=2 * self._pause)
        except _Busy as busy:
            return busy.reply
        except PassingFault as fault:
            raise InputError(str(fault)) from None

    def _attempt(self, url: httpx.URL, headers: dict[str, str], gap: float) -> Download:
        wait = self._last_request.get(url.netloc, -math.inf) + gap - time.monotonic()
        if wait > 0:
            time.sleep(wait)
        try:
            reply = self._request(url, headers)
        except (httpx.HTTPError, zlib.error) as error:
            kind = PassingFault if isinstance(error, httpx.TransportError) else InputError
            reason = str(error) or type(error).__name__
            raise kind(f"it cannot be fetched ({reason}). Check the address and try again.") from None
        finally:
            self._last_request[url.netloc] = time.monotonic()
        if reply.status in _PASSING:
            raise _Busy(reply)
        return reply

    def _request(self, url: httpx.URL, headers: dict[str, str]) -> Download:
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
            return Download(response.status_code, response.headers, bytes(data))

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
