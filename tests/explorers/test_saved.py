"""The saved-tensor explorer finds, by running a function, what the library itself finds."""

from random import Random

import pytest

import tensorkata as tk
from support.peers import needs
from support.pictures import at_end, cells, live
from tensorkata_course import explore
from tensorkata_course.errors import UserError
from tensorkata_course.explorers import tracing
from tensorkata_course.explorers.drawing import PHONE_WIDTH, using_page_width
from tensorkata_course.language import using_language


@pytest.fixture(params=["tensorkata", "torch"])
def library(request):
    return needs(request.param)


def leaf(library):
    return library.tensor([1.0, 2.0], requires_grad=True)


def ending(function):
    return repr(at_end(explore.saved(function))).lower()


def test_it_names_the_write_through_a_view_and_jumps_to_it(library):
    def forward():
        x = leaf(library)
        y = x.exp()
        first = y[:1]
        first += 1
        return y.sum()

    explorer = explore.saved(forward)
    explorer.act("spoil")
    assert "step 5 of 7: first += 1" in repr(explorer)
    assert "storage of `y`, `first` to version 1" in repr(explorer)
    assert [cell.text for cell in cells(live(explorer), "bad") if cell.text] == ["y v0 ≠ v1"]
    text = ending(forward)
    assert "backward fails: `runtimeerror: one of the variables" in text
    assert "`exp` saved `y` at version 0, and `first += 1` then wrote to its storage" in text


def test_a_detached_twin_spoils_and_numpy_goes_unnoticed(library):
    def through(spoil):
        x = leaf(library)
        y = x.exp()
        twin = y.detach()
        if spoil:
            twin.zero_()
        else:
            twin.numpy()[:] = 0
        y.sum().backward()

    assert "`exp` saved `y` at version 0, and `twin.zero_()` then wrote" in ending(lambda: through(True))
    text = ending(lambda: through(False))
    assert "gradients may be wrong" in text
    assert "`twin.numpy()[:] = 0` then changed its values" in text


def test_a_write_through_data_changes_the_values_and_not_the_version(library):
    def forward():
        y = leaf(library).exp()
        raw = y.data
        raw += 1
        return y

    text = ending(forward)
    assert "y, raw: v0" in text
    assert "`raw += 1` then changed its values" in text


def test_a_graph_that_no_variable_holds_is_seen(library):
    def forward():
        leaf(library).exp().add_(1).sum().backward()

    assert "at version 0, and `leaf(library).exp().add_(1).sum().backward()` then wrote" in ending(forward)


def test_a_write_after_a_call_belongs_to_the_calling_line(library):
    def one():
        return 1

    def forward():
        y = leaf(library).exp()
        y += one()
        return y

    assert "`y += one()` then wrote" in ending(forward)


def test_a_second_backward_names_the_first(library):
    def forward():
        y = leaf(library).exp()
        y.sum().backward()
        y.mean().backward()

    assert "`exp` saved `y`, and `y.sum().backward()` has freed it" in ending(forward)


def test_a_spoiled_tensor_that_backward_does_not_need_is_harmless(library):
    def forward():
        x = leaf(library)
        unused = x.exp()
        unused += 1
        return (x * x).sum()

    text = ending(forward)
    assert "backward succeeds" in text
    assert "did not need it" in text
    assert "x.grad = [2, 4]" in text


def test_the_callers_gradients_and_graph_stay_as_they_were(library):
    x = leaf(library)
    y = x * x
    x.grad = library.ones(2)
    assert "backward succeeds" in ending(lambda: y)
    assert x.grad.tolist() == [1, 1]
    y.sum().backward()
    assert "before this function was called" in ending(lambda: y)


def test_a_write_from_before_the_call_blames_no_line(library):
    y = leaf(library).exp()
    y += 1
    assert "before this function was called" in ending(lambda: y)


def test_an_error_in_a_with_block_is_shown_on_its_own_line(library):
    def forward():
        x = leaf(library)
        with library.enable_grad():
            x -= 1

    explorer = explore.saved(forward)
    explorer.act("step", explorer.last - 1)
    assert "x -= 1" in repr(explorer)
    assert "this line raised `runtimeerror: a leaf variable" in ending(forward)


def test_a_custom_function_shows_what_it_saved(library):
    class Cube(library.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x**3

        @staticmethod
        def backward(ctx, grad):
            return 3 * grad * ctx.saved_tensors[0] ** 2

    def forward():
        h = leaf(library) + 1
        y = Cube.apply(h)
        h.zero_()
        y.sum().backward()

    assert "`cube` saved `h` at version 0, and `h.zero_()`" in ending(forward)


def test_a_tensor_is_shown_as_spoiled_exactly_when_backward_refuses(library):
    random = Random(15)
    makers = [lambda t: t.tanh(), lambda t: t.sin(), lambda t: t * t, lambda t: t + 1, lambda t: t.view(2)]
    refusals = set()
    for _ in range(20):
        plan = [(random.choice([*makers, None]), random.randrange(9)) for _ in range(5)]

        def forward(plan=plan):
            made = [leaf(library) + 0]
            for make, at in plan:
                source = made[at % len(made)]
                made.append(make(source) if make else source.detach().add_(1))
            return sum(made).sum()

        try:
            forward().backward()
            refused = False
        except RuntimeError:
            refused = True
        refusals.add(refused)
        assert bool(explore.saved(forward).damaging_steps) == refused
    assert refusals == {True, False}


def test_it_steps_into_a_layer_of_pytorch():
    torch = needs("torch")

    class Block(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.linear = torch.nn.Linear(300, 300)

        def forward(self, x):
            out = self.linear(x).relu()
            out += x
            return out[[0, 0]]

    model = Block()
    text = ending(lambda: model(torch.ones(64, 300)))
    assert "`relu` saved `out` at version 0, and `out += x` then wrote" in text
    assert "model.linear.weight" in text
    assert model.linear.weight.grad is None


def test_batch_norms_own_updates_raise_no_alarm():
    torch = needs("torch")
    norm, x = torch.nn.BatchNorm1d(2), torch.eye(2)

    def forward():
        first = norm(x)
        return first + norm(x)

    assert "backward succeeds" in ending(forward)


def test_an_endless_function_is_stopped_and_recording_goes_on(library, monkeypatch):
    monkeypatch.setattr(tracing, "MOST_STEPS", 40)

    def forever():
        x = leaf(library)
        with library.no_grad():
            while True:
                x += 1
                x -= 1

    assert "ran too long" in ending(forever)
    assert library.is_grad_enabled()


@pytest.mark.parametrize("given", [3, None, len, tk.ones(2), lambda x: x])
def test_it_refuses_what_it_cannot_call(given):
    with pytest.raises(UserError, match="function"):
        explore.saved(given)


def test_it_says_when_there_is_no_loss_or_no_graph():
    assert "backward did not run" in ending(lambda: None)
    assert "does not require grad" in ending(lambda: tk.zeros(0))


@pytest.mark.parametrize("language", ["en", "ja", "ru"])
def test_a_large_graph_fits_a_phone_at_every_step(language):
    def forward():
        a_long_name_for_the_states = [tk.ones(3, requires_grad=True) / 3]
        for _ in range(12):
            a_long_name_for_the_states.append((a_long_name_for_the_states[-1] * 2).tanh())
        a_detached_state = a_long_name_for_the_states[1].detach()
        a_detached_state[0] = 0
        return a_long_name_for_the_states[-1]

    with using_language(language), using_page_width(PHONE_WIDTH):
        explorer = explore.saved(forward)
        assert max(explorer.scene_at(step).drawing.width for step in range(explorer.last + 1)) <= PHONE_WIDTH + 10
    assert any("≠" in cell.text for cell in cells(live(at_end(explorer)), "bad"))


def test_the_still_picture_gives_the_cause_and_the_live_one_quotes_the_error_too():
    def forward():
        y = tk.ones(2, requires_grad=True).exp()
        y += 1
        return y.sum()

    explorer = explore.saved(forward)
    explorer.go_to(explorer.last)
    assert "RuntimeError" in explorer.page()["notes"]
    assert "RuntimeError" not in explorer.picture()
    assert "exp saved y at version 0" in explorer.picture()
