"""An OpenID Connect provider on loopback. It signs in whoever `email` names."""

import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


class IdentityProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = RSAKey.generate_key(2048, {"kid": "test"})
        self.email = ""
        self.claims = {"email_verified": True}
        self.grants = {}
        self.signs_out = False

    def secrets(self, app_url):
        return (
            f'[auth]\nredirect_uri = "{app_url}/oauth2callback"\ncookie_secret = "{"x" * 40}"\n'
            'client_id = "studio"\n'
            f'client_secret = "secret"\nserver_metadata_url = "{self.url}/.well-known/openid-configuration"\n'
        )


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        provider, url = self.server, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        if url.path == "/authorize":
            code = str(len(provider.grants))
            provider.grants[code] = {"email": provider.email, "sub": provider.email, "nonce": query["nonce"]}
            self.send_response(302)
            self.send_header(
                "Location", f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"
            )
            self.end_headers()
        elif url.path == "/leave":
            time.sleep(3)  # slower than the app is to close the page's socket
            self.reply({"you are": "signed out here too"})
        elif url.path == "/keys":
            self.reply({"keys": [provider.key.as_dict(private=False)]})
        else:
            paths = {
                "issuer": "",
                "authorization_endpoint": "/authorize",
                "token_endpoint": "/token",
                "jwks_uri": "/keys",
                **({"end_session_endpoint": "/leave"} if provider.signs_out else {}),
            }
            self.reply({name: provider.url + path for name, path in paths.items()})

    def do_POST(self):
        code = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))["code"]
        now = int(time.time())
        claims = {
            **self.server.grants[code],
            "iss": self.server.url,
            "aud": "studio",
            "iat": now,
            "exp": now + 600,
            **self.server.claims,
        }
        self.reply(
            {
                "access_token": "t",
                "token_type": "Bearer",
                "id_token": jwt.encode({"alg": "RS256", "kid": "test"}, claims, self.server.key),
            }
        )

    def reply(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
