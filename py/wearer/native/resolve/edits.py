"""A packed hermit may lie beside its source, as in the workshop's folder. An edit must not go unseen."""

from wearer.core.cards.card import Card
from wearer.core.shells.shell import Shell
from wearer.errors import Code, Refused
from wearer.native.places import path_of
from wearer.native.resolve.names import SCRIPT


def require_unedited(card: Card, shell: Shell) -> None:
    if not (card.source.startswith("file:") and card.source.endswith("/card.json")):
        return
    script = path_of(card.source).with_name(SCRIPT)
    if not script.is_file():
        return
    from wearer.native.authoring.packer import shipped_runtime
    from wearer.native.authoring.project import Project
    from wearer.packing.linking import unlink
    from wearer.packing.source import source_text

    project, packed = Project(script), unlink(shipped_runtime(), shell.data)
    for path, content in packed.files.items() if packed else ():
        if path in project:
            now = source_text(project[path], path).encode() if path.endswith(".py") else project[path]
            if now != content:
                raise Refused(
                    Code.OTHER_SHELL,
                    f"{script.parent / path} has changed since the shell beside it was packed. "
                    "Remove card.json, and the folder is packed afresh each time.",
                )
