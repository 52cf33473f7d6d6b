"""The command's help and its limit. It is read at every start of `tensorkata`, so it imports next to nothing."""

from tensorkata_course.language import _

DEFAULT_COUNT = 20
MOST_PROBLEMS = 20_000

COMMAND = _("Write a quiz of new problems to OUT: sheets to print and their key, a question bank for Moodle, or JSON.")
LESSONS = _("Lessons by name or number, ranges such as 1-5, folders of your own, or skills. Default: all lessons.")
COUNT = _("Problems in each version. Default: {count}.").format(count=DEFAULT_COUNT)
VERSIONS = _("Versions with the same skills and levels. Default: 1. At most {most} problems in all.").format(
    most=MOST_PROBLEMS
)
LEVEL = _("Only problems of this level: 1, 2 or 3. Default: an even mix.")
SEED = _("Any text. The same seed gives the same quiz, so keep it secret. Default: a random one.")
LANGUAGE = _("en, ja or ru. Default: the system's language.")
FORMAT = _("html, moodle or json. Default: moodle if OUT ends in .xml, json if it ends in .json, else html.")
