"""Runs inside bubblewrap, and carries a program's connections to the proxy outside.

    relay.py SOCKET HOST:PORT... -- PROGRAM ARGUMENT...

The program finds the relay in HTTP_PROXY and HTTPS_PROXY. Many clients use no proxy for localhost, so the
relay also listens at each HOST:PORT. The proxy decides what is allowed. Nothing here is trusted.
"""

from __future__ import annotations

import contextlib
import os
import re
import signal
import socket
import sys
import threading
from typing import Callable

LOCAL_REQUEST = re.compile(rb"(\S+) (?:http://)?(localhost|127[\d.]+|\[::1\]):(\d+)(\S*) ")
CONNECTION_HEADER = re.compile(rb"\r\n(proxy-)?connection:[^\r]*", re.IGNORECASE)
END_OF_HEAD = b"\r\n\r\n"


def to_proxy() -> socket.socket:
    proxy = socket.socket(socket.AF_UNIX)
    proxy.connect(sys.argv[1])
    return proxy


def read_head(source: socket.socket) -> tuple[bytes, bytes]:
    """Returns the head of an HTTP message, and the bytes that came after it."""
    received = b""
    while END_OF_HEAD not in received:
        more = source.recv(65536)
        if not more:
            raise ConnectionError
        received += more
    head, _, rest = received.partition(END_OF_HEAD)
    return head, rest


def copy(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while chunk := source.recv(65536):
            target.sendall(chunk)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def join(client: socket.socket, server: socket.socket) -> None:
    with server:
        sending = threading.Thread(target=copy, args=(client, server))
        sending.start()
        copy(server, client)
        sending.join()


def serve_as_proxy(client: socket.socket) -> None:
    head, rest = read_head(client)
    is_tunnel = head.startswith(b"CONNECT ")
    if not is_tunnel:
        # A second request on this connection could be for another server.
        head = CONNECTION_HEADER.sub(b"", head) + b"\r\nConnection: close"
    server = None
    # A test suite may start a server inside the sandbox, and its clients also obey HTTP_PROXY.
    if local := LOCAL_REQUEST.match(head):
        with contextlib.suppress(OSError):
            server = socket.create_connection((local[2].decode().strip("[]"), int(local[3])))
    if not (local and server):
        server = to_proxy()
        server.sendall(head + END_OF_HEAD)
    elif is_tunnel:
        client.sendall(b"HTTP/1.1 200 Connection established" + END_OF_HEAD)
    else:
        server.sendall(b"%s %s %s" % (local[1], local[4] or b"/", head[local.end() :]) + END_OF_HEAD)
    if rest:
        server.sendall(rest)
    join(client, server)


def serve_as(address: str) -> Callable[[socket.socket], None]:
    def serve(client: socket.socket) -> None:
        proxy = to_proxy()
        proxy.sendall(f"CONNECT {address} HTTP/1.1\r\nHost: {address}".encode() + END_OF_HEAD)
        client.sendall(read_head(proxy)[1])
        join(client, proxy)

    return serve


def accept_all(listener: socket.socket, serve: Callable[[socket.socket], None]) -> None:
    def serve_one(client: socket.socket) -> None:
        with client, contextlib.suppress(OSError):
            serve(client)

    while True:
        threading.Thread(target=serve_one, args=(listener.accept()[0],)).start()


def main() -> None:
    split = sys.argv.index("--")
    services = []
    for address in sys.argv[2:split]:
        host, _, port = address.rpartition(":")
        family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
        # We may not listen on a port below 1024. The program can still reach that port through the proxy.
        with contextlib.suppress(OSError):
            listener = socket.create_server((host.strip("[]"), int(port)), family=family)
            services.append((listener, serve_as(address)))
    proxy = socket.create_server(("127.0.0.1", 0))
    services.append((proxy, serve_as_proxy))
    if os.fork() == 0:
        # A second fork, so that the program does not find the relay among its own children.
        if os.fork() == 0:
            os.setsid()
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            for service in services:
                threading.Thread(target=accept_all, args=service).start()
            threading.Event().wait()
        os._exit(0)
    os.wait()
    url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
    env = {name: value for name, value in os.environ.items() if name.lower() not in ("no_proxy", "all_proxy")}
    env.update(HTTP_PROXY=url, HTTPS_PROXY=url, http_proxy=url, https_proxy=url, NODE_USE_ENV_PROXY="1")
    # Python ignores these two signals, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(sys.argv[split + 1], sys.argv[split + 1 :], env)


main()
