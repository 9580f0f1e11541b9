"""Stands in for the model while one client runs: `scripted_model.py SCRIPT LOG COMMAND...`.

It runs inside the client's network namespace, whose loopback cannot be reached from outside.
"""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# Each run has a network of its own, so the port is always free.
ADDRESS = ("127.0.0.1", 8080)
URL = "http://{}:{}".format(*ADDRESS)


class ScriptedModel(ThreadingHTTPServer):
    """A script has the user's `prompt`, the reply that makes each of the `calls`, by its id, and the last `answer`."""

    def __init__(self, script):
        super().__init__(ADDRESS, Exchange)
        self.script = script
        self.log = {"requests": [], "background": []}

    def reply_to(self, request):
        """None for what the client asks on its own account, as Codex does to rewrite its memories."""
        if self.script["prompt"] not in request:
            self.log["background"].append(json.loads(request))
            return None
        self.log["requests"].append(json.loads(request))
        # A request repeats the whole conversation, so it holds the id of every call that has been made.
        waiting = (reply for call_id, reply in self.script["calls"].items() if call_id not in request)
        return next(waiting, self.script["answer"])


class Exchange(BaseHTTPRequestHandler):
    def do_POST(self):
        events = self.server.reply_to(self.rfile.read(int(self.headers["Content-Length"])).decode())
        if events is None:
            self.send_error(400, "not in the script")
            return
        stream = "".join(map(server_sent, events)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(stream)))
        self.end_headers()
        self.wfile.write(stream)

    def log_message(self, *_):
        """Standard error is left to the client."""


def server_sent(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def main(script, log, *command):
    model = ScriptedModel(json.loads(Path(script).read_bytes()))
    threading.Thread(target=model.serve_forever, daemon=True).start()
    code = subprocess.call(command)
    Path(log).write_text(json.dumps(model.log))
    return code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
