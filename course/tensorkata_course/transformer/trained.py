"""A trained transformer: what it writes, how well it does on unseen digits, and the card that says so."""

import re
from collections.abc import Sequence

import tensorkata as tk
from tensorkata_course.card import Card, CardPart, Picture, Sentence, Tone
from tensorkata_course.errors import UserError
from tensorkata_course.language import _, current_language
from tensorkata_course.training.steps import Arrays
from tensorkata_course.transformer.network import Parts, attend, embed, logits_of
from tensorkata_course.transformer.task import DIGITS, EXAMPLE, LETTERS, TIME, solved, tokens_of, unseen

GOOD_SCORE = 0.95


class Transformer:
    """`losses` has one entry for each step. `score` is the fraction of unseen questions that it answers by itself."""

    def __init__(self, parts: Parts, weights: Arrays, losses: list[float], part_names: list[str]) -> None:
        self.losses = losses
        self._parts, self._part_names = parts, part_names
        self._weights = {name: tk.tensor(array) for name, array in weights.items()}
        self._right_with_help = _count_right(self._guesses([solved(digits)[:TIME] for digits in unseen()]))
        self._right_alone = _count_right(self._answers(unseen()))
        self.score = self._right_alone / len(unseen())

    def reverse(self, digits: str) -> str:
        """What it writes after these six digits and `=`."""
        if not isinstance(digits, str) or not re.fullmatch(f"[0-9]{{{DIGITS}}}", digits):
            raise UserError(_('`reverse` takes six digits in quotes, such as "{example}".').format(example=EXAMPLE))
        return self._answers([digits])[0]

    def attention(self) -> tk.Tensor:
        """The attention weights, `(heads, time, time)`, as it reads the example with its right answer."""
        x = embed(self._weights, tokens_of([solved(EXAMPLE)[:TIME]]))
        _taken, attention = attend(self._parts, self._weights, x)
        return attention[0]

    def _guesses(self, texts: Sequence[str]) -> list[str]:
        best = logits_of(self._parts, self._weights, tokens_of(texts)).argmax(-1)
        return ["".join(LETTERS[token] for token in tokens) for tokens in best.tolist()]

    def _answers(self, questions: Sequence[str]) -> list[str]:
        """Written one digit at a time. `=` fills the places still to come, which a causal model cannot see."""
        texts = [f"{digits}=" for digits in questions]
        for place in range(DIGITS):
            guesses = self._guesses([text.ljust(TIME, "=") for text in texts])
            texts = [text + guess[place] for text, guess in zip(texts, guesses, strict=True)]
        return [text[-DIGITS:] for text in texts]

    def card(self) -> Card:
        from tensorkata_course.transformer.picture import attention_html  # grading never draws

        total = len(unseen())
        helped = _("With the right answer in its input, as in training: {count} of {total} unseen questions right.")
        alone = _("Writing the answer by itself: {count} of {total} right.")
        contents: list[CardPart] = [
            Sentence(", ".join(f"`{name}`" for name in self._part_names)),
            Sentence(_("Loss at the last step: {loss:.5f}.").format(loss=self.losses[-1])),
            Sentence(helped.format(count=self._right_with_help, total=total)),
            Sentence(alone.format(count=self._right_alone, total=total)),
            Sentence(
                _("After `{question}=` it writes `{answer}`.").format(question=EXAMPLE, answer=self.reverse(EXAMPLE))
            ),
            Picture(attention_html(self._parts, self.attention())),
        ]
        is_good = self.score >= GOOD_SCORE
        tone: Tone = "passed" if is_good else "failed"
        title = (
            _("This transformer can reverse digits")
            if is_good
            else _("This transformer cannot reverse digits reliably")
        )
        return Card(tone, title, contents, current_language())

    def __repr__(self) -> str:
        return self.card().text()

    def _repr_html_(self) -> str:
        return self.card().html()


def _count_right(answers: list[str]) -> int:
    return sum(answer == digits[::-1] for digits, answer in zip(unseen(), answers, strict=True))


class Comparison:
    def __init__(self, cards: list[Card]) -> None:
        self._cards = cards

    def __repr__(self) -> str:
        return "\n".join(card.text() for card in self._cards)

    def _repr_html_(self) -> str:
        columns = "".join(f'<div style="flex:1 1 19em;min-width:0">{card.html()}</div>' for card in self._cards)
        return f'<div style="display:flex;flex-wrap:wrap;gap:12px">{columns}</div>'


def compare(first: Transformer, second: Transformer) -> Comparison:
    """Two trained transformers, side by side."""
    if not (isinstance(first, Transformer) and isinstance(second, Transformer)):
        raise UserError(_("`compare` needs two trained transformers. Run the cells that train them first."))
    return Comparison([first.card(), second.card()])
