"""Gemini CLI, which speaks Google's generateContent API."""

import json
import shutil
import subprocess

from clients.harness import MADE_UP_KEY, PROMPT, Client, installed
from clients.scripted_model import URL

NODE = shutil.which("node")


def has_recent_node():
    """Gemini CLI needs Node.js 20, and Debian 12 has 18. The other clients are native programs."""
    return NODE and int(subprocess.check_output([NODE, "--print", "parseInt(process.versions.node)"])) >= 20


class GeminiCli(Client):
    def __init__(self, home):
        super().__init__(home)
        self.environment = {
            "GOOGLE_GEMINI_BASE_URL": URL,
            "GEMINI_API_KEY": MADE_UP_KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        (home / ".gemini").mkdir()
        (home / ".gemini/settings.json").write_text(json.dumps(settings))

    @property
    def transcripts(self):
        return sorted(self.home.glob(".gemini/tmp/*/chats/*"))

    def command(self):
        # With no model named, the client first asks one which to use.
        program = installed("@google/gemini-cli/bundle/gemini.js")
        return [NODE, program, "--model=gemini-2.5-pro", "--approval-mode=yolo", "--prompt", PROMPT]

    def read(self, path):
        return "read_file", {"file_path": str(path)}

    def write(self, path, text):
        return "write_file", {"file_path": str(path), "content": text}

    def edit(self, path, old, new):
        return "replace", {"file_path": str(path), "instruction": "Edit it.", "old_string": old, "new_string": new}

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def calling(self, call_id, name, arguments):
        return _candidate({"functionCall": {"id": call_id, "name": name, "args": arguments}})

    def answering(self, text):
        return _candidate({"text": text})

    def result_in(self, request):
        return [part.get("functionResponse", {}).get("response", part) for part in request["contents"][-1]["parts"]]


def _candidate(part):
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]
