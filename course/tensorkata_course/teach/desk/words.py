"""All that the desk's page says. It fills in the {fields} itself."""

from tensorkata_course.language import _


def desk_words() -> dict[str, str]:
    return _frame() | _marking() | _saving() | _held() | _settings()


def _frame() -> dict[str, str]:
    return {
        "desk": _("Marking desk"),
        "lesson": _("Lesson"),
        "marking": _("Marking"),
        "held": _("Held grades"),
        "settings": _("Points and lateness"),
        "toMark": _("to mark: {count}"),
        "heldCount": _("held: {count}"),
        "loading": _("Loading…"),
        "working": _("Working…"),
        "ungraded": _("Submissions that are not here until they have been graded: {count}."),
        "gradeNow": _("Grade them now"),
        "undo": _("Undo"),
        "close": _("Close"),
    }


def _marking() -> dict[str, str]:
    return {
        "question": _("Question"),
        "inWords": _("Answers in words"),
        "failedCode": _("Partial credit for failed code"),
        "hideNames": _("Hide names"),
        "find": _("Find a student"),
        "answers": _("Answers"),
        "noAnswers": _("There is nothing to mark here."),
        "progress": _("Marked: {marked} of {total}"),
        "position": _("Answer {number} of {total}"),
        "anonymous": _("Answer {number}"),
        "students": _("Students: {count}"),
        "blank": _("Left blank"),
        "identical": _("The same answer from several students ({count}). One mark goes to them all."),
        "alike": _("Answers that fail the same cases in the same way ({count}). One mark goes to them all."),
        "separate": _("Mark separately"),
        "separated": _("Taken out of the group. The rest of it comes next."),
        "twin": _("Answer {number} is like this one, and is marked separately: {score}."),
        "isHeld": _("grade held"),
        "isOutdated": _("The answer or its points have changed since this mark was given."),
        "keepMark": _("Keep this mark"),
        "markedElsewhere": _("Someone else has just marked this answer."),
        "newWork": _("Work has been graded, or points have changed, since these answers were loaded."),
        "reload": _("Load them again"),
        "task": _("The task"),
        "model": _("A model answer"),
        "rubric": _("Rubric"),
        "ownRubric": _("Your rubric. Its items start with equal shares of the points: check them."),
        "itemText": _("What the item is for"),
        "itemPoints": _("Points of item {number}"),
        "points": _("Points"),
        "editItems": _("Edit items"),
        "editingDone": _("Finish editing"),
        "addItem": _("Add"),
        "removeItem": _("Remove"),
        "confirmRemoval": _("Remove this item? Answers that have it ticked, and will be scored again: {count}."),
        "rescored": _("Answers scored again: {count}."),
        "itemsAdvice": _("New points for an item go to everyone who has it ticked. Negative points are a deduction."),
        "noPoints": _("No points"),
        "score": _("Score"),
        "extra": _("and {points} extra"),
        "badScore": _("Give a score from 0 to {worth}."),
        "unmarked": _("not marked"),
        "clear": _("Clear the mark"),
        "comment": _("Comment for the student"),
        "reuse": _("Comments already given"),
        "previous": _("Back"),
        "next": _("Next"),
        "nextOpen": _("Next unmarked"),
        "undone": _("Your last change here has been taken back."),
        "nothingToUndo": _("There is no change of yours to take back."),
        "atEnd": _("This is the last answer."),
        "allMarked": _("No other answer is left to mark."),
        "keys": _(
            "1–9 tick · 0 no points · Enter or → next · ← previous · N next unmarked · C comment, Esc leaves it · "
            "Shift+1–9 reuse a comment · S type a score · Delete clear · Ctrl+Z undo · H hide names"
        ),
    }


def _saving() -> dict[str, str]:
    return {
        "saved": _("Saved"),
        "allSaved": _("Everything is saved"),
        "saving": _("Saving…"),
        "notSaved": _("Not saved"),
        "waiting": _(
            "Not saved yet: {count}. This browser keeps your changes, and sends them when the kernel answers."
        ),
        "conflict": _("Not saved, because someone else was first."),
        "outdated": _("Not saved, because the work or its points have changed. Look at it again."),
        "theirs": _("Their version"),
        "yours": _("Your version"),
        "show": _("Show the answer"),
        "keepTheirs": _("Keep theirs"),
        "useMine": _("Use mine"),
        "keepBoth": _("Keep both"),
        "discard": _("Discard mine"),
    }


def _held() -> dict[str, str]:
    return {
        "nothingHeld": _("No grade of this lesson is held."),
        "heldElsewhere": _("Other lessons have held grades:"),
        "evidence": _("The evidence"),
        "download": _("Download {file}"),
        "POINTS": _("Score"),
        "DATE": _("Such as 2027-01-15 23:59"),
        "ZONE": _("Such as Asia/Tokyo."),
        "STUDENT": _("Student"),
    }


def _settings() -> dict[str, str]:
    return {
        "pointsAdvice": _("Scores keep their share of an exercise's points. Marks return when it counts again."),
        "exercise": _("Exercise"),
        "handedOut": _("In the handout"),
        "total": _("Total"),
        "leaveOut": _("Leave out"),
        "countAgain": _("Count it again"),
        "lateness": _("Lateness, in every lesson"),
        "penalty": _("Penalty for each started day, in per cent of the lesson's points"),
        "cap": _("The most that lateness costs, in per cent"),
        "grace": _("Grace period, in minutes"),
        "excused": _("Excused from this lesson"),
        "excuse": _("Excuse"),
    }
