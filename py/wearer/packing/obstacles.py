"""What is sure to stop an import. Code of a dependency that may never run is no obstacle."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wearer.errors import Code, quoted
from wearer.packing.data_files import SITE
from wearer.packing.modules import Modules, lineage
from wearer.packing.problems import ScriptError
from wearer.packing.resolver import Dependency, who_needs
from wearer.packing.runtime import Runtime
from wearer.packing.wheels import Wheel


class Place(NamedTuple):
    file: str
    line: int


class Obstacles:
    def __init__(self, runtime: Runtime, modules: Modules, dependencies: Sequence[Dependency]) -> None:
        self._runtime, self._modules = runtime, modules
        self._dependencies: Mapping[str, Dependency] = {each.release.name: each for each in dependencies}
        self._cleared: set[str] = set()

    def require(self, names: Sequence[str], place: Place) -> None:
        """An import of the author's, as `Modules.names` gives it. A fault anywhere is reported at `place`."""
        if reason := self._fault(names, None):
            is_ours = names[0].partition(".")[0] in self._modules.extensions
            raise ScriptError(*place, reason, Code.BAD_DEPENDENCY if is_ours else Code.BAD_SCRIPT)
        if reason := self.behind(names):
            raise ScriptError(*place, reason, Code.BAD_DEPENDENCY)

    def behind(self, names: Sequence[str]) -> str | None:
        """Why the dependencies' files that these modules run cannot be imported."""
        seen: set[str] = set()
        while paths := self._unseen(names, seen):
            names = []
            for path, scan in self._modules.scans(paths):
                if scan.error:
                    return _leading_to(path, scan.line, f"{scan.error.rstrip('.')}.")
                for mention in scan.mentions:
                    if mention.kind in ("import", "from") and not (mention.guarded or mention.deferred):
                        imported = list(self._modules.names(path, mention))
                        if reason := self._fault(imported, self._modules.owners[path]):
                            return _leading_to(path, mention.line, reason)
                        names += imported
        self._cleared |= seen
        return None

    def _unseen(self, names: Sequence[str], seen: set[str]) -> list[str]:
        paths = dict.fromkeys(path for name in names for path in self._modules.find(name).paths)
        theirs = (path for path in paths if path in self._modules.owners)
        unseen = [path for path in theirs if path not in seen and path not in self._cleared]
        seen.update(unseen)
        return unseen

    def _fault(self, names: Sequence[str], importer: Wheel | None) -> str | None:
        modules, name = self._modules, names[0]
        for each in [*lineage(name), *names[1:2]]:
            if each in modules.extensions and not modules.find(each).exists:
                return self._compiled(each, modules.extensions[each])
            # Much that cannot work can still be imported, and fails only when it is used.
            advice = each in lineage(name) and self._runtime.unavailable.get(each)
            if advice and not modules.find(each).exists:
                return f"`{each}` cannot work. {advice}"
        if any(modules.find(each).exists for each in names):
            return None
        if name.startswith("."):
            return "This file is in no package. Import by the module's full name."
        if not importer:
            advice = "Put its file beside the script, or add its package to `dependencies`."
            return f"There is no module {quoted(name)}. {advice}"
        # A package may put modules into sys.modules itself, as `six` and `os` do.
        if modules.find(name.partition(".")[0]).exists:
            return None
        return f"There is no module {quoted(name)}. {self._lacking(importer)}"

    def _compiled(self, module: str, wheel: Wheel) -> str:
        dependency = self._dependencies[wheel.name]
        chain, older = dependency.needed_by, dependency.release.last_pure
        advice = f"Its last version in pure Python is {older}: pin that, or do" if older else "Do"
        return (
            f"{wheel} needs its compiled module `{module}`, and a hermit can load only Python. "
            f"{who_needs(chain, wheel) + ' ' if chain else ''}{advice} without it."
        )

    def _lacking(self, importer: Wheel) -> str:
        lacking = [each for each in self._dependencies.values() if not each.release.wheel]
        wanted = [each for each in lacking if each.needed_by[-1].name == importer.name] or lacking
        if not wanted:
            return "Add its package to `dependencies`, or choose another dependency."
        reasons = (f"{who_needs(each.needed_by, each.release)} That {each.release.lack}." for each in wanted)
        return f"{' '.join(reasons)} Choose another version or dependency."


def _leading_to(path: str, line: int, reason: str) -> str:
    return f"This import leads to {quoted(path.removeprefix(SITE))}, line {line}. {reason}"
