"""What a program finds in its folder: the agents' files over a copy of the person's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from camel_core.log.attachments import Attachment
from camel_core.workspace.paths import clash, files_by_path, refusal


@dataclass(frozen=True)
class Workspace:
    # Asked at each use, since one tool call changes what the next one finds.
    files: Callable[[], Mapping[str, str]] = dict
    attachments: Sequence[Attachment] = ()

    @property
    def attached(self) -> dict[str, Attachment]:
        """The person's files that no file of the agents' has replaced."""
        files = self.files()
        attached = files_by_path(self.attachments)
        return {name: file for name, file in attached.items() if name not in files and not clash(name, files)}

    @property
    def contents(self) -> dict[str, bytes]:
        """The bytes of every file, the person's and the agents', by its path."""
        made = {path: text.encode(errors="replace") for path, text in self.files().items()}
        return {name: file.data for name, file in self.attached.items()} | made

    def admitted(self, written: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
        """Checks newly written files. Returns those that may be kept, and a reason for each refused one."""
        files, kept, refused = self.files(), dict[str, str](), []
        for path, text in written.items():
            if why := refusal(path, text, {**files, **kept}, self.attachments):
                refused.append(why)
            else:
                kept[path] = text
        return kept, refused
