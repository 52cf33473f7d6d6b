"""Read the names in a download, whichever LMS made it."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from tensorkata_course.teach.lms import blackboard, canvas, manaba, moodle, plain
from tensorkata_course.teach.lms.labels import Fit, Label, Sender
from tensorkata_course.teach.roster import Roster

FITS = {"Moodle": moodle.fit, "Canvas": canvas.fit, "Blackboard": blackboard.fit, "manaba": manaba.fit, "": plain.fit}


def read_labels(names: Sequence[str], lesson: str, roster: Roster) -> list[Label]:
    paths = [PurePosixPath(name) for name in names]
    titles, wrapping = blackboard.possible_titles(paths), plain.shared_folders(paths, roster)
    from_canvas = [canvas.label(path) for path in paths]
    is_canvas = sum(map(bool, from_canvas)) * 2 > len(paths)
    labels = []
    for path, likely in zip(paths, from_canvas, strict=True):
        # Somebody's ada_2027_0115_work.ipynb among plain names is not from Canvas.
        if likely and not roster.having("lms_id", likely.sender.number):
            is_lesson_number = f"{likely.sender.name}_{likely.sender.number}_{lesson}" in path.name
            likely = (
                likely if is_canvas and not is_lesson_number and not plain.DATE.match(likely.sender.number) else None
            )
        labels.append(
            moodle.label(path)
            or blackboard.label(path, titles, roster)
            or manaba.label(path)
            or likely
            or plain.label(path, wrapping, lesson, roster)
        )
    return labels


def fit(sender: Sender, roster: Roster) -> Fit:
    return FITS[sender.lms](sender, roster)
