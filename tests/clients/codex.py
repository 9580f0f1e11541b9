"""Codex, which speaks OpenAI's Responses API."""

import json
import shlex
from itertools import takewhile

from clients.harness import MADE_UP_KEY, PROMPT, Client, Step, installed
from clients.scripted_model import URL


def patch(text):
    """Any `apply_patch` call: the lines between its `Begin Patch` and `End Patch`."""
    return Step("patch", (text,))


def citing(*paths):
    """An answer that cites these memories, by their paths from the memory folder."""
    entries = "".join(f"{path}:1-1|note=[used]\n" for path in paths)
    return (
        f"Done.\n<oai-mem-citation>\n<citation_entries>\n{entries}</citation_entries>\n"
        "<rollout_ids>\n</rollout_ids>\n</oai-mem-citation>"
    )


class Codex(Client):
    def __init__(self, home):
        super().__init__(home)
        self.environment = {"SCRIPTED_KEY": MADE_UP_KEY}
        self.memory_folder = home / ".codex/memories"
        self.code_mode = True
        """The default model calls its tools from JavaScript. False picks an older one, which calls them directly."""
        self.settings = {
            "model_provider": "scripted",
            "model_providers.scripted.name": "scripted",
            "model_providers.scripted.base_url": f"{URL}/v1",
            "model_providers.scripted.wire_api": "responses",
            "model_providers.scripted.env_key": "SCRIPTED_KEY",
            # With these on, the client waits five seconds for the network as it exits.
            "analytics.enabled": False,
            "features.plugins": False,
        }

    def trust_hooks(self):
        """Stands for the user trusting the project, and then each of its hooks."""
        self.arguments += ["--trust", "--dangerously-bypass-hook-trust"]

    def use_memories(self):
        """As it starts, the client then prunes the files in `rollout_summaries/` that it did not write."""
        self.settings |= {"features.memories": True, "memories.generate_memories": False}

    @property
    def transcripts(self):
        return sorted(self.home.glob(".codex/sessions/*/*/*/rollout-*.jsonl"))

    def command(self):
        program = installed("@openai/codex-linux-*/vendor/*/bin/codex")
        settings = [f"--config={key}={json.dumps(value)}" for key, value in self.settings.items()]
        model = [] if self.code_mode else ["--model=gpt-5.5"]
        return [program, "exec", "--sandbox=danger-full-access", "--skip-git-repo-check", *model, *settings, PROMPT]

    def read(self, path):
        return self.shell(f"cat {shlex.quote(str(path))}")

    def write(self, path, text):
        return self.patch(f"*** Add File: {path}\n{_marked('+', text)}")

    def edit(self, path, old, new):
        return self.patch(f"*** Update File: {path}\n@@\n{_marked('-', old)}{_marked('+', new)}")

    def patch(self, text):
        return "apply_patch", f"*** Begin Patch\n{text}*** End Patch\n"

    def shell(self, command):
        return "exec_command", {"cmd": command}

    def calling(self, call_id, name, arguments):
        if self.code_mode and name != "exec":
            name, arguments = "exec", f"text(await tools.{name}({json.dumps(arguments)}));"
        if isinstance(arguments, str):
            return _response({"type": "custom_tool_call", "call_id": call_id, "name": name, "input": arguments})
        return _response(
            {"type": "function_call", "call_id": call_id, "name": name, "arguments": json.dumps(arguments)}
        )

    def answering(self, text):
        content = [{"type": "output_text", "text": text}]
        return _response({"type": "message", "id": "msg_answer", "role": "assistant", "content": content})

    def result_in(self, request):
        since_call = list(takewhile(lambda item: not item["type"].endswith("_call"), reversed(request["input"])))
        return [item.get("output") or item.get("content") for item in reversed(since_call)]


def _marked(sign, text):
    return "".join(f"{sign}{line}\n" for line in text.splitlines())


def _response(item):
    response = {"id": f"resp_{item.get('call_id', 'answer')}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]
