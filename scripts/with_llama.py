"""Run a command while a llama.cpp server listens on loopback. Its base URL is in LLAMA_URL.

Usage: python scripts/with_llama.py LLAMA_SERVER MODEL.gguf COMMAND...
"""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

START_SECONDS = 120
# Two slots of 1,024 tokens. One thread, because on a busy machine more of them only wait for each other.
OPTIONS = "--host 127.0.0.1 --alias smollm2 --ctx-size 2048 --parallel 2 --threads 1 --cache-ram 256 --no-webui".split()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def becomes_ready(server: subprocess.Popen, address: str) -> bool:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            if httpx.get(f"{address}/health", trust_env=False).is_success:
                return True
        except httpx.TransportError:
            pass
        time.sleep(0.2)
    return False


def main(program: str, model: str, *command: str) -> int:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that the server is stopped then too
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    log = Path(model).with_name("server.log")
    with log.open("w") as output:
        server = subprocess.Popen(
            [program, "--model", model, "--port", str(port), *OPTIONS], stdout=output, stderr=subprocess.STDOUT
        )
    try:
        if not becomes_ready(server, address):
            sys.exit(f"The llama.cpp server did not start. See {log}.")
        return subprocess.run(command, env=os.environ | {"LLAMA_URL": f"{address}/v1"}).returncode
    finally:
        server.kill()
        server.wait()


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
