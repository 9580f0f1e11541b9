"""Claude Code, which speaks Anthropic's Messages API."""

import json
import re
from itertools import takewhile

from clients.harness import MADE_UP_KEY, PROMPT, Client, installed
from clients.scripted_model import URL


class ClaudeCode(Client):
    def __init__(self, home):
        super().__init__(home)
        self.environment = {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": MADE_UP_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def memory_folder(self, repo):
        """Where the client keeps a project's memories unless it is told otherwise."""
        return self.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(repo.root)) / "memory"

    def keep_memories_in(self, folder):
        """Without this, the client loads no index from a repository, and asks before any write under `.claude/`."""
        self.arguments += ["--settings", json.dumps({"autoMemoryDirectory": str(folder)})]

    @property
    def transcripts(self):
        return sorted(self.home.glob(".claude/projects/*/*.jsonl"))

    def command(self):
        program = installed("@anthropic-ai/claude-code-linux-*/claude")
        return [program, "--print", PROMPT, "--allowedTools", "Read,Write,Edit,Bash"]

    def read(self, path):
        return "Read", {"file_path": str(self.cwd / path)}

    def write(self, path, text):
        return "Write", {"file_path": str(self.cwd / path), "content": text}

    def edit(self, path, old, new):
        return "Edit", {"file_path": str(self.cwd / path), "old_string": old, "new_string": new}

    def shell(self, command):
        return "Bash", {"command": command}

    def calling(self, call_id, name, arguments):
        block = {"type": "tool_use", "id": call_id, "name": name, "input": {}}
        return _message(call_id, block, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}, "tool_use")

    def answering(self, text):
        return _message("answer", {"type": "text", "text": ""}, {"type": "text_delta", "text": text}, "end_turn")

    def result_in(self, request):
        since_call = list(takewhile(lambda message: message["role"] != "assistant", reversed(request["messages"])))
        return [message["content"] for message in reversed(since_call)]


def _message(name, block, delta, stop_reason):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"type": "message", "id": f"msg_{name}", "role": "assistant", "model": "scripted", "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]
