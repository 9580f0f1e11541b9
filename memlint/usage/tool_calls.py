"""The Markdown files that one of Claude Code's tool calls reads or edits. The hook loads this, so it imports little."""

from memlint.usage.places import from_folder

_MARKDOWN = (".md", ".MD", ".markdown")
_FILE_TOOLS = {"Read": "read", "Edit": "edit", "MultiEdit": "edit", "Write": "edit"}
_SERENA_TOOLS = {"read_memory": "read", "write_memory": "edit", "edit_memory": "edit", "delete_memory": "edit"}
TOOL_PATTERN = f"^({'|'.join(_FILE_TOOLS)}|Bash|mcp__.*({'|'.join(_SERENA_TOOLS)}))$"


def touched_files(tool: object, arguments: object, cwd: str) -> list[tuple[str, str]]:
    """Each file, with `read` or `edit`. A path that is still relative starts from the project's root."""
    if not isinstance(tool, str) or not isinstance(arguments, dict):
        return []
    if tool in _FILE_TOOLS:
        path = arguments.get("file_path")
        is_markdown = isinstance(path, str) and path.endswith(_MARKDOWN)
        return [(from_folder(cwd, str(path)), _FILE_TOOLS[tool])] if is_markdown else []
    command = arguments.get("command")
    if tool == "Bash" and isinstance(command, str) and any(ending in command for ending in _MARKDOWN):
        from memlint.usage.shell import files_in_command

        found = (item for item in files_in_command(command) if item[0].endswith(_MARKDOWN))
        return list(dict.fromkeys((from_folder(cwd, path), event) for path, event in found))
    name = arguments.get("memory_name") or arguments.get("memory_file_name")
    if not isinstance(name, str):
        return []
    path = f".serena/memories/{name.strip().removeprefix('mem:').removesuffix('.md')}.md"
    return [(path, event) for ending, event in _SERENA_TOOLS.items() if tool.endswith(ending)]
