"""Making a hermit."""

from pathlib import Path
from typing import TYPE_CHECKING

from wearer.errors import WrongCall
from wearer.native.resolve.names import File, text_of

if TYPE_CHECKING:
    from wearer.packing.packer import Packed


def pack(script: File, out: File | None = None) -> "Packed":
    """Packs a script, or a folder's agent.py. With `out`, writes the hermit there. Raises WearerError."""
    from wearer.native.authoring.packer import pack_script
    from wearer.site.exports import export

    path, folder = text_of(script, "script"), text_of(out, "out")
    if path is None:
        raise WrongCall("`script` must be text or a path.")
    return pack_script(Path(path)) if folder is None else export(Path(path), Path(folder))
