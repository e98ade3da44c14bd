"""Finding this user's running server. Every tool command of the CLI does, so this imports little."""

import hmac
import json
import os
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple

from ...cdp.errors import Disconnected, TabwireError
from ..config.folders import Stored, working_dir

_ANSWER_SECONDS = 30
LOST = "The server stopped during the call, which may or may not have taken effect. Its tabs are gone."


class Record(NamedTuple):
    """What a server writes down for its user's commands. The key is a token that ends with the server."""

    host: str
    port: int
    pid: int
    key: str

    @property
    def url(self) -> str:
        return f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"

    def proof(self, challenge: str) -> str:
        return hmac.digest(self.key.encode(), challenge.encode(), "sha256").hex()


class Link:
    """A blocking connection to a server that has proved to be the one on record."""

    def __init__(self, record: Record, connection: HTTPConnection) -> None:
        self.record = record
        self._connection = connection

    def post(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        """Make one request, and close."""
        try:
            self._connection.sock.settimeout(None)  # Each tool has its own deadline.
            self._connection.request("POST", path, json.dumps(body), {"Authorization": f"Bearer {self.record.key}"})
            response = self._connection.getresponse()
            answer: dict[str, Any] = json.load(response)
        except OSError, HTTPException, ValueError:
            raise Disconnected(LOST) from None
        finally:
            self.close()
        if response.status != 200:
            raise TabwireError(answer["text"])
        return answer

    def close(self) -> None:
        self._connection.close()


def surroundings() -> dict[str, Any]:
    """What a server needs to read this process's settings and paths."""
    ours = {name: value for name, value in os.environ.items() if name.startswith("TABWIRE_")}
    return {"environment": ours, "cwd": str(working_dir())}


def stuck() -> Disconnected:
    fix = f"End the process named in {Stored.SERVER_RECORD.path}, or if that is gone, delete the file."
    return Disconnected("The tabwire server does not answer.", fix=fix)


def find_server() -> Link | None:
    """A killed server leaves its record behind and anyone may have its port now, so nothing is sent unproved."""
    try:
        record = Record(**json.loads(Stored.SERVER_RECORD.path.read_bytes()))
    except OSError, ValueError, TypeError:
        return None
    challenge = os.urandom(16).hex()
    connection = HTTPConnection(record.host, record.port, timeout=_ANSWER_SECONDS)
    try:
        connection.request("GET", f"/health?challenge={challenge}")
        if json.load(connection.getresponse())["proof"] == record.proof(challenge):
            return Link(record, connection)
    except TimeoutError:
        raise stuck() from None
    except OSError, HTTPException, ValueError, TypeError, KeyError:
        pass
    connection.close()
    return None
