"""Adds files to a run, in which one with an earlier file's name is that file's new version."""

from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath

from camel_core.log.attachments import Attachment, new_versions
from camel_core.workspace.cleaned import cleaned_files, fingerprint, is_outdated, uncleaned_table
from camel_core.workspace.reading import read


def with_later_files(
    files: Sequence[Attachment], later: Sequence[Attachment], made: Mapping[str, str]
) -> list[Attachment]:
    """Returns a run's files with the later ones, each in the place of the one that it replaces, if any.

    `made` has the texts of the agents' files, by path.
    """
    result = list(files)
    for new in later:
        old = _earlier_version(new, files, later)
        if not old:
            result.append(new)
        elif old.sha256 != new.sha256:
            superseded = old.but(earlier=(), cleanings=_cleanings_outdated(old, new, files, made))
            # A file of a folder stays in it, where the others import it.
            name, path = (old.name, old.path) if old.path else (new.name, new.path)
            result[files.index(old)] = new.but(name=name, path=path, earlier=(*old.earlier, superseded))
    return result


def _earlier_version(
    new: Attachment, files: Sequence[Attachment], later: Sequence[Attachment]
) -> Attachment | None:
    """Finds the run's file with the same path, or else the same name if that leaves no doubt."""

    def namesakes(among: Sequence[Attachment]) -> list[Attachment]:
        return [file for file in among if PureWindowsPath(file.name).name == PureWindowsPath(new.name).name]

    found = [file for file in files if file.name == new.name]
    # Two folders may each have their own README.md.
    if not found and not new.path and len(namesakes(later)) == 1:
        found = namesakes(files)
    return found[0] if len(found) == 1 and not found[0].left_out else None


def _cleanings_outdated(
    old: Attachment, new: Attachment, files: Sequence[Attachment], made: Mapping[str, str]
) -> tuple[str, ...]:
    """Returns the fingerprints of the cleaned tables whose originals the new version changes."""
    tables = [table for file in files if not file.left_out for table in read(file).tables]
    unchanged = [(table.columns, table.rows) for table in read(new).tables]
    if not tables:
        return ()
    outdated = []
    for file in cleaned_files(made):
        original = uncleaned_table(read(file).tables[0], tables)
        is_changed = original.file == old.name and (original.columns, original.rows) not in unchanged
        if is_changed and not is_outdated(file.name, made, files):
            outdated.append(fingerprint(file.name, made))
    return tuple(outdated)


def notices_of_versions(before: list[Attachment], after: list[Attachment]) -> list[str]:
    """Returns a sentence for the person on each file that has replaced another."""
    return [f"{file.name} replaces its earlier version from here on." for file in new_versions(before, after)]
