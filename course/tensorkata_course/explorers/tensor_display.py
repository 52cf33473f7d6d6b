"""A tensor as a cell's result: a small grid with its layout. A table, so that it survives where styles are stripped."""

from html import escape

import tensorkata as tk
from tensorkata_course.explorers.grids import Index, full_index, visible
from tensorkata_course.explorers.layout_drawing import layout_line
from tensorkata_course.explorers.subjects import strided
from tensorkata_course.explorers.values import number

STYLE = (
    "<style>.tkt.tkt table{display:inline-table;vertical-align:top;margin:0 14px 4px 0;border-collapse:collapse;"
    "table-layout:auto;font:13px var(--jp-code-font-family,monospace)}.tkt.tkt.tkt tr{background:none}"
    ".tkt.tkt td{border:1px solid #8888;background:#3b82d618;padding:3px 9px;text-align:right}"
    ".tkt caption,.tkt small{caption-side:top;padding:0;text-align:left;color:inherit;font-size:12px;opacity:.7}"
    "</style>"
)


def tensor_html(tensor: tk.Tensor) -> str | None:
    """None leaves a single number, or an empty tensor, to its `repr`."""
    if tensor.ndim == 0 or tensor.numel() == 0:
        return None
    values = tensor.detach().numpy()
    blocks, rows, columns = visible(tensor.shape)

    def spelled(block: Index, i: int | None, j: int | None) -> str:
        if i is None or j is None:
            return "⋮" if i is None else "…"
        value = values[full_index(block, i, j, tensor.ndim)].item()
        if isinstance(value, float) and 1e-3 <= abs(value) < 1e8:  # as many decimals as `repr` shows
            return f"{value:.4f}".rstrip("0")
        return f"{value:.0f}." if isinstance(value, float) and value == 0 else number(value)

    def table(block: Index) -> str:
        caption = f"<caption>{list(block)}</caption>" if block else ""
        lines = ("".join(f"<td>{spelled(block, i, j)}</td>" for j in columns) for i in rows)
        return f"<table>{caption}{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"

    facts = [layout_line(strided(tensor), " · "), str(tensor.dtype)]
    if tensor.requires_grad:
        facts.append(f"creator={tensor.creator}" if tensor.creator else "requires_grad=True")
    tables = "".join("… " if block is None else table(block) for block in blocks)
    return f'<div class="tkt">{STYLE}{tables}<br><small>{escape(" · ".join(facts))}</small></div>'
