"""A proxy on loopback that adds no forwarding headers, and names the app as the host, as nginx does."""

import re
import select
import socket
from socketserver import BaseRequestHandler, ThreadingTCPServer


class BareProxy(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, app_port):
        super().__init__(("127.0.0.1", 0), Handler)
        self.app_port = app_port
        self.url = f"http://127.0.0.1:{self.server_address[1]}"

    def handle_error(self, *_):
        """A browser hangs up."""


class Handler(BaseRequestHandler):
    def handle(self):
        host = f"\r\nHost: 127.0.0.1:{self.server.app_port}".encode()
        with socket.create_connection(("127.0.0.1", self.server.app_port)) as app:
            while True:
                for source in select.select([app, self.request], [], [])[0]:
                    if not (data := source.recv(2**16)):
                        return
                    if source is app:
                        self.request.sendall(data)
                    else:
                        app.sendall(re.sub(rb"\r\nHost: [^\r]+", host, data))
