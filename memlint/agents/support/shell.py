"""The files that a shell command shows or rewrites, as far as its words tell."""

import re
from collections.abc import Iterator

from memlint.engine.usage import from_folder
from memlint.patterns import regex

# A quote need not close, so no match is ever tried twice.
_TOKEN = regex(
    r"""(?P<comment>\#[^\n]*)|(?P<end>[;&|()\n])|(?P<redirect><<<|<<-?|<|>[>|&]?)"""
    r"""|(?>(?:[^\s'"\\;&|<>()]++|\\.|'[^']*+'?|"(?>(?:[^"\\]++|\\.)*)"?)+)""",
    re.DOTALL,
)
_VIEWERS = frozenset({"cat", "head", "tail", "less", "more", "bat", "nl", "sed"})
_PREFIXES = frozenset({"command", "sudo", "time", "then", "else", "do", "{"})
_LONGEST_PATH = 4096
_ShellCommand = tuple[list[str], list[str]]
"""Its words, and the files that its output is sent to."""


def files_in_command(line: str) -> Iterator[tuple[str, str]]:
    """Each argument that may be a file, with `read` or `edit`."""
    folder = ""
    for words, outputs in _commands(line):
        start = next((n for n, word in enumerate(words) if word not in _PREFIXES and "=" not in word), len(words))
        program, *arguments = words[start:] or [""]
        program = program.rpartition("/")[2]
        if program == "cd" and arguments:
            folder = from_folder(folder, arguments[-1])[:_LONGEST_PATH]
        elif program == "tee" or (program == "sed" and any(a.startswith(("-i", "--in-place")) for a in arguments)):
            outputs += arguments
        elif program in _VIEWERS and not outputs:
            yield from ((from_folder(folder, argument), "read") for argument in arguments)
        yield from ((from_folder(folder, output), "edit") for output in outputs)


def _commands(line: str) -> Iterator[_ShellCommand]:
    words: list[str] = []
    outputs: list[str] = []
    position, redirect, here_document = 0, "", ""
    while token := _TOKEN.search(line, position):
        position, text = token.end(), token[0]
        if token["end"]:
            yield words, outputs
            words, outputs, redirect = [], [], ""
            if text == "\n" and here_document:
                position, here_document = _after_line(line, position, here_document), ""
        elif token["redirect"]:
            # `2>` diverts only errors, so the agent still sees the file.
            redirect = "2>" if line[max(0, token.start() - 2) : token.start()] == " 2" else text
        elif not token["comment"] and text != "\\\n":
            word = re.sub(r"""\\([ ()&'"])|['"]""", r"\1", text)
            if redirect in ("<<", "<<-"):
                here_document = word
            elif redirect in (">", ">>", ">|"):
                outputs.append(word)
            elif redirect in ("", "<"):
                words.append(word)
            redirect = ""
    yield words, outputs


def _after_line(text: str, position: int, wanted: str) -> int:
    while (end := text.find("\n", position)) >= 0:
        if text[position:end].strip() == wanted:
            return end + 1
        position = end + 1
    return len(text)
