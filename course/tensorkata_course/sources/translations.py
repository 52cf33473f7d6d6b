"""Keep translations honest: find the blocks that have fallen behind, and record the reviewed ones."""

import difflib
import json
import re
from dataclasses import dataclass, replace
from typing import Literal

from markdown_it import MarkdownIt

from tensorkata_course.errors import UserError
from tensorkata_course.files import read_versioned, write_atomically
from tensorkata_course.language import _
from tensorkata_course.sources.faults import Fault
from tensorkata_course.sources.prose import Block, ProseFolder, fingerprint, format_blocks

# The originals as they were when translated, by fingerprint, so that `status` can show what has changed since.
MEMORY_FILE = "translated_from.json"
MEMORY_FORMAT = 1
FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$\n]+\$", re.DOTALL)
_parser = MarkdownIt("commonmark").enable("table")

State = Literal["missing", "unreviewed", "stale", "orphaned", "differs"]


@dataclass(frozen=True)
class Finding:
    block: str
    state: State
    fault: Fault
    change: str = ""


def findings(prose: ProseFolder, language: str) -> list[Finding]:
    path, original = prose.prose_path(language), prose.blocks(prose.languages[0])
    translated = prose.blocks(language) if path.exists() else {}
    found = []

    def add(block: Block, state: State, message: str, change: str = "") -> None:
        found.append(Finding(block.id, state, Fault(path, block.line, message), change))

    for source in original.values():
        block = translated.get(source.id, Block(source.id, ""))
        if not block.text:
            add(block, "missing", _("missing: `{block}` is not translated").format(block=block.id))
        elif block.origin is None:
            command = f"tensorkata translate accept {language} {prose.name}"
            add(
                block,
                "unreviewed",
                _("unreviewed: `{block}` needs `{command}`").format(block=block.id, command=command),
            )
        elif block.origin != fingerprint(source.text):
            message = _("stale: `{block}` renders an older original").format(block=block.id)
            add(block, "stale", message, _change(_memory(prose).get(block.origin), source.text))
        elif detail := _literal_differences(source, block):
            add(block, "differs", detail)
    for block in translated.values():
        if block.id not in original:
            add(block, "orphaned", _("orphaned: `{block}` has no original").format(block=block.id))
    return found


def accept(prose: ProseFolder, language: str, block_ids: list[str]) -> list[str]:
    """Record blocks as rendering today's original: those named, or else all that were never recorded.

    A stale block must be named, so that one command cannot wave every change through unread.
    """
    original, translated = prose.blocks(prose.languages[0]), dict(prose.blocks(language))
    chosen = block_ids or [finding.block for finding in findings(prose, language) if finding.state == "unreviewed"]
    problems = []
    for block_id in chosen:
        if block_id not in original or not translated.get(block_id, Block(block_id, "")).text:
            raise UserError(
                _("{path} has no translation of a block `{block}`.").format(
                    path=prose.prose_path(language), block=block_id
                )
            )
        block = translated[block_id]
        if detail := _literal_differences(original[block_id], block):
            problems.append(str(Fault(prose.prose_path(language), block.line, detail)))
        translated[block_id] = replace(block, origin=fingerprint(original[block_id].text))
    if problems:
        raise UserError("\n".join(problems))
    known = _memory(prose) | {fingerprint(block.text): block.text for block in original.values()}
    write_atomically(prose.prose_path(language), format_blocks(list(translated.values())))
    saved = ProseFolder(prose.folder)
    used = {block.origin for other in saved.languages for block in saved.blocks(other).values()}
    memory = {"format": MEMORY_FORMAT, "originals": {key: text for key, text in known.items() if key in used}}
    write_atomically(
        prose.folder / MEMORY_FILE, json.dumps(memory, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    )
    return chosen


def scaffold(prose: ProseFolder, language: str) -> None:
    """Give the translation an empty block for each one that it lacks, in the original's order."""
    original = prose.blocks(prose.languages[0])
    present = prose.blocks(language) if prose.prose_path(language).exists() else {}
    blocks = {block_id: Block(block_id, "") for block_id in original} | present
    write_atomically(prose.prose_path(language), format_blocks(list(blocks.values())))


def _memory(prose: ProseFolder) -> dict[str, str]:
    path = prose.folder / MEMORY_FILE
    originals = read_versioned(path, MEMORY_FORMAT).get("originals") if path.exists() else {}
    if not isinstance(originals, dict):
        raise UserError(
            _("{path} is damaged. Restore it, or delete it and lose only the record of changes.").format(path=path)
        )
    return originals


def _change(old: str | None, new: str) -> str:
    if old is None:
        return ""
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=0)
    return "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))


def _literals(markdown: str) -> set[str]:
    """What a translation must carry over unchanged: code, formulas and the targets of links."""
    found = set()
    for token in _parser.parse(markdown):
        if token.type in ("fence", "code_block"):
            found.add(token.content)
        for child in token.children or []:
            if child.type == "code_inline":
                found.add(child.content)
            elif child.type in ("link_open", "image"):
                found.add(str(child.attrs.get("href") or child.attrs.get("src")))
    outside_code = re.sub(r"```.*?```|`[^`]*`", "", markdown, flags=re.DOTALL)
    return found | {" ".join(formula.split()) for formula in FORMULA.findall(outside_code)}


def _literal_differences(original: Block, translation: Block) -> str:
    wanted, got = _literals(original.text), _literals(translation.text)
    if wanted == got:
        return ""
    if got < wanted:
        message = _("differs: `{block}` lacks {lacking}")
    elif wanted < got:
        message = _("differs: `{block}` adds {added}")
    else:
        message = _("differs: `{block}` lacks {lacking}; adds {added}")
    return message.format(block=original.id, lacking=sorted(wanted - got), added=sorted(got - wanted))


def has_broken_emphasis(markdown: str) -> bool:
    """Markdown leaves `**` as it is between Japanese punctuation and a letter."""
    children = (child for token in _parser.parse(markdown) for child in token.children or [])
    return any(child.type == "text" and "**" in child.content for child in children)
