"""Find answers that are the same program under other names, comments and spacing."""

import ast
import hashlib
import warnings
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from tensorkata_course.sources.lesson import Lesson

# Below this many statements of their own, people who never met write the same thing.
MIN_STATEMENTS = 8


@dataclass(frozen=True)
class Likeness:
    exercise: str
    students: list[str]
    is_model_solution: bool
    statements: int


def find_likenesses(lesson: Lesson, exercise: str, answers: Mapping[str, str]) -> list[Likeness]:
    """Among `answers`, by student: groups of equal ones, and those equal to the model solution."""
    stub = _parsed(lesson.stub(exercise))
    handed_out = set(_statements(stub)) if stub else set()
    groups: dict[str, list[str]] = defaultdict(list)
    sizes: dict[str, int] = {}
    for student, code in answers.items():
        if tree := _parsed(code):
            size = sum(statement not in handed_out for statement in _statements(tree))
            if size >= MIN_STATEMENTS and (outline := _outline(tree)):
                groups[outline].append(student)
                sizes[outline] = size
    model = _outline(_parsed(lesson.cell(exercise).solved) or ast.Module([], []))
    return [
        Likeness(exercise, students, outline == model, sizes[outline])
        for outline, students in groups.items()
        if len(students) > 1 or outline == model
    ]


def _parsed(code: str) -> ast.Module | None:
    """Its definitions, without docstrings, annotations or the calls that try them out."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    tree.body = [node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [
                item for item in body if not (isinstance(item, ast.Expr) and isinstance(item.value, ast.Constant))
            ]
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            node.exc = node.exc.func  # a message is as easily reworded as a comment
    return tree


def _statements(tree: ast.Module) -> list[tuple[type, ...]]:
    """Each statement's shape, which renaming leaves alone. A block counts by its first line only."""

    def shape(node: ast.stmt) -> tuple[type, ...]:
        own = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.stmt))
        return (type(node), *(type(part) for child in own for part in ast.walk(child)))

    return [shape(node) for node in ast.walk(tree) if isinstance(node, ast.stmt)]


def _outline(tree: ast.Module) -> str | None:
    """A digest of the tree, with the names that it binds numbered in order of appearance."""
    numbers: dict[str, str] = {}
    nodes = list(ast.walk(tree))
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            numbers.setdefault(node.id, str(len(numbers)))
        elif isinstance(node, ast.arg):
            node.arg = numbers.setdefault(node.arg, str(len(numbers)))
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            node.name = numbers.setdefault(node.name, str(len(numbers)))
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = numbers.get(node.id, node.id)
    try:
        return hashlib.sha256(ascii(ast.dump(tree)).encode()).hexdigest()
    except (RecursionError, ValueError):
        return None
