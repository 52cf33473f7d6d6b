"""One folder of `releases/`: what a release stored, offered and answered."""

import tarfile
from dataclasses import dataclass
from pathlib import Path

from promises.user import read_json

RELEASES = Path(__file__).parent / "releases"
ARCHIVE = "stored.tar.xz"


@dataclass(frozen=True)
class Release:
    folder: Path

    def recorded(self, subject):
        return read_json(self.folder / f"{subject}.json")

    def unpack(self, name, into):
        """A fresh copy of one stored folder, with nothing beside it."""
        with tarfile.open(self.folder / ARCHIVE) as archive:
            for member in archive:
                if member.name.startswith(f"{name}/"):
                    path = into / member.name
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(archive.extractfile(member).read())
        return into / name


def all_releases():
    return [Release(archive.parent) for archive in sorted(RELEASES.glob(f"*/{ARCHIVE}"))]
