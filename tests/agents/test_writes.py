"""The text that a tool call would leave."""

import pytest

from memlint.agents.support.writes import patch, replacements

TEXT = "# One\nsame\n\n# Two\nsame\n"


def patched(body):
    writes = patch({"command": f"*** Begin Patch\n{body}*** End Patch"})
    return {write.path: write.rewrite(TEXT) for write in writes}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("*** Add File: a b.md\n+x\n+*** Delete File: c.md\n", {"a b.md": "x\n*** Delete File: c.md\n"}),
        ("*** Delete File: a.md\n*** Add File: b.md\n+x\n", {"a.md": None, "b.md": "x\n"}),
        ("*** Update File: a.md\n@@ # Two\n-same\n+new\n", {"a.md": "# One\nsame\n\n# Two\nnew\n"}),
        ("*** Update File: a.md\n-same\n+1\n@@\n\n # Two\n-same\n+2\n", {"a.md": "# One\n1\n\n# Two\n2\n"}),
        ("*** Update File: a.md\n@@\n-same\n+end\n*** End of File\n", {"a.md": "# One\nsame\n\n# Two\nend\n"}),
        ("*** Update File: a.md\n@@\n+more\n", {"a.md": f"{TEXT}more\n"}),
        ("*** Update File: a.md\n@@\n-absent\n+new\n", {"a.md": f"{TEXT}new\n"}),
        ("*** Update File: a.md\n*** Move to: b.md\n@@\n+more\n", {"b.md": f"{TEXT}more\n", "a.md": None}),
    ],
)
def test_a_patch(body, expected):
    assert patched(body) == expected


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"old_string": "same", "new_string": "new"}, "# One\nnew\n\n# Two\nsame\n"),
        ({"old_string": "same", "new_string": "new", "replace_all": True}, "# One\nnew\n\n# Two\nnew\n"),
        ({"old_string": "  # Two \n  same", "new_string": "new"}, "# One\nsame\n\nnew\n"),
        ({"edits": [{"old_string": "same", "new_string": n} for n in "12"]}, "# One\n1\n\n# Two\n2\n"),
    ],
)
def test_a_replacement(arguments, expected):
    (write,) = replacements({"file_path": "a.md", **arguments})
    assert write.rewrite(TEXT) == expected
