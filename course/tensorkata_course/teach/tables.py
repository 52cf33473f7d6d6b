"""Read a table of students, as Moodle, Canvas, nbgrader or a spreadsheet saves it."""

import codecs
import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from tensorkata_course.errors import UserError
from tensorkata_course.language import _, half_width

MAX_TABLE_MB = 20
MAX_ROWS = 50_000
MAX_COLUMNS = 1000
ROWS_ABOVE_HEADER = 30
# Appended to a CSV file to find an unclosed quotation mark: it then ends up inside a cell, not in a row of its own.
END = "\n\0"
HEADINGS = {
    "id": "id, identifier, student id, user id, идентификатор, 学生ID",
    "login": "username, login, login id, sis login id, ユーザ名, ユーザー名, ユーザID, ログインID, логин, "
    "имя пользователя",
    "number": "id number, sis user id, student number, IDナンバー, 学籍番号, 学生番号, индивидуальный номер, ID-номер, "
    "номер зачётки, номер зачетки, табельный номер",
    "lms_id": "lms user id, canvas id, canvas user id",
    "first": "first name, given name, forename, first, 名, имя",
    "last": "last name, surname, family name, last, 姓, фамилия",
    "name": "name, full name, student, student name, 氏名, 名前, フルネーム, 受講者, 受講生, 学生, "
    "ФИО, полное имя, студент, фамилия имя, имя фамилия",
    "email": "email, email address, mail, メール, メールアドレス, Eメール, адрес электронной почты, электронная почта, "
    "эл. почта, почта",
    "section": "section, セクション, раздел",
    "groups": "group, groups, team, グループ, группа, группы",
    "role": "role, roles, ロール, роли",
    "status": "status, ステータス, 提出, статус",
    "due": "due date, 終了日時, последний срок сдачи",
    "extension": "extension due date, 延長提出期限, срок продления",
    "grade": "grade, 評点, оценка",
    "maximum": "maximum grade, 最大評点, максимальная оценка",
    "changeable": "grade can be changed, оценка может быть изменена",
    "comments": "feedback comments, フィードバックコメント, отзыв в виде комментария",
    "graded": "last modified (grade), 最終更新日時 (評定), последнее изменение (оценка)",
    "submitted": "last modified (submission), submitted, submitted at, timestamp, 最終更新日時 (提出), 提出日時, "
    "последнее изменение (ответ), время сдачи",
}
IDENTIFYING = {"id", "login", "number", "lms_id", "last", "name", "email"}


@dataclass(frozen=True)
class Row:
    """`values` has a key of HEADINGS for each column that the table has. `cells` are as they were written."""

    place: str
    values: dict[str, str]
    cells: list[str]

    @property
    def where(self) -> str:
        return place_text(self.place)

    def __getitem__(self, column: str) -> str:
        return self.values.get(column, "")


@dataclass(frozen=True)
class Table:
    """`header` and `columns`, which gives the place of each known heading, are those of its first sheet."""

    header: list[str]
    columns: dict[str, int]
    rows: list[Row]


def place_text(place: str) -> str:
    """A row's `place` is kept in the record, so it is English until it is shown."""
    if (match := re.fullmatch(r"row (\d+)(?: of (.+))?", place)) is None:
        return place
    text = _("row {number} of {sheet}") if match[2] else _("row {number}")
    return text.format(number=match[1], sheet=match[2])


@lru_cache(maxsize=1 << 14)
def fold(text: str) -> str:
    """Blind to case, width, spacing and punctuation. Marks stay: Hindi and Thai write their vowels with them."""
    letters = unicodedata.normalize("NFKC", text).casefold()
    return "".join(letter for letter in letters if unicodedata.category(letter)[0] in "LMN")


COLUMNS = {fold(heading): column for column, headings in HEADINGS.items() for heading in headings.split(",")}


def read_table(path: Path, encoding: str) -> Table:
    """Of a workbook, every sheet that lists students."""
    if path.stat().st_size > MAX_TABLE_MB * 1_000_000:
        raise _too_large(path)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise UserError(_("{path}: save it as .xlsx or CSV.").format(path=path))
    if path.suffix.lower() == ".xlsx":
        sheets = _sheets(path)
    else:
        sheets = {"": max(_splittings(path, encoding), key=lambda grid: len(_header(grid)[1]))}
    headers = {title: _header(grid) for title, grid in sheets.items()}
    most = max((len(columns) for _at, columns in headers.values()), default=0)
    if not most:
        raise UserError(
            _("{path}: no header row names the students. It needs a column such as ID, Name or Email.").format(
                path=path
            )
        )
    # A lone "Name" on a sheet of notes is no header, where another sheet has more.
    listing = {title: header for title, header in headers.items() if len(header[1]) >= min(most, 2)}
    rows = []
    for title, (at, columns) in listing.items():
        for number, cells in enumerate(sheets[title][at + 1 :], at + 2):
            place = f"row {number} of {title!r}" if len(listing) > 1 else f"row {number}"
            if any(cell.endswith(END) for cell in cells):
                raise UserError(
                    _("{path}, {place}: a quotation mark is never closed.").format(path=path, place=place_text(place))
                )
            values = {column: _tidy(cells[index]) if index < len(cells) else "" for column, index in columns.items()}
            if any(values.values()) and _columns(cells) != columns:
                rows.append(Row(place, values, cells))
    title, (at, columns) = next(iter(listing.items()))
    return Table(sheets[title][at], columns, rows)


def read_number(text: str) -> float | None:
    """With a point or a comma before its fraction."""
    text = half_width(text)
    return float(text.replace(",", ".")) if re.fullmatch(r" *\d+([.,]\d+)? *", text) else None


def _header(grid: list[list[str]]) -> tuple[int, dict[str, int]]:
    """The row that has the most known headings, and where they are."""
    found = ((at, _columns(cells)) for at, cells in enumerate(grid[:ROWS_ABOVE_HEADER]))
    return max(found, key=lambda header: len(header[1]), default=(0, {}))


def _columns(cells: list[str]) -> dict[str, int]:
    found = {COLUMNS[name]: at for at, cell in reversed(list(enumerate(cells))) if (name := fold(cell)) in COLUMNS}
    return found if IDENTIFYING & found.keys() else {}


def _tidy(cell: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f\u200b\ufeff]", " ", unicodedata.normalize("NFC", cell)).split())


def _too_large(path: Path) -> UserError:
    return UserError(
        _("{path} is too large: the limits are {size} MB and {rows} rows.").format(
            path=path, size=MAX_TABLE_MB, rows=MAX_ROWS
        )
    )


def _grid(path: Path, rows: Iterable[Iterable[Any]]) -> list[list[str]]:
    grid = [["" if cell is None else str(cell) for cell in row] for row in islice(rows, MAX_ROWS + 1)]
    if len(grid) > MAX_ROWS and any(grid[-1]):
        raise _too_large(path)
    return grid


def _splittings(path: Path, encoding: str) -> list[list[list[str]]]:
    """The text under each separator. The one that shows the most known headings is the right one."""
    content = path.read_bytes()
    if content.startswith(codecs.BOM_UTF8) and not encoding.startswith("utf-8"):
        raise UserError(
            _("{path} is UTF-8, not {encoding}. For the names in a zip, use --zip-encoding.").format(
                path=path, encoding=encoding
            )
        )
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise UserError(
            _(
                "{path} is not {encoding} text. Name its encoding with --encoding, such as cp932 (Japanese "
                "Windows), cp1251 (Russian Windows) or utf-16."
            ).format(path=path, encoding=encoding)
        ) from error
    try:
        return [
            _grid(path, csv.reader(io.StringIO(text + END, newline=""), delimiter=separator, skipinitialspace=True))
            for separator in ",;\t|"
        ]
    except csv.Error as error:
        raise UserError(_("{path} is not a table: {error}").format(path=path, error=error)) from error


def _sheets(path: Path) -> dict[str, list[list[str]]]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > 5 * MAX_TABLE_MB * 1_000_000:
                raise _too_large(path)
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        grids = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs declare a wrong size
            grids[sheet.title] = _grid(path, (map(_as_shown, row[:MAX_COLUMNS]) for row in sheet.iter_rows()))
        return grids
    except UserError:
        raise
    except (zipfile.BadZipFile, LookupError, ValueError, SyntaxError) as error:
        raise UserError(_("{path} is not an Excel workbook, or is damaged.").format(path=path)) from error


def _as_shown(cell: Any) -> Any:
    """Excel keeps the id 00123 as the number 123, in the format 00000."""
    if type(cell.value) in (int, float) and cell.value == int(cell.value):
        return str(int(cell.value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return cell.value
