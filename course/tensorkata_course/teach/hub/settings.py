"""How a class uses its hub, and the files that the hub's administrator installs."""

import os
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from tensorkata_course.errors import UserError
from tensorkata_course.files import read_versioned, write_atomically
from tensorkata_course.hub.exchange import HUB_FORMAT, Exchange, stored
from tensorkata_course.language import _
from tensorkata_course.teach.folder import SETTINGS, ClassFolder
from tensorkata_course.teach.handouts import CONFIG_FILE
from tensorkata_course.teach.roster import usable_id

HUB_SETTINGS = SETTINGS.with_name("hub.json")
USUAL_EXCHANGE = "/srv/nbgrader/exchange"
# The hub runs as root, so it loads a copy that only its administrator can change.
INSTALLED = Path("/etc/jupyter/tensorkata")

FOR_THE_HUB = '''\
"""Written by `tensorkata teach hub`. It adds this folder to each user's JUPYTER_CONFIG_PATH, and does nothing else."""

import os

HERE = os.path.dirname(os.path.abspath(__file__))
VARIABLE = "JUPYTER_CONFIG_PATH"


def before(earlier):
    def value(spawner):
        theirs = earlier(spawner) if callable(earlier) else earlier
        if theirs is None and VARIABLE in spawner.env_keep:
            theirs = os.environ.get(VARIABLE)
        return os.pathsep.join(filter(None, [HERE, theirs]))

    return value


for name in {"Spawner", *(name for name in c if isinstance(c[name], dict) and "environment" in c[name])}:
    environment = c[name].environment
    is_assigned = isinstance(environment, dict)
    given = environment if is_assigned else environment.to_dict().get("update", {})
    # A spawner's own `environment` replaces the general one if it was assigned, and adds to it if it was updated.
    if name == "Spawner" or is_assigned or VARIABLE in given:
        environment.update({VARIABLE: before(given.get(VARIABLE))})
'''
FOR_EACH_SERVER = '''\
"""Written by `tensorkata teach hub`. It gives the students of the classes in `classes/` their start page."""

import os
import sys

try:
    from tensorkata_course.hub.server import configure
except ImportError as error:
    print(f"tensorkata has no start page here, since {sys.executable} cannot import it: {error}", file=sys.stderr)
else:
    configure(c, os.path.dirname(os.path.abspath(__file__)))
'''


@dataclass(frozen=True)
class HubSettings:
    """`exchange` and `course` are nbgrader's `Exchange.root` and `course_id`.

    prefix  what stands before a user's name on the hub in the name of their account
    python  that of the users' servers. Empty for this one.
    """

    exchange: str
    course: str
    prefix: str = ""
    python: str = ""
    feedback_after_due: bool = False
    keeps_nbgrader: bool = False

    @classmethod
    def read(cls, folder: ClassFolder) -> "HubSettings | None":
        fields = read_versioned(folder.root / HUB_SETTINGS, HUB_FORMAT)
        return cls(**fields) if fields else None

    @classmethod
    def of_nbgrader(cls, folder: ClassFolder) -> "HubSettings":
        """What nbgrader's own commands would use in the class folder."""
        from jupyter_core.paths import jupyter_config_path
        from traitlets.config.loader import Config, PyFileConfigLoader

        config = Config()
        for place in (*map(Path, reversed(jupyter_config_path())), folder.root):
            if (place / CONFIG_FILE).is_file():
                config.merge(PyFileConfigLoader(str(place / CONFIG_FILE)).load_config())
        course = config.CourseDirectory.get("course_id") or folder.root.name
        return cls(str(config.Exchange.get("root", USUAL_EXCHANGE)), usable_id(course))

    def save(self, folder: ClassFolder) -> None:
        write_atomically(folder.root / HUB_SETTINGS, stored(asdict(self)))

    def exchange_of(self, folder: ClassFolder) -> Exchange:
        return Exchange(self.exchange, self.course, folder.root.stat().st_uid, str(folder.root))


def require_own_class(root: Path) -> None:
    """Files that another user left in the exchange, even root, the instructor could not replace."""
    if sys.platform == "win32":
        raise UserError(_("nbgrader's exchange does not run on Windows. Run this on the hub's computer."))
    root = root.expanduser()
    try:
        is_ours = root.stat().st_uid == os.geteuid() and os.access(root, os.R_OK | os.W_OK | os.X_OK)
    except FileNotFoundError:
        return  # opening the class says so
    except PermissionError:
        is_ours = False
    if not is_ours:
        message = _(
            "{path} is not yours, or you cannot read and write it. Run this as the instructor who owns the class "
            "folder, without sudo."
        )
        raise UserError(message.format(path=root.absolute()))


def config_files(exchange: Exchange) -> dict[str, bytes]:
    """Only the last differs between classes, so several can be copied into one folder."""
    return {
        "hub.py": FOR_THE_HUB.encode(),
        "jupyter_server_config.py": FOR_EACH_SERVER.encode(),
        f"classes/{exchange.course}.json": stored(asdict(exchange)),
    }
