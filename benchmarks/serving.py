"""Sends simulated forecasts to `plansmith serve` on loopback, and watches its errors and its memory."""

import argparse
import asyncio
import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle
from pathlib import Path

import psutil

import plansmith
from tests.app.forecasts import forecasts

_WARM_UP = 0.2
"""The share of the time after which memory is first measured."""


def _request(row: dict[str, object]) -> bytes:
    body = json.dumps({name: value for name, value in row.items() if name != "text"}).encode()
    head = f"POST /generate HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


async def _client(port: int, requests: list[bytes], end: float, statuses: Counter[bytes]) -> None:
    """One connection, which waits for each answer before it asks again."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for request in cycle(requests):
        if time.monotonic() > end:
            break
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
        statuses[head[9:12] if b'"sentences":[{' in body else b"no text"] += 1
    writer.close()


async def _load(port: int, server: psutil.Process, seconds: float, connections: int) -> dict[str, float]:
    requests, statuses = [_request(row) for row in forecasts(20_000)], Counter[bytes]()
    begun, spent = time.monotonic(), sum(server.cpu_times()[:2])
    shares = [requests[at::connections] for at in range(connections)]
    clients = asyncio.gather(*[_client(port, own, begun + seconds, statuses) for own in shares])
    await asyncio.sleep(_WARM_UP * seconds)
    early = server.memory_info().rss
    await clients
    return {
        "records": statuses.total(),
        "per_second": round(statuses.total() / (time.monotonic() - begun)),
        "per_server_cpu_second": round(statuses.total() / (sum(server.cpu_times()[:2]) - spent)),
        "errors": statuses.total() - statuses[b"200"],
        "early_mb": round(early / 1e6, 1),
        "final_mb": round(server.memory_info().rss / 1e6, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--connections", type=int, default=16)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder) / "run"
        plansmith.learn(forecasts(200), run, generations=1)
        command = [sys.executable, "-m", "plansmith", "serve", str(run), "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                port = next(m[1] for line in server.stderr or () if (m := re.search(r"\.1:(\d+)", line)))
                load = _load(int(port), psutil.Process(server.pid), options.seconds, options.connections)
                results = asyncio.run(load)
            finally:
                server.terminate()
    print(json.dumps(results))
    if results["errors"]:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
