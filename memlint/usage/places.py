"""Paths as logs hold them, which may be another machine's or another system's."""


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "\\", "~", "$", "file:")) or path[1:2] == ":"


def from_folder(folder: str, path: str) -> str:
    return f"{folder}/{path}" if folder and not is_absolute(path) else path
